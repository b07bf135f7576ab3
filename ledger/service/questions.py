"""The half of a campaign that answers questions."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO, Self

from ledger.audit import Audit
from ledger.audit.claims import Claims
from ledger.commands.rolling.odds import Odds, odds
from ledger.errors import Field, Refused, Use, fields, log_warning
from ledger.inputs import Attack, Call, validated
from ledger.progress import Progress
from ledger.projections.disputes import Dispute
from ledger.projections.sessions import Session
from ledger.projections.setup import Skill
from ledger.reading import names, state
from ledger.reading.history import History
from ledger.reports import books, fights, holdings, log, overview, replay, sheets, stats
from ledger.reports.holdings import Holding
from ledger.reports.items import Item
from ledger.reports.owed import Owed, owed
from ledger.reports.replay import Step
from ledger.reports.stats import Stats
from ledger.reports.updates import Update, since
from ledger.requests import Id, LogFilter, Options, View, texts
from ledger.service import archives
from ledger.service.actors import Actor
from ledger.store.opening import copy_whole
from ledger.store.rows import Store
from ledger.words import pick_word


class Questions:
    def __init__(self, store: Store, actor: Actor) -> None:
        self._store, self._actor = store, actor
        self._upto: int | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of the database."""
        self._store.database.close()

    def seen(self, view: View | None = None, *, at: Id | None = None) -> Self:
        """This campaign as the players see it, or as it stood after the command `at`, or both.

        Neither gives commands. See `screened` and `seat` for the players' view that does.
        """
        seen = copy(self)
        if view is not None and pick_word(view, ("gm", "player"), "view") == "gm":
            self._actor.require_gm("see the GM's view")
            seen._actor = replace(self._actor, role="gm")
        elif view is not None and self._actor.role != "player":
            seen._actor = replace(self._actor, role="onlooker")
        if at is not None:
            history = seen._history()
            seen._upto = history.command_end(state.number(history, at))
        return seen

    def screened(self) -> Self:
        """For a GM whose screen the players can see: any command, answered in their view."""
        self._actor.require_gm("give the GM's commands")
        screened = copy(self)
        screened._actor = replace(self._actor, role="screened")
        return screened

    def seat(self, name: str) -> Self:
        """A player's handle: the players' view, and only what that character's player may do."""
        self._actor.require_gm("hand out a seat")
        seated = copy(self)
        seated._actor = Actor.at_seat(names.player(self._history(), name))
        return seated

    def _history(self) -> History:
        history = self._latest()
        return history.at(self._upto) if self._upto else history

    def _latest(self) -> History:
        return self._store.history(self._actor.view)

    @property
    def name(self) -> str:
        """The campaign's name."""
        return state.rulebook(self._history()).setup.name

    @property
    def rules(self) -> str:
        """The rule system's name."""
        return state.rulebook(self._history()).system.name

    @property
    def read_only(self) -> bool:
        """Whether it was restored without all of the GM's secrets."""
        return self._history().incomplete

    def settings(self) -> dict[str, str]:
        """Every setting, defaults included."""
        return state.rulebook(self._history()).settings

    def rulebook(self, name: str | None = None) -> books.Rules:
        """The rules in force, with their house rules; or a shipped book."""
        return (
            books.in_force(state.rulebook(self._history())) if name is None else books.shipped(name)
        )

    def skills(self) -> list[Skill]:
        """The system's skills and the campaign's own, by name."""
        return sorted(state.rulebook(self._history()).skills.values(), key=lambda skill: skill.name)

    def character(self, name: str, session: Id | None = None) -> sheets.CharacterSheet:
        """One sheet, with its conditions and bonuses: as it is, or as a `session` left it."""
        history = self._history()
        who = names.one(history, name)
        if session is not None:
            history = history.at(state.session(history, session).last or history.upto)
            if who.id not in (then := state.sheets(history, [who.id])):
                raise Refused("{name} joined after that session.", name=who.name)
            who = then[who.id]
        return sheets.whole_sheet(history, who)

    def characters(self) -> list[sheets.CharacterSheet]:
        """Every sheet, the party first."""
        return sheets.sheets(self._history())

    def circumstances(self) -> list[overview.Circumstance]:
        """The circumstances in force."""
        return overview.circumstances(self._history())

    def sessions(self) -> list[Session]:
        """The sessions, oldest first."""
        return overview.sessions(self._history())

    def retries(self, name: str | None = None) -> list[overview.Retry]:
        """Failed tasks, and whether each may be tried again."""
        return overview.retries(self._history(), name)

    def standings(self, session: Id | None = None) -> list[overview.Standing]:
        """Wins, losses and ties in contests, best first."""
        return overview.standings(self._history(), session)

    def disputes(self) -> list[Dispute]:
        """Every dispute, open or settled."""
        return overview.disputes(self._history())

    def log(
        self, wanted: LogFilter | None = None, *, progress: Progress | None = None
    ) -> Iterator[Item]:
        """What happened, oldest first, read as it is needed. A search may first make its index."""
        from ledger.reports import asking  # So that no roll waits for it.

        return asking.found(self._history(), validated(wanted or LogFilter()), progress=progress)

    def replay(self, session: Id | None = None) -> Iterator[Step]:
        """Each command as it stood when it was given, with what it changed."""
        return replay.replay(self._history(), session)

    def explain(self, id: Id) -> Item:
        """One entry, with its whole story in `explanation`."""
        return log.one(self._history(), id, explained=True)

    def stats(self, name: str | None = None, session: Id | None = None) -> Stats:
        """How the dice have fallen, and whether they look fair."""
        return stats.stats(self._history(), name, session)

    def odds(
        self,
        name: str,
        using: str | None,
        options: Options | None = None,
        *,
        target: str | None = None,
        powers: Sequence[str] = (),
        kind: str = "check",
    ) -> Odds:
        """The exact chance of a check, or with a `target` of the attack that `using` names."""
        how = options or Options()
        asked = (
            Call(kind, [(name, using)], how)
            if target is None
            else Attack(name, target, using, how, powers=texts(powers))
        )
        if powers and target is None:
            raise Refused("{powers} goes with {target}.", **fields("powers", "target"))
        return odds(self._history(), validated(asked))

    def fight(self) -> fights.Fight:
        """The fight under way: the order, health, conditions, and what is about to run out."""
        return fights.fight(self._history())

    def owed(self) -> list[Owed]:
        """Every answer, hit's damage and save that is owed, oldest first."""
        return owed(self._history())

    def holdings(self, name: str | None = None, thing: str | None = None) -> list[Holding]:
        """Everyone's counters, or one character's, or who has one thing."""
        return holdings.holdings(self._history(), name, thing)

    def hands(self, thing: str) -> list[Item]:
        """Each time that a thing was gained, given or spent, oldest first."""
        return holdings.hands(self._history(), thing)

    def health(self, name: str) -> list[fights.HealthStep]:
        """Where each hit point went."""
        history = self._history()
        return fights.health_history(history, names.one(history, name))

    def updates(self, after: int | None = None) -> Update:
        """What any other writer has entered after that entry. Without one, only the last number."""
        history = self._history()
        return since(history, history.upto if after is None else after, self._actor.gave)

    def receipt(self) -> str:
        """The token that pins the history so far."""
        return state.receipt(self._history())

    def verify(
        self,
        receipts: Sequence[str] = (),
        *,
        receipt_files: Sequence[str | Path] = (),
        progress: Progress | None = None,
    ) -> Audit:
        """Audit the whole ledger, and hold it to any receipts."""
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
        recap: bool = False,
    ) -> list[str]:
        """The players' view unless `view` says otherwise, since an export is for handing round.

        Returns any warnings.
        """
        from ledger import export  # So that no roll waits for it.

        history = (self if self._actor.view == "player" else self.seen(view))._history()
        return export.write(history, format, to, session, progress, recap)

    def backup(self, path: str | Path | None = None) -> Path:
        """Copy the whole ledger, secrets and all, to a new SQLite file, and return its path.

        Without a `path`, it joins the backups that are made when a session ends.
        """
        if self._actor.view == "player" or self._upto:
            raise Refused(
                "A backup is the whole ledger.", "For less, use {export} with {format}.",
                export=Use("export"), format=Field("format", "jsonl"),
            )  # fmt: skip
        if path is not None:
            copy_whole(self._store, Path(path))
            return Path(path)
        from ledger.backups import making  # So that no roll waits for it.

        return making.back_up(self._store, log_warning, wait=True)
