"""What follows from a command once its own entries are in.

Each step compares what ought to stand with what does, and drafts the difference. So an answer, an
amendment, an overruling and a void all come out right by the same steps.
"""

from collections.abc import Callable

from ledger import topics
from ledger.commands import books, counters, disputes
from ledger.commands.draft import Draft
from ledger.commands.effects import concentration, conditions, lasting
from ledger.commands.fights import hindsight, hits, looks, reordering, wounds
from ledger.commands.powers import afflictions, drains
from ledger.errors import Refused, uses
from ledger.events import (
    Amended,
    Called,
    Overruled,
    PowerUsed,
    Resolved,
    Revealed,
    Voided,
    index,
    of_kinds,
)
from ledger.kinds import kind_of
from ledger.reading.history import readable
from ledger.reading.invariants import Inspection
from ledger.reading.linked import Linked, linked, reached

_CHANGING = (Resolved, Amended, Overruled, Voided, Revealed, PowerUsed)


_STEPS = (
    hits.strike_damage_of_misses,
    hits.keep_extras_in_step,
    wounds.reconcile,
    wounds.wear,
    afflictions.reconcile,
    drains.reconcile,
    looks.reconcile_the_past,
    hits.strike_wrong_dice,
)
"""Each rests on those before it."""


def follow_up(draft: Draft, append: Callable[[], None]) -> None:
    """`append` takes what has been drafted into the history, for the next step to read."""
    rolls = _touched_rolls(draft)
    while rolls:
        drafted = draft.next
        for step in _STEPS:
            step(draft, rolls)
            if draft.pending:
                append()
                rolls = _touched_rolls(draft) or rolls
        # Whoever never fell was not hit while helpless, so a correction goes round again.
        # That ends, since a change bears only on what came after it.
        if draft.next == drafted or not draft.corrects:
            break
    lasting.end_what_came_back_too_late(draft)
    append()
    _reconcile_bodies(draft, rolls, append)
    disputes.reconcile(draft)
    append()
    counters.check_not_overdrawn(draft)
    books.check_sheets_fit(draft)
    if rolls:
        _check_invariants(rolls)
        hits.warn_of_debts(draft, rolls)
        wounds.warn_of_levels(draft)
        wounds.warn_of_massive_damage(draft)
        hindsight.warn(draft)
        reordering.reconcile(draft, rolls)
        if draft.pending:  # The new order may bring someone back into view.
            append()
            _reconcile_bodies(draft, rolls, append)
    reordering.check_has_its_initiative(draft)


def _reconcile_bodies(draft: Draft, rolls: Linked | None, append: Callable[[], None]) -> None:
    """A fall ends concentration, and what that kept up may have been hit points."""
    while True:
        looks.reconcile(draft)
        append()
        conditions.keep_what_they_brought_in_step(draft)
        append()
        concentration.reconcile(draft, rolls)
        if not draft.pending:
            return
        append()


def _touched_rolls(draft: Draft) -> Linked | None:
    """Those that this command made or changed, if any of them may be part of a fight."""
    events = [entry.event for entry in draft.entries]
    changes = any(isinstance(event, _CHANGING) for event in events)
    earlier = {n for n in reached(draft.history, draft.touched) if n < draft.cmd} if changes else ()
    if draft.corrects:
        earlier = {*earlier, *_death_saves(draft), *_changed_too_late(draft)}
        return linked(draft.before, draft.history, draft.entries, earlier)
    if earlier or any(isinstance(event, Called) and _of_a_fight(event) for event in events):
        return linked(draft.before, draft.history, draft.entries, earlier)
    return None


def _death_saves(draft: Draft) -> set[int]:
    """Of those whose hit points were corrected, and who may never have been dying."""
    hurt = topics.numbers(topics.HEALTH, draft.touched)
    saves = draft.before.read(*map(topics.death_saves, hurt)).live if hurt else ()
    return {entry.n for entry in saves if isinstance(entry.event, Called)}


def _changed_too_late(draft: Draft) -> set[int]:
    """The rolls of powers that were changed after a pause which this command strikes out.

    It may be all that kept their effects away, or the last of several that did.
    """
    history, since, later = draft.history, draft.cmd, draft.entries
    changed: set[int] = set()
    while (start := min(lasting.pauses_struck(history, later), default=since)) < since:
        later, since = readable(history.scan(start, since - 1)), start
        rows = index([each for each in later if isinstance(each.event, _CHANGING)], history.fetch)
        changed |= topics.numbers(topics.ABOUT, (topic for topic, _ in rows))
    calls = of_kinds(history.fetch(changed), Called)
    hits = history.fetch({call.event.caused_by() for call in calls} - {0})
    return {call.n for call in (*calls, *hits) if call.event.part_of()}


def _of_a_fight(call: Called) -> bool:
    return bool(call.victims or call.fight or call.power) or kind_of(call).changes_health


def _check_invariants(rolls: Linked) -> None:
    if not (breaches := list(Inspection(rolls).breaches())):
        return
    # An earlier version may have left one, which must not stand in the way of mending it.
    earlier = [n for n in rolls.seen.entries if n <= rolls.before.upto]
    as_it_was = linked(rolls.before, rolls.before, (), earlier)
    already = {breach.entry for breach in Inspection(as_it_was).breaches()}
    for breach in breaches:
        if breach.entry not in already:
            raise Refused(
                "That would leave #{n} wrong: {what}.",
                "See {log}, and use {void} on what should not stand first.",
                n=breach.entry, what=breach.what, **uses("log", "void"),
            )  # fmt: skip
