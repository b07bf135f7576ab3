"""Telling everything that is not a roll. Each event has its line; a few take more than that."""

from contextlib import suppress

from msgspec.structs import replace

from ledger import events
from ledger.errors import Refused
from ledger.events import Entry, HealthChanged
from ledger.reading import consequences, fights, state
from ledger.reading.linked import linked
from ledger.reports import books
from ledger.reports.page import Page
from ledger.reports.rolls import Telling


def lines(page: Page, entry: Entry) -> list[str]:
    event = entry.event
    if type(event) is HealthChanged:
        event = _as_it_came_out(page, entry.n, event)
    line = event.line(entry.n, page)
    match event:
        case events.Noted() if page.withdrawn(entry):
            return ["Note: (withdrawn)"]
        case events.Noted():
            # A mark on every line, so that no note can pass for a roll.
            first, *rest = line.splitlines()
            return [first, *(f"> {more}" for more in rest)]
        case events.RulesAdopted():
            old, new = (state.rulebook(page.history.at(n)) for n in (entry.n - 1, entry.n))
            return [line, *books.changes(old, new)]
        case events.Revealed() if target := page.entries.get(event.target):
            then = page.at(target.n)
            roll = page.rolls.get(target.n)
            return [line, *(Telling.of(then, roll).whole() if roll else lines(then, target))]
        case events.Amended() if roll := page.rolls.get(event.call):
            for index, version in enumerate(roll.versions):
                if version.n == entry.n:
                    return [line, *Telling.of(page, roll, index).whole()]
    return [line]


def _as_it_came_out(page: Page, n: int, change: HealthChanged) -> HealthChanged:
    """What is stored is what the roll gave. What that did can depend on who is asking."""
    if n in page.voids:
        return change
    if change.change in ("healing", "temporary"):
        return _as_given(page, n, change)
    wound = _with_secret_steps(page, change) if change.ruled else change
    for who in state.sheets(page.history, [wound.character] if wound.may_kill else []).values():
        if n in fights.health(page.history, who).massive:
            return replace(wound, steps=(*wound.steps, "massive"))
    return wound


def _as_given(page: Page, n: int, change: HealthChanged) -> HealthChanged:
    for who in state.sheets(page.history, [change.character]).values():
        given = dict(fights.health(page.history, who).short).get(n)
        if given is not None and change.change == "healing":
            return replace(change, amount=given, steps=(f"capped:{change.amount}",))
        if given is not None and change.amount:
            return replace(change, steps=("kept",))
    return change


def _with_secret_steps(page: Page, wound: HealthChanged) -> HealthChanged:
    if page.history.view == "gm":
        rolls = linked(page.history, page.history, (), [wound.cause])
        roll = rolls.rolls.get(wound.cause)
        victim = roll and consequences.victims(rolls, roll).get(wound.character)
        with suppress(Refused):  # A ledger that was restored from an archive may lack the secret.
            found = roll and victim and consequences.taken(rolls, roll, victim)
            if found and found.amount == wound.amount:
                return replace(wound, steps=tuple(found.steps))
    return wound
