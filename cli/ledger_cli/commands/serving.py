"""The GM's console and the players' phones."""

import io
import ipaddress
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypedDict

import click

import ledger
from ledger.errors import Lost, Refused, StoreFailed
from ledger.web import PORT, network
from ledger.words import key, listed, plain, when
from ledger_cli.desk import Desk
from ledger_cli.options import command, together
from ledger_cli.root import campaign
from ledger_cli.wording import typed

_LOOPBACK = "127.0.0.1"


class _Link(TypedDict):
    character: str
    path: str | None
    link: str | None


_port = click.option(
    "--port", default=PORT, type=click.IntRange(0, 65535), metavar="N", help=f"Default: {PORT}."
)
_remote_gm = click.option(
    "--remote-gm", is_flag=True, help="Let the console be opened from another device."
)
starting = together(
    click.option("--phones", is_flag=True, help="Let the players' phones on your network in."),
    _port,
    _remote_gm,
    click.option("--no-browser", is_flag=True, help="Only print the console's link."),
)


@command(campaign, "play", "play", "play --phones", does="other")
@starting
def play(desk: Desk, **how: Any) -> None:
    """Start the evening: open the GM's console in the browser."""
    if "://" not in desk.db and not Path(desk.db).expanduser().exists() and sys.stdin.isatty():
        _offer_a_new_campaign(desk)
    open_console(desk, mirrored=True, **how)


def _offer_a_new_campaign(desk: Desk) -> None:
    missing = Lost("There is no campaign at {db}.", db=desk.db)
    desk.library()._name_a_backup(missing, desk.db)
    question = plain(f"{missing.worded(typed)} Start a new one?")
    click.confirm(question, default=not missing.advice, abort=True)
    name = click.prompt("Its name")
    for book in ledger.rulebooks():
        click.echo(f"  {book.name:<12} {book.title}")
    rules = click.prompt("Its rules: one of those, or a rulebook's file", "5e")
    desk.open[desk.db] = desk.library().create(desk.db, name, rules, by=desk.by)


def open_console(
    desk: Desk, phones: bool, port: int, remote_gm: bool, no_browser: bool, mirrored: bool = False
) -> None:
    def ready(_: str, port: int) -> None:
        path = desk.campaign._another_console()
        address = f"http://{_LOOPBACK}:{port}"
        lines = [
            f"The console is at {address}{path}",
            "Leave this running while you play. Ctrl-C stops it.",
        ]
        if phones and not network.addresses():
            desk.warn(network.NONE_FOUND)
        elif remote_gm and phones:
            lines.append(f"From another device: http://{_own_address(desk)}:{port}{path}")
        desk.say({"address": address, "path": path, "link": address + path}, lambda _: lines)
        if not no_browser:
            import webbrowser  # So that no roll waits for it.

            # A browser in the terminal would otherwise hold up the server that it is waiting for.
            threading.Thread(target=webbrowser.open, args=[address + path], daemon=True).start()

    _serve(desk, "0.0.0.0" if phones else _LOOPBACK, port, ready, remote_gm, mirrored)


def _serve(
    desk: Desk,
    host: str,
    port: int,
    ready: Callable[[str, int], None],
    remote_gm: bool,
    mirrored: bool,
) -> None:
    from ledger.web.launch import Launch
    from ledger_cli.console import CommandBox

    terminal = sys.stderr  # The console borrows sys.stderr while it runs a typed line.

    def warn(text: str) -> None:
        click.secho(plain(text), terminal, fg="yellow")

    discord = warn if mirrored else None
    desk.campaign._serve(Launch(host, port, ready, remote_gm, CommandBox(desk), discord))


@command(campaign, "serve", "serve", "serve --host 0.0.0.0", does="other")
@click.option("--host", default=_LOOPBACK, metavar="HOST", help="Default: this computer alone.")
@together(_port, _remote_gm)
def serve(desk: Desk, host: str, port: int, remote_gm: bool) -> None:
    """Serve the pages, and open nothing. Links come from `invite`."""

    def ready(bound: str, port: int) -> None:
        ip = ipaddress.ip_address(bound)
        name = f"[{ip}]" if ip.version == 6 else bound
        if ip.is_unspecified:
            name = socket.gethostname() if ip.version == 6 else _own_address(desk)
        address = f"http://{name}:{port}"
        reach = "Only this computer can reach it. For phones on your network, add --host 0.0.0.0."
        if not ip.is_loopback:
            networks = (
                "any network that this computer is on" if ip.is_unspecified else f"{ip}'s network"
            )
            reach = (
                f"Anyone on {networks} can reach it. Without a link they see nothing, but plain "
                "HTTP is not encrypted: beyond a network that you trust, put TLS in front."
            )
        lines = [
            f"Serving at {address}. Ctrl-C stops it.",
            reach,
            f"Give each player a link with: campaign invite party --address {address}",
        ]
        desk.say({"address": address, "reach": reach}, lambda _: lines)

    _serve(desk, host, port, ready, remote_gm, mirrored=True)


@command(
    campaign, "invite", "invite party", "invite Mira --address http://192.168.1.20:8420",
    does="other",
)  # fmt: skip
@click.argument("names", nargs=-1)
@click.option("--gm", is_flag=True, help="Give the console's link instead.")
@click.option(
    "--address",
    envvar="CAMPAIGN_ADDRESS",
    metavar="URL",
    help="The server, as phones reach it. Default: $CAMPAIGN_ADDRESS, or this computer on its "
    "network.",
)
@click.option("--revoke", is_flag=True, help="End their links.")
def invite(desk: Desk, names: tuple[str, ...], gm: bool, address: str | None, revoke: bool) -> None:
    """Give each character's player a private link. It ends their last one."""
    if len(address or "") > 200:
        raise click.UsageError("--address has at most 200 characters.")
    if gm == bool(names):
        raise click.UsageError("Name a character, or give --gm.")
    if gm:
        _invite_gm(desk, address or f"{_LOOPBACK}:{PORT}", revoke)
        return
    players, several = _players(desk, names)
    if revoke:
        links = [_Link(character=who, path=None, link=None) for who in _revoked(desk, players)]
    else:
        paths = {who: desk.campaign.invite(who) for who in players}
        if not address:
            address = f"{_own_address(desk)}:{PORT}"
            if not address.startswith(_LOOPBACK):
                desk.warn("For phones to reach this computer: campaign serve --host 0.0.0.0")
        server = _url(address)
        links = [_Link(character=who, path=path, link=server + path) for who, path in paths.items()]
    lines = (line for link in links for line in _invitation(link["character"], link["link"]))
    desk.say(links if several else links[0], lambda _: lines)


def _invite_gm(desk: Desk, address: str, revoke: bool) -> None:
    if revoke:
        desk.campaign.revoke_gm()
        desk.say(
            {"character": None, "path": None, "link": None},
            lambda _: ["The console's links have ended."],
        )
        return
    path = desk.campaign.invite_gm()
    link = _url(address) + path
    lines = [
        "This link opens every secret. It is shown only now, and ends any earlier one.",
        plain(link),
    ]
    desk.say({"character": None, "path": path, "link": link}, lambda _: lines)


def _url(address: str) -> str:
    return when("://" not in address, "http://") + address.rstrip("/")


def _own_address(desk: Desk) -> str:
    first, *others = network.addresses() or [_LOOPBACK]
    if first == _LOOPBACK:
        desk.warn("No network was found, so links work on this computer only. See --address.")
    if others:
        desk.warn(f"If phones cannot reach {first}, invite with {listed(others, 'or')} instead.")
    return first


def _players(desk: Desk, names: tuple[str, ...]) -> tuple[list[str], bool]:
    """Who is meant, and whether they were asked for as a group."""
    sheets = desk.campaign.characters()
    known = {key(sheet.name) for sheet in sheets}
    parts = [part for name in names for part in ([name] if key(name) in known else name.split(","))]
    found, several = [], len(parts) > 1
    for part in filter(key, parts):
        if key(part) == "party" and "party" not in known:
            found += [sheet for sheet in sheets if not (sheet.npc or sheet.secret or sheet.retired)]
            several = True
        else:
            found.append(desk.campaign.character(part))
    if not found:
        raise Refused(
            "There is nobody to invite.", "Name a player character: see `character list`."
        )
    # Whoever will be refused goes first, so that no link is ended without its successor shown.
    found.sort(key=lambda sheet: not (sheet.npc or sheet.secret))
    return list(dict.fromkeys(sheet.name for sheet in found)), several


def _revoked(desk: Desk, players: list[str]) -> list[str]:
    """Some of a group may have no link."""
    ended = []
    for who in players:
        try:
            desk.campaign.revoke_invite(who)
            ended.append(who)
        except Refused as refusal:
            if isinstance(refusal, StoreFailed) or (who == players[-1] and not ended):
                raise
    return ended


def _invitation(who: str, link: str | None) -> Iterator[str]:
    if link is None:
        yield plain(f"{who}'s link has ended.")
        return
    import segno

    yield plain(f"For {who}'s player alone. It is shown only now, and ends any earlier link.")
    code = io.StringIO()
    segno.make(link, micro=False).terminal(code, compact=True, border=2)
    # The light modules are the ones drawn, so the colours cannot be left to the terminal's theme.
    yield from (
        click.style(line, fg="bright_white", bg="black") for line in code.getvalue().splitlines()
    )
    yield plain(link)
