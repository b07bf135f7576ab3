"""The few rolls that a table will talk about afterwards."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ledger.reports.items import Item, Participant, RollItem


@dataclass(frozen=True)
class Highlight:
    id: int
    title: str
    text: str


def _margin(person: Participant, outcome: str, sign: int) -> float | None:
    """Only where the total is what decided it."""
    if person.total is None or person.target is None or person.outcome != outcome:
        return None
    margin = person.total - person.target
    return -abs(margin) if (margin >= 0) == (sign > 0) and abs(margin) <= 2 else None


# Each scores a roll, or passes it over. The best score wins, and of equals the latest.
_AWARDS: dict[str, Callable[[Participant], float | None]] = {
    "Natural 20": lambda it: (it.total or 0) if it.natural == 20 else None,
    "Natural 1": lambda it: -(it.total or 0) if it.natural == 1 else None,
    "By a whisker": lambda it: _margin(it, "success", 1),
    "So close": lambda it: _margin(it, "failure", -1),
    "Highest total": lambda it: it.total if it.outcome == "success" else None,
}


def highlights(items: Iterable[Item]) -> list[Highlight]:
    best: dict[str, tuple[float, RollItem, Participant]] = {}
    for item in items:
        if not isinstance(item, RollItem) or item.voided:
            continue
        for person in (it for it in item.results if it.origin and it.character):
            for title, award in _AWARDS.items():
                score = award(person)
                if score is not None and (title not in best or score >= best[title][0]):
                    best[title] = score, item, person
    found: dict[int, Highlight] = {}
    for title in (title for title in _AWARDS if title in best):
        _, item, person = best[title]
        total = "" if person.total is None else f": {person.total}"
        total += f" against {person.target}" if total and person.target else ""
        text = f"{person.character}, {item.task or person.test}{total}"
        text += ", a failure" * (person.outcome == "failure")
        found.setdefault(item.id, Highlight(item.id, title, text))
    return list(found.values())
