"""What every request must pass before any route sees it, and what every response carries."""

import time
from collections.abc import Callable

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY = 8_192


class Allowance:
    """A token bucket for each of many callers."""

    def __init__(self, per_second: float, burst: int) -> None:
        self._rate, self._burst = per_second, burst
        self._left: dict[object, tuple[float, float]] = {}

    def take(self, caller: object) -> bool:
        now = time.monotonic()
        left, then = self._left.pop(caller, (self._burst, now))
        left = min(self._burst, left + (now - then) * self._rate)
        self._left[caller] = left - (left >= 1), now
        if len(self._left) > 10_000:
            del self._left[next(iter(self._left))]
        return left >= 1


class Guard:
    def __init__(self, app: ASGIApp, policy: str, holder: Callable[[str], bytes | None]) -> None:
        """`holder` says who a path's link belongs to, without touching the database."""
        self._app, self._holder = app, holder
        self._requests = Allowance(20, 100)
        self._writes = Allowance(0.5, 30)
        self._headers = {
            "content-security-policy": policy,
            "referrer-policy": "no-referrer",
            "cache-control": "no-store",
            "x-content-type-options": "nosniff",
            "cross-origin-resource-policy": "same-origin",
            "x-robots-tag": "noindex",
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(self._headers)
            await send(message)

        if scope["type"] == "http" and (refusal := self._refusal(scope)):
            status, why = refusal
            wait = {"retry-after": "2"} if status == 429 else {}
            await JSONResponse({"detail": why}, status, wait)(scope, receive, marked)
        else:
            await self._app(scope, receive, marked)

    def _refusal(self, scope: Scope) -> tuple[int, str] | None:
        # Players often share an address, and a stranger's flood must not use up their share.
        caller = self._holder(scope["path"]) or (scope.get("client") or [""])[0]
        reading = scope["method"] in ("GET", "HEAD")
        if reading and scope["path"].startswith("/static/"):
            return None  # A whole table loads these at once, perhaps from one proxy's address.
        if not self._requests.take(caller) or not (reading or self._writes.take(caller)):
            return 429, "Too many requests. Wait a moment."
        if reading:
            return None
        headers = Headers(scope=scope)
        origin, site = headers.get("origin"), headers.get("sec-fetch-site")
        if site != "same-origin" and (site or (origin and _host(origin) != headers.get("host"))):
            return 403, "Requests from other sites are refused."
        length = headers.get("content-length", "")
        if "transfer-encoding" in headers or not length.isdecimal():
            return 411, "Send a Content-Length."
        if int(length) > MAX_BODY:
            return 413, f"A request may hold at most {MAX_BODY:,} bytes."
        if headers.get("content-type", "").partition(";")[0].strip() != "application/json":
            return 415, "Send application/json."
        return None


def _host(origin: str) -> str:
    return origin.partition("://")[2]
