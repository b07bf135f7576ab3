"""The one judge. It does what all systems share, and asks the call's rules for the rest.

Waiting, declining, totals that are called out, bonus dice, locks, the trivial and the impossible
are seen to here, so that no system can forget them.
"""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ledger import rules
from ledger.dice import odds
from ledger.dice.hand import Hand
from ledger.dice.supply import Throw
from ledger.errors import Refused
from ledger.events import NOBODY, Amended, Attempt, Called, Outcome, Resolved, Result
from ledger.kinds import Kind, kind_of
from ledger.projections.rolls import Roll
from ledger.rules import expressions, together
from ledger.rules.system import (
    Hands,
    RuleSystem,
    added,
    bonus_dice,
    flat,
    forced,
    has,
    is_unrolled,
    late,
    outcome,
    roll_bonus,
)

if TYPE_CHECKING:
    from ledger.rules.formulas.judging import Judge


def judge(call: Called, hands: Hands) -> Resolved:
    kind, system = kind_of(call), rules.system(call.rules)
    if call.defended:
        return _defended(system, call, hands)
    typed_out = kind.dice == "expression"
    target = None if typed_out or kind.against in ("rivals", "order") else system.target(call)
    results = tuple(
        expressions.result_of(call, attempt, hand)
        if typed_out
        else _result(system, kind, call, attempt, hand, target)
        for attempt in call.attempts
        if (hand := hands[attempt.character]).ready or not attempt.dice
    )
    if len(results) < len(call.attempts):
        return Resolved(0, "waiting", results, target)
    return together.settled(system, call, Resolved(0, "decided", results, target), hands)


def _result(
    system: RuleSystem, kind: Kind, call: Called, attempt: Attempt, hand: Hand, target: int | None
) -> Result:
    if (formulas := system.formulas.get(kind.name)) and not (hand.declined or is_unrolled(attempt)):
        return formulas.result(call, attempt, hand, kind.against in ("rivals", "order"))
    if kind.dice == "none":
        result = Result(attempt.character, total=flat(attempt) + sum(system.unrolled(attempt)))
    else:
        result = _thrown(system, attempt, hand)
    result = replace(result, outcome=_outcome(system, call, attempt, result, target))
    if not (critical := system.critical(call, attempt, result)):
        return result
    marked = replace(result, critical=critical)
    # In a contest, nobody knows yet who has won.
    if kind.against != "rivals" and not system.critical_counts(call, marked):
        return result
    if attempt.critical_table:
        hand.roll("critical", 6)
    return replace(marked, faces=hand.shown())


def _thrown(system: RuleSystem, attempt: Attempt, hand: Hand, bonus: int | None = None) -> Result:
    """`bonus` is bonus dice that are rolled already."""
    if hand.declined or not attempt.dice:
        return Result(attempt.character, hand.shown(), declined=hand.declined)
    if hand.called_out is None:
        total, natural = system.throw(attempt, hand)
    else:
        total = hand.called_out + (0 if hand.final else added(attempt, "modifier"))
        natural = hand.told_natural()
    if hand.final:
        total += flat(late(attempt)) + roll_bonus(late(attempt), hand)
    else:
        total += roll_bonus(attempt, hand) if bonus is None else bonus
    return Result(
        attempt.character, hand.shown(), natural, hand.called_out, total, final=hand.final
    )


def _outcome(
    system: RuleSystem, call: Called, attempt: Attempt, result: Result, target: int | None
) -> Outcome | None:
    if result.declined and not has(attempt, "success"):
        return "failure" if kind_of(call).declining_fails else None
    if certain := forced(attempt):
        return certain
    if target is None or result.total is None or (call.opposed and result.total == target):
        return None
    return system.degree(call, attempt, result, target)


def _defended(system: RuleSystem, call: Called, hands: Hands) -> Resolved:
    """Only the actor rolls, against a target that the defender sets. Some may then roll back."""
    actor, defender = call.attempts
    guard, standing = hands[defender.character], system.target(call) or 0
    if actor.dice and not hands[actor.character].ready:
        return Resolved(0, "waiting", (), None if bonus_dice(defender) else standing)
    act = _thrown(system, actor, hands[actor.character])
    bonus = roll_bonus(defender, guard, "standing")
    target, total = standing + bonus, act.total
    defence = Result(defender.character, guard.shown())
    if total is None or forced(actor):
        wins = False
    elif forced(defender):
        wins = True
    elif (wins := total >= target) and defender.may_defend:
        if not guard.ready:
            return Resolved(0, "waiting", (act,), target)
        defence = _thrown(system, defender, guard, bonus)
        if defence.total is not None:
            wins = defence.total <= total
            defence = replace(defence, total=max(defence.total, target))
    results = replace(act, outcome=outcome(wins)), replace(defence, outcome=outcome(not wins))
    return Resolved(0, "decided", results, target, winner=(actor if wins else defender).character)


def dice_of(call: Called, attempt: Attempt) -> tuple[int, ...]:
    """The dice that an attempt needs, before any is rerolled or explodes."""
    kind, system = kind_of(call), rules.system(call.rules)
    if kind.dice == "none":
        return ()
    if call.defends(attempt.character):  # Their bonus dice fall with the actor's.
        return system.dice(attempt) if attempt.may_defend else ()
    if formulas := system.formulas.get(kind.name):
        own = tuple([sides for _, sides in formulas.dice(call, attempt)])
    else:
        own = system.dice(attempt) if kind.dice == "rules" else expressions.dice_of(call, attempt)
    return (*own, *map(abs, bonus_dice(attempt)))


def formulas_of(call: Called) -> "Judge | None":
    """Those that judge it, if its book has any for its kind."""
    return rules.system(call.rules).formulas.get(call.kind)


def is_rolled(call: Called, attempt: Attempt) -> bool:
    """Under a book of formulas, even a pool of no dice is."""
    return bool(attempt.dice) or bool(formulas_of(call) and not is_unrolled(attempt))


def with_its_dice(call: Called, attempt: Attempt) -> Attempt:
    formulas = formulas_of(call)
    if formulas:
        formulas.check_bonus_dice(attempt)
    more = bool(formulas and formulas.rules.may_take_more)
    return replace(attempt, dice=dice_of(call, attempt), open_ended=more)


def shows_its_dice(call: Called, attempt: Attempt) -> bool:
    """Whether these terms, which may lack the sealed ones, account for its dice."""
    try:
        return attempt.dice == dice_of(call, attempt)
    except Refused:
        return False


def chances(call: Called) -> dict[int, Fraction]:
    """Each character's chance of success, and under NOBODY a group's, where it can be told."""
    if formulas := formulas_of(call):
        from ledger.rules.formulas import prospects  # So that no roll waits for it.

        found = prospects.chances(formulas, call)
    else:
        found = rules.system(call.rules).odds(call)
    for attempt in call.attempts:
        if not call.defended and (certain := forced(attempt)):
            found[attempt.character] = Fraction(certain == "success")
    if kind_of(call).against == "majority" and len(found) == len(call.attempts):
        found[NOBODY] = odds.of_some(list(found.values()), together.passes_needed(call))
    return found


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
    results = tuple(replace(each, total=None, target=None, rank=None) for each in verdict.results)
    return replace(verdict, results=results, target=None)


def with_totals(roll: Roll, index: int = -1) -> Resolved | None:
    """A version's recorded resolution, with the numbers that its ruling, if open, held back."""
    version = roll.versions[index]
    recorded = roll.verdict if version is roll.versions[-1] else version.resolution
    if recorded is None or version.ruling is None:
        return recorded
    again = judge(roll.call(index), hands_of(roll, index))
    whole = {result.character: result for result in again.results}
    results = []
    for result in recorded.results:
        known = whole.get(result.character) or Result(result.character)
        results.append(replace(result, total=known.total, target=known.target, rank=known.rank))
    return replace(recorded, results=tuple(results), target=again.target)
