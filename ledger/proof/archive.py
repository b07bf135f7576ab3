"""The archive: one JSON object a line, for each entry from the first."""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from ledger import files
from ledger.errors import Refused
from ledger.events import Number
from ledger.proof.chain import GENESIS, Row, link, opening_fault

MAX_LINE = 32 * 2**20


class _Opening(msgspec.Struct):
    salt: str
    event: str


class _Line(msgspec.Struct, omit_defaults=True):
    n: Number
    entry: str
    hash: str
    opening: _Opening | None = None


_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder(_Line).decode


def line(row: Row, opened: bool) -> bytes:
    salt, event = row.salt, row.opening
    opening = _Opening(salt.hex(), event.decode()) if opened and salt and event else None
    return _encode(_Line(row.n, row.text.decode(), row.hash.hex(), opening)) + b"\n"


def read(path: Path) -> Iterator[tuple[int, Row | str]]:
    """Each line's number, with its row or what is wrong with it."""
    previous = GENESIS
    with files.text(path) as file:
        for place, text in enumerate(iter(lambda: file.readline(MAX_LINE), ""), 1):
            if len(text) == MAX_LINE:
                yield place, f"it is longer than {MAX_LINE // 2**20} MB"
                return
            if text.isspace():
                continue
            row = _row(text)
            if file.encoding == "utf-16" and not isinstance(row, str):
                if not text.isascii() and (
                    link(previous, row.text) != row.hash or opening_fault(row)
                ):
                    raise Refused(
                        "Line {place} of {path} does not match its hash.",
                        "The file is UTF-16, as from a redirect in PowerShell, which can change "
                        "accented letters. Export it again, straight to a file.",
                        place=place,
                        path=path,
                    )
                previous = row.hash
            yield place, row


def _row(text: str) -> Row | str:
    try:
        found = _decode(text)
        opening = found.opening
        salt = bytes.fromhex(opening.salt) if opening else None
        event = opening.event.encode() if opening else None
        return Row(found.n, found.entry.encode(), bytes.fromhex(found.hash), salt, event)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        return f"it is not a line of an archive: {error}"
