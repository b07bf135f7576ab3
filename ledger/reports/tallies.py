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
from ledger.reading.state import standing_rolls
from ledger.reports import imported, log, sums
from ledger.requests import Id
from ledger.rules import judgement

Tally = defaultdict[tuple[str, str | int], float]
"""Counts, such as ("drawn", 17), ("kind", "attack"), ("natural", 20) or ("damage", "taken").

The other dice of a book of formulas are such as ("d6", 4), and its degrees ("degree", "fumble").
"""

_PAGE = 5_000
_MOST_SIDES = 1_000


def tallies(history: History, session: Id | None) -> dict[str, Tally]:
    """By name, in the order in which they first rolled."""
    counting = _Counting()
    first, last = log.bounds(history, session)
    for rows in pages(history.rows, first, last, _PAGE):
        seen, within = history.followed(rows), range(rows[0].n, rows[-1].n + 1)
        live, events = seen.live, (entry.event for entry in seen.entries.values())
        played = rolls(live)
        wounds = {(each.cause, each.character) for each in events if type(each) is HealthChanged}
        for entry in live:
            event = entry.event
            if type(event) is Called and entry.n in within:
                counting.roll(played[entry.n])
                # What a sealed NPC took is secret, so players count what was rolled.
                for who in event.victims if history.view == "player" else ():
                    if (entry.n, who) not in wounds:
                        counting.as_rolled(played[entry.n], _share(history, played, entry.n, who))
            elif type(event) is RollImported and entry.n in within:
                if event.session or session is None:
                    counting.imported(event)
            # A wound counts with its roll, even if a later correction wrote it.
            elif type(event) is HealthChanged and (event.hit or event.cause or entry.n) in within:
                counting.wound(event, played.get(event.hit or event.cause))
    return _named(history, counting.found)


def _share(history: History, played: Mapping[int, Roll], n: int, victim: int) -> float:
    """Of a roll of damage, by what the players saw of its attack or its save."""
    call = played[n].called
    for save in standing_rolls(history, {call.half_for} - {0}):
        if save.outcome(victim) == "success":
            return 0 if call.spares else 0.5
    return 2 if is_doubled(history, played[n], played.get(call.cause)) else 1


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
            if result.degree:
                tally["degree", result.degree] += 1
            if result.outcome and origin:
                tally["outcome", result.outcome] += 1
                if result.character in chances:
                    tally["odds", result.outcome] += 1
                    tally["odds", "expected"] += float(chances[result.character])

    def as_rolled(self, roll: Roll, share: float) -> None:
        if kind_of(roll.called).moves != "damage":
            return
        for result in roll.verdict.results if roll.verdict else ():
            if result.character:
                amount = int(max(0, result.total or 0) * share)
                self.found[result.character]["damage", "dealt"] += amount

    def imported(self, event: RollImported) -> None:
        tally = self.found[event.character or event.speaker or "Someone"]
        faces = imported.faces(event)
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
        if face.role == "mistyped" or not 1 <= face.face <= face.sides:
            continue
        if face.sides == 20:
            tally[face.origin, face.face] += 1
        elif face.pool and face.sides <= _MOST_SIDES:
            tally[f"d{face.sides}", face.face] += 1
