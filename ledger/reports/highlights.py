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


def _scores(person: Participant) -> Iterator[tuple[str, float]]:
    """The titles that a roll is up for. The best score wins, and of equals the latest."""
    total = person.total or 0
    if person.natural in (1, 20):
        yield f"Natural {person.natural}", total if person.natural == 20 else -total
    # Under a book of formulas, a higher total need not be a better one.
    if person.total is None or person.outcome is None or person.degree:
        return
    if person.outcome == "success":
        yield "Highest total", total
    if person.target is not None:
        margin = total - person.target
        total_decided_it = (margin >= 0) == (person.outcome == "success")
        if abs(margin) <= 2 and total_decided_it:
            yield "By a whisker" if margin >= 0 else "So close", -abs(margin)


def highlights(items: Iterable[Item]) -> list[Highlight]:
    best: dict[str, tuple[float, RollItem, Participant]] = {}
    for item in items:
        if not isinstance(item, RollItem) or item.voided or item.corrections:
            continue
        for person in (person for person in item.results if person.origin and person.character):
            for title, score in _scores(person):
                if title not in best or score >= best[title][0]:
                    best[title] = score, item, person
    found: dict[int, Highlight] = {}
    for title in (title for title in _TITLES if title in best):
        _, item, person = best[title]
        found.setdefault(item.id, Highlight(item.id, title, _text(item, person)))
    return list(found.values())


def _text(item: RollItem, person: Participant) -> str:
    text = f"{person.name}, {item.task or person.test}"
    against = when(person.target, f" against {person.target}")
    if person.total is not None:
        text += f": {person.total}{against}"
    elif person.public_total is not None:
        text += f": {person.public_total} in the open{against}"
    text += when(person.outcome == "failure", ", a failure")
    return text + when(item.note, f". {item.note}")
