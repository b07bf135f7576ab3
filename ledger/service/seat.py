"""What one player sees of their own character."""

from dataclasses import dataclass, replace
from itertools import islice

from ledger.events import Called, Noted
from ledger.inputs import Command
from ledger.projections.characters import Character
from ledger.reading import fights, state, topics
from ledger.reading.history import History
from ledger.reports import log, overview, scene
from ledger.reports.fights import word_of
from ledger.reports.items import Item, RollItem
from ledger.service import writing
from ledger.service.actors import Actor, check_seen
from ledger.store.rows import Store
from ledger.words import plain


@dataclass(frozen=True)
class Waiting:
    roll: RollItem
    dice: tuple[int, ...]
    nonce_entry: int | None
    may_decline: bool
    blind: bool


@dataclass(frozen=True)
class Me:
    campaign: str
    receipt: str
    """It covers every roll in `waiting`. Keep it before making up a word."""
    character: overview.CharacterSheet
    circumstances: list[overview.Circumstance]
    retries: list[overview.Retry]
    waiting: list[Waiting]
    whispers: list[Item]


@dataclass(frozen=True)
class Seat:
    store: Store
    history: History
    who: Character
    token_hash: bytes

    def me(self) -> Me:
        history, book = self.history, state.rulebook(self.history)
        return Me(
            book.setup.name,
            state.receipt(history),
            overview.whole_sheet(history, self.who),
            overview.circumstances(history, [self.who.id]),
            overview.retries_under(history, topics.task(self.who.id)),
            self._waiting(),
            self._whispers(),
        )

    def _whispers(self) -> list[Item]:
        """The one thing that a player sees beyond the players' view."""
        whole = replace(self.history, view="gm", _recent={})
        return [
            Item(
                id=it.n,
                at=it.event.at,
                kind="note",
                text=plain(it.event.text),
                by=it.event.by,
                secret=True,
            )
            for it in whole.read(topics.whispers(self.who.id)).live
            if isinstance(it.event, Noted)
        ]

    def _waiting(self) -> list[Waiting]:
        found = []
        for roll in (it for it in state.waiting(self.history) if self.who.id in it.waiting()):
            item, attempt = log.one(self.history, roll.n), roll.call().attempt(self.who.id)
            if isinstance(item, RollItem) and not self.who.retired:
                found.append(
                    Waiting(
                        item,
                        attempt.dice,
                        attempt.nonce_entry,
                        attempt.may_defend,
                        roll.called.blind,
                    )
                )
        return found

    def targets(self) -> list[str]:
        """Whom they might attack: the foes in the fight who are still standing, or else any met
        lately.
        """
        now = fights.fight(self.history)
        if not self.who.names("attack"):
            return []
        cast = now.order if now else list(state.roster(self.history))[-20:]
        foes = (it for it in state.sheets(self.history, cast).values() if it.npc and not it.retired)
        return [it.name for it in foes if word_of(self.history, it) not in ("down", "dead")]

    def owed(self) -> list[RollItem]:
        """Their last attack, if it hit and its damage has yet to be rolled."""
        theirs = (
            it
            for it in islice(self.history.backwards(topics.ATTACKS), 20)
            if isinstance(it.event, Called) and it.event.attempts[0].character == self.who.id
        )
        return scene.owed(self.history, islice(theirs, 1))

    def explain(self, n: int) -> Item:
        check_seen(self.history, n)
        return log.one(self.history, n, explained=True)

    def give(self, command: Command) -> Item:
        return writing.give(self.store, Actor.at_seat(self.who), command)
