"""What a Foundry item says of itself, and an attack as each system's reader finds it."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ledger.imports import markup
from ledger.imports.foundry.formulas import data_of
from ledger.imports.jsons import at

CODES = ("mwak", "rwak", "msak", "rsak")
"""dnd5e's, such as "rwak" for a ranged weapon attack."""
_EQUIPPED = 2


class Part(NamedTuple):
    """Of damage."""

    formulas: list[object]
    """To add up."""
    types: list[str]
    """A choice, if there are several. Foundry takes the first."""


@dataclass
class Attack:
    name: str
    code: str
    """One of `CODES`."""
    abilities: list[str]
    """The best of them counts, if there is one."""
    bonuses: list[object]
    damage: list[Part]
    others: dict[str, object] = field(default_factory=dict)
    """What a sheet cannot hold, each with whether this attack has it."""
    flat: bool = False
    """Whether its `bonuses` are all there is."""

    @property
    def ranged(self) -> bool:
        return self.code.startswith("r")

    @property
    def by_spell(self) -> bool:
        return self.code.endswith("sak")


def of(actor: Any, *types: str) -> list[Any]:
    return [item for item in actor.get("items") or [] if not types or item.get("type") in types]


def called(name: str, own: str | None) -> str:
    """One of an item's several attacks, such as its "Throw"."""
    if not own or own in name:
        return name
    return own if name in own else f"{name} {own}"


def is_weapon(item: Any) -> bool:
    return "weapon" in (item.get("type"), at(data_of(item), "objectType"))


def category(data: Any) -> str:
    return str(at(data, "weaponType") or at(data, "type", "value") or at(data, "armor", "type"))


def properties(data: Any) -> list[str]:
    """They are stored as a list, or in old files as a yes or no for each."""
    held = data.get("properties") or []
    return [name for name in held if isinstance(held, list) or held[name]]


def prose(data: Any) -> str:
    return markup.stripped(at(data, "description", "value") or at(data, "description"))


def has_attack(item: Any) -> bool:
    data = data_of(item) or {}
    actions = (data.get("actions") or {}).values()
    rolls = [roll for action in actions for roll in (action.get("rolls") or {}).values()]
    rolls += (data.get("activities") or {}).values()
    return data.get("actionType") in CODES or any(roll.get("type") == "attack" for roll in rolls)


def is_attuned(data: Any) -> bool:
    """Or need not be."""
    return data.get("attunement") not in (1, "required") or bool(data.get("attuned"))


def magic(data: Any, bonus: object) -> object:
    """An item that needs attunement gives no bonus without it."""
    return bonus if is_attuned(data) else 0


def is_magic(data: Any) -> bool:
    """a5e has only a rarity, which for all else is "mundane", or was "common"."""
    rare = "objectType" in data and data.get("rarity") not in (None, "", "mundane", "common")
    return bool(magic(data, rare or "mgc" in properties(data) or data.get("magicalBonus")))


def is_in_use(item: Any) -> bool:
    """What cannot be worn or put away, such as a feature, always is."""
    data = data_of(item) or {}
    if "objectType" in data:
        return bool(data.get("equippedState", _EQUIPPED) == _EQUIPPED)
    used_up = item.get("type") == "consumable" and category(data) not in ("rod", "trinket", "wand")
    return (used_up or data.get("equipped") is not False) and is_attuned(data)


def damage_part(part: Any) -> Part:
    """Of a dnd5e activity."""
    types = list(part.get("types") or [])
    if at(part, "custom", "enabled"):
        return Part([part["custom"].get("formula")], types)
    sides = part.get("denomination")
    dice = sides and f"{int(part.get('number') or 1)}d{int(sides)}"
    return Part([dice, part.get("bonus")], types)
