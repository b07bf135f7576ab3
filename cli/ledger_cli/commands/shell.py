"""The same commands, one a line, in one process."""

import shlex
import sys
from dataclasses import replace

import click

from ledger.errors import Refused
from ledger_cli.desk import Desk
from ledger_cli.options import command
from ledger_cli.root import campaign
from ledger_cli.running import execute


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
        from ledger_cli import prompt  # prompt_toolkit is slow to import.

        prompt.converse(desk, run_line)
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
