"""An actor exported from Foundry VTT, or those of a world, of the a5e or the dnd5e system."""

import re
from collections.abc import Iterator
from typing import Any

from ledger.imports import jsons
from ledger.imports.foundry import (
    attacks,
    bonuses,
    cast,
    defences,
    documents,
    effects,
    feats,
    powers,
    world,
)
from ledger.imports.foundry.formulas import data_of, levels_of, values_of, whole, with_classes
from ledger.imports.jsons import at
from ledger.imports.sheets import FoundSheet
from ledger.imports.source import MALFORMED, Source, Unusable, parsed
from ledger.requests import Sheet
from ledger.rules.d20.sheet import proficiency_at

NAME = "Foundry actor"
_SKILLS = {
    "acr": "acrobatics", "ani": "animal handling", "arc": "arcana", "ath": "athletics",
    "cul": "culture", "dec": "deception", "eng": "engineering", "his": "history", "ins": "insight",
    "itm": "intimidation", "inv": "investigation", "med": "medicine", "nat": "nature",
    "prc": "perception", "prf": "performance", "per": "persuasion", "rel": "religion",
    "slt": "sleight of hand", "ste": "stealth", "sur": "survival",
}  # fmt: skip
_TOOLS = {"thief": "thieves' tools", "thieves tools": "thieves' tools"}
_JACK = "jack of all trades"
_NO_CREATURES = ("vehicle", "group", "encounter", "party")
_A_FEW = 20


def recognises(source: Source) -> bool:
    if world.holds(source, "actors"):
        return True
    return not source.path.is_dir() and any(map(_is_an_actor, _exported(source)))


def read(source: Source) -> Iterator[FoundSheet]:
    for place, actor in _actors(source):
        try:
            yield _sheet(place, actor)
        except Unusable as error:
            source.skip(place, error, at(actor, "name"))
        except (*MALFORMED, OverflowError):
            source.skip(place, "it is not an a5e or dnd5e actor", at(actor, "name"))


def _actors(source: Source) -> Iterator[tuple[str, Any]]:
    if world.holds(source, "actors"):
        return cast.joined(source, documents.in_world(source, "actors"))
    if source.document is None:
        return cast.joined(source, documents.in_file(source))
    return ((f"actor {n}", actor) for n, actor in enumerate(_exported(source), 1))


def _exported(source: Source) -> list[Any]:
    """Of a file with one on each line, as a world's or a pack's was before Foundry 11, a few."""
    if (document := source.document) is None and source.opening == "{":
        document = list(map(parsed, source.text.split("\n", _A_FEW)[:_A_FEW]))
    return [at(actor, "actor") or actor for actor in jsons.listed(document, "actors")]


def _is_an_actor(document: Any) -> bool:
    return isinstance(at(data_of(document), "abilities"), dict)


def _words(name: str) -> str:
    """From "deepSpeech" comes "deep speech"."""
    return re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower().strip()


def _sheet(place: str, actor: Any) -> FoundSheet:
    if actor.get("type") in _NO_CREATURES:
        raise Unusable(f"it is Foundry's record of a {actor['type']}, and no creature")
    sheet = FoundSheet(place, str(actor["name"] or ""), actor.get("type") == "npc")
    sheet.covers = {"skill", "double", "save", "tool", "language", "jack-of-all-trades"}
    system = at(actor, "_stats", "systemId") or at(actor, "flags", "exportSource", "system")
    if system not in (None, "dnd5e", "a5e"):
        sheet.left_out.append(f"whatever {system} keeps otherwise than dnd5e does")
    bonuses.drop_superseded(data_of(actor))
    effects.apply(sheet, actor)
    data, items = data_of(actor), actor.get("items") or []
    scores = _scores(sheet, data)
    rank, level = _rank(sheet, data, items)
    values = with_classes(values_of(actor, scores, rank, level), items)
    defences.read(sheet, actor, values)
    attacks.read(sheet, actor, values)
    powers.read(sheet, actor, values)
    attacks.read_spells(sheet, actor, values)
    _abilities(sheet, actor, scores)
    flags = [at(actor, "flags", system, "jackOfAllTrades") for system in ("dnd5e", "a5e")]
    jack = any(flags) or any(str(item.get("name")).lower() == _JACK for item in items)
    if jack:
        sheet.lines[_JACK] = Sheet(jack_of_all_trades=True)
    _skills(sheet, data.get("skills") or {}, jack)
    _tools(sheet, data, items)
    feats.read(sheet, actor)
    for name in _listed(data, "languages", "languages"):
        sheet.lines[name] = Sheet(languages=[name])
    names = {code: _SKILLS.get(code, code) for code in data.get("skills") or {}}
    bonuses.read(sheet, actor, values, names)
    bonuses.read_initiative(sheet, actor, values)
    return sheet


def _rank(sheet: FoundSheet, data: Any, items: list[Any]) -> tuple[float, int]:
    """What its proficiency bonus goes by, and its level."""
    level = sum(levels_of(item) for item in items if item.get("type") == "class")
    if sheet.npc and (cr := at(data, "details", "cr")) is not None:
        sheet.lines[f"CR {cr}"] = Sheet(cr=f"{float(cr):g}")
        if proficiency_at(level) > proficiency_at(float(cr)):
            sheet.left_out.append(f"the proficiency of its {level} levels, on checks and saves")
        return max(float(cr), level), level
    stored = at(data, "details", "level")  # Some migrations leave a mark in its place.
    if not level and not isinstance(stored, dict):
        level = int(stored or 0)
    if level:
        sheet.vital.append(Sheet(level=level))
    return level or 1, level


def _abilities(sheet: FoundSheet, actor: Any, scores: dict[str, int]) -> None:
    data = data_of(actor)
    in_all = at(actor, "flags", "dnd5e", "diamondSoul")
    in_all = in_all or at(data, "rolls", "ability", "save", "proficiency") == 1
    for ability, stored in data["abilities"].items():
        sheet.vital.append(Sheet(scores={ability: scores[ability]}))
        if in_all or float(stored.get("proficient") or at(stored, "save", "proficient") or 0):
            sheet.lines[f"{ability} save"] = Sheet(saves=[ability])


def _tools(sheet: FoundSheet, data: Any, items: list[Any]) -> None:
    for name in (_TOOLS.get(tool, tool) for tool in _listed(data, "tools", "toolProf")):
        sheet.lines[name] = Sheet(tools=[name])
    times = {code: at(tool, "value") for code, tool in (data.get("tools") or {}).items()}
    carried = (item for item in items if item.get("type") == "tool")
    times |= {item["name"]: data_of(item).get("proficient") for item in carried}
    for code in (code for code, count in times.items() if count in (1, 2)):
        name = _TOOLS.get(_words(code), _words(code)).replace("’", "'")
        sheet.lines[name] = Sheet(tools=[name], doubled=[name] if times[code] == 2 else [])


def _scores(sheet: FoundSheet, data: Any) -> dict[str, int]:
    """a5e keeps what a background or a feat adds to a score apart from the score."""
    stored = {ability: int(score["value"]) for ability, score in data["abilities"].items()}
    scores = dict(stored)
    for bonus in (at(data, "bonuses", "abilities") or {}).values():
        context = at(bonus, "context") or {}
        abilities = context.get("abilities") if "base" in (context.get("types") or []) else []
        for ability in (ability for ability in stored if ability in (abilities or [])):
            trained = at(data, "abilities", ability, "save", "proficient")
            try:
                if trained or not context.get("requiresProficiency"):
                    scores[ability] += whole({"original": stored[ability]}, bonus.get("formula"))
            except Unusable as error:
                sheet.left_out.append(f"a bonus to its {ability} ({error})")
    return scores


def _skills(sheet: FoundSheet, skills: dict[str, Any], jack: bool) -> None:
    sheet.knows = {_SKILLS.get(code, code) for code in skills}
    for code, skill in skills.items():
        name = _SKILLS.get(code, code)
        # In a5e, `value` is not the proficiency.
        times = float(skill["proficient"] if "expertiseDice" in skill else skill.get("value") or 0)
        if times >= 1:
            sheet.lines[name] = Sheet(skills=[name])
        if times >= 2:
            sheet.lines[f"{name} doubled"] = Sheet(doubled=[name])
        if 0 < times < 1 and not jack:
            sheet.left_out.append(f"half proficiency in {name}")
        if "expertiseDice" in skill:
            sheet.covers |= {"expertise-die", "specialty"}
        if steps := int(skill.get("expertiseDice") or 0):
            sheet.lines[f"{name} expertise"] = Sheet(expertise_dice=[f"{name}=d{2 + 2 * steps}"])
        for specialty in map(_words, skill.get("specialties") or []):
            sheet.lines[f"{name} ({specialty})"] = Sheet(specialties=[f"{name}:{specialty}"])


def _listed(data: Any, name: str, trait: str) -> list[str]:
    """Each system, and each version of dnd5e, keeps these somewhere else."""
    own = [code for code, stored in (data.get(name) or {}).items() if at(stored, "value")]
    own += (at(data, "proficiencies", name) or []) + (at(data, "traits", trait, "value") or [])
    own += (at(data, "traits", trait, "custom") or "").split(";")
    return [_words(code) for code in own if code.strip()]
