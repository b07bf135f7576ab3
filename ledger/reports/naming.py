"""Whom a note speaks of."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ledger import events, topics
from ledger.reading import state
from ledger.reading.history import History
from ledger.reports.search import WORD
from ledger.words import folded


class _Name(NamedTuple):
    text: str
    bearer: int
    borne: range
    """The entries during which it was theirs."""


class Naming:
    """A whole name counts in any case. One word of it needs its capital: not "a black ship"."""

    def __init__(self, history: History) -> None:
        self._wholes: defaultdict[tuple[str, ...], list[_Name]] = defaultdict(list)
        self._parts: defaultdict[str, list[_Name]] = defaultdict(list)
        for name in _names(history):
            self._wholes[_words(name.text)].append(name)
            for word in _capitalised(name.text):
                self._parts[word].append(name)
        self._lengths = {len(words) for words in self._wholes if words}

    def in_note(self, text: str, n: int) -> Iterator[set[int]]:
        """For each name in entry `n`, all whom it may mean. One that has passed on means its
        bearer at the time."""
        words = _words(text)
        runs = {words[at : at + length] for length in self._lengths for at in range(len(words))}
        wholes = (self._wholes.get(run) for run in runs)
        parts = (self._parts.get(word) for word in _capitalised(text))
        for names in filter(None, [*wholes, *parts]):
            then = [name for name in names if n in name.borne]
            yield {name.bearer for name in then or names}


def _names(history: History) -> Iterator[_Name]:
    roster, since = state.roster(history), dict[int, int]()
    for entry in history.read(topics.ROSTER).live:
        if isinstance(event := entry.event, events.CharacterRenamed) and event.character in roster:
            number = event.character
            yield _Name(event.was, number, range(since.get(number, number), entry.n))
            since[number] = entry.n
    for who in roster.values():
        borne = range(since.get(who.id, who.id), history.upto + 1)
        yield from (_Name(name, who.id, borne) for name in (who.name, who.band) if name)


def _words(text: str) -> tuple[str, ...]:
    return tuple(WORD.findall(folded(text)))


def _capitalised(text: str) -> set[str]:
    """Not a band's numbers, nor the O of O'Hara."""
    words = (word for word in WORD.findall(text) if word[0].isalpha() and not word[0].islower())
    return {folded(word) for word in words if len(word) > 1} - {"the"}
