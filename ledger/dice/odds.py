"""Exact chances of a d20 with other dice beside it."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, product

Spread = Mapping[int, Fraction]

Ways = tuple[int, tuple[int, ...]]
"""The lowest number, and in how many ways it and each one above it can come."""


@lru_cache(maxsize=64)
def d20(edge: int = 0, lucky: bool = False, floor: int = 1) -> Ways:
    """What it counts as. `edge` is 1 for advantage and -1 for disadvantage."""
    keep, ways = min if edge < 0 else max, Counter[int]()
    for *thrown, again in product(*[range(1, 21)] * (3 if edge else 2)):
        if lucky and 1 in thrown:
            thrown[thrown.index(1)] = again
        ways[max(floor, keep(thrown))] += 1
    return min(ways), tuple(ways[face] for face in range(min(ways), max(ways) + 1))


def exactly(number: int) -> Ways:
    return number, (1,)


@lru_cache(maxsize=512)
def spread(first: Ways, dice: tuple[int, ...]) -> Spread:
    """The chance of each sum. A die with negative sides is subtracted."""
    low, ways = first[0], list(first[1])
    for sides in dice:
        # Each new count is the sum of a window of the old, so a d100 costs no more than a d4.
        size, low = abs(sides), low + min(1, sides)
        sums = [*[0] * size, *accumulate([*ways, *[0] * (size - 1)])]
        ways = [high - lower for lower, high in zip(sums, sums[size:], strict=False)]
    whole = sum(ways)
    return {total: Fraction(count, whole) for total, count in enumerate(ways, low)}


def shifted(totals: Spread, by: int) -> Spread:
    return {total + by: chance for total, chance in totals.items()}


def at_least(totals: Spread, target: int) -> Fraction:
    return sum((chance for total, chance in totals.items() if total >= target), Fraction())


def beats(totals: Spread, rivals: Sequence[Spread]) -> Fraction:
    """The chance of a total above every rival's."""
    chances = dict(totals)
    for rival in rivals:
        theirs = sorted(rival)
        below = [Fraction(), *accumulate(rival[total] for total in theirs)]
        chances = {
            total: chance * below[bisect_left(theirs, total)] for total, chance in chances.items()
        }
    return sum(chances.values(), Fraction())


def of_winning(running: Mapping[int, Spread]) -> dict[int, Fraction]:
    """For each in a contest, the chance of the highest total, with no tie."""
    return {
        who: beats(own, [theirs for other, theirs in running.items() if other != who])
        for who, own in running.items()
    }


def of_some(chances: Sequence[Fraction], needed: int) -> Fraction:
    """The chance that at least so many succeed."""
    passes = {0: Fraction(1)}
    for chance in chances:
        after: dict[int, Fraction] = defaultdict(Fraction)
        for count, so_far in passes.items():
            after[count + 1] += so_far * chance
            after[count] += so_far * (1 - chance)
        passes = after
    return at_least(passes, needed)
