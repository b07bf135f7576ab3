"""The player's page. These routes are private to it."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from ledger.errors import Refused, StoreFailed
from ledger.pages import verifier
from ledger.service.host import digest
from ledger.service.seat import Seat
from ledger.web import LINK, logs, refusals, streams, wording
from ledger.web.player.joining import Seated, TheFeed
from ledger.web.player.screen import Place, Screen
from ledger.web.presses import Fate, Press, Presses, Reply, told
from ledger.web.rendering import rendered
from ledger.web.writes import in_turn

router = APIRouter(prefix=LINK, include_in_schema=False)


async def _presses(request: Request) -> Presses:
    presses: Presses = request.app.state.presses
    return presses


async def _pulse(feed: TheFeed, token: str) -> str:
    """It is taken before anything is read, so that a page never passes for newer than it is."""
    return feed.pulse(digest(token)) if digest(token) in feed.holders else ""


ThePresses = Annotated[Presses, Depends(_presses)]


def _shown(
    pulse: Annotated[str, Depends(_pulse)],
    seat: Seated,
    feed: TheFeed,
    place: Annotated[Place, Depends()],
    window: Annotated[logs.Window, Depends()],
) -> dict[str, object]:
    return {
        "screen": Screen(seat, place, feed.connected()),
        "viewer": seat,
        "me": seat.me(),
        "book": seat.book(),
        "place": place,
        "window": window,
        "opened": logs.opened(seat, place.entry),
        "pulse": pulse,
        "run": feed.run,
    }


Shown = Annotated[dict[str, object], Depends(_shown)]


@router.get("")
def page(shown: Shown) -> Response:
    return rendered("web/player/templates/page.html", shown)


@router.get("/screen")
def screen(shown: Shown) -> Response:
    return rendered("web/player/templates/screen.html", shown)


@router.get("/")
def with_a_slash(_: Seated, token: str) -> Response:
    return RedirectResponse(f"../{token}")


@router.get("/pulse")
async def pulse(feed: TheFeed, seat: Seated) -> dict[str, str]:
    return {"pulse": feed.pulse(seat.token_hash)}


@router.get("/events")
async def events(feed: TheFeed, seat: Seated, browser: streams.Browser = "") -> Response:
    return await streams.to_a_page(feed, seat.token_hash, browser, "player")


@router.post("/do")
async def do(seat: Seated, presses: ThePresses, press: Press) -> Response:
    return await presses.once(seat.token_hash, press, lambda: in_turn(_give, seat, press))


def _give(seat: Seat, press: Press) -> Reply:
    command = None
    try:
        command = press.command()
        item = seat.give_with_care(command, press.sure)
    except StoreFailed:
        return Reply(wording.OUT_OF_USE)
    except Refused as refusal:
        return refusals.to_a_player(refusal, command)
    if item.receipt is None or item.warnings:
        return told(warnings=item.warnings)
    for prompt in seat.afresh().prompts():
        if prompt.entry == item.id and prompt.joint and prompt.character == seat.who.name:
            return Reply(waits=prompt.joint._asdict() | {"receipt": item.receipt})
    return Reply()


@router.get("/given/{key}")
async def given(seat: Seated, presses: ThePresses, key: str, run: str, head: int) -> Fate:
    return presses.fate(seat.token_hash, key, (run, head))


@router.get("/verifier")
def stand_alone(_: Seated) -> Response:
    download = {"content-disposition": 'attachment; filename="verifier.html"'}
    return HTMLResponse(verifier.page(), headers=download)
