"""Faces that nobody chose: the operating system's, and those of a nonce and a word."""

import hmac
import itertools
import re
import secrets
from collections.abc import Callable

from ledger.errors import Refused
from ledger.words import limited

MIN_WORD = 6


def drawn(sides: int) -> int:
    return secrets.randbelow(sides) + 1


def reduced(word: str) -> str:
    """Any freedom in spelling a word would let whoever types it in choose the face."""
    letters = re.sub("[^a-zA-Z0-9]", "", limited(word, "word")).lower()
    if len(letters) < MIN_WORD:
        raise Refused(
            "A word needs at least {least} letters or digits (a-z, 0-9).",
            "Give a few words that nobody could have predicted.",
            least=MIN_WORD,
        )
    return letters


def joint(nonce: bytes, word: str, follows: bool = False) -> Callable[[int], int]:
    """The faces of a joint roll, or of the damage that `follows` it, one for each die asked for."""
    word = f"{word}:damage" if follows else word
    draws = (
        int.from_bytes(hmac.digest(nonce, i.to_bytes(4) + word.encode(), "sha256")[:8])
        for i in itertools.count()
    )

    def face(sides: int) -> int:
        # The top few draws would favour the low faces.
        return next(draw for draw in draws if draw < 2**64 - 2**64 % sides) % sides + 1

    return face
