"""What an audit has found so far."""

from dataclasses import dataclass, field

from ledger.errors import Newer
from ledger.words import plain

Fault = tuple[int, str]
"""An entry, and what is wrong with it."""


@dataclass(frozen=True)
class Problem:
    entry: int
    message: str


@dataclass
class Unchecked:
    """No problems, but a GM who disliked a joint roll could hide it among these."""

    rolls: int = 0
    waiting: int = 0
    declined: int = 0
    voided: int = 0
    wounds: int = 0
    """Changes of hit points that something sealed bore on."""


@dataclass
class Witnessed:
    """NPCs' rolls that were offered to the players' pages: those that got a word, and the rest."""

    joint: int = 0
    drawn: int = 0


@dataclass
class Findings:
    problems: list[Problem] = field(default_factory=list)
    unchecked: Unchecked = field(default_factory=Unchecked)
    witnessed: Witnessed = field(default_factory=Witnessed)
    unopened: set[int] = field(default_factory=set)
    newer: Newer | None = None
    """The first entry that this version cannot judge."""

    def report(self, n: int, message: str | None) -> None:
        if message:
            self.problems.append(Problem(n, plain(message)))
