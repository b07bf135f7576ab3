"""Telling our lines of a note from the GM's, so that writing it again loses none of theirs."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import blake2b

import msgspec
import yaml

from ledger.requests import View

_KEPT = "## Kept from your edits"
_START = re.compile(r"\s*<!-- campaign-ledger \S+ (?P<properties>\w+) (?P<body>\w+):[^>]*-->\s*")
_END = "<!-- campaign-ledger: the end. Your own writing goes below. -->"
_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?)^---[ \t]*$\n?", re.DOTALL | re.MULTILINE)
# A property runs on through the lines that are indented, empty or items of its list.
_PROPERTY = re.compile(r"(?m)^(?=[^\s-])")


@dataclass(frozen=True)
class Note:
    id: str
    path: str
    properties: dict[str, object]
    body: list[str]

    def entries(self, campaign: str) -> dict[str, str]:
        """Each property as it is written."""
        every = self.properties | {"ledger": stamp(campaign, self.id)}
        return {name: _dumped({name: value}) for name, value in every.items()}


def stamp(campaign: str, id: str) -> str:
    """What makes a file ours."""
    return f"{campaign}/{id}/"


def id_in(text: str, campaign: str) -> str:
    """That of the note, if it is one of this campaign's."""
    start = rf"(?m)^(?:ledger: *[\"']?|<!-- campaign-ledger ){re.escape(campaign)}/"
    found = re.search(rf"{start}([a-z]+-[0-9a-f]+)/", text)
    return found[1] if found else ""


def _start(note: Note, campaign: str) -> str:
    """Its checks tell a note that nobody has edited, even where the manifest has not come along."""
    checks = f"{_check(note.entries(campaign).values())} {_check(note.body)}"
    return (
        f"<!-- campaign-ledger {stamp(campaign, note.id)} {checks}: each export rewrites this. -->"
    )


def _check(lines: Iterable[str]) -> str:
    return _hash(" ".join(_hash(line) for line in lines if line.strip()))[:8]


def _dumped(value: object) -> str:
    return yaml.dump(value, Dumper=yaml.SafeDumper, allow_unicode=True, width=10**6)


def _hash(line: str) -> str:
    """Editors change the spaces in a line without being asked, as in a table."""
    bare = (
        re.sub(r"(?<=[|-])-+(?=:?\|)", "", "".join(line.split()))
        if line[:1] == "|"
        else line.strip()
    )
    return blake2b(bare.encode(errors="replace"), digest_size=6).hexdigest()


class Written(msgspec.Struct):
    """A note as we last wrote it. It holds hashes, so that it keeps no old secret."""

    path: str
    lines: str

    @classmethod
    def of(cls, note: Note, campaign: str) -> "Written":
        lines = [*note.entries(campaign).values(), *filter(str.strip, note.body)]
        return cls(note.path, " ".join(map(_hash, lines)))


class Manifest(msgspec.Struct):
    view: View
    notes: dict[str, Written] = {}

    @staticmethod
    def name_for(campaign: str) -> str:
        return f".campaign-ledger-{campaign}.json"

    def encoded(self) -> bytes:
        return msgspec.json.encode(self)


@dataclass
class Theirs:
    """All that the GM has written in one of our notes."""

    properties: list[str] = field(default_factory=list)
    above: list[str] = field(default_factory=list)
    among: list[str] = field(default_factory=list)
    """Lines that they added to ours, or changed."""
    below: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, text: str, *written: Written) -> "Theirs":
        """Whatever is none of the lines that were `written`."""
        ours = Counter[str]()
        for each in written:
            ours |= Counter(each.lines.split())
        front = _FRONT_MATTER.match(text)
        entries = list(filter(str.strip, _PROPERTY.split(front[1]))) if front else []
        lines = text[front.end() if front else 0 :].split("\n")
        first = next((at for at, line in enumerate(lines) if _START.fullmatch(line)), -1)
        ends = (at for at, line in enumerate(lines) if at > first and line.strip() == _END)
        last = next(ends, len(lines))
        among, checks = (
            lines[first + 1 : last],
            _START.fullmatch(lines[first]) if first >= 0 else None,
        )
        # Ours come first, and end with the stamp.
        stamped = next(
            (at for at, entry in enumerate(entries, 1) if entry.startswith("ledger:")), 0
        )
        if checks and checks["properties"] == _check(map(_as_we_write, entries[:stamped])):
            entries = entries[stamped:]
        return cls(
            [entry for entry in entries if _hash(_as_we_write(entry)) not in ours],
            _trimmed(lines[: max(first, 0)]),
            [] if checks and checks["body"] == _check(among) else _without(among, ours),
            _trimmed(lines[last + 1 :]),
        )

    def __bool__(self) -> bool:
        return bool(self.properties or self.above or self.among or self.below)

    def after_ours(self) -> list[str]:
        heading = [] if _KEPT in self.below else ["", _KEPT]
        return _trimmed(self.below + ([*heading, "", *self.among] if self.among else []))

    def alone(self) -> str:
        """A note that is theirs from now on."""
        front = f"---\n{''.join(self.properties)}---\n" if self.properties else ""
        return front + "\n".join(_trimmed([*self.above, "", *self.after_ours()])) + "\n"


def _as_we_write(entry: str) -> str:
    """Obsidian writes every property afresh when one is changed, with other quotes and indents."""
    with suppress(yaml.YAMLError, ValueError, RecursionError):
        again = _dumped(yaml.safe_load(entry))
        # A comment is writing too.
        return again if again.count("#") == entry.count("#") else entry
    return entry


def _without(lines: list[str], ours: Counter[str]) -> list[str]:
    kept: list[str] = []
    for line in lines:
        is_ours = ours[_hash(line)] > 0
        ours[_hash(line)] -= is_ours
        if line.strip() and not is_ours:
            kept.append(line)
        elif kept and kept[-1]:
            kept.append("")
    return _trimmed(kept)


def _trimmed(lines: list[str]) -> list[str]:
    written = [place for place, line in enumerate(lines) if line.strip()]
    return lines[written[0] : written[-1] + 1] if written else []


def merged(note: Note, campaign: str, theirs: Theirs | None = None) -> str:
    """A property that the GM has changed stays as they have it."""
    theirs = theirs or Theirs()
    changed = {entry.partition(":")[0].strip("\"' ") for entry in theirs.properties}
    ours = [entry for name, entry in note.entries(campaign).items() if name not in changed]
    parts = [theirs.above, [_start(note, campaign)], note.body, [_END], theirs.after_ours()]
    text = "\n\n".join("\n".join(part) for part in parts if part)
    return f"---\n{''.join(ours + theirs.properties)}---\n{text}\n"
