"""A Foundry actor's spell slots. dnd5e stores only how many are left, and works out the rest."""

import math
from typing import Any, NamedTuple

from ledger.imports.foundry.formulas import data_of
from ledger.imports.jsons import at
from ledger.imports.prose.features import add_counter
from ledger.imports.prose.limits import Limit
from ledger.imports.sheets import FoundSheet
from ledger.imports.source import Unusable

# For the slots of each level, the caster's levels at which one is gained.
_GAINED = (
    (1, 1, 2, 3), (3, 3, 4), (5, 5, 6), (7, 8, 9), (9, 10, 18), (11, 19), (13, 20), (15,), (17,),
)  # fmt: skip
_PACT_GAINED = (1, 2, 11, 17)
_DIVISORS = {"full": 1, "half": 2, "artificer": 2, "third": 3}


class _Caster(NamedTuple):
    """One class that casts spells."""

    progression: str
    """Its own, or its subclass's."""
    levels: int
    rounds_up: bool


def read(sheet: FoundSheet, actor: Any) -> None:
    data, items = data_of(actor), actor.get("items") or []
    if "spellResources" in data:
        _a5e(sheet, data["spellResources"], items)
    else:
        _dnd5e(sheet, data, items)


def _dnd5e(sheet: FoundSheet, data: Any, items: list[Any]) -> None:
    casters = _casters(items)
    pact = sum(caster.levels for caster in casters if caster.progression == "pact")
    level = _caster_level([caster for caster in casters if caster.progression != "pact"])
    if sheet.npc and not casters:
        level = int(
            at(data, "attributes", "spell", "level") or at(data, "details", "spellLevel") or 0
        )
        if _casts_by_pact(items) or at(data, "spells", "pact", "override"):
            level, pact = 0, level
    slots = {n: _most(data, f"spell{n}", gained, level) for n, gained in enumerate(_GAINED, 1)}
    for n, most in slots.items():
        if most:
            add_counter(sheet, f"slot {n}", Limit(most, "long-rest"))
    if most := _most(data, "pact", _PACT_GAINED, pact):
        n = min(5, max(1, math.ceil(pact / 2)))
        add_counter(sheet, f"pact slot {n}" if slots[n] else f"slot {n}", Limit(most, "short-rest"))


def _most(data: Any, name: str, gained: tuple[int, ...], level: int) -> int:
    override = at(data, "spells", name, "override")
    return sum(level >= least for least in gained) if override in (None, "") else int(override)


def _casts_by_pact(items: list[Any]) -> bool:
    spells = (data_of(item) for item in items if item.get("type") == "spell")
    return any(
        "pact" in (at(spell, "method"), at(spell, "preparation", "mode")) for spell in spells
    )


def _progression(data: Any) -> str:
    kept = at(data, "spellcasting")
    kind = kept if isinstance(kept, str) else at(kept, "progression")
    return "" if kind in (None, "none") else str(kind)


def _casters(items: list[Any]) -> list[_Caster]:
    subclasses = {
        at(data_of(item), "classIdentifier"): _progression(data_of(item))
        for item in items
        if item.get("type") == "subclass"
    }
    found = []
    for item in (item for item in items if item.get("type") == "class"):
        data = data_of(item)
        kind = subclasses.get(data.get("identifier") or item["name"].lower()) or _progression(data)
        modern = kind == "half" and at(data, "source", "rules") == "2024"
        if kind and kind not in (*_DIVISORS, "pact"):
            raise Unusable(f"'{kind}' is not understood")
        if kind:
            found.append(_Caster(kind, int(data["levels"]), modern or kind == "artificer"))
    return found


def _caster_level(casters: list[_Caster]) -> int:
    """A single class rounds up, once it casts at all."""
    level = 0
    for caster in casters:
        share = caster.levels / _DIVISORS[caster.progression]
        rounds_up = caster.rounds_up or (len(casters) == 1 and share >= 1)
        level += math.ceil(share) if rounds_up else math.floor(share)
    return level


def _a5e(sheet: FoundSheet, resources: Any, items: list[Any]) -> None:
    classes = (data_of(item) for item in items if item.get("type") in ("class", "archetype"))
    if any(at(held, "spellcasting", "casterType") not in (None, "", "none") for held in classes):
        raise Unusable("Foundry works them out from classes")
    for level, slot in (resources.get("slots") or {}).items():
        if most := int(slot.get("override") or slot.get("max") or 0):
            add_counter(sheet, f"slot {int(level)}", Limit(most, "long-rest"))
    if at(resources, "points", "override") or at(resources, "points", "max"):
        sheet.left_out.append("spell points")
