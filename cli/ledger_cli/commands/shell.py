"""The same commands, one a line, in one process."""

import re
import shlex
import sys
from dataclasses import replace
from io import BufferedReader
from typing import cast

import click

from ledger import files
from ledger.errors import Refused
from ledger_cli.desk import Desk
from ledger_cli.options import command
from ledger_cli.root import campaign
from ledger_cli.running import execute

# What macOS and word processors make of quotes and of the two hyphens before a flag.
_TYPESET = r"""
    (?<![^\s=]) (?: [“”„] (?P<double>[^“”"]*) [“”"] | ‘ (?P<single>.*?) [’'] (?!\w)
                  | (?P<unclosed>[“„‘]) )
    | (?<!\S) (?P<dashes>[–—]) (?=[a-z]{2})
"""
# Straight quotes and escapes are matched only so that what they hold is left alone.
_WINDOWS = r""" | "[^"]*" | '[^']*' """
_POSIX = r""" | "(?:\\.|[^"\\])*" | '[^']*' | (?P<folder>\\)(?=\w) | \\. """


@command(campaign, "shell", "shell", "shell < evening.txt", does="other")
def shell(desk: Desk) -> None:
    """Type command after command, with no wait for starting up.

    At a terminal, Tab completes and the arrow keys recall; `exit` or Ctrl-D leaves. From a pipe
    or a file it stops at the first refusal.
    """
    if desk.in_shell:
        raise Refused("This is the shell already. Type a command, or `exit`.")
    desk = replace(desk, in_shell=True)
    # On Windows the prompt cannot be drawn unless the output is the console too.
    if sys.stdin.isatty() and (sys.platform != "win32" or sys.stdout.isatty()):
        from ledger_cli import prompt  # prompt_toolkit is slow to import.

        prompt.converse(desk, run_line)
        return
    lines = files.decoded(cast(BufferedReader, sys.stdin.buffer), "surrogateescape")
    lines.reconfigure(newline="\n")  # A pipe on Windows can double the carriage returns.
    for number, line in enumerate(lines, 1):
        if (status := run_line(line.removeprefix("\ufeff"), desk)) is None:
            return
        if status:
            desk.warn(f"Stopped at line {number}. The lines before it are stored.")
            raise click.exceptions.Exit(status)


def split(line: str) -> list[str]:
    """As a POSIX shell would, except that the backslashes of a Windows path stay."""
    windows = sys.platform == "win32"
    plain = re.sub(_TYPESET + (_WINDOWS if windows else _POSIX), _retyped, line, flags=re.VERBOSE)
    words = shlex.shlex(plain, posix=True)
    words.whitespace_split, words.commenters = True, ""
    words.whitespace += "\u00a0\u3000"
    words.escape = "" if windows else "\\"
    return list(words)


def _retyped(found: re.Match[str]) -> str:
    if found.lastgroup == "unclosed":
        raise ValueError
    if found.lastgroup == "dashes":
        return "--"
    return shlex.quote(found[found.lastgroup]) if found.lastgroup else found[0]


def run_line(line: str, desk: Desk) -> int | None:
    """The exit status, or None to leave."""
    try:
        words = [] if line.lstrip().startswith("#") else split(line)
    except ValueError:
        desk.warn("A quotation is not closed. Put text with an apostrophe in double quotes.")
        return 2
    words = words[1:] if words[:1] == ["campaign"] else words
    if words in (["exit"], ["quit"]):
        return None
    if words[:1] == ["help"]:
        words = [*words[1:], "--help"]
    return execute(words, desk) if words else 0
