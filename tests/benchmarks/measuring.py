"""Ratios from interleaved runs, so that both sides meet the same machine."""

import gc
import statistics
import subprocess
import sys
import time

from tests.table import CAMPAIGN


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def medians(*works, runs):
    gc.collect()
    gc.freeze()  # So that neither side pays for walking what the benchmark itself has loaded.
    timings = [[seconds(work) for work in works] for _ in range(runs)]
    gc.unfreeze()
    return [statistics.median(column) for column in zip(*timings, strict=True)]


def command(*words):
    """Runs `campaign` as a process, and returns its seconds and its peak memory in MB."""
    # A child's peak starts at its parent's size, so a small process stands between.
    watcher = (
        "import resource, subprocess, sys\n"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)\n"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    start = time.perf_counter()
    peak = int(subprocess.check_output([sys.executable, "-c", watcher, *CAMPAIGN, *words]))
    return time.perf_counter() - start, peak / (2**20 if sys.platform == "darwin" else 2**10)


def report(measure, value, target, detail=""):
    print(f"| {measure} | {value} | {target} | {detail} |", flush=True)


def ratio(measure, target, one, other, runs):
    first, second = medians(one, other, runs=runs)
    report(measure, f"{first / second:.2f}", target, f"{_said(first)} / {_said(second)}")


def _said(duration):
    return f"{duration * 1000:.3g} ms" if duration < 1 else f"{duration:.3g} s"
