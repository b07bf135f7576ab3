"""Short, coloured text for a person. click leaves the colour out in a pipe."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from click import style

import ledger
from ledger.words import counted, plain, when

if TYPE_CHECKING:
    from ledger import Item
    from ledger.audit import Audit
    from ledger.reports.replay import Step
    from ledger.reports.sheets import CharacterSheet
    from ledger.reports.stats import Luck, Stats

_VERDICT = re.compile(
    r"(?<=· )(?:(?:group )?critical )?(?:(success|hit|[^·]* wins)|(failure|miss)|waiting|a? ?tie)\b"
    r"|(?<=· )[^·]*[ (](?:(success)|(failure))\)?(?= ·)"
)
_BAR = 24


def _coloured(line: str) -> str:
    def paint(found: re.Match[str]) -> str:
        return style(
            found[0],
            fg="green" if found[1] or found[3] else "red" if found[2] or found[4] else "yellow",
            bold=True,
        )

    line = re.sub(r"(?<= = )-?\d+", lambda total: style(total[0], bold=True), line)
    return _VERDICT.sub(paint, line)


def item(told: Item, clock: str = "") -> Iterator[str]:
    lines = told.text.split("\n")
    if told.voided:
        lines = [style(line, strikethrough=True, dim=True) for line in lines]
    elif isinstance(told, ledger.RollItem) or told.kind == "amendment":
        lines = list(map(_coloured, lines))
    label = f"#{told.id}{clock}"
    indent = " " * (len(label) + 1)
    yield f"{style(label, fg='cyan')} {lines[0]}" + when(
        told.secret, style(" (secret)", fg="magenta")
    )
    yield from (f"{indent}  {line}" for line in lines[1:])
    yield from (indent + style(plain(remark), dim=True) for remark in told.remarks())


def written(told: Item) -> Iterator[str]:
    for each in sorted([told, *told.others], key=lambda each: each.id):
        yield from item(each)
    yield from (style(f"→ {line}", bold=True) for line in told.now)
    if told.receipt:
        yield f"Receipt, for the players to keep: {told.receipt}"
    if told.backup and Path(told.backup).exists():
        yield plain(f"Backed up to {told.backup}")
    elif told.backup:
        yield plain(f"Backing up to {told.backup}. That takes a minute, and you need not wait.")


def log(items: Iterable[Item]) -> Iterator[str]:
    heading = None
    for told in items:
        rolled_at = told.rolled_at if isinstance(told, ledger.RollItem) else None
        moment = datetime.fromisoformat(rolled_at or told.at).astimezone()
        its_own = f"{moment:%A} {moment.date()}" + when(told.session, f" · session {told.session}")
        if its_own != heading:
            heading = its_own
            yield style(heading, bold=True)
        yield from item(told, f" {moment:%H:%M}")
    if heading is None:
        yield "Nothing in the log matches."


def replay(steps: Iterable[Step]) -> Iterator[str]:
    for step in steps:
        yield from (line for told in step.items for line in item(told))
        yield from (style(f"    → {change}", fg="blue") for change in step.changes)


def explanation(told: Item) -> Iterator[str]:
    yield from item(told)
    for section in told.explanation or ():
        yield style(f"\n{section.heading}", bold=True)
        yield from (f"  {line}" for line in section.lines)


def table(heads: Sequence[str], rows: Iterable[Sequence[object]], empty: str) -> Iterator[str]:
    from rich.console import Console  # Slow to import, and no roll needs it.
    from rich.table import Column, Table
    from rich.text import Text

    grid = Table(*(Column(head, overflow="fold") for head in heads), box=None, pad_edge=False)
    for row in rows:
        # As Text, so that a name is never taken for markup.
        grid.add_row(*(Text(plain("" if cell is None else str(cell))) for cell in row))
    # In a pipe, a row stays on one line.
    console = Console(width=None if sys.stdout.isatty() else 10**5, color_system=None)
    with console.capture() as shown:
        console.print(grid)
    head, *lines = (line.rstrip() for line in shown.get().splitlines())
    yield from (style(head, bold=True), *lines) if grid.rows else (empty,)


def sheet(who: CharacterSheet) -> Iterator[str]:
    yield " · ".join([style(plain(who.name), bold=True), *who.heading()])
    yield from (plain(f"  {name:<10} {', '.join(held)}") for name, held in who.lines().items())
    for place, power in enumerate(who.powers or ()):
        yield plain(f"  {when(not place, 'powers'):<10} {power.name}={power.text}")


def audit(report: Audit) -> Iterator[str]:
    yield from (
        style(f"#{problem.entry}: {problem.message}", fg="red") for problem in report.problems
    )
    first, *rest = report.text.replace("Only a receipt", "Only a receipt (--receipt)").split("\n")
    yield from (style(first, fg="green" if report.ok else "red", bold=True), *rest)


def stats(found: Stats, detail: bool) -> Iterator[str]:
    yield from table(found.headings(), found.rows(), "Nothing has been rolled yet.")
    everyone = {"Everyone together": found} if len(found.characters) > 1 else {}
    for name, luck in [*found.characters.items(), *everyone.items()] if detail else ():
        yield from ("", *_luck(plain(name), luck))


def _luck(name: str, luck: Luck) -> Iterator[str]:
    for sort, dice in luck.dice.items():
        bars = dice.bars()
        yield (
            style(name, bold=True)
            + f" · a fair {sort} would give each {dice.count / len(bars):.1f} (┊)"
        )
        yield from (
            f"  {face:>6}  {_bar(list(bars.values()), n)}".rstrip() for n, face in enumerate(bars)
        )
        yield style(f"  {dice.text}", fg="red" if dice.flagged else None)
    if luck.d20.count or not luck.dice:
        fair = f" · a fair d20 would give each face {luck.d20.count / 20:.1f} (┊)"
        yield from (style(name, bold=True) + fair, *_histogram(luck))
    if luck.degrees:
        yield plain(
            "  " + ", ".join(f"{degree} {count:,}" for degree, count in luck.degrees.items())
        )
    for origin, dice in luck.origins.items():
        yield style(f"  {origin}: {dice.text}", fg="red" if dice.flagged else None)
    if len(luck.origins) > 1:
        yield style(f"  together: {luck.d20.text}", fg="red" if luck.d20.flagged else None)
    if luck.checks:
        expected = f"the odds gave {luck.expected_successes:.1f}"
        yield f"  {luck.successes} of {luck.checks} succeeded, where {expected}."
    made = {
        "attack": luck.attacks,
        "damage roll": luck.damage_rolls,
        "death save": luck.death_saves,
    }
    if told := [counted(count, kind) for kind, count in made.items() if count]:
        yield f"  Among the rolls: {', '.join(told)}."


def _histogram(luck: Luck) -> Iterator[str]:
    """One column of bars for each origin."""
    yield ("      " + "".join(f"{origin:<{_BAR + 8}}" for origin in luck.origins)).rstrip()
    for face in range(20):
        bars = "".join(_bar(dice.faces, face) for dice in luck.origins.values())
        yield f"  {face + 1:>2}  {bars}".rstrip()


def _bar(counts: list[int], face: int) -> str:
    scale = min(4, _BAR / max(counts))
    cells = list(f"{'█' * round(counts[face] * scale):<{_BAR + 1}}")
    fair = round(sum(counts) / len(counts) * scale)
    cells[fair] = "┊" if cells[fair] == " " else "▓"
    return f"{counts[face]:>4} {''.join(cells)}  "
