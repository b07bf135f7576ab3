"""The entries of one command, before they are committed."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import singledispatch

from msgspec.structs import replace

from ledger.errors import Refused
from ledger.events import AnyEvent, Entry
from ledger.inputs import Command
from ledger.reading.history import History
from ledger.words import limited


@dataclass
class Draft:
    history: History
    at: str = ""
    by: str = ""
    entries: list[Entry] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    after: History = field(init=False)
    """Once the entries are appended."""

    @property
    def next(self) -> int:
        return self.history.upto + len(self.entries) + 1

    def add(self, event: AnyEvent, *, secret: bool = False, note: str = "") -> int:
        cmd, note = self.history.upto + 1, limited(note, "note").strip()
        stamped = replace(event, at=self.at, cmd=cmd, by=self.by, note=note)
        self.entries.append(Entry(self.next, stamped, secret, secret))
        return self.entries[-1].n

    def add_all(self, events: Iterable[tuple[AnyEvent, bool]], note: str) -> int:
        """Events, each with whether it is secret. Returns the first one's number."""
        first = self.next
        for event, secret in events:
            self.add(event, secret=secret, note=note)
        return first


@singledispatch
def decide(command: Command, draft: Draft) -> int:
    """Draft the command's entries, and return the one that stands for it."""
    raise Refused(f"{type(command).__name__} is not a command that can be given here.")
