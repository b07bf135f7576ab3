"""From damage as rolled to damage as taken."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from ledger.errors import Refused
from ledger.events import DEFENCES
from ledger.projections.characters import Character, Line
from ledger.rules import effects
from ledger.rules.effects import Held
from ledger.words import listed


@dataclass(frozen=True, kw_only=True)
class Blow:
    """A roll of damage, as it reaches one victim."""

    types: tuple[str, ...]
    parts: tuple[int, ...]
    """The amount of each type. A total that was called out or overruled has none."""
    total: int
    extras: tuple[tuple[str, int], ...] = ()
    """What effects were rolled for, by type. The total includes it."""
    doubled: bool = False
    highest: tuple[tuple[str, int], ...] = ()
    """By type, what a critical adds where that is its dice at their highest."""
    saved: bool = False
    spares: bool = False
    """Whether its save is for none, and not for half."""
    evadable: bool = False
    magical: bool = False
    overruled: bool = False
    effects: Sequence[Held] = ()
    """Those on the victim."""


@dataclass
class Taken:
    amount: int = 0
    steps: dict[str, tuple[int, ...]] = field(default_factory=dict)
    """Each adjustment that applied, such as "resist:fire", with the entries that it comes from."""
    sources: set[int] = field(default_factory=set)
    """Every entry that bore on the amount, even one that struck a defence from the sheet."""
    by_type: dict[str, int] = field(default_factory=dict)
    unsplit: tuple[str, ...] = ()
    """The types that one total stood for, if they were several."""

    def note(self, step: str, sources: tuple[int, ...] = ()) -> None:
        self.steps[step] = sources
        self.sources.update(sources)


def taken(blow: Blow, victim: Character) -> Taken:
    unsplit = not blow.parts and not takes_alike(blow, victim)
    if unsplit and not blow.overruled:
        raise one_total_will_not_do(blow, victim)
    # Nobody can say which part of the GM's total is fire, so it is taken whole.
    amounts = {"": blow.total} if unsplit else _at_most(by_type(blow), blow.total)
    found = adjusted(amounts, blow, victim)
    if not blow.parts:
        found.unsplit = blow.types if len(set(blow.types)) > 1 else ()
        # What made the types alike bore on the total, even if it is against the second.
        for name in found.unsplit:
            apart = Taken()
            _through_defences(name, 0, blow, victim, apart)
            found.sources |= apart.sources
        lines = [line for name in blow.types for line in _lines(name, blow)]
        found.sources.update(victim.source(*lines))
        if unsplit:
            found.note("whole", victim.source(*lines))
    return found


def by_type(blow: Blow) -> dict[str, int]:
    """Modifiers, and a total that was only called out, go to the first type."""
    parts = list(blow.parts) or [0]
    parts[0] += blow.total - sum(parts) - sum(amount for _, amount in blow.extras)
    amounts: dict[str, int] = {}
    for name, part in (*zip(blow.types, parts, strict=False), *blow.extras):
        amounts[name] = amounts.get(name, 0) + part
    return {name: max(0, amount) for name, amount in amounts.items()}


def _at_most(amounts: Mapping[str, int], total: int) -> dict[str, int]:
    """A penalty that one type cannot bear comes off the next."""
    excess, reduced = sum(amounts.values()) - max(0, total), {}
    for name, amount in amounts.items():
        reduced[name] = max(0, amount - excess)
        excess -= amount - reduced[name]
    return reduced


def adjusted(rolled: Mapping[str, int], blow: Blow, victim: Character) -> Taken:
    """A critical, a save, a reaction, and then each type's own defences. Halves round down."""
    amounts, found = dict(rolled), Taken()
    if blow.doubled:
        amounts = {name: 2 * amount for name, amount in amounts.items()}
        found.note("critical")
    if blow.highest:
        for name, more in blow.highest:
            amounts[name] = amounts.get(name, 0) + more
        found.note(f"highest:{sum(more for _, more in blow.highest)}")
    evasion = effects.doing(blow.effects, "evasion")[:1] if blow.evadable else []
    evading = tuple(each.held.n for each in evasion)
    if blow.saved and (blow.spares or evading):
        found.note("evaded" if evading else "spared", evading)
        return found
    if blow.saved or evading:
        amounts = _halved(amounts)
        found.note("evasion" if evading else "saved", evading)
    for held, _ in effects.strongest(effects.doing(blow.effects, "halved")):
        amounts = _halved(amounts)
        found.note(f"halved:{held.label}", (held.n,))
    for name, amount in amounts.items():
        found.by_type[name] = _through_defences(name, amount, blow, victim, found)
    found.amount = sum(found.by_type.values())
    return found


def _halved(amounts: Mapping[str, int]) -> dict[str, int]:
    """The whole is rounded down once, however many types it has."""
    halves = {name: amount // 2 for name, amount in amounts.items()}
    halves[next(iter(halves))] += sum(amounts.values()) // 2 - sum(halves.values())
    return halves


def _through_defences(name: str, amount: int, blow: Blow, victim: Character, found: Taken) -> int:
    against, sources = _covering(name, blow), dict[str, tuple[int, ...]]()
    for held in blow.effects:
        for phrase in held.phrases:
            if phrase.type in against and phrase.does in DEFENCES:
                sources.setdefault(phrase.does, (held.n,))
    lines = _lines(name, blow)
    # What always holds comes first, so that nothing is used up for it.
    sources |= {line[0]: victim.source(line) for line in reversed(lines) if victim.has(*line)}
    if "immune" in sources:
        found.note(f"immune:{name}", sources["immune"])
        return 0
    if "resist" in sources:
        amount //= 2
        found.note(f"resist:{name}", sources["resist"])
    if "vulnerable" in sources:
        amount *= 2
        found.note(f"vulnerable:{name}", sources["vulnerable"])
    found.sources.update(victim.source(*lines))
    return amount


def _covering(name: str, blow: Blow) -> tuple[str, ...]:
    """What a defence may say to be one against this type."""
    return (name, "all") if blow.magical else (name, "all", f"nonmagical {name}", "nonmagical all")


def _lines(name: str, blow: Blow) -> list[Line]:
    return [(defence, against) for defence in DEFENCES for against in _covering(name, blow)]


def takes_alike(blow: Blow, victim: Character) -> bool:
    if len(blow.types) == 1:
        return True
    plain = replace(blow, doubled=False, highest=(), saved=False, evadable=False)
    # Any amount would do that can be halved several times over.
    return len({adjusted({name: 64}, plain, victim).amount for name in blow.types}) == 1


def one_total_will_not_do(blow: Blow, victim: Character) -> Refused:
    refusal = Refused(
        "{name} does not take {types} alike, so one total will not do.",
        'As the damage, give each part, such as "5 piercing + 3 fire". Or give the faces.',
        name=victim.name, types=listed(filter(None, dict.fromkeys(blow.types))),
    )  # fmt: skip
    refusal.discreet = Refused("One total will not do for this damage.", "Give each die's face.")
    return refusal
