"""From what was asked to the call that it means, refusing what makes no sense."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from ledger.commands.characters import active
from ledger.commands.draft import Draft
from ledger.commands.rolling import attempts
from ledger.commands.rolling.attempts import Scene
from ledger.dice.hand import Hand, Throw
from ledger.errors import Field, Give, Omit, Refused, fields
from ledger.events import NOBODY, Attempt, Called, Term
from ledger.inputs import Call
from ledger.kinds import Kind
from ledger.projections.characters import Character
from ledger.projections.setup import Skill
from ledger.reading import state
from ledger.requests import Options
from ledger.rules.judgement import with_totals
from ledger.rules.rulebook import Rulebook
from ledger.rules.system import FAILING, bonus_dice, has
from ledger.words import MAX_BONUS, counted, listed, phrase, when, within

_CLASHES = (
    ("dc", "against"), ("trivial", "impossible"), ("dice", "total"), ("secret", "call"),
    ("inspiration", "inspiration_from"), ("fail", "call"), ("trivial", "against"),
)  # fmt: skip
_DEFAULTS = vars(Options())


@dataclass(frozen=True)
class Plan:
    """A call with nothing sealed, before any die falls."""

    scene: Scene
    call: Called
    throws: dict[int, Throw]
    hide_target: bool


def plan(draft: Draft, command: Call) -> Plan:
    history, options = draft.history, command.options
    book = state.rulebook(history)
    kind = book.kind(command.kind)
    check_options(book, kind, options)
    ways = _ways(draft, book, kind, command.parties, options)
    cast = [who for who, _, _ in ways]
    scene = Scene(draft, book, kind, cast, state.in_force(history, [c.id for c in cast]), options)
    _check_cast(scene)
    call = Called(
        kind.name,
        book.system.id,
        tuple(attempts.attempt(scene, *way) for way in ways),
        session=state.current_session(history),
        task="" if options.task is None else phrase(options.task, "task"),
        target=None if options.dc is None else book.difficulty(options.dc),
        defended=scene.defended,
        settings=book.house_rules,
        no_critical=options.no_critical,
    )
    if options.specialty and not any(has(attempt, "specialty") for attempt in call.attempts):
        held = listed(name for who in cast for name in who.names("specialty")) or "none"
        raise Refused(f"No specialty '{options.specialty}' goes with this skill. On sheet: {held}.")
    if options.setback is not None and not any(has(attempt, "lock") for attempt in call.attempts):
        call = replace(call, setback=phrase(options.setback, "setback"))
    hide_target = options.hide_ruling
    if options.against is not None:
        call, secret = _against(scene, call)
        hide_target |= secret
    return Plan(scene, call, _throws(scene), hide_target)


def check_options(book: Rulebook, kind: Kind, options: Options) -> None:
    given = [name for name, value in vars(options).items() if value != _DEFAULTS[name]]
    for name in given:
        book.allow(name, Omit(name))
        if name not in kind.takes:
            raise Refused(
                "{it} has no meaning for `{kind}`.", "Leave it out.", it=Omit(name), kind=kind.name
            )
    for one, other in _CLASHES:
        by_name = one == "dice" and isinstance(options.dice, Mapping)
        if one in given and other in given and not by_name:
            why = when(one == "secret", "A secret roll cannot wait for a player. ")
            raise Refused(
                "{one} and {other} cannot go together.", why + "Choose one.",
                one=Omit(one), other=Omit(other),
            )  # fmt: skip
    if kind.needs_dc and options.dc is None and not options.fail:
        raise Refused(
            "A {kind} needs a difficulty.", "Add {number}, or a word such as {word}.",
            kind=kind.name, number=Give("dc", 15), word=Field("dc", "hard"),
        )  # fmt: skip
    if options.critical_die is not None:
        within(options.critical_die, 1, 6, Field("critical_die"))


def _ways(
    draft: Draft,
    book: Rulebook,
    kind: Kind,
    parties: Sequence[tuple[str, str | None]],
    options: Options,
) -> list[tuple[Character, str, Skill | None]]:
    ways: dict[int, tuple[Character, str, Skill | None]] = {}
    for name, using in parties:
        cast = active(draft, [name])
        if using is None and not ways:
            raise Refused(f"Say what {name} uses, as in {name}:str.")
        if using is None:
            _, ability, skill = next(iter(ways.values()))
            skill = None if book.system.defended else skill
        else:
            saving = kind.uses == "save"
            ability, skill = (book.ability(using), None) if saving else book.skill_or_ability(using)
            ability = book.ability(options.ability) if options.ability else ability
        for who in cast:
            if kind.against == "rivals" and who.id in ways:
                raise Refused(f"{who.name} is in the contest twice. Name each person once.")
            ways[who.id] = who, ability, skill
    if not ways:
        raise Refused("Name at least one character.")
    return list(ways.values())


def _check_cast(scene: Scene) -> None:
    options, count = scene.options, len(scene.cast)
    if count < scene.kind.least:
        raise Refused(f"A {scene.kind.name} takes at least two. Name another, or use `check`.")
    if scene.defended and count > 2:
        raise Refused("A contest here is one actor against one defender. Name just two.")
    for_one = options.helpers or options.inspiration or options.inspiration_from
    if for_one and count > 1 and scene.kind.against != "rivals":
        raise Refused("Help and inspiration go to one person's roll. Roll it by itself.")


def _against(scene: Scene, call: Called) -> tuple[Called, bool]:
    """Also says whether the total that stands is secret."""
    history = scene.draft.history
    earlier = state.roll(history, scene.options.against or 0)
    verdict = with_totals(earlier)
    if not verdict or len(earlier.called.attempts) > 1 or verdict.results[0].total is None:
        raise Refused(f"#{earlier.n} is not one person's total. Give the id of a single check.")
    rival, total = verdict.results[0].character, verdict.results[0].total
    if rival in (who.id for who in scene.cast):
        raise Refused(f"#{earlier.n} is their own total. Contest someone else's.")
    secret = earlier.secret or earlier.call().ruling in history.secrets
    return replace(call, target=total, opposed=True, against=earlier.n, rival=rival), secret


def _throws(scene: Scene) -> dict[int, Throw]:
    """Dice for everyone who has them now. The rest will wait."""
    options = scene.options
    dice: dict[int, Sequence[int]] = scene.each(options.dice, "dice")
    totals: dict[int, int] = scene.each(options.total, "total")
    naturals: dict[int, int] = scene.each(options.natural, "natural")
    roll_offs: dict[int, Sequence[int]] = scene.each(options.roll_offs, "roll_offs")
    throws = {}
    for who in scene.cast:
        throw = Throw(
            dice=dice.get(who.id),
            called_out=totals.get(who.id),
            natural=naturals.get(who.id),
            critical_die=options.critical_die,
            roll_offs=roll_offs.get(who.id, ()),
        )
        check_throw(throw)
        asked = options.call or (scene.defended and who is not scene.cast[0])
        if entered(throw) or who.npc or options.secret or not asked:
            throws[who.id] = throw
    return throws


def check_throw(throw: Throw) -> None:
    if throw.dice is not None and throw.called_out is not None:
        raise Refused(
            "Give a person's {dice} or their {total}, not both.", **fields("dice", "total")
        )
    if throw.natural is not None and throw.called_out is None:
        raise Refused(
            "{natural} goes with {total}.",
            "For the faces alone, use {dice}.",
            **fields("natural", "total", "dice"),
        )
    within(throw.called_out or 0, -MAX_BONUS, MAX_BONUS, "A total")


def entered(throw: Throw | None) -> bool:
    return throw is not None and (throw.dice is not None or throw.called_out is not None)


def with_dice(plan: Plan, call: Called) -> Called:
    """The call with the dice that each attempt needs: none where the outcome is certain."""
    scene, options = plan.scene, plan.scene.options
    made = []
    for who, attempt in zip(scene.cast, call.attempts, strict=True):
        given = entered(plan.throws.get(who.id))
        if scene.defended and who is not scene.cast[0]:
            attempt = replace(attempt, may_defend=scene.cast[0].npc and not who.npc)
            if given and not attempt.may_defend:
                raise Refused(f"Only the actor rolls here. Leave out {who.name}'s dice.")
        if scene.kind.dice == "none" and bonus_dice(attempt):
            scene.draft.warnings.append("A passive check has no dice, so bonus dice add nothing.")
        wanted = given or options.insist or (options.call and not has(attempt, "failure"))
        if options.trivial and not wanted:
            attempt = replace(attempt, terms=(*attempt.terms, Term.coded("trivial", "trivial")))
        if scene.kind.dice == "rules" and (wanted or not has(attempt, "trivial", *FAILING)):
            attempt = replace(attempt, dice=scene.book.system.dice(call, attempt))
        elif attempt.inspired_by and has(attempt, "trivial", *FAILING):
            scene.draft.warnings.append("No die is rolled, so the inspiration is not spent.")
            terms = tuple(term for term in attempt.terms if term.kind != "inspiration")
            attempt = replace(attempt, terms=terms, inspired_by=NOBODY)
        made.append(attempt)
    return replace(call, attempts=tuple(made))


def check_faces(throw: Throw | None, attempt: Attempt, name: str) -> None:
    if throw is None or throw.dice is None:
        return
    if len(throw.dice) != len(attempt.dice):
        wanted = listed(f"d{sides}" for sides in attempt.dice)
        raise Refused(
            f"Too {'few' if len(throw.dice) < len(attempt.dice) else 'many'} dice: {name} rolls "
            f"{wanted}. Give {counted(len(attempt.dice), 'face')}, in that order."
        )
    trial = Hand(throw=throw)
    for sides in attempt.dice:
        trial.roll("free", sides)
