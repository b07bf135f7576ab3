"""A fight in a few lines, with its chart."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field

from ledger.events import Turned
from ledger.projections.characters import Character
from ledger.projections.rolls import Roll
from ledger.reading.vitals import Vital
from ledger.reports.recap import blasts
from ledger.reports.recap.beats import Bar, Beat, Chart, Series, unmarked
from ledger.reports.recap.blows import Blow, Blows, is_critical
from ledger.reports.recap.cast import Cast
from ledger.words import counted, listed, plain, when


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
    blows: Blows
    first: int
    last: int
    resumed: bool = False
    """Whether it began in an earlier session."""
    over: bool = False
    secret: bool = True
    rounds: dict[int, int] = field(default_factory=dict)
    """For each, the entry that began it."""
    fighters: dict[int, None] = field(default_factory=dict)
    attacks: list[Attack] = field(default_factory=list)
    damage: list[Blow] = field(default_factory=list)
    death_saves: dict[int, list[str]] = field(default_factory=dict)
    powers: dict[int, tuple[int, str]] = field(default_factory=dict)
    """For each use that is told nowhere else, its user and its name."""

    def turn(self, n: int, turn: Turned) -> None:
        self.fighters |= dict.fromkeys(turn.order)
        self.rounds.setdefault(turn.round, n)

    def round_at(self, n: int) -> int | None:
        if not self.first <= n <= self.last:
            return None
        return list(self.rounds)[max(0, bisect_right(list(self.rounds.values()), n) - 1)]

    def _is_foe(self, who: int) -> bool:
        return self.cast.is_foe(who, self.last)

    def _everyone(self) -> list[int]:
        """Whoever struck or was struck is in it, even with no place in the order."""
        struck = (who for attack in self.attacks for who in (attack.by, *attack.at))
        hurt = (who for blow in self.damage for who in blow.victims)
        return [
            who for who in dict.fromkeys([*self.fighters, *struck, *hurt]) if self.cast.get(who)
        ]

    def _fallen(self) -> dict[int, Vital]:
        """The NPCs who went down in it and stayed down, in that order."""
        found: dict[int, Vital] = {}
        for who in (who for who in self._everyone() if not self.cast.is_played(who)):
            for was, now in self.cast.vitals.changes(who, self.first, self.last):
                if not now.is_out:
                    found.pop(who, None)
                elif not (was and was.is_out):
                    found[who] = now
        return dict(sorted(found.items(), key=lambda fall: fall[1].place))

    def last_blow(self) -> Beat | None:
        """Only if it felled a foe, and either none was left or nobody struck after it."""
        falls = {who: fall for who, fall in self._fallen().items() if self._is_foe(who)}
        if not falls:
            return None
        who, fall = list(falls.items())[-1]
        struck = max([0, *(each.n for each in self.attacks), *(each.n for each in self.damage)])
        won = not self._left_standing()
        if not (blow := self.blows.behind(who, fall)) or not (
            won or (self.over and blow.n >= struck)
        ):
            return None
        felled = [who for who, fall in falls.items() if self.blows.behind(who, fall) is blow]
        text = f"{blow.name(self.cast)} brought down {self.cast.crowd(felled)}"
        round = when(self.round_at(blow.n), f" in round {self.round_at(blow.n)}")
        dealt = when(blow.dealt and blow.by and blow.what, f", with {blow.dealt} damage")
        return Beat(f"The last blow: {text}{round}{dealt}{_secretly(blow.secret)}", blow.n)

    def _left_standing(self) -> list[int]:
        foes = filter(self._is_foe, self._everyone())
        return [
            who for who in foes if not ((now := self.cast.vitals.at(who, self.last)) and now.is_out)
        ]

    def beat(self) -> Beat:
        everyone, fallen, crowd = self._everyone(), self._fallen(), self.cast.crowd
        sides = (
            crowd(who for who in everyone if self._is_foe(who) == foe) for foe in (False, True)
        )
        criticals = (
            f"{self.cast.name(attack.by)} on {crowd(attack.at)}"
            for attack in self.attacks
            if attack.critical
        )
        saves = (
            f"{self.cast.name(who)} ({', '.join(made)})" for who, made in self.death_saves.items()
        )
        foes_down = [who for who in fallen if self._is_foe(who)]
        left = crowd(self._left_standing()) if foes_down else ""
        great = blasts.greatest(self.damage)
        lines = {
            "Foes down": self._down(foes_down, fallen) + when(left, f". Still standing: {left}"),
            "Allies down": self._down([who for who in fallen if who not in foes_down], fallen),
            "Hits": ", ".join(self._hits()),
            "Critical hits": ", ".join(dict.fromkeys(criticals)),
            "Death saves": ", ".join(saves),
            "Also used": "; ".join(self._powers(great)),
        }
        more = [blasts.line(self.cast, self.blows, each, self.last) for each in great.values()]
        more += [f"{heading}: {text}" for heading, text in lines.items() if text]
        text = self._length() + when(everyone, f": {' against '.join(filter(None, sides))}")
        parts = {who: self._part(who, fallen.get(who)) for who in everyone}
        return Beat(
            text + _secretly(self.secret), self.first, more, chart=self._chart(), parts=parts
        )

    def _length(self) -> str:
        first, last = min(self.rounds), max(self.rounds)
        if self.resumed:
            return f"The fight went on from round {first}, " + (
                f"and ended in round {last}" if self.over else f"and is now in round {last}"
            )
        return (
            f"A fight of {counted(last, 'round')}" if self.over else f"A fight, now in round {last}"
        )

    def _down(self, cast: list[int], fallen: dict[int, Vital]) -> str:
        """With what felled each who has a name of their own."""
        told = []
        for members in self.cast.groups(cast):
            who = members[0]
            blow = None if who.band else self.blows.behind(who.id, fallen[who.id])
            told.append(self.cast.group(members) + (f", by {blow.name(self.cast)}" if blow else ""))
        return "; ".join(told)

    def _hits(self) -> Iterator[str]:
        foes = {attack.by for attack in self.attacks if self._is_foe(attack.by)}
        ours = self.cast.groups(attack.by for attack in self.attacks if attack.by not in foes)
        theirs = self.cast.groups(sorted(foes))
        by = {self.cast.group(some): {who.id for who in some} for some in ours + theirs[:2]}
        if len(theirs) > 2:
            by = dict(list(by.items())[: len(ours)]) | {"their foes": foes}
        for name, cast in by.items():
            # One number must not run into the next.
            colon = when(unmarked(name)[-1].isdecimal(), ":")
            made = [attack for attack in self.attacks if attack.by in cast]
            yield f"{name}{colon} {_tally(made)}"

    def _used(self, who: int) -> list[str]:
        return list(dict.fromkeys(name for user, name in self.powers.values() if user == who))

    def _powers(self, told: blasts.Blasts) -> Iterator[str]:
        uses = [use for use in dict.fromkeys(self.powers.values()) if use not in told]
        for members in self.cast.groups(who for who, _ in uses):
            theirs = {who.id for who in members}
            used = dict.fromkeys(name for who, name in uses if who in theirs)
            yield f"{self.cast.group(members)} ({', '.join(used)})"

    def _part(self, who: int, fall: Vital | None) -> str:
        attacks = [attack for attack in self.attacks if attack.by == who]
        blasted = (blow.what for blow in self.damage if blow.by == who and not blow.is_hit)
        used = listed(dict.fromkeys([*filter(None, blasted), *self._used(who)]))
        blow = fall and self.blows.behind(who, fall)
        deeds = [
            when(attacks, f"hit {_tally(attacks)}"),
            when(used, f"used {used}"),
            when(fall, "was brought down" + (f" by {blow.name(self.cast)}" if blow else "")),
        ]
        return "; ".join(filter(None, deeds))

    def _chart(self) -> Chart | None:
        moments = [self.first, *list(self.rounds.values())[1:], self.last]
        series = []
        for members in sorted(
            self.cast.groups(self._everyone()), key=lambda some: self._is_foe(some[0].id)
        ):
            bars = [self._bar(members, n) for n in moments]
            name = members[0].name if len(members) == 1 else f"{members[0].band} ×{len(members)}"
            if any(bars):
                series.append(Series(plain(name), self._is_foe(members[0].id), bars))
        return Chart(list(self.rounds), series) if series else None

    def _bar(self, members: list[Character], n: int) -> Bar | None:
        """A sum with a sealed sheet left out would be a wrong one."""
        if any(who.secret and self.cast.history.view == "player" for who in members):
            return None
        known = [now for who in members if (now := self.cast.vitals.at(who.id, n)) and now.maximum]
        hp, maximum = sum(now.hp or 0 for now in known), sum(now.maximum or 0 for now in known)
        return Bar(hp, maximum) if known else None


def _secretly(secret: bool) -> str:
    return when(secret, " (secret)")


def _tally(attacks: list[Attack]) -> str:
    hits = [attack.dealt for attack in attacks if attack.hit]
    # A sum with a sealed wound left out would be a wrong one.
    damage = 0 if None in hits else sum(filter(None, hits))
    return f"{len(hits)} of {len(attacks)}" + when(damage, f" for {damage} damage")
