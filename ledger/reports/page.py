"""Some entries, with all that it takes to tell them."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from ledger import events
from ledger.events import NOBODY, Called, Entry, Event, RollPart, involved
from ledger.projections.characters import characters
from ledger.projections.rolls import Roll, rolls
from ledger.reading import state
from ledger.reading.calendar import Calendar
from ledger.reading.history import PAGE, History, pages
from ledger.reading.seen import Seen, lapsed, seen

# These are still told when voided, and so is a voided character's name.
_TOLD_ANYWAY = (Called, events.CharacterAdded, events.CharacterIntroduced)


@dataclass(frozen=True)
class Page:
    history: History
    sessions: Calendar
    heads: list[Entry]
    """The entries to tell. The parts of a roll are told with its call."""
    entries: dict[int, Entry]
    rolls: dict[int, Roll]
    names: dict[int, str]
    voids: dict[int, Entry] = field(default_factory=dict)
    follow_ups: dict[int, list[Entry]] = field(default_factory=dict)
    renames: list[Entry] = field(default_factory=list)
    moment: int = 0
    """The entry being told, for the names that were borne then."""

    def at(self, n: int) -> "Page":
        return replace(self, moment=n) if self.renames else self

    def name_now(self, who: int) -> str:
        return "GM" if who == NOBODY else self.names.get(who, "someone")

    def name(self, who: int) -> str:
        now = self.name_now(who)
        for event in (entry.event for entry in self.renames if entry.n > self.moment):
            if isinstance(event, events.CharacterRenamed) and event.character == who:
                return now if event.was == now else f"{now} (then {event.was})"
        return now

    def event(self, n: int) -> Event | None:
        return self.entries[n].event if n in self.entries else None

    def mention(self, n: int) -> str:
        """A note is never quoted, since it may have been voided."""
        event = self.event(n)
        return f"#{n} ({event.gist(n, self)})" if event else f"#{n}"

    @cached_property
    def dealt(self) -> dict[int, int | None]:
        """For each attack or roll of damage that has had its effect, the amount if it is known."""
        found: dict[int, int | None] = {}
        for n, entry in sorted(self.entries.items()):
            event = entry.event
            if n not in self.voids and isinstance(event, Called) and event.cause:
                found.setdefault(event.cause, None)
            elif (
                n not in self.voids
                and isinstance(event, events.HealthChanged)
                and event.change == "damage"
            ):
                for source in (event.hit, event.cause):
                    found[source] = (found.get(source) or 0) + event.amount
        return found

    def voided_sources(self, roll: Roll) -> list[int]:
        sources = _sources(roll)
        endings = (entry for n in sources for entry in self.follow_ups.get(n, ()))
        gone = lapsed(endings, self.voids, roll.n) | (sources & self.voids.keys())
        return sorted(sources & gone)

    def withdrawn(self, entry: Entry) -> bool:
        """Whether its words are kept from the players.

        A look at the past does not bring them back.
        """
        history = self.history
        if history.view == "gm" or not (entry.event.note or isinstance(entry.event, events.Noted)):
            return False
        if history.now > history.upto:
            return entry.n in history.at(history.now).about([entry.n]).voids
        return entry.n in self.voids


def page(history: History, visible: Seen, first: int, last: int) -> Page:
    return _page(history, visible, range(first, last + 1))


def _page(history: History, visible: Seen, wanted: Container[int]) -> Page:
    entries, voids = dict(visible.entries), dict(visible.voids)

    def include(numbers: set[int]) -> None:
        if numbers:
            more = history.about(numbers)
            entries.update(more.entries)
            voids.update(more.voids)

    def counting() -> list[Entry]:
        in_order = (entries[n] for n in sorted(entries))
        return [
            entry
            for entry in in_order
            if entry.n not in voids or isinstance(entry.event, _TOLD_ANYWAY)
        ]

    heads = [entry for n, entry in entries.items() if n in wanted and _is_head(entry)]
    include({n for head in heads for n in subjects(head)[:1] if n not in wanted})
    # A void of an ending says what it was the end of.
    struck = [entries[n] for head in heads for n in head.event.corrects()[:1] if n in entries]
    include(
        {subjects(ending)[0] for ending in events.of_kinds(struck, events.Ended)} - entries.keys()
    )
    found = rolls(counting())
    mentioned = involved(entries.values())
    wounds = (entry.event for entry in heads if isinstance(entry.event, events.HealthChanged))
    mentioned.update(n for wound in wounds for n in wound.sources)
    mentioned.update(roll.called.power for roll in found.values() if roll.called.power)
    include(mentioned.union(*map(_sources, found.values())))
    # Whoever used a power on one of these rolls need not be in any of them.
    include(involved(events.of_kinds(entries.values(), events.PowerUsed)) - mentioned)
    follow_ups: dict[int, list[Entry]] = {}
    for n in sorted(entries):
        for subject in subjects(entries[n]):
            follow_ups.setdefault(subject, []).append(entries[n])
    live = counting()
    names = {who: character.name for who, character in characters(live).items()}
    renames = events.of_kinds(live, events.CharacterRenamed)
    return Page(
        history, Calendar(history), heads, entries, found, names, voids, follow_ups, renames
    )


def fresh(history: History, written: Sequence[Entry]) -> Page | None:
    """The page of the last command, without reading it back. None if it corrects anything."""
    earlier = [entry for entry in written if any(n < written[0].n for n in subjects(entry))]
    if not all(isinstance(entry.event, events.Ended) for entry in earlier):
        return None
    ended = history.about([subjects(entry)[0] for entry in earlier]).entries if earlier else {}
    entries = ended | seen(written, history.view).entries
    heads = [entry for entry in written if entry.n in entries and _is_head(entry)]
    cast = involved(entries.values())
    cast |= {entry.n for entry in heads if type(entry.event) is events.CharacterAdded}
    names = {who: character.name for who, character in state.sheets(history, cast).items()}
    if len(names) < len(cast):
        return None
    return Page(history, Calendar(history), heads, entries, rolls(entries.values()), names)


def _is_head(entry: Entry) -> bool:
    event = entry.event
    return not (isinstance(event, RollPart) or (type(event) is events.Voided and event.continued))


def subjects(entry: Entry) -> tuple[int, ...]:
    event = entry.event
    if isinstance(event, events.Noted) and event.about:
        return (event.about,)
    if isinstance(event, events.PowerUsed) and event.roll:
        return (event.roll,)
    return (event.target,) if isinstance(event, events.Revealed) else event.corrects()


def _sources(roll: Roll) -> set[int]:
    call = roll.call()
    found = {n for attempt in call.attempts for term in attempt.terms for n in term.sources}
    reactions = (version.event.power for version in roll.versions[1:])
    return found | {n for n in (call.against, call.half_for, call.concentration, *reactions) if n}


def forwards(history: History, first: int = 1, last: int | None = None) -> Iterator[Page]:
    for rows in pages(history.rows, first, min(last or history.upto, history.upto)):
        yield page(history, history.followed(rows), rows[0].n, rows[-1].n)


def scattered(history: History, numbers: Sequence[int], size: int = PAGE) -> Iterator[Page]:
    """The pages come in the order of the numbers."""
    for start in range(0, len(numbers), size):
        some = set(numbers[start : start + size])
        yield _page(history, history.about(some), some)


def backwards(history: History, first: int, last: int, size: int) -> Iterator[Page]:
    for end in range(last, first - 1, -size):
        yield from forwards(history, max(first, end - size + 1), end)
