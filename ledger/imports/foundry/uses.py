"""How often a Foundry item, activity or resource can be used."""

import re
from typing import Any

from ledger.events import Period
from ledger.imports.foundry.chat import at
from ledger.imports.foundry.formulas import Values, data_of, whole
from ledger.imports.prose import limits
from ledger.imports.prose.limits import Limit
from ledger.imports.source import Unusable
from ledger.words import when

_PERIODS: dict[str, Period] = {
    "round": "turn", "turnStart": "turn", "sr": "short-rest", "shortRest": "short-rest",
    "lr": "long-rest", "longRest": "long-rest",
    "day": "long-rest", "dawn": "long-rest", "dusk": "long-rest",
}  # fmt: skip


def with_classes(values: Values, items: list[Any]) -> Values:
    """With each class's levels, and the numbers in its table, such as a barbarian's rages."""
    found = dict(values)
    for item in (item for item in items if item.get("type") == "class"):
        data = data_of(item)
        name, levels = data.get("identifier") or _slug(item["name"]), int(data.get("levels") or 0)
        found[f"classes.{name}.levels"] = levels
        steps = data.get("advancement") or []
        for step in steps.values() if isinstance(steps, dict) else steps:
            scale = at(step, "configuration", "scale") or {}
            reached = max((level for level in scale if int(level) <= levels), key=int, default="")
            if isinstance(value := at(scale, reached, "value"), int):
                column = at(step, "configuration", "identifier") or _slug(step.get("title"))
                found[f"scale.{name}.{column}"] = value
    return found


def _slug(name: object) -> str:
    return "-".join(str(name).lower().split())


def most(formula: object, values: Values) -> int:
    """A sum, perhaps as in "max(1, @cha.mod)" or "5 * @classes.paladin.levels"."""
    text = re.sub(r"@([\w.-]+)", lambda name: str(values.get(name[1], name[0])), str(formula))
    if found := re.fullmatch(r"max\(([^(),]+),([^(),]+)\)", text.strip()):
        return max(whole(values, found[1]), whole(values, found[2]))
    if found := re.fullmatch(r"\s*([0-9]{1,4})\s*\*\s*([0-9]{1,4})\s*", text):
        return int(found[1]) * int(found[2])
    return whole(values, text)


def limit(holder: Any, values: Values) -> Limit | None:
    if least := at(holder, "recharge", "value"):
        return _recharge(least)
    uses = holder.get("uses") or {}
    if uses.get("per") == "recharge" and not uses.get("max"):
        uses = uses | {"max": 1}
    if not uses.get("max") or (count := most(uses["max"], values)) <= 0:
        return None
    ways = uses.get("recovery")
    if not isinstance(ways, list):  # Before activities, and in a5e, there is one way.
        least = at(uses, "recharge", "threshold")
        ways = [{"period": uses.get("per"), "type": when(ways, "formula"), "formula": least}]
    full = [way for way in ways if (way.get("type") or "recoverAll") == "recoverAll"]
    for way in (way for way in full if way["period"] == "recharge" and count == 1):
        return _recharge(way.get("formula") or 6)
    periods = {_PERIODS.get(way["period"]) for way in full}
    for per in (per for per in _PERIODS.values() if per in periods):
        return Limit(count, per, when(len(full) < len(ways), "the uses that come back sooner"))
    raise Unusable("no rest or turn brings them all back")


def _recharge(least: object) -> Limit:
    face = whole({}, least)
    return limits.recharge(f"{face}{when(face != 6, '-6')}")


def resource(stored: Any, values: Values) -> Limit | None:
    """One of the few that a character's sheet has room for. It may never refill."""
    if not at(stored, "label") or (count := most(stored.get("max") or 0, values)) <= 0:
        return None
    per = "sr" if stored.get("sr") else "lr" if stored.get("lr") else stored.get("per")
    return Limit(count, _PERIODS.get(per, ""), when(per and per not in _PERIODS, "how it refills"))
