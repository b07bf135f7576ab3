"""Are these dice cursed?"""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from ledger import rules
from ledger.events import Face
from ledger.kinds import kind_of
from ledger.reading.history import History
from ledger.reports import log
from ledger.reports.items import RollItem
from ledger.reports.page import Page
from ledger.requests import Id
from ledger.words import counted, key

ENOUGH = 100
"""The chi-squared test needs five of each face to be expected."""
SUSPECT = 0.01


@dataclass
class D20s:
    count: int = 0
    faces: list[int] = field(default_factory=lambda: [0] * 20)
    p_value: float | None = None
    flagged: bool = False
    text: str = ""

    def add(self, face: int) -> None:
        self.count += 1
        self.faces[face - 1] += 1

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
    """`checks` counts those whose odds the viewer can know."""

    d20: D20s = field(default_factory=D20s)
    origins: dict[str, D20s] = field(default_factory=dict)
    checks: int = 0
    successes: int = 0
    expected_successes: float = 0.0
    attacks: int = 0
    damage_rolls: int = 0
    death_saves: int = 0

    def add(self, faces: Iterable[Face]) -> None:
        for face in faces:
            if face.sides == 20 and 1 <= face.face <= 20 and face.role != "mistyped":
                self.d20.add(face.face)
                self.origins.setdefault(face.origin, D20s()).add(face.face)

    def test(self) -> None:
        self.expected_successes = round(self.expected_successes, 2)
        for dice in (self.d20, *self.origins.values()):
            dice.test()


@dataclass
class Stats(Luck):
    characters: dict[str, Luck] = field(default_factory=dict)


def _tail(statistic: float) -> float:
    """The chance of so large a chi-squared with 19 degrees of freedom, which has a closed form."""
    half = statistic / 2
    series = sum(half ** (k - 0.5) / math.gamma(k + 0.5) for k in range(1, 10))
    return min(1.0, math.erfc(math.sqrt(half)) + math.exp(-half) * series)


def stats(history: History, typed: str | None, session: Id | None) -> Stats:
    whose = None if typed is None else log.name_keys(history, typed)
    everyone, each = Stats(), defaultdict[str, Luck](Luck)
    for page, it in log.paged(history, session):
        if it.voided or not isinstance(it, RollItem):
            continue
        named = ((person.character or "GM", person) for person in it.results)
        asked = [(name, person) for name, person in named if whose is None or key(name) in whose]
        chances = _chances(page, it.id) if asked else {}
        for name, person in asked:
            for luck in (everyone, each[name]):
                luck.add(person.faces)
                kind = person.origin and (it.imported_kind or it.kind)
                luck.attacks += kind == "attack"
                luck.damage_rolls += kind == "damage"
                luck.death_saves += kind == "death-save"
                if name in chances and person.outcome and person.origin:
                    luck.checks += 1
                    luck.successes += person.outcome == "success"
                    luck.expected_successes += chances[name]
    everyone.characters = {
        name: luck for name, luck in each.items() if luck.d20.count or luck.checks
    }
    for luck in (everyone, *each.values()):
        luck.test()
    return everyone


def _chances(page: Page, n: int) -> dict[str, float]:
    """An amended or overruled roll had other odds than its terms now say."""
    roll = page.rolls.get(n)
    if (
        not roll
        or roll.called.opposed
        or kind_of(roll.called).against not in ("target", "majority")
    ):
        return {}
    if len(roll.versions) > 1 or roll.overrulings or not roll.versions[0].open:
        return {}
    call = roll.call()
    odds = rules.system(call.rules).odds(call)
    return {page.name_now(who): float(chance) for who, chance in odds.items() if who}
