"""Health, and the fight under way."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass

from ledger import rules, topics
from ledger.events import Entry, Look, Turned
from ledger.projections.characters import Character
from ledger.projections.health import Health, course, place
from ledger.reading.history import History

FALLEN = ("dying", "stable", "dead")
OUT = (*FALLEN, "down")


def health(history: History, who: Character) -> Health:
    def carry(entries: list[Entry], before: Health | None) -> Health:
        start = before or Health(who.npc)
        return [start, *(after for _, after in course(entries, start, rules.dying_under))][-1]

    return history.fold_for_all(topics.health(who.id), carry)


def health_course(who: Character, entries: list[Entry]) -> Iterator[tuple[Entry, Health]]:
    """From the live entries of their health's topic."""
    return course(entries, Health(who.npc), rules.dying_under)


@dataclass(frozen=True)
class Course:
    """Someone's health at each moment, with all that has been corrected since."""

    places: list[int]
    looks: list[Look | None]

    @classmethod
    def of(cls, history: History, who: Character) -> "Course":
        steps = list(health_course(who, history.read(topics.health(who.id)).live))
        return cls([place(entry) for entry, _ in steps], [after.look for _, after in steps])

    def look_before(self, n: int) -> Look | None:
        so_far = bisect_left(self.places, n)
        return self.looks[so_far - 1] if so_far else None

    def waking_after(self, n: int) -> int:
        """When they next had hit points, if they have had any since."""
        steps = zip(self.places, self.looks, strict=True)
        return next((place for place, look in steps if place > n and look not in FALLEN), 0)


def look(history: History, who: Character) -> Look | None:
    """Of a secret sheet, the players know only how its owner was said to look."""
    now = health(history, who)
    return now.shown if who.secret and history.view == "player" else now.look


def fight(history: History) -> Turned | None:
    """Each turn records the whole state, so only the last is read."""

    def latest() -> Turned | None:
        last = next((turn for _, turn in turns_backwards(history)), None)
        return None if last is None or last.over else last

    return history.recall(topics.FIGHT, latest)


def hidden(history: History) -> set[int]:
    """Those in the fight whom the players do not see in it."""
    now, seen = fight(history), fight(history.public())
    return {*now.hidden, *set(now.order).difference(seen.order if seen else ())} if now else set()


def in_view(history: History, who: Character) -> bool:
    """Whether the players may hear what befalls them. An open sheet shows it, hidden or not."""
    return who.known and not (who.secret and who.id in hidden(history))


def turns_backwards(history: History) -> Iterator[tuple[int, Turned]]:
    """How each command left the fight. The GM's entry comes after the players', and so wins."""
    command = None
    for entry in history.backwards(topics.FIGHT):
        if isinstance(entry.event, Turned) and entry.event.cmd != command:
            command = entry.event.cmd
            yield entry.n, entry.event


def turn_began(history: History, now: Turned, who: int) -> int:
    """The entry that began their latest turn, or if they have had none, the fight or the round."""
    began, their_round = 0, None
    first_round = now.round - 1 if who in now.order else now.round
    for n, turn in turns_backwards(history):
        if turn.over or turn.rolls[:1] != now.rolls[:1] or turn.round < first_round:
            break
        theirs = who in turn.sharing(turn.current)
        if their_round and not (theirs and turn.round == their_round):
            break
        began, their_round = n, turn.round if theirs else None
    return began
