"""The entries of one command, before they are committed."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import singledispatch

from msgspec.structs import replace

from ledger.errors import Doubtful, Refused
from ledger.events import (
    NOBODY,
    CharacterIntroduced,
    Ended,
    Entry,
    Event,
    Lasting,
    Revealed,
    Voided,
    bearer,
)
from ledger.inputs import Command
from ledger.projections.rolls import Roll, rolls
from ledger.reading.history import History
from ledger.words import limited


@dataclass
class Draft:
    history: History
    """It takes in this command's own entries once they have been appended."""
    at: str = ""
    by: str = ""
    seat: int = NOBODY
    """The character whose player gives the command, if it is not the GM."""
    entries: list[Entry] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    hints: dict[str, str] = field(default_factory=dict)
    """For a warning, what to type about it. A page has controls instead."""
    doubts: list[Doubtful] = field(default_factory=list)
    touched: set[str] = field(default_factory=set)
    """The topics of the entries that have been appended."""
    unfinished: int = 0
    """The use of a power whose attacks are still being made."""

    settle: Callable[["Draft"], None] = lambda draft: None
    """Appends what is drafted, with its consequences. In a rehearsal it does nothing."""

    def __post_init__(self) -> None:
        self.before, self.cmd = self.history, self.history.upto + 1

    @property
    def next(self) -> int:
        return self.cmd + len(self.entries)

    @property
    def introduced(self) -> set[int]:
        """The secret characters whose names this command has given the players."""
        events = (entry.event for entry in self.entries)
        return {event.character for event in events if isinstance(event, CharacterIntroduced)}

    @property
    def corrects(self) -> bool:
        """Whether it may have changed what is known of the past."""
        return any(isinstance(entry.event, Voided | Revealed) for entry in self.entries)

    @property
    def pending(self) -> list[Entry]:
        """The entries that the history does not have yet."""
        return self.entries[self.history.upto + 1 - self.cmd :]

    def roll(self, n: int) -> Roll:
        """A roll as this command has left it so far."""
        stored = self.history.about([n]).live if n <= self.history.upto else []
        return rolls([*stored, *self.pending])[n]

    def warn(self, warning: str, hint: str = "") -> None:
        self.warnings.append(warning)
        if hint:
            self.hints[warning] = hint

    def add(self, event: Event, *, secret: bool = False, note: str = "") -> int:
        stamped = replace(
            event, at=self.at, cmd=self.cmd, by=self.by, note=limited(note, "note").strip()
        )
        self.entries.append(Entry(self.next, stamped, secret, secret))
        return self.entries[-1].n

    def add_all(self, events: Iterable[tuple[Event, bool]], note: str = "") -> int:
        """Events, each with whether it is secret. Returns the first one's number."""
        first = self.next
        for event, secret in events:
            self.add(event, secret=secret, note=note)
        return first

    def is_secret(self, n: int) -> bool:
        """Of an entry of this command, or one that has been read."""
        return self.entries[n - self.cmd].secret if n >= self.cmd else n in self.history.secrets

    def finish(self, n: int, effect: Lasting, note: str = "") -> int:
        """End it, unless this command has already."""
        for entry in self.pending:
            if isinstance(entry.event, Ended) and entry.event.target == n:
                return entry.n
        return self.end(n, bearer(effect), note=note)

    def end(self, n: int, character: int = NOBODY, cause: int = 0, note: str = "") -> int:
        """End a condition, a circumstance or an inspiration, as secretly as it began."""
        return self.add(Ended(n, character, cause), secret=self.is_secret(n), note=note)


@singledispatch
def decide(command: Command, draft: Draft) -> int:
    """Draft the command's entries, and return the one that stands for it."""
    raise Refused("{name} is not a command that can be given here.", name=type(command).__name__)
