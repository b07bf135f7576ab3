"""What always holds of a fight. A command is refused if it breaks one, and the audit names it.

- Damage that is a hit's belongs to a hit that counts, and a hit has at most one such roll.
- A roll wounds each of its victims once, unless the GM spares them.
- Nobody takes more or less than the roll gives under its rules.
- What is part of the use of a power counts only while that use does.
"""

from collections.abc import Iterator, Set
from dataclasses import dataclass, field
from typing import NamedTuple

from ledger.errors import Refused, StoreFailed
from ledger.events import DEFENCES, HealthChanged, Trait
from ledger.kinds import kind_of
from ledger.projections.characters import Character
from ledger.projections.rolls import Roll
from ledger.reading import consequences
from ledger.reading.linked import Linked
from ledger.words import listed


class Breach(NamedTuple):
    entry: int
    what: str


@dataclass
class Inspection:
    linked: Linked
    unknown: Set[int] = frozenset()
    """The entries whose openings, and the blind rolls whose results, are not at hand."""
    as_released: bool = False
    """Whether the rolls of older rules are held only to what their own release checked."""
    unchecked: set[int] = field(default_factory=set)
    """The wounds that something unknown may account for."""

    def breaches(self) -> Iterator[Breach]:
        seen = self.linked.seen
        for entry in seen.live if seen.voids else ():
            if (use := entry.event.part_of()) in seen.voids:
                yield Breach(entry.n, f"it stands without #{use}, the power that it is part of")
        for roll in self.linked.rolls.values():
            call = roll.called
            if call.cause and call.cause not in self.unknown:
                yield from (Breach(roll.n, what) for what in self._of_damage(roll))
            if not kind_of(call).changes_health:
                continue
            if call.cause in self.unknown or call.half_for in self.unknown:
                self.unchecked.update(self.linked.standing_wounds(roll))
            else:
                yield from self._of_wounds(roll)

    def _whole(self, roll: Roll) -> bool:
        return not self.as_released or consequences.rules_of(roll).audited_whole

    def _of_damage(self, roll: Roll) -> Iterator[str]:
        hit, attack = roll.called.cause, self.linked.rolls.get(roll.called.cause)
        if attack and attack.outcome(attack.roller) != "success":
            yield f"it is the damage of #{hit}, which is no hit"
        elif not self._whole(roll):
            return
        elif not attack or not attack.is_hit:
            yield f"it is the damage of #{hit}, which is not an attack that counts"
        elif others := [
            f"#{other.n}" for other in self.linked.damage_of(attack) if other is not roll
        ]:
            yield f"it is the damage of #{hit}, which has its damage at {listed(others)} too"
        elif (roll.roller, roll.called.victims) != (attack.roller, attack.called.victims):
            yield f"it is not dealt by the attacker of #{hit} to its target"
        elif self._knows_why_critical(attack) and consequences.has_the_wrong_dice(
            self.linked.history, roll, attack
        ):
            yield f"its dice are not those that #{hit} calls for"
        # Damage that was rolled in the open has no sealed extras.
        elif (attack.versions[-1].open or not roll.sealed) and consequences.has_the_wrong_extras(
            roll, attack
        ):
            yield f"what it adds is not what the effects on #{hit} do"

    def _knows_why_critical(self, attack: Roll) -> bool:
        known = self.unknown.isdisjoint(consequences.critical_through(attack))
        return known and attack.versions[-1].open

    def _of_wounds(self, roll: Roll) -> Iterator[Breach]:
        standing = self.linked.standing_wounds(roll)
        victims = consequences.victims(self.linked, roll)
        for n, wound in standing.items():
            if wound.character in self.unknown:
                self.unchecked.add(n)
            elif what := self._of_wound(roll, n, wound, victims.get(wound.character)):
                yield Breach(n, what)
        wounded = {wound.character for wound in standing.values()}
        if len(wounded) < len(standing):
            yield Breach(roll.n, "it counts twice for one victim")
        if self._whole(roll):
            accounted = wounded | self.linked.spared(roll)
        else:
            accounted = {wound.character for wound in self.linked.wounds(roll).values()}
        for who in victims.keys() - accounted - self.unknown:
            if consequences.due(self.linked, roll, victims[who]):
                yield Breach(roll.n, "what it does to hit points is not recorded")

    def _of_wound(
        self, roll: Roll, n: int, wound: HealthChanged, victim: Character | None
    ) -> str | None:
        due = self._due(roll, victim)
        right = due and due.does == wound.does
        if self.unknown and self._rests_on_a_secret(roll, wound, due, bool(right)):
            self.unchecked.add(n)
            return None
        if not due or not right:
            return (
                f"it does not follow from #{roll.n}, which gives {due.amount if due else 'nothing'}"
            )
        if not consequences.rules_of(roll).audited_whole:
            return None
        if (wound.hit, wound.rules) != (due.hit, due.rules):
            return f"it names another hit or other rules than #{roll.n}"
        return self._of_its_place(roll, n, wound)

    def _due(self, roll: Roll, victim: Character | None) -> HealthChanged | None:
        try:
            return consequences.due(self.linked, roll, victim) if victim else None
        except StoreFailed:
            raise
        except Refused:  # As far as is known here, one total would not have done.
            return None

    def _rests_on_a_secret(
        self, roll: Roll, wound: HealthChanged, due: HealthChanged | None, right: bool
    ) -> bool:
        if wound.ruled:
            return not (right and due and due.ruled)
        if right or wound.rules or wound.change != "damage" or min(self.unknown) > roll.n:
            return False
        # Format 2 did not always say so. Such a wound must still follow from its own steps.
        steps = (step.partition(":") for step in wound.steps)
        lines = [(kind, name) for said, _, name in steps for kind in DEFENCES if kind == said]
        claimed = Character(wound.character, "", traits={line: Trait(*line) for line in lines})
        as_claimed = self._due(roll, claimed)
        return bool(as_claimed and as_claimed.amount == wound.amount)

    def _of_its_place(self, roll: Roll, n: int, wound: HealthChanged) -> str | None:
        theirs = self.linked.wounds(roll).items()
        first = min(number for number, other in theirs if other.character == wound.character)
        if wound.place in self.unknown:
            return None
        if wound.place != (0 if first == n else first):
            return "it does not count when the roll first did"
        if kind_of(roll.called).moves and wound.character not in roll.called.victims:
            entry = self.linked.seen.entries[first]
            if not entry.sealed or entry.event.cmd != roll.called.cmd:
                return f"#{roll.n} does not name its victim"
        return None
