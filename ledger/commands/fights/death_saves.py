"""Death saves."""

from msgspec.structs import replace

from ledger import inputs
from ledger.commands.characters import active
from ledger.commands.draft import Draft, decide
from ledger.commands.rolling import attempts, plans
from ledger.commands.rolling.attempts import Way
from ledger.commands.rolling.calls import place
from ledger.commands.rolling.plans import Plan
from ledger.errors import Doubtful, Refused
from ledger.events import Term
from ledger.projections.characters import Character
from ledger.reading import fights, owed


@decide.register
def death_save(command: inputs.DeathSave, draft: Draft) -> int:
    cast = active(draft, [command.name])
    occasion = plans.occasion_of(draft, "death-save", cast, command.options)
    made = []
    for who in cast:
        health = fights.health(draft.history, who)
        if health.look != "dying":
            raise Refused(
                "{name} is {look}, and only the dying make death saves.",
                name=who.name,
                look=health.look or "not dying",
            )
        _check_once_a_turn(draft, who)
        attempt = attempts.attempt(occasion, Way(who, ""))
        dying = Term.coded("dying", "dying", sources=(health.downed,) if health.downed else ())
        made.append(replace(attempt, terms=(*attempt.terms, dying)))
    return place(Plan(occasion, plans.call_of(occasion, made), plans.throws_of(occasion)))


def _check_once_a_turn(draft: Draft, who: Character) -> None:
    """The GM may have a reason, and is only warned."""
    if made := owed.death_save_made(draft.history, who.id):
        refusal = Doubtful(
            "{name} has already made a death save this turn (#{n}).",
            "The next is due as their turn comes round.", name=who.name, n=made,
        )  # fmt: skip
        if draft.seat:
            raise Refused(refusal.reason, refusal.advice, **refusal.facts)
        draft.warn(str(refusal))
        draft.doubts.append(refusal)
