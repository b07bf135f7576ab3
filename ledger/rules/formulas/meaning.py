"""What a formula comes to. It is part of the archive format, and never changes."""

import operator
from collections.abc import Callable, Container, Mapping, Sequence
from typing import Any

from ledger.errors import Refused
from ledger.rules.formulas.language import MAX_NUMBER, Applied, Choice, Node, Run

Values = Mapping[str, Any]
"""By name, a whole number or a tuple of faces. `is_list` has seen to it that each fits its use."""

Working = Callable[[Values], Any]

_ARITHMETIC = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.floordiv,
    "%": operator.mod,
}  # fmt: skip
_COMPARISONS = {
    "==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt,
    ">=": operator.ge,
}  # fmt: skip
_OF_ONE: dict[str, Callable[[int], int]] = {
    "+": operator.pos, "-": operator.neg, "abs": abs, "not": lambda number: int(not number)
}  # fmt: skip
OF_SEVERAL: dict[str, Callable[[Sequence[int]], int]] = {
    "sum": sum,
    "min": lambda numbers: min(numbers, default=0),
    "max": lambda numbers: max(numbers, default=0),
}


def is_list(node: Node, lists: Container[str]) -> bool:
    """Whether it gives faces, and not a number. Refuses one where the other is needed."""
    if isinstance(node, int | str):
        return node in lists
    gives = [is_list(operand, lists) for operand in node.operands]
    if isinstance(node, Choice):
        _check_numbers(node.operands[1:2], gives[1:2])
        if gives[0] != gives[2]:
            raise Refused("One side of its if is a list of faces, and the other is a number.")
        return gives[0]
    function = node.function if isinstance(node, Applied) else ""
    if function == "count":
        if not gives[0] or len(gives) not in (2, 3):
            raise Refused("Write count(DICE, FACE) or count(DICE, FROM, TO).")
        _check_numbers(node.operands[1:], gives[1:])
    elif function == "abs" and len(gives) > 1:
        raise Refused("abs takes one number.")
    elif function not in OF_SEVERAL:
        _check_numbers(node.operands, gives)
    return False


def _check_numbers(operands: tuple[Node, ...], gives: list[bool]) -> None:
    for operand, faces in zip(operands, gives, strict=True):
        if faces:
            raise not_a_number(operand)


def not_a_number(node: Node) -> Refused:
    return Refused(
        "{name} is a list of faces, where a number is needed.",
        "Write sum({name}), max({name}), min({name}) or count({name}, FACE).",
        name=node if isinstance(node, str) else "A if B else C",
    )


def working(node: Node) -> Working:
    """It raises ZeroDivisionError, or OverflowError for a number out of bounds."""
    if isinstance(node, int):
        return lambda values: node
    if isinstance(node, str):
        return operator.itemgetter(node)
    operands = list(map(working, node.operands))
    if isinstance(node, Choice):
        then, test, otherwise = operands
        return lambda values: then(values) if test(values) else otherwise(values)
    if isinstance(node, Run):
        return _run(node.signs, operands)
    if node.function == "count":
        return _count(*operands)
    if node.function in _OF_ONE:
        function, (operand,) = _OF_ONE[node.function], operands
        return lambda values: function(operand(values))
    return _of_several(OF_SEVERAL[node.function], operands)


def _bounded(number: int) -> int:
    if not -MAX_NUMBER <= number <= MAX_NUMBER:
        raise OverflowError
    return number


def _run(signs: tuple[str, ...], operands: list[Working]) -> Working:
    first, rest = operands[0], list(zip(signs, operands[1:], strict=True))

    def arithmetic(values: Values) -> int:
        number: int = first(values)
        for sign, operand in rest:
            number = _bounded(_ARITHMETIC[sign](number, operand(values)))
        return number

    def comparison(values: Values) -> int:
        left = first(values)
        for sign, operand in rest:
            right = operand(values)
            if not _COMPARISONS[sign](left, right):
                return 0
            left = right
        return 1

    if signs[0] in ("and", "or"):
        holds = all if signs[0] == "and" else any
        return lambda values: int(holds(operand(values) for operand in operands))
    return arithmetic if signs[0] in _ARITHMETIC else comparison


def _count(faces: Working, least: Working, most: Working | None = None) -> Working:
    def count(values: Values) -> int:
        dice, low = faces(values), least(values)
        high = most(values) if most else low
        return len([face for face in dice if low <= face <= high])

    return count


def _of_several(function: Callable[[Sequence[int]], int], operands: list[Working]) -> Working:
    """Lists and numbers may be mixed: each face counts as one more number."""

    def over_all(values: Values) -> int:
        numbers: list[int] = []
        for operand in operands:
            value = operand(values)
            numbers += value if type(value) is tuple else (value,)
        return _bounded(function(numbers))

    return over_all
