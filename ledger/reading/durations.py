"""How long effects last, and when they have run out."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, takewhile
from typing import NamedTuple

from ledger import topics
from ledger.events import (
    NOBODY,
    CircumstanceAdded,
    Concentrated,
    Ended,
    Entry,
    Lasting,
    Rested,
    SessionEnded,
    Turned,
    of_kinds,
)
from ledger.reading import fights
from ledger.reading.history import History, readable

_NO_FIGHT = Turned((), over=True)


def timed(history: History) -> dict[int, Lasting]:
    """All that is in force and may end by itself."""
    return history.fold(topics.TIMED, _timed)


def _timed(entries: list[Entry], before: dict[int, Lasting] | None) -> dict[int, Lasting]:
    found = dict(before or {})
    for entry in entries:
        if isinstance(entry.event, Ended):
            found.pop(entry.event.target, None)
        elif isinstance(entry.event, Lasting):
            found[entry.n] = entry.event
    return found


def goes_by_turns(effect: Lasting) -> bool:
    return bool(effect.rounds or effect.whose)


def began_at(n: int, effect: Lasting) -> int:
    """What a power brings dates from the roll that it answers, or else from its use."""
    answered = effect.roll if isinstance(effect, CircumstanceAdded) else 0
    return answered or effect.power or n


def ends_with_rest(effect: Lasting, long: bool) -> bool:
    """Nobody concentrates through a night's sleep."""
    overnight = effect.until == "long-rest" or isinstance(effect, Concentrated)
    return effect.until == "short-rest" or (long and overnight) or goes_by_turns(effect)


def beginning(was: Turned, now: Turned) -> tuple[int, ...]:
    """Those whose turn comes round in this step, even if it passes them by."""
    if now.current not in now.order:
        return ()
    if was.over or (was.rolls, was.order) != (now.rolls, now.order) or not was.current:
        same = was.rolls[:1] == now.rolls[:1] and was.current in now.sharing(now.current)
        return () if same else now.sharing(now.current)
    if (was.current, was.round) == (now.current, now.round):
        return ()
    after = now.place_of(was.current) + len(now.sharing(was.current))
    queue = now.order[after:] + now.order[:after]
    return queue[: max(map(queue.index, now.sharing(now.current))) + 1]


def was_put_off(history: History, now: Turned) -> bool:
    """Whether the turn that begins had begun already, before a move in the order."""
    earlier = (turn for _, turn in fights.turns_backwards(history)) if now.moves else ()
    this_round = takewhile(lambda was: (was.rolls, was.round) == (now.rolls, now.round), earlier)
    return any(turn.current in now.sharing(now.current) for turn in this_round)


class Countdown(NamedTuple):
    """An effect ends as the turn of `whose` comes round in `round`."""

    round: int
    whose: int

    def over(self, now: Turned) -> bool:
        if now.round != self.round or not {self.whose, now.current} <= set(now.order):
            return now.round >= self.round
        return now.place_of(now.current) >= now.place_of(self.whose)


@dataclass(frozen=True)
class Clock:
    """The turns since some effects began, oldest first.

    Its turn is not stored with an effect, since it may have been a secret creature's.
    """

    turns: list[tuple[int, Turned]]

    @classmethod
    def of(cls, history: History, effects: dict[int, Lasting]) -> "Clock":
        starts = (began_at(n, effect) for n, effect in effects.items() if goes_by_turns(effect))
        since, turns = min(starts, default=None), []
        for n, turn in fights.turns_backwards(history) if since else ():
            turns.append((n, turn))
            if n < (since or 0):
                break
        return cls(turns[::-1])

    def after(self, n: int, turn: Turned) -> "Clock":
        return Clock([*self.turns, (n, turn)])

    def _since(self, n: int, effect: Lasting) -> list[Turned]:
        """Beginning with how things stood when the effect did."""
        start = began_at(n, effect)
        earlier = [_NO_FIGHT, *(turn for at, turn in self.turns if at < start)]
        return [earlier[-1], *(turn for at, turn in self.turns if at > start)]

    def countdown(self, n: int, effect: Lasting) -> Countdown:
        """Rounds that begin outside a fight count from the start of the next."""
        began = self._since(n, effect)[0]
        if began.over:
            return Countdown(1 + effect.rounds, NOBODY)
        return Countdown(began.round + effect.rounds, began.current)

    def has_run_out(self, n: int, effect: Lasting) -> bool:
        if not goes_by_turns(effect):
            return False
        turns = self._since(n, effect)
        if any(not was.over and was.rolls[:1] != now.rolls[:1] for was, now in pairwise(turns)):
            return True
        if effect.rounds:
            return not turns[-1].over and self.countdown(n, effect).over(turns[-1])
        return any(_turn_is_reached(effect, turns))


def _turn_is_reached(effect: Lasting, turns: list[Turned]) -> Iterator[bool]:
    under_way = False
    for was, now in pairwise(turns):
        if not (coming := beginning(was, now)):
            continue
        # Whoever delays their turn has not yet had it.
        yield under_way and was.order == now.order
        under_way = effect.whose in now.sharing(now.current)
        yield effect.whose in coming and (effect.until == "turn-start" or not under_way)


def is_past(history: History, n: int, effect: Lasting) -> bool:
    """Of an effect that was not in force meanwhile, and so was not ended when its time came."""
    if Clock.of(history, {n: effect}).has_run_out(n, effect):
        return True
    if not (effect.rounds or effect.until or isinstance(effect, Concentrated)):
        return False
    pauses = of_kinds(readable(history.scan(began_at(n, effect))), Rested, SessionEnded)
    for entry in history.about([pause.n for pause in pauses]).live:
        match event := entry.event:
            case SessionEnded() if effect.until == "session-end":
                return True
            case Rested() if set(effect.characters) <= set(event.characters):
                if ends_with_rest(effect, event.long):
                    return True
    return False
