"""Short and long rests."""

from collections.abc import Collection, Mapping
from functools import partial

from ledger import inputs
from ledger.commands import counters
from ledger.commands.characters import active
from ledger.commands.draft import Draft, decide
from ledger.commands.effects import conditions, lasting
from ledger.errors import Omit, Refused
from ledger.events import ConditionAdded, HealthChanged, Lasting, Rested
from ledger.projections.characters import Character
from ledger.reading import durations, fights, names, state
from ledger.words import when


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
    fallen = [] if system.fights.dying.rest_revives else _fallen(draft, living, long)
    living = [who for who in living if who not in fallen]
    there = {who.id for who in cast}
    resting = there - {who.id for who in fallen}
    ends = partial(_ends, there=there, resting=resting, long=long)
    staying = {n for who in cast for n, held in who.conditions.items() if not ends(held)}
    ended = lasting.end_all(
        draft, lambda _, effect: ends(effect) and not _rests_on(effect, staying)
    )
    counters.refill(draft, living, "long-rest" if long else "short-rest", even_if_full=True)
    if long:
        for who in living:
            _sleep(draft, who, _eased(draft, who, command.haven, ended))
    if fights.fight(history):
        draft.warn("A fight is still under way.", "`turn end` ends it.")
    return n


def _fallen(draft: Draft, living: list[Character], long: bool) -> list[Character]:
    """Those who get nothing from it. That a public sheet is at 0 in secret must not show."""
    found = []
    for who in (who for who in living if fights.health(draft.history, who).hp == 0):
        if who.secret or fights.health(draft.history.public(), who).hp == 0:
            found.append(who)
        draft.warn(
            f"{who.name} has no hit points, and gets nothing from the rest.",
            when(long, "Whoever is stable has 1 after 1d4 hours: `health` sets that, then rest."),
        )
    return found


def _ends(effect: Lasting, there: set[int], resting: set[int], long: bool) -> bool:
    """What several share ends once they all rest."""
    if durations.goes_by_turns(effect):  # Time passes for the fallen too.
        return there.issuperset(effect.characters)
    return durations.ends_with_rest(effect, long) and resting.issuperset(effect.characters)


def _rests_on(effect: Lasting, conditions: set[int]) -> bool:
    """Whoever is still unconscious does not get up."""
    return isinstance(effect, ConditionAdded) and effect.follows in conditions


def _sleep(draft: Draft, who: Character, eased: Mapping[int, ConditionAdded]) -> None:
    for n, held in eased.items():
        if held.effects:  # These come first, since easing them may raise the maximum.
            conditions.lessen(draft, n, held, 1)
    health, system = fights.health(draft.history, who), state.rulebook(draft.history).system
    # Whether a public sheet was hurt in secret must not show.
    if health.maximum is not None or health.lost or health.temporary:
        draft.add(HealthChanged(who.id, "rest", rules=system.id), secret=who.secret)
    for n, held in eased.items():
        if not held.effects:
            conditions.lessen(draft, n, held, 1)


def _eased(
    draft: Draft, who: Character, haven: bool, ended: Collection[int]
) -> dict[int, ConditionAdded]:
    """Their conditions that lose a level in the night."""
    known, found = state.rulebook(draft.history).conditions, {}
    for n, held in who.conditions.items():
        rest = known[held.name].rest if held.name in known else ""
        if n not in ended and rest and (rest == "long" or haven or held.level == 1):
            found[n] = held
    return found
