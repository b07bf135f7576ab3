"""Some entries, with all that it takes to tell them."""

from collections.abc import Iterator
from dataclasses import dataclass

from ledger import events
from ledger.events import NOBODY, Called, Entry, RollPart, corrected, involved
from ledger.projections.characters import characters
from ledger.projections.rolls import Roll, rolls
from ledger.reading.history import History, pages
from ledger.reading.seen import Seen

# These are still told when voided, and so is a voided character's name.
_TOLD_ANYWAY = (Called, events.CharacterAdded, events.CharacterIntroduced)


@dataclass(frozen=True)
class Page:
    heads: list[Entry]
    """The entries to tell. The parts of a roll are told with its call."""
    entries: dict[int, Entry]
    voids: dict[int, Entry]
    rolls: dict[int, Roll]
    names: dict[int, str]
    follow_ups: dict[int, list[Entry]]

    def name(self, who: int) -> str:
        return "GM" if who == NOBODY else self.names.get(who, "someone")

    def voided_sources(self, roll: Roll) -> list[int]:
        return sorted(n for n in _sources(roll) if n in self.voids)


def page(history: History, seen: Seen, first: int, last: int) -> Page:
    entries, voids = dict(seen.entries), dict(seen.voids)

    def include(numbers: set[int]) -> None:
        if numbers:
            more = history.about(numbers)
            entries.update(more.entries)
            voids.update(more.voids)

    def counting() -> list[Entry]:
        in_order = (entries[n] for n in sorted(entries))
        return [e for e in in_order if e.n not in voids or isinstance(e.event, _TOLD_ANYWAY)]

    heads = [e for n, e in entries.items() if first <= n <= last]
    heads = [e for e in heads if not isinstance(e.event, RollPart)]
    include({n for e in heads for n in subjects(e)[:1] if not first <= n <= last})
    found = rolls(counting())
    mentioned = {who for entry in entries.values() for who in involved(entry.event)}
    include(mentioned.union(*map(_sources, found.values())))
    follow_ups: dict[int, list[Entry]] = {}
    for n in sorted(entries):
        for subject in subjects(entries[n]):
            follow_ups.setdefault(subject, []).append(entries[n])
    names = {who: character.name for who, character in characters(counting()).items()}
    return Page(heads, entries, voids, found, names, follow_ups)


def subjects(entry: Entry) -> tuple[int, ...]:
    event = entry.event
    return (event.target,) if isinstance(event, events.Revealed) else corrected(event)


def _sources(roll: Roll) -> set[int]:
    call = roll.call()
    found = {n for attempt in call.attempts for term in attempt.terms for n in term.sources}
    return found | {call.against} if call.against else found


def forwards(history: History, first: int = 1, last: int | None = None) -> Iterator[Page]:
    for rows in pages(history.rows, first, min(last or history.upto, history.upto)):
        yield page(history, history.followed(rows), rows[0][0], rows[-1][0])


def backwards(history: History, first: int, last: int, size: int) -> Iterator[Page]:
    for end in range(last, first - 1, -size):
        yield from forwards(history, max(first, end - size + 1), end)
