"""A GM at the command line, in this process."""

import io
import json
import os
import re
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout

from ledger_cli import main
from ledger_cli.commands.shell import split
from ledger_cli.desk import Desk

CAMPAIGN = [sys.executable, "-m", "ledger_cli"]
FUZZ_RUNS = int(os.environ.get("CAMPAIGN_TEST_FUZZ", 40))


def seeds(usually):
    """For a property of random play. There are more of them in step with `FUZZ_RUNS`."""
    return range(max(1, usually * FUZZ_RUNS // 40))


class Table:
    def __init__(self, db):
        self.db = str(db)
        self.desk = Desk(self.db)
        self.said = ""

    def run(self, line):
        """The exit status and the output. Warnings and refusals are left in `said`."""
        out, err = io.TextIOWrapper(io.BytesIO(), "utf-8", newline=""), io.StringIO()
        with redirect_stdout(out), redirect_stderr(err):
            status = main.execute(split(line), self.desk)
        out.flush()
        self.said = err.getvalue()
        return status, out.buffer.getvalue().decode()

    def text(self, line):
        status, output = self.run(line)
        assert status == 0, f"{line}: {self.said}{output}"
        return output

    def __call__(self, line):
        return json.loads(self.text(f"--json {line}"))

    def play(self, lines):
        return [self(line) for line in lines.strip().splitlines()][-1]

    def refuses(self, line):
        """The message, once it is sure that nothing was written."""
        before = self("receipt")
        status, output = self.run(line)
        message = self.said
        assert (status in (1, 2), output) == (True, ""), f"{line}: {output}"
        assert not re.search("No such (command|option)", message)
        assert self("receipt") == before
        return message

    def may_retry(self, name, task):
        return {(it["character"], it["task"]): it["eligible"] for it in self("retries")}[name, task]

    def process(self, *arguments, **how):
        command = [*CAMPAIGN, "--db", self.db, *arguments]
        return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, **how)

    @property
    def campaign(self):
        return self.desk.campaign


def holds(item, **expected):
    assert {key: item[key] for key in expected} == expected
    return True
