"""The retry lock, as it meets a new attempt."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from ledger import topics
from ledger.commands.draft import Draft
from ledger.errors import Field, Give, Omit, Refused, Use, uses
from ledger.events import Attempt, Called, Term
from ledger.kinds import kind_of
from ledger.projections.characters import Character
from ledger.projections.circumstances import Circumstances
from ledger.projections.retries import Task, approach_of
from ledger.reading import state
from ledger.reading.history import History
from ledger.requests import Options
from ledger.rules.rulebook import Rulebook
from ledger.words import counted, key, resembling, when

_INSIST = Give("insist", button="Record it as a failure, whatever the dice")
_FILLERS = {"a", "an", "the", "that", "this", "to", "again", "retry", "try", "once", "more", ""}


def terms(
    history: History, book: Rulebook, kind: str, who: Character, attempt: Attempt,
    in_force: Circumstances, options: Options,
) -> list[Term]:  # fmt: skip
    name, locks = options.task, book.lock(kind) != "off"
    if name is None or not (locks or book.tries(kind)):
        return []
    own, repeatable = topics.task(who.id, name), is_repeatable(history, options)
    known = [] if options.new_task else history.rows.topics_under(topics.task(who.id))
    slug, start = topics.slug(name), len(topics.task(who.id))
    close = [topic for topic in known if _alike(slug, topic[start:])]
    tasks = state.tasks_in(history, history.read(own, *close))
    task = tasks.get((who.id, key(name)))

    def is_locked(task: Task) -> bool:
        return locks and not repeatable and book.as_tried(task, kind, attempt).locked(in_force)

    def is_closed(task: Task) -> bool:
        return is_locked(task) or book.is_spent(task, kind) or bool(task.waiting and not repeatable)

    if task is None:
        for (character, _), other in tasks.items():
            if character == who.id and is_closed(other) and _same_words(name, other.name):
                raise Refused(
                    "'{name}' is close to '{other}', which {who} is locked out of (#{n}).",
                    "Use that name, or add {new}.",
                    name=name, other=other.name, who=who.name, n=other.waiting or other.last,
                    new=Give("new_task"),
                )  # fmt: skip
    elif task.waiting:
        raise Refused(
            "{who}'s attempt at '{name}' (#{n}) is still waiting for dice.",
            "Use {answer} or {void} first.", who=who.name, name=task.name, n=task.waiting,
            answer=Use("answer", task.waiting), void=Use("void", task.waiting),
        )  # fmt: skip
    elif book.is_spent(task, kind) and not options.insist:
        raise Refused(
            "{who} has tried '{name}' {times}, and {rules} allows no more.",
            "With {insist} the attempt is recorded, and fails.",
            who=who.name, name=task.name, times=counted(len(book.tried(task, kind)), "time"),
            rules=book.system.name, insist=_INSIST,
        )  # fmt: skip
    elif is_locked(task) and not options.insist:
        approach = when(book.lock(kind) == "approach", approach_of(attempt))
        raise _locked(who, book.as_tried(task, kind, attempt), approach)
    return book.retry_terms(task, kind, attempt, in_force, repeatable)


def _locked(who: Character, task: Task, approach: str) -> Refused:
    return Refused(
        "{who} failed '{name}' at #{n}, and cannot try again{how} until circumstances "
        "meaningfully change.",
        when(approach, "Another skill, or an ability by itself, may be tried. ")
        + "If they have changed, use {add_circumstance} with {reopens}, {characters} and {task}. "
        "With {insist} the attempt is recorded, and fails. With {again} this task may simply "
        "be tried again, and any may with retry-lock=off in {change_settings}.",
        who=who.name, name=task.name, n=task.last, how=when(approach, f" with {approach}"),
        insist=_INSIST, again=Give("repeatable"), reopens=Field("reopens"),
        characters=Field("characters", who.name), task=Field("task", task.name),
        **uses("add_circumstance", "change_settings"),
    )  # fmt: skip


def is_repeatable(history: History, options: Options) -> bool:
    marked = history if options.secret else history.public()
    return options.repeatable or bool(options.task and state.repeatable(marked, options.task))


def _same_words(name: str, locked: str) -> bool:
    """A further word at the end makes another task: "vault door traps" is not "vault door"."""
    words = [word for word in map(key, re.split(r"[\s_-]+", name)) if word not in _FILLERS] or [""]
    if words[-1].isdecimal():
        return re.findall(r"\d+", locked) in ([], words[-1:])
    return words[-1] in key(locked) or bool(resembling(words[-1], [locked, *locked.split()]))


def _alike(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    if 2 * len(short) < len(long):
        return False
    # Counting shared letters first spares most names the slow comparison.
    if sum(map(long.__contains__, short)) < 0.4 * (len(short) + len(long)) and short not in long:
        return False
    return short in long or SequenceMatcher(None, one, other).ratio() >= 0.8


def check_helper(
    history: History, book: Rulebook, kind: str, helper: Character, task_name: str | None
) -> None:
    """One who could still try another approach may help."""
    if task_name is None or book.lock(kind) != "on":
        return
    task = state.task(history, helper.id, task_name)
    if (
        task
        and task.locked(state.in_force(history, [helper.id]))
        and not state.repeatable(history, task_name)
    ):
        raise Refused(
            "{who} cannot help: they failed '{task}' at #{n} and could not try it alone.",
            "Leave out {help}.", who=helper.name, task=task.name, n=task.last, help=Omit("helpers"),
        )  # fmt: skip


def warn_of_repeat(draft: Draft, call: Called, cast: Sequence[Character]) -> None:
    """Without a task's name nothing is locked, so a second try could pass unnoticed."""
    attempt = call.attempts[0]
    if (
        call.task
        or kind_of(call).against != "target"
        or not kind_of(call).locks
        or len(cast) > 1
        or call.settings.get("retry-lock") == "off"
    ):
        return
    if n := _failed_last(draft.history, call.kind, attempt):
        draft.warn(
            f"{cast[0].name} failed this check when they last rolled (#{n}). If this is the same "
            "task, the retry rule forbids it.",
            "Then `undo`, and give the task a name.",
        )


def _failed_last(history: History, kind: str, attempt: Attempt) -> int | None:
    """Their last roll, if it was the same check and they failed it. Sessions reset no lock."""
    who = attempt.character
    for entry in state.recent_rolls(history):
        earlier = entry.event
        if isinstance(earlier, Called) and any(each.character == who for each in earlier.attempts):
            last = earlier.attempt(who)
            same = (earlier.kind, last.ability, last.skill) == (
                kind,
                attempt.ability,
                attempt.skill,
            )
            failed = same and state.roll(history, entry.n).outcome(who) == "failure"
            return entry.n if failed else None
    return None
