"""One roll in a sentence, and how much it weighs in the story."""

import re
from collections.abc import Iterable
from dataclasses import replace

from ledger.kinds import kind_of
from ledger.reports.items import Participant, RollItem
from ledger.reports.recap import beats
from ledger.reports.recap.beats import Beat, Weight
from ledger.words import counted, listed, when

_MARKS = {"amendment": "amended", "overruling": "overruled", "power": "changed by a power"}
_MOST_NAMES = 8
_VERBS = {"success": "succeeded", "failure": "failed"}


def beat(item: RollItem, in_a_fight: bool) -> Beat | None:
    """None for one that is no part of the story. A fight tells its own blows."""
    if (weight := _weight(item, in_a_fight)) is None:
        return None
    told = Beat(_sentence(item), item.id, weight=weight)
    if item.task:
        first = item.results[0].outcome == "success"
        others = kind_of(item).against == "target" and _who(item, "success")
        told.achieved = item.outcome == "success" if item.outcome else bool(first or others)
        told.in_short = f"{beats.task(item.task)} ({_in_short(item)})"
    return told


def _weight(item: RollItem, in_a_fight: bool) -> Weight | None:
    kind, people = kind_of(item), item.results
    if item.task:
        return Weight.TASK
    if kind.against in ("rivals", "majority"):
        return Weight.NOTABLE
    if kind.against == "order" or (in_a_fight and kind.uses != "skill"):
        return None
    if kind.uses == "life" or _is_extreme(item):
        return Weight.NOTABLE
    if in_a_fight:
        return None
    if item.note or item.corrections or item.disputes:
        return Weight.REMARKED
    judged = kind.dice != "none" and any(person.outcome for person in people)
    return Weight.ORDINARY if judged else None


def _is_extreme(item: RollItem) -> bool:
    return any(person.critical or person.natural in (1, 20) for person in item.results)


def _in_short(item: RollItem) -> str:
    if item.winner or item.status == "tied":
        return f"{item.winner} won" if item.winner else "a tie"
    verb = _VERBS.get(item.outcome or "")
    if len(item.results) > 1:
        return verb or f"made by {_named(_who(item, 'success')) or 'nobody'}"
    return f"{item.results[0].name} {verb or 'tried'}"


def _who(item: RollItem, outcome: str) -> list[str]:
    return [person.name for person in item.results if person.outcome == outcome]


def _sentence(item: RollItem) -> str:
    deed, details = _alone(item) if len(item.results) == 1 else _together(item)
    details += [_MARKS.get(each.kind, "changed at its source") for each in item.corrections]
    said = ", ".join(dict.fromkeys(filter(None, [*details, when(item.secret, "secret")])))
    remark = " ".join((item.note or "").split())
    aside = "; ".join(filter(None, [said, remark]))
    return deed + when(aside, f" ({aside})")


def _alone(item: RollItem) -> tuple[str, list[str]]:
    (person,), kind, outcome = item.results, kind_of(item), item.outcome or ""
    name, victims = person.name if person.character else "The GM", listed(item.victims)
    if kind.moves:
        by = when(person.character, f" from {name}")
        return f"{item.total} {kind.moves} to {victims}{by}", [item.label or ""]
    score = _score(person)
    score += when(score and item.target is not None, f" against {item.target}")
    critical = when(outcome and item.critical == outcome, f"critical {kind.word(outcome)}")
    details, verb = [score, _natural(person), item.degree or critical], _VERBS.get(outcome)
    if kind.uses == "attack" and outcome:
        did = "hit" if outcome == "success" else "missed"
        weapon = person.test.removesuffix(f" at {victims}")
        dealt = when(item.damage, f" for {item.damage} damage")
        return f"{name} {did} {victims} with {weapon}{dealt}", details
    if item.task:
        tried = f"{verb} at" if verb else "tried"
        return f"{name} {tried} {beats.task(item.task)}", [_test(person), *details]
    if verb and kind.uses in ("save", "life"):
        save = _test(person) + when(item.label, f" against {item.label}")
        return f"{name} {'made' if outcome == 'success' else verb} their {save}", details
    did = f"{verb} at" if verb else "rolled"
    return f"{name} {did} {_test(person)}", [item.label or "", *details]


def _together(item: RollItem) -> tuple[str, list[str]]:
    people, kind = item.results, kind_of(item)
    first, *others = dict.fromkeys(map(_test, people))
    at = f" at {beats.task(item.task)}" if item.task else when(not others, f" at {first}")
    details = []
    if len(people) <= _MOST_NAMES:
        details = [_their_part(person, bool(others)) for person in people if _score(person)]
    details += [when(item.target is not None, f"against {item.target}")]
    everyone = _named(person.name for person in people)
    if item.winner:
        losers = _named(person.name for person in people if person.character != item.winner)
        return f"{item.winner} beat {losers}{at}", details
    if item.status == "tied":
        return f"{everyone} tied{at}", details
    if kind.against == "majority" and item.outcome:
        return f"The group {_VERBS[item.outcome]}{at}", details
    halves = [f"{_named(cast)} {verb}" for how, verb in _VERBS.items() if (cast := _who(item, how))]
    return (", and ".join(halves) or f"{everyone} rolled") + at, details


def _their_part(person: Participant, tests_differ: bool) -> str:
    who = person.name + when(tests_differ, f" with {_test(person)}")
    return f"{who} {_score(person)}" + when(_natural(person), f", {_natural(person)}")


def _named(names: Iterable[str]) -> str:
    every = list(names)
    others = [f"{len(every) - _MOST_NAMES + 1} others"]
    return listed(every if len(every) <= _MOST_NAMES else every[: _MOST_NAMES - 1] + others)


def _test(person: Participant) -> str:
    """A skill needs no ability beside it, unless it is more than a plain check."""
    plain_check = person.skill and re.fullmatch(r"\w+ \((.*)\)", person.test)
    return plain_check[1] if plain_check else person.test


def _score(person: Participant) -> str:
    """Against a sealed NPC or DC, players still know what they rolled themselves."""
    total = person.public_total if person.total is None else person.total
    if total is None or (person.total is None and total == person.natural):
        return when(person.natural, f"{person.natural} on the die")
    return str(total)


def _natural(person: Participant) -> str:
    return when(person.natural in (1, 20), f"a natural {person.natural}")


def merged(tries: list[tuple[RollItem, Beat]]) -> list[Beat]:
    """An evening's tries at one task are told as the last, but for any that was a critical."""
    *earlier, (_, last) = tries
    apart = [
        replace(told, weight=Weight.NOTABLE, in_short="")
        for item, told in earlier
        if _is_extreme(item)
    ]
    if others := [item for item, _ in earlier if not _is_extreme(item)]:
        alone = not any(item.results[1:] for item in others)
        who = when(alone, _named(dict.fromkeys(item.results[0].name for item in others)))
        after = f", after {counted(len(others), 'earlier try', 'earlier tries')}"
        last = replace(last, text=last.text + after + when(who, f" by {who}"))
    return [*apart, last]
