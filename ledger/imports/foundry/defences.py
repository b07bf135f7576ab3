"""A Foundry actor's armour class, hit points and resistances."""

from typing import Any

from ledger.imports import fighting
from ledger.imports.foundry import armour, items
from ledger.imports.foundry.formulas import Values, advancement, data_of, whole
from ledger.imports.jsons import at
from ledger.imports.sheets import FoundSheet
from ledger.imports.source import MALFORMED, Unusable, reason
from ledger.words import when

_TRAITS = {"resistances": "dr", "immunities": "di", "vulnerabilities": "dv"}
_METALS = {"sil": "silvered", "ada": "adamantine"}


def read(sheet: FoundSheet, actor: Any, values: Values) -> None:
    data = data_of(actor)
    a5e = "baseMax" in (at(data, "attributes", "hp") or {})
    readers = {"ac": armour.of_a5e if a5e else armour.of_dnd5e, "hp": _a5e_hp if a5e else _hp}
    for field, reader in readers.items():
        try:
            if (stored := at(data, "attributes", field)) is None:
                raise Unusable("not in the file")
            fighting.number(sheet, field, str(reader(sheet, actor, stored, values)))
        except MALFORMED as error:
            why = reason(error, "not understood")
            fighting.lacks(sheet, f"{fighting.NUMBERS[field]} ({why})")
    for field, code in _TRAITS.items():
        trait = at(data, "traits", code) or {"value": at(data, "traits", f"damage{field.title()}")}
        types = [_against(name, trait.get("bypasses") or []) for name in trait.get("value") or []]
        fighting.defences(sheet, field, ";".join([*types, trait.get("custom") or ""]))
    if any((at(data, "traits", "dm", "amount") or {}).values()):
        sheet.left_out.append("a flat change to damage taken")
    if held := at(data, "traits", "ci", "value") or at(data, "traits", "conditionImmunities"):
        sheet.left_out.append(f"immunities to conditions: {', '.join(held)}")


def _against(damage_type: str, bypasses: list[str]) -> str:
    """In a stat block's words. Before there were bypasses, "physical" stood for the usual three."""
    if damage_type == "physical":
        return "damage from nonmagical attacks"
    if damage_type not in fighting.PHYSICAL or not bypasses:
        return damage_type
    if "mgc" not in bypasses:
        return f"{damage_type} from some weapons"
    metals = " or ".join(_METALS.get(code, code) for code in bypasses if code != "mgc")
    return f"{damage_type} from nonmagical attacks" + when(metals, f" that aren't {metals}")


def _hp(sheet: FoundSheet, actor: Any, hp: Any, values: Values) -> int:
    """A character with no maximum has what each level of each class gave. Since dnd5e 4, when
    classes got their `hd`, an NPC has that on top of its own."""
    classes = [data_of(held) for held in items.of(actor, "class")]
    if hp.get("max") is not None:
        adding = [levelled for levelled in classes if sheet.npc and _adds_hit_points(levelled)]
        return whole(values, hp["max"], hp.get("added"), _gained(sheet, adding, values))
    each, once = (whole(values, at(hp, "bonuses", name)) for name in ("level", "overall"))
    gained = _gained(sheet, classes, values)
    return whole(values, gained, each * values["level"], once, hp.get("added"))


def _adds_hit_points(levelled: Any) -> bool:
    return "hd" in levelled and any(step["type"] == "HitPoints" for step in advancement(levelled))


def _gained(sheet: FoundSheet, classes: list[Any], values: Values) -> int:
    gains = []
    for levelled in classes:
        sides = int((levelled.get("hitDice") or levelled["hd"]["denomination"])[1:])
        [rolled] = (step["value"] for step in advancement(levelled) if step["type"] == "HitPoints")
        for level in range(1, int(levelled["levels"]) + 1):
            if gain := rolled.get(str(level)):
                gains.append({"max": sides, "avg": sides // 2 + 1}.get(gain, gain))
            else:
                sheet.left_out.append(f"hit points for level {level} (never taken in Foundry)")
    return sum(max(1, int(gain) + int(values["con.mod"])) for gain in gains)


def _a5e_hp(sheet: FoundSheet, actor: Any, hp: Any, values: Values) -> int:
    """A class keeps its gains by the character's level."""
    classes, level, base = items.of(actor, "class"), values["level"], hp["baseMax"]
    if classes and not sheet.npc and at(actor, "flags", "a5e", "automateHitPoints") is not False:
        gains = (pair for held in classes for pair in data_of(held)["hp"]["levels"].items())
        base = sum(int(gain or 0) for gained_at, gain in gains if int(gained_at) <= level)
        base += level * values["con.mod"]
    bonuses = (
        whole(values, bonus.get("formula")) * (level if at(bonus, "context", "perLevel") else 1)
        for bonus in (at(data_of(actor), "bonuses", "hitPoint") or {}).values()
    )
    return whole(values, base, hp.get("bonus"), hp.get("added"), *bonuses)
