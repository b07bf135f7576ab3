"""Treasure, experience and levels: what the party came by, passed on and used up."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ledger.events import Counted
from ledger.reading import state
from ledger.reports.recap import beats
from ledger.reports.recap.beats import Beat
from ledger.reports.recap.cast import Cast
from ledger.words import key, when

_MOST_LINES = 4


class Move(NamedTuple):
    n: int
    event: Counted
    secret: bool


def is_treasure(cast: Cast, count: Counted) -> bool:
    """Not what a rest brings back, nor what is spent of a counter with a most, such as arrows."""
    holder = count.taker or count.giver
    counter = state.purse(cast.history, holder).get(count.thing)
    return not (counter.per or (counter.most is not None and not count.taker))


def amount(thing: str, count: int) -> str:
    return when(count != 1, f"{count:,} ") + beats.thing(thing)


def passing(cast: Cast, giver: int, takers: list[int], what: str) -> str:
    each = when(len(takers) > 1, " each")
    if not giver:
        return f"{cast.crowd(takers)}{each} gained {what}"
    if not any(takers):
        return f"{cast.name(giver)} spent {what}"
    # Not "gave", since it may have been taken from the fallen.
    return f"{cast.crowd(takers)}{each} got {what} from {cast.name(giver)}"


def told(cast: Cast, moves: list[Move]) -> list[Beat]:
    """A line for each thing, or one for all if they are many."""
    things: dict[str, list[Move]] = {}
    for move in moves:
        things.setdefault(key(move.event.thing), []).append(move)
    lines = [Beat("; ".join(_summed(cast, some)), some[0].n) for some in things.values()]
    if len(lines) > _MOST_LINES:
        lines = [Beat("; ".join(line.text for line in lines), lines[0].id)]
    return lines


def _summed(cast: Cast, moves: list[Move]) -> Iterator[str]:
    """The same amount for several is said once."""
    sums = Counter[tuple[int, int, bool]]()
    for _, count, secret in moves:
        sums[count.giver, count.taker, secret] += count.count
    alike: dict[tuple[int, bool, int, bool], list[int]] = {}
    for (giver, taker, secret), total in sums.items():
        alike.setdefault((giver, bool(taker), total, secret), []).append(taker)
    for (giver, _, total, secret), takers in alike.items():
        what = amount(moves[0].event.thing, total)
        yield passing(cast, giver, takers, what) + when(secret, " (secret)")


def levels(cast: Cast, reached: dict[int, tuple[object, int]]) -> Iterator[Beat]:
    for level in dict.fromkeys(level for level, _ in reached.values()):
        risen = [who for who, (theirs, _) in reached.items() if theirs == level]
        yield Beat(f"{cast.crowd(risen)} reached level {level}", reached[risen[0]][1])
