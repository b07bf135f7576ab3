"""The odds that a call has before its dice fall."""

from fractions import Fraction
from functools import lru_cache

from ledger.dice import odds
from ledger.events import Attempt, Called
from ledger.rules.d20.judging import expertise_die, naturals_decide, passive_total, target_of
from ledger.rules.system import bonus_dice, d20_ways, edge, flat, forced, threat


def chances(call: Called) -> dict[int, Fraction]:
    if call.kind == "contest":
        return _of_a_contest(call)
    found = {attempt.character: _chance(call, attempt) for attempt in call.attempts}
    return {who: chance for who, chance in found.items() if chance is not None}


def _of_a_contest(call: Called) -> dict[int, Fraction]:
    """Whoever is bound to fail is out of the running."""
    running = {each.character: _totals(each) for each in call.attempts if not forced(each)}
    return {each.character: Fraction() for each in call.attempts} | odds.of_winning(running)


def _dice(attempt: Attempt) -> tuple[int, ...]:
    """Those beside the d20."""
    die = expertise_die(attempt)
    return (*bonus_dice(attempt), die) if die else bonus_dice(attempt)


def _totals(attempt: Attempt) -> odds.Spread:
    return odds.shifted(
        odds.spread(d20_ways(attempt, edge(attempt)), _dice(attempt)), flat(attempt)
    )


def _chance(call: Called, attempt: Attempt) -> Fraction | None:
    if forced(attempt):
        return Fraction(forced(attempt) == "success")
    if (target := target_of(call)) is None:
        return None
    if call.opposed:  # A total that stands must be beaten, and not only met.
        target += 1
    if call.kind == "passive":
        return Fraction(passive_total(attempt) >= target)
    ways = d20_ways(attempt, edge(attempt))
    sure = threat(attempt) if naturals_decide(call) else None
    return _reaching(target - flat(attempt), ways, _dice(attempt), sure)


@lru_cache(maxsize=4096)
def _reaching(needed: int, ways: odds.Ways, dice: tuple[int, ...], sure: int | None) -> Fraction:
    """Where naturals decide, `sure` is the least that succeeds by itself."""

    def given(d20: odds.Ways) -> Fraction:
        return odds.at_least(odds.spread(d20, dice), needed)

    if sure is None:
        return given(ways)
    face = odds.spread(ways, ())
    gained = sum(face.get(n, 0) * (1 - given(odds.exactly(n))) for n in range(sure, 21))
    return given(ways) + gained - face.get(1, 0) * given(odds.exactly(1))
