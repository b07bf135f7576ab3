"""Counting each roller's dice, outcomes and damage. Nothing is put into words, which is slow."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction

from ledger.dice.hand import sole_d20
from ledger.events import NOBODY, Called, Face, HealthChanged, RollImported
from ledger.kinds import kind_of
from ledger.projections.characters import characters
from ledger.projections.rolls import Roll, rolls
from ledger.reading.consequences import is_doubled
from ledger.reading.history import History, pages
from ledger.reports import imported, log, sums
from ledger.requests import Id
from ledger.rules import judgement

Tally = defaultdict[tuple[str, str | int], float]
"""Counts, such as ("drawn", 17), ("kind", "attack"), ("natural", 20) or ("damage", "taken")."""

_PAGE = 5_000


def tallies(history: History, session: Id | None) -> dict[str, Tally]:
    """By name, in the order in which they first rolled."""
    counting = _Counting()
    first, last = log.bounds(history, session)
    for rows in pages(history.rows, first, last, _PAGE):
        live, within = history.followed(rows).live, range(rows[0].n, rows[-1].n + 1)
        played = rolls(live)
        wounding = {entry.event.cause for entry in live if type(entry.event) is HealthChanged}
        for entry in live:
            event = entry.event
            if type(event) is Called and entry.n in within:
                counting.roll(played[entry.n])
                # What a sealed NPC took is secret, so players count what was rolled.
                if history.view == "player" and event.victims and entry.n not in wounding:
                    roll = played[entry.n]
                    counting.as_rolled(roll, is_doubled(history, roll, played.get(event.cause)))
            elif type(event) is RollImported and entry.n in within:
                if event.session or session is None:
                    counting.imported(event)
            # A wound counts with its roll, even if a later correction wrote it.
            elif type(event) is HealthChanged and (event.hit or event.cause or entry.n) in within:
                counting.wound(event, played.get(event.hit or event.cause))
    return _named(history, counting.found)


def _named(history: History, found: Mapping[int | str, Tally]) -> dict[str, Tally]:
    cast = history.about([who for who in found if isinstance(who, int)])
    # Someone whose sheet was voided has still rolled.
    sheets = characters(cast.entries.values()) | characters(cast.live)
    names = {who: character.name for who, character in sheets.items()} | {NOBODY: "GM"}
    named = defaultdict[str, Tally](lambda: Tally(float))
    for who, tally in found.items():
        if history.view == "player" and isinstance(who, int) and who in sheets:
            tally["damage", "secret"] = sheets[who].secret
        add(named[who if isinstance(who, str) else names.get(who, "someone")], tally)
    return named


def add(total: Tally, more: Tally) -> None:
    for what, count in more.items():
        total[what] += count


class _Counting:
    def __init__(self) -> None:
        self.found = defaultdict[int | str, Tally](lambda: Tally(float))
        """By character, or by the name of an imported speaker who has no sheet."""

    def roll(self, roll: Roll) -> None:
        if roll.verdict is None:
            return
        kind, chances = roll.called.kind, _chances(roll)
        for result in roll.verdict.results:
            origin = sums.origin(result)
            if not (result.faces or origin):
                continue
            tally = self.found[result.character]
            _count(tally, kind, result.faces, result.natural)
            if result.outcome and origin:
                tally["outcome", result.outcome] += 1
                if result.character in chances:
                    tally["odds", result.outcome] += 1
                    tally["odds", "expected"] += float(chances[result.character])

    def as_rolled(self, roll: Roll, doubled: bool) -> None:
        if kind_of(roll.called).moves != "damage":
            return
        for result in roll.verdict.results if roll.verdict else ():
            if result.character:
                amount = max(0, result.total or 0) * (2 if doubled else 1)
                self.found[result.character]["damage", "dealt"] += amount

    def imported(self, event: RollImported) -> None:
        tally, faces = (
            self.found[event.character or event.speaker or "Someone"],
            imported.faces(event),
        )
        _count(tally, event.kind, faces, sole_d20(faces))
        if event.kind == "damage":
            tally["damage", "dealt"] += max(0, int(float(event.total or 0)))

    def wound(self, event: HealthChanged, source: Roll | None) -> None:
        if event.change == "damage":
            self.found[event.character]["damage", "taken"] += event.amount
            if source and (dealer := source.called.attempts[0].character):
                self.found[dealer]["damage", "dealt"] += event.amount


def _chances(roll: Roll) -> Mapping[int, Fraction]:
    """An amended or overruled roll had other odds than its terms now say."""
    if roll.called.opposed or kind_of(roll.called).against not in ("target", "majority"):
        return {}
    if len(roll.versions) > 1 or roll.overrulings or not roll.versions[0].open:
        return {}
    return judgement.chances(roll.call())


def _count(tally: Tally, kind: str, faces: Iterable[Face], natural: int | None) -> None:
    tally["kind", kind] += 1
    tally["natural", natural or 0] += 1
    for face in faces:
        if face.sides == 20 and 1 <= face.face <= 20 and face.role != "mistyped":
            tally[face.origin, face.face] += 1
