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
_TYPED = re.compile(r"(.*?\S)\s+\[?([^\W\d]{2,})\]?(?:\s+damage)?\s*(?:$|\+|plus\b|and\b|,)", re.I)


class Part(NamedTuple):
    dice: str
    type: str


def damage_type(typed: str) -> str:
    return pick_word(typed, TYPES, "damage type")


def typed(text: str) -> str:
    """In the one spelling that is stored."""
    rest, found = signs(short(text)).strip().removesuffix(" healing"), []
    rest = re.sub(r"(?<=[0-9)])\s+plus\s+", " + ", rest)
    while match := _TYPED.match(rest):
        found.append(Part(match[1], damage_type(match[2])))
        rest = rest[match.end() :].strip()
    if rest or not found:
        found.append(Part(rest, ""))
    spelled = []
    for part in found:
        dice = notation.typed(part.dice)
        if re.search(r"\[|\s[^\W\d]{2}", dice):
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


@lru_cache(maxsize=256)
def parts(stored: str) -> tuple[Part, ...]:
    return tuple(Part(*part.partition(" ")[::2]) for part in stored.split(" + "))


def has_dice(stored: str) -> bool:
    return any("d" in part.dice for part in parts(stored))


def as_notation(stored: str) -> str:
    """With the types as labels."""
    return " + ".join(
        f"{part.dice}[{part.type}]" if part.type else part.dice for part in parts(stored)
    )


def twice_the_dice(stored: str) -> str:
    return re.sub(
        r"(?<![a-z0-9])(\d*)d(?=[\d%])", lambda match: f"{2 * int(match[1] or 1)}d", stored
    )
