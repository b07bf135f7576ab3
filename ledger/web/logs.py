"""The log as both pages ask for it and hear of it."""

from dataclasses import dataclass
from typing import Annotated, Literal

import msgspec
from fastapi import Query

from ledger.pages import piece
from ledger.requests import LogFilter
from ledger.service.results import Item, RollItem, Update
from ledger.service.viewer import Viewer

PARTS = "pages/templates/parts.html"
_CORRECTIONS = ("amendment", "overruling", "void", "reveal", "dispute", "settlement")
# These can change how any earlier entry reads.
_FAR_REACHING = ("void", "reveal", "rename")


def html(item: Item) -> str:
    return piece(PARTS, "entry", item, True)


@dataclass(frozen=True)
class Window:
    """The part of the log that a page is showing."""

    count: Annotated[int, Query(ge=1, le=500)] = 40
    before: Annotated[int | None, Query(ge=1, le=2**53)] = None
    search: Annotated[str, Query(max_length=200)] = ""
    session: Annotated[int | None, Query(ge=1, le=10**9)] = None
    show: Literal["", "mine", "rolls", "notes", "corrections"] = ""

    def of(self, viewer: Viewer, name: str | None = None) -> dict[str, object]:
        own = name if self.show == "mine" else None
        wanted = LogFilter(
            last=self.count + 1, search=self.search, session=self.session, character=own
        )
        items = list(viewer.page_of_log(wanted, self.before, self._shows))[::-1]
        return {"entries": list(map(html, items[: self.count])), "more": len(items) > self.count}

    def _shows(self, item: Item) -> bool:
        if self.show == "rolls":
            return isinstance(item, RollItem)
        if self.show == "corrections":
            return item.kind in _CORRECTIONS
        return self.show != "notes" or item.kind == "note"


def news(update: Update) -> bytes:
    stale = len(update.added) > 100 or any(item.kind in _FAR_REACHING for item in update.added)
    entries = [] if stale else list(map(html, update.changed + update.added))
    return msgspec.json.encode({"entries": entries, "stale": stale})


def sessions(viewer: Viewer) -> str:
    return piece(PARTS, "sessions", viewer.sessions())
