"""From terms and dice to outcomes."""

from collections.abc import Mapping
from itertools import groupby

from msgspec.structs import replace

from ledger.dice.hand import Hand
from ledger.events import Attempt, Called, Outcome, Resolved, Result, Status
from ledger.rules.a5e import fighting
from ledger.rules.a5e.tables import CRITICALS
from ledger.rules.system import Hands, bonus_dice, edge, flat, floor, forced, has, outcome, thrown

_NATURALS: dict[int | None, Outcome] = {20: "success", 1: "failure"}

BY_NATURALS = ("save", "attack", "death-save")
"""The kinds that a natural 20 or 1 decides."""


def expertise_die(attempt: Attempt) -> int:
    """A d4, and a size up for each further source. No die is 0."""
    if not has(attempt, "expertise", "specialty") or has(attempt, "rattled"):
        return 0
    sources = [term for term in attempt.terms if term.kind in ("expertise", "specialty")]
    cap = max(8, *(term.sides for term in attempt.terms if term.kind != "dice"))
    return min(cap, 2 + sum((term.sides or 4) - 2 for term in sources))


def dice(call: Called, attempt: Attempt) -> tuple[int, ...]:
    expertise = (die,) if (die := expertise_die(attempt)) else ()
    return (20,) * (2 if edge(attempt) else 1) + expertise + tuple(map(abs, bonus_dice(attempt)))


def unrolled(attempt: Attempt) -> tuple[int, int, int]:
    die = expertise_die(attempt)
    return 10, 5 * edge(attempt), die // 2 if has(attempt, "cr") or not die else 3


def passive_total(attempt: Attempt) -> int:
    return flat(attempt) + sum(unrolled(attempt))


def target_of(call: Called) -> int | None:
    if call.kind == "attack":
        return fighting.armour_class(call.attempts[0])
    return fighting.DEATH_SAVE_DC if call.kind == "death-save" else call.target


def judge(call: Called, hands: Hands) -> Resolved:
    results = tuple(
        _attempt(call, attempt, hands[attempt.character])
        for attempt in call.attempts
        if hands[attempt.character].ready or not attempt.dice
    )
    verdict = Resolved(0, "decided", results, target_of(call))
    if len(results) < len(call.attempts):
        return replace(verdict, status="waiting")
    if call.kind == "contest":
        return _contest(call, verdict)
    if call.kind == "group":
        return _group(verdict)
    if call.kind == "initiative":
        ranks = {result.character: _rank(result) for result in results}
        order = _order(ranks, hands)
        results = tuple(replace(r, faces=hands[r.character].shown()) for r in results)
        return replace(verdict, results=results, order=tuple(order))
    tied = call.opposed and all(r.outcome is None and not r.declined for r in results)
    return replace(verdict, status="tied") if tied else verdict


def _attempt(call: Called, attempt: Attempt, hand: Hand) -> Result:
    if call.kind == "passive":
        result = Result(attempt.character, total=passive_total(attempt))
    else:
        result = thrown(attempt, hand, edge(attempt), expertise_die(attempt))
    result = replace(result, outcome=_outcome(call, attempt, result))
    critical = _extreme(attempt, result)
    if call.kind in ("attack", "death-save"):
        if result.outcome == "success" and has(attempt, "critical"):
            critical = "success"
        return replace(result, critical=None if call.no_critical else critical)
    setting = "off" if call.no_critical else call.settings.get("criticals")
    if not critical or setting == "off" or call.kind == "save" or forced(attempt):
        return result
    if setting == "matching" and critical != result.outcome and call.kind != "contest":
        return result
    if attempt.critical_table:
        hand.roll("critical", 6)
    return replace(result, faces=hand.shown(), critical=critical)


def effect(attempt: Attempt, result: Result) -> str | None:
    table = CRITICALS.get(attempt.critical_table)
    for face in result.faces:
        if face.role == "critical" and not face.dropped and table and result.critical:
            return table[result.critical][(face.face - 1) % 6]
    return None


def _extreme(attempt: Attempt, result: Result) -> Outcome | None:
    """A natural 20, or a natural 1 that does not count as more."""
    return None if result.natural == 1 < floor(attempt) else _NATURALS.get(result.natural)


def _outcome(call: Called, attempt: Attempt, result: Result) -> Outcome | None:
    if result.declined:
        return None if call.kind in ("check", "initiative", "death-save") else "failure"
    if forced(attempt):
        return forced(attempt)
    if (target := target_of(call)) is None or result.total is None:
        return None
    if call.kind in BY_NATURALS and _extreme(attempt, result):
        return _extreme(attempt, result)
    if call.opposed and result.total == target:
        return None
    return outcome(result.total >= target)


def _rank(result: Result) -> float:
    return float("-inf") if result.total is None or result.outcome else result.total


def _contest(call: Called, verdict: Resolved) -> Resolved:
    best = max(map(_rank, verdict.results))
    leaders = [r.character for r in verdict.results if _rank(r) == best and not r.outcome]
    winner = leaders[0] if len(leaders) == 1 else None
    results = []
    for result in verdict.results:
        if winner or result.character not in leaders:
            result = replace(result, outcome=outcome(result.character == winner))
        if call.settings.get("criticals") == "matching" and result.critical != result.outcome:
            # The d6 fell with the d20, before anyone knew who had won.
            faces = (replace(f, dropped=f.dropped or f.role == "critical") for f in result.faces)
            result = replace(result, faces=tuple(faces), critical=None)
        results.append(result)
    status: Status = "tied" if len(leaders) > 1 else "decided"
    return replace(verdict, status=status, results=tuple(results), winner=winner)


def _group(verdict: Resolved) -> Resolved:
    passes = sum(result.outcome == "success" for result in verdict.results)
    overall = outcome(2 * passes > len(verdict.results))
    unanimous = passes in (0, len(verdict.results))
    return replace(verdict, outcome=overall, critical=overall if unanimous else None)


def _order(ranks: Mapping[int, float], hands: Hands) -> list[int]:
    """Highest first. Those who tie roll a d20 until they are parted."""
    order = []
    for rank, level in groupby(sorted(ranks, key=lambda who: -ranks[who]), ranks.__getitem__):
        tied = list(level)
        if len(tied) > 1 and rank != float("-inf"):
            tied = _order({who: hands[who].roll("roll-off", 20) for who in tied}, hands)
        order += tied
    return order
