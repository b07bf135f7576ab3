"""Taking entries back without erasing them."""

from collections.abc import Iterable, Sequence

from ledger import events, inputs
from ledger.commands.deeds import heads_of, is_automatic, is_reconciled, took_owed_damage
from ledger.commands.draft import Draft, decide
from ledger.commands.effects import lasting
from ledger.commands.striking import restored_by, strike
from ledger.errors import Refused, Use, uses
from ledger.events import Entry, RollPart, Voided
from ledger.reading import state
from ledger.reading.history import History
from ledger.reading.powers import made_with
from ledger.reading.seen import Seen
from ledger.words import phrase

_UNDONE = "entered by mistake"


@decide.register
def void(command: inputs.Void, draft: Draft) -> int:
    history = draft.history
    entry, about = state.lead(history, command.id)
    if command.whole_command:
        heads = heads_of(history, entry.event.cmd)
    else:
        _check_voidable(history, entry, about)
        # One void of public and of sealed entries is written as two.
        heads = _voids_with(history, entry) if isinstance(entry.event, Voided) else [entry]
    if not heads or _voided_again(history, heads):
        raise Refused(
            "All that came with #{n} is already voided.", "See {log}.", n=entry.n, **uses("log")
        )
    if type(entry.event) is events.Called and entry.event.power and not command.whole_command:
        draft.warn(
            f"#{entry.n} was part of the power at #{entry.event.power}, which stays used.",
            f"To take all of that back, with its cost, `void {entry.event.power}`.",
        )
    return strike(draft, heads, Voided((), phrase(command.why, "reason")), command.note)


def _check_voidable(history: History, entry: Entry, about: Seen) -> None:
    n, void = entry.n, about.voids.get(entry.n)
    if void and is_automatic(void) and not took_owed_damage(history, void):
        raise Refused(
            "#{n} is already voided, because of #{cause}.", "To bring it back, use {void}.",
            n=n, cause=_cause(history, void), void=Use("void", _cause(history, void)),
        )  # fmt: skip
    if void:
        raise Refused(
            "#{n} is already voided.",
            "To bring it back, use {void}.",
            n=n,
            void=Use("void", void.n),
        )
    _check_not_part_of_more(history, entry)
    if isinstance(entry.event, events.ConditionAdded) and _only_follows(history, entry):
        raise Refused(
            "#{n} only follows from other entries.", "Void its cause, or use {end_condition}.",
            n=n, **uses("end_condition"),
        )  # fmt: skip
    if _only_follows(history, entry):
        raise Refused(
            "#{n} only follows from other entries.", "Void its cause, or use {undo}.",
            n=n, **uses("undo"),
        )  # fmt: skip


def _check_not_part_of_more(history: History, entry: Entry) -> None:
    """An effect that is a term of one roll cannot go and leave the roll as it is."""
    event, whole = entry.event, 0
    if isinstance(event, events.PowerUsed | events.CircumstanceAdded):
        attacks = events.of_kinds(history.command(event.cmd), events.Called)
        used = event.part_of() or entry.n
        whole = next((each.n for each in attacks if used in made_with(history, each)), 0)
    if isinstance(event, events.CircumstanceAdded) and (event.roll or event.cause):
        whole = event.power
    if whole:
        raise Refused(
            "#{n} is part of #{whole}.", "To take all of that back, use {void}.",
            n=entry.n, whole=whole, void=Use("void", whole),
        )  # fmt: skip


def _only_follows(history: History, entry: Entry) -> bool:
    """A wound does too, but voiding it is how one victim is spared."""
    match event := entry.event:
        case events.Looked() | events.Turned():
            return True
        case events.ConditionAdded() if event.cause:
            return True
    return not isinstance(event, events.HealthChanged) and is_reconciled(history, entry)


def _cause(history: History, consequence: Entry) -> int:
    """What its command set out to do."""
    deeds = (entry for entry in history.command(consequence.event.cmd) if _is_a_deed(entry))
    return next(deeds, consequence).n


def _is_a_deed(entry: Entry) -> bool:
    return not isinstance(
        entry.event, RollPart | events.CharacterIntroduced | events.DisputeSettled
    )


def _voids_with(history: History, void: Entry) -> list[Entry]:
    heads = heads_of(history, void.event.cmd)
    alike = (head for head in heads if is_automatic(head) == is_automatic(void))
    voids = [head for head in alike if isinstance(head.event, Voided)]
    back = {n for head in voids for n in head.event.corrects()}
    for roll in history.fetch(back):
        hit = roll.event.cause if isinstance(roll.event, events.Called) else 0
        if (
            hit
            and hit not in back
            and not any(attack.is_hit for attack in state.standing_rolls(history, [hit]))
        ):
            raise Refused(
                "#{n} is the damage of #{hit}, which is no longer a hit.", n=roll.n, hit=hit
            )
    return voids


@decide.register
def undo(command: inputs.Undo, draft: Draft) -> int:
    first, heads = last_deed(draft.history)
    if not heads:
        raise Refused("There is nothing left to undo: the campaign's first entry stays.")
    return _undo(draft, command, heads, first)


def last_deed(history: History) -> tuple[int, list[Entry]]:
    """The latest command that still counts, and what it did."""
    n = history.upto
    while n > 1:
        first = next(history.command(n)).event.cmd
        heads = heads_of(history, first)
        undos = [head.event for head in heads if isinstance(head.event, Voided) and head.event.undo]
        if heads and not undos and not _voided_again(history, heads):
            return first, heads
        # Nothing between an undo and what it took back still counts.
        n = min(first, n, *(undo.undone for undo in undos if undo.undone)) - 1
    return 1, []


def _undo(draft: Draft, command: inputs.Undo, heads: Sequence[Entry], first: int) -> int:
    reason = _UNDONE if command.why is None else phrase(command.why, "reason")
    n = strike(draft, heads, Voided((), reason, True, first), command.note)
    lasting.undo_what_came_back(draft, first, heads)
    if heads[0].n < first:
        draft.warn(
            f"An answer cannot be taken back alone, so all of #{heads[0].n} is voided.",
            f"To correct only a face, `void {n}`, then `amend` it with the right dice.",
        )
    return n


def _voided_again(history: History, heads: Iterable[Entry]) -> bool:
    """Whether they only brought entries back, and all of those have been voided since."""
    for head in heads:
        back = {entry.n for entry in restored_by(history, head)}
        voids = events.of_kinds(history.about(back).live, Voided)
        since = {n for void in voids if void.n > head.n for n in void.event.corrects()}
        if not (back and back <= since):
            return False
    return True
