"""The campaign step by step, with what each command changed."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import groupby

from ledger import events, topics
from ledger.events import (
    Called,
    CircumstanceAdded,
    Entry,
    Resolved,
    RollImported,
    SettingsChanged,
)
from ledger.projections.retries import Task
from ledger.projections.rolls import rolls
from ledger.projections.standings import standings
from ledger.proof.chain import entry_of
from ledger.reading import state
from ledger.reading.history import History, pages
from ledger.reports import fights, log, overview, sheets
from ledger.reports.items import Item
from ledger.reports.page import forwards, fresh
from ledger.requests import Id
from ledger.words import plain

_RECORD = {"success": "win", "failure": "loss", None: "tie"}
_OF_FACTS = (topics.CHARACTERS, topics.HEALTH, topics.TASKS, topics.COUNTERS, topics.CIRCUMSTANCES)

Facts = dict[tuple[str, str], str]
"""For a character and one thing about them, how it stands."""


@dataclass(frozen=True)
class Step:
    """One command, told as it stood when it was given."""

    id: int
    items: list[Item]
    changes: list[str]


def replay(history: History, session: Id | None) -> Iterator[Step]:
    """One pass forwards: each command's folds follow from those before it."""
    first, last = log.bounds(history, session)
    then = history.at(first - 1)
    history.read_books(last)
    stored = (entry_of(row) for page in pages(history.rows, first, last) for row in page)
    for _, command in groupby(stored, lambda entry: entry.event.cmd):
        entries = list(command)
        before, then = then, then.after(entries, events.index(entries, history.fetch))
        if page := fresh(then, entries):
            written = [entry for n, entry in page.entries.items() if n > before.upto]
            items = [log.item(page, entry) for entry in page.heads]
        else:
            read = then.about([entry.n for entry in entries]).entries
            written = [entry for n, entry in read.items() if n > before.upto]
            items = [
                log.item(page, entry)
                for page in forwards(then, before.upto + 1)
                for entry in page.heads
            ]
        if not items:
            # An answer has no item of its own: it shows the roll that it answered.
            items = [
                log.one(then, entry.n) for entry in written if isinstance(entry.event, Resolved)
            ]
        if items:
            yield Step(written[0].n, items, _changes(before, then, written))


def _changes(before: History, after: History, written: list[Entry]) -> list[str]:
    met: list[Entry] = list(written)

    def fetch(numbers: Collection[int]) -> list[Entry]:
        found = [entry for entry in written if entry.n in numbers]
        if len(found) < len(numbers):
            found = [entry for n, entry in after.about(numbers).entries.items() if n in numbers]
        met.extend(found)
        return found

    if all(isinstance(entry.event, RollImported) for entry in written):
        return []
    touched = sorted({topic for entry in written for topic in entry.topics(fetch)})
    prefixes = [prefix for entry in met for prefix in _tasks_reopened(entry)]
    contests = [
        entry.n for entry in met if isinstance(entry.event, Called) and topics.CONTESTS in touched
    ]
    if not (prefixes or contests or any(topic.startswith(_OF_FACTS) for topic in touched)):
        return []
    tried = [topic for topic in touched if topic.startswith(topics.TASKS)]
    tasks = _tasks(before, prefixes + tried)
    old = _facts(before, touched, tasks, contests)
    # A change of circumstances leaves the attempts as they were, and a character may have many.
    if tried or events.of_kinds(written, events.Voided, events.Revealed):
        tasks = _tasks(after, prefixes + tried)
    new = _facts(after, touched, tasks, contests)
    # Someone who comes, goes or is renamed would have every line of their sheet listed.
    passing = {who for who, what in old.keys() ^ new.keys() if what == "is"}
    return [
        plain(f"{who}: {_change(what, old.get((who, what)), new.get((who, what)))}")
        for who, what in old | new
        if old.get((who, what)) != new.get((who, what)) and who not in passing
    ]


def _tasks(history: History, prefixes: list[str]) -> list[tuple[int, Task]]:
    return [task for prefix in prefixes for task in overview.tasks_under(history, prefix)]


def _tasks_reopened(entry: Entry) -> list[str]:
    """The starts of the topics of those that it may unlock."""
    event = entry.event
    if isinstance(event, CircumstanceAdded) and event.reopens:
        return [topics.task(who, event.task) for who in event.characters] or [topics.TASKS]
    unlocks = isinstance(event, SettingsChanged) and "retry-lock" in event.settings
    unlocks |= isinstance(event, events.RulesAdopted)
    return [topics.TASKS] if unlocks else []


def _change(what: str, old: str | None, new: str | None) -> str:
    if what == "standings":
        return ", ".join(f"{sign}1 {value}" for sign, value in (("+", new), ("-", old)) if value)
    if what.startswith("“"):
        return f"{new or 'no longer has a failure at'} {what}"
    if old and new:
        return f"{old} → {new}"
    return new or f"no longer {old}"


def _of_effects_and_counters(history: History, touched: list[str]) -> Facts:
    facts: Facts = {}
    for who in state.sheets(history, topics.numbers(topics.COUNTERS, touched)).values():
        facts[who.name, "is"] = "here"
        for counter in state.purse(history, who.id).held:
            facts[who.name, f"counter {counter.name}"] = counter.words
    for who in state.sheets(history, topics.numbers(topics.CIRCUMSTANCES, touched)).values():
        sheet = sheets.sheet(history, who)
        facts |= {(who.name, str(("ac", ""))): f"AC {sheet.ac}"} if sheet.ac is not None else {}
        facts |= {(who.name, defence): defence for defence in sheet.defences or ()}
    return facts


def _facts(
    history: History, touched: list[str], tasks: list[tuple[int, Task]], contests: list[int]
) -> Facts:
    facts: Facts = {}
    cast = topics.numbers(topics.CHARACTERS, touched)
    for who in state.sheets(history, cast).values():
        facts[who.name, "is"] = "here"
        facts |= {(who.name, str(line)): trait.words for line, trait in who.traits.items()}
        facts |= {
            (who.name, condition.name): condition.words
            for condition in who.worst_conditions().values()
        }
        facts |= {(who.name, "inspiration"): "inspired"} if who.inspiration else {}
        for held in who.concentrating.values():
            facts[who.name, "concentration"] = f"concentrating on {held.label}"
    facts |= _of_effects_and_counters(history, touched)
    hurt = topics.numbers(topics.HEALTH, touched)
    for who in state.sheets(history, hurt).values():
        facts[who.name, "is"] = "here"
        facts |= {(who.name, "health"): text} if (text := fights.fighter(history, who).text) else {}
    for retry in overview.retries_of(history, tasks):
        facts[retry.character, f"“{retry.task}”"] = (
            "may retry" if retry.eligible else "locked out of"
        )
    table = standings(rolls(history.about(contests).live).values() if contests else ())
    for who in state.sheets(history, table).values():
        said = (_RECORD[outcome] for outcome in table[who.id].elements())
        facts[who.name, "standings"] = ", ".join(said)
    return facts
