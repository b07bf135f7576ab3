"""Keeping a power's effects in step with the save or the attack that they hang on."""

from collections.abc import Iterator

from ledger.commands import striking
from ledger.commands.draft import Draft
from ledger.commands.powers import uses
from ledger.events import Borne, Concentrated, ConditionAdded, Ended, Entry, of_kinds
from ledger.kinds import kind_of
from ledger.projections.characters import Character
from ledger.projections.rolls import Roll
from ledger.reading import durations, powers, state
from ledger.reading.linked import Linked
from ledger.reading.powers import Usage


def reconcile(draft: Draft, linked: Linked) -> None:
    for roll in linked.rolls.values():
        if not roll.called.power or kind_of(roll.called).moves:
            continue
        usage = powers.usage(draft.history, roll.called.power)
        if usage and (usage.power.effects or usage.power.conditions):
            due = powers.afflicted(roll)
            for who in state.sheets(draft.history, due).values():
                _keep_in_step(draft, linked, roll, usage, who, due[who.id])


def _keep_in_step(
    draft: Draft, linked: Linked, roll: Roll, usage: Usage, who: Character, due: bool
) -> None:
    brought = list(_brought(draft, linked, roll, who))
    if due and any(entry.n not in linked.seen.voids for entry in brought):
        return
    if due and not brought and not usage.power.lasts and _befell_already(draft, roll, who):
        return  # They had the condition at the time, and may be rid of it by now.
    effect = uses.span_of(usage).given_to(uses.effect_of(usage, [who], ()))
    if due and usage.n < draft.cmd and durations.is_past(draft.history, usage.n, effect):
        return
    drafted = draft.next
    striking.follow_suit(draft, linked.seen, brought, due, f"#{roll.n} is worked out again")
    if due and draft.next == drafted:  # There was nothing to bring back.
        held = of_kinds(draft.history.about([usage.n]).entries.values(), Concentrated)
        uses.bestow(draft, usage, [who], held[0].n if held else 0, roll.n)


def _befell_already(draft: Draft, roll: Roll, who: Character) -> bool:
    """When the roll was made, or just before this command."""
    if roll.n >= draft.cmd:
        return False
    moments = (draft.before, draft.before.at(draft.before.command_end(roll.n)))
    as_it_was = (each for then in moments for each in state.standing_rolls(then, [roll.n]))
    return any(powers.afflicted(each).get(who.id) for each in as_it_was)


def _brought(draft: Draft, linked: Linked, roll: Roll, who: Character) -> Iterator[Entry]:
    """With the ending of any lesser condition that one replaced."""
    for entry in linked.caused_by(roll, voided_too=True):
        event = entry.event
        if isinstance(event, Borne) and who.id in event.characters:
            yield entry
        elif isinstance(event, Ended) and event.character == who.id:
            ended = draft.history.fetch([event.target])
            if of_kinds(ended, ConditionAdded):
                yield entry
