"""Stat blocks as Obsidian's Fantasy Statblocks keeps them: one note, or a folder of them."""

import re
from collections.abc import Iterator
from typing import Any

from ledger.errors import Refused
from ledger.imports import fighting
from ledger.imports.foundry import world
from ledger.imports.sheets import FoundSheet
from ledger.imports.source import Source, Unusable
from ledger.imports.statblocks import notes
from ledger.imports.statblocks.notes import words
from ledger.requests import Sheet
from ledger.words import signs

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
            try:
                yield _sheet(place, notes.load(block, line), name.rpartition("/")[2][:-3])
            except Unusable as error:
                source.skip(place, error)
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
    for field in (field for field in said if field.endswith(("actions", "traits"))):
        _actions(sheet, field, block[field])
    if conditions := said.get("condition_immunities"):
        sheet.left_out.append(f"immunities to conditions: {conditions}")
    if "spells" in said:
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


def _actions(sheet: FoundSheet, field: str, actions: object) -> None:
    for name, text in _pairs(actions):
        if fighting.ATTACK.search(text.lower()) or re.search(r"\d\)? to hit|Hit:", text):
            fighting.printed_attack(sheet, name.rstrip("."), text)
        else:
            sheet.left_out.append(f"{name or text} ({field.replace('_', ' ')})")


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
