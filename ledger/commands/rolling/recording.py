"""Writing a roll down: what is sealed first, then the call, the dice and the resolution."""

import secrets
from collections.abc import Callable, Iterable, Mapping

from msgspec.structs import replace

from ledger.commands.draft import Draft
from ledger.commands.rolling.totals import warn_if_impossible
from ledger.dice import notation
from ledger.errors import Refused
from ledger.events import NOBODY, Attempt, Called, Ended, NonceDrawn, Resolved, RulingFixed, Term
from ledger.kinds import MARKS, kind_of
from ledger.projections.characters import Character
from ledger.projections.circumstances import Circumstances
from ledger.reading import state
from ledger.reading.history import History
from ledger.rules.judgement import formulas_of, is_rolled, shows_its_dice, without_totals
from ledger.rules.system import RETRYING, Hands, has
from ledger.words import counted, listed

OF_THE_TARGET = MARKS | {"armour", "said-armour", "guard"}
"""The kinds of term that are sealed whenever the target is."""


def secrecy(
    history: History, cast: Iterable[Character], lent: Iterable[int] = ()
) -> Callable[[Term], bool]:
    """Whether a term comes from a secret.

    All of a secret sheet is, even a line that was revealed. `lent` are later secrets.
    """
    sheets = {n for who in cast if who.secret for n in who.sources.values()}.union(lent)

    def from_secret(term: Term) -> bool:
        # How the last try went is itself a secret, if that was blind.
        tries = term.sources if term.code else term.sources[:1]
        if term.kind in RETRYING and any(state.roll(history, n).results_secret for n in tries):
            return True
        return any(n in sheets or n in history.secrets for n in term.sources)

    return from_secret


def spend_in_secret(draft: Draft, call: Called, public: Called, n: int) -> None:
    """Inspiration that the public call must not name is ended by an entry of its own."""
    for whole, shown in zip(call.attempts, public.attempts, strict=True):
        if whole.inspired_by == shown.inspired_by:
            continue
        for term in whole.terms:
            if term.kind == "inspiration":
                draft.add(Ended(term.sources[0], whole.inspired_by, n), secret=True)


def used_by(call: Called) -> set[int]:
    """What adds to a hit's damage is not used by a miss."""
    rolled = (each for each in call.attempts if is_rolled(call, each))
    terms = (term for attempt in rolled for term in attempt.terms)
    return {source for term in terms if term.kind != "extra" for source in term.sources}


def use_up(draft: Draft, used: Iterable[int], in_force: Circumstances, n: int) -> None:
    """End the circumstances that were good for one roll."""
    if once := {source for source in used if source in in_force and in_force[source].once}:
        ended = (entry.event.target for entry in draft.pending if isinstance(entry.event, Ended))
        for source in sorted(once.difference(ended)):
            draft.end(source, cause=n)


def secrets_last(call: Called, is_secret: Callable[[Term], bool]) -> Called:
    """The order in which a ruling's terms are put back, and so the order of the bonus dice."""
    attempts = (
        replace(attempt, terms=tuple(sorted(attempt.terms, key=is_secret)))
        for attempt in call.attempts
    )
    return replace(call, attempts=tuple(attempts))


def split(
    call: Called, is_secret: Callable[[Term], bool], hide_target: bool, hide_rival: bool
) -> tuple[Called, RulingFixed | None]:
    """The call as the players may see it, and the ruling that holds the rest."""
    sealed = {}
    for attempt in call.attempts:
        if terms := tuple(filter(is_secret, attempt.terms)):
            sealed[attempt.character] = terms
    if not (sealed or hide_target or hide_rival):
        return call, None
    ruling = RulingFixed(0, sealed, call.target)
    if any(term.kind == "proficiency" for terms in sealed.values() for term in terms):
        # An attack's damage is as secret as its bonus.
        ruling, call = replace(ruling, expression=call.expression), replace(call, expression="")
    attempts = tuple(_as_shown(attempt, is_secret) for attempt in call.attempts)
    public = replace(call, attempts=attempts, target=None)
    if hide_rival:
        ruling = replace(ruling, against=call.against, rival=call.rival)
        public = replace(public, against=None, rival=NOBODY)
    return public, ruling


def _as_shown(attempt: Attempt, is_secret: Callable[[Term], bool]) -> Attempt:
    shown = replace(attempt, terms=tuple(term for term in attempt.terms if not is_secret(term)))
    return shown if has(shown, "inspiration") else replace(shown, inspired_by=NOBODY)


def shows_in_the_dice(call: Called, public: Called) -> bool:
    """Whether something sealed has changed which dice are thrown."""
    formulas = formulas_of(call)
    for whole, shown in zip(call.attempts, public.attempts, strict=True):
        if whole.dice and not shows_its_dice(public, shown):
            return True
        later = formulas.for_later_dice if formulas else None
        if later and later(call, whole) != later(public, shown):
            return True
    return False


def commit_to(
    draft: Draft, call: Called, ruling: RulingFixed | None, verdict: Resolved, n: int | None = None
) -> Called:
    """Seal the ruling, and a nonce for each waiting roll. `n` is the call, unless it comes next."""
    done = {result.character for result in verdict.results}
    waiting = [each.character for each in call.attempts if each.dice and each.character not in done]
    n = n or draft.next + bool(ruling) + len(waiting)
    named = draft.add(replace(ruling, call=n), secret=True) if ruling else None
    nonces = {who: draft.add(NonceDrawn(n, secrets.token_hex(32)), secret=True) for who in waiting}
    attempts = (replace(each, nonce_entry=nonces.get(each.character)) for each in call.attempts)
    return replace(call, attempts=tuple(attempts), ruling=named)


def record(
    draft: Draft, n: int, hands: Hands, verdict: Resolved, *, ruled: bool, secret: bool,
    note: str = "",
) -> None:  # fmt: skip
    """The dice that fell and the resolution. One that is `ruled` keeps its totals back."""
    for who, hand in hands.items():
        for event in hand.supply.events(n, who):
            draft.add(event, secret=secret)
    if verdict.results:
        verdict = without_totals(verdict) if ruled else verdict
        draft.add(replace(verdict, call=n), secret=secret, note=note)


def check_typed(draft: Draft, call: Called, hands: Hands, names: Mapping[int, str]) -> None:
    """No face that was typed is dropped in silence, and no impossible total passes in it."""
    for who, hand in hands.items():
        throw, roles = hand.supply.throw, {face.role for face in hand.faces}
        if throw is None:
            continue
        if kind_of(call).dice == "expression":
            notation.check_count(
                sum(face.role == "free" and not face.dropped for face in hand.faces)
            )
        warn_if_impossible(draft, call, who, hand, names[who])
        if hand.supply.entered:
            given = len(throw.dice or ())
            raise Refused(
                "Too many dice for {name}: {given} given, and the roll takes {takes}.",
                "Leave out {extra}.",
                name=names[who],
                given=counted(given, "face"),
                takes=given - len(hand.supply.entered),
                extra=listed(map(str, hand.supply.entered)),
            )
        if hand.supply.roll_offs:
            draft.warn(f"{names[who]} had no tie left to roll off. The face is unused.")
        if throw.critical_die is not None and "critical" not in roles and len(hands) == 1:
            draft.warn("There was no critical effect, so its d6 is unused.")
