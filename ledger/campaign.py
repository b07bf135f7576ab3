"""A campaign: open one, play, and ask."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Self

from ledger import archives, table, writing
from ledger.asking import Asking
from ledger.commands import (
    amendments,
    answers,
    calls,
    characters,
    circumstances,
    disputes,
    reveals,
    setup,
    voids,
)
from ledger.commands.draft import Draft
from ledger.errors import Refused
from ledger.events import RollKind
from ledger.progress import Progress, counter
from ledger.reading import names
from ledger.reports.imports import RollImport, SheetImport
from ledger.reports.items import Item, RollItem
from ledger.reports.updates import Update, since
from ledger.requests import Amendment, Answer, Effect, Id, Options, Sheet, texts
from ledger.store import invites
from ledger.store.opening import new_store, open_store
from ledger.store.rows import Store
from ledger.words import phrase

Names = str | Sequence[str]


class Campaign(Asking):
    """Each method that writes is one transaction, and raises `Refused` rather than write part."""

    def __init__(self, store: Store, by: str) -> None:
        super().__init__(store)
        self._by = by

    @classmethod
    def open(cls, db: str | Path, *, by: str = "GM") -> Self:
        """`db` is a file or a PostgreSQL URL. `by` is recorded as whoever enters each event."""
        by = phrase(by, "GM's name")
        return cls(open_store(str(db)), by)

    @classmethod
    def create(
        cls,
        db: str | Path,
        name: str,
        rules: str,
        settings: Mapping[str, str] | None = None,
        *,
        by: str = "GM",
        note: str = "",
    ) -> Self:
        by = phrase(by, "GM's name")
        with new_store(str(db)) as store:
            writing.append(store, by, lambda d: setup.start(d, name, rules, settings or {}, note))
        return cls.open(db, by=by)

    @classmethod
    def restore(
        cls,
        db: str | Path,
        archive: str | Path,
        *,
        by: str = "GM",
        progress: Progress | None = None,
    ) -> Self:
        archives.restore(Path(archive), str(db), progress)
        return cls.open(db, by=by)

    def rebuild(self, *, progress: Progress | None = None) -> int:
        """Make the topic index again from the entries, and return how many there are."""
        return self._store.rebuild(counter(progress, self._store.head()[0]))

    def _write(self, decide: Callable[[Draft], int]) -> Item:
        if self._upto:
            raise Refused("The past cannot be written to. Use the campaign as it stands now.")
        return writing.write(self._store, self._by, self._view, decide)

    def _roll(self, decide: Callable[[Draft], int]) -> RollItem:
        item = self._write(decide)
        if isinstance(item, RollItem):
            return item
        return RollItem(
            id=item.id, at=item.at, kind=item.kind, text=item.text, by=item.by, secret=True,
            results=[],
        )  # fmt: skip

    def _call(self, kind: RollKind, names: Names, using: str, options: Options | None) -> RollItem:
        parties = [(name, using) for name in texts(names)]
        return self._roll(lambda d: calls.make(d, kind, parties, options or Options()))

    # Setting up

    def change_settings(self, settings: Mapping[str, str], *, note: str = "") -> Item:
        return self._write(lambda d: setup.change_settings(d, settings, note))

    def add_skill(
        self,
        name: str,
        ability: str,
        *,
        modifier: int = 0,
        category: str | None = None,
        note: str = "",
    ) -> Item:
        return self._write(lambda d: setup.add_skill(d, name, ability, modifier, category, note))

    def add_character(
        self,
        name: str,
        sheet: Sheet | None = None,
        *,
        npc: bool = False,
        secret: bool | None = None,
        count: int = 1,
        note: str = "",
    ) -> Item:
        """An NPC is sealed unless `secret` is False."""
        lines, sealed = sheet or Sheet(), npc if secret is None else secret
        return self._write(lambda d: characters.add(d, name, lines, npc, sealed, count, note)[0])

    def change_character(
        self,
        name: str,
        sheet: Sheet | None = None,
        *,
        remove: Sequence[str] = (),
        secret: bool = False,
        note: str = "",
    ) -> Item:
        lines, remove = sheet or Sheet(), texts(remove)
        return self._write(lambda d: characters.change(d, name, lines, remove, secret, note)[0])

    def rename_character(self, old: str, new: str, *, note: str = "") -> Item:
        return self._write(lambda d: characters.rename(d, old, new, note))

    def retire_character(self, name: str, *, note: str = "") -> Item:
        return self._write(lambda d: characters.retire(d, name, note)[0])

    def start_session(self, title: str = "", *, note: str = "") -> Item:
        return self._write(lambda d: setup.start_session(d, title, note))

    def end_session(self, *, note: str = "") -> Item:
        return self._write(lambda d: setup.end_session(d, note))

    def note(self, text: str, *, public: bool = False) -> Item:
        return self._write(lambda d: setup.add_note(d, text, public))

    def add_condition(
        self,
        name: str,
        condition: str,
        *,
        level: int | None = None,
        secret: bool = False,
        note: str = "",
    ) -> Item:
        return self._write(
            lambda d: circumstances.add_condition(d, name, condition, level, secret, note)[0]
        )

    def end_condition(
        self, name: str, condition: str, *, levels: int | None = None, note: str = ""
    ) -> Item:
        """With `levels`, only so many of them end."""
        return self._write(
            lambda d: circumstances.end_condition(d, name, condition, levels, note)[0]
        )

    def grant_inspiration(self, name: str, *, note: str = "") -> Item:
        return self._write(lambda d: circumstances.grant_inspiration(d, name, note)[0])

    def add_circumstance(
        self, label: str, effect: Effect | None = None, *, secret: bool = False, note: str = ""
    ) -> Item:
        return self._write(lambda d: circumstances.add(d, label, effect or Effect(), secret, note))

    def end_circumstance(self, id_or_label: Id, *, note: str = "") -> Item:
        return self._write(lambda d: circumstances.end(d, id_or_label, note))

    # Playing

    def check(self, names: Names, using: str, options: Options | None = None) -> RollItem:
        """`using` is a skill or an ability."""
        return self._call("check", names, using, options)

    def passive(self, names: Names, using: str, options: Options | None = None) -> RollItem:
        return self._call("passive", names, using, options)

    def save(self, names: Names, ability: str, options: Options | None = None) -> RollItem:
        return self._call("save", names, ability, options)

    def group(self, names: Names, using: str, options: Options | None = None) -> RollItem:
        return self._call("group", names, using, options)

    def initiative(self, names: Names, options: Options | None = None) -> RollItem:
        return self._call("initiative", names, "dex", options)

    def contest(self, parties: Sequence[str], options: Options | None = None) -> RollItem:
        """Each party is "NAME:SKILL" or "NAME:ABILITY". After the first, "NAME" will do."""
        split = (party.partition(":") for party in parties)
        named = [(name, using or None) for name, _, using in split]
        return self._roll(lambda d: calls.make(d, "contest", named, options or Options()))

    def roll(
        self,
        expression: str,
        *,
        character: str | None = None,
        dice: Sequence[int] | None = None,
        secret: bool = False,
        note: str = "",
    ) -> RollItem:
        return self._roll(lambda d: calls.free_roll(d, expression, character, dice, secret, note))

    def answer(self, id: Id, answer: Answer | None = None) -> RollItem:
        return self._roll(lambda d: answers.answer(d, id, answer or Answer()))

    def amend(self, id: Id, amendment: Amendment) -> RollItem:
        return self._roll(lambda d: amendments.amend(d, id, amendment))

    # Importing

    def import_rolls(
        self,
        path: str | Path,
        *,
        speakers: Mapping[str, str] | None = None,
        columns: Mapping[str, str] | None = None,
        day_first: bool | None = None,
        dry_run: bool = False,
        note: str = "",
        progress: Progress | None = None,
    ) -> RollImport:
        """`speakers` maps names in the file to characters, and `columns` fields to headings."""
        from ledger import bringing_in  # Its parsers are slow to import.

        source = bringing_in.Source(Path(path), columns or {}, day_first, counter(progress, None))
        return bringing_in.rolls(source, self._importer(dry_run), speakers or {}, dry_run, note)

    def import_characters(
        self,
        path: str | Path,
        *,
        columns: Mapping[str, str] | None = None,
        dry_run: bool = False,
        note: str = "",
    ) -> SheetImport:
        from ledger import bringing_in

        source = bringing_in.Source(Path(path), columns or {})
        return bringing_in.sheets(source, self._importer(dry_run), dry_run, note)

    def _importer(self, dry_run: bool) -> Callable[[writing.Decision], Draft]:
        if self._upto or self._view == "player":
            raise Refused("An import reports on secrets too. Use the GM's view, as of now.")
        if dry_run:
            return lambda decide: writing.rehearse(self._history(), decide)
        return lambda decide: writing.commit(self._store, self._by, "gm", decide)

    # The players' phones

    def invite(self, name: str) -> str:
        """The secret path of a new link for a character's player. Any earlier link ends."""
        who = names.one(self._history(), name)
        if who.npc or who.sealed:
            raise Refused(f"{who.name} is not in the party. Invite a player character's player.")
        return table.LINK.format(token=invites.issue(self._store.database, who.id))

    def revoke_invite(self, name: str) -> None:
        who = names.one(self._history(), name)
        if who.id not in invites.holders(self._store.database).values():
            raise Refused(f"{who.name} has no link. To make one, use `invite`.")
        invites.revoke(self._store.database, who.id)

    def serve(
        self,
        host: str = "127.0.0.1",
        port: int = table.PORT,
        ready: Callable[[str, int], None] = lambda host, port: None,
    ) -> None:
        """Serve the players' page until interrupted. `ready` is told where it listens."""
        from ledger.table import server  # FastAPI is slow to import.

        server.serve(self._store, host, port, ready)

    def updates(self, after: int | None = None) -> Update:
        """What anyone else has entered after that entry. Without one, only where things stand."""
        history = self._history()
        return since(history, history.upto if after is None else after, self._by)

    # Correcting

    def void(self, id: Id, why: str, *, whole_command: bool = False, note: str = "") -> Item:
        return self._write(lambda d: voids.void(d, id, why, whole_command, note))

    def undo(self, why: str | None = None, *, note: str = "") -> Item:
        return self._write(lambda d: voids.undo(d, why, note))

    def overrule(
        self, id: Id, outcome: str, why: str, *, character: str | None = None, note: str = ""
    ) -> Item:
        """`outcome` is "success", "failure", a contest's winner or "tie"."""
        return self._write(lambda d: disputes.overrule(d, id, outcome, why, character, note))

    def reveal(self, id: Id, *, note: str = "") -> Item:
        return self._write(lambda d: reveals.reveal(d, id, note))

    def open_dispute(self, id: Id, raised_by: str, why: str, *, note: str = "") -> Item:
        return self._write(lambda d: disputes.open_dispute(d, id, raised_by, why, note))

    def settle_dispute(
        self,
        id: Id,
        why: str,
        *,
        void: bool = False,
        overrule: str | None = None,
        character: str | None = None,
        note: str = "",
    ) -> Item:
        """With neither `void` nor `overrule`, what was disputed is upheld."""
        return self._write(lambda d: disputes.settle(d, id, why, void, overrule, character, note))
