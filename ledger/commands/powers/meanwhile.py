"""A reaction that lasts dates from the roll that it answers, since play did not wait for it."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from msgspec.structs import replace

from ledger import topics
from ledger.commands.draft import Draft
from ledger.commands.powers import uses
from ledger.commands.rolling import amendments
from ledger.commands.rolling.revisions import Reaction
from ledger.errors import Give, Refused, Use
from ledger.events import (
    Called,
    CircumstanceAdded,
    HealthChanged,
    Phrase,
    Power,
    PowerUsed,
    involved,
    of_kinds,
)
from ledger.kinds import kind_of
from ledger.projections.characters import Character
from ledger.projections.circumstances import is_for
from ledger.projections.rolls import Roll
from ledger.reading import durations, powers, state
from ledger.reading.history import History
from ledger.reading.powers import Usage, reactions_to
from ledger.requests import Amendment
from ledger.words import counted, key, listed


def has_run_out(history: History, usage: Usage) -> bool:
    effect = CircumstanceAdded(usage.used.name, tuple(usage.used.bearers))
    return durations.is_past(history, usage.used.roll, uses.span_of(usage).given_to(effect))


def check_not_had(
    draft: Draft, roll: Roll, bearers: Sequence[Character], name: str, power: Power
) -> None:
    if power.reaction or power.halves:
        return
    for who in bearers:
        if not any(_had(draft.history, roll, who.id, name, [each]) for each in power.defences):
            return
    raise Refused(
        "{cast} had {power} against #{n} already.",
        cast=listed(who.name for who in bearers), power=name, n=roll.n,
    )  # fmt: skip


def check_not_taken_up_since(draft: Draft, used: PowerUsed, power: Power) -> None:
    """One use that answers the earlier roll would have done for both."""
    if not power.defences:
        return
    for effect in state.in_force(draft.history, used.bearers).values():
        same = effect.label == used.name and used.bearers <= set(effect.characters)
        if same and effect.roll > used.roll:
            raise Refused(
                "{power} is up already, in answer to the later #{later}.",
                "To pay just once, use {void} first. For a second use, add {insist}.",
                power=used.name, later=effect.roll, void=Use("void", effect.power),
                insist=Give("insist"),
            )  # fmt: skip


def _had(history: History, roll: Roll, who: int, label: str, phrases: Sequence[Phrase]) -> bool:
    """Whether just such an effect bears on the roll already."""
    tied = {roll.n, roll.called.cause, roll.called.half_for} - {0}
    lent = (entry.event for entry in reactions_to(history.about(tied).live, tied))
    borne = (*state.in_force(history.at(roll.n - 1), [who]).values(), *lent)
    return any(
        key(each.label) == key(label) and is_for(each, who) and set(phrases) <= set(each.effects)
        for each in borne
        if isinstance(each, CircumstanceAdded)
    )


def defend(draft: Draft, usage: Usage, bearers: Sequence[Character]) -> None:
    """Against the hits and the damage that have come since."""
    if not usage.power.defences:
        return
    history, name = draft.history, usage.used.name
    against_hits = [each for each in usage.power.defences if "ac" in each.on]
    against_damage = [each for each in usage.power.defences if "ac" not in each.on]
    for roll in _since(history, usage):
        phrases = against_hits if roll.called.weapon else against_damage
        struck = victims_of(history, roll) if phrases else set()
        victims = (who for who in bearers if who.id in struck)
        cast = [who for who in victims if not _had(history, roll, who.id, name, phrases)]
        if not cast:
            continue
        if has_run_out(history.with_hindsight(roll.n), usage):
            return
        unnamed = (who for who in cast if who.id not in roll.called.victims)
        gives_away = any(not uses.is_secret_on(usage, who) for who in unnamed)
        if usage.secret or roll.results_secret or roll.overrulings or gives_away:
            draft.warn(
                f"{name} would bear on #{roll.n} too, but what is secret or overruled is left "
                "for you to correct."
            )
        else:
            _lend(draft, usage, roll, cast, phrases)


def victims_of(history: History, roll: Roll) -> set[int]:
    """A public roll of damage does not name a victim who is hidden, but their wound does."""
    wounds = of_kinds(history.about([roll.n]).live, HealthChanged)
    return {*roll.called.victims, *involved(wounds)}


def warn_of_attacks_not_made(draft: Draft, answered: Roll) -> None:
    """A multiattack stops when its target falls, which they now may not have."""
    history = draft.history
    if not answered.is_hit or not (multiattack := powers.usage(history, answered.called.power)):
        return
    made = of_kinds(history.about([multiattack.n]).entries.values(), Called)
    if (left := len(multiattack.power.attacks) - len(made)) > 0:
        draft.warn(
            f"#{multiattack.n} left {counted(left, 'attack')} unmade, since its target had fallen.",
            "If they are now on their feet, go on with `attack`.",
        )


def _since(history: History, usage: Usage) -> Iterator[Roll]:
    answered = usage.used.roll
    calls = {
        entry.n
        for topic in (topics.ROLLS, topics.HITS)
        for entry in takewhile(lambda entry: entry.n > answered, history.backwards(topic))
        if type(entry.event) is Called
    }
    for roll in state.standing_rolls(history, calls):
        its_own = answered in (roll.called.cause, roll.called.half_for)
        if roll.is_hit or (kind_of(roll.called).moves == "damage" and not its_own):
            yield roll


def _lend(
    draft: Draft, usage: Usage, roll: Roll, cast: Sequence[Character], phrases: Sequence[Phrase]
) -> None:
    lent = {}
    for some in uses.sharing(usage, cast):
        event = replace(uses.effect_of(usage, some, phrases), roll=roll.n, passing=True)
        lent[draft.add(event, secret=uses.is_secret_on(usage, some[0]))] = event
    if roll.is_hit:
        revision = amendments.revise(draft, roll, Amendment(), Reaction(lent))
        if revision.changes:
            amendments.record(draft, revision, usage.n)
