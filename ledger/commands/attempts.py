"""Gathering every term of one character's attempt."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from msgspec.structs import replace

from ledger.commands import locks, modifiers
from ledger.commands.characters import active
from ledger.commands.draft import Draft
from ledger.errors import Refused
from ledger.events import Attempt, RollKind, Term, TraitKind
from ledger.projections.characters import Character
from ledger.projections.circumstances import Circumstances
from ledger.projections.retries import LOCKING
from ledger.projections.setup import Skill
from ledger.reading import names
from ledger.requests import Options
from ledger.rules.rulebook import Rulebook
from ledger.rules.system import Approach, bonus_dice, has
from ledger.words import key, listed, phrase, pick_word, resembling, starting, within

T = TypeVar("T")

MAX_BONUS_DICE = 20
ADVANTAGE, DISADVANTAGE = Term("advantage", "GM's call"), Term("disadvantage", "GM's call")
_KNOWLEDGE: tuple[TraitKind, ...] = ("language", "tool", "skill", "specialty")


@dataclass(frozen=True)
class Scene:
    """Who rolls, and all that bears on them."""

    draft: Draft
    book: Rulebook
    kind: RollKind
    cast: Sequence[Character]
    standing: Circumstances
    options: Options

    @property
    def defended(self) -> bool:
        return self.kind == "contest" and self.book.system.defended

    def meant(self, typed: str | None, flag: str) -> list[int]:
        """Those to whom an option applies."""
        if typed is not None:
            way_out = f"This roll is for {listed(who.name for who in self.cast)}."
            return [who.id for who in names.among(typed, self.cast, way_out, "one here called")]
        if self.defended:
            return [self.cast[0].id]
        if self.kind == "contest":
            raise Refused(f"In a contest, say whose it is: {flag.format(self.cast[0].name)}.")
        return [who.id for who in self.cast]

    def mods(self, who: Character, typed: Sequence[str], default: str | None = None) -> list[Term]:
        """Those of the modifiers that are theirs. `default` is whose an unnamed one is."""
        return [
            modifiers.term(text)
            for name, text in map(modifiers.whose, typed)
            if who.id in self.meant(name or default, '--mod "{}=+2"')
        ]

    def each(self, given: T | Mapping[str, T] | None, flag: str) -> dict[int, T]:
        """One person's dice or total cannot be everyone's."""
        if given is None:
            return {}
        if isinstance(given, Mapping):
            found = [(self.meant(name, flag), name, value) for name, value in given.items()]
            whose = {who[0]: value for who, _, value in found if len(who) == 1}
            if len(whose) < len(found):
                raise Refused(f"Give {flag} once for each person, by their own name.")
            return whose
        if len(self.cast) > 1 and not self.defended:
            raise Refused(f"With several people, say whose: {flag} {self.cast[0].name}=14.")
        return {self.cast[0].id: given}


def attempt(scene: Scene, who: Character, ability: str, skill: Skill | None) -> Attempt:
    options, leads = scene.options, who is scene.cast[0]
    tool, specialty = _tool(scene, who), _specialty(who, skill, options.specialty)
    approach = Approach(scene.kind, ability, skill, tool, specialty, options.innate)
    derived = scene.book.terms(who, approach, options.task or "", scene.standing)
    # The GM's own bonus dice come first, as they are typed.
    terms = [term for term in derived if term.kind != "dice"] + _declared(scene, who)
    terms += [term for term in derived if term.kind == "dice"]
    if scene.kind in LOCKING and (leads or not scene.defended):
        terms += locks.terms(scene.draft.history, scene.book, who, scene.standing, options)
    table = (skill and skill.category) or ""
    if options.critical_table:
        table = scene.book.critical_table(options.critical_table)
    made = Attempt(who.id, ability, skill.name if skill else "", tuple(terms), critical_table=table)
    if leads:
        made = _inspired(scene, who, replace(made, terms=made.terms + _help(scene)))
    unrolled = options.trivial and not (options.dice or options.total or options.call)
    check_allowed(who, made, options.insist or options.impossible or unrolled)
    return made


def check_allowed(who: Character, made: Attempt, insist: bool) -> None:
    within(len(bonus_dice(made)), 0, MAX_BONUS_DICE, "The number of bonus dice")
    if has(made, "untrained") and not insist:
        raise Refused(
            f"{who.name} is not proficient in {made.skill}. Use --innate if anyone might do this "
            "(the score counts half), or --insist to record a roll that fails."
        )


def _declared(scene: Scene, who: Character) -> list[Term]:
    """What the GM says outright."""
    options = scene.options
    terms = scene.mods(who, options.mods)
    for everyone, some, flag, term in (
        (options.adv, options.adv_for, "--adv-for {}", ADVANTAGE),
        (options.dis, options.dis_for, "--dis-for {}", DISADVANTAGE),
    ):
        if any(who.id in scene.meant(name, flag) for name in [*some, *[None] * everyone]):
            terms.append(term)
    if who is not scene.cast[0] and scene.kind == "contest":
        return terms
    terms += [Term("expertise", "GM's call")] * within(options.expertise, 0, 10, "--expertise")
    if options.requires and not _knows(who, options.requires):
        if not options.insist:
            raise Refused(
                f"{who.name} lacks {options.requires}, which the task requires. Let someone else "
                "try, or use --insist to record a roll that fails."
            )
        lack = f"lacks {phrase(options.requires, 'requirement')}"
        terms.append(Term("unable", lack, sources=(who.id,)))
    if options.impossible:
        terms.append(Term("impossible", "impossible"))
    if options.fail:
        terms.append(Term("failure", "chose to fail"))
    return terms


def _knows(who: Character, thing: str) -> bool:
    held = (name for kind in _KNOWLEDGE for name in who.names(kind))
    return key(thing) in (key(name.rpartition(":")[2]) for name in held)


def _tool(scene: Scene, who: Character) -> str:
    typed, tools = scene.options.tool, who.names("tool")
    if typed is None:
        return ""
    if starting(typed, tools) or resembling(typed, tools, 0.85):
        return pick_word(typed, tools, f"tool of {who.name}'s called")
    scene.draft.warnings.append(f"{who.name} is not proficient with {typed}, so it adds nothing.")
    return ""


def specialties(who: Character, skill: Skill | None) -> list[str]:
    held = (name.partition(":") for name in who.names("specialty"))
    return [name for of, _, name in held if skill and of == skill.name]


def _specialty(who: Character, skill: Skill | None, typed: str | None) -> str:
    held = specialties(who, skill)
    return pick_word(typed, held, "specialty") if typed and starting(typed, held) else ""


def _help(scene: Scene) -> tuple[Term, ...]:
    options = scene.options
    if not options.helpers:
        return ()
    if options.solo:
        raise Refused("Help is no use at this task (--solo). Leave out --helper.")
    helpers = active(scene.draft, options.helpers)
    for helper in helpers:
        if helper.id in (who.id for who in scene.cast):
            raise Refused(f"{helper.name} is rolling, and cannot also help. Name someone else.")
        if options.requires and not _knows(helper, options.requires):
            raise Refused(
                f"{helper.name} cannot help: the task requires {options.requires}, so they could "
                "not try it alone. Leave out --helper."
            )
        locks.check_helper(scene.draft.history, scene.book, helper, options.task)
    return tuple(Term("help", f"{it.name} helps", sources=(it.id,)) for it in helpers)


def _inspired(scene: Scene, who: Character, made: Attempt) -> Attempt:
    options = scene.options
    if not options.inspiration and options.inspiration_from is None:
        return made
    holder = who
    if options.inspiration_from is not None:
        holder = names.one(scene.draft.history, options.inspiration_from)
    if not holder.inspiration:
        raise Refused(f"{holder.name} has no inspiration to spend. See `inspiration grant`.")
    term = Term("inspiration", f"{holder.name}'s inspiration", sources=(holder.inspiration,))
    return replace(made, terms=(*made.terms, term), inspired_by=holder.id)
