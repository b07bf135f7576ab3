"""The messages that some Roll20 archives hold as base64 JSON."""

import base64
import codecs
import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from ledger.imports import found, markup, streams
from ledger.imports.found import Thrown
from ledger.imports.roll20 import drawn, faces, messages
from ledger.imports.roll20.messages import Message, Roll
from ledger.imports.source import MALFORMED, Source

START = re.compile(r"""msgdata\s*=\s*["'](?=W)""")
"""In base64, a JSON array starts with W. What someone typed in the chat hardly will."""


def packed(source: Source) -> Iterator[str] | None:
    """The rest of the file from its base64 on, if it has any."""
    pieces, text = source.pieces(), ""
    for piece in pieces:
        text = text[-100:] + piece
        if start := START.search(text):
            return chain([text[start.end() :]], pieces)
    return None


def _unpacked(pieces: Iterator[str]) -> Iterator[bytes]:
    letters = ""
    for piece in pieces:
        inside, *after = re.split("[\"']", piece, maxsplit=1)
        letters += re.sub("[^A-Za-z0-9+/=]+", "", inside)
        whole = len(letters) if after else len(letters) // 4 * 4
        yield base64.b64decode(letters[:whole])
        if after:
            return
        letters = letters[whole:]


def _stored(source: Source, pieces: Iterator[str]) -> Iterator[tuple[str, Any]]:
    text = streams.Json(codecs.iterdecode(_unpacked(pieces), "utf-8", "replace"))
    try:
        for _ in text.members("[", "]"):
            if text.ahead() == "{":
                yield from text.pairs()
            elif text.value():
                raise ValueError("a page that holds no messages")
        text.end()
    except ValueError:
        raise source.refusal("has `msgdata` that is cut short. Save the page again.") from None


def read(source: Source, pieces: Iterator[str]) -> Iterator[Message]:
    for id, message in _stored(source, pieces):
        try:
            yield _message(source, id, message)
        except MALFORMED as error:
            source.skip_malformed(f"message {id}", error)


def _message(source: Source, id: str, message: Any) -> Message:
    kind, content = message.get("type", ""), str(message.get("content", ""))
    # A sheet's template has fields such as "{{rname=Dagger}}", which may hold braces once more.
    fields = dict(re.findall(r"\{\{(\w+)=((?:[^{}]|\{\w[^{}]*\})*+)\}\}", content))
    rolls = _inline(source, id, message, fields)
    speaker = fields.get("charname", "").strip()
    if kind == "tokenroll":
        source.skip(f"message {id}", faces.TABLE)
    elif kind.endswith("rollresult"):
        faces.check_is_no_draw(message.get("origRoll"))
        roll = json.loads(content)
        rolls.append(Roll(message.get("origRoll"), list(_dice(roll)), roll.get("total")))
    elif "dnd-2024--roll" in content:
        card = markup.parse(content)
        speaker = drawn.first(card, "meta__character-name")
        thrown = [
            die for one in (message.get("rolls") or {}).values() for die in _dice(one["results"])
        ]
        rolls.append(drawn.card(card, thrown))
    elif message.get("rolls"):
        source.skip(f"message {id}", drawn.UNKNOWN_SHEET)
    # A name may be a link, "[Dagger](~...)", or a word to translate, "^{stealth-u}".
    name = (fields.get("rname") or fields.get("name", "")).lstrip("[^{")
    secret = (
        kind in messages.SECRET
        or message.get("secret")
        or message.get("target")
        or message.get("whisper")
    )
    return Message(
        id,
        speaker or str(message.get("who") or ""),
        re.split(r"[}\]]", name)[0].removesuffix("-u"),
        found.from_epoch(message.get(".priority")) or messages.time_of(id),
        bool(secret) or (message.get("secrecy") or "public") != "public",
        rolls,
    )


def _inline(source: Source, id: str, message: Any, fields: dict[str, str]) -> list[Roll]:
    rolls = {}
    for place, inline in enumerate(message.get("inlinerolls") or []):
        try:
            result, formula = inline["results"], inline.get("expression")
            faces.check_is_no_draw(formula)
            formula, dice = faces.relayed(str(formula)) or (formula, list(_dice(result)))
            if dice or re.search(r"\ddF|\bdF", str(formula), re.IGNORECASE):
                rolls[f"$[[{place}]]"] = Roll(formula, dice, result.get("total"))
        except MALFORMED as error:
            source.skip_malformed(f"message {id}", error)
    # The fields name their rolls by these marks. The 2014 sheet's two d20s are r1 and r2.
    one, other = (fields.get(name, "").strip() for name in ("r1", "r2"))
    both_d20s = all(name in rolls and messages.has_d20(rolls[name]) for name in (one, other))
    if one != other and both_d20s:
        second = rolls.pop(other)
        totals: Any = (rolls[one].total, second.total)
        better = "advantage" in fields and totals[1] > totals[0]
        worse = "disadvantage" in fields and totals[1] < totals[0]
        rolls[one] = messages.paired(rolls[one], second, better or worse)
    if one in rolls and message.get("rolltemplate") in messages.ATTACKS:
        rolls[one] = rolls[one]._replace(kind="attack")
    for field in ("dmg1", "dmg2", "crit1", "crit2", "hldmg", "globaldamage", "globaldamagecrit"):
        if (name := fields.get(field, "").strip()) in rolls:
            healing = "healing" in fields.get(f"{field}type", "").lower()
            rolls[name] = rolls[name]._replace(kind="" if healing else "damage")
    return list(rolls.values())


def _dice(part: Any, dropped: bool = False) -> Iterator[Thrown]:
    """A part of type "R" is a term of dice. Each result has its value "v", and "d" if dropped."""
    if isinstance(part, list):
        yield from (die for inner in part for die in _dice(inner, dropped))
    elif part.get("type") != "R":
        results = part.get("results") or []
        for place, inner in enumerate(part.get("rolls") or []):
            unused = dropped or any(result.get("d") for result in results[place : place + 1])
            yield from _dice(inner, unused)
    elif not (part.get("fate") or part.get("table")):
        for result in part.get("results") or []:
            yield Thrown(part["sides"], result["v"], bool(dropped or result.get("d")))
