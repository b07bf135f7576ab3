"""What the console keeps while the server runs: commands already given, and links just made."""

import asyncio
import ipaddress
from collections.abc import Callable
from dataclasses import dataclass, field

import segno
from fastapi import Response

from ledger.errors import Refused
from ledger.service.host import Host, digest
from ledger.service.results import CharacterSheet
from ledger.web import LINK, network
from ledger.web.feed import Feed
from ledger.web.setting import Setting

_REMEMBERED = 200


@dataclass(frozen=True)
class Invitation:
    """A link that was made before this run cannot be shown, since only its hash is kept."""

    name: str
    link: str | None
    code: str | None


@dataclass
class Console:
    host: Host
    feed: Feed
    setting: Setting
    bound: tuple[str, int]
    _given: dict[str, asyncio.Task[Response]] = field(default_factory=dict)
    _tokens: dict[int, str] = field(default_factory=dict)

    async def once(self, key: str, since: int | None, work: Callable[[], Response]) -> Response:
        """A request that comes again gets the first one's answer. `since` marks it as a retry."""
        if key not in self._given:
            if since is not None and self.feed.head > since:
                raise Refused(
                    "The server was restarted, and that may already be on the record.",
                    "Look in the log, and give it again if it is not.",
                )
            self._given[key] = asyncio.create_task(self._told(work))
            for old in list(self._given)[:-_REMEMBERED]:
                del self._given[old]
        return await asyncio.shield(self._given[key])

    async def _told(self, work: Callable[[], Response]) -> Response:
        # Not on the players' writing thread, since it may wait for one of them to stand witness.
        result = await asyncio.to_thread(work)
        await self.feed.refresh()
        return result

    @property
    def reaches_phones(self) -> bool:
        return not ipaddress.ip_address(self.bound[0]).is_loopback

    def invitation(self, who: CharacterSheet, afresh: bool) -> Invitation:
        holders = self.host.holders()
        if afresh or who.id not in holders.values():
            self._tokens[who.id] = self.host.invite(who.id)
        elif digest(self._tokens.get(who.id, "")) not in holders:
            return Invitation(who.name, None, None)
        host, port = self.bound
        if ipaddress.ip_address(host).is_unspecified:
            host = next(iter(network.addresses()), "127.0.0.1")
        path = LINK.format(token=self._tokens[who.id])
        link = f"http://{f'[{host}]' if ':' in host else host}:{port}{path}"
        return Invitation(
            who.name, link, segno.make(link, micro=False).svg_data_uri(scale=5, light="#fff")
        )
