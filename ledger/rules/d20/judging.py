"""Its dice, its targets, and what a natural 20 or 1 does."""

from ledger.dice.hand import Hand
from ledger.events import Attempt, Called, Outcome, Result
from ledger.rules.d20 import fighting
from ledger.rules.system import Fell, d20_thrown, edge, flat, floor, forced, has, meets, threat

_NATURALS: dict[int | None, Outcome] = {20: "success", 1: "failure"}

_IN_A_FIGHT = ("attack", "death-save")


def naturals_decide(call: Called) -> bool:
    """Whether a natural 20 succeeds and a natural 1 fails, whatever the total."""
    if call.kind == "save":
        return call.settings.get("natural-saves") != "off"
    if call.kind in ("check", "group"):
        decide = call.settings.get("criticals") == "decide"
        return decide and not (call.opposed or call.no_critical)
    return call.kind in _IN_A_FIGHT


def expertise_die(attempt: Attempt) -> int:
    """A d4, and a size up for each further source. No die is 0."""
    if not has(attempt, "expertise", "specialty") or has(attempt, "rattled"):
        return 0
    sources = [term for term in attempt.terms if term.kind in ("expertise", "specialty")]
    cap = max(8, *(term.sides for term in attempt.terms if term.kind not in ("dice", "extra")))
    return min(cap, 2 + sum((term.sides or 4) - 2 for term in sources))


def dice(attempt: Attempt) -> tuple[int, ...]:
    d20s = (20, 20) if edge(attempt) else (20,)
    die = expertise_die(attempt)
    return (*d20s, die) if die else d20s


def throw(attempt: Attempt, hand: Hand) -> Fell:
    fell = d20_thrown(attempt, hand, edge(attempt))
    if die := expertise_die(attempt):
        return Fell(fell.total + hand.roll("expertise", die), fell.natural)
    return fell


def unrolled(attempt: Attempt) -> tuple[int, int, int]:
    """An expertise die is worth 3, or to a creature with a CR half its size."""
    die = expertise_die(attempt)
    expertise = 3 if die and not has(attempt, "cr") else die // 2
    return 10, 5 * edge(attempt), expertise


def passive_total(attempt: Attempt) -> int:
    return flat(attempt) + sum(unrolled(attempt))


def target_of(call: Called) -> int | None:
    if call.kind == "attack":
        return fighting.armour_class(call.attempts[0])
    return fighting.DEATH_SAVE_DC if call.kind == "death-save" else call.target


def degree(call: Called, attempt: Attempt, result: Result, target: int) -> Outcome:
    by_natural = _extreme(attempt, result) if naturals_decide(call) else None
    return by_natural or meets(call, attempt, result, target)


def critical(call: Called, attempt: Attempt, result: Result) -> Outcome | None:
    if call.no_critical:
        return None
    extreme = _extreme(attempt, result)
    if call.kind in _IN_A_FIGHT:
        if result.outcome == "success" and has(attempt, "critical"):
            return "success"
        # A reaction may have decided it otherwise.
        return extreme if forced(attempt) in (None, extreme) else None
    setting = call.settings.get("criticals")
    if not extreme or call.kind == "save" or setting == "off" or forced(attempt):
        return None
    # Under "decide", a natural that decides nothing and has no table is no critical.
    idle = setting == "decide" and not (attempt.critical_table or naturals_decide(call))
    return None if idle else extreme


def critical_counts(call: Called, result: Result) -> bool:
    must_match = call.settings.get("criticals") == "matching" and call.kind not in _IN_A_FIGHT
    return not must_match or result.critical == result.outcome


def _extreme(attempt: Attempt, result: Result) -> Outcome | None:
    """A natural 20 or whatever else is critical, or a natural 1 that does not count as more."""
    if has(attempt, "threat") and (result.natural or 0) >= threat(attempt):
        return "success"
    if result.natural == 1 and floor(attempt) > 1:
        return None
    return _NATURALS.get(result.natural)
