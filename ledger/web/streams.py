"""Opening an event stream."""

from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import HTTPException, Query
from fastapi.responses import StreamingResponse

from ledger.requests import View
from ledger.web.feed import MAX_STREAMS, MAX_STREAMS_TO_A_BROWSER, Feed

Browser = Annotated[str, Query(max_length=40)]
"""A name that all the tabs of one browser share."""


async def opened(feed: Feed, link: bytes, events: AsyncIterator[bytes]) -> StreamingResponse:
    if feed.streams[link] >= MAX_STREAMS:
        raise HTTPException(429, "This link is open in too many places.")
    await feed.refresh()  # The link may be newer than the last look.
    return StreamingResponse(events, 200, {"x-accel-buffering": "no"}, "text/event-stream")


async def to_a_page(feed: Feed, link: bytes, browser: str, view: View) -> StreamingResponse:
    """A page that is refused one polls instead."""
    if browser and feed.streams[browser] >= MAX_STREAMS_TO_A_BROWSER:
        raise HTTPException(429, "This browser has too many pages open.")
    return await opened(feed, link, feed.to_a_page(link, browser, view))
