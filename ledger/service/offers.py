"""The reactions that someone has, can pay for, and would be helped by just now."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import NamedTuple

from ledger import inputs
from ledger.events import AMOUNTS, HealthChanged, Phrase, Power, Turned
from ledger.kinds import kind_of
from ledger.projections.characters import Character
from ledger.projections.circumstances import names_of
from ledger.projections.rolls import Roll
from ledger.reading import fights, powers, state
from ledger.reading.history import History
from ledger.reports import log
from ledger.reports.effects import is_quick
from ledger.reports.items import RollItem
from ledger.requests import Amendment, Options
from ledger.rules.phrases import OF_DAMAGE
from ledger.service.actors import Actor
from ledger.service.rehearsals import rehearse

_OUTSIDE_A_FIGHT = 3
_OF_ATTACKS = frozenset({"attacks", "melee attacks", "ranged attacks"})
_SHIELDING = ("halved", "resist", "immune", "evasion")


@dataclass(frozen=True)
class Offer:
    character: str
    power: str
    roll: int
    targets: tuple[str, ...]
    """Whom it is used on, if not its user."""
    about: str
    """The roll, in a few words."""
    takes_dice: bool
    needs_a_face: bool

    @property
    def command(self) -> inputs.UsePower:
        return inputs.UsePower(self.character, self.power, self.targets, roll=self.roll)


class SecondTry(NamedTuple):
    character: str
    roll: int
    about: str


def answerable(history: History) -> list[RollItem]:
    """The latest rolls that a reaction could bear on, newest first."""
    since = 0 if history.view == "gm" else powers.answerable_since(history) - 1
    told = (log.one(history, roll.n) for roll in _lately(history, since, powers.ANSWERABLE // 2))
    return [item for item in told if isinstance(item, RollItem)]


def _lately(history: History, since: int, count: int) -> list[Roll]:
    numbers = powers.latest_calls(history, since, count)
    return [
        roll
        for roll in reversed(state.standing_rolls(history, numbers))
        if roll.status != "waiting" and not roll.overrulings
        if kind_of(roll.called).dice == "rules" or kind_of(roll.called).moves == "damage"
    ]


def offers(history: History, actor: Actor, cast: Collection[int]) -> list[Offer]:
    sheets = state.sheets(history, cast).values()
    ready = [who for who in sheets if any(map(is_quick, who.powers.values()))]
    rolls = _fresh(history) if ready else []
    found: dict[object, Offer] = {}
    for roll in rolls:
        for who in ready:
            for offer in _of(history, actor, who, roll):
                # What lasts is offered for the earliest hit alone, and holds against the rest.
                lasts = who.powers[offer.power].defences
                found[who.id, offer.power, 0 if lasts else roll.n] = offer
    return list(found.values())


def second_tries(history: History, actor: Actor, cast: Collection[int]) -> list[SecondTry]:
    """For the latest failure of each who is inspired, where that gives a reroll."""
    if state.rulebook(history).settings.get("inspiration") != "reroll":
        return []
    inspired = [who for who in state.sheets(history, cast).values() if who.inspiration]
    found: dict[int, SecondTry] = {}
    for roll in _fresh(history) if inspired else ():
        for who in (who for who in inspired if roll.outcome(who.id) == "failure"):
            command = inputs.Amend(roll.n, Amendment(character=who.name, inspiration=True))
            if who.id not in found and not rehearse(history, actor, command).refusal:
                found[who.id] = SecondTry(who.name, roll.n, _about(history, roll, who))
    return list(found.values())


def _fresh(history: History) -> list[Roll]:
    """In a fight, this turn's rolls and the last's, since play does not wait for a reaction."""
    since = powers.answerable_since(history) - 1
    if not fights.fight(history):
        return _lately(history, since, _OUTSIDE_A_FIGHT)
    # The players' turns, so that a hidden creature's does not tell on it by ending an offer.
    turns = pairwise(fights.turns_backwards(history.public()))
    begun = (n for (n, now), (_, was) in turns if _is_a_new_turn(was, now))
    last_turn = next(islice(begun, 1, None), since)
    return _lately(history, max(since, last_turn), powers.ANSWERABLE)


def _is_a_new_turn(was: Turned, now: Turned) -> bool:
    return (was.rolls[:1], was.round, was.current) != (now.rolls[:1], now.round, now.current)


def _of(history: History, actor: Actor, who: Character, roll: Roll) -> Iterator[Offer]:
    borne = {each.label for each in state.in_force(history, [who.id]).values()}
    for name, power in who.powers.items():
        if not is_quick(power) or (power.lasts and name in borne):
            continue
        if _only_shields(power) and not _is_hurt(history, who.id, roll):
            continue
        targets: tuple[str, ...] = ()
        if not _helps(power, who.id, roll):
            targets = _hindered(history, power, who, roll)
            if not targets:
                continue
        needs_a_face = power.reaction == "replace the d20"
        any_face = Options(dice=[10] if needs_a_face else None)
        command = inputs.UsePower(who.name, name, targets, roll=roll.n, options=any_face)
        if not rehearse(history, actor, command).refusal:
            throws = power.reaction.startswith("reroll") or _adds_dice_now(history, power, roll)
            yield Offer(
                character=who.name,
                power=name,
                roll=roll.n,
                targets=targets,
                about=_about(history, roll, who),
                takes_dice=throws or needs_a_face,
                needs_a_face=needs_a_face,
            )


def _adds_dice_now(history: History, power: Power, roll: Roll) -> bool:
    """Those for damage that is still owed are thrown with the rest of it."""
    return any(
        set(phrase.on).isdisjoint(OF_DAMAGE) or powers.answered(history, roll.n).damage
        for phrase in power.effects
        if phrase.sides
    )


def _only_shields(power: Power) -> bool:
    return not power.reaction and all(phrase.does in _SHIELDING for phrase in power.effects)


def _is_hurt(history: History, who: int, roll: Roll) -> bool:
    """Or is about to be, by a hit whose damage is still to come."""
    since = (entry.event for entry in history.about([roll.n]).live)
    wounds = (each for each in since if isinstance(each, HealthChanged))
    theirs = [wound.amount for wound in wounds if wound.character == who]
    return any(theirs) if theirs else roll.is_hit


def _hindered(history: History, power: Power, who: Character, roll: Roll) -> tuple[str, ...]:
    """The attacker, if the power could spoil their hit on someone of this one's side."""
    spoils = power.reaction == "replace the d20" and who.id in roll.called.victims
    spoils |= not (power.once or power.lasts) and any(
        _lowers(phrase) and _OF_ATTACKS.intersection(phrase.on) for phrase in power.effects
    )
    if not (spoils and roll.is_hit):
        return ()
    return tuple(each.name for each in state.rollers(history, roll) if each.foe != who.foe)


def _about(history: History, roll: Roll, who: Character) -> str:
    item = log.one(history, roll.n)
    people = item.results if isinstance(item, RollItem) else []
    person = next((person for person in people if person.character == who.name), people[0])
    verdict = kind_of(roll.called).word(person.outcome or "")
    return ", ".join(filter(None, [f"{person.name}'s {person.test}", verdict]))


def _helps(power: Power, who: int, roll: Roll) -> bool:
    call, kind = roll.called, kind_of(roll.called)
    if who in call.victims and kind.moves:
        return any(phrase.does in _SHIELDING for phrase in power.effects)
    if who in call.victims:
        return roll.is_hit and any(map(_wards_off, power.effects))
    own = next((attempt for attempt in call.attempts if attempt.character == who), None)
    if own is None or kind.moves or kind.against == "order":
        return False
    if roll.outcome(who) == "success":
        return bool(call.weapon) and _adds_to(power, OF_DAMAGE)
    if power.reaction:
        # Legendary resistance is the one thing that simply succeeds, and it is for saves.
        suits = power.reaction != "succeed" or kind.uses == "save"
        return suits and roll.outcome(who) == "failure"
    return _adds_to(power, _OF_ATTACKS if call.weapon else names_of(kind, own.ability, own.skill))


def _adds_to(power: Power, names: Collection[str]) -> bool:
    """What is for one roll to come, such as a bard's inspiration, is given beforehand."""
    return not (power.once or power.lasts) and any(
        _raises(phrase) and not set(names).isdisjoint(phrase.on) for phrase in power.effects
    )


def _raises(phrase: Phrase) -> bool:
    return phrase.does == "advantage" or (phrase.does in AMOUNTS and phrase.value > 0)


def _lowers(phrase: Phrase) -> bool:
    return phrase.does in ("disadvantage", "failure") or phrase.value < 0


def _wards_off(phrase: Phrase) -> bool:
    if any(name.endswith("attacks against") for name in phrase.on):
        return _lowers(phrase)
    return phrase.does in _SHIELDING or ("ac" in phrase.on and phrase.value > 0)
