"""Telling what a command set out to do from what only followed."""

from ledger import events
from ledger.events import Entry, RollPart, Voided
from ledger.projections.rolls import rolls
from ledger.reading.history import History


def heads_of(history: History, cmd: int) -> list[Entry]:
    """What a command did that still counts. An answer stands for the roll that it answered."""
    written = [entry.n for entry in history.command(cmd)]
    heads: dict[int, Entry] = {}
    for entry in history.about(written).live:
        if not written[0] <= entry.n <= written[-1] or is_reconciled(history, entry):
            continue
        if isinstance(entry.event, events.Resolved):
            heads |= _answered(history, entry.n, entry.event.call)
        elif not isinstance(entry.event, RollPart | events.CharacterIntroduced):
            heads[entry.n] = entry
    only_looks = all(isinstance(entry.event, events.Looked) for entry in heads.values())
    return [] if only_looks else list(heads.values())


def _answered(history: History, resolution: int, call: int) -> dict[int, Entry]:
    about = history.about([call])
    roll = rolls(about.live).get(call)
    return {
        version.n: about.entries[version.n]
        for version in (roll.versions if roll else ())
        if resolution in (part.n for part in version.parts)
    }


def is_reconciled(history: History, entry: Entry) -> bool:
    """Whether it follows from other entries, and is worked out again when they are voided."""
    match event := entry.event:
        case events.HealthChanged():
            return bool(event.cause)
        case events.ConditionAdded():
            return event.at_zero or bool(event.follows)
        case events.Ended(follows=True):
            return True
        case events.Ended() if event.character and entry.n != event.cmd:
            ended = (target.event for target in history.fetch([event.target]))
            fall = any(isinstance(each, events.ConditionAdded) and each.at_zero for each in ended)
            return fall and _follows_more_than_endings(history, entry)
        case Voided(follows=True):
            return not took_owed_damage(history, entry)
    return False


def _follows_more_than_endings(history: History, entry: Entry) -> bool:
    """Those wake nobody, and nor does the lesser level that one leaves."""
    earlier = (each.event for each in history.command(entry.event.cmd) if each.n < entry.n)
    return not all(
        isinstance(event, events.Ended)
        or (isinstance(event, events.ConditionAdded) and not event.effects)
        for event in earlier
    )


def took_owed_damage(history: History, void: Entry) -> bool:
    """A hit's damage has dice, so it cannot be worked out again, and must be brought back."""
    command = (entry.event for entry in history.command(void.event.cmd))
    why = void.event.why if isinstance(void.event, Voided) else None
    # What is sealed of it has a void of its own, for the same reason.
    struck = [
        n
        for other in command
        if isinstance(other, Voided) and other.why == why
        for n in other.targets
    ]
    hits = {
        entry.event.cause
        for entry in history.fetch(struck)
        if isinstance(entry.event, events.Called)
    }
    live = (entry.event for entry in history.about(hits).live)
    return bool(hits - {event.cause for event in live if isinstance(event, events.Called)})


def is_automatic(entry: Entry) -> bool:
    return isinstance(entry.event, Voided) and entry.event.follows
