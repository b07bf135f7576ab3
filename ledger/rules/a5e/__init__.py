"""Level Up: Advanced 5th Edition."""

from ledger import kinds
from ledger.events import Called
from ledger.rules.a5e import chances, fighting, judging, sheet, tables
from ledger.rules.system import OF_A_D20, RuleSystem

_RULES = {
    "check": "A total that meets the DC succeeds. A natural 20 or 1 does not decide a check.",
    "passive": "10 and the flat terms, 5 more for advantage or 5 less for disadvantage, and 3 for "
    "an expertise die (half its size for a creature with a CR), must meet the DC.",
    "save": "A total that meets the DC succeeds. A natural 20 always does; a natural 1 never.",
    "attack": "A total that meets the armour class hits. A natural 20 always does, and is "
    "critical; a natural 1 never does.",
    "death-save": "A 10 succeeds. Three successes make a character stable, and three failures "
    "dead. A natural 20 gives 1 hit point.",
    "group": "The group succeeds if more than half of it meets the DC.",
    "contest": "The highest total wins. A tie for first changes nothing.",
    "initiative": "The highest total goes first. Those who tie roll a d20 until they are parted.",
}


def _rule(call: Called) -> str:
    if call.opposed:
        return "The total must beat one that stands from an earlier check. A tie changes nothing."
    return _RULES[call.kind]


SYSTEM = RuleSystem(
    name="a5e",
    version=2,
    abilities=tables.ABILITIES,
    settings={
        "retry-lock": ("on", "off"),
        "criticals": ("natural", "matching", "off"),
        "critical-damage": ("total", "dice"),
        "death-save-one": ("fatigue", "two-failures"),
    },
    kinds=(
        kinds.CHECK, kinds.PASSIVE, kinds.SAVE, kinds.GROUP, kinds.CONTEST, kinds.INITIATIVE,
        kinds.ATTACK, kinds.DEATH_SAVE,
    ),
    features=OF_A_D20 | kinds.EDGES | kinds.HELP | kinds.CRITICALS | {
        "dc", "against", "specialty", "tool", "fail", "roll_offs", "cr", "saves", "specialties",
        "expertise_dice", "expertise_caps", "doubled", "jack_of_all_trades", "category",
        "printed bonus", "ac", "attacks", "resistances", "immunities", "vulnerabilities",
    },
    sheet_terms=sheet.terms,
    dice=judging.dice,
    throw=judging.throw,
    target=judging.target_of,
    degree=judging.degree,
    critical=judging.critical,
    critical_counts=judging.critical_counts,
    fights=fighting.FIGHTS,
    odds=chances.chances,
    rule=_rule,
    skills=tables.SKILLS,
    watchful=("perception", "insight"),
    difficulties=tables.DIFFICULTIES,
    conditions=tables.CONDITIONS,
    categories=tables.CATEGORIES,
    critical_tables=tuple(tables.CRITICALS),
    proficiency_bonus=sheet.proficiency_bonus,
    effect=judging.effect,
    unrolled=judging.unrolled,
)  # fmt: skip
