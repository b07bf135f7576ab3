"""Each projection, folded over just the topics that it needs."""

from collections.abc import Collection
from itertools import islice

from ledger import topics
from ledger.errors import Damaged, Refused, Use, uses
from ledger.events import (
    NOBODY,
    Amended,
    Called,
    Entry,
    OfARoll,
    RollImported,
    RollPart,
    SessionEnded,
    SessionStarted,
)
from ledger.projections import counters
from ledger.projections.characters import Character, characters
from ledger.projections.circumstances import Circumstances, circumstances
from ledger.projections.retries import Task, tasks
from ledger.projections.rolls import Roll, rolls
from ledger.projections.sessions import Session, sessions
from ledger.projections.setup import setup
from ledger.proof.receipts import Receipt
from ledger.reading.history import History
from ledger.reading.seen import Seen
from ledger.requests import Id
from ledger.rules import effects
from ledger.rules.effects import Held
from ledger.rules.rulebook import Rulebook
from ledger.words import key

_RECENT_ROLLS = 6
_MANY = 20
"""For more characters than this, one query for all beats what is remembered of each."""


def rulebook(history: History) -> Rulebook:
    def read() -> Rulebook:
        found = setup(history.read(topics.CAMPAIGN).live)
        if not found.rules:
            raise Damaged(1, "the campaign's first entry is missing, or missing from the index")
        return Rulebook.of(found)

    return history.recall(topics.CAMPAIGN, read)


def rulebook_with_every_skill(history: History) -> Rulebook:
    """Those on any sheet too."""
    book = rulebook(history)
    return (
        book.with_skills_of(sheets(history, roster(history)).values())
        if book.system.formulas
        else book
    )


def receipt(history: History, n: int | None = None) -> str:
    """For entry `n`, or else the last."""
    rows = history.rows.numbered([n or history.upto])
    if not rows:
        raise Damaged(n or history.upto, "it is missing")
    return str(Receipt(rulebook(history).setup.id, rows[0].n, rows[0].hash))


def sheets(history: History, cast: Collection[int]) -> dict[int, Character]:
    if len(cast) > _MANY:
        return characters(history.read(*map(topics.character, cast)).live)
    folded = ((who, history.fold(topics.character(who), _sheets)) for who in sorted(cast))
    return {who: found[who] for who, found in folded if who in found}


def _sheets(entries: list[Entry], before: dict[int, Character] | None) -> dict[int, Character]:
    return characters(entries, {n: who.copy() for n, who in (before or {}).items()})


def roster(history: History) -> dict[int, Character]:
    """Everyone by name. Their sheets are as first entered: use `sheets` for those."""
    return history.recall(topics.ROSTER, lambda: characters(history.read(topics.ROSTER).live))


def in_force(history: History, cast: Collection[int] | None = None) -> Circumstances:
    """The circumstances that may bear on some characters, or on any."""
    if cast is None:
        return circumstances(history.under(topics.CIRCUMSTANCES).live)
    folded = (history.fold(topics.circumstances(who), _in_force) for who in (NOBODY, *cast))
    return dict(
        sorted({n: circumstance for some in folded for n, circumstance in some.items()}.items())
    )


def _in_force(entries: list[Entry], before: Circumstances | None) -> Circumstances:
    return circumstances(entries, dict(before or {}))


def effects_on(history: History, who: Character) -> list[Held]:
    return rulebook(history).effects_on(who, in_force(history, [who.id]))


def unable(history: History, who: Character) -> list[Held]:
    """Whatever keeps them from acting."""
    return [each.held for each in effects.doing(effects_on(history, who), "unable")]


def purse(history: History, who: int) -> counters.Purse:
    def carry(entries: list[Entry], before: counters.Purse | None) -> counters.Purse:
        return counters.purse(who, entries, before)

    return history.fold(topics.counters(who), carry)


def tasks_in(history: History, seen: Seen) -> dict[tuple[int, str], Task]:
    """A roll that was given its task afterwards is not under that task's topic, and is fetched."""
    live = seen.live
    if late := {
        each.event.call for each in live if isinstance(each.event, Amended) and each.event.task
    }:
        whole = history.about(late)
        merged = {entry.n: entry for entry in live + whole.live if entry.n not in whole.voids}
        live = [merged[n] for n in sorted(merged)]
    return tasks(rolls(live).values())


def task(history: History, who: int, name: str) -> Task | None:
    return tasks_in(history, history.read(topics.task(who, name))).get((who, key(name)))


def repeatable(history: History, name: str) -> bool:
    """Whether the task has been marked as one that anyone may simply try again."""
    topic = topics.repeatable(name)
    return history.recall(
        topic, lambda: any(isinstance(entry.event, Called) for entry in history.backwards(topic))
    )


def recent_rolls(history: History) -> list[Entry]:
    """The last few live entries of that topic, newest first."""
    return history.recall(
        topics.ROLLS,
        lambda: list(islice(history.backwards(topics.ROLLS), _RECENT_ROLLS)),
        lambda added, before: (added[::-1] + before)[:_RECENT_ROLLS],
    )


def current_session(history: History) -> int | None:
    return latest_stretch(history)[1]


def latest_stretch(history: History) -> tuple[int, int | None]:
    """The first entry of the session under way, and its number; or else of the time since one."""
    return history.recall(topics.SESSIONS, lambda: _latest_stretch(history))


def _latest_stretch(history: History) -> tuple[int, int | None]:
    ended = {}
    for entry in history.backwards(topics.SESSIONS):
        match entry.event:
            case SessionEnded(number=number):
                ended[number] = entry.n
            case SessionStarted(number=number):
                return (ended[number] + 1, None) if number in ended else (entry.n, number)
    return 1, None


def last_session(history: History) -> int:
    """Its number, or 0 before the first."""
    markers = (entry.event for entry in history.backwards(topics.SESSIONS))
    return next((event.number for event in markers if isinstance(event, SessionStarted)), 0)


def latest_sessions(history: History, count: int) -> list[Session]:
    """Oldest first."""
    last = last_session(history)
    wanted = map(topics.session, range(max(last - count, 0) + 1, last + 1))
    return list(sessions(history.read(*wanted).live).values())


def session(history: History, which: Id) -> Session:
    number = last_session(history) if is_last(which) else _number(which, "a session")
    found = sessions(history.read(topics.session(number), topics.session(number + 1)).live)
    if number not in found:
        raise Refused(
            "There is no session {number}.",
            "See {sessions}." if last_session(history) else "Begin one with {start_session}.",
            number=number or "yet", **uses("sessions", "start_session"),
        )  # fmt: skip
    return found[number]


def number(history: History, which: Id) -> int:
    """An entry's number, as typed."""
    if not is_last(which):
        return history.number(_number(which, "an entry"))
    for entry in history.backwards(topics.ROLLS):
        if isinstance(entry.event, Called):
            return entry.n
    raise Refused(
        "There is no roll yet for 'last' to stand for.",
        "Give an entry's number from {log}.",
        **uses("log"),
    )


def lead(history: History, which: Id) -> tuple[Entry, Seen]:
    """An entry and all that follows it up. Any part of a roll leads to its call."""
    n = number(history, which)
    seen = history.about([n])
    if n not in seen.entries:
        raise Refused(
            "Entry #{n} is sealed.", "Only the GM can open it, with {reveal}.",
            n=n, reveal=Use("reveal", n),
        )  # fmt: skip
    if isinstance(event := seen.entries[n].event, RollPart):
        n, seen = event.call, history.about([event.call])
    if n not in seen.entries:
        raise Damaged(n, "it should be a call")
    return seen.entries[n], seen


def rollers(history: History, made: Roll) -> list[Character]:
    """Those who made a roll, and are still in the campaign."""
    cast = sheets(history, [attempt.character for attempt in made.called.attempts])
    if not cast:
        raise Refused(
            "Whoever made #{n} has been voided.", "Use {void}.", n=made.n, void=Use("void", made.n)
        )
    return list(cast.values())


def roll(history: History, which: Id) -> Roll:
    """A roll that still counts."""
    entry, seen = lead(history, which)
    if not isinstance(entry.event, Called):
        if isinstance(entry.event, RollImported):
            raise Refused(
                "#{n} was imported, and is not judged here.", "It can be voided.", n=entry.n
            )
        if (cause := entry.event.caused_by()) and cause in history.about([cause]).entries:
            raise Refused(
                "Entry #{n} is not a roll, but follows from one.", "That roll is #{cause}.",
                n=entry.n, cause=cause,
            )  # fmt: skip
        if not isinstance(entry.event, OfARoll):
            raise Refused(
                "Entry #{n} is not a roll.", "Find the roll in {log}.", n=entry.n, **uses("log")
            )
        return roll(history, entry.event.call)
    if entry.n in seen.voids:
        raise Refused(
            "Roll #{n} was voided by #{void}.",
            "Roll it afresh.",
            n=entry.n,
            void=seen.voids[entry.n].n,
        )
    return rolls(seen.live)[entry.n]


def standing_rolls(history: History, numbers: Collection[int]) -> list[Roll]:
    """Those of the calls that still count, in order."""
    found = rolls(history.about(numbers).live) if numbers else {}
    return [roll for n, roll in found.items() if n in numbers]


def is_last(which: Id) -> bool:
    return str(which).strip().lower() == "last"


def _number(which: Id, what: str) -> int:
    digits = str(which).strip().removeprefix("#")
    if not digits.isdecimal() or len(digits) > 15:
        raise Refused(
            "'{which}' is not the number of {what}.",
            "Give a number, or 'last'.",
            which=which,
            what=what,
        )
    return int(digits)
