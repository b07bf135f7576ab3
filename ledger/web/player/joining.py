"""What a player's routes share: their seat, and the feed."""

from typing import Annotated

from fastapi import Depends, Path, Request

from ledger.service.host import Host
from ledger.service.seat import Seat
from ledger.web.feed import Feed

EntryId = Annotated[int, Path(ge=1, le=2**53)]


def _seat(request: Request, token: str) -> Seat:
    host: Host = request.app.state.host
    return host.seat(token)


async def _feed(request: Request) -> Feed:
    feed: Feed = request.app.state.feed
    return feed


Seated = Annotated[Seat, Depends(_seat)]
TheFeed = Annotated[Feed, Depends(_feed)]
