"""The use of a power as it was recorded, and what powers have lent to one roll."""

from collections.abc import Collection, Iterable
from itertools import islice, takewhile
from typing import NamedTuple

from msgspec.structs import replace

from ledger import topics
from ledger.errors import Refused
from ledger.events import (
    NOBODY,
    Called,
    CharacterAdded,
    CircumstanceAdded,
    Entry,
    HealthChanged,
    Power,
    PowerUsed,
    Rested,
    SessionEnded,
    SessionStarted,
    SheetChanged,
    Term,
    Turned,
    of_kinds,
)
from ledger.kinds import kind_of
from ledger.projections.circumstances import Circumstances, is_for
from ledger.projections.rolls import Roll
from ledger.reading import state
from ledger.reading.history import PAGE, History, readable
from ledger.requests import Id
from ledger.rules import effects
from ledger.words import listed

ANSWERABLE = 12
DRAIN = "drain by #"
"""With its roll's number, each drain has a label of its own, so that they add up."""


class Usage(NamedTuple):
    n: int
    used: PowerUsed
    power: Power
    secret: bool
    """Whether the use itself is."""
    sealed_power: bool = False
    """Whether the players cannot read what the power does."""


def written(history: History, used: PowerUsed) -> Power | None:
    """As it stood on the sheet, whoever may see that. None if it is not at hand, or not there."""
    for entry in history.fetch([used.written]):
        if isinstance(sheet := entry.event, CharacterAdded | SheetChanged):
            owner = sheet.character if isinstance(sheet, SheetChanged) else entry.n
            lines = (line for line in sheet.traits if line.power and line.name == used.name)
            return next((line.power for line in lines if owner == used.character), None)
    return None


def usage(history: History, n: int) -> Usage | None:
    """One that still counts."""
    seen = history.about([n])
    entry = seen.entries.get(n)
    if not entry or n in seen.voids or not isinstance(used := entry.event, PowerUsed):
        return None
    line = history.about([used.written]).entries.get(used.written)
    power = written(history, used) if line else None
    return Usage(n, used, power, entry.secret, line.secret) if line and power else None


def whose_turn(used: PowerUsed, power: Power) -> int:
    """The one whose turn its effects last until, if they do."""
    return used.character if power.until in ("turn-start", "turn-end") else NOBODY


def afflicted(roll: Roll) -> dict[int, bool]:
    """For each whom a power's save or attack puts at risk, whether its effects befall them."""
    if kind_of(roll.called).uses == "attack":
        return dict.fromkeys(roll.called.victims, roll.is_hit)
    cast = (attempt.character for attempt in roll.called.attempts)
    return {who: roll.outcome(who) == "failure" for who in cast}


class Answered(NamedTuple):
    """What a reaction may bear on: an attack, a save or a check, and the damage that follows."""

    test: Roll | None
    damage: Roll | None

    @property
    def first(self) -> Roll:
        first = self.test or self.damage
        assert first is not None
        return first


def meant(history: History, which: Id, bearers: Collection[int], power: Power) -> Id:
    """Of one command's attacks, "last" is a hit on whoever reacts: the first, for what lasts."""
    if not state.is_last(which):
        return which
    last = state.roll(history, which)
    if last.called.wound and not power.reaction and (power.defences or power.halves):
        last = answered(history, last.called.wound).first  # A save for concentration came between.
    calls = of_kinds(history.command(last.called.cmd), Called)
    made = state.standing_rolls(history, [call.n for call in calls])
    hits = [roll.n for roll in made if roll.is_hit and roll.called.victims[0] in bearers]
    return (min if power.defences else max)(hits, default=last.n)


def awaits_damage(roll: Roll) -> bool:
    """Whether it is a save that damage may yet be hung on."""
    call = roll.called
    return kind_of(call).uses == "save" and not (call.power or call.concentration)


def answered(history: History, which: Id) -> Answered:
    """From either roll, a wound, or the use of a power that made them."""
    entry, about = state.lead(history, which)
    n, event = entry.n, entry.event
    if isinstance(event, HealthChanged) and event.cause:
        n = event.hit or event.cause
    elif isinstance(event, PowerUsed):
        calls = [each.n for each in of_kinds(about.live, Called) if each.event.part_of() == n]
        attacks = [roll.n for roll in state.standing_rolls(history, calls) if roll.called.weapon]
        if len(attacks) > 1:
            which = listed((f"#{each}" for each in attacks), "or")
            raise Refused("#{n} made several attacks.", "Say which: {which}.", n=n, which=which)
        n = next(iter(calls), n)
    roll = state.roll(history, n)
    kind = kind_of(roll.called)
    if kind.moves == "damage":
        tests = state.standing_rolls(history, {roll.called.cause or roll.called.half_for} - {0})
        return Answered(next(iter(tests), None), roll)
    if kind.dice == "expression":
        raise Refused("#{n} is no check, save, attack or damage, so no power answers it.", n=roll.n)
    later = of_kinds(history.about([roll.n]).live, Called)
    dealt = state.standing_rolls(history, [each.n for each in later if each.n > roll.n])
    return Answered(roll, dealt[-1] if dealt else None)


def latest_calls(history: History, since: int = 0, count: int = ANSWERABLE) -> list[int]:
    """Newest first."""
    calls = (entry.n for entry in history.backwards(topics.ROLLS) if type(entry.event) is Called)
    return list(takewhile(lambda n: n > since, islice(calls, count)))


def answerable_since(history: History) -> int:
    """Play does not wait for a reaction, so a player has a few more rolls, or until a break."""
    since = max(min(latest_calls(history), default=history.upto), history.upto - PAGE)
    breaks = [
        entry.n
        for entry in readable(history.scan(since))
        if isinstance(event := entry.event, Rested | SessionStarted | SessionEnded)
        or (isinstance(event, Turned) and event.over)
    ]
    return max([since, *(entry.n for entry in history.about(breaks).live if entry.n in breaks)])


def lent_to(history: History, roll: Roll) -> Circumstances:
    """The effects that its terms take from reactions to it, or from what it was made with."""
    call = roll.call()
    terms = (term for attempt in call.attempts for term in attempt.terms)
    later = {n for term in terms for n in term.sources if n >= call.cmd}
    return {
        entry.n: replace(lent, passing=True)
        for entry in (history.fetch(later) if later else ())
        if isinstance(lent := entry.event, CircumstanceAdded)
        if lent.roll == roll.n or (lent.passing and not lent.roll and lent.cmd == call.cmd)
    }


def made_with(history: History, attack: Entry) -> list[int]:
    """The uses of powers that were for this attack alone."""
    call = attack.event
    if not isinstance(call, Called) or not call.weapon or call.power or attack.n < call.cmd + 2:
        return []
    earlier = (entry.event for entry in history.fetch(range(call.cmd, attack.n)))
    return [lent.power for lent in earlier if isinstance(lent, CircumstanceAdded) and lent.passing]


def added_to_damage(lent: Circumstances, attack: Called) -> list[Term]:
    """What reactions add to a hit's damage once that is rolled."""
    names = {"damage", f"{'ranged' if attack.ranged else 'melee'} damage"}
    own = (
        effects.of_circumstance(n, circumstance)
        for n, circumstance in lent.items()
        if is_for(circumstance, attack.attempts[0].character)
    )
    return list(effects.terms(effects.on(own, names), "extra"))


def reactions_to(live: Iterable[Entry], numbers: Iterable[int]) -> list[Entry]:
    """The circumstances that were brought to bear on any of these rolls after it was made."""
    wanted = set(filter(None, numbers))
    return [
        entry
        for entry in live
        if type(entry.event) is CircumstanceAdded and entry.event.roll in wanted
    ]
