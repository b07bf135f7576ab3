"""The shell at a terminal: history, completion, and news from the players as it comes."""

import threading
from collections.abc import Callable
from contextlib import suppress

import click

from ledger.errors import Refused
from ledger.words import plain
from ledger_cli import render
from ledger_cli.desk import Desk
from ledger_cli.root import campaign

PROMPT = "campaign> "
POLL_SECONDS = 0.3


class Prompt:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._typed: Callable[[], str] = str
        self._after: int | None = None
        self._busy, self._done = threading.Lock(), threading.Event()

    def converse(self, run: Callable[[str, Desk], int | None]) -> None:
        self._set_up_editing()
        with suppress(Refused):
            click.echo(plain(f"{self._desk.campaign.name} ({self._desk.campaign.rules})"))
            self._show_news()
        click.echo("Type `help` for the commands, and `exit` to leave.")
        watcher = threading.Thread(target=self._watch, daemon=True)
        watcher.start()
        try:
            while self._turn(run):
                pass
        finally:
            self._done.set()
            watcher.join()

    def _turn(self, run: Callable[[str, Desk], int | None]) -> bool:
        try:
            line = input(PROMPT)
            with self._busy:
                return run(line, self._desk) is not None
        except (KeyboardInterrupt, EOFError) as stop:
            click.echo()
            return isinstance(stop, KeyboardInterrupt)

    def _set_up_editing(self) -> None:
        with suppress(ImportError):  # Windows has no readline, and its console keeps a history.
            import readline

            self._typed = readline.get_line_buffer
            readline.set_completer_delims(" :=,")
            readline.set_completer(
                lambda word, index: [*completions(self._typed(), word, self._desk), None][index]
            )
            libedit = "libedit" in (readline.__doc__ or "")
            readline.parse_and_bind("bind ^I rl_complete" if libedit else "tab: complete")

    def _watch(self) -> None:
        while not self._done.wait(POLL_SECONDS):
            with self._busy, suppress(Refused):
                self._show_news()

    def _show_news(self) -> None:
        update = self._desk.campaign.updates(self._after)
        self._after = update.upto
        if lines := [line for it in update.changed + update.added for line in render.item(it)]:
            news = "\n".join(lines)
            click.echo(f"\r\x1b[K{news}\n{PROMPT}{self._typed()}", nl=False)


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
