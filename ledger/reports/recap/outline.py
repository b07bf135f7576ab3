"""The sections of a recap, cut to a length that people will read."""

from collections.abc import Iterator
from dataclasses import replace

from ledger.projections.characters import Character
from ledger.projections.disputes import Dispute
from ledger.reading import state
from ledger.reading.calendar import gap_before
from ledger.reading.history import History
from ledger.reports import fights, log, overview, sheets
from ledger.reports.page import page
from ledger.reports.recap.beats import Beat, Weight
from ledger.reports.recap.cast import Cast
from ledger.reports.recap.evening import Evening
from ledger.requests import Id
from ledger.words import counted, key, listed

ROOM = 22
"""The lines that a story may have, but for the GM's own notes, before its lightest give way."""
_LOCKS = 4


def sections(history: History, session: Id | None) -> dict[str, list[Beat]]:
    first, last = log.bounds(history, session)
    cast, left = Cast(history), history.with_hindsight(last)
    evening = Evening(cast, range(first, last + 1))
    party = [who for who in state.roster(left).values() if not (who.npc or who.retired)]
    found = {
        "What mattered": [*evening.what_mattered(), *_beforehand(cast, session)],
        "The story": shortened(evening.story()),
        "Disputes": list(disputes(history, overview.disputes(history), first, last)),
        "Where everyone stands": list(_standing(left, party)),
        "Still locked": list(_locks(left, party)),
    }
    return {heading: list(map(Beat.unmarked, beats)) for heading, beats in found.items() if beats}


def _beforehand(cast: Cast, session: Id | None) -> Iterator[Beat]:
    """Experience is often given, and a house rule agreed, between two sessions."""
    if session is None:
        return
    gap = gap_before(cast.history, state.session(cast.history, session))
    between = Evening(cast, gap)
    # Before the first session, gains are only part of making characters.
    for beat in [*(between.outcomes() if gap.start > 1 else ()), *between.rules]:
        yield replace(beat, text=f"Before the session: {beat.text}")


def shortened(story: list[Beat]) -> list[Beat]:
    def fits(beats: list[Beat]) -> bool:
        return sum(1 + len(beat.more) for beat in beats if not beat.prose) <= ROOM

    for weight in Weight:
        kept = [beat for beat in story if beat.weight >= weight]
        if fits(kept) or weight == Weight.TASK:
            break
    tasks = [beat for beat in kept if beat.in_short]
    if not fits(kept) and len(tasks) > 1:
        tried = Beat(f"Tasks: {', '.join(beat.in_short for beat in tasks)}")
        kept = [*(beat for beat in kept if not beat.in_short), tried]
    return kept


def disputes(history: History, raised: list[Dispute], first: int, last: int) -> Iterator[Beat]:
    for dispute in raised:
        outstanding = dispute.status == "open" and dispute.id <= last
        if first <= dispute.id <= last or first <= dispute.entry <= last or outstanding:
            n = dispute.entry
            what = page(history, history.about([n]), n, n).mention(n)
            ending = (
                f"Settled, {dispute.standing}: {dispute.settlement}"
                if dispute.settlement
                else "Still open"
            )
            yield Beat(f"{dispute.raised_by} disputed {what}: {dispute.why}", more=[ending])


def _standing(history: History, party: list[Character]) -> Iterator[Beat]:
    for who in state.sheets(history, [who.id for who in party]).values():
        now = fights.fighter(history, who)
        states = (
            ["dead"] if now.health == "dead" else [now.text, *sheets.sheet(history, who).states()]
        )
        yield Beat(f"{who.name}: {', '.join(filter(None, states)) or 'nothing to report'}")


def _locks(history: History, party: list[Character]) -> Iterator[Beat]:
    """The latest few."""
    ours = {who.name for who in party}
    tasks: dict[str, list[overview.Retry]] = {}
    for lock in overview.still_locked(history):
        if lock.character in ours:
            # Taken out and put back, so that the task that was failed last comes last.
            tasks[key(lock.task)] = [*tasks.pop(key(lock.task), []), lock]
    for locks in list(tasks.values())[-_LOCKS:]:
        yield Beat(f"{listed(lock.character for lock in locks)}: “{locks[0].task}”")
    if len(tasks) > _LOCKS:
        yield Beat(f"And {counted(len(tasks) - _LOCKS, 'task')} from before those")
