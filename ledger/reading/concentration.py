"""Who is concentrating on what, the saves that they owe, and whether it has been lost."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from ledger import topics
from ledger.events import (
    Borne,
    CircumstanceAdded,
    Concentrated,
    ConditionAdded,
    Ended,
    Entry,
    HealthChanged,
)
from ledger.projections.characters import Character
from ledger.projections.circumstances import is_for
from ledger.projections.health import place
from ledger.projections.rolls import Roll, rolls
from ledger.reading import durations, fights, state
from ledger.reading.history import History
from ledger.reading.seen import Seen
from ledger.rules.fighting import concentration_dc

ABILITY = "con"


class Shake(NamedTuple):
    """A wound that calls for a save."""

    place: int
    wound: Entry
    dc: int


@dataclass(frozen=True)
class Concentration:
    """One, with all that names it."""

    history: History
    n: int
    event: Concentrated
    seen: Seen

    @classmethod
    def at(cls, history: History, n: int) -> "Concentration | None":
        seen = history.read(topics.concentration(n))
        event = seen.entries[n].event if n in seen.entries else None
        return cls(history, n, event, seen) if isinstance(event, Concentrated) else None

    @property
    def effects(self) -> dict[int, Borne]:
        """Those that count, ended or not."""
        return {entry.n: entry.event for entry in self.seen.live if isinstance(entry.event, Borne)}

    def endings(self, n: int, *, follow: bool) -> list[Entry]:
        """Those that `follow` from its loss, or else those that came in their own right."""
        return [
            entry
            for entry in self.seen.live
            if isinstance(ended := entry.event, Ended)
            and (ended.target, ended.follows) == (n, follow)
        ]

    def has_ended(self, n: int) -> bool:
        """Of itself, or of one of its effects."""
        return n in self.seen.voids or bool(self._all_endings(n))

    def was_over_before(self, n: int) -> bool:
        """A save that is failed only then, by a correction or late dice, holds nobody."""
        return any(ending.n < n for ending in self._all_endings(self.n))

    def _all_endings(self, n: int) -> list[Entry]:
        return self.endings(n, follow=True) + self.endings(n, follow=False)

    def shakes(self) -> list[Shake]:
        """Oldest first."""
        settings = state.rulebook(self.history).settings
        health = self.history.backwards(topics.health(self.event.character))
        return sorted(
            Shake(place(entry), entry, concentration_dc(wound.amount, settings))
            for entry in takewhile(lambda entry: entry.n > self.n, health)
            if isinstance(wound := entry.event, HealthChanged)
            if wound.change == "damage" and wound.amount and wound.cause > self.n
        )

    def saves(self) -> list[Roll]:
        return list(rolls(self.seen.live).values())

    def owed(self) -> list[Shake]:
        paid = {save.called.wound for save in self.saves()}
        return [shake for shake in self.shakes() if shake.place not in paid]

    def failed_save(self) -> int:
        """One for a wound that has since been taken back does not count."""
        failed = {
            save.called.wound: save.n
            for save in self.saves()
            if save.outcome(save.roller) == "failure"
        }
        shakes = self.shakes() if failed else ()
        return next((failed[shake.place] for shake in shakes if shake.place in failed), 0)

    def is_broken(self, who: Character) -> bool:
        if who.retired or who.last_concentration > self.n or self.failed_save():
            return True
        return is_out(self.history, who)

    def was_ever_out(self, who: Character) -> bool:
        """Even if that has passed."""
        course = fights.Course.of(self.history, who)
        looks = zip(course.places, course.looks, strict=True)
        since = [course.look_before(self.n), *(look for at, look in looks if at > self.n)]
        return any(look in fights.OUT for look in since) or any(self._unable_since(who))

    def was_never_held(self, who: Character) -> bool:
        """Whether, as it now turns out, they could not act when they took it up."""
        then = self.history.with_hindsight(self.n)
        return any(state.unable(then, was) for was in state.sheets(then, [who.id]).values())

    def _unable_since(self, who: Character) -> Iterator[bool]:
        book = state.rulebook(self.history)
        for topic in (topics.character(who.id), *map(topics.circumstances, (who.id, 0))):
            for entry in takewhile(lambda entry: entry.n > self.n, self.history.backwards(topic)):
                match event := entry.event:
                    case ConditionAdded():
                        phrases = book.condition(event.name, event.level)
                    case CircumstanceAdded() if is_for(event, who.id):
                        phrases = event.effects
                    case _:
                        continue
                if any(phrase.does == "unable" for phrase in phrases):
                    spell = event.concentration and self.at(self.history, event.concentration)
                    yield not (spell and spell.was_over_before(entry.n))

    def has_nothing_left(self) -> bool:
        """Whether it was for effects, and none is in force or still to come."""
        if not self.event.sustains:
            return False
        if not all(self._is_over(n, effect) for n, effect in self.effects.items()):
            return False
        parts = self.history.about([self.event.power]).live
        calls = [entry.n for entry in parts if entry.event.part_of()]
        return not any(roll.waiting() for roll in state.standing_rolls(self.history, calls))

    def _is_over(self, n: int, effect: Borne) -> bool:
        """Of one of its effects, whether or not the concentration holds."""
        if self.endings(n, follow=False):
            return True
        return bool(self.endings(n, follow=True)) and durations.is_past(self.history, n, effect)

    def is_past(self) -> bool:
        """Whether its time came while it was thought to be lost."""
        return durations.is_past(self.history, self.n, self.event)


def is_out(history: History, who: Character) -> bool:
    """Whether they could not hold anything just now."""
    return fights.health(history, who).look in fights.OUT or bool(state.unable(history, who))


def in_force(history: History) -> Iterator[Concentration]:
    for n, effect in durations.timed(history).items():
        if isinstance(effect, Concentrated) and (found := Concentration.at(history, n)):
            yield found
