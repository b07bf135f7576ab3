"""Damage, healing, and the GM's word on someone's health."""

import dataclasses
from collections.abc import Sequence
from itertools import islice

from msgspec.structs import replace

from ledger import inputs
from ledger.commands.characters import active
from ledger.commands.draft import Draft, decide
from ledger.commands.rolling import plans, saved
from ledger.commands.rolling.attempts import Scene, declared
from ledger.commands.rolling.calls import place
from ledger.commands.rolling.plans import Plan
from ledger.dice import damage
from ledger.dice.hand import Throw
from ledger.errors import Field, Omit, Refused, fields
from ledger.events import Attempt, Called, Change, HealthChanged
from ledger.kinds import DAMAGE, HEAL, Kind, kind_of
from ledger.projections.characters import THE_GM, Character
from ledger.projections.rolls import Roll
from ledger.reading import fights, names, state, topics
from ledger.reading.consequences import is_critical, is_hit
from ledger.requests import Id, Options
from ledger.words import changed, pick, within

_RECENT_ATTACKS = 30
_FATES: dict[str, Change] = {"stable": "stable", "dead": "dead"}


@decide.register
def hurt(command: inputs.Damage, draft: Draft) -> int:
    if not command.names:
        if command.half_for is not None or command.character is not None:
            raise Refused("Say who takes it, and how much.")
        return settle(draft, _owing(draft, command.hit), command.amount, command.options)
    if command.amount is None or command.hit is not None:
        raise Refused(
            "Give who takes it and how much, or else {hit} for what a hit owes.", **fields("hit")
        )
    victims = active(draft, command.names)
    planned = _plan(draft, DAMAGE, victims, command.amount, command.character, command.options)
    if command.half_for is not None:
        save = _save(draft, command.half_for, victims)
        planned = dataclasses.replace(planned, call=replace(planned.call, half_for=save.n))
    return place(planned)


@decide.register
def heal(command: inputs.Heal, draft: Draft) -> int:
    victims = active(draft, command.names)
    for who in victims:
        if fights.health(draft.history, who).word == "dead":
            raise Refused(f"{who.name} is dead.", f"To bring them back, use `health {who.name} 1`.")
    planned = _plan(draft, HEAL, victims, command.amount, command.character, command.options)
    return place(
        dataclasses.replace(planned, call=replace(planned.call, temporary=command.temporary))
    )


def _plan(
    draft: Draft,
    kind: Kind,
    victims: Sequence[Character],
    amount: int | str,
    name: str | None,
    options: Options,
) -> Plan:
    roller = THE_GM if name is None else names.only(active(draft, [name]), name)
    found = saved.find(draft.history, str(amount), roller)
    roller, expression, veiled = found or (roller, damage.typed(str(amount)), False)
    if not any(who.known for who in victims):
        options = dataclasses.replace(options, secret=True)
    elif not options.secret:
        draft.unnamed = [who.id for who in victims if not who.known]
    if draft.unnamed and options.call:
        raise Refused("A call cannot keep a victim secret.", "Leave out {it}.", it=Omit("call"))
    named = tuple(who.id for who in victims if who.id not in draft.unnamed)
    return _planned(draft, kind, roller, expression, named, options, veiled)


def _planned(
    draft: Draft,
    kind: Kind,
    roller: Character,
    expression: str,
    victims: tuple[int, ...],
    options: Options,
    veiled: bool,
) -> Plan:
    book = state.rulebook(draft.history)
    plans.check_options(book, kind, options)
    plans.check_callable(options, [roller])
    veiled = veiled and not options.secret
    scene = Scene(
        draft,
        book,
        kind,
        [roller],
        {},
        dataclasses.replace(options, secret=True) if veiled else options,
    )
    call = Called(
        kind.name, book.system.id, (Attempt(roller.id, terms=tuple(declared(scene, roller))),),
        session=state.current_session(draft.history), expression=expression, victims=victims,
        veiled=veiled,
    )  # fmt: skip
    return Plan(scene, call, plans.throws_of(scene), False)


def settle(
    draft: Draft, attack: Roll, said: int | str | None, options: Options, throw: Throw | None = None
) -> int:
    """Roll a hit's damage, or take what was `said` of it."""
    call, expression = attack.call(), attack.call().expression
    attacker = call.attempts[0].character
    roller = state.sheets(draft.history, [attacker]).get(attacker)
    if roller is None:
        raise Refused(f"Whoever made #{attack.n} has been voided. Use `void {attack.n}`.")
    if said is not None and str(said).strip().isdecimal():
        options = dataclasses.replace(options, total=int(str(said).strip()[:9]))
    elif said is not None:
        expression = damage.typed(str(said))
    if not expression and not isinstance(options.total, int):
        raise Refused(
            "#{n} has no damage dice.",
            "Give the damage as {total}.",
            n=attack.n,
            total=Field("total", "N"),
        )
    if not expression:
        expression, options = (
            damage.typed(str(options.total)),
            dataclasses.replace(options, total=None),
        )
    settings = {k: v for k, v in call.settings.items() if k == "critical-damage"}
    critical = bool(settings) and is_critical(attack)
    veiled = roller.secret or bool(call.expression and not attack.called.expression)
    planned = _planned(
        draft, DAMAGE, roller, damage.twice_the_dice(expression) if critical else expression,
        call.victims, dataclasses.replace(options, secret=options.secret or attack.secret), veiled,
    )  # fmt: skip
    made = replace(planned.call, cause=attack.n, critical=critical, settings=settings)
    return place(Plan(planned.scene, made, {roller.id: throw} if throw else planned.throws, False))


def _owing(draft: Draft, which: Id | None) -> Roll:
    history = draft.history
    if which is None:
        recent = (it for it in history.backwards(topics.ATTACKS) if isinstance(it.event, Called))
        made = (state.roll(history, it.n) for it in islice(recent, _RECENT_ATTACKS))
        which = next((it.n for it in made if is_hit(it)), None)
    if which is None:
        raise Refused("No hit owes damage.", "Say who takes it, and how much.")
    attack = state.roll(history, which)
    if kind_of(attack.called).uses != "attack" or not is_hit(attack):
        raise Refused(f"#{attack.n} is not a hit, so it owes no damage.")
    for entry in history.about([attack.n]).live:
        if isinstance(entry.event, Called) and entry.event.cause == attack.n:
            raise Refused(
                "#{n} has its damage already, at #{done}.",
                "`amend {done}` changes it, and {hit} names an earlier hit.",
                n=attack.n, done=entry.n, hit=Field("hit", "ID"),
            )  # fmt: skip
    return attack


def _save(draft: Draft, which: Id, victims: Sequence[Character]) -> Roll:
    save = state.roll(draft.history, which)
    if kind_of(save.called).uses != "save":
        raise Refused(f"#{save.n} is not a saving throw. Find its id with `log`.")
    if save.status == "waiting":
        raise Refused(f"#{save.n} is still waiting for dice. Use `answer` first.")
    for who in (
        who for who in victims if who.id not in (it.character for it in save.called.attempts)
    ):
        draft.warnings.append(f"{who.name} had no part in #{save.n}, and takes it all.")
    return save


@decide.register
def set_health(command: inputs.SetHealth, draft: Draft) -> int:
    found = []
    for who in active(draft, [command.name]):
        health, to = fights.health(draft.history, who), command.to
        if isinstance(to, str) and to[:1].isalpha():
            event = HealthChanged(
                who.id, pick(to, _FATES, "state of health", "Use a number, stable or dead.")
            )
        elif health.maximum is None:
            raise Refused(
                "{name} has no hit points on the sheet.",
                "Use `character set` with {hp}.",
                name=who.name,
                hp=Field("hp"),
            )
        else:
            hp = changed(to, health.hp, Field("hp"))
            event = HealthChanged(
                who.id, "set", within(hp, 0, health.maximum, f"{who.name}'s hit points")
            )
        found.append((event, who.secret))
    return draft.add_all(found, command.note)
