"""A fight in a few lines, with its chart."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from ledger.projections.characters import Character
from ledger.reading.vitals import Vital
from ledger.reports.recap import blasts
from ledger.reports.recap.beats import Bar, Beat, Chart, Series, aside, secretly, unmarked
from ledger.reports.recap.blows import Blow, Blows
from ledger.reports.recap.cast import Cast, name_of_group
from ledger.reports.recap.fights import Attack, Fight
from ledger.words import counted, listed, plain, when

_MOST_NAMED_FOES = 2


@dataclass
class FightLines:
    cast: Cast
    blows: Blows
    fight: Fight

    @cached_property
    def _fallen(self) -> dict[int, Vital]:
        return self.fight.fallen()

    def endings(self) -> list[Beat]:
        """The fall of a foe with a name of their own, unless those are many, and the last blow."""
        foes, last = list(filter(self.fight.is_foe, self._fallen)), self._last_blow()
        by_it = [who for who in foes if last and self.blows.behind(who, self._fallen[who]) is last]
        named = [members[0].id for members in self.cast.groups(foes) if not members[0].band]
        told = []
        if len(named) <= _MOST_NAMED_FOES:
            told = [self._downfall(who) for who in named if who not in by_it]
        if last:
            text = f"The last blow: {last.name(self.cast)} brought down {self.cast.crowd(by_it)}"
            text += self._in_round(last.n)
            text += when(last.dealt and last.by and last.what, f", with {last.dealt} damage")
            told.append(Beat(text + secretly(last.secret), last.n))
        return told

    def _downfall(self, who: int) -> Beat:
        fall = self._fallen[who]
        text = f"{self.cast.name(who)} was brought down{self._felled(who)}"
        return Beat(text + self._in_round(fall.place), fall.entry.n)

    def _last_blow(self) -> Blow | None:
        """Only if it felled a foe, and either none was left or nobody struck after it."""
        fight, who = self.fight, next(filter(self.fight.is_foe, reversed(self._fallen)), 0)
        blow = self.blows.behind(who, self._fallen[who]) if who else None
        latest = max([0, *(each.n for each in fight.attacks), *(each.n for each in fight.damage)])
        ended_it = blow and (not fight.foes_left(fight.last) or (fight.over and blow.n >= latest))
        return blow if ended_it else None

    def _in_round(self, n: int) -> str:
        round = self.fight.round_at(n)
        return when(round, f" in round {round}")

    def beat(self) -> Beat:
        fight, crowd = self.fight, self.cast.crowd
        everyone, great = fight.everyone(), blasts.greatest(fight.damage)
        ours = [who for who in everyone if not fight.is_foe(who)]
        theirs = [who for who in everyone if fight.is_foe(who)]
        criticals = (
            f"{self.cast.name(hit.by)} on {crowd(hit.at)}" for hit in fight.attacks if hit.critical
        )
        saves = (
            f"{self.cast.name(who)} ({', '.join(made)})" for who, made in fight.death_saves.items()
        )
        down, left = self._down(theirs), crowd(fight.foes_left(fight.last))
        lines = {
            "Foes down": down + when(down and left, f". Not brought down: {left}"),
            "Allies down": self._down(ours),
            "Went down and got up again": crowd(fight.risen()),
            "Hits": "; ".join(self._hits()),
            "Foes healed": ", ".join(self._healed(theirs)),
            "Critical hits": ", ".join(dict.fromkeys(criticals)),
            "Death saves": ", ".join(saves),
            "Also used": "; ".join(self._powers(great)),
        }
        more = [blasts.line(self.cast, self.blows, each, fight.last) for each in great.values()]
        more += [f"{heading}: {text}" for heading, text in lines.items() if text]
        sides = " against ".join(filter(None, map(crowd, (ours, theirs))))
        text = self._length() + when(sides, f": {sides}") + secretly(fight.secret)
        parts = {who: self._part(who) for who in everyone}
        return Beat(text, fight.first, more, chart=self._chart(everyone), parts=parts)

    def _length(self) -> str:
        fight, last = self.fight, max(self.fight.rounds)
        over = fight.over or fight.is_won(fight.last)
        if fight.resumed:
            return f"The fight from before, {'to its end in' if over else 'as far as'} round {last}"
        if over:
            return f"A fight of {counted(last, 'round')}"
        return f"A fight, as far as round {last}"

    def _down(self, side: list[int]) -> str:
        """With what felled each who has a name of their own."""
        groups = self.cast.groups(who for who in self._fallen if who in side)
        return "; ".join(
            self.cast.group(members) + when(not members[0].band, self._felled(members[0].id, ","))
            for members in groups
        )

    def _felled(self, who: int, comma: str = "") -> str:
        fall = self._fallen[who]
        blow = self.blows.behind(who, fall)
        return f"{comma} by {blow.name(self.cast)}" if blow else aside(fall.entry.event.note)

    def _healed(self, foes: list[int]) -> Iterator[str]:
        vitals, fight = self.cast.vitals, self.fight
        for members in self.cast.groups(foes):
            if healed := sum(vitals.healed(who.id, fight.first, fight.last) for who in members):
                yield f"{self.cast.group(members)} by {healed}"

    def _hits(self) -> Iterator[str]:
        attacks = self.fight.attacks
        foes = {attack.by for attack in attacks if self.fight.is_foe(attack.by)}
        ours = self.cast.groups(attack.by for attack in attacks if attack.by not in foes)
        theirs = self.cast.groups(sorted(foes))
        many = len(theirs) > _MOST_NAMED_FOES
        named = ours if many else ours + theirs
        attackers = {self.cast.group(members): {who.id for who in members} for members in named}
        if many:
            attackers["their foes"] = foes
        for name, cast in attackers.items():
            # One number must not run into the next.
            verb = when(unmarked(name)[-1].isdecimal(), " hit")
            yield f"{name}{verb} {_tally([attack for attack in attacks if attack.by in cast])}"

    def _powers(self, told: blasts.Blasts) -> Iterator[str]:
        """With any conditions that they brought on others."""
        powers, afflicted = self.fight.powers, self.fight.afflicted
        uses = {n: use for n, use in powers.items() if use not in told or n in afflicted}
        for members in self.cast.groups(who for who, _ in uses.values()):
            used: dict[str, dict[str, list[int]]] = {}
            for n, (who, name) in uses.items():
                if any(who == member.id for member in members):
                    brought = used.setdefault(name, {})
                    for condition, cast in afflicted.get(n, {}).items():
                        brought.setdefault(condition, []).extend(cast)
            said = (name + self._left(brought) for name, brought in used.items())
            yield f"{self.cast.group(members)} ({', '.join(said)})"

    def _left(self, brought: dict[str, list[int]]) -> str:
        left = listed(f"{self.cast.crowd(cast)} {condition}" for condition, cast in brought.items())
        return when(left, f", which left {left}")

    def _part(self, who: int) -> str:
        fight = self.fight
        attacks = [attack for attack in fight.attacks if attack.by == who]
        blasted = (blow.what for blow in fight.damage if blow.by == who and not blow.is_hit)
        powers = (name for user, name in fight.powers.values() if user == who)
        used = listed(dict.fromkeys([*filter(None, blasted), *powers]))
        deeds = [when(attacks, f"hit {_tally(attacks)}"), when(used, f"used {used}")]
        if who in self._fallen:
            deeds.append(f"was brought down{self._felled(who)}")
        return "; ".join(filter(None, deeds))

    def _chart(self, everyone: list[int]) -> Chart | None:
        fight, series = self.fight, []
        moments = [fight.first, *list(fight.rounds.values())[1:], fight.last]
        for members in self.cast.groups(sorted(everyone, key=fight.is_foe)):
            # A latecomer's begin with the round that they joined in.
            joined = min(fight.order.get(who.id, 0) for who in members)
            late = sum(round < joined for round in fight.rounds)
            bars = [None] * late + [self._bar(members, n) for n in moments[late:]]
            if any(bars):
                name = plain(name_of_group(members))
                series.append(Series(name, fight.is_foe(members[0].id), bars))
        return Chart(list(fight.rounds), series) if series else None

    def _bar(self, members: list[Character], n: int) -> Bar | None:
        """A sum with a sealed sheet left out would be a wrong one."""
        if any(who.secret and self.cast.history.view == "player" for who in members):
            return None
        known = [now for who in members if (now := self.cast.vitals.at(who.id, n)) and now.maximum]
        hp, maximum = sum(now.hp or 0 for now in known), sum(now.maximum or 0 for now in known)
        return Bar(hp, maximum) if known else None


def _tally(attacks: list[Attack]) -> str:
    hits = [attack.dealt for attack in attacks if attack.hit]
    # A sum with a sealed wound left out would be a wrong one.
    damage = 0 if None in hits else sum(filter(None, hits))
    return f"{len(hits)} of {len(attacks)}" + when(damage, f" for {damage} damage")
