"""How commands fare as a ledger grows."""

import shutil
import sqlite3
import subprocess
import sys
from functools import partial

from tests.benchmarks.campaigns import NAMES
from tests.benchmarks.measuring import process, ratio, report, seconds
from tests.table import CAMPAIGN, Table


def copy_of(path, scratch):
    """With the veteran of its newest party that has played on to the end, or else of its first."""
    table = Table(shutil.copy(path, scratch))
    veterans = [who.name for who in table.campaign.characters() if who.name.startswith(NAMES[0])]
    return table, f"check {veterans[-2:][0]} stealth --dc 15"


def commands(paths, scratch):
    (small, first), (middle, _), *_, (large, last) = (copy_of(path, scratch) for path in paths)
    bare = sqlite3.connect(scratch / "bare.db", isolation_level=None)
    bare.executescript("PRAGMA synchronous = EXTRA; CREATE TABLE entries (entry)")
    commit = partial(bare.execute, "INSERT INTO entries VALUES (?)", [bytes(300)])
    for line in ("log --last 20", "explain last", "export --session last --format html"):
        both = (partial(table.text, line) for table in (large, middle))
        ratio(f"`{line}`: a million entries over ten thousand", "at most 2", *both, 30)
    early, late = partial(small.text, first), partial(large.text, last)
    ratio("a check in `shell`, over a bare durable commit", "at most 6", early, commit, 300)
    ratio("a check in `shell`: a million entries over a thousand", "at most 2", late, early, 300)
    run = partial(subprocess.run, check=True, capture_output=True)
    ratio(
        "a check as a process at a million entries, over `import sqlmodel`",
        "at most 1.2",
        partial(run, [*CAMPAIGN, "--db", large.db, *last.split()]),
        partial(run, [sys.executable, "-c", "import sqlmodel"]),
        21,
    )


def whole_ledger(tenth, whole, scratch):
    """One run each: they take long enough not to need more."""
    for name, line in (
        ("`verify`", "--db {db} verify"),
        ("archive export", "--db {db} export --view gm -o {scratch}/{size}.jsonl"),
        ("`restore`", "--db {scratch}/restored{size}.db restore {scratch}/{size}.jsonl"),
        ("`rebuild`", "--db {scratch}/restored{size}.db rebuild"),
    ):
        peaks, times = [], []
        for db in (tenth, whole):
            words = [word.format(db=db, scratch=scratch, size=db.stem) for word in line.split()]
            times.append(seconds(lambda w=words, p=peaks: p.append(process(*CAMPAIGN[1:], *w))))
        detail = f"{times[1]:.1f} s / {times[0]:.1f} s"
        report(f"{name}: ten times the entries", f"{times[1] / times[0]:.1f}", "at most 12", detail)
        report(f"{name}: peak memory at a million entries", f"{peaks[1]:.0f} MB", "200 MB")
