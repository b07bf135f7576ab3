"""What is owed: dice for a call, damage for a hit, this turn's death save, and concentration."""

from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

from ledger import rules, topics
from ledger.events import Attempt, Called, HealthChanged
from ledger.kinds import kind_of
from ledger.projections import debts
from ledger.projections.rolls import Roll, rolls
from ledger.reading import concentration, fights, state
from ledger.reading.history import History

DebtKind = Literal["answer", "damage", "death-save", "concentration"]


class Debt(NamedTuple):
    entry: int
    """The call, the hit, the entry that began the turn, or the wound."""
    kind: DebtKind
    character: int
    dc: int | None = None


def owed(history: History) -> list[Debt]:
    """Oldest first."""
    answers = (
        Debt(roll.n, "answer", who, _dc(roll))
        for roll in waiting(history)
        for who in roll.waiting()
    )
    damage = (Debt(hit.n, "damage", hit.roller) for hit in unpaid_hits(history))
    saves = (
        Debt(shake.wound.n, "concentration", held.event.character, shake.dc)
        for held in concentration.in_force(history)
        for shake in held.owed()
    )
    return sorted([*answers, *damage, *death_save(history), *saves], key=lambda debt: debt.entry)


def waiting(history: History) -> list[Roll]:
    """Every roll that waits for dice, however old."""
    numbers = history.fold(topics.WAITING, debts.unanswered)
    return [roll for roll in state.standing_rolls(history, numbers) if roll.waiting()]


def _dc(roll: Roll) -> int | None:
    call = roll.call()
    judged = kind_of(call).against in ("target", "majority") and roll.versions[-1].open
    return rules.system(call.rules).target(call) if judged else None


def unpaid_hits(history: History) -> list[Roll]:
    """Every hit that has no damage, however old."""
    return _unpaid_among(history, history.fold(topics.HITS, debts.unpaid))


def recent_unpaid_hits(history: History) -> list[Roll]:
    """Those of the last round or so, which a long campaign finds as quickly as a new one."""
    recent = list(islice(history.backwards(topics.HITS), 24))
    return _unpaid_among(history, debts.unpaid(reversed(recent)))


def _unpaid_among(history: History, numbers: frozenset[int]) -> list[Roll]:
    live = history.about(numbers).live if numbers else []
    events = [entry.event for entry in live]
    paid = {event.cause for event in events if isinstance(event, Called)}
    paid |= {event.hit for event in events if isinstance(event, HealthChanged)}
    hits = [roll for n, roll in rolls(live).items() if n in numbers - paid and roll.is_hit]
    return [hit for hit in hits if history.view == "gm" or _would_be_seen(history, hit)]


def _would_be_seen(history: History, hit: Roll) -> bool:
    """Between two secret sheets, the players see neither the damage nor the wound."""
    cast = state.sheets(history, [hit.roller, *hit.called.victims]).values()
    return not all(who.secret for who in cast)


def death_save(history: History) -> Iterator[Debt]:
    """Whoever began their turn dying, and still is, owes one until it is called."""
    now = fights.fight(history)
    if now is None:
        return
    for who in state.sheets(history, [now.current]).values():
        if fights.look(history, who) != "dying" or death_save_made(history, who.id):
            return
        system, began = state.rulebook(history).system, fights.turn_began(history, now, who.id)
        kind = system.kind_that("life")
        if kind and fights.look(history.with_hindsight(began), who) == "dying":
            dc = system.target(Called(kind.name, system.id, (Attempt(who.id),)))
            yield Debt(began, "death-save", who.id, dc)


def death_save_made(history: History, who: int) -> int | None:
    """In a fight, the one that they have called since their latest turn began."""
    if now := fights.fight(history):
        saves = history.backwards(topics.death_saves(who))
        last = next((entry.n for entry in saves if isinstance(entry.event, Called)), 0)
        if last and last > fights.turn_began(history, now, who):
            return last
    return None
