"""Putting the routes together, and listening."""

import asyncio
import socket
from collections.abc import Callable
from contextlib import suppress
from types import FrameType

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.types import ASGIApp

from ledger.errors import Field, Refused, StoreFailed, Unseen
from ledger.store import invites
from ledger.store.rows import Store
from ledger.web.feed import Feed
from ledger.web.guard import Guard
from ledger.web.player import api, page


async def _refused(_: Request, error: Exception) -> JSONResponse:
    status, detail = 409, str(error)
    if isinstance(error, Unseen):
        status, detail = 404, "Not Found"
    elif isinstance(error, StoreFailed):
        # Its message names the GM's file or server.
        status, detail = 503, "The ledger cannot be used just now. Tell the GM."
    elif isinstance(error, RequestValidationError):
        status = 422
        detail = "; ".join(f"{it['loc'][-1]!a}: {it['msg']}" for it in error.errors()[:3])
    return JSONResponse({"detail": detail}, status)


def routed() -> FastAPI:
    app = FastAPI(
        title="campaign-ledger",
        version="1",
        description="What a player can do. `token` is the secret part of the player's link.",
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        exception_handlers={Refused: _refused, RequestValidationError: _refused},
    )
    app.include_router(api.router)
    app.include_router(page.router)
    app.openapi()["components"]["schemas"].update(api.SCHEMAS)
    return app


def application(store: Store, feed: Feed) -> ASGIApp:
    app = routed()
    app.state.store, app.state.feed = store, feed

    def holder(path: str) -> bytes | None:
        token_hash = invites.digest(f"{path}//".split("/")[2])
        return token_hash if token_hash in feed.holders else None

    return Guard(app, page.POLICY, holder)


class _Server(uvicorn.Server):
    feed: Feed

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Streams never end by themselves, and would hold up the exit."""
        self.feed.closed = True
        super().handle_exit(sig, frame)

    async def watch_and_serve(self, listener: socket.socket) -> None:
        asyncio.get_running_loop().set_exception_handler(_unless_hung_up)
        await asyncio.gather(self.feed.watch(), self.serve([listener]))


def _unless_hung_up(loop: asyncio.AbstractEventLoop, context: dict[str, object]) -> None:
    """Windows' event loop would print a traceback whenever a phone drops its connection."""
    if not isinstance(context.get("exception"), ConnectionResetError):
        loop.default_exception_handler(context)


def serve(store: Store, host: str, port: int, ready: Callable[[str, int], None]) -> None:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, OverflowError, TypeError) as error:
        raise Refused(
            "Cannot listen on {where} ({error}).", "Choose another {host} or {port}.",
            where=f"{host}, port {port}", error=error, host=Field("host"), port=Field("port"),
        ) from None  # fmt: skip
    # Or else every response would wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    feed = Feed(store)
    config = uvicorn.Config(
        application(store, feed),
        access_log=False,  # Every path holds a token.
        log_level="warning",
        lifespan="off",
        ws="none",
        server_header=False,
        limit_concurrency=1_000,
        timeout_graceful_shutdown=3,
    )
    server = _Server(config)
    server.feed = feed
    with listener, suppress(KeyboardInterrupt):
        ready(*listener.getsockname()[:2])
        asyncio.run(server.watch_and_serve(listener))
