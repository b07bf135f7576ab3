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
    inside = (f"{_public(it)} {it.tail or ''}" for it in element)
    return " ".join([element.text or "", *inside])


def public_text(html: object) -> str:
    if not isinstance(html, str):
        return ""
    return " ".join(_public(markup.parse(html)).split()) if "<" in html or "&" in html else html


def title(page: Element) -> str:
    names = (it for it in page.find_class("item-name") if not _hidden(it))
    return next((" ".join(_public(it).split()) for it in names), "")


def cards(page: Element) -> list[Element]:
    """A `.dice-roll` that only wraps others is none. A total outside any stands for itself."""
    boxes = page.find_class("dice-roll")
    whole = [it for it in boxes if _parts(it, "dice-total", "dice-formula", "roll")]
    return whole + [it for it in page.find_class("dice-total") if _box(it) is None]


def _box(element: Element) -> Element:
    return next((it for it in element.iterancestors() if "dice-roll" in _classes(it)), None)


def _parts(box: Element, *names: str) -> list[Element]:
    return [it for name in names for it in box.find_class(name) if it is box or _box(it) is box]


def outline(box: Element) -> Roll:
    """All of a card but its dice."""
    totals = [it for it in _parts(box, "dice-total") if "ignored" not in _classes(it)]
    said = markup.words(totals[0]).replace("−", "-") if len(totals) == 1 else ""
    formulas = _parts(box, "dice-formula")
    roll = Roll(
        float(said) if re.fullmatch(r"-?\d{1,15}(\.\d+)?", said) else None,
        markup.words(formulas[0]) if formulas else "",
        " ".join(_public(it) for it in _parts(box, "dice-flavor") if not _hidden(it)),
        secret=any(map(_hidden, (*totals, *formulas, *_parts(box, "roll")))),
    )
    around = " ".join(name for it in (box, *box.iterancestors()) for name in _classes(it))
    if "damage-roll" in around:
        roll.kind = "damage"
    elif "attack-roll" in around:
        roll.kind = "attack"
    return roll


def add_dice(roll: Roll, box: Element) -> None:
    dice = []
    for die in (it for it in _parts(box, "roll") if it.tag == "li"):
        classes, face = _classes(die), markup.words(die)
        unused = "discarded" in classes or "rerolled" in classes
        sides = [int(it[1:]) for it in classes if re.fullmatch(r"d\d{1,9}", it)]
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
