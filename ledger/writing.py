"""The one write path: lock, read, decide, append, commit, and only then tell."""

from collections.abc import Callable
from datetime import UTC, datetime

from ledger.commands.draft import Draft
from ledger.errors import Refused, StoreFailed
from ledger.events import SessionEnded
from ledger.proof.chain import row_of
from ledger.reading import state
from ledger.reading.history import History
from ledger.reports import log
from ledger.reports.items import Item, RollItem
from ledger.reports.page import forwards
from ledger.requests import View
from ledger.store.rows import Store
from ledger.store.tables import entries

Decision = Callable[[Draft], object]


def append(store: Store, by: str, decide: Decision) -> Draft:
    """Inside a transaction that holds the write lock."""
    head, digest = store.head()
    history = History(store, head)
    if history.incomplete:
        raise StoreFailed(
            "This ledger lacks some of the GM's sealed entries, so it is read-only. "
            "To play on, restore an archive exported with --view gm."
        )
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    draft = Draft(history, now, by)
    decide(draft)
    rows = []
    for entry in draft.entries:
        rows.append(row_of(entry, digest))
        digest = rows[-1][2]
    store.append(rows, draft.entries)
    return draft


def rehearse(history: History, decide: Decision) -> Draft:
    """Decide, and write nothing."""
    draft = Draft(history, "", "")
    decide(draft)
    return draft


def commit(store: Store, by: str, view: View, decide: Decision) -> Draft:
    with store.database.transaction(entries):
        try:
            return append(store, by, decide)
        except Refused as refusal:
            if view == "gm" or isinstance(refusal, StoreFailed):
                raise
        # The GM's refusal may name a secret. The players get the one that their own view gives.
        rehearse(History(store, store.head()[0], "player"), decide)
        raise Refused("That is refused for a reason that the players cannot see. Ask the GM.")


def write(store: Store, by: str, view: View, decide: Callable[[Draft], int]) -> Item:
    """`decide` returns the entry that stands for the command."""
    leads: list[int] = []
    draft = commit(store, by, view, lambda draft: leads.append(decide(draft)))
    return told(History(store, draft.next - 1, view), draft, leads[0])


def told(history: History, draft: Draft, n: int) -> Item:
    if history.view == "player" and n not in history.about([n]).entries:
        return Item(id=n, at=draft.at, kind="sealed", text="Sealed", by=draft.by, secret=True)
    item = log.one(history, n)
    if not isinstance(item, RollItem) and len(draft.entries) > 1:
        pages = forwards(history, draft.entries[0].n)
        item.others = [log.item(page, it) for page in pages for it in page.heads if it.n != n]
    # A warning is drawn from the GM's view.
    item.warnings = list(dict.fromkeys(draft.warnings)) if history.view == "gm" else []
    waits = isinstance(item, RollItem) and item.status == "waiting"
    if waits or isinstance(draft.entries[-1].event, SessionEnded):
        item.receipt = state.receipt(history)
    return item
