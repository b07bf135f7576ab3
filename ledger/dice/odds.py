"""Exact chances of a d20 with other dice beside it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache

Spread = Mapping[int, Fraction]


@lru_cache(maxsize=512)
def spread(edge: int, dice: tuple[int, ...], natural: int | None = None) -> Spread:
    """The chance of each sum. `edge` is 1 for advantage and -1 for disadvantage.

    A die with negative sides is subtracted. Given a `natural`, the d20 is known to show it.
    """
    import icepool  # Slow to import, and no roll needs it.

    d20 = icepool.d20 if natural is None else icepool.Die([natural])
    die = {1: d20.highest(2), 0: d20, -1: d20.lowest(2)}[edge]
    for sides in dice:
        die = die + icepool.d(sides) if sides > 0 else die - icepool.d(-sides)
    return {total: Fraction(ways, die.denominator()) for total, ways in die.items()}


def shifted(totals: Spread, by: int) -> Spread:
    return {total + by: chance for total, chance in totals.items()}


def at_least(totals: Spread, target: int) -> Fraction:
    return sum((chance for total, chance in totals.items() if total >= target), Fraction())


def beats(totals: Spread, rivals: Sequence[Spread]) -> Fraction:
    """The chance of a total above every rival's."""
    overall = Fraction()
    for total, chance in totals.items():
        for rival in rivals:
            chance *= 1 - at_least(rival, total)
        overall += chance
    return overall


def majority(chances: Sequence[Fraction]) -> Fraction:
    """The chance that more than half succeed."""
    passes = {0: Fraction(1)}
    for chance in chances:
        after: dict[int, Fraction] = defaultdict(Fraction)
        for count, so_far in passes.items():
            after[count + 1] += so_far * chance
            after[count] += so_far * (1 - chance)
        passes = after
    return at_least(passes, len(chances) // 2 + 1)
