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
from ledger.words import plain
from ledger_cli import render

if TYPE_CHECKING:
    from ledger.requests import Id, View

T = TypeVar("T")


@dataclass
class Desk:
    db: str = "campaign.db"
    json: bool = False
    view: View | None = None
    at: Id | None = None
    in_shell: bool = False
    open: dict[str, ledger.Campaign] = field(default_factory=dict)
    _drawn: float = field(default_factory=time.monotonic)
    _bar: bool = False

    @property
    def by(self) -> str:
        return os.environ.get("CAMPAIGN_GM") or "GM"

    @property
    def campaign(self) -> ledger.Campaign:
        if self.db not in self.open:
            self.open[self.db] = self.library().open(self.db, by=self.by)
        return self.open[self.db].seen(self.view, at=self.at)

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
        if time.monotonic() - self._drawn > 0.2 and sys.stderr.isatty():
            share = (
                f"{'█' * (30 * done // total):░<30} {done / total:.0%}" if total else f"{done:,}"
            )
            click.echo(f"\r\x1b[KWorking {share}", nl=False, err=True)
            self._drawn, self._bar = time.monotonic(), True

    def clear_progress(self) -> None:
        if self._bar:
            click.echo("\r\x1b[K", nl=False, err=True)
            self._bar = False


def _encodable(value: object) -> object:
    if isinstance(value, Fraction):
        return f"{value.numerator}/{value.denominator}"
    if isinstance(value, Iterable):
        return list(value)
    raise NotImplementedError(type(value))
