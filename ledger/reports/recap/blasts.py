"""Damage that was no hit, such as a fireball's."""

from statistics import median

from ledger.reports.recap.blows import Blow, Blows
from ledger.reports.recap.cast import Cast
from ledger.words import counted, when

_MOST = 4
_MOST_CASTINGS = 3

Blasts = dict[tuple[int, str], list[Blow]]
"""By whose it is and what it is called."""


def greatest(damage: list[Blow]) -> Blasts:
    """Those that struck several, or did more than the usual hit. Without a name, than any."""
    hits = [blow.size for blow in damage if blow.is_hit] or [0]
    usual, most = median(hits), max(hits)
    found: Blasts = {}
    for blow in (blow for blow in damage if not blow.is_hit):
        found.setdefault((blow.by, blow.what), []).append(blow)

    def is_great(blow: Blow) -> bool:
        return len(blow.victims) > 1 or blow.size > (usual if blow.what else most)

    great = [which for which, blows in found.items() if any(map(is_great, blows))]
    kept = sorted(great, key=lambda which: sum(blow.size for blow in found[which]))[-_MOST:]
    return {which: found[which] for which in great if which in kept}


def line(cast: Cast, blows: Blows, castings: list[Blow], upto: int) -> str:
    who, what = castings[0].by, castings[0].what
    biggest = sorted(castings, key=lambda blow: -blow.size)[:_MOST_CASTINGS]
    told = "; then ".join(_casting(cast, blows, blow, upto) for blow in castings if blow in biggest)
    untold = len(castings) - len(biggest)
    rest = when(untold, f"; and {counted(untold, 'other roll')}")
    name = "'s ".join(filter(None, [when(who, cast.name(who)), what]))
    return when(name, f"{name}: ") + told + rest


def _casting(cast: Cast, blows: Blows, blow: Blow, upto: int) -> str:
    felled = cast.crowd(
        who
        for who in blow.victims
        for change in cast.vitals.changes(who, blow.n, upto)
        if change.is_a_fall and blows.behind(who, change.now) is blow
    )
    dealt_otherwise = blow.total is not None and blow.dealt not in (None, blow.total)
    details = [
        when(blow.saved, f"{blow.saved} saved"),
        when(dealt_otherwise, f"{blow.dealt} dealt"),
        when(felled, f"{felled} fell"),
        when(blow.secret, "secret"),
    ]
    amount = f"{blow.total} damage at"
    if blow.total is None:
        amount = f"{blow.dealt} damage{when(blow.victims[1:], ' in all')} to"
    said = ", ".join(filter(None, details))
    return f"{amount} {cast.crowd(blow.victims)}" + when(said, f" ({said})")
