"""Which entries a search need read.

The index holds every telling that an entry has had, in each view. It only narrows a search: what
it gives is told again for the viewer and matched then, so no stale or secret word makes a hit.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache

from ledger import events, topics
from ledger.errors import StoreFailed
from ledger.events import Entry, HealthChanged, RulingFixed
from ledger.progress import Progress, counter
from ledger.projections.health import place
from ledger.reading.history import History, readable
from ledger.reports import log
from ledger.reports.page import scattered, subjects
from ledger.reports.search import WORD, Wording
from ledger.requests import View
from ledger.words import folded

LAG = 50
"""So many entries may be left out of the index, since reading them is quicker than a commit."""
_BATCH = 2_000
_PIECE = 4
_MOST_TOKENS = 40
_VIEWS: dict[View, str] = {"gm": "forthegm", "player": "forplayers"}


@lru_cache(maxsize=8192)
def _pieces(word: str) -> list[str]:
    """One from each letter on, so that any part of a word can be looked up."""
    pieces = [word[start : start + _PIECE] for start in range(len(word))]
    return [*pieces, _number(word)] if word.isdecimal() else pieces


def _number(word: str) -> str:
    """The 20 of d20 is no number."""
    return f"number{word[:20]}"


def _tokens(wording: Wording) -> frozenset[str]:
    words = set(WORD.findall(" ".join([wording.text, *wording.facts])))
    return frozenset().union(*map(_pieces, words))


def _looked_up(texts: Iterable[str]) -> tuple[list[str], list[str]]:
    """The tokens that whatever holds these texts has, and the starts of others."""
    tokens, starts = dict[str, None](), dict[str, None]()
    for text in texts:
        # In "1d8+3", the 3 may be the start of a longer number.
        whole = text.removeprefix("#").removeprefix("natural ").isdecimal()
        for word in WORD.findall(text):
            if whole and word.isdecimal():
                tokens[_number(word)] = None
            elif len(word) < _PIECE:
                starts[word] = None
            else:
                tokens |= dict.fromkeys(_pieces(word)[: len(word) - _PIECE + 1])
    return list(tokens)[:_MOST_TOKENS], list(starts)[:_MOST_TOKENS]


def candidates(
    history: History, texts: Iterable[str], first: int, last: int, progress: Progress | None = None
) -> list[int] | None:
    """In order, all that may hold these folded texts. None if reading them all is as quick."""
    tokens, starts = _looked_up(texts)
    if not (tokens or starts):
        return None
    latest, index = History(history.rows, history.rows.head()[0]), history.rows.texts
    if LAG < latest.upto - (indexed := index.upto()) <= last - first + 1:
        catch_up(latest, counter(progress, latest.upto - indexed))
        indexed = index.upto()
    known = min(indexed, history.upto)
    if latest.upto - known > last - first:
        return None
    found = index.matching([*tokens, _VIEWS[history.view]], starts, first, last)
    return sorted(n for n in found | _altered(latest, known) if first <= n <= last)


def catch_up(history: History, advance: Callable[[int], None] = lambda _: None) -> None:
    """As far as it can be: a ledger that is read-only or damaged is searched without it."""
    index = history.rows.texts
    with suppress(StoreFailed):
        while (since := index.upto()) < history.upto:
            then = History(history.rows, min(since + _BATCH, history.upto))
            ends = then.rows.numbered([then.upto])
            told = list(_tellings(then, sorted(_altered(then, since))))
            if not ends or not index.extend(told, since, then.upto, ends[0].hash):
                return
            advance(then.upto - since)


def tidy_up(history: History) -> None:
    """After a session, so that a search between sessions writes nothing. Nobody waits long."""
    if LAG < history.upto - history.rows.texts.upto() <= _BATCH:
        catch_up(history)


def _tellings(history: History, numbers: list[int]) -> Iterator[tuple[int, list[str]]]:
    views: dict[tuple[int, frozenset[str]], list[str]] = {}
    for view, mark in _VIEWS.items():
        for page in scattered(history.seen_by(view), numbers):
            for entry in page.heads:
                tokens = _tokens(Wording.of(page, log.item(page, entry)))
                views.setdefault((entry.n, tokens), []).append(mark)
    return ((n, [*tokens, *marks]) for (n, tokens), marks in views.items())


def _altered(history: History, since: int) -> set[int]:
    """The entries after `since`, and all that may be told differently because of them."""
    history = History(history.rows.unchecked(), history.upto)
    new = readable(history.scan(since + 1))
    found, earlier, latest = {entry.n for entry in new}, list[Entry](), new
    while wanted := {n for entry in latest for n in _bears_on(entry)} - found - {0}:
        found |= wanted
        earlier += (latest := history.fetch(wanted))
    if not since:
        return found
    following = history.rows.on([topics.about(entry.n) for entry in earlier], history.upto)
    return found.union(
        (row.n for row in following),
        _later_health(history, earlier, new),
        *(_holding(history, name) for name in _names(earlier, new)),
    )


def _bears_on(entry: Entry) -> tuple[int, ...]:
    event = entry.event
    call = event.call if isinstance(event, RulingFixed) else 0
    return *subjects(entry), *event.opened(), event.caused_by(), call


def _later_health(history: History, earlier: list[Entry], new: list[Entry]) -> Iterator[int]:
    """What a healing gave, and whether a wound was massive, go by all that came before."""
    placed = [
        entry for entry in new if isinstance(entry.event, HealthChanged) and entry.event.place
    ]
    touched = {topic for entry in earlier + placed for topic in entry.topics(history.fetch)}
    if hurt := [topic for topic in touched if topic.startswith(topics.HEALTH)]:
        first = min(map(place, earlier + placed))
        yield from (row.n for row in history.rows.on(hurt, history.upto) if row.n > first)


def _names(earlier: list[Entry], new: list[Entry]) -> set[str]:
    """Those that earlier entries may have been told with, and no longer are."""
    names = set()
    for event in (entry.event for entry in earlier + new):
        if isinstance(event, events.CharacterRenamed):
            names |= {event.was, event.name}
    for event in (entry.event for entry in earlier):
        if isinstance(event, events.CharacterAdded | events.CharacterIntroduced):
            names |= {event.name, "someone"}
    return names | {"someone" for _ in events.of_kinds(new, events.CharacterIntroduced)}


def _holding(history: History, name: str) -> set[int]:
    tokens, starts = _looked_up([folded(name)])
    everything = [] if tokens or starts else [_VIEWS["gm"]]
    return history.rows.texts.matching(tokens + everything, starts, 1, history.upto)
