"""Are these dice cursed?"""

import math
from dataclasses import dataclass, field
from typing import ClassVar, get_args

from ledger.events import Origin
from ledger.reading.history import History
from ledger.reports import log
from ledger.reports.tallies import Tally, add, tallies
from ledger.requests import Id
from ledger.words import counted, key

ENOUGH = 100
"""The chi-squared test needs five of each face to be expected."""
SUSPECT = 0.01
_ORIGINS = get_args(Origin)


@dataclass
class D20s:
    count: int = 0
    faces: list[int] = field(default_factory=lambda: [0] * 20)
    p_value: float | None = None
    flagged: bool = False
    text: str = ""

    def add(self, face: int, times: int) -> None:
        self.count += times
        self.faces[face - 1] += times

    def test(self) -> None:
        if self.count < ENOUGH:
            self.text = f"{counted(self.count, 'roll')}: too few to say. It takes {ENOUGH}."
            return
        expected = self.count / 20
        self.p_value = _tail(sum((seen - expected) ** 2 / expected for seen in self.faces))
        self.flagged = self.p_value < SUSPECT
        often = "under 0.1%" if self.p_value < 0.001 else f"{self.p_value:.1%}"
        self.text = (
            f"{'Suspect' if self.flagged else 'Nothing unusual'}: over {self.count:,} rolls, fair "
            f"dice come out at least this uneven {often} of the time (chi-squared test)."
        )


@dataclass
class Luck:
    """`judged` counts rolls that succeeded or failed, and `checks` those with known odds."""

    d20: D20s = field(default_factory=D20s)
    origins: dict[str, D20s] = field(default_factory=dict)
    checks: int = 0
    successes: int = 0
    expected_successes: float = 0.0
    rolls: int = 0
    average: float | None = None
    natural_20s: int = 0
    natural_1s: int = 0
    judged: int = 0
    success_rate: float | None = None
    damage_dealt: int = 0
    damage_taken: int = 0
    taken_in_secret: bool = False
    attacks: int = 0
    damage_rolls: int = 0
    death_saves: int = 0
    verdict: str = ""

    def fill(self, tally: Tally) -> None:
        def count(what: str, which: str | int) -> int:
            return int(tally.get((what, which), 0))

        for what, which in tally:
            self.rolls += count(what, which) if what == "kind" else 0
            if what in _ORIGINS:
                for dice in (self.d20, self.origins.setdefault(what, D20s())):
                    dice.add(int(which), count(what, which))
        self.attacks, self.damage_rolls = count("kind", "attack"), count("kind", "damage")
        self.death_saves = count("kind", "death-save")
        self.natural_20s, self.natural_1s = count("natural", 20), count("natural", 1)
        self.damage_dealt, self.damage_taken = count("damage", "dealt"), count("damage", "taken")
        self.taken_in_secret = bool(count("damage", "secret"))
        self.judged = count("outcome", "success") + count("outcome", "failure")
        if self.judged:
            self.success_rate = round(count("outcome", "success") / self.judged, 3)
        self.successes = count("odds", "success")
        self.checks = self.successes + count("odds", "failure")
        self.expected_successes = round(tally.get(("odds", "expected"), 0.0), 2)
        sets = (self.d20, *self.origins.values())
        for dice in sets:
            dice.test()
        if self.d20.count:
            pips = sum(face * count for face, count in enumerate(self.d20.faces, 1))
            self.average = round(pips / self.d20.count, 2)
        fair = "too few to say" if self.d20.p_value is None else "nothing unusual"
        self.verdict = "Suspect" if any(rolled.flagged for rolled in sets) else fair

    def cells(self) -> list[str]:
        average = "" if self.average is None else f"{self.average:.1f}"
        rate = "" if self.success_rate is None else f"{self.success_rate:.0%}"
        taken = f"{self.damage_taken:,}"
        if self.taken_in_secret:
            taken = f"{taken}+" if self.damage_taken else "?"
        return [
            f"{self.rolls:,}", average, f"{self.natural_20s:,}", f"{self.natural_1s:,}", rate,
            f"{self.damage_dealt:,}", taken, self.verdict,
        ]  # fmt: skip


@dataclass
class Stats(Luck):
    characters: dict[str, Luck] = field(default_factory=dict)

    HEADINGS: ClassVar = (
        "Roller", "Rolls", "Mean d20", "20s", "1s", "Success", "Dealt", "Taken", "Dice",
    )  # fmt: skip

    def rows(self) -> list[list[str]]:
        rows = [[name, *luck.cells()] for name, luck in self.characters.items()]
        return [*rows, ["Everyone", *self.cells()]] if len(rows) > 1 else rows


def _tail(statistic: float) -> float:
    """The chance of so large a chi-squared with 19 degrees of freedom, which has a closed form."""
    half = statistic / 2
    series = sum(half ** (k - 0.5) / math.gamma(k + 0.5) for k in range(1, 10))
    return min(1.0, math.erfc(math.sqrt(half)) + math.exp(-half) * series)


def stats(history: History, typed: str | None, session: Id | None) -> Stats:
    whose = None if typed is None else log.name_keys(history, typed)
    everyone, together = Stats(), Tally(float)
    for name, tally in tallies(history, session).items():
        if whose is None or key(name) in whose:
            everyone.characters.setdefault(name, Luck()).fill(tally)
            add(together, tally)
    everyone.fill(together)
    return everyone
