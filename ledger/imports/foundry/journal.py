"""Foundry VTT's chat log as a whole: which messages it holds, and which of them stand."""

from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from ledger.errors import Refused, uses
from ledger.imports.found import Found, Keys
from ledger.imports.foundry import chat, documents, world
from ledger.imports.foundry.appended import Appended
from ledger.imports.foundry.audience import Audience
from ledger.imports.jsons import at
from ledger.imports.results import Skipped
from ledger.imports.source import Source

NAME = chat.NAME
_PARTS = ("content", "roll", "rolls")


def recognises(source: Source) -> bool:
    if _is_world(source):
        return True
    start = source.start.lstrip()
    return start[:1] == "{" or (start[:1] == "[" and start[1:].lstrip()[:1] in "{[]")


def read(source: Source) -> Iterator[Found]:
    # Only what was found in a message is kept, since the messages themselves are large.
    latest: dict[str, tuple[Found | Skipped, ...]] = {}
    is_log, unnamed, audience = _is_world(source), Keys(NAME), Audience(source)
    messages = documents.in_world(source, "messages") if is_log else documents.in_file(source)
    for place, message in messages:
        source.advance(1)
        if at(message, "$$deleted"):
            if latest.pop(str(message.get("_id")), ()):
                source.skip(place, "its roll was deleted in Foundry")
        elif _is_message(message):
            is_log = is_log or _is_foundrys(message)
            keys = Keys(NAME) if message.get("_id") else unnamed
            before = len(source.skipped)
            found = list(chat.found_in(source, place, message, keys, audience))
            # The file is a journal: a later line for an id replaces the earlier.
            latest[str(message.get("_id") or place)] = (*found, *source.skipped[before:])
            del source.skipped[before:]
        elif not at(message, "$$indexCreated"):
            source.skip(place, "it is not a chat message")
    if not is_log:
        raise source.refusal(
            "holds no Foundry chat messages.",
            "For an actor use {import_characters}, and for an archive {restore}.",
            **uses("import_characters", "restore"),
        )
    if not latest and not source.skipped:
        source.warnings.append("No chat message is stored there.")
    for told in chain.from_iterable(latest.values()):
        if isinstance(told, Found):
            yield told
        else:
            source.skipped.append(told)


class Tail:
    """A world's chat as the evening goes on."""

    def __init__(self, source: Source) -> None:
        self._source, self._begun = source, False
        self._read: Callable[[], documents.Documents]
        path = world.in_folder(source.path, "messages") if source.path.is_dir() else source.path
        if path and path.is_dir():
            self._read = documents.followed(source, path, "messages")
        elif path and _is_journal(path):
            self._read = Appended(source, path).changes
        else:
            raise source.refusal(
                "cannot be followed. Only a Foundry world's folder, its data/messages folder or "
                "its messages.db can."
            )

    def changes(self) -> Iterator[tuple[str, str, dict[str, Any] | None]]:
        """The place, id and message (None if deleted) of all that differs from the last call's.
        A call that is not read to its end may be repeated by the next."""
        try:
            for place, message in self._read():
                self._source.advance(1)
                if at(message, "$$deleted"):
                    yield place, str(message.get("_id")), None
                elif _is_message(message):
                    yield place, str(message.get("_id") or place), message
                elif not at(message, "$$indexCreated"):
                    self._source.skip(place, "it is not a chat message")
        except Refused as refusal:
            # Once it has been read, a world that cannot be is restarting or being moved.
            if not self._begun:
                raise
            self._source.warn_once(f"Waiting for Foundry. {refusal}")
        self._begun = True


def _is_journal(path: Path) -> bool:
    start = Source(path).start.lstrip()
    if path.suffix == ".db":
        return start[:1] in ("{", "")
    return start.startswith('{"') and '"_id"' in start.partition("\n")[0]


def _is_world(source: Source) -> bool:
    return source.path.is_dir() or world.is_zip(source)


def _is_message(document: Any) -> bool:
    return _is_foundrys(document) or any(at(document, part) is not None for part in _PARTS)


def _is_foundrys(document: Any) -> bool:
    """Much other JSON has a `content`, or even `rolls`."""
    if not isinstance(document, dict):
        return False
    if isinstance(document.get("whisper"), list):
        return True
    timed, rolls = "timestamp" in document, chat.rolls(document)
    if "_id" in document and (timed or "speaker" in document or rolls):
        return True
    if timed and isinstance(document.get("speaker"), dict):
        return True
    return any(mark in str(rolls) for mark in ("formula", "terms"))
