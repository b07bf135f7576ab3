"""The log as both pages show it and hear of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from threading import Lock
from typing import Annotated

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
_GROUPS = ("mine", "rolls", "notes", "corrections")
_KINDS = {"roll": "Any dice", "power": "Powers", "count": "Things and counters", "health": "Wounds"}
_REMEMBERED = 16


def html(items: Sequence[Item], as_hits: bool = False) -> list[Markup]:
    told = _without_twins(items)
    return [Markup(piece("web/templates/log.html", "entry", item, as_hits)) for item in told]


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
    show: Annotated[str, Query(max_length=100)] = ""
    """A group of entries, or a kind of entry after "kind:"."""

    @property
    def is_latest(self) -> bool:
        return self == Window()

    def choices(self, viewer: Viewer, name: str | None) -> dict[str, str]:
        """For `show`, each with its label."""
        groups = {each: each.capitalize() for each in _GROUPS if name or each != "mine"}
        kinds = {
            kind: kind.replace("-", " ").capitalize() for kind in viewer.book().system.all_kinds
        }
        of_kinds = {f"kind:{kind}": label for kind, label in (kinds | _KINDS).items()}
        return {"": "Everything"} | groups | of_kinds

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
        wanted = LogFilter(
            last=PAGE + 1, search=self.search, session=self.session, character=own,
            kind=self.show.partition("kind:")[2] or None,
        )  # fmt: skip
        try:
            found = viewer.page_of_log(wanted, next(reversed(self.before), None), self._shows)
            items = list(found)[::-1]
        except StoreFailed:
            raise
        except Refused:  # There is no such session or kind at that moment.
            items = []
        as_hits = bool(self.search or self.show)
        return Shown(html(items[:PAGE], as_hits), items[PAGE - 1].id if items[PAGE:] else None)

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
