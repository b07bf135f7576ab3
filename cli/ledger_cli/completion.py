"""What may come next on a command line."""

import re
from contextlib import suppress

import click

from ledger.errors import Refused
from ledger.words import plain
from ledger_cli.desk import Desk
from ledger_cli.root import campaign


def last_word(line: str) -> str:
    return re.split("[ :=,]", line)[-1]


def completions(line: str, desk: Desk) -> list[str]:
    word = last_word(line)
    current: click.Command = campaign
    for typed in line.removesuffix(word).split():
        if isinstance(current, click.Group) and typed in current.commands:
            current = current.commands[typed]
    if word.startswith("-"):
        choices = [flag for param in current.params for flag in param.opts if flag.startswith("--")]
    elif isinstance(current, click.Group):
        choices = list(current.commands)
    else:
        choices = ["party", "last"]
        with suppress(Refused):
            choices += [who.name for who in desk.campaign.characters() if not who.retired]
            choices += [skill.name for skill in desk.campaign.skills()]
    # Names match whatever their spacing, so a completed one needs no quotes.
    words = (
        "".join(letter for letter in plain(choice) if letter not in " '\"\\") for choice in choices
    )
    return [f"{choice} " for choice in words if choice.lower().startswith(word.lower())]
