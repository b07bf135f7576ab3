"""The use of a power, and what becomes of counters."""

from ledger import topics
from ledger.events.base import Event, Fetch, Teller, about_each
from ledger.events.effects import PERIODS, Period
from ledger.events.values import NOBODY, Number
from ledger.words import listed, when


class PowerUsed(Event, frozen=True, tag="power"):
    """What it pays, rolls and brings about are entries of their own, which name this one."""

    character: Number
    name: str
    written: Number  # The entry that put it on the sheet.
    targets: tuple[Number, ...] = ()
    roll: Number = 0  # The earlier roll that it is a reaction to.

    secrecy = "chosen"

    @property
    def bearers(self) -> set[int]:
        """To name nobody is to name oneself."""
        return set(self.targets or [self.character])

    def topics(self, n: int, fetch: Fetch) -> set[str]:
        return about_each(self.roll)

    def line(self, n: int, teller: Teller) -> str:
        others = self.targets and self.targets != (self.character,)
        targets = when(others, f" on {listed(map(teller.name, self.targets))}")
        answer = when(self.roll, f", in answer to #{self.roll}")
        return f"{teller.name(self.character)} uses {self.name}{targets}{answer}"

    def gist(self, n: int, teller: Teller) -> str:
        return f"{teller.name(self.character)}'s {self.name}"

    def involves(self) -> tuple[int, ...]:
        return self.character, *self.targets

    def caused_by(self) -> int:
        return self.roll


class Counted(Event, frozen=True, tag="count"):
    """With no taker it is spent, and with no giver it is gained."""

    thing: str
    count: Number
    giver: Number = NOBODY
    taker: Number = NOBODY
    power: Number = 0

    secrecy = "chosen"

    def topics(self, n: int, fetch: Fetch) -> set[str]:
        holders = {topics.counters(who) for who in (self.giver, self.taker) if who}
        return holders | about_each(self.power)

    def line(self, n: int, teller: Teller) -> str:
        what = when(self.count != 1, f"{self.count:,} × ") + self.thing
        if not self.giver:
            return f"{teller.name(self.taker)} gains {what}"
        if not self.taker:
            return f"{teller.name(self.giver)} spends {what}"
        return f"{teller.name(self.giver)} gives {what} to {teller.name(self.taker)}"

    def gist(self, n: int, teller: Teller) -> str:
        return self.line(n, teller)

    def involves(self) -> tuple[int, ...]:
        return self.giver, self.taker

    def part_of(self) -> int:
        return self.power


class Refilled(Event, frozen=True, tag="refill"):
    """A rest also refills what a shorter one does, and what each turn does."""

    characters: tuple[Number, ...]
    per: Period

    secrecy = "chosen"

    def topics(self, n: int, fetch: Fetch) -> set[str]:
        return set(map(topics.counters, self.characters))

    def line(self, n: int, teller: Teller) -> str:
        cast = listed(map(teller.name, self.characters))
        return f"Counters refill with the {PERIODS.get(self.per)}, for {cast}"

    def involves(self) -> tuple[int, ...]:
        return self.characters
