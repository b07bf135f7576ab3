"""From a rulebook's TOML to a rule system."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from ledger import kinds
from ledger.errors import Refused
from ledger.events import Book
from ledger.projections.setup import Skill
from ledger.rules import d20, sections, target21
from ledger.rules.d20.criticals import with_tables
from ledger.rules.sections import Section
from ledger.rules.system import GROUP_CHECK, RETRY_LOCK, Condition, RuleSystem, Scores
from ledger.words import key

SHIPPED = ("5e", "5e-2024", "a5e", "d100", "d20-degrees", "2d6", "d6-pool", "target21")
MAX_ENTRIES = 1_000
MAX_LEVELS = 100
MAX_NUMBER = 10**9

_FORMULAS = RuleSystem(
    name="formulas", version=1, kinds=kinds.BY_FORMULAS, scores=Scores(-1_000, 1_000, 0, False),
    settings={"retry-lock": RETRY_LOCK, "group-check": GROUP_CHECK},
)  # fmt: skip
ENGINES = {engine.id: engine for engine in (d20.ENGINE, target21.ENGINE, _FORMULAS)}
"""The code that a book's data is given to, by id. A mend is a new version, and the old stays."""

_TABLES = ("settings", "abilities", "scores", "skills", "difficulties", "conditions")
_KEYS = ("name", "title", "extends", "engine", *_TABLES)
_OWN_KEYS = {"d20": ("expertise", "critical-tables"), "formulas": ("rolls", "initiative")}
_OF_A_SKILL = {"d20": "table", "target21": "innate", "formulas": "base"}
# How far down an extending book's tables are merged into those that they extend.
_MERGED = dict.fromkeys(_TABLES, 1) | {"critical-tables": 2, "rolls": 3}


@cache
def shipped_text(name: str) -> str:
    return (Path(__file__).parent / "shipped" / f"{name}.toml").read_text("utf-8")


def book_of(text: str) -> Book:
    """With the text that it extends, and the newest version of its engine."""
    own = Section(sections.parsed(text))
    texts: tuple[str, ...] = (text,)
    if "extends" in own.values:
        texts = shipped_text(own.word("extends", SHIPPED, "shipped rulebook")), text
    newest = {engine.name: name for name, engine in ENGINES.items()}
    first = Section(sections.parsed(texts[0])) if len(texts) > 1 else own
    engine = first.word("engine", newest, "engine", "formulas")
    _check_keys(own, engine)
    with own.at("name"):
        return Book(sections.checked_name(own.get("name", str), typed=False), newest[engine], texts)


def built_in(name: str) -> RuleSystem:
    """It goes by a version, and not by its text, which therefore never changes."""
    whole = Section(sections.parsed(shipped_text(name)))
    engine = next(each for each in ENGINES.values() if each.name == whole.values["engine"])
    return replace(_with_data(engine, whole), name=name, version=2)


def system_of(book: Book) -> RuleSystem:
    engine, tables = ENGINES[book.engine], list(map(sections.parsed, book.texts))
    own = Section(tables[-1])
    _check_keys(own, engine.name)
    extends = len(tables) > 1
    if key(own.get("name", str)) != key(book.name) or ("extends" in own.values) != extends:
        raise Refused("Its name, or what it extends, is not what its text says.")
    whole = tables[0]
    if extends:
        whole = _merged(whole | {"title": ""}, own, _MERGED)
    return replace(_with_data(engine, Section(whole)), name=book.name, book=book)


def named_in(book: Book, table: str) -> set[str]:
    """The keys of the names that a book's own text gives a value, in one of its tables."""
    return set(map(key, sections.parsed(book.texts[-1]).get(table, ())))


def _check_keys(own: Section, engine: str) -> None:
    if "rolls" in own.values and engine != "formulas":
        with own.at("rolls"):
            raise Refused(
                "The dice of the {engine} engine cannot be changed.",
                "For dice of your own, start from a book of formulas, such as d20-degrees.",
                engine=engine,
            )
    for name in d20.ENGINE.settings:
        if name in own.values:
            with own.at(name):
                raise Refused("It is a setting.", "Put it under a line that says [settings].")
    own.only(*_KEYS, *_OWN_KEYS.get(engine, ()))
    if {"engine", "extends"} <= own.values.keys():
        with own.at("engine"):
            raise Refused("A book has the engine of the one that it extends.", "Leave it out.")


def _merged(
    base: Mapping[str, Any], own: Section, depths: Mapping[str, int] | int
) -> dict[str, Any]:
    """In a table of names, `false` takes one out."""
    whole, spelled = dict(base), {key(name): name for name in base}
    for typed, value in own.values.items():
        name = spelled.get(key(typed), typed) if own.path.count(".") == 0 else typed
        depth = depths - 1 if isinstance(depths, int) else depths.get(name, 0)
        if depth and isinstance(value, dict) and isinstance(whole.get(name), dict):
            whole[name] = _merged(whole[name], own.section(typed), depth)
        elif value is False and own.path and name != "locks":
            if whole.pop(name, None) is None:
                with own.at(typed):
                    raise sections.unknown("entry to take out called", typed, base)
        else:
            whole[name] = value
    return whole


def _with_data(engine: RuleSystem, book: Section) -> RuleSystem:
    abilities = _abilities(book.section("abilities"))
    difficulties = book.section("difficulties")
    system = replace(
        engine,
        title=book.get("title", str, ""),
        abilities=abilities,
        scores=_scores(book.section("scores"), engine.scores),
        difficulties={
            name: difficulties.number(typed, -MAX_NUMBER, MAX_NUMBER)
            for typed, name in difficulties.names(MAX_ENTRIES).items()
        },
        conditions=_conditions(book.section("conditions")),
    )
    if engine.name == "d20":
        system = with_tables(d20.with_switches(system, book), book.section("critical-tables"))
    system = replace(system, skills=_skills(book.section("skills"), system))
    if engine.name == "formulas":
        from ledger.rules.formulas.book import with_rolls  # So that other games do not wait for it.

        system = with_rolls(system, book)
    settings = book.section("settings").only(*system.settings)
    defaults = {name: _choice(settings, name, choices) for name, choices in system.settings.items()}
    return replace(system, defaults=defaults)


def _choice(settings: Section, name: str, choices: tuple[str, ...]) -> str:
    """TOML lets `30` and `false` go without quotes, and people will."""
    value = settings.values.get(name, choices[0])
    typed = {True: "on", False: "off"}[value] if type(value) is bool else str(value)
    return Section({name: typed}, settings.path).word(name, choices, "choice")


def _abilities(section: Section) -> dict[str, str]:
    found: dict[str, str] = {}
    for typed, code in section.names(MAX_ENTRIES).items():
        with section.at(typed):
            found[code.lower()] = sections.checked_name(section.get(typed, str), typed=False)
    return found


def _scores(section: Section, usual: Scores) -> Scores:
    section.only("least", "most", "default")
    least = section.number("least", -MAX_NUMBER, MAX_NUMBER, usual.least)
    most = section.number("most", least, MAX_NUMBER, max(least, usual.most))
    default = section.number("default", least, most, min(max(usual.default, least), most))
    return usual._replace(least=least, most=most, default=default)


def _skills(section: Section, system: RuleSystem) -> dict[str, Skill]:
    found, codes = {}, set(map(key, system.abilities))
    for typed, name in section.names(MAX_ENTRIES).items():
        skill = section.section(typed).only("ability", _OF_A_SKILL[system.name])
        if key(name) in codes:
            with section.at(typed):
                raise Refused("An ability has that name too.", "Choose another.")
        optional = "" if system.name == "formulas" else None
        found[name] = Skill(
            name,
            skill.word("ability", system.abilities, "ability", optional),
            skill.word("table", system.critical_tables, "critical table", "") or None,
            innate=skill.get("innate", bool, False),
            base=skill.number("base", -MAX_NUMBER, MAX_NUMBER) if "base" in skill.values else None,
        )
    return found


def _conditions(section: Section) -> dict[str, Condition]:
    found = {}
    for typed, name in section.names(MAX_ENTRIES).items():
        if isinstance(section.values[typed], dict):
            found[name.lower()] = _condition(section.section(typed))
        else:
            found[name.lower()] = Condition(section.get(typed, str))
    return found


def _condition(section: Section) -> Condition:
    section.only("effect", "levels", "each", "from", "rest")
    if not section.values.keys() & {"levels", "each", "from", "rest"}:
        return Condition(section.get("effect", str, ""))
    levels, worse = section.number("levels", 1, MAX_LEVELS), section.section("from")
    worse.only(*map(str, range(1, levels + 1)))
    return Condition(
        effect=section.get("effect", str, ""),
        levels=levels,
        from_level={int(level): worse.get(level, str) for level in worse.values},
        each=section.get("each", str, ""),
        rest=section.word("rest", ("long", "haven"), "sort of rest", ""),
    )
