"""Attacks, damage, death saves and rests."""

from ledger.events import Attempt, ConditionAdded, Result, Term
from ledger.projections.characters import Character
from ledger.projections.rolls import Roll
from ledger.rules.a5e.tables import WEARING
from ledger.rules.arms import weapons
from ledger.rules.fighting import FightRules, Toll
from ledger.rules.system import Strike, added

DEATH_SAVE_DC = 10


def terms(attacker: Character, strike: Strike) -> list[Term]:
    found, victim = [], strike.victim
    if weapon := weapons(attacker).get(strike.weapon):
        sources = attacker.source(("attack", weapon.name))
        found.append(Term("proficiency", weapon.name, weapon.bonus, sources=sources))
    if (ac := victim.number("ac")) is not None:
        found.append(Term.coded("armour", "armour", value=ac, sources=victim.source(("ac", ""))))
    return found


def armour_class(attempt: Attempt) -> int | None:
    """The GM's last word on it, or else the sheet's."""
    said = [term.value for term in attempt.terms if term.kind == "said-armour"]
    known = said or [term.value for term in attempt.terms if term.kind == "armour"]
    return known[-1] + added(attempt, "guard") if known else None


def _toll(save: Roll, result: Result) -> Toll:
    """A natural 20 or 1 does more, unless the GM has had the last word."""
    natural = None if save.overrulings else result.critical
    if result.outcome == "success":
        return Toll("revived" if natural == "success" else "saved")
    if natural != "failure":
        return Toll("failed")
    if save.called.settings.get("death-save-one") == "two-failures":
        return Toll("failed", 2)
    return Toll("failed", conditions=WEARING)


def _eased_by_rest(condition: ConditionAdded, haven: bool) -> bool:
    return condition.name in WEARING and (haven or condition.level == 1)


FIGHTS = FightRules(
    damage_settings=("critical-damage",),
    doubles_dice=lambda settings: settings.get("critical-damage") == "dice",
    toll=_toll,
    eased_by_rest=_eased_by_rest,
)
