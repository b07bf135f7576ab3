"""Declaring commands, and the options that several share."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import update_wrapper
from pathlib import Path
from typing import Any, Literal, TypeVar

import click

from ledger.errors import Lost, Refused
from ledger.words import key, signs
from ledger_cli.desk import Desk
from ledger_cli.parsing import Command, Signed

F = TypeVar("F", bound=Callable[..., Any])

_OUTSIDE = ("init", "export", "import")
_INSIDE = ("note", "rebuild")
"""Of the commands that neither just read nor just write, those that the console may give."""


class Suggested(click.Choice):  # type: ignore[type-arg]
    """The usual values, for a shell to complete. The library reads whatever is given."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return value


view = click.option(
    "--view",
    type=click.Choice(["gm", "player"], case_sensitive=False),
    help="Whose view to show. The players' leaves out all that is sealed.",
)
at = click.option("--at", metavar="ID", help="As things stood after that command.")
note = click.option("--note", "-n", default="", metavar="TEXT", help="A remark to record with it.")
secret = click.option("--secret", "-s", is_flag=True, help="Seal it from the players.")
why = click.option("--why", "-w", required=True, metavar="TEXT", help="The reason, for the record.")
session = click.option("--session", metavar="N", help="One session: its number, or `last`.")
character = click.option("--as", "character", metavar="NAME", help="Whose roll it is.")

then_next = click.option("--next", "then_next", is_flag=True, help="Then pass the turn on.")
lasting = (
    click.option(
        "--rounds", type=int, metavar="N", help="It ends as this turn comes round the Nth time."
    ),
    click.option(
        "--until",
        type=Suggested(["short-rest", "long-rest", "session-end"]),
        metavar="WHEN",
        help='short-rest, long-rest, session-end, or "start of NAME" or "end of NAME".',
    ),
    click.option("--concentration", metavar="NAME", help="It lasts while they concentrate on it."),
    click.option("--open", "shown", is_flag=True, help="Let the players see it on a sealed NPC."),
)


def together(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    def apply(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


def command(
    group: click.Group,
    name: str,
    *examples: str,
    does: Literal["read", "write", "other"] = "write",
    signed: bool = False,
) -> Callable[[Callable[..., None]], click.Command]:
    """The function is given a `Desk` that is set to the command's --view and --at.

    With `signed`, an argument may start with a minus.
    """

    def declare(function: Callable[..., None]) -> click.Command:
        def callback(view: Any, at: str | None = None, **arguments: Any) -> None:
            context = click.get_current_context()
            desk = context.find_object(Desk)
            assert desk is not None
            if view and context.find_root().params.get("view") not in (None, view):
                raise click.UsageError("Give --view once: it cannot have two values.")
            desk = replace(desk, view=view or desk.view, at=at)
            files = any(
                isinstance(text, Path)
                for value in arguments.values()
                for text in (value if isinstance(value, tuple) else [value])
            )
            if desk.confined and (
                files or name in _OUTSIDE or (does == "other" and name not in _INSIDE)
            ):
                raise Refused(
                    "That reaches beyond the campaign, so it is only for the terminal.",
                    "Exports, backups and uploads have buttons here.",
                )
            try:
                function(desk, **arguments)
            except Lost as lost:
                if desk.db in desk.open:  # The damage showed only once it was open.
                    desk.library()._name_a_backup(lost, desk.db)
                raise
            finally:
                desk.clear_progress()

        declared = group.command(
            name, epilog=example(*examples), cls=Signed if signed else Command
        )(function)
        declared.callback = update_wrapper(callback, function)
        shared = {"read": (at, view), "write": (note, view), "other": (view,)}[does]
        for option in shared:
            option(declared)
        return declared

    return declare


def example(*lines: str) -> str:
    return "\b\nExample:\n" + "\n".join(f"  campaign {line}" for line in lines)


def pairs(texts: Sequence[str], sample: str) -> dict[str, str]:
    split, given = [text.partition("=") for text in texts], dict[str, str]()
    for name, sign, value in split:
        if not sign:
            raise click.UsageError(f"'{name}' needs a value, as in {sample}.")
        if given.setdefault(key(name), value) != value:
            raise click.UsageError(f"Give '{name}' once: it cannot have two values.")
    return {name: value for name, _, value in split}


def numbers(text: str, flag: str) -> list[int]:
    try:
        return [int(face) for face in signs(text).split(",")]
    except ValueError:
        raise click.UsageError(f"{flag} takes whole numbers, not '{text[:60]}'.") from None


def faces(_: click.Context, option: click.Parameter, text: str | None) -> list[int] | None:
    return None if text is None else numbers(text, option.opts[0])


def one_amount(_: click.Context, __: click.Parameter, texts: Sequence[str]) -> str | None:
    """click would keep the last of several, and drop the rest in silence."""
    if len(texts) > 1:
        raise click.UsageError("Give --damage once, with commas between those of several attacks.")
    return texts[0] if texts else None


def each(_: click.Context, option: click.Parameter, texts: Sequence[str]) -> object:
    """One value, or one for each NAME=."""
    flag = option.opts[0]

    def value(text: str) -> list[int] | int:
        found = numbers(text, flag)
        return found if flag in ("--dice", "--roll-off") or len(found) > 1 else found[0]

    if len(texts) == 1 and "=" not in texts[0] and flag != "--roll-off":
        return value(texts[0])
    named: dict[str, Any] = {}
    for name, sign, text in (text.rpartition("=") for text in texts):
        if not sign or (name in named and flag != "--roll-off"):
            raise click.UsageError(
                f"Give {flag} once for each person, as in {flag} Mira=14, or once for all, "
                f"as in {flag} 14,9."
            )
        named[name] = named[name] + value(text) if name in named else value(text)
    return named or None
