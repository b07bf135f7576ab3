"""Taking one monster from a bestiary."""

from ledger.errors import Advice, Field, Refused
from ledger.imports.sheets import FoundSheet
from ledger.imports.source import Source
from ledger.words import counted, key, one_of, pick_word

_FEW = 8


def only(source: Source, found: list[FoundSheet], typed: str) -> list[FoundSheet]:
    """Those of that name. What is wrong with the others is forgotten."""
    names = _names(source, found)
    advice = one_of(names)
    if not 0 < len(names) <= _FEW:
        advice = Advice("To see what it holds, give {dry_run} alone.", dry_run=Field("dry_run"))
    name = pick_word(typed, names, "sheet in the file called", advice)
    source.skipped = [row for called, row in source.unusable.items() if key(called) == key(name)]
    return [sheet for sheet in found if key(sheet.name) == key(name)]


def check_one(source: Source, found: list[FoundSheet]) -> None:
    """A band is of one monster."""
    if (many := len(_names(source, found))) > 1:
        raise Refused(
            "{count} makes a band of one sheet, and the file has {many}.", "Say which with {only}.",
            count=Field("count"), many=counted(many, "sheet"), only=Field("only", "NAME"),
        )  # fmt: skip


def _names(source: Source, found: list[FoundSheet]) -> list[str]:
    """One that cannot be read counts too, or "goblin" would quietly mean the Goblin Boss."""
    names = (*source.unusable, *(sheet.name for sheet in found))
    return list({key(name): name for name in names if key(name)}.values())
