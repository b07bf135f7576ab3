"""The console's routes that write. A page in the players' view or in the past reaches none."""

import base64
import binascii
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response

from ledger import files, inputs
from ledger.errors import Refused
from ledger.pages import piece
from ledger.service.host import digest
from ledger.service.results import Item
from ledger.service.rulebooks import text_of
from ledger.service.viewer import Viewer
from ledger.web import CONSOLE, refusals
from ledger.web.gm.looking import Looking, TheConsole, Writing, at_the_table
from ledger.web.presses import NOTICE, Fate, Form, Press, Reply, told
from ledger.web.wording import for_the_console
from ledger.words import checked_text, limited, when

router = APIRouter(prefix=CONSOLE, include_in_schema=False, dependencies=[Depends(at_the_table)])
_FEW_SHEETS = 8


@router.post("/do")
async def do(writer: Writing, viewer: Looking, press: Press) -> Response:
    def work() -> Reply:
        command = press.command()
        try:
            if not press.sure:
                viewer.check_likely(command)
            item = writer.console.host.give(command, press.upto)
            return told(warnings=item.warnings, to_show=_given_away(viewer, command, item))
        except Refused as refusal:
            return refusals.to_the_gm(refusal, command, press, viewer)

    return await writer.once(press, work)


def _given_away(viewer: Viewer, command: inputs.Command, item: Item) -> list[str]:
    """Whoever has just been named in the open, and is still hidden in the order."""
    if not isinstance(command, inputs.Attack | inputs.UsePower) or item.secret:
        return []
    hidden = (fighter.name for fighter in viewer.fight().fighters if fighter.hidden)
    return [
        name for name in hidden if any(name in each.characters for each in (item, *item.others))
    ]


@router.get("/given/{key}")
async def given(console: TheConsole, token: str, key: str, run: str, head: int) -> Fate:
    return console.presses.fate(digest(token), key, (run, head))


@router.post("/odds")
def odds(viewer: Looking, form: Form) -> dict[str, object]:
    try:
        return {"lines": viewer.preview(form.command())}
    except Refused as refusal:
        return {"lines": [for_the_console(refusal, advice=False)], "refused": True}


def _text(press: Press, name: str) -> str:
    return checked_text(str(press.filled().get(name, "")))


@router.post("/line")
async def line(writer: Writing, press: Press) -> Response:
    def work() -> Reply:
        if (command_line := writer.console.launch.command_line) is None:
            raise Refused("This server was started without a command line.")
        said = command_line.run(limited(_text(press, "line"), "line"))
        return Reply(when(not said.ok, said.text), piece(NOTICE, "printed", said))

    return await writer.once(press, work)


@router.get("/completions")
def completions(console: TheConsole, line: Annotated[str, Query(max_length=2_000)]) -> list[str]:
    command_line = console.launch.command_line
    return command_line.complete(line)[:50] if command_line else []


@contextmanager
def _uploaded(press: Press) -> Iterator[Path]:
    name = _text(press, "file")[:200]
    with tempfile.TemporaryDirectory() as folder:
        # A stat block with no name of its own takes its file's.
        path = Path(folder, files.harmless(name))
        try:
            with files.os_errors("keep", path):
                path.write_bytes(base64.b64decode(_text(press, "data").encode(), validate=True))
            yield path
        except binascii.Error:
            raise Refused("That file did not arrive whole.", "Upload it again.") from None
        except Refused as refusal:
            raise Refused(for_the_console(refusal).replace(str(path), name)) from None


@router.post("/rulebook")
async def rulebook(writer: Writing, press: Press) -> Response:
    def work() -> Reply:
        with _uploaded(press) as path:
            item = writer.console.host.give(inputs.AdoptRules(text=text_of(path)))
        return told(". ".join(item.text.split("\n")), item.warnings)

    return await writer.once(press, work)


@router.post("/upload")
async def upload(writer: Writing, press: Press) -> Response:
    def work() -> Reply:
        with _uploaded(press) as path:
            done = writer.console.host.import_sheets(inputs.ImportSheets(str(path)))
        skipped = [f"Skipped {row.place}: {row.reason}" for row in done.skipped_rows]
        left = [
            f"{sheet.name}: not carried over: {what}"
            for sheet in done.characters
            for what in sheet.not_carried_over
        ]
        if len(done.characters) <= _FEW_SHEETS:
            lines = (f"{sheet.name}, {sheet.status}" for sheet in done.characters)
            return told("; ".join(lines), left + skipped + done.warnings)
        # A bestiary's details would bury what must be seen.
        statuses = Counter(sheet.status for sheet in done.characters)
        counts = ", ".join(f"{count:,} {status}" for status, count in statuses.items())
        folded = {"Skipped": skipped, "Not carried over": left}
        return Reply(notice=piece(NOTICE, "bestiary", f"Sheets: {counts}.", done.warnings, folded))

    return await writer.once(press, work)


@router.post("/backups")
async def backups(writer: Writing, press: Press) -> Response:
    def work() -> Reply:
        """A folder that has just been chosen is proved by a backup."""
        host, warnings = writer.console.host, list[str]()
        if "folder" in press.filled():
            host.keep_backups_in(_text(press, "folder"))
        made = host.back_up(warnings.append)
        return told("Backed up." if made.exists() else "A backup has been begun.", warnings)

    return await writer.once(press, work)


@router.post("/links")
async def links(writer: Writing, viewer: Looking, press: Press) -> Response:
    def work() -> Reply:
        """A new link for whoever is named, or else for all who have none."""
        console, named = writer.console, _text(press, "name")
        for who in (who for who in viewer.scene().party if not who.secret):
            if who.name == named or not (named or console.is_invited(who.id)):
                console.invite(who.id)
        return Reply()

    return await writer.once(press, work)
