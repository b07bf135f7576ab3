"""Secrecy and voids: the one place that decides what a viewer sees, and what counts."""

from collections.abc import Container, Iterable
from dataclasses import dataclass

from ledger.events import (
    DiceFell,
    Ended,
    Entry,
    Revealed,
    Sealed,
    Voided,
    may_be_blind,
)
from ledger.requests import View

_VOIDING_OR_OPENING = {Voided, Revealed}


@dataclass(frozen=True)
class Seen:
    entries: dict[int, Entry]
    """All that the viewer may see, in order, voided or not."""
    voids: dict[int, Entry]
    """For each voided entry, the void."""

    @property
    def live(self) -> list[Entry]:
        if not self.voids:
            return list(self.entries.values())
        return [entry for n, entry in self.entries.items() if n not in self.voids]


def lapsed(entries: Iterable[Entry], voids: Container[int], before: int) -> set[int]:
    """Those that are voided, or that turn out to have ended before the entry `before`."""
    found = set()
    for entry in entries:
        if entry.n in voids:
            found.add(entry.n)
        elif isinstance(entry.event, Ended) and 0 < entry.event.place < before:
            found.add(entry.event.target)
    return found


def seen(entries: Iterable[Entry], view: View) -> Seen:
    """Whatever voids or reveals an entry must be among the entries, as its topics ensure."""
    shown: dict[int, Entry] = {}
    marked = []  # Those that are sealed, or void or open others.
    for entry in entries:
        shown[entry.n], event = entry, entry.event
        opens_a_nonce = type(event) is DiceFell and event.nonce_entry
        if entry.sealed or opens_a_nonce or type(event) in _VOIDING_OR_OPENING:
            marked.append(entry)
    if not marked:
        return Seen(shown, {})
    _unseal(shown, marked, view)
    voids: dict[int, Entry] = {}
    for entry in reversed(marked):
        if isinstance(entry.event, Voided) and entry.n in shown and entry.n not in voids:
            voids.update((n, shown[entry.n]) for n in entry.event.targets if 1 < n < entry.n)
    return Seen(shown, voids)


def _unseal(shown: dict[int, Entry], marked: list[Entry], view: View) -> None:
    """Take out of `shown` what the viewer may not see, and mark what has been revealed."""
    opened_at: dict[int, int] = {}
    revealed_at: dict[int, int] = {}
    for entry in reversed(marked):
        if not entry.sealed:
            opened_at.update((n, entry.n) for n in entry.event.opened() if n < entry.n)
        if isinstance(entry.event, Revealed):
            revealed_at[entry.event.target] = entry.n

    def public_before(target: int, entry: Entry) -> bool:
        if target not in shown:
            return False
        if may_be_blind(entry.event, shown[target].event):
            return revealed_at.get(target, entry.n) < entry.n
        return not shown[target].sealed or opened_at.get(target, entry.n) < entry.n

    for entry in (entry for entry in marked if entry.sealed):
        # A sealed correction of a public entry would let the GM keep two histories.
        forged = any(public_before(target, entry) for target in entry.event.corrects())
        unseen = view == "player" and entry.n not in opened_at
        if forged or unseen or isinstance(entry.event, Sealed):
            del shown[entry.n]
        elif entry.n in opened_at:
            shown[entry.n] = Entry(entry.n, entry.event, sealed=True)
