"""Wins, losses and ties in contests."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from ledger.events import Outcome
from ledger.kinds import kind_of
from ledger.projections.rolls import Roll

_OPPOSITE: dict[Outcome | None, Outcome] = {"success": "failure", "failure": "success"}


def standings(rolls: Iterable[Roll]) -> dict[int, Counter[Outcome | None]]:
    """Each character's outcomes, where no outcome is a tie."""
    table: dict[int, Counter[Outcome | None]] = defaultdict(Counter)
    for roll in rolls:
        verdict = roll.verdict
        if verdict is None:
            continue
        if kind_of(roll.called).against == "rivals" and verdict.status != "waiting":
            for result in verdict.results:
                table[result.character][result.outcome] += 1
        elif roll.called.opposed and (rival := roll.call().rival):
            for result in verdict.results:
                if not result.declined:
                    table[result.character][result.outcome] += 1
                    table[rival][_OPPOSITE.get(result.outcome)] += 1
    return table
