"""What every request must pass before any route sees it, and what every response carries."""

import re
import time
from collections.abc import Awaitable, Callable

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY = 8_192
MAX_UPLOAD = 10 * 10**6
_FORWARDING = (
    "forwarded",
    "via",
    "x-forwarded-",
    "x-real-ip",
    "cf-connecting-ip",
    "true-client-ip",
)


class Allowance:
    """A token bucket for each of many callers."""

    def __init__(self, per_second: float, burst: int) -> None:
        self._rate, self._burst = per_second, burst
        self._left: dict[object, tuple[float, float]] = {}

    def take(self, caller: object) -> bool:
        now = time.monotonic()
        left, then = self._left.pop(caller, (self._burst, now))
        left = min(self._burst, left + (now - then) * self._rate)
        allowed = left >= 1
        self._left[caller] = (left - 1 if allowed else left), now
        if len(self._left) > 10_000:
            del self._left[next(iter(self._left))]
        return allowed


class Guard:
    def __init__(
        self, app: ASGIApp, policy: str, holder: Callable[[str], bytes | None],
        is_gms: Callable[[str], Awaitable[bool]], remote_gm: bool,
    ) -> None:  # fmt: skip
        """`holder` says who a path's link belongs to, without touching the database."""
        self._app, self._holder, self._is_gms, self._remote_gm = app, holder, is_gms, remote_gm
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

        gm = False
        if scope["type"] == "http" and scope["path"].startswith("/gm/"):
            gm = (self._remote_gm or _is_local(scope)) and await self._is_gms(scope["path"])
            # Anyone else meets just what they would at a page that does not exist.
            scope = scope if gm else {**scope, "path": "/nowhere", "raw_path": b"/nowhere"}
        if scope["type"] == "http" and (refusal := self._refusal(scope, gm)):
            status, why = refusal
            wait = {"retry-after": "2"} if status == 429 else {}
            await JSONResponse({"detail": why}, status, wait)(scope, receive, marked)
        else:
            await self._app(scope, receive, marked)

    def _refusal(self, scope: Scope, gm: bool) -> tuple[int, str] | None:
        # Players often share an address, and a stranger's flood must not use up their share.
        caller = self._holder(scope["path"]) or _address(scope)
        reading = scope["method"] in ("GET", "HEAD")
        if reading and scope["path"].startswith("/static/"):
            return None  # A whole table loads these at once, perhaps from one proxy's address.
        if not (gm or (self._requests.take(caller) and (reading or self._writes.take(caller)))):
            return 429, "Too many requests. Wait a moment."
        return None if reading else self._refusal_of_a_write(Headers(scope=scope), gm)

    def _refusal_of_a_write(self, headers: Headers, gm: bool) -> tuple[int, str] | None:
        origin, site = headers.get("origin"), headers.get("sec-fetch-site")
        if site != "same-origin" and (site or (origin and _host(origin) != headers.get("host"))):
            return 403, "Requests from other sites are refused."
        length = headers.get("content-length", "")
        if "transfer-encoding" in headers or not length.isdecimal():
            return 411, "Send a Content-Length."
        # An upload comes in base64, which makes it a third longer.
        if gm and int(length) > MAX_UPLOAD * 4 // 3 + MAX_BODY:
            return 413, f"An upload may hold at most {MAX_UPLOAD // 10**6} MB."
        if not gm and int(length) > MAX_BODY:
            return 413, f"A request may hold at most {MAX_BODY:,} bytes."
        if headers.get("content-type", "").partition(";")[0].strip() != "application/json":
            return 415, "Send application/json."
        return None


def _host(origin: str) -> str:
    return origin.partition("://")[2]


def _address(scope: Scope) -> str:
    return str(scope["client"][0]) if scope.get("client") else ""


def _is_local(scope: Scope) -> bool:
    """A proxy connects from this computer too. It shows in its headers, host or HTTP version."""
    headers, own = Headers(scope=scope), scope["server"][0]
    host = re.sub(r":\d+$", "", headers.get("host", "")).strip("[]")
    return (
        _address(scope) in (own, "127.0.0.1", "::1")
        and host in (own, "127.0.0.1", "::1", "localhost")
        and scope["http_version"] != "1.0"
        and not any(name.startswith(_FORWARDING) for name in headers)
    )
