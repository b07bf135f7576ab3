"""The attacks of a dnd5e item: its activities, or before version 4 its own fields."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ledger.imports.foundry import items
from ledger.imports.foundry.formulas import Values, data_of
from ledger.imports.foundry.items import Attack, Part, category, magic, properties
from ledger.imports.jsons import at
from ledger.words import when

_LONG_NAMES = {"m": "melee", "r": "ranged", "w": "weapon", "s": "spell"}
_ARMOURS = {"light": "lgt", "heavy": "hvy", "shield": "shl"}
"""Any other sort is known by its first three letters."""


def of(actor: Any, item: Any, values: Values) -> Iterator[Attack]:
    data = data_of(item) or {}
    attacks_of = _activities if "activities" in data else _own
    for attack in attacks_of(actor, item, values):
        yield _with_bonuses(attack, actor, item)
        if (attack.code == "mwak" and "thr" in properties(data)) or _reaches_far(attack, data):
            thrown = replace(attack, name=f"{attack.name} (ranged)", code=f"r{attack.code[1:]}")
            yield _with_bonuses(thrown, actor, item)


def _reaches_far(attack: Attack, data: Any) -> bool:
    """A natural weapon that is "melee or ranged" has both a reach and a range beyond it."""
    if attack.code[0] != "m" or category(data) != "natural" or "activities" not in data:
        return False
    reach, far = at(data, "range", "reach"), at(data, "range", "value")
    return float(far or 0) > float(reach or (10 if "rch" in properties(data) else 5))


def _with_bonuses(attack: Attack, actor: Any, item: Any) -> Attack:
    to_hit, to_damage = _to_all(data_of(actor), attack.code, attack.abilities)
    to_damage += [data_of(item).get("damageBonus"), at(data_of(item), "damage", "bonus")]
    first = [Part([*part.formulas, *to_damage], part.types) for part in attack.damage[:1]]
    bonuses = attack.bonuses + ([] if attack.flat else [_proficiency(actor, item), *to_hit])
    return replace(attack, bonuses=bonuses, damage=first + attack.damage[1:])


def _to_all(data: Any, code: str, abilities: list[str]) -> tuple[list[object], list[object]]:
    """What the actor adds to such attacks, and to their damage. Version 6 keeps it in `rolls`."""
    to_hit = [at(data, "bonuses", code, "attack"), at(data, "rolls", "attack", code, "bonus")]
    to_damage = [at(data, "bonuses", code, "damage"), at(data, "rolls", "damage", code, "bonus")]
    # Its previews had each sort of attack inside a wider one.
    reach, means = _LONG_NAMES[code[0]], _LONG_NAMES[code[1]]
    for path in ((), (reach,), (means,), (means, reach)):
        to_hit.append(at(data, "rolls", "attack", *path, "bonus"))
        to_damage.append(at(data, "rolls", "damage", "attack", *path, "bonus"))
    if len(abilities) == 1:
        to_hit.append(at(data, "abilities", abilities[0], "attack", "roll", "bonus"))
    return to_hit, [*to_damage, at(data, "rolls", "damage", "bonus")]


def _proficiency(actor: Any, item: Any) -> str:
    data, sort = data_of(item), item.get("type")
    if sort not in ("weapon", "equipment", "consumable"):
        return "@prof"
    brawls = at(actor, "flags", "dnd5e", "tavernBrawlerFeat")
    if sort == "consumable":
        return when(brawls, "@prof")
    if data.get("proficient") is not None:
        return f"floor({float(data['proficient'])} * @prof)"
    trait = "weaponProf" if sort == "weapon" else "armorProf"
    # Everyone is proficient with natural weapons and clothing, and a brawler with the improvised.
    known = ["nat", "clo", *(at(data_of(actor), "traits", trait, "value") or [])]
    known += ["imp"] if brawls else []
    kind = _ARMOURS.get(category(data), category(data)[:3])
    base = data.get("baseItem") or at(data, "type", "baseItem")
    return when(actor.get("type") == "npc" or kind in known or base in known, "@prof")


def _abilities(actor: Any, item: Any, chosen: str | None, code: str) -> list[str]:
    data = data_of(item)
    if chosen == "spellcasting" or (not chosen and code[1] == "s"):
        return _casting(actor, data)
    if chosen:
        return [] if chosen == "none" else [chosen]
    if "fin" in properties(data) or (category(data) == "natural" and "activities" in data):
        return ["str", "dex"]
    # With activities, the sort of weapon ("simpleM", "martialR") comes before the sort of attack.
    sort = category(data)[-1:] if "activities" in data else ""
    return ["dex" if sort == "R" or (code[0] == "r" and sort != "M") else "str"]


def _casting(actor: Any, data: Any) -> list[str]:
    """The spell's own ability, its class's, the actor's, or the best of its classes'."""
    classes = {
        data_of(held).get("identifier"): at(data_of(held), "spellcasting", "ability")
        for held in items.of(actor, "class")
    }
    its_class = data.get("sourceClass") or str(data.get("sourceItem")).removeprefix("class:")
    own = data.get("ability") if data.get("ability") != "spellcasting" else None
    one = own or classes.get(its_class) or at(data_of(actor), "attributes", "spellcasting")
    return [one] if one else list(filter(None, classes.values())) or ["int"]


def _cantrip_steps(actor: Any, item: Any, values: Values) -> int:
    """How many times its dice have grown."""
    data, own = data_of(item), data_of(actor)
    if item.get("type") != "spell" or data.get("level"):
        return 0
    level = values["level"]
    if actor.get("type") == "npc":
        innate = "innate" in (data.get("method"), at(data, "preparation", "mode"))
        caster = at(own, "attributes", "spell", "level") or at(own, "details", "spellLevel")
        level = values["details.cr"] if innate else level or caster or 0
    return int(float(level) + 1) // 6


def _own(actor: Any, item: Any, values: Values) -> Iterator[Attack]:
    data = data_of(item) or {}
    if data.get("actionType") not in items.CODES:
        return
    plus = magic(data, data.get("magicalBonus"))
    damage = [Part([formula], [type]) for formula, type in at(data, "damage", "parts") or []]
    for part in damage[:1]:
        if at(data, "scaling", "mode") == "cantrip":
            more = data["scaling"].get("formula") or part.formulas[0]
            part.formulas.extend([more] * _cantrip_steps(actor, item, values))
        part.formulas.append(plus)
    flat = bool(at(data, "attack", "flat"))
    yield Attack(
        name=str(item.get("name")),
        code=data["actionType"],
        abilities=_abilities(actor, item, data.get("ability"), data["actionType"]),
        bonuses=[data.get("attackBonus"), at(data, "attack", "bonus"), not flat and plus],
        damage=damage,
        others={
            "versatile damage": at(data, "damage", "versatile"),
            "a saving throw": at(data, "save", "ability"),
            "another formula": data.get("formula"),
            "its own critical hits": any((data.get("critical") or {}).values()),
        },
        flat=flat,
    )


def _activities(actor: Any, item: Any, values: Values) -> Iterator[Attack]:
    name, data = str(item.get("name")), data_of(item)
    # A rider waits on the item, to be given to whatever that enchants.
    riders = at(item, "flags", "dnd5e", "riders", "activity") or []
    activities = [each for id, each in (data["activities"] or {}).items() if id not in riders]
    attacks = [activity for activity in activities if activity.get("type") == "attack"]
    names = _names(name, attacks)
    plus, steps = magic(data, data.get("magicalBonus")), _cantrip_steps(actor, item, values)
    for activity, called in zip(attacks, names, strict=True):
        aim = activity["attack"]
        spell = (at(aim, "type", "classification") or item.get("type")) == "spell"
        damage = [_grown(part, steps) for part in at(activity, "damage", "parts") or []]
        if at(activity, "damage", "includeBase") is not False and _offers_damage(item):
            damage = [*_base_damage(item, spell, plus), *damage]
        reach = at(aim, "type", "value") or ("ranged" if category(data)[-1:] == "R" else "melee")
        code = f"{reach[0]}{'s' if spell else 'w'}ak"
        yield Attack(
            name=called,
            code=code,
            abilities=_abilities(actor, item, aim.get("ability"), code),
            bonuses=[aim.get("bonus"), not aim.get("flat") and plus],
            damage=damage,
            others={
                "versatile damage": "ver" in properties(data),
                "that it is not marked magical, so Foundry adds no bonus": (
                    plus and "mgc" not in properties(data)
                ),
                "its other activities": len(activities) > len(attacks),
                "its own critical hits": (
                    at(aim, "critical", "threshold") or at(activity, "damage", "critical", "bonus")
                ),
            },
            flat=bool(aim.get("flat")),
        )


def _names(name: str, attacks: list[Any]) -> Iterator[str]:
    """An item may have several, and they need not have names of their own."""
    used: set[str] = set()
    for attack in attacks:
        called = items.called(name, attack.get("name") if len(attacks) > 1 else "")
        reach = at(attack, "attack", "type", "value") or len(used) + 1
        called += when(called in used, f" ({reach})")
        used.add(called)
        yield called


def _grown(stored: Any, steps: int) -> Part:
    """A cantrip's damage, with the dice that its caster's level adds."""
    part, scaling = items.damage_part(stored), stored.get("scaling") or {}
    steps = {"whole": steps, "half": steps // 2}.get(scaling.get("mode", ""), 0)
    more = steps * int(scaling.get("number", 1) or 0)
    first = re.sub(
        r"^[0-9]+(?=d)", lambda count: str(int(count[0]) + more), str(part.formulas[0] or "")
    )
    return Part([first, *part.formulas[1:], *[scaling.get("formula")] * steps], part.types)


def _offers_damage(item: Any) -> bool:
    """A flask of oil has a base too, but only its activity's damage counts."""
    data = data_of(item)
    counts = item.get("type") != "consumable" or category(data) == "ammo"
    return counts and bool(at(data, "damage", "base"))


def _base_damage(item: Any, spell: bool, plus: object) -> Iterator[Part]:
    data = data_of(item)
    formulas, types = items.damage_part(data["damage"]["base"])
    if said := " ".join(str(formula) for formula in formulas if formula):
        # dnd5e adds the modifier to a weapon's dice, unless they are a creature's own spell.
        rolled = item.get("type") == "weapon" and re.search(r"d\d|@scale", said)
        adds = rolled and "@mod" not in said and not (spell and category(data) == "natural")
        yield Part([*formulas, adds and "@mod", plus], types)
