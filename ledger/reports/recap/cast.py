"""Those whom a recap tells of: their names, their sides and their health."""

from collections.abc import Iterable

from ledger.events import NOBODY, Look, SideTaken
from ledger.projections.characters import THE_GM, Character
from ledger.reading import state
from ledger.reading.history import History
from ledger.reading.vitals import Vitals
from ledger.reports.recap import beats
from ledger.words import listed


def name_of_group(members: list[Character]) -> str:
    return f"{members[0].band} ×{len(members)}" if members[1:] else members[0].name


class Cast:
    """One serves for any number of evenings, and reads each character once."""

    def __init__(self, history: History) -> None:
        self.history, self.vitals = history, Vitals(history)
        self._sides: dict[int, list[tuple[int, bool]]] = {}

    def get(self, who: int) -> Character | None:
        """None for someone who has been voided."""
        return state.sheets(self.history, [who]).get(who) if who != NOBODY else None

    def name(self, who: int) -> str:
        found = self.get(who)
        if found is None:
            return THE_GM.name if who == NOBODY else "someone"
        return beats.character(who, found.name)

    def is_played(self, who: int) -> bool:
        return bool((found := self.get(who)) and not found.npc)

    def is_foe(self, who: int, n: int) -> bool:
        """At that entry. A foe who was won over later is still one in the old fights."""
        if (found := self.get(who)) is None or not found.npc:
            return found is None
        if who not in self._sides:
            changes = self.history.about([who]).live
            self._sides[who] = [
                (each.n, each.event.ally) for each in changes if isinstance(each.event, SideTaken)
            ]
        # Whoever next becomes an ally was a foe until then, and the other way round.
        return next((becomes_ally for at, becomes_ally in self._sides[who] if at > n), found.foe)

    def look(self, who: int, n: int) -> Look | None:
        now = self.vitals.at(who, n)
        return now and now.look

    def is_gone(self, who: int, n: int) -> bool:
        """Dead, or an NPC who is down."""
        return self.look(who, n) in ("dead", "down")

    def groups(self, cast: Iterable[int]) -> list[list[Character]]:
        """Those of one band together."""
        found: dict[str | int, list[Character]] = {}
        for who in filter(None, map(self.get, dict.fromkeys(cast))):
            found.setdefault(who.band or who.id, []).append(who)
        return list(found.values())

    def group(self, members: list[Character]) -> str:
        if len(members) == 1:
            return self.name(members[0].id)
        return beats.band((who.id for who in members), name_of_group(members))

    def crowd(self, cast: Iterable[int]) -> str:
        return listed(map(self.group, self.groups(cast)))
