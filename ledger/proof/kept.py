"""The file of receipts and words that a player's browser keeps."""

from pathlib import Path

import msgspec

from ledger import files
from ledger.errors import Field, Refused
from ledger.events import Number

MAX_BYTES = 20 * 10**6


class KeptWord(msgspec.Struct):
    """A word that was sent for a waiting roll, with the receipt that was kept before it."""

    receipt: str
    roll: Number
    nonce_entry: Number
    word: str
    delivered: bool = True
    """False if the device never heard that it was taken, so that other dice prove nothing."""


class Kept(msgspec.Struct):
    receipts: list[str]
    words: list[KeptWord]
    character: Number = 0
    archives: list[str] = []
    """The receipt of each archive that the device downloaded."""
    since: Number = 0
    """The last entry when the device began to keep words. It knows nothing of earlier ones."""


def read(path: Path) -> Kept:
    with files.text(path) as file:
        text = file.read(MAX_BYTES)
    try:
        return msgspec.json.decode(text, type=Kept, strict=False)
    except (msgspec.DecodeError, RecursionError) as error:
        raise Refused(
            "{path} is not a file of receipts and words ({error}).",
            "Download it from the player's page, or give one receipt with {one}.",
            path=path, error=error, one=Field("receipts"),
        ) from None  # fmt: skip
