"""Folds that are kept from one command to the next, so that a long topic is read only once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ledger import topics
from ledger.events import Entry, HealthChanged, Revealed, Sealed, Voided
from ledger.requests import View

Carry = Callable[[list[Entry], Any], Any]
"""From further entries and the state before them, a new state. The old one is left as it is."""

STORIES = 100
"""So many entries are remembered with all that follows them up."""


class Remembered(NamedTuple):
    state: Any
    carry: Carry | None


@dataclass(frozen=True)
class Memory:
    """It holds for one moment of one ledger. Readers of that moment may share it."""

    folds: dict[tuple[str, View], Remembered] = field(default_factory=dict)
    secrets: set[int] = field(default_factory=set)
    """Those of the entries read so far that the players cannot see."""
    stories: dict[int, tuple[Entry, ...]] = field(default_factory=dict)
    """Some entries that were lately written or asked about, each with its follow-ups, as stored."""

    def after(self, entries: Sequence[Entry], index: Sequence[tuple[str, int]]) -> "Memory":
        """A void sends its topics back to be read again, and a reveal sends all of them."""
        if any(isinstance(entry.event, Revealed) for entry in entries):
            return Memory()
        self.secrets.update(entry.n for entry in entries if entry.secret)
        folds, fresh = dict(self.folds), dict[str, list[Entry]]()
        for topic, n in index:
            if (topic, "gm") in folds or (topic, "player") in folds:
                fresh.setdefault(topic, []).append(entries[n - entries[0].n])
        for topic, added in fresh.items():
            views: dict[View, list[Entry]] = {
                "gm": added, "player": [entry for entry in added if not entry.sealed]
            }  # fmt: skip
            for view, visible in views.items():
                remembered = folds.pop((topic, view), None)
                if remembered and remembered.carry and all(map(self._only_adds, added)):
                    folds[topic, view] = Remembered(
                        remembered.carry(visible, remembered.state), remembered.carry
                    )
        return Memory(folds, self.secrets, self._stories_after(entries, index))

    def _stories_after(
        self, entries: Sequence[Entry], index: Sequence[tuple[str, int]]
    ) -> dict[int, tuple[Entry, ...]]:
        if len(entries) > STORIES:
            return {}
        stories = self.stories | {entry.n: (entry,) for entry in entries}
        for topic, n in index:
            if topic.startswith(topics.ABOUT) and (subject := int(topic[1:])) in stories:
                stories[subject] = (*stories.pop(subject), entries[n - entries[0].n])
        for oldest in list(stories)[:-STORIES]:
            del stories[oldest]
        return stories

    def _only_adds(self, entry: Entry) -> bool:
        forged = entry.sealed and not self.secrets.issuperset(entry.event.corrects())
        # A wound in the place of an earlier one counts before what has been folded since.
        backdated = isinstance(entry.event, HealthChanged) and bool(entry.event.place)
        return not (forged or backdated or isinstance(entry.event, Voided | Sealed))
