"""Treasure, experience and levels: what the party came by, passed on and used up."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ledger.events import Counted
from ledger.reading import state
from ledger.reports.recap import beats
from ledger.reports.recap.beats import Beat, aside, secretly
from ledger.reports.recap.cast import Cast
from ledger.words import key, when

_MOST_LINES = 4


class Move(NamedTuple):
    n: int
    event: Counted
    secret: bool

    def is_used_up(self, cast: Cast) -> bool:
        """Spent by the party of a counter with a most, such as arrows or sanity."""
        count = self.event
        capped = state.purse(cast.history, count.giver).get(count.thing).most is not None
        return capped and not count.taker and self._is_ours(cast)

    def is_treasure(self, cast: Cast) -> bool:
        return not (self.is_a_foes_own(cast) or self.is_used_up(cast))

    def is_a_foes_own(self, cast: Cast) -> bool:
        """What a foe is given to hold, or spends, is upkeep until it changes hands."""
        return not (self._is_ours(cast) or (self.event.giver and self.event.taker))

    def _is_ours(self, cast: Cast) -> bool:
        return any(who and not cast.is_foe(who, self.n) for who in self.event.involves())

    def text(self, cast: Cast) -> str:
        return "".join(_summed(cast, [self]))


def refills(cast: Cast, count: Counted) -> bool:
    return bool(state.purse(cast.history, count.taker or count.giver).get(count.thing).per)


def _amount(cast: Cast, count: Counted, total: int) -> str:
    """One coin of many is "1 gold", but the only amulet is "amulet"."""
    purses = (state.purse(cast.history, who) for who in count.involves() if who)
    several = total != 1 or any(purse.get(count.thing).count > 1 for purse in purses)
    return when(several, f"{total:,} ") + beats.thing(count.thing)


def _passing(cast: Cast, giver: int, takers: list[int], what: str) -> str:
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
    sums = Counter[tuple[int, int, str]]()
    for _, count, secret in moves:
        sums[count.giver, count.taker, aside(count.note) + secretly(secret)] += count.count
    alike: dict[tuple[int, bool, int, str], list[int]] = {}
    for (giver, taker, remark), total in sums.items():
        alike.setdefault((giver, bool(taker), total, remark), []).append(taker)
    for (giver, _, total, remark), takers in alike.items():
        yield _passing(cast, giver, takers, _amount(cast, moves[0].event, total)) + remark


def levels(cast: Cast, reached: dict[int, tuple[object, int]]) -> Iterator[Beat]:
    for level in dict.fromkeys(level for level, _ in reached.values()):
        risen = [who for who, (theirs, _) in reached.items() if theirs == level]
        yield Beat(f"{cast.crowd(risen)} reached level {level}", reached[risen[0]][1])
