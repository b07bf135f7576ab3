"""What a GM needs to see of the table at one moment.

None of it costs more as the campaign grows.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from ledger.events import Called, Entry, SessionStarted
from ledger.kinds import kind_of
from ledger.projections.disputes import Dispute
from ledger.projections.sessions import Session
from ledger.reading import fights, state, topics
from ledger.reading.history import History
from ledger.reports import log, overview
from ledger.reports.fights import Fight, fight
from ledger.reports.items import Item, RollItem
from ledger.reports.overview import CharacterSheet, Circumstance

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
    owed: list[RollItem]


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
    started = any(isinstance(it.event, SessionStarted) for it in history.backwards(topics.SESSIONS))
    return Scene(
        state.session(history, "last") if started else None,
        [who for who in cast if not who.npc],
        [who for who in cast if who.npc],
        fight(history),
        overview.circumstances(history, present),
        [log.one(history, roll.n) for roll in state.waiting(history)[-_RECENT:]],
        _unjudged(history),
        _open_disputes(history),
        owed(history, islice(history.backwards(topics.ATTACKS), 1)),
    )


def owed(history: History, attacks: Iterable[Entry]) -> list[RollItem]:
    """Those of these attacks that hit, and whose damage has yet to be rolled."""
    found = []
    for entry in attacks:
        later = (it.event for it in history.about([entry.n]).live)
        causes = {it.cause if isinstance(it, Called) else getattr(it, "hit", 0) for it in later}
        if not isinstance(entry.event, Called) or entry.n in causes:
            continue
        if state.roll(history, entry.n).call().expression:
            item = log.one(history, entry.n)
            found += [item] if isinstance(item, RollItem) and item.outcome == "success" else []
    return found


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
