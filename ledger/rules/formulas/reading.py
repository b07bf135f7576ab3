"""Reading one `[rolls.KIND]` of a book."""

import re
from collections.abc import Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import cast

from ledger.dice import notation
from ledger.errors import Refused
from ledger.events import Outcome
from ledger.rules.formulas import language, meaning
from ledger.rules.formulas.language import MAX_NUMBER
from ledger.rules.formulas.rolls import GIVEN, Degree, Degrees, Dice, Formula, RollRules, Step
from ledger.rules.sections import MAX_NAME, Section, checked_name, unknown
from ledger.words import within

MAX_LETS = 200
MAX_DICE_TERMS = 20
MAX_DEGREES = 100

_TAKEN = (*GIVEN, "total", "target", "degree", "contest", *language.KEYWORDS)
_SOME_DEGREES = (
    'degrees = [{ name = "hit", is = "success", when = "total >= 7" }, '
    '{ name = "miss", is = "failure" }]'
)


def roll_rules(roll: Section, difficulties: Mapping[str, int], graded: bool) -> RollRules:
    """One that is not `graded` may do without degrees."""
    roll.only("dice", "let", "total", "target", "dc", "degrees", "contest", "tries", "locks")
    dice, lets, degrees = roll.section("dice"), roll.section("let"), _degrees(roll, graded)
    steps: dict[str, Step] = {name: _dice(dice, name) for name in _names(dice, MAX_DICE_TERMS)}
    if not steps:
        with roll.at("dice"):
            raise Refused("It is missing.", 'Give such as dice.roll = "2d6".')
    for name in _names(lets, MAX_LETS):
        if name in steps:
            with lets.at(name):
                raise Refused("Some dice have that name too.", "Choose another.")
        steps[name] = _formula(lets, name)
    steps |= {"total": _formula(roll, "total"), "degree": degrees}
    steps |= {name: _formula(roll, name) for name in ("target", "contest") if name in roll.values}
    _check_names(steps)
    steps, needs = _in_order(steps)
    _check_lists(steps)
    return RollRules(
        steps, needs, degrees, _dc(roll, difficulties),
        roll.number("tries", 1, MAX_NUMBER) if "tries" in roll.values else None,
        roll.get("locks", bool, True),
    )  # fmt: skip


def _names(section: Section, most: int) -> Iterator[str]:
    with section.at():
        within(len(section.values), 0, most, "The number of entries")
    for name in section.values:
        with section.at(name):
            if not language.NAME.fullmatch(name) or len(name) > MAX_NAME:
                raise Refused("A formula could not read that name.", "Use letters, digits and _.")
            if name in _TAKEN:
                raise Refused("That name means something already.", "Choose another.")
        yield name


def _formula(section: Section, name: str) -> Formula:
    number = type(section.values.get(name)) is int
    text = str(section.number(name, -MAX_NUMBER, MAX_NUMBER)) if number else section.get(name, str)
    with section.at(name):
        return Formula(section.key_of(name), " ".join(text.split()), language.parsed(text))


def _dice(section: Section, name: str) -> Dice:
    text, place = section.get(name, str).strip(), section.key_of(name)
    with section.at(name):
        within(len(text), 1, language.MAX_LENGTH, "The number of characters")
        split = re.split(r"\{([^{}]*)\}", text)  # Every second piece was in braces.
        pieces = tuple(
            Formula(place, piece, language.parsed(piece)) if index % 2 else piece
            for index, piece in enumerate(split)
        )
        # Its shape can be told with any number in the place of each formula.
        sample = "".join(piece if isinstance(piece, str) else "2" for piece in pieces)
        return Dice(
            place, text, pieces, bool(notation.one_term(sample)) and notation.may_take_more(sample)
        )


def _degrees(roll: Section, needed: bool) -> Degrees:
    if "degrees" not in roll.values:
        if not needed:
            return Degrees(roll.key_of("degrees"), ())
        with roll.at("degrees"):
            raise Refused("It is missing.", "Give such as {example}.", example=_SOME_DEGREES)
    listed, found = roll.sections("degrees"), dict[str, Degree]()
    with roll.at("degrees"):
        within(len(listed), 1, MAX_DEGREES, "The number of degrees")
    for degree in listed:
        degree.only("name", "is", "when")
        with degree.at("name"):
            name = checked_name(degree.get("name", str), typed=False)
        outcome = cast(Outcome, degree.word("is", ("success", "failure"), "outcome"))
        if degree is listed[-1] and "when" in degree.values:
            with degree.at("when"):
                raise Refused(
                    "The last degree is whatever is left, and has no when.", "Leave it out."
                )
        if name.casefold() in found:
            with degree.at("name"):
                raise Refused(
                    "An earlier degree is called {name}.", "Join them with or.", name=name
                )
        found[name.casefold()] = Degree(
            name, outcome, None if degree is listed[-1] else _formula(degree, "when")
        )
    return Degrees(roll.key_of("degrees"), tuple(found.values()))


def _dc(roll: Section, difficulties: Mapping[str, int]) -> int | None:
    if isinstance(typed := roll.values.get("dc"), str):
        if re.fullmatch(r"\s*-?[0-9]{1,9}\s*", typed):
            return int(typed)
        return difficulties[roll.word("dc", difficulties, "difficulty")]
    return None if typed is None else roll.number("dc", -MAX_NUMBER, MAX_NUMBER)


def formulas_in(step: Step) -> list[Formula]:
    if isinstance(step, Degrees):
        return [degree.when for degree in step.each if degree.when]
    pieces = step.pieces if isinstance(step, Dice) else (step,)
    return [piece for piece in pieces if isinstance(piece, Formula)]


def _check_names(steps: Mapping[str, Step]) -> None:
    for formula in (formula for step in steps.values() for formula in formulas_in(step)):
        if strangers := formula.reads.difference(steps, GIVEN):
            with Section({}, formula.key).at():
                raise unknown("name", min(strangers), [*GIVEN, *steps])


def _in_order(steps: Mapping[str, Step]) -> tuple[dict[str, Step], dict[str, frozenset[str]]]:
    """With every name that each rests on. The dice keep the order in which they are written."""
    after = {name: sorted(step.reads & steps.keys()) for name, step in steps.items()}
    dice = [name for name, step in steps.items() if isinstance(step, Dice)]
    for earlier, later in pairwise(dice):
        after[later].append(earlier)
    try:
        order = list(TopologicalSorter(after).static_order())
    except CycleError as error:
        circle = error.args[1][::-1]
        with Section({}, steps[circle[0]].key).at():
            raise Refused(
                "These wait for each other in a circle: {circle}.",
                "Dice fall in the order in which they are written." if {*circle} & {*dice} else "",
                circle=" → ".join(circle),
            ) from None
    needs: dict[str, frozenset[str]] = {}
    for name in order:
        reads = steps[name].reads
        needs[name] = reads.union(*(needs.get(read, ()) for read in reads))
    return {name: steps[name] for name in order}, needs


def _check_lists(steps: Mapping[str, Step]) -> None:
    """Only dice and a let may be a list of faces."""
    lists: set[str] = set()
    for name, step in steps.items():
        for formula in formulas_in(step):
            with Section({}, formula.key).at():
                if not meaning.is_list(formula.node, lists):
                    continue
                if formula is not step or name in _TAKEN:
                    raise meaning.not_a_number(formula.node)
                lists.add(name)
        if isinstance(step, Dice):
            lists.add(name)
