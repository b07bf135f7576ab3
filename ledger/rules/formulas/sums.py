"""A total as a sum of its parts, where it is one."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from ledger.rules.formulas.language import Applied, Choice, Node, Run, names_in
from ledger.rules.formulas.meaning import Values, working
from ledger.rules.formulas.rolls import Formula, RollRules

_MOST_STEPS = 200

Addend = tuple[int, Node]
"""A sign, and what is added or taken away."""


def addends(rules: RollRules, values: Values | None = None) -> list[Addend]:
    """With `values`, each `if` is followed the way that it went."""
    steps = list(islice(_opened(rules, values), _MOST_STEPS))
    return [step for step in steps if step] if len(steps) < _MOST_STEPS else [(1, "total")]


def _opened(rules: RollRules, values: Values | None) -> Iterator[Addend | None]:
    """None for each step inwards, since lets that repeat each other have no end of parts."""
    left: list[Addend] = [(1, "total")]
    while left:
        sign, node = left.pop()
        inside = _inside(rules, node, values)
        left += [(sign * way, part) for way, part in reversed(inside)]
        yield None if inside else (sign, node)


def _inside(rules: RollRules, node: Node, values: Values | None) -> list[Addend]:
    if isinstance(node, str) and isinstance(step := rules.steps.get(node), Formula):
        opens = node == "total" or "mod" in rules.needs[node] or node in rules.waits_for_dice
        return [(1, step.node)] if opens else []
    if isinstance(node, Choice) and values is not None:
        return [(1, node.then if working(node.test)(values) else node.otherwise)]
    if isinstance(node, Run) and node.signs[0] in "+-":
        signs = (1 if sign == "+" else -1 for sign in ("+", *node.signs))
        return list(zip(signs, node.operands, strict=True))
    if isinstance(node, Applied) and node.function in ("+", "-"):
        return [(1 if node.function == "+" else -1, node.operands[0])]
    return []


@lru_cache(maxsize=256)
def times_added(rules: RollRules, name: str) -> int | None:
    """How often something that is given is added to the total. None if it does more than that."""
    parts = addends(rules)
    read_by_others = {read for _, node in parts if node != name for read in names_in(node)}
    if name in read_by_others or name in rules.rests_on(*read_by_others):
        return None
    return sum(sign for sign, node in parts if node == name)
