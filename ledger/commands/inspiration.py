"""Granting inspiration, and spending it outside a roll."""

from ledger import events, inputs
from ledger.commands.characters import active
from ledger.commands.draft import Draft, decide
from ledger.commands.rolling.attempts import no_inspiration
from ledger.errors import Refused
from ledger.reading import names, state


@decide.register
def grant_inspiration(command: inputs.GrantInspiration, draft: Draft) -> int:
    state.rulebook(draft.history).allow("inspiration", "Inspiration")
    cast = active(draft, [command.name])
    lacking = [
        (events.InspirationGranted(character.id), character.secret)
        for character in cast
        if not character.inspiration
    ]
    if not lacking:
        raise Refused(
            "{name} already has inspiration.", "It must be spent first.", name=cast[0].name
        )
    return draft.add_all(lacking, command.note)


@decide.register
def spend_inspiration(command: inputs.SpendInspiration, draft: Draft) -> int:
    who = names.one(draft.history, command.name)
    if not who.inspiration:
        raise no_inspiration(who)
    return draft.end(who.inspiration, who.id, note=command.note)
