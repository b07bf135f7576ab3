"""Whether a total that was called out could have been rolled."""

from collections.abc import Sequence

from ledger.commands.draft import Draft
from ledger.dice import damage, notation
from ledger.dice.hand import Hand
from ledger.dice.supply import Throw
from ledger.errors import Doubtful
from ledger.events import Attempt, Called, Term
from ledger.kinds import kind_of
from ledger.rules.expressions import extra_dice
from ledger.rules.judgement import formulas_of
from ledger.rules.system import added, bonus_dice, extras, flat, floor
from ledger.words import listed, when


def warn_if_impossible(draft: Draft, call: Called, who: int, hand: Hand, name: str) -> None:
    throw = hand.supply.throw
    if throw is None or throw.called_out is None:
        return
    if formulas := formulas_of(call):
        from ledger.rules.formulas import prospects  # So that no other roll waits for it.

        if prospects.is_out_of_reach(formulas, call, call.attempt(who), hand):
            _doubt(draft, f"{name}'s dice and sheet cannot give {throw.called_out}.")
        return
    attempt = call.attempt(who)
    if kind_of(call).dice == "expression":
        covered = [term for term in extras(attempt) if not term.late]
        effects = listed(dict.fromkeys(term.words for term in covered))
        source = call.expression + when(covered, f" with {effects}")
        reach = _reach_of_dice(call, covered)
    else:
        source, reach = f"{name}'s sheet", _reach_of_a_sheet(attempt, throw)
    if reach is None:
        return
    low, high = reach
    if not low <= throw.called_out <= high:
        said = f"{throw.called_out}{when(throw.natural, f' on a natural {throw.natural}')}"
        gives = f"{low}{when(high > low, f' to {high}')}"
        _doubt(draft, f"{source} cannot give {said}: it gives {gives}.")


def _doubt(draft: Draft, said: str) -> None:
    draft.warn(said, "It is recorded; to correct it, `amend` it.")
    draft.doubts.append(Doubtful("{said}", said=said))


def _reach_of_dice(call: Called, covered: Sequence[Term]) -> tuple[int, int] | None:
    """With what effects add to them. None if they explode."""
    expression = damage.as_notation(call.expression) if kind_of(call).moves else call.expression
    if (bounds := notation.bounds(expression)) is None:
        return None
    low, high = bounds
    for term in covered:
        dice = extra_dice(call, term)
        if not dice:
            low, high = low + term.value, high + term.value
        elif term.value > 0:
            low, high = low + len(dice), high + sum(dice)
        else:
            low, high = low - sum(dice), high - len(dice)
    return low, high


def _reach_of_a_sheet(attempt: Attempt, throw: Throw) -> tuple[int, int]:
    """Only a final total has the modifiers and the bonus dice in it."""
    bonus = bonus_dice(attempt)
    own = attempt.dice[: len(attempt.dice) - len(bonus)]
    others = [sides for sides in own if sides != 20]
    low = high = added(attempt, "ability", "proficiency")
    if throw.final:
        others += bonus
        low = high = flat(attempt)
    if 20 in own:
        low += max(throw.natural or 1, floor(attempt))
        high += max(throw.natural or 20, floor(attempt))
    for sides in others:  # A die that is subtracted has negative sides.
        low, high = low + min(1, sides), high + max(-1, sides)
    return low, high
