"""The program's entry point."""

import gc
import io
import os
import signal
import sys
from importlib import import_module

from ledger_cli.desk import Desk
from ledger_cli.root import SECTIONS
from ledger_cli.running import execute

for module in SECTIONS:
    import_module(f"ledger_cli.commands.{module}")


def run() -> None:
    gc.disable()
    # Unwinding, unlike dying on the spot, takes unfinished files away. `nohup` is left in force.
    for name in ("SIGTERM", "SIGHUP", "SIGBREAK"):
        if (ending := getattr(signal, name, None)) and signal.getsignal(ending) == signal.SIG_DFL:
            signal.signal(ending, lambda number, _: sys.exit(128 + number))
    # Windows would write to a pipe or a file in a code page that lacks most names and signs.
    encoding = "utf-8" if sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ else None
    for stream, errors in ((sys.stdout, "replace"), (sys.stderr, "backslashreplace")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors=errors)
    desk = Desk(os.environ.get("CAMPAIGN_DB") or "campaign.db")
    try:
        sys.exit(execute(sys.argv[1:], desk))
    finally:
        desk.close()
        gc.freeze()  # Or Python collects once more as it exits, which the GM would wait for.
