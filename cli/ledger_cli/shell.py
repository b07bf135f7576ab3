"""The same commands, one a line, in one process."""

import shlex
import sys
from contextlib import suppress
from dataclasses import replace

import click

from ledger.errors import Refused
from ledger.words import plain
from ledger_cli.desk import Desk
from ledger_cli.options import command
from ledger_cli.root import campaign
from ledger_cli.running import execute

PROMPT = "campaign> "


@command(campaign, "shell", "shell", "shell < evening.txt", does="other")
def shell(desk: Desk) -> None:
    """Type command after command, with no wait for starting up.

    At a terminal, Tab completes and the arrow keys recall; `exit` or Ctrl-D leaves. From a pipe
    or a file it stops at the first refusal.
    """
    if desk.in_shell:
        raise Refused("This is the shell already. Type a command, or `exit`.")
    desk = replace(desk, in_shell=True)
    if sys.stdin.isatty():
        _converse(desk)
        return
    for number, line in enumerate(sys.stdin.buffer, 1):
        if (status := run_line(line.decode("utf-8-sig", "surrogateescape"), desk)) is None:
            return
        if status:
            desk.warn(f"Stopped at line {number}. The lines before it are stored.")
            raise click.exceptions.Exit(status)


def run_line(line: str, desk: Desk) -> int | None:
    """The exit status, or None to leave."""
    try:
        words = [] if line.lstrip().startswith("#") else shlex.split(line)
    except ValueError:
        desk.warn("A quotation is not closed. Put text with an apostrophe in double quotes.")
        return 2
    words = words[1:] if words[:1] == ["campaign"] else words
    if words in (["exit"], ["quit"]):
        return None
    if words[:1] == ["help"]:
        words = [*words[1:], "--help"]
    return execute(words, desk) if words else 0


def _converse(desk: Desk) -> None:
    with suppress(ImportError):  # Windows has no readline, and its console keeps a history.
        import readline

        readline.set_completer_delims(" :=,")
        readline.set_completer(
            lambda word, index: [*completions(readline.get_line_buffer(), word, desk), None][index]
        )
        readline.parse_and_bind("tab: complete")
        readline.parse_and_bind("bind ^I rl_complete")  # The same, for macOS's libedit.
    with suppress(Refused):
        click.echo(plain(f"{desk.campaign.name} ({desk.campaign.rules})"))
    click.echo("Type `help` for the commands, and `exit` to leave.")
    while True:
        try:
            if run_line(input(PROMPT), desk) is None:
                return
        except KeyboardInterrupt:
            click.echo()
        except EOFError:
            click.echo()
            return


def completions(line: str, word: str, desk: Desk) -> list[str]:
    current: click.Command = campaign
    for typed in line.removesuffix(word).split():
        if isinstance(current, click.Group) and typed in current.commands:
            current = current.commands[typed]
    if word.startswith("-"):
        choices = [flag for it in current.params for flag in it.opts if flag.startswith("--")]
    elif isinstance(current, click.Group):
        choices = list(current.commands)
    else:
        choices = ["party", "last"]
        with suppress(Refused):
            choices += [who.name for who in desk.campaign.characters() if not who.retired]
            choices += [skill.name for skill in desk.campaign.skills()]
    # Names match whatever their spacing, so a completed one needs no quotes.
    words = ("".join(c for c in plain(choice) if c not in " '\"\\") for choice in choices)
    return [f"{choice} " for choice in words if choice.lower().startswith(word.lower())]
