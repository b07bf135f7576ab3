"""A campaign's rules as they stand: its system, settings and skills."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from ledger import rules
from ledger.errors import Advice, Field, Refused, Use, uses
from ledger.events import Phrase, Term
from ledger.kinds import Kind
from ledger.projections.characters import Character
from ledger.projections.circumstances import Circumstances, is_for, names_of
from ledger.projections.retries import Task
from ledger.projections.setup import Setup, Skill
from ledger.rules import effects, phrases
from ledger.rules.effects import Bearing, Held
from ledger.rules.system import Approach, RuleSystem, Strike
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
        known = self.system.conditions.get(name)
        return _phrases(self.system.id, known.at(level)) if known else ()

    def counting(self, bearing: list[Bearing]) -> list[Bearing]:
        return bearing if self.system.labels_add_up else effects.strongest(bearing)

    def terms(
        self, character: Character, approach: Approach, task: str, in_force: Circumstances
    ) -> list[Term]:
        """All that follows from the sheet and from effects."""
        terms = self.system.sheet_terms(character, approach) if character.traits else []
        held, kind = self.effects_on(character, in_force, task), approach.kind
        if approach.strike:
            return terms + self._of_an_attack(held, approach.strike, in_force)
        names = names_of(kind, approach.ability, approach.skill.name if approach.skill else "")
        bearing = effects.on(held, names | {"concentration"} if approach.concentrates else names)
        if kind.uses == "life":  # Of what is on all saves, a death save takes only the dice.
            on_saves = effects.on(held, {"saves"})
            bearing += [each for each in on_saves if each.phrase.sides and each not in bearing]
        return [*terms, *effects.terms(self.counting(bearing))]

    def _of_an_attack(self, own: list[Held], strike: Strike, in_force: Circumstances) -> list[Term]:
        reach = "ranged" if strike.ranged else "melee"
        theirs = self.effects_on(strike.victim, in_force)

        def on(held: list[Held], what: str) -> list[Bearing]:
            return self.counting(effects.on(held, {what, f"{reach} {what}"}))

        return [
            *effects.terms(on(own, "attacks")),
            *effects.of_the_target(on(theirs, "attacks against")),
            *effects.of_the_target(on(theirs, "ac"), "guard"),
            *effects.terms(on(own, "damage"), "extra"),
        ]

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


@lru_cache(maxsize=256)
def _phrases(system: str, text: str) -> tuple[Phrase, ...]:
    return phrases.effects(text, Rulebook(Setup(), rules.system(system))) if text else ()
