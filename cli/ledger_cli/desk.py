"""What commands share: the ledger in use, and the way to answer."""

from __future__ import annotations

import gc
import os
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, TypeVar

import click

import ledger
from ledger.errors import Refused
from ledger.words import plain
from ledger_cli import render

if TYPE_CHECKING:
    from rich.progress import Progress

    from ledger.requests import Id, View

T = TypeVar("T")


@dataclass
class Desk:
    db: str = "campaign.db"
    json: bool = False
    view: View | None = None
    at: Id | None = None
    in_shell: bool = False
    confined: bool = False
    """Whether its commands come over the web, and so must stay inside the ledger."""
    refusals: list[Refused] = field(default_factory=list)
    open: dict[str, ledger.Campaign] = field(default_factory=dict)
    _began: float = field(default_factory=time.monotonic, init=False)
    _bar: Progress | None = field(default=None, init=False)

    @property
    def by(self) -> str:
        return os.environ.get("CAMPAIGN_GM") or "GM"

    @property
    def campaign(self) -> ledger.Campaign:
        if self.db not in self.open:
            self.open[self.db] = self.library().open(self.db, by=self.by)
        campaign = self.open[self.db]
        return (campaign.screened() if self.view == "player" else campaign).seen(at=self.at)

    def library(self) -> type[ledger.Campaign]:
        """Importing is most of a command's time, and the collector only slows that down."""
        campaign = ledger.Campaign
        if not gc.isenabled():
            gc.freeze()
            gc.enable()
        return campaign

    def close(self) -> None:
        while self.open:
            self.open.popitem()[1].close()

    def say(self, value: T, lines: Callable[[T], Iterable[str]]) -> None:
        self.clear_progress()
        if self.json:
            import msgspec

            click.echo(msgspec.json.encode(value, enc_hook=_encodable))
        else:
            for line in lines(value):
                click.echo(line)

    def wrote(self, item: ledger.Item) -> None:
        try:
            self.say(item, render.written)
        except BrokenPipeError:
            self.warn(f"The output was closed. The command is stored, as #{item.id}.")
            raise
        for warning in item.warnings:
            self.warn(warning)

    def warn(self, text: str) -> None:
        self.clear_progress()
        click.secho(plain(text), fg="yellow", err=True)

    def progress(self, done: int, total: int | None) -> None:
        if self._bar is None and time.monotonic() - self._began > 0.2 and sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import Progress

            self._bar = Progress(
                console=Console(stderr=True), transient=True, redirect_stdout=False
            )
            self._bar.add_task("Working")
            self._bar.start()
        if self._bar is not None:
            said = "Working" if total else f"Working: {done:,}"
            self._bar.update(self._bar.task_ids[0], completed=done, total=total, description=said)

    def clear_progress(self) -> None:
        if self._bar is not None:
            self._bar.stop()
            self._bar = None


def _encodable(value: object) -> object:
    if isinstance(value, Fraction):
        return f"{value.numerator}/{value.denominator}"
    if isinstance(value, Iterable):
        return list(value)
    raise NotImplementedError(type(value))
