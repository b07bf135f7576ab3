"""Keeping the order in line with the rolls for initiative, however they are corrected."""

from collections.abc import Sequence

from msgspec.structs import replace

from ledger import topics
from ledger.commands import striking
from ledger.commands.draft import Draft
from ledger.commands.fights import turns
from ledger.errors import Refused, uses
from ledger.events import NOBODY, Called, Ended, Entry, Refilled, Revealed, Turned, Voided, of_kinds
from ledger.projections.rolls import Roll
from ledger.reading import fights, state
from ledger.reading.linked import Linked
from ledger.rules.judgement import with_totals
from ledger.rules.together import rank_of


def reconcile(draft: Draft, linked: Linked) -> None:
    """Bring the order into line with the rolls for initiative."""
    entries = linked.seen.entries.values()
    touched = {
        entry.n for entry in entries if isinstance(entry.event, Called) and entry.event.fight
    }
    if not touched:
        return
    now = fights.fight(draft.history)
    new = tuple(sorted(n for n in touched if n >= draft.cmd))
    if new and linked.rolls[new[0]].called.fight == "start":
        if now:
            turns.end(draft)
            draft.warn(
                "The last fight was still under way, and has been ended.",
                "To bring them into it instead, `undo`, and have them join.",
            )
        _reorder(draft, Turned(new), touched, changed=True)
    elif now and new:
        _reorder(draft, replace(now, rolls=(*now.rolls, *new)), touched, changed=True)
    elif now and not touched.isdisjoint(now.rolls):
        revealed = any(isinstance(entry.event, Revealed) for entry in draft.entries)
        _reorder(draft, now, touched, changed=revealed)
    elif not now and (counting := touched & linked.rolls.keys()):
        _resume(draft, counting)


def check_has_its_initiative(draft: Draft) -> None:
    """A turn that is brought back must not bring back a fight that never was."""
    if not draft.corrects or topics.FIGHT not in draft.touched:
        return
    now = fights.fight(draft.history)
    if now and not state.standing_rolls(draft.history, now.rolls[:1]):
        raise Refused(
            "That would bring back a fight whose initiative, #{n}, is voided.",
            "Bring that back first, or use {initiative}.", n=now.rolls[0], **uses("initiative"),
        )  # fmt: skip


def _reorder(draft: Draft, now: Turned, touched: set[int], changed: bool) -> None:
    rolls = state.standing_rolls(draft.history, now.rolls)
    if not rolls or rolls[0].n != now.rolls[0]:
        turns.end(draft, since=now.rolls[0])
        return
    was, now = now, _with_bands(now, rolls)
    if _has_just_rolled_again(draft, rolls):
        now = replace(now, current=NOBODY, moves=())
    order, current = turns.moved(now, _order(rolls, now), now.moves), now.current
    first_able = next(turns.able(draft.history, now.order), NOBODY)
    has_just_begun = now.round == 1 and current in (*now.order[:1], first_able)
    if now.rolls[0] in touched and has_just_begun:
        current = NOBODY  # No turn has passed, so the new order says who begins.
    if current not in order:
        # If whoever's turn it was has left, it passes to the next who has not.
        later = now.order[now.order.index(current) :] if current else ()
        waiting = [who for who in (*later, *order) if who in order]
        current = next(turns.able(draft.history, waiting), next(iter(waiting), NOBODY))
    then = replace(now, order=order, current=current)
    if changed or then != was:
        turns.record(draft, then, rolls)


def _has_just_rolled_again(draft: Draft, rolls: Sequence[Roll]) -> bool:
    """Then the new order says who goes."""
    first = (roll.versions[0].resolution for roll in rolls if roll.called.fight == "again")
    return any(each and each.order and each.cmd == draft.cmd for each in first)


def _with_bands(now: Turned, rolls: Sequence[Roll]) -> Turned:
    """Each is in the band that they last rolled with. Reinforcements are a band of their own."""
    bands: dict[str, tuple[int, ...]] = {}
    for roll in (roll for roll in rolls if roll.verdict and roll.verdict.order):
        rolled = turns.rolled_for(roll)
        bands = {
            band: tuple(who for who in some if who not in rolled) for band, some in bands.items()
        }
        for band, members in roll.called.bands.items():
            while bands.get(band):
                band = f"more {band}"
            bands[band] = members
    return replace(now, bands={band: members for band, members in bands.items() if members})


def _resume(draft: Draft, counting: set[int]) -> None:
    """A fight that ended only because its initiative was voided comes back with it."""
    history = draft.history
    since: list[Entry] = []
    gave_way = False  # To a new fight.
    for _, turn in fights.turns_backwards(history):
        if not turn.over and turn.rolls[0] in counting:
            striking.follow(draft, [] if gave_way else since, f"#{turn.rolls[0]} counts again")
            return
        command = list(history.command(turn.cmd))
        if turn.over and not of_kinds(command, Voided):
            return  # The GM ended it.
        if not turn.over and state.standing_rolls(history, turn.rolls[:1]):
            return
        first, gave_way = of_kinds(command, Turned)[0].n, not turn.over
        numbers = {entry.n for entry in command if entry.n >= first}
        live = (entry for entry in history.about(numbers).live if entry.n in numbers)
        since += of_kinds(live, Turned, Ended, Refilled)


def _order(rolls: Sequence[Roll], now: Turned) -> tuple[int, ...]:
    """Highest first. Whoever joins goes after those whom they tie with."""
    if rolls[0].status == "waiting":
        return ()
    ranks: dict[int, float] = {}
    for verdict in filter(None, map(with_totals, rolls)):
        rolled = {result.character: rank_of(result) for result in verdict.results}
        for first in verdict.order:
            for who in now.sharing(first):
                ranks.pop(who, None)  # A later roll puts them last among their equals.
                ranks[who] = rolled[first]
    return tuple(sorted(ranks, key=lambda who: -ranks[who]))
