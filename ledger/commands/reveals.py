"""Opening what was sealed."""

from ledger import inputs
from ledger.commands.draft import Draft, decide
from ledger.commands.rolling.calls import introduce
from ledger.errors import Refused
from ledger.events import (
    Called,
    CharacterAdded,
    Entry,
    HealthChanged,
    Naming,
    NonceDrawn,
    Revealed,
    corrected,
    involved,
)
from ledger.reading import state, topics
from ledger.reading.seen import Seen


@decide.register
def reveal(command: inputs.Reveal, draft: Draft) -> int:
    entry, about = state.lead(draft.history, command.id)
    owners = (entry.event.character,) if isinstance(entry.event, Naming) else corrected(entry.event)
    if owners and entry.secret:
        raise Refused(f"#{entry.n} is as secret as #{owners[0]}. Use `reveal {owners[0]}`.")
    if (
        isinstance(entry.event, Called)
        and entry.event.blind
        and entry.n not in about.voids
        and state.roll(draft.history, entry.n).waiting()
    ):
        raise Refused(f"#{entry.n} is blind, and still waiting for dice. Use `answer` first.")
    opened = [it for it in _with_effects(draft, entry, about) if it.secret]
    if not opened:
        raise Refused(f"#{entry.n} has nothing to reveal. The players can already see it.")
    mentioned = {who for it in opened for who in involved(it.event)} - {entry.n}
    introduce(draft, state.sheets(draft.history, mentioned).values())
    return draft.add(Revealed(entry.n, tuple(it.n for it in opened)), note=command.note)


def _with_effects(draft: Draft, entry: Entry, about: Seen) -> list[Entry]:
    """All of it, with its damage. A secret victim's hit points go with their sheet instead."""
    history, found = draft.history, dict(about.entries)
    if isinstance(entry.event, CharacterAdded):
        changes = history.read(topics.health(entry.n)).entries
        return list(dict(sorted((found | changes).items())).values())
    calls = {
        n: it.event for n, it in found.items() if isinstance(it.event, Called) and n != entry.n
    }
    found |= history.about([n for n, it in calls.items() if it.cause == entry.n]).entries
    hurt = [it.event.character for it in found.values() if isinstance(it.event, HealthChanged)]
    secret = {who.id for who in state.sheets(history, set(hurt)).values() if who.secret}
    kept = {n for n, it in calls.items() if it.half_for == entry.n}
    kept |= {
        n
        for n, it in found.items()
        if isinstance(it.event, HealthChanged) and it.event.character in secret and n != entry.n
    }
    # A nonce is opened by its player's word and by nothing else.
    used = {getattr(it.event, "nonce_entry", None) for it in found.values()}
    kept |= {n for n, it in found.items() if isinstance(it.event, NonceDrawn) and n not in used}
    return [
        it
        for n, it in sorted(found.items())
        if n not in kept and kept.isdisjoint(corrected(it.event))
    ]
