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
        overview.whole_sheet(history, character)
        for who in sorted(present)
        for character in state.sheets(history, [who]).values()
    ]
    debts = owed(history)
    started = any(
        isinstance(entry.event, SessionStarted) for entry in history.backwards(topics.SESSIONS)
    )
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
        entry.n
        for entry in recent
        if isinstance(entry.event, Called)
        and entry.event.own
        and "dc" in kind_of(entry.event).takes
    )
    rolls = (state.roll(history, n) for n in own)
    return [
        log.one(history, roll.n)
        for roll in rolls
        if roll.verdict and roll.call().target is None and not roll.overrulings
    ]


def _open_disputes(history: History) -> list[Dispute]:
    found = history.recall(topics.DISPUTES, lambda: overview.disputes(history))
    return [dispute for dispute in found if dispute.status == "open"]
