"""No test can cut the power, so this one asks SQLite what it would do about it."""

import sqlite3

EXTRA = 3


def test_a_commit_waits_for_the_disk_and_for_the_journals_removal(a5e, new_table, monkeypatch):
    connections, connect = [], sqlite3.connect

    def watched(*arguments, **options):
        connections.append(connect(*arguments, **options))
        return connections[-1]

    monkeypatch.setattr(sqlite3, "connect", watched)
    new_table(a5e.db)("note 'Worth keeping.'")
    assert {it.execute("PRAGMA synchronous").fetchone()[0] for it in connections} == {EXTRA}
