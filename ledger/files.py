"""Reading text, and writing files that appear whole or not at all."""

import codecs
import io
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ledger.errors import Refused


@contextmanager
def os_errors(doing: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refused(f"Cannot {doing} {path}: {error.strerror or error}.") from None


@contextmanager
def text(path: Path) -> Iterator[io.TextIOWrapper]:
    """UTF-8, or the UTF-16 that a redirect in PowerShell makes of it."""
    with os_errors("read", path), path.open("rb") as file:
        wide = file.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        with io.TextIOWrapper(file, "utf-16" if wide else "utf-8-sig", "replace") as decoded:
            yield decoded


@contextmanager
def whole(path: Path, *, replace: bool = False) -> Iterator[Path]:
    """A place to build a file, which takes its name only once it is finished."""

    def check_free() -> None:
        if not replace and os.path.lexists(path):
            raise Refused(f"{path} already exists, and is left as it is. Choose another name.")

    with os_errors("write", path):
        check_free()
        with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=path.parent) as folder:
            draft = Path(folder, "draft")
            draft.touch()
            yield draft
            with draft.open("r+b") as finished:
                os.fsync(finished)
            check_free()
            draft.replace(path)
