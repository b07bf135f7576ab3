"""What one player sees of their own character."""

from dataclasses import dataclass, replace
from itertools import islice

from ledger.events import Noted
from ledger.inputs import Command
from ledger.projections.characters import Character
from ledger.projections.rolls import rolls
from ledger.reading import state, topics
from ledger.reading.history import History
from ledger.reports import log, overview
from ledger.reports.items import Item, RollItem
from ledger.service import writing
from ledger.service.actors import Actor, check_seen
from ledger.store.rows import Store
from ledger.words import plain

_RECENT_CALLS = 20


@dataclass(frozen=True)
class Waiting:
    roll: RollItem
    dice: tuple[int, ...]
    nonce_entry: int | None
    may_decline: bool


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
        recent = islice(self.history.backwards(topics.waiting(self.who.id)), _RECENT_CALLS)
        calls = {getattr(entry.event, "call", entry.n) for entry in recent}
        found = []
        for n, roll in rolls(self.history.about(calls).live).items():
            if self.who.id in roll.waiting() and isinstance(
                item := log.one(self.history, n), RollItem
            ):
                attempt = roll.call().attempt(self.who.id)
                found.append(Waiting(item, attempt.dice, attempt.nonce_entry, attempt.may_defend))
        return found

    def explain(self, n: int) -> Item:
        check_seen(self.history, n)
        return log.one(self.history, n, explained=True)

    def give(self, command: Command) -> Item:
        return writing.give(self.store, Actor.at_seat(self.who), command)
