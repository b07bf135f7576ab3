"""Going through the ledger a command at a time: could an honest one have written this?"""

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
_REVISING = (*_OF_A_VERSION, Amended)

FORGED = (Refused, LookupError, ValueError, ArithmeticError, RecursionError)
"""A forgery can be well formed and still be nothing that the rules can judge."""


def _is_ordinary(entry: Entry) -> bool:
    """A sound, public part of a plain roll, as most entries are.

    `_admit` passes these by, so whatever it or `_faults` asks of these types is asked here too.
    """
    event = entry.event
    if entry.sealed or entry.n == 1 or not is_moment(event.at):
        return False
    if type(event) is events.Resolved:
        return 0 < event.call < entry.n
    if type(event) is events.DiceFell:
        return 0 < event.call < entry.n and not (event.nonce_entry or event.witness)
    if type(event) is Called and event.kind in KINDS and not event.blind:
        return not any(attempt.nonce_entry for attempt in event.attempts)
    return False


class Record:
    def __init__(self, history: History, found: Findings) -> None:
        self.history, self.found = history, found
        self.latest = history.at(0)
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
        before, after = self.latest, self.history.at(command[-1].n)
        if before.upto != first.n - 1:
            before = self.history.at(first.n - 1)
        self.latest = after
        self.known.notice(command)
        try:
            honest = [entry for entry in command if self._admit(entry)]
            for n, fault in self._commitments(honest):
                self.found.report(n, fault)
            if added := [it for it in honest if type(it.event) is events.CharacterAdded]:
                characters(added, self.known.cast)
            self._rolls(honest, before, after)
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
        if _is_ordinary(entry):
            return True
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
        named: set[int] = set()
        for entry in command:
            if type(event := entry.event) is not Called and type(event) is not Amended:
                continue
            call = event.call if isinstance(event, Amended) else entry.n
            claims = [(a.nonce_entry, "nonce") for a in event.attempts] + [(event.ruling, "ruling")]
            for n, kind in claims:
                if n is None:
                    continue
                if n not in sealed or n > entry.n or n in named:
                    yield entry.n, f"its {kind} #{n} was not sealed for it, just before it"
                elif not isinstance(held := sealed[n], Sealed) and (
                    (events.type_of(held), getattr(held, "call", None)) != (kind, call)
                ):
                    yield entry.n, f"#{n} is not a {kind} for this call"
                named.add(n)
        for n, held in sealed.items():
            if isinstance(held, RulingFixed | NonceDrawn) and n not in named:
                yield n, "no call in its command names it"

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
        version = roll.versions[-1]
        if version.n >= cmd:
            known = self.known if self.known.changed < roll.n else self.known.before(roll, after)
            then = before if before.upto == roll.n - 1 else after.at(roll.n - 1)
            for fault in terms.faults(roll, known, then, self.unknown):
                self.found.report(version.n, fault)
            sources = (n for a in roll.call().attempts for term in a.terms for n in term.sources)
            unopened = self.found.unopened
            if not version.open or (unopened and not unopened.isdisjoint(sources)):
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
        for attempt in version.event.attempts:
            if attempt.witnessed and attempt.nonce_entry:
                self._count_witness(version.dice(attempt.character), cmd)

    def _count_witness(self, thrown: list[events.DiceFell | events.Declined], cmd: int) -> None:
        if thrown and (event := thrown[0]).cmd == cmd:
            joint = (
                isinstance(event, events.DiceFell) and event.origin == "joint" and event.witness > 0
            )
            self.found.witnessed.joint += joint
            self.found.witnessed.drawn += not joint
