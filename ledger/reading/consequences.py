"""What a roll does to hit points, by the rules that it names.

Commands record it, and the audit works it out again.
"""

from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from ledger import rules
from ledger.dice import damage, notation
from ledger.events import Change, CircumstanceAdded, Entry, HealthChanged, Result, Term
from ledger.kinds import kind_of
from ledger.projections.characters import Character
from ledger.projections.rolls import Roll
from ledger.reading import state
from ledger.reading.history import History
from ledger.reading.linked import Linked
from ledger.reading.powers import reactions_to
from ledger.reading.seen import lapsed
from ledger.rules.expressions import rolled_extras
from ledger.rules.fighting import FightRules, Toll, critical_damage
from ledger.rules.harm import Blow, Taken
from ledger.rules.rulebook import Rulebook
from ledger.rules.system import extras


def rules_of(roll: Roll) -> FightRules:
    return rules.system(roll.called.rules).fights


def _result(roll: Roll) -> Result | None:
    """Of a roll that one character makes."""
    return roll.verdict.results[0] if roll.verdict and roll.verdict.results else None


def critical_through(attack: Roll) -> set[int]:
    """The conditions of its target that alone made a hit critical."""
    result = _result(attack)
    if result is None or result.critical != "success":
        return set()
    call = attack.call()
    attempt = call.attempts[0]
    others = tuple(term for term in attempt.terms if term.kind != "critical")
    if rules.system(call.rules).critical(call, replace(attempt, terms=others), result) == "success":
        return set()
    return {n for term in attempt.terms if term.kind == "critical" for n in term.sources}


def is_critical(history: History, attack: Roll, fights: FightRules) -> bool:
    """For damage that is rolled under these rules."""
    result = _result(attack)
    if result is None or result.critical != "success":
        return False
    through = critical_through(attack) if fights.criticals_lapse else None
    if not through:
        return True
    conditions = history.about(through)
    return not through <= lapsed(conditions.entries.values(), conditions.voids, attack.n)


def is_doubled(history: History, roll: Roll, attack: Roll | None) -> bool:
    """Whether a roll of damage counts twice."""
    return _is_raised(history, roll, attack, "total")


def highest_dice(history: History, roll: Roll, attack: Roll | None) -> dict[str, int]:
    """By type, what a critical adds to damage, where that is its dice at their highest."""
    if attack is None or not _is_raised(history, roll, attack, "max"):
        return {}
    own, hit = roll.call(), attack.call()
    # Amounts that were said in place of the attack's dice still stand for those dice.
    said = not any("d" in part.dice for part in damage.parts(own.expression))
    parts = damage.parts(hit.expression if said and hit.expression else own.expression)
    terms = extras(own.attempts[0]) + (
        extras(hit.attempts[0]) if said and own.expression != hit.expression else []
    )
    found = Counter[str]()
    for part in parts:
        found[part.type] += notation.dice_at_most(part.dice)
    for term in terms:
        found[term.type or parts[0].type] += term.value * term.sides
    return dict(+found)


def _is_raised(history: History, roll: Roll, attack: Roll | None, how: str) -> bool:
    fights = rules_of(roll)
    if attack is None or critical_damage(roll.called.settings) != how:
        return False
    if roll.overrulings and not fights.doubles_overruled:
        return False
    return is_critical(history, attack, fights)


def has_the_wrong_dice(history: History, roll: Roll, attack: Roll) -> bool:
    """Where a critical rolls the dice twice, its damage is another roll than a plain hit's."""
    fights = rules_of(roll)
    doubles = critical_damage(roll.called.settings) == "dice"
    return doubles and roll.called.critical != is_critical(history, attack, fights)


def has_the_wrong_extras(roll: Roll, attack: Roll) -> bool:
    """Whether an effect on the hit's damage has come or gone since that was rolled."""
    own = [term for term in extras(roll.call().attempts[0]) if not term.late]
    return own != extras_due(attack, roll.called.expression)


def extras_due(attack: Roll, expression: str) -> list[Term]:
    """Amounts that are said in place of the attack's dice cover its effects too."""
    call = attack.call()
    has_dice = any("d" in part.dice for part in damage.parts(expression))
    if not has_dice and expression != call.expression:
        return []
    return [replace(term, late=False) for term in extras(call.attempts[0])]


def tolls(save: Roll) -> dict[int, Toll]:
    """What a death save does to each who made it."""
    judged = (result for result in save.verdict.results if result.outcome) if save.verdict else ()
    return {result.character: rules_of(save).toll(save, result) for result in judged}


def victims(linked: Linked, roll: Roll, others: Iterable[int] = ()) -> dict[int, Character]:
    """As they were then. One whom the call keeps secret is known only by their wound."""
    if kind_of(roll.called).uses == "life":
        cast = [attempt.character for attempt in roll.called.attempts]
    else:
        wounded = (wound.character for wound in linked.wounds(roll).values())
        cast = [*roll.called.victims, *wounded, *others]
    return state.sheets(linked.then(roll), set(cast))


def due(linked: Linked, roll: Roll, victim: Character) -> HealthChanged | None:
    """What a roll does to one of its victims, once it has a result."""
    call, kind, result = roll.called, kind_of(roll.called), _result(roll)
    if kind.uses == "life":
        toll = tolls(roll).get(victim.id)
        return toll and HealthChanged(victim.id, toll.change, toll.amount, roll.n, rules=call.rules)
    if result is None or result.total is None:
        return None
    if kind.moves == "healing":
        change: Change = "temporary" if call.temporary else "healing"
        return HealthChanged(victim.id, change, max(0, result.total), roll.n, rules=call.rules)
    save = linked.rolls.get(call.half_for)
    if save and victim.id in save.waiting():
        return None
    found = taken(linked, roll, victim)
    sealed = {entry.n for entry in _reactions(linked, roll) if entry.secret}
    # A secret character's wound is as secret as the sheet that they began with.
    secrets = (found.sources & linked.then(roll).secrets | found.sources & sealed) - {victim.id}
    steps = tuple(step for step, sources in found.steps.items() if secrets.isdisjoint(sources))
    attack, settings = linked.rolls.get(call.cause), call.settings
    ruled = bool(secrets) or _critical_through_a_secret(linked, attack)
    twice = attack is not None and settings.get("critical-at-zero") == "two-failures"
    return HealthChanged(
        victim.id, "damage", found.amount, roll.n, call.cause, steps, ruled, rules=call.rules,
        sources=tuple(sorted(found.sources - secrets - {victim.id})),
        counts_twice=bool(twice and attack and is_critical(linked.history, attack, rules_of(roll))),
        may_kill=settings.get("massive-damage") == "kills",
    )  # fmt: skip


def taken(linked: Linked, roll: Roll, victim: Character) -> Taken:
    """Of a roll of damage that has its total."""
    call, result = roll.called, _result(roll) or Result(0)
    save, then = linked.rolls.get(call.half_for), linked.then(roll)
    book = Rulebook(state.rulebook(then).setup, rules.system(call.rules))
    in_force = state.in_force(then, [victim.id])
    for entry in _reactions(linked, roll):
        assert isinstance(entry.event, CircumstanceAdded)
        in_force[entry.n] = entry.event
    attempt, first = roll.call().attempts[0], damage.parts(call.expression)[0].type
    rolled = rolled_extras(attempt, result.called_out) if result.extras else []
    blow = Blow(
        types=types_of(call.expression, [term for term in extras(attempt) if term not in rolled]),
        parts=result.parts,
        total=result.total or 0,
        extras=tuple(zip((term.type or first for term in rolled), result.extras, strict=True)),
        doubled=is_doubled(linked.history, roll, linked.rolls.get(call.cause)),
        highest=tuple(highest_dice(linked.history, roll, linked.rolls.get(call.cause)).items()),
        saved=bool(save and save.outcome(victim.id) == "success"),
        spares=call.spares,
        evadable=bool(save and not call.spares and _dodges(save, victim.id)),
        magical=call.magical,
        overruled=bool(roll.overrulings),
        effects=book.effects_on(victim, in_force),
    )
    return rules_of(roll).taken(blow, victim)


def types_of(expression: str, covered: Iterable[Term]) -> tuple[str, ...]:
    """Those of the dice, and of the extra damage that one total stands for."""
    own = (part.type for part in damage.parts(expression))
    return *own, *(term.type for term in covered if term.type)


def _dodges(save: Roll, who: int) -> bool:
    return any((each.character, each.ability) == (who, "dex") for each in save.called.attempts)


def _reactions(linked: Linked, roll: Roll) -> list[Entry]:
    """Those to a roll of damage, or to its attack or its save."""
    return reactions_to(linked.seen.live, (roll.n, roll.called.cause, roll.called.half_for))


def _critical_through_a_secret(linked: Linked, attack: Roll | None) -> bool:
    if attack is None or not (through := critical_through(attack)):
        return False
    ruling = linked.seen.entries.get(attack.call().ruling or 0)
    conditions = linked.history.about(through).entries
    named = (term for term in attack.public_call().attempts[0].terms if term.kind == "critical")
    in_the_ruling = through != {n for term in named for n in term.sources}
    sealed_condition = any(conditions[n].secret for n in through if n in conditions)
    return sealed_condition or bool(in_the_ruling and ruling and ruling.secret)


def gives_away(save: Roll | None, who: int) -> bool:
    """Whether their wound would tell the players how a secret or blind save went."""
    if save is None or not save.results_secret:
        return False
    return any(attempt.character == who for attempt in save.called.attempts)
