"""The odds that a call has before its dice fall."""

from fractions import Fraction

from ledger.dice import odds
from ledger.events import NOBODY, Attempt, Called
from ledger.rules.a5e.judging import BY_NATURALS, expertise_die, passive_total, target_of
from ledger.rules.system import bonus_dice, d20_ways, edge, flat, forced


def chances(call: Called) -> dict[int, Fraction]:
    if call.kind == "contest":
        running = {a.character: _totals(a) for a in call.attempts if not forced(a)}
        return {a.character: Fraction() for a in call.attempts} | {
            who: odds.beats(totals, [theirs for other, theirs in running.items() if other != who])
            for who, totals in running.items()
        }
    each = {a.character: chance for a in call.attempts if (chance := _chance(call, a)) is not None}
    return each | {NOBODY: odds.majority(list(each.values()))} if call.kind == "group" else each


def _totals(attempt: Attempt, natural: int | None = None) -> odds.Spread:
    dice = bonus_dice(attempt) + ((die,) if (die := expertise_die(attempt)) else ())
    return odds.shifted(
        odds.spread(odds.exactly(natural) if natural else d20_ways(attempt, edge(attempt)), dice),
        flat(attempt),
    )


def _chance(call: Called, attempt: Attempt) -> Fraction | None:
    if forced(attempt):
        return Fraction(forced(attempt) == "success")
    if (target := target_of(call)) is None:
        return None
    target += call.opposed
    if call.kind == "passive":
        return Fraction(passive_total(attempt) >= target)
    chance = odds.at_least(_totals(attempt), target)
    if call.kind in BY_NATURALS:
        d20 = odds.spread(d20_ways(attempt, edge(attempt)), ())
        chance += d20[20] * (1 - odds.at_least(_totals(attempt, 20), target))
        chance -= d20.get(1, 0) * odds.at_least(_totals(attempt, 1), target)
    return chance
