"""The folder that holds every campaign's backups."""

import os
from contextlib import suppress
from pathlib import Path

from ledger import files
from ledger.errors import Refused

VARIABLE = "CAMPAIGN_BACKUPS"
OFF = "off"


def in_use() -> Path | None:
    """The variable's, or else the one that was chosen, or else the usual. None if they are off."""
    if given := os.environ.get(VARIABLE):
        return None if given.lower() == OFF else files.named(given).absolute()
    choice = _choice()
    with files.os_errors("read", choice), suppress(FileNotFoundError, NotADirectoryError):
        if chosen := choice.read_text("utf-8", "replace").strip():
            return Path(chosen)
    return usual()


def ready() -> Path | None:
    """One that was chosen is not made again, since it would then pass for the drive that is out."""
    within = in_use()
    if within and is_chosen(within) and not _is_there(within):
        raise Refused(
            "The folder {folder} is not there.",
            "If it is on a drive, plug that in. Or choose another under Records in the console.",
            folder=within,
        )
    return within


def to_search() -> list[Path]:
    """Those from before a folder was chosen are still in the usual one."""
    if (within := in_use()) is None:
        return []
    return [within, usual()] if is_chosen(within) else [within]


def is_fixed() -> bool:
    return bool(os.environ.get(VARIABLE))


def is_chosen(within: Path | None) -> bool:
    return not is_fixed() and within != usual()


def choose(typed: str) -> None:
    """For all of this user's campaigns. With nothing typed, it is the usual folder again."""
    if is_fixed():
        raise Refused(
            "{variable} has set the folder for backups.", "Change it there.", variable=VARIABLE
        )
    # Windows' "Copy as path" adds the quotes.
    chosen = typed.strip().strip("\"'")
    if chosen:
        chosen = str(_checked(files.named(chosen)))
    choice = _choice()
    with files.os_errors("write", choice):
        choice.parent.mkdir(parents=True, exist_ok=True)
    with files.whole(choice, replace=True) as draft:
        draft.write_text(chosen, "utf-8")


def _is_there(folder: Path) -> bool:
    with files.os_errors("use", folder):
        return folder.is_absolute() and folder.is_dir()


def _checked(folder: Path) -> Path:
    """It is not made, since a slip would then pass for the synced folder that was meant."""
    if not _is_there(folder):
        raise Refused(
            "There is no folder {folder}.",
            "Make it first, and give its whole path, such as {home}.",
            folder=folder,
            home=Path.home() / "Documents",
        )
    if not os.access(folder, os.W_OK):
        raise Refused("{folder} cannot be written to.", "Choose another.", folder=folder)
    return folder


def usual() -> Path:
    import platformdirs  # So that no roll waits for it.

    return platformdirs.user_data_path("campaign-ledger", appauthor=False) / "backups"


def _choice() -> Path:
    import platformdirs

    return platformdirs.user_config_path("campaign-ledger", appauthor=False) / "backups-folder"
