"""The entries of one command, before they are committed."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from ledger.events import AnyEvent, Entry
from ledger.reading.history import History
from ledger.words import limited


@dataclass
class Draft:
    history: History
    at: str
    by: str
    entries: list[Entry] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def next(self) -> int:
        return self.history.upto + len(self.entries) + 1

    def add(self, event: AnyEvent, *, secret: bool = False, note: str = "") -> int:
        cmd, note = self.history.upto + 1, limited(note, "note").strip()
        stamped = replace(event, at=self.at, cmd=cmd, by=self.by, note=note)
        self.entries.append(Entry(self.next, stamped, secret, secret))
        return self.entries[-1].n
