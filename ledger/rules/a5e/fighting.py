"""Attacks, damage, death saves and rests."""

from collections.abc import Iterator
from functools import partial

from ledger.events import Attempt, ConditionAdded, Result, Term
from ledger.projections.characters import Character
from ledger.projections.rolls import Roll
from ledger.rules import harm
from ledger.rules.a5e.tables import RESISTING, WEARING
from ledger.rules.arms import weapons
from ledger.rules.fighting import FightRules, Toll
from ledger.rules.system import Strike, added

DEATH_SAVE_DC = 10
_HINDERED = ("blinded", "frightened", "poisoned", "restrained")
_EXPOSED = ("blinded", "paralyzed", "restrained", "stunned", "unconscious")


def terms(attacker: Character, strike: Strike) -> list[Term]:
    return [*_of_attacker(attacker, strike), *_of_victim(strike)]


def _of_attacker(attacker: Character, strike: Strike) -> Iterator[Term]:
    if weapon := weapons(attacker).get(strike.weapon):
        sources = attacker.source(("attack", weapon.name))
        yield Term("proficiency", weapon.name, weapon.bonus, sources=sources)
    for n, condition in attacker.worst_conditions().items():
        name = condition.name
        if name in _HINDERED or (name == "prone" and not strike.ranged):
            yield Term("disadvantage", name, sources=(n,))
        elif name == "invisible":
            yield Term("advantage", name, sources=(n,))
        elif name == "rattled":
            yield Term("rattled", name, sources=(n,))


def _of_victim(strike: Strike) -> Iterator[Term]:
    victim = strike.victim
    if (ac := victim.number("ac")) is not None:
        yield Term.coded("armour", "armour", value=ac, sources=victim.source(("ac", "")))
    for n, condition in victim.worst_conditions().items():
        name = condition.name
        if name in _EXPOSED or (name == "prone" and not strike.ranged):
            yield Term.coded("advantage", "target", name, sources=(n,))
        elif name in ("prone", "invisible"):
            yield Term.coded("disadvantage", "target", name, sources=(n,))
        elif name == "slowed":
            yield Term.coded("guard", "target", name, value=-2, sources=(n,))
        if name in ("paralyzed", "unconscious") and not strike.ranged:
            yield Term.coded("critical", "target", name, sources=(n,))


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
    taken=partial(harm.taken, resisting=RESISTING),
    damage_settings=("critical-damage",),
    doubles_dice=lambda settings: settings.get("critical-damage") == "dice",
    toll=_toll,
    eased_by_rest=_eased_by_rest,
)
