"""The JSON documents in a Foundry file or world, one at a time, since a log can be huge."""

import codecs
import io
import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, Any

import msgspec

from ledger import files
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
            yield from in_database(source, database(source, place, kind), erased=True)


def database(source: Source, folder: world.Place, kind: str, waits: bool = False) -> "Database":
    from ledger.imports.foundry.leveldb import Database

    return Database(source, folder, f"!{kind}".encode(), waits=waits)


def in_database(source: Source, database: "Database", erased: bool = False) -> Documents:
    for key, value in database.changes(erased=erased):
        kind, _, id = key[1:].partition("!")
        place = f"{kind.removesuffix('s')} {id}"
        for _, document in (
            [("", {"$$deleted": True})] if value is None else parsed(source, place, value)
        ):
            yield (
                place,
                document | {"_id": id, "_key": key} if isinstance(document, dict) else document,
            )


def in_file(source: Source) -> Documents:
    with source.opened() as file:
        source.check_size()
        if source.opening == "[":
            yield from _array(source, file)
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


def _array(source: Source, file: io.BufferedReader) -> Documents:
    try:
        data = memoryview(file.read())
        data = data[3:] if bytes(data[:3]) == codecs.BOM_UTF8 else data
        parts = msgspec.json.decode(data, type=list[msgspec.Raw])
    except msgspec.DecodeError:
        yield from _whole(source) or ()
    else:
        for place, part in _numbered(parts):
            yield from parsed(source, place, bytes(part))


def _whole(source: Source) -> Documents | None:
    try:
        whole = json.loads(source.text)
    except ValueError as error:
        if source.opening == "[":
            raise source.refusal(f"is not whole JSON ({error}). Export it again.") from None
        return None
    messages = whole.get("messages", [whole]) if isinstance(whole, dict) else whole
    return _numbered(messages if isinstance(messages, list) else [])


def _numbered(messages: Iterable[Any]) -> Documents:
    return ((f"message {n}", message) for n, message in enumerate(messages, 1))
