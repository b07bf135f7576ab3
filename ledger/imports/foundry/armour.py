"""A Foundry actor's armour class, worked out as its system does it."""

from typing import Any, NamedTuple

from ledger.imports.foundry import items
from ledger.imports.foundry.formulas import Values, data_of, whole
from ledger.imports.jsons import at
from ledger.imports.sheets import FoundSheet
from ledger.imports.source import Unusable


class _Way(NamedTuple):
    formula: str
    armoured: bool | None = False
    """Whether it holds only with armour on, only without, or either way."""
    shielded: bool | None = None

    def holds(self, armoured: bool, shielded: bool) -> bool:
        return self.armoured in (None, armoured) and self.shielded in (None, shielded)


_WAYS = {
    "default": _Way("@attributes.ac.armor + @attributes.ac.dex", None),
    "armored": _Way("@attributes.ac.armor + @attributes.ac.dex", True),
    "natural": _Way("@attributes.ac.flat", None),
    "unarmored": _Way("10 + @dex.mod"),
    "mage": _Way("13 + @dex.mod"),
    "draconic": _Way("13 + @dex.mod"),
    "unarmoredMonk": _Way("10 + @dex.mod + @wis.mod", shielded=False),
    "unarmoredBarb": _Way("10 + @dex.mod + @con.mod"),
    "unarmoredBard": _Way("10 + @dex.mod + @cha.mod"),
}
_SUITS = ("light", "medium", "heavy", "natural")
_A5E_OVERRIDES = 2
_A5E_BROKEN = 2


def of_dnd5e(sheet: FoundSheet, actor: Any, ac: Any, values: Values) -> int:
    if ac.get("override") is not None:
        return int(ac["override"])
    # Only version 6 has these fields.
    several = "calcs" in ac or "selectedFormulas" in ac or ("formulas" in ac and "calc" not in ac)
    if ac.get("calc") == "flat":
        return _stored(ac)
    if not several and not ac.get("calc"):
        return whole(values, _stored(ac), ac.get("added"))
    suit, shield = _worn(sheet, actor, _SUITS), _worn(sheet, actor, ("shield",))
    known = {**values, **_of_a_suit(suit, values), "attributes.ac.flat": ac.get("flat") or 0}
    ways = [way for way in _ways(ac, several) if way.formula]
    if several:
        ways = [way for way in ways if way.holds(bool(suit), bool(shield))]
    base = max((whole(known, way.formula) for way in ways), default=ac.get("flat"))
    if not base:
        raise Unusable("not in the file")
    total = whole(known, base, shield and _worth(shield, values), ac.get("added"))
    return max(total, whole(known, ac.get("least")))


def _stored(ac: Any) -> int:
    if not (number := ac.get("flat") or ac.get("value")):
        raise Unusable("not in the file")
    return int(number)


def _ways(ac: Any, several: bool) -> list[_Way]:
    """Version 6 takes the best of several. Before it one was chosen, whatever was worn."""
    names = ac.get("calcs", ac.get("selectedFormulas", ["unarmored", "armored"])) if several else []
    names, own = [*names, *filter(None, [ac.get("calc")])], list(ac.get("formulas") or [])
    if "custom" in names:
        own.append(ac.get("formula"))
    if unknown := [name for name in names if name not in (*_WAYS, "custom")]:
        raise Unusable(f"'{unknown[0]}' is not understood")
    return [_WAYS[name] for name in names if name in _WAYS] + list(map(_own_way, own))


def _own_way(stored: Any) -> _Way:
    if isinstance(stored, dict):
        return _Way(stored.get("formula", ""), stored.get("armored"), stored.get("shielded"))
    return _Way(stored, None)


def _worn(sheet: FoundSheet, actor: Any, kinds: tuple[str, ...]) -> Any:
    """Of two, Foundry warns, and counts the first."""
    worn = [
        item
        for item in items.of(actor, "equipment")
        if data_of(item).get("equipped") and items.category(data_of(item)) in kinds
    ]
    if not worn:
        return None
    first, *others = worn
    for item in others:
        sheet.left_out.append(f"the armour class of {item['name']} (it wears {first['name']} too)")
    data = data_of(first)
    if data.get("stealth") or "stealthDisadvantage" in items.properties(data):
        sheet.left_out.append(f"disadvantage on stealth in {first['name']}")
    return data


def _worth(worn: Any, values: Values) -> int:
    return whole(
        values, worn["armor"]["value"], items.magic(worn, worn["armor"].get("magicalBonus"))
    )


def _of_a_suit(suit: Any, values: Values) -> Values:
    """What it is worth, and how much of each modifier it lets count."""
    cap, known = at(suit, "armor", "dex"), {}
    for ability in ("str", "dex", "con", "int", "wis", "cha"):
        modifier = values.get(f"{ability}.mod", 0)
        if items.category(suit) == "heavy":
            modifier = 0
        elif cap is not None:
            modifier = min(modifier, cap)
        known[f"attributes.ac.clamped.{ability}"] = modifier
    armour = _worth(suit, values) if suit else 10
    return known | {
        "attributes.ac.armor": armour,
        "attributes.ac.dex": known["attributes.ac.clamped.dex"],
    }


def of_a5e(sheet: FoundSheet, actor: Any, ac: Any, values: Values) -> int:
    """An item's formula either takes the place of the actor's own, or adds to it."""
    if ac.get("override") is not None:
        return int(ac["override"])
    worn = [data_of(item) for item in items.of(actor) if items.is_in_use(item)]
    worn = [data for data in worn if at(data, "ac", "baseFormula") or at(data, "ac", "formula")]
    kinds = [data.get("objectType") for data in worn]
    base, shield, added = None, 0, 0
    for data in (data for data in worn if _counts(data, kinds)):
        worth, kind = _a5e_worth(data, values), data.get("objectType")
        if data["ac"].get("mode", _A5E_OVERRIDES if kind == "armor" else 0) == _A5E_OVERRIDES:
            under = "underarmor" in (data.get("materialProperties") or [])
            base = base if base and under else worth
        elif kind == "shield":
            shield = max(shield, worth)
        else:
            added += worth
    own = ac.get("baseFormula") or ac.get("base") or "10 + @dex.mod"
    total = whole(values, base or own, shield, added, ac.get("added"))
    return max(total, whole(values, ac.get("least")))


def _counts(data: Any, kinds_worn: list[str | None]) -> bool:
    ac = data["ac"]
    # A feature that gives a whole armour class, such as Unarmored Defense, gives way to armour.
    is_a_defence = "objectType" not in data and ac.get("mode") == _A5E_OVERRIDES
    if "armor" in kinds_worn and (ac.get("requiresUnarmored") or is_a_defence):
        return False
    return not ("shield" in kinds_worn and ac.get("requiresNoShield"))


def _a5e_worth(data: Any, values: Values) -> int:
    dex = min(data["ac"].get("maxDex") or values["dex.mod"], values["dex.mod"])
    formula = data["ac"].get("baseFormula") or data["ac"]["formula"]
    worth = whole({**values, "dex.mod": dex, "abilities.dex.mod": dex}, formula)
    if data.get("damagedState") != _A5E_BROKEN:
        return worth
    bare = 10 if data.get("objectType") == "armor" else 0
    return bare + max(1, (worth - bare) // 2)
