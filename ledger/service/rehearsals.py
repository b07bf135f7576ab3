"""Deciding a command without writing it, to tell someone what it would do."""

from dataclasses import dataclass

from ledger.commands import decide
from ledger.commands.draft import Draft
from ledger.errors import Doubtful, Refused, StoreFailed
from ledger.events import Called
from ledger.inputs import Command, validated
from ledger.reading.history import History
from ledger.service.actors import Actor, permitted


@dataclass(frozen=True)
class Rehearsal:
    """Its dice are thrown away unseen, and it knows only what its actor may."""

    refusal: Refused | None = None
    doubt: Doubtful | None = None
    call: Called | None = None
    """The roll that it would make."""


def rehearse(history: History, actor: Actor, command: Command) -> Rehearsal:
    draft = Draft(history, seat=actor.seat)
    try:
        n = decide(permitted(actor, validated(command), history), draft)
    except StoreFailed:
        raise
    except Refused as refusal:
        return Rehearsal(refusal)
    rolls = any(entry.n == n and isinstance(entry.event, Called) for entry in draft.entries)
    return Rehearsal(None, next(iter(draft.doubts), None), draft.roll(n).call() if rolls else None)
