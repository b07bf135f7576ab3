"""A LevelDB database that Foundry may be writing to. It is only read, and its lock is not taken."""

import re
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from ledger import files
from ledger.imports.foundry import leveldb_files
from ledger.imports.foundry.leveldb_files import TORN, Manifest, Record, Report
from ledger.imports.foundry.world import Place, contents
from ledger.imports.source import Source

_TRIES = 10
_FILE = re.compile(r"([0-9]{6,20})\.(log|ldb|sst)")
_Values = Iterator[tuple[str, bytes | None]]
"""By key. None is a deletion."""


class _Version(NamedTuple):
    sequence: int
    digest: int | None
    """None for a deletion."""
    file: str


class _File(NamedTuple):
    mark: object
    """While this is the same, so is the file. It is False for one that is missing."""
    versions: dict[bytes, _Version]
    faults: set[str]


class _Snapshot(NamedTuple):
    marks: dict[str, object]
    """Of the files in use at one moment."""
    logs: dict[str, bytes]
    """What they then held. Tables never change and may be many, so each is read when needed."""


class _Outrun(Exception):
    """Foundry has put other files in the place of those that were being read."""


class Database:
    def __init__(self, source: Source, folder: Place, prefix: bytes, *, waits: bool = False):
        """With `waits`, half a record is no fault: the rest is on its way."""
        self._source, self._folder, self._prefix, self._waits = source, folder, prefix, waits
        self._files: dict[str, _File] = {}
        self._told: dict[bytes, _Version] = {}
        self._reported: set[tuple[str, str]] = set()

    def everything(self) -> _Values:
        """Each key, for a single reading. A deletion comes after what it deleted, where that is
        still there. If Foundry moves the files meanwhile, it starts again."""
        return self._patiently(self._everything)

    def changes(self) -> _Values:
        """Each key whose value is not what it last was."""
        return self._patiently(self._changes)

    def _patiently(self, read: Callable[[_Snapshot], _Values]) -> _Values:
        with files.os_errors("read", self._source.path):
            for left in reversed(range(_TRIES)):
                try:
                    yield from read(self._snapshot(patient=left > 0))
                    return
                except _Outrun:
                    pass
                except OSError:
                    if not left:
                        raise
                time.sleep(0.03)
        raise self._source.refusal("changes too fast to be read. Try again in a moment.")

    def _everything(self, now: _Snapshot) -> _Values:
        latest = _latest({}, (self._index(now, name) for name in now.marks))
        for name in now.marks:
            for key, sequence, value in self._records(now, name):
                if value is None or key not in latest:
                    continue
                if latest[key].sequence == sequence:
                    del latest[key]  # The rolls that are found need the room.
                elif latest[key].digest is not None:
                    continue
                yield key.decode(errors="replace"), value
        deleted = (key for key, version in latest.items() if version.digest is None)
        yield from ((key.decode(errors="replace"), None) for key in deleted)

    def _changes(self, now: _Snapshot) -> _Values:
        known, told = self._files, self._told
        if now.marks == {name: file.mark for name, file in known.items()}:
            return
        held = {
            name: known[name] if name in known and known[name].mark == mark
            else self._index(now, name)
            for name, mark in now.marks.items()
        }  # fmt: skip
        # What damage hides has not been deleted, nor gone back to what it was.
        damaged = any(file.faults - {TORN} for file in held.values())
        latest = _latest(dict(told) if damaged else {}, held.values())
        new = {
            key: version
            for key, version in latest.items()
            if key not in told or told[key].digest != version.digest
        }
        needed = {version.file for version in new.values() if version.digest is not None}
        for name in (name for name in held if name in needed):
            for key, sequence, value in self._records(now, name):
                if value is not None and key in new and new[key].sequence == sequence:
                    yield key.decode(errors="replace"), value
                    told[key] = new[key]  # So that another try does not repeat it.
        # Compaction drops a deletion together with what it deleted.
        gone = [key for key, was in told.items() if key not in latest and was.digest is not None]
        for key in gone + [key for key, version in new.items() if version.digest is None]:
            yield key.decode(errors="replace"), None
        self._files, self._told = held, latest

    def _snapshot(self, patient: bool) -> _Snapshot:
        marks = self._in_use(patient)
        logs = {name: self._read(name) for name in marks if name.endswith(".log")}
        if marks.keys() != self._in_use(patient).keys():
            raise _Outrun
        return _Snapshot(marks | {name: hash(data) for name, data in logs.items()}, logs)

    def _in_use(self, patient: bool) -> dict[str, object]:
        """The manifest says which: an obsolete table would bring deleted messages back."""
        named = (_FILE.fullmatch(path.name) for path in self._folder.iterdir())
        there = {int(match[1]): match[0] for match in named if match}
        faults: dict[int, str] = {}
        tables, log = self._manifest(faults.__setitem__)
        logs = [name for n, name in there.items() if name.endswith(".log") and n >= (log or 0)]
        # A manifest that is being written still has its log. One that was cut short has not.
        if log is None or set(faults.values()) - {TORN} or (faults and log not in there):
            raise self._source.refusal(
                "has a database whose list of files (CURRENT or MANIFEST) is damaged. Open the "
                "world in Foundry, or use a backup."
            )
        missing = (tables.keys() | {log}) - there.keys() - {0}
        awaited = [n for n in missing if f"{n:06}" not in self._files]
        if awaited and (patient or self._files):
            raise FileNotFoundError(f"file {min(awaited):06} of its database is missing")
        return (
            {there[n]: mark for n, mark in sorted(tables.items()) if n in there}
            | {f"{n:06}": False for n in sorted(missing)}
            | dict.fromkeys(sorted(logs))
        )

    def _manifest(self, report: Report) -> Manifest:
        name = self._read("CURRENT").decode(errors="replace").strip()
        if not re.fullmatch("MANIFEST-[0-9]{1,20}", name):
            return Manifest({}, None)
        return leveldb_files.in_manifest(self._read(name), report)

    def _read(self, name: str) -> bytes:
        return contents(self._source, self._folder / name)

    def _index(self, now: _Snapshot, name: str) -> _File:
        file = _File(now.marks[name], {}, set())
        for key, sequence, value in self._records(now, name, partial(self._fault, name, file)):
            if key not in file.versions or file.versions[key].sequence < sequence:
                digest = None if value is None else hash(value)
                file.versions[key] = _Version(sequence, digest, name)
        return file

    def _fault(self, name: str, file: _File, offset: int, why: str) -> None:
        place = f"{name}, byte {offset}"
        if file.mark is False:
            place, why = f"file {name}", "it is missing, and what it held is lost"
        file.faults.add(why)
        if (place, why) not in self._reported and not (why == TORN and self._waits):
            self._reported.add((place, why))
            self._source.skip(place, why)

    def _records(
        self, now: _Snapshot, name: str, report: Report = lambda *_: None
    ) -> Iterator[Record]:
        if name in now.logs:
            records = leveldb_files.in_log(now.logs[name], report)
        else:
            try:
                table = self._read(name) if now.marks[name] else b""
            except FileNotFoundError:
                raise _Outrun from None
            records = leveldb_files.in_table(table, report)
        return (record for record in records if record.key.startswith(self._prefix))


def _latest(latest: dict[bytes, _Version], held: Iterable[_File]) -> dict[bytes, _Version]:
    for file in held:
        for key, version in file.versions.items():
            if key not in latest or latest[key].sequence < version.sequence:
                latest[key] = version
    return latest
