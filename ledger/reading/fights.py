"""Health, the fight under way, and what is about to run out."""

from collections.abc import Iterator
from dataclasses import dataclass

from ledger.events import CircumstanceAdded, ConditionAdded, Ended, Entry, Turned
from ledger.projections.characters import Character
from ledger.projections.health import Health, steps
from ledger.reading import topics
from ledger.reading.history import History

Effect = ConditionAdded | CircumstanceAdded


def health(history: History, who: Character) -> Health:
    def step(entries: list[Entry], before: Health | None) -> Health:
        start = before or Health(who.npc)
        return [start, *(after for _, after in steps(entries, start))][-1]

    return history.fold(topics.health(who.id), step)


def fight(history: History) -> Turned | None:
    """Each turn records the whole state, so only the last is read."""

    def latest() -> Turned | None:
        turns = (it.event for it in history.backwards(topics.FIGHT))
        last = next((it for it in turns if isinstance(it, Turned)), None)
        return None if last is None or last.over else last

    return history.recall(topics.FIGHT, latest)


def timed(history: History) -> dict[int, Effect]:
    """The conditions and circumstances in force that end by themselves."""
    return history.fold(topics.TIMED, _timed)


def _timed(entries: list[Entry], before: dict[int, Effect] | None) -> dict[int, Effect]:
    found = dict(before or {})
    for entry in entries:
        if isinstance(entry.event, Ended):
            found.pop(entry.event.target, None)
        elif isinstance(entry.event, Effect):
            found[entry.n] = entry.event
    return found


@dataclass(frozen=True)
class Countdown:
    """An effect ends as the turn of `whose` comes round in `round`."""

    n: int
    effect: Effect
    round: int
    whose: int

    def over(self, now: Turned) -> bool:
        if now.round != self.round or self.whose not in now.order:
            return now.round >= self.round
        return now.order.index(now.current) >= now.order.index(self.whose)


def countdowns(history: History) -> Iterator[Countdown]:
    """Its turn is not stored with an effect, since it may have been a secret creature's."""
    for n, effect in timed(history).items():
        if effect.rounds and (began := fight(history.at(n))):
            yield Countdown(n, effect, began.round + effect.rounds, began.current)
