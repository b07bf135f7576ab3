"""Foundry VTT's chat log as a whole: which messages it holds, and which of them stand."""

import io
import json
from collections.abc import Iterator
from typing import Any

from ledger.imports.found import Found, Keys
from ledger.imports.foundry import chat
from ledger.imports.foundry.chat import at
from ledger.imports.source import Source

NAME = chat.NAME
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
            if chat.rolls(earlier):
                source.skip(place, "its roll was deleted in Foundry")
        elif _is_foundrys(message) or any(at(message, it) is not None for it in _PARTS):
            is_log = is_log or _is_foundrys(message)
            # The file is a journal: a later line for an id replaces the earlier.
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
        yield from chat.found_in(source, place, message, keys)


def _is_foundrys(it: Any) -> bool:
    """Much other JSON has a `content`, or even `rolls`."""
    return isinstance(it, dict) and (
        isinstance(it.get("whisper"), list)
        or ("_id" in it and ("timestamp" in it or "speaker" in it or bool(chat.rolls(it))))
        or ("timestamp" in it and isinstance(it.get("speaker"), dict))
        or any(mark in str(chat.rolls(it)) for mark in ("formula", "terms"))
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
