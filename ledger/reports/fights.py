"""A fight at a glance, and where each hit point went."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from ledger import topics
from ledger.events import (
    NOBODY,
    Concentrated,
    Counted,
    Ended,
    Entry,
    Look,
    Looked,
    PowerUsed,
    Voided,
)
from ledger.projections.characters import Character
from ledger.projections.health import Health
from ledger.reading import fights, owed, state
from ledger.reading.concentration import Concentration
from ledger.reading.history import History
from ledger.reports import happenings
from ledger.reports.effects import Durations
from ledger.reports.page import page
from ledger.words import counted, plain, when


@dataclass(frozen=True)
class Fighter:
    name: str
    health: Look | None
    hp: int | None
    max_hp: int | None
    temporary_hp: int | None
    conditions: list[str]
    text: str
    hidden: bool = False
    """Whether they are left out of the order that the players see."""
    band: str | None = None
    """That which they share a turn with. The order names it, and not them."""
    effects: list[str] = field(default_factory=list)
    counters: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Fight:
    """With no fight under way there is no round, and while initiative waits for dice no order."""

    round: int | None
    current: str | None
    order: list[str]
    fighters: list[Fighter]
    running_out: list[str]

    def turns(self) -> list[tuple[str, list[Fighter]]]:
        """Each name in the order, with those whose turn that is."""
        return [
            (name, [each for each in self.fighters if (each.band or each.name) == name])
            for name in self.order
        ]


@dataclass(frozen=True)
class HealthStep:
    id: int
    text: str
    hp: int | None
    temporary_hp: int
    health: Look | None


def health_text(health: Health, look: Look | None, death_saves: bool) -> str:
    hp = when(health.maximum, f"{health.hp} of {health.maximum} hit points")
    saves = when(
        death_saves and look == "dying",
        f"{counted(health.successes, 'success', 'successes')}, "
        f"{counted(health.failures, 'failure')}",
    )
    lost = when(health.lost and not health.maximum, f"{health.lost} damage taken")
    parts = [
        hp,
        lost,
        when(health.temporary, f"{health.temporary} temporary"),
        when(look != "up" or not hp, look or ""),
        saves,
    ]
    return ", ".join(filter(None, parts))


def fighter(history: History, who: Character) -> Fighter:
    health, look = fights.health(history, who), fights.look(history, who)
    held = [condition.words for condition in who.worst_conditions().values()]
    temporary = None if health.maximum is None else health.temporary
    text = health_text(health, look, state.rulebook(history).system.has("death-save"))
    return Fighter(who.name, look, health.hp, health.maximum, temporary, held, text)


def fight(history: History) -> Fight:
    now = fights.fight(history)
    if now is None:
        return Fight(None, None, [], [], [])
    sheets = state.sheets(history, now.order)
    cast = [sheets[who] for who in now.order if who in sheets]
    unseen, durations = fights.hidden(history), Durations(history)
    fighters = [
        replace(
            fighter(history, who),
            hidden=who.id in unseen,
            band=now.band_of(who.id) or None,
            effects=[each.text for each in durations.of(who, state.in_force(history, [who.id]))],
            counters=[each.words for each in state.purse(history, who.id).held if each.per],
        )
        for who in cast
    ]
    called = {who.id: now.band_of(who.id) or who.name for who in cast}
    order = list(dict.fromkeys(called.values()))
    return Fight(now.round, called.get(now.current), order, fighters, list(durations.running_out()))


def now(history: History, touched: Collection[str], written: Sequence[Entry] = ()) -> Iterator[str]:
    """What a GM wants to know after a command that touched these topics."""
    hurt = topics.numbers(topics.HEALTH, touched)
    # These can leave someone unhurt again without a line that says so.
    averted = any(isinstance(entry.event, PowerUsed | Voided) for entry in written)
    for who in state.sheets(history, hurt).values():
        health = fights.health(history, who)
        unwell = health.lost or health.temporary or health.fate or health.boosts
        if unwell or (averted and health.maximum) or (who.secret and history.view == "player"):
            yield plain(f"{who.name}: {fighter(history, who).text}")
        if health.is_drained_away and health.look != "dead":
            yield plain(f"{who.name}'s maximum is all gone, and is held at 1. Say if that kills.")
        yield from _concentration_owed(history, who)
    yield from _counts(history, written)
    yield from _let_go(history, written)
    if topics.FIGHT in touched:
        dying = [debt.character for debt in owed.death_save(history)]
        for who in state.sheets(history, dying).values():
            yield plain(f"{who.name} owes a death save.")


def _concentration_owed(history: History, who: Character) -> Iterator[str]:
    """The latest save, for each thing that they keep up."""
    for n in who.concentrating:
        held = Concentration.at(history, n)
        if held and (shakes := held.owed()):
            yield plain(f"{who.name} owes a save for concentration, against DC {shakes[-1].dc}.")


def _let_go(history: History, written: Iterable[Entry]) -> Iterator[str]:
    """The ledger does not know what a spell with no effects did, such as to summon someone."""
    lost = [each.event.target for each in written if type(each.event) is Ended]
    if not lost or history.view != "gm":
        return
    for entry in history.fetch(lost):
        if isinstance(held := entry.event, Concentrated) and held.power and not held.sustains:
            named = (who for use in history.fetch([held.power]) for who in use.event.involves())
            for who in state.sheets(history, set(named) - {held.character}).values():
                if who.ally and fights.look(history, who) not in fights.OUT:
                    yield plain(f"{who.name} came with {held.label}, which has ended.")


def _counts(history: History, written: Iterable[Entry]) -> Iterator[str]:
    sees_all = history.view == "gm"
    for entry in written:
        if isinstance(event := entry.event, Counted) and (sees_all or not entry.sealed):
            for who in state.sheets(history, {event.giver, event.taker} - {NOBODY}).values():
                if sees_all or not who.secret:
                    counter = state.purse(history, who.id).get(event.thing)
                    yield plain(f"{who.name}'s {counter.words}")


def health_history(history: History, who: Character) -> list[HealthStep]:
    found = history.read(topics.health(who.id))
    told = page(history, found, 1, history.upto)
    return [
        HealthStep(
            entry.n,
            plain(happenings.lines(told.at(entry.n), entry)[0]),
            after.hp,
            after.temporary,
            entry.event.health if isinstance(entry.event, Looked) else after.look,
        )
        for entry, after in fights.health_course(who, found.live)
        if not isinstance(entry.event, Looked) or after.maximum is None
    ]
