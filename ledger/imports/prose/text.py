"""A stat block's words, without the marks that its file put on them."""

import re

from ledger.imports import markup
from ledger.words import signs

# Text that was pasted from Windows has its dashes and quotes as control characters.
_PASTED = {code: bytes([code]).decode("cp1252", "ignore") for code in range(0x80, 0xA0)}
_UNSEEN = dict.fromkeys((0xAD, 0x200B, 0x200C, 0x200D, 0x2060, 0xFEFF, 0xFFFE, 0xFFFF), "")
_BLANK = dict.fromkeys({*range(0x20), 0x7F, 0xA0} - {ord("\t"), ord("\n")}, " ")
_BREAK = re.compile(r"\n|<br ?/?>|</(?:p|li)>")


def printable(text: str) -> str:
    return re.sub(r"\r\n?", "\n", text).translate(_PASTED | _UNSEEN | _BLANK)


def line(text: str) -> str:
    """As Markdown shows it: no link targets, emphasis or commands to Obsidian's Dice Roller."""
    text = re.sub(r"\[\[(?:[^][|]*\|)?([^][]*)\]\]", r"\1", text)  # [[target|shown]]
    text = re.sub(r"\[([^][]*)\]\([^()]*\)", r"\1", text)  # [shown](target)
    # A command goes if its dice are printed after it, and else stands for them.
    text = re.sub(r"`dice:[^`]*`(?=\s*\()|[*_]", "", text)
    text = re.sub(r"`dice: ?([^`|]*)[^`]*`", r"\1", text).replace("`", "")
    text = re.sub(r"\\(?=[-+.()])", "", text)
    return " ".join(printable(markup.stripped(printable(text))).split())


def paragraphs(text: str) -> str:
    """One to a line. A line that only wraps is joined to the one before."""
    lines = "\n".join(filter(None, map(line, _BREAK.split(text))))
    return re.sub(r"\n(?=[a-z(])", " ", lines)


def even(text: str) -> str:
    """In the one case and spacing that is read. Lines stay apart."""
    # A long dash between words parts them, as a comma does. Any other is a minus.
    text = re.sub(r"(?<=[^\W\d]) ?— ?(?=[^\W\d])", ", ", text)
    text = re.sub(r"[^\S\n]+", " ", signs(text).lower().replace("’", "'").replace("\xad", ""))
    text = re.sub(r"(?<=\()l?d(?=[0-9])", "1d", text)  # A scanner takes a 1 for an l.
    return re.sub(r" (?=[.,;:)])|(?<=\() ", "", text).strip()
