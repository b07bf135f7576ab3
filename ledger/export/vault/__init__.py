"""A wiki of the campaign: Markdown notes with YAML front matter and wikilinks, for Obsidian."""

import zipfile
from pathlib import Path
from typing import BinaryIO

import msgspec

from ledger.export.story import Story
from ledger.export.vault import notes
from ledger.export.vault.chronicle import Chronicle
from ledger.export.vault.folder import Folder, manifest_of
from ledger.export.vault.links import Links
from ledger.export.vault.merging import Stamp


def into_folder(story: Story, path: Path) -> list[str]:
    """Returns what the GM should be told."""
    folder = Folder(path, story.campaign_id, story.history.view)
    chronicle = Chronicle.of(story)
    folder.keep_only({subject.id for subject in chronicle.subjects()})
    return folder.update(notes.every(chronicle, Links(chronicle.subjects(), folder.is_free)))


def into_zip(story: Story, file: BinaryIO) -> None:
    """Once unpacked, it is a folder that can be brought up to date."""
    chronicle, campaign, hashes = Chronicle.of(story), story.campaign_id, {}
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for note in notes.every(chronicle, Links(chronicle.subjects())):
            stamp = Stamp.of(campaign, note.id, story.history.view, note.path)
            archive.writestr(note.path, note.text(stamp))
            hashes[note.id] = note.hashes(stamp)
        archive.writestr(manifest_of(campaign), msgspec.json.encode(hashes, order="sorted"))
