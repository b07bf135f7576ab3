"""The Python API. Each method that writes builds one command, and gives it to the service."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal, Self

from ledger import inputs, web
from ledger.backups import recovery, soundness
from ledger.commands import decide
from ledger.discord import Posted
from ledger.errors import Lost, Refused, Use, log_warning
from ledger.imports.results import RollImport, SheetImport
from ledger.progress import Progress, counter
from ledger.reading import names
from ledger.reports.items import Item, RollItem
from ledger.requests import Amendment, Answer, Effect, Id, Options, Sheet, texts
from ledger.service import archives, rulebooks, writing
from ledger.service.actors import Actor
from ledger.service.questions import Questions
from ledger.store import invites
from ledger.store.opening import new_store, open_store
from ledger.store.rows import Store
from ledger.store.tables import entries
from ledger.web.launch import Launch
from ledger.words import phrase

Names = str | Sequence[str]


def _before_upgrading(store: Store) -> None:
    from ledger.backups import making  # So that no roll waits for it.

    making.by_itself(store, log_warning, upgrading=True)


class Campaign(Questions):
    """Each method that writes is one transaction, and raises `Refused` rather than write part."""

    @classmethod
    def open(cls, db: str | Path, *, by: str = "GM") -> Self:
        """`db` is a file or a PostgreSQL URL. `by` is recorded as whoever enters each event."""
        actor = Actor(phrase(by, "GM's name"))
        try:
            return cls(open_store(str(db), _before_upgrading), actor)
        except Lost as lost:
            cls._name_a_backup(lost, str(db))
            raise

    _name_a_backup = staticmethod(recovery.name_a_backup)

    @classmethod
    def create(
        cls, db: str | Path, name: str, rules: str | Path,
        settings: Mapping[str, str] | None = None, *, by: str = "GM", note: str = "",
    ) -> Self:  # fmt: skip
        """Start a campaign in a new ledger. `rules` is a shipped book's name, or a file."""
        named, text = rulebooks.shipped_or_read(rules)
        start = inputs.validated(inputs.Start(name, named, settings or {}, text, note=note))
        with new_store(str(db)) as store:
            writing.append(
                store, Actor(phrase(by, "GM's name")), lambda draft: decide(start, draft)
            )
        return cls.open(db, by=by)

    @classmethod
    def restore(
        cls,
        db: str | Path,
        archive: str | Path,
        *,
        by: str = "GM",
        progress: Progress | None = None,
        replace: bool = False,
    ) -> Self:
        """Make a new ledger from an archive, a backup, or the newest backup in a folder.

        With `replace`, a file that is in its place is kept beside it under another name.
        """
        if not replace:
            recovery.check_nothing_is_in_the_way(str(db))
        path = recovery.file_meant(Path(archive))
        restore = recovery.restore if recovery.is_a_ledger(path) else archives.restore
        restore(path, str(db), progress, replace)
        return cls.open(db, by=by)

    def _check_the_file(self) -> None:
        soundness.check_the_file(self._store.database)

    def _check_the_entries(self) -> None:
        if not self.read_only:
            soundness.check_the_entries(self._store, self._store.head()[0])

    def rebuild(self, *, progress: Progress | None = None) -> int:
        """Make the indexes again from the entries, and return how many there are."""
        from ledger.reports import text_index

        self._actor.require_gm("rebuild the index")
        advance = counter(progress, 2 * self._store.head()[0])
        with self._store.database.transaction(entries):
            count = self._store.rebuild(advance)
        text_index.catch_up(self._store.history(), advance)
        return count

    def _writer(self) -> Actor:
        if self._upto:
            raise Refused("The past cannot be written to.", "Use the campaign as it stands now.")
        return self._actor

    def give(self, command: inputs.Command) -> Item:
        """Give any command of `ledger.inputs`. The methods below only build the common ones."""
        return writing.give(self._store, self._writer(), command)

    def _roll(self, command: inputs.Command) -> RollItem:
        item = self.give(command)
        if isinstance(item, RollItem):
            return item
        return RollItem(
            id=item.id, at=item.at, kind=item.kind, text=item.text, by=item.by, secret=True,
            results=[],
        )  # fmt: skip

    def _call(self, kind: str, names: Names, using: str, options: Options | None) -> RollItem:
        parties = [(name, using) for name in texts(names)]
        return self._roll(inputs.Call(kind, parties, options or Options()))

    # Setting up

    def change_settings(self, settings: Mapping[str, str], *, note: str = "") -> Item:
        """Change settings, for later rolls only."""
        return self.give(inputs.ChangeSettings(settings, note=note))

    def adopt_rules(self, rules: str | Path, *, note: str = "") -> Item:
        """Play by a shipped book, or by a file, from now on."""
        return self.give(inputs.AdoptRules(*rulebooks.shipped_or_read(rules), note=note))

    def note_rule(self, text: str) -> Item:
        """Record a house rule in words."""
        return self.give(inputs.NoteRule(text))

    def add_skill(
        self, name: str, ability: str,
        *, modifier: int = 0, category: str | None = None, innate: bool = False, note: str = "",
    ) -> Item:  # fmt: skip
        """Add a skill of the campaign's own, or correct one."""
        return self.give(inputs.AddSkill(name, ability, modifier, category, innate, note=note))

    def add_character(
        self, name: str, sheet: Sheet | None = None,
        *, npc: bool = False, secret: bool | None = None, count: int = 1, ally: bool = False,
        note: str = "",
    ) -> Item:  # fmt: skip
        """An NPC is sealed unless `secret` is False. `count` makes a numbered band."""
        lines = sheet or Sheet()
        return self.give(inputs.AddCharacter(name, lines, npc, secret, count, ally, note=note))

    def copy_character(
        self, name: str, new: str, *, count: int = 1, ally: bool | None = None, note: str = ""
    ) -> Item:
        """The same sheet, unhurt and with its counters full."""
        return self.give(inputs.CopyCharacter(name, new, count, ally, note=note))

    def change_character(
        self, name: str, sheet: Sheet | None = None,
        *, remove: Sequence[str] = (), secret: bool = False, ally: bool | None = None,
        note: str = "",
    ) -> Item:  # fmt: skip
        """Write some lines on a sheet, and strike others."""
        lines = sheet or Sheet()
        return self.give(
            inputs.ChangeCharacter(name, lines, texts(remove), secret, ally, note=note)
        )

    def rename_character(self, old: str, new: str, *, note: str = "") -> Item:
        """Their history goes with them."""
        return self.give(inputs.RenameCharacter(old, new, note=note))

    def retire_character(self, name: str, *, note: str = "") -> Item:
        """Take a character out of play."""
        return self.give(inputs.RetireCharacter(name, note=note))

    def start_session(self, title: str = "", *, note: str = "") -> Item:
        """Start a session, ending any that is still open."""
        return self.give(inputs.StartSession(title, note=note))

    def end_session(self, *, note: str = "") -> Item:
        """The result has the receipt to post, and names the backup that was made."""
        return self.give(inputs.EndSession(note=note))

    def note(self, text: str, *, public: bool = False, to: str | None = None) -> Item:
        """Record a note, sealed unless it is `public`. It may be whispered `to` one player."""
        return self.give(inputs.AddNote(text, public, to))

    def add_condition(
        self, name: str, condition: str,
        *, level: int | str | None = None, secret: bool = False, rounds: int | None = None,
        until: str | None = None, concentration: str | None = None, shown: bool = False,
        note: str = "",
    ) -> Item:  # fmt: skip
        """Without a `level`, a condition that has levels goes up by one."""
        return self.give(
            inputs.AddCondition(
                name, condition, level, secret, rounds, until, concentration, shown, note=note
            )
        )

    def end_condition(
        self, name: str, condition: str, *, levels: int | None = None, note: str = ""
    ) -> Item:
        """With `levels`, only so many of them end."""
        return self.give(inputs.EndCondition(name, condition, levels, note=note))

    def grant_inspiration(self, name: str, *, note: str = "") -> Item:
        """It is held until a roll spends it."""
        return self.give(inputs.GrantInspiration(name, note=note))

    def spend_inspiration(self, name: str, *, note: str = "") -> Item:
        """Spend it on something that is not rolled here."""
        return self.give(inputs.SpendInspiration(name, note=note))

    def add_circumstance(
        self, label: str, effect: Effect | None = None,
        *, secret: bool = False, shown: bool = False, note: str = "",
    ) -> Item:  # fmt: skip
        """It bears on rolls until it is ended. One that is `shown` is public on a sealed NPC."""
        return self.give(
            inputs.AddCircumstance(label, effect or Effect(), secret, shown, note=note)
        )

    def end_circumstance(self, id_or_label: Id, *, note: str = "") -> Item:
        """End a circumstance."""
        return self.give(inputs.EndCircumstance(id_or_label, note=note))

    # Playing

    def check(
        self, names: Names, using: str, options: Options | None = None, *, kind: str = "check"
    ) -> RollItem:
        """`using` is a skill or an ability. A rulebook may have another `kind` of check."""
        return self._call(kind, names, using, options)

    def passive(self, names: Names, using: str, options: Options | None = None) -> RollItem:
        """A check with no dice."""
        return self._call("passive", names, using, options)

    def save(self, names: Names, ability: str, options: Options | None = None) -> RollItem:
        """A saving throw for each of them."""
        return self._call("save", names, ability, options)

    def group(self, names: Names, using: str, options: Options | None = None) -> RollItem:
        """One check that they pass or fail together."""
        return self._call("group", names, using, options)

    def initiative(
        self, names: Names, options: Options | None = None,
        *, using: str | None = None, join: bool = False, hidden: Names = (), together: bool = False,
        again: bool = False,
    ) -> RollItem:  # fmt: skip
        """Start a fight, `join` the one under way, or roll `again` for its order.

        One who uses something else is "NAME:SKILL". Those who are `hidden` roll in secret.
        """
        split = (str(name).partition(":") for name in texts(names))
        parties = [(name, own or using) for name, _, own in split]
        how = options or Options()
        return self._roll(
            inputs.Call("initiative", parties, how, join, texts(hidden), together, again)
        )

    def contest(self, parties: Sequence[str], options: Options | None = None) -> RollItem:
        """Each party is "NAME:SKILL" or "NAME:ABILITY". After the first, "NAME" will do."""
        split = (str(party).partition(":") for party in texts(parties))
        named = [(name, using or None) for name, _, using in split]
        return self._roll(inputs.Call("contest", named, options or Options()))

    def roll(
        self, expression: str,
        *, character: str | None = None, dice: Sequence[int] | None = None, secret: bool = False,
        note: str = "", options: Options | None = None, repeat: int = 1,
    ) -> RollItem:  # fmt: skip
        """Roll any dice, outside the rules. The rolls after the first `repeat` are its `others`."""
        how = options or Options()
        dice_given = how.dice if dice is None else dice
        how = replace(how, dice=dice_given, secret=secret or how.secret, note=note or how.note)
        return self._roll(inputs.FreeRoll(expression, character, how, repeat))

    def answer(self, id: Id, answer: Answer | None = None) -> RollItem:
        """Give a waiting roll its dice."""
        return self._roll(inputs.AnswerCall(id, answer or Answer()))

    def amend(self, id: Id, amendment: Amendment) -> RollItem:
        """Judge the same attempt again. Both versions stay."""
        return self._roll(inputs.Amend(id, amendment))

    # Fighting

    def attack(
        self, name: str | None, target: str, attack: str | None = None,
        options: Options | None = None,
        *, damage: int | str | None = None, bonus: int | None = None, ac: int | None = None,
        ranged: bool = False, magical: bool = False, powers: Names = (), then_next: bool = False,
    ) -> RollItem:  # fmt: skip
        """Drawn or joint dice roll a hit's damage too. With others it is `damage`, or else owed."""
        how = options or Options()
        return self._roll(
            inputs.Attack(
                name,
                target,
                attack,
                how,
                damage,
                bonus,
                ac,
                ranged,
                magical,
                texts(powers),
                then_next,
            )
        )

    def use(
        self, name: str, power: str, targets: Names = (), options: Options | None = None,
        *, roll: Id | None = None, spend: str | None = None, damage: int | str | None = None,
        then_next: bool = False,
    ) -> Item:  # fmt: skip
        """All that a power does, perhaps in answer to a `roll`. Its rolls are the `others`."""
        how = options or Options()
        return self.give(
            inputs.UsePower(name, power, texts(targets), how, roll, spend, damage, then_next)
        )

    def concentrate(self, name: str, options: Options | None = None) -> RollItem:
        """The oldest save that they owe for their concentration."""
        return self._roll(inputs.Concentrate(name, options or Options()))

    def damage(
        self, names: Names = (), amount: int | str | None = None, options: Options | None = None,
        *, character: str | None = None, half_for: Id | None = None, hit: Id | None = None,
        magical: bool = False,
    ) -> RollItem:  # fmt: skip
        """One roll for all. With no names, it settles what `hit` or else the last hit owes."""
        how = options or Options()
        return self._roll(
            inputs.Damage(texts(names), amount, how, character, half_for, hit, magical)
        )

    def heal(
        self, names: Names, amount: int | str, options: Options | None = None,
        *, character: str | None = None, temporary: bool = False,
    ) -> RollItem:  # fmt: skip
        """`character` is whoever rolls it."""
        return self._roll(
            inputs.Heal(texts(names), amount, options or Options(), character, temporary)
        )

    def death_save(self, name: str, options: Options | None = None) -> RollItem:
        """Only for the dying."""
        return self._roll(inputs.DeathSave(name, options or Options()))

    def set_health(self, name: str, to: int | str, *, note: str = "") -> Item:
        """The GM's word: a number of hit points, "stable" or "dead"."""
        return self.give(inputs.SetHealth(name, to, note=note))

    def next_turn(self, *, note: str = "") -> Item:
        """Pass the turn on, and end whatever runs out."""
        return self.give(inputs.NextTurn(note=note))

    def move_turn(self, name: str, after: str, *, note: str = "") -> Item:
        """Put someone after another in the order, to settle a tie or a delay."""
        return self.give(inputs.MoveCombatant(name, after, note=note))

    def hide(self, name: str, *, hidden: bool = True, note: str = "") -> Item:
        """Take someone out of the order that the players see, or put them into it."""
        return self.give(inputs.HideCombatant(name, hidden, note=note))

    def end_fight(self, *, note: str = "") -> Item:
        """End the fight, and all that lasts for rounds."""
        return self.give(inputs.EndFight(note=note))

    def rest(
        self,
        length: Literal["short", "long"],
        names: Names = (),
        *,
        haven: bool = False,
        note: str = "",
    ) -> Item:
        """The party's, unless it names others."""
        return self.give(inputs.Rest(length, texts(names), haven, note=note))

    # Counting

    def spend(
        self, names: Names, thing: str, count: int | None = None,
        *, secret: bool = False, note: str = "",
    ) -> Item:  # fmt: skip
        """Each of them spends one, or so many."""
        return self.give(inputs.Spend(texts(names), thing, count, secret, note=note))

    def gain(
        self, names: Names, thing: str, count: int | None = None,
        *, secret: bool = False, new: bool = False, note: str = "",
    ) -> Item:  # fmt: skip
        """A `new` thing is not taken for one whose name starts the same."""
        return self.give(inputs.Gain(texts(names), thing, count, secret, new, note=note))

    def hand_over(
        self, name: str, to: str, thing: str, count: int | None = None,
        *, secret: bool = False, note: str = "",
    ) -> Item:  # fmt: skip
        """One entry, so that nothing is made or lost."""
        return self.give(inputs.HandOver(name, to, thing, count, secret, note=note))

    # Correcting

    def void(self, id: Id, why: str, *, whole_command: bool = False, note: str = "") -> Item:
        """Strike an entry through. It stays in the record, and stops counting."""
        return self.give(inputs.Void(id, why, whole_command, note=note))

    def undo(self, why: str | None = None, *, note: str = "") -> Item:
        """Void the last command. Each undo goes one further back."""
        return self.give(inputs.Undo(why, note=note))

    def overrule(
        self, id: Id, outcome: str, why: str, *, character: str | None = None, note: str = ""
    ) -> Item:
        """`outcome` is "success", "failure", a contest's winner or "tie"."""
        return self.give(inputs.Overrule(id, outcome, why, character, note=note))

    def reveal(self, id: Id, *, note: str = "") -> Item:
        """Open a secret to the players, for good."""
        return self.give(inputs.Reveal(id, note=note))

    def open_dispute(self, id: Id, raised_by: str, why: str, *, note: str = "") -> Item:
        """Record an objection to an entry."""
        return self.give(inputs.OpenDispute(id, raised_by, why, note=note))

    def settle_dispute(
        self, id: Id, why: str,
        *, void: bool = False, overrule: str | None = None, character: str | None = None,
        corrected: bool = False, note: str = "",
    ) -> Item:  # fmt: skip
        """It is voided, overruled, or has been `corrected`. With none of those, it stands."""
        command = inputs.SettleDispute(id, why, void, overrule, character, corrected, note=note)
        return self.give(command)

    # Importing

    def import_rolls(
        self, path: str | Path,
        *, speakers: Mapping[str, str] | None = None, columns: Mapping[str, str] | None = None,
        day_first: bool | None = None, dry_run: bool = False, note: str = "",
        progress: Progress | None = None, into_sessions: bool = False,
    ) -> RollImport:  # fmt: skip
        """`speakers` maps names in the file to characters, and `columns` fields to headings."""
        from ledger.service import importing  # Its parsers are slow to import.

        command = inputs.ImportRolls(
            str(path), columns or {}, dry_run, speakers or {}, day_first, into_sessions, note=note
        )
        return importing.rolls(self._store, self._writer(), command, progress)

    def follow_rolls(
        self, path: str | Path,
        *, speakers: Mapping[str, str] | None = None, into_sessions: bool = False, note: str = "",
    ) -> Iterator[RollImport]:  # fmt: skip
        """Import a Foundry world, and then each change to it, for as long as it is iterated."""
        from ledger.service import importing

        command = inputs.ImportRolls(
            str(path), speakers=speakers or {}, into_sessions=into_sessions, note=note
        )
        return importing.follow(self._store, self._writer(), command)

    def import_characters(
        self, path: str | Path,
        *, columns: Mapping[str, str] | None = None, dry_run: bool = False, note: str = "",
        only: str | None = None, count: int = 1,
    ) -> SheetImport:  # fmt: skip
        """Add the file's characters, or `only` one, or bring their sheets up to date."""
        from ledger.service import importing

        command = inputs.ImportSheets(str(path), columns or {}, dry_run, only, count, note=note)
        return importing.sheets(self._store, self._writer(), command)

    # Discord

    def post(
        self,
        session: Id = "last",
        *,
        recap: bool = False,
        warn: Callable[[str], None] = log_warning,
    ) -> Posted:
        """Send the players' log of a session, and its receipt, to $CAMPAIGN_DISCORD_WEBHOOK."""
        from ledger.discord import posting  # Only this needs HTTP.
        from ledger.discord.webhook import Webhook
        from ledger.export.story import Story

        self._actor.require_gm("post to Discord")
        return posting.post(
            Webhook(), Story.of(self._history().public(), session, None, recap), warn
        )

    # The players' phones

    def invite(self, name: str) -> str:
        """The secret path of a new link for a character's player. Any earlier link ends."""
        self._actor.require_gm("invite")
        who = names.player(self._history(), name)
        return web.LINK.format(token=invites.issue(self._store.database, who.id))

    def invite_gm(self) -> str:
        """The secret path of a new link to the console. All earlier ones end."""
        self._actor.require_gm("invite")
        return web.CONSOLE.format(token=invites.issue(self._store.database, invites.THE_GM))

    def revoke_gm(self) -> None:
        """End every link to the console."""
        self._actor.require_gm("end a link")
        invites.revoke(self._store.database, invites.THE_GM)

    def _another_console(self) -> str:
        return web.CONSOLE.format(token=invites.another_console(self._store.database))

    def revoke_invite(self, name: str) -> None:
        """End the link of a character's player."""
        self._actor.require_gm("end a link")
        who = names.one(self._history(), name)
        if who.id not in invites.holders(self._store.database).values():
            raise Refused(
                "{name} has no link.", "To make one, use {invite}.",
                name=who.name, invite=Use("invite", who.name),
            )  # fmt: skip
        invites.revoke(self._store.database, who.id)

    def serve(
        self,
        host: str = "127.0.0.1",
        port: int = web.PORT,
        ready: Callable[[str, int], None] = lambda host, port: None,
        *,
        remote_gm: bool = False,
    ) -> None:
        """Serve the pages until interrupted. `ready` is told where it listens."""
        self._serve(Launch(host, port, ready, remote_gm, discord=log_warning))

    def _serve(self, launch: Launch) -> None:
        # FastAPI and HTTP are slow to import.
        from ledger.discord.mirror import mirroring
        from ledger.service.host import Host
        from ledger.web import server

        self._actor.require_gm("serve the campaign")
        host = Host(self._store, Actor(self._actor.name))
        server.serve(host, launch, mirroring(self._store, launch.discord))
