"""The campaign, its settings, skills and sessions."""

from typing import Any

import click

import ledger
from ledger.words import local_date, when
from ledger_cli import options, render
from ledger_cli.desk import Desk
from ledger_cli.options import command, example
from ledger_cli.root import campaign


@command(campaign, "init", 'init "The Sunken Crown" --rules 5e', "init Arkham -r mine.toml")
@click.argument("name")
@click.option("--rules", "-r", required=True, metavar="BOOK|FILE", help="See `rules list`.")
@click.option("--set", "settings", multiple=True, metavar="KEY=VALUE", help="A setting.")
def init(desk: Desk, name: str, rules: str, settings: list[str], note: str) -> None:
    """Start a campaign in a new ledger."""
    chosen = options.pairs(settings, "retry-lock=off")
    desk.open[desk.db] = desk.library().create(desk.db, name, rules, chosen, by=desk.by, note=note)
    desk.wrote(next(desk.campaign.log()))


@command(campaign, "settings", "settings", "settings criticals=matching")
@click.argument("changes", nargs=-1, metavar="[KEY=VALUE]...")
@options.at
def settings(desk: Desk, changes: list[str], note: str) -> None:
    """Show the settings, or change them for later checks.

    \b
    retry-lock=on|off|approach
    hide-dcs=off|on
    player-rolls=on|off
    witness=off|on
    group-check=more-than-half|half                  (not target21)
    criticals=natural|matching|off|decide            (d20 books)
    natural-saves=decide|off                         (d20 books)
    critical-damage=total|dice|max                   (d20 books)
    death-save-one=fatigue|two-failures|one-failure  (d20 books)
    critical-at-zero=one-failure|two-failures        (d20 books)
    massive-damage=gm|kills                          (d20 books)
    inspiration=advantage|reroll                     (d20 books)
    concentration-cap=none|30                        (d20 books)
    contest-target=if-higher|always                  (target21)
    """
    if changes:
        chosen = options.pairs(changes, "retry-lock=off")
        desk.wrote(desk.campaign.change_settings(chosen, note=note))
    else:
        desk.say(
            desk.campaign.settings(), lambda now: (f"{name}={value}" for name, value in now.items())
        )


@campaign.group(epilog=example("skill list"))
def skill() -> None:
    """Add or list skills, and target21's proficiencies."""


@command(skill, "add", "skill add sailing --ability wis")
@click.argument("name")
@click.option("--ability", required=True, metavar="ABILITY", help="The one it usually goes with.")
@click.option("--modifier", default=0, metavar="N", help="Added to its checks (target21).")
@click.option("--innate", is_flag=True, help="Anyone may try it, at half the score (target21).")
@click.option("--category", metavar="CATEGORY", help="Its table of critical effects (a5e).")
def add_skill(desk: Desk, name: str, ability: str, **how: Any) -> None:
    """Add a skill of the campaign's own. Adding it again corrects it."""
    desk.wrote(desk.campaign.add_skill(name, ability, **how))


@command(skill, "list", "skill list", does="read")
def list_skills(desk: Desk) -> None:
    """List every skill with its usual ability."""
    desk.say(
        desk.campaign.skills(),
        lambda skills: render.table(
            ["Skill", "Ability", ""],
            (
                [
                    skill.name,
                    skill.ability,
                    _about(skill),
                ]
                for skill in skills
            ),
            "No skills yet. Add one with `skill add`.",
        ),
    )


def _about(skill: "ledger.Skill") -> str:
    parts = [
        skill.category, when(skill.base is not None, f"base {skill.base}"),
        when(skill.modifier, f"{skill.modifier:+}"), when(skill.innate, "innate"),
    ]  # fmt: skip
    return ", ".join(filter(None, parts))


@campaign.group(epilog=example("session start"))
def session() -> None:
    """Start, end or list game sessions."""


@command(session, "start", 'session start "The drowned vault"')
@click.argument("title", nargs=-1, metavar="[TITLE]")
def start_session(desk: Desk, title: list[str], note: str) -> None:
    """Start a session, ending any that is still open."""
    desk.wrote(desk.campaign.start_session(" ".join(title), note=note))


@command(session, "end", "session end")
def end_session(desk: Desk, note: str) -> None:
    """End the session, back up, and print the receipt to post."""
    desk.wrote(desk.campaign.end_session(note=note))


@command(session, "list", "session list", does="read")
def list_sessions(desk: Desk) -> None:
    """List the sessions."""
    desk.say(
        desk.campaign.sessions(),
        lambda sessions: render.table(
            ["Session", "Date", "Entries", "Title"],
            (
                [one.number, local_date(one.started), f"{one.first}-{one.last or 'now'}", one.title]
                for one in sessions
            ),
            "No sessions yet.",
        ),
    )


@command(campaign, "note", 'note "The ferryman is lying"', does="other")
@click.argument("text", nargs=-1, required=True, metavar="TEXT")
@click.option("--public", "-p", is_flag=True, help="Let the players read it.")
@click.option("--to", metavar="NAME", help="Whisper it: their player sees it, and nobody else.")
@options.secret
def note(desk: Desk, text: list[str], public: bool, to: str | None, secret: bool) -> None:
    """Record a note, sealed unless it is --public."""
    if public and secret:
        raise click.UsageError("A note is --public or --secret, not both.")
    desk.wrote(desk.campaign.note(" ".join(text), public=public, to=to))
