"""The one read path."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Protocol, TypeVar, cast

from ledger import rules, topics
from ledger.errors import Damaged, Newer, Refused, Use
from ledger.events import (
    Called,
    CampaignStarted,
    CharacterRenamed,
    Ended,
    Entry,
    OfARoll,
    Revealed,
    RulesAdopted,
    Voided,
)
from ledger.proof.chain import Row, entry_of
from ledger.reading.memory import STORIES, Carry, Memory, Remembered
from ledger.reading.seen import Seen, seen
from ledger.requests import View

PAGE = 500
"""Long ranges are read in pages, so that a writer never waits long."""

T = TypeVar("T")


class TextIndex(Protocol):
    def upto(self) -> int: ...
    def matching(
        self, tokens: Collection[str], starts: Collection[str], first: int, last: int
    ) -> set[int]: ...
    def extend(
        self, told: Sequence[tuple[int, Collection[str]]], since: int, upto: int, hash: bytes
    ) -> bool: ...


class Rows(Protocol):
    """Stored rows, always in order."""

    @property
    def texts(self) -> TextIndex: ...
    def head(self) -> tuple[int, bytes]: ...
    def unchecked(self) -> "Rows": ...
    def between(self, first: int, last: int, limit: int) -> list[Row]: ...
    def numbered(self, numbers: Collection[int]) -> list[Row]: ...
    def on(self, topics: Collection[str], upto: int, but: range | None = None) -> list[Row]: ...
    def under(self, prefix: str, upto: int) -> list[Row]: ...
    def latest(self, topic: str, upto: int, count: int) -> list[Row]: ...
    def topics_under(self, prefix: str) -> list[str]: ...


def pages(rows: Rows, first: int, last: int, size: int = PAGE) -> Iterator[list[Row]]:
    while first <= last and (page := rows.between(first, last, size)):
        yield page
        first = page[-1].n + 1


def readable(rows: Iterable[Row]) -> list[Entry]:
    """Leaves out what cannot be read, for work that must go on. The audit names those."""
    found = []
    for row in rows:
        try:
            found.append(entry_of(row))
        except (Damaged, Newer):
            continue
    return found


@dataclass(frozen=True)
class History:
    """A ledger as one viewer could see it after entry `upto`."""

    rows: Rows
    upto: int
    view: View = "gm"
    memory: Memory = field(default_factory=Memory)
    now: int = 0
    """The last entry that there is, if `upto` is earlier."""
    horizon: int = 0
    """If it is set, what comes after this entry counts only where it corrects what came before."""
    _recent: dict[frozenset[int], Seen] = field(default_factory=dict)

    def at(self, upto: int) -> "History":
        return History(self.rows, upto, self.view, now=self.now or self.upto)

    def public(self) -> "History":
        return self.seen_by("player")

    def seen_by(self, view: View) -> "History":
        return History(self.rows, self.upto, view, self.memory, self.now, self.horizon)

    def with_hindsight(self, n: int) -> "History":
        """How things stood after entry `n`, given all that has since been corrected or revealed."""
        return History(self.rows, self.upto, self.view, now=self.now, horizon=n)

    def after(self, entries: Sequence[Entry], index: Sequence[tuple[str, int]]) -> "History":
        """The moment after the next command."""
        memory = self.memory.after(entries, index)
        return History(self.rows, self.upto + len(entries), self.view, memory, self.now)

    @property
    def secrets(self) -> set[int]:
        return self.memory.secrets

    @property
    def incomplete(self) -> bool:
        """Whether some sealed entry's opening is not at hand."""
        topic = topics.UNOPENED
        return self.recall(topic, lambda: bool(self.rows.latest(topic, self.upto, 1)))

    def recall(self, topic: str, work_out: Callable[[], T], carry: Carry | None = None) -> T:
        """The one thing that is worked out from a topic, kept for as long as it holds."""
        if (found := self.memory.folds.get((topic, self.view))) is None:
            found = self.memory.folds[topic, self.view] = Remembered(work_out(), carry)
        return cast(T, found.state)

    def fold(self, topic: str, carry: Callable[[list[Entry], T | None], T]) -> T:
        """The result is shared, and must not be changed."""
        return self.recall(topic, lambda: carry(self.read(topic).live, None), carry)

    def fold_for_all(self, topic: str, carry: Callable[[list[Entry], T | None], T]) -> T:
        """For a topic that both views ask for. If none of it is sealed, one reading does."""

        def work_out() -> T:
            found = self.read(topic)
            state = carry(found.live, None)
            if self.view == "gm" and not any(entry.sealed for entry in found.entries.values()):
                self.memory.folds[topic, "player"] = Remembered(state, carry)
            return state

        return self.recall(topic, work_out, carry)

    def read(self, *names: str) -> Seen:
        return self._see(self.rows.on(names, self.upto))

    def under(self, prefix: str) -> Seen:
        return self._see(self.rows.under(prefix, self.upto))

    def about(self, numbers: Collection[int]) -> Seen:
        """Some entries, with all that follows them up."""
        wanted = frozenset(n for n in numbers if 0 < n <= self.upto)
        if (found := self._recent.get(wanted)) is None:
            if len(self._recent) > 4:
                self._recent.clear()
            found = self._recent[wanted] = self._seen(self._stories(wanted))
        return found

    def _stories(self, numbers: frozenset[int]) -> Iterable[Entry]:
        """Play mostly asks about what has just happened, which need not be read back."""
        stories = self.memory.stories
        unknown = numbers.difference(stories)
        if len(unknown) > 1 or len(stories) > 2 * STORIES:
            return map(entry_of, self._with_follow_ups(self.rows.numbered(numbers)))
        for n in unknown:
            stories[n] = tuple(map(entry_of, self._with_follow_ups(self.rows.numbered([n]))))
        merged = {entry.n: entry for n in numbers for entry in stories[n]}
        return [merged[n] for n in sorted(merged)]

    def fetch(self, numbers: Collection[int]) -> list[Entry]:
        """Entries as stored, whoever may see them."""
        return readable(self.rows.numbered(numbers))

    def followed(self, rows: list[Row]) -> Seen:
        """An unbroken stretch of rows. Most of their follow-ups are among them already."""
        at_hand = range(rows[0].n, rows[-1].n + 1) if rows else None
        return self._see(self._with_follow_ups(rows, at_hand))

    def _with_follow_ups(self, rows: list[Row], at_hand: range | None = None) -> list[Row]:
        later = self.rows.on([topics.about(row.n) for row in rows], self.upto, at_hand)
        merged = {row.n: row for row in rows + later}
        return [merged[n] for n in sorted(merged)]

    def backwards(self, topic: str) -> Iterator[Entry]:
        """A topic's live entries, newest first, without reading more of it than is needed."""
        count, before = 8, self.upto + 1
        while True:
            rows = self.rows.latest(topic, self.upto, count)
            yield from (entry for entry in reversed(self._see(rows).live) if entry.n < before)
            if len(rows) < count:
                return
            count, before = count * 4, rows[0].n

    def scan(self, first: int = 1, last: int | None = None) -> Iterator[Row]:
        """Rows as they are stored, damaged or not."""
        for page in pages(self.rows.unchecked(), first, min(last or self.upto, self.upto)):
            yield from page

    def command(self, first: int) -> Iterator[Entry]:
        """The entries of one command from `first` on, whoever may see them."""
        cmd = None
        for page in pages(self.rows.unchecked(), first, self.upto, 32):
            for row in page:
                try:
                    entry = entry_of(row)
                except (Damaged, Newer):
                    if cmd is None:
                        raise
                    return
                if cmd is not None and entry.event.cmd != cmd:
                    return
                cmd = entry.event.cmd
                yield entry
        if cmd is None and first <= self.upto:  # A shorter ledger has just been put in its place.
            raise Damaged(first, "it is missing")

    def command_end(self, n: int) -> int:
        """The last entry of the command that wrote entry `n`."""
        return max(entry.n for entry in self.command(n))

    def number(self, n: int) -> int:
        if not 1 <= n <= self.upto:
            raise Refused(
                "There is no entry #{n}: they run from 1 to {last}.", "See {log}.",
                n=n, last=self.upto, log=Use("log"),
            )  # fmt: skip
        return n

    def opened(self) -> set[int]:
        """The sealed entries whose openings belong to the players."""
        found: set[int] = set()
        upto = self.upto
        while rows := self.rows.latest(topics.OPENINGS, upto, PAGE):
            for entry in map(entry_of, rows):
                found.update(() if entry.sealed else entry.event.opened())
            upto = rows[0].n - 1
        return found

    def _see(self, rows: Iterable[Row]) -> Seen:
        return self._seen(map(entry_of, rows))

    def _seen(self, entries: Iterable[Entry]) -> Seen:
        if self.horizon:
            entries = (entry for entry in entries if _bears_on_the_past(entry, self.horizon))
        visible = seen(entries, self.view)
        for n, entry in visible.entries.items():
            if entry.secret:
                self.secrets.add(n)
            if type(event := entry.event) is Called and event.rules not in rules.VERSIONS:
                self.read_books(n)
        return visible

    def read_books(self, upto: int) -> None:
        """So that the calls which name them can be judged and told. Voided ones are named too."""
        for entry in readable(self.rows.on([topics.CAMPAIGN], upto)):
            if isinstance(entry.event, CampaignStarted | RulesAdopted) and entry.event.book:
                rules.of_entry(entry.n, entry.event.book)


def _bears_on_the_past(entry: Entry, horizon: int) -> bool:
    event = entry.event
    if entry.n <= horizon or isinstance(event, Voided | Revealed | CharacterRenamed):
        return True
    if isinstance(event, OfARoll):
        return event.call <= horizon
    if isinstance(event, Ended) and event.follows and event.target >= max(event.cmd, horizon + 1):
        return True  # A correction brought it when its spell was over, so it never held.
    return not isinstance(event, Called) and 0 < event.caused_by() <= horizon
