"""Replay and bulk append, beside the `eventsourcing` library holding the same events."""

import json
from functools import partial
from itertools import count

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event

from ledger import Campaign
from ledger.projections.characters import characters
from ledger.projections.circumstances import circumstances
from ledger.projections.disputes import disputes
from ledger.projections.retries import tasks
from ledger.projections.rolls import rolls
from ledger.projections.sessions import sessions
from ledger.projections.setup import setup
from ledger.projections.standings import standings
from ledger.proof import chain
from ledger.reading.history import PAGE
from ledger.reading.seen import seen
from ledger.store.opening import new_store
from ledger.store.rows import batches
from tests.benchmarks.measuring import ratio


class Tally(Aggregate):
    def __init__(self):
        self.count = 0

    @event("Happened")
    def happen(self, what):
        self.count += 1


def replay(history):
    live = seen(map(chain.entry_of, chain.checked(history.scan())), "gm").live
    played = rolls(live).values()
    folds = (setup, characters, circumstances, sessions, disputes)
    return tasks(played), standings(played), [fold(live) for fold in folds]


def measure(path, scratch):
    numbers, saved = count(), []
    with Campaign.open(path) as campaign:
        history = campaign._history()
        rows = list(history.scan())
        events = [json.loads(row.opening or row.text) for row in rows]

        def library_append():
            name = str(scratch / f"library{next(numbers)}.db")
            library = Application(
                {"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": name}
            )
            tally = Tally()
            for batch in batches(events):
                for what in batch:
                    tally.happen(what)
                library.save(tally)
            saved[:] = library, tally.id

        def library_replay():
            assert saved[0].repository.get(saved[1]).count == history.upto

        def append():
            with new_store(str(scratch / f"ours{next(numbers)}.db")) as store:
                for batch in batches(chain.checked(rows), PAGE):
                    store.append(batch, list(map(chain.entry_of, batch)))

        def verify():
            assert campaign.verify().ok

        ratio(
            "bulk append: the library's time over ours",
            "at least 3, aim 3.5",
            library_append,
            append,
            3,
        )
        ours = partial(replay, history)
        ratio("replay: the library's time over ours", "at least 5, aim 9", library_replay, ours, 5)
        ratio("full `verify`, over a plain replay", "at most 5, aim 3", verify, ours, 3)
        ratio("`stats`, over a plain replay", "at most 2", campaign.stats, ours, 3)
