"""The rules as they stand, the shipped books, and what adopting one changes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache

from ledger.events import settings_text
from ledger.rules import books, sections
from ledger.rules.rulebook import Rulebook
from ledger.words import listed, pick_word, plain

_NAMED = 8


@dataclass(frozen=True)
class Rules:
    """`text` is the TOML. `changes` are what the campaign has set or added since."""

    name: str
    title: str
    text: str
    notes: list[str] = field(default_factory=list)
    note_entries: list[int] = field(default_factory=list)
    changes: list[str] = field(default_factory=list)
    since: int | None = None
    """The entry that brought them in. A shipped book has none."""

    @property
    def remarks(self) -> list[str]:
        notes = zip(self.note_entries, self.notes, strict=True)
        return [*self.changes, *(f"House rule #{n}: {note}" for n, note in notes)]


def shipped(typed: str) -> Rules:
    name = pick_word(typed, books.SHIPPED, "rulebook")
    return Rules(name, _title(name), books.shipped_text(name))


@cache
def _title(shipped: str) -> str:
    """The console lists them all on each redraw."""
    return str(sections.parsed(books.shipped_text(shipped))["title"])


def rulebooks() -> list[Rules]:
    """Those that are shipped."""
    return list(map(shipped, books.SHIPPED))


def in_force(book: Rulebook) -> Rules:
    setup, system = book.setup, book.system
    text = setup.book.texts[-1] if setup.book else books.shipped_text(system.name)
    settings = book.changed_settings
    changes = [f"Settings: {settings_text(settings)}"] if settings else []
    changes += [f"Skill: {name} ({skill.ability})" for name, skill in setup.skills.items()]
    changes += [f"Condition: {name} ({own.words})" for name, own in setup.conditions.items()]
    return Rules(
        system.name,
        system.title,
        text,
        notes=list(map(plain, setup.notes.values())),
        note_entries=list(setup.notes),
        changes=list(map(plain, changes)),
        since=setup.since,
    )


def changes(old: Rulebook, new: Rulebook) -> list[str]:
    """One line for each part of the rules that differs."""
    was, now = _parts(old), _parts(new)
    if _engine(old) != _engine(new):  # Too much differs to list.
        own = [f"{what}: {_some(list(now[what]))}" for what in ("Abilities", "Rolls") if now[what]]
        return [f"It is another game: rolls go by {_engine(new)}, not {_engine(old)}", *own]
    found = [
        f"{name}: {old.settings.get(name, 'none')} → {new.settings.get(name, 'none')}"
        for name in old.settings | new.settings
        if old.settings.get(name) != new.settings.get(name)
    ]
    if _scores(old) != _scores(new):
        found.append(f"Scores: {_scores(new)}")
    if old.system.has("expertise") != new.system.has("expertise"):
        found.append(f"Expertise dice: {'yes' if new.system.has('expertise') else 'none'}")
    for what in was:
        found += _differences(what, was[what], now[what])
    return found or ["No roll is judged otherwise"]


def _scores(book: Rulebook) -> str:
    scores = book.system.scores
    return f"from {scores.least} to {scores.most}, {scores.default} by default"


def _engine(book: Rulebook) -> str:
    engine = book.system.book.engine.partition("/")[0] if book.system.book else book.system.name
    return {"formulas": "the book's formulas", "target21": "target 21"}.get(engine, "the d20 rules")


def _parts(book: Rulebook) -> dict[str, Mapping[str, object]]:
    system = book.system
    conditions = {
        name: (known.levels, known.rest, [book.condition(name, n) for n in range(known.levels + 1)])
        for name, known in book.conditions.items()
    }
    rolls = {
        kind: judge.rules.gist
        for kind, judge in system.formulas.items()
        if kind == "check" or judge.rules is not system.formulas["check"].rules
    }
    return {
        "Abilities": system.abilities,
        "Skills": {
            name: (each.ability, each.base, each.innate) for name, each in book.skills.items()
        },
        "Difficulties": system.difficulties,
        "Conditions": conditions,
        "Critical tables": system.critical_tables,
        "Rolls": rolls,
    }


def _differences(what: str, was: Mapping[str, object], now: Mapping[str, object]) -> Iterator[str]:
    sorts = {
        "adds": [name for name in now if name not in was],
        "drops": [name for name in was if name not in now],
        "changes": [name for name in now if name in was and was[name] != now[name]],
    }
    if told := [f"{verb} {_some(names)}" for verb, names in sorts.items() if names]:
        yield f"{what}: {'; '.join(told)}"


def _some(names: list[str]) -> str:
    others = len(names) - _NAMED
    return listed([*names[:_NAMED], f"{others} more"] if others > 0 else names)
