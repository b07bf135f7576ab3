"""The program's entry point."""

import gc
import io
import os
import sys

# Each of these adds its commands to the group.
from ledger_cli import (
    characters,
    demo,
    disputes,
    importing,
    in_and_out,
    looking_back,
    play,
    setup,
    shell,
)
from ledger_cli.desk import Desk
from ledger_cli.running import execute

COMMAND_MODULES = (
    setup,
    characters,
    play,
    looking_back,
    disputes,
    importing,
    in_and_out,
    shell,
    demo,
)


def run() -> None:
    gc.disable()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    desk = Desk(os.environ.get("CAMPAIGN_DB") or "campaign.db")
    try:
        sys.exit(execute(sys.argv[1:], desk))
    finally:
        desk.close()
