"""Deciding a command without writing it, to tell someone what it would do."""

from collections.abc import Sequence
from dataclasses import dataclass

from ledger.commands import decide
from ledger.commands.draft import Draft
from ledger.commands.rolling import doubts
from ledger.errors import Doubtful, Refused, StoreFailed
from ledger.events import Called, Power, SheetChanged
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
    powers: Sequence[Power] = ()
    """Those that it would write on a sheet."""


def rehearse(history: History, actor: Actor, command: Command) -> Rehearsal:
    draft = Draft(history, seat=actor.seat)
    try:
        n = decide(permitted(actor, validated(command), history), draft)
    except StoreFailed:
        raise
    except Refused as refusal:
        return Rehearsal(refusal)
    rolls = any(entry.n == n and isinstance(entry.event, Called) for entry in draft.entries)
    roll = draft.roll(n) if rolls else None
    if roll and not actor.seat:
        draft.doubts.extend(doubts.about(history, roll))
    sheets = (entry.event for entry in draft.entries if isinstance(entry.event, SheetChanged))
    powers = [line.power for sheet in sheets for line in sheet.traits if line.power]
    return Rehearsal(None, _as_one(draft.doubts), roll.call() if roll else None, powers)


def _as_one(raised: list[Doubtful]) -> Doubtful | None:
    """One "I mean it" answers them all, so all must be heard."""
    if len(raised) < 2:
        return next(iter(raised), None)
    reasons = dict.fromkeys(doubt.worded(advice=False) for doubt in raised)
    ways = {way.name: way for doubt in raised for way in doubt.ways_out}
    return Doubtful("{reasons}", reasons=" ".join(reasons), **ways)
