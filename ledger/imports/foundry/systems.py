"""What each Foundry game system says about the rolls in a message."""

import re
from collections.abc import Iterator
from typing import Any

from ledger.events import ImportedKind
from ledger.imports.foundry.terms import Roll, names_healing
from ledger.imports.jsons import at

_KINDS: dict[str, ImportedKind] = {
    "attack": "attack", "attack-roll": "attack", "spell-attack-roll": "attack",
    "damage": "damage", "damage-roll": "damage", "death": "death-save",
}  # fmt: skip
# From dnd5e 6.0 a message's own type says what was rolled.
_TYPES = ("attack", "check", "damage", "generic", "healing", "hitDie", "hitPoints", "save")
# Before 3.0 dnd5e flags healing as damage, and only its wording tells them apart.
_HEALING_FLAVOR = re.compile(r"(?:- |\()Healing(?: \(Temporary\))?\)?$")
_PF1: dict[str, tuple[str, ImportedKind]] = {
    "attack": ("attack", "attack"),
    "critConfirm": ("critical confirmation", ""),
    "damage": ("damage", "damage"),
    "critDamage": ("critical damage", "damage"),
}


def describe(roll: Roll, message: dict[str, Any], index: int) -> None:
    """For the roll at that place in `rolls`."""
    listed = at(message, "system", "rollData") or at(message, "flags", "a5e", "rollData")
    a5e = listed[index] if isinstance(listed, list) and index < len(listed) else None
    if isinstance(label := at(a5e, "label"), str) and label:
        roll.label = label
    said = (
        ("death" if at(a5e, "saveType") == "death" else at(a5e, "type"))
        or at(message, "flags", "dnd5e", "roll", "type")
        or at(message, "flags", "pf2e", "context", "type")
        or _type(message, index)
    )
    roll.heals = roll.heals or said == "healing"
    # midi-qol puts its own name there, for a card that may hold rolls of every kind.
    if roll.kind is None and isinstance(said, str) and said != "midi":
        roll.kind = _KINDS.get(said, "")


def _type(message: dict[str, Any], index: int) -> str | None:
    said = message.get("type")
    # Other systems put an attack's damage after it, in a message of the same type.
    if said not in _TYPES or (said == "attack" and index > 0):
        return None
    return "death" if at(message, "system", "type") == "death" else str(said)


def heals(message: dict[str, Any]) -> bool:
    """Whether all that the message calls damage is healing."""
    dealt = at(message, "flags", "midi-qol", "damageDetail")
    if isinstance(dealt, list) and dealt:
        return all(names_healing("", at(part, "type")) for part in dealt)
    flavor = message.get("flavor")
    return isinstance(flavor, str) and bool(_HEALING_FLAVOR.search(flavor))


def purpose(message: dict[str, Any]) -> str:
    """For a roll with no words of its own."""
    flags = at(message, "flags", "dnd5e", "roll")
    parts = [at(flags, key) for key in ("skillId", "abilityId", "type")]
    if not flags and (said := _type(message, 0)):
        parts = [at(message, "system", "skill") or at(message, "system", "ability"), said]
    return " ".join(part for part in parts if isinstance(part, str))


def pf1_rolls(message: dict[str, Any]) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Each stored roll, with the path to it."""
    held = at(message, "system", "rolls") or at(message, "flags", "pf1", "metadata", "rolls")
    waiting: list[tuple[tuple[str, ...], Any]] = [((), held)] if held else []
    while waiting:
        path, part = waiting.pop()
        is_json = isinstance(part, str) and part.startswith('{"')
        if is_json or at(part, "formula") or at(part, "terms"):
            yield path, part
        elif isinstance(part, dict | list):
            inside = list(part.items() if isinstance(part, dict) else enumerate(part))
            waiting += [((*path, str(key)), inner) for key, inner in reversed(inside)]


def describe_pf1(roll: Roll, path: tuple[str, ...]) -> None:
    for step in path:
        if step in _PF1:
            roll.label, roll.kind = _PF1[step]
