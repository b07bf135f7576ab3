"""An evening's fights: where each began and ended, and what was done in it."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ledger.events import Entry, Turned
from ledger.projections.rolls import Roll
from ledger.reading import fights, state
from ledger.reading.vitals import Shift, Vital
from ledger.reports.recap.blows import Blow, is_critical
from ledger.reports.recap.cast import Cast


@dataclass(frozen=True)
class Attack:
    n: int
    by: int
    at: tuple[int, ...]
    hit: bool
    critical: bool
    dealt: int | None

    @classmethod
    def of(cls, roll: Roll, dealt: int | None) -> "Attack":
        return cls(roll.n, roll.roller, roll.called.victims, roll.is_hit, is_critical(roll), dealt)


@dataclass
class Fight:
    """As much of one as lies within an evening."""

    cast: Cast
    first: int
    last: int
    secret: bool
    resumed: bool
    """Whether it began in an earlier session, or before a rest."""
    over: bool = False
    rounds: dict[int, int] = field(default_factory=dict)
    """For each, the entry that began it."""
    order: dict[int, int] = field(default_factory=dict)
    """For each who has been in it, the round in which they came."""
    attacks: list[Attack] = field(default_factory=list)
    damage: list[Blow] = field(default_factory=list)
    death_saves: dict[int, list[str]] = field(default_factory=dict)
    powers: dict[int, tuple[int, str]] = field(default_factory=dict)
    """For each use that is told nowhere else, its user and its name."""
    afflicted: dict[int, dict[str, list[int]]] = field(default_factory=dict)
    """For a use, each condition that it brought on others, and on whom."""

    def turn(self, n: int, turn: Turned) -> None:
        self.order |= {who: turn.round for who in turn.order if who not in self.order}
        self.rounds.setdefault(turn.round, n)

    def round_at(self, n: int) -> int | None:
        if not self.first <= n <= self.last:
            return None
        return list(self.rounds)[max(0, bisect_right(list(self.rounds.values()), n) - 1)]

    def is_foe(self, who: int) -> bool:
        return self.cast.is_foe(who, self.last)

    def everyone(self) -> list[int]:
        """With whoever struck or was struck, and without those who were past fighting already."""
        able = (who for who in self.order if not self.cast.is_gone(who, self.first))
        struck = (who for attack in self.attacks for who in (attack.by, *attack.at))
        hurt = (who for blow in self.damage for who in blow.victims)
        return list(filter(self.cast.get, dict.fromkeys([*able, *struck, *hurt])))

    def fallen(self) -> dict[int, Vital]:
        """The NPCs who went down in it and stayed down, in that order."""
        found: dict[int, Vital] = {}
        for who, change in self._changes_of_npcs():
            if change.is_a_fall:
                found[who] = change.now
            elif not change.now.is_out:
                found.pop(who, None)
        return dict(sorted(found.items(), key=lambda fall: fall[1].place))

    def is_won(self, n: int) -> bool:
        return not self.foes_left(n) and any(map(self.is_foe, self.fallen()))

    def risen(self) -> list[int]:
        """The NPCs who went down in it and got up again."""
        risen = (who for who, change in self._changes_of_npcs() if not change.now.is_out)
        return list(dict.fromkeys(risen))

    def _changes_of_npcs(self) -> Iterator[tuple[int, Shift]]:
        for who in self.everyone():
            if not self.cast.is_played(who):
                for change in self.cast.vitals.changes(who, self.first, self.last):
                    yield who, change

    def foes_left(self, n: int) -> list[int]:
        return [
            who for who in self.everyone() if self.is_foe(who) and not self.cast.is_gone(who, n)
        ]


class Fights:
    """A GM often forgets to say that a fight is over, and the rest of the evening is no part of it.

    So one is taken for over at a rest. Once no foe is left, it is over at the first thing that
    no foe has a part in, unless a turn passes after that or a foe gets up and fights.
    """

    def __init__(self, cast: Cast, stretch: range) -> None:
        self._cast, self._stretch = cast, stretch
        self.all: list[Fight] = []
        first = stretch.start
        self._from_before = fights.fight(cast.history.at(first - 1)) if first > 1 else None
        self._paused: Fight | None = None

    @property
    def now(self) -> Fight | None:
        return self.all[-1] if self.all and not self.all[-1].over else None

    def round_at(self, n: int) -> int | None:
        return next(filter(None, (fight.round_at(n) for fight in self.all)), None)

    def hear_turn(self, entry: Entry, turn: Turned) -> None:
        if turn.over:
            self._end(entry.n)
            return
        self._go_on()
        resumed, self._from_before = bool(self._from_before), None
        if fight := self.now or self._begin(entry.n, turn, resumed or turn.round > 1):
            fight.turn(entry.n, turn)

    def hear_rest(self, entry: Entry) -> None:
        self._end(entry.n - 1)

    def hear_of_other_things(self, n: int, cast: Iterable[int]) -> None:
        fight = self.now
        if fight and not any(who and fight.is_foe(who) for who in cast) and fight.is_won(n):
            self._end(n - 1)
            self._paused = fight

    def hear_deed(self, n: int, cast: Iterable[int]) -> None:
        """A fight that nobody ended goes on once a foe of it who is up strikes or is struck."""
        if self._paused and self._any_foe_is_up(n, set(cast) & set(self._paused.everyone())):
            self._go_on()
        elif (turn := self._from_before) and self._any_foe_is_up(n, set(cast) & set(turn.order)):
            self._from_before = None
            self._begin(n, turn, resumed=True)

    def _any_foe_is_up(self, n: int, some: set[int]) -> bool:
        return any(self._cast.is_foe(who, n) and not self._cast.is_gone(who, n - 1) for who in some)

    def _go_on(self) -> None:
        if self._paused:
            self._paused.over, self._paused.last = False, self._stretch[-1]
        self._paused = None

    def _begin(self, n: int, turn: Turned, resumed: bool) -> Fight | None:
        """A fight whose initiative is voided never was."""
        for initiative in state.standing_rolls(self._cast.history, turn.rolls[:1]):
            self.all.append(Fight(self._cast, n, self._stretch[-1], initiative.secret, resumed))
            self.all[-1].turn(n, turn)
        return self.now

    def _end(self, n: int) -> None:
        if fight := self.now:
            fight.over, fight.last = True, n
        self._from_before = self._paused = None
