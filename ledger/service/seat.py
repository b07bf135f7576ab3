"""What one player sees of their own character."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import islice

import msgspec

from ledger import topics
from ledger.errors import Unseen
from ledger.events import Called, Declined, DiceFell, HealthChanged, Noted, Resolved, WordGiven
from ledger.export import jsonl
from ledger.export.story import Story
from ledger.inputs import AnswerCall, Command, converted
from ledger.projections.characters import Character
from ledger.reading import fights, owed, state
from ledger.reading.history import readable
from ledger.reports import log, overview, sheets
from ledger.reports.items import Item, RollItem
from ledger.reports.sheets import CharacterSheet
from ledger.requests import Answer, Id, Options
from ledger.service import writing
from ledger.service.actors import Actor, OwnRoll, check_seen
from ledger.service.offers import Offer
from ledger.service.prompts import Joint, Prompt, prompt_for
from ledger.service.viewer import Viewer
from ledger.store.rows import Store, batches
from ledger.store.tables import entries
from ledger.words import plain, when

_MET_LATELY = 20
_ENTRIES_LATELY = 150
_OTHER_DICE = "Something secret changes this roll's dice, so what you typed was not used."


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
    character: sheets.CharacterSheet
    circumstances: list[overview.Circumstance]
    retries: list[overview.Retry]
    waiting: list[Waiting]
    whispers: list[Item]
    reactions: list[Offer]


def _thrown(options: Options) -> Answer:
    return converted({"dice": options.dice, "total": options.total, "final": options.final}, Answer)


class Seat(Viewer):
    """The players' view, with one character's own things, and their player's commands."""

    def __init__(self, store: Store, character: int, token_hash: bytes) -> None:
        super().__init__(store, Actor("", "onlooker"))
        if (who := state.sheets(self._history(), [character]).get(character)) is None:
            raise Unseen("No such link.")
        self._actor, self.who, self.token_hash = Actor.at_seat(who), who, token_hash

    def give(self, command: Command) -> Item:
        return writing.give(self._store, self._actor, command)

    def give_with_care(self, command: Command, sure: bool) -> Item:
        """A roll of their own that comes with real dice is called and answered: both or neither.

        But if a secret changes its dice, they have thrown the wrong ones, and it is left waiting.
        """
        with self._store.database.transaction(entries):
            if isinstance(command, OwnRoll) and (answer := _thrown(command.options)) != Answer():
                bare = replace(command.options, dice=None, total=None, final=False)
                asking = msgspec.structs.replace(command, options=bare)
                shown = self.afresh().rehearse(asking).call
                call = self.give(asking)
                made = state.roll(self.afresh()._history(), call.id).call()
                if shown and shown.attempts[0].dice != made.attempts[0].dice:
                    again = when(made.attempts[0].dice, " Throw those that it now shows.")
                    call.warnings.append(_OTHER_DICE + again)
                    return call
                command = AnswerCall(call.id, answer)
            if not sure:
                self.afresh().check_likely(command)
            return self.give(command)

    def explain(self, id: Id) -> Item:
        check_seen(self._history(), id)
        return super().explain(id)

    def me(self) -> Me:
        history = self._history()
        return Me(
            campaign=self.name,
            receipt=self.receipt(),
            character=sheets.whole_sheet(history, self.who),
            circumstances=overview.circumstances(history, [self.who.id]),
            retries=overview.retries_under(history, topics.task(self.who.id)),
            waiting=[] if self.who.retired else list(self._waiting()),
            whispers=self._whispers(),
            reactions=self.reactions([self.who.id]),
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
        """The foes who are in sight and still standing."""
        if not self.who.names("attack"):
            return []
        return [who.name for who in self._standing(self._in_sight()) if who.foe]

    def company(self) -> list[CharacterSheet]:
        """Everyone whom a power could be used on or a thing given to, the party first."""
        ours = [who.id for who in state.roster(self._history()).values() if not who.foe]
        present = self._standing({*ours, *self._in_sight()})
        return [
            CharacterSheet(who.id, who.name, who.npc, who.secret, retired=False, ally=who.ally)
            for who in sorted(present, key=lambda who: who.foe)
        ]

    def _in_sight(self) -> Collection[int]:
        """Those in the fight, or else any met lately."""
        history = self._history()
        now = fights.fight(history)
        return now.order if now else list(state.roster(history))[-_MET_LATELY:]

    def _standing(self, cast: Collection[int]) -> list[Character]:
        history = self._history()
        in_play = (who for who in state.sheets(history, cast).values() if not who.retired)
        return [who for who in in_play if fights.look(history, who) not in ("down", "dead")]

    def prompt_for(self, command: Command) -> Prompt:
        """For a roll that its player is thinking of starting."""
        return prompt_for(self._history(), self._actor, command, self.who.name)

    def last_roll(self) -> list[Item]:
        """The one that they last threw dice for, as it now stands, with any damage and wounds."""
        history = self._history()
        lately = readable(history.scan(max(1, history.upto - _ENTRIES_LATELY)))
        events = (entry.event for entry in reversed(lately) if not entry.sealed)
        thrown = (event for event in events if isinstance(event, DiceFell | WordGiven | Declined))
        n = next((event.call for event in thrown if event.character == self.who.id), None)
        if n is None or (call := history.about([n]).entries.get(n)) is None:
            return []
        first = (isinstance(call.event, Called) and call.event.cause) or n
        later = (entry for entry in history.about([first]).live if entry.n > first)
        effects = [entry.n for entry in later if isinstance(entry.event, Called | HealthChanged)]
        return [log.one(history, n) for n in (first, *effects)]

    def rolled_jointly_at(self) -> int | None:
        """The first time lately, so that a device can tell when it lacks their words."""
        recent = reversed(list(islice(self._history().backwards(topics.WAITING), 100)))
        for entry in recent:
            results = entry.event.results if isinstance(entry.event, Resolved) else ()
            theirs = (result for result in results if result.character == self.who.id)
            if any(face.origin == "joint" for result in theirs for face in result.faces):
                return entry.n
        return None

    def unwitnessed(self) -> Iterator[Joint]:
        """The NPCs' rolls that wait for a word from any player's page."""
        for roll in owed.waiting(self._history()):
            npcs = (attempt for attempt in roll.called.attempts if attempt.witnessed)
            if nonces := [npc.nonce_entry or 0 for npc in npcs if npc.character in roll.waiting()]:
                yield Joint(roll.n, nonces, self._store.numbered([roll.n])[0].hash.hex())

    def afresh(self) -> "Seat":
        """The same seat, with all that has been written since."""
        return Seat(self._store, self.who.id, self.token_hash)

    def archive(self) -> Iterator[bytes]:
        return map(b"".join, batches(jsonl.render(Story.of(self._history(), None, None)), 500))
