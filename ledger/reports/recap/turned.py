"""The powers that changed how a roll came out."""

from collections.abc import Iterator
from typing import NamedTuple

from ledger.events import PowerUsed
from ledger.kinds import kind_of
from ledger.projections.rolls import Roll
from ledger.reports.page import Page
from ledger.reports.recap import beats
from ledger.reports.recap.beats import Beat
from ledger.reports.recap.cast import Cast
from ledger.words import counted, when

_MOST_ROLLS = 2


class Turn(NamedTuple):
    use: int
    power: PowerUsed
    text: str


def of(page: Page, cast: Cast, roll: Roll) -> Iterator[Turn]:
    """None of a roll that was then overruled, since the GM's word decided that."""
    call, kind = roll.call(), kind_of(roll.called)
    for before, after in zip(roll.versions, roll.versions[1:], strict=False):
        if roll.overrulings or not isinstance(used := page.event(after.event.power), PowerUsed):
            continue
        for who in (attempt.character for attempt in call.attempts):
            was, now = before.result(who), after.result(who)
            if not (was and now and was.outcome and now.outcome):
                continue
            into = kind.word(now.outcome)
            if kind.uses == "attack" and was.outcome != now.outcome:
                what = f"{kind.word(was.outcome)} on {cast.crowd(call.victims)}"
            elif was.outcome != now.outcome:
                what = kind.name.replace("-", " ") + when(call.label, f" against {call.label}")
                what += when(call.task, f" at {beats.task(call.task)}")
                into = {"wins": "win", "loses": "loss"}.get(into, into)
            else:
                continue
            secret = when(roll.secret or page.entries[after.event.power].secret, " (secret)")
            whose = "their own" if who == used.character else f"{cast.name(who)}'s"
            yield Turn(after.event.power, used, f"{whose} {what} into a {into}{secret}")


def told(cast: Cast, turns: list[Turn]) -> Iterator[Beat]:
    """A line for each power."""
    by_power: dict[tuple[int, str], list[Turn]] = {}
    for turn in turns:
        by_power.setdefault((turn.power.character, turn.power.name), []).append(turn)
    for (who, name), some in by_power.items():
        rolls = ", and ".join(turn.text for turn in some[:_MOST_ROLLS])
        more = when(some[_MOST_ROLLS:], f", and {counted(len(some) - _MOST_ROLLS, 'more roll')}")
        yield Beat(f"{cast.name(who)}'s {name} turned {rolls}{more}", some[0].use)
