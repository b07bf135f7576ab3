"""Putting the routes together, and listening."""

import asyncio
import errno
import gc
import mimetypes
import socket
from contextlib import AbstractContextManager, suppress
from types import FrameType

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse, PlainTextResponse
from fastapi.staticfiles import StaticFiles
from starlette.types import ASGIApp

from ledger.errors import Field, Refused, StoreFailed, Unseen
from ledger.pages import TEMPLATES, Inline, verifier
from ledger.service.host import Host, digest
from ledger.web import wording
from ledger.web.feed import Feed
from ledger.web.gm import routes as gm_reading, writing as gm_writing
from ledger.web.gm.console import Console
from ledger.web.guard import Guard
from ledger.web.launch import Launch
from ledger.web.player import api, page
from ledger.web.presses import Presses
from ledger.words import plain

STYLE = Inline.of("pages/static/style.css")
POLICY = (
    f"default-src 'none'; script-src 'self'; style-src 'self' '{STYLE.hash}'; img-src data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_STATIC = {"shared": "pages/static", "player": "web/player/static", "gm": "web/gm/static"}


async def _lost(request: Request, _: Exception) -> Response:
    """One answer for a wrong link, a secret and a missing page."""
    if "text/html" not in request.headers.get("accept", ""):
        return JSONResponse({"detail": "Not Found"}, 404)
    return HTMLResponse(
        TEMPLATES.get_template("pages/templates/lost.html").render(style=STYLE), 404
    )


async def _refused(request: Request, refusal: Exception) -> Response:
    assert isinstance(refusal, Refused)
    if request.url.path.startswith("/gm/"):
        detail, status = wording.for_the_console(refusal), 409
    elif isinstance(refusal, StoreFailed):
        detail, status = wording.OUT_OF_USE, 503
    else:
        detail, status = wording.for_a_player(refusal), 409
    if "text/html" in request.headers.get("accept", "") and "/api/" not in request.url.path:
        return PlainTextResponse(detail, status)  # A person has loaded the page itself.
    return JSONResponse({"detail": detail}, status)


async def _malformed(request: Request, error: Exception) -> JSONResponse:
    assert isinstance(error, RequestValidationError)
    if "/api/" not in request.url.path:  # Only a program's author can use the details.
        return JSONResponse({"detail": "That was not understood. Open your link again."}, 422)
    faults = (f"{fault['loc'][-1]!a}: {fault['msg']}" for fault in error.errors()[:3])
    return JSONResponse({"detail": plain("; ".join(faults))}, 422)


def _format_module() -> Response:
    return Response(verifier.format_module(), media_type="text/javascript")


def routed() -> FastAPI:
    app = FastAPI(
        title="campaign-ledger",
        version="1",
        description="What a player can do. `token` is the secret part of the player's link.",
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        exception_handlers={
            404: _lost,
            Unseen: _lost,
            Refused: _refused,
            RequestValidationError: _malformed,
        },
    )
    app.include_router(api.router)
    app.include_router(page.router)
    app.openapi()["components"]["schemas"].update(api.SCHEMAS)
    return app


def application(console: Console) -> ASGIApp:
    app, feed = routed(), console.feed
    app.state.host, app.state.feed, app.state.console = console.host, feed, console
    app.state.presses = console.presses
    app.include_router(gm_reading.router)
    app.include_router(gm_writing.router)
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise.
    app.add_api_route("/static/shared/verify/format.js", _format_module, include_in_schema=False)
    for name, folder in _STATIC.items():
        app.mount(f"/static/{name}", StaticFiles(packages=[("ledger", folder)]))

    def holder(path: str) -> bytes | None:
        token_hash = digest(f"{path}//".split("/")[2])
        return token_hash if token_hash in feed.holders else None

    async def is_gms(path: str) -> bool:
        with suppress(StoreFailed):
            await feed.refresh()  # The link may have been made or ended since the last look.
        return feed.is_the_gms(holder(path) or b"")

    return Guard(app, POLICY, holder, is_gms, console.launch.remote_gm)


class _Server(uvicorn.Server):
    feed: Feed

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Streams never end by themselves, and would hold up the exit."""
        self.feed.closed = True
        super().handle_exit(sig, frame)

    async def watch_and_serve(self, listener: socket.socket) -> None:
        gc.freeze()  # Or each full collection goes through the libraries, in mid-request.
        asyncio.get_running_loop().set_exception_handler(_unless_hung_up)
        await asyncio.gather(self.feed.watch(), self.serve([listener]))


def _unless_hung_up(loop: asyncio.AbstractEventLoop, context: dict[str, object]) -> None:
    """Windows' event loop would print a traceback whenever a phone drops its connection."""
    if not isinstance(context.get("exception"), ConnectionResetError):
        loop.default_exception_handler(context)


def _listening(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, OverflowError, TypeError) as error:
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            raise Refused(
                "Cannot listen on port {number}, because it is in use.",
                "If a campaign is running in another window, stop it there with Ctrl-C. "
                "Or choose another {port}.", number=port, port=Field("port"),
            ) from None  # fmt: skip
        raise Refused(
            "Cannot listen on {where} ({error}).", "Choose another {host} or {port}.",
            where=f"{host}, port {port}", error=error, host=Field("host"), port=Field("port"),
        ) from None  # fmt: skip
    # Or else every response would wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(host: Host, launch: Launch, alongside: AbstractContextManager[None]) -> None:
    """`alongside` is entered once it is listening, and left when it stops."""
    listener = _listening(launch.host, launch.port)
    feed, bound = Feed(host), listener.getsockname()[:2]
    config = uvicorn.Config(
        application(Console(host, feed, Presses(feed), launch, bound)),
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
    # The loop is made first, since Ctrl-C in the midst of that would print a traceback.
    with listener, suppress(KeyboardInterrupt), alongside, asyncio.Runner() as runner:
        launch.ready(*bound)
        runner.run(server.watch_and_serve(listener))
