"""Judging a call under the rules it names, for the first time or again from its record."""

from collections.abc import Callable, Mapping
from functools import partial

from msgspec.structs import replace

from ledger import rules
from ledger.dice import damage, notation
from ledger.dice.hand import Hand, Throw, sole_d20
from ledger.events import Amended, Attempt, Called, Resolved, Result
from ledger.kinds import kind_of
from ledger.projections.rolls import Roll
from ledger.rules.system import Hands, bonus_dice, edge, flat, roll_bonus


def judge(call: Called, hands: Hands) -> Resolved:
    if kind_of(call).dice != "expression":
        return rules.system(call.rules).judge(call, hands)
    ready = (it for it in call.attempts if hands[it.character].ready or not it.dice)
    results = tuple(_expression(call, it, hands[it.character]) for it in ready)
    return Resolved(0, "decided" if len(results) == len(call.attempts) else "waiting", results)


def _expression(call: Called, attempt: Attempt, hand: Hand) -> Result:
    if hand.declined:
        return Result(attempt.character, declined=True)
    parts = []
    for dice in _pieces(call) if hand.called_out is None else ():
        before = len(hand.faces)
        part, dropped = notation.roll(dice, partial(hand.roll, "free"), edge(attempt))
        hand.drop([before + place for place in dropped])
        parts.append(part)
    moves, natural = kind_of(call).moves, sole_d20(hand.faces)
    total = sum(parts) + (hand.called_out or 0) + flat(attempt) + roll_bonus(attempt, hand)
    result = Result(attempt.character, hand.shown(), natural, hand.called_out, total)
    return replace(result, natural=None, parts=tuple(parts)) if moves else result


def _pieces(call: Called) -> list[str]:
    return (
        [it.dice for it in damage.parts(call.expression)]
        if kind_of(call).moves
        else [call.expression]
    )


def dice_of(call: Called, attempt: Attempt) -> tuple[int, ...]:
    """The dice that an attempt needs, before any is rerolled or explodes."""
    if kind_of(call).dice == "expression":
        own = (sides for it in _pieces(call) for sides in notation.first_dice(it, edge(attempt)))
        return (*own, *map(abs, bonus_dice(attempt)))
    return rules.system(call.rules).dice(call, attempt) if kind_of(call).dice == "rules" else ()


def hands_of(
    roll: Roll,
    index: int = -1,
    throws: Mapping[int, Throw] | None = None,
    draw: Callable[[int], int] | None = None,
) -> Hands:
    """The dice recorded for one version of a roll, with any that are thrown now."""
    version = roll.versions[index]
    event, earlier = version.event, roll.versions[:index]
    rerolls = event.rerolls if isinstance(event, Amended) else {}
    return {
        who: Hand(
            version.dice(who),
            earlier[-1].result(who) if earlier else None,
            rerolls.get(who),
            (throws or {}).get(who),
            draw,
        )
        for who in [attempt.character for attempt in event.attempts]
    }


def without_totals(verdict: Resolved) -> Resolved:
    """A total or a target would give a sealed ruling away."""
    results = tuple(replace(result, total=None) for result in verdict.results)
    return replace(verdict, results=results, target=None)


def with_totals(roll: Roll, index: int = -1) -> Resolved | None:
    """A version's recorded resolution, with the numbers that its ruling, if open, held back."""
    version = roll.versions[index]
    recorded = roll.verdict if version is roll.versions[-1] else version.resolution
    if recorded is None or version.ruling is None:
        return recorded
    again = judge(roll.call(index), hands_of(roll, index))
    totals = {result.character: result.total for result in again.results}
    results = tuple(replace(r, total=totals.get(r.character)) for r in recorded.results)
    return replace(recorded, results=results, target=again.target)
