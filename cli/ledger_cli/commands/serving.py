"""The players' phones."""

import io
import ipaddress
import socket
from collections.abc import Iterator

import click

from ledger.web import PORT
from ledger.words import plain, when
from ledger_cli.desk import Desk
from ledger_cli.options import command
from ledger_cli.root import campaign

_LOOPBACK = f"http://127.0.0.1:{PORT}"


@command(campaign, "serve", "serve", "serve --host 0.0.0.0", does="other")
@click.option("--host", default="127.0.0.1", metavar="HOST", help="Default: this computer alone.")
@click.option(
    "--port", default=PORT, type=click.IntRange(0, 65535), metavar="N", help=f"Default: {PORT}."
)
def serve(desk: Desk, host: str, port: int) -> None:
    """Serve the players' page. Play on in another terminal."""

    def ready(bound: str, port: int) -> None:
        ip = ipaddress.ip_address(bound)
        name = socket.gethostname() if ip.is_unspecified else f"[{ip}]" if ip.version == 6 else ip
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
            f"Give each player a link with: campaign invite NAME --address {address}",
        ]
        desk.say({"address": address, "reach": reach}, lambda _: lines)

    desk.campaign.serve(host, port, ready)


@command(campaign, "invite", "invite Mira --address http://192.168.1.20:8420", does="other")
@click.argument("name")
@click.option(
    "--address",
    default=_LOOPBACK,
    envvar="CAMPAIGN_ADDRESS",
    metavar="URL",
    help="The server, as phones reach it. Default: $CAMPAIGN_ADDRESS, or this computer.",
)
@click.option("--revoke", is_flag=True, help="End their link.")
def invite(desk: Desk, name: str, address: str, revoke: bool) -> None:
    """Give a character's player a private link. It ends their last one."""
    who = desk.campaign.character(name).name
    if revoke:
        desk.campaign.revoke_invite(name)
        ended = {"character": who, "path": None, "link": None}
        desk.say(ended, lambda _: [plain(f"{who}'s link has ended.")])
        return
    if len(address) > 200:
        raise click.UsageError("--address has at most 200 characters.")
    path = desk.campaign.invite(name)
    link = f"{when('://' not in address, 'http://')}{address.rstrip('/')}{path}"
    desk.say({"character": who, "path": path, "link": link}, lambda _: _invitation(who, link))
    if address == _LOOPBACK:
        desk.warn("This link works on this computer only. For a phone, give --address.")


def _invitation(who: str, link: str) -> Iterator[str]:
    import segno

    yield plain(f"For {who}'s player alone. It is shown only now, and ends any earlier link.")
    code = io.StringIO()
    segno.make(link, micro=False).terminal(code, compact=True, border=2)
    # The light modules are the ones drawn, so the colours cannot be left to the terminal's theme.
    yield from (
        click.style(line, fg="bright_white", bg="black") for line in code.getvalue().splitlines()
    )
    yield plain(link)
