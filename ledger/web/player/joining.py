"""What routes share: finding the player's seat, and opening an event stream."""

from typing import Annotated

from fastapi import Depends, Header, HTTPException, Path, Query, Request
from fastapi.responses import StreamingResponse

from ledger.service.host import Host
from ledger.service.seat import Seat
from ledger.web.feed import MAX_STREAMS, Feed, Voice

EntryId = Annotated[int, Path(ge=1, le=2**53)]


def _seat(request: Request, token: str) -> Seat:
    host: Host = request.app.state.host
    return host.seat(token)


Seated = Annotated[Seat, Depends(_seat)]


class Events:
    def __init__(
        self,
        request: Request,
        seat: Seated,
        after: Annotated[int | None, Query(ge=0, description="Default: from now on.")] = None,
        last_event_id: Annotated[int | None, Header(ge=0)] = None,
    ) -> None:
        self._feed: Feed = request.app.state.feed
        self._seat = seat
        self._after = next(n for n in (last_event_id, after, seat.head) if n is not None)

    async def respond(self, voice: Voice) -> StreamingResponse:
        if self._feed.streams[self._seat.token_hash] >= MAX_STREAMS:
            raise HTTPException(429, "This link is open in too many places.")
        if self._after > self._seat.head:
            raise HTTPException(409, "The ledger is shorter than what you have seen. Verify it.")
        await self._feed.refresh()  # The link may be newer than the last look.
        events = self._feed.stream(self._seat.token_hash, self._after, voice)
        return StreamingResponse(events, 200, {"x-accel-buffering": "no"}, "text/event-stream")
