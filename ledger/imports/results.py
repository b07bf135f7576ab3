"""What an import did, or in a dry run would do."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Skipped:
    place: str
    reason: str


@dataclass(frozen=True)
class ImportedSheet:
    name: str
    status: str
    changes: list[str]
    not_carried_over: list[str]


@dataclass(frozen=True, kw_only=True)
class Import:
    id: int | None
    """The first entry written, if any was."""
    format: str
    dry_run: bool
    skipped: int
    skipped_rows: list[Skipped]
    warnings: list[str]


@dataclass(frozen=True, kw_only=True)
class RollImport(Import):
    rolls: int
    d20_faces: int
    secret: int
    duplicates: int
    speakers_without_sheet: dict[str, int]
    sessions: int = 0
    notes: list[str] = field(default_factory=list)
    """On rolls that are on the record, and have since been changed or deleted at their source."""


@dataclass(frozen=True, kw_only=True)
class SheetImport(Import):
    characters: list[ImportedSheet]
