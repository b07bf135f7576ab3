"""How long an effect is to last, as that is typed, and ending what has run out."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from msgspec.structs import replace

from ledger import topics
from ledger.commands import striking
from ledger.commands.characters import active, one_active
from ledger.commands.deeds import is_automatic
from ledger.commands.draft import Draft
from ledger.errors import Advice, Field, Omit, Refused
from ledger.events import (
    NOBODY,
    CircumstanceAdded,
    Concentrated,
    ConditionAdded,
    Ended,
    Entry,
    Lasting,
    Rested,
    SessionEnded,
    Turned,
    Until,
    Voided,
    bearer,
    of_kinds,
)
from ledger.projections.characters import Character
from ledger.reading import concentration, durations, fights, names, state
from ledger.reading.history import History
from ledger.rules.powers import MAX_ROUNDS
from ledger.words import key, limited, pick, within

L = TypeVar("L", bound=Lasting)

_MOMENTS: dict[str, Until] = {
    "short-rest": "short-rest", "long-rest": "long-rest", "session-end": "session-end"
}  # fmt: skip
# As in "start of Wren", or "the end of Wren's next turn".
_OF_A_TURN = re.compile(
    r"\s*(?:the )?(?P<edge>start|end)[\s-]*of[\s-]*(?P<name>.+?)(?:['’]s(?: next)? turn)?\s*", re.I
)


@dataclass(frozen=True)
class Span:
    rounds: int = 0
    until: Until = ""
    whose: int = NOBODY

    def given_to(self, effect: L) -> L:
        return replace(effect, rounds=self.rounds, until=self.until, whose=self.whose)


def span(draft: Draft, rounds: int | None, until: str | None) -> Span:
    book = state.rulebook(draft.history)
    if rounds is not None and until:
        raise Refused(
            "Give {rounds} or {until}, not both.", rounds=Omit("rounds"), until=Omit("until")
        )
    if rounds is not None:
        book.allow("initiative", Omit("rounds"))
        return Span(within(rounds, 1, MAX_ROUNDS, Field("rounds")))
    if not until:
        return Span()
    if not (found := _OF_A_TURN.fullmatch(limited(until, "moment"))):
        advice = Advice("Use short-rest, long-rest, session-end, 'start of NAME' or 'end of NAME'.")
        return Span(until=pick(until, _MOMENTS, "moment to last until called", advice))
    if key(until) == "endofsession":
        return Span(until="session-end")
    book.allow("initiative", "Counting turns")
    cast, now = active(draft, [found["name"]]), fights.fight(draft.history)
    if not (now and {who.id for who in cast} <= set(now.sharing(cast[0].id))):
        names.only(cast, found["name"])  # It refuses several who do not share a turn.
    if now and now.order and cast[0].id not in now.order:
        draft.warn(f"{cast[0].name} is not in the order, so it lasts until the fight ends.")
    at_start = found["edge"].lower() == "start"
    return Span(until="turn-start" if at_start else "turn-end", whose=cast[0].id)


def is_secret(cast: Sequence[Character], secret: bool, shown: bool) -> bool:
    """What befalls only secret characters is as secret as they are, unless it is `shown`."""
    if secret and shown:
        raise Refused(
            "{secret} and {shown} cannot go together.", "Choose one.",
            secret=Omit("secret"), shown=Omit("shown"),
        )  # fmt: skip
    return secret or (not shown and bool(cast) and all(who.secret for who in cast))


def concentrate(
    draft: Draft, typed: str | None, label: str, how_long: Span, *, secret: bool, unfelt: bool
) -> int:
    """Whoever is named takes it up. It is `unfelt` if all that it sustains is secret."""
    if typed is None:
        return 0
    state.rulebook(draft.history).allow("save", Omit("concentration"))
    who = one_active(draft, typed)
    if concentration.is_out(draft.history, who):
        raise Refused(
            "{name} cannot act, and so cannot concentrate.", "Leave out {option}.",
            name=who.name, option=Omit("concentration"),
        )  # fmt: skip
    secret = secret or not who.known or (who.secret and unfelt)
    return draft.add(how_long.given_to(Concentrated(who.id, label, sustains=True)), secret=secret)


def pauses_struck(history: History, entries: Iterable[Entry]) -> list[int]:
    """The rests, turns and ends of sessions that the voids among some entries strike out."""
    struck = [n for void in of_kinds(entries, Voided) for n in void.event.corrects()]
    return [entry.n for entry in of_kinds(history.fetch(struck), Rested, SessionEnded, Turned)]


def undo_what_came_back(draft: Draft, undone: int, heads: Sequence[Entry]) -> None:
    """To undo the void of a pause is to take back the effects that returned without it."""
    history = draft.history
    if not pauses_struck(history, heads):
        return
    voids = list(filter(is_automatic, history.command(undone)))
    gone = history.about([void.n for void in voids]).voids
    of_effects = [
        void
        for void in voids
        if void.n not in gone and of_kinds(
            striking.restored_by(history, void) or history.fetch(void.event.corrects()),
            CircumstanceAdded, ConditionAdded, Ended,
        )
    ]  # fmt: skip
    striking.follow(draft, of_effects, "that time has passed after all")


def end_what_came_back_too_late(draft: Draft) -> None:
    """An effect that a correction brings back may have run out while it was gone."""
    if not draft.corrects:
        return
    history, first = draft.history, draft.entries[0].event
    if isinstance(first, Voided) and first.undo:
        return  # That puts back just what there was.
    struck = history.fetch(first.targets) if isinstance(first, Voided) else []
    # A pause that is brought back may be too much for anything that is in force.
    paused = pauses_struck(history, struck)
    if not paused and topics.TIMED not in draft.touched:
        return
    all_along = {} if paused else durations.timed(draft.before)
    for n, effect in durations.timed(history).items():
        too_late = n < draft.cmd and n not in all_along and durations.is_past(history, n, effect)
        if too_late and not _is_prolonged(history, struck, n, effect):
            draft.add(Ended(n, bearer(effect)), secret=history.about([n]).entries[n].secret)


def _is_prolonged(history: History, struck: list[Entry], n: int, effect: Lasting) -> bool:
    """To void nothing but the ending that its time brought is to say that it lasts."""
    if len(struck) != 1 or not isinstance(ending := struck[0].event, Ended) or ending.target != n:
        return False
    return durations.is_past(history.at(history.command_end(struck[0].n)), n, effect)


def end_all(draft: Draft, is_over: Callable[[int, Lasting], bool]) -> set[int]:
    over = {n: effect for n, effect in durations.timed(draft.history).items() if is_over(n, effect)}
    for n, effect in over.items():
        draft.finish(n, effect)
    return set(over)
