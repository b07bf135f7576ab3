"""What a call by formulas may come to, before its dice fall."""

from fractions import Fraction

from ledger.dice import odds
from ledger.dice.hand import Hand
from ledger.events import Attempt, Called
from ledger.kinds import kind_of
from ledger.rules.formulas.chances import Unknown, spread
from ledger.rules.formulas.judging import Judge
from ledger.rules.system import bonus_dice, forced


def degrees(judge: Judge, call: Called, attempt: Attempt) -> dict[str, Fraction] | Unknown:
    """Best first. There are none if the outcome is certain, or if they lack their DC."""
    given, known = judge.given(call, attempt), judge.rules.degrees
    if forced(attempt) or not known.each or judge.lacks_a_dc(given, "degree"):
        return {}
    found = spread(judge.rules, given, bonus_dice(attempt), "degree")
    if isinstance(found, Unknown):
        return found
    best_first = reversed(range(len(known.each)))
    return {known.at(value).name: found.get(value, Fraction()) for value in best_first}


def chances(judge: Judge, call: Called) -> dict[int, Fraction]:
    """For those whose odds can be told."""
    against = kind_of(call).against
    if against in ("rivals", "order"):
        return _of_a_contest(judge, call) if against == "rivals" else {}
    good = [degree.name for degree in judge.rules.degrees.each if degree.outcome == "success"]
    found = {}
    for attempt in call.attempts:
        by_degree = degrees(judge, call, attempt)
        if isinstance(by_degree, dict) and by_degree:
            found[attempt.character] = sum((by_degree[name] for name in good), Fraction())
    return found


def is_out_of_reach(judge: Judge, call: Called, attempt: Attempt, hand: Hand) -> bool:
    """Whether no throw could give the total that was called out."""
    given, bonus = judge.given(call, attempt), bonus_dice(attempt)
    if not judge.covers_modifiers(hand.final):
        given, bonus = given._replace(mod=0), ()
    totals = spread(judge.rules, given, bonus, "total")
    return isinstance(totals, dict) and hand.called_out not in totals


def _of_a_contest(judge: Judge, call: Called) -> dict[int, Fraction]:
    rules, running = judge.rules, {}
    name = "contest" if "contest" in rules.steps else "total"
    for attempt in (attempt for attempt in call.attempts if not forced(attempt)):
        found = spread(rules, judge.given(call, attempt), bonus_dice(attempt), name)
        if isinstance(found, Unknown):
            return {}
        running[attempt.character] = found
    return odds.of_winning(running)
