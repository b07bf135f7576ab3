"""Server-sent events. The GM writes from another process, so the ledger is watched."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from typing import NamedTuple

from ledger.errors import StoreFailed
from ledger.requests import View
from ledger.service.host import THE_GM, Host
from ledger.service.results import Update

POLL_SECONDS = 0.1
QUIET_SECONDS = 5
MAX_STREAMS = 8


class Voice(NamedTuple):
    """How a stream tells its news. A page hears even of nothing, since it cannot see a comment."""

    render: Callable[[Update], bytes]
    to_a_page: bool = False
    view: View = "player"


class Feed:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._news = asyncio.Event()
        self._rendered: dict[object, asyncio.Task[tuple[int, bytes]]] = {}
        self._looking = asyncio.Lock()
        self._replacements = 0
        (self.head, self._hash), self.holders = self._look()
        self.streams: Counter[bytes] = Counter()
        self.closed = False

    def _look(self) -> tuple[tuple[int, bytes], dict[bytes, int]]:
        return self._host.head(), self._host.holders()

    async def refresh(self) -> None:
        async with self._looking:  # Or a slow look could put the head back.
            now = await asyncio.to_thread(self._look)
            if now != ((self.head, self._hash), self.holders):
                if not await asyncio.to_thread(self._host.still_has, self.head, self._hash):
                    self._replacements += 1  # What the streams have told is no longer so.
                (self.head, self._hash), self.holders = now
                self._wake()

    async def watch(self) -> None:
        while not self.closed:
            with suppress(StoreFailed):  # Routes report it; this only has to outlast it.
                await self.refresh()
            await asyncio.sleep(POLL_SECONDS)
        self._wake()

    def _wake(self) -> None:
        self._rendered.clear()
        self._news.set()
        self._news = asyncio.Event()

    def connected(self) -> list[int]:
        """The characters whose players are listening."""
        listening = (self.holders.get(digest, 0) for digest, count in self.streams.items() if count)
        return sorted(who for who in listening if who > THE_GM)

    async def stream(self, token_hash: bytes, after: int, voice: Voice) -> AsyncIterator[bytes]:
        """An event's id is the last entry it covers, so a client resumes exactly where it was."""
        self.streams[token_hash] += 1
        began = self._replacements
        try:
            yield b"retry: 1000\nid: %d\n\n" % after
            while not self.closed and token_hash in self.holders and began == self._replacements:
                if after < self.head:
                    after, event = await asyncio.shield(self._event(after, voice))
                    yield event
                    continue
                try:
                    await asyncio.wait_for(self._news.wait(), QUIET_SECONDS)
                except TimeoutError:
                    yield b"data: {}\n\n" if voice.to_a_page else b":\n\n"
        except StoreFailed:
            return  # The client will reconnect.
        finally:
            self.streams[token_hash] -= 1

    def _event(self, after: int, voice: Voice) -> asyncio.Task[tuple[int, bytes]]:
        """Everyone who is up to date shares one reading and one rendering."""
        upto = self.head

        def make() -> tuple[int, bytes]:
            update = self._host.updates(voice.view, after, upto)
            worth = update.added or update.changed or voice.to_a_page
            data = b"data: %s\n" % voice.render(update) if worth else b""
            return update.upto, b"id: %d\n%s\n" % (update.upto, data)

        task = self._rendered.get((after, voice))
        if task is None or (task.done() and task.exception()):
            task = self._rendered[after, voice] = asyncio.create_task(asyncio.to_thread(make))
        return task
