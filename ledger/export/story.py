"""What an export tells: one session or the whole campaign, for one viewer."""

from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256

from msgspec.structs import replace

from ledger import topics
from ledger.events import Amended, Called, CharacterRetired, Ended, Entry, Revealed, Voided
from ledger.progress import Progress
from ledger.projections.sessions import Session
from ledger.reading import state
from ledger.reading.calendar import gap_before
from ledger.reading.history import History, readable
from ledger.reports import log, overview
from ledger.reports.items import Item
from ledger.reports.page import Page, forwards
from ledger.reports.recap.beats import Beat
from ledger.reports.recap.outline import sections
from ledger.reports.stats import Stats, stats
from ledger.requests import Id
from ledger.words import local_date, plain


@dataclass(frozen=True)
class Story:
    history: History
    session: Session | None
    progress: Progress | None
    brief: bool = False
    """Whether it is the recap that is wanted, and not the full log."""

    @classmethod
    def of(
        cls, history: History, session: Id | None, progress: Progress | None, brief: bool = False
    ) -> "Story":
        if brief and session is None:
            session = state.last_session(history) or None
        if session is None:
            return cls(history, None, progress, brief)
        found = state.session(history, session)
        return cls(history.at(_last_word(history, found, brief)), found, progress, brief)

    @property
    def number(self) -> int | None:
        return self.session.number if self.session else None

    @property
    def last(self) -> int:
        return (self.session and self.session.last) or self.history.upto

    @property
    def campaign(self) -> str:
        return plain(state.rulebook(self.history).setup.name)

    @property
    def campaign_id(self) -> str:
        """Letters and digits, even if an archive was forged."""
        return sha256(state.rulebook(self.history).setup.id.encode()).hexdigest()[:12]

    @property
    def title(self) -> str:
        if not self.session:
            return self.campaign
        title = f"Session {self.session.number}"
        return plain(f"{title}: {self.session.title}" if self.session.title else title)

    @property
    def subtitle(self) -> str:
        parts = [self.campaign, self.date] if self.session else ["Whole campaign"]
        return " · ".join([*parts, self.terms])

    @property
    def date(self) -> str:
        return str(local_date(self.session.started)) if self.session else ""

    @property
    def terms(self) -> str:
        view = "the players' view" if self.history.view == "player" else "GM's view, with secrets"
        return f"{state.rulebook(self.history).system.name} rules · {view}"

    @property
    def receipt(self) -> str:
        return state.receipt(self.history)

    def report(self, n: int) -> None:
        first = self.session.first if self.session else 1
        if self.progress:
            self.progress(max(0, n - first + 1), self.last - first + 1)

    def items(self) -> Iterator[Item]:
        return (item for _, item in self.paged())

    def paged(self, explained: bool = False) -> Iterator[tuple[Page, Item]]:
        for page, item in log.paged(self.history, self.number, explained):
            self.report(item.id)
            yield page, for_reading(item)

    def recap(self) -> dict[str, list[Beat]]:
        return sections(self.history, self.number)

    def stats(self) -> Stats:
        return stats(self.history, None, self.number)

    def standings(self) -> list[overview.Standing]:
        return overview.standings(self.history, self.number)

    def locks(self) -> list[overview.Retry]:
        """For a session, those that it left behind."""
        if not self.session:
            return overview.still_locked(self.history)
        first, last = self.session.first, self.last
        written = readable(self.history.scan(first, last))
        tasks = {
            topics.task(attempt.character, entry.event.task)
            for entry in written
            if isinstance(entry.event, Called | Amended) and entry.event.task
            for attempt in entry.event.attempts
        }
        locks = overview.still_locked(self.history.with_hindsight(last), tasks)
        return [lock for lock in locks if first <= lock.failure <= last]


def _last_word(history: History, session: Session, brief: bool) -> int:
    """The last entry that changes how a session reads.

    It is told as of then, under that receipt.
    """
    if session.last is None:
        return history.upto
    last = session.last
    # A recap tells of the time before its session too.
    first = gap_before(history, session).start if brief else session.first
    for page in forwards(history, first, session.last):
        last = max([last, *(entry.n for entry in page.entries.values() if _bears(page, entry))])
    return last if last == session.last else history.command_end(last)


def _bears(page: Page, entry: Entry) -> bool:
    if isinstance(event := entry.event, Revealed):
        opened = (page.entries[n] for n in event.opens if n in page.entries)
        return not all(_is_stray(page, each) for each in opened)
    return not (isinstance(event, Ended | CharacterRetired) or _is_stray(page, entry))


def _is_stray(page: Page, entry: Entry) -> bool:
    """A void that came in by way of a secret, which must not show in the players' receipt."""
    if not isinstance(entry.event, Voided) or entry in page.heads:
        return False
    return page.entries.keys().isdisjoint(entry.event.targets)


def for_reading(item: Item) -> Item:
    """A note is voided so that it will not be read, even in the GM's export."""
    return replace(item, text="Note: (withdrawn)") if item.voided and item.kind == "note" else item
