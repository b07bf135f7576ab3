"""Foundry VTT's chat messages: one a line, or a JSON array."""

import io
import json
from collections.abc import Iterator
from typing import Any

from ledger.imports import found, markup
from ledger.imports.found import Found, Keys, Thrown
from ledger.imports.source import MALFORMED, Source, Unusable

NAME = "Foundry"
# These have faces such as 0 and -1, and count in the total only.
_UNNUMBERED = ("FateDie", "Coin")
_PARTS = ("content", "roll", "rolls")


def recognises(source: Source) -> bool:
    start = source.text[:1000].lstrip()
    return start[:1] == "{" or (start[:1] == "[" and start[1:].lstrip()[:1] in "{[]")


def read(source: Source) -> Iterator[Found]:
    latest: dict[object, tuple[str, dict[str, Any]]] = {}
    is_log = False
    for place, message in _messages(source):
        source.advance(1)
        if at(message, "$$deleted"):
            _, earlier = latest.pop(str(message.get("_id")), ("", {}))
            if _rolls(earlier):
                source.skip(place, "its roll was deleted in Foundry")
        elif _is_foundrys(message) or any(at(message, it) is not None for it in _PARTS):
            is_log = is_log or _is_foundrys(message)
            # The file is a journal: a later line for an id replaces the earlier.
            message.pop("content", None)
            latest[str(message.get("_id") or place)] = place, message
        elif not at(message, "$$indexCreated"):
            source.skip(place, "it is not a chat message")
    if not is_log:
        raise source.refusal(
            "holds no Foundry chat messages. For an actor use `character import`, and for an "
            "archive `restore`."
        )
    keys = Keys(NAME)
    for place, message in latest.values():
        for index, roll in enumerate(_rolls(message)):
            try:
                yield _roll(
                    message, json.loads(roll) if isinstance(roll, str) else roll, keys, index
                )
            except MALFORMED as error:
                source.skip_malformed(place, error)


def _is_foundrys(it: Any) -> bool:
    """Much other JSON has a `content`, or even `rolls`."""
    return isinstance(it, dict) and (
        isinstance(it.get("whisper"), list)
        or ("_id" in it and ("timestamp" in it or "speaker" in it or bool(_rolls(it))))
        or ("timestamp" in it and isinstance(it.get("speaker"), dict))
        or any(mark in str(_rolls(it)) for mark in ("formula", "terms"))
    )


def _messages(source: Source) -> Iterator[tuple[str, Any]]:
    try:
        whole = json.loads(source.text)
    except ValueError as error:
        if source.opening == "[":
            raise source.refusal(f"is not whole JSON ({error}). Export it again.") from None
    else:
        messages = whole.get("messages", [whole]) if isinstance(whole, dict) else whole
        listed = messages if isinstance(messages, list) else []
        yield from ((f"message {n}", message) for n, message in enumerate(listed, 1))
        return
    for n, line in enumerate(io.StringIO(source.text, newline=None), 1):
        try:
            yield from [(f"line {n}", json.loads(line))] if line.strip() else []
        except ValueError:
            source.skip(f"line {n}", "it is not whole JSON")


def _rolls(message: dict[str, Any]) -> list[Any]:
    rolls = message.get("rolls") or message.get("roll") or []
    return rolls if isinstance(rolls, list) else [rolls]


def _roll(message: dict[str, Any], roll: dict[str, Any], keys: Keys, index: int) -> Found:
    dice, total = list(_dice(roll)), roll.get("total", roll.get("_total"))
    if total is None:
        raise Unusable("its roll has no total: it was never made")
    when, speaker = found.from_epoch(message.get("timestamp")), at(message, "speaker", "alias")
    identity = (message["_id"], index) if message.get("_id") else (when, speaker, dice, total)
    flags = at(message, "flags", "dnd5e", "roll")
    parts = [at(flags, key) for key in ("skillId", "abilityId", "type")]
    purpose = markup.stripped(message.get("flavor") or at(roll, "options", "flavor"))
    event = found.roll(
        NAME,
        keys.of(*identity),
        dice,
        total,
        speaker=speaker,
        purpose=purpose or " ".join(part for part in parts if isinstance(part, str)),
        formula=roll.get("formula"),
        rolled_at=when,
    )
    return Found(event, bool(message.get("whisper") or message.get("blind")))


def at(value: Any, *path: str) -> Any:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _dice(term: Any, dropped: bool = False) -> Iterator[Thrown]:
    """Every die in a roll of any version, through pools and brackets."""
    if isinstance(term, str) and term.startswith('{"'):
        term = json.loads(term)
    if not isinstance(term, dict) or term.get("class") in _UNNUMBERED:
        return
    results = term.get("results") or []
    if sides := term.get("faces", term.get("_faces")):
        sides = sides.get("total") if isinstance(sides, dict) else sides
        for it in results if results and isinstance(results[0], dict) else term.get("rolls", []):
            yield found.thrown(sides, it.get("result", it.get("roll")), dropped or _unused(it))
        return
    for place, inner in enumerate(term.get("rolls") or []):
        yield from _dice(inner, dropped or (place < len(results) and _unused(results[place])))
    inside = [*(term.get("terms") or []), term.get("roll")]
    dice = [die for inner in inside for die in _dice(inner, dropped)]
    # `dice` holds those of brackets that were worked out, or in the oldest shape all of them.
    listed = [it for it in term.get("dice") or [] if it not in inside]
    yield from (*dice, *(die for inner in listed for die in _dice(inner, dropped)))


def _unused(result: object) -> bool:
    flags = result if isinstance(result, dict) else {}
    return bool(flags.get("discarded") or flags.get("rerolled") or flags.get("active") is False)
