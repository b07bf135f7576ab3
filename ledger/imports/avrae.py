"""Avrae's messages as copied from Discord, with or without their Markdown."""

import operator
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from ledger.events import ImportedKind
from ledger.imports import found, streams
from ledger.imports.found import Found, Keys, Thrown
from ledger.imports.source import MALFORMED, Source, Unusable
from ledger.imports.spreadsheet import dates
from ledger.imports.spreadsheet.grid import Row
from ledger.imports.spreadsheet.rolls import HEADINGS
from ledger.words import key

NAME = "Avrae"
# Dice and their faces, as in "2d20kh1 (~~3~~, 17)". A long list is cut short with dots.
_DICE = re.compile(
    r"(?<!\w)(?P<count>\d{0,9})d(?P<sides>\d{1,9}|%)(?P<rules>(?:[a-z]{1,3}[<>]?\d{1,9}){0,9})"
    r" ?\((?P<faces>[\d~.…][\d~.…,!>\- ]*+)(?:\)|$)"
)
_LOOKS = re.compile(r"(?<!\w)\d{0,9}d[\dF%][\w<>]{0,40} ?\((?![a-z ]{3}|\d*+d\d)", re.IGNORECASE)
"""Dice and a bracket that holds neither words nor more dice."""
_TOTAL = re.compile(r"= ?(-?\d{1,15}(?:\.\d{1,15})?)(?!\w)")
# A date or two words such as "Today at", and then a time. The date and the time are its groups.
_STAMP = (
    r"(?:(\d{1,4}[./-]\d\d?[./-]\d{1,4}),? |[^\W\d]+ [^\W\d]+ )?(\d\d?:\d\d(?::\d\d)?(?: ?[AP]M)?)?"
)
# What starts a message: a stamp that ends its line after a dash, or opens it in square brackets.
_HEADER = re.compile(rf"(?:^| )[—–-] (?=\S){_STAMP}$|^\[{_STAMP}\]", re.IGNORECASE)
# Who does what, as in "Mira makes a Stealth check!"
_HEADING = re.compile(
    r"(.{1,80}?) (?:makes an?|attacks with(?: an?)?|casts|uses|rolls(?: for)?|attempts to) (.+)!"
)
_JOINS = re.compile(r"(.{1,80}?) was added to combat with initiative ")
_OMITTED = re.compile(r"\[\d+ results omitted for output size\.\]")


@dataclass
class _Message:
    place: str = ""
    date: str = ""
    clock: str = ""
    by_bot: bool = True
    lines: list[tuple[str, str]] = field(default_factory=list)

    @cached_property
    def private(self) -> bool:
        return any(line.startswith("Only you can see this") for _, line in self.lines)


class _About(NamedTuple):
    speaker: str
    purpose: str
    kind: ImportedKind | None = None


class _Line(NamedTuple):
    place: str
    text: str
    spoiler: bool
    about: _About
    headed: _About
    """As its heading and label alone would have it. Keys are made of this, and cannot change."""


def recognises(source: Source) -> bool:
    if source.columns or (source.opening == "<" and not source.start.lstrip().startswith("<@")):
        return False
    # A spreadsheet may quote Avrae in a cell.
    results = {key(heading) for name in ("total", "natural", "faces") for heading in HEADINGS[name]}
    for line in source.head.splitlines()[:50]:
        if _LOOKS.search(_plain(line)):
            break
        cells = re.split("[,;\t|]", line)
        if len(cells) > 1 and not results.isdisjoint(key(cell.strip(' "?:.*')) for cell in cells):
            return False
    if source.start.startswith("PK"):  # A zip, or a workbook.
        return False
    return any(_DICE.search(_plain(piece)) for piece in source.pieces())


def read(source: Source) -> Iterator[Found]:
    day_first, keys = _day_first(source, _messages(source)), Keys(NAME)
    for message in _messages(source):
        when = dates.moment(f"{message.date} {message.clock}", day_first) if message.date else ""
        for line in _roll_lines(message):
            try:
                yield _found(message, line, when, keys)
            except MALFORMED as error:
                source.skip_malformed(line.place, error)


def _found(message: _Message, line: _Line, when: str, keys: Keys) -> Found:
    if not message.by_bot:
        raise Unusable("it was written by a person, not by Avrae")
    formula, dice, total = _roll(line.text)
    faces = [thrown.face for thrown in dice]
    identity = (key(message.clock), line.headed.speaker, line.headed.purpose, faces, total)
    # "Today at 7:14 PM" has a date in a later copy, and is still the same roll.
    undated = keys.of(*identity)
    event = found.roll(
        NAME,
        keys.of(message.date, *identity) if message.date else undated,
        dice,
        total,
        speaker=line.about.speaker,
        purpose=line.about.purpose,
        formula=formula,
        rolled_at=when,
        occasion="" if when else f"{message.date} {message.clock}",
        # Avrae heals with damage below zero.
        kind="" if line.about.kind == "damage" and total < 0 else line.about.kind,
    )
    return Found(event, line.spoiler or message.private, (undated,))


def _plain(text: str) -> str:
    return re.sub(r"[*`\\]|__", "", text)


def _messages(source: Source) -> Iterator[_Message]:
    message = _Message()
    for number, raw in enumerate(streams.lines(source.pieces()), 1):
        source.advance(1)
        line, place = " ".join(_plain(raw).split()).removeprefix("> "), f"line {number}"
        header = _HEADER.search(line)
        if header and any(header.groups()) and not _LOOKS.search(line, 0, header.start()):
            yield message
            message = _opened_by(header, place, message)
            line = re.sub(r"^(?:APP|BOT)? ?Avrae:", "", line[header.end() :].strip()).strip()
        if line:
            message.lines.append((place, line))
    yield message


def _opened_by(header: re.Match[str], place: str, last: _Message) -> _Message:
    line = header.string
    date, clock, bracketed_date, bracketed_clock = header.groups("")
    # The author is on this line or just above it.
    author = " ".join(text for _, text in last.lines[-2:]) if line[0] in "—–-" else line
    by_bot = bool(re.search(r"(?i:avrae)|APP\b|BOT\b", author)) or not author
    if bracketed_clock and not bracketed_date:  # A time alone goes on from the last.
        return _Message(place, last.date, bracketed_clock, by_bot or last.by_bot)
    by_bot = by_bot or line[0] == "["
    return _Message(place, date or bracketed_date, clock or bracketed_clock, by_bot)


def _day_first(source: Source, messages: Iterator[_Message]) -> bool:
    """Discord writes AM and PM with the month first, unless a date says otherwise."""
    dated = [replace(message, lines=[]) for message in messages if message.date]
    american = all(
        message.clock.upper().endswith("M")
        and not re.match(r"(1[3-9]|[23]\d)/|\d+\.", message.date)
        for message in dated
    )
    if american and source.day_first is None:
        return False
    return dates.day_first(
        source, (Row(message.place, {"date": message.date}) for message in dated)
    )


def _roll_lines(message: _Message) -> Iterator[_Line]:
    actor = action = target = ""
    spoiler = False
    for at, (place, marked) in enumerate(message.lines):
        # A spoiler lies between two ||, and may run over several lines.
        hidden, line = spoiler or "||" in marked, marked.replace("||", "")
        spoiler ^= marked.count("||") % 2 == 1
        if not (dice := _DICE.search(line) or _LOOKS.search(line) or _OMITTED.match(line)):
            if heading := _HEADING.fullmatch(line[:300]):
                actor, action, target = heading[1], heading[2].removesuffix(" check"), ""
            elif line.startswith(("@", "<@")):
                actor, action = re.sub(r"^@|🎲|:game_die:", "", line).strip(), ""
            elif len(line) < 60 and not line.endswith((".", "!")) and ":" not in line:
                target = "" if line in ("Meta", "Effect") else line
            continue
        label = line[: dice.start()].rpartition(":")[0]
        line = line[len(label) :].lstrip(": ")
        following = "".join(text.replace("||", "") for _, text in message.lines[at + 1 : at + 2])
        if following.startswith("Total:") and not _TOTAL.search(line):
            line += following.replace("Total:", " =")
        about = headed = _headed(label, actor, action, target)
        if joins := _JOINS.match(line):
            about, line = _About(joins[1], "Initiative"), line[joins.end() :]
        elif target and label.lower().endswith(" check"):
            about = about._replace(speaker=target)
        yield _Line(place, line, hidden, about, headed)


def _headed(label: str, actor: str, action: str, target: str) -> _About:
    said = label.lower()
    if said.endswith(" save"):
        # Under an attack or a spell, it is the target who saves.
        return _About(target or actor, " · ".join(filter(None, (label, action))))
    if said == "to hit":
        return _About(actor, action, "attack")
    if said.startswith("damage"):
        return _About(actor, action, "damage")
    named = (action, "" if label == "Result" else label)
    kind: ImportedKind | None = "attack" if said.startswith("to hit (") else None
    return _About(actor, " · ".join(filter(None, named)), kind)


def _roll(line: str) -> tuple[str, list[Thrown], float]:
    if _OMITTED.match(line):
        raise Unusable("Avrae left these rolls out of its message")
    total = _TOTAL.search(line)
    if not total:
        raise Unusable("it has faces but no total")
    working = line[: total.start()]
    if _LOOKS.search(_DICE.sub("", working)) or not _DICE.search(working):
        raise Unusable("its faces are not understood")
    if _DICE.search(line, total.end()):
        raise Unusable("its line holds more than one roll")
    dice = [die for term in _DICE.finditer(working) for die in _faces(term)]
    formula = _DICE.sub(r"\g<count>d\g<sides>\g<rules>", working).replace("~~", "")
    return formula, dice, float(total[1])


def _faces(term: re.Match[str]) -> list[Thrown]:
    if term["sides"] == "%" or re.search("[.…]", term["faces"]):
        raise Unusable("its faces are cut short, or are those of a d%")
    # "1 -> 2" is a 1 that was counted as a 2.
    dice = [
        found.thrown(int(term["sides"]), int(face.partition("->")[0].strip("~! ")), "~" in face)
        for face in term["faces"].split(",")
    ]
    if term.string.endswith("~~", 0, term.start()):
        return [die._replace(dropped=True) for die in dice]
    if any(die.dropped for die in dice):
        return dice
    # Plain text has lost the strokes through dropped faces, but the formula tells which they were.
    kept = _kept([die.face for die in dice], int(term["count"] or 1), term["rules"])
    return [die._replace(dropped=at not in kept) for at, die in enumerate(dice)]


def _kept(faces: list[int], count: int, rules: str) -> set[int]:
    """The places of the faces that count. "ro<3" rerolls, "kh1" keeps and "pl1" drops."""
    kept = list(range(len(faces)))
    for name, bound, digits in re.findall(r"([a-z]+)([<>]?)(\d+)", rules):
        number = int(digits)
        if name in ("ro", "rr"):
            meets = {"<": operator.lt, ">": operator.gt, "": operator.eq}[bound]
            extra = max(0, len(kept) - count)
            rerolled = set([at for at in kept if meets(faces[at], number)][:extra])
            kept = [at for at in kept if at not in rerolled]
        elif name in ("kh", "kl", "ph", "pl"):
            ranked = sorted(kept, key=lambda at: faces[at], reverse=name.endswith("h"))
            kept = sorted(ranked[:number] if name.startswith("k") else ranked[number:])
    return set(kept)
