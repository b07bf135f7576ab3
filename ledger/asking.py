"""The half of a campaign that answers questions."""

from collections.abc import Iterator, Sequence
from copy import copy
from pathlib import Path
from typing import BinaryIO, Self

from ledger import archives, export
from ledger.audit import Audit
from ledger.audit.claims import Claims
from ledger.commands.odds import Odds, odds
from ledger.errors import Refused
from ledger.progress import Progress
from ledger.projections.disputes import Dispute
from ledger.projections.sessions import Session
from ledger.projections.setup import Skill
from ledger.reading import names, state
from ledger.reading.history import History
from ledger.reports import log, overview, replay, stats
from ledger.reports.items import Item
from ledger.requests import Id, LogFilter, Options, View
from ledger.store.opening import back_up
from ledger.store.rows import Store
from ledger.words import pick_word


class Asking:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._view: View = "gm"
        self._upto: int | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.database.close()

    def seen(self, view: View | None = None, *, at: Id | None = None) -> Self:
        """This campaign for another viewer, or as it stood after the command `at`, or both."""
        seen = copy(self)
        if view is not None:
            seen._view = "gm" if pick_word(view, ("gm", "player"), "view") == "gm" else "player"
        if at is not None:
            history = seen._history()
            *_, last = history.command(state.number(history, at))
            seen._upto = last.n
        return seen

    def _history(self) -> History:
        return History(self._store, self._upto or self._store.head()[0], self._view)

    @property
    def name(self) -> str:
        return state.rulebook(self._history()).setup.name

    @property
    def rules(self) -> str:
        return state.rulebook(self._history()).system.name

    @property
    def read_only(self) -> bool:
        """Whether it was restored without all of the GM's secrets."""
        return self._history().incomplete

    def settings(self) -> dict[str, str]:
        return state.rulebook(self._history()).settings

    def skills(self) -> list[Skill]:
        return sorted(state.rulebook(self._history()).skills.values(), key=lambda it: it.name)

    def character(self, name: str) -> overview.CharacterSheet:
        history = self._history()
        return overview.sheet(state.rulebook(history), names.one(history, name))

    def characters(self) -> list[overview.CharacterSheet]:
        return overview.sheets(self._history())

    def circumstances(self) -> list[overview.Circumstance]:
        return overview.circumstances(self._history())

    def sessions(self) -> list[Session]:
        return overview.sessions(self._history())

    def retries(self, name: str | None = None) -> list[overview.Retry]:
        return overview.retries(self._history(), name)

    def standings(self, session: Id | None = None) -> list[overview.Standing]:
        return overview.standings(self._history(), session)

    def disputes(self) -> list[Dispute]:
        return overview.disputes(self._history())

    def log(self, wanted: LogFilter | None = None) -> Iterator[Item]:
        return log.log(self._history(), wanted or LogFilter())

    def replay(self, session: Id | None = None) -> Iterator[replay.Step]:
        return replay.replay(self._history(), session)

    def explain(self, id: Id) -> Item:
        return log.one(self._history(), id, explained=True)

    def stats(self, name: str | None = None, session: Id | None = None) -> stats.Stats:
        return stats.stats(self._history(), name, session)

    def odds(self, name: str, using: str, options: Options | None = None) -> Odds:
        return odds(self._history(), name, using, options or Options())

    def receipt(self) -> str:
        return state.receipt(self._history())

    def verify(
        self,
        receipts: Sequence[str] = (),
        *,
        receipt_files: Sequence[str | Path] = (),
        progress: Progress | None = None,
    ) -> Audit:
        claims = Claims.of(receipts, receipt_files)
        return archives.verify_ledger(self._store, self._history(), claims, progress)

    def export(
        self,
        format: str,
        to: str | Path | BinaryIO,
        *,
        session: Id | None = None,
        view: View = "player",
        progress: Progress | None = None,
    ) -> None:
        """The players' view unless `view` says otherwise, since an export is for handing round."""
        history = self.seen("player" if self._view == "player" else view)._history()
        export.write(history, format, to, session, progress)

    def backup(self, path: str | Path) -> None:
        """Copy the whole ledger, secrets and all, to a new SQLite file."""
        if self._view == "player" or self._upto:
            raise Refused("A backup is the whole ledger. For less, use `export --format jsonl`.")
        back_up(self._store, Path(path))
