"""How a campaign's backups stand, for the GM to see."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ledger import files
from ledger.backups import folder, making, soundness
from ledger.backups.errand import Errand
from ledger.backups.shelf import Backup, Shelf
from ledger.errors import Corrupt, Refused
from ledger.store.rows import Store
from ledger.words import plain

READ_BEFORE_PLAY = 100_000
"""A ledger with more entries would hold up the start of a session."""


@dataclass(frozen=True)
class Status:
    folder: Path | None
    fixed: bool
    """Whether the variable has set the folder, so that it cannot be chosen."""
    last: Backup | None = None
    """The newest that is of this history."""
    under_way: bool = False
    trouble: str = ""

    @property
    def chosen(self) -> bool:
        return folder.is_chosen(self.folder)


def status(store: Store) -> Status:
    within, fixed = None, folder.is_fixed()
    try:
        if (within := folder.in_use()) is None:
            return Status(None, fixed)
        folder.ready()
        shelf = Shelf.of(store, within)
        with files.os_errors("read", within):
            own = (backup for backup in reversed(shelf.backups()) if backup.is_part_of(store))
            errand = Errand(shelf.folder)
            return Status(within, fixed, next(own, None), errand.is_under_way(), errand.failure())
    except Refused as refusal:
        trouble = plain(f"The backups are out of reach. {refusal.worded(advice=False)}")
        return Status(within, fixed, trouble=trouble)


def before_play(store: Store, warn: making.Warn) -> None:
    """Say now what would otherwise cost the evening that is about to be played."""
    now = status(store)
    if now.trouble:
        warn(now.trouble)
    if now.folder is None:
        return
    with suppress(Refused, OSError):  # The session has begun, whatever cannot be looked at.
        try:
            if (last := store.head()[0]) <= READ_BEFORE_PLAY:
                soundness.check(store, last)
        except Corrupt as damage:
            warn(plain(f"What you play now cannot be backed up. {making.cause_of(damage)}"))
        making.warn_if_set_back(store, Shelf.of(store, now.folder), warn)
