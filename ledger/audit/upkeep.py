"""Checking what is kept up over time: concentration, conditions and counters."""

from collections.abc import Iterator, Set

from ledger import topics
from ledger.audit.findings import Fault
from ledger.events import ConditionAdded, Entry, HealthChanged, Sealed
from ledger.projections.rolls import Roll
from ledger.projections.setup import Setup
from ledger.reading import holdings
from ledger.reading.concentration import ABILITY, Concentration
from ledger.reading.history import History
from ledger.rules.rulebook import Rulebook


def of_a_save(save: Roll, cmd: int, after: History, unopened: Set[int]) -> Iterator[Fault]:
    """One for concentration, as far as the command `cmd` took it."""
    n = save.called.concentration
    if n in unopened:
        return
    held = Concentration.at(after, n)
    if not held or held.event.character != save.roller:
        yield save.n, f"#{n} is no concentration of its roller's"
        return
    if save.n >= cmd:
        yield from ((save.n, fault) for fault in _of_its_call(save, held))
    yield from _of_its_end(held)


def _of_its_call(save: Roll, held: Concentration) -> Iterator[str]:
    call = save.call(0)
    named = [entry.event for entry in held.history.fetch([call.wound])]
    if not any(isinstance(event, Sealed) or _hurts(event, save.roller) for event in named):
        yield f"#{call.wound} is no wound of its roller's"
    if call.attempts[0].ability != ABILITY:
        yield "concentration is kept with another ability than this"
    due = next((shake.dc for shake in held.shakes() if shake.place == call.wound), None)
    if save.versions[0].open and due not in (None, call.target):
        yield f"its wound calls for DC {due}"
    # A player who cannot see a secret save may make another.
    for other in (each for each in held.saves() if each.n < save.n and not each.secret):
        if other.called.wound == call.wound:
            yield f"that wound has had its save, at #{other.n}"


def _hurts(event: object, who: int) -> bool:
    return isinstance(event, HealthChanged) and (event.character, event.change) == (who, "damage")


def _of_its_end(held: Concentration) -> Iterator[Fault]:
    if not held.has_ended(held.n):
        if failed := held.failed_save():
            yield failed, f"it failed, yet the concentration of #{held.n} goes on"
        return
    for n in (n for n in held.effects if not held.has_ended(n)):
        yield n, f"it outlasts the concentration of #{held.n}"


def of_conditions(command: list[Entry], setup: Setup) -> Iterator[Fault]:
    for entry in command:
        if type(held := entry.event) is not ConditionAdded:
            continue
        if held.effects != Rulebook.of(setup).on_health(held.name, held.level):
            yield entry.n, f"that is not what being {held.words} does to hit points"


def at_the_end(history: History, unopened: Set[int]) -> Iterator[Fault]:
    """What a sealed sheet began with is not known, so its counters are not checked."""
    for who, purse in holdings.purses(history).items():
        if purse.overdrawn and who not in unopened:
            yield purse.overdrawn, "it takes more than there was"
    kept = history.rows.topics_under(topics.CONCENTRATIONS)
    for n in topics.numbers(topics.CONCENTRATIONS, kept):
        if held := Concentration.at(history, n):
            yield from _of_its_end(held)
