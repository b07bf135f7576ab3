"""Telling our lines of a note from the GM's, so that writing it again loses none of theirs."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b
from itertools import groupby
from typing import NamedTuple

import yaml

from ledger.export.vault.links import same_file

_KEPT = "## Kept from your edits"
_KEPT_SECRETS = f"{_KEPT} in the GM's view"
# The comment above our lines: the stamp, and then the checks of what we wrote.
_START = re.compile(r"\s*<!-- campaign-ledger (\S+) (\S+) [^>]*-->\s*")
_END = "<!-- campaign-ledger: the end. Your own writing goes below. -->"
# In the `ledger` property or in that comment, so that a note outlives the loss of either.
_STAMP = re.compile(
    r"(?m)^(?:\s*\"?ledger\"?: *[\"']?|<!-- campaign-ledger )(\w+)/([\w-]+)/(\w+)/(\w+)"
)
_FRONT_MATTER = re.compile(r"(?ms)^---[ \t]*\n(.*?)^---[ \t]*$\n?")
# A property runs on through the lines that are indented, empty or items of its list.
_PROPERTY = re.compile(r"(?m)^(?=[^\s-])")
_SHORT = 6


class Stamp(NamedTuple):
    """What makes a file ours. It holds for one path, so a copy or a moved note is the GM's."""

    campaign: str
    id: str
    view: str
    place: str

    @classmethod
    def of(cls, campaign: str, id: str, view: str, path: str) -> "Stamp":
        return cls(campaign, id, view, _hash(same_file(path))[:_SHORT])

    @classmethod
    def all_in(cls, text: str, campaign: str) -> list["Stamp"]:
        return [cls(*found.groups()) for found in _STAMP.finditer(text) if found[1] == campaign]

    def holds_for(self, path: str) -> bool:
        return self == self.of(self.campaign, self.id, self.view, path)

    def __str__(self) -> str:
        return "/".join(self)


@dataclass(frozen=True)
class Note:
    id: str
    path: str
    properties: dict[str, object]
    body: list[str]

    @cached_property
    def _entries(self) -> dict[str, str]:
        return {name: _dumped({name: value}) for name, value in self.properties.items()}

    def entries(self, stamp: Stamp) -> dict[str, str]:
        """Each property as it is written."""
        return self._entries | {"ledger": f"ledger: {stamp}\n"}

    def hashes(self, stamp: Stamp) -> str:
        """For the manifest, which so keeps no old secret."""
        return " ".join(map(_hash, [*self.entries(stamp).values(), *filter(str.strip, self.body)]))

    def text(self, stamp: Stamp, theirs: "Theirs | None" = None) -> str:
        """A property that the GM has changed stays as they have it."""
        theirs, entries = theirs or Theirs(), self.entries(stamp)
        ours = [entry for name, entry in entries.items() if name not in theirs.names]
        # These tell what nobody has edited, even where the manifest has not come along.
        checks = [_check(self.body), *(_hash(entry)[:_SHORT] for entry in ours)]
        start = (
            f"<!-- campaign-ledger {stamp} {'.'.join(checks)} Each export rewrites this part. -->"
        )
        parts = [theirs.above, [start], self.body, [_END], theirs.after_ours()]
        body = "\n\n".join("\n".join(part) for part in parts if part)
        return f"---\n{''.join(ours + theirs.properties)}---\n{body}\n"


class _Dumper(yaml.SafeDumper):
    """Obsidian's YAML is a later one than PyYAML's, and takes 1e3 for a number."""


_Dumper.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"[-+.]?[0-9]\w*\.?[\w+-]*$"), list("-+.0123456789")
)


def _dumped(value: object) -> str:
    return yaml.dump(value, Dumper=_Dumper, allow_unicode=True, width=10**6, sort_keys=False)


def _hash(line: str) -> str:
    """Without what Obsidian changes by itself: a table's padding, and where a link leads."""
    bare = re.sub(r"\[\[[^|\]]*\|", "[[", line.strip())
    if bare.startswith("|"):
        bare = re.sub(r"-+(?=:?\|)", "-", "".join(bare.split()))
    return blake2b(bare.encode(), digest_size=6).hexdigest()


def _check(lines: Iterable[str]) -> str:
    return _hash(" ".join(_hash(line) for line in lines if line.strip()))


@dataclass
class Theirs:
    """All that the GM has written in one of our notes."""

    properties: list[str] = field(default_factory=list)
    above: list[str] = field(default_factory=list)
    among: list[str] = field(default_factory=list)
    """Lines that they added to ours, or changed."""
    below: list[str] = field(default_factory=list)
    from_the_gms: bool = False
    """Whether they wrote it in the GM's view, and it is going into the players'."""

    @classmethod
    def of(cls, text: str, stamp: Stamp, *written: str) -> "Theirs":
        """Whatever is none of the lines whose hashes are `written`."""
        ours = Counter[str]()
        for hashes in written:
            ours |= Counter(hashes.split())
        entries, rest = _parted(text, stamp)
        lines = rest.split("\n")
        first, checks = _start(lines, stamp)
        ends = (at for at, line in enumerate(lines) if at > first and line.strip() == _END)
        last = next(ends, len(lines))

        def was_written(entry: str) -> bool:
            return _hash(entry) in ours or _hash(entry)[:_SHORT] in checks

        def is_ours(entry: str) -> bool:
            return was_written(entry) or was_written(_as_we_write(entry))

        among = lines[first + 1 : last]
        return cls(
            properties=[entry for entry in entries if not is_ours(entry)],
            above=_trimmed(lines[: max(first, 0)]),
            among=[] if _check(among) in checks else _without(among, ours),
            below=_trimmed(lines[last + 1 :]),
        )

    def __bool__(self) -> bool:
        return bool(self.properties or self.above or self.among or self.below)

    @property
    def names(self) -> set[str]:
        """Of their properties."""
        return {entry.partition(":")[0].strip("\"' ") for entry in self.properties}

    @property
    def may_hold_secrets(self) -> bool:
        """Lines of ours that they changed may, until they take away the heading over those."""
        return (self.from_the_gms and bool(self)) or _KEPT_SECRETS in self.below

    def after_ours(self) -> list[str]:
        title = _KEPT_SECRETS if self.from_the_gms else _KEPT
        heading = [] if title in self.below else ["", title]
        return _trimmed(self.below + ([*heading, "", *self.among] if self.among else []))


def _start(lines: list[str], stamp: Stamp) -> tuple[int, list[str]]:
    """The place of the comment above our lines, or -1 if it is gone, and the checks in it."""
    for at, line in enumerate(lines):
        found = _START.fullmatch(line)
        if found and found[1] == str(stamp):
            return at, found[2].split(".")
    return -1, []


def _parted(text: str, stamp: Stamp) -> tuple[list[str], str]:
    """The properties, even if something has been written above them, and all the rest."""
    blocks = _FRONT_MATTER.finditer(text.partition("<!-- campaign-ledger")[0])
    front = next((each for each in blocks if not each.start() or str(stamp) in each[1]), None)
    if front is None:
        return [], text
    # Obsidian also takes them as JSON.
    written = _as_we_write(front[1]) if front[1].lstrip().startswith("{") else front[1]
    entries = list(filter(str.strip, _PROPERTY.split(written)))
    return entries, text[: front.start()] + text[front.end() :]


def _as_we_write(entry: str) -> str:
    """Obsidian writes every property afresh when one is changed, with other quotes and indents."""
    with suppress(yaml.YAMLError, ValueError, RecursionError):
        again = _dumped(yaml.safe_load(entry))
        # A comment is writing too.
        return again if again.count("#") == entry.count("#") else entry
    return entry


def _without(lines: list[str], ours: Counter[str]) -> list[str]:
    """Each run of the others, with an empty line before the next."""

    def is_ours(line: str) -> bool:
        digest = _hash(line)
        ours[digest] -= 1
        return ours[digest] >= 0

    runs = (_trimmed(list(run)) for own, run in groupby(lines, is_ours) if not own)
    return _trimmed([line for run in runs if run for line in (*run, "")])


def _trimmed(lines: list[str]) -> list[str]:
    written = [place for place, line in enumerate(lines) if line.strip()]
    return lines[written[0] : written[-1] + 1] if written else []
