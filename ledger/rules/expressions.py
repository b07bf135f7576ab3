"""Judging dice that are typed out: free rolls, damage and healing. They are alike in all rules."""

from functools import partial

from msgspec.structs import replace

from ledger.dice import damage, notation
from ledger.dice.hand import Hand, sole_d20
from ledger.events import Attempt, Called, Result, Term
from ledger.kinds import kind_of
from ledger.rules.system import edge, extras, flat, roll_bonus


def result_of(call: Called, attempt: Attempt, hand: Hand) -> Result:
    if hand.declined:
        return Result(attempt.character, declined=True)
    parts = []
    if hand.called_out is None:
        for dice in _pieces(call):
            before = len(hand.faces)
            part, dropped = notation.roll(dice, partial(hand.roll, "free"), edge(attempt))
            hand.drop([before + place for place in dropped])
            parts.append(part)
    moves, natural = kind_of(call).moves, sole_d20(hand.faces)
    more = tuple(_extra(call, term, hand) for term in rolled_extras(attempt, hand.called_out))
    total = sum(parts) + sum(more) + (hand.called_out or 0)
    total += flat(attempt) + roll_bonus(attempt, hand)
    result = Result(attempt.character, hand.shown(), natural, hand.called_out, total)
    return replace(result, natural=None, parts=tuple(parts), extras=more) if moves else result


def rolled_extras(attempt: Attempt, called_out: int | None) -> list[Term]:
    """A total that was called out covers the others."""
    return [term for term in extras(attempt) if called_out is None or term.late]


def extra_dice(call: Called, term: Term) -> tuple[int, ...]:
    return (term.sides,) * abs(term.value) * (2 if call.critical else 1) if term.sides else ()


def _extra(call: Called, term: Term, hand: Hand) -> int:
    if not term.sides:
        return term.value
    rolled = sum(hand.roll("extra", sides) for sides in extra_dice(call, term))
    return rolled if term.value > 0 else -rolled


def dice_of(call: Called, attempt: Attempt) -> tuple[int, ...]:
    pools = [notation.first_dice(piece, edge(attempt)) for piece in _pieces(call)]
    pools += [extra_dice(call, term) for term in extras(attempt)]
    return tuple(sides for pool in pools for sides in pool)


def may_take_more(call: Called) -> bool:
    return any(map(notation.may_take_more, _pieces(call)))


def _pieces(call: Called) -> list[str]:
    if kind_of(call).moves:
        return [part.dice for part in damage.parts(call.expression)]
    return [call.expression]
