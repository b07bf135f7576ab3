"""Attacks and death saves."""

from ledger.events import Attempt, Term
from ledger.projections.characters import Character
from ledger.rules.arms import weapons
from ledger.rules.system import Strike, added

DEATH_SAVE_DC = 10
_HINDERED = ("blinded", "frightened", "poisoned", "restrained")
_EXPOSED = ("blinded", "paralyzed", "restrained", "stunned", "unconscious")


def terms(attacker: Character, strike: Strike) -> list[Term]:
    found, victim = [], strike.victim
    if weapon := weapons(attacker).get(strike.weapon):
        sources = attacker.source(("attack", weapon.name))
        found.append(Term("proficiency", weapon.name, weapon.bonus, sources=sources))
    for n, it in attacker.worst_conditions().items():
        if it.name in _HINDERED or (it.name == "prone" and not strike.ranged):
            found.append(Term("disadvantage", it.name, sources=(n,)))
        elif it.name == "invisible":
            found.append(Term("advantage", it.name, sources=(n,)))
        elif it.name == "rattled":
            found.append(Term("rattled", it.name, sources=(n,)))
    if (ac := victim.number("ac")) is not None:
        found.append(Term.coded("armour", "armour", value=ac, sources=victim.source(("ac", ""))))
    for n, it in victim.worst_conditions().items():
        if it.name in _EXPOSED or (it.name == "prone" and not strike.ranged):
            found.append(Term.coded("advantage", "target", it.name, sources=(n,)))
        elif it.name in ("prone", "invisible"):
            found.append(Term.coded("disadvantage", "target", it.name, sources=(n,)))
        elif it.name == "slowed":
            found.append(Term.coded("guard", "target", it.name, value=-2, sources=(n,)))
        if it.name in ("paralyzed", "unconscious") and not strike.ranged:
            found.append(Term.coded("critical", "target", it.name, sources=(n,)))
    return found


def armour_class(attempt: Attempt) -> int | None:
    """The GM's last word on it, or else the sheet's."""
    said = [term.value for term in attempt.terms if term.kind == "said-armour"]
    known = said or [term.value for term in attempt.terms if term.kind == "armour"]
    return known[-1] + added(attempt, "guard") if known else None
