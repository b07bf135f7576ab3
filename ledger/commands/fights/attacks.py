"""Attacks and death saves."""

from collections.abc import Sequence

from msgspec.structs import replace

from ledger import inputs
from ledger.commands.characters import active, as_known
from ledger.commands.draft import Draft, decide
from ledger.commands.rolling import attempts, plans
from ledger.commands.rolling.attempts import Scene, Way
from ledger.commands.rolling.calls import introduce, place
from ledger.commands.rolling.plans import Plan
from ledger.dice import damage
from ledger.errors import Field, Give, Omit, Refused
from ledger.events import Attempt, Called, Term
from ledger.projections.characters import Character
from ledger.reading import fights, names, state
from ledger.requests import Options
from ledger.rules.arms import Weapon, weapons
from ledger.rules.system import Strike, has
from ledger.words import MAX_BONUS, listed, phrase, pick, starting, within


@decide.register
def attack(command: inputs.Attack, draft: Draft) -> int:
    planned, victim = plan(command, draft)
    if not command.options.secret:
        introduce(draft, [victim])
    return place(planned)


def plan(command: inputs.Attack, draft: Draft) -> tuple[Plan, Character]:
    who, victim = (names.only(active(draft, [it]), it) for it in (command.name, command.target))
    scene = _scene(draft, "attack", [who], command.options)
    _check_able(draft, who, victim, command.options.insist)
    if draft.seat:
        command = replace(command, attack=_weapon(as_known(draft, who), command).name)
    weapon = _weapon(who, command)
    strike = Strike(weapon.name, weapon.ranged, victim)
    attempt, own = attempts.attempt(scene, Way(who, "", strike=strike)), []
    if command.bonus is not None:
        own.append(Term("proficiency", weapon.name, weapon.bonus))
    if command.ac is not None:
        own.append(attempts.said_armour(command.ac))
    attempt = replace(attempt, terms=(*own, *attempt.terms))
    if not has(attempt, "armour", "said-armour"):
        raise Refused(
            "{name} has no armour class on the sheet.", "Give {ac}, here or with `character set`.",
            name=victim.name, ac=Field("ac", "N"),
        )  # fmt: skip
    expression, draft.damage = weapon.damage or "", command.damage
    if isinstance(command.damage, str) and "d" in damage.typed(command.damage).partition(" ")[0]:
        expression, draft.damage = damage.typed(command.damage), None
    if draft.damage is not None and command.options.call:
        raise Refused("Damage is called out with the answer.", "Leave out {it}.", it=Omit("damage"))
    call = replace(
        _call(scene, [attempt]), victims=(victim.id,), weapon=weapon.name, ranged=weapon.ranged,
        expression=expression,
    )  # fmt: skip
    hide = victim.secret or plans.hides_target(scene, True)
    return Plan(scene, call, plans.throws_of(scene), hide), victim


def _scene(draft: Draft, kind: str, cast: Sequence[Character], options: Options) -> Scene:
    book = state.rulebook(draft.history)
    plans.check_options(book, book.kind(kind), options)
    in_force = state.in_force(draft.history, [who.id for who in cast])
    return Scene(draft, book, book.kind(kind), cast, in_force, options)


def _call(scene: Scene, made: Sequence[Attempt]) -> Called:
    return Called(
        scene.kind.name,
        scene.book.system.id,
        tuple(made),
        session=state.current_session(scene.draft.history),
        settings=scene.book.house_rules,
        no_critical=scene.options.no_critical,
    )


def _check_able(draft: Draft, who: Character, victim: Character, insist: bool) -> None:
    if who.id == victim.id:
        raise Refused(f"{who.name} cannot be the target of their own attack. Use `damage`.")
    for it, unable in ((who, ("dead", "dying", "down", "stable")), (victim, ("dead",))):
        if (word := fights.health(draft.history, it).word) in unable and not insist:
            raise Refused(
                "{name} is {word}.", "Change that with `health`, or add {insist}.",
                name=it.name, word=word, insist=Give("insist"),
            )  # fmt: skip


def _weapon(who: Character, command: inputs.Attack) -> Weapon:
    held, typed = weapons(who), command.attack
    if command.bonus is not None:
        if typed and starting(typed, held) == [typed.lower()]:
            raise Refused(
                "{it} is on the sheet, with its bonus.",
                "Leave out {bonus}, and use {mods} for more.",
                it=typed, bonus=Omit("bonus"), mods=Field("mods"),
            )  # fmt: skip
        bonus = within(command.bonus, -MAX_BONUS, MAX_BONUS, "A bonus")
        return Weapon(phrase(typed or "an attack", "attack").lower(), bonus, None, command.ranged)
    if not held:
        raise Refused(
            "{name} has no attack on the sheet.", "Give {bonus}, or add one with `character set`.",
            name=who.name, bonus=Field("bonus", "N"),
        )  # fmt: skip
    if typed is None and len(held) > 1:
        raise Refused(f"Say which attack: {listed(held, 'or')}.")
    weapon = pick(typed or next(iter(held)), held, f"attack of {who.name}'s called")
    # A dagger may be thrown.
    return Weapon(weapon.name, weapon.bonus, weapon.damage, weapon.ranged or command.ranged)


@decide.register
def death_save(command: inputs.DeathSave, draft: Draft) -> int:
    cast = active(draft, [command.name])
    scene, made = _scene(draft, "death-save", cast, command.options), []
    for who in cast:
        health = fights.health(draft.history, who)
        if health.word != "dying":
            raise Refused(
                f"{who.name} is {health.word or 'not dying'}, and only the dying make death saves."
            )
        attempt = attempts.attempt(scene, Way(who, ""))
        dying = Term.coded("dying", "dying", sources=(health.downed,) if health.downed else ())
        made.append(replace(attempt, terms=(*attempt.terms, dying)))
    return place(Plan(scene, _call(scene, made), plans.throws_of(scene), False))
