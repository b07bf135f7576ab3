"""The one write path: validate, lock, permit, decide, append, commit, and only then tell."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import TypeVar

from ledger.commands import decide
from ledger.commands.draft import Draft
from ledger.commands.fights import aftermath
from ledger.errors import Field, Forbidden, Refused, StoreFailed
from ledger.events import Amended, CharacterIntroduced, RollPart, SessionEnded
from ledger.inputs import Command, validated
from ledger.reading import state
from ledger.reading.history import History
from ledger.reports import fights, log
from ledger.reports.items import Item, RollItem
from ledger.reports.page import forwards, fresh
from ledger.service.actors import Actor, permitted
from ledger.store.rows import Store
from ledger.store.tables import entries

T = TypeVar("T")


def give(store: Store, actor: Actor, command: Command) -> Item:
    command = validated(command)
    draft, lead = commit(store, actor, lambda it: decide(permitted(actor, command, it.history), it))
    return _result(draft.history if actor.view == "gm" else draft.history.public(), draft, lead)


def commit(store: Store, actor: Actor, deciding: Callable[[Draft], T]) -> tuple[Draft, T]:
    with store.database.transaction(entries):
        try:
            draft, decided = append(store, actor.name, deciding)
        except Refused as refusal:
            if actor.view == "gm" or isinstance(refusal, StoreFailed | Forbidden):
                raise
            raise _for_players(store.history("player"), deciding) from None
    actor.gave.update(entry.n for entry in draft.entries[:1])
    return draft, decided


def _for_players(history: History, deciding: Callable[[Draft], object]) -> Refused:
    """The GM's refusal may name a secret. The players get the one that their own view gives."""
    try:
        deciding(Draft(history))
    except Refused as refusal:
        return refusal
    return Refused("That is refused for a reason that the players cannot see. Ask the GM.")


def append(store: Store, by: str, deciding: Callable[[Draft], T]) -> tuple[Draft, T]:
    """Inside a transaction that holds the write lock."""
    history = store.history()
    if history.incomplete:
        raise StoreFailed(
            "This ledger lacks some of the GM's sealed entries, so it is read-only.",
            "To play on, restore an archive exported with {view}.",
            view=Field("view", "gm"),
        )
    draft = Draft(history, datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"), by)
    decided = deciding(draft)
    _flush(store, draft)
    for follow_up in aftermath.STEPS:
        follow_up(draft)
        _flush(store, draft)
    return draft, decided


def _flush(store: Store, draft: Draft) -> None:
    if pending := draft.entries[draft.history.upto + 1 - draft.cmd :]:
        draft.history, stirred = store.extend(draft.history, pending)
        draft.stirred |= stirred


def _result(history: History, draft: Draft, n: int) -> Item:
    """`n` is the entry that stands for the command."""
    page = fresh(history, draft.entries)
    if history.view == "player" and n not in (page or history.about([n])).entries:
        return Item(id=n, at=draft.at, kind="sealed", text="Sealed", by=draft.by, secret=True)
    item = log.item(page, page.entries[n]) if page else log.one(history, n)
    # A roll says by itself who appeared, and how it was amended.
    said = (RollPart, CharacterIntroduced, Amended) if isinstance(item, RollItem) else (RollPart,)
    if others := {it.n for it in draft.entries if it.n != n and not isinstance(it.event, said)}:
        pages = [page] if page else forwards(history, draft.entries[0].n)
        item.others = [log.item(each, it) for each in pages for it in each.heads if it.n in others]
    item.now = list(fights.now(history, draft.stirred))
    # A warning is drawn from the GM's view.
    item.warnings = list(dict.fromkeys(draft.warnings)) if history.view == "gm" else []
    waits = isinstance(item, RollItem) and item.status == "waiting"
    if waits or any(isinstance(entry.event, SessionEnded) for entry in draft.entries):
        item.receipt = state.receipt(history)
    return item
