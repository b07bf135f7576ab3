"""What one player sees of their own character."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from ledger import topics
from ledger.errors import Unseen
from ledger.events import Noted, Resolved
from ledger.export import jsonl
from ledger.inputs import Command
from ledger.reading import fights, owed, state
from ledger.reports import log, overview
from ledger.reports.items import Item, RollItem
from ledger.requests import Id
from ledger.service import writing
from ledger.service.actors import Actor, check_seen
from ledger.service.viewer import Viewer
from ledger.store.rows import Store, batches
from ledger.words import plain

_MET_LATELY = 20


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


class Unwitnessed(NamedTuple):
    """An NPC's roll that waits for a word from any player's page."""

    roll: int
    nonces: list[int]
    hash: bytes


class Seat(Viewer):
    """The players' view, with one character's own things, and their player's commands."""

    def __init__(self, store: Store, character: int, token_hash: bytes) -> None:
        super().__init__(store, Actor("", "onlooker"))
        if (who := state.sheets(self._history(), [character]).get(character)) is None:
            raise Unseen("No such link.")
        self._actor, self.who, self.token_hash = Actor.at_seat(who), who, token_hash

    def give(self, command: Command) -> Item:
        return writing.give(self._store, self._actor, command)

    def explain(self, id: Id) -> Item:
        check_seen(self._history(), id)
        return super().explain(id)

    def me(self) -> Me:
        history = self._history()
        return Me(
            self.name,
            self.receipt(),
            overview.whole_sheet(history, self.who),
            overview.circumstances(history, [self.who.id]),
            overview.retries_under(history, topics.task(self.who.id)),
            [] if self.who.retired else list(self._waiting()),
            self._whispers(),
        )

    def _whispers(self) -> list[Item]:
        """The one thing that a player sees beyond the players' view."""
        whispered = self._history().seen_by("gm").read(topics.whispers(self.who.id)).live
        return [
            Item(
                id=entry.n, at=note.at, kind="note", text=plain(note.text), by=note.by, secret=True
            )
            for entry in whispered
            if isinstance(note := entry.event, Noted)
        ]

    def _waiting(self) -> Iterator[Waiting]:
        history = self._history()
        for roll in (roll for roll in owed.waiting(history) if self.who.id in roll.waiting()):
            item, attempt = log.one(history, roll.n), roll.call().attempt(self.who.id)
            if isinstance(item, RollItem):
                blind = roll.called.blind
                yield Waiting(item, attempt.dice, attempt.nonce_entry, attempt.may_defend, blind)

    def targets(self) -> list[str]:
        """The foes who are still standing: those in the fight, or else any met lately."""
        if not self.who.names("attack"):
            return []
        history = self._history()
        now = fights.fight(history)
        cast = now.order if now else list(state.roster(history))[-_MET_LATELY:]
        foes = (who for who in state.sheets(history, cast).values() if who.npc and not who.retired)
        return [foe.name for foe in foes if fights.look(history, foe) not in ("down", "dead")]

    def hits(self) -> list[Item]:
        """Those of theirs that owe damage, and have dice to roll for it."""
        history = self._history()
        theirs = (hit for hit in owed.unpaid_hits(history) if hit.roller == self.who.id)
        return [log.one(history, hit.n) for hit in theirs if hit.call().expression]

    def has_rolled_jointly(self) -> bool:
        """Whether their device should have a word, so that it can tell when those are gone."""
        recent = (entry.event for entry in islice(self._history().backwards(topics.WAITING), 100))
        results = (
            result for event in recent if isinstance(event, Resolved) for result in event.results
        )
        faces = (
            face for result in results if result.character == self.who.id for face in result.faces
        )
        return any(face.origin == "joint" for face in faces)

    def hashes(self, numbers: list[int]) -> dict[int, bytes]:
        return {row.n: row.hash for row in self._store.numbered(numbers)}

    def unwitnessed(self) -> Iterator[Unwitnessed]:
        for roll in owed.waiting(self._history()):
            npcs = (attempt for attempt in roll.called.attempts if attempt.witnessed)
            if nonces := [npc.nonce_entry or 0 for npc in npcs if npc.character in roll.waiting()]:
                yield Unwitnessed(roll.n, nonces, self.hashes([roll.n])[roll.n])

    def archive(self) -> Iterator[bytes]:
        return map(b"".join, batches(jsonl.render(self.story(None)), 500))
