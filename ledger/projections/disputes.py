"""Who objected to what, and how it was settled."""

from collections.abc import Iterable
from dataclasses import dataclass

from ledger.events import DECISIONS, DisputeOpened, DisputeSettled, Entry, of_kinds


@dataclass
class Dispute:
    id: int
    entry: int
    raised_by: str
    why: str
    status: str = "open"
    settlement: str | None = None

    @property
    def standing(self) -> str:
        """Its status in the table's words."""
        return DECISIONS.get(self.status, "still open")


def disputes(entries: Iterable[Entry]) -> dict[int, Dispute]:
    found: dict[int, Dispute] = {}
    for entry in of_kinds(entries, DisputeOpened, DisputeSettled):
        match event := entry.event:
            case DisputeOpened():
                found[entry.n] = Dispute(entry.n, event.target, event.raised_by, event.why)
            case DisputeSettled() if event.dispute in found:
                found[event.dispute].status = event.decision
                found[event.dispute].settlement = event.why
    return found
