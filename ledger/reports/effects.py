"""What someone is under, with how long is left of it, and the powers that they have."""

from collections.abc import Iterator
from dataclasses import dataclass

from ledger.events import (
    CircumstanceAdded,
    Concentrated,
    ConditionAdded,
    Lasting,
    Power,
    until_words,
)
from ledger.projections.characters import Character
from ledger.projections.circumstances import Circumstances
from ledger.projections.counters import Purse
from ledger.reading import durations, fights, state
from ledger.reading.history import History
from ledger.rules.powers import cost
from ledger.words import counted, plain, when


@dataclass(frozen=True)
class InForce:
    """`kind` is condition, circumstance or concentration. With nothing `left`, it has no end."""

    id: int
    kind: str
    label: str
    does: str
    left: str
    secret: bool

    @property
    def text(self) -> str:
        label = when(self.kind == "concentration", "concentrating on ") + self.label
        return label + when(self.left, f" ({self.left})")


@dataclass(frozen=True)
class SheetPower:
    name: str
    text: str
    payable: bool
    power: Power


class Durations:
    """Tells what is left of effects, reading the turns once for them all."""

    def __init__(self, history: History) -> None:
        self.history, self.now = history, fights.fight(history)
        self.clock = durations.Clock.of(history, durations.timed(history) if self.now else {})

    def _name(self, who: int) -> str:
        found = state.sheets(self.history, [who]).get(who)
        name = found.name if found else "someone"
        return (self.now and self.now.band_of(who)) or name

    def left(self, n: int, effect: Lasting) -> str:
        parts = [until_words(effect.until, self._name(effect.whose) if effect.whose else "")]
        if effect.rounds:
            parts.append(self._rounds_left(n, effect))
        if isinstance(effect, CircumstanceAdded) and effect.once:
            parts.append("once")
        if not isinstance(effect, Concentrated) and effect.concentration:
            held = durations.timed(self.history).get(effect.concentration)
            parts += [f"while {self._name(held.characters[0])} concentrates"] if held else []
        return ", ".join(filter(None, parts))

    def _rounds_left(self, n: int, effect: Lasting) -> str:
        """The round under way counts, if it has not yet come to the effect's own turn."""
        if not (now := self.now):
            return counted(effect.rounds, "round")
        countdown = self.clock.countdown(n, effect)
        this_round = countdown._replace(round=now.round)
        left = countdown.round - now.round + (not this_round.over(now))
        return f"{counted(min(max(left, 1), effect.rounds), 'round')} left"

    def running_out(self) -> Iterator[str]:
        """Soonest first."""
        timed = durations.timed(self.history) if self.now else {}
        ends = [
            (self.clock.countdown(n, effect), effect)
            for n, effect in timed.items()
            if effect.rounds and not isinstance(effect, Concentrated)
        ]
        for countdown, effect in sorted(ends, key=lambda end: end[0].round):
            what = f"“{effect.label}”"
            if isinstance(effect, ConditionAdded):
                what = f"{self._name(effect.character)}'s {effect.name}"
            assert self.now is not None
            turn = when(
                countdown.whose in self.now.order, f", on {self._name(countdown.whose)}'s turn"
            )
            yield plain(f"{what} ends in round {countdown.round}{turn}")

    def of(self, who: Character, in_force: Circumstances) -> list[InForce]:
        """Without what is for everyone, which is the scene's and not theirs."""
        book, secrets = state.rulebook(self.history), self.history.secrets
        held: dict[int, Lasting] = {**who.worst_conditions(), **who.concentrating}
        held |= {n: each for n, each in in_force.items() if who.id in each.characters}
        found = []
        for n, effect in sorted(held.items()):
            label, does = effect.label, ""
            if isinstance(effect, ConditionAdded):
                phrases = book.condition(effect.name, effect.level)
                label, does = effect.words, "; ".join(phrase.words for phrase in phrases)
            elif isinstance(effect, CircumstanceAdded):
                does = (effect.does + effect.scope).strip()
            found.append(InForce(n, effect.tag(), label, does, self.left(n, effect), n in secrets))
        return found


def can_pay(power: Power, purse: Purse) -> bool:
    names = [counter.name for counter in purse.held]
    costs = (cost(typed, names) for typed in power.spends)
    return all(thing and purse.get(thing).count >= count for thing, count in costs)


def powers_of(who: Character, purse: Purse) -> list[SheetPower]:
    return [
        SheetPower(name, power.words, can_pay(power, purse), power)
        for name, power in who.powers.items()
    ]
