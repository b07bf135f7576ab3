"""What someone is under, with how long is left of it, and the powers that they have."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ledger.events import (
    CircumstanceAdded,
    Concentrated,
    ConditionAdded,
    Lasting,
    Power,
    until_words,
)
from ledger.events.lasting import AT_THE_LATEST
from ledger.projections.characters import Character
from ledger.projections.circumstances import Circumstances
from ledger.projections.counters import Purse
from ledger.reading import durations, fights, state
from ledger.reading.history import History
from ledger.reports.meanings import meaning
from ledger.rules.powers import cost, higher
from ledger.words import counted, plain, when

_RESTS = ("short-rest", "long-rest", "session-end")


@dataclass(frozen=True)
class InForce:
    """`kind` is condition, circumstance or concentration. With nothing `left`, it has no end."""

    id: int
    kind: str
    label: str
    does: str
    left: str
    secret: bool
    name: str
    """Its label without any level."""

    @property
    def brief(self) -> str:
        """What is left, for where there is little room."""
        if self.left.endswith(AT_THE_LATEST):
            return ""
        first = self.left.partition(", while")[0].removesuffix(" left")
        return re.sub(r"until the (start|end) of (.*)'s next turn", r"to \1 of \2", first)

    @property
    def text(self) -> str:
        label = when(self.kind == "concentration", "concentrating on ") + self.label
        return label + when(self.left, f" ({self.left})")


@dataclass(frozen=True)
class SheetPower:
    name: str
    text: str
    meaning: str
    payable: bool
    left: int | None
    """How many times what it first spends would pay for it."""
    instead: dict[str, str]
    """Other counters of the same sort that could pay, such as higher slots."""
    each_turn: bool
    """Whether what it spends comes back each turn, as a legendary action does."""
    power: Power

    @property
    def answers(self) -> bool:
        """Whether it is of the sort that answers a roll. Rage bears on a wound too, but lasts."""
        return is_quick(self.power)

    @property
    def is_aimed(self) -> bool:
        """Whether it is used at someone, who must then be named."""
        return bool(self.power.attacks or self.power.save or self.power.damage)

    @property
    def takes_targets(self) -> bool:
        does = self.power
        return bool(
            self.is_aimed or does.effects or does.conditions or does.healing or does.reaction
        )

    @property
    def with_an_attack(self) -> bool:
        """Whether it is one to add to a single attack."""
        on = {name for phrase in self.power.effects for name in phrase.on}
        theirs = all(name.endswith(("attacks", "damage")) for name in on)
        return self.answers and bool(on) and theirs and not (self.power.lasts or self.power.once)


def is_quick(power: Power) -> bool:
    lasts = power.rounds > 1 or power.concentration or power.until in _RESTS
    bears = power.effects and not (lasts or power.always or power.rolls_dice or power.conditions)
    return bool(power.reaction or power.halves or bears)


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
        if isinstance(effect, ConditionAdded) and effect.follows and effect.until:
            parts[0] += AT_THE_LATEST
        if effect.rounds:
            parts.append(self._rounds_left(n, effect))
        if isinstance(effect, CircumstanceAdded) and effect.once:
            parts.append("once")
        if not isinstance(effect, Concentrated) and effect.concentration:
            held = durations.timed(self.history).get(effect.concentration)
            if held:
                parts.append(f"while {self._name(held.characters[0])} concentrates")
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
        if not self.now:
            return
        timed = durations.timed(self.history)
        ends = [
            (self.clock.countdown(n, effect), effect)
            for n, effect in timed.items()
            if effect.rounds and not isinstance(effect, Concentrated)
        ]
        for countdown, effect in sorted(ends, key=lambda end: end[0].round):
            what = f"“{effect.label}”"
            if isinstance(effect, ConditionAdded):
                what = f"{self._name(effect.character)}'s {effect.name}"
            text = f"{what} ends in round {countdown.round}"
            if countdown.whose in self.now.order:
                text += f", on {self._name(countdown.whose)}'s turn"
            yield plain(text)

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
            found.append(
                InForce(
                    id=n,
                    kind=effect.tag(),
                    label=label,
                    does=does,
                    left=self.left(n, effect),
                    secret=n in secrets,
                    name=effect.label,
                )
            )
        return found


def _instead(power: Power, purse: Purse) -> dict[str, str]:
    names = higher(power, [counter.name for counter in purse.held])
    return {name: f"{name} ({left} left)" for name in names if (left := purse.get(name).count)}


def powers_of(who: Character, purse: Purse, abilities: Mapping[str, str]) -> Iterator[SheetPower]:
    for name, power in who.powers.items():
        costs = [cost(typed, [counter.name for counter in purse.held]) for typed in power.spends]
        left = [purse.get(thing).count // count if thing else 0 for thing, count in costs]
        yield SheetPower(
            name=name,
            text=power.words,
            meaning=meaning(power, abilities),
            payable=all(left),
            left=left[0] if left else None,
            instead=_instead(power, purse),
            each_turn=any(purse.get(thing or "").per == "turn" for thing, _ in costs),
            power=power,
        )
