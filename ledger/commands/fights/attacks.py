"""Attacks and death saves."""

from collections.abc import Sequence

from msgspec.structs import replace

from ledger import inputs
from ledger.commands.characters import active, as_known
from ledger.commands.draft import Draft, decide
from ledger.commands.fights import hits
from ledger.commands.rolling import attempts, plans
from ledger.commands.rolling.attempts import Occasion, Way
from ledger.commands.rolling.calls import introduce, place
from ledger.commands.rolling.plans import Plan
from ledger.dice import damage
from ledger.errors import Doubtful, Field, Give, Omit, Refused, Use
from ledger.events import Attempt, Called, Term
from ledger.projections.characters import Character
from ledger.reading import fights, names, owed, state
from ledger.requests import Options
from ledger.rules.arms import Weapon, weapons
from ledger.rules.system import Strike, has
from ledger.words import MAX_BONUS, listed, phrase, pick, starting, within


@decide.register
def attack(command: inputs.Attack, draft: Draft) -> int:
    planned, victim = plan(command, draft)
    if not command.options.secret:
        introduce(draft, [victim])
        _warn_if_hidden(draft, planned.occasion.cast[0])
    n = place(planned)
    hits.after_the_dice(draft, n, None if _dice_typed(command) else command.damage)
    return n


def _warn_if_hidden(draft: Draft, who: Character) -> None:
    if who.npc and who.id in fights.hidden(draft.history):
        warning = f"The players see this attack, but {who.name} is still hidden in the order."
        draft.warn(warning, "`turn unhide` shows them.")


def _dice_typed(command: inputs.Attack) -> str:
    """Damage that is given as dice stands in for the sheet's. Any other was called out."""
    amount = "" if command.damage is None else damage.typed(str(command.damage))
    return amount if "d" in damage.parts(amount)[0].dice else ""


def plan(command: inputs.Attack, draft: Draft) -> tuple[Plan, Character]:
    who, victim = (
        names.only(active(draft, [name]), name) for name in (command.name, command.target)
    )
    occasion = _occasion(draft, "attack", [who], command.options)
    _check_able(draft, who, victim, command.options.insist)
    if draft.seat:
        command = replace(command, attack=_weapon(as_known(draft, who), command).name)
    weapon = _weapon(who, command)
    strike = Strike(weapon.name, weapon.ranged, victim)
    attempt, own = attempts.attempt(occasion, Way(who, "", strike=strike)), []
    if command.bonus is not None:
        own.append(Term("proficiency", weapon.name, weapon.bonus))
    if command.ac is not None:
        own.append(attempts.said_armour(command.ac))
    elif draft.seat and not victim.traits:
        # A player's attack is only being tried out in their view, where this sheet is sealed.
        own.append(attempts.said_armour(1))
    attempt = replace(attempt, terms=(*own, *attempt.terms))
    if not has(attempt, "armour", "said-armour"):
        raise Refused(
            "{name} has no armour class on the sheet.", "Give {ac}, here or with {change}.",
            name=victim.name, ac=Field("ac", "N"), change=Use("change_character", victim.name),
        )  # fmt: skip
    dice = _dice_typed(command)
    called_out = command.damage is not None and not dice
    if called_out and command.options.call:
        raise Refused(
            "Damage is called out with the answer.", "Leave out {damage}.", damage=Omit("damage")
        )
    call = replace(
        _call(occasion, [attempt]), victims=(victim.id,), weapon=weapon.name, ranged=weapon.ranged,
        expression=dice or weapon.damage or "",
    )  # fmt: skip
    hide = victim.secret or plans.hides_target(occasion, True)
    return Plan(occasion, call, plans.throws_of(occasion, at_once=called_out), hide), victim


def _occasion(draft: Draft, kind: str, cast: Sequence[Character], options: Options) -> Occasion:
    book = state.rulebook(draft.history)
    plans.check_options(book, book.kind(kind), options)
    in_force = state.in_force(draft.history, [who.id for who in cast])
    return Occasion(draft, book, book.kind(kind), cast, in_force, options)


def _call(occasion: Occasion, made: Sequence[Attempt]) -> Called:
    return Called(
        occasion.kind.name,
        occasion.book.system.id,
        tuple(made),
        session=state.current_session(occasion.draft.history),
        settings=occasion.book.house_rules,
        no_critical=occasion.options.no_critical,
    )


def _check_able(draft: Draft, who: Character, victim: Character, insist: bool) -> None:
    if who.id == victim.id:
        raise Refused(
            "{name} cannot be the target of their own attack.", "Use {damage}.",
            name=who.name, damage=Use("damage"),
        )  # fmt: skip
    for fighter, unable in ((who, ("dead", "dying", "down", "stable")), (victim, ("dead",))):
        if (look := fights.health(draft.history, fighter).look) in unable and not insist:
            raise Refused(
                "{name} is {look}.", "Change that with {set_health}, or add {insist}.",
                name=fighter.name, look=look, insist=Give("insist"),
                set_health=Use("set_health", fighter.name),
            )  # fmt: skip


def _weapon(who: Character, command: inputs.Attack) -> Weapon:
    held, typed = weapons(who), command.attack
    if command.bonus is not None:
        if typed and starting(typed, held) == [typed.lower()]:
            raise Refused(
                "{weapon} is on the sheet, with its bonus.",
                "Leave out {bonus}, and use {mods} for more.",
                weapon=typed, bonus=Omit("bonus"), mods=Field("mods"),
            )  # fmt: skip
        bonus = within(command.bonus, -MAX_BONUS, MAX_BONUS, "A bonus")
        return Weapon(phrase(typed or "an attack", "attack").lower(), bonus, None, command.ranged)
    if not held:
        raise Refused(
            "{name} has no attack on the sheet.", "Give {bonus}, or add one with {change}.",
            name=who.name, bonus=Field("bonus", "N"), change=Use("change_character", who.name),
        )  # fmt: skip
    if typed is None and len(held) > 1:
        raise Refused("Say which attack: {held}.", held=listed(held, "or"))
    weapon = pick(typed or next(iter(held)), held, f"attack of {who.name}'s called")
    # A dagger may be thrown.
    return Weapon(weapon.name, weapon.bonus, weapon.damage, weapon.ranged or command.ranged)


@decide.register
def death_save(command: inputs.DeathSave, draft: Draft) -> int:
    cast = active(draft, [command.name])
    occasion, made = _occasion(draft, "death-save", cast, command.options), []
    for who in cast:
        health = fights.health(draft.history, who)
        if health.look != "dying":
            raise Refused(
                "{name} is {look}, and only the dying make death saves.",
                name=who.name,
                look=health.look or "not dying",
            )
        _check_once_a_turn(draft, who)
        attempt = attempts.attempt(occasion, Way(who, ""))
        dying = Term.coded("dying", "dying", sources=(health.downed,) if health.downed else ())
        made.append(replace(attempt, terms=(*attempt.terms, dying)))
    return place(Plan(occasion, _call(occasion, made), plans.throws_of(occasion), False))


def _check_once_a_turn(draft: Draft, who: Character) -> None:
    """The GM may have a reason, and is only warned."""
    if made := owed.death_save_made(draft.history, who.id):
        refusal = Doubtful(
            "{name} has already made a death save this turn (#{n}).",
            "The next is due as their turn comes round.", name=who.name, n=made,
        )  # fmt: skip
        if draft.seat:
            raise Refused(refusal.reason, refusal.advice, **refusal.facts)
        draft.warn(str(refusal))
        draft.doubts.append(refusal)
