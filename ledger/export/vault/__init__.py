"""A wiki of the campaign: Markdown notes with YAML front matter and wikilinks, for Obsidian."""

import zipfile
from pathlib import Path
from typing import BinaryIO

from ledger.export.story import Story
from ledger.export.vault import notes
from ledger.export.vault.chronicle import Chronicle
from ledger.export.vault.folder import Folder
from ledger.export.vault.links import Links
from ledger.export.vault.merging import Manifest, Written, merged


def into_folder(story: Story, path: Path) -> list[str]:
    """Returns what the GM should be told."""
    folder = Folder(path, story.campaign_id, story.history.view)
    chronicle = Chronicle.of(story)
    links = Links(chronicle.subjects(), folder.is_free_for)
    return folder.update(notes.every(chronicle, links))


def into_zip(story: Story, file: BinaryIO) -> None:
    """Once unpacked, it is a folder that can be brought up to date."""
    chronicle, manifest = Chronicle.of(story), Manifest(story.history.view)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for note in notes.every(chronicle, Links(chronicle.subjects())):
            archive.writestr(note.path, merged(note, story.campaign_id))
            manifest.notes[note.id] = Written.of(note, story.campaign_id)
        archive.writestr(Manifest.name_for(story.campaign_id), manifest.encoded())
