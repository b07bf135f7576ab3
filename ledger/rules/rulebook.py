"""A campaign's rules as they stand: its system, settings and skills."""

from collections.abc import Mapping
from dataclasses import dataclass

from msgspec.structs import replace

from ledger import rules
from ledger.errors import Advice, Field, Refused, Use, uses
from ledger.events import Attempt, Term
from ledger.kinds import Kind
from ledger.projections.characters import Character
from ledger.projections.circumstances import Circumstances, bears_on
from ledger.projections.retries import Task
from ledger.projections.setup import Setup, Skill
from ledger.rules.system import Approach, RuleSystem
from ledger.words import listed, one_of, pick, pick_word, whole_number, within

TABLE_SETTINGS = {
    "hide-dcs": ("off", "on"),
    "player-rolls": ("on", "off"),
    "witness": ("off", "on"),
}
"""How the table is run, whatever its rules. No roll is judged by them."""


@dataclass(frozen=True)
class Rulebook:
    setup: Setup
    system: RuleSystem

    @classmethod
    def of(cls, setup: Setup) -> "Rulebook":
        return cls(setup, rules.system(setup.rules))

    @property
    def settings(self) -> dict[str, str]:
        defaults = {name: choices[0] for name, choices in self.choices.items()}
        return defaults | self.setup.settings

    @property
    def house_rules(self) -> dict[str, str]:
        """The system's settings that differ from their defaults."""
        now, choices = self.setup.settings, self.system.settings
        return {
            name: now[name] for name in choices if name in now and now[name] != choices[name][0]
        }

    @property
    def choices(self) -> dict[str, tuple[str, ...]]:
        return {**self.system.settings, **TABLE_SETTINGS}

    @property
    def locks(self) -> bool:
        return self.setup.settings.get("retry-lock") != "off"

    @property
    def skills(self) -> dict[str, Skill]:
        return {**self.system.skills, **self.setup.skills}

    @property
    def abilities(self) -> dict[str, str]:
        """The short name for each way of spelling an ability."""
        names = self.system.abilities
        return {short: short for short in names} | {long: short for short, long in names.items()}

    def allow(self, feature: str, called: str | Field) -> None:
        if not self.system.has(feature):
            owners = [name for name, other in rules.SYSTEMS.items() if other.has(feature)]
            raise Refused(
                "{called} belongs to {owners}.",
                "This campaign plays {ours}: use {check}, with {mods} for difficulty or "
                "any edge.",
                called=called, owners=listed(owners), ours=self.system.name, mods=Field("mods"),
                check=Use("check"),
            )  # fmt: skip

    def kind(self, name: str) -> Kind:
        own = self.system.all_kinds
        if name in own:
            return own[name]
        others = (other for system in rules.SYSTEMS.values() for other in system.all_kinds)
        name = pick_word(name, [*own, *others], "kind of roll")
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
            "Use {abilities}, or a skill from {skills}.",
            abilities=listed(self.system.abilities, "or"), skills=Use("skills"),
        )  # fmt: skip
        return pick(typed, choices, "skill or ability", advice)

    def difficulty(self, dc: int | str) -> int:
        number = dc if isinstance(dc, int) else whole_number(dc)
        if number is None:
            return pick(str(dc), self.system.difficulties, "difficulty")
        return within(number, 0, 1000, "A DC")

    def critical_table(self, typed: str) -> str:
        return pick_word(typed, self.system.critical_tables, "critical table")

    def checked(self, settings: Mapping[str, str]) -> dict[str, str]:
        choices = self.choices
        named = {pick_word(name, choices, "setting"): value for name, value in settings.items()}
        return {name: pick_word(value, choices[name], name) for name, value in named.items()}

    def terms(
        self, character: Character, approach: Approach, task: str, in_force: Circumstances
    ) -> list[Term]:
        """All that follows from the sheet, the conditions and the circumstances."""
        terms = self.system.sheet_terms(character, approach) if character.traits else []
        skill = approach.skill.name if approach.skill else ""
        attempt = Attempt(character.id, approach.ability, skill)
        for n, circumstance in in_force.items():
            if bears_on(circumstance, approach.kind, task, attempt):
                # A death save is a bare d20, but for bonus dice.
                bearing = (
                    term
                    for term in circumstance.terms
                    if term.kind == "dice" or approach.kind.uses != "life"
                )
                terms += [replace(term, sources=(n,)) for term in bearing]
        return terms

    def retry_terms(
        self, task: Task | None, in_force: Circumstances, repeatable: bool
    ) -> list[Term]:
        """Why another attempt at a task is allowed, or bound to fail."""
        if task is None or task.state == "untried" or not self.locks:
            return []
        if repeatable:
            return [Term.coded("reopening", "repeatable", sources=(task.last,))]
        if task.state != "locked":
            return [Term.coded("reopening", task.state, sources=(task.last,))]
        if change := task.reopening(in_force):
            return [Term("reopening", in_force[change].label, sources=(task.last, change))]
        return [Term.coded("lock", "locked", sources=(task.last,))]
