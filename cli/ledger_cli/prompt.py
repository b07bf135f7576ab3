"""The shell at a terminal: history, completion, and news from the players as it comes."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import suppress

import click
from prompt_toolkit import PromptSession
from prompt_toolkit.application import run_in_terminal
from prompt_toolkit.completion import Completer, Completion
from prompt_toolkit.document import Document

from ledger.errors import Refused
from ledger.words import plain
from ledger_cli import render
from ledger_cli.completion import completions, last_word
from ledger_cli.desk import Desk

POLL_SECONDS = 0.3


class _Prompt(Completer):
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._after: int | None = None
        self._session = PromptSession[str](
            "campaign> ", completer=self, complete_while_typing=False
        )

    def get_completions(self, document: Document, _: object) -> Iterator[Completion]:
        line = document.text_before_cursor
        typed = len(last_word(line))
        return (Completion(completion, -typed) for completion in completions(line, self._desk))

    def ask(self) -> str:
        def watch() -> None:
            self._session.app.create_background_task(self._watch())

        return self._session.prompt(pre_run=watch)

    async def _watch(self) -> None:
        while True:
            with suppress(Refused):
                await self._show_news()
            await asyncio.sleep(POLL_SECONDS)

    async def _show_news(self) -> None:
        update = self._desk.campaign.updates(self._after)
        self._after = update.upto
        if lines := [line for item in update.changed + update.added for line in render.item(item)]:
            await run_in_terminal(lambda: click.echo("\n".join(lines)))


def converse(desk: Desk, run: Callable[[str, Desk], int | None]) -> None:
    with suppress(Refused):
        click.echo(plain(f"{desk.campaign.name} ({desk.campaign.rules})"))
    click.echo("Type `help` for the commands, and `exit` to leave.")
    prompt = _Prompt(desk)
    with suppress(EOFError):
        while True:
            with suppress(KeyboardInterrupt):
                if run(prompt.ask(), desk) is None:
                    return
