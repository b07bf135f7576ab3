"""Short and long rests."""

from collections.abc import Collection

from ledger import inputs
from ledger.commands import counters
from ledger.commands.characters import active
from ledger.commands.draft import Draft, decide
from ledger.commands.effects import lasting
from ledger.errors import Omit, Refused
from ledger.events import Concentrated, ConditionAdded, HealthChanged, Lasting, Rested
from ledger.projections.characters import Character
from ledger.reading import durations, fights, names, state


@decide.register
def rest(command: inputs.Rest, draft: Draft) -> int:
    history, long = draft.history, command.length == "long"
    if command.haven and not long:
        raise Refused(
            "A haven matters only to a long rest.", "Leave out {option}.", option=Omit("haven")
        )
    cast = active(draft, command.names or [names.PARTY])
    system = state.rulebook(history).system
    known = tuple(who.id for who in cast if who.known)
    event = Rested(known or tuple(who.id for who in cast), long, command.haven)
    n = draft.add(event, secret=not known, note=command.note)
    if known and len(known) < len(cast):
        draft.add(Rested(tuple(who.id for who in cast), long, command.haven), secret=True)
    living = [who for who in cast if fights.health(history, who).look != "dead"]
    resting = {who.id for who in cast}
    ended = lasting.end_all(draft, lambda _, effect: _ends(effect, resting, long))
    counters.refill(draft, living, "long-rest" if long else "short-rest", even_if_full=True)
    for who in living if long else ():
        health = fights.health(history, who)
        # Whether a public sheet was hurt in secret must not show.
        if health.maximum is not None or health.lost or health.temporary:
            draft.add(HealthChanged(who.id, "rest", rules=system.id), secret=who.secret)
        _ease(draft, who, command.haven, ended)
    if fights.fight(history):
        draft.warn("A fight is still under way.", "`turn end` ends it.")
    return n


def _ends(effect: Lasting, resting: set[int], long: bool) -> bool:
    """What several share ends once they all rest. Nobody concentrates through a night's sleep."""
    over = durations.ends_with_rest(effect, long) or (long and isinstance(effect, Concentrated))
    return over and resting.issuperset(effect.characters)


def _ease(draft: Draft, who: Character, haven: bool, ended: Collection[int]) -> None:
    eased = state.rulebook(draft.history).system.fights.eased_by_rest
    for n, condition in who.conditions.items():
        if n not in ended and eased(condition, haven):
            draft.end(n, who.id)
            if condition.level > 1:
                draft.add(
                    ConditionAdded(who.id, condition.name, condition.level - 1),
                    secret=n in draft.history.secrets,
                )
