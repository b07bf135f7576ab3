"""The messages file of Foundry 10 and earlier, as it grows and is now and then written afresh."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ledger import files
from ledger.imports.foundry import documents
from ledger.imports.jsons import at
from ledger.imports.source import Source


class Appended:
    def __init__(self, source: Source, path: Path) -> None:
        self._source, self._path = source, path
        self._inode = self._offset = self._count = 0
        self._last = b""
        self._told: dict[str, int | None] = {}
        self._absent: set[str] = set()
        self._damaged: set[int] = set()

    def changes(self) -> documents.Documents:
        with files.os_errors("read", self._source.path), self._path.open("rb") as file:
            inode = os.fstat(file.fileno()).st_ino
            file.seek(self._offset - len(self._last))
            same = inode == self._inode and file.read(len(self._last)) == self._last
            offset, count, last = (self._offset, self._count, self._last) if same else (0, 0, b"")
            absent = (
                set(self._absent) if same else {id for id, digest in self._told.items() if digest}
            )
            latest: dict[str, tuple[str, int, int | None]] = {}
            file.seek(offset)
            whole = True
            for line in file:
                if not line.endswith(b"\n") and not _is_whole(line):
                    whole = False
                    break
                place = f"line {count + 1}"
                found = list(self._parsed(place, line))
                if line.strip() and not found:
                    absent.clear()  # Any of them may be what the damaged line held.
                for id, document in found:
                    digest = None if document.get("$$deleted") else hash(repr(document)) or 1
                    latest[id] = place, offset, digest
                offset, count, last = offset + len(line), count + line.endswith(b"\n"), line
            absent.difference_update(latest)
            for id, (place, start, digest) in latest.items():
                if self._told.get(id, 0) != digest:
                    file.seek(start)
                    yield from (
                        (place, document) for _, document in self._parsed(place, file.readline())
                    )
                    self._told[id] = digest
        # Foundry swaps in a finished file. One that is rewritten in place must first lie still.
        if whole and (inode != self._inode or (same and offset == self._offset)):
            for id in sorted(absent):
                yield f"message {id}", {"_id": id, "$$deleted": True}
                self._told[id] = None
            absent.clear()
        self._absent = absent
        self._inode, self._offset, self._count, self._last = inode, offset, count, last

    def _parsed(self, place: str, line: bytes) -> Iterator[tuple[str, dict[str, Any]]]:
        if line.strip() and hash(line) not in self._damaged:
            for _, document in documents.parsed(self._source, place, line):
                if isinstance(document, dict):
                    yield str(at(document, "_id") or place), document
                    return
                self._source.skip(place, "it is not a chat message")
            self._damaged.add(hash(line))


def _is_whole(line: bytes) -> bool:
    try:
        return isinstance(json.loads(line), dict)
    except (ValueError, RecursionError):
        return False
