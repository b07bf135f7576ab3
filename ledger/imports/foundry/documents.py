"""The JSON documents in a Foundry file or world, one at a time, since a log can be huge."""

import io
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ledger import files
from ledger.imports import streams
from ledger.imports.foundry import world
from ledger.imports.source import Source, decoded

if TYPE_CHECKING:
    from ledger.imports.foundry.leveldb import Database

Documents = Iterator[tuple[str, Any]]
"""Each with its place. A deletion has the form that Foundry's own files give it."""


def in_world(source: Source, kind: str) -> Documents:
    with world.opened(source, kind) as place:
        if place.is_file():
            with world.reader(source, place) as file:
                yield from _lines(source, file)
        else:
            yield from _in_database(source, _database(source, place, kind).everything())


def followed(source: Source, folder: Path, kind: str) -> Callable[[], Documents]:
    """Each call of it gives what has changed in the database since the last."""
    database = _database(source, folder, kind, waits=True)
    return lambda: _in_database(source, database.changes())


def _database(source: Source, folder: world.Place, kind: str, waits: bool = False) -> "Database":
    from ledger.imports.foundry.leveldb import Database

    return Database(source, folder, f"!{kind}".encode(), waits=waits)


def _in_database(source: Source, values: Iterable[tuple[str, bytes | None]]) -> Documents:
    for key, value in values:
        kind, _, id = key[1:].partition("!")  # As in "!messages!Ab3".
        place = f"{kind.removesuffix('s')} {id}"
        identity = {"_id": id, "_key": key}
        if value is None:
            yield place, {"$$deleted": True} | identity
            continue
        for _, document in parsed(source, place, value):
            yield place, document | identity if isinstance(document, dict) else document


def in_file(source: Source) -> Documents:
    with source.opened() as file:
        source.check_size()
        if source.opening == "[":
            yield from _array(source)
        elif not _has_lines(source) and (whole := _whole(source)) is not None:
            yield from whole
        else:
            yield from _lines(source, file)


def parsed(source: Source, place: str, data: bytes) -> Documents:
    try:
        document = json.loads(decoded(data))
    except ValueError:
        source.skip(place, "it is not whole JSON")
    except RecursionError:
        source.skip(place, "it is nested absurdly deep")
    else:
        yield place, document


def _lines(source: Source, file: io.BufferedReader) -> Documents:
    with files.decoded(file, "surrogateescape") as lines:
        for n, line in enumerate(lines, 1):
            if line.strip():
                yield from parsed(source, f"line {n}", line.encode(errors="surrogateescape"))


def _has_lines(source: Source) -> bool:
    with source.opened() as file, files.decoded(file, "replace") as text, suppress(ValueError):
        first, _ = islice(filter(str.strip, text), 2)
        return isinstance(json.loads(first), dict)
    return False


def _array(source: Source) -> Documents:
    text, n = streams.Json(source.pieces()), 0
    try:
        for n, _ in enumerate(text.members("[", "]"), 1):
            yield f"message {n}", text.value()
        text.end()
    except ValueError as error:
        raise source.refusal(
            f"is not whole JSON ({error}, at or after message {n:,}). Export it again."
        ) from None


def _whole(source: Source) -> Documents | None:
    try:
        whole = json.loads(source.text)
    except ValueError:
        return None
    messages = whole.get("messages", [whole]) if isinstance(whole, dict) else whole
    listed = enumerate(messages if isinstance(messages, list) else [], 1)
    return ((f"message {n}", message) for n, message in listed)
