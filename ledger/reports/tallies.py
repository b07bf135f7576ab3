"""Counting each roller's dice, outcomes and damage. Nothing is put into words, which is slow."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction

from ledger import rules
from ledger.dice.hand import sole_d20
from ledger.events import NOBODY, Called, Face, HealthChanged, RollImported
from ledger.kinds import kind_of
from ledger.projections.characters import characters
from ledger.projections.rolls import Roll, rolls
from ledger.reading import topics
from ledger.reading.consequences import is_doubled
from ledger.reading.history import History, pages
from ledger.reports import imported, log, sums
from ledger.requests import Id

Tally = defaultdict[tuple[str, str | int], float]
"""Counts, such as ("drawn", 17), ("kind", "attack"), ("natural", 20) or ("damage", "taken")."""

_PAGE = 5_000


def tallies(history: History, session: Id | None) -> dict[str, Tally]:
    """By name, in the order in which they first rolled."""
    counting = _Counting(history)
    first, last = log.bounds(history, session)
    for rows in pages(history.rows, first, last, _PAGE):
        live, within = history.followed(rows).live, range(rows[0][0], rows[-1][0] + 1)
        played = rolls(live)
        felt = {it.event.cause for it in live if type(it.event) is HealthChanged}
        for entry in live:
            event = entry.event
            if type(event) is Called and entry.n in within:
                counting.roll(played[entry.n])
                # What a sealed NPC took is secret, so players count what was rolled.
                if event.kind == "damage" and history.view == "player" and entry.n not in felt:
                    counting.unfelt(played[entry.n], is_doubled(event, played.get(event.cause)))
            elif type(event) is RollImported and entry.n in within:
                if event.session or session is None:
                    counting.imported(event)
            # A wound counts with its roll, even if a later correction wrote it.
            elif type(event) is HealthChanged and (event.hit or event.cause or entry.n) in within:
                counting.wound(event, played.get(event.hit or event.cause))
    return dict(counting.found)


class _Counting:
    def __init__(self, history: History) -> None:
        roster = history.read(topics.ROSTER)
        # Someone whose sheet was voided has still rolled.
        ever, now = (characters(it) for it in (roster.entries.values(), roster.live))
        self._names = {who: it.name for who, it in (ever | now).items()} | {NOBODY: "GM"}
        self.found = defaultdict[str, Tally](lambda: Tally(float))

    def _of(self, who: int) -> Tally:
        return self.found[self._names.get(who, "someone")]

    def roll(self, roll: Roll) -> None:
        if roll.verdict is None:
            return
        kind, chances = roll.called.kind, _chances(roll)
        for result in roll.verdict.results:
            origin = sums.origin(result)
            if not (result.faces or origin):
                continue
            tally = self._of(result.character)
            _count(tally, kind, result.faces, result.natural)
            if result.outcome and origin:
                tally["outcome", result.outcome] += 1
                if result.character in chances:
                    tally["odds", result.outcome] += 1
                    tally["odds", "expected"] += float(chances[result.character])

    def unfelt(self, roll: Roll, doubled: bool) -> None:
        for result in roll.verdict.results if roll.verdict else ():
            if result.character:
                amount = max(0, result.total or 0) * (2 if doubled else 1)
                self._of(result.character)["damage", "dealt"] += amount

    def imported(self, event: RollImported) -> None:
        known = event.character and self._names.get(event.character)
        tally, faces = self.found[known or event.speaker or "Someone"], imported.faces(event)
        _count(tally, event.kind, faces, sole_d20(faces))
        if event.kind == "damage":
            tally["damage", "dealt"] += max(0, int(float(event.total or 0)))

    def wound(self, event: HealthChanged, source: Roll | None) -> None:
        if event.change == "damage":
            self._of(event.character)["damage", "taken"] += event.amount
            if source and (dealer := source.called.attempts[0].character):
                self._of(dealer)["damage", "dealt"] += event.amount


def _chances(roll: Roll) -> Mapping[int, Fraction]:
    """An amended or overruled roll had other odds than its terms now say."""
    if roll.called.opposed or kind_of(roll.called).against not in ("target", "majority"):
        return {}
    if len(roll.versions) > 1 or roll.overrulings or not roll.versions[0].open:
        return {}
    return rules.system(roll.called.rules).odds(roll.call())


def _count(tally: Tally, kind: str, faces: Iterable[Face], natural: int | None) -> None:
    tally["kind", kind] += 1
    tally["natural", natural or 0] += 1
    for face in faces:
        if face.sides == 20 and 1 <= face.face <= 20 and face.role != "mistyped":
            tally[face.origin, face.face] += 1
