"""`python dying.py LEDGER STATEMENT` opens a ledger, and is killed as it comes to that SQL."""

import os
import signal
import sqlite3
import sys

import psycopg
from sqlalchemy import Engine, event

from ledger.store.opening import open_store

location, fatal = sys.argv[1:]


def watch(statement):
    if statement.startswith(fatal):
        os.kill(os.getpid(), signal.SIGKILL)


@event.listens_for(Engine, "connect")
def watch_sqlite(connection, _):
    # The backup of a PostgreSQL ledger is written to SQLite with the same statements.
    if isinstance(connection, sqlite3.Connection) and "://" not in location:
        connection.execute("PRAGMA cache_size = 1")  # Changes reach the file, as a large one's do.
        connection.set_trace_callback(watch)


class Watched(psycopg.Cursor):
    def execute(self, statement, *values, **how):
        watch(statement)
        return super().execute(statement, *values, **how)


@event.listens_for(Engine, "connect")
def watch_postgres(connection, _):
    if isinstance(connection, psycopg.Connection):
        connection.cursor_factory = Watched


open_store(location)
