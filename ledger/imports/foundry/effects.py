"""A Foundry actor's active effects. Those that always hold are worked into its stored data."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ledger.imports import fighting
from ledger.imports.foundry import items
from ledger.imports.foundry.formulas import data_of, whole
from ledger.imports.jsons import at
from ledger.imports.sheets import FoundSheet
from ledger.imports.source import MALFORMED, Unusable, reason
from ledger.words import when

_MODES = ("custom", "multiply", "add", "downgrade", "upgrade", "override")
"""Before Foundry 14, each is stored as its place here."""
_ON_ACTORS = {
    "number": r"(abilities|skills)\.\w+\.(value|proficient)|abilities\.\w+\.save\.proficient"
    r"|attributes\.(hp\.(max|baseMax|bonus)|ac\.(flat|override))|details\.cr|spells\.\w+\.override"
    r"|rolls\.ability\.\w+\.proficiency",
    "formula": r"attributes\.(ac\.(added|least)|hp\.(added|bonuses\.\w+))"
    r"|attributes\.init(iative|\.roll)?\.bonus|rolls\.(\w+\.)+bonus"
    r"|bonuses\.(\w[ws]ak\.(attack|damage)|abilities\.(check|save))"
    r"|(abilities|skills)\.\w+\.(bonuses\.\w+|(check\.|save\.|attack\.)?(roll\.)?bonus)",
    "list": r"traits\.(d[riv]|ci|languages|weaponProf|toolProf)\.value"
    r"|traits\.(damage\w+|conditionImmunities)|proficiencies\.(languages|tools)"
    r"|attributes\.ac\.(calcs|formulas)",
    "text": r"attributes\.(ac\.(calc|formula|baseFormula)|spellcasting|init\.ability)"
    r"|flags\.(dnd5e|a5e)\.(jackOfAllTrades|initiative(Alert|Adv)|observantFeat|halflingLucky"
    r"|reliableTalent|diamondSoul|tavernBrawlerFeat)",
    "a5e": r"flags\.a5e\.effects\.bonuses\.(attacks|damage|skills|abilities|initiative|hitPoint)",
    "idle": r"attributes\.(senses|movement|hp\.value|hitDice)\b.*|traits\.(size|armorProf.*)"
    r"|(@token|ATL)\..*",
}
"""The keys that an effect may change, by what they hold. Nothing on a sheet goes by the idle."""
_ON_ITEMS = {
    "number": r"(armor\.)?magicalBonus|armor\.(value|dex)|proficient"
    r"|damage\.base\.(number|denomination)",
    "formula": r"damage(\.base\.b|\.b|B)onus|attack\.bonus",
    "list": r"properties|damage\.(base\.types|parts)",
    "text": r"name|attunement|ability|method|damage\.base\.custom\.\w+|attack\.(ability|flat)"
    r"|save\.dc\.(calculation|formula)",
    "idle": r"img|price\..*|description\..*|rarity|strength|weight.*|activation.*|flat\..*",
}
# Foundry works these out afresh, whatever is stored, so what effects add to them is kept apart.
_MOVED = {
    ("attributes.ac.bonus", ""): "attributes.ac.added",
    ("attributes.ac.min", ""): "attributes.ac.least",
    ("attributes.ac.changes.bonuses.value", ""): "attributes.ac.added",
    ("attributes.ac.value", "add"): "attributes.ac.added",
    ("attributes.ac.value", "subtract"): "attributes.ac.added",
    ("attributes.ac.value", "upgrade"): "attributes.ac.least",
    ("attributes.ac.value", "override"): "attributes.ac.override",
    ("attributes.hp.max", "add"): "attributes.hp.added",
    ("attributes.hp.max", "subtract"): "attributes.hp.added",
}
# Activities by their type or one by its id, and then the key within each:
# "activities[attack].attack.bonus" or "activities.Ab3.attack.bonus".
_OF_AN_ACTIVITY = re.compile(r"activities(?:\[(?P<type>\w+)\]|\.(?P<id>\w+))\.(?P<key>.+)")
_AC_OR_HP = re.compile(r"attributes\.(ac\.|hp\.(?!value|temp))")


class _Change(NamedTuple):
    key: str
    mode: str
    value: Any
    priority: float
    conditional: bool
    effect: str
    stored_key: str


def apply(sheet: FoundSheet, actor: Any) -> None:
    """What lasts only for a while is for the table to enter when it happens, and is listed."""
    for item in items.of(actor):
        enchanting = (effect for effect in item.get("effects") or [] if _enchants(effect, item))
        _make_all(sheet, item, list(enchanting), _ON_ITEMS)
    _make_all(sheet, actor, list(_in_force(sheet, actor)), _ON_ACTORS)


def _name(effect: Any) -> str:
    return str(effect.get("name") or effect.get("label"))


def _is_enchantment(effect: Any) -> bool:
    return "enchantment" in (effect.get("type"), at(effect, "flags", "dnd5e", "type"))


def _enchants(effect: Any, item: Any) -> bool:
    """One that an item can only bestow has that item for its origin, or none."""
    origin = str(effect.get("origin") or item.get("_id"))
    return _is_enchantment(effect) and not origin.endswith(str(item.get("_id")))


def _in_force(sheet: FoundSheet, actor: Any) -> Iterator[Any]:
    by_id = {item.get("_id"): item for item in items.of(actor)}
    copied, bestowed = set(), []
    for effect in actor.get("effects") or []:
        origin = str(effect.get("origin")).partition("Item.")[2].partition(".")[0]
        copied.add((origin, _name(effect)))
        yield from _if_in_use(sheet, effect, by_id.get(origin) if origin else None)
    for item in items.of(actor):
        for effect in item.get("effects") or []:
            if _is_enchantment(effect) or (item.get("_id"), _name(effect)) in copied:
                continue
            # Until Foundry 11, when effects got a `name`, only an actor's own copy counted.
            passive = effect.get("transfer") or at(effect, "system", "effectType") == "passive"
            if passive and "name" in effect:
                yield from _if_in_use(sheet, effect, item)
            elif item.get("type") != "spell":
                bestowed.append(_name(effect))
    if names := sorted(set(bestowed)):
        effects = f"effect{when(names[1:], 's')} {', '.join(names)}"
        sheet.left_out.append(f"the {effects} (for its items to bestow)")


def _if_in_use(sheet: FoundSheet, effect: Any, item: Any) -> Iterator[Any]:
    if item and not items.is_in_use(item):
        sheet.left_out.append(f"the effect {_name(effect)} (its item is not worn or attuned)")
    elif item and item.get("type") == "spell":
        sheet.left_out.append(f"the effect {_name(effect)} (it lasts only for a while)")
    else:
        yield effect


def _why_not(effect: Any) -> str:
    if effect.get("disabled"):
        return "it is switched off"
    limits = ("seconds", "rounds", "turns", "value", "expiry")
    timed = any(at(effect, "duration", limit) for limit in limits)
    is_a_condition = effect.get("statuses") or at(effect, "flags", "core", "statusId")
    on_use = at(effect, "system", "effectType") == "onUse"
    return when(timed or is_a_condition or on_use, "it lasts only for a while")


def _make_all(sheet: FoundSheet, target: Any, effects: list[Any], known: dict[str, str]) -> None:
    changes: list[_Change] = []
    for effect in effects:
        stored = at(effect, "system", "changes") or effect.get("changes") or []
        if why := _why_not(effect):
            sheet.left_out.append(f"the effect {_name(effect)} ({why})")
        elif not stored:
            sheet.left_out.append(f"the effect {_name(effect)}")
        else:
            changes += [_change(effect, change) for change in stored if change.get("key")]
    for change in sorted(changes, key=lambda change: change.priority):
        try:
            _make(sheet, target, change, known)
        except MALFORMED as error:
            why = reason(error, "it is not understood")
            what = f"the effect {change.effect}, on {change.stored_key} ({why})"
            if _AC_OR_HP.match(change.key) and not change.conditional:
                fighting.lacks(sheet, what)
            elif target.get("type") != "spell":
                sheet.left_out.append(what)


def _change(effect: Any, stored: Any) -> _Change:
    add = _MODES.index("add")
    mode = stored.get("type") or _MODES[int(stored.get("mode", add)) % len(_MODES)]
    key = re.sub(r"^(system|data)\.", "", stored["key"].strip())
    usual_priority = 10 * (_MODES.index(mode) if mode in _MODES else add)
    conditions = stored.get("conditions") or at(effect, "system", "conditions")
    return _Change(
        key=_MOVED.get((key, mode)) or _MOVED.get((key, ""), key),
        mode=mode,
        value=stored.get("value"),
        priority=usual_priority if stored.get("priority") is None else float(stored["priority"]),
        conditional=conditions not in (None, "", "{}", "[]", {}, []),
        effect=_name(effect),
        stored_key=key,
    )


def _make(sheet: FoundSheet, target: Any, change: _Change, known: dict[str, str]) -> None:
    if change.conditional:
        raise Unusable("it holds only at times")
    # Only a module gives this mode a meaning. That a small number is to be added is safe to say.
    is_plain = re.fullmatch(r"[-+ ]*[0-9]", str(change.value))
    if change.mode == "custom" and change.key == "attributes.ac.added" and not is_plain:
        raise Unusable("it is for a module to work out")
    key, holders = _holders(target, change.key)
    kind = next((kind for kind, keys in known.items() if re.fullmatch(keys, key)), None)
    if kind is None:
        raise Unusable("a sheet has no place for it")
    if kind == "a5e":
        bonuses = data_of(target).setdefault("bonuses", {}).setdefault(key.rpartition(".")[2], {})
        bonuses[f"effect {len(bonuses)}"] = _parsed(change.value)
    if kind not in _WAYS:
        return
    *path, last = key.split(".")
    for holder in holders:
        for step in path:
            holder[step] = holder.get(step) or {}
            holder = holder[step]
        holder[last] = _WAYS[kind](holder.get(last), change.mode, change.value)
    # Such magic mostly lets its wielder choose, and an attack on a sheet has only one bonus.
    if key == "attack.ability" and holders and target.get("type") != "spell":
        replaced = f"its usual ability, which the effect {change.effect} makes {change.value}"
        sheet.left_out.append(f"part of {target.get('name')}: {replaced}")


def _holders(target: Any, key: str) -> tuple[str, list[Any]]:
    """The key within what it changes: a document, its data, or some of its activities."""
    if key == "name" or key.startswith("flags."):
        return key, [target]
    data = data_of(target)
    # dnd5e passes the keys from before activities on to the attacks. A spell has its own ability.
    if "activities" in data and key == "ability" and target.get("type") != "spell":
        key = "activities[attack].attack.ability"
    elif "activities" in data and key in ("damage.parts", "attack.bonus", "attack.flat"):
        key = f"activities[attack].{key}"
    if not (found := _OF_AN_ACTIVITY.fullmatch(key)):
        return key, [data]
    return found["key"], [
        activity
        for id, activity in (data.get("activities") or {}).items()
        if found["type"] == activity["type"] or found["id"] == id
    ]


def _parsed(value: Any) -> Any:
    """Before Foundry 14 every value is a text."""
    is_json = isinstance(value, str) and (
        value[:1] in ("{", "[", '"') or value in ("true", "false")
    )
    return json.loads(value) if is_json else value


def _number(now: Any, mode: str, value: Any) -> float:
    # A CR may be a fraction, and half proficiency is 0.5.
    before = float(now or 0)
    by = float(value) if re.fullmatch(r"[0-9]*\.[0-9]+", str(value)) else whole({}, value)
    after = {
        "add": before + by, "subtract": before - by, "multiply": before * by, "override": by,
        "upgrade": max(before, by), "downgrade": min(before, by),
    }[mode]  # fmt: skip
    return int(after) if after == int(after) else after


def _formula(now: Any, mode: str, value: Any) -> str:
    return {
        "add": f"{now or ''} + {value}", "custom": f"{now or ''} + {value}",
        "subtract": f"{now or ''} - ({value})", "override": str(value),
        "upgrade": f"max({now or 0}, {value})", "downgrade": f"min({now or 0}, {value})",
    }[mode]  # fmt: skip


def _list(now: Any, mode: str, value: Any) -> list[Any]:
    """A minus before an entry takes it off the list."""
    value = _parsed(value)
    given = [each for each in (value if isinstance(value, list) else [value]) if each != ""]
    gone = given if mode == "subtract" else [each[1:] for each in given if str(each)[0] == "-"]
    kept = [each for each in now or [] if each not in gone and mode != "override"]
    return kept + [each for each in given if each not in (*kept, *gone) and str(each)[0] != "-"]


def _text(now: Any, mode: str, value: Any) -> Any:
    if not isinstance(value, str) or value in ("true", "false") or value.startswith('"'):
        return _parsed(value)
    if mode == "add" and isinstance(now, str):
        return now + value
    return value.replace("{}", str(now or ""))


_WAYS = {"number": _number, "formula": _formula, "list": _list, "text": _text}
