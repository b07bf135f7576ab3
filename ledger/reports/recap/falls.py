"""Who fell or died, to what, and what became of them."""

from collections.abc import Iterator
from dataclasses import dataclass

from ledger.events import ConditionAdded, HealthChanged
from ledger.reading.vitals import Shift
from ledger.reports.recap.beats import Beat, aside, secretly
from ledger.reports.recap.blows import Blows
from ledger.reports.recap.cast import Cast
from ledger.reports.recap.fights import Fights
from ledger.words import counted, when

_MOST_FALLS = 2


@dataclass
class Falls:
    cast: Cast
    blows: Blows
    fights: Fights
    stretch: range

    def _changes(self, who: int) -> list[Shift]:
        return list(self.cast.vitals.changes(who, self.stretch[0], self.stretch[-1]))

    def of_the_party(self, hurt: list[int]) -> list[Beat]:
        """A line for each, the dead first."""
        courses = {who: self._changes(who) for who in hurt if self.cast.is_played(who)}
        fell = [who for who in courses if courses[who]]
        fell.sort(key=lambda who: not _deaths(courses[who]))
        return [self._beat(who, courses[who]) for who in fell]

    def _beat(self, who: int, changes: list[Shift]) -> Beat:
        name, last = self.cast.name(who), changes[-1]
        if last.now.look != "dead":
            first = (_deaths(changes) or changes)[0]
            return Beat(f"{name} {self._course(who, changes)}", first.now.entry.n)
        text, earlier = f"{name} {self._clause(who, last)}", changes[:-1]
        falls = [place for place, change in enumerate(earlier) if change.is_a_fall]
        if falls and not last.is_a_fall and not _deaths(earlier[falls[-1] :]):
            fall, earlier = earlier[falls[-1]], earlier[: falls[-1]]
            wounds = self.cast.vitals.wounds(who, fall.now.place + 1, last.now.place - 1)
            text += f", after {self._clause(who, fall, fell='falling')}"
            text += when(wounds, f" and taking {counted(wounds, 'more wound')}")
        if earlier:
            text += f". Earlier, {name} {self._course(who, earlier)}"
        return Beat(text, last.now.entry.n)

    def _course(self, who: int, changes: list[Shift]) -> str:
        """Of many falls, only the last is told. A death is never left out."""
        falls, fell = [change for change in changes if change.is_a_fall], "fell"
        if len(falls) > _MOST_FALLS and not _deaths(changes):
            changes = changes[changes.index(falls[-1]) :]
            fell = f"fell {len(falls)} times, the last"
        clauses = [self._clause(who, change, fell) for change in changes]
        if changes[-1].now.look == "dying":
            clauses.append("was left dying")
        *first, last = clauses
        return when(first, f"{', '.join(first)}, and ") + last

    def _clause(self, who: int, change: Shift, fell: str = "fell") -> str:
        blow, round = self.blows.behind(who, change.now), self.fights.round_at(change.now.place)
        how = _how(change, blow.name(self.cast) if blow else "", fell)
        remark = when(not blow, aside(change.now.entry.event.note))
        return how + when(round, f" in round {round}") + remark + secretly(change.now.entry.secret)

    def of_others(self, hurt: list[int]) -> Iterator[Beat]:
        """What befell NPCs outside any fight."""
        alike: dict[tuple[int, str], list[int]] = {}
        for who in (who for who in hurt if not self.cast.is_played(who)):
            for _, now in self._changes(who):
                if now.is_out and not self.fights.round_at(now.place):
                    blow, event = self.blows.behind(who, now), now.entry.event
                    how = "died" if now.look == "dead" else "went down"
                    how += f", by {blow.name(self.cast)}" if blow else aside(event.note)
                    alike.setdefault((blow.n if blow else event.cmd, how), []).append(who)
        return (Beat(f"{self.cast.crowd(cast)} {how}", n) for (n, how), cast in alike.items())


def _deaths(changes: list[Shift]) -> list[Shift]:
    return [change for change in changes if change.now.look == "dead"]


def _how(change: Shift, blow: str, fell: str) -> str:
    was, now, event = change.was, change.now, change.now.entry.event
    by_a_save = isinstance(event, HealthChanged) and event.change in ("failed", "revived")
    if now.look == "dead":
        if isinstance(event, ConditionAdded):
            return f"died of {event.words}"
        return "died on a failed death save" if by_a_save else "died" + when(blow, f" by {blow}")
    if was and was.look == "dead":
        return "was brought back to life"
    if now.look == "stable":
        return "became stable"
    if now.is_out:
        return fell + when(blow, f" to {blow}") if change.is_a_fall else "was hurt again"
    if by_a_save:
        return "woke on a death save"
    return f"was woken by {blow}" if blow else "woke"
