"""An import from end to end. The file is read before the ledger is locked."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from ledger.commands import characters, imported_rolls, imported_sheets
from ledger.commands.draft import Draft
from ledger.commands.followed_rolls import Following
from ledger.errors import Field, Refused, StoreFailed
from ledger.events import Noted, RollImported, SessionStarted
from ledger.imports import choosing, readers
from ledger.imports.found import Found
from ledger.imports.foundry import chat
from ledger.imports.foundry.watch import Watch
from ledger.imports.results import ImportedSheet, RollImport, SheetImport
from ledger.imports.sheets import FoundSheet
from ledger.imports.source import Source
from ledger.inputs import ImportRolls, ImportSheets, validated
from ledger.progress import Progress, counter
from ledger.reading.history import History
from ledger.service import writing
from ledger.service.actors import Actor
from ledger.store.rows import Store
from ledger.words import counted, key, within

T = TypeVar("T")
C = TypeVar("C", ImportRolls, ImportSheets)

POLL_SECONDS = 0.25


def rolls(
    store: Store, actor: Actor, command: ImportRolls, progress: Progress | None = None
) -> RollImport:
    command = _permitted(actor, command)
    source = Source(Path(command.path), command.columns, command.day_first, counter(progress, None))
    format, found = readers.read(source, readers.ROLLS)
    source, count = replace(source), len(found)  # The copy lets go of the file's text.
    draft, strangers = _commit(
        store, actor, command.dry_run, lambda draft: imported_rolls.add(draft, found, command)
    )
    return _report(source, draft, format, command.dry_run, count, strangers)


def follow(store: Store, actor: Actor, command: ImportRolls) -> Iterator[RollImport]:
    """Reports the first reading, and each later one that has anything new to say."""
    command = _permitted(actor, command)
    source = Source(Path(command.path))
    watch, following = Watch(source), Following(store.history(), command)

    def stored(found: list[Found], gone: set[str]) -> RollImport:
        deciding = partial(following.add, found=found, gone=gone)
        draft, strangers = writing.commit(store, actor, deciding)
        source.warnings += draft.warnings
        return _report(source, draft, chat.NAME, False, len(found), strangers)

    # Only the first reading may end it, since the GM is still at this terminal.
    yield stored(*watch.news())
    unstored = None  # What the ledger was too busy to take.
    while True:
        warned, source.skipped, source.warnings = source.warnings, [], []
        time.sleep(POLL_SECONDS)
        found, gone = unstored or watch.news()
        unstored = report = None
        try:
            report = stored(found, gone) if found or gone else None
        except StoreFailed as failure:
            unstored = found, gone
            source.warnings.append(f"Waiting for the ledger. {failure.worded(advice=False)}")
        except Refused as refusal:
            source.skip(counted(len(found), "roll"), refusal)
        if (report and report.id) or source.skipped or source.warnings not in ([], warned):
            nothing = Draft(History(store, 0))
            yield report or _report(source, nothing, chat.NAME, False, 0, Counter())


def _report(
    source: Source, draft: Draft, format: str, dry_run: bool, found: int, strangers: Counter[str]
) -> RollImport:
    added = [entry.event for entry in draft.entries if isinstance(entry.event, RollImported)]
    return RollImport(
        rolls=len(added),
        d20_faces=sum(die.sides == 20 for event in added for die in event.dice),
        secret=sum(
            entry.sealed and isinstance(entry.event, RollImported) for entry in draft.entries
        ),
        duplicates=found - len(added),
        speakers_without_sheet=dict(strangers),
        sessions=sum(isinstance(entry.event, SessionStarted) for entry in draft.entries),
        notes=[entry.event.text for entry in draft.entries if isinstance(entry.event, Noted)],
        **_common(source, draft, format, dry_run),
    )


def sheets(store: Store, actor: Actor, command: ImportSheets) -> SheetImport:
    command = _permitted(actor, command)
    source = Source(Path(command.path), command.columns)
    within(command.count, 1, characters.MAX_BAND, Field("count"))
    format, found = readers.sheets(source)
    if command.only is not None:
        found = choosing.only(source, found, command.only)
    elif command.count > 1:
        choosing.check_one(source, found)

    def deciding(draft: Draft) -> list[ImportedSheet]:
        done: dict[str, list[ImportedSheet]] = {}
        if found and command.count > 1:
            imported_sheets.check_band(draft, found[0])
        for sheet in found:
            try:
                if (name := key(imported_sheets.name_of(sheet))) in done:
                    raise Refused("{name} is in the file twice.", name=sheet.name)
                done[name] = imported_sheets.add_sheet(draft, sheet, command.count, command.note)
            except StoreFailed:
                raise
            except Refused as refusal:
                source.skip(sheet.place, refusal)
        if not done:
            why = [f"{row.place}: {row.reason}" for row in source.skipped[:3]] or ["it has no rows"]
            raise source.refusal(f"has no character that can be used: {'; '.join(why)}")
        return [sheet for band in done.values() for sheet in band]

    draft, done = _commit(store, actor, command.dry_run, deciding)
    _name_the_unready(source, found)
    return SheetImport(characters=done, **_common(source, draft, format, command.dry_run))


def _name_the_unready(source: Source, found: list[FoundSheet]) -> None:
    """In a whole bestiary's report, what matters most would be lost among the rest."""
    if len(found) > 1 and (unready := [sheet.name for sheet in found if not sheet.ready]):
        source.warnings.append(
            f"The armour class, the hit points or one of the attacks could not be read for "
            f"{len(unready):,} of {len(found):,}: {'; '.join(unready)}."
        )


def _permitted(actor: Actor, command: C) -> C:
    actor.require_gm("import")
    if actor.view == "player":
        raise Refused("An import reports on secrets too.", "Use the GM's view.")
    return validated(command)


def _commit(
    store: Store, actor: Actor, dry_run: bool, deciding: Callable[[Draft], T]
) -> tuple[Draft, T]:
    if not dry_run:
        return writing.commit(store, actor, deciding)
    draft = Draft(History(store, store.head()[0]))
    return draft, deciding(draft)


def _common(source: Source, draft: Draft, format: str, dry_run: bool) -> dict[str, Any]:
    return {
        "id": draft.entries[0].n if draft.entries and not dry_run else None,
        "format": format,
        "dry_run": dry_run,
        "skipped": len(source.skipped),
        "skipped_rows": source.skipped,
        "warnings": source.warnings,
    }
