"""Reading text, and writing files that appear whole or not at all."""

import codecs
import io
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ledger.errors import Refused

UNFINISHED = ".unfinished-"
DEVICE = re.compile(r"con|prn|aux|nul|com[0-9¹²³]|lpt[0-9¹²³]", re.IGNORECASE)
"""On Windows no file can have these names, whatever its ending."""


def named(typed: str) -> Path:
    """With ~ as the home folder, which Windows' shells and our own leave to the program."""
    path = Path(typed)
    return path.expanduser() if path.parts[:1] == ("~",) and typed[0] == "~" else path


def harmless(name: str) -> str:
    """As much of a name from elsewhere as any system takes for a plain file's."""
    kept = re.sub(r"[^\w .,()'-]", "_", name)[-60:].strip(". ") or "file"
    return f"_{kept}" if DEVICE.fullmatch(kept.partition(".")[0].strip()) else kept


@contextmanager
def os_errors(doing: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refused(
            "Cannot {doing} {path}: {why}.", doing=doing, path=path, why=error.strerror or error
        ) from None
    except UnicodeEncodeError:
        raise Refused(
            "Cannot {doing} {path}: this system's locale has no letters for one of the names.",
            "Use a UTF-8 locale.", doing=doing, path=path,
        ) from None  # fmt: skip


def decoded(file: io.BufferedReader, errors: str) -> io.TextIOWrapper:
    """UTF-8, or the UTF-16 that a redirect in PowerShell makes of it."""
    if file.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return io.TextIOWrapper(file, "utf-16", "replace")
    return io.TextIOWrapper(file, "utf-8-sig", errors)


@contextmanager
def text(path: Path) -> Iterator[io.TextIOWrapper]:
    with os_errors("read", path), path.open("rb") as file, decoded(file, "replace") as lines:
        yield lines


@contextmanager
def whole(path: Path, *, replace: bool = False) -> Iterator[Path]:
    """A place to build a file, which takes its name only once it is finished."""

    def check_free() -> None:
        if not replace and os.path.lexists(path):
            raise Refused(
                "{path} already exists, and is left as it is.", "Choose another name.", path=path
            )

    with os_errors("write", path):
        check_free()
        # Not tempfile's: on Windows the file would keep that folder's owner-only permissions.
        draft = path.parent / f"{UNFINISHED}{os.urandom(6).hex()}" / "draft"
        try:
            draft.parent.mkdir()
            draft.touch()
            yield draft
            with draft.open("r+b") as finished:
                os.fsync(finished)
            check_free()
            draft.replace(path)
        finally:
            shutil.rmtree(draft.parent, ignore_errors=True)
