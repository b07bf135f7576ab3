"""What someone who has read up to one entry has yet to hear."""

from collections.abc import Container
from dataclasses import dataclass

from ledger.events import Entry, HealthChanged, RollPart
from ledger.reading.history import PAGE, History
from ledger.reports import log
from ledger.reports.items import Item
from ledger.reports.page import page, subjects


@dataclass(frozen=True)
class Update:
    upto: int
    """Ask again from here. It stops short of the end if much has been written."""
    added: list[Item]
    changed: list[Item]
    """Earlier items that were since answered, corrected, disputed or revealed."""


def since(history: History, after: int, own: Container[int] = ()) -> Update:
    """`own` are commands that the asker gave, and so has heard of."""
    upto = min(history.upto, after + PAGE)
    rows = history.rows.between(after + 1, upto, PAGE)
    seen = history.followed(rows)
    written = (entry for n, entry in seen.entries.items() if after < n <= upto)
    fresh = [entry for entry in written if entry.event.cmd not in own]
    told = page(history, seen, after + 1, upto)
    added = [log.item(told, entry) for entry in told.heads if entry.event.cmd not in own]
    earlier = _earlier(history, fresh, {item.id for item in added})
    changed = [log.one(history, entry.n) for entry in earlier]
    return Update(upto, added, changed)


def _earlier(history: History, fresh: list[Entry], told: set[int]) -> list[Entry]:
    """A void of an amendment changes its roll too, so each subject is followed back in turn."""
    found: dict[int, Entry] = {}
    while fresh:
        changed = {n for entry in fresh for n in _changed_by(entry)} - told - found.keys()
        # The undoing of a great import changes more than anyone has on screen.
        wanted = sorted(changed)[-PAGE:]
        visible = history.about(wanted).entries if wanted else {}
        fresh = [visible[n] for n in wanted if n in visible]
        found |= {entry.n: entry for entry in fresh}
    return [found[n] for n in sorted(found) if not isinstance(found[n].event, RollPart)]


def _changed_by(entry: Entry) -> tuple[int, ...]:
    wound = entry.event
    return (wound.hit,) if isinstance(wound, HealthChanged) and wound.hit else subjects(entry)
