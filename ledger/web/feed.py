"""Server-sent events. The GM writes from another process, so the ledger is watched."""

import asyncio
import secrets
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from typing import NamedTuple

import msgspec

from ledger.errors import StoreFailed
from ledger.requests import View
from ledger.service.host import THE_GM, Host
from ledger.service.results import Update
from ledger.web import logs

POLL_SECONDS = 0.1
QUIET_SECONDS = 5
BEAT_SECONDS = 1
"""A page that misses a beat takes its stream for buffered or dead, and polls."""
PRESENT_SECONDS = 5
MAX_STREAMS = 8
MAX_STREAMS_TO_A_BROWSER = 3
"""It has only six connections to one host, for all its tabs."""


class Voice(NamedTuple):
    """How a stream tells its news."""

    render: Callable[[Update], bytes]
    view: View = "player"


def _as_json(update: Update) -> bytes:
    return msgspec.json.encode(update) if update.added or update.changed else b""


def _as_html(update: Update) -> bytes:
    return msgspec.json.encode(list(map(str, logs.html(update.added[-logs.PAGE :]))))


class Feed:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._news = asyncio.Event()
        self._rendered: dict[object, asyncio.Task[tuple[int, bytes]]] = {}
        self._looking = asyncio.Lock()
        self._replacements = 0
        self._heard: dict[bytes, float] = {}
        (self.head, self._hash), self.holders = self._look()
        self.streams: Counter[bytes | str] = Counter()
        """By link, and by browser."""
        self.run = secrets.token_hex(4)
        """It tells this run of the program from the last."""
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
        lately = time.monotonic() - PRESENT_SECONDS
        return sorted(
            who
            for link, who in self.holders.items()
            if who > THE_GM and (self.streams[link] or self._heard.get(link, 0) > lately)
        )

    def is_the_gms(self, link: bytes) -> bool:
        return link in self.holders and self.holders[link] <= THE_GM

    def pulse(self, link: bytes) -> str:
        """It differs whenever that link's page would. To ask for it is to be listening."""
        self._heard[link] = time.monotonic()
        record = f"{self.run} {self.head} {self._hash.hex()[:16]}"
        if not self.is_the_gms(link):
            return record
        return f"{record} {hash((*self.connected(), *self.holders))}"

    async def to_a_program(self, link: bytes, after: int) -> AsyncIterator[bytes]:
        """An event's id is the last entry it covers, so a client resumes exactly where it was."""
        self.streams[link] += 1
        try:
            yield b"retry: 1000\nid: %d\n\n" % after
            async for upto, data in self._follow(link, after, Voice(_as_json), QUIET_SECONDS):
                if data is None:
                    yield b":\n\n"
                else:
                    yield b"id: %d\n%s\n" % (upto, data and b"data: %s\n" % data)
        finally:
            self.streams[link] -= 1

    async def to_a_page(self, link: bytes, browser: str, view: View) -> AsyncIterator[bytes]:
        """The pulse, and new entries to show while the page fetches the rest."""

        def message(entries: bytes) -> bytes:
            pulse = self.pulse(link).encode()
            return b'data: {"pulse": "%s", "entries": %s}\n\n' % (pulse, entries)

        self.streams.update((link, browser))
        try:
            after = self.head
            yield message(b"[]")
            async for _, entries in self._follow(link, after, Voice(_as_html, view), BEAT_SECONDS):
                yield message(entries or b"[]")
        finally:
            self.streams -= Counter((link, browser))

    async def _follow(
        self, link: bytes, after: int, voice: Voice, quiet: float
    ) -> AsyncIterator[tuple[int, bytes | None]]:
        """The news, or None after so many seconds without any, for as long as the link lasts."""
        began = self._replacements
        with suppress(StoreFailed):  # The client will reconnect.
            while not self.closed and link in self.holders and began == self._replacements:
                if after < self.head:
                    after, data = await asyncio.shield(self._event(after, voice))
                    yield after, data
                    continue
                try:
                    await asyncio.wait_for(self._news.wait(), quiet)
                except TimeoutError:
                    yield after, None

    def _event(self, after: int, voice: Voice) -> asyncio.Task[tuple[int, bytes]]:
        """Everyone who is up to date shares one reading and one rendering."""
        upto = self.head

        def make() -> tuple[int, bytes]:
            update = self._host.updates(voice.view, after, upto)
            return update.upto, voice.render(update)

        task = self._rendered.get((after, voice))
        if task is None or (task.done() and task.exception()):
            task = self._rendered[after, voice] = asyncio.create_task(asyncio.to_thread(make))
        return task
