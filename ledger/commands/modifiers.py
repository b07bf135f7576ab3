"""Modifiers as typed: "+2 rope", "-1d4 bane", "Sam=-4 dry spell"."""

import re

from ledger.errors import Field, Refused
from ledger.events import Term
from ledger.words import MAX_BONUS, limited, signs, within

MAX_DICE_EACH = 10
_MODIFIER = re.compile(r"([-+]?)\s*(?:([0-9]{0,9})d([0-9]{1,9})|([0-9]{1,9}))(?:\s+(.*))?", re.I)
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
    if not found or _ARITHMETIC.search(found[5] or ""):
        raise Refused(
            "'{text}' is not a modifier.",
            'Give one number or one kind of dice, then any label: "+2 rope" or "-1d4 bane". '
            "Repeat {mods} for more.",
            text=text, mods=Field("mods"),
        )  # fmt: skip
    sign = -1 if found[1] == "-" else 1
    label = typed[found.start(5) :] if found[5] else default_label
    if found[4]:
        value = within(sign * int(found[4]), -MAX_BONUS, MAX_BONUS, "A modifier")
        return Term("modifier", label, value)
    count = within(int(found[2] or 1), 1, MAX_DICE_EACH, "The number of bonus dice")
    return Term("dice", label, sign * count, within(int(found[3]), 2, 100, "A bonus die's sides"))
