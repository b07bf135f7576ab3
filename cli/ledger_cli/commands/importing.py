"""Bringing a running campaign in."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from ledger import files
from ledger.errors import Refused
from ledger.words import counted, plain, when
from ledger_cli import options
from ledger_cli.commands.characters import character, count_option
from ledger_cli.desk import Desk
from ledger_cli.options import command
from ledger_cli.root import campaign

if TYPE_CHECKING:
    from ledger.imports.results import Import, RollImport, SheetImport

Done = TypeVar("Done", bound="Import")

shared = options.together(
    click.argument("file", type=files.named),
    click.option(
        "--column",
        "columns",
        multiple=True,
        metavar="FIELD=HEADING",
        help="Name a spreadsheet's column that is not guessed.",
    ),
    click.option("--dry-run", is_flag=True, help="Show what would happen, and write nothing."),
)


@command(campaign, "import", "import messages.db --dry-run", 'import rolls.xlsx --map "Mi=Mira"')
@shared
@click.option("--map", "speakers", multiple=True, metavar="SPEAKER=NAME", help="Who a speaker is.")
@click.option("--day-first/--month-first", default=None, help="How to read a date like 01/02/2024.")
@click.option("--into-sessions", is_flag=True, help="Make a session of each evening in the log.")
@click.option("--follow", is_flag=True, help="Keep reading a Foundry world, until Ctrl-C.")
def import_rolls(
    desk: Desk, file: Path, columns: list[str], speakers: list[str], follow: bool, **how: Any
) -> None:
    """Bring in rolls from Foundry, Roll20, Fantasy Grounds, Avrae or a spreadsheet.

    FILE may be a Foundry world's folder, or a zip of it. Only what is new is added, and one `undo`
    takes it all back.
    """
    headings, cast = options.pairs(columns, "total=Sum"), options.pairs(speakers, "Mi=Mira")
    if not follow:
        done = desk.campaign.import_rolls(
            file, columns=headings, speakers=cast, progress=desk.progress, **how
        )
        _tell(desk, done, _rolls)
        return
    dry_run, day_first = how.pop("dry_run"), how.pop("day_first")
    if dry_run or day_first is not None or headings:
        raise Refused("--follow does not go with --dry-run, nor with a spreadsheet's options.")
    with suppress(KeyboardInterrupt):
        readings = desk.campaign.follow_rolls(file, speakers=cast, **how)
        _tell(desk, next(readings), _rolls)
        desk.warn("Following. Press Ctrl-C to stop.")
        for done in readings:
            _tell(desk, done, _news)


@command(
    character,
    "import",
    "character import party.csv",
    "character import bestiary --only ghoul --count 3",
)
@shared
@click.option("--only", metavar="NAME", help="Take this one, and leave the rest.")
@count_option
def import_characters(desk: Desk, file: Path, columns: list[str], **how: Any) -> None:
    """Bring in sheets from Foundry, a bestiary or a spreadsheet.

    A bestiary is Obsidian notes, Homebrewery's Markdown, or the JSON of 5etools, Open5e or the
    SRD. FILE may be a folder of these, or a Foundry world.
    """
    done = desk.campaign.import_characters(file, columns=options.pairs(columns, "name=Hero"), **how)
    _tell(desk, done, _sheets)


def _tell(desk: Desk, done: Done, lines: Callable[[Done], Iterator[str]]) -> None:
    desk.say(done, lambda done: map(plain, lines(done)))
    for warning in done.warnings:
        desk.warn(warning)


def _rolls(done: RollImport) -> Iterator[str]:
    start = "Would import" if done.dry_run else when(done.id, f"#{done.id} ") + "Imported"
    yield (
        f"{start} {counted(done.rolls, 'roll')} ({done.format}): "
        f"{counted(done.d20_faces, 'd20 face')}, {done.secret:,} secret. "
        f"{counted(done.duplicates, 'duplicate')}, {done.skipped:,} skipped."
    )
    if done.sessions:
        yield f"They fall into {counted(done.sessions, 'session')}."
    yield from done.notes
    if strangers := Counter(done.speakers_without_sheet).most_common():
        yield f"Speakers with no sheet: {', '.join(f'{name} ({n:,})' for name, n in strangers)}."
        undo = "" if done.dry_run else "`undo`, then "
        yield f"That is fine. To give one to a character, {undo}import with --map SPEAKER=NAME."
    yield from _skipped(done)


def _news(done: RollImport) -> Iterator[str]:
    if done.rolls:
        yield f"#{done.id} Imported {counted(done.rolls, 'roll')}."
    yield from done.notes
    yield from _skipped(done)


def _sheets(done: SheetImport) -> Iterator[str]:
    for sheet in done.characters:
        yield f"{sheet.name}, {sheet.status}" + when(sheet.changes, f": {', '.join(sheet.changes)}")
        yield from (f"  Not carried over: {what}" for what in sheet.not_carried_over)
    yield from _skipped(done)
    if done.id:
        yield f"#{done.id} Imported. One `undo` takes it all back."


def _skipped(done: Import) -> Iterator[str]:
    yield from (f"Skipped {row.place}: {row.reason}" for row in done.skipped_rows)
    if done.dry_run:
        yield "This was a dry run: nothing was written."
