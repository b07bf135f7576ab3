"""How commands fare as a ledger grows."""

import os
import shutil
import sqlite3
import statistics
import subprocess
import sys
import uuid
from contextlib import ExitStack
from functools import partial

from ledger import Campaign
from tests.benchmarks import looking_back
from tests.benchmarks.campaigns import NAMES
from tests.benchmarks.measuring import command, ratio, report
from tests.table import CAMPAIGN, Table


def copy_of(path, scratch):
    return _with_check(Table(shutil.copy(path, scratch)))


def _with_check(table):
    """By the veteran of its newest party that has played on to the end, or else of its first."""
    veterans = [who.name for who in table.campaign.characters() if who.name.startswith(NAMES[0])]
    return table, f"check {veterans[-2:][0]} stealth --dc 15"


def commands(paths, scratch):
    (small, first), (middle, _), *_, (large, last) = (copy_of(path, scratch) for path in paths)
    bare = sqlite3.connect(scratch / "bare.db", isolation_level=None)
    bare.executescript("PRAGMA synchronous = EXTRA; CREATE TABLE entries (entry)")
    commit = partial(bare.execute, "INSERT INTO entries VALUES (?)", [bytes(300)])
    for line in ("log --last 20", "explain last", "export --session last --format html"):
        both = (partial(table.text, line) for table in (large, middle))
        target = "at most 2, aim 1.1" if "export" in line else "at most 2"
        ratio(f"`{line}`: a million entries over ten thousand", target, *both, 30)
    early, late = partial(small.text, first), partial(large.text, last)
    ratio("a check in `shell`, over a bare durable commit", "at most 3, aim 2", early, commit, 300)
    ratio(
        "a check in `shell`: a million entries over a thousand",
        "at most 1.3, aim 1.1",
        late,
        early,
        300,
    )
    both = (partial(middle.text, f"{verb} --session last") for verb in ("replay", "log"))
    ratio("`replay --session` over `log --session`", "at most 3, aim 1.5", *both, 30)
    run = partial(subprocess.run, check=True, capture_output=True)
    ratio(
        "a check as a process at a million entries, over `import sqlmodel`",
        "at most 1.2",
        partial(run, [*CAMPAIGN, "--db", large.db, *last.split()]),
        partial(run, [sys.executable, "-c", "import sqlmodel"]),
        21,
    )


def postgres(paths, scratch):
    if not (server := os.environ.get("CAMPAIGN_TEST_POSTGRES")):
        report("PostgreSQL", "not measured", "", "set CAMPAIGN_TEST_POSTGRES to a database's URL")
        return
    import psycopg

    with psycopg.connect(server, autocommit=True) as bare, ExitStack() as stack:

        def new_schema():
            name = f"benchmark_{uuid.uuid4().hex}"
            bare.execute(f"CREATE SCHEMA {name}")
            stack.callback(bare.execute, f"DROP SCHEMA {name} CASCADE")
            return name

        def check_in_copy_of(path):
            archive, schema = scratch / f"postgres{path.stem}.jsonl", new_schema()
            with Campaign.open(shutil.copy(path, scratch / f"postgres{path.name}")) as campaign:
                campaign.export("jsonl", archive, view="gm")
            url = f"{server}{'&' if '?' in server else '?'}options=-csearch_path%3D{schema}"
            Campaign.restore(url, archive).close()
            table, line = _with_check(Table(url))
            stack.callback(table.desk.close)
            return table, partial(table.text, line)

        (small, early), (large, late) = map(check_in_copy_of, paths)
        entries = f"{new_schema()}.entries"
        bare.execute(f"CREATE TABLE {entries} (entry bytea)")
        commit = partial(bare.execute, f"INSERT INTO {entries} VALUES (%s)", [bytes(300)])
        ratio(
            "PostgreSQL: a check in `shell`, over a bare durable commit",
            "at most 6, aim 4",
            early,
            commit,
            300,
        )
        ratio("PostgreSQL: a check at 100,000 entries over a thousand", "", late, early, 300)
        looking_back.searches(small, large, "PostgreSQL at 100,000 entries over a thousand")


def whole_ledger(tenth, whole, scratch):
    """The long run stands amid ten short ones, so that both sides meet a slow spell alike."""
    for name, line in (
        ("`verify`", "--db {db} verify"),
        ("archive export", "--db {db} export --view gm -o {scratch}/{run}.jsonl"),
        ("`restore`", "--db {scratch}/restored{run}.db restore {scratch}/{run}.jsonl"),
        ("`rebuild`", "--db {scratch}/restored{run}.db rebuild"),
    ):
        runs = []
        for run, db in enumerate([tenth] * 5 + [whole] + [tenth] * 5):
            words = (word.format(db=db, scratch=scratch, run=run) for word in line.split())
            runs.append(command(*words))
        long, peak = runs.pop(5)
        short = statistics.mean(duration for duration, _ in runs)
        detail = f"{long:.1f} s / {short:.1f} s"
        report(f"{name}: ten times the entries", f"{long / short:.1f}", "at most 12", detail)
        limit = "150 MB" if "verify" in name else "200 MB"
        report(f"{name}: peak memory at a million entries", f"{peak:.0f} MB", limit)
