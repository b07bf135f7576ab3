"""The command box at the foot of the GM's console."""

import io
import threading
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import replace

from ledger.errors import Give
from ledger.web.launch import Said
from ledger_cli.commands.shell import run_line
from ledger_cli.completion import completions
from ledger_cli.desk import Desk
from ledger_cli.wording import flag


class CommandBox:
    def __init__(self, desk: Desk) -> None:
        self._desk = replace(desk, json=False, view=None, in_shell=True, confined=True)
        self._printing = threading.Lock()  # A process has only one standard output.

    def run(self, line: str) -> Said:
        printed, desk = io.StringIO(), replace(self._desk, refusals=[])
        with self._printing, redirect_stdout(printed), redirect_stderr(printed):
            status = run_line(line, desk)
        flags = (
            flag(way)
            for refusal in desk.refusals
            for way in refusal.ways_out
            if isinstance(way, Give)
        )
        return Said(
            not status, printed.getvalue().rstrip(), {flag: f"{line} {flag}" for flag in flags}
        )

    def complete(self, line: str) -> list[str]:
        return completions(line, self._desk)
