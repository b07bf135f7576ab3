"""The console's page and routes. They are private to it, and the guard has seen to who may ask."""

import io
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse, StreamingResponse
from pydantic import Base64Bytes, BaseModel, Field

from ledger import export, inputs
from ledger.audit.claims import Claims
from ledger.commands.rolling.odds import preview
from ledger.dice.damage import TYPES
from ledger.errors import Refused
from ledger.export.story import Story
from ledger.pages import TEMPLATES, piece
from ledger.reading import names, state
from ledger.reading.history import History
from ledger.reports import log, overview
from ledger.reports.scene import scene
from ledger.requests import View
from ledger.service import archives, writing
from ledger.store import invites
from ledger.store.opening import back_up
from ledger.web import CONSOLE, logs
from ledger.web.feed import Voice
from ledger.web.gm import commands
from ledger.web.gm.console import Console
from ledger.web.player.joining import EntryId
from ledger.words import when

PANELS = "web/gm/templates/panels.html"
FORMS = "web/gm/templates/forms.html"

router = APIRouter(prefix=CONSOLE, include_in_schema=False)


def _console(request: Request) -> Console:
    console: Console = request.app.state.console
    return console


Desk = Annotated[Console, Depends(_console)]


def _history(
    console: Desk, view: View = "gm", at: Annotated[int | None, Query(ge=1)] = None
) -> History:
    history = console.store.history(view)
    return (
        history
        if at is None
        else history.at(max(it.n for it in history.command(history.number(at))))
    )


Looking = Annotated[History, Depends(_history)]


class Once(BaseModel):
    key: str = Field(max_length=64)
    since: int | None = None


class Given(Once):
    command: dict[str, Any]


class Typed(Once):
    line: str = Field(max_length=20_000)


class Upload(Once):
    name: str = Field(max_length=200)
    data: Base64Bytes


class Invited(BaseModel):
    afresh: str | None = None


@router.get("")
def page(history: Looking) -> Response:
    template = TEMPLATES.get_template("web/gm/templates/page.html")
    return HTMLResponse(template.render(book=state.rulebook(history), types=TYPES))


@router.get("/")
def with_a_slash(token: str) -> Response:
    return RedirectResponse(f"../{token}")


@router.get("/panels")
def panels(console: Desk, history: Looking) -> dict[str, object]:
    now, book = scene(history), state.rulebook(history)
    html = {
        name: piece(PANELS, name, now, book)
        for name in ("session", "fight", "attention", "usings", "weather")
    }
    html |= {
        "cast": piece(PANELS, "cast", now, console.feed.connected()),
        "sessions": logs.sessions(history),
    }
    holders = console.feed.holders.values()
    return {
        "html": html,
        "head": history.now or history.upto,
        "first": now.session.first if now.session else 1,
        "current": now.fight.current,
        "uninvited": bool(now.party) and not any(who.id in holders for who in now.party),
    }


@router.get("/log")
def read_log(history: Looking, window: Annotated[logs.Window, Depends()]) -> dict[str, object]:
    return window.of(history)


@router.get("/story/{id}")
def story(history: Looking, id: EntryId) -> str:
    return piece(
        FORMS,
        "story",
        log.one(history, id, explained=True),
        history.view == "gm" and not history.now,
        state.rulebook(history),
    )


@router.get("/sheet")
def sheet(history: Looking, name: str | None = None) -> str:
    who = None if name is None else overview.whole_sheet(history, names.one(history, name))
    return piece(FORMS, "sheet", who, state.rulebook(history))


@router.get("/tallies")
def tallies(history: Looking, whole: bool = False) -> str:
    story = Story.of(history, None if whole or not state.last_session(history) else "last", None)
    return piece(PANELS, "tallies", story)


@router.get("/events")
async def events(console: Desk, token: str) -> Response:
    stream = console.feed.stream(
        invites.digest(token), console.feed.head, Voice(logs.news, True, "gm")
    )
    return StreamingResponse(stream, 200, {"x-accel-buffering": "no"}, "text/event-stream")


@router.post("/do")
async def do(console: Desk, given: Given) -> Response:
    def work() -> Response:
        command = None
        try:
            command = commands.decoded(given.command)
            item = writing.give(console.store, console.actor, command)
        except Refused as refusal:
            return JSONResponse(commands.refusal_for_a_page(refusal, command), 409)
        told = sorted([item, *item.others], key=lambda it: it.id)
        lines = [*(f"#{it.id} {it.text}" for it in told), *item.now]
        return JSONResponse(
            {
                "text": "\n".join(lines),
                "warnings": item.warnings,
                "receipt": item.receipt if item.kind.startswith("session") else None,
            }
        )

    return await console.once(given.key, given.since, work)


@router.post("/odds")
def odds(history: Looking, sent: dict[str, Any]) -> dict[str, object]:
    try:
        command = commands.decoded(sent)
        if not isinstance(command, inputs.Call | inputs.Attack):
            raise Refused("Only a roll has odds.")
        return {"lines": preview(history, inputs.validated(command))}
    except Refused as refusal:
        return commands.refusal_for_a_page(refusal, None)


@router.post("/line")
async def line(console: Desk, typed: Typed) -> Response:
    def work() -> Response:
        if console.setting.command_line is None:
            raise Refused("This server was started without a command line.")
        said = console.setting.command_line.run(typed.line)
        ways = [{"label": flag, "line": it} for flag, it in said.ways.items()]
        return (
            JSONResponse({"text": said.text})
            if said.ok
            else JSONResponse({"detail": said.text, "ways": ways}, 409)
        )

    return await console.once(typed.key, typed.since, work)


@router.get("/completions")
def completions(console: Desk, line: Annotated[str, Query(max_length=2_000)]) -> list[str]:
    command_line = console.setting.command_line
    return command_line.complete(line)[:50] if command_line else []


@router.post("/upload")
async def upload(console: Desk, file: Upload) -> Response:
    from ledger.service import importing  # Its parsers are slow to import.

    def work() -> Response:
        with tempfile.TemporaryDirectory() as folder:
            # Of the name that was sent, only a plain ending reaches the disk.
            ending = Path(file.name).suffix
            path = Path(folder, f"upload{when(ending[1:].isalnum() and ending.isascii(), ending)}")
            path.write_bytes(file.data)
            try:
                done = importing.sheets(
                    console.store, console.actor, inputs.ImportSheets(str(path))
                )
            except Refused as refusal:
                raise Refused(
                    refusal.worded(commands.label).replace(str(path), file.name)
                ) from None
        lines = [f"{it.name}, {it.status}" for it in done.characters]
        left = [
            f"{it.name}: not carried over: {what}"
            for it in done.characters
            for what in it.not_carried_over
        ]
        left += [f"Skipped {it.place}: {it.reason}" for it in done.skipped_rows]
        return JSONResponse({"text": "\n".join(lines), "warnings": left + done.warnings})

    return await console.once(file.key, file.since, work)


@router.post("/links")
def links(console: Desk, invited: Invited) -> str:
    party = (
        it
        for it in state.roster(console.store.history()).values()
        if not (it.npc or it.secret or it.retired)
    )
    found = [console.invitation(who, who.name == invited.afresh) for who in party]
    return piece(PANELS, "links", found, console.reaches_phones)


@router.get("/verify")
def verify(console: Desk, history: Looking) -> dict[str, object]:
    found = archives.verify_ledger(console.store, history, Claims.of((), ()), None)
    problems = [f"#{it.entry}: {it.message}" for it in found.problems[:50]]
    return {"text": found.text, "warnings": problems, "receipt": state.receipt(history)}


@router.get("/export")
def download(
    history: Looking,
    format: Literal["md", "html", "csv", "discord", "jsonl"],
    session: str = "",
    recap: bool = False,
) -> Response:
    written = io.BytesIO()
    export.write(history, format, written, session or None, None, recap)
    ending = "txt" if format == "discord" else format
    return Response(
        written.getvalue(),
        headers=_saved_as(f"{history.view}.{ending}"),
        media_type="application/octet-stream",
    )


@router.get("/backup")
def backup(console: Desk) -> Response:
    folder = tempfile.TemporaryDirectory()
    back_up(console.store, path := Path(folder.name, "backup.db"))

    def chunks() -> Iterator[bytes]:
        with folder, path.open("rb") as file:
            yield from iter(lambda: file.read(2**20), b"")

    return StreamingResponse(
        chunks(), headers=_saved_as("backup.db"), media_type="application/octet-stream"
    )


def _saved_as(name: str) -> dict[str, str]:
    return {"content-disposition": f'attachment; filename="campaign-{name}"'}
