"""Creating, opening and migrating a ledger."""

import errno
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import inspect, select, text

from ledger import files
from ledger.errors import Damaged, Field, Lost, Refused, Use
from ledger.proof.chain import check_format
from ledger.reading.history import pages, readable
from ledger.store.database import VERSION, Database, is_url
from ledger.store.rows import Store
from ledger.store.tables import entries, invites, openings, topics

REVISIONS = ("0001", "0002", "0003", "0004", "0005")
"""Listed here so that opening a ledger need not load alembic, which is slow to import."""
_TRIGGERS = text("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'")
_MIGRATING = threading.Lock()
"""alembic keeps its context in a global, and a server may make two backups at once."""


def open_store(location: str, before_upgrading: Callable[[Store], None] = lambda _: None) -> Store:
    store = open_as_it_is(location)
    database = store.database
    if database.revision == REVISIONS[-1]:
        return store
    if database.path and not _writable(database.path):
        with closing(database):
            return _upgraded_copy(database)
    try:
        before_upgrading(store)
        _upgrade(store)
    except BaseException:
        database.close()
        raise
    return store


def open_as_it_is(location: str) -> Store:
    """One of an older version is not upgraded, and only its entries may be read."""
    database = Database(location)
    try:
        if database.path and not database.path.is_file():
            raise Lost(
                "There is no ledger at {location}.",
                "Start one with {create} and {rules}, or say where yours is with {db} or "
                "CAMPAIGN_DB.", location=location, rules=Field("rules", "a5e"), db=Field("db"),
                create=Use("create"),
            )  # fmt: skip
        store, revision = Store(database), _revision(database)
        if revision is None:
            raise Lost(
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
    except BaseException:
        database.close()
        raise
    # Another process may upgrade an older one meanwhile, which is no reason to refuse it.
    database.revision = revision if revision == REVISIONS[-1] else None
    return store


@contextmanager
def new_store(location: str, *, replace: bool = False) -> Iterator[Store]:
    """An empty ledger, inside the transaction that makes it: if that fails, nothing is left.

    With `replace`, a file that has its name is set aside once it is made.
    """
    if is_url(location):
        with closing(Database(location)) as database, _made(database) as store:
            yield store
        return
    path = files.named(location).resolve() if replace else files.named(location)
    with files.whole(path, replace=replace) as draft:
        with filled(draft, location) as store:
            yield store
        if replace:
            _set_aside(path)


@contextmanager
def filled(draft: Path, name: str) -> Iterator[Store]:
    """An empty ledger in an empty file, which messages call by `name`."""
    with closing(Database(str(draft), name)) as database, _made(database) as store:
        # Nobody else has the file yet, and they would slow a restore by a tenth.
        triggers = database.query(_TRIGGERS)
        for trigger, _ in triggers:
            database.connection.exec_driver_sql(f"DROP TRIGGER {trigger}")
        yield store
        for _, making in triggers:
            database.connection.exec_driver_sql(making)


def _set_aside(path: Path) -> None:
    """Its journal goes with it, or SQLite would play that back into the file that follows."""
    if path.is_dir():
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
    aside = path.with_name(f"{path.stem}.replaced.{_moment()}{path.suffix}")
    for ending in ("", "-journal"):
        with suppress(FileNotFoundError):
            Path(f"{path}{ending}").rename(f"{aside}{ending}")


def _moment() -> str:
    return datetime.now(UTC).strftime("%Y%m%dT%H%M%S%f")


@contextmanager
def scratch_store() -> Iterator[Store]:
    """For an audit, which needs no guards or text index, and so need not wait for alembic."""
    with closing(Database("")) as database, database.transaction():
        entries.metadata.create_all(
            database.connection, [entries, openings, topics], checkfirst=False
        )
        yield Store(database)


def copy_whole(store: Store, path: Path) -> None:
    """Copy a ledger from either database to a new SQLite file, unless `store` finds damage."""
    last, _ = store.head()
    if not store.database.path:
        with new_store(str(path)) as copy:
            copy_entries(store, last, copy)
        return
    for _ in pages(store, 1, last):
        pass  # A damaged copy might take the place of the last good one.
    with files.whole(path) as draft:
        store.database.copy_to(draft)


def copy_entries(
    store: Store, last: int, copy: Store, advance: Callable[[int], None] = lambda _: None
) -> None:
    """With the links to the pages. It goes a page at a time, so that no writer waits for it."""
    for page in pages(store, 1, last):
        copy.append(page, readable(page))
        advance(len(page))
    if invites.name in _tables(store.database):
        copy.database.insert(invites, store.database.query(select(invites)))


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
    with _MIGRATING:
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


def _upgrade(store: Store) -> None:
    """The copy is the way back to the older version, so it is made even of a damaged ledger."""
    database = store.database
    beside = database.path or Path(database.name.rpartition("/")[2] or "campaign")
    name = f"{beside.stem}.schema-{_revision(database)}.{_moment()}.db"
    copy_whole(store.unchecked(), beside.with_name(name))
    with database.transaction(entries):
        migrate(database)
        store.rebuild(lambda _: None)  # What entries are indexed under goes with the version.
    database.revision = REVISIONS[-1]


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
