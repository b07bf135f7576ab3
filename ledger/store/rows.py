"""Reading and appending rows, and keeping the topic index."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import islice, starmap
from typing import Any, TypeVar

from sqlalchemy import (
    Integer,
    LargeBinary,
    Select,
    bindparam,
    cast,
    delete,
    func,
    select,
    tuple_,
)

from ledger import events
from ledger.events import Entry
from ledger.proof import chain
from ledger.proof.chain import GENESIS, Row
from ledger.reading.history import History, pages, readable
from ledger.reading.memory import Memory
from ledger.requests import View
from ledger.store.database import Database
from ledger.store.tables import entries, openings, topics
from ledger.store.texts import Texts
from ledger.topics import IMPORTS

T = TypeVar("T")

# Below both databases' limits on the number of bound values.
_BATCH = 5_000

_n = entries.c.n
# SQLite hands back text if someone has edited a value as text.
_stored = (
    func.coalesce(entries.c.entry, b""),
    func.coalesce(entries.c.hash, b""),
    openings.c.salt,
    openings.c.event,
)
_ROWS = (
    select(_n, *(cast(column, LargeBinary) for column in _stored))
    .select_from(entries.outerjoin(openings, openings.c.n == _n))
    .order_by(_n)
)
_before = entries.alias("before")
_previous = select(cast(_before.c.hash, LargeBinary)).where(_before.c.n == _n - 1)
_LINKED = _ROWS.add_columns(_previous.scalar_subquery())
_count = bindparam("count", type_=Integer)
_upto = topics.c.n <= bindparam("upto")
_prefixed = (topics.c.topic >= bindparam("low")) & (topics.c.topic < bindparam("high"))


def _indexed(numbers: Select[Any]) -> Select[Any]:
    """A subquery, since with a join SQLite walks every entry to keep them in order."""
    return _LINKED.where(_n.in_(numbers))


_numbers = select(topics.c.n).where(_upto)
_on = _numbers.where(topics.c.topic.in_(bindparam("topics", expanding=True)))
ON = _indexed(_on)
_OUTSIDE = _indexed(_on.where(~topics.c.n.between(bindparam("first"), bindparam("last"))))
UNDER = _indexed(_numbers.where(_prefixed))
LATEST = _indexed(
    _numbers.where(topics.c.topic == bindparam("topic")).order_by(topics.c.n.desc()).limit(_count)
)
_BETWEEN = _ROWS.where(_n.between(bindparam("first"), bindparam("last"))).limit(_count)
_LAST = _LINKED.order_by(None).order_by(_n.desc()).limit(1)
_NUMBERED = _LINKED.where(_n.in_(bindparam("numbers", expanding=True)))
_TOPICS = select(topics.c.topic).where(_prefixed).distinct()
_HEAD = select(_n, cast(entries.c.hash, LargeBinary)).order_by(_n.desc()).limit(1)


def batches(items: Iterable[T], size: int = _BATCH) -> Iterator[list[T]]:
    remaining = iter(items)
    return iter(lambda: list(islice(remaining, size)), [])


def _range(prefix: str) -> dict[str, object]:
    return {"low": prefix, "high": prefix[:-1] + chr(ord(prefix[-1]) + 1)}


class Store:
    """Each row that it gives has been checked against its hash and its seal."""

    def __init__(self, database: Database, checks: bool = True) -> None:
        self.database, self._checks, self.texts = database, checks, Texts(database)
        self._kept: tuple[object, Memory] = None, Memory()
        self._end = 0, GENESIS

    def history(self, view: View = "gm") -> History:
        """The ledger as it stands, with what is remembered of it if nobody else has written."""
        return self._history(self.head(), view)

    def to_extend(self) -> History:
        """The same under the write lock, with a check of the entry that is to be built on."""
        self._end = self.end()
        return self._history(self._end, "gm")

    def _history(self, head: tuple[int, bytes], view: View) -> History:
        moment, (then, memory) = (head, self.database.generation), self._kept
        if moment != then:
            self._kept = moment, (memory := Memory())
        return History(self, head[0], view, memory)

    def extend(self, history: History, added: Sequence[Entry]) -> tuple[History, set[str]]:
        """Append to what `to_extend` gave. Returns the history after, and the topics that changed.

        Those of imported rolls are left out, since they are many and nothing follows from them.
        """
        head, touched = self._end, set[str]()
        for first in range(0, len(added), _BATCH):  # An import's rows would fill the memory.
            rows, batch = [], added[first : first + _BATCH]
            for entry in batch:
                rows.append(chain.row_of(entry, head[1]))
                head = entry.n, rows[-1].hash
            index = self.append(rows, batch)
            history = history.after(batch, index)
            touched.update(topic for topic, _ in index if not topic.startswith(IMPORTS))
        # Were the commit to fail, the head would not be this one.
        self._end, self._kept = head, ((head, self.database.generation), history.memory)
        return history, touched

    def unchecked(self) -> "Store":
        """For work that names the damage itself, or must go on in spite of it."""
        return Store(self.database, checks=False)

    def _rows(self, statement: Select[Any], values: dict[str, object]) -> list[Row]:
        found = self.database.query(statement, values)
        linked = ((Row(*columns[:-1]), columns[-1]) for columns in found)
        if not self._checks:
            return [row for row, _ in linked]
        return [chain.check(row, row.n - 1, previous or GENESIS) for row, previous in linked]

    def end(self) -> tuple[int, bytes]:
        """Like `head`, but checked."""
        return next(((row.n, row.hash) for row in self._rows(_LAST, {})), (0, GENESIS))

    def head(self) -> tuple[int, bytes]:
        """The last entry's number and hash."""
        return next(iter(self.database.query(_HEAD)), (0, GENESIS))

    def between(self, first: int, last: int, limit: int) -> list[Row]:
        if not self._checks:
            found = self.database.query(_BETWEEN, {"first": first, "last": last, "count": limit})
            return list(starmap(Row, found))
        rows = self.unchecked().between(first - 1, last, limit + (first > 1))
        previous = rows.pop(0).hash if rows and rows[0].n < first else GENESIS
        return list(chain.checked(rows, first - 1, previous))

    def numbered(self, numbers: Collection[int]) -> list[Row]:
        return [
            row
            for batch in batches(sorted(numbers))
            for row in self._rows(_NUMBERED, {"numbers": batch})
        ]

    def on(self, topics: Collection[str], upto: int, but: range | None = None) -> list[Row]:
        statement, stretch = (_OUTSIDE, {"first": but[0], "last": but[-1]}) if but else (ON, {})
        found = [
            self._rows(statement, {"topics": some, "upto": upto, **stretch})
            for some in batches(topics)
        ]
        if len(found) == 1:
            return found[0]
        return sorted({row.n: row for rows in found for row in rows}.values())

    def under(self, prefix: str, upto: int) -> list[Row]:
        return self._rows(UNDER, _range(prefix) | {"upto": upto})

    def latest(self, topic: str, upto: int, count: int) -> list[Row]:
        return self._rows(LATEST, {"topic": topic, "upto": upto, "count": count})

    def topics_under(self, prefix: str) -> list[str]:
        return [topic for (topic,) in self.database.query(_TOPICS, _range(prefix))]

    def append(self, rows: Sequence[Row], decoded: Collection[Entry]) -> list[tuple[str, int]]:
        """Inside a transaction. Returns the index's new rows."""
        self.database.insert(entries, [(row.n, row.text, row.hash) for row in rows])
        opened = [(row.n, row.salt, row.opening) for row in rows if row.opening is not None]
        self.database.insert(openings, opened)
        self.database.insert(topics, index := self.index_of(decoded))
        return index

    def index_of(self, decoded: Collection[Entry]) -> list[tuple[str, int]]:
        return events.index(decoded, lambda numbers: readable(self.unchecked().numbered(numbers)))

    def index(self, upto: int) -> Iterator[tuple[str, int]]:
        """The stored index, in pages."""
        page = select(topics).order_by(topics.c.topic, topics.c.n).limit(_BATCH)
        rows = self.database.query(page)
        while rows:
            yield from ((topic, n) for topic, n in rows if type(n) is int and n <= upto)
            rows = self.database.query(page.where(tuple_(*topics.c) > rows[-1]))

    def rebuild(self, advance: Callable[[int], None]) -> int:
        """Make the topic index again, and empty the text index, inside a transaction.

        Returns the number of entries.
        """
        head, _ = self.head()
        self.database.query(delete(topics))
        self.texts.clear()
        for page in pages(self.unchecked(), 1, head):
            self.database.insert(topics, self.index_of(readable(page)))
            advance(len(page))
        self._kept = None, Memory()
        return head
