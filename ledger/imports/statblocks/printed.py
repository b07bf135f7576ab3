"""A stat block as it is printed, whichever file held it, and the sheet that it makes."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from ledger.imports import fighting
from ledger.imports.prose import attacks, features, limits, text
from ledger.imports.prose.features import Feature
from ledger.imports.sheets import FoundSheet
from ledger.imports.source import MALFORMED, Source, Unusable, reason
from ledger.requests import Sheet
from ledger.rules.d20.sheet import modifier_of
from ledger.words import signs, when

ABILITIES = ("str", "dex", "con", "int", "wis", "cha")
LEGENDARY = "legendary actions"
_FRACTIONS = str.maketrans({"⅛": "1/8", "¼": "1/4", "½": "1/2"})
SECTIONS = {
    "special_abilities": "traits", "actions": "actions", "bonus_actions": "bonus actions",
    "reactions": "reactions", "legendary_actions": LEGENDARY,
}  # fmt: skip
"""By the field that holds each, in the JSON of the SRD and of Open5e."""
# "+4", a5e's "+4 (+1d6)" with its expertise die, or "+4 (+6 in fog)".
_BONUS = re.compile(
    r"(?P<number>[-+]? ?[0-9]{1,3})(?:\.0)?"
    r"(?: ?\(?\+ ?1?(?P<die>d[0-9]+)\)?| (?P<remark>\(.*\)))?"
)


class Entry(NamedTuple):
    section: str
    """Such as "traits" or "legendary actions"."""
    title: str
    text: str


@dataclass
class Block:
    """Each part in the words of a printed block."""

    place: str
    name: str
    scores: dict[str, str] = field(default_factory=dict)
    cr: str = ""
    level: str = ""
    ac: str = ""
    hp: str = ""
    initiative: str = ""
    saves: list[tuple[str, str]] = field(default_factory=list)
    skills: list[tuple[str, str]] = field(default_factory=list)
    defences: dict[str, str] = field(default_factory=dict)
    """Under "resistances", "immunities" and "vulnerabilities"."""
    condition_immunities: str = ""
    languages: str = ""
    senses: str = ""
    entries: list[Entry] = field(default_factory=list)
    legendary: str = ""
    """The sentence that says how many legendary actions it has."""
    spells: str = ""
    pathfinder: bool = False
    left_out: list[str] = field(default_factory=list)

    def take_three_legendary_actions(self) -> None:
        """For a format that has no place for the number."""
        if not self.legendary and any(entry.section == LEGENDARY for entry in self.entries):
            self.legendary = "It can take 3 legendary actions."
            self.left_out.append(f"the number of {LEGENDARY} (not in the file, so it is 3)")


@contextmanager
def or_skipped(source: Source, place: str, name: object) -> Iterator[None]:
    try:
        yield
    except (*MALFORMED, IndexError, ArithmeticError, RecursionError) as error:
        source.skip(place, reason(error, "it is not laid out as a monster is"), name)


def bonuses(listed: str) -> list[tuple[str, str]]:
    """From "Perception +4 (+1d6), Stealth +6". Not every list has its commas."""
    # Outside brackets, a comma parts two, and so does a capital after a bonus.
    parts = re.split(r"(?<=[0-9)])[,;.]? (?![^(]*\))(?=[A-Z])|[,;](?![^(]*\))", signs(listed))
    pairs = (re.split(r":? ?(?=[-+] ?[0-9]|(?<= )[0-9])|$", part, maxsplit=1) for part in parts)
    return [(name.strip(), bonus.strip(" .")) for name, bonus in pairs if is_said(name)]


def is_said(words: str) -> bool:
    return signs(words).strip().lower() not in fighting.NOTHING


def sheet(block: Block) -> FoundSheet:
    found = FoundSheet(block.place, text.line(block.name), npc=True, left_out=list(block.left_out))
    found.covers = {"skill", "save", "language", "attack"}
    if block.pathfinder:
        fighting.lacks(found, "its modifiers, saves and strikes (it seems to be for Pathfinder 2e)")
    modifiers = _scores(found, block.scores)
    _rank(found, block)
    for name, said in {"ac": block.ac, "hp": block.hp}.items():
        fighting.number(found, name, text.line(said))
        if not is_said(said):
            fighting.lacks(found, f"{fighting.NUMBERS[name]} (not in the file)")
    fighting.initiative(found, block.initiative, modifiers.get("dex", 0))
    for name in fighting.DEFENCES:
        fighting.defences(found, name, text.line(block.defences.get(name, "")))
    _training(found, block)
    _passive(found, block, modifiers.get("wis", 0))
    _languages(found, text.line(block.languages))
    _features(found, block)
    if is_said(block.condition_immunities):
        found.left_out.append(f"immunities to conditions: {block.condition_immunities}")
    if is_said(block.spells):
        features.read_spells(found, text.paragraphs(block.spells))
        found.left_out.append("spells")
    return found


def _scores(found: FoundSheet, scores: dict[str, str]) -> dict[str, int]:
    """Returns their modifiers."""
    modifiers = {}
    for ability, score in scores.items():
        if not re.fullmatch("[0-9]{1,3}", score):
            raise Unusable(f"its {ability}, '{score[:40]}', is not a score")
        found.vital.append(Sheet(scores={ability: int(score)}))
        modifiers[ability] = modifier_of(int(score))
    return modifiers


def _rank(found: FoundSheet, block: Block) -> None:
    cr = re.split(r" ?[(;,]", block.cr.translate(_FRACTIONS))[0]
    if is_said(cr):
        found.lines[f"CR {block.cr}"] = Sheet(cr=cr)
    elif is_said(block.level):
        found.lines[f"level {block.level}"] = Sheet(level=block.level)


class _Bonus(NamedTuple):
    number: str
    """Or all that was said, if it is not understood."""
    die: str = ""
    remark: str = ""


def _bonus(said: str) -> _Bonus:
    if not (found := _BONUS.fullmatch(signs(said))):
        return _Bonus(said)
    number, die, remark = found.groups("")
    return _Bonus(number.replace(" ", ""), die, remark)


def _training(found: FoundSheet, block: Block) -> None:
    for name, said in block.saves:
        bonus = _bonus(said)
        found.lines[f"{name} save {said}"] = Sheet(saves=[f"{name}={bonus.number}"])
        if besides := bonus.die or bonus.remark:
            found.left_out.append(f"part of its {name} save: {besides}")
    for name, said in block.skills:
        bonus = _bonus(said)
        found.lines[f"{name} {said}"] = Sheet(skills=[f"{name}={bonus.number}"])
        if bonus.die:
            found.lines[f"{name} +{bonus.die}"] = Sheet(expertise_dice=[f"{name}={bonus.die}"])
        elif bonus.remark:
            found.left_out.append(f"part of its {name}: {bonus.remark}")


def _passive(found: FoundSheet, block: Block, wisdom: int) -> None:
    """A sheet works its passive scores out, so one that is printed otherwise must be told."""
    printed = re.search(r"passive perception:? ([0-9]{1,3})", block.senses.lower())
    said = next((said for name, said in block.skills if name.lower() == "perception"), str(wisdom))
    bonus = _BONUS.fullmatch(signs(said))
    worked_out = 10 + int(bonus["number"].replace(" ", "")) if bonus and not bonus["die"] else None
    if printed and worked_out not in (None, int(printed[1])):
        found.left_out.append(f"passive Perception {printed[1]} (the sheet gives {worked_out})")


def _languages(found: FoundSheet, listed: str) -> None:
    for name in filter(is_said, map(str.strip, re.split("[,;]", listed))):
        if re.fullmatch(r"[^\d\s]+( [^\d\s]+)?", name) and "understand" not in listed.lower():
            found.lines[name] = Sheet(languages=[name])
        else:
            found.left_out.append(f"languages: {name}")


def _features(found: FoundSheet, block: Block) -> None:
    listed = [_feature(entry) for entry in block.entries]
    if opening := text.paragraphs(block.legendary):
        listed.append(Feature(features.LEGENDARY_ACTIONS, opening, ""))
    magical = features.has_magic_weapons(feature.text for feature in listed)
    for feature in (feature for feature in listed if feature.attack):
        attacks.read(found, feature.title, feature.text, magical)
    features.read(found, listed)


def _feature(entry: Entry) -> Feature:
    title, words = text.line(entry.title).rstrip(".:"), text.paragraphs(entry.text)
    legendary = entry.section in (LEGENDARY, "mythic actions")
    # With no field of its own, how many there are is the first of the list.
    if legendary and limits.legendary_actions(text.even(f"{title} {words}")):
        return Feature(features.LEGENDARY_ACTIONS, f"{title} {words}".strip(), "")
    attack = bool(title) and attacks.is_attack(words)
    listed_as = when(not attack, f"{title or words} ({entry.section})")
    return Feature(title, words, listed_as, int(legendary), attack=attack)
