"""Ending a session leaves a backup, and nothing that goes wrong with it stops play."""

import os
import shutil
import sqlite3
import time
from contextlib import closing
from itertools import pairwise
from pathlib import Path

import pytest
from freezegun import freeze_time

from ledger import Campaign
from ledger.backups import folder, making, shelf
from ledger.store.database import Database
from tests.backups.conftest import EVENING, evenings, kept
from tests.released.test_promises import HERE
from tests.released.test_upgrading import contents
from tests.store.test_contract import sql
from tests.store.test_faults import posix


def tamper(db, statement):
    with closing(sqlite3.connect(db, isolation_level=None)) as raw:
        for (name,) in raw.execute(
            "SELECT name FROM sqlite_master WHERE type='trigger'"
        ).fetchall():
            raw.execute(f"DROP TRIGGER {name}")
        assert raw.execute(statement).rowcount


def test_a_backup_is_one_file_that_opens_as_the_ledger_was(either, new_table):
    either("invite Mira --address localhost")
    ended = either.play(EVENING)
    assert (kept(), ended["warnings"]) == ([Path(ended["backup"])], [])
    copy = new_table(ended["backup"])
    assert copy("log") == either("log")
    assert copy(f"verify --receipt {ended['receipt']}")["ok"]
    assert sql(copy, "SELECT * FROM invites") == sql(either, "SELECT * FROM invites") != []


@pytest.mark.parametrize(
    "end",
    [
        lambda table: table("session start"),
        lambda table: table("session end --view player"),
        lambda table: table.campaign.end_session(),
        lambda table: table.process("session", "end"),
        lambda table: table.process("shell", input="session end"),
    ],
)
def test_every_way_to_end_a_session_makes_one(a5e, new_table, end):
    a5e("session start")
    assert kept() == []
    end(a5e)
    (backup,) = kept()
    assert new_table(backup)("receipt") == a5e("receipt")


def test_one_can_be_asked_for_or_all_turned_off(a5e, monkeypatch):
    assert [a5e("backup")["file"]] == list(map(str, kept()))
    monkeypatch.setenv("CAMPAIGN_BACKUPS", "off")
    ended = a5e.play(EVENING)
    assert (ended["backup"], ended["warnings"], Path("off").exists()) == (None, [], False)
    assert "turned off" in a5e.refuses("backup")


def test_they_go_to_the_users_data_folder_but_the_demos_stay_with_it(a5e, home):
    a5e("demo")
    assert list(home.iterdir()) == [] and list(Path("campaign-demo/backups").glob("*/*.db"))
    (backup,) = evenings(a5e, 1)
    assert [it for it in home.rglob("*") if it.is_file()] == [backup]
    assert backup.parent.name.startswith("The-Sunken-Crown-")


def test_campaigns_of_one_name_keep_apart_and_no_name_leaves_the_folder(new_table):
    for name in ("../../x", "../../x", "'*?:<>|'", "龍" * 60, "CON"):
        table = new_table()
        table.play(f"init {name} --rules a5e\nsession start\nsession end")
    folders = {backup.parent for backup in kept()}
    assert len(folders) == 5
    assert {str(folder.parent) for folder in folders} == {os.environ["CAMPAIGN_BACKUPS"]}


@pytest.mark.parametrize("newest", [1, 8, 9, 25, 40, 41, 333, 4000])
def test_thinning_keeps_the_newest_and_the_first_and_leaves_no_long_gap(newest):
    left = []
    for serial in range(1, newest + 1):
        left = [it for it in (*left, serial) if shelf.is_kept(it, serial)]
    assert left == [it for it in range(1, newest + 1) if shelf.is_kept(it, newest)]
    assert left[0] == 1 and left[-8:] == list(range(1, newest + 1))[-8:]
    assert all(b - a <= max(1, (newest - a) / 3) for a, b in pairwise(left))
    assert len(left) <= (25 if newest <= 41 else 50)


def test_only_our_own_files_are_thinned_out(a5e, new_table):
    with freeze_time("2027-01-07"):  # Their order does not come from the clock.
        first, played_on, linked, *_ = made = evenings(a5e, 6)
        new_table(played_on)("note 'the GM went on in this very file'")
        shutil.move(linked, elsewhere := Path("elsewhere.db").absolute())
        linked.symlink_to(elsewhere)
        made[3].write_text("not a ledger any more")
        theirs = [first.with_name(name) for name in ("mine.db", f"{made[5].stem} (1).db", "x.txt")]
        for path in theirs:
            shutil.copy(made[5], path)
        stale, fresh = (first.with_name(f".unfinished-{digit * 12}") for digit in "01")
        for draft, age in ((stale, 2 * 86400), (fresh, 60)):
            draft.mkdir()
            os.utime(draft, (time.time() - age,) * 2)
        made += evenings(a5e, 34)
    assert {first, played_on, linked, made[3], *theirs, *made[-8:]} < set(kept())
    assert len(kept()) <= 25 and not made[5].exists()
    assert fresh.exists() and not stale.exists()


def test_a_shorter_or_another_history_takes_no_backup_away(a5e):
    a5e.desk.close()
    shutil.copy(a5e.db, "short.db")
    evenings(a5e, 3)
    before = {path: path.read_bytes() for path in kept()}
    Path("short.db").replace(a5e.db)
    for line in ("session start", "session end"):
        (warning,) = a5e(line)["warnings"]
        assert "entries that this ledger lacks" in warning and str(max(before)) in warning
    evenings(a5e, 12)
    assert a5e.said == "" and {path: path.read_bytes() for path in before} == before


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ("UPDATE entries SET entry = replace(entry, 'Rain', 'Snow') WHERE n = 5", "Entry 5"),
        ("DELETE FROM entries WHERE n = 5", "Entry 5"),
        ("UPDATE openings SET event = replace(event, 'Ogre', 'Ogee')", "Entry 4"),
        ("DELETE FROM openings WHERE n = 4", "secret is missing"),
    ],
)
def test_a_damaged_ledger_is_not_backed_up_and_the_session_still_ends(a5e, damage, cause):
    a5e.play("note Rain --public\nnote Sun --public")
    good = evenings(a5e, 2)
    tamper(a5e.db, damage)
    a5e("session start")
    assert "cannot be backed up" in a5e.said and cause in a5e.said
    ended = a5e("session end")
    assert (ended["kind"], ended["backup"], kept()) == ("session-end", None, good)
    assert "No backup was made" in a5e.said and cause in a5e.said and "verify" in a5e.said
    assert a5e.run("verify")[0] == 1 and f"restore {good[-1]} --replace" in a5e.said


def test_damage_to_any_page_of_the_file_is_told_before_an_evening_is_played(a5e, new_table):
    evenings(a5e, 3)
    a5e.desk.close()
    whole, played = Path(a5e.db).read_bytes(), 0
    for start in range(4096, len(whole), 4096):
        Path(a5e.db).write_bytes(whole[:start] + b"x" * 4096 + whole[start + 4096 :])
        table = new_table(a5e.db)
        played += table.run("session start")[0] == 0
        assert "backup" in table.said, start
        assert table.run("verify")[0] == 1 and "--replace" in table.said, start
        table.desk.close()
    assert played


def test_a_copy_that_reads_back_wrong_is_not_kept(a5e, monkeypatch):
    closed = Database.close

    def with_a_bit_flipped(database):
        closed(database)
        if database.path.name == "draft":
            database.path.write_bytes(database.path.read_bytes().replace(b"Mira", b"Mirc"))

    monkeypatch.setattr(Database, "close", with_a_bit_flipped)
    a5e.play(EVENING)
    assert a5e.said.startswith("No backup was made. The copy was damaged") and kept() == []


@posix
def test_a_folder_that_is_no_use_gives_a_warning_with_its_cause(a5e, monkeypatch):
    Path("file").touch()
    monkeypatch.setenv("CAMPAIGN_BACKUPS", "file/below")
    for line in ("session end", "session end --view player"):
        a5e("session start")
        assert a5e(line)["kind"] == "session-end"
        assert "No backup was made" in a5e.said and "Not a directory" in a5e.said


def test_a_chosen_folder_that_has_gone_is_not_made_again(a5e, home):
    (drive := Path("drive").absolute()).mkdir()
    folder.choose(str(drive))
    drive.rmdir()
    for line in ("session start", "session end"):
        a5e(line)
        assert "backup" in a5e.said and f"{drive} is not there" in a5e.said
    assert not drive.exists()


def test_a_full_folder_gives_a_warning_and_keeps_no_part(a5e, monkeypatch):
    connect = sqlite3.connect

    def with_little_room(name, **how):
        connection = connect(name, **how)
        if "draft" in name:
            connection.execute("PRAGMA max_page_count = 3")
        return connection

    good = evenings(a5e, 1)
    monkeypatch.setattr(sqlite3, "connect", with_little_room)
    assert a5e.play(EVENING)["kind"] == "session-end" and kept() == good
    assert "backup" in a5e.said and a5e.said.endswith("the disk is full.\n")


def eventually(is_so):
    deadline = time.monotonic() + 120
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_a_long_ledger_is_left_to_another_process_while_play_goes_on(
    either, new_table, monkeypatch
):
    monkeypatch.setattr(making, "AT_ONCE", 3)
    either("session start")
    assert "you need not wait" in either.text("session end")
    receipt = either("receipt")
    either.play("session start\ncheck Tor str")
    assert either.said == ""
    eventually(lambda: [it.suffix for it in kept()] == [".db"])
    assert new_table(kept()[0])("receipt") == receipt


def test_what_goes_wrong_in_that_process_is_told_when_play_goes_on(a5e, monkeypatch):
    monkeypatch.setattr(making, "AT_ONCE", 3)
    tamper(a5e.db, "DELETE FROM openings")
    a5e.play(EVENING)
    eventually(lambda: any(it.stat().st_size for it in kept() if it.name == ".errand"))
    a5e("session start")
    assert "The last backup failed" in a5e.said and "secret is missing" in a5e.said

    (errand,) = kept()
    errand.write_bytes(b"")
    os.utime(errand, (0, 0))
    a5e("undo")
    a5e("session start")
    assert "The last backup never finished" in a5e.said


def test_an_upgrade_is_backed_up_first_as_it_was(caplog):
    Campaign.open(shutil.copy(HERE / "format2-fights.db", "old.db")).close()
    (backup,) = kept()
    assert contents(backup) == contents(shutil.copy(HERE / "format2-fights.db", "again.db"))
    assert caplog.text == ""


def test_an_upgrade_goes_on_with_its_own_copy_if_the_folder_is_no_use(monkeypatch, caplog):
    monkeypatch.setenv("CAMPAIGN_BACKUPS", "old.db")
    with Campaign.open(shutil.copy(HERE / "format1-a5e.db", "old.db")) as campaign:
        assert campaign.verify().ok
    assert "No backup was made" in caplog.text and len(list(Path().glob("old.schema-*.db"))) == 1
