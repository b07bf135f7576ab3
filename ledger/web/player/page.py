"""The player's page and the pieces of it that are sent again. These routes are private to it."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from ledger.pages import TEMPLATES, piece, verifier
from ledger.service.results import Participant
from ledger.service.seat import Seat
from ledger.web import LINK, logs
from ledger.web.feed import Voice
from ledger.web.player.joining import EntryId, Events, Seated

PANELS = "web/player/templates/panels.html"

router = APIRouter(prefix=LINK, include_in_schema=False)


def _labels(own: Participant, dice: Sequence[int]) -> list[str]:
    """What each die is for, in the order in which their faces are given."""
    bonus = [
        f"{'−' if term.value < 0 else '+'}d{term.sides} {term.label}"
        for term in own.terms
        if term.kind == "dice"
        for _ in range(abs(term.value))
    ]
    first = ["d20" for _ in takewhile(lambda sides: sides == 20, dice[:2])]
    if (
        first
        and len(dice) > len(first) + len(bonus)
        and any(term.kind in ("expertise", "specialty") for term in own.terms)
    ):
        first.append(f"+d{dice[len(first)]} expertise")
    named = [*first, *bonus] if first else []
    return [*named, *(f"d{sides}" for sides in dice[len(named) :])]


TEMPLATES.globals["labels"] = _labels


@router.get("")
def page(seat: Seated) -> Response:
    template = TEMPLATES.get_template("web/player/templates/page.html")
    return HTMLResponse(template.render(me=seat.me(), has_rolled=seat.has_rolled_jointly()))


@router.get("/")
def with_a_slash(_: Seated, token: str) -> Response:
    return RedirectResponse(f"../{token}")


@router.get("/panels")
def panels(seat: Seated, request: Request) -> dict[str, object]:
    me = seat.me()
    nonces = seat.hashes([call.nonce_entry or 0 for call in me.waiting])
    may_start = seat.settings()["player-rolls"] == "on" and not seat.who.retired
    sheet = (me, may_start, seat.targets(), seat.hits(), seat.standings())
    return {
        "html": {
            "status": piece(PANELS, "status", me, seat.fight()),
            "calls": piece(PANELS, "calls", me, {n: seal.hex() for n, seal in nonces.items()}),
            "sheet": piece(PANELS, "sheet", *sheet),
            "sessions": logs.sessions(seat),
        },
        "title": f"{me.character.name} · {me.campaign}",
        "receipt": me.receipt,
        "witness": _to_witness(seat, request.app.state.feed.connected()),
    }


def _to_witness(seat: Seat, connected: list[int]) -> list[dict[str, object]]:
    """Each with this player's place in the queue, which the call's hash shuffles."""
    place = connected.index(seat.who.id) if seat.who.id in connected else 0
    return [
        {
            "roll": call.roll,
            "nonces": call.nonces,
            "seal": call.hash.hex(),
            "rank": (place + call.hash[0]) % max(1, len(connected)),
        }
        for call in seat.unwitnessed()
    ]


@router.get("/log")
def read_log(seat: Seated, window: Annotated[logs.Window, Depends()]) -> dict[str, object]:
    return window.of(seat, seat.who.name)


@router.get("/entries")
def entries(seat: Seated, id: Annotated[list[int], Query(max_length=20)]) -> list[str]:
    return [logs.html(seat.explain(n)) for n in id]


@router.get("/story/{id}")
def story(seat: Seated, id: EntryId) -> str:
    return piece(PANELS, "story", seat.explain(id))


@router.get("/luck")
def luck(seat: Seated) -> str:
    """Of the last session, since a whole campaign's would keep the server from the table."""
    session = seat.last_session()
    return piece(PANELS, "luck", seat.stats(session=session), session)


@router.get("/verifier")
def stand_alone(_: Seated) -> Response:
    download = {"content-disposition": 'attachment; filename="verifier.html"'}
    return HTMLResponse(verifier.page(), headers=download)


@router.get("/events")
async def events(stream: Annotated[Events, Depends()]) -> Response:
    return await stream.respond(Voice(logs.news, to_a_page=True))
