"""The one write path: validate, lock, permit, decide, append, commit, and only then tell."""

import time
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from typing import TypeVar

from ledger import events
from ledger.commands import decide
from ledger.commands.draft import Draft
from ledger.commands.fights import aftermath
from ledger.errors import Field, Forbidden, Refused, StoreFailed
from ledger.events import (
    Amended,
    Called,
    CharacterIntroduced,
    Entry,
    RollPart,
    SessionEnded,
    SessionStarted,
    of_kinds,
)
from ledger.inputs import Command, Witness, validated
from ledger.reading import state
from ledger.reading.history import History
from ledger.reports import fights, log
from ledger.reports.items import Item, RollItem
from ledger.reports.page import forwards, fresh
from ledger.service.actors import Actor, permitted
from ledger.store import invites
from ledger.store.rows import Store
from ledger.store.tables import entries

T = TypeVar("T")

WITNESS_SECONDS = 2


def give(
    store: Store, actor: Actor, command: Command, upto: int | None = None, hints: bool = True
) -> Item:
    """With `upto`, it is refused if anything has been written since that entry."""
    draft, lead = _give(store, actor, validated(command), upto)
    history, written, touched = draft.history, list(draft.entries), draft.touched
    for n in (entry.n for entry in draft.entries if _awaits_witness(entry)):
        answer = _witnessed(store, actor, n)
        history, written = store.history(), written + answer
        touched = touched | {topic for topic, _ in events.index(answer, history.fetch)}
    shown = history if actor.view == "gm" else history.public()
    item = _result(shown, written, lead)
    item.now = list(fights.now(shown, touched, written))
    # A warning is drawn from the GM's view.
    for warning in dict.fromkeys(draft.warnings if actor.view == "gm" else ()):
        hint = draft.hints.get(warning) if hints else None
        item.warnings.append(f"{warning} {hint}" if hint else warning)
    if markers := of_kinds(written, SessionStarted, SessionEnded):
        _between_sessions(store, history, markers, item)
    return item


def _between_sessions(store: Store, history: History, markers: list[Entry], item: Item) -> None:
    # So that no roll waits for them.
    from ledger.backups import making, status
    from ledger.reports import text_index

    if of_kinds(markers, SessionEnded):
        backup = making.by_itself(store, item.warnings.append)
        item.backup = str(backup) if backup else None
        text_index.tidy_up(history)
    else:
        status.before_play(store, item.warnings.append)


def _give(
    store: Store, actor: Actor, command: Command, upto: int | None = None
) -> tuple[Draft, int]:
    def deciding(draft: Draft) -> int:
        if upto not in (None, draft.history.upto):
            raise Refused("Something has just been added to the record.", "Look, and press again.")
        return decide(permitted(actor, command, draft.history), draft)

    return commit(store, actor, deciding)


def _awaits_witness(entry: Entry) -> bool:
    return isinstance(entry.event, Called) and any(
        attempt.witnessed for attempt in entry.event.attempts
    )


def _witnessed(store: Store, actor: Actor, n: int) -> list[Entry]:
    """Give the players' pages a moment to answer, and else draw. Returns the answer's entries."""
    deadline = time.monotonic() + (WITNESS_SECONDS if invites.holders(store.database) else 0)
    while True:
        history = store.history()
        roll = state.roll(history, n)
        npcs = {attempt.character for attempt in roll.called.attempts if attempt.witnessed}
        if answers := [throw.cmd for who in npcs for throw in roll.versions[0].dice(who)]:
            actor.gave.add(answers[0])
            return list(history.command(answers[0]))
        if time.monotonic() < deadline:
            time.sleep(0.02)
            continue
        try:
            return _give(store, actor, Witness(n))[0].entries
        except Refused:
            if store.head()[0] == history.upto:  # Or else a witness came at the last moment.
                raise


def commit(store: Store, actor: Actor, deciding: Callable[[Draft], T]) -> tuple[Draft, T]:
    with store.database.transaction(entries):
        before = store.history("player") if actor.view == "player" else None
        try:
            draft, decided = append(store, actor, deciding)
        except Refused as refusal:
            if before is None or isinstance(refusal, StoreFailed | Forbidden):
                raise
            # Not the store's history, which by now may hold part of this command.
            rehearsal = Draft(before.at(before.upto), seat=actor.seat)
            raise _for_players(refusal, rehearsal, deciding) from None
    actor.gave.update(entry.n for entry in draft.entries[:1])
    return draft, decided


def _for_players(
    refusal: Refused, rehearsal: Draft, deciding: Callable[[Draft], object]
) -> Refused:
    """The GM's refusal may name a secret. The players get the one that their own view gives."""
    try:
        deciding(rehearsal)
    except Refused as theirs:
        return theirs
    return refusal.discreet or Refused(
        "That is refused for a reason that the players cannot see.", "Ask the GM."
    )


def append(store: Store, actor: Actor, deciding: Callable[[Draft], T]) -> tuple[Draft, T]:
    """Inside a transaction that holds the write lock."""
    history = store.to_extend()
    if history.incomplete:
        raise StoreFailed(
            "This ledger lacks some of the GM's sealed entries, so it is read-only.",
            "To play on, restore an archive exported with {view}.",
            view=Field("view", "gm"),
        )
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    draft = Draft(history, now, actor.name, actor.seat, settle=partial(_settle, store))
    decided = deciding(draft)
    draft.settle(draft)
    return draft, decided


def _settle(store: Store, draft: Draft) -> None:
    def append_pending() -> None:
        if pending := draft.pending:
            draft.history, touched = store.extend(draft.history, pending)
            draft.touched |= touched

    append_pending()
    aftermath.follow_up(draft, append_pending)


def _result(history: History, written: list[Entry], n: int) -> Item:
    """`n` is the entry that stands for the command."""
    page, first = fresh(history, written), written[0].event
    if history.view == "player" and n not in (page or history.about([n])).entries:
        return Item(id=n, at=first.at, kind="sealed", text="Sealed", by=first.by, secret=True)
    item = log.item(page, page.entries[n]) if page else log.one(history, n)
    # A roll says by itself who appeared, and how it was amended.
    said = (RollPart, CharacterIntroduced, Amended) if isinstance(item, RollItem) else (RollPart,)
    if others := {
        entry.n for entry in written if entry.n != n and not isinstance(entry.event, said)
    }:
        pages = [page] if page else forwards(history, written[0].n)
        item.others = [
            log.item(each, head) for each in pages for head in each.heads if head.n in others
        ]
    rolls = (each for each in (item, *item.others) if isinstance(each, RollItem))
    waits = any(roll.status == "waiting" for roll in rolls)
    if waits or any(isinstance(entry.event, SessionEnded) for entry in written):
        item.receipt = state.receipt(history)
    return item
