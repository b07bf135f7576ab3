"""Exports, archives and backups."""

import io
import sys
from pathlib import Path

import click

from ledger import files
from ledger.words import counted, plain
from ledger_cli import options
from ledger_cli.desk import Desk
from ledger_cli.options import command
from ledger_cli.root import campaign

FORMATS = ("md", "html", "csv", "discord", "jsonl")

recap = click.option(
    "--recap", is_flag=True, help="The story in brief, of the last session unless another is named."
)


@command(
    campaign,
    "export",
    "export --recap -o recap.html",
    "export --format vault -o wiki",
    "export --format jsonl -o players.jsonl",
    does="read",
)
@click.option(
    "--format",
    "-f",
    type=click.Choice([*FORMATS, "vault"], case_sensitive=False),
    help="Default: by the ending of the file's name; with none, md.",
)
@options.session
@click.option(
    "--output",
    "-o",
    type=files.named,
    metavar="FILE",
    help="A vault's is a folder, or a .zip. Default: standard output.",
)
@recap
def export(
    desk: Desk, recap: bool, format: str | None, session: str | None, output: Path | None
) -> None:
    """Write a log, a wiki or an archive. It is the players' view unless --view gm."""
    from ledger.export import format_of  # Help does not wait for it.

    format, view = format or format_of(output), desk.view or "player"
    if format == "vault" and not output:
        raise click.UsageError("A vault is many files. Name their folder with --output.")
    captured = io.BytesIO()
    to = output or (captured if desk.json else sys.stdout.buffer)
    progress = desk.progress if output or not sys.stdout.isatty() else None
    warnings = desk.campaign.export(
        format, to, session=session, view=view, recap=recap, progress=progress
    )
    sys.stdout.flush()
    whose = "the players' view" if view == "player" else "the GM's view, with any secrets"
    text = None if output else captured.getvalue().decode()
    result = {"file": output and str(output), "format": format, "view": view, "text": text}
    desk.say(result, lambda _: [plain(f"Wrote {output}: {whose}.")] if output else [])
    for warning in warnings:
        desk.warn(warning)
    if format == "jsonl" and view == "player":
        desk.warn("The players' archive lacks the secrets, so it is no backup. See `backup`.")


@command(campaign, "post", "post", "post --session 3", does="other")
@click.option("--session", default="last", metavar="N", help="Default: the last.")
@recap
def post(desk: Desk, session: str, recap: bool) -> None:
    """Send a session's log and receipt to Discord.

    It is always the players' view. The channel's webhook URL is read from
    $CAMPAIGN_DISCORD_WEBHOOK.
    """
    posted = desk.campaign.post(session, recap=recap, warn=desk.warn)
    sent = f"Posted session {posted.session} in {counted(posted.messages, 'message')}"
    desk.say(posted, lambda posted: [plain(f"{sent}. Its receipt: {posted.receipt}")])


@command(campaign, "restore", "--db copy.db restore players.jsonl", does="other")
@click.argument("archive", type=files.named, metavar="BACKUP|ARCHIVE")
@click.option(
    "--replace", is_flag=True, help="If a file is in the way, keep it under another name."
)
def restore(desk: Desk, archive: Path, replace: bool) -> None:
    """Make a new ledger from a backup or an archive.

    Of a folder of backups, it takes the newest.
    """
    desk.close()  # Windows renames no file that is open.
    in_the_way = replace and "://" not in desk.db and files.named(desk.db).exists()
    restored = desk.library().restore(
        desk.db, archive, by=desk.by, progress=desk.progress, replace=replace
    )
    desk.open[desk.db] = restored
    result = {"name": restored.name, "receipt": restored.receipt(), "read_only": restored.read_only}
    desk.say(
        result,
        lambda restored: [
            plain(f"Restored “{restored['name']}”. Its receipt: {restored['receipt']}")
        ],
    )
    if in_the_way:
        desk.warn(
            "The file that was there is kept beside it, with “replaced” in its name. Whatever was "
            "played since this copy was made is only in that. If `play` is running, start it again."
        )
    if restored.read_only:
        desk.warn("The archive lacks some of the GM's secrets, so this ledger is read-only.")


@command(campaign, "backup", "backup", "backup before-the-finale.db", does="other")
@click.argument("file", type=files.named, required=False)
def backup(desk: Desk, file: Path | None) -> None:
    """Copy the whole ledger to a new file. Play may go on meanwhile.

    Without a FILE, it joins the backups that are made whenever a session ends: in
    $CAMPAIGN_BACKUPS, or the folder chosen in the console, or your data folder.
    """
    file = desk.campaign.backup(file)
    desk.say({"file": str(file)}, lambda _: [plain(f"Backed up to {file}, secrets and all.")])
