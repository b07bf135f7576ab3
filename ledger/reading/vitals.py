"""Everyone's hit points at any moment, with all later corrections."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from ledger import topics
from ledger.events import Entry, HealthChanged, Look
from ledger.projections.health import place
from ledger.reading import fights, state
from ledger.reading.history import History


class Vital(NamedTuple):
    """How one entry left someone. Of a sealed sheet, the players know only the look."""

    place: int
    entry: Entry
    hp: int | None
    maximum: int | None
    look: Look | None

    @property
    def is_out(self) -> bool:
        return self.look in fights.OUT


class Shift(NamedTuple):
    was: Vital | None
    now: Vital

    @property
    def is_a_fall(self) -> bool:
        return self.now.is_out and not (self.was and self.was.is_out)


def _place(vital: Vital) -> int:
    return vital.place


class Vitals:
    """Each character's health is read once, however many moments are asked about."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._courses: dict[int, list[Vital]] = {}
        self._by_roll: dict[tuple[int, int], Vital] = {}

    def _course(self, who: int) -> list[Vital]:
        if who not in self._courses:
            self._courses[who] = list(self._read(who))
            for vital in self._courses[who]:
                if isinstance(change := vital.entry.event, HealthChanged):
                    self._by_roll |= {(who, n): vital for n in (change.cause, change.hit)}
        return self._courses[who]

    def _read(self, number: int) -> Iterator[Vital]:
        history = self._history
        for who in state.sheets(history, [number]).values():
            sealed = who.secret and history.view == "player"
            for entry, now in fights.health_course(who, history.read(topics.health(number)).live):
                known = (None, None, now.shown) if sealed else (now.hp, now.maximum, now.look)
                yield Vital(place(entry), entry, *known)

    def at(self, who: int, n: int) -> Vital | None:
        """After entry `n`."""
        course = self._course(who)
        so_far = bisect_right(course, n, key=_place)
        return course[so_far - 1] if so_far else None

    def after_roll(self, who: int, n: int) -> Vital | None:
        """Once it had done to them whatever it did."""
        before = self.at(who, n)
        return self._by_roll.get((who, n), before)

    def _steps(self, who: int, first: int, last: int) -> Iterator[Shift]:
        course = self._course(who)
        start, end = bisect_left(course, first, key=_place), bisect_right(course, last, key=_place)
        return (Shift(course[at - 1] if at else None, course[at]) for at in range(start, end))

    def changes(self, who: int, first: int, last: int) -> Iterator[Shift]:
        """Each time that they fell, got up, or fared otherwise while down."""
        for change in self._steps(who, first, last):
            was, now = change
            if (now.is_out or (was and was.is_out)) and now.look != (was and was.look):
                yield change

    def wounds(self, who: int, first: int, last: int) -> int:
        steps = (now.entry.event for _, now in self._steps(who, first, last))
        return sum(isinstance(step, HealthChanged) and step.change == "damage" for step in steps)

    def healed(self, who: int, first: int, last: int) -> int:
        return sum(
            (now.hp or 0) - (was.hp or 0)
            for was, now in self._steps(who, first, last)
            if was
            and isinstance(now.entry.event, HealthChanged)
            and now.entry.event.change == "healing"
        )
