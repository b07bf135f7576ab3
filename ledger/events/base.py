"""What every event must declare, and an event in its place in the ledger."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Iterable
from typing import ClassVar, Literal, Protocol

from msgspec import Struct

from ledger.events.values import Number, Value
from ledger.topics import UNOPENED, about

Secrecy = Literal["public", "sealed", "chosen", "shared"]
"""Always public; always sealed; as the GM chooses; or as secret as what it `corrects`."""

Fetch = Callable[[Collection[int]], Iterable["Entry"]]
"""Gives earlier entries by their numbers."""


class Teller(Protocol):
    """What it takes to put an event into words for one viewer."""

    def name(self, who: int) -> str: ...
    def mention(self, n: int) -> str: ...
    def event(self, n: int) -> "Event | None": ...


class Event(Value, frozen=True, kw_only=True, tag_field="type"):
    """In these methods, `n` is the number of the event's own entry."""

    at: str = ""
    cmd: Number = 0
    by: str = ""
    note: str = ""

    secrecy: ClassVar[Secrecy]

    @abstractmethod
    def topics(self, n: int, fetch: Fetch) -> set[str]:
        """What it is indexed under. The index is only ever made from this."""

    @abstractmethod
    def line(self, n: int, teller: Teller) -> str:
        """How the log tells it."""

    def gist(self, n: int, teller: Teller) -> str:
        """Enough to know it by, where another line mentions it."""
        return self.tag().replace("-", " ")

    def involves(self) -> tuple[int, ...]:
        """The characters that it names. Some may be nobody."""
        return ()

    def corrects(self) -> tuple[int, ...]:
        """The entries that it answers, ends, corrects or disputes."""
        return ()

    def opened(self) -> tuple[int, ...]:
        """The sealed entries that it hands to the players, if it is public."""
        return ()

    def caused_by(self) -> int:
        """The roll that it follows from, and goes with. Most events have none."""
        return 0

    def part_of(self) -> int:
        """The use of a power that it belongs to, and goes with. Most events have none."""
        return 0

    @classmethod
    def tag(cls) -> str:
        """Its `type` in the stored text."""
        return str(cls.__struct_config__.tag)


class Sealed(Event, frozen=True, tag="sealed"):
    """A sealed entry whose opening is not at hand."""

    seal: str

    secrecy = "sealed"

    def topics(self, n: int, fetch: Fetch) -> set[str]:
        return {UNOPENED}

    def line(self, n: int, teller: Teller) -> str:
        return "Sealed"


class Entry(Struct, frozen=True, gc=False):
    """An event in its place. A sealed one is `secret` until it has been revealed."""

    n: int
    event: Event
    sealed: bool = False
    secret: bool = False

    def topics(self, fetch: Fetch) -> set[str]:
        return self.event.topics(self.n, fetch)


def of_kinds(entries: Iterable[Entry], *kinds: type[Event]) -> list[Entry]:
    """Most entries are none of a fold's business, and this passes them far faster than `match`."""
    wanted = set(kinds)
    return [entry for entry in entries if type(entry.event) in wanted]


def involved(entries: Iterable[Entry]) -> set[int]:
    """The characters that any of the entries names."""
    return {who for entry in entries for who in entry.event.involves() if who}


def about_each(*numbers: int) -> set[str]:
    """Some may be no entry."""
    return {about(n) for n in numbers if n}


def inherited(n: int, targets: Collection[int], fetch: Fetch) -> set[str]:
    """Whatever ends, voids or reveals an entry is read wherever that entry is."""
    earlier = fetch([target for target in targets if target < n])
    return set(map(about, targets)).union(*(entry.topics(fetch) for entry in earlier))


def index(entries: Collection[Entry], fetch: Fetch) -> list[tuple[str, int]]:
    """The index rows of a batch of entries, which need not be stored yet."""
    batch = {entry.n: entry for entry in entries}

    def nearest(numbers: Collection[int]) -> list[Entry]:
        found = [batch[n] for n in numbers if n in batch]
        if len(found) < len(numbers):
            found += fetch([n for n in numbers if n not in batch])
        return found

    return [(topic, entry.n) for entry in entries for topic in entry.event.topics(entry.n, nearest)]
