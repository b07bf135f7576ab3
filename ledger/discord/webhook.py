"""One channel's webhook. Its URL is a secret, so no text of it or of an answer is ever repeated."""

import hashlib
import json
import os
import re
import time
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from importlib.metadata import version
from urllib.parse import parse_qsl, urlencode

from ledger.errors import Refused

VARIABLE = "CAMPAIGN_DISCORD_WEBHOOK"
# As Discord hands it out. Plain HTTP is taken only for this machine.
_URL = re.compile(
    r"(?:https://(?P<far>[\w.-]+)|http://(?P<near>127\.0\.0\.1|localhost))(?::(?P<port>\d{1,5}))?"
    r"(?P<api>/api(?:/v\d+)?)(?P<path>/webhooks/\d+/[\w-]+)/?(?:\?(?P<query>[\w=&%.-]*))?",
    re.ASCII,
)
_SECONDS = re.compile(r"[0-9]{1,9}(\.[0-9]+)?")
_SUPPRESS_EMBEDS = 1 << 2
_API = "/api/v10"
"""The URL that Discord hands out has no version, and so would get the deprecated sixth."""
# Discord asks for a URL here. The project has no site, so it gives one that can be nobody's.
_AGENT = "DiscordBot (https://campaign-ledger.invalid, {})"
# Discord's own codes, in the body of a refusal.
_FILTERED = (200_000, 240_000)
_NO_MESSAGE_WOULD_DO = {
    160_005: "its thread is locked",
    220_001: "its channel is a forum, which needs a thread_id in the URL",
}
_TIMEOUT = 15
_PATIENCE = 120
"""The seconds for which someone at a terminal is kept waiting over one message."""


class Outage(Refused):
    """Worth another try."""


class Limited(Outage):
    """Too fast. The webhook's `pause` says for how long."""


class Rejected(Refused):
    """Trying again would not help."""


class Unwanted(Rejected):
    """Perhaps only this message, as by a server's word filter."""


class Filtered(Unwanted):
    """Certainly only this message."""


class Webhook:
    def __init__(self) -> None:
        """Only the environment names it, so that no request to the server can aim it elsewhere."""
        url = _URL.fullmatch(os.environ.get(VARIABLE, "").strip())
        if not url or int(url["port"] or 0) > 65_535:
            raise Refused(
                "{variable} {fault}.",
                "In Discord, open the channel's settings, then Integrations and Webhooks, and put "
                "all of Copy Webhook URL in that variable.",
                variable=VARIABLE,
                fault="does not hold a webhook URL" if self.named() else "is not set",
            )
        self._connect = HTTPSConnection if url["far"] else HTTPConnection
        self._host = (url["far"] or url["near"]) + (f":{url['port']}" if url["port"] else "")
        query = parse_qsl(url["query"] or "")
        thread = [(name, value) for name, value in query if name == "thread_id"]
        # Without `wait`, a message that was not saved is not reported.
        self._target = f"{url['path']}?{urlencode([('wait', 'true'), *thread])}"
        self._address = f"{self._host}{url['api']}{self._target}"
        self._agent = _AGENT.format(version("campaign-ledger"))
        self._free_at = 0.0

    @staticmethod
    def named() -> bool:
        return bool(os.environ.get(VARIABLE, "").strip())

    def key(self, campaign: str) -> str:
        """From the URL as it was given, since it names the files of earlier releases too."""
        return hashlib.sha256(f"{campaign} {self._address}".encode()).hexdigest()[:32]

    @property
    def pause(self) -> float:
        """The seconds until Discord will take another message."""
        return max(0.0, self._free_at - time.monotonic())

    def send(self, text: str) -> None:
        """One try. The caller waits out `pause` first."""
        response, body = self._exchange(text)
        status, header = response.status, response.headers.get
        if status == 429:
            self._hold(_field(body, "retry_after"), header("Retry-After"))
            raise Limited("Discord is limiting how fast this webhook may post.")
        if header("X-RateLimit-Remaining") == "0":
            self._hold(header("X-RateLimit-Reset-After"))
        if status >= 500 or status == 408:
            raise Outage(f"Discord is out of order (HTTP {status}).")
        if status >= 300:
            raise _rejection(status, _field(body, "code"))

    def send_patiently(self, text: str) -> None:
        deadline = time.monotonic() + _PATIENCE
        while self._free_at < deadline:
            time.sleep(self.pause)
            with suppress(Limited):
                return self.send(text)
        raise Limited(f"Discord asks for a pause. Try again in {self.pause:,.0f} seconds.")

    def _hold(self, *said: object) -> None:
        """For the shortest of the waits that were given in seconds, or for five if none was."""
        waits = [float(wait) for wait in map(str, said) if _SECONDS.fullmatch(wait)]
        self._free_at = time.monotonic() + max(0.05, min(waits, default=5))

    def _exchange(self, text: str) -> tuple[HTTPResponse, bytes]:
        """http.client follows no redirect, and unlike httpx and urllib3 it logs no URL."""
        message = {"content": text, "allowed_mentions": {"parse": []}, "flags": _SUPPRESS_EMBEDS}
        headers = {"Content-Type": "application/json", "User-Agent": self._agent}
        try:
            with closing(self._connect(self._host, timeout=_TIMEOUT)) as connection:
                target = _API + self._target
                connection.request("POST", target, json.dumps(message).encode(), headers)
                with connection.getresponse() as response:
                    # The status has told whether the message was taken, even if no more comes.
                    with suppress(OSError, HTTPException):
                        return response, response.read(65_536)
                    return response, b""
        except (OSError, HTTPException, UnicodeError) as error:
            cause = getattr(error, "strerror", None) or "no proper answer came"
        # Raised out here, so that it does not carry the error, which may quote the URL.
        raise Outage(f"Discord cannot be reached ({cause}).")


def _rejection(status: int, code: object) -> Rejected:
    if status in (401, 404):
        return Rejected(
            "Discord does not know this webhook or its thread (HTTP {status}): it was deleted, "
            "or copied wrongly.",
            "Put a new URL in {variable}.",
            status=status,
            variable=VARIABLE,
        )
    if code in _FILTERED:
        return Filtered("Discord's filter blocked a message.")
    if isinstance(code, int) and code in _NO_MESSAGE_WOULD_DO:
        return Rejected("This webhook cannot post, since {why}.", why=_NO_MESSAGE_WOULD_DO[code])
    if status == 400:
        return Unwanted("Discord refused a message (HTTP 400).", "The server may filter words.")
    return Rejected(
        "The message was not taken (HTTP {status}).",
        "Check {variable}.",
        status=status,
        variable=VARIABLE,
    )


def _field(body: bytes, name: str) -> object:
    try:
        return json.loads(body)[name]
    except (ValueError, LookupError, TypeError):
        return None
