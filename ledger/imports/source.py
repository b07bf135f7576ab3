"""A file to import, and what is made of it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from bs4 import UnicodeDammit

from ledger import files
from ledger.errors import Refused
from ledger.imports.results import Skipped

MAX_BYTES = 200 * 10**6


class Unusable(Exception):
    """One row or message is of no use. The rest of the file may be."""


MALFORMED = (Unusable, ValueError, TypeError, AttributeError, KeyError)
"""What reading a chat message of the wrong shape can raise."""


@dataclass
class Source:
    path: Path
    columns: Mapping[str, str] = field(default_factory=dict)
    day_first: bool | None = None
    advance: Callable[[int], None] = lambda _: None
    skipped: list[Skipped] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @cached_property
    def data(self) -> bytes:
        with files.os_errors("read", self.path), self.path.open("rb") as file:
            too_big = self.path.stat().st_size > MAX_BYTES
            data = b"" if too_big else file.read(MAX_BYTES + 1)
        if too_big or len(data) > MAX_BYTES:
            raise self.refusal("is larger than 200 MB. Split it, and import the parts.")
        return data

    @cached_property
    def text(self) -> str:
        return UnicodeDammit(self.data, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""

    @property
    def opening(self) -> str:
        """The first character that is not white space."""
        return self.text[:1000].lstrip()[:1]

    def refusal(self, why: str, advice: str = "", **facts: object) -> Refused:
        return Refused("{path} {why}", advice, path=self.path, why=why, **facts)

    def skip(self, place: str, reason: object) -> None:
        self.skipped.append(Skipped(place, str(reason)))

    def skip_malformed(self, place: str, error: Exception) -> None:
        self.skip(place, error if isinstance(error, Unusable) else "its roll is malformed")
