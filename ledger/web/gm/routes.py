"""The console's page and routes. They are private to it, and the guard has seen to who may ask."""

import io
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse, StreamingResponse
from pydantic import Base64Bytes, BaseModel, ConfigDict, Field

from ledger import inputs
from ledger.errors import Refused
from ledger.pages import TEMPLATES, piece
from ledger.requests import View
from ledger.service.host import digest
from ledger.service.results import DAMAGE_TYPES
from ledger.service.viewer import Viewer
from ledger.web import CONSOLE, logs
from ledger.web.feed import Voice
from ledger.web.gm import commands
from ledger.web.gm.console import Console
from ledger.web.player.joining import EntryId
from ledger.web.wording import for_the_console
from ledger.words import when

PANELS = "web/gm/templates/panels.html"
FORMS = "web/gm/templates/forms.html"

router = APIRouter(prefix=CONSOLE, include_in_schema=False)


def _console(request: Request) -> Console:
    console: Console = request.app.state.console
    return console


TheConsole = Annotated[Console, Depends(_console)]


def _viewer(
    console: TheConsole, view: View = "gm", at: Annotated[int | None, Query(ge=1)] = None
) -> Viewer:
    return console.host.viewer(view, at)


Looking = Annotated[Viewer, Depends(_viewer)]
"""The only way in which a route can ask anything, so that none forgets the view or the moment."""


class Sent(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Once(Sent):
    key: str = Field(max_length=64)
    since: int | None = None


class Given(Once):
    command: dict[str, Any]


class Typed(Once):
    line: str = Field(max_length=20_000)


class Upload(Once):
    name: str = Field(max_length=200)
    data: Base64Bytes


class Invited(Sent):
    afresh: str | None = None


@router.get("")
def page(viewer: Looking) -> Response:
    template = TEMPLATES.get_template("web/gm/templates/page.html")
    return HTMLResponse(template.render(book=viewer.rulebook(), types=DAMAGE_TYPES))


@router.get("/")
def with_a_slash(token: str) -> Response:
    return RedirectResponse(f"../{token}")


@router.get("/panels")
def panels(console: TheConsole, viewer: Looking) -> dict[str, object]:
    now, book = viewer.scene(), viewer.rulebook()
    html = {
        name: piece(PANELS, name, now, book)
        for name in ("session", "fight", "attention", "usings", "weather")
    }
    html |= {
        "cast": piece(PANELS, "cast", now, console.feed.connected()),
        "sessions": logs.sessions(viewer),
    }
    holders = console.feed.holders.values()
    return {
        "html": html,
        "head": viewer.head,
        "first": now.session.first if now.session else 1,
        "current": now.fight.current,
        "uninvited": bool(now.party) and not any(who.id in holders for who in now.party),
    }


@router.get("/log")
def read_log(viewer: Looking, window: Annotated[logs.Window, Depends()]) -> dict[str, object]:
    return window.of(viewer)


@router.get("/story/{id}")
def story(viewer: Looking, id: EntryId) -> str:
    return piece(
        FORMS,
        "story",
        viewer.explain(id),
        viewer.sees_all,
        viewer.rulebook(),
    )


@router.get("/sheet")
def sheet(viewer: Looking, name: str | None = None) -> str:
    who = None if name is None else viewer.character(name)
    if who and who.scores is None:
        raise Refused("{name}'s sheet is sealed.", name=who.name)
    return piece(FORMS, "sheet", who, viewer.rulebook())


@router.get("/tallies")
def tallies(viewer: Looking, whole: bool = False) -> str:
    return piece(PANELS, "tallies", viewer.story(None if whole else viewer.last_session()))


@router.get("/events")
async def events(console: TheConsole, token: str) -> Response:
    stream = console.feed.stream(digest(token), console.feed.head, Voice(logs.news, True, "gm"))
    return StreamingResponse(stream, 200, {"x-accel-buffering": "no"}, "text/event-stream")


@router.post("/do")
async def do(console: TheConsole, given: Given) -> Response:
    def work() -> Response:
        command = None
        try:
            command = commands.decoded(given.command)
            item = console.host.give(command)
        except Refused as refusal:
            return JSONResponse(commands.refusal_for_a_page(refusal, command), 409)
        told = sorted([item, *item.others], key=lambda item: item.id)
        lines = [*(f"#{item.id} {item.text}" for item in told), *item.now]
        return JSONResponse(
            {
                "text": "\n".join(lines),
                "warnings": item.warnings,
                "receipt": item.receipt if item.kind.startswith("session") else None,
            }
        )

    return await console.once(given.key, given.since, work)


@router.post("/odds")
def odds(viewer: Looking, sent: dict[str, Any]) -> dict[str, object]:
    try:
        return {"lines": viewer.preview(commands.decoded(sent))}
    except Refused as refusal:
        return commands.refusal_for_a_page(refusal, None)


@router.post("/line")
async def line(console: TheConsole, typed: Typed) -> Response:
    def work() -> Response:
        if console.setting.command_line is None:
            raise Refused("This server was started without a command line.")
        said = console.setting.command_line.run(typed.line)
        ways = [{"label": flag, "line": way} for flag, way in said.ways.items()]
        return (
            JSONResponse({"text": said.text})
            if said.ok
            else JSONResponse({"detail": said.text, "ways": ways}, 409)
        )

    return await console.once(typed.key, typed.since, work)


@router.get("/completions")
def completions(console: TheConsole, line: Annotated[str, Query(max_length=2_000)]) -> list[str]:
    command_line = console.setting.command_line
    return command_line.complete(line)[:50] if command_line else []


@router.post("/upload")
async def upload(console: TheConsole, file: Upload) -> Response:
    def work() -> Response:
        with tempfile.TemporaryDirectory() as folder:
            # Of the name that was sent, only a plain ending reaches the disk.
            ending = Path(file.name).suffix
            path = Path(folder, f"upload{when(ending[1:].isalnum() and ending.isascii(), ending)}")
            path.write_bytes(file.data)
            try:
                done = console.host.import_sheets(inputs.ImportSheets(str(path)))
            except Refused as refusal:
                raise Refused(for_the_console(refusal).replace(str(path), file.name)) from None
        lines = [f"{sheet.name}, {sheet.status}" for sheet in done.characters]
        left = [
            f"{sheet.name}: not carried over: {what}"
            for sheet in done.characters
            for what in sheet.not_carried_over
        ]
        left += [f"Skipped {row.place}: {row.reason}" for row in done.skipped_rows]
        return JSONResponse({"text": "\n".join(lines), "warnings": left + done.warnings})

    return await console.once(file.key, file.since, work)


@router.post("/links")
def links(console: TheConsole, viewer: Looking, invited: Invited) -> str:
    party = (who for who in viewer.scene().party if not who.secret)
    found = [console.invitation(who, who.name == invited.afresh) for who in party]
    return piece(PANELS, "links", found, console.reaches_phones)


@router.get("/verify")
def verify(viewer: Looking) -> dict[str, object]:
    found = viewer.verify()
    problems = [f"#{problem.entry}: {problem.message}" for problem in found.problems[:50]]
    return {"text": found.text, "warnings": problems, "receipt": viewer.receipt()}


@router.get("/export")
def download(
    viewer: Looking,
    format: Literal["md", "html", "csv", "discord", "jsonl"],
    session: str = "",
    recap: bool = False,
) -> Response:
    written = io.BytesIO()
    viewer.export(format, written, session=session or None, view=viewer.view, recap=recap)
    ending = "txt" if format == "discord" else format
    return Response(
        written.getvalue(),
        headers=_saved_as(f"{viewer.view}.{ending}"),
        media_type="application/octet-stream",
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
