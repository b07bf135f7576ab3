"""The attacks of an a5e item: each action that has an attack among its rolls."""

from collections.abc import Iterator
from typing import Any

from ledger.imports.foundry.formulas import Values, data_of
from ledger.imports.foundry.items import Attack, Part, called
from ledger.imports.jsons import at
from ledger.imports.source import Unusable


def of(actor: Any, item: Any, values: Values) -> Iterator[Attack]:
    name, data = str(item.get("name")), data_of(item)
    actions = list((data["actions"] or {}).values())
    for action in actions:
        rolls = list((action.get("rolls") or {}).values())
        for aim in (roll for roll in rolls if roll.get("type") == "attack"):
            dealt = [roll for roll in rolls if roll.get("type") == "damage"]
            usual = _usual_damage(dealt, _cantrip_steps(actor, values))
            kind = aim.get("attackType") or "meleeWeaponAttack"
            to_hit = [bonus.get("formula") for bonus in _bonuses(actor, "attacks", kind, data)]
            yield Attack(
                name=called(name, action.get("name") if len(actions) > 1 else ""),
                code=_code(kind),
                abilities=_abilities(actor, data, aim.get("ability", "default"), kind),
                bonuses=[aim.get("bonus"), aim.get("proficient", True) and "@prof", *to_hit],
                damage=_with_bonuses(usual, _bonuses(actor, "damage", kind, data)),
                others={
                    "its other rolls": len(rolls) > len(usual) + 1,
                    "versatile damage": data.get("versatile"),
                    "a saving throw or effect": action.get("prompts"),
                    "its own critical hits": _has_own_criticals(aim, dealt),
                },
            )


def _code(kind: str) -> str:
    """From "rangedSpellAttack" comes dnd5e's "rsak"."""
    reach = "r" if kind.startswith("ranged") else "m"
    return reach + ("sak" if "Spell" in kind else "wak")


def _abilities(actor: Any, data: Any, chosen: str | None, kind: str) -> list[str]:
    if chosen == "spellcasting" or (chosen == "default" and "Spell" in kind):
        book = at(data_of(actor), "spellBooks", str(data.get("spellBook")), "ability")
        own = at(data_of(actor), "attributes", "spellcasting") or "int"
        return [own if book in (None, "", "default") else book]
    if chosen != "default":
        return [chosen] if chosen and chosen != "none" else []
    ranged = kind.startswith("ranged")
    if ("thrown" if ranged else "finesse") in (data.get("weaponProperties") or []):
        return ["str", "dex"]
    return ["dex" if ranged else "str"]


def _cantrip_steps(actor: Any, values: Values) -> int:
    level = values["level"] or at(data_of(actor), "attributes", "casterLevel") or 0
    return (int(level) + 1) // 6


def _usual_damage(dealt: list[Any], steps: int) -> list[Part]:
    """A second roll of one type is an alternative, such as for two hands."""
    if any(at(damage, "die", "number") for damage in dealt):
        raise Unusable("its damage is not understood")
    usual: dict[str, list[object]] = {}
    for damage in (damage for damage in dealt if damage.get("default", True)):
        grows = at(damage, "scaling", "mode") == "cantrip" and at(damage, "scaling", "formula")
        usual.setdefault(damage.get("damageType") or "", [damage["formula"], *[grows] * steps])
    return [Part(formulas, [type]) for type, formulas in usual.items() if formulas[0]]


def _bonuses(actor: Any, group: str, kind: str, data: Any) -> list[Any]:
    """Those of the actor's own that Foundry ticks for such an attack."""

    def is_ticked(bonus: Any) -> bool:
        if not isinstance(bonus, dict) or not bonus.get("default", True):
            return False
        # One that names no sort of attack is on the damage of all, but on no roll to hit.
        kinds = at(bonus, "context", "attackTypes")
        is_for_it = kind in kinds if kinds else group == "damage"
        if not is_for_it or at(bonus, "context", "isCritBonus"):
            return False
        levels = at(bonus, "context", "spellLevels")
        return "level" not in data or not levels or str(data["level"]) in levels

    return list(filter(is_ticked, (at(data_of(actor), "bonuses", group) or {}).values()))


def _with_bonuses(damage: list[Part], bonuses: list[Any]) -> list[Part]:
    types = [part.types[0] for part in damage]
    for bonus in bonuses if damage else ():
        if set(at(bonus, "context", "damageTypes") or types) & set(types):
            damage.append(Part([bonus.get("formula")], [bonus.get("damageType") or types[0]]))
    return damage


def _has_own_criticals(aim: Any, dealt: list[Any]) -> bool:
    special = (damage.get("critBonus") or damage.get("canCrit") is False for damage in dealt)
    return int(aim.get("critThreshold") or 20) != 20 or any(special)
