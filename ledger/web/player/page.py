"""The player's page and the pieces of it that are sent again. These routes are private to it."""

from typing import Annotated

import msgspec
from fastapi import APIRouter, Depends, Query, Response
from fastapi.responses import HTMLResponse

from ledger.pages import TEMPLATES, Inline
from ledger.reports import log, overview
from ledger.reports.items import Item
from ledger.reports.updates import Update
from ledger.requests import LogFilter
from ledger.service.seat import Seat
from ledger.web import LINK
from ledger.web.player.joining import EntryId, Events, Seated

SHOWN = 40
STYLE = Inline.of("pages/static/style.css", "web/player/static/table.css")
SCRIPT = Inline.of("web/player/static/table.js")
POLICY = (
    f"default-src 'none'; script-src '{SCRIPT.hash}'; style-src '{STYLE.hash}'; img-src data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)

router = APIRouter(prefix=LINK, include_in_schema=False)


def _piece(macro: str, *arguments: object) -> str:
    return str(
        getattr(TEMPLATES.get_template("web/player/templates/seat.html").module, macro)(*arguments)
    )


def _entries(items: list[Item]) -> list[str]:
    return [_piece("entry", item) for item in items]


def _recent(seat: Seat, before: int | None = None) -> list[Item]:
    return list(log.log(seat.history, LogFilter(last=SHOWN), before))[::-1]


def _update(update: Update) -> bytes:
    return msgspec.json.encode(_entries(update.changed + update.added))


@router.get("")
def page(seat: Seated) -> Response:
    values = {
        "me": seat.me(),
        "standings": overview.standings(seat.history),
        "items": _recent(seat),
    }
    template = TEMPLATES.get_template("web/player/templates/table.html")
    return HTMLResponse(template.render(values, upto=seat.history.upto, style=STYLE, script=SCRIPT))


@router.get("/panels")
def panels(seat: Seated) -> dict[str, str]:
    me = seat.me()
    return {
        "calls": _piece("calls", me),
        "sheet": _piece("sheet", me, overview.standings(seat.history)),
        "receipt": me.receipt,
    }


@router.get("/earlier")
def earlier(seat: Seated, before: Annotated[int, Query(ge=1)]) -> list[str]:
    return _entries(_recent(seat, before))


@router.get("/story/{id}")
def story(seat: Seated, id: EntryId) -> str:
    return _piece("story", seat.explain(id))


@router.get("/events")
async def events(stream: Annotated[Events, Depends()]) -> Response:
    return await stream.respond(_update)
