"""Going through the ledger a command at a time: could an honest one have written this?"""

from contextlib import suppress

from ledger import events
from ledger.audit import dice, terms, upkeep
from ledger.audit.entries import OF_A_VERSION, Entries, commitments, is_ordinary
from ledger.audit.findings import Findings
from ledger.audit.interventions import Noticed
from ledger.audit.known import Known
from ledger.audit.powers import Uses
from ledger.audit.wounds import Wounds
from ledger.errors import Damaged, Refused, StoreFailed
from ledger.events import (
    Amended,
    Called,
    Entry,
    Sealed,
    may_be_blind,
)
from ledger.projections.characters import characters
from ledger.projections.rolls import Roll, rolls
from ledger.reading.history import PAGE, History
from ledger.reading.seen import seen

_REVISING = (*OF_A_VERSION, Amended)

FORGED = (Refused, LookupError, ValueError, ArithmeticError, RecursionError)
"""A forgery can be well formed and still be nothing that the rules can judge."""


class Record:
    def __init__(self, history: History, found: Findings, judging_from: int = 1) -> None:
        self.history, self.found, self.judging_from = history, found, judging_from
        self.latest = history.at(0)
        self.known = Known()
        self.secrets: set[int] = set()
        self.waiting: set[int] = set()
        self.unchecked: set[int] = set()
        self.voids: list[Entry] = []
        self.blind: dict[int, Called] = {}
        self.unknown: set[int] = set()
        """What is unopened, and blind rolls whose results are."""
        self.noticed = Noticed()
        self.entries, self.wounds = Entries(history, found.unopened), Wounds(self.unknown)

    def check(self, command: list[Entry]) -> None:
        first = command[0]
        if first.event.cmd != first.n:
            self.found.report(first.n, f"it claims to be part of command {first.event.cmd}")
        before, after = self.latest, self.history.at(command[-1].n)
        if before.upto != first.n - 1:
            before = self.history.at(first.n - 1)
        self.latest = after
        self.known.notice(command)
        try:
            honest = [entry for entry in command if self._admit(entry)]
            for n, fault in commitments(honest):
                self.found.report(n, fault)
            if added := [entry for entry in honest if type(entry.event) is events.CharacterAdded]:
                characters(added, self.known.cast)
            self._rolls(honest, before, after)
            for n, fault in self.wounds.faults(honest, before, after):
                self.found.report(n, fault)
            for n, fault in Uses(honest, self.known, after, self.found.unopened).faults():
                self.found.report(n, fault)
            for n, fault in upkeep.of_conditions(honest, self.known.setup):
                self.found.report(n, fault)
            self.known.advance(honest, after)
        except Damaged as damage:
            self.found.report(damage.n, damage.cause)
        except StoreFailed:
            raise
        except FORGED as error:
            self.found.report(first.n, f"its command cannot be judged: {error}")

    def finish(self) -> None:
        with suppress(*FORGED if self.found.problems else ()):
            for n, fault in upkeep.at_the_end(self.history, self.found.unopened):
                self.found.report(n, fault)
        voided = seen(self.voids, "gm").voids
        unchecked = self.found.unchecked
        unchecked.rolls, unchecked.waiting = len(self.unchecked), len(self.waiting - voided.keys())
        unchecked.wounds = len(self.wounds.unchecked - voided.keys())
        numbers = sorted(voided)
        for start in range(0, len(numbers), PAGE):
            for entry in self.history.fetch(numbers[start : start + PAGE]):
                if isinstance(event := entry.event, Called):
                    self.noticed.changed.add(entry.n)
                awaited = isinstance(event, Amended) and any(
                    each.nonce_entry for each in event.attempts
                )
                unchecked.voided += awaited or isinstance(event, Called)

    def _admit(self, entry: Entry) -> bool:
        """Report what is wrong with an entry by itself, and say whether it has any effect."""
        event, n = entry.event, entry.n
        if is_ordinary(entry):
            return True
        for fault in self.entries.faults(entry):
            self.found.report(n, fault)
        if entry.sealed:
            self.secrets.add(n)
            public = [target for target in event.corrects() if target not in self.secrets]
            if public and not (
                public[0] in self.blind and may_be_blind(event, self.blind[public[0]])
            ):
                self.found.report(n, f"it is sealed, yet answers or corrects public #{public[0]}")
                return False
        self._take_note(entry)
        return True

    def _take_note(self, entry: Entry) -> None:
        event, n = entry.event, entry.n
        if isinstance(event, Sealed):
            self.found.unopened.add(n)
            self.unknown.add(n)
        elif isinstance(event, events.Revealed):
            self.secrets -= set(event.opens)
            self.blind.pop(event.target, None)
        elif isinstance(event, Called) and event.blind:
            self.blind[n] = event
        elif isinstance(event, events.DiceFell) and event.witness:
            self.noticed.changed.add(event.call)
        elif isinstance(event, events.Voided):
            self.voids.append(entry)
        elif isinstance(event, Amended | events.Overruled):
            self.noticed.changed.add(event.call)
        elif isinstance(event, events.PowerUsed) and event.roll:
            self.noticed.changed.add(event.roll)
        if isinstance(event, Called | Amended) and any(
            each.nonce_entry and not each.witnessed for each in event.attempts
        ):
            self.noticed.called.add(event.call if isinstance(event, Amended) else n)
        self.found.unchecked.declined += isinstance(event, events.Declined)

    def _rolls(self, command: list[Entry], before: History, after: History) -> None:
        called = rolls(command)
        touched = dict.fromkeys(called, 0) | {
            entry.event.call: entry.n for entry in command if isinstance(entry.event, _REVISING)
        }
        for n, latest in touched.items():
            roll = called.get(n) or rolls(after.about([n]).live).get(n)
            if roll is None:
                self.found.report(latest, f"#{n} is not a call that still counts")
            elif len(roll.versions) > 1 and roll.versions[-2].n >= command[0].n:
                self.found.report(latest, f"one command gives #{n} more than one version")
            else:
                self._roll(roll, command[0].n, before, after)

    def _roll(self, roll: Roll, cmd: int, before: History, after: History) -> None:
        for fault in terms.of_the_version(roll, self.known) if roll.n >= cmd else ():
            self.found.report(roll.n, fault)
        if cmd >= self.judging_from:
            self._judge(roll, cmd, before, after)
        self._count(roll, cmd)

    def _judge(self, roll: Roll, cmd: int, before: History, after: History) -> None:
        """This only reports, so another process can do it instead."""
        version = roll.versions[-1]
        if version.n >= cmd:
            unchanged = self.known.changed < roll.n and not roll.called.in_series
            known = self.known if unchanged else self.known.before(roll, after)
            then = before if before.upto == roll.n - 1 else after.at(roll.n - 1)
            for fault in terms.faults(roll, known, then, self.unknown):
                self.found.report(version.n, fault)
        for n, fault in dice.faults(roll, cmd, after):
            self.found.report(n, fault)
        if roll.called.concentration:
            for n, fault in upkeep.of_a_save(roll, cmd, after, self.found.unopened):
                self.found.report(n, fault)

    def _count(self, roll: Roll, cmd: int) -> None:
        version = roll.versions[-1]
        if version.n >= cmd and (not version.open or self._rests_on_the_unopened(roll)):
            self.unchecked.add(roll.n)
        self.waiting.discard(roll.n)
        self.unknown.discard(roll.n)
        if roll.called.blind and not roll.verdict:
            self.unknown.add(roll.n)
        if roll.status == "waiting":
            self.waiting.add(roll.n)
        elif roll.status == "blind":
            self.unchecked.add(roll.n)
        for attempt in version.event.attempts:
            if attempt.witnessed and attempt.nonce_entry:
                self._count_witness(version.dice(attempt.character), cmd)

    def _rests_on_the_unopened(self, roll: Roll) -> bool:
        if not (unopened := self.found.unopened):
            return False
        given = (term for attempt in roll.call().attempts for term in attempt.terms)
        return any(n in unopened for term in given for n in term.sources)

    def _count_witness(self, thrown: list[events.DiceFell | events.Declined], cmd: int) -> None:
        if thrown and (event := thrown[0]).cmd == cmd:
            joint = (
                isinstance(event, events.DiceFell) and event.origin == "joint" and event.witness > 0
            )
            self.found.witnessed.joint += joint
            self.found.witnessed.drawn += not joint
