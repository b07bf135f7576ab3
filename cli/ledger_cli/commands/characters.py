"""Characters, and what befalls them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import click

import ledger
from ledger.words import when
from ledger_cli import options, render
from ledger_cli.desk import Desk
from ledger_cli.options import command, example
from ledger_cli.root import campaign

_ABILITIES = {
    "str": "Strength.", "dex": "Dexterity.", "con": "Constitution.", "int": "Intelligence.",
    "wis": "Wisdom.", "wil": "Willpower (target21).", "cha": "Charisma.",
    "per": "Perception (target21).",
}  # fmt: skip
_LISTS = (
    ("--skill", "skills", "NAME[=BONUS]", "A skill, with its number or printed bonus if any."),
    ("--save", "saves", "ABILITY[=BONUS]", "A saving throw they are proficient in."),
    ("--tool", "tools", "NAME", "A tool they are proficient with."),
    ("--language", "languages", "NAME", "A language they know."),
    ("--specialty", "specialties", "SKILL:NAME", "A specialty."),
    ("--expertise-die", "expertise_dice", "SKILL=dN", "An expertise die on every such check."),
    ("--expertise-cap", "expertise_caps", "SKILL=dN", "Let expertise grow to a d10 or d12."),
    ("--double", "doubled", "SKILL|TOOL", "Double the proficiency bonus on it."),
    ("--resist", "resistances", "TYPE", "They take half of this damage."),
    ("--immune", "immunities", "TYPE", "They take none of this damage."),
    ("--vulnerable", "vulnerabilities", "TYPE", "They take twice this damage."),
)

sheet_options = options.together(
    click.option("--level", metavar="N", help="Character level. +1 is one level up."),
    click.option("--cr", metavar="CR", help="A creature's challenge rating, such as 1/4."),
    *(click.option(f"--{ability}", metavar="N", help=said) for ability, said in _ABILITIES.items()),
    click.option("--score", "scores", multiple=True, metavar="CODE=N", help="Any ability's score."),
    *(
        click.option(flag, name, multiple=True, metavar=shape, help=said)
        for flag, name, shape, said in _LISTS
    ),
    click.option("--jack-of-all-trades", is_flag=True, help="Half the bonus where none applies."),
    click.option("--ac", metavar="N", help="Armour class."),
    click.option("--hp", metavar="N", help="Hit points, at their most."),
    click.option(
        "--initiative", "printed_initiative", metavar="BONUS", help="As a stat block prints it."
    ),
    click.option(
        "--attack",
        "attacks",
        multiple=True,
        metavar="TEXT",
        help='"longbow +5 ranged 1d8+3 piercing".',
    ),
    click.option(
        "--roll",
        "rolls",
        multiple=True,
        metavar="NAME=DICE",
        help='A saved roll: "fireball=8d6 fire".',
    ),
    click.option(
        "--counter",
        "counters",
        multiple=True,
        metavar="NAME=N",
        help='"slot 3=2 per long-rest"; or per turn, short-rest or session.',
    ),
    click.option(
        "--power",
        "powers",
        multiple=True,
        metavar="NAME=CLAUSES",
        help='"shield=+5 on ac; until start of next turn; spends slot 1". See `use --help`.',
    ),
)


count_option = click.option("--count", default=1, metavar="N", help="Make a numbered band of NPCs.")
side = click.option("--ally/--foe", default=None, help="Whether an NPC is on the party's side.")


def _parted_at_commas(texts: Sequence[str]) -> list[str]:
    return [piece for text in texts for piece in text.split(",")]


def _sheet(given: dict[str, Any]) -> ledger.Sheet:
    typed = _parted_at_commas(given.pop("scores"))
    typed += [f"{code}={score}" for code in _ABILITIES if (score := given.pop(code)) is not None]
    scores = options.pairs(typed, "prowl=2")
    if len(scores) < len(typed):
        raise click.UsageError("A score is given twice. Keep one.")
    for _, name, shape, _ in _LISTS:
        # A defence reads its own list, since one "nonmagical" goes for all of it.
        if shape != "TYPE":
            given[name] = _parted_at_commas(given[name])
    return ledger.Sheet(scores=scores, **given)


@campaign.group(epilog=example("character list"))
def character() -> None:
    """Add, change and show characters."""


@command(
    character,
    "add",
    "character add Pip --level 3 --dex 16 --skill stealth,perception --save dex",
    "character add Goblin --npc --count 3 --cr 1/4 --skill stealth=+6",
)
@click.argument("name")
@click.option("--npc", is_flag=True, help="The GM's. Sealed, but for its name once it rolls.")
@click.option("--open", "shown", is_flag=True, help="Let the players see the NPC's sheet.")
@click.option("--ally", is_flag=True, help="An NPC who is on the party's side.")
@count_option
@sheet_options
@options.secret
def add(desk: Desk, name: str, npc: bool, shown: bool, secret: bool, **sheet: Any) -> None:
    """Add a character. Scores default to 10, or as the rulebook says, and the level to 1."""
    if shown and secret:
        raise click.UsageError("A sheet is --open or --secret, not both.")
    how = {key: sheet.pop(key) for key in ("count", "ally", "note")}
    sealed = secret or ((npc or how["ally"]) and not shown)
    desk.wrote(desk.campaign.add_character(name, _sheet(sheet), npc=npc, secret=sealed, **how))


@command(character, "copy", "character copy Ghoul Ghast --count 3")
@click.argument("name")
@click.argument("new")
@options.together(count_option, side)
def copy(desk: Desk, name: str, new: str, **how: Any) -> None:
    """Copy a sheet, unhurt."""
    desk.wrote(desk.campaign.copy_character(name, new, **how))


@command(character, "set", "character set Mira --level 6 --skill arcana")
@click.argument("name")
@sheet_options
@click.option("--remove", multiple=True, metavar="THING", help="Strike a skill, tool and so on.")
@options.together(side, options.secret)
def change(desk: Desk, name: str, **sheet: Any) -> None:
    """Change a sheet."""
    how = {key: sheet.pop(key) for key in ("remove", "secret", "ally", "note")}
    desk.wrote(desk.campaign.change_character(name, _sheet(sheet), **how))


@command(character, "rename", 'character rename Tor "Tor the Bold"')
@click.argument("old")
@click.argument("new")
def rename(desk: Desk, old: str, new: str, note: str) -> None:
    """Rename a character. Their history goes with them."""
    desk.wrote(desk.campaign.rename_character(old, new, note=note))


@command(character, "retire", "character retire Tor")
@click.argument("name")
def retire(desk: Desk, name: str, note: str) -> None:
    """Take a character out of play."""
    desk.wrote(desk.campaign.retire_character(name, note=note))


@command(character, "show", "character show Mira", does="read")
@click.argument("name")
@options.session
def show(desk: Desk, name: str, session: str | None) -> None:
    """Show a sheet, with its conditions, bonuses and passives."""
    desk.say(desk.campaign.character(name, session), render.sheet)


@command(character, "list", "character list", does="read")
def list_characters(desk: Desk) -> None:
    """List the characters."""
    desk.say(
        desk.campaign.characters(),
        lambda cast: render.table(
            ["Character", "", "", ""],
            (
                [who.name, who.rank(), who.health_in_words(), ", ".join(who.marks() + who.states())]
                for who in cast
            ),
            "No characters yet. Add one with `character add`.",
        ),
    )


@campaign.group(epilog=example("condition add Mira poisoned"))
def condition() -> None:
    """Add or end a condition, such as poisoned."""


@command(condition, "add", "condition add Mira poisoned", "condition add Tor fatigue --level 2")
@click.argument("name")
@click.argument("condition")
@click.option("--level", metavar="N", help="For one that has levels. Default: one more.")
@options.together(*options.lasting)
@options.secret
def add_condition(desk: Desk, name: str, condition: str, **how: Any) -> None:
    """Give a character a condition."""
    desk.wrote(desk.campaign.add_condition(name, condition, **how))


@command(condition, "end", "condition end Mira poisoned")
@click.argument("name")
@click.argument("condition")
@click.option("--levels", type=click.IntRange(1), metavar="N", help="End only so many levels.")
def end_condition(desk: Desk, name: str, condition: str, **how: Any) -> None:
    """End a condition, or `all` of them."""
    desk.wrote(desk.campaign.end_condition(name, condition, **how))


@campaign.group(epilog=example("inspiration grant Mira"))
def inspiration() -> None:
    """Grant or spend inspiration (d20 books)."""


@command(inspiration, "grant", "inspiration grant Mira")
@click.argument("name")
def grant(desk: Desk, name: str, note: str) -> None:
    """Grant inspiration, to be spent with --inspiration."""
    desk.wrote(desk.campaign.grant_inspiration(name, note=note))


@command(inspiration, "spend", "inspiration spend Mira")
@click.argument("name")
def spend(desk: Desk, name: str, note: str) -> None:
    """Spend it on something that is not rolled here."""
    desk.wrote(desk.campaign.spend_inspiration(name, note=note))


@campaign.group(epilog=example("circumstance list"))
def circumstance() -> None:
    """Add, end or list what bears on checks for a while."""


@command(
    circumstance,
    "add",
    'circumstance add "hooked rope" --for Mira --task "castle wall" --mod +4 --reopens',
    "circumstance add bless --for party --on saves --mod +1d4",
    'circumstance add ward --for Tor --effect "+2 on ac; resist fire" --until "start of Tor"',
)
@click.argument("label")
@click.option("--for", "characters", multiple=True, metavar="NAME", help="Default: everyone.")
@click.option("--task", "-t", metavar="TASK", help="Only at this task.")
@click.option(
    "--on",
    multiple=True,
    metavar="WHAT",
    help='A skill, an ability, "checks" (the default), "saves", "dex saves", "attacks", '
    '"initiative", "passive perception", "ac", "max hp", "damage" or "attacks against".',
)
@click.option("--effect", metavar="PHRASES", help='Such as "+2 on ac; advantage on dex saves".')
@click.option("--mod", "-m", "mods", multiple=True, metavar="N|DICE", help="Such as +2 or -1d4.")
@click.option("--adv", "-a", is_flag=True, help="It gives advantage.")
@click.option("--dis", "-D", is_flag=True, help="It gives disadvantage.")
@click.option("--expertise", "-e", is_flag=True, help="It is a source of expertise.")
@click.option("--minimum", type=int, metavar="N", help="A d20 below this counts as this.")
@click.option("--reroll-ones", is_flag=True, help="A d20 that shows 1 is rolled again, once.")
@options.together(*options.lasting)
@click.option("--once", is_flag=True, help="The first roll that it bears on uses it up.")
@click.option("--reopens", is_flag=True, help="A meaningful change: one more try at a failed task.")
@options.secret
def add_circumstance(desk: Desk, label: str, **effect: Any) -> None:
    """Add a circumstance. It lasts until it is ended."""
    how = {key: effect.pop(key) for key in ("secret", "shown", "note")}
    desk.wrote(desk.campaign.add_circumstance(label, ledger.Effect(**effect), **how))


@command(circumstance, "end", "circumstance end fog")
@click.argument("which", metavar="ID|LABEL")
def end_circumstance(desk: Desk, which: str, note: str) -> None:
    """End a circumstance, or someone's concentration."""
    desk.wrote(desk.campaign.end_circumstance(which, note=note))


@command(circumstance, "list", "circumstance list", does="read")
def list_circumstances(desk: Desk) -> None:
    """List the circumstances in force."""
    found = desk.campaign.circumstances()
    lines = [f"#{each.id} {each.text}" + when(each.secret, " (secret)") for each in found]
    desk.say(found, lambda _: lines or ["No circumstances are in force."])
