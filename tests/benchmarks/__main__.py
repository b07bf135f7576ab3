"""python -m tests.benchmarks [PART]... [--keep FOLDER]"""

import compileall
import os
import random
import tempfile
from pathlib import Path

import click

import ledger
import ledger_cli
from tests.benchmarks import (
    against_library,
    backups,
    books,
    campaigns,
    console,
    corrections,
    fights,
    growth,
    imports,
    looking_back,
    players,
)
from tests.benchmarks.measuring import report
from tests.conftest import A5E
from tests.store.writers import kill_writers
from tests.table import Table

SIZES = (1_000, 10_000, 100_000, 1_000_000)
PARTS = (
    "library",
    "commands",
    "postgres",
    "whole",
    "backups",
    "search",
    "vault",
    "corrections",
    "fights",
    "books",
    "imports",
    "kills",
    "players",
    "console",
)


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--keep", type=Path, help="A folder in which to keep the ledgers for the next run.")
def main(parts, keep):
    """Print the table of docs/performance.md."""
    parts = parts or PARTS
    os.environ["CAMPAIGN_BACKUPS"] = "off"  # One in the background would slow the next part.
    for package in (ledger, ledger_cli):  # As installing does, and has done for the libraries.
        compileall.compile_dir(package.__path__[0], quiet=1)
    # Not the system's temporary folder, which may be in memory and make every commit free.
    with tempfile.TemporaryDirectory(dir=keep or ".") as folder:
        scratch = Path(folder).resolve()

        def ledgers(*sizes):
            return list(campaigns.build(keep or scratch, sizes).values())

        measures = {
            "commands": lambda: growth.commands(ledgers(*SIZES), scratch),
            "postgres": lambda: growth.postgres(ledgers(SIZES[0], SIZES[2]), scratch),
            "library": lambda: against_library.measure(*ledgers(SIZES[2]), scratch),
            "whole": lambda: growth.whole_ledger(*ledgers(*SIZES[2:]), scratch),
            "backups": lambda: backups.measure(*ledgers(SIZES[0], SIZES[3]), scratch),
            "search": lambda: looking_back.measure(*ledgers(SIZES[1], SIZES[3]), scratch),
            "vault": lambda: looking_back.vault(scratch),
            "corrections": lambda: corrections.measure(scratch),
            "fights": lambda: fights.measure(scratch),
            "books": lambda: books.measure(scratch),
            "imports": lambda: imports.measure(scratch),
            "console": lambda: console.measure(*ledgers(SIZES[0], SIZES[2]), scratch),
            "players": lambda: players.measure(scratch),
            "kills": lambda: kills(scratch),
        }
        print("| Measure | Result | Target | From |\n|---|--:|---|---|")
        for part, measure in measures.items():
            if part in parts:
                measure()


def kills(scratch):
    table = Table(scratch / "kills.db")
    table.play(A5E)
    told = kill_writers(table, random.Random(1), 200)
    report("200 writers killed: commands lost", 0, "none", f"{told:,} acknowledged")


main()
