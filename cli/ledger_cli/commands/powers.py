"""Powers, concentration and counters."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any

import click

import ledger
from ledger.words import signs
from ledger_cli import options, render, roll_options as on
from ledger_cli.desk import Desk
from ledger_cli.options import command
from ledger_cli.root import campaign


@command(
    campaign, "use", "use Tor rage", "use Wren fireball --for Ghoul --damage 27",
    "use Wren shield --roll last",
)  # fmt: skip
@click.argument("name")
@click.argument("power", nargs=-1, required=True, metavar="POWER")
@click.option("--for", "targets", multiple=True, metavar="NAMES", help="Default: the user.")
@click.option("--roll", metavar="ID", help="The earlier roll that it answers.")
@click.option("--spend", metavar="COUNTER", help="Pay with this instead, such as a higher slot.")
@click.option(
    "--damage", metavar="N|DICE", multiple=True, callback=options.one_amount,
    help="The amount as called out, or other dice for it.",
)  # fmt: skip
@options.together(options.then_next, on.edges, on.dice, on.hiding)
@click.option("--insist", is_flag=True, help="Record it, even by one who cannot act.")
def use(desk: Desk, name: str, power: list[str], targets: list[str], **given: Any) -> None:
    """Use a power: pay for it, roll for it, and apply it.

    \b
    A power's clauses, parted by semicolons, are any of:
      +2 on ac, +1d4 on attacks, +3d6 on damage, advantage on dex saves,
      resist fire, critical on 19, evasion, cannot act, a condition's name
      10 rounds, until start of next turn, until end of next turn,
      until long-rest, once, concentration, always
      8d6 fire damage, 2d8+3 healing, 5 temporary hp, 2 attacks with claws
      dex save 15 for half, wis save 15 for none, spends slot 1, spends ki 2
      reroll, reroll and keep best, replace the d20, succeed, halve damage
    """
    own = {key: given.pop(key) for key in ("roll", "spend", "damage", "then_next")}
    desk.wrote(desk.campaign.use(name, " ".join(power), targets, ledger.Options(**given), **own))


@command(campaign, "concentrate", "concentrate Wren --dice 12")
@click.argument("name")
@options.together(on.mods, on.adv_or_dis, on.talents, on.dice, options.secret)
def concentrate(desk: Desk, name: str, **given: Any) -> None:
    """Make the oldest save that is owed for concentration (d20 books)."""
    desk.wrote(desk.campaign.concentrate(name, ledger.Options(**given)))


def _who_what_how_many(words: Sequence[str], least: int) -> tuple[Sequence[str], str, int | None]:
    """`least` is how many names there must be."""
    if len(words) == least + 2 and words[-2].isdecimal() and not words[-1][-1:].isdecimal():
        raise click.UsageError("How many comes last, as in: gold 50. Quote a name with a number.")
    number = signs(words[-1]).strip().replace(",", "")
    if len(words) > least + 1 and re.fullmatch(r"[-+]?[0-9.]+", number):
        if not re.fullmatch(r"[-+]?[0-9]{1,18}", number):
            raise click.UsageError(f"How many must be a whole number, not '{words[-1][:60]}'.")
        return words[:-2], words[-2], int(number)
    if len(words) <= least or number.isdecimal():
        raise click.UsageError("Say who, then what, and then how many if it is not one.")
    return words[:-1], words[-1], None


names_and_thing = click.argument("words", nargs=-1, required=True, metavar="NAMES THING [N]")


@command(campaign, "spend", 'spend Wren "slot 1"', "spend party gold 5", signed=True)
@options.together(names_and_thing, options.secret)
def spend(desk: Desk, words: list[str], **how: Any) -> None:
    """Spend a slot, a use, coins or anything else that is counted."""
    desk.wrote(desk.campaign.spend(*_who_what_how_many(words, least=1), **how))


@command(campaign, "gain", "gain party xp 300", 'gain Mira "silver amulet"', signed=True)
@click.option("--new", is_flag=True, help="It is not the thing whose name starts the same.")
@options.together(names_and_thing, options.secret)
def gain(desk: Desk, words: list[str], **how: Any) -> None:
    """Gain experience, treasure, or a use back."""
    desk.wrote(desk.campaign.gain(*_who_what_how_many(words, least=1), **how))


@command(campaign, "give", "give Mira Wren amulet", "give Tor Mira gold 20", signed=True)
@click.argument("words", nargs=-1, required=True, metavar="FROM TO THING [N]")
@options.secret
def give(desk: Desk, words: list[str], **how: Any) -> None:
    """Hand something from one character to another."""
    (giver, taker, *first_words), last_word, count = _who_what_how_many(words, least=2)
    thing = " ".join([*first_words, last_word])
    desk.wrote(desk.campaign.hand_over(giver, taker, thing, count, **how))


@command(campaign, "holdings", "holdings Mira", "holdings --thing amulet", does="read")
@click.argument("name", required=False)
@click.option("--thing", metavar="THING", help="Who has it, and each hand that it passed through.")
def holdings(desk: Desk, name: str | None, thing: str | None) -> None:
    """List who has what."""

    def lines(found: list[ledger.Holding]) -> Iterator[str]:
        rows = ([each.character, each.thing, f"{each.count:,}", each.most] for each in found)
        yield from render.table(["Who", "Thing", "Has", "At most"], rows, "Nobody has any.")
        if thing is not None:
            yield from ("", *render.log(desk.campaign.hands(thing)))

    desk.say(desk.campaign.holdings(name, thing), lines)
