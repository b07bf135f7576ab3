"""Dice notation as a tree. Stored rolls are judged again, so what it accepts keeps its meaning."""

import re
from dataclasses import dataclass
from typing import NoReturn

from ledger.errors import Refused
from ledger.words import within

MAX_DICE = 1_000
MAX_SIDES = 1_000_000
MAX_LENGTH = 500
MAX_DEPTH = 20

# A trailing label that starts like an operator, or holds dice or a bonus, was meant to count.
_NOT_A_LABEL = re.compile(
    r"^(adv|advantage|dis|disadv|disadvantage|k[hl]?|d[hl]?|r[or]?|min?|max?|x|e|c[sf])(?![^\W\d])"
    r"|(?<![^\W\d])d[\d%]|[-+*/]\s*\d|[<>=]",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Keep:
    rule: str
    """kh, kl, dh or dl."""
    count: int

    def left_of(self, dice: int) -> int:
        return min(self.count, dice) if self.rule[0] == "k" else max(dice - self.count, 0)


@dataclass(frozen=True)
class Reroll:
    faces: range
    once: bool


@dataclass(frozen=True)
class AtLeast:
    floor: int


@dataclass(frozen=True)
class Explode:
    pass


Rule = Keep | Reroll | AtLeast | Explode


@dataclass(frozen=True)
class Pool:
    count: int
    sides: int
    rules: tuple[Rule, ...]
    span: tuple[int, int]
    """Where it stands in the text."""


@dataclass(frozen=True)
class Operation:
    sign: str
    left: "Node"
    right: "Node"


Node = int | Pool | Operation


def pools(node: Node) -> list[Pool]:
    if isinstance(node, Operation):
        return pools(node.left) + pools(node.right)
    return [node] if isinstance(node, Pool) else []


def short(text: str) -> str:
    if len(text) > MAX_LENGTH:
        raise Refused(
            "A dice expression has at most {most} characters.", "Shorten it.", most=MAX_LENGTH
        )
    return text


class Parser:
    def __init__(self, text: str) -> None:
        self.text, self.at = short(text).replace("−", "-"), 0

    def take(self, pattern: str) -> re.Match[str] | None:
        found = re.compile(rf"\s*(?:{pattern})", re.IGNORECASE).match(self.text, self.at)
        if found:
            self.at = found.end()
        return found

    def refuse(self, why: str) -> NoReturn:
        raise Refused("Cannot roll '{text}': {why}", text=self.text, why=why)

    def whole(self) -> Node:
        node = self.sum(0)
        self.label(self.text[self.at :])
        return node

    def label(self, rest: str) -> None:
        label = rest.strip()
        if label[:1] in ("<", ">", "="):
            self.refuse("rollers disagree on what a comparison means. Make a check with a DC.")
        if label and (not rest[0].isspace() or not label[0].isalpha()):
            self.refuse(f"'{label}' is not dice notation. Write it like 2d6 + 3 [fire].")
        if _NOT_A_LABEL.search(label):
            self.refuse(
                f"'{label}' would only be a label. For advantage write 2d20kh, for disadvantage "
                f"2d20kl; put a label in brackets: [{label}]."
            )

    def sum(self, depth: int) -> Node:
        if depth > MAX_DEPTH:
            self.refuse(f"brackets go at most {MAX_DEPTH} deep.")
        node = self.product(depth)
        while sign := self.take(r"([-+])"):
            node = Operation(sign[1], node, self.product(depth))
        return node

    def product(self, depth: int) -> Node:
        node = self.signed(depth)
        while sign := self.take(r"([*/])"):
            node = Operation(sign[1], node, self.signed(depth))
        return node

    def signed(self, depth: int) -> Node:
        sign = self.take(r"([-+])")
        node = self.operand(depth)
        while self.take(r"\[[^\[\]]*\]"):
            pass
        return Operation(sign[1], 0, node) if sign else node

    def operand(self, depth: int) -> Node:
        if opened := self.take(r"(?a:(max|min)?)\s*\("):
            function, node = opened[1], self.sum(depth + 1)
            if function and not self.text[self.at :].lstrip().startswith(","):
                self.refuse("max and min choose among several, as in max(1, d4 - 2).")
            while function and self.take(","):
                node = Operation(function.lower(), node, self.sum(depth + 1))
            return node if self.take(r"\)") else self.refuse("a bracket is not closed.")
        if dice := self.take(r"([0-9]*)\s*d\s*([0-9]+|%)"):
            count = within(int(dice[1] or 1), 1, MAX_DICE, "The number of dice")
            sides = 100 if dice[2] == "%" else within(int(dice[2]), 1, MAX_SIDES, "A die's sides")
            rules = []
            while rule := self.next_rule(sides):
                rules.append(rule)
            return Pool(count, sides, tuple(rules), (dice.start(1), self.at))
        if number := self.take(r"([0-9]+)"):
            return int(number[1])
        rest = self.text[self.at :].strip()
        where = f"before '{rest}'" if rest else "at the end"
        return self.refuse(f"a number or dice such as 2d6 should come {where}.")

    def next_rule(self, sides: int) -> Rule | None:
        if found := self.take(r"(kh|kl|dh|dl|k)(?![a-z])(?:\s*([0-9]+))?"):
            rule = found[1].lower()
            return Keep("kh" if rule == "k" else rule, int(found[2] or 1))
        if found := self.take(r"r([or])\s*(=|<=|>=)\s*([0-9]+)"):
            face, once = int(found[3]), found[1] in "oO"
            # A minimum can lift a die above its sides, though not past what the text can spell.
            highest = 10**MAX_LENGTH if found[2] == ">=" else face
            faces = range(0 if found[2] == "<=" else face, highest + 1)
            if not once and 1 in faces and sides in faces:
                self.refuse("it would reroll every face for ever. Use ro to reroll once.")
            return Reroll(faces, once)
        if found := self.take(r"r[or]?\s*([<>]?)(=?)\s*([0-9]+)"):
            rule = f"{found[1]}={found[3]}"
            self.refuse(
                f"rollers disagree on '{found[0].strip()}'. Write ro{rule} to reroll once or "
                f"rr{rule} to keep rerolling; <= and >= include the number."
            )
        if found := self.take(r"d\s*([0-9]+)"):
            self.refuse(f"to drop dice write dl{found[1]}; to add one write + d{found[1]}.")
        if found := self.take(r"min?\s*([0-9]+)"):
            return AtLeast(int(found[1]))
        return Explode() if self.take("!") else None
