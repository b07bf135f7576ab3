"""The saves that a Foundry item asks for, as the program would roll them."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ledger.imports.foundry.formulas import Values, amount, whole
from ledger.imports.foundry.items import damage_part
from ledger.imports.jsons import at
from ledger.imports.prose.features import StoredSave
from ledger.imports.source import MALFORMED
from ledger.words import when


def of(item: Any, values: Values) -> dict[str, StoredSave]:
    """By the id of each activity or prompt. What cannot be worked out is left to the words."""
    if "actions" in item:  # a5e's.
        reader = _actions
    elif "activities" in item:  # dnd5e's, from version 4.
        reader = _activities
    else:
        reader = _item
    found = {}
    with suppress(*MALFORMED):
        for id, roll in reader(item, values):
            found[id] = roll
    return found


def _dc(ability: str | None, flat: object, values: Values) -> int:
    return whole(values, f"8 + @prof + @{ability}.mod" if ability else flat)


def _dealt(values: Values, ability: object, formulas: list[object], type: str | None) -> str:
    if f"{ability}.mod" in values:
        values = {**values, "mod": values[f"{ability}.mod"]}
    bare = (str(formula).replace(f"[{type}]", "") for formula in formulas if formula)
    try:
        return f"{amount(values, *bare)} {type or ''}".strip()
    except MALFORMED:
        return "an unknown amount"


def _item(item: Any, values: Values) -> Iterator[tuple[str, StoredSave]]:
    if not at(item, "save", "ability"):
        return
    scaling = item["save"].get("scaling") or "flat"
    by = {"flat": None, "spell": item.get("ability") or "spellcasting"}.get(scaling, scaling)
    parts = at(item, "damage", "parts") or []
    damage = [_dealt(values, item.get("ability"), [formula], type) for formula, type in parts]
    yield "", StoredSave(item["save"]["ability"], _dc(by, item["save"].get("dc"), values), damage)


def _activities(item: Any, values: Values) -> Iterator[tuple[str, StoredSave]]:
    for id, activity in (item["activities"] or {}).items():
        if activity.get("type") != "save":
            continue
        asked, dc = activity["save"]["ability"], activity["save"]["dc"]
        [ability] = [asked] if isinstance(asked, str) else asked
        by = when(dc.get("calculation") != "initial", dc.get("calculation") or "")
        parts = at(activity, "damage", "parts") or []
        damage = [
            _dealt(values, by or ability, formulas, " or ".join(types))
            for formulas, types in map(damage_part, parts)
        ]
        half = {"half": True, "none": False}.get(at(activity, "damage", "onSave"))
        yield id, StoredSave(ability, _dc(by, dc.get("formula"), values), damage, half)


def _actions(item: Any, values: Values) -> Iterator[tuple[str, StoredSave]]:
    for action in (item["actions"] or {}).values():
        rolls = (action.get("rolls") or {}).values()
        damage = [
            _dealt(values, None, [roll.get("formula")], roll.get("damageType"))
            for roll in rolls
            if roll.get("type") == "damage"
        ]
        for id, prompt in (action.get("prompts") or {}).items():
            if prompt.get("type") == "savingThrow":
                by, bonus = at(prompt, "saveDC", "type"), at(prompt, "saveDC", "bonus")
                dc = whole(values, bonus, by != "custom" and _dc(by, 0, values))
                said = str(prompt.get("onSave")).lower().strip(" .")
                half = {"half damage": True, "no damage": False}.get(said)
                yield (
                    id,
                    StoredSave(prompt["ability"], dc, damage, half if len(damage) == 1 else None),
                )
