"""Open5e's monsters: from either version of its API, or from the data files behind them."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ledger.imports import fighting, jsons
from ledger.imports.jsons import said
from ledger.imports.prose.saves import ABILITIES
from ledger.imports.sheets import FoundSheet
from ledger.imports.source import Source
from ledger.imports.statblocks import printed
from ledger.imports.statblocks.printed import Block, Entry
from ledger.rules.d20.sheet import modifier_of
from ledger.words import when

NAME = "Open5e"
_KEPT_APART = {"actions": "CreatureAction.json", "traits": "CreatureTrait.json"}


def recognises(source: Source) -> bool:
    monsters = _monsters(source)
    scores = ("strength", "ability_scores", "ability_score_strength")
    return any(jsons.any_has(monsters, "hit_points", "armor_class", score) for score in scores)


def read(source: Source) -> Iterator[FoundSheet]:
    monsters = _monsters(source)
    if jsons.any_has(monsters, "ability_score_strength"):
        _join_parts(source, monsters)
    for n, monster in enumerate(monsters, 1):
        place, name = jsons.place(n, monster)
        with printed.or_skipped(source, place, name):
            block_of = _of_version_1 if "strength" in monster else _of_version_2
            yield printed.sheet(block_of(place, monster))
    if isinstance(page := source.document, dict) and page.get("next"):
        source.warnings.append(
            f"This is one page of {page.get('count')} monsters. Save the others, and import each."
        )


def _monsters(source: Source) -> list[Any]:
    """In a data file, each is the `fields` of a record."""
    records = jsons.listed(source.document, "results")
    return [
        record["fields"] | {"key": record.get("pk")}
        if isinstance(record, dict) and isinstance(record.get("fields"), dict)
        else record
        for record in records
    ]


def _join_parts(source: Source, monsters: list[Any]) -> None:
    for field, name in _KEPT_APART.items():
        beside, parts = source.path.with_name(name), defaultdict(list)
        if not beside.is_file():
            raise source.refusal(
                f"has no {field}: Open5e keeps them in {name}. Put that file beside it."
            )
        for part in _monsters(Source(beside)):
            if isinstance(part, dict):
                parts[str(part.get("parent"))].append(part)
        for monster in (monster for monster in monsters if isinstance(monster, dict)):
            monster[field] = parts[str(monster.get("key"))]


def _block(place: str, monster: Any) -> Block:
    """What both versions have alike."""
    cr = monster.get("challenge_rating", monster.get("challenge_rating_decimal"))
    armour = said(monster.get("armor_desc") or monster.get("armor_detail"))
    return Block(
        place, monster["name"], cr=said(float(cr) if "." in str(cr) else cr),
        ac=said(monster["armor_class"]) + when(armour, f" ({armour.strip('()')})"),
        hp=said(monster["hit_points"]), initiative=said(monster.get("initiative_bonus")),
    )  # fmt: skip


def _numbers(bonuses: dict[str, Any]) -> list[tuple[str, str]]:
    given = ((name, bonus) for name, bonus in bonuses.items() if bonus is not None)
    return [(name.replace("_", " "), said(bonus)) for name, bonus in given]


def _of_version_1(place: str, monster: Any) -> Block:
    def part(field: str) -> Any:
        return monster.get(field) or json.loads(monster.get(f"{field}_json") or "null")

    block = _block(place, monster)
    block.scores = {ability[:3]: said(monster[ability]) for ability in ABILITIES}
    block.saves = _numbers({ability: monster.get(f"{ability}_save") for ability in ABILITIES})
    block.skills = _numbers(part("skills") or {})
    block.defences = {name: said(monster.get(f"damage_{name}")) for name in fighting.DEFENCES}
    block.condition_immunities = said(monster.get("condition_immunities"))
    block.languages, block.senses = said(monster.get("languages")), said(monster.get("senses"))
    block.legendary = said(monster.get("legendary_desc"))
    for field, section in printed.SECTIONS.items():
        entries = part(field) or []
        block.entries += [Entry(section, each["name"], said(each.get("desc"))) for each in entries]
    return block


def _of_version_2(place: str, monster: Any) -> Block:
    def group(field: str, prefix: str) -> dict[str, Any]:
        """The API gathers what a data file has under one prefix."""
        own = (name for name in monster if name.startswith(prefix))
        return monster.get(field) or {name.removeprefix(prefix): monster[name] for name in own}

    block, scores = _block(place, monster), group("ability_scores", "ability_score_")
    block.scores = {ability[:3]: said(scores[ability]) for ability in ABILITIES}
    # The 2024 monsters have a save for every ability, trained or not.
    saves = _numbers(group("saving_throws", "saving_throw_"))
    block.saves = [
        (name, bonus) for name, bonus in saves if int(bonus) != modifier_of(int(scores[name]))
    ]
    block.skills = _numbers(group("skill_bonuses", "skill_bonus_"))
    guards = monster.get("resistances_and_immunities") or monster
    block.defences = {name: _shown(guards, f"damage_{name}") for name in fighting.DEFENCES}
    block.condition_immunities = _shown(guards, "condition_immunities")
    spoken = monster.get("languages")
    block.languages = said(
        spoken["as_string"] if isinstance(spoken, dict) else monster.get("languages_desc")
    )
    block.senses = f"passive perception {monster.get('passive_perception')}"
    block.entries = [Entry("traits", each["name"], each["desc"]) for each in monster["traits"]]
    block.entries += map(_action, monster["actions"])
    block.take_three_legendary_actions()
    return block


def _shown(guards: Any, field: str) -> str:
    """The list beside these words has lost "from nonmagical attacks", so they come first."""
    names = (each if isinstance(each, str) else each["name"] for each in guards.get(field) or [])
    return said(guards.get(f"{field}_display")) or ", ".join(names)


def _action(action: Any) -> Entry:
    section = f"{action['action_type'].lower().replace('_', ' ')}s"
    limit = action.get("usage_limits") or {}
    kind = limit.get("type") or action.get("uses_type")
    number = said(limit.get("param") or action.get("uses_param"))
    cost = int(action.get("legendary_action_cost") or action.get("legendary_cost") or 1)
    brackets = [
        when(kind == "PER_DAY", f"{number}/Day"),
        when(kind in ("RECHARGE", "RECHARGE_ON_ROLL") and number, f"Recharge {number}-6"),
        when(kind == "RECHARGE_AFTER_REST", "Recharges after a Rest"),
        when(section == printed.LEGENDARY and cost > 1, f"Costs {cost} Actions"),
        said(action.get("limited_to_form") or action.get("form_condition")),
    ]
    besides = "" if "(" in action["name"] else ", ".join(filter(None, brackets)).replace("6-6", "6")
    return Entry(section, action["name"] + when(besides, f" ({besides})"), action["desc"])
