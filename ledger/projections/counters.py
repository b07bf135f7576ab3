"""What one character has left of each thing that is counted."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from ledger.events import (
    CharacterAdded,
    Counted,
    Entry,
    Period,
    Refilled,
    SheetChanged,
    Trait,
)
from ledger.words import key

REFILLS: dict[Period, tuple[Period, ...]] = {
    "turn": ("turn",),
    "short-rest": ("turn", "short-rest"),
    "long-rest": ("turn", "short-rest", "long-rest"),
    "session": ("session",),
}


@dataclass(frozen=True)
class Counter:
    name: str
    count: int = 0
    most: int | None = None
    per: Period = ""

    @property
    def words(self) -> str:
        return f"{self.name}: {self.count:,}" + ("" if self.most is None else f" of {self.most:,}")


@dataclass
class Purse:
    counters: dict[str, Counter] = field(default_factory=dict)
    """By the key of each name."""
    overdrawn: int = 0
    """The first entry that took more than there was."""

    @property
    def held(self) -> list[Counter]:
        """Without what has run out and has no maximum."""
        return [each for each in self.counters.values() if each.count > 0 or each.most is not None]

    def get(self, name: str) -> Counter:
        return self.counters.get(key(name)) or Counter(name)

    def refilled_by(self, moment: Period) -> list[Counter]:
        return [each for each in self.counters.values() if each.per in REFILLS.get(moment, ())]

    def _put(self, counter: Counter) -> None:
        self.counters[key(counter.name)] = counter

    def _write(self, line: Trait) -> None:
        """A new maximum leaves as much spent as there was."""
        was, most = self.get(line.name), line.value if isinstance(line.value, int) else 0
        spent = 0 if was.most is None else was.most - was.count
        self._put(Counter(line.name, max(0, most - spent), most, line.per))

    def _add(self, n: int, name: str, count: int) -> None:
        was = self.get(name)
        now = was.count + count
        self.overdrawn = self.overdrawn or (n if now < 0 else 0)
        self._put(replace(was, count=max(0, now if was.most is None else min(now, was.most))))


def purse(who: int, entries: Iterable[Entry], before: Purse | None = None) -> Purse:
    """From the entries of their counters' topic."""
    found = Purse(dict(before.counters), before.overdrawn) if before else Purse()
    for entry in entries:
        match event := entry.event:
            case Counted():
                found._add(entry.n, event.thing, event.count * (1 if event.taker == who else -1))
            case Refilled():
                for counter in found.refilled_by(event.per):
                    found._put(replace(counter, count=counter.most or 0))
            case CharacterAdded() | SheetChanged():
                _rewrite(found, event)
    return found


def _rewrite(found: Purse, event: CharacterAdded | SheetChanged) -> None:
    for line in event.removed if isinstance(event, SheetChanged) else ():
        if line.kind == "counter":
            found.counters.pop(key(line.name), None)
    for line in event.traits:
        if line.kind == "counter":
            found._write(line)
