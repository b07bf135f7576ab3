"""The engine of the d20 family. Its books differ only in their data and their settings."""

from dataclasses import replace

from ledger import kinds
from ledger.errors import Refused
from ledger.events import Called
from ledger.rules.d20 import chances, fighting, judging, sheet
from ledger.rules.sections import Section
from ledger.rules.system import GROUP_CHECK, OF_A_D20, RETRY_LOCK, RuleSystem
from ledger.rules.together import group_rule

_ABILITIES = ("str", "dex", "con", "int", "wis", "cha")
_OF_EXPERTISE = {"expertise", "specialty", "specialties", "expertise_dice", "expertise_caps"}

_RULES = {
    "passive": "10 and the flat terms, 5 more for advantage or 5 less for disadvantage, and 3 for "
    "any expertise die (half its size for a creature with a CR), must meet the DC.",
    "attack": "A total that meets the armour class hits. A natural 20 always does, and is "
    "critical; a natural 1 never does.",
    "death-save": "A 10 succeeds. Three successes make a character stable, and three failures "
    "dead. A natural 20 gives 1 hit point.",
    "contest": "The highest total wins. A tie for first changes nothing.",
    "initiative": "The highest total goes first. Those who tie roll a d20 until they are parted.",
}


def _rule(call: Called) -> str:
    if call.opposed:
        return "The total must beat one that stands from an earlier check. A tie changes nothing."
    if call.kind in _RULES:
        return _RULES[call.kind]
    if call.kind == "group":
        return group_rule(call)
    if judging.naturals_decide(call):
        return "A total that meets the DC succeeds. A natural 20 always does; a natural 1 never."
    return f"A total that meets the DC succeeds. A natural 20 or 1 does not decide a {call.kind}."


def with_switches(system: RuleSystem, book: Section) -> RuleSystem:
    """Without what the book's own data rules out."""
    for ability in _ABILITIES:
        if ability not in system.abilities:
            with book.at("abilities"):
                raise Refused("A d20 book needs {ability}.", ability=ability)
    settings = dict(system.settings)
    if not all(name in system.conditions for name in fighting.WEARING):
        settings["death-save-one"] = ("two-failures", "one-failure")
    features = system.features | (_OF_EXPERTISE if book.get("expertise", bool, False) else set())
    return replace(system, settings=settings, features=features)


ENGINE = RuleSystem(
    name="d20",
    version=1,
    settings={
        "retry-lock": RETRY_LOCK,
        "criticals": ("natural", "matching", "off", "decide"),
        "natural-saves": ("decide", "off"),
        "group-check": GROUP_CHECK,
        "critical-damage": ("total", "dice", "max"),
        "death-save-one": ("fatigue", "two-failures", "one-failure"),
        "critical-at-zero": ("one-failure", "two-failures"),
        "massive-damage": ("gm", "kills"),
        "inspiration": ("advantage", "reroll"),
        "concentration-cap": ("none", "30"),
    },
    kinds=(
        kinds.CHECK, kinds.PASSIVE, kinds.SAVE, kinds.GROUP, kinds.CONTEST, kinds.INITIATIVE,
        kinds.ATTACK, kinds.DEATH_SAVE,
    ),
    features=OF_A_D20 | (kinds.EDGES - {"expertise"}) | kinds.HELP | {
        "no_critical", "dc", "against", "tool", "fail", "roll_offs", "cr", "saves", "doubled",
        "jack_of_all_trades", "printed bonus", "ac", "attacks", "resistances", "immunities",
        "vulnerabilities", "d20 tests", "printed_initiative",
    },
    sheet_terms=sheet.terms,
    dice=judging.dice,
    throw=judging.throw,
    target=judging.target_of,
    degree=judging.degree,
    critical=judging.critical,
    naturals_decide=judging.naturals_decide,
    critical_counts=judging.critical_counts,
    fights=fighting.FIGHTS,
    odds=chances.chances,
    rule=_rule,
    watchful=("perception", "insight"),
    proficiency_bonus=sheet.proficiency_bonus,
    unrolled=judging.unrolled,
)  # fmt: skip
