"""What a GM needs to see of the table at one moment."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from ledger import topics
from ledger.events import Called, SessionStarted
from ledger.kinds import kind_of
from ledger.projections.disputes import Dispute
from ledger.projections.sessions import Session
from ledger.reading import fights, state
from ledger.reading.history import History
from ledger.reports import log, overview
from ledger.reports.fights import Fight, fight
from ledger.reports.items import Item
from ledger.reports.overview import CharacterSheet, Circumstance
from ledger.reports.owed import Owed, owed

NPCS = 20
"""How many of the newest are in the scene, besides any in the fight."""
_RECENT = 30


@dataclass(frozen=True)
class Scene:
    session: Session | None
    party: list[CharacterSheet]
    npcs: list[CharacterSheet]
    fight: Fight
    circumstances: list[Circumstance]
    waiting: list[Item]
    unjudged: list[Item]
    """Rolls that players lately started, which have no DC."""
    disputes: list[Dispute]
    hits: list[Item]
    """Those that owe damage."""
    death_saves: list[Owed]


def scene(history: History) -> Scene:
    roster = [who for who in state.roster(history).values() if not who.retired]
    now = fights.fight(history)
    newest = [who.id for who in roster if who.npc][-NPCS:]
    present = {*(who.id for who in roster if not who.npc), *newest, *(now.order if now else ())}
    cast = [
        overview.whole_sheet(history, it)
        for who in sorted(present)
        for it in state.sheets(history, [who]).values()
    ]
    debts = owed(history)
    started = any(isinstance(it.event, SessionStarted) for it in history.backwards(topics.SESSIONS))
    return Scene(
        state.session(history, "last") if started else None,
        [who for who in cast if not who.npc],
        [who for who in cast if who.npc],
        fight(history),
        overview.circumstances(history, present),
        _rolls_owing(history, debts, "answer"),
        _unjudged(history),
        _open_disputes(history),
        _rolls_owing(history, debts, "damage"),
        [debt for debt in debts if debt.kind == "death-save"],
    )


def _rolls_owing(history: History, debts: Sequence[Owed], kind: str) -> list[Item]:
    numbers = list(dict.fromkeys(debt.entry for debt in debts if debt.kind == kind))
    return [log.one(history, n) for n in numbers[-_RECENT:]]


def _unjudged(history: History) -> list[Item]:
    recent = islice(history.backwards(topics.ROLLS), 8)
    own = (
        it.n
        for it in recent
        if isinstance(it.event, Called) and it.event.own and "dc" in kind_of(it.event).takes
    )
    rolls = (state.roll(history, n) for n in own)
    return [
        log.one(history, it.n)
        for it in rolls
        if it.verdict and it.call().target is None and not it.overrulings
    ]


def _open_disputes(history: History) -> list[Dispute]:
    found = history.recall(topics.DISPUTES, lambda: overview.disputes(history))
    return [it for it in found if it.status == "open"]
