"""A campaign's rules as they stand: its system, with its own settings, skills and conditions."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import msgspec

from ledger import rules
from ledger.errors import Advice, Field, Refused, Use, uses
from ledger.events import AMOUNTS, Attempt, Phrase, Term, Trait
from ledger.kinds import Kind
from ledger.projections.characters import Character
from ledger.projections.circumstances import D20_TESTS, Circumstances, is_for, names_of
from ledger.projections.retries import Task
from ledger.projections.setup import Setup, Skill
from ledger.rules import books, effects, phrases
from ledger.rules.effects import Bearing, Held
from ledger.rules.sections import Section
from ledger.rules.system import Approach, Condition, RuleSystem, Strike
from ledger.words import (
    listed,
    one_of,
    pick,
    pick_word,
    signs,
    starting,
    when,
    whole_number,
    within,
)

TABLE_SETTINGS = {
    "hide-dcs": ("off", "on"),
    "player-rolls": ("on", "off"),
    "witness": ("off", "on"),
}
"""How the table is run, whatever its rules. No roll is judged by them."""

_READ_AS = {
    "adv": "reads edge", "dis": "reads edge", "modifiers": "reads mod", "mods": "reads mod",
    "bonus dice": "reads mod after its dice have fallen", "dc": "reads dc",
}  # fmt: skip


@dataclass(frozen=True)
class Rulebook:
    setup: Setup
    system: RuleSystem

    @classmethod
    def of(cls, setup: Setup) -> "Rulebook":
        book = setup.book
        return cls(setup, rules.of_entry(setup.since, book) if book else rules.system(setup.rules))

    @cached_property
    def settings(self) -> dict[str, str]:
        """One that was chosen under another book counts only if this one offers it."""
        own, defaults = self.setup.settings, self.system.defaults
        return {
            name: own[name] if own.get(name) in choices else defaults.get(name, choices[0])
            for name, choices in self.choices.items()
        }

    @property
    def changed_settings(self) -> dict[str, str]:
        """Those that the campaign has set otherwise than its book."""
        now, defaults = self.settings, self.system.defaults
        return {name: now[name] for name, usual in defaults.items() if now[name] != usual}

    @cached_property
    def _judged_by(self) -> dict[str, str]:
        book, now = self.system.book, self.settings
        usual = (books.ENGINES[book.engine] if book else self.system).settings
        return {name: now[name] for name in usual if now[name] != usual[name][0]}

    def judged_by(self, kind: str = "") -> dict[str, str]:
        """The settings that a call records: those that are not its engine's first choice."""
        formulas = self.system.formulas.get(kind)
        unlocked = formulas and not formulas.rules.locks
        return self._judged_by | {"retry-lock": "off"} if unlocked else self._judged_by

    @property
    def choices(self) -> dict[str, tuple[str, ...]]:
        return {**self.system.settings, **TABLE_SETTINGS}

    def lock(self, kind: str) -> str:
        """The retry lock for a kind of roll: on, off or approach."""
        return self.judged_by(kind).get("retry-lock", "on")

    def tries(self, kind: str) -> int | None:
        formulas = self.system.formulas.get(kind)
        return formulas.rules.tries if formulas else None

    @cached_property
    def skills(self) -> dict[str, Skill]:
        return {**self.system.skills, **self.setup.skills}

    def with_skills_of(self, cast: Iterable[Character]) -> "Rulebook":
        """Under a book of formulas, a sheet may have skills that the book does not."""
        named = (name for who in cast for name in who.names("rating") if name not in self.skills)
        own = {name: Skill(name, "") for name in named}
        if not own:
            return self
        return Rulebook(replace(self.setup, skills=own | self.setup.skills), self.system)

    def skill_called(self, name: str) -> Skill | None:
        """That of a recorded attempt."""
        if name and self.system.formulas:
            return self.skills.get(name) or Skill(name, "")
        return self.skills[name] if name else None

    @cached_property
    def conditions(self) -> dict[str, Condition]:
        own = {name: Condition(levels=each.levels) for name, each in self.setup.conditions.items()}
        return {**self.system.conditions, **own}

    @property
    def abilities(self) -> dict[str, str]:
        """The short name for each way of spelling an ability."""
        names = self.system.abilities
        codes = {short: short for short in names}
        # The codes are listed first, and no long name takes the place of one.
        return codes | {long: short for short, long in names.items()} | codes

    def allow(self, feature: str, called: str | Field) -> None:
        if self.system.has(feature):
            return
        if self.system.formulas and feature in _READ_AS:
            raise Refused(
                "{called} has no meaning under {ours}, since none of its formulas {reads}.",
                called=called, ours=self.system.name, reads=_READ_AS[feature],
            )  # fmt: skip
        owners = [name for name, other in rules.SYSTEMS.items() if other.has(feature)]
        if self.system.book or not owners:
            raise Refused(
                "{called} has no meaning under {ours}.", "See {rulebook}.",
                called=called, ours=self.system.name, **uses("rulebook"),
            )  # fmt: skip
        raise Refused(
            "{called} belongs to {owners}.",
            "This campaign plays {ours}: use {check}, with {mods} for difficulty or any edge.",
            called=called, owners=listed(owners), ours=self.system.name, mods=Field("mods"),
            check=Use("check"),
        )  # fmt: skip

    def allow_amount(self, sides: int) -> None:
        if sides:
            self.allow("bonus dice", "A bonus die")
        else:
            self.allow("modifiers", "A modifier")

    def kind(self, name: str) -> Kind:
        own = self.system.all_kinds
        if name in own:
            return own[name]
        others = (other for system in rules.SYSTEMS.values() for other in system.all_kinds)
        advice = one_of(kind.name for kind in self.system.kinds)
        name = pick_word(
            name, own if starting(name, own) else [*own, *others], "kind of roll", advice
        )
        if name not in own:
            self.allow(name, f"That kind of roll ({name.replace('-', ' ')})")
        return own[name]

    def ability(self, typed: str) -> str:
        what = f"{self.system.name} ability"
        return pick(typed, self.abilities, what, one_of(self.system.abilities))

    def skill(self, typed: str) -> Skill:
        advice = Advice("See {skills}, or use {add_skill}.", **uses("skills", "add_skill"))
        return pick(typed, self.skills, "skill", advice)

    def skill_or_ability(self, typed: str) -> tuple[str, Skill | None]:
        choices: dict[str, tuple[str, Skill | None]] = {
            name: (short, None) for name, short in self.abilities.items()
        }
        choices |= {name: (skill.ability, skill) for name, skill in self.skills.items()}
        advice = Advice(
            "Use " + when(self.abilities, "{abilities}, or ") + "a skill from {skills}.",
            abilities=listed(self.system.abilities, "or"), skills=Use("skills"),
        )  # fmt: skip
        return pick(typed, choices, "skill or ability", advice)

    def difficulty(self, dc: int | str) -> int:
        typed = signs(str(dc)).strip()
        if whole_number(re.sub("^[-+]", "", typed)) is None:
            advice = one_of([*self.system.difficulties, "a number"])
            return pick(str(dc), self.system.difficulties, "difficulty", advice)
        least, most = (-books.MAX_NUMBER, books.MAX_NUMBER) if self.system.formulas else (0, 1000)
        return within(int(typed), least, most, "A DC")

    def critical_table(self, typed: str) -> str:
        return pick_word(typed, self.system.critical_tables, "critical table")

    def checked(self, settings: Mapping[str, str]) -> dict[str, str]:
        choices = self.choices
        named = {pick_word(name, choices, "setting"): value for name, value in settings.items()}
        return {name: pick_word(value, choices[name], name) for name, value in named.items()}

    def effects_on(self, who: Character, in_force: Circumstances, task: str = "") -> list[Held]:
        """Their conditions, the powers that always hold, and the circumstances."""
        found = [
            Held(n, held.words, self.condition(held.name, held.level), condition=True)
            for n, held in who.worst_conditions().items()
        ]
        found += [
            Held(who.sources["power", name], name, power.effects)
            for name, power in who.powers.items()
            if power.always
        ]
        return found + [
            effects.of_circumstance(n, circumstance)
            for n, circumstance in in_force.items()
            if is_for(circumstance, who.id, task)
        ]

    def condition(self, name: str, level: int = 0) -> tuple[Phrase, ...]:
        """What it does. One that the rules do not know does nothing."""
        if own := self.setup.conditions.get(name):
            return _times(own.effects, level if own.levels else 1)
        return _of_a_condition(self.system, name, level)

    def on_health(self, name: str, level: int) -> tuple[Phrase, ...]:
        """What a condition does to hit points."""
        return tuple(phrase for phrase in self.condition(name, level) if phrase.bears_on_health)

    def check_conditions(self) -> None:
        """That each of the book's is understood. In play they are read only as they are met."""
        for name, condition in self.system.conditions.items():
            with Section({}, "conditions").at(name):
                phrases.check_size(_of_a_condition(self.system, name, condition.levels))

    def counting(self, bearing: list[Bearing]) -> list[Bearing]:
        return bearing if self.system.labels_add_up else effects.strongest(bearing)

    def terms(
        self, character: Character, approach: Approach, task: str, in_force: Circumstances
    ) -> list[Term]:
        """All that follows from the sheet and from effects."""
        held, kind = self.effects_on(character, in_force, task), approach.kind
        formulas = self.system.formulas.get(kind.name)
        of_a_sheet = (formulas or self.system).sheet_terms
        sheet = character if formulas else self._with_every_score(character)
        terms = of_a_sheet(sheet, approach) if character.traits or character.whole else []
        if approach.strike:
            return self._of_an_attack(terms, held, approach.strike, in_force)
        names = names_of(kind, approach.ability, approach.skill.name if approach.skill else "")
        bearing = effects.on(held, names | {"concentration"} if approach.concentrates else names)
        if kind.uses == "life":  # Of what is on all saves, a death save takes only the dice.
            on_saves = effects.on(held, {"saves"})
            bearing += [each for each in on_saves if each.phrase.sides and each not in bearing]
        found = effects.terms(self.counting(bearing))
        return [*terms, *(filter(formulas.feels, found) if formulas else found)]

    def _with_every_score(self, who: Character) -> Character:
        """A sheet from before this book may lack one of its abilities."""
        lacking = [name for name in self.system.abilities if ("score", name) not in who.traits]
        if not (lacking and who.whole):
            return who
        filled = who.copy()
        for name in lacking:
            filled.traits["score", name] = Trait("score", name, self.system.scores.default)
            filled.sources.setdefault(("score", name), who.id)
        return filled

    def _of_an_attack(
        self, of_sheets: list[Term], own: list[Held], strike: Strike, in_force: Circumstances
    ) -> list[Term]:
        """In the order that 2.0 gave: the attacker, the target, and then the circumstances."""
        reach = "ranged" if strike.ranged else "melee"
        theirs = self.effects_on(strike.victim, in_force)

        def on(held: list[Held], what: str, *also: str) -> list[Bearing]:
            return self.counting(effects.on(held, {what, f"{reach} {what}", *also}))

        on_attacks = on(own, "attacks", D20_TESTS)
        return [
            *(term for term in of_sheets if term.kind != "armour"),
            *effects.terms(each for each in on_attacks if each.held.condition),
            *(term for term in of_sheets if term.kind == "armour"),
            *effects.of_the_target(on(theirs, "attacks against")),
            *effects.of_the_target(on(theirs, "ac"), "guard"),
            *effects.terms(each for each in on_attacks if not each.held.condition),
            *effects.terms(on(own, "damage"), "extra"),
        ]

    def as_tried(self, task: Task, kind: str, attempt: Attempt) -> Task:
        """As it stands for this way of going about it."""
        return task.for_approach(attempt) if self.lock(kind) == "approach" else task

    def tried(self, task: Task, kind: str) -> list[int]:
        """The tries that count against this kind of roll: those by the same formulas."""
        rolls = {name: judge.rules for name, judge in self.system.formulas.items()}
        return [n for n, other in task.tries.items() if rolls.get(other) is rolls.get(kind)]

    def is_spent(self, task: Task, kind: str) -> bool:
        """Whether they have had all their tries."""
        return (most := self.tries(kind)) is not None and len(self.tried(task, kind)) >= most

    def retry_terms(
        self, task: Task | None, kind: str, attempt: Attempt, in_force: Circumstances,
        repeatable: bool,
    ) -> list[Term]:  # fmt: skip
        """Why another attempt at a task is allowed, or bound to fail."""
        if task and self.is_spent(task, kind):
            return [Term.coded("lock", "spent", sources=tuple(self.tried(task, kind)[::-1]))]
        if task is None or task.state == "untried" or self.lock(kind) == "off":
            return []
        task = self.as_tried(task, kind, attempt)
        if repeatable:
            return [Term.coded("reopening", "repeatable", sources=(task.last,))]
        if task.state == "approach":
            return [Term.coded("reopening", "approach", sources=(task.last, *task.achieved))]
        if task.state != "locked":
            return [Term.coded("reopening", task.state, sources=(task.last,))]
        if change := task.reopening(in_force):
            return [Term("reopening", in_force[change].label, sources=(task.last, change))]
        return [Term.coded("lock", "locked", sources=(task.last,))]


@lru_cache(maxsize=256)
def _of_a_condition(system: RuleSystem, name: str, level: int) -> tuple[Phrase, ...]:
    """Read with the book's skills alone, so that none of the campaign's changes its meaning."""
    known, bare = system.conditions.get(name), Rulebook(Setup(), system)
    if known is None:
        return ()
    each = phrases.of_a_condition(known.each, bare) if known.each else ()
    found = (phrase for text in known.at(level) for phrase in phrases.of_a_condition(text, bare))
    return *_times(each, level), *found


def _times(each: Iterable[Phrase], level: int) -> tuple[Phrase, ...]:
    return tuple(
        msgspec.structs.replace(phrase, value=phrase.value * level)
        if phrase.does in AMOUNTS
        else phrase
        for phrase in each
    )
