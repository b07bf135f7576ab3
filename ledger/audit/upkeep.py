"""Checking what is kept up over time: concentration, and counters."""

from collections.abc import Iterator, Set

from ledger.projections.rolls import Roll
from ledger.reading import holdings
from ledger.reading.concentration import Concentration
from ledger.reading.history import History

Fault = tuple[int, str]


def of_concentration(save: Roll, cmd: int, after: History, unopened: Set[int]) -> Iterator[Fault]:
    """As far as the command `cmd` took a save that is made for it."""
    call = save.call(0)
    if call.concentration in unopened:
        return
    held = Concentration.at(after, call.concentration)
    if not held or held.event.character != save.roller:
        yield save.n, f"#{call.concentration} is no concentration of its roller's"
        return
    due = next((shake.dc for shake in held.shakes() if shake.place == call.wound), None)
    if save.n >= cmd and save.versions[0].open and due not in (None, call.target):
        yield save.n, f"its wound calls for DC {due}"
    ended = held.endings(held.n, follow=True) or held.endings(held.n, follow=False)
    if held.n not in held.seen.voids and held.failed_save() and not ended:
        yield save.n, f"it failed, yet the concentration of #{held.n} goes on"


def of_counters(history: History, unopened: Set[int]) -> Iterator[Fault]:
    """What a sealed sheet began with is not known, so it is not checked."""
    for who, purse in holdings.purses(history).items():
        if purse.overdrawn and who not in unopened:
            yield purse.overdrawn, "it takes more than there was"
