"""Checking that hit points follow from the rolls."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field

from ledger.events import (
    Amended,
    Called,
    Entry,
    HealthChanged,
    Overruled,
    PowerUsed,
    Resolved,
    Voided,
)
from ledger.kinds import kind_of
from ledger.reading.history import History
from ledger.reading.invariants import Breach, Inspection
from ledger.reading.linked import linked, reached
from ledger.rules import system

_GMS_WORD = ("set", "stable", "dead", "rest")
_JUDGING = (Amended, Overruled, Resolved)


@dataclass
class Wounds:
    unknown: Set[int]
    unchecked: set[int] = field(default_factory=set)
    _voids_too: bool = False
    """Version 2.0 let a void leave a fight wrong, so its voids are not looked into."""

    def faults(self, command: Sequence[Entry], before: History, after: History) -> Iterator[Breach]:
        changes = [
            (entry.n, entry.event) for entry in command if type(entry.event) is HealthChanged
        ]
        for n, change in changes:
            if not change.cause and change.change not in _GMS_WORD:
                yield Breach(n, "it changes hit points with no roll behind it")
            elif change.cause in self.unknown:
                self.unchecked.add(n)
        touched = {change.cause for _, change in changes if change.cause}
        touched.update(self._rolls_touched(command, after))
        if not (touched := touched - self.unknown):
            return
        rolls = linked(before, after, command, touched)
        for n, change in changes:
            roll = rolls.rolls.get(change.cause)
            # One step of a correction may write a wound whose roll a later step strikes out.
            void = rolls.seen.voids.get(change.cause)
            went_with_it = void and void.n > n and n in rolls.seen.voids
            counts = change.cause in touched and not went_with_it
            if counts and not (roll and kind_of(roll.called).changes_health):
                yield Breach(n, f"its cause, #{change.cause}, is not a roll that counts")
        inspection = Inspection(rolls, self.unknown, as_released=True, unchecked=self.unchecked)
        yield from inspection.breaches()

    def _rolls_touched(self, command: Sequence[Entry], after: History) -> Iterator[int]:
        for entry in command:
            event = entry.event
            if type(event) is Called and (event.victims or kind_of(event).changes_health):
                self._voids_too |= system(event.rules).fights.audited_whole
                if event.cause or kind_of(event).changes_health:
                    yield entry.n
            elif isinstance(event, _JUDGING) and event.call < command[0].n:
                yield event.call
            elif type(event) is PowerUsed:
                self._voids_too = True
                yield from [event.roll] if event.roll else []
            elif type(event) is Voided and self._voids_too:
                yield from reached(after, entry.topics(after.fetch))
