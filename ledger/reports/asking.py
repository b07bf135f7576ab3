"""The log, narrowed to what was asked for."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from itertools import islice

from ledger import events, topics
from ledger.errors import Field
from ledger.progress import Progress
from ledger.reading import state
from ledger.reading.history import PAGE, History
from ledger.reports import log, search, text_index
from ledger.reports.items import Item, RollItem
from ledger.reports.naming import Naming
from ledger.reports.page import Page, backwards, forwards, scattered
from ledger.requests import LogFilter, texts
from ledger.words import folded, key, phrase, pick_word, within

_UNTOLD = (events.Called, events.Sealed, events.RollPart)
_HAPPENINGS = [event.tag() for event in events.EVENTS if not issubclass(event, _UNTOLD)]


def found(
    history: History,
    wanted: LogFilter,
    before: int | None = None,
    also: Callable[[Item], bool] = bool,
    progress: Progress | None = None,
) -> Iterator[Item]:
    """`before` is for paging back with `last`, and `also` narrows it further."""
    question = _Question.of(history, wanted, progress)
    first, last = log.bounds(history, wanted.session)
    if wanted.last is not None:
        within(wanted.last, 1, 10**9, Field("last"))
        last = min(last, (before or last + 1) - 1)
    sought = [*(term.text for term in question.terms), *question.task_words]
    numbers = text_index.candidates(history, sought, first, last, progress)

    def hits(pages: Iterator[Page], step: int) -> Iterator[Item]:
        for page in pages:
            told = (log.item(page, entry) for entry in log.heads(page, wanted.session)[::step])
            yield from (item for item in told if also(item) and question.matches(page, item))

    if wanted.last is None:
        pages = forwards(history, first, last) if numbers is None else scattered(history, numbers)
        return hits(pages, 1)
    size = min(PAGE, max(32, 4 * wanted.last))
    if numbers is None:
        newest_first = backwards(history, first, last, size)
    else:
        newest_first = scattered(history, numbers[::-1], min(size, wanted.last + 8))
    return reversed(list(islice(hits(newest_first, -1), wanted.last)))


def kinds_in(history: History) -> list[str]:
    """Every kind of entry that it can hold: those of rolls, under any of its rules, come first."""
    books = (entry.n for entry in history.read(topics.CAMPAIGN).live if _names_rules(entry.event))
    systems = (state.rulebook(history.at(n)).system for n in books)
    rolls = (name for system in systems for name in system.all_kinds)
    return list(dict.fromkeys([*rolls, *_HAPPENINGS]))


def _kind(typed: str, known: list[str]) -> str:
    plurals = {f"{kind}s": kind for kind in known}
    return plurals.get(typed.strip().lower()) or pick_word(typed, known, "kind of entry")


def _names_rules(event: events.Event) -> bool:
    return isinstance(event, events.CampaignStarted | events.RulesAdopted)


@dataclass(frozen=True)
class _Someone:
    """One name that was given. A band's or the party's stands for any of them."""

    history: History
    keys: set[str]
    numbers: set[int]

    @classmethod
    def of(cls, history: History, typed: str) -> "_Someone":
        keys = log.name_keys(history, typed)
        numbers = {who.id for who in state.roster(history).values() if key(who.name) in keys}
        return cls(history, keys, numbers)

    @cached_property
    def _naming(self) -> Naming:
        """It reads the whole roster, which only a note calls for."""
        return Naming(self.history)

    def is_in(self, item: Item) -> bool:
        if not self.keys.isdisjoint(map(key, item.characters)):
            return True
        if item.kind != "note":
            return False
        named = self._naming.in_note(item.text.partition(": ")[2], item.id)
        return any(meant <= self.numbers for meant in named)


@dataclass(frozen=True)
class _Task:
    """The task of that name, or if there is none, each whose name holds those words."""

    name: str
    exact: bool

    @classmethod
    def of(cls, history: History, typed: str, progress: Progress | None) -> "_Task":
        exactly = cls(phrase(typed, "task"), exact=True)
        numbers = text_index.candidates(history, exactly.words, 1, history.upto, progress)
        pages = forwards(history) if numbers is None else scattered(history, numbers)
        names = (roll.call().task for page in pages for roll in page.rolls.values())
        return cls(exactly.name, exact=any(map(exactly.is_meant_by, names)))

    @property
    def words(self) -> list[str]:
        """A number may be part of a word: "door 2" is "door2"."""
        return [word for word in search.WORD.findall(folded(self.name)) if not word.isdecimal()]

    def is_meant_by(self, name: str | None) -> bool:
        theirs = key(folded(name or ""))
        if self.exact:
            return theirs == key(folded(self.name))
        return bool(name) and all(key(word) in theirs for word in folded(self.name).split())


@dataclass(frozen=True)
class _Question:
    cast: list[_Someone]
    kinds: set[str]
    task: _Task | None
    since: datetime | None
    natural: int | None
    terms: list[search.Term]

    @classmethod
    def of(cls, history: History, wanted: LogFilter, progress: Progress | None) -> "_Question":
        cast = () if wanted.character is None else texts(wanted.character)
        typed = () if wanted.kind is None else texts(wanted.kind)
        known = kinds_in(history) if typed else []
        natural = wanted.natural
        return cls(
            cast=[_Someone.of(history, name) for name in cast],
            kinds={_kind(kind, known) for each in typed for kind in each.split(",")},
            task=None if wanted.task is None else _Task.of(history, wanted.task, progress),
            since=wanted.since and wanted.since.astimezone(UTC),
            natural=None if natural is None else within(natural, 1, 20, Field("natural")),
            terms=search.terms(history, wanted.search or ""),
        )

    @property
    def task_words(self) -> list[str]:
        return self.task.words if self.task else []

    def matches(self, page: Page, item: Item) -> bool:
        roll = item if isinstance(item, RollItem) else None
        at = roll.rolled_at if roll else item.at
        if self.kinds and self.kinds.isdisjoint([item.kind, roll and roll.imported_kind]):
            return False
        if self.task and not (roll and self.task.is_meant_by(roll.task)):
            return False
        if self.since and not (at and datetime.fromisoformat(at) >= self.since):
            return False
        if self.natural and not (roll and self.natural in self._naturals(roll)):
            return False
        if not all(someone.is_in(item) for someone in self.cast):
            return False
        return not self.terms or all(map(search.Wording.of(page, item).holds, self.terms))

    def _naturals(self, roll: RollItem) -> Iterator[int | None]:
        """Of those who were named, if any were."""
        for person in roll.results:
            if not self.cast or any(key(person.character or "") in who.keys for who in self.cast):
                yield person.natural
