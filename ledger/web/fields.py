"""Each field of a command as the pages have it. Forms, buttons and refusals all take its words."""

from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import Literal, NamedTuple

from ledger.requests import Amendment, Effect, Options, Sheet
from ledger.service.results import CharacterSheet, Kind, Rulebook

SPACES, COMMAS, SEMICOLONS = r"[\s,;]+", ",", ";"


class Control(NamedTuple):
    label: str
    says: str
    """What it adds to the button's sentence, around its value. A "(s)" goes for 1."""
    shape: Literal["text", "short", "number", "tick"] = "text"
    hint: str = ""
    parted_by: str = ""
    """For a list that is typed into one box."""


def _tick(label: str, says: str = "") -> Control:
    return Control(label, says or label[0].lower() + label[1:], "tick")


def _list(label: str, hint: str = "", parted_by: str = COMMAS) -> Control:
    return Control(label, f"{label.lower()} {{}}", "text", hint, parted_by)


FIELDS = {
    # Rolls
    "dc": Control("DC", "DC {}", "short"),
    "task": Control("Task", "at “{}”", hint="a failure locks it"),
    "mods": Control("Modifier", "{}", hint="+2 rope; -1d4 bane", parted_by=SEMICOLONS),
    "dice": Control("Real dice", "real dice {}", "number", "each die", SPACES),
    "final_total": Control("Final total", "final total {}", "number"),
    "total": Control("Rolled total", "rolled total {}", "number"),
    "natural": Control("Its d20", "natural {}", "number"),
    "adv": _tick("Advantage", "with advantage"),
    "dis": _tick("Disadvantage", "with disadvantage"),
    "adv_for": _tick("Advantage", "advantage for {}"),
    "dis_for": _tick("Disadvantage", "disadvantage for {}"),
    "secret": _tick("Secret", "in secret"),
    "call": _tick("Ask the phones", "on their phones"),
    "blind": _tick("Blind", "blind, on their phones"),
    "hide_ruling": _tick("Hide the number to beat", "the number to beat hidden"),
    "show_ruling": _tick("Show the number to beat", "the number to beat shown"),
    "inspiration": _tick("Spend inspiration", "spending inspiration"),
    "inspiration_from": Control("Inspiration from", "inspired by {}", hint="a name"),
    "ability": Control("With another ability", "with {}"),
    "against": Control("Against the total of entry", "against the total of entry {}", "short"),
    "expertise": Control("Expertise dice", "expertise {}", "number"),
    "specialty": Control("Specialty", "specialty {}"),
    "tool": Control("Tool", "using {}"),
    "helpers": Control("Helped by", "helped by {}", hint="names", parted_by=COMMAS),
    "requires": Control("Needs training in", "needing {}"),
    "solo": _tick("Nobody can help"),
    "innate": _tick("Needs no training"),
    "trivial": _tick("Trivial"),
    "impossible": _tick("Impossible"),
    "fail": _tick("Chooses to fail"),
    "setback": Control("On a failure, progress but", "a setback if it fails: {}"),
    "insist": _tick("Insist, and record it anyway", "insisting"),
    "repeatable": _tick("It may simply be tried again"),
    "new_task": _tick("It is a different task"),
    "no_critical": _tick("No critical"),
    "critical_table": Control("Critical table", "critical table {}"),
    "critical_die": Control("The critical's d6", "the critical's d6 {}", "number"),
    "roll_offs": Control("Tie-break d20", "tie-break {}", "number", parted_by=SPACES),
    "note": Control("Remark", "remark “{}”"),
    "expression": Control("Dice", "{}", hint="2d6+3, or a saved roll"),
    "repeat": Control("Times", "{} time(s)", "number"),
    "character": Control("Whose", "for {}"),
    "names": Control("Who", "{}"),
    "using": Control("Rolled with", "with {}"),
    "decline": _tick("Decline to defend"),
    # Fights
    "damage": Control("Rolled damage", "damage {} before any doubling", "short"),
    "attack": Control("Attack", "{}"),
    "bonus": Control("Attack bonus", "{} to hit", "number"),
    "ac": Control("AC", "AC {}", "short"),
    "ranged": _tick("Thrown or shot"),
    "amount": Control("Amount", "{}", hint="7, 8d6 fire, or a saved roll"),
    "half_for": Control("Half for those who made the save", "half on save #{}", "tick"),
    "hit": Control("It is the damage of that hit", "", "tick"),
    "temporary": _tick("Temporary hit points", "temporary"),
    "hidden": Control("Hidden", "{} hidden", "tick"),
    "join": _tick("Join the fight"),
    "together": _tick("Each band shares a turn"),
    "again": _tick("Roll for the order again"),
    "magical": _tick("Magical"),
    "target": Control("At", "{}"),
    "targets": Control("On whom", "{}"),
    "roll": Control("In answer to", "in answer to #{}", "number"),
    "power": Control("Power", "{}"),
    "haven": _tick("In a haven"),
    "to": Control("Hit points", "{}", hint="12, -3, stable or dead"),
    # Corrections
    "skill": Control("With the skill", "with {}"),
    "reroll": _tick("Reroll", "rerolled"),
    "keep": Control("Keep", "keeping the {}"),
    "only": Control("Reroll only the", "only the {} d20"),
    "why": Control("Why", "because “{}”"),
    "whole_command": _tick("With all that was entered with it"),
    "outcome": Control("Outcome", "{}", "short"),
    "overrule": Control("Overrule it to", "overruled to {}", "short"),
    "raised_by": Control("Who objects", "by {}"),
    # Conditions and circumstances
    "condition": Control("Condition", "{}"),
    "label": Control("What it is", "“{}”", hint="bless, fog, a rope"),
    "characters": Control("For", "{}"),
    "on": Control("Or only to", "{}", hint="a skill, or dex saves", parted_by=COMMAS),
    "rounds": Control("Rounds", "for {} round(s)", "number"),
    "until": Control("Until", "until {}"),
    "concentration": Control("Kept up by", "while {} concentrates"),
    "shown": _tick("The players see it", "in the open"),
    "effect": Control("Or type its effects", "{}", hint="+2 on ac; resist fire"),
    "once": _tick("Good for one roll"),
    "reopens": _tick("Allows another try"),
    "minimum": Control("Lowest d20", "a d20 is at least {}", "number"),
    "reroll_ones": _tick("Rerolls a 1"),
    "levels": Control("Levels", "{} level(s)", "number"),
    "public": _tick("The whole table"),
    "final": _tick("Final total"),
    "text": Control("Note", "“{}”"),
    "title": Control("Tonight's title", "“{}”"),
    # Sheets
    "name": Control("Name", "{}"),
    "new": Control("New name", "{}"),
    "count": Control("How many", "{} of them", "number"),
    "npc": _tick("An NPC", "an NPC"),
    "level": Control("Level", "level {}", "short"),
    "cr": Control("CR", "CR {}", "short"),
    "hp": Control("Hit points", "{} hit point(s)", "short"),
    "printed_initiative": Control("Initiative bonus", "initiative {}", "short"),
    "scores": Control("Scores", "{}"),
    "skills": _list("Skills", "names, with commas"),
    "saves": _list("Saves", "abilities, with commas"),
    "attacks": _list("Attacks", "longbow +5 ranged 1d8+3 piercing; …", SEMICOLONS),
    "rolls": _list("Saved rolls", "fireball=8d6 fire; …", SEMICOLONS),
    "counters": _list("Counters", "slot 1=4 per long-rest; …", SEMICOLONS),
    "powers": _list("Powers", "shield=+5 on ac; 1 round | …", r"\|"),
    "ally": _tick("An ally"),
    "tools": _list("Tools"),
    "languages": _list("Languages"),
    "resistances": _list("Resists", "fire, cold"),
    "immunities": _list("Immune to"),
    "vulnerabilities": _list("Vulnerable to"),
    "specialties": _list("Specialties", "skill:name"),
    "expertise_dice": _list("Expertise dice", "skill=d6"),
    "expertise_caps": _list("Expertise caps", "skill=d12"),
    "doubled": _list("Doubled proficiency"),
    "jack_of_all_trades": _tick("Jack of all trades"),
    "remove": _list("Remove", "anything on the sheet"),
    "modifier": Control("Modifier", "modifier {}", "number"),
    "category": Control("Critical table", "critical table {}"),
}

_WITHOUT_A_D20 = {
    "mods": "+1 rope; -1 dark", "task": "what is tried", "effect": "-1 on checks",
    "rolls": "knife=1d4; …", "powers": "focus=+1 on checks; once | …",
    "counters": "luck=3 per session; …",
}  # fmt: skip

REFILLS = {
    "per turn": "as their turn starts", "per short-rest": "after any rest",
    "per long-rest": "after a long rest", "per session": "each session",
}  # fmt: skip

FIRST = (
    "dc",
    "task",
    "mods",
    "dice",
    "final_total",
    "adv",
    "dis",
    "secret",
    "blind",
    "hide_ruling",
)
"""The options of a roll that are always in view. The rest are one press away."""

OF_THE_OCCASION = ("dc", "task", "secret", "blind", "hide_ruling", "show_ruling", "setback")
"""These stay when someone else is picked to roll. The others were that person's own."""

# These have controls of their own: a button, a box for each person, or the final total.
_APART = {"call", "adv_for", "dis_for", "roll_offs", "final", "character", "characters", "scores"}


def hint(name: str, book: Rulebook | None) -> str:
    """An example that these rules would take."""
    usual = FIELDS[name].hint
    return _WITHOUT_A_D20.get(name, usual) if book and book.system.formulas else usual


def options_of(book: Rulebook, kind: Kind) -> list[str]:
    """The options that a form for this kind of roll has."""
    afterwards = book.settings.get("inspiration") == "reroll"
    found = _all_options_of(book, kind)
    return [name for name in found if not (afterwards and name.startswith("inspiration"))]


def _all_options_of(book: Rulebook, kind: Kind) -> list[str]:
    every = (option.name for option in fields(Options) if option.name not in _APART)
    taken = [name for name in every if name in kind.takes]
    known = [name for name in taken if kind.dice == "expression" or book.system.has(name)]
    return ["final_total" if name == "total" and "final" in kind.takes else name for name in known]


def amendments_of(book: Rulebook, kind: Kind) -> list[str]:
    """What may have been otherwise about a roll of this kind."""
    own = {"skill": kind.uses == "skill", "ac": kind.uses == "attack"}
    d20 = kind.dice == "rules" and not book.system.formulas
    own |= {"reroll": "dice" in kind.takes} | dict.fromkeys(("keep", "only"), d20)
    amendable = {change.name for change in fields(Amendment)} | {"final_total"}
    shared = [name for name in _all_options_of(book, kind) if name in amendable]
    return shared + [name for name, applies in own.items() if applies]


def lines_of(book: Rulebook) -> list[str]:
    """Those of a sheet, but for its scores."""
    lines = (line.name for line in fields(Sheet) if line.name not in _APART)
    return [line for line in lines if book.system.has(line)]


def effects_of(book: Rulebook) -> list[str]:
    of_some_rules = ("adv", "dis", "expertise", "minimum", "reroll_ones")
    every = (effect.name for effect in fields(Effect) if effect.name not in _APART)
    return [name for name in every if name not in of_some_rules or book.system.has(name)]


def bearings_of(book: Rulebook) -> list[str]:
    """The sorts of roll that a circumstance can apply to."""
    words = {"skill": "checks", "save": "saves", "attack": "attacks"}
    return [word for uses, word in words.items() if book.system.kind_that(uses)]


def choices_of(book: Rulebook) -> dict[str, Mapping[str, str]]:
    """For each field that is picked from a list, its values with their words."""
    tables = {table: table for table in book.system.critical_tables}
    return {
        "ability": book.system.abilities,
        "skill": {skill: skill for skill in sorted(book.skills)},
        "using": {name: name for name in (*book.system.abilities, *sorted(book.skills))},
        "critical_table": tables,
        "category": tables,
        "keep": {"best": "better roll"},
        "only": {"lower": "lower", "higher": "higher"},
    }


def shown_number(who: CharacterSheet | None, name: str) -> str:
    """Beside an ability, a skill or a save: its bonus, or under a book of formulas its number."""
    if who and who.ratings is not None:
        return str(who.ratings.get(name, ""))
    return f"{who.bonuses[name]:+}" if who and who.bonuses and name in who.bonuses else ""


def skills_of(book: Rulebook, cast: Iterable[CharacterSheet]) -> list[str]:
    """With any that only their sheets have."""
    own = {name for who in cast for name in who.ratings or ()} - book.system.abilities.keys()
    return sorted(own.union(book.skills))


def as_choices(cast: Iterable[CharacterSheet]) -> dict[str, str]:
    return {who.name: who.name for who in cast}


def counters_of(who: CharacterSheet) -> dict[str, str]:
    """As choices, each with how many they have."""
    return {name: f"{name} (has {count:,})" for name, count in (who.counters or {}).items()}


def moments(order: Iterable[str]) -> dict[str, str]:
    """What something can last until."""
    rests = {
        "short-rest": "a short rest",
        "long-rest": "a long rest",
        "session-end": "the session ends",
    }
    turns = ((edge, name) for name in order for edge in ("start", "end"))
    return rests | {
        f"{edge} of {name}": f"the {edge} of {name}'s next turn" for edge, name in turns
    }
