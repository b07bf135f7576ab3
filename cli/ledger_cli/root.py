"""The `campaign` group, to which the other modules add their commands."""

from dataclasses import replace
from typing import Any

import click

from ledger.errors import Refused
from ledger.words import listed, resembling, when
from ledger_cli import options
from ledger_cli.desk import Desk
from ledger_cli.parsing import refuse_repeats

# The modules that add commands to the group, and the heading in --help for each.
SECTIONS = {
    "setup": "Setting up",
    "rules": "Setting up",
    "characters": "Setting up",
    "play": "Playing",
    "fights": "Fighting",
    "powers": "Powers and counters",
    "looking_back": "Looking back",
    "disputes": "Settling disputes",
    "verifier": "Settling disputes",
    "importing": "In and out",
    "in_and_out": "In and out",
    "serving": "In the browser",
    "shell": "More",
    "demo": "More",
}


class Commands(click.Group):
    """Lists commands by what they are for, and catches typos."""

    group_class = type

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        flags = [word.partition("=")[0] for word in args]
        if any(flags.count(flag) > 1 for param in self.params for flag in param.opts):
            refuse_repeats(self, ctx, args)
        return super().parse_args(ctx, args)

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if (
            args[0] not in self.commands
            and not args[0].startswith("-")
            and not ctx.resilient_parsing
        ):
            near = listed(resembling(args[0][:100], self.commands), "or")
            ctx.fail(f"No such command '{args[0]}'." + when(near, f" Did you mean {near}?"))
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {}
        for name, command in self.commands.items():
            module = getattr(command.callback, "__module__", "").rpartition(".")[2]
            heading = "Commands" if ctx.parent else SECTIONS[module]
            sections.setdefault(heading, []).append((name, command.get_short_help_str(64)))
        for heading, rows in sections.items():
            with formatter.section(heading):
                formatter.write_dl(rows)


@click.group(
    cls=Commands,
    name="campaign",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog=options.example("demo", "check Mira stealth --dc 15"),
)
@click.option(
    "--db",
    metavar="PATH|URL",
    help="The ledger: a file or a postgresql:// URL. Default: $CAMPAIGN_DB, or campaign.db.",
)
@click.option("--json", is_flag=True, help="Print one JSON value instead of text.")
@options.view
@click.version_option(package_name="campaign-ledger")
@click.pass_context
def campaign(context: click.Context, db: str | None, json: bool, view: Any) -> None:
    """The record of a tabletop campaign that everyone at the table can trust."""
    desk = context.ensure_object(Desk)
    if db and desk.confined:
        raise Refused("The console has one ledger. Leave out --db.")
    context.obj = replace(desk, db=db or desk.db, json=json or desk.json, view=view or desk.view)
