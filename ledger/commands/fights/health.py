"""Damage, healing, and the GM's word on someone's health."""

import dataclasses
from collections.abc import Sequence

from ledger import inputs
from ledger.commands.characters import active, one_active
from ledger.commands.draft import Draft, decide
from ledger.commands.fights import amounts, hits, wounds
from ledger.commands.rolling import saved
from ledger.commands.rolling.calls import place
from ledger.commands.rolling.plans import Plan
from ledger.dice import damage
from ledger.errors import Advice, Field, Omit, Refused, Use, fields, uses
from ledger.events import Change, HealthChanged
from ledger.kinds import DAMAGE, HEAL, Kind, kind_of
from ledger.projections.characters import THE_GM, Character
from ledger.reading import fights, state
from ledger.reading.linked import Linked
from ledger.reading.seen import seen
from ledger.requests import Id, Options
from ledger.words import changed, pick, within

_FATES: dict[str, Change] = {"stable": "stable", "dead": "dead"}


@decide.register
def hurt(command: inputs.Damage, draft: Draft) -> int:
    if command.hit is not None or not command.names:
        return _pay(command, draft)
    if command.amount is None:
        raise Refused(
            "Give who takes it and how much, or else {hit} for what a hit owes.", **fields("hit")
        )
    victims = active(draft, command.names)
    if command.half_for is None and len(victims) == 1:
        hits.warn_of_paying_twice(draft, victims[0])
    dice = _dice(draft, command.amount, command.character)
    planned = _plan(draft, DAMAGE, dice, victims, command.options)
    if command.half_for is not None:
        planned = planned.with_call(half_for=_save(draft, command.half_for, victims))
    return _place(draft, planned.with_call(magical=command.magical), victims)


def _pay(command: inputs.Damage, draft: Draft) -> int:
    if command.half_for is not None or command.character is not None or command.magical:
        raise Refused(
            "A hit's damage is the attacker's, is magical if the attack is, and has no save.",
            "For other damage, say who takes it and how much.",
        )
    attack = hits.owing(draft, command.hit)
    named = active(draft, command.names) if command.names else []
    if any(who.id not in attack.called.victims for who in named):
        raise Refused("#{n} hit someone else.", "See {owed}.", n=attack.n, **uses("owed"))
    return hits.pay(draft, attack, command.amount, command.options)


@decide.register
def heal(command: inputs.Heal, draft: Draft) -> int:
    victims = active(draft, command.names)
    for who in victims:
        if fights.health(draft.history, who).look == "dead":
            raise Refused(
                "{name} is dead.", "To bring them back, use {set_health}.",
                name=who.name, set_health=Use("set_health", who.name),
            )  # fmt: skip
    dice = _dice(draft, command.amount, command.character)
    planned = _plan(draft, HEAL, dice, victims, command.options)
    return _place(draft, planned.with_call(temporary=command.temporary), victims)


def _dice(draft: Draft, amount: int | str, name: str | None) -> saved.Saved:
    roller = THE_GM if name is None else one_active(draft, name)
    found = saved.find(draft.history, str(amount), roller)
    return found or saved.Saved(roller, damage.typed(str(amount)), False)


def _plan(
    draft: Draft, kind: Kind, dice: saved.Saved, victims: Sequence[Character], options: Options
) -> Plan:
    """A public roll does not name a victim whom the players know nothing of just now."""
    in_view = [who.id for who in victims if fights.in_view(draft.history, who)]
    if not in_view:
        options = dataclasses.replace(options, secret=True)
    named = [who.id for who in victims] if options.secret else in_view
    if len(named) < len(victims) and options.call:
        raise Refused("A call cannot keep a victim secret.", "Leave out {call}.", call=Omit("call"))
    return amounts.plan(draft, kind, dice, named, options)


def _place(draft: Draft, planned: Plan, victims: Sequence[Character]) -> int:
    n = place(planned)
    # Nothing else records the unnamed, so their wounds cannot be left to the aftermath.
    if unnamed := [who.id for who in victims if who.id not in planned.call.victims]:
        save = draft.history.about([planned.call.half_for]).entries.values()
        linked = Linked(draft.before, draft.history, seen([*save, *draft.entries], "gm"))
        wounds.deal(draft, linked, linked.rolls[n], unnamed)
    return n


def _save(draft: Draft, which: Id, victims: Sequence[Character]) -> int:
    save = state.roll(draft.history, which)
    if kind_of(save.called).uses != "save":
        raise Refused("#{n} is not a saving throw.", "Find it in {log}.", n=save.n, **uses("log"))
    if save.status == "waiting":
        raise Refused(
            "#{n} is still waiting for dice.", "Use {answer} first.",
            n=save.n, answer=Use("answer", save.n),
        )  # fmt: skip
    rolled = {attempt.character for attempt in save.called.attempts}
    for who in (who for who in victims if who.id not in rolled):
        draft.warn(f"{who.name} had no part in #{save.n}, and takes it all.")
    return save.n


@decide.register
def set_health(command: inputs.SetHealth, draft: Draft) -> int:
    rules = state.rulebook(draft.history).system.id
    first = draft.next
    for who in active(draft, [command.name]):
        change, amount = _change(draft, who, command.to)
        event = HealthChanged(who.id, change, amount, rules=rules)
        draft.add(event, secret=who.secret, note=command.note)
    return first


def _change(draft: Draft, who: Character, to: int | str) -> tuple[Change, int]:
    if isinstance(to, str) and to[:1].isalpha():
        return pick(to, _FATES, "state of health", Advice("Use a number, stable or dead.")), 0
    health = fights.health(draft.history, who)
    if health.maximum is None:
        raise Refused(
            "{name} has no hit points on the sheet.", "Use {change} with {hp}.",
            name=who.name, change=Use("change_character", who.name), hp=Field("hp"),
        )  # fmt: skip
    hp = changed(to, health.hp, Field("hp"))
    return "set", within(hp, 0, health.maximum, f"{who.name}'s hit points")
