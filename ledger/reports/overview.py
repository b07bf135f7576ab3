"""How things stand: circumstances, retries, standings, sessions and disputes."""

import collections
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from ledger import topics
from ledger.events import Outcome
from ledger.projections import disputes as disputed, sessions as played, standings as contested
from ledger.projections.circumstances import Circumstances
from ledger.projections.retries import Task
from ledger.projections.rolls import rolls
from ledger.reading import fights, names, state
from ledger.reading.history import History
from ledger.reports.effects import Durations
from ledger.reports.page import forwards
from ledger.requests import Id
from ledger.rules.rulebook import Rulebook
from ledger.words import counted, key, listed, plain


@dataclass(frozen=True)
class Circumstance:
    id: int
    label: str
    characters: list[str]
    text: str
    secret: bool
    left: str = ""


@dataclass(frozen=True)
class Retry:
    character: str
    task: str
    eligible: bool
    failure: int
    why: str


@dataclass(frozen=True)
class Standing:
    character: str
    wins: int
    losses: int
    ties: int


def _names(history: History, cast: Iterable[int]) -> dict[int, str]:
    """Voided characters have none."""
    return {who: found.name for who, found in state.sheets(history, set(cast)).items()}


def circumstances(history: History, only: Collection[int] | None = None) -> list[Circumstance]:
    in_force = state.in_force(history, only)
    name = _names(history, (who for each in in_force.values() for who in each.involves() if who))
    found, durations = [], Durations(history)
    for n, circumstance in in_force.items():
        cast = [name.get(who, "someone") for who in circumstance.characters]
        text = plain(circumstance.words(lambda who: name.get(who, "someone")))
        left = plain(durations.left(n, circumstance))
        found.append(Circumstance(n, circumstance.label, cast, text, n in history.secrets, left))
    return found


def retries(history: History, typed: str | None = None) -> list[Retry]:
    if typed is None:
        return retries_under(history, topics.TASKS)
    return [
        retry
        for who in names.several(history, [typed], absent_too=True)
        for retry in retries_under(history, topics.task(who.id))
    ]


def retries_under(history: History, prefix: str) -> list[Retry]:
    return retries_of(history, tasks_under(history, prefix))


def still_locked(history: History, prefixes: Iterable[str] = (topics.TASKS,)) -> list[Retry]:
    """Oldest first, of the living. A task that anyone has since done is in nobody's way."""
    tasks = [each for prefix in prefixes for each in tasks_under(history, prefix)]
    done: dict[str, int] = {}
    for _, task in tasks:
        done[key(task.name)] = max([done.get(key(task.name), 0), *task.achieved])

    def stands(task: Task) -> bool:
        """Whoever won a contest did not do it for the loser."""
        latest = done[key(task.name)]
        return task.failed and (
            latest < task.last or (latest == task.last and task.kind == "contest")
        )

    cast = state.sheets(history, {who for who, task in tasks if stands(task)})
    living = {n for n, who in cast.items() if fights.look(history, who) != "dead"}
    undone = [(who, task) for who, task in tasks if who in living and stands(task)]
    locks = {retry for retry in retries_of(history, undone) if not retry.eligible}
    return sorted(locks, key=lambda lock: (lock.failure, lock.character))


def tasks_under(history: History, prefix: str) -> list[tuple[int, Task]]:
    # A roll of several people brings in the others' tasks, but not the whole story of those.
    return [
        (who, task)
        for (who, _), task in state.tasks_in(history, history.under(prefix)).items()
        if topics.task(who, task.name).startswith(prefix)
    ]


def retries_of(history: History, tasks: list[tuple[int, Task]]) -> list[Retry]:
    failed = [(who, task) for who, task in tasks if task.failed]
    if not failed:
        return []
    name = _names(history, (who for who, _ in failed))
    in_force, book = state.in_force(history, name), state.rulebook(history)
    marked = set(history.rows.topics_under(topics.REPEATABLE))  # One query, not one for each.
    found = []
    for who, task in failed:
        if who in name:
            free = topics.repeatable(task.name) in marked and state.repeatable(history, task.name)
            eligible, why = _freedom(book, task, in_force, free)
            found.append(Retry(name[who], task.name, eligible, task.last, why))
    return found


def _freedom(
    book: Rulebook, task: Task, in_force: Circumstances, repeatable: bool
) -> tuple[bool, str]:
    """Whether a failed task may be tried again, and why."""
    if book.is_spent(task, task.kind):
        made = counted(len(book.tried(task, task.kind)), "try", "tries")
        return False, f"{made} made, and no more are allowed"
    if (lock := book.lock(task.kind)) == "off":
        return True, "the retry lock is off"
    if task.waiting:
        return False, f"attempt #{task.waiting} is waiting for dice"
    if repeatable:
        return True, "it may simply be tried again"
    if task.state == "setback":
        return True, "made progress, with a setback"
    if task.locked(in_force) and lock == "approach":
        shut = listed((name for name, each in task.failures.items() if each.locked(in_force)), "or")
        return False, f"not with {shut}, but another skill or ability may be tried"
    if task.locked(in_force):
        return False, "nothing has meaningfully changed"
    if task.state == "locked" and (change := task.reopening(in_force)):
        return True, f"“{in_force[change].label}” (#{change}) allows one attempt"
    return True, "failed while the retry lock was off"


def standings(history: History, session: Id | None = None) -> list[Standing]:
    if session is None:
        contests = list(rolls(history.read(topics.CONTESTS).live).values())
    else:
        within = state.session(history, session)
        contests = [
            page.rolls[entry.n]
            for page in forwards(history, within.first, within.last)
            for entry in page.heads
            if entry.n in page.rolls and entry.n not in page.voids
        ]
    table = contested.standings(contests)
    return ranked(table, _names(history, table))


def ranked(
    table: Mapping[int, collections.Counter[Outcome | None]], name: Mapping[int, str]
) -> list[Standing]:
    rows = [
        Standing(name[who], outcomes["success"], outcomes["failure"], outcomes[None])
        for who, outcomes in table.items()
        if who in name
    ]
    return sorted(rows, key=lambda row: (-row.wins, row.losses, -row.ties, row.character))


def sessions(history: History) -> list[played.Session]:
    return list(played.sessions(history.read(topics.SESSIONS).live).values())


def disputes(history: History) -> list[disputed.Dispute]:
    return list(disputed.disputes(history.read(topics.DISPUTES).live).values())
