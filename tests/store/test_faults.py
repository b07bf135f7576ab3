import os
import random
import shutil
import signal
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

import ledger
from ledger.commands.voids import last_deed
from ledger.errors import StoreFailed
from tests import random_play
from tests.audit.forgery import Forgery
from tests.store import writers
from tests.store.test_contract import sql
from tests.table import CAMPAIGN, FUZZ_RUNS, seeds

LONG_NOTE = f"note {'x' * 9000}"
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and permissions")


def test_a_full_disk_loses_nothing_and_play_goes_on_once_there_is_room(a5e):
    sql(a5e, "PRAGMA max_page_count = 1")
    assert "disk is full" in a5e.refuses(LONG_NOTE)
    sql(a5e, "PRAGMA max_page_count = 100000")
    assert a5e(LONG_NOTE)["id"] == 5
    assert a5e("verify")["ok"]


@posix
@pytest.mark.parametrize(
    "line", [LONG_NOTE, "export -o log.html", "backup copy.db"], ids=["note", "export", "backup"]
)
def test_a_disk_that_fails_part_way_through_a_write_leaves_no_trace(a5e, line):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

    before = a5e("receipt")
    done = a5e.process(*line.split(), preexec_fn=limit)
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert ("table0.db" if line == LONG_NOTE else line.split()[-1]) in done.stderr
    assert a5e("receipt") == before and a5e("verify")["ok"]
    assert [path.name for path in Path().iterdir() if "table0" not in path.name] == []


@posix
def test_a_read_only_file_can_be_read_but_says_why_it_cannot_be_written(a5e, new_table):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        path = Path(shutil.copy(a5e.db, folder))
        path.chmod(0o444)
        table, user = new_table(path), os.geteuid()
        os.seteuid(user or 65534)  # Permissions do not bind root.
        try:
            assert "read-only" in table.refuses("note hello")
        finally:
            os.seteuid(user)


@posix
@pytest.mark.parametrize("put", [os.replace, shutil.copy])
def test_an_open_shell_goes_on_with_the_file_that_replaces_its_own(a5e, new_table, put):
    a5e.play("backup one.db\nnote lost\nbackup two.db\nnote lost")
    for backup, entries in (("two.db", 5), ("one.db", 4)):
        put(backup, a5e.db)
        assert len(a5e("log")) == entries
    assert a5e("note kept")["id"] == 5
    assert new_table(a5e.db)("receipt") == a5e("receipt")


@posix
def test_an_open_shell_refuses_a_replacement_from_another_version(a5e):
    a5e("backup newer.db")
    with closing(sqlite3.connect("newer.db", isolation_level=None)) as raw:
        raw.execute("UPDATE alembic_version SET version_num = 'ffff'")
    Path("newer.db").replace(a5e.db)
    for line in ("note hello", "log"):
        assert a5e.run(line)[0] == 1 and "another version" in a5e.said


def test_a_commit_reaches_the_drive_on_macos_too(a5e):
    assert sql(a5e, "PRAGMA fullfsync") == [(1,)]


@posix
def test_sigterm_leaves_no_unfinished_file():
    os.mkfifo("archive")
    process = subprocess.Popen([*CAMPAIGN, "restore", "archive"], stderr=subprocess.PIPE)
    with Path("archive").open("w"):
        assert list(Path().glob(".unfinished-*"))
        process.terminate()
        assert (process.communicate(timeout=20)[1], process.returncode) == (b"", 143)
    assert [path.name for path in Path().iterdir()] == ["archive"]


@pytest.mark.parametrize(
    "line", ["invite Mira --address \udcff", "--json backup \udcff", "--db \udcff init X"]
)
def test_an_argument_that_is_not_text_is_refused_before_anything_is_done(a5e, line):
    assert "not valid Unicode" in a5e.refuses(line)
    assert sql(a5e, "SELECT * FROM invites") == [] and len(list(Path().iterdir())) == 1


@posix
@pytest.mark.parametrize("name", ["CAMPAIGN_ADDRESS", "CAMPAIGN_GM", "CAMPAIGN_DB"])
def test_a_variable_that_is_not_text_is_named(a5e, monkeypatch, name):
    monkeypatch.setenv(name, "\udcff")
    assert a5e.run("invite Mira")[0] == 1 and f"{name} is not valid" in a5e.said


def changed(table, old, new):
    data = Path(table.db).read_bytes()
    assert old in data
    Path("damaged.db").write_bytes(data.replace(old, new))
    return "damaged.db"


@pytest.mark.parametrize(
    ("who", "n", "old", "new"),
    [
        ("Mira", 2, b'"dex","value":16', b'"dex","value":18'),
        ("Ogre", 4, b'"str","value":19', b'"str","value":18'),
        ("Mira", 2, b'Z","cmd":2,', b'x","cmd":2,'),
    ],
)
def test_a_changed_byte_is_never_played_on_or_backed_up(a5e, new_table, who, n, old, new):
    table = new_table(changed(a5e, old, new))
    for line in (f"check {who} dex", f"character show {who}", "log", "backup copy.db"):
        assert table.run(line)[0] == 1
        assert f"Entry {n} is damaged" in table.said
    assert {path.name for path in Path().iterdir()} == {"table0.db", "damaged.db"}
    status, report = table.run("verify")
    assert status == 1 and f"#{n}: " in report


def test_a_damaged_ledger_is_still_backed_up_and_migrated(a5e, new_table):
    sql(a5e, "UPDATE alembic_version SET version_num = '0002'")
    table = new_table(changed(a5e, b'"dex","value":16', b'"dex","value":18'))
    assert "#2: " in table.run("verify")[1]
    assert len(list(Path().glob("damaged.schema-0002.*.db"))) == 1


def test_a_schema_that_is_not_text_is_corruption(a5e, new_table):
    table = new_table(changed(a5e, b"CREATE TABLE", b"CREATE \xffABLE"))
    assert table.run("log")[0] == 1 and "corrupt" in table.said


def test_a_read_only_server_says_so(postgres, new_table):
    table = new_table(postgres())
    table("init Replica --rules a5e")
    sql(table, "SET default_transaction_read_only = on")
    assert "read-only" in table.refuses("note hello")


def test_a_lost_connection_is_a_plain_message_and_the_next_command_reconnects(postgres, new_table):
    table = new_table(postgres())
    table("init Remote --rules a5e")
    ((pid,),) = sql(table, "SELECT pg_backend_pid()")
    postgres.admin.execute("SELECT pg_terminate_backend(%s, 5000)", [pid])
    assert table.run("note lost")[0] == 1
    assert "dropped the connection" in table.said
    assert table("note kept")["id"] == 2


@pytest.mark.parametrize(
    "damage", [lambda data: data[:6000], lambda data: data[:4096] + bytes(40960)]
)
def test_a_truncated_or_corrupt_file_is_named_and_not_touched(a5e, new_table, damage):
    damaged = damage(Path(a5e.db).read_bytes())
    Path("damaged.db").write_bytes(damaged)
    table = new_table("damaged.db")
    for line in ("log", "note hello", "verify"):
        assert table.run(line)[0] == 1
        assert "cut short or corrupt" in table.said
    assert Path("damaged.db").read_bytes() == damaged


@pytest.mark.parametrize("ruin", ["x'ff00'", "replace(entry, 'note', 'nope')"])
def test_a_damaged_entry_is_named_and_the_history_before_it_can_be_saved(a5e, new_table, ruin):
    a5e.play("note --public One\nnote --public Two")
    receipt = a5e("receipt --at 4")
    with closing(sqlite3.connect(a5e.db, isolation_level=None)) as raw:
        raw.execute("DROP TRIGGER entries_no_update")
        raw.execute(f"UPDATE entries SET entry = {ruin} WHERE n = 5")

    for line in ("log", "export -o all.jsonl"):
        assert a5e.run(line)[0] == 1
        assert "Entry 5 is damaged" in a5e.said and "--at 4" in a5e.said
    assert "#5: " in a5e.run("verify")[1]
    assert len(a5e("log --at 4")) == 4
    a5e("export --at 4 --view gm -o saved.jsonl")
    assert new_table()("restore saved.jsonl")["receipt"] == receipt["receipt"]


@posix
def test_a_closed_pipe_loses_no_roll(either):
    reading, writing = os.pipe()
    os.close(reading)
    command = [*CAMPAIGN, "--db", either.db, "check", "Tor", "str"]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, text=True)
    os.close(writing)
    assert done.stderr == "The output was closed. The command is stored, as #5.\n"
    assert either("explain 5")["status"] == "decided"


@posix
def test_ctrl_c_is_a_plain_message_and_leaves_no_half_command(either):
    (process,) = writers.shells(either, 1)
    writers.send(process, ["check Tor str"] * 2000)
    first = process.stdout.readline()
    process.send_signal(signal.SIGINT)
    rest, said = process.stdout.read(), process.communicate()[1]
    assert process.returncode == 130 and "Interrupted" in said and "Traceback" not in said
    assert {it["id"] for it in writers.acknowledged(first + rest)} <= {
        it["id"] for it in either("log")
    }
    assert either("verify")["ok"]


def mangled(value, rng):
    """The same JSON, with one value somewhere in it changed or gone."""
    if isinstance(value, dict | list) and value and rng.random() < 0.9:
        copy = value.copy()
        where = rng.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
        copy[where] = mangled(copy[where], rng)
        if rng.random() < 0.15:
            del copy[where]
        return copy
    if type(value) is int:
        return rng.choice([0, -1, value - 1, value + 1, rng.randrange(90), 2**53, 10**6])
    return rng.choice(["", "roll", "contest", "waiting", "dice", "joint", "x", True, None, [], 7])


def fuzz_archives(table, rng, runs):
    """Returns how many of the damaged archives were caught. None may crash the reader."""
    honest, caught = Forgery(table).lines, 0
    forged = Forgery(table)
    for run in range(runs):
        forged.lines = [dict(line) for line in honest]
        n = rng.randint(1, len(honest))
        if isinstance(event := mangled(forged.event(n), rng), dict):
            forged.put(n, event)
        path = Path(forged.rechain().save())
        if run % 4 == 0:
            data = bytearray(path.read_bytes())
            data[rng.randrange(len(data))] = rng.randrange(256)
            path.write_bytes(data)
        try:
            caught += not ledger.verify_archive(path).ok
            ledger.Campaign.restore("fuzzed.db", path).close()
        except ledger.Refused:
            pass
        Path("fuzzed.db").unlink(missing_ok=True)
    return caught


@pytest.mark.parametrize("seed", seeds(1))
def test_the_archive_reader_survives_fuzzing(new_table, seed):
    table = new_table()
    random_play.play(table, seed, steps=30)
    assert fuzz_archives(table, random.Random(seed), FUZZ_RUNS) > FUZZ_RUNS / 2


def test_a_ledger_that_is_replaced_under_a_viewer_is_a_plain_message(a5e):
    shorter = shutil.copy(a5e.db, "shorter.db")
    a5e("check Tor str")
    history = a5e.campaign._history()
    Path(shorter).replace(a5e.db)
    with pytest.raises(StoreFailed, match="missing"):
        last_deed(history)
