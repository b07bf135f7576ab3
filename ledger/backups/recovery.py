"""Going on from a backup, when a ledger will not open."""

from contextlib import closing, suppress
from pathlib import Path

from ledger import files
from ledger.backups import folder
from ledger.backups.shelf import Backup, among, origin_of
from ledger.errors import BringBack, Corrupt, Damaged, Lost, Refused
from ledger.progress import Progress, counter
from ledger.store.database import is_url
from ledger.store.opening import copy_entries, new_store, open_as_it_is

_SQLITE = b"SQLite format 3\0"


def name_a_backup(lost: Lost, location: str) -> None:
    """Add to the refusal how to bring the ledger back, if there is a way."""
    with suppress(Refused, OSError):  # The first trouble is the one to tell.
        _advise(lost, location)


def _advise(lost: Lost, location: str) -> None:
    if (within := folder.in_use()) is None:
        return
    origin, backups = origin_of(location), among(within.glob("*/*.db"))
    if newest := _newest([backup for backup in backups if backup.origin == origin]):
        advice = "Its newest backup is of {made}. To bring that back, use {bring_back}."
    elif isinstance(lost, Corrupt) and (newest := _newest(backups)):
        advice = (
            "No backup was made from this very place. The newest of any campaign is of {made}. "
            "If it is this one's, bring it back with {bring_back}."
        )
    else:
        return
    # A server's address may hold a password, and its tables cannot be set aside.
    into = "restored.db" if is_url(location) else location
    way = BringBack("restore", str(newest.path), into)
    lost.advise(advice, made=newest.when, bring_back=way)


def _newest(backups: list[Backup]) -> Backup | None:
    in_order = sorted(backups, key=lambda backup: (backup.made, backup.serial), reverse=True)
    return next((backup for backup in in_order if backup.is_as_written()), None)


def is_a_ledger(path: Path) -> bool:
    """And not an archive, which may be a pipe that can be read only once."""
    with files.os_errors("read", path):
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return file.read(len(_SQLITE)) == _SQLITE


def restore(path: Path, location: str, progress: Progress | None, replace: bool) -> None:
    """The backup is only read, even if it is of an older version."""
    try:
        with new_store(location, replace=replace) as ledger:
            backup = open_as_it_is(str(path))
            with closing(backup.database):
                last, _ = backup.end()
                copy_entries(backup, last, ledger, counter(progress, last))
    except Damaged as damage:
        raise Refused(
            "{path} is damaged at entry {n}: {cause}.",
            "Nothing was restored. Try the backup before it.",
            path=path, n=damage.n, cause=damage.cause,
        ) from None  # fmt: skip
