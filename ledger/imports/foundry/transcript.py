"""The text file from Foundry's Export Chat Log."""

import re
from collections.abc import Iterator
from datetime import datetime

from ledger.imports import found, streams
from ledger.imports.found import Found, Keys, Thrown
from ledger.imports.foundry import chat
from ledger.imports.source import MALFORMED, Source, Unusable

NAME = "Foundry chat log"
# Foundry writes the time in the American way, whatever the table's language.
_HEADING = re.compile(r"\[(\d\d?/\d\d?/\d{4}),? (\d\d?:\d\d:\d\d) ?([AP]M)\](.*)", re.I)
_DICE = re.compile(r"(?<![a-z])d(\d|[fc]\b)", re.I)
# Nothing but numbers, signs, dice with their modifiers, and Foundry's functions.
_FORMULA = re.compile(
    r"(?:[-+*/(){},. \d]|d[\dfc][\da-z<>=!]*|floor|ceil|round|abs|min|max)++", re.I
)
_NUMBER = re.compile(r"-?\d{1,15}(\.\d+)?")
_WARNING = (
    "This file does not mark whispers or blind rolls, so players will see every roll in it. It "
    "also lacks purposes, inline rolls and most faces. The world's own messages have all of "
    "these: import one or the other, since both would count each roll twice."
)


def _lines(text: str) -> Iterator[str]:
    return (" ".join(line.split()) for line in streams.split(r"\r\n?|\n", text))


def recognises(source: Source) -> bool:
    return any(map(_HEADING.match, _lines(source.start)))


def read(source: Source) -> Iterator[Found]:
    source.warnings.append(_WARNING)
    keys = Keys(NAME)
    for heading, lines in _messages(source):
        source.advance(1)
        made = {_bare(line.rsplit(" = ", 2)[0]) for _, line in lines if " = " in line}
        for n, line in lines:
            bare = _bare(line.rsplit(" = ", 2)[0])
            is_formula, has_dice = _FORMULA.fullmatch(bare), _DICE.search(bare)
            try:
                if is_formula and line.count(" = ") == 2:
                    yield _roll(heading, line, keys)
                elif has_dice and " = " in line:
                    raise Unusable("it is not a roll as Foundry writes one")
                elif has_dice and is_formula and bare not in made and not _is_working(bare, made):
                    raise Unusable(
                        "it may be a roll in a card, which this file does not keep whole"
                    )
            except (*MALFORMED, OverflowError) as error:
                source.skip_malformed(f"line {n}", error)


def _is_working(line: str, formulas: set[str]) -> bool:
    """A card lists each term's dice under its formula: "2d6 7 3 4"."""
    term, *faces = line.split()
    return (
        bool(faces) and "".join(faces).isdecimal() and any(term in formula for formula in formulas)
    )


def _messages(source: Source) -> Iterator[tuple[re.Match[str] | None, list[tuple[int, str]]]]:
    heading = None
    lines: list[tuple[int, str]] = []
    for n, line in enumerate(_lines(source.text), 1):
        # After a rule comes another message, even if its heading is damaged.
        if (start := _HEADING.match(line)) or line == "-" * 27:
            if heading or lines:
                yield heading, lines
            heading, lines = start, []
        elif line:
            lines.append((n, line))
    yield heading, lines


def _bare(formula: str) -> str:
    """Without labels, as in "1d6[fire]"."""
    return re.sub(r"\[[^][]*\]", "", formula).strip()


def _roll(heading: re.Match[str] | None, line: str, keys: Keys) -> Found:
    formula, working, total = line.rsplit(" = ", 2)
    if heading is None:
        raise Unusable("its message does not begin with a time and a speaker")
    if not _NUMBER.fullmatch(total):
        raise Unusable("its total is not a number")
    stamp, speaker = " ".join(heading.groups()[:3]).upper(), heading[4].strip()
    try:
        when = found.moment(datetime.strptime(stamp, "%m/%d/%Y %I:%M:%S %p"))
    except ValueError:
        raise Unusable(f"its time, {stamp}, is not month/day/year on a 12-hour clock") from None
    event = found.roll(
        chat.NAME,
        keys.of(stamp, speaker, line),
        list(_dice(_bare(formula).split(), working.split())),
        float(total),
        speaker=speaker,
        purpose="",
        formula=formula,
        rolled_at=when,
    )
    return Found(event, secret=False)


def _dice(terms: list[str], values: list[str]) -> Iterator[Thrown]:
    """The working has each term's sum, which is a face only for one plain die."""
    if len(terms) == len(values) and not re.search("[({]", "".join(terms)):
        for term, value in zip(terms, values, strict=True):
            if die := re.fullmatch(r"1?d(\d+)", term, re.I):
                yield found.thrown(int(die[1]), int(value))
