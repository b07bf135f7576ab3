"""Bringing a folder of notes up to date, among files that are not ours."""

import os
from collections.abc import Collection, Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

import msgspec

from ledger import files
from ledger.errors import Refused
from ledger.export.vault.links import FOLDERS, same_file
from ledger.export.vault.merging import Note, Stamp, Theirs
from ledger.requests import View
from ledger.words import listed, plain

_MOVED = "What you wrote among our lines is now at the foot of {}."
_CHANGED = "A property that you changed is not brought up to date in {}."
_LEFT = "Only your own writing is left in {}, which the wiki no longer has a note for."
_SECRETS = "What you wrote or changed in the GM's view of {} may hold secrets."
_COPIES = "Secrets may be left in {}, which you copied or moved from the GM's view."


def manifest_of(campaign: str) -> str:
    """The file that has, for each note, the hashes of the lines that we last wrote in it."""
    return f".campaign-ledger-{campaign}.json"


class _Ours(NamedTuple):
    path: str
    stamp: Stamp


class Folder:
    """Making one only reads, so all that would refuse an export does so before it has begun."""

    def __init__(self, path: Path, campaign: str, view: View) -> None:
        self._path, self._campaign, self._view = path, campaign, view
        self._manifest = path / manifest_of(campaign)
        self._warnings: dict[str, list[str]] = {}
        with files.os_errors("read", path):
            self._check_folders()
            self._hashes = self._read_manifest()
            names = set(self._listing())
            self._ours = {each.stamp.id: each for each in self._find_ours(names)}
            for name in self._find_the_gms() if view == "player" else ():
                self._warn(_COPIES, name)
        self._at = {same_file(each.path): id for id, each in self._ours.items()}
        """By its path, the id of each of our notes."""
        self._taken = set(map(same_file, names - {each.path for each in self._ours.values()}))
        """The paths of all other files."""

    def _check_folders(self) -> None:
        for name in FOLDERS.values():
            place = self._path / name
            if (name and place.is_symlink()) or (os.path.lexists(place) and not place.is_dir()):
                raise Refused(
                    "{path} is not a plain folder, and is left as it is.",
                    "Move it, or choose another folder.", path=place,
                )  # fmt: skip

    def _read_manifest(self) -> dict[str, str]:
        if not self._manifest.is_file():
            return {}
        try:
            return msgspec.json.decode(self._manifest.read_bytes(), type=dict[str, str])
        except (msgspec.DecodeError, UnicodeDecodeError):
            raise Refused(
                "{path} is damaged, so your writing cannot be told from ours.",
                "Delete it and export again. Every line that is in doubt is then kept.",
                path=self._manifest,
            ) from None

    def _listing(self) -> Iterator[str]:
        for name in (name for name in FOLDERS.values() if (self._path / name).is_dir()):
            yield from (f"{name}/{each.name}".lstrip("/") for each in (self._path / name).iterdir())

    def _stamps(self, name: str) -> list[Stamp]:
        path = self._path / name
        readable = path.is_file() and not path.is_symlink() and os.access(path, os.R_OK)
        return Stamp.all_in(_text(path, "replace"), self._campaign) if readable else []

    def _find_ours(self, names: set[str]) -> Iterator[_Ours]:
        for name in sorted(name for name in names if name.endswith(".md")):
            stamps = (stamp for stamp in self._stamps(name) if stamp.holds_for(name))
            if stamp := next(stamps, None):
                _text(self._path / name)  # Only for its refusal.
                yield _Ours(name, stamp)

    def _find_the_gms(self) -> list[str]:
        """Copies of notes in the GM's view. They are not ours to remove."""
        names = (path.relative_to(self._path).as_posix() for path in self._path.rglob("*.md"))
        others = set(names) - {each.path for each in self._ours.values()}
        return sorted(
            name for name in others if any(each.view == "gm" for each in self._stamps(name))
        )

    def is_free(self, path: str) -> bool:
        """Of any file but a note that is still to be written."""
        return same_file(path) not in self._taken

    def keep_only(self, ids: Collection[str]) -> None:
        """Remove our other notes. One that the GM has written in stays, with only their writing."""
        with files.os_errors("write", self._path):
            self._path.mkdir(exist_ok=True)
            for id in [id for id in self._ours if id not in ids]:
                if theirs := self._theirs(id):
                    self._leave(id, theirs)
                else:
                    (self._path / self._ours[id].path).unlink()
                    del self._at[same_file(self._ours.pop(id).path)]
                    self._hashes.pop(id, None)

    def _leave(self, id: str, theirs: Theirs) -> None:
        was, stamp = self._ours[id]
        path, view = was, stamp.view
        if self._loses_secrets(id):
            unnamed = (f"Your writing {number}.md" for number in count(1))
            path, view = next(filter(self._is_unused, unnamed)), self._view
        if self._put(Note(id, path, {}, []), view, theirs):
            self._warn(_LEFT, was if path == was else f"{was} (now {path})")
        self._taken.add(same_file(path))

    def _is_unused(self, path: str) -> bool:
        return self.is_free(path) and same_file(path) not in self._at

    def _loses_secrets(self, id: str) -> bool:
        return self._view == "player" and id in self._ours and self._ours[id].stamp.view != "player"

    def update(self, notes: Iterable[Note]) -> list[str]:
        """Returns what the GM should be told."""
        with files.os_errors("write", self._path):
            try:
                for note in notes:
                    theirs = self._theirs(note.id, note.hashes(self._stamp(note, self._view)))
                    if theirs.among:
                        self._warn(_MOVED, note.path)
                    changed = self._put(note, self._view, theirs)
                    if changed and theirs.names & note.properties.keys():
                        self._warn(_CHANGED, note.path)
            finally:
                _save(self._manifest, msgspec.json.encode(self._hashes, order="sorted"))
        return [plain(text.format(listed(paths))) for text, paths in self._warnings.items()]

    def _stamp(self, note: Note, view: str) -> Stamp:
        return Stamp.of(self._campaign, note.id, view, note.path)

    def _theirs(self, id: str, fresh: str = "") -> Theirs:
        if id not in self._ours:
            return Theirs()
        path, stamp = self._ours[id]
        return Theirs.of(_text(self._path / path), stamp, self._hashes.get(id, ""), fresh)

    def _put(self, note: Note, view: str, theirs: Theirs) -> bool:
        """Returns whether that changed the file."""
        theirs.from_the_gms = self._loses_secrets(note.id)
        if self._view == "player" and theirs.may_hold_secrets:
            self._warn(_SECRETS, note.path)
        (self._path / note.path).parent.mkdir(exist_ok=True)
        # Two may have swapped names.
        if (other := self._at.get(same_file(note.path), note.id)) != note.id:
            self._move(other, f"{note.path.removesuffix('.md')} ({os.urandom(4).hex()}).md")
        if note.id in self._ours:
            self._move(note.id, note.path)
        stamp = self._stamp(note, view)
        changed = _save(self._path / note.path, note.text(stamp, theirs).encode())
        self._hashes[note.id] = note.hashes(stamp)
        return changed

    def _move(self, id: str, path: str) -> None:
        if (was := self._ours[id].path) != path:
            (self._path / was).replace(self._path / path)
            del self._at[same_file(was)]
            self._at[same_file(path)] = id
            self._ours[id] = self._ours[id]._replace(path=path)

    def _warn(self, text: str, path: str) -> None:
        self._warnings.setdefault(text, []).append(path)


def _text(path: Path, errors: str = "strict") -> str:
    try:
        with path.open("rb") as file, files.decoded(file, errors) as text:
            return text.read()
    except UnicodeDecodeError:
        raise Refused(
            "{path} is no longer in UTF-8.", "Save it as that, and export again.", path=path
        ) from None


def _save(path: Path, data: bytes) -> bool:
    """A file that would not change is not touched, which spares a synced folder."""
    if path.is_file() and path.read_bytes() == data:
        return False
    with files.whole(path, replace=True) as draft:
        draft.write_bytes(data)
    return True
