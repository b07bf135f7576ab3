"""What must hold of any honest ledger, however it was played."""

import re
from pathlib import Path

import ledger
from tests.table import Table
from tests.test_random_campaigns import leaks

STATE = ["character list", "circumstance list", "holdings", "owed", "turn show"]
STORY = ["log", "export -f md", "export --recap"]


def told(table, view, lines):
    return {line: (table.run(f"{line} --view {view}")[1], table.said) for line in lines}


def state(table, view):
    return told(table, view, [f"--json {line}" for line in STATE])


def check_both_views_verify(table):
    for view in (table.campaign, table.campaign.seen("player")):
        assert (problems := view.verify().problems) == [], problems


def check_a_fresh_process_agrees(table):
    fresh = Table(table.db)
    try:
        for view in ("gm", "player"):
            assert state(fresh, view) == state(table, view)
    finally:
        fresh.desk.close()


def check_the_players_archive_agrees(table):
    archive, theirs = Path(f"{table.db}.jsonl"), Table(f"{table.db}.theirs")
    archive.write_text(table.text("export -f jsonl --view player"), "utf-8")
    assert ledger.verify_archive(archive).problems == []
    try:
        theirs.text(f"restore '{archive}'")
        assert state(theirs, "player") == state(table, "player")
        assert told(theirs, "player", STORY) == told(table, "player", STORY)
    finally:
        theirs.desk.close()


def check_nothing_leaks(table):
    for line, (text, _) in told(table, "player", STATE + STORY).items():
        # A long fight has entries with the numbers that secrets have.
        assert not leaks(re.sub(r"(?m)^ *\d+ ", "", text)), line
