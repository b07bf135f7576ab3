"""A Foundry actor's armour class, hit points and resistances."""

from typing import Any

from ledger.imports import fighting
from ledger.imports.foundry.chat import at
from ledger.imports.foundry.formulas import Values, data_of, magic, whole
from ledger.imports.sheets import FoundSheet
from ledger.imports.source import MALFORMED, Unusable
from ledger.words import when

_TRAITS = {"resistances": "dr", "immunities": "di", "vulnerabilities": "dv"}
_CALCULATIONS = {
    "default": "@attributes.ac.armor + @attributes.ac.dex",
    "mage": "13 + @dex.mod",
    "draconic": "13 + @dex.mod",
    "unarmoredMonk": "10 + @dex.mod + @wis.mod",
    "unarmoredBarb": "10 + @dex.mod + @con.mod",
    "unarmoredBard": "10 + @dex.mod + @cha.mod",
}
_METALS = {"sil": "silvered", "ada": "adamantine"}
_EQUIPPED = 2


def read(sheet: FoundSheet, actor: Any, values: Values) -> None:
    data = data_of(actor)
    a5e = "baseMax" in (at(data, "attributes", "hp") or {})
    readers = {"ac": _a5e_ac, "hp": _a5e_hp} if a5e else {"ac": _ac, "hp": _hp}
    for field, reader in readers.items():
        try:
            if not at(data, "attributes", field):
                raise Unusable("not in the file")
            if _changes(actor, f"attributes.{field}").keys() - {".calc"}:
                raise Unusable("changed by an effect")
            fighting.number(sheet, field, str(reader(actor, data["attributes"][field], values)))
        except MALFORMED as error:
            why = error if isinstance(error, Unusable) else "not understood"
            sheet.left_out.append(f"{fighting.NUMBERS[field]} ({why})")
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


def _changes(actor: Any, path: str) -> dict[str, Any]:
    """What the effects in force set under a path."""
    worn = (item for item in actor.get("items") or [] if at(data_of(item), "equipped") is not False)
    effects = [
        effect for item in worn for effect in item.get("effects") or [] if effect.get("transfer")
    ]
    return {
        change["key"].partition(path)[2]: change.get("value")
        for effect in effects + (actor.get("effects") or [])
        for change in effect.get("changes") or []
        if path in change["key"] and not effect.get("disabled")
    }


def _ac(actor: Any, ac: Any, values: Values) -> int:
    calculation = _changes(actor, "attributes.ac").get(".calc") or ac.get("calc")
    if calculation in (None, "flat"):
        return int(ac.get("flat") or ac["value"])
    armour, dex, shields, suits = 10, values["dex.mod"], [], 0
    for item in (
        data_of(item) for item in actor.get("items") or [] if item.get("type") == "equipment"
    ):
        kind = at(item, "type", "value") or at(item, "armor", "type")
        if item.get("equipped") and kind in ("light", "medium", "heavy", "natural", "shield"):
            worn = item["armor"]
            worth = whole(values, worn["value"], magic(item, worn.get("magicalBonus")))
            if kind == "shield":
                shields.append(worth)
                continue
            armour, suits = worth, suits + 1
            dex = (
                0 if kind == "heavy" else dex if worn.get("dex") is None else min(dex, worn["dex"])
            )
    if suits > 1 or len(shields) > 1:
        raise Unusable("it wears two suits of armour, or two shields")
    known = {"attributes.ac.armor": armour, "attributes.ac.dex": dex, **values}
    formulas = {**_CALCULATIONS, "natural": int(ac.get("flat") or 0), "custom": ac.get("formula")}
    if not formulas.get(calculation):
        raise Unusable(f"'{calculation}' is not understood")
    return whole(known, formulas[calculation], *shields)


def _hp(actor: Any, hp: Any, values: Values) -> int:
    """A character with no maximum has what each level of each class gave."""
    if hp.get("max") is not None:
        return int(hp["max"])
    gains = []
    for levelled in (data_of(item) for item in actor["items"] if item.get("type") == "class"):
        sides = int((levelled.get("hitDice") or levelled["hd"]["denomination"])[1:])
        steps = levelled["advancement"]
        steps = steps.values() if isinstance(steps, dict) else steps
        [rolled] = (step["value"] for step in steps if step["type"] == "HitPoints")
        for gain in (rolled[str(level + 1)] for level in range(int(levelled["levels"]))):
            gains.append({"max": sides, "avg": sides // 2 + 1}.get(gain, gain))
    each, once = (whole(values, at(hp, "bonuses", name)) for name in ("level", "overall"))
    return sum(max(1, int(gain) + values["con.mod"]) + each for gain in gains) + once


def _a5e_ac(actor: Any, ac: Any, values: Values) -> int:
    suits: list[int] = []
    shields: list[int] = []
    for item in actor.get("items") or []:
        worn = data_of(item)
        formula = at(worn, "ac", "baseFormula") or at(worn, "ac", "formula")
        if not formula or worn.get("equippedState", _EQUIPPED) != _EQUIPPED:
            continue
        cap = worn["ac"].get("maxDex") or values["dex.mod"]
        dex = dict.fromkeys(("dex.mod", "abilities.dex.mod"), min(cap, values["dex.mod"]))
        worth = whole({**values, **dex}, formula)
        if worn.get("objectType") == "shield" and not shields:
            shields.append(worth)
        elif worn.get("objectType") == "armor" and worth > 5 and not suits:
            suits.append(worth)
        else:
            raise Unusable(f"what {item['name']} does to it is not understood")
    if not (base := suits[0] if suits else ac.get("baseFormula") or ac.get("base")):
        raise Unusable("not in the file")
    return whole(values, base, *shields)


def _a5e_hp(actor: Any, hp: Any, values: Values) -> int:
    by_class = any(item.get("type") == "class" for item in actor.get("items") or [])
    if by_class or at(data_of(actor), "bonuses", "hitPoint"):
        raise Unusable("Foundry works them out from classes or bonuses")
    return whole(values, hp["baseMax"], hp.get("bonus"))
