"""`python dying.py LEDGER STATEMENT` opens a ledger, and is killed as it comes to that SQL."""

import os
import signal
import sys

from sqlalchemy import Engine, event

from ledger.store.opening import open_store

location, fatal = sys.argv[1:]


@event.listens_for(Engine, "before_cursor_execute")
def watch(connection, cursor, statement, *_):
    if statement == "BEGIN IMMEDIATE":
        cursor.execute("PRAGMA cache_size = 1")  # Changes reach the file, as a large ledger's do.
    # The backup of a PostgreSQL ledger is written with the same statements.
    if statement.startswith(fatal) and (connection.dialect.name == "sqlite") != ("://" in location):
        os.kill(os.getpid(), signal.SIGKILL)


open_store(location)
