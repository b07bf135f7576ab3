"""Gathering every term of one character's attempt."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from ledger.commands import modifiers
from ledger.commands.characters import active
from ledger.commands.draft import Draft
from ledger.commands.rolling import locks
from ledger.errors import Advice, Field, Give, Omit, Refused, Use, fields
from ledger.events import Attempt, Term, TermKind, TraitKind
from ledger.kinds import Kind
from ledger.projections.characters import Character
from ledger.projections.circumstances import Circumstances
from ledger.projections.setup import Skill
from ledger.reading import names
from ledger.reading.history import History
from ledger.requests import Options
from ledger.rules.phrases import MAX_BONUS_DICE, MAX_EXTRA_DICE
from ledger.rules.rulebook import Rulebook
from ledger.rules.system import Approach, Strike, bonus_dice, extras, has
from ledger.words import key, listed, phrase, pick_word, resembling, starting, within

T = TypeVar("T")

ADVANTAGE, DISADVANTAGE = Term.coded("advantage", "gm"), Term.coded("disadvantage", "gm")
_KNOWLEDGE: tuple[TraitKind, ...] = ("language", "tool", "skill", "rating", "specialty")


@dataclass(frozen=True)
class Occasion:
    """Who rolls, and all that bears on them."""

    draft: Draft
    book: Rulebook
    kind: Kind
    cast: Sequence[Character]
    in_force: Circumstances
    options: Options

    @property
    def defended(self) -> bool:
        return self.kind.against == "rivals" and self.book.system.defended

    def meant(self, typed: str | None, field: str, sample: str = "{}") -> list[int]:
        """Those to whom an option applies. `sample` is how it is given for one name."""
        if typed is not None:
            cast = listed(who.name for who in self.cast)
            advice = Advice("This roll is for {cast}.", cast=cast)
            return [who.id for who in names.among(typed, self.cast, advice, "one here called")]
        if self.defended:
            return [self.cast[0].id]
        if self.kind.against == "rivals":
            theirs = Field(field, sample.format(self.cast[0].name))
            raise Refused("In a contest, say whose it is: {theirs}.", theirs=theirs)
        return [who.id for who in self.cast]

    def mods(self, who: Character, typed: Sequence[str], default: str | None = None) -> list[Term]:
        """Those of the modifiers that are theirs. `default` is whose an unnamed one is."""
        return [
            modifiers.term(text)
            for name, text in map(modifiers.whose, typed)
            if who.id in self.meant(name or default, "mods", "{}=+2")
        ]

    def each(self, given: T | Mapping[str, T] | None, field: str) -> dict[int, T]:
        """One person's dice or total cannot be everyone's."""
        if given is None:
            return {}
        if isinstance(given, Mapping):
            found = [(self.meant(name, field), name, value) for name, value in given.items()]
            whose = {who[0]: value for who, _, value in found if len(who) == 1}
            if len(whose) < len(found):
                raise Refused(
                    "Give {option} once for each person, by their own name.", option=Field(field)
                )
            return whose
        if len(self.cast) > 1 and not self.defended:
            theirs = Field(field, f"{self.cast[0].name}=14")
            raise Refused(
                "With several people, say whose: {theirs}.",
                "Or give one each, for {cast} in turn.",
                theirs=theirs, cast=listed(who.name for who in self.cast),
            )  # fmt: skip
        return {self.cast[0].id: given}

    def numbers(
        self, given: int | Sequence[int] | Mapping[str, int] | None, field: str
    ) -> dict[int, int]:
        """One for each person, by name or in turn."""
        if not isinstance(given, Sequence):
            return self.each(given, field)
        if len(given) != len(self.cast):
            cast = listed(who.name for who in self.cast)
            raise Refused(
                "Give {option} one number each for {cast}.", option=Field(field), cast=cast
            )
        return {who.id: number for who, number in zip(self.cast, given, strict=True)}


class Way(NamedTuple):
    """Who rolls, and with what. `bonus` is all that is known of an NPC made up on the spot."""

    who: Character
    ability: str
    skill: Skill | None = None
    tool: str = ""
    bonus: int = 0
    strike: Strike | None = None
    concentrates: bool = False


def of_all(occasion: Occasion, ways: Sequence[Way]) -> tuple[Attempt, ...]:
    first, *others = (Attempt(way.who.id, way.ability) for way in ways)
    contested = occasion.kind.against == "rivals" and not occasion.defended
    resists = occasion.book.system.resists
    resisting = {other.character for other in others if contested and resists(first, other)}
    return tuple(attempt(occasion, way, way.who.id in resisting) for way in ways)


def attempt(occasion: Occasion, way: Way, resists: bool = False) -> Attempt:
    who, ability, skill, options = way.who, way.ability, way.skill, occasion.options
    leads = who is occasion.cast[0]
    tool = way.tool or tool_of(occasion, who)
    specialty = specialty_of(who, skill, options.specialty)
    approach = Approach(
        occasion.kind, ability, skill, tool, specialty, options.innate, way.strike, way.concentrates
    )
    derived = occasion.book.terms(who, approach, options.task or "", occasion.in_force)
    # The GM's own bonus dice come first, as they are typed.
    terms = [term for term in derived if term.kind != "dice"] + declared(occasion, who)
    if way.bonus:
        check_option(occasion.book, occasion.kind, "mods", "A bonus")
        terms.append(Term("modifier", "bonus", way.bonus))
    terms += [term for term in derived if term.kind == "dice"]
    if occasion.kind.locks and (leads or not occasion.defended) and not resists:
        tried = Attempt(who.id, ability, skill.name if skill else "")
        terms += retry_terms(occasion, occasion.draft.history, who, tried)
    table = critical_table(occasion, ability, skill)
    if options.critical_table:
        table = occasion.book.critical_table(options.critical_table)
    made = Attempt(
        who.id,
        ability,
        skill.name if skill else "",
        tuple(terms),
        critical_table=table,
        resists=resists,
    )
    if leads:
        made = inspired(occasion, who, replace(made, terms=made.terms + help_of(occasion)))
    unrolled = options.trivial and not (options.dice or options.total or options.call)
    check_allowed(who, made, options.insist or options.impossible or unrolled)
    return made


def check_option(book: Rulebook, kind: Kind, name: str, called: str | Field) -> None:
    formulas = book.system.formulas.get(kind.name)
    if formulas and (why := formulas.why_not(name)):
        raise Refused(
            "{option} has no meaning for this {kind}, since {why}.",
            "Give {dice}." if name in ("total", "final") else "Leave it out.",
            option=called, kind=kind.name, why=why, dice=Field("dice"),
        )  # fmt: skip
    if kind.dice != "expression":
        book.allow(name, called)
    if name not in kind.takes:
        raise Refused(
            "{option} has no meaning for this {kind}.", "Leave it out.",
            option=called, kind=kind.name,
        )  # fmt: skip


def retry_terms(occasion: Occasion, history: History, who: Character, made: Attempt) -> list[Term]:
    book, kind = occasion.book, occasion.kind.name
    return locks.terms(history, book, kind, who, made, occasion.in_force, occasion.options)


def no_inspiration(who: Character) -> Refused:
    return Refused(
        "{name} has no inspiration to spend.", "Use {grant} first.",
        name=who.name, grant=Use("grant_inspiration", who.name),
    )  # fmt: skip


def said_armour(ac: int) -> Term:
    return Term.coded("said-armour", "armour", value=within(ac, 0, 100, "An armour class"))


def critical_table(occasion: Occasion, ability: str, skill: Skill | None) -> str:
    """Only an attempt at something has an effect beside its outcome."""
    if not occasion.kind.locks:
        return ""
    return (skill and skill.category) or occasion.book.system.categories.get(ability, "")


def check_allowed(who: Character, made: Attempt, insist: bool) -> None:
    within(len(bonus_dice(made)), 0, MAX_BONUS_DICE, "The number of bonus dice")
    more = sum(abs(term.value) for term in extras(made) if term.sides)
    within(more, 0, MAX_EXTRA_DICE, "The number of dice that effects add to damage")
    if has(made, "untrained") and not insist:
        raise Refused(
            "{who} is not proficient in {skill}.",
            "Use {innate} if anyone might do this (the score counts half), or {insist} to record "
            "a roll that fails.",
            who=who.name, skill=made.skill, innate=Give("innate"), insist=Give("insist"),
        )  # fmt: skip


def declared(occasion: Occasion, who: Character) -> list[Term]:
    """What the GM says outright."""
    options = occasion.options
    terms = occasion.mods(who, options.mods)
    for everyone, some, field, term in (
        (options.adv, options.adv_for, "adv_for", ADVANTAGE),
        (options.dis, options.dis_for, "dis_for", DISADVANTAGE),
    ):
        named = [*some, None] if everyone else some
        if any(who.id in occasion.meant(name, field) for name in named):
            terms.append(term)
    if who is not occasion.cast[0] and occasion.kind.against == "rivals":
        return terms
    sources = within(options.expertise, 0, 10, Field("expertise"))
    terms += [Term.coded("expertise", "gm") for _ in range(sources)]
    if options.requires and not _knows(who, options.requires):
        if not options.insist:
            raise Refused(
                "{who} lacks {thing}, which the task requires.",
                "Let someone else try, or use {insist} to record a roll that fails.",
                who=who.name, thing=options.requires, insist=Give("insist"),
            )  # fmt: skip
        lacked = phrase(options.requires, "requirement")
        terms.append(Term.coded("unable", "lacks", lacked, sources=(who.id,)))
    if options.impossible:
        terms.append(Term.coded("impossible", "impossible"))
    if options.fail:
        terms.append(Term.coded("failure", "chosen"))
    return terms


def _knows(who: Character, thing: str) -> bool:
    held = (name for kind in _KNOWLEDGE for name in who.names(kind))
    return key(thing) in (key(name.rpartition(":")[2]) for name in held)


def tool_of(occasion: Occasion, who: Character) -> str:
    typed, tools = occasion.options.tool, who.names("tool")
    if typed is None:
        return ""
    if starting(typed, tools) or resembling(typed, tools, 0.85):
        return pick_word(typed, tools, f"tool of {who.name}'s called")
    occasion.draft.warn(f"{who.name} is not proficient with {typed}, so it adds nothing.")
    return ""


def specialty_of(who: Character, skill: Skill | None, typed: str | None) -> str:
    lines = (line.partition(":") for line in who.names("specialty"))
    held = [name for its_skill, _, name in lines if skill and its_skill == skill.name]
    return pick_word(typed, held, "specialty") if typed and starting(typed, held) else ""


def help_of(occasion: Occasion) -> tuple[Term, ...]:
    options = occasion.options
    if not options.helpers:
        return ()
    if options.solo:
        raise Refused(
            "Help is no use at this task ({solo}).",
            "Leave out {help}.",
            **fields("solo"),
            help=Omit("helpers"),
        )
    helpers = active(occasion.draft, options.helpers)
    for helper in helpers:
        if helper.id in (who.id for who in occasion.cast):
            raise Refused(
                "{name} is rolling, and cannot also help.", "Name someone else.", name=helper.name
            )
        if options.requires and not _knows(helper, options.requires):
            raise Refused(
                "{who} cannot help: the task requires {thing}, so they could not try it alone.",
                "Leave out {help}.", who=helper.name, thing=options.requires, help=Omit("helpers"),
            )  # fmt: skip
        history, kind = occasion.draft.history, occasion.kind.name
        locks.check_helper(history, occasion.book, kind, helper, options.task)
    return tuple(
        Term.coded("help", "helps", helper.name, sources=(helper.id,)) for helper in helpers
    )


def inspired(
    occasion: Occasion, who: Character, made: Attempt, afterwards: bool = False
) -> Attempt:
    options = occasion.options
    if not options.inspiration and options.inspiration_from is None:
        return made
    holder = names.one(occasion.draft.history, options.inspiration_from or who.name)
    if not holder.inspiration:
        raise no_inspiration(holder)
    rerolls = occasion.book.settings.get("inspiration") == "reroll"
    if rerolls and not afterwards:
        raise Refused(
            "Under {rules}, inspiration rerolls a die that has fallen.",
            "Leave out {option}, and if the roll is poor, spend it with {amend}.",
            rules=occasion.book.system.name, amend=Use("amend"),
            option=Omit("inspiration" if options.inspiration else "inspiration_from"),
        )  # fmt: skip
    kind: TermKind = "second-try" if rerolls else "inspiration"
    term = Term.coded(kind, "inspired", holder.name, sources=(holder.inspiration,))
    return replace(made, terms=(*made.terms, term), inspired_by=holder.id)
