"""How a backup that was left to another process has fared."""

import time
from contextlib import suppress
from pathlib import Path

from ledger.words import plain

_LONGEST_SECONDS = 30 * 60


class Errand:
    """A file that is empty while the work goes on, holds the cause if it fails, and else goes."""

    def __init__(self, shelf: Path) -> None:
        self._file = shelf / ".errand"

    def begin(self) -> None:
        self._file.write_bytes(b"")

    def fail(self, cause: str) -> None:
        self._file.write_text(cause, "utf-8", "replace")

    def forget(self) -> None:
        self._file.unlink(missing_ok=True)

    def is_under_way(self) -> bool:
        return self._file.exists() and not self.failure()

    def failure(self) -> str:
        with suppress(FileNotFoundError, NotADirectoryError):
            if cause := self._file.read_text("utf-8", "replace"):
                return plain(f"The last backup failed. {cause}")
            if time.time() - self._file.stat().st_mtime > _LONGEST_SECONDS:
                return "The last backup never finished. Was the computer shut down meanwhile?"
        return ""
