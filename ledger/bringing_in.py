"""An import from end to end. The file is read before the ledger is locked."""

from collections.abc import Callable, Mapping
from typing import Any

from ledger import imports
from ledger.commands import importing
from ledger.commands.draft import Draft
from ledger.errors import Refused, StoreFailed
from ledger.events import RollImported
from ledger.imports.source import Source as Source
from ledger.reports.imports import ImportedSheet, RollImport, SheetImport
from ledger.words import key

Commit = Callable[[Callable[[Draft], object]], Draft]
"""Decides, and unless this is a dry run appends."""


def rolls(
    source: Source, commit: Commit, speakers: Mapping[str, str], dry_run: bool, note: str
) -> RollImport:
    format, found = imports.read(source, imports.ROLLS)
    strangers: dict[str, int] = {}
    draft = commit(lambda d: strangers.update(importing.add_rolls(d, found, speakers, note)))
    added = [entry.event for entry in draft.entries if isinstance(entry.event, RollImported)]
    return RollImport(
        rolls=len(added),
        d20_faces=sum(die.sides == 20 for event in added for die in event.dice),
        secret=sum(entry.sealed for entry in draft.entries),
        duplicates=len(found) - len(added),
        speakers_without_sheet=strangers,
        **_common(source, draft, format, dry_run),
    )


def sheets(source: Source, commit: Commit, dry_run: bool, note: str) -> SheetImport:
    format, found = imports.read(source, imports.SHEETS)
    done: dict[str, ImportedSheet] = {}

    def decide(draft: Draft) -> None:
        for sheet in found:
            try:
                if key(sheet.name) in done:
                    raise Refused(f"{sheet.name} is in the file twice.")
                done[key(sheet.name)] = importing.add_sheet(draft, sheet, note)
            except StoreFailed:
                raise
            except Refused as refusal:
                source.skip(sheet.place, refusal)
        if not done:
            why = [f"{it.place}: {it.reason}" for it in source.skipped[:3]] or ["it has no rows"]
            raise source.refusal(f"has no character that can be used: {'; '.join(why)}")

    draft = commit(decide)
    return SheetImport(characters=list(done.values()), **_common(source, draft, format, dry_run))


def _common(source: Source, draft: Draft, format: str, dry_run: bool) -> dict[str, Any]:
    return {
        "id": draft.entries[0].n if draft.entries and not dry_run else None,
        "format": format,
        "dry_run": dry_run,
        "skipped": len(source.skipped),
        "skipped_rows": source.skipped,
        "warnings": source.warnings,
    }
