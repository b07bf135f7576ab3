"""Exports. A format is a module whose `render` turns a `Story` into chunks of bytes.

The vault is apart, since it is many files.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import BinaryIO

from ledger import files
from ledger.errors import Field, Omit, Refused
from ledger.export.story import Story
from ledger.progress import Progress
from ledger.reading.history import History
from ledger.requests import Id
from ledger.words import pick

FORMATS = {"md": "markdown", "html": "html", "csv": "csv", "discord": "discord", "jsonl": "jsonl"}
_VAULT = "vault"
_ENDINGS = {format: format for format in FORMATS} | {
    "": "md", "txt": "md", "markdown": "md", "htm": "html", "zip": _VAULT,
}  # fmt: skip
_SQLITE = b"SQLite format 3\0"


def format_of(path: Path | None) -> str:
    """The format that a file's name asks for."""
    ending = path.suffix[1:].lower() if path else ""
    if path and ending not in _ENDINGS:
        with files.os_errors("write", path):
            _spare_ledgers(path)
        raise Refused(
            "An export cannot be a .{ending} file.",
            "End its name in .md, .html, .csv or .jsonl, or give {format}.",
            ending=ending, format=Field("format"),
        )  # fmt: skip
    return _ENDINGS[ending]


def write(
    history: History,
    format: str,
    to: str | Path | BinaryIO,
    session: Id | None,
    progress: Progress | None,
    recap: bool = False,
) -> list[str]:
    """Returns any warnings."""
    name = pick(format, FORMATS | {_VAULT: _VAULT}, "format")
    if recap and name in ("csv", "jsonl", _VAULT):
        raise Refused(
            "A recap comes as md, html or discord.", "Leave out {option}.", option=Omit("recap")
        )
    if session is not None and name == _VAULT:
        raise Refused(
            "A vault is of the whole campaign.", "Leave out {option}.", option=Omit("session")
        )
    story = Story.of(history, session, progress, recap)
    module = import_module(f"ledger.export.{name}")
    if name == _VAULT and isinstance(to, str | Path) and Path(to).suffix.lower() != ".zip":
        return list(module.into_folder(story, Path(to)))
    with _opened(to) as file:
        if name == _VAULT:
            module.into_zip(story, file)
        else:
            file.writelines(module.render(story))
    return []


@contextmanager
def _opened(to: str | Path | BinaryIO) -> Iterator[BinaryIO]:
    if not isinstance(to, str | Path):
        yield to
        return
    with files.whole(Path(to), replace=True) as draft:
        _spare_ledgers(Path(to))
        with draft.open("wb") as file:
            yield file


def _spare_ledgers(path: Path) -> None:
    if not path.exists():
        return
    if not path.is_file():
        raise Refused(
            "{path} is not a plain file.", "Name a file, or leave out {output} to print.",
            path=path, output=Omit("output"),
        )  # fmt: skip
    with path.open("rb") as file:
        if file.read(len(_SQLITE)) == _SQLITE:
            raise Refused(
                "{path} is a ledger or another database.", "Export to another name.", path=path
            )
