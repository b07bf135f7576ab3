"""The messages file of Foundry 10 and earlier, as it grows and is now and then written afresh."""

import json
import os
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from ledger import files
from ledger.imports.foundry import documents
from ledger.imports.source import Source


class _Bookmark(NamedTuple):
    """How far the file has been read."""

    inode: int
    offset: int = 0
    lines: int = 0
    last_line: bytes = b""

    def holds_in(self, file: BinaryIO) -> bool:
        """Whether it has only grown since."""
        file.seek(self.offset - len(self.last_line))
        return _inode(file) == self.inode and file.read(len(self.last_line)) == self.last_line

    def past(self, line: bytes) -> "_Bookmark":
        lines = self.lines + line.endswith(b"\n")
        return _Bookmark(self.inode, self.offset + len(line), lines, line)


class _Version(NamedTuple):
    place: str
    offset: int
    digest: int | None
    """None for a deletion, and never 0."""


class Appended:
    def __init__(self, source: Source, path: Path) -> None:
        self._source, self._path = source, path
        self._bookmark = _Bookmark(inode=0)
        self._told: dict[str, int | None] = {}
        """By id, the digest of what was last given."""
        self._absent: set[str] = set()
        """Those that have not been met since the file was written afresh."""
        self._damaged: set[int] = set()
        """The hashes of lines that have been reported once."""

    def changes(self) -> documents.Documents:
        was = self._bookmark
        with files.os_errors("read", self._source.path), self._path.open("rb") as file:
            if only_grown := was.holds_in(file):
                now, absent = was, set(self._absent)
            else:
                now = _Bookmark(_inode(file))
                absent = {id for id, digest in self._told.items() if digest}
            latest: dict[str, _Version] = {}
            file.seek(now.offset)
            whole = True
            for line in file:
                if not line.endswith(b"\n") and not _is_whole(line):
                    whole = False
                    break
                place = f"line {now.lines + 1}"
                if (document := self._parsed(place, line)) is not None:
                    digest = None if document.get("$$deleted") else hash(repr(document)) or 1
                    latest[str(document.get("_id") or place)] = _Version(place, now.offset, digest)
                elif line.strip():
                    absent.clear()  # Any of them may be what the damaged line held.
                now = now.past(line)
            absent.difference_update(latest)
            yield from self._untold(file, latest)
        # Foundry swaps in a finished file. One that is rewritten in place must first lie still.
        lies_still = only_grown and now.offset == was.offset
        if whole and (now.inode != was.inode or lies_still):
            for id in sorted(absent):
                yield f"message {id}", {"_id": id, "$$deleted": True}
                self._told[id] = None
            absent.clear()
        self._bookmark, self._absent = now, absent

    def _untold(self, file: BinaryIO, latest: dict[str, _Version]) -> documents.Documents:
        """Each is read a second time, since they would not all fit in memory."""
        for id, version in latest.items():
            if self._told.get(id, 0) != version.digest:
                file.seek(version.offset)
                if (document := self._parsed(version.place, file.readline())) is not None:
                    yield version.place, document
                self._told[id] = version.digest

    def _parsed(self, place: str, line: bytes) -> dict[str, Any] | None:
        if not line.strip() or hash(line) in self._damaged:
            return None
        for _, document in documents.parsed(self._source, place, line):
            if isinstance(document, dict):
                return document
            self._source.skip(place, "it is not a chat message")
        self._damaged.add(hash(line))
        return None


def _inode(file: BinaryIO) -> int:
    return os.fstat(file.fileno()).st_ino


def _is_whole(line: bytes) -> bool:
    try:
        return isinstance(json.loads(line), dict)
    except (ValueError, RecursionError):
        return False
