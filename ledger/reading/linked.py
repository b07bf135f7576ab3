"""Some rolls with all that they are tied to: a hit and its damage, a blast and its save."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from ledger import topics
from ledger.events import Called, Entry, HealthChanged, RulingFixed, Voided
from ledger.projections.rolls import Roll, rolls
from ledger.reading.history import History
from ledger.reading.seen import Seen, seen


@dataclass
class Linked:
    before: History
    """Just before the command that is being judged."""
    history: History
    seen: Seen
    rolls: dict[int, Roll] = field(init=False)
    """Those that count."""
    _caused: dict[int, list[Entry]] = field(default_factory=dict)
    _then: dict[int, History] = field(default_factory=dict)
    """Kept, since a history knows only the secrets that were read through it."""

    def __post_init__(self) -> None:
        self.rolls = rolls(self.seen.live)
        for entry in self.seen.entries.values():
            if cause := entry.event.caused_by():
                self._caused.setdefault(cause, []).append(entry)

    def then(self, roll: Roll) -> History:
        """As things stood before its command, or before its own attack in a series of them."""
        attack, start = self.rolls.get(roll.called.cause), roll.called.cmd
        if attack and attack.called.in_series and attack.n > start:
            start = attack.n
        if start == self.before.upto + 1:
            return self.before
        return self._then.setdefault(start, self.history.at(start - 1))

    def caused_by(self, roll: Roll, *, voided_too: bool = False) -> list[Entry]:
        """What follows from it."""
        caused = self._caused.get(roll.n, ())
        return [entry for entry in caused if voided_too or entry.n not in self.seen.voids]

    def damage_of(self, attack: Roll) -> list[Roll]:
        return [self.rolls[entry.n] for entry in self.caused_by(attack) if entry.n in self.rolls]

    def wounds(self, roll: Roll) -> dict[int, HealthChanged]:
        """All that it has ever done to hit points, oldest first, voided or not."""
        caused = self._caused.get(roll.n, ())
        return {entry.n: entry.event for entry in caused if isinstance(entry.event, HealthChanged)}

    def standing_wounds(self, roll: Roll) -> dict[int, HealthChanged]:
        return {n: wound for n, wound in self.wounds(roll).items() if n not in self.seen.voids}

    def spared(self, roll: Roll) -> set[int]:
        """The victims whose share the GM has struck out by itself."""
        latest = {wound.character: n for n, wound in self.wounds(roll).items()}
        struck = {
            who: self.seen.voids[n].event for who, n in latest.items() if n in self.seen.voids
        }
        by_hand = {
            who for who, void in struck.items() if isinstance(void, Voided) and not void.follows
        }
        return by_hand - {wound.character for wound in self.standing_wounds(roll).values()}


def linked(
    before: History, after: History, command: Sequence[Entry], numbers: Collection[int]
) -> Linked:
    """A command's own rolls and some others. Nothing is read unless one is from before it."""
    found, wanted, read = seen(command, "gm"), set(numbers), set[int]()
    while True:
        for n, entry in found.entries.items():
            if type(call := entry.event) is Called:
                wanted.update(filter(None, (n, call.cause, call.half_for)))
        if wanted == read or min(wanted) > before.upto:
            return Linked(before, after, found)
        found, read = after.about(wanted), set(wanted)


def reached(history: History, touched: Collection[str]) -> set[int]:
    """The entries that a correction with these topics may bear on."""
    if any(topic.startswith(topics.IMPORTS) for topic in touched):
        return set()  # An import moves nothing, and can be very long.
    numbers = topics.numbers(topics.ABOUT, touched)
    if topics.numbers(topics.CHARACTERS, touched):
        for entry in history.read(*map(topics.criticals, numbers)).live:
            numbers.add(entry.event.call if isinstance(entry.event, RulingFixed) else entry.n)
    return numbers
