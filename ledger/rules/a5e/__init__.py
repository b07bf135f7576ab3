"""Level Up: Advanced 5th Edition."""

from ledger import kinds
from ledger.events import Called
from ledger.rules.a5e import chances, judging, sheet, tables
from ledger.rules.system import RuleSystem

_RULES = {
    "check": "A total that meets the DC succeeds. A natural 20 or 1 does not decide a check.",
    "passive": "10 and the flat terms, 5 more for advantage or 5 less for disadvantage, and 3 for "
    "an expertise die (half its size for a creature with a CR), must meet the DC.",
    "save": "A total that meets the DC succeeds. A natural 20 always does; a natural 1 never.",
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
    version=1,
    abilities=tables.ABILITIES,
    settings={"retry-lock": ("on", "off"), "criticals": ("natural", "matching", "off")},
    kinds=(kinds.CHECK, kinds.PASSIVE, kinds.SAVE, kinds.GROUP, kinds.CONTEST, kinds.INITIATIVE),
    features=kinds.EDGES | kinds.HELP | kinds.CRITICALS | {
        "dc", "against", "specialty", "tool", "fail", "roll_offs", "cr", "saves", "specialties",
        "expertise_dice", "expertise_caps", "doubled", "jack_of_all_trades", "category",
        "printed bonus", "ac", "attacks", "resistances", "immunities", "vulnerabilities",
    },
    sheet_terms=sheet.terms,
    dice=judging.dice,
    judge=judging.judge,
    odds=chances.chances,
    rule=_rule,
    skills=tables.SKILLS,
    difficulties=tables.DIFFICULTIES,
    conditions=tables.CONDITIONS,
    categories=tables.CATEGORIES,
    critical_tables=tuple(tables.CRITICALS),
    proficiency_bonus=sheet.proficiency_bonus,
    effect=judging.effect,
    unrolled=judging.unrolled,
)  # fmt: skip
