"""Checking that a power was there to use, was paid for, and did no more than it says."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass

from msgspec.structs import replace

from ledger.audit.known import Known
from ledger.events import (
    Amended,
    Called,
    CircumstanceAdded,
    Concentrated,
    ConditionAdded,
    Counted,
    Entry,
    Lasting,
    Power,
    PowerUsed,
    Redo,
    Sealed,
    Term,
)
from ledger.kinds import kind_of
from ledger.projections.rolls import Roll, rolls
from ledger.reading import powers
from ledger.reading.history import History
from ledger.rules.system import derived

Fault = tuple[int, str]
_REDONE: dict[str, Redo] = {
    "reroll": "new", "reroll and keep best": "best", "replace the d20": "new"
}  # fmt: skip
_TERMS = {"succeed": "success", "replace the d20": "foretold"}


@dataclass(frozen=True)
class Uses:
    """Of one command. `known` is how things stood before it, and `after` the history with it."""

    command: Sequence[Entry]
    known: Known
    after: History
    unopened: Set[int]

    def faults(self) -> Iterator[Fault]:
        for entry in self.command:
            if isinstance(entry.event, PowerUsed):
                yield from ((entry.n, fault) for fault in self._of_use(entry.n, entry.event))
            elif (n := entry.event.part_of()) and n not in self.unopened:
                yield from ((entry.n, fault) for fault in self._of_part(entry, n))

    def _of_use(self, n: int, used: PowerUsed) -> Iterator[str]:
        if not used.written < used.cmd or used.roll >= used.cmd:
            yield "it refers to an entry that does not come before it"
        if used.written in self.unopened:
            return
        power, who = powers.written(self.after, used), self.known.sheet(used.character)
        still_there = used.name in who.powers and who.sources["power", used.name] == used.written
        if power is None or power.always or not (still_there or who.id in self.unopened):
            yield f"{used.name} was not on the sheet to be used"
            return
        events = [entry.event for entry in self.command]
        paid = [each for each in events if isinstance(each, Counted) and each.power == n]
        honest = all((each.giver, each.taker) == (who.id, 0) and each.count for each in paid)
        short = len(paid) < len(power.spends) and not any(type(each) is Sealed for each in events)
        if short or not honest:
            yield f"{used.name} was not paid for"

    def _of_part(self, entry: Entry, n: int) -> Iterator[str]:
        event, (used, *_) = entry.event, [*(each.event for each in self.after.fetch([n])), None]
        # What hangs on a save or an attack comes when that is settled.
        later = isinstance(event, ConditionAdded | CircumstanceAdded) and event.cause
        if not isinstance(used, PowerUsed) or n > entry.n or not (later or used.cmd == event.cmd):
            yield f"#{n} is not a use of a power that it can be part of"
            return
        if (power := powers.written(self.after, used)) is None:
            return
        match event:
            case Called():
                fits = _is_its_roll(rolls(self.command)[entry.n], used, power)
            case Amended():
                fits = _is_its_reaction(
                    rolls(self.after.about([event.call]).live)[event.call], used, power
                )
            case ConditionAdded() | CircumstanceAdded() | Concentrated():
                fits = _is_its_effect(event, used, power)
            case _:
                fits = True
        if not fits:
            yield f"it is not what {used.name} does"


def _is_its_roll(roll: Roll, used: PowerUsed, power: Power) -> bool:
    call, kind = roll.call(), kind_of(roll.called)
    if kind.uses == "save":
        abilities = {attempt.ability for attempt in call.attempts}
        at_its_dc = power.save and (call.target == power.save.dc or not roll.versions[0].open)
        return bool(power.save and at_its_dc and abilities == {power.save.ability})
    if roll.roller != used.character or not set(call.victims) <= set(used.targets):
        return False
    if kind.moves == "damage":
        spares = bool(power.save and not power.save.half)
        return bool(power.damage) and (bool(call.half_for), call.spares) == (
            bool(power.save),
            spares,
        )
    return bool(power.healing) if kind.moves else call.weapon in power.attacks


def _is_its_effect(event: Lasting, used: PowerUsed, power: Power) -> bool:
    if isinstance(event, CircumstanceAdded):
        if event.terms or event.label != used.name or not set(event.effects) <= set(power.effects):
            return False
        if event.passing:
            return True
        if event.once != power.once:
            return False
    if isinstance(event, ConditionAdded) and event.name not in power.conditions:
        return False
    held = isinstance(event, Concentrated) or bool(event.concentration)
    return (event.rounds, event.until, held) == (power.rounds, power.until, power.concentration)


def _is_its_reaction(roll: Roll, used: PowerUsed, power: Power) -> bool:
    """Or a correction by the GM could pass for one."""
    version, before, after = roll.versions[-1], roll.call(-2), roll.call()
    assert isinstance(version.event, Amended)
    redone = [_REDONE[power.reaction]] if power.reaction in _REDONE else []
    if used.roll not in (roll.n, roll.called.cause) or [*version.event.rerolls.values()] != redone:
        return False
    if (before.task, before.setback) != (after.task, after.setback):
        return False
    if not (version.open and roll.versions[-2].open):
        return all(_may_be_new(term, power) or term in _chosen(before) for term in _chosen(after))
    new = [term for term in _chosen(after) if term not in _chosen(before)]
    kept = len(_chosen(after)) - len(new) == len(_chosen(before))
    ways = ([(a.ability, a.skill) for a in call.attempts] for call in (before, after))
    same = before.target == after.target and next(ways) == next(ways)
    return same and kept and len(new) < 2 and all(_may_be_new(term, power) for term in new)


def _chosen(call: Called) -> list[Term]:
    """The terms that the audit does not derive."""
    terms = (term for attempt in call.attempts for term in attempt.terms)
    return [replace(term, label="") if term.code else term for term in terms if not derived(term)]


def _may_be_new(term: Term, power: Power) -> bool:
    return term.kind == _TERMS.get(power.reaction)
