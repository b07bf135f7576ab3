"""Who has what, over the whole campaign."""

from ledger import topics
from ledger.projections.counters import Purse
from ledger.reading import state
from ledger.reading.history import History


def purses(history: History) -> dict[int, Purse]:
    """Of everyone who has ever had a counter."""
    cast = topics.numbers(topics.COUNTERS, history.rows.topics_under(topics.COUNTERS))
    return {who: state.purse(history, who) for who in state.sheets(history, cast)}


def things(history: History) -> list[str]:
    """All that anyone has held."""
    held = (counter for purse in purses(history).values() for counter in purse.counters.values())
    return list(dict.fromkeys(counter.name for counter in held))
