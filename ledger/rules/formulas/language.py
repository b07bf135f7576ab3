"""Formulas as trees. Stored rolls are judged again, so what this accepts keeps its meaning."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NoReturn

from ledger.errors import Refused
from ledger.words import listed, resembling, signs, when

MAX_LENGTH = 500
MAX_NUMBER = 10**9
MAX_DEPTH = 50

FUNCTIONS = ("sum", "min", "max", "abs", "count")
KEYWORDS = ("and", "or", "not", "if", "else")
NAME = re.compile(r"[^\W\d]\w*")

_COMPARISONS = ("==", "!=", "<=", ">=", "<", ">")
# Slips such as 2d6, 1.5, ** and && are kept whole, so that a refusal can name them.
_TOKEN = re.compile(rf"[0-9]\w*(?:\.[0-9]*)?|{NAME.pattern}|[=!<>]=|=[<>]|<>|\*\*|//|&&|\|\||\S")
_MEANT = {
    "=>": ">=", "=<": "<=", "<>": "!=",
    "=": "==", "&&": "and", "&": "and", "||": "or", "|": "or", "!": "not", "//": "/", "×": "*",
    "÷": "/", "≥": ">=", "≤": "<=", "≠": "!=", "?": "A if B else C",
}  # fmt: skip


@dataclass(frozen=True)
class Run:
    """Operands with signs of one rank between them, such as a + b - c, or a < b <= c."""

    operands: tuple["Node", ...]
    signs: tuple[str, ...]


@dataclass(frozen=True)
class Applied:
    """A function, a `not` or a minus, with what it is applied to."""

    function: str
    operands: tuple["Node", ...]


@dataclass(frozen=True)
class Choice:
    then: "Node"
    test: "Node"
    otherwise: "Node"

    @property
    def operands(self) -> tuple["Node", ...]:
        return self.then, self.test, self.otherwise


Node = int | str | Run | Applied | Choice
"""A text is a name."""


def parts(node: Node) -> Iterator[Node]:
    """Itself, and all that is inside it."""
    left = [node]
    while left:
        yield (part := left.pop())
        left += () if isinstance(part, int | str) else part.operands


def names_in(node: Node) -> frozenset[str]:
    return frozenset(part for part in parts(node) if isinstance(part, str))


def parsed(text: str) -> Node:
    if len(text) > MAX_LENGTH:
        raise Refused(
            "A formula has at most {most} characters.", "Move a part of it into a let.",
            most=MAX_LENGTH,
        )  # fmt: skip
    parser = _Parser(_TOKEN.findall(signs(text)))
    node = parser.choice()
    return parser.unexpected("a sign such as +") if parser.next else node


class _Parser:
    """Each method reads one rank of signs, the loosest first."""

    def __init__(self, tokens: list[str]) -> None:
        self.tokens, self.depth = tokens[::-1], 0

    @property
    def next(self) -> str:
        return self.tokens[-1] if self.tokens else ""

    def take(self, *wanted: str) -> str:
        return self.tokens.pop() if self.next in wanted else ""

    def unexpected(self, wanted: str) -> NoReturn:
        raise Refused(
            "It needs {wanted} {where}.", when(self.next in _MEANT, "Write {meant} instead."),
            wanted=wanted, where=f"where it has '{self.next}'" if self.next else "at the end",
            meant=_MEANT.get(self.next),
        )  # fmt: skip

    def deeper(self) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Refused(
                "A formula nests at most {most} deep.", "Move a part of it into a let.",
                most=MAX_DEPTH,
            )  # fmt: skip

    def choice(self) -> Node:
        self.deeper()
        node = self.either()
        if self.take("if"):
            test = self.either()
            if not self.take("else"):
                self.unexpected("an else")
            node = Choice(node, test, self.choice())
        self.depth -= 1
        return node

    def run(self, operand: Callable[[], Node], *wanted: str) -> Node:
        operands, between = [operand()], []
        while sign := self.take(*wanted):
            between.append(sign)
            operands.append(operand())
        return Run(tuple(operands), tuple(between)) if between else operands[0]

    def either(self) -> Node:
        return self.run(self.both, "or")

    def both(self) -> Node:
        return self.run(self.negation, "and")

    def negation(self) -> Node:
        if self.take("not"):
            return self.applied("not", self.negation)
        return self.run(self.sum, *_COMPARISONS)

    def sum(self) -> Node:
        return self.run(self.product, "+", "-")

    def product(self) -> Node:
        return self.run(self.signed, "*", "/", "%")

    def signed(self) -> Node:
        sign = self.take("+", "-")
        return self.applied(sign, self.signed) if sign else self.operand()

    def applied(self, function: str, operand: Callable[[], Node]) -> Node:
        self.deeper()
        node = Applied(function, (operand(),))
        self.depth -= 1
        return node

    def operand(self) -> Node:
        if self.take("("):
            node = self.choice()
            return node if self.take(")") else self.unexpected("a closing bracket")
        if re.match("[0-9]", self.next):
            return _number(self.tokens.pop())
        if not NAME.fullmatch(self.next) or self.next in KEYWORDS:
            self.unexpected("a number or a name")
        name = self.tokens.pop()
        if not self.take("("):
            return name
        _check_function(name)
        operands = [self.choice()]
        while self.take(","):
            operands.append(self.choice())
        if not self.take(")"):
            self.unexpected("a closing bracket")
        return Applied(name, tuple(operands))


def _number(token: str) -> int:
    if re.fullmatch(r"[0-9]+d[0-9]\w*", token):
        raise Refused(
            "A formula rolls no dice, such as {token}.",
            'Write dice.roll = "{token}", and use sum(roll) here.', token=token,
        )  # fmt: skip
    if not re.fullmatch("[0-9]+", token):
        raise Refused("'{token}' is not a whole number.", token=token)
    if int(token) > MAX_NUMBER:
        raise Refused("A number in a formula is at most {most:,}.", most=MAX_NUMBER)
    return int(token)


def _check_function(name: str) -> None:
    if name not in FUNCTIONS:
        near = resembling(name, FUNCTIONS)
        raise Refused(
            "There is no function '{name}'.", "Did you mean {some}?" if near else "Use {some}.",
            name=name, some=listed(near or FUNCTIONS, "or"),
        )  # fmt: skip
