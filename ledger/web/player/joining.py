"""What routes share: finding the player's seat, and opening an event stream."""

from typing import Annotated

from fastapi import Depends, Header, HTTPException, Path, Query, Request
from fastapi.responses import StreamingResponse

from ledger.errors import Unseen
from ledger.reading import state
from ledger.service.seat import Seat
from ledger.store import invites
from ledger.web.feed import MAX_STREAMS, Feed, Voice

EntryId = Annotated[int, Path(ge=1, le=2**53)]


def _seat(request: Request, token: str) -> Seat:
    store, token_hash = request.app.state.store, invites.digest(token)
    holder = invites.holders(store.database).get(token_hash, invites.THE_GM)
    history = store.history("player")
    who = state.sheets(history, [holder]).get(holder) if holder > invites.THE_GM else None
    if who is None:
        raise Unseen("No such link.")
    return Seat(store, history, who, token_hash)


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
        self._after = next(n for n in (last_event_id, after, seat.history.upto) if n is not None)

    async def respond(self, voice: Voice) -> StreamingResponse:
        if self._feed.streams[self._seat.token_hash] >= MAX_STREAMS:
            raise HTTPException(429, "This link is open in too many places.")
        if self._after > self._seat.history.upto:
            raise HTTPException(409, "The ledger is shorter than what you have seen. Verify it.")
        await self._feed.refresh()  # The link may be newer than the last look.
        events = self._feed.stream(self._seat.token_hash, self._after, voice)
        return StreamingResponse(events, 200, {"x-accel-buffering": "no"}, "text/event-stream")
