"""Real processes that write to one ledger, for the tests and the benchmark."""

import json
import subprocess
import time

from tests.table import CAMPAIGN


def shell(table):
    """A shell that has started and opened the ledger."""
    process = subprocess.Popen(
        [*CAMPAIGN, "--db", table.db, "--json", "shell"],
        stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8",
    )  # fmt: skip
    send(process, ["receipt"])
    return process


def send(process, lines):
    process.stdin.write("".join(f"{line}\n" for line in lines))
    process.stdin.flush()


def shells(table, count):
    started = [shell(table) for _ in range(count)]
    for process in started:
        assert "receipt" in process.stdout.readline()
    return started


def acknowledged(output):
    return [json.loads(line) for line in output.splitlines(keepends=True) if line.endswith("\n")]


def kill_writers(table, rng, kills):
    """Returns how many commands were acknowledged, all of which it has found whole."""
    told = {}
    for _ in range(kills):
        (process,) = shells(table, 1)
        send(process, ["contest Mira:dex Tor Ogre"] * 300)
        time.sleep(rng.uniform(0.01, 0.12))
        process.kill()
        told |= {it["id"]: it["text"] for it in acknowledged(process.communicate()[0])}
    stored = {it.id: it for it in table.campaign.log() if it.kind == "contest"}
    assert told.items() <= {n: it.text for n, it in stored.items()}.items()
    assert len(stored) <= len(told) + kills
    assert all(it.status != "waiting" and len(it.totals) == 3 for it in stored.values())
    assert table.campaign.verify().problems == []
    return len(told)
