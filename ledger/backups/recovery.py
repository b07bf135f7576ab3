"""Going on from a backup, when a ledger will not open."""

import os
from contextlib import closing, suppress
from pathlib import Path

from ledger import files
from ledger.backups import folder
from ledger.backups.shelf import Backup, among, origin_of
from ledger.errors import BringBack, Corrupt, Damaged, Field, Lost, Refused, Use, log_warning
from ledger.progress import Progress, counter
from ledger.store.database import is_url
from ledger.store.opening import copy_entries, new_store, open_as_it_is
from ledger.words import plain

_SQLITE = b"SQLite format 3\0"


def name_a_backup(lost: Lost, location: str) -> None:
    """Add to the refusal how to bring the ledger back, if there is a way."""
    with suppress(Refused, OSError):  # The first trouble is the one to tell.
        _advise(lost, location)


def _advise(lost: Lost, location: str) -> None:
    places, origin = folder.to_search(), origin_of(location)
    backups = [backup for place in places for backup in among(place.glob("*/*.db"))]
    from_here = [backup for backup in backups if backup.origin == origin]
    if newest := _newest(from_here):
        way = (
            "Its newest backup is of {made}, and has nothing after entry {last}. "
            "To bring that back, use {bring_back}."
        )
    elif not isinstance(lost, Corrupt) or not (newest := _newest(backups)):
        if gone := _out_of_reach():
            lost.also_advise("{gone}", gone=gone.strip())
        return
    elif len(_by_campaign(backups)) == 1:
        way = (
            "No backup was made from this very place. The newest of any campaign is of {made}. "
            "If it is this one's, bring it back with {bring_back}."
        )
    else:
        lost.advise(
            "No backup was made from this very place. If it has been moved, "
            "find its folder in {backups}, and give that to {restore} with {replace}.",
            backups=newest.folder.parent, restore=Use("restore"), replace=Field("replace", True),
        )  # fmt: skip
        return
    # A server's address may hold a password, and its tables cannot be set aside.
    into = "restored.db" if is_url(location) else location
    doubts = _out_of_reach() + _others(newest, from_here) + _longer(newest, backups)
    lost.advise(
        way + "{doubts}", made=newest.when, last=newest.n, doubts=doubts,
        bring_back=BringBack("restore", str(newest.path), into),
    )  # fmt: skip


def _newest(backups: list[Backup]) -> Backup | None:
    in_order = sorted(backups, key=lambda backup: (backup.made, backup.serial), reverse=True)
    return next((backup for backup in in_order if backup.is_as_written()), None)


def _by_campaign(backups: list[Backup]) -> dict[str, list[Backup]]:
    campaigns: dict[str, list[Backup]] = {}
    for backup in backups:
        campaigns.setdefault(backup.folder.name, []).append(backup)
    return campaigns


def _out_of_reach() -> str:
    try:
        folder.ready()
    except Refused as gone:
        return f" {gone.worded(advice=False)} The newest backup may be in it."
    return ""


def _others(newest: Backup, from_here: list[Backup]) -> str:
    others = {str(each.folder) for each in from_here if each.folder.name != newest.folder.name}
    names = "; ".join(sorted(others))
    return f" Other campaigns have been in this file too, with backups in {names}." if names else ""


def _longer(newest: Backup, backups: list[Backup]) -> str:
    """The newest may be of an old copy, which a synced folder put back unnoticed."""
    longest = max(_by_campaign(backups)[newest.folder.name], key=lambda backup: backup.n)
    if longest.n <= newest.n or not longest.is_as_written():
        return ""
    return f" An older one, of {longest.when}, goes on to entry {longest.n}: {longest.path}"


def file_meant(place: Path) -> Path:
    """A campaign's folder, or the one that holds it, stands for its newest backup."""
    with files.os_errors("read", place):
        if not place.is_dir():
            return place
        backups = among([*place.glob("*.db"), *place.glob("*/*.db")])
    if len(campaigns := _by_campaign(backups)) > 1:
        lasts = (max(some, key=lambda backup: backup.serial) for some in campaigns.values())
        raise Refused(
            "{place} holds several campaigns.", "Give the folder of one: {which}.", place=place,
            which="; ".join(sorted(f"{last.folder} ({last.when})" for last in lasts)),
        )  # fmt: skip
    if (newest := _newest(backups)) is None:
        raise Refused("{place} is a folder with no backup in it that can be read.", place=place)
    log_warning(plain(f"Its newest backup is of {newest.when}.{_longer(newest, backups)}"))
    return newest.path


def check_nothing_is_in_the_way(location: str) -> None:
    if not is_url(location) and os.path.lexists(files.named(location)):
        raise Refused(
            "{location} already exists, and is left as it is.",
            "Choose another name with {db}, or give {replace} to set it aside.",
            location=location, db=Field("db"), replace=Field("replace", True),
        )  # fmt: skip


def is_a_ledger(path: Path) -> bool:
    """And not an archive, which may be a pipe that can be read only once."""
    with files.os_errors("read", path):
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return file.read(len(_SQLITE)) == _SQLITE


def restore(path: Path, location: str, progress: Progress | None, replace: bool) -> None:
    """The backup is only read, even if it is of an older version."""
    try:
        with new_store(location, replace=replace) as ledger:
            backup = open_as_it_is(str(path))
            with closing(backup.database):
                last, _ = backup.end()
                copy_entries(backup, last, ledger, counter(progress, last))
    except Damaged as damage:
        raise Refused(
            "{path} is damaged at entry {n}: {cause}.",
            "Nothing was restored. Try the backup before it.",
            path=path, n=damage.n, cause=damage.cause,
        ) from None  # fmt: skip
