"""Skills, difficulties, conditions and critical effects."""

from ledger.events import Outcome
from ledger.projections.setup import Skill
from ledger.rules.system import Condition

ABILITIES = {
    "str": "Strength", "dex": "Dexterity", "con": "Constitution",
    "int": "Intelligence", "wis": "Wisdom", "cha": "Charisma",
}  # fmt: skip

DIFFICULTIES = {
    "very easy": 5, "easy": 10, "medium": 15, "hard": 20, "very hard": 25, "nearly impossible": 30,
}  # fmt: skip

SKILLS = {
    name: Skill(name, ability, category)
    for ability, category, names in (
        ("str", "physical", ["athletics"]),
        ("dex", "physical", ["acrobatics", "sleight of hand", "stealth"]),
        ("int", "facts", ["arcana", "culture", "engineering", "history", "investigation"]),
        ("int", "facts", ["nature", "religion"]),
        ("wis", "facts", ["perception", "survival"]),
        ("wis", "medicine", ["medicine"]),
        ("wis", "social", ["animal handling", "insight"]),
        ("cha", "social", ["deception", "intimidation", "performance", "persuasion"]),
    )
    for name in names
}

# The table of critical effects for a check with no skill.
CATEGORIES = dict.fromkeys(("str", "dex", "con"), "physical") | {
    "int": "facts", "wis": "facts", "cha": "social",
}  # fmt: skip

WEARING = ("fatigue", "strife")

_HINDERED = "disadvantage on checks and attacks"
_EXPOSED = "advantage on attacks against"
_HELPLESS = "cannot act; fail on str saves and dex saves"
_DEFENCELESS = f"{_HELPLESS}; {_EXPOSED}; critical on melee attacks against"
CONDITIONS = {
    "fatigue": Condition(levels=7, from_level={
        2: "disadvantage on str, dex and con checks",
        4: "disadvantage on str saves, dex saves and con saves",
    }),
    "strife": Condition(levels=7, from_level={
        1: "disadvantage on int, wis and cha checks",
        4: "disadvantage on int saves, wis saves and cha saves",
    }),
    "poisoned": Condition(_HINDERED),
    "frightened": Condition(_HINDERED),
    "rattled": Condition("no expertise on checks, saves and attacks"),
    "restrained": Condition(f"disadvantage on attacks and dex saves; {_EXPOSED}"),
    "slowed": Condition("-2 on dex saves; -2 on ac"),
    "blinded": Condition(f"disadvantage on attacks; {_EXPOSED}"),
    "invisible": Condition("advantage on attacks; disadvantage on attacks against"),
    "prone": Condition(
        "disadvantage on melee attacks; advantage on melee attacks against; "
        "disadvantage on ranged attacks against"
    ),
    "incapacitated": Condition("cannot act"),
    "paralyzed": Condition(_DEFENCELESS),
    "petrified": Condition(f"{_HELPLESS}; resist all"),
    "stunned": Condition(f"{_HELPLESS}; {_EXPOSED}"),
    "unconscious": Condition(_DEFENCELESS),
    # These turn on where everyone stands and what they perceive, which only the GM knows.
    "charmed": Condition(),
    "confused": Condition(),
    "deafened": Condition(),
    "grappled": Condition(),
}  # fmt: skip

# One effect for each face of a d6.
CRITICALS: dict[str, dict[Outcome, tuple[str, ...]]] = {
    "physical": {
        "success": (
            "may take 10 on this skill for a day",
            "gains an expertise die to intimidate or persuade witnesses, for an hour",
            "allies gain an expertise die on a like check, for 5 minutes",
            "armour is no hindrance to stealth for an hour",
            "heals twice as much on short rests for a day",
            "may move at half speed as a reaction",
        ),
        "failure": (
            "a held item breaks",
            "takes -1 to melee attacks or to AC for 10 minutes",
            "a worn item breaks",
            "is knocked prone",
            "loses 5 feet of speed for an hour",
            "takes two levels of fatigue: one lifts after a round, the other after an hour",
        ),
    },
    "facts": {
        "success": (
            "gains an expertise die on this skill and topic for a day",
            "half remembers a language",
            "may make one mundane augury",
            "adds half the proficiency bonus to int and wis checks that lack it, for an hour",
            "remembers a key fact",
            "senses magic on related things for a minute",
        ),
        "failure": (
            "breaks the object, or sours the creature",
            "loses a spell slot of the highest level",
            "takes -2 on similar subjects for a day",
            "has no expertise dice on int and wis checks for an hour",
            "is frightened for 1d4+1 rounds",
            "is sure of something false",
        ),
    },
    "social": {
        "success": (
            "the target grows friendlier",
            "friendly onlookers turn up",
            "is given a small gift",
            "the target's allies grow friendlier",
            "the target lets slip a useful fact",
            "a romance may begin",
        ),
        "failure": (
            "lets slip a secret",
            "unfriendly onlookers turn up",
            "mistakes a truth for a lie",
            "the target's allies grow colder",
            "the target mistakes a truth for a lie",
            "the target grows colder",
        ),
    },
    "medicine": {
        "success": (
            "the patient gains the proficiency bonus in temporary hit points, for an hour",
            "the patient loses a level of fatigue or strife",
            "may take 10 on medicine for a day",
            "the next medicine check before a long rest may count as a 20",
            "the patient heals twice as much on short rests for a day",
            "the patient heals the proficiency bonus in extra hit points",
        ),
        "failure": (
            "the patient loses a toe",
            "healer and patient are poisoned for a minute",
            "the patient takes 1d4 damage",
            "the patient makes a DC 12 con save or catches sewer plague",
            "the patient bleeds for up to a minute",
            "the patient takes a level of fatigue",
        ),
    },
    "arcane": {
        "success": (
            "gains the proficiency bonus in temporary hit points, for an hour",
            "may take 10 on arcana for a day",
            "the magic reaches one more target",
            "no charge or scroll is used up",
            "gains an expertise die on arcana for a day",
            "gains a minor metamagic at no cost",
        ),
        "failure": (
            "takes one damage for each level of the spell",
            "the item breaks",
            "the item goes off within 1d12 hours",
            "the GM chooses the target",
            "is rattled for 2d4 hours",
            "five charges are used up",
        ),
    },
}
