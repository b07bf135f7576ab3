"""Hit points and death saves."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from msgspec import Struct
from msgspec.structs import replace

from ledger.events import CharacterAdded, Entry, HealthChanged, Look, Looked, SheetChanged


@dataclass(frozen=True, kw_only=True)
class Dying:
    """What one version of some rules says of hit points running out."""

    successes_to_be_stable: int = 3
    failures_to_be_dead: int = 3
    failures_for_a_wound: int = 1
    lower_maximum_wounds: bool = False
    """Whether what is lost stays lost when the maximum goes down. Otherwise that only caps."""


class Health(Struct, frozen=True):
    """What is lost is counted even with no maximum, which may be written on the sheet later."""

    npc: bool
    maximum: int | None = None
    lost: int = 0
    temporary: int = 0
    successes: int = 0
    failures: int = 0
    fate: Look | None = None
    downed: int = 0
    """The entry that took the last hit point."""
    shown: Look = "up"
    """How they were last said to look."""
    short: tuple[tuple[int, int], ...] = ()
    """The entries that gave fewer hit points than were rolled, each with what it did give."""

    @property
    def hp(self) -> int | None:
        return None if self.maximum is None else max(0, self.maximum - self.lost)

    @property
    def look(self) -> Look | None:
        if self.fate or self.maximum is None:
            return self.fate
        if self.lost >= self.maximum:
            return "down" if self.npc else "dying"
        return "bloodied" if 2 * self.lost >= self.maximum else "up"

    @property
    def senseless(self) -> bool:
        return self.look in ("dying", "stable")

    def at(self, hp: int, n: int) -> "Health":
        """With so many hit points, and no death save counted."""
        lost = max(0, (self.maximum or 0) - hp)
        return replace(self, lost=lost, successes=0, failures=0, fate=None, downed=0 if hp else n)


def place(entry: Entry) -> int:
    """When it counts. A corrected wound counts when the first one did."""
    return (isinstance(entry.event, HealthChanged) and entry.event.place) or entry.n


def course(
    entries: Iterable[Entry], health: Health, dying_under: Callable[[str], Dying]
) -> Iterator[tuple[Entry, Health]]:
    """Each entry, with the health that it left under the rules that it names."""
    for entry in sorted(entries, key=place):
        match event := entry.event:
            case HealthChanged():
                health = _changed(health, event, entry.n, dying_under(event.rules))
            case Looked():
                health = replace(health, shown=event.health)
            case CharacterAdded():
                health = replace(health, maximum=_maximum(event))
            case SheetChanged():
                health = _resized(health, _maximum(event), dying_under(event.rules))
            case _:
                continue
        yield entry, health


def _maximum(event: CharacterAdded | SheetChanged) -> int | None:
    written = (trait.value for trait in event.traits if trait.kind == "hp")
    return next((value for value in written if isinstance(value, int)), None)


def _resized(health: Health, maximum: int | None, dying: Dying) -> Health:
    if health.hp == 0:
        lost = maximum or 0
    elif maximum and health.hp and maximum < health.hp + health.lost:
        lost = health.lost if dying.lower_maximum_wounds else max(0, maximum - health.hp)
    else:
        lost = health.lost
    return replace(health, maximum=maximum, lost=min(lost, maximum or lost))


def _changed(health: Health, event: HealthChanged, n: int, dying: Dying) -> Health:
    """A correction can leave a change with nothing to act on, such as a death save when up."""
    change, amount = event.change, event.amount
    if change == "set":
        return health.at(amount, n)
    if change in ("stable", "dead"):
        return replace(health.at(0, health.downed or n), fate=change)
    if change == "healing":
        return _healed(health, amount, n)
    if health.fate == "dead":
        return health
    if change == "damage":
        return _hurt(health, amount, n, dying)
    if change == "temporary" and amount <= health.temporary:
        return replace(health, short=(*health.short, (n, 0)))
    if change == "temporary":
        return replace(health, temporary=amount)
    if change == "rest":
        return replace(health.at(1, n), lost=0, temporary=0)
    return _after_death_save(health, event, n, dying) if health.look == "dying" else health


def _healed(health: Health, amount: int, n: int) -> Health:
    given = 0 if health.fate == "dead" else min(amount, health.lost)
    if given < amount and health.maximum is not None:
        health = replace(health, short=(*health.short, (n, given)))
    if health.fate == "dead" or not amount:
        return health
    return replace(health.at(1, n), lost=health.lost - given)


def _hurt(health: Health, amount: int, n: int, dying: Dying) -> Health:
    through = max(0, amount - health.temporary)
    health = replace(health, temporary=max(0, health.temporary - amount))
    if not through:
        return health
    if health.hp is None or through < health.hp:
        return replace(health, lost=health.lost + through)
    if health.hp:
        return health.at(0, n)
    health = replace(health, fate=None)
    return health if health.npc else _failed(health, dying.failures_for_a_wound, dying)


def _after_death_save(health: Health, event: HealthChanged, n: int, dying: Dying) -> Health:
    if event.change == "revived":
        return health.at(1, n)
    if event.change == "failed":
        return _failed(health, event.amount, dying)
    if health.successes + 1 == dying.successes_to_be_stable:
        return replace(health.at(0, health.downed), fate="stable")
    return replace(health, successes=health.successes + 1)


def _failed(health: Health, count: int, dying: Dying) -> Health:
    failures = min(dying.failures_to_be_dead, health.failures + count)
    dead = failures == dying.failures_to_be_dead
    return replace(health, failures=failures, fate="dead" if dead else None)
