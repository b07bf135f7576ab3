"""Opening what was sealed."""

from ledger import inputs
from ledger.commands.draft import Draft, decide
from ledger.commands.rolling.calls import introduce
from ledger.errors import Refused
from ledger.events import Naming, NonceDrawn, Revealed, corrected, involved
from ledger.reading import state


@decide.register
def reveal(command: inputs.Reveal, draft: Draft) -> int:
    entry, about = state.lead(draft.history, command.id)
    owners = (entry.event.character,) if isinstance(entry.event, Naming) else corrected(entry.event)
    if owners and entry.secret:
        raise Refused(f"#{entry.n} is as secret as #{owners[0]}. Use `reveal {owners[0]}`.")
    # A nonce is opened by its player's word and by nothing else.
    opened = [e for e in about.entries.values() if e.secret and not isinstance(e.event, NonceDrawn)]
    if not opened:
        raise Refused(f"#{entry.n} has nothing to reveal. The players can already see it.")
    mentioned = {who for it in opened for who in involved(it.event)} - {entry.n}
    introduce(draft, state.sheets(draft.history, mentioned).values())
    return draft.add(Revealed(entry.n, tuple(it.n for it in opened)), note=command.note)
