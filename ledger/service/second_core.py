"""On a long ledger, a second process judges the earlier rolls while the audit does all the rest.

It only vouches. If it does not, or anything is wrong, the whole audit is done again in one
process, so that what is reported never depends on how the work was shared.
"""

import json
import os
import sys
from collections.abc import Callable
from contextlib import closing, suppress

from ledger import processes
from ledger.audit import Audit, vouches_for
from ledger.reading.history import History
from ledger.store.database import Database
from ledger.store.rows import Store

WORTH_IT = 40_000
"""For fewer entries, starting a process takes as long as it saves."""
_ITS_SHARE = 0.64


def shared(store: Store, history: History, audit_from: Callable[[int], Audit]) -> Audit:
    """`audit_from` does the whole audit, but judges no roll before the entry that it is given."""
    if history.upto >= WORTH_IT and (os.cpu_count() or 1) > 1:
        with suppress(OSError):  # No process could be started.
            if found := _with_help(store, history, audit_from):
                return found
    return audit_from(1)


def _with_help(store: Store, history: History, audit_from: Callable[[int], Audit]) -> Audit | None:
    split = int(history.upto * _ITS_SHARE)
    orders = store.database.location, history.upto, _last_hash(history), split
    with processes.start(__name__, orders) as helper:
        try:
            found = audit_from(split)
            return found if found.ok and helper.wait() == 0 else None
        finally:
            helper.kill()


def _last_hash(history: History) -> str:
    return "".join(row.hash.hex() for row in history.rows.numbered([history.upto]))


def _help(location: str, upto: int, last_hash: str, split: int) -> bool:
    with closing(Database(location)) as database:
        history = History(Store(database), upto)
        return vouches_for(history, split) and _last_hash(history) == last_hash


if __name__ == "__main__":
    sys.exit(0 if _help(*json.load(sys.stdin)) else 1)
