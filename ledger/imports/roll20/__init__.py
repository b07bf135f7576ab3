"""A saved Roll20 chat archive: its `msgdata` if it has that, or else the page as rendered."""

import base64
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from dateutil import parser

from ledger.imports import found, markup
from ledger.imports.found import Found, Keys, Thrown
from ledger.imports.markup import Element
from ledger.imports.source import MALFORMED, Source, Unusable

NAME = "Roll20"
_PUSH_ID = "-0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz"
_MSGDATA = re.compile(r"""msgdata\s*=\s*["']([^"']+)["']""")
_SECRET = {"private", "whisper", "gmrollresult", "secretrollresult", "supersecretrollresult"}


class _Roll(NamedTuple):
    formula: str
    dice: list[Thrown]
    total: object


class _Message(NamedTuple):
    id: str
    speaker: str
    purpose: str
    when: str
    secret: bool
    rolls: list[_Roll]


def recognises(source: Source) -> bool:
    return source.opening == "<" or bool(_MSGDATA.search(source.text[:1000]))


def read(source: Source) -> Iterator[Found]:
    packed = _MSGDATA.search(source.text)
    for message in _unpacked(source, packed[1]) if packed else _rendered(source):
        source.advance(1)
        # Keys start afresh, so that a message that appears twice is seen to be a duplicate.
        keys = Keys(NAME)
        speaker = re.sub(r"^\(From (.*)\)$|\s*\(GM\)", r"\1", message.speaker.strip().rstrip(":"))
        for roll in message.rolls:
            try:
                event = found.roll(
                    NAME,
                    keys.of(message.id, [die.face for die in roll.dice]),
                    roll.dice,
                    roll.total,
                    speaker=speaker,
                    purpose=message.purpose,
                    formula=roll.formula,
                    rolled_at=message.when,
                )
            except Unusable as error:
                source.skip(f"message {message.id}", error)
            else:
                yield Found(event, message.secret)


def _time_of(id: str) -> str:
    """The page may show a time alone, and never its zone. The id holds the exact moment."""
    digits = [_PUSH_ID.find(letter) for letter in id[:8]]
    if len(id) != 20 or -1 in digits:
        return ""
    return found.from_epoch(sum(digit * 64**place for place, digit in enumerate(digits[::-1])))


def _unpacked(source: Source, packed: str) -> Iterator[_Message]:
    try:
        pages = json.loads(base64.b64decode(packed).decode(errors="replace"))
        messages = [item for page in pages for item in (page or {}).items()]
    except MALFORMED:
        raise source.refusal("has `msgdata` that is cut short. Save the page again.") from None
    for id, it in messages:
        try:
            kind, content = it.get("type", ""), str(it.get("content", ""))
            inline = [
                (roll.get("expression"), roll["results"]) for roll in it.get("inlinerolls") or []
            ]
            rolls = [
                _Roll(formula, list(_dice(roll)), roll.get("total")) for formula, roll in inline
            ]
            rolls, purpose = [roll for roll in rolls if roll.dice], ""
            if kind.endswith("rollresult"):
                roll = json.loads(content)
                rolls.append(_Roll(it.get("origRoll"), list(_dice(roll)), roll.get("total")))
            elif named := re.search(r"\{\{r?name=\[?\^?\{?([^}\]]*?)(-u)?[}\]]", content):
                purpose = named[1]
            when = found.from_epoch(it.get(".priority")) or _time_of(id)
            yield _Message(id, str(it.get("who") or ""), purpose, when, kind in _SECRET, rolls)
        except MALFORMED as error:
            source.skip_malformed(f"message {id}", error)


def _dice(part: Any, dropped: bool = False) -> Iterator[Thrown]:
    if isinstance(part, list):
        yield from (die for inner in part for die in _dice(inner, dropped))
    elif part.get("type") != "R":
        results = part.get("results") or []
        for place, inner in enumerate(part.get("rolls") or []):
            yield from _dice(
                inner, dropped or any(it.get("d") for it in results[place : place + 1])
            )
    elif not (part.get("fate") or part.get("table")):
        for it in part.get("results") or []:
            yield found.thrown(part["sides"], it["v"], dropped or it.get("d"))


def _rendered(source: Source) -> Iterator[_Message]:
    messages = markup.parse(source.text).xpath("//div[@data-messageid]")
    if not messages:
        raise source.refusal(
            "is a page with no Roll20 messages. Save the game's chat archive, shown on one page."
        )
    speaker = ""
    for it in messages:
        id, inline = it.get("data-messageid"), it.find_class("inlinerollresult")
        speaker = _first(it, "by") or speaker
        try:
            rolls = [roll for roll in map(_inline, inline) if roll]
            rolls += [_block(it)] if it.find_class("formula") else []
        except MALFORMED as error:
            source.skip_malformed(f"message {id}", error)
            continue
        when = _time_of(id)
        if not when and re.search(r"\d{4}", stamp := _first(it, "tstamp")):
            with suppress(ValueError, OverflowError):
                when = found.moment(parser.parse(stamp))
        purpose = _first(it, "sheet-label") or _first(it, "sheet-sublabel")
        yield _Message(id, speaker, purpose, when, not _SECRET.isdisjoint(it.classes), rolls)


def _first(element: Element, name: str) -> str:
    return next(map(markup.words, element.find_class(name)), "")


def _number(text: str) -> float | None:
    return float(text) if re.fullmatch(r"-?\d+(\.\d+)?", text) else None


def _block(message: Element) -> _Roll:
    dice = [
        found.thrown(int(name[1:]), int(_first(die, "didroll")), "dropped" in die.classes)
        for die in message.find_class("diceroll")
        for name in die.classes
        if re.fullmatch(r"d\d+", name)
    ]
    formula = re.sub(r"^.*?rolling\s*", "", _first(message, "formula"), count=1)
    return _Roll(formula, dice, _number(_first(message, "rolled")))


def _inline(result: Element) -> _Roll | None:
    """Its title is like `Rolling 2d6+3 = (<span>4</span>+<span>1</span>)+3`."""
    title = markup.parse(result.get("title") or result.get("original-title") or "")
    spans = title.find_class("basicdiceroll")
    if not spans:
        return None
    formula = markup.words(title).rpartition(" = ")[0].removeprefix("Rolling").strip()
    terms = re.findall(r"(\d*)d\(?(\d+|f)", re.sub(r"\[[^\]]*\]", "", formula.lower()))
    sides = [kind for count, kind in terms if count != "0"]
    dice, group = [], 0
    for span in spans:
        if group >= len(sides):
            raise Unusable(f"its faces cannot be matched to the dice of '{formula[:60]}'")
        if sides[group] != "f":
            face = int(markup.words(span))
            dice.append(found.thrown(int(sides[group]), face, "dropped" in span.classes))
        group += ")" in (span.tail or "")
    return _Roll(formula, dice, _number(markup.words(result)))
