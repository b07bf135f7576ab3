"""Where a Foundry world keeps its messages and actors, in a folder or in a zip of one."""

import io
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from typing import cast

from ledger import files
from ledger.imports.source import MAX_BYTES, Source

Place = Path | zipfile.Path
_OLD = {
    "messages": ("messages.db", "chat.db"),
    "actors": ("actors.db",),
    "settings": ("settings.db",),
    "users": ("users.db",),
}
_KINDS = ("messages", "actors", "items", "journal", "scenes", "settings", "users")
_MAX_PACKING = 200
_is_file = os.path.isfile  # Unlike Path.is_file, it does not raise where permission is lacking.
_BAD_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


def holds(source: Source, kind: str) -> bool:
    return bool(in_folder(source.path, kind)) if source.path.is_dir() else is_zip(source)


def is_zip(source: Source) -> bool:
    """A workbook is a zip too, and names its parts in XML."""
    if source.path.is_dir() or not source.start.startswith("PK\x03\x04"):
        return False
    try:
        with zipfile.ZipFile(source.path) as archive:
            return not {"[Content_Types].xml", "mimetype"} & set(archive.namelist())
    except (*_BAD_ZIP, OSError):
        return source.path.suffix.lower() == ".zip"


def in_folder(folder: Path, kind: str) -> Path | None:
    """A world that was brought up to version 11 may still have its old file."""
    homes = (folder / "data", folder)
    for candidate in (*(home / kind for home in homes), folder):
        of_another_kind = candidate.name != kind and candidate.name in _KINDS
        if _is_file(candidate / "CURRENT") and not of_another_kind:
            return candidate
    return next(filter(_is_file, (home / name for home in homes for name in _OLD[kind])), None)


@contextmanager
def opened(source: Source, kind: str) -> Iterator[Place]:
    """A LevelDB folder, or the file of a world from before version 11."""
    with files.os_errors("read", source.path):
        if source.path.is_dir():
            yield in_folder(source.path, kind) or _none(source, kind)
            return
        with _unzipping(source):
            archive = zipfile.ZipFile(source.path)
        with archive:
            yield zipfile.Path(archive, _in_zip(source, archive, kind))


@contextmanager
def reader(source: Source, file: Place) -> Iterator[io.BufferedReader]:
    if isinstance(file, Path):
        with file.open("rb") as plain:
            yield plain
    else:
        with _unzipping(source), file.root.open(file.at) as packed:
            yield io.BufferedReader(cast(io.RawIOBase, packed))


def contents(source: Source, file: Place) -> bytes:
    if isinstance(file, Path):
        if file.stat().st_size > MAX_BYTES:
            raise source.refusal("holds a file larger than 200 MB.")
        return file.read_bytes()
    with _unzipping(source), file.open("rb") as packed:
        # With no size given, all is unpacked before the size that the zip claims is looked at.
        return packed.read(file.root.getinfo(file.at).file_size + 1)


@contextmanager
def _unzipping(source: Source) -> Iterator[None]:
    try:
        yield
    except _BAD_ZIP as error:
        raise source.refusal(f"is a damaged or locked zip ({error}). Zip it again.") from None


def _none(source: Source, kind: str) -> Path:
    raise source.refusal(
        f"holds no Foundry world's {kind}. Give the folder that has world.json in it, its "
        f"data/{kind} folder, or a zip of either."
    )


def _in_zip(source: Source, archive: zipfile.ZipFile, kind: str) -> str:
    """Nothing is ever unpacked to disk."""
    databases, old = [], []
    for name in archive.namelist():
        path = PureWindowsPath(name)
        if path.anchor or ".." in path.parts:
            raise source.refusal(f"is a zip with a path that leaves its folder: {name[:100]!r}.")
        if not {"__MACOSX", "packs"}.isdisjoint(path.parts):
            continue
        if name.rpartition("/")[2] == "CURRENT":
            databases.append(name.removesuffix("CURRENT"))
        elif path.name in _OLD[kind]:
            old.append(name)
    found = [name for name in databases if PureWindowsPath(name).name == kind]
    for old_name in _OLD[kind]:
        found = found or [name for name in old if name.endswith(old_name)]
    found = found or [name for name in databases if PureWindowsPath(name).name not in _KINDS]
    if not found:
        _none(source, kind)
    if len(found) > 1:
        raise source.refusal(f"holds more than one world's {kind}. Zip one world alone.")
    # A world's maps and music may be as large as they like.
    inside = [member for member in archive.infolist() if member.filename.startswith(found[0])]
    _check_packing(source, inside)
    return found[0]


def _check_packing(source: Source, inside: list[zipfile.ZipInfo]) -> None:
    unpacked = sum(member.file_size for member in inside)
    if unpacked > MAX_BYTES:
        raise source.refusal("unpacks to more than 200 MB. Import the world's folder instead.")
    if unpacked > max(_MAX_PACKING * sum(member.compress_size for member in inside), 10**6):
        raise source.refusal(
            f"unpacks to more than {_MAX_PACKING} times its size, as no world does."
        )
    if any(
        member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in inside
    ):
        raise source.refusal("is packed in an unusual way. Make an ordinary zip, or unpack it.")
