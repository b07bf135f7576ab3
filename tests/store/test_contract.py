"""What holds in SQLite and in PostgreSQL alike."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from sqlalchemy import text

from ledger.errors import StoreFailed
from ledger.reading.history import readable
from ledger.store import opening, rows
from ledger.store.database import Database
from tests import random_play
from tests.test_random_campaigns import answers

MIGRATIONS = str(Path(__file__).parents[2] / "migrations")


def sql(table, statement):
    return table.campaign._store.database.query(text(statement))


def assert_append_only(table):
    changes = ["UPDATE {} SET n = n + 100", "DELETE FROM {}"]
    if "://" in table.db:
        changes += [
            "TRUNCATE {}",
            "INSERT INTO {0} SELECT * FROM {0} ON CONFLICT (n) DO UPDATE SET n = 99",
        ]
    else:
        changes += ["INSERT OR REPLACE INTO {0} SELECT * FROM {0}"]
    for name in ("entries", "openings"):
        for change in changes:
            with pytest.raises(StoreFailed, match="append-only"):
                sql(table, change.format(name))


def test_entries_and_openings_can_only_be_appended(either):
    assert_append_only(either)
    assert either("verify")["ok"]


def test_a_campaign_moves_to_the_other_database_with_its_hashes_and_answers(empty, new_table):
    random_play.play(empty, 4)
    assert empty("verify")["ok"]
    empty.play("export -o gm.jsonl --view gm\nbackup copy.db")
    moved = new_table()
    moved("restore gm.jsonl")
    expected = dict(answers(empty, "gm"))
    assert dict(answers(moved, "gm")) == expected
    assert new_table("copy.db")("receipt") == moved("receipt") == empty("receipt")


def test_restore_keeps_exact_bytes_and_a_failed_one_leaves_nothing(a5e, empty):
    a5e.campaign.add_character("Zoë \0 🎲")
    a5e.campaign.note("\0 \\u0000 1.0 \u2028")
    a5e(f"check Zo dex --dc 30 --task '{'長' * 5000}'")
    archive = a5e.text("export -f jsonl --view gm")
    Path("gm.jsonl").write_text(archive[:-9], "utf-8")
    assert empty.run("restore gm.jsonl")[0] == 1
    Path("gm.jsonl").write_text(archive, "utf-8")
    empty("restore gm.jsonl")
    assert empty.text("export -f jsonl --view gm") == archive
    assert empty("retries") == a5e("retries")
    assert "already" in empty.refuses("init Again --rules a5e")


def test_verify_names_a_wrong_index_and_rebuild_mends_it(either):
    n = either("check Tor str --dc 30 --task gate")["id"]
    sql(either, f"DELETE FROM topics WHERE n = {n}")
    assert "#5: the topic index is wrong" in either.run("verify")[1]
    either("rebuild")
    assert either("verify")["ok"] and not either.may_retry("Tor", "gate")


def test_the_models_and_the_migrations_agree(either):
    config = Config(attributes={"connection": either.campaign._store.database.connection})
    config.set_main_option("script_location", MIGRATIONS)
    command.check(config)
    revisions = [it.revision for it in ScriptDirectory.from_config(config).walk_revisions()]
    assert tuple(reversed(revisions)) == opening.REVISIONS


def test_a_ledger_from_a_newer_version_is_refused(either):
    sql(either, "UPDATE alembic_version SET version_num = 'ffff'")
    either.desk.close()
    assert either.run("log")[0] == 1
    assert "newer version" in either.said


def test_only_init_and_restore_make_a_ledger(empty):
    assert empty.run("note hello")[0] == 1
    assert "init" in empty.said
    assert empty.run("init Oops --rules chess")[0] == 1
    assert list(Path().iterdir()) == []
    assert empty("init Right --rules a5e")["id"] == 1


@pytest.mark.parametrize("make", [lambda p: p.write_text("Dear diary" * 50), Path.touch, None])
def test_a_file_that_is_no_ledger_is_refused_and_left_alone(new_table, make):
    path = Path("other.db")
    if make:
        make(path)
    else:
        sqlite3.connect(path).execute("CREATE TABLE entries (x)").connection.close()
    before, table = path.read_bytes(), new_table(path)
    assert table.run("note hello")[0] == 1
    assert "not a campaign ledger" in table.said
    assert path.read_bytes() == before


@pytest.mark.parametrize("query", [rows.ON, rows.UNDER, rows.LATEST])
def test_reading_by_topic_never_walks_the_entries(a5e, query):
    values = {"topics": ["a"], "topic": "a", "low": "a", "high": "b", "upto": 9, "count": 3}
    statement = query.params(values).compile(
        a5e.campaign._store.database.connection, compile_kwargs={"literal_binds": True}
    )
    plan = " ".join(row[-1] for row in sql(a5e, f"EXPLAIN QUERY PLAN {statement}"))
    assert "SEARCH entries USING INTEGER PRIMARY KEY (rowid=?)" in plan
    assert "SEARCH topics USING PRIMARY KEY" in plan and "SCAN" not in plan


def test_an_idle_file_can_simply_be_copied(a5e, new_table):
    a5e("check Tor str")
    Path("copy.db").write_bytes(Path(a5e.db).read_bytes())
    assert new_table("copy.db")("receipt") == a5e("receipt")


def test_a_password_reaches_no_message(postgres, new_table):
    url = postgres()
    start, rest = re.match(r"(\w+://[^:@]*)[^@]*@(.*)", url).groups()
    for wrong in (
        f"{start}:hunter2@{rest}",
        f"{start}:hun@ter2@{rest}",
        f"{start}@{rest}&password=hunter2",
    ):
        table = new_table(wrong)
        for line in ("log", "init X --rules a5e"):
            assert table.run(line)[0] == 1
            assert "ter2" not in table.said
    for line in (f"'{start}:hunter2@{rest}'", f"verify '{start}:hunter2@{rest}'"):
        assert table.run(line)[0]
        assert "ter2" not in table.said


def test_an_older_schema_is_backed_up_and_migrated_with_its_bytes_untouched(a5e, empty, new_table):
    archive = a5e.text("export -f jsonl --view gm")
    stored = list(a5e.campaign._history().scan())
    if "://" not in empty.db:
        Path(empty.db).touch()
    with closing(Database(empty.db)) as old, old.transaction():
        opening.migrate(old, opening.REVISIONS[0])
        rows.Store(old).append(stored, readable(stored))

    assert empty.text("export -f jsonl --view gm") == archive
    assert sql(empty, "SELECT * FROM alembic_version") == [(opening.REVISIONS[-1],)]
    assert_append_only(empty)
    assert empty("invite Mira")["path"]
    (backup,) = Path().glob("*.schema-0001.*.db")
    assert new_table(backup).text("export -f jsonl --view gm") == archive
