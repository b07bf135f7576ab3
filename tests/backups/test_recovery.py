"""A ledger that will not open names its newest backup, and the command that brings it back."""

import re
import shutil
from pathlib import Path

import pytest

from ledger import Campaign, Refused
from ledger.backups import folder
from tests.backups.conftest import evenings, kept
from tests.backups.test_making import tamper
from tests.conftest import A5E
from tests.released.test_promises import HERE

RUINS = {
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:6000]),
    "overwritten": lambda path: path.write_bytes(b"something else" * 999),
    "emptied": lambda path: path.write_bytes(b""),
    "deleted": lambda path: path.unlink(),
    "changed": lambda path: path.write_bytes(path.read_bytes().replace(b"Mira", b"Mirc")),
}


def way_back(table):
    assert table.run("log")[0] == 1
    return re.search("`campaign (--db .* restore .*)`", table.said)[1]


@pytest.mark.parametrize("ruin", RUINS)
def test_the_command_that_is_named_brings_it_back_and_loses_nothing(new_table, ruin):
    table, other = new_table(path := Path("Tor's game $HOME.db")), new_table()
    for each in (table, other):
        each.play(A5E)
        evenings(each, 2)
    log = table("log")
    table.desk.close()
    RUINS[ruin](path)
    wreck = [path.read_bytes()] if path.exists() else []
    table(way_back(table))
    assert table("log") == log and table("verify")["ok"]
    assert [it.read_bytes() for it in Path().glob("*.replaced.*.db")] == wreck
    evenings(table, 1)
    assert table.said == ""


def test_a_backup_that_is_itself_lost_is_passed_over(a5e):
    older, newer = evenings(a5e, 2)
    a5e.desk.close()
    for path in (newer, Path(a5e.db)):
        RUINS["cut short"](path)
    with pytest.raises(Refused) as refused:
        Campaign.open(a5e.db)
    assert f"Campaign.restore({a5e.db!r}, {str(older)!r}, replace=True)" in str(refused.value)


def test_a_file_from_elsewhere_gets_a_backup_named_only_if_it_was_a_ledger(a5e, new_table):
    (backup,) = evenings(a5e, 1)
    for ruin, named in (("cut short", True), ("overwritten", False), ("deleted", False)):
        RUINS[ruin](moved := Path(shutil.copy(a5e.db, "moved.db")))
        table = new_table(moved)
        assert table.run("log")[0] == 1
        assert (str(backup) in table.said, "of any campaign" in table.said) == (named, named)


def test_no_guess_is_made_between_campaigns_and_a_folder_stands_for_its_newest(a5e, new_table):
    (other := new_table()).play(A5E)
    backup, _ = evenings(a5e, 2)[-1], evenings(other, 1)
    RUINS["cut short"](Path(shutil.copy(a5e.db, "moved.db")))
    moved, everyones = new_table("moved.db"), backup.parents[1]
    assert moved.run("log")[0] == 1
    assert f"find its folder in {everyones}" in moved.said and ".db --replace" not in moved.said
    assert moved.run(f"restore {everyones} --replace")[0] == 1
    assert "several campaigns" in moved.said and str(backup.parent) in moved.said
    assert moved.run("restore . --replace")[0] == 1 and "no backup in it" in moved.said
    moved(f"restore {backup.parent} --replace")
    assert moved("receipt") == a5e("receipt")


def test_a_backup_from_before_a_folder_was_chosen_is_still_found(a5e, home):
    (backup,) = evenings(a5e, 1)
    (drive := home / "drive").mkdir()
    folder.choose(str(drive))
    a5e.desk.close()
    RUINS["deleted"](Path(a5e.db))
    assert str(backup) in way_back(a5e) and not re.search("`init`|not there", a5e.said)
    drive.rmdir()
    assert str(backup) in way_back(a5e) and f"{drive} is not there" in a5e.said
    backup.unlink()
    assert a5e.run("log")[0] == 1 and f"{drive} is not there" in a5e.said


def test_another_campaign_that_had_the_files_name_is_named_too(a5e):
    (earlier,) = evenings(a5e, 1)
    a5e.desk.close()
    Path(a5e.db).unlink()
    a5e.play(A5E)
    *_, later = evenings(a5e, 2)
    a5e.desk.close()
    RUINS["cut short"](Path(a5e.db))
    assert str(later) in way_back(a5e) and f"backups in {earlier.parent}" in a5e.said


def test_a_longer_backup_is_named_beside_the_newest(a5e, new_table, caplog):
    a5e.desk.close()
    shutil.copy(a5e.db, "short.db")
    *_, longest = evenings(a5e, 3)
    Path("short.db").replace(a5e.db)
    (newest,) = evenings(a5e, 1)
    a5e.desk.close()
    RUINS["deleted"](Path(a5e.db))
    assert str(newest) in way_back(a5e) and a5e.said.endswith(f"{longest}\n")
    a5e(f"restore {newest.parent}")
    assert str(longest) in caplog.text


def test_a_lost_schema_comes_back_as_a_file_or_into_an_empty_one(postgres, new_table):
    table = new_table(postgres())
    table.play(A5E)
    (backup,) = evenings(table, 1)
    log = table("log")
    table.desk.close()
    schema = table.db.rpartition("%3D")[2]
    postgres.admin.execute(f"DROP SCHEMA {schema} CASCADE; CREATE SCHEMA {schema}")
    table(way_back(table))
    table(f"restore {backup}")
    assert table("log") == new_table("restored.db")("log") == log
    assert "already in use" in table.refuses(f"restore {backup} --replace")


def test_nothing_is_replaced_unasked_or_by_a_damaged_backup(a5e):
    (backup,) = evenings(a5e, 1)
    a5e("note later")
    assert re.search("already exists.*--replace", a5e.refuses(f"restore {backup}"))
    tamper(backup, "UPDATE entries SET entry = replace(entry, 'Mira', 'Mirc')")
    assert "damaged at entry 2" in a5e.refuses(f"restore {backup} --replace")
    assert [it.name for it in Path().iterdir()] == ["table0.db"]


def test_the_old_files_journal_is_not_played_back_into_the_new_one(a5e):
    (backup,) = evenings(a5e, 1)
    a5e.desk.close()
    Path(f"{a5e.db}-journal").write_bytes(b"left by a crash")
    a5e(f"restore {backup} --replace")
    (journal,) = Path().glob("*-journal")
    assert ".replaced." in journal.name and Path(journal.name.removesuffix("-journal")).exists()


def test_the_backup_from_before_an_upgrade_is_restored_and_left_as_it_is(new_table):
    old = new_table(shutil.copy(HERE / "format2-fights.db", "old.db"))
    log, (backup,) = old("log"), kept()
    before, table = backup.read_bytes(), new_table()
    table(f"restore {backup}")
    assert table("log") == log and table("verify")["ok"]
    assert (kept(), backup.read_bytes()) == ([backup], before)
