"""`use`: all that a power does, as one command."""

import dataclasses
from collections.abc import Sequence

from msgspec.structs import replace

from ledger import inputs, kinds
from ledger.commands.characters import active
from ledger.commands.draft import Draft, decide
from ledger.commands.fights import amounts, series, turns
from ledger.commands.powers import reactions, uses
from ledger.commands.rolling import plans
from ledger.commands.rolling.calls import place
from ledger.commands.rolling.saved import Saved
from ledger.dice import damage
from ledger.errors import Field, Omit, Refused
from ledger.events import Power, PowerUsed
from ledger.projections.characters import Character
from ledger.reading import fights, names, state
from ledger.reading.powers import Usage
from ledger.requests import Options
from ledger.words import whole_number

_OF_ANY = frozenset({"secret", "note", "insist"})


@decide.register
def use(command: inputs.UsePower, draft: Draft) -> int:
    cast = active(draft, [command.name])
    if len(cast) > 1 and all(who.npc for who in cast):
        n = _by_a_band(draft, command, cast)
    else:
        n = _by_one(draft, command, names.only(cast, command.name))
    if command.then_next:
        turns.pass_the_turn(draft)
    return n


def _by_one(draft: Draft, command: inputs.UsePower, who: Character) -> int:
    used, options = uses.find(draft, who, command.power), command.options
    _check_options(command, used, who.powers[used.name])
    if command.roll is not None:
        return reactions.react(draft, command, who, used)
    check_able(draft, who, options)
    targets = _targets(draft, command, who, used)
    usage = uses.begin(draft, who, used, targets, options.secret, command.spend, options.note)
    _carry_out(draft, command, usage, who, targets)
    return usage.n


def _by_a_band(draft: Draft, command: inputs.UsePower, band: list[Character]) -> int:
    """Each who can makes all its attacks at one target, and the targets take them in turn."""
    options = command.options
    cast = series.those_able(draft, band, options.insist)
    found = [(who, uses.find(draft, who, command.power)) for who in cast]
    for who, used in found:
        power = who.powers[used.name]
        if not power.attacks or power.concentration:
            names.only(band, command.name)  # It refuses: a band only attacks as one.
        _check_options(command, used, power)
        check_able(draft, who, options)
    targets = series.shared_out(_targets(draft, command, *found[0]), len(cast))
    count = sum(len(who.powers[used.name].attacks) for who, used in found)
    swings = _series(draft, command, cast, count)
    made: list[int] = []
    for (who, used), target in zip(found, targets, strict=True):
        n, note = 0, "" if made else options.note
        if not swings.spares(target):
            n = uses.begin(draft, who, used, [target], options.secret, command.spend, note).n
        made.append(n)
        draft.unfinished = n
        for weapon in who.powers[used.name].attacks:
            swings.attack(who, weapon, target, n)
        draft.unfinished = 0
    swings.finish()
    return made[0]


def _series(
    draft: Draft, command: inputs.UsePower, cast: Sequence[Character], count: int
) -> series.Series:
    options = dataclasses.replace(command.options, note="")
    pattern = inputs.Attack(None, "", options=options, damage=command.damage)
    return series.Series(draft, pattern, cast, count)


def check_able(draft: Draft, who: Character, options: Options) -> None:
    if not options.insist:
        uses.check_not(draft, who, fights.OUT)
        if reasons := state.unable(draft.history, who):
            raise plans.cannot_act(who, reasons[0])


def _check_options(command: inputs.UsePower, used: PowerUsed, power: Power) -> None:
    """What is for its rolls is checked as each is made."""
    if command.roll is None and (power.reaction or power.halves):
        raise Refused(
            "{power} answers a roll.", "Say which with {roll}.",
            power=used.name, roll=Field("roll", "last"),
        )  # fmt: skip
    takes = _OF_ANY | ({"dice", "total", "natural"} if command.roll is not None else set())
    given = [name for name in plans.given_in(command.options) if name not in takes]
    if command.roll is None and power.rolls_dice:
        given = []
    if command.damage is not None and command.roll is not None:
        raise Refused(
            "A reaction takes its own dice, not an amount.",
            "Give their faces as {dice}, in place of {damage}.",
            dice=Field("dice", "N"), damage=Omit("damage"),
        )  # fmt: skip
    if command.damage is not None and not (power.damage or power.healing or power.attacks):
        given.append("damage")
    if command.roll is not None and power.rolls_dice:
        given.append("roll")
    if given:
        raise Refused(
            "{option} has no meaning for {power}.", "Leave it out.",
            option=Omit(given[0]), power=used.name,
        )  # fmt: skip


def _targets(
    draft: Draft, command: inputs.UsePower, who: Character, used: PowerUsed
) -> list[Character]:
    power = who.powers[used.name]
    if not command.targets and (power.attacks or power.save or power.damage):
        raise Refused(
            "{power} needs a target.", "Say whom with {targets}.",
            power=used.name, targets=Field("targets", "NAME"),
        )  # fmt: skip
    if not command.targets:
        return [who]
    if power.attacks:
        return names.in_turn(draft.history, command.targets)
    found = active(draft, command.targets)
    if power.healing and not command.options.insist:
        for target in found:
            uses.check_not(draft, target, ("dead",))
    return found


def _carry_out(
    draft: Draft,
    command: inputs.UsePower,
    usage: Usage,
    who: Character,
    targets: Sequence[Character],
) -> None:
    """Its rolls come first, so that nothing that it brings bears on them."""
    power, options = usage.power, dataclasses.replace(command.options, note="")
    save = 0
    if power.save:
        save = _save(draft, usage, targets, options)
        options = Options(secret=options.secret, call=bool(draft.seat))
    if power.damage or power.healing:
        _amount(draft, usage, who, targets, options, command.damage, save)
    held = uses.take_up(draft, usage)
    if power.attacks:
        _attacks(draft, command, usage, who, targets)
    elif not power.save:
        uses.bestow(draft, usage, targets, held)
        _warn_if_for_ever(draft, usage)


def _attacks(
    draft: Draft, command: inputs.UsePower, usage: Usage, who: Character,
    targets: Sequence[Character],
) -> None:  # fmt: skip
    draft.unfinished = usage.n
    if usage.power.concentration:  # What they held before is over by the first attack.
        draft.settle(draft)
    weapons = usage.power.attacks
    swings = _series(draft, command, [who], len(weapons))
    for weapon, target in zip(weapons, series.shared_out(targets, len(weapons)), strict=True):
        swings.attack(who, weapon, target, usage.n)
    swings.finish()
    draft.unfinished = 0


def _warn_if_for_ever(draft: Draft, usage: Usage) -> None:
    if usage.power.effects and not (usage.power.lasts or usage.power.once):
        draft.warn(
            f"{usage.used.name} does not say how long it lasts, so it lasts until it is ended.",
            "If it was for one roll, `undo`, and use it in answer to that roll, or with an attack.",
        )


def _save(draft: Draft, usage: Usage, targets: Sequence[Character], options: Options) -> int:
    assert usage.power.save is not None
    if options.dc is not None or options.task is not None:
        option = Omit("task" if options.dc is None else "dc")
        raise Refused("The power says what its save is.", "Leave out {option}.", option=option)
    hide = options.hide_ruling or (usage.sealed_power and not options.show_ruling)
    options = dataclasses.replace(options, dc=usage.power.save.dc, hide_ruling=hide, insist=False)
    parties = [(who.name, usage.power.save.ability) for who in targets]
    planned = plans.plan(draft, inputs.Call("save", parties, options))
    return place(planned.with_call(power=usage.n, label=usage.used.name))


def _amount(
    draft: Draft, usage: Usage, who: Character, targets: Sequence[Character], options: Options,
    said: int | str | None, save: int,
) -> None:  # fmt: skip
    """A number is the total of the power's own dice. Other dice stand in for them."""
    power, total = usage.power, None if said is None else whole_number(said)
    expression, options = power.damage or power.healing, dataclasses.replace(options, insist=False)
    if total is not None and options.total is not None:
        raise Refused("The amount is given twice.", "Leave out {total}.", total=Omit("total"))
    if total is not None:
        options = dataclasses.replace(options, total=total, call=False)
    elif said is not None:
        expression = _typed_like(damage.typed(str(said)), expression)
    if not damage.has_dice(expression):
        options = dataclasses.replace(options, call=False)
    dice = Saved(who, expression, usage.sealed_power, usage.used.name)
    kind = kinds.DAMAGE if power.damage else kinds.HEAL
    planned = amounts.plan(draft, kind, dice, [target.id for target in targets], options)
    call = replace(planned.call, power=usage.n, temporary=power.temporary, half_for=save)
    if power.damage:  # Defences against what is not magical are against weapons.
        call = replace(call, magical=True, spares=bool(power.save and not power.save.half))
    place(dataclasses.replace(planned, call=call))


def _typed_like(said: str, own: str) -> str:
    """Ten dice for a fireball's eight are still fire."""
    first, parts = damage.parts(own)[0], damage.parts(said)
    return f"{said} {first.type}".strip() if len(parts) == 1 and not parts[0].type else said
