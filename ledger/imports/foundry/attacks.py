"""A Foundry actor's attacks: a5e's actions, dnd5e's activities, and dnd5e's items before those."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ledger.imports import fighting, markup
from ledger.imports.foundry.chat import at
from ledger.imports.foundry.formulas import Values, amount, damage_part, data_of, magic, whole
from ledger.imports.prose.features import has_magic_weapons
from ledger.imports.sheets import FoundSheet
from ledger.imports.source import MALFORMED, Unusable

_RIDER = re.compile(r"saving throw|\bDC\b|\bif\b|/save\b|&Reference", re.I)
_CODES = ("mwak", "rwak", "msak", "rsak")


@dataclass
class _Attack:
    name: str
    code: str
    """dnd5e's, such as "rwak" for a ranged weapon attack."""
    ability: str | None
    proficient: bool
    bonuses: list[object]
    damage: list[tuple[list[object], str | None]]
    """Formulas to add up, and their type."""
    others: dict[str, object]
    """What it may have that a sheet cannot hold."""
    flat: bool = False


def read(sheet: FoundSheet, actor: Any, values: Values) -> None:
    sheet.covers.add("attack")
    items = actor.get("items") or []
    traits = (data_of(item) for item in items if item.get("type") in ("feat", "feature"))
    magical = sheet.npc and has_magic_weapons(map(_prose, traits))
    for item in items:
        weapon, name = data_of(item) or {}, str(item.get("name"))
        reader = (
            _actions if "actions" in weapon else _activities if "activities" in weapon else _item
        )
        try:
            found = list(
                reader(name, weapon, item.get("type") != "weapon" or _trained(actor, weapon))
            )
            if not found and is_weapon(item):
                # It may yet be a power. If not, it is listed with those.
                sheet.covers.discard("attack")
            if found and item.get("type") == "spell":
                raise Unusable("a spell, whose damage may change with its level")
            for attack in found:
                _add(sheet, attack, data_of(actor), weapon, values, magical)
        except MALFORMED as error:
            why = error if isinstance(error, Unusable) else "it is not understood"
            fighting.not_understood(sheet, name, why)


def is_weapon(item: Any) -> bool:
    return "weapon" in (item.get("type"), at(data_of(item), "objectType"))


def is_natural(item: Any) -> bool:
    return _category(data_of(item) or {}) == "natural"


def has_roll(item: Any) -> bool:
    data = data_of(item) or {}
    actions = (data.get("actions") or {}).values()
    rolls = [roll for action in actions for roll in (action.get("rolls") or {}).values()]
    rolls += (data.get("activities") or {}).values()
    return data.get("actionType") in _CODES or any(roll.get("type") == "attack" for roll in rolls)


def _prose(item: Any) -> str:
    return markup.stripped(at(item, "description", "value") or at(item, "description"))


def _is_magic(item: Any) -> bool:
    """a5e has no mark for it, but a rarity, which for all else is "mundane"."""
    rare = "objectType" in item and item.get("rarity") not in (None, "", "mundane")
    return bool(magic(item, rare or "mgc" in _properties(item) or item.get("magicalBonus")))


def _properties(item: Any) -> list[str]:
    held = item.get("properties") or []
    return [name for name in held if isinstance(held, list) or held[name]]


def _category(item: Any) -> str:
    return str(item.get("weaponType") or at(item, "type", "value"))


def _trained(actor: Any, weapon: Any) -> bool:
    if weapon.get("proficient") is not None:
        return bool(weapon["proficient"])
    known = at(data_of(actor), "traits", "weaponProf", "value") or []
    kinds = (_category(weapon)[:3], weapon.get("baseItem") or at(weapon, "type", "baseItem"))
    return actor.get("type") == "npc" or any(kind in ("nat", *known) for kind in kinds)


def _ability(attack: _Attack, data: Any, item: Any, values: Values) -> str:
    chosen = None if attack.ability == "default" else attack.ability
    a5e_nimble = {"mwak": "finesse", "rwak": "thrown"}.get(attack.code)
    nimble = "fin" in _properties(item) or a5e_nimble in (item.get("weaponProperties") or [])
    if not chosen and nimble:
        return max("str", "dex", key=lambda ability: values[f"{ability}.mod"])
    usual = "spellcasting" if attack.code[1] == "s" else "dex" if attack.code[0] == "r" else "str"
    ability = chosen or usual
    return str(data["attributes"]["spellcasting"]) if ability == "spellcasting" else ability


def _add(
    sheet: FoundSheet, attack: _Attack, data: Any, item: Any, values: Values, magical: bool
) -> None:
    ability = _ability(attack, data, item, values)
    values = {**values, "mod": 0 if ability == "none" else values[f"{ability}.mod"]}
    to_all = at(data, "bonuses", attack.code) or {}
    own = ["@mod", attack.proficient and "@prof", to_all.get("attack")]
    bonus = whole(values, *attack.bonuses, *([] if attack.flat else own))
    for formulas, _ in attack.damage[:1]:
        formulas.append(to_all.get("damage"))
    damage = []
    for formulas, type in attack.damage:
        # A formula may repeat its type as a label: "1d6[fire]".
        bare = (str(formula).replace(f"[{type}]", "") for formula in formulas if formula)
        damage.append(f"{amount(values, *bare)} {type or ''}".strip())
    reach = "melee or ranged" if "thr" in _properties(item) else "melee"
    reach = "ranged" if attack.code[0] == "r" else reach
    magical = fighting.is_physical(damage) if attack.code[1] == "s" else magical or _is_magic(item)
    fighting.attack(sheet, attack.name, bonus, reach, damage, magical)
    others = attack.others | {"what its description adds": _RIDER.search(_prose(item))}
    sheet.left_out += [f"part of {attack.name}: {what}" for what, there in others.items() if there]


def _item(name: str, item: Any, proficient: bool) -> Iterator[_Attack]:
    if item.get("actionType") not in _CODES:
        return
    plus = magic(item, item.get("magicalBonus"))
    parts = enumerate(at(item, "damage", "parts") or [])
    yield _Attack(
        name, item["actionType"], item.get("ability"), proficient,
        [item.get("attackBonus"), at(item, "attack", "bonus"), plus],
        [([formula, n == 0 and plus], type) for n, (formula, type) in parts],
        {
            "versatile damage": at(item, "damage", "versatile"),
            "a saving throw": at(item, "save", "ability"),
            "another formula": item.get("formula"),
            "its own critical hits": any((item.get("critical") or {}).values()),
        },
        flat=bool(at(item, "attack", "flat")),
    )  # fmt: skip


def _activities(name: str, item: Any, proficient: bool) -> Iterator[_Attack]:
    activities = list((item["activities"] or {}).values())
    attacks = [activity for activity in activities if activity.get("type") == "attack"]
    plus = magic(item, item.get("magicalBonus"))
    for activity in attacks:
        aim = activity["attack"]
        spell = at(aim, "type", "classification") == "spell"
        damage = [damage_part(part) for part in at(activity, "damage", "parts") or []]
        if at(activity, "damage", "includeBase") and at(item, "damage", "base"):
            damage = [*_base_damage(item, spell, plus), *damage]
        reach = at(aim, "type", "value") or ("ranged" if _category(item)[-1:] == "R" else "melee")
        yield _Attack(
            f"{name} {activity.get('name') or ''}".strip() if len(attacks) > 1 else name,
            f"{reach[0]}{'s' if spell else 'w'}ak", aim.get("ability"), proficient,
            [aim.get("bonus"), not aim.get("flat") and plus], damage,
            {
                "versatile damage": "ver" in _properties(item),
                "its other activities": len(activities) > len(attacks),
                "its own critical hits": at(aim, "critical", "threshold")
                or at(activity, "damage", "critical", "bonus"),
            },
            flat=bool(aim.get("flat")),
        )  # fmt: skip


def _base_damage(item: Any, spell: bool, plus: object) -> Iterator[tuple[list[object], str | None]]:
    formulas, type = damage_part(item["damage"]["base"])
    if said := " ".join(str(formula) for formula in formulas if formula):
        # dnd5e adds the modifier to a weapon's dice, unless they are a creature's own spell.
        adds = re.search(r"d\d", said) and not (spell and _category(item) == "natural")
        yield [*formulas, adds and "@mod" not in said and "@mod", plus], type


def _usual_damage(dealt: list[Any]) -> dict[str | None, object]:
    """By type. A second roll of one type is an alternative, such as for two hands."""
    if any(at(damage, "die", "number") for damage in dealt):
        raise Unusable("its damage is not understood")
    usual: dict[str | None, object] = {}
    for damage in dealt:
        if damage.get("default", True):
            usual.setdefault(damage.get("damageType"), damage["formula"])
    return usual


def _has_own_criticals(aim: Any, dealt: list[Any]) -> bool:
    special = (damage.get("critBonus") or damage.get("canCrit") is False for damage in dealt)
    return int(aim.get("critThreshold") or 20) != 20 or any(special)


def _actions(name: str, item: Any, _: bool) -> Iterator[_Attack]:
    for action in (item["actions"] or {}).values():
        rolls = list((action.get("rolls") or {}).values())
        for aim in (roll for roll in rolls if roll.get("type") == "attack"):
            dealt = [roll for roll in rolls if roll.get("type") == "damage"]
            usual = _usual_damage(dealt)
            kind, own = aim.get("attackType") or "melee", action.get("name") or name
            called = own if name in own else f"{name} {own}"
            yield _Attack(
                called if len(item["actions"]) > 1 else name,
                f"{kind[0]}{'s' if 'Spell' in kind else 'w'}ak", aim.get("ability") or "none",
                bool(aim.get("proficient", True)), [aim.get("bonus")],
                [([formula], type) for type, formula in usual.items()],
                {
                    "its other rolls": len(rolls) > len(usual) + 1,
                    "versatile damage": item.get("versatile"),
                    "a saving throw or effect": action.get("prompts"),
                    "its own critical hits": _has_own_criticals(aim, dealt),
                },
            )  # fmt: skip
