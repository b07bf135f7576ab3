"""Entries as stored: exact bytes, seals and the hash chain."""

import secrets
from collections.abc import Iterable, Iterator
from hashlib import sha256

import msgspec
from msgspec.structs import replace

from ledger.errors import Damaged, Refused
from ledger.events import FORMAT, AnyEvent, Entry, Sealed

Row = tuple[int, bytes, bytes, bytes | None, bytes | None]
"""An entry's number, text and hash, and its opening's salt and event if those are at hand."""

GENESIS = bytes(32)
SALT_BYTES = 32

_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder(AnyEvent).decode


class _FirstEntry(msgspec.Struct):
    format: object = FORMAT


def link(previous: bytes, entry: bytes) -> bytes:
    return sha256(previous + entry).digest()


def seal(salt: bytes, event: bytes) -> str:
    return sha256(salt + event).hexdigest()


def row_of(entry: Entry, previous: bytes) -> Row:
    event, salt, opened = entry.event, None, None
    try:
        if entry.sealed:
            salt, opened = secrets.token_bytes(SALT_BYTES), _encode(replace(event, at="", cmd=0))
            event = Sealed(seal(salt, opened), at=event.at, cmd=event.cmd)
        text = _encode(event)
    except UnicodeEncodeError:
        raise Refused("Some of that text is not valid Unicode. Type it again.") from None
    return entry.n, text, link(previous, text), salt, opened


def entry_of(row: Row) -> Entry:
    """A sealed entry without its opening keeps the event `Sealed`."""
    try:
        event = _decode(row[1])
        if type(event) is not Sealed:
            return Entry(row[0], event)
        if row[4] is not None:
            event = replace(_decode(row[4]), at=event.at, cmd=event.cmd)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Damaged(row[0], f"it cannot be read: {error}") from None
    return Entry(row[0], event, True, True)


def check_format(first: Row) -> None:
    try:
        found = msgspec.json.decode(first[1], type=_FirstEntry).format
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return  # That is damage, which reading the entry will name.
    if found != FORMAT:
        raise Refused(
            f"This campaign is in format {found}, and this version reads format {FORMAT}. "
            "Upgrade campaign-ledger."
        )


def fault(row: Row, previous_n: int, previous: bytes) -> str | None:
    """What is wrong with a row's place in the chain."""
    if row[0] != previous_n + 1:
        return f"entry {previous_n + 1} should come here: entries are missing or out of order"
    if link(previous, row[1]) != row[2]:
        return "its hash does not match its text and the entry before it"
    return None


def opening_fault(row: Row) -> str | None:
    _, text, _, salt, opened = row
    if opened is None:
        return None
    # With a salt of any other length, one seal could open to two events.
    if salt is None or len(salt) != SALT_BYTES:
        return f"its salt is not {SALT_BYTES} bytes long"
    envelope = entry_of((row[0], text, b"", None, None)).event
    if not isinstance(envelope, Sealed):
        return "it has an opening but is not sealed"
    return None if envelope.seal == seal(salt, opened) else "its opening does not match its seal"


def checked(rows: Iterable[Row]) -> Iterator[Row]:
    """The rows from entry 1 on, as far as the first that is damaged."""
    n, previous = 0, GENESIS
    for row in rows:
        if cause := fault(row, n, previous) or (row[4] is not None and opening_fault(row)):
            raise Damaged(n + 1, cause)
        n, previous = row[0], row[2]
        yield row
