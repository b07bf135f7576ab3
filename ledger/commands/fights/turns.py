"""The order of a fight, and whose turn it is."""

from collections.abc import Iterable, Iterator, Sequence
from math import inf

from msgspec.structs import replace

from ledger import inputs, topics
from ledger.commands import counters, striking
from ledger.commands.characters import active
from ledger.commands.draft import Draft, decide
from ledger.commands.effects import lasting
from ledger.commands.rolling.calls import introduce
from ledger.errors import Doubtful, Refused, Use, uses
from ledger.events import NOBODY, Called, Ended, Entry, Refilled, Revealed, Turned, Voided, of_kinds
from ledger.projections.characters import Character
from ledger.projections.rolls import Roll
from ledger.reading import durations, fights, names, owed, state
from ledger.reading.history import History
from ledger.reading.linked import Linked
from ledger.rules.judgement import with_totals


def under_way(draft: Draft) -> Turned:
    if now := fights.fight(draft.history):
        return now
    raise Refused("No fight is under way.", "Start one with {initiative}.", **uses("initiative"))


def _able(history: History, cast: Sequence[int]) -> Iterator[int]:
    """Those who can take a turn."""
    for number in cast:
        for who in state.sheets(history, [number]).values():
            if not who.retired and fights.look(history, who) not in ("dead", "down"):
                yield who.id


def _up_next(history: History, now: Turned) -> int:
    """Whoever's turn it is comes last, and so goes again only if nobody else can."""
    after = now.place_of(now.current) + len(now.sharing(now.current)) if now.current else 0
    return next(_able(history, now.order[after:] + now.order[:after]), NOBODY)


@decide.register
def next_turn(command: inputs.NextTurn, draft: Draft) -> int:
    now = under_way(draft)
    if not now.order:
        raise Refused(
            "The order is waiting for dice.", "Use {answer}.", answer=Use("answer", now.rolls[0])
        )
    if not (who := _up_next(draft.history, now)):
        raise Refused("Nobody is left to take a turn.", "Use {end_fight}.", **uses("end_fight"))
    for debt in owed.death_save(draft.history):
        name = state.sheets(draft.history, [debt.character])[debt.character].name
        draft.warn(f"{name}'s turn has passed without its death save.")
        draft.doubts.append(Doubtful("{name} still owes this turn's death save.", name=name))
    wraps = bool(now.current) and now.place_of(who) <= now.place_of(now.current)
    then = replace(now, current=who, round=now.round + wraps)
    return _record(draft, then, state.standing_rolls(draft.history, now.rolls), command.note)


def pass_the_turn(draft: Draft) -> None:
    """At the end of a command that has done something else first."""
    draft.settle(draft)
    next_turn(inputs.NextTurn(), draft)


@decide.register
def move(command: inputs.MoveCombatant, draft: Draft) -> int:
    """If it is their turn, they are putting it off, and it passes on."""
    now = under_way(draft)
    who, other = (_combatant(draft, now, name) for name in (command.name, command.after))
    if who in now.sharing(other):
        raise Refused("Nobody can go after themselves.", "Name someone else.")
    moves = (*now.moves, (who, other))
    then = replace(now, order=_moved(now, now.order, [(who, other)]), moves=moves)
    if then.order == now.order:
        raise Refused("They go right after them already.", "See {fight}.", **uses("fight"))
    if who in now.sharing(now.current):
        waiting = now.order[now.place_of(who) + len(now.sharing(who)) :]
        after = next(_able(draft.history, waiting), NOBODY)
        then = replace(
            then,
            current=after or next(_able(draft.history, then.order), who),
            round=now.round + (not after),
        )
    return _record(draft, then, state.standing_rolls(draft.history, now.rolls), command.note)


def _combatant(draft: Draft, now: Turned, typed: str) -> int:
    cast = active(draft, [typed], absent_too=True)
    if not {who.id for who in cast} <= set(now.sharing(cast[0].id)):
        names.only(cast, typed)
    _check_in_order(now, cast[0])
    return cast[0].id


def _check_in_order(now: Turned, who: Character) -> None:
    if who.id not in now.order:
        raise Refused(
            "{name} is not in the order.", "Bring them in with {initiative}.",
            name=who.name, **uses("initiative"),
        )  # fmt: skip


def _moved(
    now: Turned, order: tuple[int, ...], moves: Iterable[tuple[int, int]]
) -> tuple[int, ...]:
    for who, other in moves:
        if who in order and other in order and who not in now.sharing(other):
            rest = [each for each in order if each not in now.sharing(who)]
            place = max(map(rest.index, now.sharing(other))) + 1
            order = (*rest[:place], *now.sharing(who), *rest[place:])
    return order


@decide.register
def hide(command: inputs.HideCombatant, draft: Draft) -> int:
    now, cast = under_way(draft), active(draft, [command.name])
    rolls, unseen = state.standing_rolls(draft.history, now.rolls), fights.hidden(draft.history)
    if rolls[0].secret:
        raise Refused(
            "The whole fight is secret.", "To show it, use {reveal}.",
            reveal=Use("reveal", rolls[0].n),
        )  # fmt: skip
    for who in cast:
        _check_in_order(now, who)
        if (who.id in unseen) == command.hidden:
            already = "hidden" if command.hidden else "in the players' order"
            raise Refused("{name} is {already} already.", name=who.name, already=already)
    named = {who.id for who in cast}
    if not command.hidden:
        introduce(draft, cast)
        then = replace(now, hidden=tuple(who for who in now.hidden if who not in named))
        return _record(draft, then, rolls, command.note, appearing=named)
    if set(now.order) <= unseen | named:
        raise Refused("That would leave nobody in the players' order.", "Show someone else first.")
    if (seen := fights.fight(draft.history.public())) and seen.current in named:
        draft.warn("The players saw their turn begin, and see them until another's does.")
    return _record(draft, replace(now, hidden=(*now.hidden, *sorted(named))), rolls, command.note)


@decide.register
def end_fight(command: inputs.EndFight, draft: Draft) -> int:
    under_way(draft)
    return _end(draft, command.note)


def _end(draft: Draft, note: str = "", since: int = 0) -> int:
    """A fight that never was ends only what began `since`."""
    history = draft.history
    n = draft.add(Turned((), over=True), secret=not fights.fight(history.public()), note=note)
    lasting.end_all(draft, lambda at, effect: at > since and durations.goes_by_turns(effect))
    counters.refill(draft, state.sheets(history, under_way(draft).order).values(), "turn")
    return n


def _begin_turn(draft: Draft, now: Turned) -> None:
    """End what has run out, and refill what those whose turn it is have each turn."""
    history = draft.history
    was = fights.fight(history) or Turned((), over=True)
    clock = durations.Clock.of(history, durations.timed(history)).after(draft.next, now)
    lasting.end_all(draft, clock.has_run_out)
    if durations.beginning(was, now):
        counters.refill(draft, state.sheets(history, now.sharing(now.current)).values(), "turn")


def _record(
    draft: Draft, now: Turned, rolls: Sequence[Roll], note: str = "", appearing: Iterable[int] = ()
) -> int:
    """The players' state if it has changed, and then the GM's if that differs from it."""
    hidden = tuple(who for who in now.hidden if who in now.order)
    now = _with_next(draft.history, replace(_bare(now), hidden=hidden))
    was = fights.fight(draft.history.public())
    was = _bare(was) if was and was.rolls[:1] == now.rolls[:1] else None
    shown = _as_players_know_it(draft, now, rolls, was, appearing)
    written, unhidden = [], tuple(sorted(appearing))
    if shown and (shown != was or shown == now):
        written.append(draft.add(replace(shown, unhidden=unhidden), note=note))
    if shown != now:
        written.append(draft.add(replace(now, unhidden=unhidden), secret=True, note=note))
    _begin_turn(draft, now)
    return written[-1]


def _as_players_know_it(
    draft: Draft, now: Turned, rolls: Sequence[Roll], was: Turned | None, appearing: Iterable[int]
) -> Turned | None:
    """They see whoever rolled openly or has been shown, and is not hidden.

    While it is the turn of anyone else, the last turn that they saw goes on, or else none.
    """
    if rolls[0].secret:
        return None
    told = [roll for roll in rolls if not roll.secret]
    rollers = (who for roll in told for who in _rolled_for(roll))
    known = {*rollers, *appearing, *(was.order if was else ())} - set(now.hidden)
    numbers = tuple(roll.n for roll in told)
    current = next(
        (who for who in (now.current, *now.sharing(now.current)) if who in known), NOBODY
    )
    if now.current and not current and was and was.current in now.order:
        shown = _among(now, known | {was.current}, numbers)
        then = was.then if was.then in shown.order else NOBODY
        return replace(shown, round=was.round, current=was.current, then=then)
    return _with_next(draft.history.public(), replace(_among(now, known, numbers), current=current))


def _among(now: Turned, known: set[int], rolls: tuple[int, ...]) -> Turned:
    bands = {band: tuple(filter(known.__contains__, some)) for band, some in now.bands.items()}
    return Turned(
        rolls,
        tuple(who for who in now.order if who in known),
        now.round,
        bands={band: members for band, members in bands.items() if members},
        moves=tuple(move for move in now.moves if known.issuperset(move)),
    )


def _rolled_for(roll: Roll) -> list[int]:
    members = (who for band in roll.called.bands.values() for who in band)
    return [*(attempt.character for attempt in roll.called.attempts), *members]


def _with_next(history: History, now: Turned) -> Turned:
    who = _up_next(history, now)
    return replace(now, then=NOBODY if who in now.sharing(now.current) else who)


def _bare(turn: Turned) -> Turned:
    return replace(turn, at="", cmd=0, by="", note="", unhidden=())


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
            _end(draft)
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
        _end(draft, since=now.rolls[0])
        return
    was, now = now, _with_bands(now, rolls)
    if _has_just_rolled_again(draft, rolls):
        now = replace(now, current=NOBODY, moves=())
    order, current = _moved(now, _order(rolls, now), now.moves), now.current
    first = (*now.order[:1], next(_able(draft.history, now.order), NOBODY))
    if now.rolls[0] in touched and now.round == 1 and current in first:
        current = NOBODY  # No turn has passed, so the new order says who begins.
    if current not in order:
        # If whoever's turn it was has left, it passes to the next who has not.
        later = now.order[now.order.index(current) :] if current else ()
        waiting = [who for who in (*later, *order) if who in order]
        current = next(_able(draft.history, waiting), next(iter(waiting), NOBODY))
    then = replace(now, order=order, current=current)
    if changed or then != was:
        _record(draft, then, rolls)


def _has_just_rolled_again(draft: Draft, rolls: Sequence[Roll]) -> bool:
    """Then the new order says who goes."""
    first = (roll.versions[0].resolution for roll in rolls if roll.called.fight == "again")
    return any(each and each.order and each.cmd == draft.cmd for each in first)


def _with_bands(now: Turned, rolls: Sequence[Roll]) -> Turned:
    """Each is in the band that they last rolled with. Reinforcements are a band of their own."""
    bands: dict[str, tuple[int, ...]] = {}
    for roll in (roll for roll in rolls if roll.verdict and roll.verdict.order):
        rolled = _rolled_for(roll)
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
    for _, turn in fights.turns_backwards(history):
        if not turn.over and turn.rolls[0] in counting:
            striking.follow(draft, since, f"#{turn.rolls[0]} counts again")
            return
        command = list(history.command(turn.cmd))
        if turn.over and not of_kinds(command, Voided):
            return  # The GM ended it.
        if not turn.over and state.standing_rolls(history, turn.rolls[:1]):
            return
        first = of_kinds(command, Turned)[0].n
        numbers = {entry.n for entry in command if entry.n >= first}
        live = (entry for entry in history.about(numbers).live if entry.n in numbers)
        since += of_kinds(live, Turned, Ended, Refilled)


def _order(rolls: Sequence[Roll], now: Turned) -> tuple[int, ...]:
    """Highest first. Whoever joins goes after those whom they tie with."""
    totals: dict[int, float] = {}
    for verdict in filter(None, map(with_totals, rolls if rolls[0].status != "waiting" else ())):
        rolled = {result.character: result.total for result in verdict.results}
        for first in verdict.order:
            for who in now.sharing(first):
                totals.pop(who, None)
                totals[who] = _or_last(rolled[first])
    return tuple(sorted(totals, key=lambda who: -totals[who]))


def _or_last(total: int | None) -> float:
    return -inf if total is None else total
