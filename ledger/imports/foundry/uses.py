"""How often a Foundry item, activity or resource can be used."""

from typing import Any

from ledger.events import Period
from ledger.imports.foundry.formulas import Values, whole
from ledger.imports.jsons import at
from ledger.imports.prose import limits
from ledger.imports.prose.limits import Limit
from ledger.imports.source import Unusable
from ledger.words import when

_PERIODS: dict[str, Period] = {
    "round": "turn", "turnStart": "turn", "sr": "short-rest", "shortRest": "short-rest",
    "lr": "long-rest", "longRest": "long-rest",
    "day": "long-rest", "dawn": "long-rest", "dusk": "long-rest",
}  # fmt: skip


def limit(holder: Any, values: Values) -> Limit | None:
    if least := at(holder, "recharge", "value"):
        return _recharge(least)
    uses = holder.get("uses") or {}
    if uses.get("per") == "recharge" and not uses.get("max"):
        uses = uses | {"max": 1}
    if not uses.get("max") or (count := whole(values, uses["max"])) <= 0:
        return None
    ways = uses.get("recovery")
    if not isinstance(ways, list):  # Before activities, and in a5e, there is one way.
        least = at(uses, "recharge", "threshold")
        ways = [{"period": uses.get("per"), "type": when(ways, "formula"), "formula": least}]
    full = [way for way in ways if (way.get("type") or "recoverAll") == "recoverAll"]
    for way in full:
        if way["period"] == "recharge" and count == 1:
            return _recharge(way.get("formula") or 6)
    periods = {_PERIODS.get(way["period"]) for way in full}
    for per in _PERIODS.values():  # The soonest first.
        if per in periods:
            return Limit(count, per, when(len(full) < len(ways), "the uses that come back sooner"))
    raise Unusable("no rest or turn brings them all back")


def _recharge(least: object) -> Limit:
    face = whole({}, least)
    return limits.recharge(f"{face}{when(face != 6, '-6')}")


def resource(stored: Any, values: Values) -> Limit | None:
    """One of the few that a character's sheet has room for. It may never refill."""
    if not at(stored, "label") or (count := whole(values, stored.get("max"))) <= 0:
        return None
    per = next((rest for rest in ("sr", "lr") if stored.get(rest)), stored.get("per"))
    return Limit(count, _PERIODS.get(per, ""), when(per and per not in _PERIODS, "how it refills"))
