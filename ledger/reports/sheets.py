"""A character's sheet as it stands, with all that bears on it."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import NamedTuple

from ledger import topics
from ledger.events import DEFENCES, Attempt, Look, Trait, TraitKind
from ledger.kinds import Kind
from ledger.projections.characters import Character
from ledger.projections.circumstances import Circumstances, is_for
from ledger.projections.counters import Counter, Purse
from ledger.projections.health import Health
from ledger.projections.setup import Skill
from ledger.reading import fights, state
from ledger.reading.history import History
from ledger.reports.effects import Durations, InForce, SheetPower, powers_of
from ledger.rules import effects
from ledger.rules.arms import Weapon, weapons
from ledger.rules.rulebook import Rulebook
from ledger.rules.system import Approach, flat, forced
from ledger.words import counted, when

_PASSIVES = ("perception", "insight", "investigation")
_FEATURES: tuple[TraitKind, ...] = (
    "double", "specialty", "expertise-die", "expertise-cap", "jack-of-all-trades", "initiative",
)  # fmt: skip


@dataclass(frozen=True)
class CharacterSheet:
    """Of a sealed NPC, the players know only the name."""

    id: int
    name: str
    npc: bool
    secret: bool
    retired: bool
    level: int | None = None
    cr: str | None = None
    scores: dict[str, int | None] | None = None
    proficiency_bonus: int | None = None
    skills: list[str] | None = None
    saves: list[str] | None = None
    tools: list[str] | None = None
    languages: list[str] | None = None
    features: list[str] | None = None
    conditions: list[str] | None = None
    condition_levels: dict[str, int] | None = None
    inspiration: bool | None = None
    bonuses: dict[str, int] | None = None
    """For each ability, skill and save, with all that bears on it. Not in lists of sheets."""
    passives: dict[str, int] | None = None
    ac: int | None = None
    hp: int | None = None
    max_hp: int | None = None
    temporary_hp: int | None = None
    health: Look | None = None
    death_saves: dict[str, int] | None = None
    attacks: list[Weapon] | None = None
    defences: list[str] | None = None
    rolls: dict[str, str] | None = None
    ally: bool = False
    counters: dict[str, int] | None = None
    maximums: dict[str, int] | None = None
    """For each counter that has one."""
    powers: list[SheetPower] | None = None
    effects: list[InForce] | None = None
    """Conditions, circumstances and concentration, each with what is left of it."""
    concentration: str | None = None
    ratings: dict[str, int] | None = None
    """Under a book of formulas, in place of `bonuses`: the number for each ability and skill."""

    @property
    def is_readable(self) -> bool:
        """Whether the viewer knows more than the name."""
        return self.scores is not None

    @property
    def foe(self) -> bool:
        return self.npc and not self.ally

    def counted(self) -> list[str]:
        most = self.maximums or {}
        counters = (self.counters or {}).items()
        return [Counter(name, count, most.get(name)).words for name, count in counters]

    def states(self) -> list[str]:
        levels = self.condition_levels or {}
        held = (
            f"{condition} {levels.get(condition, '')}".strip()
            for condition in self.conditions or ()
        )
        return [*held, "inspired"] if self.inspiration else list(held)

    def rank(self) -> str:
        if not self.is_readable:
            return "sheet sealed"
        return f"CR {self.cr}" if self.cr else when(self.level is not None, f"level {self.level}")

    def marks(self) -> list[str]:
        flags = {
            "ally" if self.ally else "NPC": self.npc, "secret": self.secret and self.is_readable,
            "retired": self.retired,
        }  # fmt: skip
        return [mark for mark, applies in flags.items() if applies]

    def health_in_words(self) -> str:
        parts = [
            when(self.ac is not None, f"AC {self.ac}"),
            when(self.max_hp, f"{self.hp} of {self.max_hp} hit points"),
            when(self.temporary_hp, f"{self.temporary_hp} temporary"),
            when(self.health != "up", self.health or ""),
        ]
        if self.health == "dying" and self.death_saves:
            parts += [
                counted(self.death_saves["successes"], "success", "successes"),
                counted(self.death_saves["failures"], "failure"),
            ]
        return ", ".join(filter(None, parts))

    def heading(self) -> list[str]:
        """What follows the name."""
        bonus = when(self.proficiency_bonus, f"proficiency {self.proficiency_bonus or 0:+}")
        return list(filter(None, [self.rank(), bonus, *self.marks()]))

    def lines(self) -> dict[str, list[str]]:
        """All but the powers, for a reader."""
        now = [effect.text for effect in self.effects or ()]
        found = self._bonuses() | {
            "health": list(filter(None, [self.health_in_words()])),
            "attacks": [f"{weapon.name} {weapon.stored}" for weapon in self.attacks or ()],
            "defences": self.defences,
            "rolls": [f"{name} {dice}" for name, dice in (self.rolls or {}).items()],
            "tools": self.tools,
            "languages": self.languages,
            "features": self.features,
            "counters": self.counted(),
            "now": [*now, "inspired"] if self.inspiration else now,
        }
        return {name: held for name, held in found.items() if held}

    def _bonuses(self) -> dict[str, list[str]]:
        bonuses, passives = self.bonuses or {}, self.passives or {}
        trained = {re.sub(r" [-+]\d+$", "", skill) for skill in self.skills or ()}
        if self.ratings is None:
            skills = [f"{skill} {bonuses.get(skill, 0):+}" for skill in sorted(trained)]
        else:
            skills = sorted(self.skills or ())
        return {
            "scores": [f"{ability} {score}" for ability, score in (self.scores or {}).items()],
            "skills": skills,
            "untrained": [
                f"{skill} {bonus:+}"
                for skill, bonus in bonuses.items()
                if skill in passives and skill not in trained
            ],
            "saves": [
                f"{test.removesuffix(' save')} {bonus:+}"
                for test, bonus in bonuses.items()
                if test.endswith(" save")
            ],
            "passive": [f"{skill} {passives[skill]}" for skill in _PASSIVES if skill in passives],
        }


class Shared(NamedTuple):
    """What is read once for several sheets."""

    in_force: Circumstances
    counted: Collection[int]
    """Those who may have counters."""
    durations: Durations

    @classmethod
    def of(cls, history: History, who: Character) -> "Shared":
        return cls(state.in_force(history, [who.id]), {who.id}, Durations(history))


def sheet(
    history: History, who: Character, whole: bool = False, shared: Shared | None = None
) -> CharacterSheet:
    book, shared = state.rulebook(history), shared or Shared.of(history, who)
    in_force = {n: each for n, each in shared.in_force.items() if is_for(each, who.id)}
    purse = state.purse(history, who.id) if who.id in shared.counted else Purse()

    def lines(*kinds: TraitKind) -> list[str]:
        return [trait.words for trait in who.traits.values() if trait.kind in kinds]

    cr, held = who.traits.get(("cr", "")), who.worst_conditions().values()
    scores: dict[str, int | None] = dict.fromkeys(book.system.abilities, book.system.scores.default)
    scores |= {name: who.number("score", name) for name in who.names("score") if name in scores}
    named = CharacterSheet(
        who.id, who.name, who.npc, who.secret, who.retired, ally=who.ally,
        effects=shared.durations.of(who, shared.in_force),
        concentration=next((each.label for each in who.concentrating.values()), None),
    )  # fmt: skip
    if not who.whole:
        seen = [condition.name for condition in held] or None
        return replace(named, health=fights.look(history, who), conditions=seen)
    # Most of a long campaign's cast never had hit points, and cost no query.
    health = fights.health(history, who) if who.has("hp") or whole else Health(who.npc)
    has_hp, under = health.maximum is not None, book.effects_on(who, in_force)
    death_saves = {"successes": health.successes, "failures": health.failures}
    ac, guards = who.number("ac"), book.counting(effects.on(under, {"ac"}))
    defences = [
        Trait(kind, each.phrase.type) for kind in DEFENCES for each in effects.doing(under, kind)
    ]
    return replace(
        named,
        level=who.number("level"),
        cr=str(cr.value) if cr else None,
        scores=scores,
        proficiency_bonus=book.system.proficiency_bonus(who),
        skills=lines("skill", "rating"),
        ratings=_ratings(book, who, scores) if book.system.formulas else None,
        saves=[line.replace(" save", "") for line in lines("save")],
        tools=lines("tool"),
        languages=lines("language"),
        features=lines(*_FEATURES),
        conditions=[condition.name for condition in held],
        condition_levels={condition.name: condition.level for condition in held if condition.level},
        inspiration=who.inspiration is not None,
        ac=None if ac is None else ac + sum(guard.phrase.value for guard in guards),
        hp=health.hp,
        max_hp=health.maximum,
        temporary_hp=health.temporary if has_hp else None,
        health=health.look,
        death_saves=death_saves if has_hp and not book.system.formulas else None,
        attacks=list(weapons(who).values()),
        defences=list(dict.fromkeys([*lines(*DEFENCES), *(each.words for each in defences)])),
        counters={counter.name: counter.count for counter in purse.held},
        maximums={each.name: each.most for each in purse.held if each.most is not None},
        powers=list(powers_of(who, purse, book.system.abilities)),
        rolls={name: str(who.traits["roll", name].value) for name in who.names("roll")},
    )


def _ratings(book: Rulebook, who: Character, scores: dict[str, int | None]) -> dict[str, int]:
    """A skill with no number of its own has its ability's, if a formula would take that."""
    by_rating = "rating" in book.system.formulas["check"].rules.reads
    found = {name: score or 0 for name, score in scores.items()}
    for name, skill in sorted(book.with_skills_of([who]).skills.items()):
        numbers = (
            who.number("rating", name),
            skill.base,
            scores.get(skill.ability) if by_rating else 0,
        )
        found[name] = next((number for number in numbers if number is not None), 0)
    return found


def whole_sheet(
    history: History, who: Character, at_a_glance: bool = False, durations: Durations | None = None
) -> CharacterSheet:
    """`at_a_glance`, it has no bonuses, and only the passive scores that a GM keeps in view."""
    book, in_force = state.rulebook(history), state.in_force(history, [who.id])
    shared = Shared(in_force, {who.id}, durations or Durations(history))
    found, system = sheet(history, who, whole=True, shared=shared), book.system
    if found.scores is None or system.formulas:
        return found

    def attempt(kind: Kind, ability: str, skill: Skill | None = None) -> Attempt:
        terms = book.terms(who, Approach(kind, ability, skill), "", in_force)
        return Attempt(who.id, terms=tuple(terms))

    skills = sorted(book.skills.items())
    check, save = system.kind_that("skill"), system.kind_that("save")
    passive = system.kind_that("skill", dice="none")
    if at_a_glance:
        check = save = None
        skills = [(name, book.skills[name]) for name in system.watchful if name in book.skills]
    tries, unrolled = dict[str, Attempt](), dict[str, Attempt]()
    if check:
        tries |= {ability: attempt(check, ability) for ability in system.abilities}
        tries |= {name: attempt(check, skill.ability, skill) for name, skill in skills}
    if save:
        tries |= {f"{ability} save": attempt(save, ability) for ability in system.abilities}
    if passive:
        unrolled = {name: attempt(passive, skill.ability, skill) for name, skill in skills}
    return replace(
        found,
        bonuses={name: flat(attempt) for name, attempt in tries.items() if not forced(attempt)},
        passives={
            name: flat(attempt) + sum(system.unrolled(attempt))
            for name, attempt in unrolled.items()
        },
    )


def sheets(history: History) -> list[CharacterSheet]:
    roster = state.roster(history)
    cast = state.sheets(history, roster)
    counted = topics.numbers(topics.COUNTERS, history.rows.topics_under(topics.COUNTERS))
    shared = Shared(state.in_force(history), counted, Durations(history))
    return [
        sheet(history, cast[who], shared=shared)
        for who in sorted(roster, key=lambda who: cast[who].npc)
    ]
