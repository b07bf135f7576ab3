"""The log as both pages show it and hear of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from threading import Lock
from typing import Annotated, Literal

from fastapi import Query
from markupsafe import Markup
from pydantic import Field

from ledger.errors import Refused, StoreFailed
from ledger.pages import piece
from ledger.requests import LogFilter
from ledger.service.results import Item, RollItem
from ledger.service.viewer import Viewer

Number = Annotated[int, Field(ge=1, le=2**53)]

PAGE = 40
_CORRECTIONS = ("amendment", "overruling", "void", "reveal", "dispute", "settlement")
_REMEMBERED = 16


def html(items: Sequence[Item]) -> list[Markup]:
    return [
        Markup(piece("web/templates/log.html", "entry", item)) for item in _without_twins(items)
    ]


def _without_twins(items: Sequence[Item]) -> list[Item]:
    """A turn may be written for the players and then for the GM, whose copy may say more."""
    turns = {item.id: item for item in items if item.kind == "turn"}
    spare = {
        gms.id if gms.text == theirs.text else theirs.id
        for gms in turns.values()
        if gms.secret and (theirs := turns.get(gms.id - 1)) and not theirs.secret
    }
    return [item for item in items if item.id not in spare]


@dataclass(frozen=True)
class Shown:
    entries: list[Markup]
    earlier: int | None
    """The entry before which there are more."""


@dataclass(frozen=True)
class Window:
    """The part of the log that a page is showing."""

    before: Annotated[tuple[Number, ...], Query(max_length=500)] = ()
    """Where each page that was turned back to ends."""
    search: Annotated[str, Query(max_length=200)] = ""
    session: Annotated[Number | None, Query()] = None
    show: Literal["", "mine", "rolls", "notes", "corrections"] = ""

    @property
    def is_latest(self) -> bool:
        return self == Window()

    def of(self, viewer: Viewer, name: str | None = None) -> Shown:
        own = name if self.show == "mine" else None
        if not self.is_latest:
            return self._read(viewer, own)
        # A whole table asks for the same page at once. A receipt pins all that it depends on.
        key = viewer.view, viewer.receipt()
        with _reading:
            if key not in _lately:
                _lately[key] = self._read(viewer, own)
                for old in list(_lately)[:-_REMEMBERED]:
                    del _lately[old]
            return _lately[key]

    def _read(self, viewer: Viewer, own: str | None) -> Shown:
        wanted = LogFilter(last=PAGE + 1, search=self.search, session=self.session, character=own)
        try:
            found = viewer.page_of_log(wanted, next(reversed(self.before), None), self._shows)
            items = list(found)[::-1]
        except StoreFailed:
            raise
        except Refused:  # There is no such session at that moment.
            items = []
        return Shown(html(items[:PAGE]), items[PAGE - 1].id if items[PAGE:] else None)

    def _shows(self, item: Item) -> bool:
        if self.show == "rolls":
            return isinstance(item, RollItem)
        if self.show == "corrections":
            return item.kind in _CORRECTIONS
        return self.show != "notes" or item.kind == "note"


_lately: dict[object, Shown] = {}
_reading = Lock()


def opened(viewer: Viewer, n: int | None) -> Item | None:
    """An entry with its story. What is sealed and what does not exist look alike."""
    try:
        return viewer.explain(n) if n else None
    except StoreFailed:
        raise
    except Refused:
        return None
