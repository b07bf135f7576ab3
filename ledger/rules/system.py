"""What a rule system must provide, and the arithmetic that the systems share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, NoReturn

from msgspec import Struct

from ledger import kinds
from ledger.dice import odds
from ledger.dice.hand import Hand
from ledger.events import Attempt, Book, Called, DieRole, Outcome, Result, Term, TermKind
from ledger.kinds import Kind
from ledger.projections.characters import Character, Line
from ledger.projections.setup import Skill
from ledger.rules.fighting import FightRules

if TYPE_CHECKING:
    from ledger.rules.formulas.judging import Judge

Hands = Mapping[int, Hand]
ADVANTAGES: tuple[TermKind, ...] = ("advantage", "help", "inspiration")
RETRYING: tuple[TermKind, ...] = ("lock", "reopening")
FAILING: tuple[TermKind, ...] = ("impossible", "lock", "untrained", "unable", "failure")
OF_A_REACTION: tuple[TermKind, ...] = ("success", "foretold")
_NOT_DERIVED: tuple[TermKind, ...] = (
    *RETRYING, *OF_A_REACTION, "help", "inspiration", "second-try", "unable", "dying"
)  # fmt: skip
# What is trivial needs no training.
_FAILING_ANYWAY = tuple(kind for kind in FAILING if kind != "untrained")

COMMON = kinds.ALWAYS | (kinds.DICE - {"natural"}) | kinds.TRYING | kinds.MARKS | {
    "ability", "requires", "level", "scores", "skills", "tools", "languages", "hp", "rolls",
    "blind", "counters", "powers", "check",
}  # fmt: skip
"""The options and lines of a sheet that every system has."""
OF_A_D20 = frozenset({"natural", "minimum", "reroll_ones"})
"""Those that have a meaning only where a d20 is rolled."""
_OF_A_SUM = ("modifiers", "bonus dice")

RETRY_LOCK = ("on", "off", "approach")
GROUP_CHECK = ("more-than-half", "half")


class Scores(NamedTuple):
    least: int = 1
    most: int = 30
    default: int = 10
    written: bool = True
    """Whether a new sheet is given every score and a level. Else it has only what was typed."""


@dataclass(frozen=True)
class Condition:
    """What a condition does, in the phrases of effects."""

    effect: str = ""
    levels: int = 0
    from_level: Mapping[int, str] = field(default_factory=dict)
    each: str = ""
    """Its amounts count once for each level."""
    rest: str = ""
    """`long` if a long rest takes a level. `haven` if, away from one, it takes only the first."""

    def at(self, level: int) -> list[str]:
        """Besides what `each` does."""
        worse = (effect for least, effect in self.from_level.items() if level >= least)
        return list(filter(None, [self.effect, *worse]))


@dataclass(frozen=True)
class Strike:
    weapon: str
    ranged: bool
    victim: Character


class Approach(Struct, frozen=True):
    """How a character goes about a roll."""

    kind: Kind
    ability: str
    skill: Skill | None = None
    tool: str = ""
    specialty: str = ""
    innate: bool = False
    strike: Strike | None = None
    concentrates: bool = False


class Fell(NamedTuple):
    """What a system's own dice came to, with the flat terms."""

    total: int
    natural: int | None = None


def meets(call: Called, attempt: Attempt, result: Result, target: int) -> Outcome:
    return outcome(result.total is not None and result.total >= target)


def _by_formulas(*_: object) -> NoReturn:
    raise LookupError("these rules have no such roll")


@dataclass(frozen=True, kw_only=True, eq=False)
class RuleSystem:
    """The one judge, in `judgement`, does all that is not asked for here."""

    name: str
    version: int
    book: Book | None = None
    """Without one it is built in, and goes by its version."""
    title: str = ""
    abilities: Mapping[str, str] = field(default_factory=dict)
    scores: Scores = Scores()  # noqa: RUF009 (it cannot be changed)
    settings: Mapping[str, tuple[str, ...]]
    """The choices for each setting."""
    defaults: Mapping[str, str] = field(default_factory=dict)
    """The book's choice, where it is not the first."""
    kinds: tuple[Kind, ...]
    features: frozenset[str] = frozenset()
    """The options and lines of a sheet that it has, besides the common ones."""
    formulas: Mapping[str, "Judge"] = field(default_factory=dict)
    """By kind. They take the place of all the code that follows, down to the contests."""

    # Judging
    sheet_terms: Callable[[Character, Approach], list[Term]] = _by_formulas
    rule: Callable[[Called], str] = _by_formulas
    dice: Callable[[Attempt], tuple[int, ...]] = _by_formulas
    """The sides of its own dice, without bonus dice."""
    throw: Callable[[Attempt, Hand], Fell] = _by_formulas
    target: Callable[[Called], int | None] = _by_formulas
    degree: Callable[[Called, Attempt, Result, int], Outcome] = meets
    """How a total does against the target."""
    critical: Callable[[Called, Attempt, Result], Outcome | None] = lambda *_: None
    naturals_decide: Callable[[Called], bool] = lambda call: False
    """Whether a natural 20 succeeds and a natural 1 fails, whatever the total."""
    critical_counts: Callable[[Called, Result], bool] = lambda *_: True
    """Asked once the outcome is known."""
    odds: Callable[[Called], dict[int, Fraction]] = _by_formulas
    """Each character's chance of success."""
    unrolled: Callable[[Attempt], tuple[int, int, int]] = lambda _: (0, 0, 0)
    """For a kind with no dice: what stands in for the die, for an edge, and for expertise."""

    # Contests and fights
    defended: bool = False
    """Whether a contest has one actor and one defender."""
    resists: Callable[[Attempt, Attempt], bool] = lambda first, other: (
        other.ability != first.ability
    )
    """Whether another in a contest only opposes the first, and does not attempt the task too."""
    fights: FightRules = field(default_factory=FightRules)
    labels_add_up: bool = False
    """Whether two effects with one label both count."""

    # Tables
    skills: Mapping[str, Skill] = field(default_factory=dict)
    watchful: tuple[str, ...] = ()
    """The skills whose passive scores a GM keeps in view. For an NPC, only the first."""
    difficulties: Mapping[str, int] = field(default_factory=dict)
    conditions: Mapping[str, Condition] = field(default_factory=dict)
    critical_tables: Mapping[str, Mapping[Outcome, list[str]]] = field(default_factory=dict)
    """By name, with an effect for each face of a d6."""
    categories: Mapping[str, str] = field(default_factory=dict)
    """The critical table for each ability by itself."""
    proficiency_bonus: Callable[[Character], int | None] = lambda _: None

    @cached_property
    def id(self) -> str:
        return self.book.id if self.book else f"{self.name}/{self.version}"

    @cached_property
    def all_kinds(self) -> dict[str, Kind]:
        """By name, with those that need no rules."""
        return {kind.name: kind for kind in (*kinds.EVERYWHERE, *self.kinds)}

    def has(self, feature: str) -> bool:
        if feature in COMMON or feature in self.features:
            return True
        if kind := self.all_kinds.get(feature):
            return not kind.own
        return feature in _OF_A_SUM and not self.formulas

    def effect(self, attempt: Attempt, result: Result) -> str | None:
        """What a critical brings."""
        table = self.critical_tables.get(attempt.critical_table)
        for face in result.faces:
            if face.role == "critical" and not face.dropped and table and result.critical:
                return table[result.critical][(face.face - 1) % 6]
        return None

    def kind_that(self, uses: str, dice: str = "rules") -> Kind | None:
        """Its first kind of roll that uses a skill, a save, an attack or life."""
        return next((kind for kind in self.kinds if (kind.uses, kind.dice) == (uses, dice)), None)


def approach_of(
    call: Called, attempt: Attempt, skill: Skill | None, victim: Character | None = None
) -> Approach:
    """What a recorded attempt claimed to be using."""
    claims = {term.kind: term.label for term in attempt.terms}
    return Approach(
        kinds.kind_of(call), attempt.ability, skill, claims.get("tool", ""),
        claims.get("specialty", ""), "innate" in claims,
        Strike(call.weapon, call.ranged, victim) if victim else None, call.concentration > 0,
    )  # fmt: skip


def has(attempt: Attempt, *kinds: TermKind) -> bool:
    for term in attempt.terms:  # noqa: SIM110 (`any` takes three times as long, on every roll)
        if term.kind in kinds:
            return True
    return False


def added(attempt: Attempt, *kinds: TermKind) -> int:
    return sum([term.value for term in attempt.terms if term.kind in kinds])


def flat(attempt: Attempt) -> int:
    return added(attempt, "ability", "proficiency", "modifier")


def bonus_dice(attempt: Attempt) -> tuple[int, ...]:
    """The sides of each bonus die, negative where it is subtracted."""
    if not has(attempt, "dice"):
        return ()
    return tuple(
        term.sides if term.value > 0 else -term.sides
        for term in attempt.terms
        if term.kind == "dice"
        for _ in range(abs(term.value))
    )


def forced(attempt: Attempt) -> Outcome | None:
    """The outcome, where no die can change it."""
    if has(attempt, "success", "trivial"):
        if has(attempt, "success"):
            return "success"
        return "failure" if has(attempt, *_FAILING_ANYWAY) else "success"
    return "failure" if has(attempt, *FAILING) else None


def is_unrolled(attempt: Attempt) -> bool:
    """Whether it was decided with no roll. A pool of no dice is a roll all the same."""
    return not attempt.dice and forced(attempt) is not None


def edge(attempt: Attempt) -> int:
    """Any advantage and any disadvantage cancel, however many there are of each."""
    found = has(attempt, *ADVANTAGES) - has(attempt, "disadvantage")
    return 0 if found and has(attempt, "foretold") else found


def late(attempt: Attempt) -> Attempt:
    """With only the terms that reactions have brought."""
    return Attempt(attempt.character, terms=tuple(term for term in attempt.terms if term.late))


def extras(attempt: Attempt) -> list[Term]:
    """What effects add to a hit's damage."""
    return [term for term in attempt.terms if term.kind == "extra"]


def threat(attempt: Attempt) -> int:
    """The least natural roll that is critical."""
    return min([20, *(term.value for term in attempt.terms if term.kind == "threat")])


def derived(term: Term) -> bool:
    """Whether a term follows from a sheet, a condition or a circumstance by itself."""
    return bool(term.sources) and term.kind not in _NOT_DERIVED


def outcome(succeeds: bool) -> Outcome:
    return "success" if succeeds else "failure"


def removals(character: Character, *lines: Line) -> list[Term]:
    """A line that was struck from a sheet is a term too, so that a secret one makes a ruling."""
    return [
        Term.coded("removed", "removed", " ".join(line).strip(), sources=character.source(line))
        for line in lines
        if line in character.sources and line not in character.traits
    ]


def roll_bonus(attempt: Attempt, hand: Hand, role: DieRole = "bonus") -> int:
    total = 0
    for sides in bonus_dice(attempt):
        face = hand.roll(role, abs(sides))
        total += face if sides > 0 else -face
    return total


def floor(attempt: Attempt) -> int:
    """The least that the d20 counts as."""
    if not has(attempt, "minimum"):
        return 1
    return max([1, *(term.value for term in attempt.terms if term.kind == "minimum")])


def d20_ways(attempt: Attempt, edge: int = 0) -> odds.Ways:
    return odds.d20(edge, has(attempt, "reroll"), floor(attempt))


def d20_thrown(attempt: Attempt, hand: Hand, edge: int = 0) -> Fell:
    """A d20, or the better or worse of two with an `edge`, and the flat terms."""
    natural = hand.d20(2 if edge else 1, min if edge < 0 else max, has(attempt, "reroll"))
    return Fell(max(natural, floor(attempt)) + flat(attempt), natural)
