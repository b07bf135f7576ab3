"""A fight at a glance, and where each hit point went."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from ledger import topics
from ledger.events import ConditionAdded, Look, Looked
from ledger.projections.characters import Character
from ledger.projections.health import Health
from ledger.reading import fights, owed, state
from ledger.reading.history import History
from ledger.reports import happenings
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


@dataclass(frozen=True)
class Fight:
    """With no fight under way there is no round, and while initiative waits for dice no order."""

    round: int | None
    current: str | None
    order: list[str]
    fighters: list[Fighter]
    running_out: list[str]


@dataclass(frozen=True)
class HealthStep:
    id: int
    text: str
    hp: int | None
    temporary_hp: int
    health: Look | None


def health_text(health: Health, look: Look | None) -> str:
    hp = when(health.maximum, f"{health.hp} of {health.maximum} hit points")
    saves = when(
        look == "dying",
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
    return Fighter(
        who.name, look, health.hp, health.maximum, temporary, held, health_text(health, look)
    )


def fight(history: History) -> Fight:
    now = fights.fight(history)
    if now is None:
        return Fight(None, None, [], [], [])
    sheets = state.sheets(history, now.order)
    cast = [sheets[who] for who in now.order if who in sheets]
    unseen, ending = fights.hidden(history), []
    for countdown in sorted(fights.countdowns(history), key=lambda countdown: countdown.round):
        effect, turn = (
            countdown.effect,
            f", on {sheets[countdown.whose].name}'s turn" if countdown.whose in sheets else "",
        )
        if isinstance(effect, ConditionAdded):
            whose = state.sheets(history, [effect.character]).values()
            what = "".join(f"{who.name}'s " for who in whose) + effect.name
        else:
            what = f"“{effect.label}”"
        ending.append(plain(f"{what} ends in round {countdown.round}{turn}"))
    current = sheets[now.current].name if now.current in sheets else None
    return Fight(
        now.round,
        current,
        [who.name for who in cast],
        [replace(fighter(history, who), hidden=who.id in unseen) for who in cast],
        ending,
    )


def now(history: History, touched: Collection[str]) -> Iterator[str]:
    """What a GM wants to know after a command that touched these topics."""
    hurt = topics.numbers(topics.HEALTH, touched)
    for who in state.sheets(history, hurt).values():
        health = fights.health(history, who)
        if (
            health.lost
            or health.temporary
            or health.fate
            or (who.secret and history.view == "player")
        ):
            yield plain(f"{who.name}: {fighter(history, who).text}")
    for debt in owed.death_save(history) if topics.FIGHT in touched else ():
        for who in state.sheets(history, [debt.character]).values():
            yield plain(f"{who.name} owes a death save.")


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
