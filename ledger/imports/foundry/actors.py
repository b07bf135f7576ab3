"""An actor exported from Foundry VTT, or those of a world, of the a5e or the dnd5e system."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ledger.errors import uses
from ledger.imports.foundry import attacks, cast, defences, feats, powers, world
from ledger.imports.foundry.chat import at
from ledger.imports.foundry.formulas import data_of, values_of, whole
from ledger.imports.sheets import FoundSheet
from ledger.imports.source import Source, Unusable
from ledger.requests import Sheet
from ledger.words import listed

NAME = "Foundry actor"
_SKILLS = {
    "acr": "acrobatics", "ani": "animal handling", "arc": "arcana", "ath": "athletics",
    "cul": "culture", "dec": "deception", "eng": "engineering", "his": "history", "ins": "insight",
    "itm": "intimidation", "inv": "investigation", "med": "medicine", "nat": "nature",
    "prc": "perception", "prf": "performance", "per": "persuasion", "rel": "religion",
    "slt": "sleight of hand", "ste": "stealth", "sur": "survival",
}  # fmt: skip
_TOOLS = {"thief": "thieves' tools", "thieves tools": "thieves' tools"}
_A5E_ATTACKS = ("meleeWeaponAttack", "rangedWeaponAttack", "meleeSpellAttack", "rangedSpellAttack")
_JACK = "jack of all trades"


def recognises(source: Source) -> bool:
    return world.holds(source, "actors") or source.opening in ("{", "[")


def read(source: Source) -> Iterator[FoundSheet]:
    for place, actor in (cast.in_world if world.holds(source, "actors") else _exported)(source):
        try:
            yield _sheet(place, actor)
        except Unusable as error:
            source.skip(place, error, at(actor, "name"))
        except (TypeError, AttributeError, KeyError, ValueError, OverflowError):
            source.skip(place, "it is not an a5e or dnd5e actor", at(actor, "name"))


def _exported(source: Source) -> Iterator[tuple[str, Any]]:
    try:
        document = json.loads(source.text)
    except ValueError as error:
        raise source.refusal(
            f"is not one JSON document ({error}).",
            "For chat messages, use {import_rolls}.",
            **uses("import_rolls"),
        ) from None
    actors = [
        at(actor, "actor") or actor
        for actor in (document if isinstance(document, list) else [document])
    ]
    if not any(at(data_of(actor), "abilities") for actor in actors):
        raise source.refusal("holds no actor with abilities. Use Export Data on the actor.")
    return ((f"actor {n}", actor) for n, actor in enumerate(actors, 1))


def _words(name: str) -> str:
    return re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower().strip()


def _sheet(place: str, actor: Any) -> FoundSheet:
    data, items = data_of(actor), actor.get("items") or []
    sheet = FoundSheet(place, str(actor["name"] or ""), actor.get("type") == "npc")
    sheet.covers = {"skill", "double", "save", "tool", "language", "jack-of-all-trades"}
    rank = _rank(sheet, data, items)
    scores = _scores(sheet, data)
    values = values_of(scores, rank)
    defences.read(sheet, actor, values)
    attacks.read(sheet, actor, values)
    powers.read(sheet, actor, values)
    _abilities(sheet, data["abilities"], scores)
    flags = [at(actor, "flags", system, "jackOfAllTrades") for system in ("dnd5e", "a5e")]
    jack = any(flags) or any(str(item.get("name")).lower() == _JACK for item in items)
    if jack:
        sheet.lines[_JACK] = Sheet(jack_of_all_trades=True)
    _skills(sheet, data.get("skills") or {}, jack)
    _tools(sheet, data, items)
    feats.read(sheet, actor)
    for name in _listed(data, "languages", "languages"):
        sheet.lines[name] = Sheet(languages=[name])
    _leave_out_bonuses(sheet, actor, items)
    return sheet


def _rank(sheet: FoundSheet, data: Any, items: list[Any]) -> float:
    """The challenge rating, or else the level."""
    classes = [data_of(item) for item in items if item.get("type") == "class"]
    level = sum(int(held.get("levels") or held.get("classLevels") or 0) for held in classes)
    if sheet.npc and (cr := at(data, "details", "cr")) is not None:
        sheet.lines[f"CR {cr}"] = Sheet(cr=f"{float(cr):g}")
        return float(cr)
    if level := level or at(data, "details", "level"):
        sheet.vital.append(Sheet(level=int(level)))
    return float(level or 1)


def _abilities(sheet: FoundSheet, abilities: dict[str, Any], scores: dict[str, int]) -> None:
    for ability, stored in abilities.items():
        sheet.vital.append(Sheet(scores={ability: scores[ability]}))
        if float(stored.get("proficient") or at(stored, "save", "proficient") or 0):
            sheet.lines[f"{ability} save"] = Sheet(saves=[ability])
        extras = [
            at(stored, kind, "bonus") or at(stored, "bonuses", kind) for kind in ("check", "save")
        ]
        if any(extras + [at(stored, kind, "expertiseDice") for kind in ("check", "save")]):
            sheet.left_out.append(f"a bonus or expertise die on {ability} checks or saves")


def _tools(sheet: FoundSheet, data: Any, items: list[Any]) -> None:
    for name in (_TOOLS.get(tool, tool) for tool in _listed(data, "tools", "toolProf")):
        sheet.lines[name] = Sheet(tools=[name])
    times = {code: at(tool, "value") for code, tool in (data.get("tools") or {}).items()}
    carried = (item for item in items if item.get("type") == "tool")
    times |= {item["name"]: data_of(item).get("proficient") for item in carried}
    for code in (code for code, count in times.items() if count in (1, 2)):
        name = _TOOLS.get(_words(code), _words(code)).replace("’", "'")
        sheet.lines[name] = Sheet(tools=[name], doubled=[name] if times[code] == 2 else [])


def _leave_out_bonuses(sheet: FoundSheet, actor: Any, items: list[Any]) -> None:
    for group in ("skills", "attacks", "damage", "initiative", *_A5E_ATTACKS):
        bonus = at(data_of(actor), "bonuses", group)
        if any(bonus.values()) if isinstance(bonus, dict) else bonus:
            sheet.left_out.append(f"a bonus to all {_words(group)}")
    effects = [effect for holder in (actor, *items) for effect in holder.get("effects") or []]
    names = dict.fromkeys(str(effect.get("name") or effect.get("label")) for effect in effects)
    sheet.left_out += [
        f"the effect {name}" for name in names if name.lower() not in (_JACK, *sheet.feats)
    ]


def _scores(sheet: FoundSheet, data: Any) -> dict[str, int]:
    """a5e keeps what a background or a feat adds to a score apart from the score."""
    stored = {ability: int(score["value"]) for ability, score in data["abilities"].items()}
    scores = dict(stored)
    for bonus in filter(None, (at(data, "bonuses", "abilities") or {}).values()):
        if not isinstance(bonus, dict):
            sheet.left_out.append("a bonus to all abilities")
            continue
        abilities = [name for name in stored if name in (at(bonus, "context", "abilities") or [])]
        if at(bonus, "context", "requiresProficiency"):
            abilities = [
                ability
                for ability in abilities
                if at(data, "abilities", ability, "save", "proficient")
            ]
        kinds, formula = set(at(bonus, "context", "types") or []), bonus.get("formula")
        if "base" in kinds:
            with suppress(Unusable):
                scores |= {
                    ability: whole({"original": stored[ability]}, scores[ability], formula)
                    for ability in abilities
                }
                kinds.remove("base")
        if formula and abilities and kinds:
            what = listed("scores" if kind == "base" else f"{kind}s" for kind in sorted(kinds))
            sheet.left_out.append(f"a bonus of {formula} to {listed(abilities)} {what}")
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
        if any((skill.get("bonuses") or {}).values()) or int(skill.get("minRoll") or 1) > 1:
            sheet.left_out.append(f"a bonus or minimum roll on {name}")


def _listed(data: Any, name: str, trait: str) -> list[str]:
    """Each system, and each version of dnd5e, keeps these somewhere else."""
    own = [code for code, stored in (data.get(name) or {}).items() if at(stored, "value")]
    own += (at(data, "proficiencies", name) or []) + (at(data, "traits", trait, "value") or [])
    own += (at(data, "traits", trait, "custom") or "").split(";")
    return [_words(code) for code in own if code.strip()]
