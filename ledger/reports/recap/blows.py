"""Damage and healing, as the causes of what befell people."""

from dataclasses import dataclass

from ledger.events import NOBODY, Called, HealthChanged, Looked, PowerUsed
from ledger.kinds import kind_of
from ledger.projections.rolls import Roll
from ledger.reading import state
from ledger.reading.vitals import Vital
from ledger.reports.page import Page
from ledger.reports.recap.beats import aside
from ledger.reports.recap.cast import Cast
from ledger.words import when

_LONGEST_NAME = 40


@dataclass(frozen=True, kw_only=True)
class Blow:
    """One roll of either. That of a sealed NPC is known to the players only by its wounds."""

    n: int
    by: int
    what: str
    """The weapon or the power, or else what the GM said of it."""
    victims: tuple[int, ...]
    wounds: dict[int, int]
    total: int | None = None
    heals: bool = False
    saved: int = 0
    is_hit: bool = False
    critical: bool = False
    secret: bool = False

    @property
    def dealt(self) -> int | None:
        """A sum with a sealed wound left out would be a wrong one."""
        return sum(self.wounds.values()) if self.wounds.keys() >= set(self.victims) else None

    @property
    def size(self) -> int:
        return sum(self.wounds.values()) if self.total is None else self.total * len(self.victims)

    def name(self, cast: Cast) -> str:
        """Such as "Tor's maul"."""
        if self.by and self.what:
            return f"{cast.name(self.by)}'s {self.what}" + when(self.critical, " (a critical hit)")
        amount = self.total if self.dealt is None or self.victims[1:] else self.dealt
        said = when(amount is not None, f"{amount} ") + ("healing" if self.heals else "damage")
        return said + when(self.by, f" from {cast.name(self.by)}") + aside(self.what)


class Blows:
    def __init__(self) -> None:
        self._all: dict[int, Blow] = {}
        self._by_command: dict[int, list[Blow]] = {}
        self._powers: dict[int, tuple[PowerUsed, Roll | None]] = {}
        """For each command, the power that it used or made saves against."""

    def hear_power(self, used: PowerUsed) -> None:
        if not used.roll:
            self._powers[used.cmd] = used, None

    def hear_roll(self, page: Page, roll: Roll) -> Blow | None:
        call, results = roll.call(), roll.verdict.results if roll.verdict else ()
        if kind_of(call).uses == "save" and isinstance(used := page.event(call.power), PowerUsed):
            self._powers |= dict.fromkeys(_commands(page, roll), (used, roll))
        if not kind_of(call).moves or call.temporary or not results or results[0].total is None:
            return None
        attack, save = _roll(page, call.cause), _roll(page, call.half_for)
        blow = self._all[roll.n] = Blow(
            n=roll.n,
            by=roll.roller,
            what=_called(call, attack, save),
            victims=call.victims,
            wounds=_wounds(page, roll.n),
            total=max(0, results[0].total),
            heals=kind_of(call).moves == "healing",
            saved=_saved(save, call.victims),
            is_hit=bool(call.cause),
            critical=is_critical(attack),
            secret=roll.secret and not call.veiled,
        )
        for command in {n for each in (roll, attack, save) if each for n in _commands(page, each)}:
            self._by_command.setdefault(command, []).append(blow)
        return blow

    def hear_wound(self, page: Page, n: int, wound: HealthChanged) -> Blow | None:
        """Only the first of a roll that the viewer cannot see."""
        if wound.change != "damage" or not wound.cause or wound.cause in self._all:
            return None
        if wound.cause in page.history.about([wound.cause]).entries:
            return None
        attack = _roll(page, wound.hit)
        used, save = self._powers.get(wound.cmd, (None, None))
        if attack:
            by, what = attack.roller, attack.call().weapon
        elif used:
            by, what = used.character, used.name
        else:
            by, what = NOBODY, ""
        wounds = _wounds(page, wound.cause)
        blow = self._all[wound.cause] = Blow(
            n=wound.hit or n,
            by=by,
            what=what,
            victims=tuple(wounds),
            wounds=wounds,
            saved=_saved(save, tuple(wounds)),
            is_hit=bool(wound.hit),
            critical=is_critical(attack),
        )
        return blow

    def behind(self, who: int, change: Vital) -> Blow | None:
        """Of a sealed NPC's fall, the players saw only that it was the same command's."""
        event = change.entry.event
        if not isinstance(event, Looked):
            return self._all.get(event.caused_by())
        same = self._by_command.get(event.cmd, ())
        earlier = [blow for blow in same if who in blow.victims and blow.n < change.place]
        return earlier[-1] if earlier and earlier[-1].heals != change.is_out else None


def is_critical(attack: Roll | None) -> bool:
    results = attack.verdict.results if attack and attack.verdict and attack.is_hit else ()
    return any(result.critical == "success" for result in results)


def _called(call: Called, attack: Roll | None, save: Roll | None) -> str:
    """The first that is short enough of its weapon, its label, its save's task and any remark."""
    names = [attack and attack.call().weapon, call.label, save and save.call().label]
    names += [save and save.call().task, call.note, save and save.called.note]
    name = next((name for name in names if name and len(name) <= _LONGEST_NAME), "")
    return " ".join(name.split())


def _roll(page: Page, n: int) -> Roll | None:
    if not n or n in page.rolls:
        return page.rolls.get(n)
    return next(iter(state.standing_rolls(page.history, [n])), None)


def _commands(page: Page, roll: Roll) -> set[int]:
    """Those that made, answered or corrected it."""
    return {roll.called.cmd, *(entry.event.cmd for entry in page.follow_ups.get(roll.n, ()))}


def _wounds(page: Page, cause: int) -> dict[int, int]:
    following = (entry.event for entry in page.history.about([cause]).live)
    changes = (event for event in following if isinstance(event, HealthChanged))
    return {change.character: change.amount for change in changes if change.cause == cause}


def _saved(save: Roll | None, victims: tuple[int, ...]) -> int:
    return sum(save.outcome(who) == "success" for who in victims) if save else 0
