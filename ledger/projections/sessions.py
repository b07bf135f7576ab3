"""Game sessions, as stretches of the ledger."""

from collections.abc import Iterable
from dataclasses import dataclass

from ledger.events import Entry, SessionEnded, SessionStarted, of_kinds


@dataclass
class Session:
    number: int
    title: str | None
    started: str
    first: int
    ended: str | None = None
    last: int | None = None


def sessions(entries: Iterable[Entry]) -> dict[int, Session]:
    found: dict[int, Session] = {}
    latest = None
    for entry in of_kinds(entries, SessionStarted, SessionEnded):
        match event := entry.event:
            case SessionStarted():
                if latest and latest.last is None:
                    latest.ended, latest.last = event.at, entry.n - 1
                latest = Session(
                    event.number, event.title or None, event.played_at or event.at, entry.n
                )
                found[event.number] = latest
            case SessionEnded() if latest and latest.number == event.number:
                latest.ended, latest.last = event.played_at or event.at, entry.n
    return found
