"""What a GM needs to see of the table at one moment."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice

from ledger import topics
from ledger.events import Called, SessionStarted
from ledger.kinds import kind_of
from ledger.projections.characters import Character
from ledger.projections.disputes import Dispute
from ledger.projections.health import Health
from ledger.projections.sessions import Session
from ledger.reading import fights, state
from ledger.reading.history import History
from ledger.reports import log, overview, sheets
from ledger.reports.effects import Durations
from ledger.reports.fights import Fight, fight
from ledger.reports.items import Item
from ledger.reports.overview import Circumstance
from ledger.reports.sheets import CharacterSheet
from ledger.words import key

NPCS = 20
"""How many of the newest are in the scene, besides any in the fight."""
_RECENT_ROLLS = 8


@dataclass(frozen=True)
class Believed:
    """Someone's health as the players have it, where a secret has made it otherwise."""

    health: Health
    secrets: list[int]
    """The latest entries that they have not seen."""


@dataclass(frozen=True)
class Scene:
    session: Session | None
    party: list[CharacterSheet]
    npcs: list[CharacterSheet]
    older: int
    """How many more NPCs there are."""
    unmet: set[int]
    """Those whose names the players have not heard."""
    believed: dict[int, Believed]
    bands: dict[str, list[int]]
    fight: Fight
    circumstances: list[Circumstance]
    unjudged: list[Item]
    """Rolls that players lately started, which have no DC."""
    saves: list[Item]
    """The latest saving throw, if it is recent enough for damage to follow it."""
    disputes: list[Dispute]


def scene(history: History, also: Collection[int] = (), sought: str = "") -> Scene:
    """It has the NPCs whose names hold what is `sought`. Those `also` wanted have their bonuses."""
    roster = {who.id: who for who in state.roster(history).values() if not who.retired}
    now = fights.fight(history)
    npcs = [who.id for who in roster.values() if who.npc and key(sought) in key(who.name)]
    present = {who.id for who in roster.values() if not who.npc or who.id in also}
    present |= {*npcs[-NPCS:], *(now.order if now else ())}
    people = [who for n in sorted(present) for who in state.sheets(history, [n]).values()]
    picked = {*also, *(now.sharing(now.current)[:1] if now else ())}
    durations = Durations(history)
    cast = [
        sheets.whole_sheet(history, who, at_a_glance=who.id not in picked, durations=durations)
        for who in people
    ]
    bands: dict[str, list[int]] = {}
    for who in (who for who in people if who.band):
        bands.setdefault(who.band, []).append(who.id)
    started = any(
        isinstance(entry.event, SessionStarted) for entry in history.backwards(topics.SESSIONS)
    )
    latest = islice(history.backwards(topics.ROLLS), _RECENT_ROLLS)
    calls = {entry.n: entry.event for entry in latest if isinstance(entry.event, Called)}
    saves = [n for n, call in calls.items() if kind_of(call).uses == "save"]
    return Scene(
        session=state.session(history, "last") if started else None,
        party=[who for who in cast if not who.npc],
        npcs=[who for who in cast if who.npc],
        older=len(roster.keys() - present),
        unmet={who.id for who in people if not who.known},
        believed={who.id: told for who in people if (told := _believed(history, who))},
        bands=bands,
        fight=fight(history),
        circumstances=overview.circumstances(history, present),
        unjudged=[
            log.one(history, n) for n, call in calls.items() if _is_unjudged(history, n, call)
        ],
        saves=[log.one(history, n) for n in saves[:1]],
        disputes=_open_disputes(history),
    )


def _believed(history: History, who: Character) -> Believed | None:
    if who.secret:
        return None
    true, told = (fights.health(view, who) for view in (history, history.public()))
    if _on_a_phone(true) == _on_a_phone(told):
        return None
    unseen = (entry.n for entry in history.backwards(topics.health(who.id)) if entry.secret)
    return Believed(told, sorted(islice(unseen, 3)))


def _on_a_phone(health: Health) -> object:
    return (
        health.hp, health.maximum, health.temporary, health.look, health.successes, health.failures
    )  # fmt: skip


def _is_unjudged(history: History, n: int, call: Called) -> bool:
    if not call.own or "dc" not in kind_of(call).takes:
        return False
    roll = state.roll(history, n)
    if not roll.verdict or any(result.degree for result in roll.verdict.results):
        return False
    return roll.call().target is None and not roll.overrulings


def _open_disputes(history: History) -> list[Dispute]:
    found = history.recall(topics.DISPUTES, lambda: overview.disputes(history))
    return [dispute for dispute in found if dispute.status == "open"]
