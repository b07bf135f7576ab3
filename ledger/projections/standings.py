"""Wins, losses and ties in contests."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations

from ledger.events import Outcome
from ledger.kinds import kind_of
from ledger.projections.rolls import Roll

_OPPOSITE: dict[Outcome | None, Outcome] = {"success": "failure", "failure": "success"}


def against_each(rolls: Iterable[Roll]) -> dict[int, dict[int, Counter[Outcome | None]]]:
    """Each character's outcomes against each other. Two who both lost to a third did not meet."""
    table: dict[int, dict[int, Counter[Outcome | None]]] = defaultdict(lambda: defaultdict(Counter))
    for roll in rolls:
        for who, rival, outcome in _meetings(roll):
            table[who][rival][outcome] += 1
            table[rival][who][_OPPOSITE.get(outcome)] += 1
    return table


def _meetings(roll: Roll) -> Iterator[tuple[int, int, Outcome | None]]:
    results = roll.verdict.results if roll.verdict else ()
    if kind_of(roll.called).against == "rivals" and roll.status != "waiting":
        for one, other in combinations(results, 2):
            if one.outcome != other.outcome:
                yield one.character, other.character, one.outcome or _OPPOSITE.get(other.outcome)
            elif one.outcome is None:
                yield one.character, other.character, None
    elif roll.called.opposed and (rival := roll.call().rival):
        yield from ((each.character, rival, each.outcome) for each in results if not each.declined)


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
