"""A Foundry actor's counters and powers. Its items' words are read like any stat block's."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ledger.imports.foundry import descriptions, saves, slots, uses
from ledger.imports.foundry.formulas import Values, data_of, whole
from ledger.imports.foundry.items import category, has_attack, is_weapon
from ledger.imports.jsons import at
from ledger.imports.prose import features
from ledger.imports.prose.features import Feature, add_counter, name_of
from ledger.imports.prose.limits import Limit
from ledger.imports.sheets import FoundSheet
from ledger.imports.source import MALFORMED, Unusable, reason
from ledger.words import when

_FEATURES = ("feat", "feature", "weapon")
_USED_UP = ("consumable", "ammunition", "loot")
_CALLED_LEGENDARY = re.compile(r"^legendary action:|\((legendary( action)?\)|costs [1-9])", re.I)
_LEGENDARY = ("legendary", "legendaryAction")


def read(sheet: FoundSheet, actor: Any, values: Values) -> None:
    data, items = data_of(actor), actor.get("items") or []
    with _or_left_out(sheet, "spell slots"):
        slots.read(sheet, actor)
    with _or_left_out(sheet, "resources"):
        _resources(sheet, data.get("resources") or {}, values)
    names = {str(item.get("_id")): str(item.get("name")) for item in items}
    for item in items:
        if not {item.get("type"), at(data_of(item), "objectType")} & set(_USED_UP):
            with _or_left_out(sheet, f"the uses of {item.get('name')}"):
                _count(sheet, item, items, values)
    found = []
    for item in items:
        if item.get("type") in _FEATURES or is_weapon(item):
            with _or_left_out(sheet, str(item.get("name"))):
                found.append(_feature(sheet, item, data, names, values))
    features.read(sheet, found)
    if any(item.get("type") == "spell" for item in items):
        sheet.left_out.append("spells")


@contextmanager
def _or_left_out(sheet: FoundSheet, what: str) -> Iterator[None]:
    try:
        yield
    except MALFORMED as error:
        sheet.left_out.append(f"{what} ({reason(error, 'not understood')})")


def _resources(sheet: FoundSheet, resources: dict[str, Any], values: Values) -> None:
    for code, stored in resources.items():
        if code == "legact" and (most := int(stored.get("max") or 0)):
            add_counter(sheet, features.LEGENDARY_ACTIONS, Limit(most, "turn"))
        elif code == "legres" and (most := int(stored.get("max") or 0)):
            add_counter(sheet, features.LEGENDARY_RESISTANCE, Limit(most, "long-rest"))
        elif limit := uses.resource(stored, values):
            add_counter(sheet, name_of(stored["label"]), limit)


def _doings(data: Any) -> dict[str, Any]:
    """An item's activities or actions, by their ids."""
    return dict(data.get("activities") or data.get("actions") or {})


def _count(sheet: FoundSheet, item: Any, items: list[Any], values: Values) -> None:
    data, name = data_of(item) or {}, name_of(str(item.get("name")))
    if name == features.LEGENDARY_ACTIONS:  # a5e's, whose words say how many.
        return
    if limit := uses.limit(data, values):
        add_counter(sheet, name, limit)
    doings = _doings(data)
    for id, doing in doings.items():
        if not (limit := uses.limit(doing, values)):
            continue
        if len(doings) == 1:
            add_counter(sheet, name, limit)
        elif own := doing.get("name") or _spell_of(id, items):
            add_counter(sheet, name_of(own), limit)
        else:
            raise Unusable("the file does not say what each is for")


def _spell_of(activity: str, items: list[Any]) -> str:
    """An activity that casts a spell keeps a copy of it among the items."""
    kept = (
        item for item in items if str(at(item, "flags", "dnd5e", "cachedFor")).endswith(activity)
    )
    return next((str(item["name"]) for item in kept), "")


def _feature(
    sheet: FoundSheet, item: Any, actor_data: Any, names: dict[str, str], values: Values
) -> Feature:
    data, title = data_of(item) or {}, str(item.get("name"))
    stored_saves, attack = saves.of(data, values), has_attack(item)
    cost = min(map(_legendary_cost, _doings(data).values() or [data]))
    if is_weapon(item) and not attack:
        listed_as = f"the attack {title} (it has no attack roll in the file)"
    else:
        # A character has dozens of features that are nothing but words.
        listed_as = when(not attack and (sheet.npc or stored_saves), f"{title} (features)")
    natural = not is_weapon(item) or category(data) == "natural"
    most = name_of(title) == features.LEGENDARY_ACTIONS and at(data, "uses", "max")
    return Feature(
        title,
        descriptions.text(item, names, stored_saves),
        listed_as,
        legendary=cost or (1 if _CALLED_LEGENDARY.search(title) else 0),
        attack=attack,
        stored_saves=tuple(stored_saves.values()),
        limit=Limit(whole(values, most), "turn") if most else None,
        spends=tuple(_spent(sheet, title, data, actor_data, names)) if natural else (),
        free=attack and not natural,
    )


def _legendary_cost(doing: Any) -> int:
    activation = doing.get("activation") or {}
    if activation.get("type") not in _LEGENDARY:
        return 0
    return int(activation.get("cost") or activation.get("value") or 1)


def _spent(
    sheet: FoundSheet, title: str, data: Any, actor_data: Any, names: dict[str, str]
) -> Iterator[str]:
    """What it draws on, where that is another item's uses, a resource, or several of its own."""
    doings = list(_doings(data).values())
    doings = [doing for doing in doings if doing.get("type") == "save"] or doings
    targets = [data.get("consume")] if not doings else at(doings[0], "consumption", "targets") or []
    for target in filter(None, targets):
        kind, source = target.get("type"), str(target.get("target") or "")
        count = str(target.get("amount") or target.get("value") or 1)
        if kind in ("charges", "itemUses"):
            name = name_of(names.get(source.rpartition(".")[2], "") if source else title)
        elif kind == "attribute" and source.startswith("resources."):
            name = name_of(at(actor_data, "resources", source.split(".")[1], "label") or "")
        else:
            continue
        if features.has_counter(sheet, name) and count.isdecimal():
            yield name + when(count != "1", f" {count}")
        elif kind != "attribute" and (sheet.npc or name != name_of(title)):
            sheet.left_out.append(f"part of {title}: the uses that it spends")
