"""Creating, opening and migrating a ledger."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import inspect

from ledger import files
from ledger.errors import Damaged, Field, Refused, Use
from ledger.proof.chain import check_format
from ledger.reading.history import pages, readable
from ledger.store.database import VERSION, Database, is_url
from ledger.store.rows import Store
from ledger.store.tables import entries, openings, topics

REVISIONS = ("0001", "0002", "0003", "0004", "0005")
"""Listed here so that opening a ledger need not load alembic, which is slow to import."""


def open_store(location: str) -> Store:
    database = Database(location)
    try:
        if database.path and not database.path.is_file():
            raise Refused(
                "There is no ledger at {location}.",
                "Start one with {create} and {rules}, or say where yours is with {db} or "
                "CAMPAIGN_DB.", location=location, rules=Field("rules", "a5e"), db=Field("db"),
                create=Use("create"),
            )  # fmt: skip
        store, revision = Store(database), _revision(database)
        if revision is None:
            raise Refused(
                "{name} is not a campaign ledger.",
                "Check {db}, or use {create}.",
                create=Use("create"),
                name=database.name,
                db=Field("db"),
            )
        if revision not in REVISIONS:
            raise Refused(
                "{name} was written by a newer version (schema {revision}).",
                "Upgrade campaign-ledger.",
                name=database.name,
                revision=revision,
            )
        with suppress(Damaged):  # `verify` must be able to open it.
            for first in store.numbered([1]):
                check_format(first)
        if revision != REVISIONS[-1]:
            if database.path and not _writable(database.path):
                with closing(database):
                    return _upgraded_copy(database)
            _upgrade(store, revision)
        database.revision = REVISIONS[-1]
    except BaseException:
        database.close()
        raise
    return store


@contextmanager
def new_store(location: str) -> Iterator[Store]:
    """An empty ledger, inside the transaction that makes it: if that fails, nothing is left."""
    if is_url(location):
        with closing(Database(location)) as database, _made(database) as store:
            yield store
        return
    with (
        files.whole(files.named(location)) as draft,
        closing(Database(str(draft), name=location)) as database,
        _made(database) as store,
    ):
        yield store


@contextmanager
def scratch_store() -> Iterator[Store]:
    """For an audit, which needs no guards or text index, and so need not wait for alembic."""
    with closing(Database("")) as database, database.transaction():
        entries.metadata.create_all(
            database.connection, [entries, openings, topics], checkfirst=False
        )
        yield Store(database)


def back_up(store: Store, path: Path) -> None:
    """Copy a ledger from either database to a new SQLite file, unless `store` finds damage."""
    checked = pages(store, 1, store.head()[0])
    if store.database.path:
        for _ in checked:
            pass  # A damaged copy might take the place of the last good one.
        with files.whole(path) as draft:
            store.database.copy_to(draft)
        return
    with new_store(str(path)) as copy:
        for page in checked:
            copy.append(page, readable(page))


def migrate(database: Database, revision: str = "head") -> None:
    """Inside a transaction."""
    from alembic import command
    from alembic.config import Config

    package = Path(__file__).parents[1]
    # They are inside the package in a wheel, and beside it in a checkout.
    folders = (package.parent / "migrations", package / "_migrations")
    folder = folders[folders[1].is_dir()]
    config = Config(attributes={"connection": database.connection})
    config.set_main_option("script_location", str(folder).replace("%", "%%"))
    command.upgrade(config, revision)


@contextmanager
def _made(database: Database) -> Iterator[Store]:
    with database.transaction():
        if not {"entries", "alembic_version"}.isdisjoint(_tables(database)):
            raise Refused(
                "{name} is already in use, and is left as it is.",
                "Choose an empty database or schema.",
                name=database.name,
            )
        migrate(database)
        yield Store(database)


def _tables(database: Database) -> list[str]:
    with database.explained():
        return inspect(database.connection).get_table_names()


def _revision(database: Database) -> str | None:
    if not {"entries", "openings", "alembic_version"} <= set(_tables(database)):
        return None
    return next((str(revision) for (revision,) in database.query(VERSION)), None)


def _upgrade(store: Store, revision: str) -> None:
    database = store.database
    beside = database.path or Path(database.name.rpartition("/")[2] or "campaign")
    moment = datetime.now(UTC).strftime("%Y%m%dT%H%M%S%f")
    back_up(store.unchecked(), beside.with_name(f"{beside.stem}.schema-{revision}.{moment}.db"))
    with database.transaction(entries):
        migrate(database)
        store.rebuild(lambda _: None)  # What entries are indexed under goes with the version.


def _writable(path: Path) -> bool:
    """The folder takes the journal and the backup."""
    effective = os.access in os.supports_effective_ids
    return all(os.access(place, os.W_OK, effective_ids=effective) for place in (path, path.parent))


def _upgraded_copy(database: Database) -> Store:
    """An older ledger that is read-only can still be read, from a scratch copy that is too."""
    scratch = Database("", name=database.name)
    scratch.path, store = database.path, Store(scratch)
    with database.explained():
        source, target = (
            held.connection.connection.driver_connection for held in (database, scratch)
        )
        assert source is not None
        source.backup(target)
    with scratch.transaction():
        migrate(scratch)
        store.rebuild(lambda _: None)
    scratch.connection.exec_driver_sql("PRAGMA query_only = ON")
    return store
