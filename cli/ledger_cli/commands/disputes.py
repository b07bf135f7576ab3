"""Corrections, disputes and proof."""

from pathlib import Path
from typing import Any

import click

import ledger
from ledger import files
from ledger.errors import Corrupt
from ledger_cli import options, render
from ledger_cli.desk import Desk
from ledger_cli.options import command, example
from ledger_cli.root import campaign
from ledger_cli.wording import typed


@command(campaign, "undo", "undo")
@click.option("--why", "-w", metavar="TEXT", help="The reason, for the record.")
def undo(desk: Desk, why: str | None, note: str) -> None:
    """Void the last command. Each undo goes one further back."""
    desk.wrote(desk.campaign.undo(why, note=note))


@command(campaign, "void", 'void last --why "wrong character"')
@click.argument("id")
@options.why
@click.option("--whole-command", is_flag=True, help="Also all that was written with it.")
def void(desk: Desk, id: str, why: str, **how: Any) -> None:
    """Strike an entry through. It stays in the record, and stops counting."""
    desk.wrote(desk.campaign.void(id, why, **how))


@command(campaign, "overrule", 'overrule last failure --why "the gate is a painting"')
@click.argument("id")
@click.argument("outcome", metavar="OUTCOME|WINNER|tie")
@options.together(options.why, options.character)
def overrule(desk: Desk, id: str, outcome: str, why: str, **how: Any) -> None:
    """Set a roll's outcome by the GM's word."""
    desk.wrote(desk.campaign.overrule(id, outcome, why, **how))


@command(campaign, "reveal", "reveal last")
@click.argument("id")
def reveal(desk: Desk, id: str, note: str) -> None:
    """Open a secret or a hidden ruling to the players, for good."""
    desk.wrote(desk.campaign.reveal(id, note=note))


@campaign.group(epilog=example("dispute list"))
def dispute() -> None:
    """Open, settle or list disputes."""


@command(dispute, "open", 'dispute open last --by Tor --why "I was helping"')
@click.argument("id")
@click.option("--by", required=True, metavar="NAME", help="Who objects.")
@options.why
def open_dispute(desk: Desk, id: str, by: str, why: str, note: str) -> None:
    """Record an objection to an entry."""
    desk.wrote(desk.campaign.open_dispute(id, by, why, note=note))


@command(dispute, "settle", 'dispute settle last --uphold --why "Tor was in another room"')
@click.argument("id")
@click.option("--uphold", is_flag=True, help="What was disputed stands.")
@click.option("--corrected", is_flag=True, help="It has been amended or otherwise put right.")
@click.option("--void", is_flag=True, help="Void it.")
@click.option("--overrule", metavar="OUTCOME", help="Give it this outcome or winner.")
@options.together(options.why, options.character)
def settle(desk: Desk, id: str, why: str, uphold: bool, **how: Any) -> None:
    """Settle a dispute, once. ID is the dispute's, the disputed entry's, or `last`."""
    ways = [uphold, how["corrected"], how["void"], how["overrule"] is not None]
    if ways.count(True) != 1:
        raise click.UsageError("Give one of --uphold, --corrected, --void and --overrule OUTCOME.")
    desk.wrote(desk.campaign.settle_dispute(id, why, **how))


@command(dispute, "list", "dispute list", does="read")
def list_disputes(desk: Desk) -> None:
    """List the disputes, open and settled."""
    desk.say(
        desk.campaign.disputes(),
        lambda found: render.table(
            ["Dispute", "About", "By", "Why", "Status", ""],
            (
                [f"#{d.id}", f"#{d.entry}", d.raised_by, d.why, d.standing, d.settlement]
                for d in found
            ),
            "No disputes.",
        ),
    )


@command(campaign, "receipt", "receipt", does="read")
def receipt(desk: Desk) -> None:
    """Print a receipt, to post in the group's chat."""
    desk.say({"receipt": desk.campaign.receipt()}, lambda found: found.values())


@command(campaign, "verify", "verify", "verify players.jsonl", does="read")
@click.argument("archive", required=False, type=files.named)
@click.option(
    "--receipt", "receipts", multiple=True, metavar="RECEIPT", help="One that was posted."
)
@click.option(
    "--receipt-file",
    "receipt_files",
    type=files.named,
    multiple=True,
    metavar="FILE",
    help="The receipts and words that a player's page kept.",
)
def verify(desk: Desk, archive: Path | None, **kept: Any) -> None:
    """Audit the ledger or an archive, and list every problem."""
    if archive and desk.at:
        raise click.UsageError("An archive is verified whole. Leave out --at.")
    desk.library()
    if archive:
        report = ledger.verify_archive(archive, progress=desk.progress, **kept)
    else:
        desk.campaign._check_the_file()  # Or rows that it has lost would look like a wrong index.
        report = desk.campaign.verify(progress=desk.progress, **kept)
    desk.say(report, render.audit)
    if not report.ok:
        if not archive:
            _name_a_backup_if_damaged(desk)
        raise click.exceptions.Exit(1)


def _name_a_backup_if_damaged(desk: Desk) -> None:
    try:
        desk.campaign._check_the_entries()
    except Corrupt:
        damaged = Corrupt("The ledger is damaged.")
        desk.library()._name_a_backup(damaged, desk.db)
        desk.warn(damaged.worded(typed))
