"""The retry lock, as it meets a new attempt."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import islice

from ledger.commands.draft import Draft
from ledger.errors import Refused
from ledger.events import Called, Term
from ledger.projections.characters import Character
from ledger.projections.circumstances import Circumstances
from ledger.reading import state, topics
from ledger.reading.history import History
from ledger.requests import Options
from ledger.rules.rulebook import Rulebook
from ledger.words import key

_RECENT_ROLLS = 6


def terms(
    history: History, book: Rulebook, who: Character, standing: Circumstances, options: Options
) -> list[Term]:
    name = options.task
    if name is None or not book.locks:
        return []
    own = topics.task(who.id, name)
    known = [] if options.new_task else history.rows.topics_under(topics.task(who.id))
    slug, start = topics.slug(name), len(topics.task(who.id))
    close = [topic for topic in known if _alike(slug, topic[start:])]
    tasks = state.tasks_in(history.read(own, *close))
    task = tasks.get((who.id, key(name)))
    if task is None:
        for (character, _), other in tasks.items():
            if character == who.id and (other.locked(standing) or other.waiting):
                raise Refused(
                    f"'{name}' is close to '{other.name}', which {who.name} is locked out of "
                    f"(#{other.waiting or other.last}). Use that name, or add --new-task."
                )
    elif task.waiting:
        raise Refused(
            f"{who.name}'s attempt at '{task.name}' (#{task.waiting}) is still waiting for dice. "
            f"Use `answer {task.waiting}` or `void {task.waiting}` first."
        )
    elif task.locked(standing) and not options.insist:
        raise Refused(
            f"{who.name} failed '{task.name}' at #{task.last}, and cannot try again until "
            "circumstances meaningfully change. If they have, use `circumstance add LABEL "
            "--reopens` with --for and --task. With --insist the attempt is recorded, and fails."
        )
    return book.retry_terms(task, standing)


def _alike(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    if 2 * len(short) < len(long):
        return False
    # Counting shared letters first spares most names the slow comparison.
    if sum(map(long.__contains__, short)) < 0.4 * (len(short) + len(long)) and short not in long:
        return False
    return short in long or SequenceMatcher(None, one, other).ratio() >= 0.8


def check_helper(
    history: History, book: Rulebook, helper: Character, task_name: str | None
) -> None:
    if task_name is None or not book.locks:
        return
    tasks = state.tasks_in(history.read(topics.task(helper.id, task_name)))
    task = tasks.get((helper.id, key(task_name)))
    if task and task.locked(state.standing(history, [helper.id])):
        raise Refused(
            f"{helper.name} cannot help: they failed '{task.name}' at #{task.last} and could not "
            "try it alone. Leave out --helper."
        )


def warn_of_repeat(draft: Draft, call: Called, cast: Sequence[Character]) -> None:
    """Without a task's name nothing is locked, so a second try could pass unnoticed."""
    attempt = call.attempts[0]
    if call.task or call.kind != "check" or len(cast) > 1 or "retry-lock" in call.settings:
        return
    for entry in islice(draft.history.backwards(topics.ROLLS), _RECENT_ROLLS):
        earlier = entry.event
        if not isinstance(earlier, Called):
            continue
        for last in (a for a in earlier.attempts if a.character == attempt.character):
            same = (last.ability, last.skill) == (attempt.ability, attempt.skill)
            same = same and earlier.kind == "check"
            if same and state.roll(draft.history, entry.n).outcome(last.character) == "failure":
                draft.warnings.append(
                    f"{cast[0].name} just failed this check (#{entry.n}). If this is the same "
                    "task, the retry rule forbids it: `undo`, and name tasks with --task."
                )
            return
