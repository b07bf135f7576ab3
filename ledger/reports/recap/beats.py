"""The passages of a recap. Each name in one is marked, so that a wiki can link it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Literal, NamedTuple, cast

from ledger.words import key, plain, when

Sort = Literal["character", "band", "task", "thing"]

# Halves of surrogate pairs, which no stored text can hold. So nobody can type a mark.
_MARK = re.compile("\ud800(\\w+)\ud801([^\ud801]*)\ud801([^\ud802]*)\ud802")


class Mention(NamedTuple):
    sort: Sort
    id: str
    """A character's number, those of a band's members, or the key of a name."""
    name: str

    def __str__(self) -> str:
        return f"\ud800{self.sort}\ud801{self.id}\ud801{self.name}\ud802"

    @property
    def characters(self) -> list[int]:
        return list(map(int, self.id.split())) if self.sort in ("character", "band") else []


def character(who: int, name: str) -> str:
    return str(Mention("character", str(who), name))


def band(members: Iterable[int], name: str) -> str:
    return str(Mention("band", " ".join(map(str, members)), name))


def task(name: str) -> str:
    return f"“{Mention('task', key(name), name)}”"


def thing(name: str) -> str:
    return str(Mention("thing", key(name), name))


def aside(remark: str | None) -> str:
    return when(remark, f" (“{' '.join((remark or '').split())}”)")


def secretly(secret: bool) -> str:
    return when(secret, " (secret)")


def pieces(line: str) -> Iterator[str | Mention]:
    start = 0
    for found in _MARK.finditer(line):
        yield line[start : found.start()]
        yield Mention(cast(Sort, found[1]), found[2], found[3])
        start = found.end()
    yield line[start:]


def mentions(line: str) -> list[Mention]:
    return [piece for piece in pieces(line) if isinstance(piece, Mention)]


def unmarked(line: str) -> str:
    return plain(_MARK.sub(r"\3", line))


class Weight(IntEnum):
    """When an evening is long, the lightest give way first."""

    ORDINARY = 0
    REMARKED = 1
    NOTABLE = 2
    TASK = 3
    KEPT = 4


@dataclass(frozen=True)
class Bar:
    hp: int
    maximum: int

    @property
    def share(self) -> float:
        return self.hp / self.maximum


@dataclass(frozen=True)
class Series:
    """One fighter's hit points, or a band's together. There is none before they had any."""

    name: str
    foe: bool
    bars: list[Bar | None]


@dataclass(frozen=True)
class Chart:
    """Hit points as a fight began, and after each round."""

    rounds: list[int]
    series: list[Series]


@dataclass
class Beat:
    """One passage. `more` are lines under it."""

    text: str
    id: int | None = None
    more: list[str] = field(default_factory=list)
    prose: bool = False
    weight: Weight = Weight.KEPT
    in_short: str = ""
    """Of a task, for a list of them."""
    achieved: bool = False
    """Of a task, whether anyone did it."""
    is_a_joining: bool = False
    chart: Chart | None = None
    parts: dict[int, str] = field(default_factory=dict)
    """Of a fight, what each character did in it."""

    def unmarked(self) -> "Beat":
        return replace(self, text=unmarked(self.text), more=list(map(unmarked, self.more)))
