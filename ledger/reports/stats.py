"""Are these dice cursed?"""

import math
from dataclasses import dataclass, field
from typing import ClassVar, get_args

from ledger.events import Origin
from ledger.reading.history import History
from ledger.reports import log
from ledger.reports.tallies import Tally, add, tallies
from ledger.requests import Id
from ledger.words import counted, key, when

ENOUGH = 100
_EXPECTED = 5
"""The chi-squared test needs so many of each face to be expected."""
_MOST_BARS = 20
SUSPECT = 0.01
_ORIGINS = get_args(Origin)


@dataclass
class D20s:
    """How often each face has come up, of a d20 or of any other die."""

    count: int = 0
    faces: list[int] = field(default_factory=lambda: [0] * 20)
    p_value: float | None = None
    flagged: bool = False
    text: str = ""

    @property
    def sides(self) -> int:
        return len(self.faces)

    @property
    def mean(self) -> float:
        return sum(face * count for face, count in enumerate(self.faces, 1)) / self.count

    def bars(self) -> dict[str, int]:
        """A large die's faces go in ten runs, if they divide so: a d100 then takes 100 rolls."""
        run = self.sides // 10 if self.sides > _MOST_BARS and not self.sides % 10 else 1
        return {
            f"{first + 1}" + when(run > 1, f"-{first + run}"): sum(self.faces[first : first + run])
            for first in range(0, self.sides, run)
        }

    def add(self, face: int, times: int) -> None:
        self.count += times
        self.faces[face - 1] += times

    def test(self) -> None:
        bars = self.bars().values()
        if self.count < (enough := max(ENOUGH, _EXPECTED * len(bars))):
            self.text = f"{counted(self.count, 'roll')}: too few to say. It takes {enough}."
            return
        expected = self.count / len(bars)
        self.p_value = _tail(sum((seen - expected) ** 2 / expected for seen in bars), len(bars) - 1)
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
    dice: dict[str, D20s] = field(default_factory=dict)
    """Those of a book of formulas that are no d20s, by name, such as "d6"."""
    degrees: dict[str, int] = field(default_factory=dict)

    def of(self, sides: int) -> D20s:
        return self.d20 if sides == 20 else self.dice.get(f"d{sides}") or D20s(faces=[0] * sides)

    def fill(self, tally: Tally) -> None:
        def count(what: str, which: str | int) -> int:
            return int(tally.get((what, which), 0))

        for what, which in tally:
            if what == "kind":
                self.rolls += count(what, which)
            elif what in _ORIGINS:
                for dice in (self.d20, self.origins.setdefault(what, D20s())):
                    dice.add(int(which), count(what, which))
            elif what == "degree":
                self.degrees[str(which)] = count(what, which)
            elif (sides := what.removeprefix("d")).isdecimal():
                self.dice[what] = self.of(int(sides))
                self.dice[what].add(int(which), count(what, which))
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
        self._test_the_dice()

    def _test_the_dice(self) -> None:
        sets = (self.d20, *self.origins.values(), *self.dice.values())
        for dice in sets:
            dice.test()
        if self.d20.count:
            self.average = round(self.d20.mean, 2)
        tested = any(dice.p_value is not None for dice in sets)
        fair = "nothing unusual" if tested else "too few to say"
        self.verdict = "Suspect" if any(rolled.flagged for rolled in sets) else fair

    def cells(self, sides: int = 20) -> list[str]:
        dice = self.of(sides)
        average = f"{round(dice.mean, 2):.1f}" if dice.count else ""
        top = self.natural_20s if sides == 20 else dice.faces[-1]
        ones = self.natural_1s if sides == 20 else dice.faces[0]
        rate = "" if self.success_rate is None else f"{self.success_rate:.0%}"
        taken = f"{self.damage_taken:,}"
        if self.taken_in_secret:
            taken = f"{taken}+" if self.damage_taken else "?"
        return [
            f"{self.rolls:,}", average, f"{top:,}", f"{ones:,}", rate,
            f"{self.damage_dealt:,}", taken, self.verdict,
        ]  # fmt: skip


@dataclass
class Stats(Luck):
    characters: dict[str, Luck] = field(default_factory=dict)

    HEADINGS: ClassVar = (
        "Roller", "Rolls", "Mean d20", "20s", "1s", "Success", "Dealt", "Taken", "Dice",
    )  # fmt: skip

    @property
    def thrown(self) -> list[D20s]:
        """Each sort of die that has been, the most thrown first."""
        sorts = (dice for dice in (self.d20, *self.dice.values()) if dice.count)
        return sorted(sorts, key=lambda dice: -dice.count)

    @property
    def _sides(self) -> int:
        return next((dice.sides for dice in self.thrown), 20)

    def headings(self) -> list[str]:
        """For the die that is thrown most."""
        return [heading.replace("20", str(self._sides)) for heading in self.HEADINGS]

    def rows(self) -> list[list[str]]:
        rows = [[name, *luck.cells(self._sides)] for name, luck in self.characters.items()]
        return [*rows, ["Everyone", *self.cells(self._sides)]] if len(rows) > 1 else rows


def _tail(statistic: float, freedom: int) -> float:
    """The chance of so large a chi-squared, which has a closed form."""
    half, odd = statistic / 2, freedom % 2
    if not half:
        return 1.0
    powers = (k - odd / 2 for k in range(odd, (freedom + 1) // 2))
    series = sum(math.exp(k * math.log(half) - half - math.lgamma(k + 1)) for k in powers)
    return min(1.0, series + (math.erfc(math.sqrt(half)) if odd else 0))


def stats(history: History, typed: str | None, session: Id | None) -> Stats:
    whose = None if typed is None else log.name_keys(history, typed)
    everyone, together = Stats(), Tally(float)
    for name, tally in tallies(history, session).items():
        if whose is None or key(name) in whose:
            everyone.characters.setdefault(name, Luck()).fill(tally)
            add(together, tally)
    everyone.fill(together)
    return everyone
