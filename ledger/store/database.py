"""One connection to SQLite or PostgreSQL, whose failures come out in plain words."""

import re
import sqlite3
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from copy import copy
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from sqlalchemy import (
    ClauseElement,
    Connection,
    NullPool,
    Table,
    TableClause,
    create_engine,
    make_url,
    text,
)
from sqlalchemy.exc import ArgumentError, DBAPIError

from ledger import files
from ledger.errors import Corrupt, Lost, Refused, StoreFailed, uses
from ledger.store.statements import bound

BUSY_SECONDS = 30
_ROWS_AT_ONCE = 100
VERSION = text("SELECT version_num FROM alembic_version")


class _Trouble(NamedTuple):
    reason: str
    advice: str = ""
    kind: type[StoreFailed] = StoreFailed


_FULL = _Trouble(
    "cannot grow, because the disk is full.", "Nothing was written. Free some space and try again."
)
_BUSY = _Trouble(f"has been busy for {BUSY_SECONDS} seconds.", "Nothing was written. Try again.")
_READ_ONLY = _Trouble(
    "is read-only, so nothing was written.",
    "Check its permissions; if it was moved or replaced just now (a synced folder can do that), "
    "give the command again.",
)
_CORRUPT = _Trouble(
    "is cut short or corrupt.", "Keep it, and go on from a backup or an archive.", Corrupt
)
_UNREACHED = _Trouble("cannot be reached ({detail}).", "Check the address and the server.")
_DROPPED = _Trouble("dropped the connection.", "See in {log} whether your last command was stored.")
# By SQLite's result codes and PostgreSQL's SQLSTATEs.
_TROUBLES = {
    "SQLITE_NOTADB": _Trouble(
        "is not a campaign ledger.", "Check its name; an archive is opened with {restore}.", Lost
    ),
    "SQLITE_FULL": _FULL,
    "SQLITE_BUSY": _BUSY,
    "SQLITE_READONLY": _READ_ONLY,
    "SQLITE_CORRUPT": _CORRUPT,
    "SQLITE_CANTOPEN": _Trouble(
        "cannot be opened.", "Check that it is there, and its folder's permissions.", Lost
    ),
    "SQLITE_IOERR": _Trouble(
        "cannot be read or written: the disk is full or failing.", "Check it, then {log}."
    ),
    "53100": _FULL,
    "55P03": _BUSY,
    "25006": _READ_ONLY,
    "42501": _READ_ONLY,
}
_WRITING = ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_FSYNC", "SQLITE_IOERR_TRUNCATE")


def is_url(location: str) -> bool:
    return "://" in location


class Database:
    def __init__(self, location: str, name: str | None = None) -> None:
        """An empty location is a scratch SQLite database that goes when it is closed."""
        self.path = None if is_url(location) else files.named(location)
        self.name = name or location or "A scratch file in the temporary folder"
        self.revision: str | None = None
        """Once it is set, a connection that finds another schema is refused."""
        self._file = self.path.resolve() if self.path and location else None
        self.location = str(self._file or location)
        """It leads to this database from any folder."""
        self._seen: tuple[int, ...] = ()
        self.generation = 0
        """It goes up with each new connection, as when anyone else has changed the file."""
        self.lock = threading.RLock()
        self._passwords: list[str] = []
        self._connection: Connection | None = None
        self._spare: Database | None = None
        self._writer: int | None = None
        options: dict[str, Any] = {"poolclass": NullPool, "isolation_level": "AUTOCOMMIT"}
        if self.path:
            # Not as_uri(), which makes a UNC path's server an authority, and SQLite refuses those.
            uri = f"file:{quote(bytes(self._file), safe='')}?mode=rw" if self._file else ""
            self._engine = create_engine("sqlite://", creator=lambda: _sqlite(uri), **options)
            return
        try:
            url = make_url(re.sub("^postgres(ql)?://", "postgresql+psycopg://", location))
            if url.drivername != "postgresql+psycopg" or "@" in f"{url.host}{url.database}":
                raise ValueError
            self._passwords = [url.password or "", *url.normalized_query.get("password", ())]
            self.name = f"postgresql://{url.host or ''}/{url.database or ''}"
            url = url.set(query={"connect_timeout": "10", **url.query})
            self._engine = create_engine(url, paramstyle="format", **options)
        except (ArgumentError, ValueError):
            # The address is not repeated, since it may hold a password.
            raise Refused(
                "That address is not of the form postgresql://USER:PASSWORD@HOST/DATABASE.",
                "Percent-encode any @ : or / in the password.",
            ) from None
        except ImportError:
            raise Refused(
                "PostgreSQL needs the postgres extra.",
                'Install the program again, with ".[postgres]" in place of ".".',
            ) from None

    @property
    def connection(self) -> Connection:
        if self._connection is None:
            self._connection = self._engine.connect()
            # This sends nothing. Without it alembic would commit in the middle of our transaction.
            self._connection.begin()
            if not self.path:
                self._connection.exec_driver_sql(f"SET lock_timeout = '{BUSY_SECONDS}s'")
        return self._connection

    def _stamp(self) -> tuple[int, ...]:
        """The time tells a file that was copied over this one, which SQLite's cache can miss."""
        try:
            stat = self._file and self._file.stat()
        except OSError:
            return ()  # Connecting will say what is wrong.
        return (stat.st_ino, stat.st_mtime_ns, stat.st_size) if stat else ()

    def _follow(self) -> None:
        """Go on with whichever file has the ledger's name now, such as a backup put back."""
        if self._writer is None and (stamp := self._stamp()) != self._seen:
            self._disconnect()
            if self.revision and self.connection.scalar(VERSION) != self.revision:
                raise StoreFailed(
                    "{name} was replaced by another version's ledger.",
                    "Start campaign again.",
                    name=self.name,
                )
            self._seen = stamp

    def close(self) -> None:
        if self._spare is not None:
            self._spare.close()
        self._disconnect()

    def _disconnect(self) -> None:
        self.generation += 1
        if self._connection is not None:
            connection, self._connection = self._connection, None
            with suppress(DBAPIError):
                connection.close()

    def _free(self) -> "Database":
        """This one, or while another thread writes or waits to, a second connection to read on."""
        if self._writer in (None, threading.get_ident()):
            return self
        if self._spare is None:
            spare = copy(self)
            spare.lock, spare._connection, spare._writer = threading.RLock(), None, None
            self._spare = spare
        return self._spare

    @contextmanager
    def explained(self) -> Iterator[None]:
        with self.lock:
            try:
                self._follow()
                yield
            except (DBAPIError, sqlite3.Error) as error:
                raise self._failure(error) from None
            except UnicodeDecodeError:  # SQLite's message quotes the damaged schema.
                raise self._told(_CORRUPT) from None
            finally:
                # A lost connection does this, and so does Ctrl-C. The next command gets a new one.
                if self._connection is not None and self._connection.invalidated:
                    self.close()

    def query(
        self, statement: ClauseElement, values: Mapping[str, object] | None = None
    ) -> list[Any]:
        """The driver's own tuples: no column needs converting, and wrapping slows a replay."""
        sql, ordered = bound(statement, self._engine.dialect, values or {})
        while not (free := self._free()).lock.acquire(timeout=0.01):
            pass  # Whoever holds it may since have begun to write.
        try:
            with free.explained():
                return _run(free.connection, sql, ordered)
        finally:
            free.lock.release()

    def insert(self, table: TableClause, rows: Sequence[tuple[object, ...]]) -> None:
        """Inside a transaction. Many rows to a statement go in faster than one to each."""
        marks = f"({', '.join(['?' if self.path else '%s'] * len(table.columns))})"
        into = f"{table.name} ({', '.join(table.columns.keys())})"
        for first in range(0, len(rows), _ROWS_AT_ONCE):
            some = rows[first : first + _ROWS_AT_ONCE]
            sql = f"INSERT INTO {into} VALUES {', '.join([marks] * len(some))}"
            with self.explained():
                _run(self.connection, sql, tuple(chain.from_iterable(some)))

    @contextmanager
    def transaction(self, locking: Table | None = None) -> Iterator[None]:
        """All or nothing, with the write lock taken before anything is read."""
        if self._writer == threading.get_ident():  # It is part of one that is under way.
            yield
            return
        with self.explained():
            connection, self._writer = self.connection, threading.get_ident()
            try:
                _run(connection, self._beginning(locking))
                yield
                _run(connection, "COMMIT")
                if (stamp := self._stamp())[:1] == self._seen[:1]:
                    self._seen = stamp  # Its own write is no reason to connect again.
            except BaseException:
                if not (connection.invalidated or connection.closed):
                    # The database may have rolled back by itself.
                    with suppress(DBAPIError, sqlite3.Error):
                        _run(connection, "ROLLBACK")
                raise
            finally:
                self._writer = None

    def _beginning(self, locking: Table | None) -> str:
        if self.path:
            return "BEGIN IMMEDIATE"
        return "BEGIN" if locking is None else f"BEGIN; LOCK TABLE {locking} IN EXCLUSIVE MODE"

    def copy_to(self, path: Path) -> None:
        """SQLite's own backup, which is whole even while another process writes."""
        with self.explained(), closing(sqlite3.connect(path)) as target:
            source = self.connection.connection.driver_connection
            assert isinstance(source, sqlite3.Connection)
            try:
                source.backup(target)
            except sqlite3.Error as error:
                if error.sqlite_errorname in _WRITING:  # The ledger is only being read.
                    raise OSError("its disk is full or failing") from None
                raise

    def _failure(self, error: DBAPIError | sqlite3.Error) -> StoreFailed:
        cause = error.orig if isinstance(error, DBAPIError) else error
        code = getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", None) or ""
        detail = " ".join(str(cause).split())
        for password in filter(None, self._passwords):
            detail = detail.replace(password, "***")
        trouble = _TROUBLES.get("_".join(code.split("_")[:2]), _Trouble("cannot be used: {detail}"))
        if self._connection is None and not self.path:
            trouble = _UNREACHED
        elif self._connection is not None and self._connection.invalidated:
            trouble = _DROPPED
        return self._told(trouble, detail)

    def _told(self, trouble: _Trouble, detail: str = "") -> StoreFailed:
        facts = {"name": self.name, "detail": detail, **uses("log", "restore")}
        return trouble.kind("{name} " + trouble.reason, trouble.advice, **facts)


def _run(connection: Connection, sql: str, values: tuple[object, ...] = ()) -> list[Any]:
    """Straight to the driver, since SQLAlchemy's steps take longer than most statements."""
    driver: Any = connection.connection.driver_connection
    if isinstance(driver, sqlite3.Connection):
        return driver.execute(sql, values).fetchall()
    try:
        cursor = driver.execute(sql, values)
        return cursor.fetchall() if cursor.rownumber is not None else []
    except BaseException as error:
        # After Ctrl-C, an answer may still be on its way.
        if driver.closed or not isinstance(error, Exception):
            connection.invalidate()
        if isinstance(error, driver.Error):
            raise DBAPIError(sql, None, error) from None
        raise


def _sqlite(uri: str) -> sqlite3.Connection:
    connection = sqlite3.connect(uri, timeout=BUSY_SECONDS, uri=True, check_same_thread=False)
    # People copy and sync this file. With a rollback journal, unlike a WAL, an idle one is whole.
    connection.execute("PRAGMA synchronous = EXTRA")
    # On macOS a plain fsync stops at the drive's cache.
    connection.execute("PRAGMA fullfsync = ON")
    # A topic's entries lie on a page each, and in a large ledger overflow the default of 2 MB.
    connection.execute("PRAGMA cache_size = -16000")
    return connection
