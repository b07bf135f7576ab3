"""A file to import, and what is made of it."""

import io
import json
import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from bs4 import UnicodeDammit

from ledger import files
from ledger.errors import Refused
from ledger.imports.results import Skipped

MAX_BYTES = 200 * 10**6
_PIECE = 100_000
# Or a PDF's refusal would come after a page of complaints about its bytes.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


class Unusable(Exception):
    """One row or message is of no use. The rest of the file may be."""


MALFORMED = (Unusable, ValueError, TypeError, AttributeError, KeyError)
"""What reading a chat message of the wrong shape can raise."""


def reason(error: Exception, otherwise: str) -> str:
    """Only an `Unusable` is worded for the GM. Any other error is Python's own."""
    return str(error) if isinstance(error, Unusable) else otherwise


def decoded(data: bytes) -> str:
    return UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""


def parsed(text: str) -> Any:
    """None if it is not JSON."""
    try:
        return json.loads(text)
    except ValueError:
        return None


@dataclass
class Source:
    path: Path
    columns: Mapping[str, str] = field(default_factory=dict)
    day_first: bool | None = None
    advance: Callable[[int], None] = lambda _: None
    skipped: list[Skipped] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    unusable: dict[str, Skipped] = field(default_factory=dict)
    """The sheets among what was skipped, by name."""

    @property
    def data(self) -> bytes:
        with self.opened() as file:
            self.check_size()
            return file.read()

    @cached_property
    def text(self) -> str:
        return decoded(self.data)

    @cached_property
    def document(self) -> Any:
        """None if it is not one JSON document."""
        return parsed(self.text) if self.opening in ("{", "[") else None

    def pieces(self) -> Iterator[str]:
        """The text, for a file that is too large to hold."""
        with self.opened() as file, files.decoded(file, "surrogateescape") as text:
            self.check_size()
            while piece := text.read(_PIECE):
                yield decoded(piece.encode(errors="surrogateescape"))

    @cached_property
    def head(self) -> str:
        """Enough to tell the format by, without holding a large file. A folder has none."""
        if self.path.is_dir():
            return ""
        with self.opened() as file, files.decoded(file, "replace") as text:
            return text.read(_PIECE)

    @property
    def start(self) -> str:
        return self.head[:1000]

    @contextmanager
    def opened(self) -> Iterator[io.BufferedReader]:
        with files.os_errors("read", self.path):
            if self.path.is_file():
                with self.path.open("rb") as file:
                    yield file
            else:
                yield io.BufferedReader(io.BytesIO(self._piped))

    @cached_property
    def _piped(self) -> bytes:
        """A pipe can be read only once."""
        with self.path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        self.check_size(len(data))
        return data

    @property
    def opening(self) -> str:
        """The first character that is not white space."""
        return self.start.lstrip()[:1]

    def check_size(self, read: int = 0) -> None:
        if max(read, self.path.stat().st_size) > MAX_BYTES:
            raise self.refusal("is larger than 200 MB. Split it, and import the parts.")

    def refusal(self, why: str, advice: str = "", **facts: object) -> Refused:
        """`advice` is a template for the `facts`."""
        return Refused("{path} {why}", advice, path=self.path, why=why, **facts)

    def warn_once(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)

    def skip(self, place: str, why: object, name: object = None) -> None:
        """`name` is that of the sheet, if it is one."""
        self.skipped.append(Skipped(place, str(why)))
        if name and isinstance(name, str):
            self.unusable.setdefault(name, self.skipped[-1])

    def skip_malformed(self, place: str, error: Exception) -> None:
        self.skip(place, reason(error, "its roll is malformed"))
