"""Matching what a hurried GM types, and showing it back safely."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Mapping
from datetime import date, datetime
from functools import lru_cache
from typing import TypeVar

from ledger.errors import Advice, Field, Refused

T = TypeVar("T")

MAX_TEXT = 10_000
MAX_BONUS = 1_000
_SPACING = re.compile(r"[\s_'’-]+")
# Controls, line separators and direction overrides could forge or hide a line.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_NOT_TEXT = re.compile("[\ud800-\udfff]")
_DASHES = (
    "\u02d7\u058a\u05be\u1400\u1806\u2010\u2011\u2012\u2013\u2014\u2015\u2043\u207b\u208b\u2212"
    "\u2796\u2e17\u2e1a\u2e3a\u2e3b\u2e40\u2e5d\u301c\u3030\u30a0\ufe31\ufe32\ufe58\ufe63\U00010ead"
)
# Not NFKC, which would read 2² as 22.
_SIGNS = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | str.maketrans(
    _DASHES + "\ufe62\u2795", "-" * len(_DASHES) + "++"
)
# Accents, Hebrew and Arabic vowel marks, and characters that have no width.
_ACCENTS = re.compile(
    "[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u064b-\u0655\u00ad\u200b-\u200f\u2060\ufe0f]"
)
# Unicode does not take these letters apart.
_LIKE = str.maketrans("‘’‛ʼ´′“”„«»øłđðħı", "''''''" + '"""""' + "olddhi") | str.maketrans(
    {"æ": "ae", "œ": "oe", "þ": "th"}
)
_THOUSANDS = re.compile(r"(?<=[0-9]),(?=[0-9]{3}(?![0-9]))")


def signs(text: str) -> str:
    """Every dash as a minus, and full-width forms as ASCII. Each character keeps its place."""
    return text.translate(_SIGNS)


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """Two names with one key are the same name."""
    return _SPACING.sub("", unicodedata.normalize("NFKC", name).casefold())


def folded(text: str) -> str:
    """For searching: without case, accents, curly marks, or the commas in a long number."""
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.translate(_LIKE)).casefold())
        text = unicodedata.normalize("NFC", signs(text).translate(_LIKE))
    return _THOUSANDS.sub("", text.lower())


def local_date(at: str) -> date:
    """Of a stored time, where this computer is."""
    return datetime.fromisoformat(at).astimezone().date()


def plain(line: str) -> str:
    """Safe to show: an ASCII control becomes its picture, such as ␊, and any other a �."""
    return _CONTROLS.sub(_picture, line)


def _picture(control: re.Match[str]) -> str:
    return chr(0x2400 + ord(control[0])) if control[0] < " " else "\ufffd"


def checked_text(text: str) -> str:
    """Half of a surrogate pair can be neither stored nor shown."""
    if not text.isascii() and _NOT_TEXT.search(text):
        raise Refused("Some of that text is not valid Unicode.", "Type it again.")
    return text


def limited(text: str, what: str) -> str:
    if len(text) > MAX_TEXT:
        raise Refused(
            "The {what} has {length:,} characters.",
            "Shorten it to {most:,}.",
            what=what,
            length=len(text),
            most=MAX_TEXT,
        )
    return checked_text(text)


def phrase(text: str, what: str) -> str:
    """One line that says something."""
    if not key(limited(text, what)):
        raise Refused("The {what} is empty.", "Give it some words.", what=what)
    return " ".join(text.split())


def within(number: int, low: int, high: int, what: str | Field) -> int:
    if not low <= number <= high:
        raise Refused(
            "{what} must be from {low:,} to {high:,}, not {number}.",
            what=what, low=low, high=high, number=number,
        )  # fmt: skip
    return number


def whole_number(typed: int | str) -> int | None:
    """None unless it is nothing but digits, and few enough to be meant as a number."""
    digits = str(typed).strip()
    return int(digits) if digits.isdecimal() and len(digits) <= 100 else None


def when(applies: object, text: str) -> str:
    """A piece of a line that is not always there."""
    return text if applies else ""


def listed(words: Iterable[str], joint: str = "and") -> str:
    *first, last = list(words) or [""]
    return f"{', '.join(first)} {joint} {last}" if first else last


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def resembling(typed: str, names: Iterable[str], cutoff: float = 0.6) -> list[str]:
    by_key = {key(name): name for name in names}
    return [by_key[near] for near in difflib.get_close_matches(key(typed), by_key, 3, cutoff)]


def starting(typed: str, names: Iterable[str]) -> list[str]:
    """The name itself; else all that start with it or have it as a word; else a word's start."""
    wanted, choices = key(limited(typed, "name")), list(names)
    if not wanted:
        return []
    if exact := [name for name in choices if key(name) == wanted]:
        return exact
    parted = {name: [key(word) for word in name.split()] for name in choices}
    found = [
        choice for choice in choices if key(choice).startswith(wanted) or wanted in parted[choice]
    ]
    return found or [
        choice for choice in choices if any(word.startswith(wanted) for word in parted[choice])
    ]


def changed(typed: int | str, now: int | None, field: Field) -> int:
    """A number with a sign is added to what there is."""
    if isinstance(typed, int):
        return typed
    number = signs(typed).strip()
    if not re.fullmatch(r"[-+]?[0-9]{1,9}", number):
        raise Refused("{field} has the wrong kind of value.", "Give a whole number.", field=field)
    if not number.startswith(("+", "-")):
        return int(number)
    if now is None:
        raise Refused(
            "There is nothing yet for {field} to change.", "Give the number itself, with no sign.",
            field=Field(field.name, typed),
        )  # fmt: skip
    return now + int(number)


def _distinct(names: Iterable[str], choices: Mapping[str, object]) -> list[str]:
    """One spelling each for the first few choices."""
    kept: list[str] = []
    for name in names:
        if len(kept) < 8 and all(choices[name] != choices[other] for other in kept):
            kept.append(name)
    return kept


def pick(typed: str, choices: Mapping[str, T], what: str, advice: Advice | None = None) -> T:
    """The one choice that is meant, whatever the case and spacing. A prefix will do."""
    found = _distinct(starting(typed, choices), choices)
    if len(found) == 1:
        return choices[found[0]]
    if found:
        raise Refused(
            "'{typed}' could be {found}.", "Type more of it.",
            typed=typed, found=listed(found, "or"),
        )  # fmt: skip
    if near := _distinct(resembling(typed, choices), choices):
        advice = Advice("Did you mean {near}?", near=listed(near, "or"))
    advice = advice or one_of(choices)
    raise Refused(
        "There is no {what} '{typed}'.", advice.text, what=what, typed=typed, **advice.facts
    )


def pick_word(typed: str, words: Iterable[str], what: str, advice: Advice | None = None) -> str:
    return pick(typed, {word: word for word in words}, what, advice)


def one_of(choices: Iterable[str]) -> Advice:
    return Advice("Use {choices}.", choices=listed(choices, "or"))
