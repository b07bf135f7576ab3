"""Rolls that are drawn in a Foundry message's HTML, and what of that HTML players may see."""

import re
from urllib.parse import unquote

from ledger.imports import found, markup
from ledger.imports.foundry import terms
from ledger.imports.foundry.terms import Roll
from ledger.imports.markup import Element
from ledger.imports.source import Unusable

MARKS = ("dice-roll", "dice-total", "inline-result")
"""HTML with none of these draws no roll, and need not be parsed."""
_GM_CLASSES = {"secret", "gm-sensitive", "midi-qol-target-npc-GM"}
_FATE = {"+": 1, "-": -1, "−": -1, "": 0, "0": 0, "1": 1, "+1": 1, "-1": -1}


def _classes(element: Element) -> list[str]:
    return str(element.get("class", "")).split()


def _hides(element: Element) -> bool:
    """pf2e's text for the GM or an owner, and Foundry's own secret blocks."""
    classes = _classes(element)
    return element.get("data-visibility", "all") != "all" or (
        not _GM_CLASSES.isdisjoint(classes) and "revealed" not in classes
    )


def _hidden(element: Element) -> bool:
    return any(map(_hides, (element, *element.iterancestors())))


def _public(element: Element) -> str:
    if _hides(element):
        return ""
    inside = (f"{_public(child)} {child.tail or ''}" for child in element)
    return " ".join([element.text or "", *inside])


def public_text(html: object) -> str:
    if not isinstance(html, str):
        return ""
    return " ".join(_public(markup.parse(html)).split()) if "<" in html or "&" in html else html


def title(page: Element) -> str:
    names = (heading for heading in page.find_class("item-name") if not _hidden(heading))
    return next((" ".join(_public(heading).split()) for heading in names), "")


def cards(page: Element) -> list[Element]:
    """A `.dice-roll` that only wraps others is none. A total outside any stands for itself."""
    boxes = page.find_class("dice-roll")
    whole = [box for box in boxes if _parts(box, "dice-total", "dice-formula", "roll")]
    return whole + [total for total in page.find_class("dice-total") if _box(total) is None]


def _box(element: Element) -> Element:
    return next(
        (ancestor for ancestor in element.iterancestors() if "dice-roll" in _classes(ancestor)),
        None,
    )


def _parts(box: Element, *names: str) -> list[Element]:
    return [
        part for name in names for part in box.find_class(name) if part is box or _box(part) is box
    ]


def outline(box: Element) -> Roll:
    """All of a card but its dice."""
    totals = [total for total in _parts(box, "dice-total") if "ignored" not in _classes(total)]
    said = markup.words(totals[0]).replace("−", "-") if len(totals) == 1 else ""
    formulas = _parts(box, "dice-formula")
    roll = Roll(
        float(said) if re.fullmatch(r"-?\d{1,15}(\.\d+)?", said) else None,
        markup.words(formulas[0]) if formulas else "",
        " ".join(_public(flavor) for flavor in _parts(box, "dice-flavor") if not _hidden(flavor)),
        secret=any(map(_hidden, (*totals, *formulas, *_parts(box, "roll")))),
    )
    around = " ".join(name for element in (box, *box.iterancestors()) for name in _classes(element))
    if "damage-roll" in around:
        roll.kind = "damage"
    elif "attack-roll" in around:
        roll.kind = "attack"
    return roll


def add_dice(roll: Roll, box: Element) -> None:
    dice = []
    for die in (die for die in _parts(box, "roll") if die.tag == "li"):
        classes, face = _classes(die), markup.words(die)
        unused = "discarded" in classes or "rerolled" in classes
        sides = [int(name[1:]) for name in classes if re.fullmatch(r"d\d{1,9}", name)]
        if "fatedie" in classes:
            roll.fate += [] if unused else [terms.fate_face(_FATE.get(face, face))]
        elif "coin" in classes:
            roll.faceless = True
        elif sides:
            dice.append(found.thrown(sides[0], int(face) if face.isdecimal() else face, unused))
        else:
            raise Unusable("its card shows a die of no known size")
    roll.dice = dice


def inline(link: Element) -> Roll:
    if not link.get("data-roll"):
        raise Unusable("its inline roll does not hold its dice")
    # Old versions wrote JavaScript's `escape`, in which %u2019 is one character.
    roll = terms.read(unquote(re.sub(r"%(u[0-9A-F]{4})", r"\\\1", link.get("data-roll"))))
    roll.secret = _hidden(link)
    return roll
