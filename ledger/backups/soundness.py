"""Whether a ledger is whole. Not the audit: a roll that it would question is history too."""

from sqlalchemy import text

from ledger.errors import Corrupt, Damaged
from ledger.events import Sealed
from ledger.proof import chain
from ledger.reading.history import pages
from ledger.store.database import Database
from ledger.store.rows import Store


def check_the_file(database: Database) -> None:
    if database.path and database.query(text("PRAGMA integrity_check(1)")) != [("ok",)]:
        raise Corrupt("{name} is corrupt.", "Keep it, and go on from a backup.", name=database.name)


def check(store: Store, last: int) -> None:
    check_the_file(store.database)
    check_the_entries(store, last)


def check_the_entries(store: Store, last: int) -> None:
    for page in pages(store, 1, last):  # Reading checks the chain and the seals.
        for entry in map(chain.entry_of, page):
            if isinstance(entry.event, Sealed):
                raise Damaged(entry.n, "its secret is missing")
