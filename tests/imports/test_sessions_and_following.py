"""Imported rolls in sessions, and a Foundry world followed as it is played."""

import json
import signal
import subprocess
from pathlib import Path

import pytest

from tests.table import CAMPAIGN

HOUR = 3_600_000
EVENING = 1_700_000_000_000


def message(id, face, when=EVENING, sides=20, **more):
    die = {"class": "Die", "faces": sides, "results": [{"result": face, "active": True}]}
    roll = {"formula": f"1d{sides}", "terms": [die], "total": face}
    return {
        "_id": id, "timestamp": when, "speaker": {"alias": "Mira"}, "whisper": [],
        "rolls": [json.dumps(roll)], **more,
    }  # fmt: skip


def append(*messages):
    with Path("messages.db").open("a") as file:
        file.writelines(json.dumps(it) + "\n" for it in messages)


def totals(table, options=""):
    return [it["total"] for it in table(f"log {options}") if it["kind"] == "imported"]


def test_a_long_log_is_split_at_its_gaps_and_one_undo_takes_it_back(a5e):
    append(
        *(message(f"m{n}", n + 1, EVENING + hour * HOUR) for n, hour in enumerate([168, 0, 3, 6]))
    )
    assert a5e("import messages.db --into-sessions")["sessions"] == 2
    assert (totals(a5e, "--session 1"), totals(a5e, "--session 2")) == ([2, 3, 4], [1])
    assert a5e("session list")[0]["started"] == "2023-11-14T22:13:20Z"
    assert a5e("stats --session 1")["d20"]["count"] == 3
    assert a5e("import messages.db --into-sessions")["id"] is None
    assert a5e("verify")["ok"]
    a5e("undo")
    assert (a5e("session list"), a5e("stats")["d20"]["count"]) == ([], 0)


def test_sessions_are_refused_without_dates_or_inside_another(a5e):
    Path("rolls.csv").write_text("Character,Total\nMira,12\n")
    assert "have no date" in a5e.refuses("import rolls.csv --into-sessions")
    append(message("a", 3))
    a5e("session start")
    assert "Session 1 is open" in a5e.refuses("import messages.db --into-sessions")
    a5e("import messages.db")
    assert totals(a5e, "--session 1") == []


def test_attacks_damage_and_death_saves_are_known_and_hurt_nobody(a5e):
    a5e("character set Mira --hp 9")
    purposes = {
        "Bow - Attack Roll": 20,
        "Sneak Attack damage": 6,
        "Death Saving Throw": 20,
        "Stealth": 20,
    }
    append(*(message(it, 1, sides=sides, flavor=it) for it, sides in purposes.items()))
    before = a5e("character show Mira")
    a5e("import messages.db")
    assert [it["imported_kind"] for it in a5e("log")[-4:]] == [
        "attack",
        "damage",
        "death-save",
        None,
    ]
    counts = a5e("stats")["characters"]["Mira"]
    assert [counts[it] for it in ("attacks", "damage_rolls", "death_saves")] == [1, 1, 1]
    assert a5e("character show Mira") == before


@pytest.fixture
def follow(a5e):
    """Starts a follower, and gives the function that waits for its next report."""
    running = []

    def start(path):
        command = [*CAMPAIGN, "--db", a5e.db, "--json", "import", path, "--follow"]
        running.append(subprocess.Popen(command, stdout=subprocess.PIPE))
        return lambda: json.loads(running[-1].stdout.readline())

    yield start
    for process in running:
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=20)
        assert process.returncode == 0


def test_a_followed_roll_stays_when_it_is_changed_or_deleted(a5e, follow):
    append(message("old", 7), message("struck", 8), message("lost", 9))
    a5e("import messages.db")
    a5e("void 6 --why mistake")
    append({"_id": "lost", "$$deleted": True})
    a5e("session start")
    heard = follow("messages.db")
    first = heard()
    assert (first["rolls"], first["notes"]) == (
        0,
        ["#7 was deleted in Foundry. It stays on the record."],
    )
    append(message("new", 2))
    n = heard()["id"]
    append(message("new", 2, flavor="only its label"), message("new", 19))
    assert "changed in Foundry to d20 19" in heard()["notes"][0]
    append(message("hidden", 13, whisper=["gm"]))
    assert heard()["secret"] == 1
    append({"_id": "hidden", "$$deleted": True})
    assert len(heard()["notes"]) == 1
    assert totals(a5e, "--session 1") == [2, 13]
    seen = a5e("log --session 1 --view player")
    assert [it["kind"] for it in seen] == ["session-start", "note", "imported", "note"]
    assert (seen[2]["id"], len(seen[2]["corrections"])) == (n, 1)
    assert a5e("import messages.db")["notes"] == []
    assert a5e("verify")["ok"]


def test_a_world_is_followed_through_compaction_and_a_restart(a5e, follow):
    plyvel = pytest.importorskip("plyvel")
    Path("world/data").mkdir(parents=True)
    foundry = plyvel.DB("world/data/messages", create_if_missing=True)
    foundry.put(b"!messages!a", json.dumps(message("a", 1)).encode())
    heard = follow("world")
    assert heard()["rolls"] == 1
    foundry.compact_range()
    foundry.close()
    foundry = plyvel.DB("world/data/messages")
    foundry.put(b"!messages!b", json.dumps(message("b", 2)).encode())
    assert (heard()["notes"], totals(a5e)) == ([], [1, 2])
    foundry.delete(b"!messages!a")
    foundry.compact_range()
    assert heard()["notes"] == ["#5 was deleted in Foundry. It stays on the record."]
    foundry.close()
