"""Entries as stored: exact bytes, seals and the hash chain."""

import re
import secrets
from collections.abc import Iterable, Iterator
from hashlib import sha256

import msgspec
from msgspec.structs import replace

from ledger.errors import Damaged, Newer, Refused
from ledger.events import FORMAT, AnyEvent, Entry, Sealed


# A replay makes one for every entry, and the garbage collector would walk each named tuple.
class Row(msgspec.Struct, frozen=True, order=True, gc=False):
    """An entry as it is stored. A sealed one has a salt and an opening, if those are at hand."""

    n: int
    text: bytes
    hash: bytes
    salt: bytes | None
    opening: bytes | None

    def without_opening(self) -> "Row":
        return Row(self.n, self.text, self.hash, None, None)


GENESIS = bytes(32)
SALT_BYTES = 32

_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder(AnyEvent).decode

# How msgspec words a type, a field or a choice that it has not been told of.
_UNKNOWN = re.compile(
    r"Object contains unknown field|Invalid enum value|Invalid value .* - at `\$\.type`"
)


class _Envelope(msgspec.Struct):
    """What any version can read of any entry."""

    type: str = ""
    seal: str = ""
    id: object = ""
    format: object = FORMAT


_envelope = msgspec.json.Decoder(_Envelope).decode
_UNREADABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)


def link(previous: bytes, entry: bytes) -> bytes:
    return sha256(previous + entry).digest()


def seal(salt: bytes, event: bytes) -> str:
    return sha256(salt + event).hexdigest()


def row_of(entry: Entry, previous: bytes) -> Row:
    """Nothing is stored that does not read back as it was meant."""
    event, salt, opened = entry.event, None, None
    try:
        if entry.sealed:
            salt, opened = secrets.token_bytes(SALT_BYTES), _encode(replace(event, at="", cmd=0))
            event = Sealed(seal(salt, opened), at=event.at, cmd=event.cmd)
        text = _encode(event)
        row = Row(entry.n, text, link(previous, text), salt, opened)
        if entry_of(row).event == entry.event:
            return row
        cause = "it would read back as something else"
    except UnicodeEncodeError:
        raise Refused("Some of that text is not valid Unicode.", "Type it again.") from None
    except (Damaged, Newer, TypeError, OverflowError) as error:
        cause = error.cause if isinstance(error, Damaged) else "a value is of the wrong kind"
    raise Refused("That cannot be recorded, since {cause}.", cause=cause)


def entry_of(row: Row) -> Entry:
    """A sealed entry without its opening keeps the event `Sealed`."""
    try:
        event = _decode(row.text)
        if type(event) is not Sealed:
            return Entry(row.n, event)
        if row.opening is not None:
            event = replace(_decode(row.opening), at=event.at, cmd=event.cmd)
    except _UNREADABLE as error:
        if _UNKNOWN.match(str(error)):
            raise Newer(row.n, str(error).partition(" - at ")[0].lower()) from None
        raise Damaged(row.n, f"it cannot be read: {error}") from None
    return Entry(row.n, event, True, True)


def envelope(row: Row) -> _Envelope:
    try:
        return _envelope(row.text)
    except _UNREADABLE:
        return _Envelope()  # That is damage, which reading the entry will name.


def check_format(first: Row) -> None:
    if (found := envelope(first).format) not in range(1, FORMAT + 1):
        raise Newer(1, f"it is in format {found}, and this version reads up to {FORMAT}")


def fault(row: Row, previous_n: int, previous: bytes) -> str | None:
    """What is wrong with a row's place in the chain."""
    if row.n != previous_n + 1:
        return f"entry {previous_n + 1} should come here: entries are missing or out of order"
    if link(previous, row.text) != row.hash:
        return "its hash does not match its text and the entry before it"
    return None


def opening_fault(row: Row) -> str | None:
    salt, opened = row.salt, row.opening
    if opened is None:
        return None
    # With a salt of any other length, one seal could open to two events.
    if salt is None or len(salt) != SALT_BYTES:
        return f"its salt is not {SALT_BYTES} bytes long"
    if (outer := envelope(row)).type != "sealed":
        return "it has an opening but is not sealed"
    return None if outer.seal == seal(salt, opened) else "its opening does not match its seal"


def check(row: Row, previous_n: int, previous: bytes) -> Row:
    if cause := fault(row, previous_n, previous) or (
        row.opening is not None and opening_fault(row)
    ):
        raise Damaged(previous_n + 1, cause)
    return row


def checked(rows: Iterable[Row], n: int = 0, previous: bytes = GENESIS) -> Iterator[Row]:
    """The rows after entry `n`, as far as the first that is damaged."""
    for row in rows:
        # Most rows are public and sound, and three calls for each would slow a replay.
        sound = row.n == n + 1 and sha256(previous + row.text).digest() == row.hash
        yield row if sound and row.opening is None else check(row, n, previous)
        n, previous = row.n, row.hash
