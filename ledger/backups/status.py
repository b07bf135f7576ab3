"""How a campaign's backups stand, for the GM to see."""

from dataclasses import dataclass
from pathlib import Path

from ledger import files
from ledger.backups import folder
from ledger.backups.errand import Errand
from ledger.backups.shelf import Backup, Shelf
from ledger.errors import Refused
from ledger.store.rows import Store
from ledger.words import plain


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
        return not self.fixed and self.folder != folder.usual()


def status(store: Store) -> Status:
    within, fixed = None, folder.is_fixed()
    try:
        if (within := folder.in_use()) is None:
            return Status(None, fixed)
        shelf = Shelf.of(store, within)
        with files.os_errors("read", within):
            own = (backup for backup in reversed(shelf.backups()) if backup.is_part_of(store))
            errand = Errand(shelf.folder)
            return Status(within, fixed, next(own, None), errand.is_under_way(), errand.failure())
    except Refused as refusal:
        trouble = plain(f"The backups are out of reach. {refusal.worded(advice=False)}")
        return Status(within, fixed, trouble=trouble)
