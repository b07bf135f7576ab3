"""The dice of a roll that is still to be made, for whoever will throw real ones."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from msgspec.structs import replace

from ledger.events import Attempt, Called, Term
from ledger.kinds import kind_of
from ledger.reports import sums
from ledger.rules import expressions
from ledger.rules.judgement import formulas_of, shows_its_dice
from ledger.rules.system import bonus_dice, extras, has
from ledger.words import when

_MOST_BOXES = 8
_MOST_OF_A_POOL = 12


class Box(NamedTuple):
    label: str
    spare: bool = False
    """Whether it is for a die that may not be needed."""


@dataclass(frozen=True)
class Throwing:
    sum: str
    """Each die and each term, as they will be added up."""
    boxes: list[Box]
    """One for each die, in the order of their faces. None if they are many, or may multiply."""
    total: Literal["final", "of the dice", ""]
    """How a total that is typed in place of the faces is taken, if one is."""


def throwing(call: Called, attempt: Attempt) -> Throwing:
    bonus, total = _bonus_dice(call, attempt), _total(call, attempt)
    own = attempt.dice[: len(attempt.dice) - len(bonus)]
    if formulas_of(call):
        boxes = [*_of_formulas(call, attempt, own), *map(Box, bonus)]
        too_many = attempt.open_ended or len(boxes) > _MOST_OF_A_POOL
        return Throwing(sums.awaited(call, attempt), [] if too_many else boxes, total)
    if kind_of(call).dice == "expression":
        first, boxes = _of_an_expression(call, attempt, own)
    else:
        first, boxes = _of_a_test(attempt, own)
    boxes = [*boxes, *map(Box, bonus)] if boxes and len(attempt.dice) <= _MOST_BOXES else []
    terms = [*sums.edges(attempt), *sums.flats(attempt), *map(_sign_apart, bonus)]
    return Throwing(" ".join([first, *terms]), boxes, total)


def _of_an_expression(
    call: Called, attempt: Attempt, own: tuple[int, ...]
) -> tuple[str, list[Box]]:
    """Any dice of extra damage come last."""
    text = call.expression
    text += "".join(f" {_extra(call, term)} {term.words}" for term in extras(attempt))
    if expressions.may_take_more(call):
        return text, []
    more = [
        Box(f"d{sides} {term.words}")
        for term in extras(attempt)
        for sides in expressions.extra_dice(call, term)
    ]
    return text, [Box(f"d{sides}") for sides in own[: len(own) - len(more)]] + more


def _of_a_test(attempt: Attempt, own: tuple[int, ...]) -> tuple[str, list[Box]]:
    expert = has(attempt, "expertise", "specialty")
    names = [f"d{sides}" + when(expert and sides != own[0], " expertise") for sides in own]
    boxes = [Box(name) for name in names]
    if has(attempt, "reroll"):
        boxes.insert(own.count(own[0]), Box("reroll of a 1", spare=True))
    # Of two d20s that are thrown for an edge, just one is added.
    return " + ".join(names[1:] if own[:2] == (20, 20) else names), boxes


def _of_formulas(call: Called, attempt: Attempt, own: tuple[int, ...]) -> list[Box]:
    """By the book's names for them, where it has several sets."""
    formulas = formulas_of(call)
    dice = formulas.dice(call, attempt) if formulas and shows_its_dice(call, attempt) else ()
    if len({name for name, _ in dice}) > 1:
        return [Box(f"d{sides} {name}") for name, sides in dice]
    return [Box(f"d{sides}") for sides in own]


def _extra(call: Called, term: Term) -> str:
    times = 2 if call.critical and term.sides else 1
    return _sign_apart(replace(term, value=term.value * times).amount)


def _sign_apart(amount: str) -> str:
    return f"{amount[0]} {amount[1:]}"


def _bonus_dice(call: Called, attempt: Attempt) -> list[str]:
    """With their signs. If a secret has changed the dice, nobody can say which is which."""
    if not shows_its_dice(call, attempt) or call.defends(attempt.character):
        return []
    return [
        f"{'-' if term.value < 0 else '+'}d{term.sides} {term.words}"
        for term in attempt.terms
        if term.kind == "dice"
        for _ in range(abs(term.value))
    ]


def _total(call: Called, attempt: Attempt) -> Literal["final", "of the dice", ""]:
    takes = kind_of(call).takes
    if "final" in takes:
        return "final"
    # Anything that would be added to it afterwards would make it another number.
    adds = sums.flats(attempt) or bonus_dice(attempt)
    return "of the dice" if "total" in takes and not adds else ""
