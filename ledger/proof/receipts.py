"""One token that pins the whole history up to an entry."""

import re
from typing import NamedTuple

from ledger.errors import Refused


class Receipt(NamedTuple):
    campaign: str
    n: int
    hash: bytes

    def __str__(self) -> str:
        return f"{self.campaign}:{self.n}:{self.hash.hex()}"

    @classmethod
    def parse(cls, text: str) -> "Receipt":
        # A chat may wrap it in backticks or break it over lines, and its label may come along.
        token = "".join(text.split()).replace("`", "").lower()
        found = re.fullmatch(r"(?:[^:]*:)?([^:]+):([1-9][0-9]{0,14}):([0-9a-f]{64})", token)
        if not found:
            raise Refused(
                "'{text}' is not a receipt.",
                "Paste all of it: the campaign's id, an entry's number and 64 hex digits, with "
                "colons between.",
                text=text[:120],
            )
        return cls(found[1], int(found[2]), bytes.fromhex(found[3]))
