"""What every use of a power has: finding it, paying for it, and putting its effects on people."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from ledger.commands import counters
from ledger.commands.characters import as_known
from ledger.commands.draft import Draft
from ledger.commands.effects import circumstances, conditions
from ledger.commands.effects.lasting import Span
from ledger.commands.rolling.calls import introduce
from ledger.errors import Advice, Give, Omit, Refused, Use
from ledger.events import (
    CircumstanceAdded,
    Concentrated,
    ConditionAdded,
    Counted,
    Phrase,
    Power,
    PowerUsed,
)
from ledger.projections.characters import Character
from ledger.projections.circumstances import Circumstances
from ledger.reading import fights
from ledger.reading.powers import Usage, whose_turn
from ledger.rules.powers import cost
from ledger.words import key, listed, pick_word


def name_of(who: Character, typed: str) -> str:
    held = who.powers
    advice = Advice("They have {held}.", held=listed(held))
    if not held:
        advice = Advice(
            "Put it on their sheet with {change}.", change=Use("change_character", who.name)
        )
    return pick_word(typed, held, f"power of {who.name}'s called", advice)


def find(draft: Draft, who: Character, typed: str) -> PowerUsed:
    name = name_of(as_known(draft, who), typed)
    if name not in who.powers:
        raise Refused("{name} no longer has {power}.", name=who.name, power=name)
    if who.powers[name].always:
        raise Refused("{power} always holds, and needs no using.", power=name)
    return PowerUsed(who.id, name, who.sources["power", name])


def check_not(draft: Draft, who: Character, looks: Collection[str]) -> None:
    if (look := fights.health(draft.history, who).look) in looks:
        raise is_fallen(who, look)


def is_fallen(who: Character, look: str | None) -> Refused:
    return Refused(
        "{name} is {look}.", "Change that with {set_health}, or add {insist}.",
        name=who.name, look=look, insist=Give("insist"), set_health=Use("set_health", who.name),
    )  # fmt: skip


def warn_if_hidden(draft: Draft, who: Character, deed: str) -> None:
    if who.npc and who.id in fights.hidden(draft.history):
        warning = f"The players see this {deed}, but {who.name} is still hidden in the order."
        draft.warn(warning, "`turn unhide` shows them.")


def begin(
    draft: Draft, who: Character, used: PowerUsed, targets: Sequence[Character], secret: bool,
    spend: str | None = None, note: str = "",
) -> Usage:  # fmt: skip
    """Record that it is used, and pay for it."""
    if not secret:
        for named in (who, *targets):
            introduce(draft, [named])
            warn_if_hidden(draft, named, "power")
    used = replace(used, targets=tuple(dict.fromkeys(target.id for target in targets)))
    n = draft.add(used, secret=secret, note=note)
    power, held = who.powers[used.name], counters.counters_of(draft, who)
    costs = power.spends if spend is None else (_instead(spend, power, held), *power.spends[1:])
    for typed in costs:
        thing, count = cost(typed, held)
        if thing is None:
            raise Refused(
                "{name} has no {thing} to pay for {power}.", "See {holdings}.",
                name=who.name, thing=typed, power=used.name, holdings=Use("holdings", who.name),
            )  # fmt: skip
        counters.pay(draft, who, Counted(thing, count, who.id, power=n), secret)
    return Usage(n, used, power, secret, who.secret or draft.is_secret(used.written))


def _instead(spend: str, power: Power, held: Collection[str]) -> str:
    """As many of the other counter, unless it says how many."""
    thing, count = cost(spend, held)
    if thing is None or count > 1 or not power.spends or key(spend).endswith("1"):
        return spend
    _, usual = cost(power.spends[0], held)
    return f"{thing} {usual}" if usual > 1 else spend


def span_of(usage: Usage) -> Span:
    return Span(usage.power.rounds, usage.power.until, whose_turn(usage.used, usage.power))


def take_up(draft: Draft, usage: Usage) -> int:
    """The concentration that it needs, if it needs any."""
    used, power = usage.used, usage.power
    if not power.concentration:
        return 0
    sustains = bool(power.effects or power.conditions)
    event = Concentrated(used.character, used.name, power=usage.n, sustains=sustains)
    return draft.add(span_of(usage).given_to(event), secret=usage.secret)


def is_secret_on(usage: Usage, who: Character) -> bool:
    """Whoever bears another's sealed power in the open can feel what it does."""
    return usage.secret or (usage.sealed_power and (who.secret or who.id == usage.used.character))


def effect_of(
    usage: Usage, cast: Sequence[Character], phrases: Sequence[Phrase]
) -> CircumstanceAdded:
    bearers = tuple(who.id for who in cast)
    return CircumstanceAdded(usage.used.name, bearers, effects=tuple(phrases), power=usage.n)


def bestow(
    draft: Draft, usage: Usage, cast: Sequence[Character], concentration: int = 0, cause: int = 0
) -> None:
    """Its effects and its conditions, for as long as it says."""
    power, how_long = usage.power, span_of(usage)
    lasting = [phrase for phrase in power.effects if phrase.does != "halved"]
    for bearers in sharing(usage, cast) if lasting else ():
        event = how_long.given_to(effect_of(usage, bearers, lasting))
        event = replace(event, once=power.once, concentration=concentration, cause=cause)
        circumstances.warn_of_twins(draft, event)
        draft.add(event, secret=is_secret_on(usage, bearers[0]))
    inflict(draft, usage, cast, concentration, cause)


def sharing(usage: Usage, cast: Sequence[Character]) -> list[list[Character]]:
    """Those who bear it as one entry. What is used up, each has for themselves."""
    openly = [who for who in cast if not is_secret_on(usage, who)]
    secretly = [who for who in cast if is_secret_on(usage, who)]
    if usage.power.once:
        return [[who] for who in openly + secretly]
    return [some for some in (openly, secretly) if some]


def inflict(
    draft: Draft, usage: Usage, cast: Sequence[Character], concentration: int = 0, cause: int = 0
) -> None:
    for name in usage.power.conditions:
        for who in cast:
            event = ConditionAdded(
                who.id, name, cause=cause, concentration=concentration, power=usage.n
            )
            secret = usage.secret or (usage.sealed_power and who.secret)
            conditions.inflict(draft, who, span_of(usage).given_to(event), secret)


def for_an_attack(
    draft: Draft, who: Character, typed: Sequence[str], secret: bool
) -> Circumstances:
    """The effects of powers that are used for one attack alone."""
    lent: Circumstances = {}
    for used in dict.fromkeys(find(draft, who, name) for name in typed):
        power = who.powers[used.name]
        if power.rolls_dice or power.conditions or power.reaction or not power.effects:
            raise Refused(
                "{power} does more than bear on an attack.",
                "Leave out {powers}, and give it with {use}. Extra damage is written like "
                "'+2d8 radiant on damage'.",
                power=used.name, powers=Omit("powers"), use=Use("use"),
            )  # fmt: skip
        if power.lasts:
            draft.warn(f"{used.name} counts for this attack alone.", "To have it last, `use` it.")
        usage = begin(draft, who, used, (), secret)
        event = replace(effect_of(usage, [who], power.effects), passing=True)
        lent[draft.add(event, secret=is_secret_on(usage, who))] = event
    return lent
