"""Foundry stores how to work a number out, and seldom the number."""

import math
import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from ledger.imports.jsons import at
from ledger.imports.source import Unusable
from ledger.rules.d20.sheet import modifier_of, proficiency_at

Values = Mapping[str, Any]
"""What each `@name` in a formula stands for: a number, or dice such as "1d8"."""

_LONGEST = 500
_FUNCTIONS: dict[str, Callable[[list[Fraction]], Fraction | int]] = {
    "min": min, "max": max, "": sum,
    "floor": lambda numbers: math.floor(sum(numbers)),
    "ceil": lambda numbers: math.ceil(sum(numbers)),
    "round": lambda numbers: math.floor(sum(numbers) + Fraction(1, 2)),
}  # fmt: skip
# The innermost pair, with the function before it, if there is one.
_BRACKETS = re.compile(r"(min|max|floor|ceil|round|)\(([^()]*)\)")
_NUMBER = r"[0-9]{1,6}(?:\.[0-9]{1,6})?"
# Its signs, and then either dice or a product, as in "-2d6" or "+3*4/2".
_TERM = re.compile(
    rf"([-+]*)(?:([0-9]{{0,4}}d[0-9]{{1,4}})|({_NUMBER}(?:[*/]-?{_NUMBER})*))(?=[-+]|$)"
)


def data_of(document: object) -> Any:
    """What the game system keeps in an actor or an item. Foundry 10 renamed it."""
    return at(document, "system") or at(document, "data")


def values_of(actor: Any, scores: Mapping[str, int], rank: float, level: int) -> Values:
    """`rank` is what the proficiency bonus goes by: the level or the CR."""
    proficiency = proficiency_at(rank)
    values: dict[str, Any] = {"prof": proficiency, "attributes.prof": proficiency}
    values |= {"level": level, "details.level": level, "details.cr": rank}
    for ability, score in scores.items():
        values[f"{ability}.mod"] = values[f"abilities.{ability}.mod"] = modifier_of(score)
    values["finesse.mod"] = max(values.get("str.mod", 0), values.get("dex.mod", 0))
    casting = values.get(f"{at(data_of(actor), 'attributes', 'spellcasting') or 'int'}.mod", 0)
    names = ("spell.mod", "spellcasting.mod", "attributes.spell.mod", "attributes.spellmod")
    return values | dict.fromkeys(names, casting)


def with_classes(values: Values, items: list[Any]) -> Values:
    """With each class's levels, and its table: a barbarian's rages, or a monk's die."""
    classes = {_slug(item): levels_of(item) for item in items if item.get("type") == "class"}
    found = dict(values)
    for name, levels in classes.items():
        found[f"classes.{name}.levels"] = found[f"classes.{name}.level"] = levels
    for item in (item for item in items if item.get("type") in ("class", "subclass", "race")):
        data = data_of(item)
        levels = classes.get(data.get("classIdentifier") or _slug(item)) or int(values["level"])
        for step in advancement(data):
            scale = at(step, "configuration", "scale") or {}
            reached = max((level for level in scale if int(level) <= levels), key=int, default="")
            column = at(step, "configuration", "identifier") or _slug({"name": step.get("title")})
            for ending, value in _scale_values(scale.get(reached) or {}).items():
                found[f"scale.{_slug(item)}.{column}{ending}"] = value
    return found


def advancement(data: Any) -> list[Any]:
    steps = data.get("advancement") or []
    return list(steps.values() if isinstance(steps, dict) else steps)


def levels_of(held: Any) -> int:
    """In one class."""
    data = data_of(held)
    return int(data.get("levels") or data.get("classLevels") or 0)


def _slug(item: Any) -> str:
    own = at(data_of(item), "identifier") or at(data_of(item), "slug")
    return str(own or "-".join(str(item.get("name")).lower().split()))


def _scale_values(step: Any) -> dict[str, object]:
    if faces := step.get("faces") or step.get("die"):
        number = step.get("number") or step.get("n") or ""
        return {"": f"{number}d{faces}", ".die": f"d{faces}", ".faces": faces}
    return {"": step["value"]} if isinstance(step.get("value"), int) else {}


def amount(values: Values, *formulas: object) -> str:
    """Their sum, as in "1d8+3"."""
    dice, constant = summed(values, *formulas)
    if not dice:
        return str(max(constant, 0))
    return (f"{dice}{constant:+}" if constant else dice).removeprefix("+")


def bonus(values: Values, *formulas: object) -> str:
    """Their sum with its sign, as in "+1d4-1". Nothing if it is 0."""
    dice, constant = summed(values, *formulas)
    return f"{dice}{constant:+}" if constant else dice


def whole(values: Values, *formulas: object) -> int:
    dice, constant = summed(values, *formulas)
    if dice:
        raise Unusable(f"it adds dice, {dice}")
    return constant


def summed(values: Values, *formulas: object) -> tuple[str, int]:
    """Their dice, and the rest."""
    dice, constant = "", Fraction()
    for formula in (str(formula).strip() for formula in formulas if formula):
        try:
            more, number = _terms(_flat(_filled_in(values, formula)))
        except (ValueError, ZeroDivisionError):
            raise Unusable(f"'{formula[:60]}' is not understood") from None
        dice, constant = dice + more, constant + number
    return dice, math.floor(constant)


def _filled_in(values: Values, formula: str) -> str:
    """Without its labels, as in "2[shield]". A name may hold hyphens, but not end in one."""
    if len(formula) > _LONGEST:
        raise ValueError
    named = r"@([\w.]+(?:-[a-z][\w.]*)*)"
    formula = re.sub(named, lambda name: str(values.get(name[1], name[0])), formula)
    formula = re.sub(r"\[[^][]*\]", "", formula).lower()
    if re.search(r"[0-9]\s+[0-9]", formula):
        raise ValueError
    return "".join(formula.split())


def _flat(formula: str) -> str:
    """With each pair of brackets worked out, from the inside."""
    while found := _BRACKETS.search(formula):
        before, after = formula[: found.start()], formula[found.end() :]
        function, inside = found.groups()
        parts = [_terms(part) for part in inside.split(",")]
        if not any(dice for dice, _ in parts):
            number = Fraction(_FUNCTIONS[function]([number for _, number in parts]))
            inside = f"{float(number):f}".rstrip("0").rstrip(".")
        elif function or before[-1:] not in "+(" or after[:1] not in "+-)":
            raise ValueError  # Brackets around dice can go only where they are merely added.
        formula = before + inside + after
    return formula


def _terms(formula: str) -> tuple[str, Fraction]:
    """Of a sum with no brackets: its dice, and the rest."""
    dice, constant, start = "", Fraction(), 0
    while formula[start:].strip("+"):
        if not (term := _TERM.match(formula, start)):
            raise ValueError
        signs, thrown, factors = term.groups("")
        sign, start = "-" if signs.count("-") % 2 else "+", term.end()
        if thrown:
            dice += "" if thrown.startswith("0d") else sign + re.sub("^d", "1d", thrown)
            continue
        product = Fraction(f"{sign}1")
        for operator, number in re.findall(r"([*/]?)(-?[0-9.]+)", factors):
            product = product / Fraction(number) if operator == "/" else product * Fraction(number)
        constant += product
    return dice, constant
