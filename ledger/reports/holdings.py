"""Who holds what, and each hand that a thing has passed through."""

from dataclasses import dataclass

from ledger import topics
from ledger.errors import Advice, uses
from ledger.events import CharacterAdded, Counted, Entry, SheetChanged
from ledger.reading import holdings as held, names, state
from ledger.reading.history import History
from ledger.reports import log
from ledger.reports.items import Item
from ledger.reports.page import page
from ledger.words import key, pick_word


@dataclass(frozen=True)
class Holding:
    character: str
    thing: str
    count: int
    most: int | None


def _thing(history: History, typed: str) -> str:
    advice = Advice("See {holdings}.", **uses("holdings"))
    return key(pick_word(typed, held.things(history), "thing that anyone has held called", advice))


def holdings(history: History, name: str | None, thing: str | None) -> list[Holding]:
    """The party's first."""
    if name is None:
        cast = sorted(state.sheets(history, held.purses(history)).values(), key=lambda who: who.npc)
    else:
        cast = names.several(history, [name], absent_too=True)
    wanted = None if thing is None else _thing(history, thing)
    return [
        Holding(who.name, counter.name, counter.count, counter.most)
        for who in cast
        for counter in state.purse(history, who.id).held
        if wanted in (None, key(counter.name))
    ]


def hands(history: History, thing: str) -> list[Item]:
    """Oldest first."""
    wanted, seen = _thing(history, thing), history.under(topics.COUNTERS)
    moves = [entry for entry in seen.live if wanted in map(key, _things_in(entry))]
    told = page(history, history.about([entry.n for entry in moves]), 0, 0)
    return [log.item(told, entry) for entry in moves]


def _things_in(entry: Entry) -> list[str]:
    match event := entry.event:
        case Counted():
            return [event.thing]
        case CharacterAdded() | SheetChanged():
            struck = event.removed if isinstance(event, SheetChanged) else ()
            return [line.name for line in (*event.traits, *struck) if line.kind == "counter"]
    return []
