"""How a route of the console gets at the campaign: to look, or to write."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Query, Request, Response

from ledger.errors import Forbidden, Refused
from ledger.requests import View
from ledger.service.host import digest
from ledger.service.viewer import Viewer
from ledger.web import refusals
from ledger.web.gm.console import Console
from ledger.web.logs import Number
from ledger.web.presses import Press, Reply


async def _console(request: Request) -> Console:
    console: Console = request.app.state.console
    return console


TheConsole = Annotated[Console, Depends(_console)]


@dataclass(frozen=True)
class Lens:
    """A page sends these with every request."""

    view: View = "gm"
    at: Annotated[Number | None, Query()] = None


TheLens = Annotated[Lens, Depends()]


def _viewer(console: TheConsole, lens: TheLens) -> Viewer:
    return console.host.viewer(lens.view, lens.at)


Looking = Annotated[Viewer, Depends(_viewer)]
"""The only way in which a route can ask anything, so that none forgets the view or the moment."""


async def at_the_table(lens: TheLens) -> None:
    if lens != Lens():
        raise Forbidden("This page is only looking.", "Go back to the table first.")


@dataclass(frozen=True)
class Writer:
    console: TheConsole
    viewer: Looking
    token: str

    async def once(self, press: Press, work: Callable[[], Reply]) -> Response:
        def done_or_refused() -> Reply:
            try:
                return work()
            except Refused as refusal:
                return refusals.to_the_gm(refusal, None, press, self.viewer)

        # Not on the players' writing thread, since it may wait for one of them to stand witness.
        return await self.console.presses.once(
            digest(self.token), press, lambda: asyncio.to_thread(done_or_refused)
        )


Writing = Annotated[Writer, Depends()]
