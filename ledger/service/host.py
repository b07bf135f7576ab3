"""All that a server may do: hand out viewers and seats, and give the GM's commands."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ledger.backups import folder, making, status
from ledger.errors import Unseen
from ledger.imports.results import SheetImport
from ledger.inputs import Command, ImportSheets
from ledger.reading.history import History
from ledger.reports.items import Item
from ledger.reports.updates import Update, since
from ledger.requests import View
from ledger.service import writing
from ledger.service.actors import Actor
from ledger.service.seat import Seat
from ledger.service.viewer import Viewer
from ledger.store import invites
from ledger.store.invites import THE_GM as THE_GM, digest as digest
from ledger.store.rows import Store


@dataclass(frozen=True)
class Host:
    _store: Store
    _gm: Actor

    def viewer(self, view: View, at: int | None = None) -> Viewer:
        viewer = Viewer(self._store, self._gm)
        return viewer.seen(view, at=at and min(at, viewer.head))

    def seat(self, token: str) -> Seat:
        holder = self.holders().get(digest(token), THE_GM)
        if holder <= THE_GM:
            raise Unseen("No such link.")
        return Seat(self._store, holder, digest(token))

    def give(self, command: Command, upto: int | None = None) -> Item:
        """With `upto`, it is refused if anything has been written since that entry."""
        return writing.give(self._store, self._gm, command, upto, hints=False)

    def import_sheets(self, command: ImportSheets) -> SheetImport:
        from ledger.service import importing  # Its parsers are slow to import.

        return importing.sheets(self._store, self._gm, command)

    def backups(self) -> status.Status:
        return status.status(self._store)

    def keep_backups_in(self, typed: str) -> None:
        folder.choose(typed)

    def back_up(self, warn: Callable[[str], None]) -> Path:
        return making.back_up(self._store, warn)

    def holders(self) -> dict[bytes, int]:
        """For the digest of each link's token, its character."""
        return invites.holders(self._store.database)

    def invite(self, character: int) -> str:
        return invites.issue(self._store.database, character)

    def head(self) -> tuple[int, bytes]:
        """The last entry's number and hash."""
        return self._store.head()

    def still_has(self, n: int, hash: bytes) -> bool:
        """If not, another copy of the ledger has been put in its place."""
        return [row.hash for row in self._store.unchecked().numbered([n])] == [hash]

    def updates(self, view: View, after: int, upto: int) -> Update:
        return since(History(self._store, upto, view), after)
