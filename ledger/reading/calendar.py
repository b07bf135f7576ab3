"""Which session an entry belongs to."""

from ledger import topics
from ledger.projections.sessions import Session, sessions
from ledger.reading import state
from ledger.reading.history import History


class Calendar:
    """It reads only the sessions that it is asked about, since a campaign may have thousands."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._stretch: tuple[range, int | None] = range(0), None

    def at(self, n: int) -> int | None:
        since, number = state.latest_stretch(self._history)
        if n >= since:
            return number
        if n not in self._stretch[0]:
            self._stretch = _around(self._history, n)
        return self._stretch[1]


def gap_before(history: History, session: Session) -> range:
    """The entries since the session before it."""
    stretch, number = _around(history, session.first - 1)
    return range(session.first if number else stretch.start, session.first)


def _around(history: History, n: int) -> tuple[range, int | None]:
    """The session that holds it, or else the gap between two."""
    # Sessions may since have been voided or brought back, so this is only where to start.
    latest, end = state.last_session(history.at(n)), history.upto + 1
    for number in range(latest + 1, 0, -1):
        pair = history.read(topics.session(number), topics.session(number + 1))
        if (found := sessions(pair.live).get(number)) is None:
            continue
        if found.first > n:
            end = found.first
        elif found.last is None or n <= found.last:
            return range(found.first, (found.last or history.upto) + 1), number
        else:
            return range(found.last + 1, end), None
    return range(1, end), None
