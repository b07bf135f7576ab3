"""All that one player may see and do."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import islice

from ledger import writing
from ledger.commands import answers, disputes
from ledger.commands.draft import Draft
from ledger.errors import Refused
from ledger.projections import disputes as disputed
from ledger.projections.characters import Character
from ledger.projections.rolls import rolls
from ledger.reading import state, topics
from ledger.reading.history import History
from ledger.reports import log, overview
from ledger.reports.items import Item, RollItem
from ledger.requests import Answer
from ledger.store.rows import Store

_RECENT_CALLS = 20


class Unseen(Refused):
    """The same for what is sealed as for what does not exist."""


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


def public(store: Store) -> History:
    return History(store, store.head()[0], "player")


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
            overview.sheet(book, self.who),
            overview.circumstances(history, [self.who.id]),
            overview.retries_under(history, topics.task(self.who.id)),
            self._waiting(),
        )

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
        self._check_seen(n)
        return log.one(self.history, n, explained=True)

    def answer(self, n: int, given: Answer) -> Item:
        self._check_seen(n)

        def decide(draft: Draft) -> int:
            # By id, since a name could be taken for the start of someone else's.
            roll = state.roll(draft.history, n)
            if self.who.id not in roll.waiting():
                raise Refused(f"Roll #{roll.n} is not waiting for {self.who.name}.")
            attempt = roll.call().attempt(self.who.id)
            if given.decline and not attempt.may_defend:
                raise Refused("Only a defence can be declined. Tell the GM instead.")
            name = state.sheets(draft.history, [self.who.id])[self.who.id].name
            return answers.answer(draft, n, replace(given, character=name))

        return self._write(decide)

    def dispute(self, n: int, why: str) -> Item:
        self._check_seen(n)

        def decide(draft: Draft) -> int:
            for earlier in disputed.disputes(state.lead(draft.history, n)[1].live).values():
                if earlier.status == "open" and earlier.raised_by == self.who.name:
                    raise Refused(f"You have already disputed this (#{earlier.id}).")
            return disputes.open_dispute(draft, n, self.who.name, why, "")

        return self._write(decide)

    def _check_seen(self, n: int) -> None:
        if n not in self.history.about([n]).entries:
            raise Unseen

    def _write(self, decide: Callable[[Draft], int]) -> Item:
        return writing.write(self.store, f"{self.who.name}'s player", "player", decide)
