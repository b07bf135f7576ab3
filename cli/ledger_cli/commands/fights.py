"""Attacks, hit points, turns and rests."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Sequence
from typing import Any

import click

import ledger
from ledger.words import plain, when
from ledger_cli import options, render, roll_options as on
from ledger_cli.desk import Desk
from ledger_cli.options import command, example
from ledger_cli.root import campaign

rolled = options.together(options.character, on.mods, on.thrown, options.secret)


@command(
    campaign, "attack", "attack Mira goblin", "attack Mira Ogre longbow --dice 15 --damage 7",
    'attack Wolf Tor bite --bonus 4 --damage "2d4+2 piercing"',
)  # fmt: skip
@click.argument("name")
@click.argument("target", required=False)
@click.argument("attack", nargs=-1, metavar="[ATTACK]")
@on.damage
@click.option("--bonus", type=int, metavar="N", help="The bonus of an attack that is on no sheet.")
@click.option("--ac", type=int, metavar="N", help="The target's armour class, if not the sheet's.")
@click.option("--ranged", is_flag=True, help="It is made from a distance.")
@options.together(on.magical, on.powers, options.then_next, on.edges, on.helper, on.dice, on.hiding)
@click.option("--no-critical", is_flag=True, help="A natural 20 only hits.")
@click.option("--insist", is_flag=True, help="Record it, even by the fallen or at the dead.")
def attack(desk: Desk, name: str, target: str | None, attack: list[str], **given: Any) -> None:
    """Attack, and on a hit deal the damage (d20 books).

    With one name, whoever's turn it is attacks them. If NAME is a band, each of it attacks, and
    TARGET may be a list to share out.
    """
    keys = ("damage", "bonus", "ac", "ranged", "magical", "powers", "then_next")
    own = {key: given.pop(key) for key in keys}
    who, whom = (None, name) if target is None else (name, target)
    how = ledger.Options(**given)
    desk.wrote(desk.campaign.attack(who, whom, " ".join(attack) or None, how, **own))


def _names_and_amount(words: Sequence[str]) -> tuple[Sequence[str], str | None]:
    """The amount starts with a number or a die, or is the last word."""
    starts = (i for i, word in enumerate(words) if re.match(r"\s*[-+(]*d?[0-9%]", word))
    place = next(starts, max(0, len(words) - 1))
    return words[:place], " ".join(words[place:]) or None


@command(
    campaign, "damage", "damage Tor 7", 'damage party "8d6 fire" --half-for last',
    "damage --dice 4", 'damage --from 12 "5 piercing + 3 fire"',
    signed=True,
)  # fmt: skip
@click.argument("words", nargs=-1, metavar="[NAMES AMOUNT]")
@click.option("--half-for", metavar="ID", help="Those who made this save take half.")
@click.option("--from", "hit", metavar="ID", help="The hit that owes it. Default: the last.")
@options.together(on.magical, rolled)
def damage(desk: Desk, words: list[str], hit: str | None, **given: Any) -> None:
    """Deal damage, rolled once for all. With no NAMES, settle what a hit owes.

    AMOUNT is a number, dice such as "8d6 fire", or a saved roll.
    """
    only_a_name = len(words) == 1 and not re.match(r"\s*[-(d]*[0-9]", words[0])
    if only_a_name and hit is None:
        raise click.UsageError(f"How much does {words[0]} take? Add the amount.")
    names, amount = (words, None) if only_a_name else _names_and_amount(words)
    own = {key: given.pop(key) for key in ("character", "half_for", "magical")}
    desk.wrote(desk.campaign.damage(names, amount, ledger.Options(**given), hit=hit, **own))


@command(campaign, "heal", 'heal Mira "2d4+2"', "heal party 5 --temporary", signed=True)
@click.argument("words", nargs=-1, required=True, metavar="NAMES AMOUNT")
@click.option("--temporary", is_flag=True, help="Give temporary hit points instead.")
@rolled
def heal(
    desk: Desk, words: list[str], temporary: bool, character: str | None, **given: Any
) -> None:
    """Give hit points back."""
    names, amount = _names_and_amount(words)
    if not names or not amount:
        raise click.UsageError("Say who is healed, and by how much.")
    how = ledger.Options(**given)
    desk.wrote(desk.campaign.heal(names, amount, how, character=character, temporary=temporary))


@command(campaign, "death-save", "death-save Mira --dice 12")
@click.argument("name")
@options.together(on.mods, on.adv_or_dis, on.inspiration, on.faces, on.call, options.secret)
def death_save(desk: Desk, name: str, **given: Any) -> None:
    """Make a death save (d20 books)."""
    desk.wrote(desk.campaign.death_save(name, ledger.Options(**given)))


@command(campaign, "health", "health Mira", "health Mira 12", "health Ogre dead", signed=True)
@click.argument("name")
@click.argument("to", required=False, metavar="[N|stable|dead]")
@options.at
def health(desk: Desk, name: str, to: str | None, note: str) -> None:
    """Show where each hit point went, or set them by the GM's word."""
    if to is not None:
        desk.wrote(desk.campaign.set_health(name, to, note=note))
        return
    desk.say(
        desk.campaign.health(name),
        lambda steps: render.table(
            ["Entry", "Hit points", "", "What happened"],
            (
                [
                    f"#{step.id}",
                    f"{step.hp} + {step.temporary_hp}" if step.temporary_hp else step.hp,
                    step.health,
                    step.text,
                ]
                for step in steps
            ),
            "No hit points are on record.",
        ),
    )


@command(campaign, "owed", "owed", does="read")
def owed(desk: Desk) -> None:
    """List the dice, damage and saves that are owed, oldest first."""
    debts = desk.campaign.owed()
    rows = ([f"#{debt.entry}", debt.character, *_how_to_pay(desk, debt)] for debt in debts)
    desk.say(
        debts,
        lambda _: render.table(["Entry", "Who", "Owes", "Pay it with"], rows, "Nothing is owed."),
    )


def _how_to_pay(desk: Desk, debt: ledger.Owed) -> tuple[str, str]:
    """What is owed, and the line that pays it."""
    name, against = shlex.quote(debt.character), when(debt.dc is not None, f", against {debt.dc}")
    if debt.kind == "concentration":
        return f"a save for concentration{against}", f"concentrate {name}"
    roll = None if debt.kind == "death-save" else desk.campaign.explain(debt.entry)
    if not isinstance(roll, ledger.RollItem):
        return f"a death save{against}", f"death-save {name}"
    test = next(person.test for person in roll.results if person.character == debt.character)
    if debt.kind == "damage":
        return f"damage for {test}", f"damage --from {debt.entry}"
    whose = when(len(roll.results) > 1, f" --as {name}")
    return f"dice for {test}{against}", f"answer {debt.entry}{whose}"


@campaign.group(epilog=example("turn next"))
def turn() -> None:
    """Pass the turn on, show the fight, move or hide someone in it, or end it."""


@command(turn, "next", "turn next")
def next_turn(desk: Desk, note: str) -> None:
    """Go on to whoever is next, past the dead and the down."""
    desk.wrote(desk.campaign.next_turn(note=note))


@command(turn, "show", "turn show", does="read")
def show_turn(desk: Desk) -> None:
    """Show the order, health, effects and counters, and what is about to run out."""
    desk.say(desk.campaign.fight(), _fight)


def _fight(fight: ledger.Fight) -> Iterator[str]:
    if fight.round is None:
        yield "No fight is under way. Start one with `initiative`."
        return
    rows = (
        [
            when((fighter.band or fighter.name) == fight.current, "▶"),
            fighter.name + when(fighter.hidden, " (hidden)"),
            fighter.text,
            " · ".join(filter(None, [", ".join(fighter.effects), ", ".join(fighter.counters)])),
        ]
        for fighter in fight.fighters
    )
    yield from render.table(
        ["", f"Round {fight.round}", "", ""], rows, "Initiative is waiting for dice."
    )
    yield from map(plain, fight.running_out)


@command(turn, "move", "turn move Wren --after Mira")
@click.argument("name")
@click.option("--after", required=True, metavar="NAME", help="Whom they now follow.")
def move(desk: Desk, name: str, after: str, note: str) -> None:
    """Move someone in the order, for a tie or a delay."""
    desk.wrote(desk.campaign.move_turn(name, after, note=note))


@command(turn, "hide", "turn hide Wight")
@click.argument("name")
def hide(desk: Desk, name: str, note: str) -> None:
    """Take someone out of the order that the players see."""
    desk.wrote(desk.campaign.hide(name, note=note))


@command(turn, "unhide", "turn unhide Wight")
@click.argument("name")
def unhide(desk: Desk, name: str, note: str) -> None:
    """Put someone who is hidden into the order that the players see."""
    desk.wrote(desk.campaign.hide(name, hidden=False, note=note))


@command(turn, "end", "turn end")
def end_fight(desk: Desk, note: str) -> None:
    """End the fight, and all that lasts for rounds."""
    desk.wrote(desk.campaign.end_fight(note=note))


@command(campaign, "rest", "rest long --haven", "rest short Mira")
@click.argument("length", type=click.Choice(["short", "long"], case_sensitive=False))
@click.argument("names", nargs=-1, metavar="[NAMES]")
@click.option("--haven", is_flag=True, help="Fatigue and strife go down a level.")
def rest(desk: Desk, length: Any, names: list[str], **how: Any) -> None:
    """Rest the party, or those named. A long rest restores hit points."""
    desk.wrote(desk.campaign.rest(length, names, **how))
