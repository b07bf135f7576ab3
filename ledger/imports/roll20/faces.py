"""From the numbers that Roll20 shows for a roll to the faces that fell."""

import re
from collections.abc import Iterator

from ledger.dice.notation import MAX_DICE
from ledger.imports import found
from ledger.imports.found import Thrown
from ledger.imports.source import Unusable

TABLE = "it is a draw from a table, not a roll of dice"
# A count, the sides, how the dice explode and on what, as in "3d6!!>5".
# The d of "round(", and that of "4d6d1", which drops one, begin no dice.
_TERM = re.compile(r"(?<![\da-z!}])(\(0\)|\d*+)d(\d+|f|\([^()]*\))(!!|!p|)([<>=]?\d)?")
# Such as "9 [1d20 + 2] = (7) + 2". The die of no sides only colours a critical.
_RELAYED = re.compile(r"\s*-?[\d.]+(?: \+ 1d0\S*)? +\[([^][]+)\] = (.*)")


def _terms(formula: str) -> list[tuple[str, str, str]]:
    """The sides of each that throws any dice, how they explode, and on what if not the highest."""
    terms = _TERM.findall(re.sub(r"\[[^][]*\]", "", formula.lower()))
    return [
        (sides.strip("()"), explodes, on)
        for count, sides, explodes, on in terms
        if "0" not in (count.strip("()"), sides.strip("()"))
    ]


def sides_in(formula: str) -> list[str]:
    """Of each term. Fate dice have "f"."""
    return [sides for sides, _, _ in _terms(formula)]


def check_is_no_draw(formula: object) -> None:
    if re.search(r"\dt\[", str(formula)) and not sides_in(str(formula)):
        raise Unusable(TABLE)


def unmatched(formula: str) -> Unusable:
    return Unusable(f"its faces cannot be matched to the dice of '{formula[:60]}'")


def relayed(expression: str) -> tuple[str, list[Thrown]] | None:
    """The formula and dice of a roll that Beyond20 made elsewhere, and wrote out as a sum."""
    if not (match := _RELAYED.fullmatch(expression)) or not (sides := sides_in(match[1])):
        return None
    groups = re.findall(r"\(([\d~+ ]+)\)", match[2])
    if len(groups) != len(sides) or not "".join(sides).isdecimal():
        raise unmatched(match[1])
    return match[1], [
        Thrown(int(size), int(face), bool(struck))
        for size, group in zip(sides, groups, strict=True)
        for face, struck in re.findall(r"(\d+)(~?)", group)
    ]


def as_they_fell(formula: object, shown: list[Thrown]) -> list[Thrown]:
    """Dice whose faces cannot be worked out count in the total only."""
    if "!" not in str(formula):
        return [found.thrown(*die) for die in shown]
    ways: dict[str, set[str]] = {}
    for sides, explodes, on in _terms(str(formula)):
        ways.setdefault(sides, set()).add(explodes and explodes + on)
    fell: list[Thrown] = []
    for die in shown:
        way = ways.get(str(die.sides), {""})
        if way == {""} or {type(die.sides), type(die.face)} != {int}:
            fell.append(die)
        elif way == {"!!"}:
            fell += _compounded(die)
        elif way == {"!p"}:  # Each further die is shown as one less.
            further = bool(fell) and fell[-1].sides == fell[-1].face == die.sides
            fell.append(die._replace(face=die.face + further))
    return [found.thrown(*die) for die in fell]


def _compounded(die: Thrown) -> Iterator[Thrown]:
    """It is shown as the sum of its throws, all but the last of which were the highest face."""
    highest, last = divmod(die.face, die.sides)
    for face in [die.sides] * min(highest, MAX_DICE) + [last]:
        yield die._replace(face=face)
