"""What a world keeps beside its chat: its actors, users and settings."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from ledger.errors import Refused
from ledger.imports.foundry import documents, world
from ledger.imports.foundry.appended import Appended
from ledger.imports.source import Source

Document = dict[str, Any]


def home(source: Source) -> Path | None:
    """The world that a chat log is, or lies in."""
    with suppress(OSError):  # Whoever reads the chat will say what is wrong with its path.
        path = source.path.resolve()
        if path.name in ("messages", "messages.db", "chat.db") and not (path / "data").exists():
            return path.parent
        if path.is_file() and world.is_zip(source):
            return path
        # A folder that is itself a database has no world around it.
        if path.is_dir() and not (path / "CURRENT").exists():
            return path
    return None


class Records:
    """Documents of one kind by id. They are read only if asked for, since they can be huge."""

    def __init__(
        self, home: Path | None, kind: str, keep: Callable[[Document], Document], follows: bool
    ) -> None:
        """`keep` gives what is worth keeping of a document, which may be nothing."""
        self._home, self._kind, self._keep, self._follows = home, kind, keep, follows
        self._source = Source(home or Path())
        self._reader: Callable[[], documents.Documents] | None = None
        self._held: dict[str, Document] = {}
        self._whole = self._met = False
        self.stale = home is not None

    @property
    def held(self) -> dict[str, Document]:
        self._read()
        return self._held

    @property
    def whole(self) -> bool:
        """Whether what is not held is known not to be there."""
        self._read()
        return self._whole

    def _read(self) -> None:
        if not self.stale or self._home is None:
            return
        self.stale = self._whole = False
        try:
            self._reader = self._reader or self._open(self._home)
            for _, document in self._reader():
                if isinstance(document, dict):
                    self._note(document)
        except Refused:  # The chat can be read without them, and `whole` tells that it was.
            self._reader = None
        else:
            self._whole = self._met and not self._source.skipped

    def _open(self, home: Path) -> Callable[[], documents.Documents]:
        path = world.in_folder(home, self._kind) if self._follows else None
        if path is None:
            return partial(documents.in_world, self._source, self._kind)
        if path.is_dir():
            return documents.followed(self._source, path, self._kind)
        return Appended(self._source, path).changes

    def _note(self, document: Document) -> None:
        # An actor's items are kept beside it, under "!actors.items!".
        own = f"!{self._kind}!"
        if str(document.get("_key", own)).startswith(own):
            self._met, id = True, str(document.get("_id"))
            if not document.get("$$deleted") and (kept := self._keep(document)):
                self._held[id] = kept
            else:
                self._held.pop(id, None)
