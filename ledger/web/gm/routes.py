"""The console's routes that read. They are private to it, and the guard has seen to who may ask."""

import io
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query, Response
from fastapi.responses import RedirectResponse, StreamingResponse

from ledger.pages import piece
from ledger.service.host import digest
from ledger.web import CONSOLE, logs, streams
from ledger.web.gm.looking import Looking, TheConsole, TheLens
from ledger.web.gm.screen import Place, Screen
from ledger.web.presses import NOTICE
from ledger.web.rendering import rendered
from ledger.words import when

router = APIRouter(prefix=CONSOLE, include_in_schema=False)


async def _pulse(console: TheConsole, token: str) -> str:
    """It is taken before anything is read, so that a page never passes for newer than it is."""
    return console.feed.pulse(digest(token))


Pulse = Annotated[str, Depends(_pulse)]


def _shown(
    pulse: Pulse,
    console: TheConsole,
    viewer: Looking,
    place: Annotated[Place, Depends()],
    window: Annotated[logs.Window, Depends()],
) -> dict[str, object]:
    screen = Screen(viewer, place)
    return {
        "screen": screen,
        "viewer": viewer,
        "scene": screen.scene,
        "book": screen.book,
        "place": place,
        "window": window,
        "opened": logs.opened(viewer, place.entry),
        # The links are secrets too, and no part of the record.
        "console": console if viewer.sees_all else None,
        "connected": [] if viewer.past else console.feed.connected(),
        "pulse": pulse,
        "run": console.feed.run,
    }


Shown = Annotated[dict[str, object], Depends(_shown)]


@router.get("")
def page(shown: Shown) -> Response:
    return rendered("web/gm/templates/page.html", shown)


@router.get("/screen")
def screen(shown: Shown) -> Response:
    return rendered("web/gm/templates/screen.html", shown)


@router.get("/")
def with_a_slash(token: str) -> Response:
    return RedirectResponse(f"../{token}")


@router.get("/pulse")
async def pulse(now: Pulse) -> dict[str, str]:
    return {"pulse": now}


@router.get("/events")
async def events(
    console: TheConsole, token: str, lens: TheLens, browser: streams.Browser = ""
) -> Response:
    return await streams.to_a_page(console.feed, digest(token), browser, lens.view)


@router.get("/verify")
def verify(viewer: Looking) -> dict[str, object]:
    notice = piece(NOTICE, "verified", viewer.verify(), viewer.receipt())
    return {"notice": notice, "head": viewer.head}


@router.get("/export")
def download(
    viewer: Looking,
    format: Literal["md", "html", "csv", "discord", "jsonl"],
    part: Annotated[logs.Number | None, Query()] = None,
    recap: bool = False,
    secrets: bool = False,
) -> Response:
    written, view = io.BytesIO(), viewer.view if secrets else "player"
    viewer.export(format, written, session=part, view=view, recap=recap)
    ending = "txt" if format == "discord" else format
    name = when(part, f"session-{part}-") + when(recap, "recap-") + view
    return Response(
        written.getvalue(),
        headers=_saved_as(f"{name}.{ending}"),
        media_type="application/octet-stream",
    )


@router.get("/vault")
def vault(viewer: Looking, secrets: bool = False) -> Response:
    written, view = io.BytesIO(), viewer.view if secrets else "player"
    viewer.export("vault", written, view=view)
    return Response(
        written.getvalue(), headers=_saved_as(f"wiki-{view}.zip"), media_type="application/zip"
    )


@router.get("/backup")
def backup(viewer: Looking) -> Response:
    folder = tempfile.TemporaryDirectory()
    viewer.backup(path := Path(folder.name, "backup.db"))

    def chunks() -> Iterator[bytes]:
        with folder, path.open("rb") as file:
            yield from iter(lambda: file.read(2**20), b"")

    return StreamingResponse(
        chunks(), headers=_saved_as("backup.db"), media_type="application/octet-stream"
    )


def _saved_as(name: str) -> dict[str, str]:
    return {"content-disposition": f'attachment; filename="campaign-{name}"'}
