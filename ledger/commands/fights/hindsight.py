"""Telling the GM of rolls that were made on what a correction has since changed."""

from ledger.commands.deeds import is_automatic
from ledger.commands.draft import Draft
from ledger.events import MAX_HP, Borne, CircumstanceAdded, Ended
from ledger.projections.rolls import Roll
from ledger.reading import state
from ledger.reading.history import History
from ledger.reading.powers import latest_calls
from ledger.words import listed

_HINT = "If it matters, `amend` or `overrule` what it changes."


def warn(draft: Draft) -> None:
    """They are not judged again, since that would take dice that nobody threw."""
    history, voids = draft.history, filter(is_automatic, draft.entries)
    struck = [n for void in voids for n in void.event.corrects()]
    for entry in history.fetch(struck) if struck else ():
        if isinstance(gone := entry.event, Borne):
            if on_it := [roll.n for roll in _since(history, entry.n) if _rests_on(roll, entry.n)]:
                draft.warn(f"{_named(on_it)} had {gone.label}, which no longer counts.", _HINT)
        elif isinstance(entry.event, Ended) and entry.event.follows:
            _of_what_is_back(draft, entry.n, entry.event.target)


def _of_what_is_back(draft: Draft, ended: int, n: int) -> None:
    for back in (entry.event for entry in draft.history.fetch([n])):
        if not isinstance(back, Borne) or _is_of_no_roll(back):
            continue
        rolls = _since(draft.history, ended)
        if without := [r.n for r in rolls if set(back.characters) & set(r.called.involves())]:
            draft.warn(f"{_named(without)} went without {back.label}, which held after all.", _HINT)


def _is_of_no_roll(effect: Borne) -> bool:
    phrases = effect.effects if isinstance(effect, CircumstanceAdded) else ()
    return bool(phrases) and all(phrase.on == (MAX_HP,) for phrase in phrases)


def _since(history: History, n: int) -> list[Roll]:
    return state.standing_rolls(history, latest_calls(history, n))


def _rests_on(roll: Roll, n: int) -> bool:
    return any(n in term.sources for attempt in roll.call().attempts for term in attempt.terms)


def _named(rolls: list[int]) -> str:
    return listed(f"#{n}" for n in rolls)
