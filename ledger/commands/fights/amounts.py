"""Planning a roll of damage or healing."""

import dataclasses
from collections.abc import Sequence

from ledger.commands.draft import Draft
from ledger.commands.rolling import plans
from ledger.commands.rolling.attempts import Occasion, declared
from ledger.commands.rolling.plans import Plan
from ledger.commands.rolling.saved import Saved
from ledger.events import Attempt, Called
from ledger.kinds import Kind
from ledger.reading import state
from ledger.requests import Options


def plan(draft: Draft, kind: Kind, dice: Saved, victims: Sequence[int], options: Options) -> Plan:
    """Secret dice are veiled: the roll is sealed, but not what it does."""
    book, roller = state.rulebook(draft.history), dice.owner
    plans.check_options(book, kind, options)
    plans.check_callable(options, [roller])
    veiled = dice.secret and not options.secret
    options = dataclasses.replace(options, secret=True) if veiled else options
    occasion = Occasion(draft, book, kind, [roller], {}, options)
    attempt = Attempt(roller.id, terms=tuple(declared(occasion, roller)))
    call = Called(
        kind.name, book.system.id, (attempt,), session=state.current_session(draft.history),
        expression=dice.expression, victims=tuple(victims), veiled=veiled, label=dice.name,
        settings=book.system.fights.of_damage(book.judged_by()) if kind.moves == "damage" else {},
    )  # fmt: skip
    return Plan(occasion, call, plans.throws_of(occasion))
