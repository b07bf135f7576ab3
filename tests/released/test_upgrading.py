"""A ledger as 1.0 or 2.0 left it, in each database, is opened by this version."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import text

from ledger.store.database import Database, is_url
from ledger.store.opening import REVISIONS, migrate
from ledger.store.tables import entries
from tests.released.test_promises import HERE, check_and_play_on

FORMAT_1, FORMAT_2 = HERE / "format1-a5e.db", HERE / "format2-fights.db"
SCHEMAS = {FORMAT_1: "0002", FORMAT_2: "0003"}
each_format = pytest.mark.parametrize("stored", SCHEMAS, ids=lambda path: path.stem)
TABLES = ("entries", "openings", "topics", "invites", "alembic_version")


def contents(location):
    """Read without migrating."""
    with closing(Database(str(location))) as database:
        return {it: sorted(database.query(text(f"SELECT * FROM {it}"))) for it in TABLES}


@pytest.fixture
def old(empty, stored):
    """With one player's link, which no archive would carry over."""
    with closing(Database(empty.db)) as database:
        if not is_url(empty.db):
            shutil.copy(stored, empty.db)
        with database.transaction(), closing(sqlite3.connect(shutil.copy(stored, "."))) as source:
            if is_url(empty.db):
                migrate(database, SCHEMAS[stored])
                for name in ("entries", "openings", "topics"):
                    rows = source.execute(f"SELECT * FROM {name}").fetchall()
                    database.insert(entries.metadata.tables[name], rows)
            database.insert(entries.metadata.tables["invites"], [(b"hash", 2)])
    return empty


def check_upgraded(table, stored, before):
    table("receipt")
    after = contents(table.db)
    assert after["alembic_version"] == [(REVISIONS[-1],)]
    for name in ("entries", "openings", "invites"):
        assert after[name] == before[name]
    check_and_play_on(table, stored)


@each_format
def test_the_first_opening_makes_one_backup_and_keeps_every_row(old, stored):
    before = contents(old.db)
    check_upgraded(old, stored, before)
    (backup,) = map(contents, Path().glob(f"*.schema-{SCHEMAS[stored]}.*.db"))
    assert (backup["entries"], backup["openings"]) == (before["entries"], before["openings"])
    if not is_url(old.db):
        assert backup == before


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
@pytest.mark.parametrize(
    ("stored", "fatal"),
    [(FORMAT_1, "INSERT INTO topics"), (FORMAT_1, "COMMIT"), (FORMAT_2, "COMMIT")],
    ids=lambda it: getattr(it, "stem", it),
)
def test_a_killed_migration_loses_nothing_and_the_next_opening_completes_it(old, stored, fatal):
    before = contents(old.db)
    killed = subprocess.run([sys.executable, HERE / "dying.py", old.db, fatal], timeout=120)
    assert killed.returncode == -signal.SIGKILL
    if is_url(old.db):
        assert contents(old.db) == before
    else:  # A copy, so that it is the next opening that finds the journal.
        for suffix in ("", "-journal"):
            shutil.copy(old.db + suffix, f"wreck.db{suffix}")
        assert contents("wreck.db") == before
    check_upgraded(old, stored, before)


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
@pytest.mark.parametrize(("file_mode", "folder_mode"), [(0o444, 0o777), (0o666, 0o555)])
def test_a_read_only_ledger_is_read_and_left_as_it_is(new_table, file_mode, folder_mode):
    writable = new_table(shutil.copy(FORMAT_1, "."))
    expected = {line: writable(line) for line in ("log", "retries", "receipt", "verify")}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(shutil.copy(FORMAT_1, folder))
        path.chmod(file_mode)
        path.parent.chmod(folder_mode)
        table, user = new_table(path), os.geteuid()
        os.seteuid(user or 65534)  # Permissions do not bind root.
        try:
            assert {line: table(line) for line in expected} == expected
            assert f"{path} is read-only" in table.refuses("note hello")
        finally:
            os.seteuid(user)
        assert list(path.parent.iterdir()) == [path]
        assert path.read_bytes() == FORMAT_1.read_bytes()
