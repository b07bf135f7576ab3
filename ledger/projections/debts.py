"""Which rolls may have left something owed. Whether one still does is read from the roll itself."""

from collections.abc import Iterable

from ledger.events import Amended, Called, Entry, HealthChanged, Overruled, Resolved


def unanswered(entries: Iterable[Entry], so_far: frozenset[int] | None = None) -> frozenset[int]:
    """The calls that asked for dice, and have not been resolved since."""
    calls = set(so_far or ())
    for entry in entries:
        match event := entry.event:
            case Called():
                calls.add(entry.n)
            case Amended():
                calls.add(event.call)
            case Resolved() if event.status != "waiting":
                calls.discard(event.call)
    return frozenset(calls)


def unpaid(entries: Iterable[Entry], so_far: frozenset[int] | None = None) -> frozenset[int]:
    """The attacks that hit or were overruled, and have had no damage since."""
    attacks = set(so_far or ())
    for entry in entries:
        match event := entry.event:
            case Resolved() | Overruled():
                attacks.add(event.call)
            case Called():
                attacks.discard(event.cause)
            case HealthChanged():  # Of a veiled roll, the players see only the wound.
                attacks.discard(event.hit)
    return frozenset(attacks)
