"""A roll as Foundry stores it, in any version: its dice, through pools and brackets."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from ledger.dice.notation import MAX_DICE
from ledger.events import ImportedKind
from ledger.imports import found
from ledger.imports.found import Thrown
from ledger.imports.jsons import at
from ledger.imports.source import MALFORMED, Unusable

UNREADABLE = (*MALFORMED, OverflowError, RecursionError)
# Among a die's modifiers: "p" or "xp5", and below "x", "!" or the "co" that compounds.
_PENETRATES = re.compile(r"[x!]?p\b|[x!]?p\d", re.I)
_EXPLODES = re.compile(r"[x!]|co?\b", re.I)
_HEALS = re.compile(r"\b(?:healing|temphp)\b", re.I)
"""Among a roll's types of damage, which are not translated."""


@dataclass
class Roll:
    total: Any = None
    formula: str = ""
    label: str = ""
    kind: ImportedKind | None = None
    secret: bool = False
    dice: list[Thrown] = field(default_factory=list)
    fate: list[int] = field(default_factory=list)
    faceless: bool = False
    """Something was thrown that counts in the total only, such as a coin."""
    heals: bool = False
    """Systems roll healing as they roll damage, and mark it in one form or another."""
    percentile: bool = False
    """It is thrown, or may be drawn, as dice of tens and a die of units."""
    unused: bool = False
    """It is the half of a roll with advantage that did not count."""
    speaker: str = ""
    """Where one message holds the rolls of several."""
    parts: list["Roll"] = field(default_factory=list)
    """The rolls in its pool, which a card may draw one by one."""
    first_dice: list[Thrown] = field(default_factory=list)
    first_total: Any = None
    """The dice and total as they were first read. Keys are made of them where a message has no
    id, so they must not change when the reading gets better."""

    @property
    def has_d20(self) -> bool:
        return any(die.sides == 20 for die in self.dice)


class Unfinished(Unusable):
    def __init__(self, roll: Roll) -> None:
        super().__init__("its roll has no total: it was never made")
        self.roll = roll


def read(stored: Any) -> Roll:
    stored = json.loads(stored) if isinstance(stored, str) else stored
    roll = Roll(stored.get("total", stored.get("_total")), found.text(stored.get("formula")))
    _walk(roll, stored, dropped=False, first=True)
    if roll.total is None:
        raise Unfinished(roll)
    if not isinstance(roll.total, int | float):
        raise Unusable("its total is not a number")
    if stored.get("class") == "DamageRoll":
        roll.kind = "damage"
    roll.heals = "[" in roll.formula and names_healing(roll.formula)
    if (options := stored.get("options")) and isinstance(options, dict):
        _read_options(roll, options)
    roll.percentile = roll.percentile or (len(roll.dice) == 1 and roll.dice[0].sides == 100)
    roll.first_total = roll.total
    return roll


def _read_options(roll: Roll, options: dict[str, Any]) -> None:
    label = options.get("flavor")
    roll.label = label if isinstance(label, str) else ""
    said = at(options, "midi-qol", "rollType") or options.get("rollType")
    if said == "attack":
        roll.kind = "attack"
    roll.heals = roll.heals or names_healing("", said, options.get("type"))
    # pf2e shows players the total of an NPC's roll, but neither its dice nor its formula.
    roll.secret = options.get("showBreakdown") is False


def names_healing(formula: str, *types: object) -> bool:
    """A formula has its types in square brackets: "1d8[healing,vitality]"."""
    said = [*re.findall(r"\[([^][]*)\]", formula), *types]
    return any(isinstance(words, str) and _HEALS.search(words) for words in said)


def fate_face(face: object) -> int:
    if type(face) is not int or abs(face) > 1:
        raise Unusable(f"a Fate die cannot show {str(face)[:20]}")
    return face


def _walk(roll: Roll, term: Any, dropped: bool, first: bool) -> None:
    """Adds the term's dice to the roll, and with `first` to its `first_dice` too."""
    if isinstance(term, str) and term.startswith('{"'):
        term = json.loads(term)
    if not isinstance(term, dict):
        return
    results = term.get("results") or []
    if term.get("class") in ("FateDie", "Coin") or term.get("faces", term.get("_faces")):
        # How many dice, and of what size, may itself be rolled: (1d4)d6.
        for size in ("number", "faces"):
            _walk(roll, term.get(size), dropped, first=False)
        _die(roll, term, dropped, first)
        return
    for place, inner in enumerate(term.get("rolls") or []):
        before = len(roll.dice)
        _walk(roll, inner, dropped or (place < len(results) and _unused(results[place])), first)
        if isinstance(total := at(inner, "total"), int | float):
            roll.parts.append(Roll(total, dice=roll.dice[before:]))
    inside = [*(term.get("terms") or []), term.get("roll")]
    # `dice` holds those of brackets that were worked out, or in the oldest shape all of them.
    for inner in (*inside, *(die for die in term.get("dice") or [] if die not in inside)):
        _walk(roll, inner, dropped, first)
    # pf2e's own classes.
    for inner in (term.get("term"), term.get("die"), *(term.get("operands") or [])):
        _walk(roll, inner, dropped, first=False)


def _die(roll: Roll, term: dict[str, Any], dropped: bool, first: bool) -> None:
    results = term.get("results") or []
    results = results if results and isinstance(results[0], dict) else term.get("rolls", [])
    shown = [
        (result.get("result", result.get("roll")), dropped or _unused(result)) for result in results
    ]
    if term.get("class") == "Coin":
        roll.faceless = True
        return
    if term.get("class") == "FateDie":
        roll.fate += [fate_face(face) for face, unused in shown if not unused]
        return
    if term.get("class") == "CoC7DecaderDie":
        roll.percentile = True
    sides: Any = term.get("faces", term.get("_faces"))
    sides = sides.get("total") if isinstance(sides, dict) else sides
    roll.first_dice += [Thrown(sides, *pair) for pair in shown if first]
    modifiers = term.get("modifiers") or []
    if any(map(_PENETRATES.match, modifiers)):
        shown = _before_penetrating(roll, term.get("number", 1), sides, shown, results)
    explosions = [rule for rule in modifiers if _EXPLODES.match(rule) or _PENETRATES.match(rule)]
    _add_faces(roll, sides, shown, explosions)


def _before_penetrating(
    roll: Roll, number: int, sides: int, shown: list[tuple[Any, bool]], results: list[Any]
) -> list[tuple[Any, bool]]:
    """Systems differ on whether the 1 is taken off the stored face.

    A 0 shows that it was, and a highest face, or the 1 kept apart, that it was not.
    """
    own, extra = shown[:number], shown[number:]
    faces = [face for face, _ in extra]
    lowered = (result.get("exploded") and result["result"] < sides for result in results[number:])
    if 0 in faces or any(lowered):
        return own + [(face + 1, unused) for face, unused in extra]
    if sides in faces or any({"count", "bias"} & set(result) for result in results):
        return shown
    roll.faceless = roll.faceless or bool(extra)
    return own


def _add_faces(
    roll: Roll, sides: int, shown: list[tuple[Any, bool]], explosions: list[str]
) -> None:
    for face, unused in shown:
        if not (explosions and 1 < sides < face):
            roll.dice.append(found.thrown(sides, face, unused))
        elif any(re.search(r"[\d<>p]", explosion) for explosion in explosions):
            roll.faceless = True
        else:
            # A compounding die holds the sum of its throws, all but the last of them highest.
            highest, last = divmod(face - 1, sides)
            if len(roll.dice) + highest > MAX_DICE:
                raise Unusable(f"it has more than {MAX_DICE:,} dice")
            roll.dice += [
                found.thrown(sides, each, unused) for each in [sides] * highest + [last + 1]
            ]


def _unused(result: object) -> bool:
    flags = result if isinstance(result, dict) else {}
    return bool(flags.get("discarded") or flags.get("rerolled") or flags.get("active") is False)
