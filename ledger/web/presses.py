"""One intent, one command. Every write from either page comes this way."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict, Field

from ledger.inputs import Command
from ledger.pages import piece
from ledger.web import forms
from ledger.web.feed import Feed

NOTICE = "web/templates/notice.html"
_REMEMBERED = 200

Fate = Literal["arrived", "lost", "unknown"]


class Form(BaseModel):
    model_config = ConfigDict(extra="forbid")

    fixed: dict[str, Any] = {}
    fields: list[tuple[str, str]] = []

    def filled(self) -> forms.Filled:
        return forms.filled(self.fixed, self.fields)

    def command(self) -> Command:
        return forms.command_of(self.filled())


class Press(Form):
    key: str = Field(max_length=100)
    """It belongs to what the user set up, and is sent again until the outcome is known."""
    first_sent: tuple[str, int] | None = None
    """For one that is sent again: the server's run and the last entry, as the page had them."""
    upto: int | None = None
    """For one whose meaning would change with any new entry: the last that the page had."""
    sure: bool = False


@dataclass(frozen=True)
class Reply:
    detail: str = ""
    """Why it was refused, if it was."""
    notice: str = ""
    """The HTML of whatever is to be said."""
    waits: object = None
    """The call that it made, if that waits for this player's word."""
    head: int = 0
    again: bool = False


def told(text: str = "", warnings: Sequence[str] = (), to_show: Sequence[str] = ()) -> Reply:
    return Reply(notice=piece(NOTICE, "told", text, warnings, to_show))


@dataclass
class Presses:
    feed: Feed
    _given: dict[bytes, dict[str, asyncio.Future[Reply]]] = field(
        default_factory=lambda: defaultdict(dict)
    )

    def fate(self, link: bytes, key: str, first_sent: tuple[str, int] | None) -> Fate:
        """Of a press that got no answer. Keys from before a restart are not remembered."""
        if key in self._given[link]:
            return "arrived"
        run, head = first_sent or (self.feed.run, 0)
        return "unknown" if run != self.feed.run and self.feed.head > head else "lost"

    async def once(
        self, link: bytes, press: Press, work: Callable[[], Awaitable[Reply]]
    ) -> JSONResponse:
        """A press that comes again gets the first one's reply."""
        given, fate = self._given[link], self.fate(link, press.key, press.first_sent)
        again = fate == "arrived"
        if not again:
            given[press.key] = asyncio.ensure_future(self._first(fate, work))
            for old in list(given)[:-_REMEMBERED]:
                del given[old]
        reply = replace(await asyncio.shield(given[press.key]), head=self.feed.head, again=again)
        return JSONResponse(asdict(reply), 409 if reply.detail else 200)

    async def _first(self, fate: Fate, work: Callable[[], Awaitable[Reply]]) -> Reply:
        if fate == "unknown":
            return Reply(
                "The program was restarted, so that may already be on the record. "
                "Look in the log, and press again only if it is not."
            )
        reply = await work()
        await self.feed.refresh()
        return reply
