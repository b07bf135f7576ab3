"""Stat blocks as Obsidian's Fantasy Statblocks keeps them: one note, or a folder of them."""

import re
from collections.abc import Iterator
from typing import Any

from ledger.errors import Refused
from ledger.imports import fighting
from ledger.imports.foundry import world
from ledger.imports.prose import features, limits
from ledger.imports.prose.features import Feature
from ledger.imports.sheets import FoundSheet
from ledger.imports.source import Source, Unusable
from ledger.imports.statblocks import notes
from ledger.imports.statblocks.notes import words
from ledger.requests import Sheet
from ledger.words import signs, when

NAME = "Markdown stat block"
_ABILITIES = ("str", "dex", "con", "int", "wis", "cha")


def recognises(source: Source) -> bool:
    if world.holds(source, "actors"):
        return False
    return source.path.is_dir() or any(notes.blocks(source.text))


def read(source: Source) -> Iterator[FoundSheet]:
    found = False
    for name, text in _notes(source):
        for line, block in notes.blocks(text):
            found, place = True, f"{name}, line {line}"
            title = name.rpartition("/")[2][:-3]
            try:
                yield _sheet(place, notes.load(block, line), title)
            except Unusable as error:
                source.skip(place, error, notes.name_in(block) or title)
    if not found and not source.skipped:
        raise source.refusal("has no .md note with `statblock: true` or a `statblock` fence.")


def _notes(source: Source) -> Iterator[tuple[str, str]]:
    if not source.path.is_dir():
        yield source.path.name, source.text
    for path in sorted(source.path.rglob("*.[mM][dD]")):
        inside = path.relative_to(source.path)
        # Obsidian keeps deleted notes in .trash.
        if path.is_file() and not any(part.startswith(".") for part in inside.parts):
            try:
                yield inside.as_posix(), Source(path).text
            except Refused as refusal:
                source.skip(inside.as_posix(), refusal)


def _sheet(place: str, block: dict[str, Any], title: str) -> FoundSheet:
    said = {name: words(value) for name, value in block.items()}
    said = {
        name: text for name, text in said.items() if signs(text).lower() not in fighting.NOTHING
    }
    sheet = FoundSheet(place, said.get("name", title), npc=True)
    sheet.covers = {"skill", "save", "language", "attack"}
    _check_usable(sheet, said)
    _numbers(sheet, said)
    for name, bonus in _pairs(block.get("skillsaves")):
        sheet.lines[f"{name} {bonus}"] = Sheet(skills=[f"{name}={bonus}"])
    for name, bonus in _pairs(block.get("saves")):
        sheet.lines[f"{name} save {bonus}"] = Sheet(saves=[f"{name}={bonus}"])
    _languages(sheet, said.get("languages", ""))
    _features(sheet, block, [field for field in said if field.endswith(("actions", "traits"))])
    if conditions := said.get("condition_immunities"):
        sheet.left_out.append(f"immunities to conditions: {conditions}")
    if "spells" in said:
        spells = block["spells"] if isinstance(block["spells"], list) else [block["spells"]]
        features.read_spells(sheet, "\n".join(map(_spell_line, spells)))
        sheet.left_out.append("spells")
    return sheet


def _check_usable(sheet: FoundSheet, said: dict[str, str]) -> None:
    if base := next(
        (said[field] for field in ("monster", "creature", "extends") if field in said), ""
    ):
        if "stats" not in said:
            raise Unusable(f"its scores are those of {base}, in the plugin's bestiary")
        sheet.left_out.append(f"whatever it takes from {base}")
    if not said.keys() & {"stats", "ac", "hp"}:
        raise Unusable("it has no stats, ac or hp")


def _numbers(sheet: FoundSheet, said: dict[str, str]) -> None:
    if "stats" in said:
        if not re.fullmatch(r"[0-9]{1,3}(, ?[0-9]{1,3}){5}", said["stats"]):
            raise Unusable(f"its stats, '{said['stats'][:60]}', are not six scores")
        scores = zip(_ABILITIES, said["stats"].split(","), strict=True)
        sheet.vital += [Sheet(scores={ability: int(score)}) for ability, score in scores]
    if cr := said.get("cr"):
        sheet.lines[f"CR {cr}"] = Sheet(cr=cr.partition(" (")[0])
    elif level := said.get("level"):
        sheet.lines[f"level {level}"] = Sheet(level=level)
    for field in fighting.NUMBERS:
        fighting.number(sheet, field, said.get(field, ""))
    for field in fighting.DEFENCES:
        fighting.defences(sheet, field, said.get(f"damage_{field}", ""))


def _features(sheet: FoundSheet, block: dict[str, Any], fields: list[str]) -> None:
    found = [_feature(field, *pair) for field in fields for pair in _pairs(block[field])]
    if opening := words(block.get("legendary_description")):
        found.append(Feature(features.LEGENDARY_ACTIONS, opening, ""))
    magical = features.has_magic_weapons(feature.text for feature in found)
    for feature in (feature for feature in found if feature.attack):
        fighting.printed_attack(sheet, feature.title, feature.text, magical)
    features.read(sheet, found)


def _feature(field: str, name: str, text: str) -> Feature:
    legendary = field in ("legendary_actions", "mythic_actions")
    # With no field of its own, how many there are is the first of the list.
    if legendary and limits.legendary_actions(features.even(f"{name} {text}")):
        return Feature(features.LEGENDARY_ACTIONS, f"{name} {text}".strip(), "")
    # Spellcasting has its "+5 to hit with spell attacks".
    aimed = re.search(r"\d\)? to hit(?! with spell)|Hit:", text)
    attack = bool(aimed or fighting.ATTACK.search(text.lower()))
    listed_as = when(not attack, f"{name or text} ({field.replace('_', ' ')})")
    return Feature(name.rstrip("."), text, listed_as, int(legendary), attack=attack)


def _spell_line(line: object) -> str:
    if isinstance(line, dict):
        return "\n".join(f"{words(level)}: {words(spells)}" for level, spells in line.items())
    return words(line)


def _pairs(value: object) -> Iterator[tuple[str, str]]:
    """The plugin takes `{name, desc}`, `[name, desc]` and `{name: desc}`."""
    for pair in value if isinstance(value, list) else [value]:
        if isinstance(pair, dict) and pair.keys() & {"name", "desc"}:
            yield words(pair.get("name")), words(pair.get("desc"))
        elif isinstance(pair, dict):
            yield from ((words(name), words(text)) for name, text in pair.items())
        elif isinstance(pair, list) and pair:
            yield words(pair[0]), words(pair[1:])
        elif signs(words(pair)).lower() not in fighting.NOTHING:
            yield words(pair), ""


def _languages(sheet: FoundSheet, text: str) -> None:
    for name in filter(None, map(str.strip, re.split("[,;]", text))):
        if re.fullmatch(r"[^\d\s]+( [^\d\s]+)?", name) and "understand" not in text.lower():
            sheet.lines[name] = Sheet(languages=[name])
        else:
            sheet.left_out.append(f"languages: {name}")
