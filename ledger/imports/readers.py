"""The importers. Each is a module with `NAME`, `recognises` and `read`."""

from collections.abc import Iterator, Sequence
from typing import Protocol, TypeVar

from ledger.imports import avrae, fantasy_grounds, roll20, statblocks
from ledger.imports.found import Found
from ledger.imports.foundry import actors, journal, transcript
from ledger.imports.sheets import FoundSheet
from ledger.imports.source import Source
from ledger.imports.spreadsheet import party, rolls

T_co = TypeVar("T_co", covariant=True)
T = TypeVar("T")


class Importer(Protocol[T_co]):
    NAME: str

    def recognises(self, source: Source) -> bool: ...
    def read(self, source: Source) -> Iterator[T_co]: ...


# The first that recognises a file reads it.
ROLLS: Sequence[Importer[Found]] = (journal, fantasy_grounds, avrae, roll20, transcript, rolls)
SHEETS: Sequence[Importer[FoundSheet]] = (statblocks, actors, party)


def read(source: Source, importers: Sequence[Importer[T]]) -> tuple[str, list[T]]:
    """The format's name, and all that was found."""
    importer = next(importer for importer in importers if importer.recognises(source))
    try:
        return importer.NAME, list(importer.read(source))
    except RecursionError:
        raise source.refusal(
            "is nested absurdly deep, as no real export is. Export it again."
        ) from None
