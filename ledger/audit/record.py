"""Going through the ledger a command at a time: could an honest one have written this?"""

from collections import Counter
from collections.abc import Iterator

from ledger import events
from ledger.audit import dice, terms, wounds
from ledger.audit.findings import Findings
from ledger.audit.interventions import Noticed
from ledger.audit.terms import Known
from ledger.audit.versions import is_moment
from ledger.errors import Damaged, Refused, StoreFailed
from ledger.events import (
    Amended,
    Called,
    Entry,
    NonceDrawn,
    RulingFixed,
    Sealed,
    corrected,
    may_be_blind,
    opened_by,
)
from ledger.kinds import KINDS
from ledger.projections.characters import characters
from ledger.projections.disputes import disputes
from ledger.projections.rolls import Roll, rolls
from ledger.reading.history import PAGE, History
from ledger.reading.seen import seen

_ALWAYS_PUBLIC = (
    events.CampaignStarted, events.SettingsChanged, events.SkillAdded, events.SessionStarted,
    events.SessionEnded, events.CharacterIntroduced, events.Revealed, events.Looked,
)  # fmt: skip
_OF_A_VERSION = (events.DiceFell, events.WordGiven, events.Declined, events.Resolved)

FORGED = (Refused, LookupError, ValueError, ArithmeticError, RecursionError)
"""A forgery can be well formed and still be nothing that the rules can judge."""


class Record:
    def __init__(self, history: History, found: Findings) -> None:
        self.history, self.found = history, found
        self.known = Known()
        self.secrets: set[int] = set()
        self.nonces: set[int] = set()
        self.waiting: set[int] = set()
        self.unchecked: set[int] = set()
        self.voids: list[Entry] = []
        self.blind: dict[int, Called] = {}
        self.unknown: set[int] = set()
        """What is unopened, and blind rolls whose results are."""
        self.noticed = Noticed()

    def check(self, command: list[Entry]) -> None:
        first = command[0]
        if first.event.cmd != first.n:
            self.found.report(first.n, f"it claims to be part of command {first.event.cmd}")
        before, after = self.history.at(first.n - 1), self.history.at(command[-1].n)
        try:
            honest = [entry for entry in command if self._admit(entry)]
            for n, fault in self._commitments(honest):
                self.found.report(n, fault)
            characters(events.of_kinds(honest, events.CharacterAdded), self.known.cast)
            self._rolls(honest, after)
            for n, fault in wounds.faults(honest, before, after, self.unknown):
                self.found.report(n, fault)
            self.known.advance(honest, after)
        except Damaged as damage:
            self.found.report(damage.n, damage.cause)
        except StoreFailed:
            raise
        except FORGED as error:
            self.found.report(first.n, f"its command cannot be judged: {error}")

    def finish(self) -> None:
        voided = seen(self.voids, "gm").voids
        unchecked = self.found.unchecked
        unchecked.rolls, unchecked.waiting = len(self.unchecked), len(self.waiting - voided.keys())
        numbers = sorted(voided)
        for start in range(0, len(numbers), PAGE):
            for entry in self.history.fetch(numbers[start : start + PAGE]):
                if isinstance(event := entry.event, Called):
                    self.noticed.changed.add(entry.n)
                awaited = isinstance(event, Amended) and any(a.nonce_entry for a in event.attempts)
                unchecked.voided += awaited or isinstance(event, Called)

    def _admit(self, entry: Entry) -> bool:
        """Report what is wrong with an entry by itself, and say whether it has any effect."""
        event, n = entry.event, entry.n
        for fault in self._faults(entry):
            self.found.report(n, fault)
        if entry.sealed:
            self.secrets.add(n)
            public = [target for target in corrected(event) if target not in self.secrets]
            if public and not (
                public[0] in self.blind and may_be_blind(event, self.blind[public[0]])
            ):
                self.found.report(n, f"it is sealed, yet answers or corrects public #{public[0]}")
                return False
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
        if isinstance(event, Called | Amended) and any(
            a.nonce_entry and not a.witnessed for a in event.attempts
        ):
            self.noticed.called.add(getattr(event, "call", n))
        self.found.unchecked.declined += isinstance(event, events.Declined)
        return True

    def _faults(self, entry: Entry) -> Iterator[str]:
        event, n = entry.event, entry.n
        if (n == 1) != isinstance(event, events.CampaignStarted):
            yield "a campaign starts at entry 1, and only there"
        if not is_moment(event.at):
            yield "it does not say when it was written"
        if entry.sealed and isinstance(event, _ALWAYS_PUBLIC):
            yield "it is sealed, but is of a kind that is always public"
        if not entry.sealed and isinstance(event, RulingFixed | NonceDrawn):
            yield "a ruling or a nonce must be sealed"
        if any(not 0 < target < n for target in (*corrected(event), *opened_by(event))):
            yield "it refers to an entry that does not come before it"
        for opened in opened_by(event):
            if opened in self.found.unopened:
                yield f"it opens #{opened}, whose opening is withheld"
        if isinstance(event, Called) and event.kind not in KINDS:
            yield f"it cannot be read: {event.rules} has no roll called '{event.kind}'"
        if isinstance(event, NonceDrawn):
            if (start := int(event.nonce[:15], 16)) in self.nonces:
                yield "its nonce has been used before"
            self.nonces.add(start)
        if isinstance(event, events.RollImported) and not is_moment(event.rolled_at or event.at):
            yield "the time of its roll cannot be read"
        if (played := getattr(event, "played_at", "")) and not is_moment(played):
            yield "the time of its session cannot be read"
        if isinstance(event, events.Voided):
            yield from self._void_faults(event)
        if isinstance(event, events.DisputeSettled):
            earlier = disputes(self.history.at(n - 1).about([event.target]).live)
            if event.dispute not in earlier and event.dispute not in self.found.unopened:
                yield f"#{event.dispute} is not a dispute about #{event.target}"
            elif event.dispute in earlier and earlier[event.dispute].status != "open":
                yield f"dispute #{event.dispute} was already settled"
        if isinstance(event, events.Overruled):
            for call in self.history.fetch([event.call]):
                if not isinstance(call.event, Called | Sealed):
                    yield f"it overrules #{call.n}, which is not a roll"

    def _void_faults(self, void: events.Voided) -> Iterator[str]:
        targets = self.history.fetch(void.targets)
        amended = {it.event.call: it.n for it in reversed(targets) if isinstance(it.event, Amended)}
        for it in targets:
            if isinstance(it.event, (events.CampaignStarted, events.Revealed)):
                yield f"#{it.n} cannot be voided"
            elif isinstance(it.event, RulingFixed | NonceDrawn) or (
                isinstance(it.event, _OF_A_VERSION) and amended.get(it.event.call, it.n) >= it.n
            ):
                yield f"it voids #{it.n}, which is only part of a roll"

    def _commitments(self, command: list[Entry]) -> Iterator[tuple[int, str]]:
        """Each ruling and nonce comes before its call, in the same command, and is named once."""
        sealed = {entry.n: entry.event for entry in command if entry.sealed}
        named: Counter[int] = Counter()
        for entry in command:
            if not isinstance(event := entry.event, Called | Amended):
                continue
            call = event.call if isinstance(event, Amended) else entry.n
            claims = [(a.nonce_entry, "nonce") for a in event.attempts] + [(event.ruling, "ruling")]
            for n, kind in ((n, kind) for n, kind in claims if n is not None):
                named[n] += 1
                if n not in sealed or n > entry.n or named[n] > 1:
                    yield entry.n, f"its {kind} #{n} was not sealed for it, just before it"
                elif not isinstance(held := sealed[n], Sealed) and (
                    (events.type_of(held), getattr(held, "call", None)) != (kind, call)
                ):
                    yield entry.n, f"#{n} is not a {kind} for this call"
        for n, held in sealed.items():
            if isinstance(held, RulingFixed | NonceDrawn) and not named[n]:
                yield n, "no call in its command names it"

    def _rolls(self, command: list[Entry], after: History) -> None:
        called = rolls(command)
        touched = dict.fromkeys(called, 0) | {
            entry.event.call: entry.n
            for entry in command
            if isinstance(entry.event, (*_OF_A_VERSION, Amended))
        }
        for n, latest in touched.items():
            roll = called.get(n) or rolls(after.about([n]).live).get(n)
            if roll is None:
                self.found.report(latest, f"#{n} is not a call that still counts")
            elif sum(version.n >= command[0].n for version in roll.versions) > 1:
                self.found.report(latest, f"one command gives #{n} more than one version")
            else:
                self._roll(roll, command[0].n, after)

    def _roll(self, roll: Roll, cmd: int, after: History) -> None:
        version = roll.versions[-1]
        if version.n >= cmd:
            known = self.known if self.known.changed < roll.n else Known.before(roll, after)
            for fault in terms.faults(roll, known, after.at(roll.n - 1), self.unknown):
                self.found.report(version.n, fault)
            sources = (n for a in roll.call().attempts for term in a.terms for n in term.sources)
            if not version.open or not self.found.unopened.isdisjoint(sources):
                self.unchecked.add(roll.n)
        for n, fault in dice.faults(roll, cmd, after):
            self.found.report(n, fault)
        self.waiting.discard(roll.n)
        self.unknown.discard(roll.n)
        if roll.called.blind and not roll.verdict:
            self.unknown.add(roll.n)
        if roll.status == "waiting":
            self.waiting.add(roll.n)
        elif roll.status == "blind":
            self.unchecked.add(roll.n)
        npcs = (it.character for it in version.event.attempts if it.witnessed and it.nonce_entry)
        for event in (it for who in npcs for it in version.dice(who)[:1] if it.cmd == cmd):
            joint = (
                isinstance(event, events.DiceFell) and event.origin == "joint" and event.witness > 0
            )
            self.found.witnessed.joint += joint
            self.found.witnessed.drawn += not joint
