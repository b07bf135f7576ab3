"""What the backup at the end of a session costs the GM."""

import os
import statistics
import time
from functools import partial
from pathlib import Path
from unittest.mock import patch

from tests.benchmarks.growth import copy_of
from tests.benchmarks.measuring import medians, report, seconds


def measure(short, long, scratch):
    with patch.dict(os.environ, CAMPAIGN_BACKUPS=str(scratch / "backups")):
        table, _ = copy_of(short, scratch)
        table("session start")
        at_once = seconds(partial(table, "session end"))
        report(
            "`session end`, which waits for its backup: a thousand entries", f"{at_once:.2f} s", ""
        )
        in_the_background(*copy_of(long, scratch))


def in_the_background(table, line):
    check = partial(table.text, line)
    table("session start")
    (before,) = medians(check, runs=100)
    start = time.perf_counter()
    backup = Path(table("session end")["backup"])
    ending, during = time.perf_counter() - start, []
    while not backup.exists():
        assert time.perf_counter() - start < 1800, "the backup never appeared"
        during.append(seconds(check))
        time.sleep(0.2)
    taken, usual = time.perf_counter() - start, statistics.median(during)
    detail = f"its backup is there after {taken:.0f} s"
    report("`session end` at a million entries", f"{ending:.2f} s", "", detail)
    detail = f"{usual * 1000:.3g} ms / {before * 1000:.3g} ms; at worst {max(during) * 1000:.0f} ms"
    report("a check during that backup, over one before it", f"{usual / before:.2f}", "", detail)
