"""The order of a fight, and whose turn it is."""

from collections.abc import Sequence
from math import inf

from msgspec.structs import replace

from ledger import inputs
from ledger.commands.draft import Draft, decide
from ledger.errors import Refused
from ledger.events import NOBODY, Revealed, Turned
from ledger.projections.rolls import Roll, rolls
from ledger.reading import fights, state
from ledger.rules.judgement import with_totals


def under_way(draft: Draft) -> Turned:
    if now := fights.fight(draft.history):
        return now
    raise Refused("No fight is under way. Start one with `initiative`.")


@decide.register
def next_turn(command: inputs.NextTurn, draft: Draft) -> int:
    now = under_way(draft)
    if not now.order:
        raise Refused(f"The order is waiting for dice. Use `answer {now.rolls[0]}`.")
    sheets, start = state.sheets(draft.history, now.order), now.order.index(now.current)
    for place in range(start + 1, start + 1 + len(now.order)):
        who = sheets.get(now.order[place % len(now.order)])
        if (
            who
            and not who.retired
            and fights.health(draft.history, who).word not in ("dead", "down")
        ):
            then = replace(now, current=who.id, round=now.round + place // len(now.order))
            break
    else:
        raise Refused("Nobody is left to take a turn. Use `turn end`.")
    n = record(draft, then, command.note)
    for countdown in fights.countdowns(draft.history):
        if countdown.over(then):
            draft.end(countdown.n, getattr(countdown.effect, "character", NOBODY))
    return n


@decide.register
def end_fight(command: inputs.EndFight, draft: Draft) -> int:
    under_way(draft)
    return _end(draft, command.note)


def _end(draft: Draft, note: str = "") -> int:
    n = draft.add(Turned((), over=True), secret=not fights.fight(draft.history.public()), note=note)
    for at, effect in fights.timed(draft.history).items():
        if effect.rounds:
            draft.end(at, getattr(effect, "character", NOBODY))
    return n


def record(draft: Draft, now: Turned, note: str = "", read: Sequence[Roll] = ()) -> int:
    """The players' state if it has changed, and then the GM's if that differs from it."""
    read = read or list(rolls(draft.history.about(now.rolls).live).values())
    told = [roll for roll in read if not roll.secret] if not read[0].secret else []
    known = {it.character for roll in told for it in roll.called.attempts}
    order, was = (
        tuple(who for who in now.order if who in known),
        fights.fight(draft.history.public()),
    )
    shown = replace(_bare(now), rolls=tuple(roll.n for roll in told), order=order)
    if now.current and now.current not in known:
        # For the players, the last turn that they saw goes on.
        earlier = (
            was
            if was and was.current in order
            else replace(shown, current=next(iter(order), NOBODY))
        )
        shown = replace(shown, round=earlier.round, current=earlier.current)
    written = []
    if told and (was is None or shown != _bare(was) or shown == _bare(now)):
        written.append(draft.add(shown, note=note))
    if shown != _bare(now):
        written.append(draft.add(now, secret=True, note=note))
    return written[-1]


def _bare(state: Turned) -> Turned:
    return replace(state, at="", cmd=0, by="", note="")


def reorder(draft: Draft, touched: Sequence[int], new: Roll | None) -> None:
    """Bring the order into line with the rolls for initiative."""
    now = fights.fight(draft.history)
    if new and new.called.fight == "start":
        if now:
            _end(draft)
            draft.warnings.append("The last fight was still under way, and has been ended.")
        now = Turned((new.n,))
    elif now and new:
        now = replace(now, rolls=(*now.rolls, new.n))
    elif not now or set(now.rolls).isdisjoint(touched):
        return
    counting = rolls(draft.history.about(now.rolls).live)
    if now.rolls[0] not in counting:
        _end(draft)
        return
    read = [counting[n] for n in now.rolls if n in counting]
    order = _order(read)
    unbegun = (
        now.rolls[0] in touched and now.round == 1 and now.current == next(iter(now.order), NOBODY)
    )
    # If whoever's turn it was has left, it passes to the next who has not.
    later = now.order[now.order.index(now.current) :] if now.order and not unbegun else ()
    current = next((who for who in (*later, *order) if who in order), NOBODY)
    then = replace(now, order=order, current=current)
    revealed = any(isinstance(it.event, Revealed) for it in draft.entries)
    if new or then != now or revealed:
        record(draft, then, read=read)


def _order(read: Sequence[Roll]) -> tuple[int, ...]:
    """Highest first. Whoever joins goes after those whom they tie with."""
    totals: dict[int, float] = {}
    for verdict in filter(None, map(with_totals, read if read[0].status != "waiting" else ())):
        rolled = {it.character: it.total for it in verdict.results}
        totals |= {who: -inf if rolled[who] is None else rolled[who] or 0 for who in verdict.order}
    return tuple(sorted(totals, key=lambda who: -totals[who]))
