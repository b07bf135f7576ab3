"""What is owed, as it is told."""

from msgspec import Struct

from ledger.reading import owed as debts, state
from ledger.reading.history import History
from ledger.reading.owed import DebtKind


class Owed(Struct, frozen=True, omit_defaults=True):
    """`entry` is the call, the hit that owes damage, or the turn or wound that owes a save."""

    kind: DebtKind
    character: str
    entry: int
    dc: int | None = None


def owed(history: History) -> list[Owed]:
    """Oldest first. Whoever has been voided owes nothing."""
    found = debts.owed(history)
    cast = state.sheets(history, {debt.character for debt in found})
    return [
        Owed(debt.kind, cast[debt.character].name, debt.entry, debt.dc)
        for debt in found
        if debt.character in cast
    ]
