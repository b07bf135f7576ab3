"""The few rolls that a table will talk about afterwards."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ledger.reports.items import Item, Participant, RollItem
from ledger.words import when


@dataclass(frozen=True)
class Highlight:
    id: int
    title: str
    text: str


_TITLES = ("Natural 20", "Natural 1", "By a whisker", "So close", "Highest total")


def _scores(it: Participant) -> Iterator[tuple[str, float]]:
    """The titles that a roll is up for. The best score wins, and of equals the latest."""
    total = it.total or 0
    if it.natural in (1, 20):
        yield f"Natural {it.natural}", total if it.natural == 20 else -total
    if it.total is None or it.outcome is None:
        return
    if it.outcome == "success":
        yield "Highest total", total
    # Only where the total is what decided it.
    near = it.target is not None and abs(total - it.target) <= 2
    if near and it.target is not None and (total >= it.target) == (it.outcome == "success"):
        yield "By a whisker" if total >= it.target else "So close", -abs(total - it.target)


def highlights(items: Iterable[Item]) -> list[Highlight]:
    best: dict[str, tuple[float, RollItem, Participant]] = {}
    for item in items:
        if not isinstance(item, RollItem) or item.voided or item.corrections:
            continue
        for person in (it for it in item.results if it.origin and it.character):
            for title, score in _scores(person):
                if title not in best or score >= best[title][0]:
                    best[title] = score, item, person
    found: dict[int, Highlight] = {}
    for title in (title for title in _TITLES if title in best):
        _, item, person = best[title]
        known = person.public_total if person.total is None else person.total
        total = "" if known is None else f": {known}" + when(person.total is None, " in the open")
        total += f" against {person.target}" if total and person.target else ""
        text = f"{person.name}, {item.task or person.test}{total}"
        text += when(person.outcome == "failure", ", a failure")
        text += when(item.note, f". {item.note}")
        found.setdefault(item.id, Highlight(item.id, title, text))
    return list(found.values())
