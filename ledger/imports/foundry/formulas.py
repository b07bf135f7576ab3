"""Foundry stores how to work a number out, and seldom the number."""

import math
import re
from collections.abc import Mapping
from typing import Any

from ledger.imports.foundry.chat import at
from ledger.imports.source import Unusable

Values = Mapping[str, int]
"""What each `@name` in a formula stands for."""


def data_of(document: object) -> Any:
    return at(document, "system") or at(document, "data")


def values_of(scores: Mapping[str, int], rank: float) -> Values:
    """`rank` is the level or the CR."""
    proficiency = max(2, (math.floor(rank) + 7) // 4)
    values = {"prof": proficiency, "attributes.prof": proficiency}
    for ability, score in scores.items():
        values[f"{ability}.mod"] = values[f"abilities.{ability}.mod"] = score // 2 - 5
    return values


def _summed(values: Values, formulas: tuple[object, ...]) -> tuple[str, int]:
    dice, constant = "", 0
    for formula in (str(formula).strip().removesuffix(".0") for formula in formulas if formula):
        text = re.sub(r"@([\w.]+)", lambda match: str(values.get(match[1], match[0])), formula)
        if not re.fullmatch(r"([-+\s]*(\d{0,4}d)?\d{1,4}(?=\s*([-+]|$)))*[+\s]*", text):
            raise Unusable(f"'{formula[:60]}' is not understood")
        for signs, term in re.findall(r"([-+\s]*)([\dd]+)", text):
            sign = "-" if signs.count("-") % 2 else "+"
            if "d" in term:
                dice += sign + term
            else:
                constant += int(sign + term)
    return dice, constant


def amount(values: Values, *formulas: object) -> str:
    """Their sum, as in "1d8+3"."""
    dice, constant = _summed(values, formulas)
    if not dice:
        return str(max(constant, 0))
    return (f"{dice}{constant:+}" if constant else dice).removeprefix("+")


def whole(values: Values, *formulas: object) -> int:
    dice, constant = _summed(values, formulas)
    if dice:
        raise Unusable(f"it adds dice, {dice}")
    return constant


def magic(item: Any, bonus: object) -> object:
    """An item that needs attunement gives no bonus without it."""
    return 0 if item.get("attunement") in (1, "required") and not item.get("attuned") else bonus


def damage_part(part: Any) -> tuple[list[object], str | None]:
    """Of a dnd5e activity: formulas to add up, and their type."""
    if len(types := part.get("types") or [None]) > 1:
        raise Unusable("it has a choice of damage types")
    if at(part, "custom", "enabled"):
        return [part["custom"]["formula"]], types[0]
    sides = part.get("denomination")
    dice = sides and f"{int(part.get('number') or 1)}d{int(sides)}"
    return [dice, part.get("bonus")], types[0]
