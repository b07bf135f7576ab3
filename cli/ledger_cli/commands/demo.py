"""A short adventure in each system, played through the real commands."""

import io
import itertools
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from ledger.backups.folder import VARIABLE
from ledger.errors import Refused
from ledger.files import os_errors
from ledger.words import when
from ledger_cli.commands.serving import open_console, starting
from ledger_cli.commands.shell import run_line
from ledger_cli.desk import Desk
from ledger_cli.options import command
from ledger_cli.root import campaign

_ADVENTURES = {"a5e": ("a5e", "boss", "finale"), "target21": ("target21",)}
"""In the browser, the finale is left for the user to play."""
_ENDINGS = ("md", "html", "jsonl")


@command(campaign, "demo", "demo", "demo --play", does="other")
@click.option("--play", is_flag=True, help="Then go on with it in the browser, mid-fight.")
@starting
def demo(desk: Desk, play: bool, **how: Any) -> None:
    """Watch two short adventures and a boss fight, and keep the ledgers."""
    names = (f"campaign-demo{when(n > 1, f'-{n}')}" for n in itertools.count(1))
    folder = next(Path(name) for name in names if not Path(name).exists())
    with os_errors("make", folder):
        folder.mkdir()
    with _backups_in(folder / "backups"):
        _adventures(desk, folder, play)
        if play:
            open_console(replace(desk, db=(folder / "a5e.db").as_posix()), **how)
            return
    kept = sorted(str(path) for path in folder.iterdir() if path.is_file())
    desk.say({"folder": str(folder), "files": kept}, lambda _: _what_next(folder))


@contextmanager
def _backups_in(folder: Path) -> Iterator[None]:
    """So that deleting the demo's folder leaves nothing of it."""
    before = os.environ.get(VARIABLE, "")
    os.environ[VARIABLE] = str(folder)
    try:
        yield
    finally:
        os.environ[VARIABLE] = before


def _adventures(desk: Desk, folder: Path, play: bool) -> None:
    for system, parts in _ADVENTURES.items():
        stem = (folder / system).as_posix()
        lines = [
            line for part in parts if not (play and part == "finale") for line in _script(part)
        ]
        lines += [*(f"export -o {stem}.{ending}" for ending in _ENDINGS), "verify"]
        if desk.json or play:
            with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
                _play(lines, Desk(f"{stem}.db", open=desk.open, in_shell=True))
        else:
            _play(lines, Desk(f"{stem}.db", open=desk.open, in_shell=True))


def _script(name: str) -> list[str]:
    script = Path(__file__).parents[1] / "adventures" / f"{name}.txt"
    return [*script.read_text("utf-8").splitlines(), ""]


def _play(lines: list[str], desk: Desk) -> None:
    """A line that starts with ! is there to show a refusal."""
    for line in lines:
        if line.startswith("#"):
            click.secho(line[2:], italic=True, fg="magenta")
            continue
        typed = line.removeprefix("! ")
        click.secho(typed and f"> {typed}", dim=True)
        if bool(run_line(typed, desk)) != (typed != line):
            raise Refused(f"The demo did not go as written, at: {typed}")
    click.echo()


def _what_next(folder: Path) -> list[str]:
    program = sys.argv[0] if not shutil.which("campaign") else "campaign"
    db = f"{program} --db {folder / 'a5e.db'}"
    return [
        click.style(f"The ledgers and their logs are in {folder}. Try these next:", bold=True),
        f"  open {folder / 'a5e.html'} in a browser",
        f"  {db} play",
        f"  {db} explain last",
        f"  {db} log --view player",
        f"  {db} shell",
        f"  {program} verify {folder / 'a5e.jsonl'}",
        f'  {program} init "My campaign" --rules a5e',
    ]
