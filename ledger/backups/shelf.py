"""One campaign's backups. Each file's name says what it holds, so no list of them can go stale."""

import re
import shutil
import time
from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path

from ledger import files
from ledger.errors import Damaged, StoreFailed
from ledger.events import CampaignStarted
from ledger.proof import chain
from ledger.store.database import Database, is_url
from ledger.store.rows import Store

RECENT = 8
"""So many of the newest are all kept."""
_DAY = 24 * 60 * 60
_TIME = "%Y-%m-%dT%H.%M.%SZ"
_NAME = re.compile(
    r"(?P<serial>[0-9]+)_(?P<made>.+)_entry-(?P<n>[0-9]{1,15})"
    r"_(?P<hash>[0-9a-f]{12})_(?P<origin>[0-9a-f]{8})\.db"
)


def origin_of(location: str) -> str:
    """It stands for where a ledger is, which is all that is known of one that will not open."""
    if is_url(location):
        place = re.sub("password=[^&]*", "", location.rpartition("@")[2]).encode()
    else:
        place = bytes(files.named(location).resolve())
    return sha256(place).hexdigest()[:8]


def _short(hash: bytes) -> str:
    return hash.hex()[:12]


@dataclass(frozen=True)
class Backup:
    folder: Path
    serial: int
    """Its place among the campaign's backups. Unlike a clock, this never goes back."""
    made: datetime
    n: int
    """Its last entry."""
    hash: str
    """The start of that entry's hash."""
    origin: str

    @classmethod
    def at(cls, path: Path) -> "Backup | None":
        """None for any name but those that are given here."""
        if (name := _NAME.fullmatch(path.name)) is None:
            return None
        try:
            made = datetime.strptime(name["made"], _TIME).replace(tzinfo=UTC)
        except ValueError:
            return None
        found = cls(
            path.parent, int(name["serial"]), made, int(name["n"]), name["hash"], name["origin"]
        )
        return found if found.path == path else None

    @property
    def path(self) -> Path:
        return self.folder / (
            f"{self.serial:04}_{self.made:{_TIME}}_entry-{self.n}_{self.hash}_{self.origin}.db"
        )

    @property
    def when(self) -> str:
        return f"{self.made.astimezone():%A %Y-%m-%d at %H:%M}"

    def is_part_of(self, store: Store) -> bool:
        """One hash vouches for all the entries before it."""
        return [_short(row.hash) for row in store.unchecked().numbered([self.n])] == [self.hash]

    def is_as_written(self) -> bool:
        """Not if someone has played on in it, or put another file in its place."""
        with suppress(StoreFailed), closing(Database(str(self.path))) as database:
            store = Store(database)
            return store.head()[0] == self.n and self.is_part_of(store)
        return False


def among(paths: Iterable[Path]) -> list[Backup]:
    return [backup for path in paths if (backup := Backup.at(path)) and not path.is_symlink()]


@dataclass(frozen=True)
class Shelf:
    folder: Path

    @classmethod
    def of(cls, store: Store, within: Path) -> "Shelf":
        """The first entry's hash tells two campaigns of one name apart."""
        for first in store.numbered([1]):
            if isinstance(start := chain.entry_of(first).event, CampaignStarted):
                words = "-".join(re.findall(r"\w+", start.name))[:40]
                return cls(within / f"{words}-{_short(first.hash)}".lstrip("-"))
        raise Damaged(1, "it does not start a campaign")

    def backups(self) -> list[Backup]:
        """Oldest first."""
        return sorted(among(self.folder.glob("*.db")), key=lambda backup: backup.serial)

    def next_for(self, store: Store) -> Backup:
        serial = max((backup.serial for backup in self.backups()), default=0) + 1
        n, hash = store.end()
        now = datetime.now(UTC).replace(microsecond=0)
        return Backup(self.folder, serial, now, n, _short(hash), origin_of(store.database.location))

    def thin(self, newest: Backup, store: Store) -> None:
        """A backup goes only if the `newest`, which `store` reads, holds every entry of it."""
        for backup in self.backups():
            spare = not is_kept(backup.serial, newest.serial) and backup.is_part_of(store)
            if spare and backup.is_as_written():
                backup.path.unlink(missing_ok=True)
        for draft in self.folder.glob(f"{files.UNFINISHED}{'[0-9a-f]' * 12}"):
            if time.time() - draft.stat().st_mtime > _DAY:  # A power cut has left it.
                shutil.rmtree(draft, ignore_errors=True)


def is_kept(serial: int, newest: int) -> bool:
    """Of the 8 before the recent ones every second, of the 16 before those every fourth..."""
    age = max(newest - serial, 0)
    every = 1 << (age // RECENT).bit_length()
    return (serial - 1) % every == 0
