"""The verifier that a player can keep."""

from pathlib import Path

import click

from ledger import files
from ledger.words import plain
from ledger_cli.desk import Desk
from ledger_cli.options import command
from ledger_cli.root import campaign


@command(campaign, "verifier", "verifier -o verifier.html", does="other")
@click.option(
    "--output", "-o", type=files.named, required=True, metavar="FILE", help="A new HTML file."
)
def verifier(desk: Desk, output: Path) -> None:
    """Write a page that verifies an archive in any browser. It needs no server and no ledger."""
    from ledger.pages.verifier import page

    with files.whole(output) as draft:
        draft.write_bytes(page().encode())
    said = plain(f"Wrote {output}. Open it in a browser, and drop an archive on it.")
    desk.say({"file": str(output)}, lambda _: [said])
