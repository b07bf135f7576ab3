"""Hit points and death saves."""

from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from ledger.events import CharacterAdded, Entry, HealthChanged, Looked, SheetChanged, Word


class Health(Struct, frozen=True):
    """What is lost is counted even with no maximum, which may be written on the sheet later."""

    npc: bool
    maximum: int | None = None
    lost: int = 0
    temporary: int = 0
    successes: int = 0
    failures: int = 0
    fate: Word | None = None
    downed: int = 0
    """The entry that took the last hit point."""
    shown: Word = "up"
    """How they were last said to look."""

    @property
    def hp(self) -> int | None:
        return None if self.maximum is None else max(0, self.maximum - self.lost)

    @property
    def word(self) -> Word | None:
        if self.fate or self.maximum is None:
            return self.fate
        if self.lost >= self.maximum:
            return "down" if self.npc else "dying"
        return "bloodied" if 2 * self.lost >= self.maximum else "up"

    def at(self, hp: int, n: int) -> "Health":
        """With so many hit points, and no death save counted."""
        lost = max(0, (self.maximum or 0) - hp)
        return replace(self, lost=lost, successes=0, failures=0, fate=None, downed=0 if hp else n)


def steps(entries: Iterable[Entry], health: Health) -> Iterator[tuple[Entry, Health]]:
    """Each entry, with the health that it left."""
    for entry in sorted(entries, key=lambda it: getattr(it.event, "place", 0) or it.n):
        match event := entry.event:
            case HealthChanged():
                health = _changed(health, event, entry.n)
            case Looked():
                health = replace(health, shown=event.health)
            case CharacterAdded() | SheetChanged():
                most = next((it.value for it in event.traits if it.kind == "hp"), None)
                most = most if isinstance(most, int) else None
                lost = (most or 0) if health.hp == 0 else min(health.lost, most or health.lost)
                health = replace(health, maximum=most, lost=lost)
            case _:
                continue
        yield entry, health


def _changed(health: Health, event: HealthChanged, n: int) -> Health:
    """A correction can leave a change with nothing to act on, such as a death save when up."""
    change, amount, dying = event.change, event.amount, health.word == "dying"
    if change == "set":
        return health.at(amount, n)
    if change in ("stable", "dead"):
        return replace(health.at(0, health.downed or n), fate=change)
    if health.fate == "dead":
        return health
    if change == "damage":
        return _hurt(health, amount, n)
    if change == "healing" and amount:
        return replace(health.at(1, n), lost=max(0, health.lost - amount))
    if change == "temporary":
        return replace(health, temporary=max(health.temporary, amount))
    if change == "rest":
        return replace(health.at(1, n), lost=0, temporary=0)
    if change == "revived" and dying:
        return health.at(1, n)
    if change == "saved" and dying and health.successes == 2:
        return replace(health.at(0, health.downed), fate="stable")
    if change == "saved" and dying:
        return replace(health, successes=health.successes + 1)
    return _failed(health, amount) if change == "failed" and dying else health


def _hurt(health: Health, amount: int, n: int) -> Health:
    through = max(0, amount - health.temporary)
    health = replace(health, temporary=max(0, health.temporary - amount))
    if not through:
        return health
    if health.hp is None or through < health.hp:
        return replace(health, lost=health.lost + through)
    if health.hp:
        return health.at(0, n)
    health = replace(health, fate=None)
    return health if health.npc else _failed(health, 1)


def _failed(health: Health, count: int) -> Health:
    failures = min(3, health.failures + count)
    return replace(health, failures=failures, fate="dead" if failures == 3 else None)
