"""The dice grammar. It refuses whatever it would otherwise have to ignore or guess."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NoReturn

from ledger.errors import Refused
from ledger.words import within

MAX_DICE = 1_000
MAX_SIDES = 1_000_000
MAX_LENGTH = 500
MAX_DEPTH = 20

_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.floordiv}
_COMPARISONS = {"=": operator.eq, "<=": operator.le, ">=": operator.ge}
# A trailing label that starts like an operator, or holds dice or a bonus, was meant to count.
_NOT_A_LABEL = re.compile(
    r"^(adv|advantage|dis|disadv|disadvantage|k[hl]?|d[hl]?|r[or]?|min?|max?|x|e|c[sf])(?![^\W\d])"
    r"|(?<![^\W\d])d[\d%]|[-+*/]\s*\d|[<>=]",
    re.IGNORECASE,
)


@dataclass
class _Die:
    value: int
    dropped: bool = False


@dataclass
class _Tray:
    """The dice of one roll, in the order in which they fell."""

    face: Callable[[int], int]
    dice: list[_Die] = field(default_factory=list)

    def throw(self, sides: int) -> _Die:
        if len(self.dice) == MAX_DICE:
            raise Refused(f"That roll takes more than {MAX_DICE:,} dice. Use fewer.")
        self.dice.append(_Die(self.face(sides)))
        return self.dice[-1]


_Node = Callable[[_Tray], int]
_Step = Callable[[list[_Die], _Tray], list[_Die]]


def roll(expression: str, face: Callable[[int], int]) -> tuple[int, list[int]]:
    """The total, and the positions of the dropped dice. `face` is asked for each die in turn."""
    node = _Parser(expression).whole()
    tray = _Tray(face)
    total = node(tray)
    if abs(total) > 2**53:
        raise Refused("That total is too large to record. Use smaller numbers.")
    return total, [place for place, die in enumerate(tray.dice) if die.dropped]


def _combined(sign: str, left: _Node, right: _Node) -> _Node:
    def value(tray: _Tray) -> int:
        try:
            return int(_ARITHMETIC[sign](left(tray), right(tray)))
        except ZeroDivisionError:
            raise Refused("That roll divides by zero. Change the divisor.") from None

    return value


def _keeping(rule: str, count: int) -> _Step:
    def step(pool: list[_Die], _: _Tray) -> list[_Die]:
        ranked = sorted(pool, key=lambda die: die.value, reverse=not rule.endswith("l"))
        for die in ranked[count:] if rule.startswith("k") else ranked[:count]:
            die.dropped = True
        return [die for die in pool if not die.dropped]

    return step


def _rerolling(sides: int, once: bool, unwanted: Callable[[int], bool]) -> _Step:
    def step(pool: list[_Die], tray: _Tray) -> list[_Die]:
        for place in range(len(pool)):
            while unwanted(pool[place].value):
                pool[place].dropped = True
                pool[place] = tray.throw(sides)
                if once:
                    break
        return pool

    return step


def _exploding(sides: int) -> _Step:
    def step(pool: list[_Die], tray: _Tray) -> list[_Die]:
        for die in pool:  # The pool grows, so that a new die can explode too.
            if die.value == sides:
                pool.append(tray.throw(sides))
        return pool

    return step


def _at_least(floor: int) -> _Step:
    def step(pool: list[_Die], _: _Tray) -> list[_Die]:
        for die in pool:
            die.value = max(die.value, floor)
        return pool

    return step


class _Parser:
    def __init__(self, text: str) -> None:
        if len(text) > MAX_LENGTH:
            raise Refused(f"A dice expression has at most {MAX_LENGTH} characters. Shorten it.")
        self.text, self.at = text.replace("−", "-"), 0

    def take(self, pattern: str) -> re.Match[str] | None:
        found = re.compile(rf"\s*(?:{pattern})", re.IGNORECASE).match(self.text, self.at)
        if found:
            self.at = found.end()
        return found

    def refuse(self, why: str) -> NoReturn:
        raise Refused(f"Cannot roll '{self.text}': {why}")

    def whole(self) -> _Node:
        node = self.sum(0)
        rest = self.text[self.at :]
        label = rest.strip()
        if label[:1] in ("<", ">", "="):
            self.refuse("rollers disagree on what a comparison means. Use `check` with a DC.")
        if label and (not rest[0].isspace() or not label[0].isalpha()):
            self.refuse(f"'{label}' is not dice notation. Write it like 2d6 + 3 [fire].")
        if _NOT_A_LABEL.search(label):
            self.refuse(
                f"'{label}' would only be a label. For advantage write 2d20kh, for disadvantage "
                f"2d20kl; put a label in brackets: [{label}]."
            )
        return node

    def sum(self, depth: int) -> _Node:
        node = self.product(depth)
        while sign := self.take(r"([-+])"):
            node = _combined(sign[1], node, self.product(depth))
        return node

    def product(self, depth: int) -> _Node:
        node = self.signed(depth)
        while sign := self.take(r"([*/])"):
            node = _combined(sign[1], node, self.signed(depth))
        return node

    def signed(self, depth: int) -> _Node:
        sign = self.take(r"([-+])")
        node = self.operand(depth)
        while self.take(r"\[[^\[\]]*\]"):
            pass
        return _combined(sign[1], lambda _: 0, node) if sign else node

    def operand(self, depth: int) -> _Node:
        if self.take(r"\("):
            if depth == MAX_DEPTH:
                self.refuse(f"brackets go at most {MAX_DEPTH} deep.")
            node = self.sum(depth + 1)
            return node if self.take(r"\)") else self.refuse("a bracket is not closed.")
        if dice := self.take(r"([0-9]*)\s*d\s*([0-9]+|%)"):
            count = within(int(dice[1] or 1), 1, MAX_DICE, "The number of dice")
            sides = 100 if dice[2] == "%" else within(int(dice[2]), 1, MAX_SIDES, "A die's sides")
            return self.pool(count, sides)
        if number := self.take(r"([0-9]+)"):
            return lambda _: int(number[1])
        rest = self.text[self.at :].strip()
        where = f"before '{rest}'" if rest else "at the end"
        return self.refuse(f"a number or dice such as 2d6 should come {where}.")

    def pool(self, count: int, sides: int) -> _Node:
        steps = list(iter(lambda: self.step(sides), None))

        def value(tray: _Tray) -> int:
            pool = [tray.throw(sides) for _ in range(count)]
            for step in steps:
                pool = step(pool, tray)
            return sum(die.value for die in pool)

        return value

    def step(self, sides: int) -> _Step | None:
        if found := self.take(r"(kh|kl|dh|dl|k)(?![a-z])(?:\s*([0-9]+))?"):
            return _keeping(found[1].lower(), int(found[2] or 1))
        if found := self.take(r"r([or])\s*(=|<=|>=)\s*([0-9]+)"):
            compare, face, once = _COMPARISONS[found[2]], int(found[3]), found[1] in "oO"
            if not once and compare(1, face) and compare(sides, face):
                self.refuse("it would reroll every face for ever. Use ro to reroll once.")
            return _rerolling(sides, once, lambda value: compare(value, face))
        if found := self.take(r"r[or]?\s*([<>]?)(=?)\s*([0-9]+)"):
            rule = f"{found[1]}={found[3]}"
            self.refuse(
                f"rollers disagree on '{found[0].strip()}'. Write ro{rule} to reroll once or "
                f"rr{rule} to keep rerolling; <= and >= include the number."
            )
        if found := self.take(r"d\s*([0-9]+)"):
            self.refuse(f"to drop dice write dl{found[1]}; to add one write + d{found[1]}.")
        if found := self.take(r"min?\s*([0-9]+)"):
            return _at_least(int(found[1]))
        return _exploding(sides) if self.take("!") else None
