"""The powers that changed how a roll came out."""

from collections.abc import Iterator
from typing import NamedTuple

from ledger.events import Attempt, CircumstanceAdded, Outcome, PowerUsed, Result
from ledger.kinds import kind_of
from ledger.projections.rolls import Roll
from ledger.reports import sums
from ledger.reports.page import Page
from ledger.reports.recap import beats
from ledger.reports.recap.beats import Beat, secretly
from ledger.reports.recap.cast import Cast
from ledger.rules.judgement import with_totals
from ledger.words import counted, when

_MOST_ROLLS = 2
_NOUNS = {"wins": "win", "loses": "loss"}


class Turn(NamedTuple):
    use: int
    power: PowerUsed
    text: str


def of(page: Page, cast: Cast, roll: Roll) -> Iterator[Turn]:
    """None of a roll that was then overruled, since the GM's word decided that."""
    call, kind = roll.call(), kind_of(roll.called)
    found = [] if roll.overrulings else [*_by_their_dice(page, roll), *_by_reactions(roll)]
    for use, who, outcome in found:
        entry = page.entries.get(use) or page.history.about([use]).entries.get(use)
        if not (entry and isinstance(used := entry.event, PowerUsed)):
            continue
        if kind.uses == "attack":
            what = f"{'miss' if outcome == 'success' else 'hit'} on {cast.crowd(call.victims)}"
        else:
            what = kind.name.replace("-", " ") + when(call.label, f" against {call.label}")
            what += when(call.task, f" at {beats.task(call.task)}")
        whose = "their own" if who == used.character else f"{cast.name(who)}'s"
        into = _NOUNS.get(kind.word(outcome), kind.word(outcome))
        yield Turn(
            use, used, f"{whose} {what} into a {into}{secretly(roll.secret or entry.secret)}"
        )


def _by_reactions(roll: Roll) -> Iterator[tuple[int, int, Outcome]]:
    for before, after in zip(roll.versions, roll.versions[1:], strict=False):
        for who in (attempt.character for attempt in roll.called.attempts):
            was, now = before.result(who), after.result(who)
            if was and now and was.outcome and now.outcome and was.outcome != now.outcome:
                yield after.event.power, who, now.outcome


def _by_their_dice(page: Page, roll: Roll) -> Iterator[tuple[int, int, Outcome]]:
    """Such as bless, where the viewer knows the target and it was met or missed by that die."""
    call, verdict = roll.call(), with_totals(roll)
    if len(roll.versions) > 1 or not roll.versions[0].open:
        return
    if verdict is None or verdict.target is None:
        return
    for result in verdict.results:
        for sources, added in _dice(call.attempt(result.character), result):
            if result.outcome and _made_the_difference(result, verdict.target, added):
                effects = (page.event(n) for n in sources)
                uses = (each.power for each in effects if isinstance(each, CircumstanceAdded))
                yield from ((use, result.character, result.outcome) for use in uses)


def _dice(attempt: Attempt, result: Result) -> Iterator[tuple[tuple[int, ...], int]]:
    for term, faces in sums.bonus_faces(attempt, result):
        yield term.sources, sum(face.face for face in faces) * (-1 if term.value < 0 else 1)


def _made_the_difference(result: Result, target: int, added: int) -> bool:
    if result.total is None or result.natural in (None, 1, 20) or result.critical or result.degree:
        return False
    met = result.total >= target
    return met == (result.outcome == "success") and met != (result.total - added >= target)


def told(cast: Cast, turns: list[Turn]) -> Iterator[Beat]:
    """A line for each power."""
    by_power: dict[tuple[int, str], list[Turn]] = {}
    for turn in turns:
        by_power.setdefault((turn.power.character, turn.power.name), []).append(turn)
    for (who, name), some in by_power.items():
        rolls = ", and ".join(turn.text for turn in some)
        if len(some) > _MOST_ROLLS:
            rolls = f"{some[0].text}, and {counted(len(some) - 1, 'more roll')}"
        yield Beat(f"{cast.name(who)}'s {name} turned {rolls}", some[0].use)
