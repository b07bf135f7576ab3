"""What a dice expression gives: a total, the dice that it takes, and its range."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache

from ledger.dice.grammar import (
    MAX_DICE,
    MAX_LENGTH,
    MAX_SIDES,
    AtLeast,
    Explode,
    Keep,
    Node,
    Operation,
    Parser,
    Pool,
    Reroll,
    pools,
)
from ledger.dice.spelling import plain_d20, typed
from ledger.errors import Refused

__all__ = ["MAX_DICE", "MAX_LENGTH", "MAX_SIDES", "bounds", "first_dice", "roll", "typed"]

_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.floordiv,
    "max": max, "min": min,
}  # fmt: skip
_BY_ZERO = "That roll divides by zero. Change the divisor."


def roll(expression: str, face: Callable[[int], int], edge: int = 0) -> tuple[int, list[int]]:
    """The total, and the positions of the dropped dice. `face` is asked for each die in turn.

    An `edge` of 1 or -1 throws the one plain d20 twice, and keeps the higher or the lower.
    """
    tray = Tray(face)
    try:
        total = tray.total(_parsed(expression, edge))
    except ZeroDivisionError:
        raise Refused(_BY_ZERO) from None
    if abs(total) > 2**53:
        raise Refused("That total is too large to record.", "Use smaller numbers.")
    return total, tray.dropped


def first_dice(expression: str, edge: int = 0) -> tuple[int, ...]:
    """The sides of the dice that are thrown if none is rerolled and none explodes, in order."""
    sides = tuple(
        pool.sides for pool in pools(_parsed(expression, edge)) for _ in range(pool.count)
    )
    check_count(len(sides))
    return sides


def may_take_more(expression: str) -> bool:
    """Whether any of its dice may be rerolled, or explode."""
    rules = (rule for pool in pools(_parsed(expression, 0)) for rule in pool.rules)
    return any(isinstance(rule, Reroll | Explode) for rule in rules)


@lru_cache(maxsize=256)
def one_term(text: str) -> Pool | None:
    """Such as 4d6kh3, with nothing added and no label. None if it has no dice, as 0d6."""
    if re.fullmatch(r"0+\s*d\s*[0-9%]+[a-z0-9\s!<>=]*", text, re.I):
        return None
    if text.startswith("-"):
        raise Refused("'{text}' is fewer than no dice.", text=text)
    parser = Parser(text)
    node = parser.sum(0)
    if not isinstance(node, Pool) or text[parser.at :].strip() or "[" in text:
        raise Refused(
            "'{text}' is not one term of dice, such as 2d6 or 4d6kh3.",
            "Give each set of dice a name of its own, and add them up in the total.", text=text,
        )  # fmt: skip
    return node


def sides_of_term(text: str) -> tuple[int, ...]:
    pool = one_term(text)
    return (pool.sides,) * pool.count if pool else ()


def dice_at_most(expression: str) -> int:
    """What its dice add when each shows its highest face."""

    def with_each(face: Callable[[Pool], int], node: Node) -> int:
        if isinstance(node, Operation):
            left, right = with_each(face, node.left), with_each(face, node.right)
            return 0 if node.sign == "/" and not right else _ARITHMETIC[node.sign](left, right)
        return node if isinstance(node, int) else face(node)

    node = _parsed(expression, 0)
    return with_each(lambda pool: _pool_bounds(pool)[1], node) - with_each(lambda pool: 0, node)


class TooMany(Refused):
    pass


def check_count(dice: int) -> None:
    if dice > MAX_DICE:
        raise TooMany("That roll takes more than {most:,} dice.", "Use fewer.", most=MAX_DICE)


def bounds(expression: str) -> tuple[int, int] | None:
    """No total lies outside these. None if dice explode."""
    node = Parser(expression).whole()
    return None if any(Explode() in pool.rules for pool in pools(node)) else _bounds(node)


@lru_cache(maxsize=64)  # Each roll of damage asks three times.
def _parsed(expression: str, edge: int) -> Node:
    parser = Parser(expression)
    node = parser.whole()
    if not edge:
        return node
    d20 = plain_d20(node) or parser.refuse(
        "advantage and disadvantage need exactly one plain d20. Write 2d20kh or 2d20kl instead."
    )
    return _swapped(node, d20, replace(d20, count=2, rules=(Keep("kh" if edge > 0 else "kl", 1),)))


def _swapped(node: Node, old: Pool, new: Pool) -> Node:
    if isinstance(node, Operation):
        return Operation(node.sign, _swapped(node.left, old, new), _swapped(node.right, old, new))
    return new if node is old else node


@dataclass
class _Die:
    value: int
    dropped: bool = False


@dataclass
class Tray:
    """The dice of one roll, in the order in which they fell."""

    face: Callable[[int], int] = int
    dice: list[_Die] = field(default_factory=list)

    @property
    def dropped(self) -> list[int]:
        return [place for place, die in enumerate(self.dice) if die.dropped]

    def faces(self, term: str, face: Callable[[int], int]) -> tuple[int, ...]:
        """Those that are kept of one more term."""
        pool, self.face = one_term(term), face
        return tuple([die.value for die in self.kept(pool)]) if pool else ()

    def throw(self, sides: int) -> _Die:
        check_count(len(self.dice) + 1)
        self.dice.append(_Die(self.face(sides)))
        return self.dice[-1]

    def total(self, node: Node) -> int:
        if isinstance(node, Operation):
            return _ARITHMETIC[node.sign](self.total(node.left), self.total(node.right))
        return node if isinstance(node, int) else sum(die.value for die in self.kept(node))

    def kept(self, pool: Pool) -> list[_Die]:
        dice = [self.throw(pool.sides) for _ in range(pool.count)]
        for rule in pool.rules:
            match rule:
                case Keep(which, count):
                    ranked = sorted(dice, key=lambda die: die.value, reverse=which[1] == "h")
                    for die in ranked[count:] if which[0] == "k" else ranked[:count]:
                        die.dropped = True
                    dice = [die for die in dice if not die.dropped]
                case Reroll():
                    dice = [self.rerolled(die, pool.sides, rule) for die in dice]
                case AtLeast(floor):
                    for die in dice:
                        die.value = max(die.value, floor)
                case Explode():
                    for die in dice:  # The list grows, so that a new die can explode too.
                        if die.value == pool.sides:
                            dice.append(self.throw(pool.sides))
        return dice

    def rerolled(self, die: _Die, sides: int, rule: Reroll) -> _Die:
        while die.value in rule.faces:
            die.dropped = True
            die = self.throw(sides)
            if rule.once:
                break
        return die


def _bounds(node: Node) -> tuple[int, int]:
    if isinstance(node, int):
        return node, node
    if isinstance(node, Pool):
        return _pool_bounds(node)
    lefts, (low, high) = _bounds(node.left), _bounds(node.right)
    rights = [low, high]
    if node.sign == "/":  # A quotient is largest where the divisor is nearest to zero.
        rights = [end for end in (low, high, -1, 1) if end and low <= end <= high]
    if not rights:
        raise Refused(_BY_ZERO)
    totals = [_ARITHMETIC[node.sign](left, right) for left in lefts for right in rights]
    return min(totals), max(totals)


def _pool_bounds(pool: Pool) -> tuple[int, int]:
    count, low, high = pool.count, 1, pool.sides
    for rule in pool.rules:
        match rule:
            case Keep():
                count = rule.left_of(count)
            case AtLeast(floor):
                low, high = max(low, floor), max(high, floor)
            case Reroll(faces, once) if faces.start <= high and low < faces.stop:
                fresh = [1, pool.sides] if once else _ends(1, pool.sides, faces)
                ends = fresh + _ends(low, high, faces)
                low, high = min(ends), max(ends)
    return count * low, count * high


def _ends(low: int, high: int, without: range) -> list[int]:
    """The ends of what is left of a run of faces."""
    ends = (low, high, without.start - 1, without.stop)
    return [end for end in ends if low <= end <= high and end not in without]
