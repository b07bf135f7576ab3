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
_GM_CLASSES = {"secret", "gm-only", "gm-sensitive", "midi-qol-target-npc-GM"}
_TITLES = (
    "item-name",
    "beyond20-title",
    "beyond20-header",
    "name-stacked",
    "lancer-header",
    "lancer-stat-header",
)
_FATE = {"+": 1, "-": -1, "−": -1, "": 0, "0": 0, "1": 1, "+1": 1, "-1": -1}


def classes(element: Element) -> list[str]:
    return str(element.get("class", "")).split()


def _hides(element: Element) -> bool:
    """pf2e's text for the GM or an owner, and Foundry's own secret blocks."""
    names = classes(element)
    return element.get("data-visibility", "all") != "all" or (
        not _GM_CLASSES.isdisjoint(names) and "revealed" not in names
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
    if "<" not in html and "&" not in html:
        return html
    page = markup.parse(html)
    # pf2e lists every trait, modifier and rule of a roll under its title.
    for small_print in (*page.find_class("tags"), *page.find_class("roll-note")):
        small_print.clear(keep_tail=True)
    return " ".join(_public(page).split())


def title(page: Element) -> str:
    for heading in (heading for name in _TITLES for heading in page.find_class(name)):
        if not _hidden(heading):
            # Some headings hold a subtitle, or a whole description, as well.
            inner = [*heading.iter("summary"), *heading.find_class("title"), heading]
            return shown(inner[0]).strip("/ ")
    return ""


def shown(element: Element) -> str:
    return "" if _hidden(element) else " ".join(_public(element).split())


def around(box: Element) -> set[str]:
    """Its classes, and those of all that it is in."""
    return {name for element in (box, *box.iterancestors()) for name in classes(element)}


def number(said: str) -> float | None:
    said = said.replace("−", "-")
    return float(said) if re.fullmatch(r"-?\d{1,15}(\.\d+)?", said) else None


def cards(page: Element) -> list[Element]:
    """A `.dice-roll` that only wraps others is none. A total outside any stands for itself."""
    boxes = page.find_class("dice-roll")
    whole = [box for box in boxes if _parts(box, "dice-total", "dice-formula", "roll")]
    return whole + [total for total in page.find_class("dice-total") if _box(total) is None]


def _box(element: Element) -> Element:
    return next(
        (ancestor for ancestor in element.iterancestors() if "dice-roll" in classes(ancestor)),
        None,
    )


def _parts(box: Element, *names: str) -> list[Element]:
    return [
        part for name in names for part in box.find_class(name) if part is box or _box(part) is box
    ]


def outline(box: Element) -> Roll:
    """All of a card but its dice."""
    totals = [total for total in _parts(box, "dice-total") if "ignored" not in classes(total)]
    formulas = _parts(box, "dice-formula")
    roll = Roll(
        number(markup.words(totals[0])) if len(totals) == 1 else None,
        markup.words(formulas[0]) if formulas else "",
        " ".join(_public(flavor) for flavor in _parts(box, "dice-flavor") if not _hidden(flavor)),
        secret=any(map(_hidden, (*totals, *formulas, *_parts(box, "roll")))),
    )
    names = " ".join(around(box))
    if "damage-roll" in names:
        roll.kind = "damage"
        types = map(markup.words, _parts(box, "part-flavor"))
        roll.heals = terms.names_healing(roll.formula, *types)
    elif "attack-roll" in names:
        roll.kind = "attack"
    roll.first_total = roll.total
    return roll


def claims_a_roll(roll: Roll, box: Element) -> bool:
    """For a card with no dice. Systems borrow a roll's looks for conditions and notices."""
    return (
        roll.total is not None
        or bool(re.match(r"\W*\d*d\d", roll.formula))
        or bool(roll.formula and _parts(box, "dice-total"))
    )


def add_dice(roll: Roll, box: Element) -> None:
    drawn: list[tuple[int, int | str, bool]] = []
    for die in (die for die in _parts(box, "roll") if die.tag == "li"):
        names, face = classes(die), markup.words(die)
        unused = "discarded" in names or "rerolled" in names
        sides = [int(name[1:]) for name in names if re.fullmatch(r"d\d{1,9}", name)]
        if "fatedie" in names:
            roll.fate += [] if unused else [terms.fate_face(_FATE.get(face, face))]
        elif "coin" in names:
            roll.faceless = True
        elif sides:
            drawn.append((sides[0], int(face) if face.isdecimal() else face, unused))
        else:
            raise Unusable("its card shows a die of no known size")
    # A d100 may be drawn as d10s: one or more of tens, and then one of units.
    faces = [face for sides, face, _ in drawn if sides == 10 and isinstance(face, int)]
    if len(drawn) == len(faces) > 1 and faces[-1] <= 10:
        roll.percentile = all(face % 10 == 0 and face <= 100 for face in faces[:-1])
    # Unless they are marked as tens, a 10 and a 3 may be just that.
    if roll.percentile and (_parts(box, "ten-dice") or min(faces) == 0 or max(faces) > 10):
        faces = [face // 10 for face in faces[:-1]] + faces[-1:]
        drawn = [(10, face or 10, unused) for face, (*_, unused) in zip(faces, drawn, strict=True)]
    roll.dice = [found.thrown(*die) for die in drawn]


def inline(link: Element) -> Roll:
    if not link.get("data-roll"):
        raise Unusable("its inline roll does not hold its dice")
    # Old versions wrote JavaScript's `escape`, in which %u2019 is one character.
    roll = terms.read(unquote(re.sub(r"%(u[0-9A-F]{4})", r"\\\1", link.get("data-roll"))))
    roll.secret = roll.secret or _hidden(link)
    return roll
