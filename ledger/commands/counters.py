"""Spending, gaining and handing over whatever is counted."""

from collections.abc import Collection, Iterable, Sequence

from ledger import inputs, topics
from ledger.commands.characters import active, one_active
from ledger.commands.draft import Draft, decide
from ledger.commands.rolling.calls import introduce
from ledger.commands.traits import MAX_COUNT, MAX_COUNTERS, short_name
from ledger.errors import Advice, Field, Refused, Use, uses
from ledger.events import PERIODS, CharacterAdded, Counted, Period, Refilled, SheetChanged, of_kinds
from ledger.projections.characters import Character
from ledger.projections.counters import Purse
from ledger.reading import holdings, state
from ledger.reading.history import History
from ledger.words import key, listed, pick_word, starting, when, within


@decide.register
def spend(command: inputs.Spend, draft: Draft) -> int:
    for who in active(draft, command.names):
        thing, count = _held(draft, who, command.thing, command.count)
        pay(draft, who, Counted(thing, count, who.id), command.secret, command.note)
    return draft.cmd


def pay(draft: Draft, who: Character, event: Counted, secret: bool, note: str = "") -> int:
    """What the players do not know them to have is spent in secret."""
    _check_enough(draft, who, event)
    if not (secret or who.secret) and _left(draft, draft.history.public(), who, event) < 0:
        draft.warn(f"The players do not know that {who.name} has that, so this is secret.")
        secret = True
    return draft.add(event, secret=secret or (who.secret and not event.taker), note=note)


def _left(draft: Draft, history: History, who: Character, event: Counted) -> int:
    """After it, and after what this command has spent already."""
    spending = [entry.event for entry in draft.pending if isinstance(entry.event, Counted)]
    spent = (
        each.count
        for each in (*spending, event)
        if (each.giver, each.thing) == (who.id, event.thing)
    )
    return state.purse(history, who.id).get(event.thing).count - sum(spent)


def _check_enough(draft: Draft, who: Character, event: Counted) -> None:
    views = (draft.history, draft.history.public()) if draft.seat else (draft.history,)
    left = min(_left(draft, view, who, event) for view in views)
    if left >= 0:
        return
    has, counter = left + event.count, _purse_as_known(draft, who).get(event.thing)
    reason = "{name} has no {thing} left."
    if has:
        reason = "{name} has only {has} of {thing}, and this takes {count}."
    raise Refused(
        reason + when(counter.per, " It comes back each {period}."),
        when(counter.most, "If it has recharged or been regained, give it back with {gain}."),
        name=who.name, thing=event.thing, has=f"{has:,}", count=f"{event.count:,}",
        period=PERIODS.get(counter.per), gain=Use("gain", who.name) if counter.most else None,
    )  # fmt: skip


def _purse_as_known(draft: Draft, who: Character) -> Purse:
    """A player must not find a secret by guessing."""
    return state.purse(draft.history.public() if draft.seat else draft.history, who.id)


def counters_of(draft: Draft, who: Character) -> list[str]:
    return [counter.name for counter in _purse_as_known(draft, who).held]


def _held(draft: Draft, who: Character, typed: str, count: int | None) -> tuple[str, int]:
    """Which of their counters is meant, and how many of it. It may be one that has run out."""
    held = counters_of(draft, who)
    ever_held = [counter.name for counter in _purse_as_known(draft, who).counters.values()]
    typed, count = _numbered(typed, count, held)
    if not starting(typed, held) and starting(typed, ever_held):
        held = ever_held
    advice = Advice("See {holdings}.", holdings=Use("holdings", who.name))
    return pick_word(typed, held, f"counter of {who.name}'s called", advice), count


def _numbered(typed: str, count: int | None, known: Collection[str]) -> tuple[str, int]:
    """The 3 of "slot 3" is part of its name, even if it was typed as a word by itself."""
    if (
        count is not None
        and key(f"{typed} {count}") in map(key, known)
        and key(typed) not in map(key, known)
    ):
        return f"{typed} {count}", 1
    count = 1 if count is None else within(count, 1, MAX_COUNT, Field("count"))
    for name in starting(typed, known) if count > 1 else ():
        if name[-1].isdecimal() and not typed[-1].isdecimal():
            raise Refused(
                "There is no '{typed} {count}'.", "For that many of {name}, give its whole name.",
                typed=typed, count=count, name=name,
            )  # fmt: skip
    return typed, count


@decide.register
def gain(command: inputs.Gain, draft: Draft) -> int:
    cast = active(draft, command.names)
    thing, count = _to_gain(draft, command, cast)
    for who in cast:
        counter = state.purse(draft.history, who.id).get(thing)
        room = _room(draft, who, thing)
        if room < count and counter.most is not None:
            draft.warn(
                f"{who.name} has room for {room:,} more of {thing}: {counter.most:,} is the most."
            )
        elif room < count:
            raise _too_many(who, thing)
        if room:
            secret = command.secret or who.secret or _is_a_secret_line(draft, who, thing)
            event = Counted(thing, min(count, room), taker=who.id)
            draft.add(event, secret=secret, note=command.note)
    if not draft.entries:
        raise Refused(
            "{names} cannot have any more of {thing}.", "To raise the most, use {change}.",
            names=listed(who.name for who in cast), thing=thing, change=Use("change_character"),
        )  # fmt: skip
    return draft.cmd


def _is_a_secret_line(draft: Draft, who: Character, thing: str) -> bool:
    true = state.purse(draft.history, who.id).get(thing)
    told = state.purse(draft.history.public(), who.id).get(thing)
    return true.most is not None and told.most is None


def _to_gain(draft: Draft, command: inputs.Gain, cast: Sequence[Character]) -> tuple[str, int]:
    """Their own things come first, then anyone's. A public gain names nothing secret by chance."""
    secret = command.secret or all(who.secret for who in cast)
    history = draft.history if secret else draft.history.public()
    own = [counter.name for who in cast for counter in state.purse(history, who.id).held]
    typed, count = _numbered(short_name(command.thing, "thing"), command.count, own)
    known = own if starting(typed, own) else holdings.things(history)
    if command.new:
        known = [name for name in known if key(name) == key(typed)]
    if not starting(typed, known):
        return typed, count
    thing = pick_word(typed, known, "thing")
    if key(thing) != key(typed):
        draft.warn(
            f"'{typed}' is taken to be {thing}.",
            "For another thing, `undo`, and `gain` it as a new one.",
        )
    return thing, count


def _room(draft: Draft, who: Character, thing: str) -> int:
    purse = state.purse(draft.history, who.id)
    counter = purse.get(thing)
    if counter not in purse.held:
        within(len(purse.held) + 1, 1, MAX_COUNTERS, f"The number of {who.name}'s counters")
    return (MAX_COUNT if counter.most is None else counter.most) - counter.count


def _too_many(who: Character, thing: str) -> Refused:
    return Refused(
        "{name} cannot have that many of {thing}.", "No counter goes past its maximum, or {most}.",
        name=who.name, thing=thing, most=f"{MAX_COUNT:,}",
    )  # fmt: skip


@decide.register
def hand_over(command: inputs.HandOver, draft: Draft) -> int:
    giver, taker = one_active(draft, command.name), one_active(draft, command.to)
    if giver.id == taker.id:
        raise Refused("{name} cannot give to themselves.", "Name someone else.", name=giver.name)
    thing, count = _held(draft, giver, command.thing, command.count)
    if _room(draft, taker, thing) < count:
        raise _too_many(taker, thing)
    secret = command.secret or (giver.secret and taker.secret)
    event = Counted(thing, count, giver.id, taker.id)
    if not secret and (giver.secret or _left(draft, draft.history.public(), giver, event) >= 0):
        introduce(draft, [giver, taker])
    return pay(draft, giver, event, secret, command.note)


def refill(
    draft: Draft, cast: Iterable[Character], per: Period, even_if_full: bool = False
) -> None:
    """In the open for those whom the players know to have something that comes back."""

    def gets_something(who: Character, history: History) -> bool:
        due = state.purse(history, who.id).refilled_by(per)
        return any(even_if_full or counter.count != counter.most for counter in due)

    openly, secretly = [], []
    for who in cast:
        if not who.secret and gets_something(who, draft.history.public()):
            openly.append(who.id)
        elif gets_something(who, draft.history):
            secretly.append(who.id)
    if openly:
        draft.add(Refilled(tuple(openly), per))
    for one in secretly:  # One each, so that a sheet can be revealed by itself.
        draft.add(Refilled((one,), per), secret=True)


def refill_for_a_session(draft: Draft) -> None:
    written = of_kinds(draft.history.read(topics.PER_SESSION).live, CharacterAdded, SheetChanged)
    owners = {
        entry.event.character if isinstance(entry.event, SheetChanged) else entry.n
        for entry in written
    }
    cast = state.sheets(draft.history, owners)
    refill(draft, (who for who in cast.values() if not who.retired), "session", even_if_full=True)


def check_not_overdrawn(draft: Draft) -> None:
    """A void or a reveal must not leave anyone to have spent what they never had."""
    touched = topics.numbers(topics.COUNTERS, draft.touched) if draft.corrects else ()
    for who in state.sheets(draft.history, touched).values():
        if n := state.purse(draft.history, who.id).overdrawn:
            raise Refused(
                "Then {name} would not have had what #{n} takes.", "Use {void} first.",
                name=who.name, n=n, void=Use("void", n),
            )  # fmt: skip
        if not who.secret and (n := state.purse(draft.history.public(), who.id).overdrawn):
            raise Refused(
                "Then the players would not see where {name} got what #{n} takes.",
                "Find that in {holdings}, and use {reveal} on it first.",
                name=who.name, n=n, **uses("holdings", "reveal"),
            )  # fmt: skip
