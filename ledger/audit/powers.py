"""Checking that a power was there to use, was paid for, and did no more than it says.

A sealed sheet's power cannot be read, but it is still held to what any power could do.
"""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass

from ledger.audit import reactions
from ledger.audit.findings import Fault
from ledger.audit.known import Known
from ledger.events import (
    MAX_HP,
    NOBODY,
    Amended,
    Borne,
    Called,
    CircumstanceAdded,
    Concentrated,
    ConditionAdded,
    Counted,
    Entry,
    Event,
    HealthChanged,
    Lasting,
    Phrase,
    Power,
    PowerUsed,
    Sealed,
)
from ledger.kinds import kind_of
from ledger.projections.rolls import Roll, rolls
from ledger.reading import powers, state
from ledger.reading.history import History


@dataclass(frozen=True)
class Uses:
    """Of one command. `known` is how things stood before it, and `after` the history with it."""

    command: Sequence[Entry]
    known: Known
    after: History
    unopened: Set[int]

    def faults(self) -> Iterator[Fault]:
        for entry in self.command:
            event, n = entry.event, entry.event.part_of()
            if type(event) is PowerUsed:
                yield from ((entry.n, fault) for fault in self._of_use(entry, event))
            elif n and n not in self.unopened:
                yield from ((entry.n, fault) for fault in self._of_part(entry, n))
            elif not n and type(event) is CircumstanceAdded and (event.roll or event.passing):
                yield entry.n, "only a power can be brought to bear on one roll"

    def _event(self, n: int) -> Event | None:
        return next((entry.event for entry in self.after.fetch([n])), None)

    def _of_use(self, entry: Entry, used: PowerUsed) -> Iterator[str]:
        if not used.written < used.cmd or used.roll >= used.cmd:
            yield "it refers to an entry that does not come before it"
        elif used.roll and used.roll not in self.unopened:
            answered = state.standing_rolls(self.after, [used.roll])
            if not answered:
                yield f"it answers #{used.roll}, where no roll stands"
            elif entry.sealed and not answered[0].results_secret:
                yield f"it is sealed, but the roll #{used.roll} that it answers is not"
        if used.written in self.unopened:
            return
        power, who = powers.written(self.after, used), self.known.sheet(used.character)
        still_there = used.name in who.powers and who.sources["power", used.name] == used.written
        if power is None or power.always or not (still_there or who.id in self.unopened):
            yield f"{used.name} was not on the sheet to be used"
        elif not all(
            self._pays(entry.n + 1 + place, entry.n) for place in range(len(power.spends))
        ):
            yield f"{used.name} was not paid for"

    def _pays(self, at: int, n: int) -> bool:
        """What it costs comes right after its use. Another counter may stand in for its own."""
        events = {entry.n: entry.event for entry in self.command}
        paid, (user, *_) = events.get(at), events[n].involves()
        if isinstance(paid, Counted):
            return (paid.power, paid.giver, paid.taker) == (n, user, NOBODY) and paid.count > 0
        return isinstance(paid, Sealed)

    def _of_part(self, entry: Entry, n: int) -> Iterator[str]:
        event, used = entry.event, self._event(n)
        # What hangs on a save or an attack comes when that is settled.
        later = isinstance(event, Borne) and event.cause
        if not isinstance(used, PowerUsed) or n > entry.n or not (later or used.cmd == event.cmd):
            yield f"#{n} is not a use of a power that it can be part of"
        elif not self._fits(entry, used, powers.written(self.after, used)):
            yield f"it is not what {used.name} does"

    def _fits(self, entry: Entry, used: PowerUsed, power: Power | None) -> bool:
        match event := entry.event:
            case Called():
                made = [roll for roll in rolls(self.command).values() if roll.n <= entry.n]
                *earlier, roll = (each for each in made if each.called.power == event.power)
                return _is_at_its_targets(roll, used) and (
                    power is None or _is_its_roll(roll, earlier, power)
                )
            case Amended():
                roll = rolls(self.after.about([event.call]).live)[event.call]
                return reactions.could_be(roll, used, power, () if entry.sealed else self.unopened)
            case CircumstanceAdded() if event.cause and event.label != used.name:
                drains = power is None or (power.drains and _lasts_as_it_says(event, used, power))
                return bool(drains) and self._is_a_drain(entry, event)
            case ConditionAdded() | CircumstanceAdded():
                placed = self._is_in_place(event, used, power)
                placed = placed and self._was_brought_on(event, power)
                return placed and (power is None or _is_its_effect(event, used, power))
            case Concentrated():
                own = event.character == used.character
                return own and (power is None or _lasts_as_it_says(event, used, power))
        return True

    def _is_a_drain(self, entry: Entry, event: CircumstanceAdded) -> bool:
        """By no more than a wound that the power dealt."""
        for wound in (each.event for each in self.after.about([event.cause]).live):
            if isinstance(wound, HealthChanged) and (wound.character,) == event.characters:
                source = self._event(wound.hit or wound.cause)
                own = source and (isinstance(source, Sealed) or source.part_of() == event.power)
                less = min((phrase.value for phrase in event.effects), default=0)
                plain = CircumstanceAdded(
                    f"{powers.DRAIN}{wound.hit or wound.cause}", event.characters,
                    effects=(Phrase("modifier", (MAX_HP,), less),),
                )  # fmt: skip
                return bool(own) and 0 < -less <= wound.amount and _does(event) == _does(plain)
        # It was revealed without its wound.
        return entry.sealed and bool(self.unopened)

    def _is_in_place(self, event: Borne, used: PowerUsed, power: Power | None) -> bool:
        """On those whom it was used for, and on the roll that it answers or one since."""
        if not event.characters or not used.bearers.issuperset(event.characters):
            return False
        held = self._event(event.concentration) if event.concentration else None
        if held and not isinstance(held, Sealed) and held.part_of() != event.power:
            return False
        if isinstance(event, ConditionAdded):
            return not event.at_zero
        if event.terms or event.task or event.reopens or event.label != used.name:
            return False
        if event.cause and (event.roll or event.passing):
            return False
        if event.roll in (0, used.roll) or event.roll in self.unopened:
            return True
        defends = event.passing and all(phrase.defends for phrase in event.effects)
        if defends and reactions.lasts_until(event.roll, used, power):
            return True
        damage = self._event(event.roll)
        return isinstance(damage, Called) and damage.cause == used.roll > 0

    def _was_brought_on(self, event: Borne, power: Power | None) -> bool:
        """By its own save or attack, if it has one."""
        if not event.cause:
            return power is None or not (power.save or power.attacks)
        if event.cause in self.unopened:
            return True
        for roll in state.standing_rolls(self.after, [event.cause]):
            befalls = powers.afflicted(roll) if roll.called.power == event.power else {}
            return all(befalls.get(who) for who in event.characters)
        return False


def _does(effect: CircumstanceAdded) -> object:
    return effect.label, effect.does, effect.scope, effect.roll, effect.passing, effect.once


def _is_at_its_targets(roll: Roll, used: PowerUsed) -> bool:
    if kind_of(roll.called).uses == "save":
        return {attempt.character for attempt in roll.called.attempts} == set(used.targets)
    return roll.roller == used.character and set(roll.called.victims) <= set(used.targets)


def _is_its_roll(roll: Roll, earlier: Sequence[Roll], power: Power) -> bool:
    """Each is made once. Other dice may stand in for its own, as for a higher slot."""
    call, kind, save = roll.call(), kind_of(roll.called), power.save
    alike = [each for each in earlier if (each.called.kind, each.called.weapon) == _sort_of(call)]
    if kind.uses == "attack":
        return len(alike) < power.attacks.count(call.weapon)
    if alike:
        return False
    if kind.uses == "save" and save:
        at_its_dc = call.target == save.dc or not roll.versions[0].open
        return at_its_dc and all(attempt.ability == save.ability for attempt in call.attempts)
    if kind.moves == "damage" and power.damage:
        saves = {each.n for each in earlier} if earlier else {call.half_for}
        halved = call.half_for in saves - {0} if save else not call.half_for
        return halved and call.spares == bool(save and not save.half)
    return kind.moves == "healing" and bool(power.healing) and call.temporary == power.temporary


def _sort_of(call: Called) -> tuple[str, str]:
    return call.kind, call.weapon


def _is_its_effect(event: Borne, used: PowerUsed, power: Power) -> bool:
    if isinstance(event, ConditionAdded):
        return event.name in power.conditions and _lasts_as_it_says(event, used, power)
    # The same phrase twice would count twice.
    if not Counter(event.effects) <= Counter(power.effects):
        return False
    return event.passing or (event.once == power.once and _lasts_as_it_says(event, used, power))


def _lasts_as_it_says(event: Lasting, used: PowerUsed, power: Power) -> bool:
    held = isinstance(event, Concentrated) or bool(event.concentration)
    as_long = (event.rounds, event.until, held) == (power.rounds, power.until, power.concentration)
    return as_long and event.whose == powers.whose_turn(used, power)
