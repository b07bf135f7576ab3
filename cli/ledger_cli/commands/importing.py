"""Bringing a running campaign in."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ledger import files
from ledger.words import counted, plain, when
from ledger_cli import options
from ledger_cli.commands.characters import character
from ledger_cli.desk import Desk
from ledger_cli.options import command
from ledger_cli.root import campaign

if TYPE_CHECKING:
    from ledger.imports.results import Import, RollImport, SheetImport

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
def import_rolls(
    desk: Desk, file: Path, columns: list[str], speakers: list[str], **how: Any
) -> None:
    """Bring in rolls from Foundry, Roll20 or a spreadsheet.

    Only what is new is added, and one `undo` takes it all back.
    """
    done = desk.campaign.import_rolls(
        file,
        columns=options.pairs(columns, "total=Sum"),
        speakers=options.pairs(speakers, "Mi=Mira"),
        progress=desk.progress,
        **how,
    )
    desk.say(done, lambda it: map(plain, _rolls(it)))
    for warning in done.warnings:
        desk.warn(warning)


@command(character, "import", "character import party.csv")
@shared
def import_characters(desk: Desk, file: Path, columns: list[str], **how: Any) -> None:
    """Bring in sheets from Foundry actors, a spreadsheet or Markdown stat blocks.

    FILE may be a folder of Obsidian notes.
    """
    done = desk.campaign.import_characters(file, columns=options.pairs(columns, "name=Hero"), **how)
    desk.say(done, lambda it: map(plain, _sheets(it)))
    for warning in done.warnings:
        desk.warn(warning)


def _rolls(done: RollImport) -> Iterator[str]:
    start = "Would import" if done.dry_run else f"#{done.id} Imported" if done.id else "Imported"
    yield (
        f"{start} {counted(done.rolls, 'roll')} ({done.format}): "
        f"{counted(done.d20_faces, 'd20 face')}, {done.secret:,} secret. "
        f"{counted(done.duplicates, 'duplicate')}, {done.skipped:,} skipped."
    )
    if strangers := sorted(done.speakers_without_sheet.items(), key=lambda it: -it[1]):
        yield f"Speakers with no sheet: {', '.join(f'{name} ({n:,})' for name, n in strangers)}."
        undo = "" if done.dry_run else "`undo`, then "
        yield f"That is fine. To give one to a character, {undo}import with --map SPEAKER=NAME."
    yield from _skipped(done)


def _sheets(done: SheetImport) -> Iterator[str]:
    for sheet in done.characters:
        yield f"{sheet.name}, {sheet.status}" + when(sheet.changes, f": {', '.join(sheet.changes)}")
        yield from (f"  Not carried over: {what}" for what in sheet.not_carried_over)
    yield from _skipped(done)
    if done.id:
        yield f"#{done.id} Imported. One `undo` takes it all back."


def _skipped(done: Import) -> Iterator[str]:
    yield from (f"Skipped {it.place}: {it.reason}" for it in done.skipped_rows)
    if done.dry_run:
        yield "This was a dry run: nothing was written."
