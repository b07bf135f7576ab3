"""Keeping what a power drains from the hit point maximum in step with the wounds that it deals."""

from msgspec.structs import replace

from ledger.commands import striking
from ledger.commands.deeds import is_automatic
from ledger.commands.draft import Draft
from ledger.commands.powers import uses
from ledger.events import MAX_HP, CircumstanceAdded, Ended, Entry, Phrase, of_kinds
from ledger.kinds import kind_of
from ledger.projections.characters import Character
from ledger.projections.rolls import Roll
from ledger.reading import consequences, durations, powers
from ledger.reading.linked import Linked
from ledger.reading.powers import Usage


def reconcile(draft: Draft, linked: Linked) -> None:
    for roll in linked.rolls.values():
        n = linked.rolls.get(roll.called.cause, roll).called.power
        if not n or kind_of(roll.called).moves != "damage":
            continue
        if (usage := powers.usage(draft.history, n)) and usage.power.drains:
            for who in consequences.victims(linked, roll).values():
                _keep_in_step(draft, linked, roll, usage, who)


def _keep_in_step(draft: Draft, linked: Linked, roll: Roll, usage: Usage, who: Character) -> None:
    wounds = (n for n, wound in linked.standing_wounds(roll).items() if wound.character == who.id)
    wound = next(wounds, 0)
    amount = _amount(draft, linked, roll, usage, who) if wound else 0
    due = replace(
        uses.effect_of(usage, [who], [Phrase("modifier", (MAX_HP,), -amount)]),
        label=f"{powers.DRAIN}{roll.called.cause or roll.n}", cause=roll.n,
    )  # fmt: skip
    due = uses.span_of(usage).given_to(due)
    earlier = [
        entry
        for entry in of_kinds(linked.caused_by(roll, voided_too=True), CircumstanceAdded)
        if who.id in entry.event.involves()[:1]
    ]
    undone = {n for n, void in linked.seen.voids.items() if not is_automatic(void)}
    right = [entry for entry in earlier if _is_as_due(entry, due) and entry.n not in undone]
    if amount and not right and _is_over(draft, earlier, due):
        return
    standing = [entry for entry in right if entry.n not in linked.seen.voids][:1]
    why = f"#{roll.n} is worked out again"
    stale = [entry for entry in earlier if entry not in standing]
    striking.follow_suit(draft, linked.seen, stale, due=False, why=why)
    if standing or not amount:
        return
    drafted = draft.next
    striking.follow_suit(draft, linked.seen, right[:1], due=True, why=why)
    if draft.next == drafted:  # There was nothing to bring back.
        draft.add(due, secret=usage.secret or linked.seen.entries[wound].secret)


def _amount(draft: Draft, linked: Linked, roll: Roll, usage: Usage, who: Character) -> int:
    taken, sort = consequences.taken(linked, roll, who), usage.power.drains
    if sort == "all":
        return taken.amount
    if sort in taken.unsplit:
        draft.warn(
            f"#{roll.n} is one total, so it drains nothing: nobody can say how much is {sort}.",
            f'`void` it, and give each part as its damage, such as "5 piercing + 7 {sort}".',
        )
        return 0
    return taken.by_type.get(sort, 0)


def _is_as_due(entry: Entry, due: CircumstanceAdded) -> bool:
    return isinstance(entry.event, CircumstanceAdded) and entry.event.effects == due.effects


def _is_over(draft: Draft, earlier: list[Entry], due: CircumstanceAdded) -> bool:
    """A correction of the wound does not bring back what has since been mended."""
    if due.power >= draft.cmd:
        return False
    mended = of_kinds(draft.history.about([entry.n for entry in earlier]).live, Ended)
    return bool(mended) or durations.is_past(draft.history, due.power, due)
