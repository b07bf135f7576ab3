"""Modifiers as typed: "+2 rope", "-1d4 bane", "Sam=-4 dry spell"."""

import re

from ledger.errors import Field, Refused
from ledger.events import Term
from ledger.words import MAX_BONUS, limited, signs, within

MAX_DICE_EACH = 10
_MODIFIER = re.compile(
    r"(?P<sign>[-+]?)\s*(?:(?P<count>[0-9]{0,9})d(?P<sides>[0-9]{1,9})|(?P<number>[0-9]{1,9}))"
    r"(?:\s+(?P<label>.*))?",
    re.I,
)
# A label that starts or goes on with arithmetic was meant to count.
_ARITHMETIC = re.compile(r"^([-+*/]|d[0-9]|[0-9]+(d[0-9]|$))|(^|\s)[-+]\s*[0-9]", re.I)


def whose(text: str) -> tuple[str | None, str]:
    """Split off the name, if there is one."""
    name, sign, _ = signs(limited(text, "modifier")).partition("=")
    unnamed = not sign or name.lstrip()[:1] in "+-" or _MODIFIER.fullmatch(name.strip())
    return (None, text) if unnamed else (text[: len(name)], text[len(name) + 1 :])


def term(text: str, default_label: str = "modifier") -> Term:
    typed = " ".join(limited(text, "modifier").split())
    found = _MODIFIER.fullmatch(signs(typed))
    if not found or _ARITHMETIC.search(found["label"] or ""):
        raise Refused(
            "'{text}' is not a modifier.",
            'Give one number or one kind of dice, then any label: "+2 rope" or "-1d4 bane". '
            "Repeat {mods} for more.",
            text=text, mods=Field("mods"),
        )  # fmt: skip
    sign = -1 if found["sign"] == "-" else 1
    # The label keeps its dashes as they were typed.
    label = typed[found.start("label") :] if found["label"] else default_label
    if found["number"]:
        value = within(sign * int(found["number"]), -MAX_BONUS, MAX_BONUS, "A modifier")
        return Term("modifier", label, value)
    count = within(int(found["count"] or 1), 1, MAX_DICE_EACH, "The number of bonus dice")
    sides = within(int(found["sides"]), 2, 100, "A bonus die's sides")
    return Term("dice", label, sign * count, sides)
