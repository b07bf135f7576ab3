"""The order of a fight, and whose turn it is."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from ledger import inputs
from ledger.commands import counters
from ledger.commands.characters import active
from ledger.commands.draft import Draft, decide
from ledger.commands.effects import lasting
from ledger.commands.rolling.calls import introduce
from ledger.errors import Doubtful, Refused, Use, uses
from ledger.events import NOBODY, Turned
from ledger.projections.characters import Character
from ledger.projections.rolls import Roll
from ledger.reading import durations, fights, names, owed, state
from ledger.reading.history import History


def under_way(draft: Draft) -> Turned:
    if now := fights.fight(draft.history):
        return now
    raise Refused("No fight is under way.", "Start one with {initiative}.", **uses("initiative"))


def able(history: History, cast: Sequence[int]) -> Iterator[int]:
    """Those who can take a turn."""
    for number in cast:
        for who in state.sheets(history, [number]).values():
            if not who.retired and fights.look(history, who) not in ("dead", "down"):
                yield who.id


def _up_next(history: History, now: Turned) -> int:
    """Whoever's turn it is comes last, and so goes again only if nobody else can."""
    after = now.place_of(now.current) + len(now.sharing(now.current)) if now.current else 0
    return next(able(history, now.order[after:] + now.order[:after]), NOBODY)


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
    return record(draft, then, state.standing_rolls(draft.history, now.rolls), command.note)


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
    then = replace(now, order=moved(now, now.order, [(who, other)]), moves=moves)
    if then.order == now.order:
        raise Refused("They go right after them already.", "See {fight}.", **uses("fight"))
    if who in now.sharing(now.current):
        waiting = now.order[now.place_of(who) + len(now.sharing(who)) :]
        after = next(able(draft.history, waiting), NOBODY)
        then = replace(
            then,
            current=after or next(able(draft.history, then.order), who),
            round=now.round + (not after),
        )
    rolls = state.standing_rolls(draft.history, now.rolls)
    return record(draft, then, rolls, command.note, moving=True)


def _combatant(draft: Draft, now: Turned, typed: str) -> int:
    cast = active(draft, [typed], absent_too=True)
    if not {who.id for who in cast} <= set(now.sharing(cast[0].id)):
        names.only(cast, typed)  # It refuses several who do not share a turn.
    _check_in_order(now, cast[0])
    return cast[0].id


def _check_in_order(now: Turned, who: Character) -> None:
    if who.id not in now.order:
        raise Refused(
            "{name} is not in the order.", "Bring them in with {initiative}.",
            name=who.name, **uses("initiative"),
        )  # fmt: skip


def moved(now: Turned, order: tuple[int, ...], moves: Iterable[tuple[int, int]]) -> tuple[int, ...]:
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
        return record(draft, then, rolls, command.note, appearing=named)
    if set(now.order) <= unseen | named:
        raise Refused("That would leave nobody in the players' order.", "Show someone else first.")
    if (seen := fights.fight(draft.history.public())) and seen.current in named:
        draft.warn("The players saw their turn begin, and see them until another's does.")
    return record(draft, replace(now, hidden=(*now.hidden, *sorted(named))), rolls, command.note)


@decide.register
def end_fight(command: inputs.EndFight, draft: Draft) -> int:
    under_way(draft)
    return end(draft, command.note)


def end(draft: Draft, note: str = "", since: int = 0) -> int:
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
    if durations.beginning(was, now) and not durations.was_put_off(history, now):
        counters.refill(draft, state.sheets(history, now.sharing(now.current)).values(), "turn")


def record(
    draft: Draft, now: Turned, rolls: Sequence[Roll], note: str = "", appearing: Iterable[int] = (),
    moving: bool = False,
) -> int:  # fmt: skip
    """The players' state if it has changed, and then the GM's if that differs from it."""
    hidden = tuple(who for who in now.hidden if who in now.order)
    now = _with_next(draft.history, replace(_bare(now), hidden=hidden))
    was = fights.fight(draft.history.public())
    was = _bare(was) if was and was.rolls[:1] == now.rolls[:1] else None
    shown = _as_players_know_it(draft, now, rolls, was, appearing)
    written, unhidden = [], tuple(sorted(appearing))
    if shown and (shown != was or shown == now):
        seen_to_move = moving and shown.moves[-1:] == now.moves[-1:]
        written.append(draft.add(replace(shown, unhidden=unhidden, moved=seen_to_move), note=note))
    if shown != now:
        whole = replace(now, unhidden=unhidden, moved=moving)
        written.append(draft.add(whole, secret=True, note=note))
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
    rollers = (who for roll in told for who in rolled_for(roll))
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
    bands = {band: tuple(who for who in some if who in known) for band, some in now.bands.items()}
    return Turned(
        rolls,
        tuple(who for who in now.order if who in known),
        now.round,
        bands={band: members for band, members in bands.items() if members},
        moves=tuple(move for move in now.moves if known.issuperset(move)),
    )


def rolled_for(roll: Roll) -> list[int]:
    members = (who for band in roll.called.bands.values() for who in band)
    return [*(attempt.character for attempt in roll.called.attempts), *members]


def _with_next(history: History, now: Turned) -> Turned:
    who = _up_next(history, now)
    return replace(now, then=NOBODY if who in now.sharing(now.current) else who)


def _bare(turn: Turned) -> Turned:
    return replace(turn, at="", cmd=0, by="", note="", unhidden=(), moved=False)
