"""Bringing a folder of notes up to date, among files that are not ours."""

import os
from collections.abc import Iterable
from itertools import count
from pathlib import Path

import msgspec

from ledger import files
from ledger.errors import Refused
from ledger.export.vault.links import FOLDERS, same_file
from ledger.export.vault.merging import Manifest, Note, Theirs, Written, id_in, merged
from ledger.requests import View
from ledger.words import counted, listed, plain


class Folder:
    """A file is ours if it bears the campaign's stamp, and is where we put it."""

    def __init__(self, path: Path, campaign: str, view: View) -> None:
        self._path, self._campaign, self._view = path, campaign, view
        self._manifest = path / Manifest.name_for(campaign)
        with files.os_errors("read", path):
            self._check_folders()
            self._last = self._read_manifest()
            self._names = set(self._listing())
            self._taken = set(map(same_file, self._names))
            self._ours = self._find_ours()

    def _check_folders(self) -> None:
        for name in FOLDERS.values():
            place = self._path / name
            if (name and place.is_symlink()) or (os.path.lexists(place) and not place.is_dir()):
                raise Refused(
                    "{path} is not a plain folder, and is left as it is.",
                    "Move it, or choose another folder.", path=place,
                )  # fmt: skip

    def _read_manifest(self) -> Manifest | None:
        if not self._manifest.is_file():
            return None
        try:
            return msgspec.json.decode(self._manifest.read_bytes(), type=Manifest)
        except (msgspec.DecodeError, UnicodeDecodeError):
            raise Refused(
                "{path} is damaged, so your writing cannot be told from ours.",
                "Delete it and export again. Every line that is in doubt is then kept.",
                path=self._manifest,
            ) from None

    def _listing(self) -> Iterable[str]:
        for name in (name for name in FOLDERS.values() if (self._path / name).is_dir()):
            yield from (f"{name}/{each.name}".lstrip("/") for each in (self._path / name).iterdir())

    def _find_ours(self) -> dict[str, str]:
        """Each note's path, by its id. A copy that the GM has made of one is theirs."""
        found: dict[str, str] = {}
        for name in sorted(self._names, key=lambda name: (len(name), name)):
            path = self._path / name
            if (
                path.suffix == ".md"
                and path.is_file()
                and not path.is_symlink()
                and os.access(path, os.R_OK)
            ):
                id = id_in(_text(path), self._campaign)
                written = self._last.notes.get(id) if self._last else None
                if id and (not written or same_file(written.path) == same_file(name)):
                    found.setdefault(id, name)
        return found

    def is_free_for(self, path: str, id: str) -> bool:
        own = self._ours.get(id, "")
        if same_file(path) == same_file(own):
            return path == own or path not in self._names
        return same_file(path) not in self._taken

    def update(self, notes: Iterable[Note]) -> list[str]:
        """Returns what the GM should be told."""
        now, edited = Manifest(self._view), []
        with files.os_errors("write", self._path):
            self._path.mkdir(exist_ok=True)
            try:
                for note in notes:
                    written = Written.of(note, self._campaign)
                    if self._write(note, written).among:
                        edited.append(note.path)
                    now.notes[note.id] = written
                left = [self._remove(id) for id in self._ours if id not in now.notes]
            except BaseException:
                # Those that were not reached are as they were.
                now.notes = (self._last.notes if self._last else {}) | now.notes
                now.view = self._last.view if self._last else now.view
                raise
            finally:
                _save(self._manifest, now.encoded())
        return list(map(plain, _warnings(edited, list(filter(None, left)))))

    def _theirs(self, id: str, *fresh: Written) -> Theirs:
        if id not in self._ours:
            return Theirs()
        last = [self._last.notes[id]] if self._last and id in self._last.notes else []
        return Theirs.of(_text(self._path / self._ours[id]), *last, *fresh)

    def _write(self, note: Note, written: Written) -> Theirs:
        theirs, path = self._theirs(note.id, written), self._path / note.path
        path.parent.mkdir(exist_ok=True)
        if self._ours.get(note.id, note.path) != note.path:
            (self._path / self._ours[note.id]).replace(path)
        _save(path, merged(note, self._campaign, theirs).encode(errors="surrogateescape"))
        return theirs

    def _remove(self, id: str) -> str | None:
        """Says where the GM's writing in it now is, if there was any."""
        theirs, name = self._theirs(id), self._ours[id]
        if not theirs:
            (self._path / name).unlink()
            return None
        _save(self._path / name, theirs.alone().encode(errors="surrogateescape"))
        if self._view == "gm" or (self._last and self._last.view == "player"):
            return name
        # The players may not know of what it was named for.
        unnamed = (self._path / f"Your writing {number}.md" for number in count(1))
        place = next(path for path in unnamed if not os.path.lexists(path))
        (self._path / name).replace(place)
        return f"{name}, now {place.name}"


def _text(path: Path) -> str:
    with path.open("rb") as file, files.decoded(file, "surrogateescape") as text:
        return text.read()


def _save(path: Path, data: bytes) -> None:
    """A file that would not change is not touched, which spares a synced folder."""
    if not (path.is_file() and path.read_bytes() == data):
        with files.whole(path, replace=True) as draft:
            draft.write_bytes(data)


def _warnings(edited: list[str], left: list[str]) -> Iterable[str]:
    if edited:
        more = [counted(len(edited) - 5, "more note")] if edited[5:] else []
        yield f"What you wrote among our lines is now at the foot of {listed(edited[:5] + more)}."
    for name in left:
        yield f"This note is no longer part of the wiki, and holds only your own writing: {name}."
