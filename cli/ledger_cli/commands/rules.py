"""The rules that the table plays."""

from collections.abc import Iterator

import click

import ledger
from ledger import inputs
from ledger.errors import Refused
from ledger.words import plain
from ledger_cli import render
from ledger_cli.desk import Desk
from ledger_cli.options import command, example
from ledger_cli.root import campaign


@campaign.group(epilog=example("rules list", "rules show 5e", "rules adopt house.toml"))
def rules() -> None:
    """List, show or adopt rulebooks, and note house rules."""


@command(rules, "list", "rules list", does="read")
def list_books(desk: Desk) -> None:
    """List the rulebooks that are shipped."""
    books = [{"name": book.name, "title": book.title} for book in ledger.rulebooks()]
    rows = ([book["name"], book["title"]] for book in books)
    desk.say(books, lambda _: render.table(["Book", ""], rows, ""))


@command(rules, "show", "rules show", "rules show d100", does="read")
@click.argument("book", required=False)
def show(desk: Desk, book: str | None) -> None:
    """Print the rulebook in force with its house rules, or a shipped one, as TOML."""
    from ledger.reports.books import shipped  # It needs no ledger.

    desk.say(desk.campaign.rulebook() if book is None else shipped(book), _as_toml)


def _as_toml(book: "ledger.Rules") -> Iterator[str]:
    yield from (plain(line.replace("\t", " ")) for line in book.text.rstrip("\n").split("\n"))
    if book.remarks:
        yield ""
    yield from (f"# {remark}" for remark in book.remarks)


@command(rules, "adopt", "rules adopt house.toml", "rules adopt 5e")
@click.argument("book", metavar="FILE|BOOK")
def adopt(desk: Desk, book: str, note: str) -> None:
    """Play by another rulebook from now on. Earlier rolls keep theirs."""
    if desk.confined and book not in (each.name for each in ledger.rulebooks()):
        raise Refused("Only a shipped book can be named here.", "Rules has a button for a file.")
    desk.wrote(desk.campaign.adopt_rules(book, note=note))


@command(rules, "note", 'rules note "Drinking a potion is a bonus action"', does="other")
@click.argument("text", nargs=-1, required=True, metavar="TEXT")
def note(desk: Desk, text: list[str]) -> None:
    """Record a house rule in words. To repeal it, void it."""
    desk.wrote(desk.campaign.note_rule(" ".join(text)))


@command(rules, "condition", 'rules condition shaken "-1 on checks" --levels 3', signed=True)
@click.argument("name")
@click.argument("effect", default="", metavar="[PHRASES]")
@click.option("--levels", default=0, metavar="N", help="Its amounts count once for each level.")
def condition(desk: Desk, name: str, effect: str, levels: int, note: str) -> None:
    """Add a condition of the campaign's own. Adding it again corrects it."""
    desk.wrote(desk.campaign.give(inputs.DefineCondition(name, effect, levels, note=note)))
