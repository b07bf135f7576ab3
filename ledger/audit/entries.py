"""What can be wrong with one entry by itself, whatever its command."""

from collections.abc import Iterator, Set
from dataclasses import dataclass, field

from ledger import events, kinds
from ledger.audit.versions import is_moment
from ledger.events import Amended, Called, Entry, NonceDrawn, RulingFixed, Sealed
from ledger.projections.disputes import disputes
from ledger.reading.history import History

OF_A_VERSION = (events.DiceFell, events.WordGiven, events.Declined, events.Resolved)


def is_ordinary(entry: Entry) -> bool:
    """A sound, public part of a plain roll, as most entries are.

    The audit passes these by, so whatever it asks of these types is asked here too.
    """
    event = entry.event
    if entry.sealed or entry.n == 1 or not is_moment(event.at):
        return False
    if type(event) is events.Resolved:
        return 0 < event.call < entry.n
    if type(event) is events.DiceFell:
        return 0 < event.call < entry.n and not (event.nonce_entry or event.witness)
    if type(event) is Called and kinds.is_known(event) and not event.blind:
        return not any(attempt.nonce_entry for attempt in event.attempts)
    return False


@dataclass
class Entries:
    history: History
    unopened: Set[int]
    _nonces: set[int] = field(default_factory=set)

    def faults(self, entry: Entry) -> Iterator[str]:
        yield from self._of_any(entry)
        match event := entry.event:
            case Called() if not kinds.is_known(event):
                yield f"it cannot be read: {event.rules} has no roll called '{event.kind}'"
            case NonceDrawn():
                if (start := int(event.nonce[:15], 16)) in self._nonces:
                    yield "its nonce has been used before"
                self._nonces.add(start)
            case events.RollImported() if not is_moment(event.rolled_at or event.at):
                yield "the time of its roll cannot be read"
            case events.SessionStarted() | events.SessionEnded():
                if event.played_at and not is_moment(event.played_at):
                    yield "the time of its session cannot be read"
            case events.Voided():
                yield from self._of_void(event)
            case events.DisputeSettled():
                yield from self._of_settlement(entry.n, event)
            case events.Overruled():
                yield from self._of_overruling(event)
            case events.Counted() if event.giver == event.taker:
                yield "its giver is its taker too"

    def _of_any(self, entry: Entry) -> Iterator[str]:
        event, n = entry.event, entry.n
        if (n == 1) != isinstance(event, events.CampaignStarted):
            yield "a campaign starts at entry 1, and only there"
        if not is_moment(event.at):
            yield "it does not say when it was written"
        if entry.sealed and event.secrecy == "public":
            yield "it is sealed, but is of a kind that is always public"
        if not entry.sealed and event.secrecy == "sealed":
            yield "a ruling or a nonce must be sealed"
        if any(not 0 < target < n for target in (*event.corrects(), *event.opened())):
            yield "it refers to an entry that does not come before it"
        for opened in event.opened():
            if opened in self.unopened:
                yield f"it opens #{opened}, whose opening is withheld"

    def _of_void(self, void: events.Voided) -> Iterator[str]:
        targets = self.history.fetch(void.targets)
        amended = {
            target.event.call: target.n
            for target in reversed(targets)
            if isinstance(target.event, Amended)
        }
        for target in targets:
            event, n = target.event, target.n
            if isinstance(event, events.CampaignStarted | events.Revealed):
                yield f"#{n} cannot be voided"
            elif isinstance(event, RulingFixed | NonceDrawn) or (
                isinstance(event, OF_A_VERSION) and amended.get(event.call, n) >= n
            ):
                yield f"it voids #{n}, which is only part of a roll"

    def _of_settlement(self, n: int, event: events.DisputeSettled) -> Iterator[str]:
        earlier = disputes(self.history.at(n - 1).about([event.target]).live)
        if event.dispute not in earlier and event.dispute not in self.unopened:
            yield f"#{event.dispute} is not a dispute about #{event.target}"
        elif event.dispute in earlier and earlier[event.dispute].status != "open":
            yield f"dispute #{event.dispute} was already settled"

    def _of_overruling(self, event: events.Overruled) -> Iterator[str]:
        for call in self.history.fetch([event.call]):
            if not isinstance(call.event, Called | Sealed):
                yield f"it overrules #{call.n}, which is not a roll"


def commitments(command: list[Entry]) -> Iterator[tuple[int, str]]:
    """Each ruling and nonce comes before its call, in the same command, and is named once."""
    sealed = {entry.n: entry.event for entry in command if entry.sealed}
    named: set[int] = set()
    for entry in command:
        if type(event := entry.event) is not Called and type(event) is not Amended:
            continue
        call = event.call if isinstance(event, Amended) else entry.n
        claims = [(attempt.nonce_entry, "nonce") for attempt in event.attempts]
        for n, kind in [*claims, (event.ruling, "ruling")]:
            if n is None:
                continue
            if n not in sealed or n > entry.n or n in named:
                yield entry.n, f"its {kind} #{n} was not sealed for it, just before it"
            elif not _may_be(sealed[n], kind, call):
                yield entry.n, f"#{n} is not a {kind} for this call"
            named.add(n)
    for n, held in sealed.items():
        if isinstance(held, RulingFixed | NonceDrawn) and n not in named:
            yield n, "no call in its command names it"


def _may_be(held: events.Event, kind: str, call: int) -> bool:
    if isinstance(held, RulingFixed | NonceDrawn):
        return (held.tag(), held.call) == (kind, call)
    return isinstance(held, Sealed)
