"""Secrecy and voids: the one place that decides what a viewer sees, and what counts."""

from collections.abc import Iterable
from dataclasses import dataclass

from ledger.events import (
    DiceFell,
    Entry,
    Revealed,
    Sealed,
    Voided,
    corrected,
    may_be_blind,
    opened_by,
)
from ledger.requests import View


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


def seen(entries: Iterable[Entry], view: View) -> Seen:
    """Whatever voids or reveals an entry must be among the entries, as its topics ensure."""
    shown = {entry.n: entry for entry in entries}
    marked = [
        entry
        for entry in shown.values()
        if entry.sealed
        or type(event := entry.event) in (Voided, Revealed)
        or (type(event) is DiceFell and event.nonce_entry)
    ]
    if not marked:
        return Seen(shown, {})
    revealed: dict[int, int] = {}
    for entry in reversed(marked):
        if not entry.sealed:
            revealed.update((n, entry.n) for n in opened_by(entry.event) if n < entry.n)

    lifted = {it.event.target: it.n for it in reversed(marked) if isinstance(it.event, Revealed)}

    def public_before(target: int, entry: Entry) -> bool:
        if target not in shown:
            return False
        if may_be_blind(entry.event, shown[target].event):
            return lifted.get(target, entry.n) < entry.n
        return not shown[target].sealed or revealed.get(target, entry.n) < entry.n

    for entry in marked:
        if not entry.sealed:
            continue
        # A sealed correction of a public entry would let the GM keep two histories.
        forged = any(public_before(target, entry) for target in corrected(entry.event))
        unseen = view == "player" and entry.n not in revealed
        if forged or unseen or isinstance(entry.event, Sealed):
            del shown[entry.n]
        elif entry.n in revealed:
            shown[entry.n] = Entry(entry.n, entry.event, sealed=True)

    voids: dict[int, Entry] = {}
    for entry in reversed(marked):
        if isinstance(entry.event, Voided) and entry.n in shown and entry.n not in voids:
            voids.update((n, shown[entry.n]) for n in entry.event.targets if 1 < n < entry.n)
    return Seen(shown, voids)
