"""Running one command line, so that whatever goes wrong ends as a plain message."""

import io
import os
import re
from collections.abc import Sequence

import click

from ledger.errors import Refused
from ledger.words import plain
from ledger_cli.desk import Desk
from ledger_cli.root import campaign
from ledger_cli.wording import typed

INTERRUPTED = 130

_VARIABLES = ("CAMPAIGN_DB", "CAMPAIGN_GM", "CAMPAIGN_ADDRESS")
# How Python hands over bytes that are not text.
_NOT_TEXT = re.compile("[\ud800-\udfff]")
_PASSWORD = re.compile(r"(postgres\S*?://?[^:/\s]*:(?=\S*@)|password=)(?:\S*(?=@)|[^&\s']*)")


def execute(arguments: Sequence[str], desk: Desk) -> int:
    """Returns the exit status."""
    try:
        _check_text(arguments)
        status = _main(list(arguments), desk)
    except click.ClickException as wrong:
        if isinstance(wrong, click.NoSuchOption) and wrong.option_name in ("--db", "--json"):
            return _fail(f"{wrong.option_name} goes before the command's name.", wrong.exit_code)
        shown = io.StringIO()
        wrong.show(shown)
        click.echo("\n".join(map(_safe, shown.getvalue().splitlines())), err=True)
        return wrong.exit_code
    except Refused as refusal:
        desk.refusals[:] = [refusal]
        return _fail(refusal.worded(typed), 1)
    except click.Abort:
        return _fail(
            "Interrupted. A command is stored whole or not at all: see `log`.", INTERRUPTED
        )
    except OSError as error:
        return _fail(f"The output failed: {error.strerror}. See in `log` what was stored.", 1)
    return status if isinstance(status, int) else 0


def _main(words: list[str], desk: Desk) -> object:
    """A line that starts with its command gives the group nothing to parse."""
    command = campaign.commands.get(words[0]) if words else None
    if command is None or isinstance(command, click.Group):
        return campaign.main(words, "campaign", obj=desk, standalone_mode=False)
    name, settings = f"campaign {words[0]}", campaign.context_settings
    return command.main(words[1:], name, obj=desk, standalone_mode=False, **settings)


def _check_text(arguments: Sequence[str]) -> None:
    """Before anything is done, since afterwards the result could not be printed."""
    given = {f"'{argument}'": argument for argument in arguments} | {
        variable: os.getenv(variable, "") for variable in _VARIABLES
    }
    for what, text in given.items():
        if _NOT_TEXT.search(text):
            raise Refused(f"{what} is not valid Unicode. Give it again, in UTF-8.")


def _fail(message: str, status: int) -> int:
    click.secho(_safe(message), fg="red", err=True)
    return status


def _safe(line: str) -> str:
    """A message may repeat what was typed: a huge text, escapes, or a URL in the wrong place."""
    short = line if len(line) < 800 else f"{line[:300]} … {line[-300:]}"
    return plain(_PASSWORD.sub(r"\1***", short))
