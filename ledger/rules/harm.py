"""From damage as rolled to damage as taken."""

from collections.abc import Mapping

from ledger.projections.characters import Character

Steps = dict[str, tuple[int, ...]]
"""Each adjustment that applied, such as "resist:fire", with the entries that it comes from."""


def taken(
    rolled: Mapping[str, int], who: Character, doubled: bool, saved: bool
) -> tuple[int, Steps]:
    """A critical, then half for a save, then each type's own adjustment. Halves round down."""
    amounts, steps = dict(rolled), Steps()
    if doubled:
        amounts, steps["critical"] = {name: 2 * it for name, it in amounts.items()}, ()
    if saved:
        half, steps["saved"] = sum(amounts.values()) // 2, ()
        amounts = {name: it // 2 for name, it in amounts.items()}
        amounts[next(iter(amounts))] += half - sum(amounts.values())
    stone = tuple(n for n, it in who.conditions.items() if it.name == "petrified")
    for name, amount in amounts.items():
        if who.has("immune", name):
            amounts[name], steps[f"immune:{name}"] = 0, who.source(("immune", name))
            continue
        if stone or who.has("resist", name):
            amount, steps[f"resist:{name}"] = amount // 2, stone or who.source(("resist", name))
        if who.has("vulnerable", name):
            amount, steps[f"vulnerable:{name}"] = 2 * amount, who.source(("vulnerable", name))
        amounts[name] = amount
    return sum(amounts.values()), steps
