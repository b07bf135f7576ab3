"""What a roll does to hit points. Commands record it, and the audit works it out again."""

from collections.abc import Collection, Iterator, Mapping

from ledger.dice import damage
from ledger.errors import Refused
from ledger.events import Called, Change, HealthChanged, Result
from ledger.kinds import kind_of
from ledger.projections.characters import Character
from ledger.projections.rolls import Roll
from ledger.reading import state
from ledger.reading.history import History
from ledger.rules import harm
from ledger.words import listed


def is_critical(attack: Roll) -> bool:
    results = attack.verdict.results if attack.verdict else ()
    return any(it.critical == "success" for it in results)


def is_doubled(damage: Called, attack: Roll | None) -> bool:
    return bool(attack and is_critical(attack) and not damage.settings.get("critical-damage"))


def is_hit(attack: Roll) -> bool:
    return attack.outcome(attack.called.attempts[0].character) == "success"


def fumbled(save: Roll) -> bool:
    """A death save's natural 1, unless the GM has had the last word."""
    results = save.verdict.results if save.verdict and not save.overrulings else ()
    return any(it.critical == "failure" for it in results)


def changes(
    then: History, roll: Roll, victims: Collection[int], related: Mapping[int, Roll]
) -> Iterator[HealthChanged]:
    """`then` is just before the call. `related` has its attack and its save, if they count."""
    call, kind = roll.call(), kind_of(roll.called)
    for result in roll.verdict.results if roll.verdict else ():
        if kind.uses == "life" and result.outcome:
            yield HealthChanged(result.character, *_death_save(roll, result), roll.n)
        elif kind.moves == "healing" and result.total is not None:
            change: Change = "temporary" if call.temporary else "healing"
            yield from (HealthChanged(who, change, max(0, result.total), roll.n) for who in victims)
        elif kind.moves == "damage" and result.total is not None:
            for who in state.sheets(then, victims).values():
                yield _damage(then, roll, result, who, related)


def _death_save(roll: Roll, result: Result) -> tuple[Change, int]:
    if result.outcome == "success":
        return "revived" if result.critical == "success" and not roll.overrulings else "saved", 1
    return "failed", 2 if fumbled(roll) and roll.called.settings.get("death-save-one") else 1


def _damage(
    then: History, roll: Roll, result: Result, who: Character, related: Mapping[int, Roll]
) -> HealthChanged:
    call, attack, save = (
        roll.called,
        related.get(roll.called.cause),
        related.get(roll.called.half_for),
    )
    saved = bool(save and save.outcome(who.id) == "success")
    amount, steps = harm.taken(_by_type(call, result, who), who, is_doubled(call, attack), saved)
    secret = {step for step, sources in steps.items() if not then.secrets.isdisjoint(sources)}
    secret |= {"saved"} if save and save.concealed else set()
    secret = set() if who.secret or (roll.secret and not call.veiled) else secret
    shown = tuple(step for step in steps if step not in secret)
    return HealthChanged(who.id, "damage", amount, roll.n, call.cause, shown, bool(secret))


def _by_type(call: Called, result: Result, who: Character) -> dict[str, int]:
    types = [part.type for part in damage.parts(call.expression)]
    if not result.parts and len({harm.taken({it: 4}, who, False, False)[0] for it in types}) > 1:
        raise Refused(
            f"{who.name} does not take {listed(filter(None, types))} alike, so one total "
            "will not do.",
            'Give the faces, or each part, as in "5 piercing + 3 fire".',
        )
    amounts = list(result.parts) or [0]
    # Modifiers, and a total that was only called out, go to the first type.
    amounts[0] += (result.total or 0) - sum(amounts)
    found: dict[str, int] = {}
    for name, amount in zip(types, amounts, strict=False):
        found[name] = found.get(name, 0) + amount
    return {name: max(0, amount) for name, amount in found.items()}
