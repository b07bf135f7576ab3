"""A bestiary in 5etools' format: the site's own, a homebrew file, or one creature's JSON."""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from ledger.imports import jsons
from ledger.imports.jsons import said
from ledger.imports.prose.saves import ABILITIES
from ledger.imports.sheets import FoundSheet
from ledger.imports.source import Source
from ledger.imports.statblocks import printed
from ledger.imports.statblocks.copies import Bestiary
from ledger.imports.statblocks.printed import Block, Entry
from ledger.rules.d20.sheet import modifier_of, proficiency_at
from ledger.words import when

NAME = "5etools"
_SECTIONS = {
    "trait": "traits", "action": "actions", "bonus": "bonus actions", "reaction": "reactions",
    "legendary": printed.LEGENDARY, "mythic": "mythic actions",
}  # fmt: skip
_DEFENCES = {"resistances": "resist", "immunities": "immune", "vulnerabilities": "vulnerable"}
_ELSEWHERE = {
    "variant": "its variants", "_versions": "its other versions",
    "legendaryGroup": "its lair actions and regional effects",
}  # fmt: skip
_TAG = re.compile(r"\{@(\w+) ?([^{}]*)\}")
_PHRASES = {
    "h": "Hit: ", "m": "Miss: ", "hom": "Hit or Miss: ", "actSaveSuccess": "Success:",
    "actSaveSuccessOrFail": "Failure or Success:", "actTrigger": "Trigger:",
    "actResponse": "Response:", "hitYourSpellAttack": "your spell attack modifier",
    "dcYourSpellSave": "your spell save DC",
}  # fmt: skip
_FIRST_IS_SHOWN = {"filter", "book", "adventure", "link", "color", "footnote", "5etools"}


def recognises(source: Source) -> bool:
    monsters = _monsters(source)
    return jsons.any_has(monsters, "hp", "ac", "str", "size") or jsons.any_has(monsters, "_copy")


def read(source: Source) -> Iterator[FoundSheet]:
    monsters = _monsters(source)
    bestiary = Bestiary(source, monsters)
    for n, monster in enumerate(monsters, 1):
        place, name = jsons.place(n, monster)
        with printed.or_skipped(source, place, name):
            left_out: list[str] = []
            block = _block(place, bestiary.whole(monster, left_out))
            block.left_out += left_out
            yield printed.sheet(block)


def _monsters(source: Source) -> list[Any]:
    return jsons.listed(source.document, "monster")


def _block(place: str, monster: Any) -> Block:
    cr, hp = monster.get("cr"), monster.get("hp") or {}
    scores = {ability: monster.get(ability) for ability in printed.ABILITIES}
    block = Block(
        place, monster["name"],
        {ability: _special(score) for ability, score in scores.items() if score is not None},
        cr=said(cr["cr"] if isinstance(cr, dict) else cr), level=said(monster.get("level")),
        ac=", ".join(map(_armour, _list(monster.get("ac")))),
        hp=_special(hp.get("average", hp) if hp and isinstance(hp, dict) else hp or ""),
        saves=_bonuses(monster.get("save")), skills=_bonuses(monster.get("skill")),
        defences={name: _guards(monster.get(field), field) for name, field in _DEFENCES.items()},
        condition_immunities=_guards(monster.get("conditionImmune"), "conditionImmune"),
        languages=", ".join(map(_shown, _list(monster.get("languages")))),
        senses=f"passive perception {monster.get('passive')}",
        left_out=[what for field, what in _ELSEWHERE.items() if monster.get(field)],
    )  # fmt: skip
    _initiative(block, monster.get("initiative"))
    for field, section in _SECTIONS.items():
        for entry in monster.get(field) or []:
            title = _shown(entry.get("name") or "")
            block.entries.append(Entry(section, title, _text(entry, titled=False)))
    for casting in monster.get("spellcasting") or []:
        block.spells += _spells(casting)
    if monster.get("legendary"):
        most, in_lair = monster.get("legendaryActions", 3), monster.get("legendaryActionsLair")
        block.legendary = _text(monster.get("legendaryHeader") or [])
        block.legendary += (
            f"\nLegendary Action Uses: {most}{when(in_lair, f' ({in_lair} in Lair)')}."
        )
    return block


def _list(value: Any) -> list[Any]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def _special(value: Any) -> str:
    return _shown(said(value["special"] if isinstance(value, dict) else value))


def _armour(armour: Any) -> str:
    if not isinstance(armour, dict) or "special" in armour:
        return _special(armour)
    return _shown(f"{armour['ac']} {armour.get('condition') or ''}").strip()


def _bonuses(bonuses: Any) -> list[tuple[str, str]]:
    pairs = (bonuses or {}).items()
    return [(_shown(name), str(bonus)[:60]) for name, bonus in pairs]


def _guards(listed: Any, field: str) -> str:
    """As printed: "cold; piercing, slashing from nonmagical attacks"."""
    groups = []
    for each in _list(listed):
        if isinstance(each, dict) and "special" not in each:
            inner = _guards(each[field], field).replace(";", ",")
            each = f"{each.get('preNote') or ''} {inner} {each.get('note') or ''}".strip()
        groups.append(_special(each))
    return "; ".join(groups)


def _initiative(block: Block, initiative: Any) -> None:
    """It may be given as so many times the proficiency bonus."""
    if not isinstance(initiative, dict):
        block.initiative = said(initiative)
        return
    block.initiative = said(initiative.get("initiative"))
    if not block.initiative and initiative.get("proficiency") and block.cr[:1].isdecimal():
        proficiency = proficiency_at(Fraction(block.cr)) * initiative["proficiency"]
        block.initiative = str(modifier_of(int(block.scores["dex"])) + proficiency)
    if mode := initiative.get("advantageMode"):
        block.left_out.append(f"{when(mode == 'dis', 'dis')}advantage on initiative")


def _spells(casting: Any) -> str:
    """Its slots and daily uses, as they are printed."""
    lines = [_text(casting.get("headerEntries") or []) or "spells"]
    for level, known in (casting.get("spells") or {}).items():
        slots = known.get("slots")
        if slots and known.get("lower"):  # A warlock's, which are for the lower levels too.
            lines.append(f"({slots} {level}th-level slots)")
        elif slots:
            lines.append(f"{level}th level ({slots} slots)")
    for uses, spells in (casting.get("daily") or {}).items():
        each = when(uses.endswith("e"), " each")
        lines.append(f"{uses.rstrip('e')}/day{each}: {', '.join(map(_text, spells))}")
    return "\n".join(lines) + "\n"


def _text(entry: Any, titled: bool = True) -> str:
    """An entry is a text, a list of entries, or something with a name and entries of its own."""
    if isinstance(entry, list):
        return "\n".join(map(_text, entry))
    if not isinstance(entry, dict):
        return _shown(said(entry))
    if entry.get("type") == "attack":
        aim, hit = _text(entry["attackEntries"]), _text(entry["hitEntries"])
        return f"{_attack(entry['attackType'].lower())} Attack: {aim} Hit: {hit}"
    title = _shown(entry.get("name") or "").rstrip(".:") if titled else ""
    inside = entry.get("entries") or entry.get("items") or entry.get("entry") or ""
    return when(title, f"{title}. ") + _text(inside)


def _shown(words: str) -> str:
    """With each {@tag} as the site shows it. Tags may hold tags."""
    for _ in range(5):
        words = _TAG.sub(lambda found: _tag(found[1], found[2].split("|")), words)
    return words


def _tag(tag: str, parts: list[str]) -> str:
    first, second, third = (*parts, "", "")[:3]
    match tag:
        case "atk" | "atkr":
            return f"{_attack(first)} Attack{when(tag == 'atkr', ' Roll')}:"
        case "hit" | "d20":
            return second or when(first[:1].isdecimal(), "+") + first
        case "damage" | "dice":
            return first if re.fullmatch(r"[-+ 0-9d]*d[-+ 0-9d]*", first) else second or first
        case "quickref":
            return parts[4] if len(parts) > 4 else first
        case "dc":
            return f"DC {second or first}"
        case "recharge":
            return f"(Recharge {first or 6}{when(first not in ('', '6'), '-6')})"
        case "actSave":
            return f"{next((name for name in ABILITIES if name[:3] == first), first)} Saving Throw:"
        case "actSaveFail" | "actSaveFailBy":
            return {"": "Failure:", "1": "First Failure:"}.get(first, f"Failure {first}:")
    return _PHRASES.get(tag) or (first if tag in _FIRST_IS_SHOWN else third or first)


def _attack(codes: str) -> str:
    """From "mw,rw" comes "Melee or Ranged Weapon"."""
    reaches = [reach for reach in ("Melee", "Ranged") if reach[0].lower() in codes]
    means = [kind for kind in ("Weapon", "Spell") if kind[0].lower() in codes]
    return f"{' or '.join(reaches)} {' or '.join(means)}".strip()
