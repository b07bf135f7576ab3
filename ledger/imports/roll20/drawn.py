"""The rolls in one message of a Roll20 archive, as the browser drew them."""

import re
from collections.abc import Callable, Sequence

from ledger.events import ImportedKind
from ledger.imports import markup
from ledger.imports.found import Thrown
from ledger.imports.markup import Element
from ledger.imports.roll20 import faces, messages
from ledger.imports.roll20.messages import Roll
from ledger.imports.source import MALFORMED, Source, Unusable

UNKNOWN_SHEET = "its roll is laid out by a character sheet that is not known"
_KINDS: dict[str, ImportedKind] = {
    "attack": "attack",
    "damage": "damage",
    "healing": "",
    "death save": "death-save",
    "death saving throw": "death-save",
}


def first(element: Element, name: str) -> str:
    return next(map(markup.words, element.find_class(name)), "")


def rolls_in(source: Source, place: str, message: Element) -> list[Roll]:
    parts: list[tuple[Callable[[Element], Roll | None], Element]]
    parts = [(_inline, roll) for roll in message.find_class("inlinerollresult")]
    if cards := message.find_class("dnd-2024--roll"):
        parts += [(card, box) for box in cards]
    elif message.find_class("formula") or message.find_class("diceroll"):
        parts.append((_block, message))
    if not parts and message.xpath(".//*[@data-result or contains(@class, 'rt-formula')]"):
        source.skip(place, UNKNOWN_SHEET)
    rolls: list[Roll] = []
    waiting: dict[Element, int] = {}  # By the box around a pair of d20s, the place of its first.
    for reader, element in parts:
        try:
            roll = reader(element)
        except MALFORMED as error:
            source.skip_malformed(place, error)
            continue
        if not roll:
            continue
        half = next(filter(_is_half_of_a_pair, element.iterancestors()), None)
        if half is not None and messages.has_d20(roll):
            if (at := waiting.pop(half.getparent(), None)) is not None:
                greyed = half.getparent().find_class("sheet-grey")
                second = bool(greyed) and not half.find_class("sheet-grey")
                rolls[at] = messages.paired(rolls[at], roll, second)
                continue
            waiting[half.getparent()] = len(rolls)
        rolls.append(roll)
    return rolls


def _is(element: Element, name: str) -> bool:
    return name in element.get("class", "").split()


def _is_half_of_a_pair(box: Element) -> bool:
    return _is(box, "sheet-adv") or _is(box, "userscript-roll")


def _number(text: str) -> float | None:
    return float(text) if re.fullmatch(r"-?\d+(\.\d+)?", text) else None


def _block(message: Element) -> Roll:
    formula = re.sub(r"^.*?rolling\s*", "", first(message, "formula"), count=1)
    if formula == "token":
        raise Unusable(faces.TABLE)
    faces.check_is_no_draw(formula)
    # A Fate die is drawn as a d6.
    of_fate = ("+", "-", "0", "") if "f" in faces.sides_in(formula) else ()
    dice = [
        Thrown(int(name[1:]), int(shown), "dropped" in die.classes)
        for die in message.find_class("diceroll")
        for name in die.classes
        if re.fullmatch(r"d\d+", name) and (shown := first(die, "didroll")) not in of_fate
    ]
    return Roll(formula, dice, _number(first(message, "rolled")))


def _inline(result: Element) -> Roll | None:
    if not (roll := _titled(result)):
        return None
    for box in result.iterancestors():
        # A second type of damage is marked only by the box around both.
        if _is(box, "sheet-damage") or _is(box, "sheet-damagetemplate"):
            labels = (first(around, "sheet-sublabel") for around in result.iterancestors())
            label = next(filter(None, labels), "")
            return roll._replace(kind="" if "healing" in label.lower() else "damage")
        names = {name.removeprefix("sheet-rolltemplate-") for name in box.get("class", "").split()}
        if names & messages.ATTACKS and messages.has_d20(roll):
            return roll._replace(kind="attack")
    return roll


def _titled(result: Element) -> Roll | None:
    """Its title is like `Rolling 2d6+3 = (<span>4</span>+<span>1</span>)+3`. None if a mere sum."""
    title = markup.parse(result.get("title") or result.get("original-title") or "")
    spans, said = title.find_class("basicdiceroll"), markup.words(title)
    formula = (said.rpartition(" = ")[0] or said).removeprefix("Rolling").strip()
    total = _number(markup.words(result))
    if relayed := faces.relayed(formula):
        return Roll(*relayed, total)
    faces.check_is_no_draw(formula)
    sides = faces.sides_in(formula)
    if not spans:
        if sides or not said:
            raise Unusable("the page does not hold its faces")
        return None
    dice, group = [], 0
    for span in spans:
        if group >= len(sides) or not (sides[group] == "f" or sides[group].isdecimal()):
            raise faces.unmatched(formula)
        if sides[group] != "f":
            face = int(markup.words(span))
            dice.append(Thrown(int(sides[group]), face, "dropped" in span.classes))
        group += ")" in (span.tail or "")
    return Roll(formula, dice, total)


def card(element: Element, thrown: Sequence[Thrown] = ()) -> Roll:
    """The 2024 sheet's. Its tooltips hold the faces, unless they were `thrown` beside it."""
    tips = [
        formula
        for formula in element.find_class("rt-formula__evaluated-string")
        if formula.get("title") or formula.get("original-title")
    ]
    dice = list(thrown) or [die for roll in map(_titled, tips) if roll for die in roll.dice]
    shown = element.find_class("die__total--preferred") or element.find_class("total__value")
    total = _number(shown[0].get("data-result") or markup.words(shown[0])) if shown else None
    if total is None and not dice:
        raise Unusable("its card shows neither a total nor a face")
    d20s = [at for at, die in enumerate(dice) if die.sides == 20 and not die.dropped]
    for mode, unused in (("Advantage", min), ("Disadvantage", max)):
        if len(d20s) == 2 and element.find_class(f"dnd-2024__header--{mode}"):
            _, at = unused((dice[at].face, at) for at in d20s)
            dice[at] = dice[at]._replace(dropped=True)
    return Roll(
        " + ".join(map(markup.words, element.find_class("rt-formula__raw"))),
        dice,
        total,
        _KINDS.get(element.xpath("string(.//@data-rollsubcategory)").strip().lower()),
        first(element, "header__title"),
    )
