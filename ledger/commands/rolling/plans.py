"""From what was asked to the call that it means, refusing what makes no sense."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from ledger.commands.draft import Draft
from ledger.commands.rolling import attempts, locks, orders
from ledger.commands.rolling.attempts import Occasion
from ledger.commands.rolling.ways import ways as ways_of
from ledger.dice.hand import Hand
from ledger.dice.supply import Throw
from ledger.errors import Field, Give, Omit, Refused, Use, fields
from ledger.events import NOBODY, Attempt, Called, Term
from ledger.inputs import Call
from ledger.kinds import Kind, kind_of
from ledger.projections.characters import Character
from ledger.reading import state
from ledger.reports import sums
from ledger.requests import Options
from ledger.rules import effects
from ledger.rules.effects import Held
from ledger.rules.judgement import formulas_of, with_its_dice, with_totals
from ledger.rules.rulebook import Rulebook
from ledger.rules.system import FAILING, bonus_dice, has
from ledger.words import MAX_BONUS, counted, listed, phrase, when, within

_CLASHES = (
    ("dc", "against"), ("trivial", "impossible"), ("dice", "total"), ("secret", "call"),
    ("inspiration", "inspiration_from"), ("fail", "call"), ("trivial", "against"),
    ("hide_ruling", "show_ruling"),
)  # fmt: skip
_DEFAULTS = vars(Options())


@dataclass(frozen=True)
class Plan:
    """A call with nothing sealed, before any die falls."""

    occasion: Occasion
    call: Called
    throws: dict[int, Throw]
    hide_target: bool = False

    def with_call(self, **changes: object) -> "Plan":
        return Plan(self.occasion, replace(self.call, **changes), self.throws, self.hide_target)


def plan(draft: Draft, command: Call) -> Plan:
    history, options = draft.history, command.options
    book = state.rulebook(history)
    kind = book.kind(command.kind)
    _check_kind(draft, book, kind, options)
    ways, bands = orders.banded(
        draft, command, kind, ways_of(draft, book, kind, command.parties, options)
    )
    cast = [way.who for way in ways]
    in_force = state.in_force(history, [who.id for who in cast])
    occasion = Occasion(draft, book, kind, cast, in_force, options)
    _check_cast(occasion)
    call = Called(
        kind.name,
        book.system.id,
        attempts.of_all(occasion, ways),
        session=state.current_session(history),
        task="" if options.task is None else phrase(options.task, "task"),
        target=None if options.dc is None else book.difficulty(options.dc),
        defended=occasion.defended,
        settings=book.judged_by(kind.name),
        no_critical=options.no_critical,
        repeatable=kind.locks and locks.is_repeatable(history, options),
    )
    _check_call(occasion, call)
    if options.setback is not None and not any(has(attempt, "lock") for attempt in call.attempts):
        call = replace(call, setback=phrase(options.setback, "setback"))
    if kind.against == "order":
        fight = "join" if command.join else "again" if command.again else "start"
        call = replace(call, fight=fight, bands=bands)
    if kind.locks:
        trying = [who for who in cast if call.attempts_task(call.attempt(who.id))]
        check_able(occasion, trying, conditions_warn=book.system.book is None)
    hide_target = hides_target(occasion, options.dc is not None)
    if options.against is not None:
        call, secret = _against(occasion, call)
        hide_target |= secret
    return Plan(occasion, call, throws_of(occasion), hide_target)


def occasion_of(draft: Draft, kind: str, cast: Sequence[Character], options: Options) -> Occasion:
    """For a kind of roll that has a command of its own."""
    book = state.rulebook(draft.history)
    book.allow(kind, f"That kind of roll ({kind.replace('-', ' ')})")
    check_options(book, book.kind(kind), options)
    in_force = state.in_force(draft.history, [who.id for who in cast])
    return Occasion(draft, book, book.kind(kind), cast, in_force, options)


def call_of(occasion: Occasion, made: Sequence[Attempt]) -> Called:
    return Called(
        occasion.kind.name,
        occasion.book.system.id,
        tuple(made),
        session=state.current_session(occasion.draft.history),
        settings=occasion.book.judged_by(),
        no_critical=occasion.options.no_critical,
    )


def _check_kind(draft: Draft, book: Rulebook, kind: Kind, options: Options) -> None:
    if kind.uses not in ("skill", "save"):
        raise Refused("That kind of roll ({kind}) has a command of its own.", kind=kind.name)
    check_options(book, kind, options)
    # A player sets no DC. The GM may give one afterwards.
    if kind.needs_dc and options.dc is None and not options.fail and not draft.seat:
        raise Refused(
            "A {kind} needs a difficulty.", "Add {number}, or a word such as {word}.",
            kind=kind.name, number=Give("dc", 15), word=Field("dc", "hard"),
        )  # fmt: skip


def _check_call(occasion: Occasion, call: Called) -> None:
    if call.repeatable and not call.task:
        raise Refused("Only a named task can be repeatable.", "Add {task}.", task=Field("task"))
    named, formulas = occasion.book.system.difficulties, formulas_of(call)
    if formulas and formulas.rules.goes_by(named) and call.target not in (None, *named.values()):
        occasion.draft.warn(
            f"{call.target} is not the number to beat: the book works that out from it. "
            f"Its difficulties are {listed(named)}."
        )
    specialty = occasion.options.specialty
    if specialty and not any(has(attempt, "specialty") for attempt in call.attempts):
        raise Refused(
            "No specialty '{specialty}' goes with this skill.", "On sheet: {held}.",
            specialty=specialty,
            held=listed(name for who in occasion.cast for name in who.names("specialty")) or "none",
        )  # fmt: skip


def hides_target(occasion: Occasion, has_one: bool) -> bool:
    by_default = has_one and occasion.book.settings["hide-dcs"] == "on"
    return occasion.options.hide_ruling or (by_default and not occasion.options.show_ruling)


def check_able(
    occasion: Occasion, cast: Iterable[Character], conditions_warn: bool = False
) -> None:
    """Under the built-in rules a condition only warns of a check, which 1.0 let them make."""
    if occasion.options.insist:
        return
    for who in cast:
        held = occasion.book.effects_on(who, occasion.in_force, occasion.options.task or "")
        reasons = [why for why, _ in effects.doing(held, "unable")]
        for why in reasons:
            if not (conditions_warn and why.condition):
                raise cannot_act(who, why)
        if reasons:
            occasion.draft.warn(f"{who.name} is {reasons[0].label}, and so cannot act.")


def cannot_act(who: Character, why: Held) -> Refused:
    return Refused(
        "{name} cannot act ({why}, from #{n}).", "To record it all the same, add {insist}.",
        name=who.name, why=why.label, n=why.n, insist=Give("insist"),
    )  # fmt: skip


def check_callable(options: Options, cast: Sequence[Character]) -> None:
    if options.call and all(who.npc for who in cast):
        raise Refused(
            "Only a player can be called on.", "Say who with {who}.", who=Field("character")
        )


def given_in(options: Options) -> list[str]:
    return [name for name, value in vars(options).items() if value != _DEFAULTS[name]]


def check_options(book: Rulebook, kind: Kind, options: Options) -> None:
    given = given_in(options)
    for name in given:
        attempts.check_option(book, kind, name, Omit(name))
    for one, other in _CLASHES:
        by_name = one == "dice" and isinstance(options.dice, Mapping)
        if one in given and other in given and not by_name:
            why = when(
                one == "secret", "A secret roll cannot wait for a player, but a {blind} one can. "
            )
            raise Refused(
                "{one} and {other} cannot go together.", why + "Choose one.",
                one=Omit(one), other=Omit(other), blind=Field("blind"),
            )  # fmt: skip
    if options.blind and not options.call:
        raise Refused(
            "A blind roll is one that a player is called to make.", "Add {call}.", call=Give("call")
        )
    if options.critical_die is not None:
        within(options.critical_die, 1, 6, Field("critical_die"))


def _check_cast(occasion: Occasion) -> None:
    options, count = occasion.options, len(occasion.cast)
    if count < occasion.kind.least:
        raise Refused(
            "A {kind} takes at least two.", "Name another, or use {check}.",
            kind=occasion.kind.name, check=Use("check"),
        )  # fmt: skip
    if occasion.defended and count > 2:
        raise Refused("A contest here is one actor against one defender.", "Name just two.")
    for_one = options.helpers or options.inspiration or options.inspiration_from
    if for_one and count > 1 and occasion.kind.against != "rivals":
        raise Refused("Help and inspiration go to one person's roll.", "Roll it by itself.")


def _against(occasion: Occasion, call: Called) -> tuple[Called, bool]:
    """Also says whether the total that stands is secret."""
    history = occasion.draft.history
    earlier = state.roll(history, occasion.options.against or 0)
    verdict = with_totals(earlier)
    if not verdict or len(earlier.called.attempts) > 1 or verdict.results[0].total is None:
        raise Refused(
            "#{n} is not one person's total.", "Give the id of a single check.", n=earlier.n
        )
    rival, total = verdict.results[0].character, verdict.results[0].total
    if rival in (who.id for who in occasion.cast):
        raise Refused("#{n} is their own total.", "Contest someone else's.", n=earlier.n)
    secret = earlier.results_secret or earlier.call().ruling in history.secrets
    return replace(call, target=total, opposed=True, against=earlier.n, rival=rival), secret


def throws_of(occasion: Occasion, at_once: bool = False) -> dict[int, Throw]:
    """Dice for everyone who has them now. The rest will wait; `at_once`, not for a witness."""
    options, faces = occasion.options, occasion.options.dice
    dice: dict[int, Sequence[int]]
    if (
        isinstance(faces, Sequence)
        and len(faces) == len(occasion.cast) > 1
        and not occasion.defended
    ):
        dice = {who: [face] for who, face in occasion.numbers(faces, "dice").items()}
    else:
        dice = occasion.each(faces, "dice")
    totals = occasion.numbers(options.total, "total")
    naturals = occasion.numbers(options.natural, "natural")
    if options.final and not totals:
        check_throw(Throw(final=True))
    roll_offs: dict[int, Sequence[int]] = occasion.each(options.roll_offs, "roll_offs")
    throws = {}
    for who in occasion.cast:
        throw = Throw(
            dice=dice.get(who.id),
            called_out=totals.get(who.id),
            natural=naturals.get(who.id),
            final=options.final and who.id in totals,
            critical_die=options.critical_die,
            roll_offs=roll_offs.get(who.id, ()),
        )
        check_throw(throw)
        asked = options.call or (occasion.defended and who is not occasion.cast[0])
        if not at_once and _witnessed(occasion, who, throw):
            continue
        if entered(throw) or who.npc or options.secret or not asked:
            throws[who.id] = throw
    return throws


def _witnessed(occasion: Occasion, who: Character, throw: Throw) -> bool:
    """Whether an NPC's dice are left for a player's page to take part in."""
    if occasion.book.settings["witness"] == "off" or not (who.npc and who.id) or throw != Throw():
        return False
    options, defends = occasion.options, occasion.defended and who is not occasion.cast[0]
    return not (options.secret or options.blind or defends or occasion.kind.moves)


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
    if throw.final and throw.called_out is None:
        raise Refused("{final} goes with {total}.", **fields("final", "total"))
    within(throw.called_out or 0, -MAX_BONUS, MAX_BONUS, "A total")


def entered(throw: Throw | None) -> bool:
    return throw is not None and (throw.dice is not None or throw.called_out is not None)


def with_dice(plan: Plan, call: Called) -> Called:
    """The call with the dice that each attempt needs: none where the outcome is certain."""
    attempts = zip(plan.occasion.cast, call.attempts, strict=True)
    return replace(call, attempts=tuple(_with_dice(plan, call, *each) for each in attempts))


def _with_dice(plan: Plan, call: Called, who: Character, attempt: Attempt) -> Attempt:
    occasion, options = plan.occasion, plan.occasion.options
    given = entered(plan.throws.get(who.id))
    if call.defends(who.id):
        attempt = replace(attempt, may_defend=occasion.cast[0].npc and not who.npc)
        if given and not attempt.may_defend:
            raise Refused("Only the actor rolls here.", "Leave out {name}'s dice.", name=who.name)
    if occasion.kind.dice == "none" and bonus_dice(attempt):
        occasion.draft.warn("A passive check has no dice, so bonus dice add nothing.")
    wanted = given or options.insist or (options.call and not has(attempt, "failure"))
    if options.trivial and not wanted:
        attempt = replace(attempt, terms=(*attempt.terms, Term.coded("trivial", "trivial")))
    if wanted or not has(attempt, "trivial", *FAILING):
        attempt = with_its_dice(call, attempt)
        witnessed = bool(attempt.dice) and who.npc and who.id not in plan.throws
        return replace(attempt, witnessed=True) if witnessed else attempt
    if attempt.inspired_by:
        occasion.draft.warn("No die is rolled, so the inspiration is not spent.")
        terms = tuple(term for term in attempt.terms if term.kind != "inspiration")
        return replace(attempt, terms=terms, inspired_by=NOBODY)
    return attempt


def check_faces(throw: Throw | None, call: Called, attempt: Attempt, name: str) -> None:
    """Where the faces decide how many dice there are, the hand does the counting."""
    if throw and kind_of(call).moves and (throw.called_out or 0) < 0:
        raise Refused(
            "{called_out} is less than nothing.", "Give 0 or more.", called_out=throw.called_out
        )
    if throw is None or throw.dice is None or kind_of(call).dice == "expression":
        return
    if attempt.open_ended or (has(attempt, "reroll") and 1 in throw.dice):
        return
    if len(throw.dice) != len(attempt.dice):
        wanted = listed(f"d{sides}" for sides in attempt.dice) or "none"
        wanted = sums.sets_of_dice(call, attempt) if formulas_of(call) else wanted
        raise Refused(
            "Too {few_or_many} dice: {name} rolls {wanted}.",
            "Give {faces}, in that order.",
            few_or_many="few" if len(throw.dice) < len(attempt.dice) else "many",
            name=name,
            wanted=wanted,
            faces=counted(len(attempt.dice), "face"),
        )
    trial = Hand(throw=throw)
    for sides in attempt.dice:
        trial.roll("free", sides)
