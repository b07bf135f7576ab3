"""Damage as it is written: "1d8+3 piercing + 1d6 fire"."""

import re
from functools import lru_cache
from typing import NamedTuple

from ledger.dice import notation
from ledger.dice.grammar import short
from ledger.errors import Refused, Use
from ledger.words import pick_word, signs

TYPES = (
    "acid", "bludgeoning", "cold", "fire", "force", "lightning", "necrotic", "piercing", "poison",
    "psychic", "radiant", "slashing", "thunder",
)  # fmt: skip
# One amount with its type, up to whatever joins it to the next: "1d8+3 [piercing] damage plus".
_TYPED = re.compile(
    r"(?P<dice>.*?\S)\s+\[?(?P<type>[^\W\d]{2,})\]?(?:\s+damage)?\s*(?:$|\+|plus\b|and\b|,)", re.I
)
_LABEL = re.compile(r"\[|\s[^\W\d]{2}")
_COUNT_OF_DICE = re.compile(r"(?<![a-z0-9])(\d*)d(?=[\d%])")


class Part(NamedTuple):
    dice: str
    type: str


def damage_type(typed: str) -> str:
    return pick_word(typed, TYPES, "damage type")


def typed(text: str) -> str:
    """In the one spelling that is stored."""
    spelled = []
    for part in _as_typed(text):
        dice = notation.typed(part.dice)
        if _LABEL.search(dice):
            raise Refused(
                "'{text}' is not an amount.", 'Write it like 7, or "8d6 fire".', text=text
            )
        if (reach := notation.bounds(dice)) and reach[1] < 0:
            raise Refused(
                "{dice} is less than nothing.", "To give hit points back, use {heal}.",
                dice=dice, heal=Use("heal"),
            )  # fmt: skip
        spelled.append(f"{dice.replace(' ', '')} {part.type}".strip())
    stored = " + ".join(spelled)
    notation.check_count(sum(len(notation.first_dice(part.dice)) for part in parts(stored)))
    return stored


def _as_typed(text: str) -> list[Part]:
    """The last may have no type."""
    rest = signs(short(text)).strip().removesuffix(" healing")
    rest = re.sub(r"(?<=[0-9)])\s+plus\s+", " + ", rest)
    found = []
    while match := _TYPED.match(rest):
        found.append(Part(match["dice"], damage_type(match["type"])))
        rest = rest[match.end() :].strip()
    if rest or not found:
        found.append(Part(rest, ""))
    return found


@lru_cache(maxsize=256)
def parts(stored: str) -> tuple[Part, ...]:
    pieces = (part.partition(" ") for part in stored.split(" + "))
    return tuple(Part(dice, its_type) for dice, _, its_type in pieces)


def has_dice(stored: str) -> bool:
    return any("d" in part.dice for part in parts(stored))


def as_notation(stored: str) -> str:
    """With the types as labels."""
    return " + ".join(
        f"{part.dice}[{part.type}]" if part.type else part.dice for part in parts(stored)
    )


def twice_the_dice(stored: str) -> str:
    return _COUNT_OF_DICE.sub(lambda count: f"{2 * int(count[1] or 1)}d", stored)
