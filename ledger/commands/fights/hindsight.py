"""Telling the GM of rolls that were made on what a correction has since changed."""

from msgspec.structs import replace

from ledger import rules
from ledger.commands.deeds import is_automatic
from ledger.commands.draft import Draft
from ledger.events import Attempt, Borne, Called, Ended, Term, of_kinds
from ledger.kinds import kind_of
from ledger.projections.rolls import Roll
from ledger.reading import consequences, state
from ledger.reading.history import History
from ledger.reading.powers import latest_calls
from ledger.rules import effects, harm
from ledger.rules.rulebook import Rulebook
from ledger.rules.system import approach_of, extras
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


def _of_what_is_back(draft: Draft, ending: int, n: int) -> None:
    history, about = draft.history, draft.history.about([n])
    effect = about.entries[n].event if n in about.entries else None
    # The same command may have ended it again, for another reason.
    ended = any(n in entry.event.corrects() for entry in of_kinds(about.live, Ended))
    if ended or not isinstance(effect, Borne):
        return
    if without := [roll.n for roll in _since(history, ending) if _went_without(history, roll, n)]:
        draft.warn(f"{_named(without)} went without {effect.label}, which held after all.", _HINT)


def _went_without(history: History, roll: Roll, n: int) -> bool:
    """Whether the effect `n` would have borne on the roll, had it been known to be in force."""
    call, kind = roll.call(), kind_of(roll.called)
    book = Rulebook(state.rulebook(history.at(roll.n - 1)).setup, rules.system(call.rules))
    as_known_now = history.with_hindsight(roll.n - 1)
    if kind.moves == "damage":
        return _defends(as_known_now, book, call, n)
    if kind.dice == "expression":
        return False
    return any(_bears_on(as_known_now, book, call, attempt, n) for attempt in call.attempts)


def _bears_on(then: History, book: Rulebook, call: Called, attempt: Attempt, n: int) -> bool:
    """By a term that the attempt did not have from elsewhere, or by keeping them from acting."""
    cast = [attempt.character, *call.victims]
    sheets, in_force = state.sheets(then, cast), state.in_force(then, cast)
    if not sheets.keys() >= set(cast):
        return False
    who = sheets[attempt.character]
    victim = sheets[call.victims[0]] if call.victims else None
    approach = approach_of(call, attempt, book.skill_called(attempt.skill), victim)
    had = [_whatever_its_source(term) for term in attempt.terms]
    for term in book.terms(who, approach, call.task, in_force):
        if n in term.sources and _whatever_its_source(term) not in had:
            return True
    unable = effects.doing(book.effects_on(who, in_force, call.task), "unable")
    is_an_act = kind_of(call).uses in ("skill", "attack")
    return is_an_act and any(bearing.held.n == n for bearing in unable)


def _whatever_its_source(term: Term) -> Term:
    return replace(term, sources=(), late=False)


def _defends(then: History, book: Rulebook, call: Called, n: int) -> bool:
    """Whether it is a defence of one of the victims against that damage."""
    types = consequences.types_of(call.expression, extras(call.attempts[0]))
    for victim in state.sheets(then, call.victims).values():
        blow = harm.Blow(
            types=types, parts=(), total=0, magical=call.magical,
            evadable=bool(call.half_for) and not call.spares,
            effects=book.effects_on(victim, state.in_force(then, [victim.id])),
        )  # fmt: skip
        if n in harm.adjusted(dict.fromkeys(types, 0), blow, victim).sources:
            return True
    return False


def _since(history: History, n: int) -> list[Roll]:
    return state.standing_rolls(history, latest_calls(history, n))


def _rests_on(roll: Roll, n: int) -> bool:
    return any(n in term.sources for attempt in roll.call().attempts for term in attempt.terms)


def _named(rolls: list[int]) -> str:
    return listed(f"#{n}" for n in rolls)
