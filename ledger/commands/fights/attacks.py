"""One attack."""

import dataclasses

from msgspec.structs import replace

from ledger import inputs
from ledger.commands.characters import as_known, one_active
from ledger.commands.draft import Draft
from ledger.commands.powers import uses
from ledger.commands.rolling import attempts, plans
from ledger.commands.rolling.attempts import Way
from ledger.commands.rolling.calls import introduce, place
from ledger.commands.rolling.plans import Plan
from ledger.dice import damage
from ledger.errors import Field, Omit, Refused, Use
from ledger.events import Term
from ledger.projections.characters import Character
from ledger.reading import fights, state
from ledger.rules.arms import Weapon, weapons
from ledger.rules.system import Strike, has
from ledger.words import MAX_BONUS, listed, phrase, pick, starting, within


def make(command: inputs.Attack, draft: Draft, power: int = 0) -> int:
    """Up to its dice. What a hit then does is for `hits`."""
    planned, victim = plan(command, draft)
    if not command.options.secret:
        introduce(draft, [victim])
        uses.warn_if_hidden(draft, planned.occasion.cast[0], "attack")
    return place(planned.with_call(power=power, in_series=draft.history.upto >= draft.cmd))


def called_out(command: inputs.Attack) -> int | str | None:
    return None if _dice_typed(command) else command.damage


def _dice_typed(command: inputs.Attack) -> str:
    """Damage that is given as dice stands in for the sheet's. Any other was called out."""
    amount = "" if command.damage is None else damage.typed(str(command.damage))
    return amount if "d" in damage.parts(amount)[0].dice else ""


def plan(command: inputs.Attack, draft: Draft) -> tuple[Plan, Character]:
    who, victim = one_active(draft, command.name or ""), one_active(draft, command.target)
    occasion = plans.occasion_of(draft, "attack", [who], command.options)
    _check_able(draft, who, victim, command.options.insist)
    plans.check_able(occasion, [who])
    lent = uses.for_an_attack(draft, who, command.powers, command.options.secret)
    in_force = occasion.in_force | state.in_force(draft.history, [victim.id]) | lent
    occasion = dataclasses.replace(occasion, in_force=in_force)
    if draft.seat:
        command = replace(command, attack=_weapon(as_known(draft, who), command).name)
    weapon = _weapon(who, command)
    strike = Strike(weapon.name, weapon.ranged, victim)
    attempt = attempts.attempt(occasion, Way(who, "", strike=strike))
    own = []
    if command.bonus is not None:
        own.append(Term("proficiency", weapon.name, weapon.bonus))
    if command.ac is not None:
        own.append(attempts.said_armour(command.ac))
    elif draft.seat and not victim.traits:
        # A player's attack is only being tried out in their view, where this sheet is sealed.
        own.append(attempts.said_armour(1))
    attempt = replace(attempt, terms=(*own, *attempt.terms))
    if idle := lent.keys() - {n for term in attempt.terms for n in term.sources}:
        raise Refused(
            "{power} adds nothing to this attack.", "Leave out {powers}.",
            power=lent[min(idle)].label, powers=Omit("powers"),
        )  # fmt: skip
    if not has(attempt, "armour", "said-armour"):
        raise Refused(
            "{name} has no armour class on the sheet.", "Give {ac}, here or with {change}.",
            name=victim.name, ac=Field("ac", "N"), change=Use("change_character", victim.name),
        )  # fmt: skip
    dice = _dice_typed(command)
    at_once = called_out(command) is not None
    if at_once and command.options.call:
        raise Refused(
            "Damage is called out with the answer.", "Leave out {damage}.", damage=Omit("damage")
        )
    call = replace(
        plans.call_of(occasion, [attempt]), victims=(victim.id,), weapon=weapon.name,
        ranged=weapon.ranged, magical=weapon.magical or command.magical,
        expression=dice or weapon.damage or "",
    )  # fmt: skip
    hide = victim.secret or plans.hides_target(occasion, has_one=True)
    return Plan(occasion, call, plans.throws_of(occasion, at_once), hide), victim


def _check_able(draft: Draft, who: Character, victim: Character, insist: bool) -> None:
    if who.id == victim.id:
        raise Refused(
            "{name} cannot be the target of their own attack.", "Use {damage}.",
            name=who.name, damage=Use("damage"),
        )  # fmt: skip
    if not insist:
        uses.check_not(draft, who, fights.OUT)
        uses.check_not(draft, victim, ("dead",))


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
    return dataclasses.replace(weapon, ranged=weapon.ranged or command.ranged)
