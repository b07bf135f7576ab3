"""Reading the history."""

from datetime import datetime
from typing import Any

import click

import ledger
from ledger_cli import options, render
from ledger_cli.desk import Desk
from ledger_cli.options import command
from ledger_cli.root import campaign


def _moment(_: click.Context, __: click.Parameter, text: str | None) -> datetime | None:
    try:
        return None if text is None else datetime.fromisoformat(text).astimezone()
    except (ValueError, OverflowError):
        raise click.BadParameter("write it as 2026-03-14, or 2026-03-14T19:30.") from None


@command(
    campaign,
    "log",
    "log --last 10",
    'log --task "crypt door"',
    "log --character Mira --character Duke --kind contest",
    'log --search "mira natural 20"',
    does="read",
)
@options.session
@click.option(
    "--character",
    multiple=True,
    metavar="NAME",
    help="Only what concerns them. Repeat for all of several.",
)
@click.option("--task", metavar="NAME", help="Only the tries at this task.")
@click.option(
    "--kind",
    multiple=True,
    metavar="KIND",
    help="Such as check, attack, note or count. Repeat for any of several.",
)
@click.option("--since", callback=_moment, metavar="DATE", help="From this local date or time on.")
@click.option("--natural", type=int, metavar="N", help="Only rolls whose kept d20 showed this.")
@click.option(
    "--search",
    multiple=True,
    metavar="WORDS",
    help='Only what holds all these words, a "quoted phrase", or "#52".',
)
@click.option("--last", "-l", type=int, metavar="N", help="Only the newest N.")
def log(desk: Desk, search: tuple[str, ...], **wanted: Any) -> None:
    """Show what happened, oldest first."""
    asked = ledger.LogFilter(search=" ".join(search), **wanted)
    desk.say(desk.campaign.log(asked, progress=desk.progress), render.log)


@command(campaign, "replay", "replay --session last", does="read")
@options.session
def replay(desk: Desk, session: str | None) -> None:
    """Go through it step by step, with what each step changed."""
    desk.say(desk.campaign.replay(session), render.replay)


@command(campaign, "explain", "explain last", does="read")
@click.argument("id", default="last")
def explain(desk: Desk, id: str) -> None:
    """Tell a roll's whole story: dice, terms, rule, odds and proof."""
    desk.say(desk.campaign.explain(id), render.explanation)


@command(campaign, "retries", "retries Mira", does="read")
@click.argument("name", required=False)
def retries(desk: Desk, name: str | None) -> None:
    """List failed tasks, and who may try again."""
    desk.say(
        desk.campaign.retries(name),
        lambda found: render.table(
            ["Character", "Task", "Failed", "May retry"],
            (
                [
                    retry.character,
                    retry.task,
                    f"#{retry.failure}",
                    f"{'yes' if retry.eligible else 'no'}: {retry.why}",
                ]
                for retry in found
            ),
            "No failed task is outstanding.",
        ),
    )


@command(campaign, "standings", "standings --session last", does="read")
@options.session
def standings(desk: Desk, session: str | None) -> None:
    """Show wins, losses and ties in contests."""
    desk.say(
        desk.campaign.standings(session),
        lambda found: render.table(
            ["Character", "Wins", "Losses", "Ties"],
            (
                [standing.character, standing.wins, standing.losses, standing.ties]
                for standing in found
            ),
            "No contest has been decided yet.",
        ),
    )


@command(campaign, "stats", "stats Mira", does="read")
@click.argument("name", required=False)
@options.session
@click.option("--detail", is_flag=True, help="Chart everyone's d20s, as a NAME does for one.")
def stats(desk: Desk, name: str | None, session: str | None, detail: bool) -> None:
    """See whether the dice are cursed."""
    desk.say(
        desk.campaign.stats(name, session), lambda stats: render.stats(stats, detail or bool(name))
    )


@command(campaign, "rebuild", "rebuild", does="other")
def rebuild(desk: Desk) -> None:
    """Make the index again from the entries, which stay as they are."""
    count = desk.campaign.rebuild(progress=desk.progress)
    desk.say({"entries": count}, lambda _: [f"The index is rebuilt from {count:,} entries."])
