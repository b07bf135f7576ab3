"""What one version of a rule system says of harm, dying and rests."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ledger.events import Change, ConditionAdded, Result
from ledger.projections.characters import Character
from ledger.projections.health import Dying
from ledger.projections.rolls import Roll
from ledger.rules import harm


class Toll(NamedTuple):
    """What a death save does to whoever makes it."""

    change: Change
    amount: int = 1
    conditions: tuple[str, ...] = ()
    """Each goes up a level."""


def plain_toll(save: Roll, result: Result) -> Toll:
    return Toll("saved" if result.outcome == "success" else "failed")


@dataclass(frozen=True, kw_only=True)
class FightRules:
    """The defaults suit a system that has hit points, and no rules of its own for fighting."""

    taken: Callable[[harm.Blow, Character], harm.Taken] = harm.taken
    damage_settings: tuple[str, ...] = ()
    """The settings that a hit's damage takes over from its attack."""
    doubles_dice: Callable[[Mapping[str, str]], bool] = lambda settings: False
    """Whether a critical rolls the dice twice. Otherwise it doubles the total."""
    doubles_overruled: bool = False
    """Whether a critical doubles a total that is the GM's word."""
    criticals_lapse: bool = True
    """Whether a hit stops being critical when the condition that made it so is voided."""
    dying: Dying = field(default_factory=Dying)
    at_zero: str = "unconscious"
    """The condition of a player character who has no hit points."""
    toll: Callable[[Roll, Result], Toll] = plain_toll
    eased_by_rest: Callable[[ConditionAdded, bool], bool] = lambda condition, haven: False
    """Whether a long rest takes a level from a condition."""
    concentration_dc: Callable[[int], int] = lambda damage: max(10, damage // 2)
    audited_whole: bool = True
    """Whether the audit holds its rolls to every invariant of fights."""
    rule: str = (
        "A critical doubles it, a save or a reaction halves it, and then each type is resisted or "
        "doubled. "
        "Temporary hit points go first. Halves round down."
    )
