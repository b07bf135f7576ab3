"""From damage as rolled to damage as taken."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from ledger.errors import Refused
from ledger.projections.characters import Character, Line
from ledger.words import listed


@dataclass(frozen=True, kw_only=True)
class Blow:
    """A roll of damage, as it reaches one victim."""

    types: tuple[str, ...]
    parts: tuple[int, ...]
    """The amount of each type. A total that was called out or overruled has none."""
    total: int
    doubled: bool = False
    saved: bool = False
    overruled: bool = False


@dataclass
class Taken:
    amount: int = 0
    steps: dict[str, tuple[int, ...]] = field(default_factory=dict)
    """Each adjustment that applied, such as "resist:fire", with the entries that it comes from."""
    sources: set[int] = field(default_factory=set)
    """Every entry that bore on the amount, even one that struck a defence from the sheet."""


def taken(blow: Blow, victim: Character, resisting: Collection[str] = ()) -> Taken:
    """With one of the `resisting` conditions, they resist everything."""
    unsplit = not blow.parts and not takes_alike(blow.types, victim, resisting)
    if unsplit and not blow.overruled:
        raise one_total_will_not_do(blow, victim)
    # Nobody can say which part of the GM's total is fire, so it is taken whole.
    amounts = {"": blow.total} if unsplit else _at_most(by_type(blow), blow.total)
    found = adjusted(amounts, victim, blow.doubled, blow.saved, resisting)
    if not blow.parts:
        lines = [line for name in blow.types for line in _defences(name)]
        found.sources.update(victim.source(*lines))
        found.steps |= {"whole": victim.source(*lines)} if unsplit else {}
    return found


def by_type(blow: Blow) -> dict[str, int]:
    """Modifiers, and a total that was only called out, go to the first type."""
    parts = list(blow.parts) or [0]
    parts[0] += blow.total - sum(parts)
    amounts: dict[str, int] = {}
    for name, part in zip(blow.types, parts, strict=False):
        amounts[name] = amounts.get(name, 0) + part
    return {name: max(0, amount) for name, amount in amounts.items()}


def _at_most(amounts: Mapping[str, int], total: int) -> dict[str, int]:
    """A penalty that one type cannot bear comes off the next."""
    excess, reduced = sum(amounts.values()) - max(0, total), {}
    for name, amount in amounts.items():
        reduced[name] = max(0, amount - excess)
        excess -= amount - reduced[name]
    return reduced


def adjusted(
    rolled: Mapping[str, int], victim: Character, doubled: bool, saved: bool,
    resisting: Collection[str],
) -> Taken:  # fmt: skip
    """A critical, then half for a save, then each type's own defences. Halves round down."""
    amounts, found = dict(rolled), Taken()
    if doubled:
        amounts = {name: 2 * amount for name, amount in amounts.items()}
        found.steps["critical"] = ()
    if saved:
        half = sum(amounts.values()) // 2
        amounts = {name: amount // 2 for name, amount in amounts.items()}
        amounts[next(iter(amounts))] += half - sum(amounts.values())
        found.steps["saved"] = ()
    conditions = tuple(n for n, held in victim.conditions.items() if held.name in resisting)
    for name, amount in amounts.items():
        immune, resist, vulnerable = _defences(name)
        if victim.has(*immune):
            found.steps[f"immune:{name}"] = victim.source(immune)
            found.sources.update(victim.source(immune))
            continue
        if conditions or victim.has(*resist):
            amount, found.steps[f"resist:{name}"] = amount // 2, conditions or victim.source(resist)
        if victim.has(*vulnerable):
            amount, found.steps[f"vulnerable:{name}"] = 2 * amount, victim.source(vulnerable)
        found.sources.update(conditions, victim.source(immune, resist, vulnerable))
        found.amount += amount
    return found


def _defences(name: str) -> tuple[Line, Line, Line]:
    return ("immune", name), ("resist", name), ("vulnerable", name)


def takes_alike(types: Collection[str], victim: Character, resisting: Collection[str]) -> bool:
    if len(types) == 1:
        return True
    return len({adjusted({name: 4}, victim, False, False, resisting).amount for name in types}) == 1


def one_total_will_not_do(blow: Blow, victim: Character) -> Refused:
    refusal = Refused(
        "{name} does not take {types} alike, so one total will not do.",
        'As the damage, give each part, such as "5 piercing + 3 fire". Or give the faces.',
        name=victim.name, types=listed(filter(None, blow.types)),
    )  # fmt: skip
    refusal.discreet = Refused("One total will not do for this damage.", "Give each die's face.")
    return refusal
