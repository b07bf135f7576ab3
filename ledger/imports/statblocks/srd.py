"""Monsters as 5e-bits/5e-database keeps them, and as its API gives them."""

from collections.abc import Iterator
from typing import Any

from ledger.imports import fighting, jsons
from ledger.imports.jsons import said
from ledger.imports.prose.saves import ABILITIES
from ledger.imports.sheets import FoundSheet
from ledger.imports.source import Source
from ledger.imports.statblocks import printed
from ledger.imports.statblocks.printed import Block, Entry
from ledger.words import when

NAME = "5e SRD JSON"


def recognises(source: Source) -> bool:
    return jsons.any_has(_monsters(source), "hit_points", "strength", "proficiencies")


def read(source: Source) -> Iterator[FoundSheet]:
    for n, monster in enumerate(_monsters(source), 1):
        place, name = jsons.place(n, monster)
        with printed.or_skipped(source, place, name):
            yield printed.sheet(_block(place, monster))


def _monsters(source: Source) -> list[Any]:
    return jsons.listed(source.document, "results", "monsters")


def _block(place: str, monster: Any) -> Block:
    block = Block(
        place, monster["name"], {ability[:3]: said(monster[ability]) for ability in ABILITIES},
        cr=said(monster.get("challenge_rating")), ac=_armour(monster.get("armor_class")),
        hp=said(monster.get("hit_points")), initiative=said(monster.get("initiative")),
        defences={name: _names(monster.get(f"damage_{name}")) for name in fighting.DEFENCES},
        condition_immunities=_names(monster.get("condition_immunities")).replace(";", ","),
        languages=said(monster.get("languages")), legendary=said(monster.get("legendary_desc")),
        senses=f"passive perception {(monster.get('senses') or {}).get('passive_perception')}",
    )  # fmt: skip
    for trained in monster.get("proficiencies") or []:
        kind, _, name = trained["proficiency"]["name"].partition(": ")
        listed = block.skills if kind == "Skill" else block.saves
        listed.append((name, said(trained["value"])))
    for field, section in printed.SECTIONS.items():
        for entry in monster.get(field) or []:
            title = entry["name"] + when("(" not in entry["name"], _usage(entry.get("usage")))
            block.entries.append(Entry(section, title, said(entry.get("desc")) + _daily(entry)))
    block.take_three_legendary_actions()
    return block


def _names(listed: Any) -> str:
    return "; ".join(each if isinstance(each, str) else each["name"] for each in listed or [])


def _armour(classes: Any) -> str:
    """The first is the one that it usually has. Old files have only a number."""
    if not isinstance(classes, list):
        return said(classes)
    causes = (each.get("spell") or each.get("condition") or each for each in classes)
    return ", ".join(
        f"{said(each['value'])} ({cause.get('name') or cause.get('desc') or cause.get('type')})"
        for each, cause in zip(classes, causes, strict=True)
    )


def _usage(usage: Any) -> str:
    """As a stat block prints it after the name."""
    match usage:
        case None:
            return ""
        case {"type": "per day", "times": times}:
            in_lair = said(usage.get("times_in_lair"))
            return f" ({said(times)}/Day{when(in_lair, f', or {in_lair}/Day in Lair')})"
        case {"type": "recharge on roll", "min_value": least}:
            return f" (Recharge {said(least)}{when(least != 6, '-6')})"
        case {"type": "recharge after rest", "rest_types": rests}:
            return f" (Recharges after a {' or '.join(sorted(rests, reverse=True))} Rest)"
    return f" ({usage['type']})"


def _daily(entry: Any) -> str:
    """The 2024 file has its spells as data only."""
    if "/day" in said(entry.get("desc")).lower():
        return ""
    spells = (entry.get("spellcasting") or {}).get("spells") or []
    uses = ((spell["name"], (spell.get("usage") or {}).get("times")) for spell in spells)
    return "".join(f"\n{said(times)}/day: {name}" for name, times in uses if times)
