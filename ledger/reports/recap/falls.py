"""Who of the party fell or died, to what, and what became of them."""

from collections.abc import Callable

from ledger.events import ConditionAdded, HealthChanged
from ledger.reading.vitals import Vital
from ledger.reports.recap.beats import Beat
from ledger.reports.recap.blows import Blows
from ledger.reports.recap.cast import Cast
from ledger.words import when

_MOST_FALLS = 2


def of(
    who: int, cast: Cast, blows: Blows, stretch: range, round_at: Callable[[int], int | None]
) -> tuple[Beat, bool] | None:
    """Their evening at no hit points in one line, and whether they died in it."""
    changes = list(cast.vitals.changes(who, stretch[0], stretch[-1]))
    if not changes:
        return None

    def clause(was: Vital | None, now: Vital) -> str:
        blow, round = blows.behind(who, now), round_at(now.place)
        how = _how(was, now, blow.name(cast) if blow else "")
        return how + when(round, f" in round {round}") + when(now.entry.secret, " (secret)")

    deaths = [now for _, now in changes if now.look == "dead"]
    falls = [(was, now) for was, now in changes if now.is_out and not (was and was.is_out)]
    if changes[-1][1].look == "dead":
        fall = falls[-1] if falls and falls[-1][1].look == "dying" else None
        after = f", after {clause(*fall).replace('fell', 'falling', 1)}" if fall else ""
        return Beat(f"{cast.name(who)} {clause(*changes[-1])}{after}", deaths[-1].entry.n), True
    # Of many falls, only the last is told. A death is never left out.
    told = changes if deaths or len(falls) <= _MOST_FALLS else changes[changes.index(falls[-1]) :]
    clauses = [clause(was, now) for was, now in told]
    if len(told) < len(changes):
        clauses[0] = clauses[0].replace("fell", f"fell {len(falls)} times, the last", 1)
    if changes[-1][1].look == "dying":
        clauses.append("was left dying")
    *first, last = clauses
    text = f"{cast.name(who)} " + when(first, f"{', '.join(first)}, and ") + last
    return Beat(text, (deaths or [told[0][1]])[0].entry.n), bool(deaths)


def _how(was: Vital | None, now: Vital, blow: str) -> str:
    event = now.entry.event
    change = event.change if isinstance(event, HealthChanged) else ""
    remark = when(event.note and not blow, f" (“{' '.join(event.note.split())}”)")
    if now.look == "dead":
        if isinstance(event, ConditionAdded):
            return f"died of {event.words}"
        if change == "failed":
            return "died on a failed death save"
        return "died" + when(blow, f" by {blow}") + remark
    if was and was.look == "dead":
        return f"was brought back to life{remark}"
    if now.look == "stable":
        return "became stable" + remark
    if now.is_out:
        return (
            "was hurt again" if was and was.is_out else "fell" + when(blow, f" to {blow}") + remark
        )
    if change == "revived":
        return "came round on a death save"
    return f"was brought round by {blow}" if blow else f"came round{remark}"
