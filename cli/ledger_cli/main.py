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
    for ending in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        if signal.getsignal(ending) == signal.SIG_DFL:
            signal.signal(ending, lambda number, _: sys.exit(128 + number))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    desk = Desk(os.environ.get("CAMPAIGN_DB") or "campaign.db")
    try:
        sys.exit(execute(sys.argv[1:], desk))
    finally:
        desk.close()
        gc.freeze()  # Or Python collects once more as it exits, which the GM would wait for.
