"""Making a backup: copy, read back, verify, and only then give it its name."""

import errno
import os
import shutil
import threading
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from ledger import files, processes
from ledger.backups import folder, soundness
from ledger.backups.errand import Errand
from ledger.backups.shelf import Backup, Shelf, origin_of
from ledger.errors import HOW_TO_GO_ON, Corrupt, Refused
from ledger.store.database import Database
from ledger.store.opening import copy_entries, filled
from ledger.store.rows import Store
from ledger.words import plain

AT_ONCE = 10_000
"""A ledger with more entries is backed up by another process, since the GM would feel the wait."""
_BYTES_TO_AN_ENTRY = 400

Warn = Callable[[str], None]


def by_itself(store: Store, warn: Warn, *, upgrading: bool = False) -> Path | None:
    """What the GM asked for does not hang on it, so a failure is only a warning."""
    try:
        if folder.in_use() is not None and not store.history().incomplete:
            return back_up(store, warn, wait=upgrading, whole_file=upgrading)
    except Refused as refusal:
        warn(plain(f"No backup was made. {cause_of(refusal)}"))
    return None


def cause_of(failure: Refused) -> str:
    """A refusal's own advice is for a command that wrote nothing, and this one has."""
    cause = failure.worded(advice=False)
    return f"{cause} {HOW_TO_GO_ON}" if isinstance(failure, Corrupt) else cause


def back_up(store: Store, warn: Warn, *, wait: bool = False, whole_file: bool = False) -> Path:
    """Unless it is to `wait`, a long ledger's file is not there yet when this returns."""
    if (within := folder.ready()) is None:
        raise Refused("Backups are turned off, by {variable}.", variable=folder.VARIABLE)
    shelf = Shelf.of(store, within)
    with files.os_errors("write to", within):
        shelf.folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # A backup holds every secret.
        backup = shelf.next_for(store)
        warn_if_set_back(store, shelf, warn)
        if wait or backup.n <= AT_ONCE:
            write(store, backup, whole_file)
            thin(backup, warn)
        else:
            _hand_over(store, backup, warn)
    return backup.path


def warn_if_set_back(store: Store, shelf: Shelf, warn: Warn) -> None:
    """A synced folder can put an old copy of the ledger back."""
    origin = origin_of(store.database.location)
    before = [backup for backup in shelf.backups() if backup.origin == origin]
    if before and not before[-1].is_part_of(store):
        warning = (
            f"An earlier backup has entries that this ledger lacks, up to #{before[-1].n}. "
            f"If you did not mean to go back, restore it. It is kept: {before[-1].path}"
        )
        warn(plain(warning))


def write(store: Store, backup: Backup, whole_file: bool = False) -> None:
    """With `whole_file`, a SQLite ledger keeps the schema that it has."""
    name = str(backup.path)
    with files.whole(backup.path) as draft:
        if whole_file and store.database.path:
            store.database.copy_to(draft)
        else:
            with filled(draft, name) as copy:
                copy_entries(store, backup.n, copy)
        with closing(Database(str(draft), name)) as database:
            _verify(Store(database), backup, store)


def thin(newest: Backup, warn: Warn) -> None:
    try:
        with files.os_errors("tidy", newest.folder), closing(Database(str(newest.path))) as copy:
            Errand(newest.folder).forget()
            Shelf(newest.folder).thin(newest, Store(copy))
    except Refused as refusal:
        warn(plain(f"The older backups were not thinned out. {refusal.worded(advice=False)}"))


def _verify(copy: Store, backup: Backup, original: Store) -> None:
    try:
        soundness.check(copy, backup.n)
    except Corrupt:
        soundness.check(original, backup.n)  # Or else the fault is the backup drive's.
        raise Refused("The copy was damaged when it was read back.") from None
    if copy.head()[0] != backup.n or not backup.is_part_of(copy):
        raise Refused("The copy did not end as the ledger did when it was read back.")


def _hand_over(store: Store, backup: Backup, warn: Warn) -> None:
    """To a process that outlives this one, and its terminal."""
    if shutil.disk_usage(backup.folder).free < backup.n * _BYTES_TO_AN_ENTRY:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    errand = Errand(backup.folder)
    if failure := errand.failure():
        warn(failure)
    errand.begin()
    orders = store.database.location, str(backup.path)
    process = processes.start("ledger.backups", orders, outlives=True)
    threading.Thread(target=process.wait, daemon=True).start()
