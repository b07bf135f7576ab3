"""Getting each line to the channel once, past a word filter, an outage and a restart."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress

import platformdirs

from ledger import files
from ledger.discord.webhook import Unwanted
from ledger.errors import Refused


class Bookmark:
    """How far posting has got, in a file that outlives the process."""

    def __init__(self, name: str, warn: Callable[[str], None]) -> None:
        folder = platformdirs.user_state_path("campaign-ledger", appauthor=False)
        self.file = folder / f"discord-{name}"
        self._warn, self._warned = warn, False
        self.place = ""
        self.confirmed: list[str] = []
        """The digests of the lines after that place which Discord has taken."""

    def read(self) -> None:
        with suppress(FileNotFoundError, NotADirectoryError):
            self.place, *self.confirmed = self.file.read_text("ascii").split()

    def move(self, place: str) -> None:
        self.place, self.confirmed = place, []
        self._write()

    def confirm(self, lines: Iterable[str]) -> None:
        self.confirmed += map(_digest, lines)
        self._write()

    def _write(self) -> None:
        try:
            with files.os_errors("make", self.file.parent):
                self.file.parent.mkdir(parents=True, exist_ok=True)
            with files.whole(self.file, replace=True) as draft:
                draft.write_text("\n".join([self.place, *self.confirmed]), "ascii")
        except Refused as refusal:
            if not self._warned:
                self._warn(f"{refusal} Posting to Discord cannot catch up after a restart.")
            self._warned = True


def _digest(line: str) -> str:
    return hashlib.sha256(line.encode()).hexdigest()[:16]


class Delivery:
    def __init__(
        self, send: Callable[[str], None], bookmark: Bookmark, warn: Callable[[str], None],
        passing: type[Unwanted],
    ) -> None:  # fmt: skip
        """A line that is refused as `passing` is left out, and the rest go on."""
        self._send, self._bookmark, self._warn, self._passing = send, bookmark, warn, passing
        self.sent = 0

    def unconfirmed(self, messages: Iterable[str]) -> list[list[str]]:
        """By lines, since a second try may pack them otherwise, or lack a withdrawn note."""
        confirmed = Counter(self._bookmark.confirmed)

        def is_new(line: str) -> bool:
            digest = _digest(line)
            confirmed[digest] -= 1
            return confirmed[digest] < 0

        left = (list(filter(is_new, text.rstrip("\n").split("\n"))) for text in messages)
        return list(filter(None, left))

    def post(self, lines: list[str]) -> None:
        try:
            self._send("\n".join(lines))
        except self._passing as refusal:
            # Discord does not say which line it objects to.
            if half := len(lines) // 2:
                self.post(lines[:half])
                self.post(lines[half:])
                return
            entry = re.match(r"`(#\d+)`", lines[0])
            about = f"about entry {entry[1]}" if entry else "with one line"
            self._send(f"Discord refused a message {about}, so that is left out here.")
            self._warn(f"{refusal} This was left out: {lines[0][:100]}")
        self.sent += 1
        self._bookmark.confirm(lines)
