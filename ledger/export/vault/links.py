"""Where each note goes, and text that links to it."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from hashlib import sha256
from itertools import count
from typing import NamedTuple

from ledger.export.markdown import escaped, inline
from ledger.files import DEVICE
from ledger.reports.recap import beats
from ledger.reports.recap.beats import Mention

FOLDERS = {
    "index": "",
    "session": "Sessions",
    "character": "Characters",
    "task": "Tasks",
    "thing": "Things",
}

_MOST_BYTES = 100
_BRACKETS = str.maketrans("[]{}<>", "()()()")
# What a file system forbids, and what Obsidian reads as part of a link or as Markdown inside one.
_UNSAFE = re.compile(r'[\\/:*?"|#^%`$~=_]')
# Names that Windows keeps for itself.


class Subject(NamedTuple):
    """What a note is about."""

    sort: str
    key: str
    name: str

    @property
    def id(self) -> str:
        return id_of(self.sort, self.key)


def id_of(sort: str, key: str) -> str:
    named = sort in ("task", "thing")
    return f"{sort}-{sha256(key.encode()).hexdigest()[:12] if named else key}"


def label(name: str) -> str:
    """As much of a name as can stand inside a link, where nothing can be escaped."""
    text = _UNSAFE.sub(" ", unicodedata.normalize("NFC", name).translate(_BRACKETS))
    shown = "".join(letter if letter.isprintable() else " " for letter in text)
    return " ".join(shown.split()).strip(". ")


def _stem(subject: Subject) -> str:
    """It has no dot, or a link to "map.png" would lead to a picture."""
    words = label(subject.name.replace(".", " "))
    short = words.encode()[:_MOST_BYTES].decode(errors="ignore").strip()
    return f"{short} ({subject.sort})" if DEVICE.fullmatch(short) else short or subject.sort


def same_file(path: str) -> str:
    """Paths that differ only in case, or in how an accent is stored, may be one file."""
    return unicodedata.normalize("NFKC", path).upper().casefold()


class _Target(NamedTuple):
    path: str
    """Without its .md, as a link has it."""
    shown: str


class Links:
    """No two notes have one name, even in different folders, so `[[Tor]]` is never in doubt."""

    def __init__(
        self, subjects: Iterable[Subject], is_free: Callable[[str], bool] = lambda path: True
    ) -> None:
        self._notes: dict[str, _Target] = {}
        taken: set[str] = set()
        numbers: dict[str, count[int]] = {}
        for subject in subjects:
            first = _stem(subject)
            for number in numbers.setdefault(same_file(first), count(1)):
                stem = first if number == 1 else f"{first} ({number})"
                path = f"{FOLDERS[subject.sort]}/{stem}".lstrip("/")
                if same_file(stem) not in taken and is_free(f"{path}.md"):
                    break
            taken.add(same_file(stem))
            # "../Tor" must not pass for Tor.
            alike = number > 1 and label(subject.name) != subject.name
            shown = stem if alike else label(subject.name) or stem
            self._notes[subject.id] = _Target(path, shown)

    def path(self, id: str) -> str:
        return f"{self._notes[id].path}.md"

    def to(self, sort: str, key: object, text: str = "") -> str:
        path, shown = self._notes[id_of(sort, str(key))]
        return f"[[{path}|{text or shown}]]"

    def _has(self, mention: Mention) -> bool:
        return id_of(mention.sort, mention.id) in self._notes

    def line(self, marked: str) -> str:
        """Its names as links, and all else as text."""
        text, written = "", list[str]()
        for piece in beats.pieces(marked):
            if isinstance(piece, str):
                text += piece
            elif self._has(piece):
                written += [_before_a_link(text, first=not written), self.to(piece.sort, piece.id)]
                text = ""
            else:
                text += piece.name
        return "".join([*written, inline(text)]) if written else escaped(text)


def _before_a_link(text: str, first: bool) -> str:
    # The x stands for the link, so that what runs up against it is escaped too.
    safe = (escaped if first else inline)(f"{text}x")[:-1]
    return re.sub("!$", r"\\!", safe)  # A ! before a link would embed the note.
