"""A roll as an importer finds it."""

import hashlib
import re
import sys
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import lru_cache
from typing import NamedTuple

from ledger.dice.notation import MAX_DICE, MAX_SIDES
from ledger.events import Die, ImportedKind, RollImported
from ledger.imports.source import Unusable
from ledger.words import MAX_TEXT


class Thrown(NamedTuple):
    sides: int
    face: int
    dropped: bool = False


class Found(NamedTuple):
    event: RollImported
    secret: bool
    formerly: tuple[str, ...] = ()
    """Other keys that it had in version 1.0, or in an earlier copy of its log."""
    former_total: str | None = None
    """What earlier versions took for its total, if they misread it."""

    @property
    def keys(self) -> tuple[str, ...]:
        """All that it may be on the record under."""
        return self.event.key, *self.formerly


class Keys:
    """What tells a roll from every other, the same in any later copy of its file."""

    def __init__(self, source: str) -> None:
        self.source = source
        self._met: Counter[bytes] = Counter()

    def of(self, *identity: object) -> str:
        """Two identical rows are two rolls, so the second gets another key."""
        digest = hashlib.sha256(ascii((self.source, identity)).encode()).digest()[:12]
        self._met[digest] += 1
        return f"{digest.hex()}-{self._met[digest]}"


def text(value: object) -> str:
    said = " ".join(value.split()) if isinstance(value, str) else ""
    if len(said) > MAX_TEXT:
        raise Unusable(f"it has a text of more than {MAX_TEXT:,} characters")
    # A long log says the same few things over and over, and so keeps one copy of each.
    return sys.intern(said.encode(errors="replace").decode())


def moment(when: datetime) -> str:
    """A time with no zone is this machine's."""
    when = when.astimezone(UTC)
    if not datetime.min.year < when.year < datetime.max.year:
        raise OverflowError("not every zone can show it")
    return when.replace(microsecond=0, tzinfo=None).isoformat() + "Z"


def from_epoch(count: object) -> str:
    """Seconds or milliseconds. No roll is old enough for the two to be confused."""
    if isinstance(count, int | float) and 10**8 < count < 10**13:
        return moment(datetime.fromtimestamp(count if count < 10**11 else count / 1000, UTC))
    return ""


def thrown(sides: object, face: object, dropped: object = False) -> Thrown:
    if type(sides) is not int or type(face) is not int or not 1 <= face <= sides <= MAX_SIDES:
        raise Unusable(f"a d{str(sides)[:20]} cannot show {str(face)[:20]}")
    return Thrown(sides, face, bool(dropped))


def roll(
    source: str,
    key: str,
    dice: Sequence[Thrown],
    total: object,
    *,
    speaker: object,
    purpose: object,
    formula: object,
    rolled_at: str,
    occasion: str = "",
    kind: ImportedKind | None = None,
) -> RollImported:
    if len(dice) > MAX_DICE:
        raise Unusable(f"it has more than {MAX_DICE:,} dice")
    # Infinity and NaN fail this test too.
    if total is not None and not (isinstance(total, int | float) and abs(total) < 2**53):
        raise Unusable("its total is not a number")
    return RollImported(
        origin="imported",
        source=source,
        key=key,
        dice=_stored(tuple(dice)),
        dropped=tuple(place for place, die in enumerate(dice) if die.dropped),
        total=total_text(total),
        speaker=text(speaker),
        purpose=text(purpose),
        formula=text(formula),
        rolled_at=rolled_at,
        occasion=text(occasion),
        kind=_kind(text(purpose), dice) if kind is None else kind,
    )


def total_text(total: float | None) -> str:
    return "" if total is None else sys.intern(f"{total:.6f}".rstrip("0").removesuffix("."))


@lru_cache(maxsize=5_000)
def _stored(dice: tuple[Thrown, ...]) -> tuple[Die, ...]:
    """Rolls that fell alike share their dice, to save memory."""
    return tuple(Die(die.sides, die.face) for die in dice)


def _kind(purpose: str, dice: Sequence[Thrown]) -> ImportedKind:
    """For a source that does not say. "Attack damage" and "Sneak Attack" have no d20."""
    words = set(re.findall("[a-z]+", purpose.lower()))
    if dice and all(die.sides != 20 for die in dice):
        return "damage" if "damage" in words else ""
    if "death" in words and words & {"save", "saves", "saving"}:
        return "death-save"
    if "damage" in words and not dice:
        return "damage"
    return "attack" if "attack" in words and not words & {"save", "saving"} else ""
