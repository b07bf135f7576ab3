"""What the console keeps while the server runs: the links that it has made."""

import ipaddress
from dataclasses import dataclass, field

import segno

from ledger.service.host import Host, digest
from ledger.web import LINK, network
from ledger.web.feed import Feed
from ledger.web.launch import Launch
from ledger.web.presses import Presses


@dataclass
class Console:
    host: Host
    feed: Feed
    presses: Presses
    launch: Launch
    bound: tuple[str, int]
    _tokens: dict[int, str] = field(default_factory=dict)

    @property
    def reaches_phones(self) -> bool:
        return not ipaddress.ip_address(self.bound[0]).is_loopback

    @property
    def network_trouble(self) -> str:
        """Why no phone can come in, though they are let in."""
        on_every_network = ipaddress.ip_address(self.bound[0]).is_unspecified
        return network.NONE_FOUND if on_every_network and not network.addresses() else ""

    def invite(self, character: int) -> None:
        self._tokens[character] = self.host.invite(character)

    def is_invited(self, character: int) -> bool:
        return character in self.feed.holders.values()

    def link(self, character: int) -> str | None:
        """One that was made before this run cannot be shown, since only its hash is kept."""
        if digest(token := self._tokens.get(character, "")) not in self.feed.holders:
            return None
        host, port = self.bound
        if ipaddress.ip_address(host).is_unspecified:
            host = next(iter(network.addresses()), "127.0.0.1")
        return f"http://{f'[{host}]' if ':' in host else host}:{port}{LINK.format(token=token)}"

    @staticmethod
    def code(link: str) -> str:
        return segno.make(link, micro=False).svg_data_uri(scale=5, light="#fff")
