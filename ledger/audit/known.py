"""What the audit knows of the campaign so far."""

from dataclasses import dataclass, field
from typing import get_args

from ledger import events, rules, topics
from ledger.events import Called, Entry
from ledger.projections.characters import Character, characters
from ledger.projections.circumstances import Circumstances, circumstances
from ledger.projections.rolls import Roll
from ledger.projections.setup import SETTING_UP, Setup
from ledger.reading import state
from ledger.reading.history import History
from ledger.rules.rulebook import Rulebook
from ledger.words import key

_ROLLING = {
    Called,
    events.Amended,
    events.HealthChanged,
    events.Looked,
    events.Turned,
    *get_args(events.RollPart),
}


@dataclass
class Known:
    """The state so far, kept up as the audit goes, so that a call costs no rereading."""

    setup: Setup = field(default_factory=Setup)
    cast: dict[int, Character] = field(default_factory=dict)
    in_force: Circumstances = field(default_factory=dict)
    changed: int = 0
    """The last entry that may have changed what terms a roll is due."""
    named: dict[str, int] = field(default_factory=dict)
    """The first entry that names each task. Before it, there are no attempts to look up."""
    versions: dict[str, int] = field(default_factory=dict)
    """The newest version of each system that a call has named."""
    _books: dict[str, Rulebook] = field(default_factory=dict)

    def book(self, named: str) -> Rulebook:
        """The campaign's own changes, over the rules that a call names."""
        found = self._books.get(named)
        if found is None or found.setup is not self.setup:
            found = self._books[named] = Rulebook(self.setup, rules.system(named))
        return found

    def notice(self, command: list[Entry]) -> None:
        for entry in command:
            if (
                type(event := entry.event) is Called or type(event) is events.Amended
            ) and event.task:
                self.named.setdefault(key(event.task), entry.n)

    def before(self, roll: Roll, history: History) -> "Known":
        then, cast = history.at(roll.n - 1), set(filter(None, roll.called.involves()))
        setup, sheets = state.rulebook(then).setup, state.sheets(then, cast)
        return Known(setup, sheets, state.in_force(then, cast), named=self.named)

    def sheet(self, who: int) -> Character:
        return self.cast.get(who) or Character(who, "")

    def advance(self, command: list[Entry], after: History) -> None:
        characters(command, self.cast)
        if not (changes := [entry for entry in command if type(entry.event) not in _ROLLING]):
            return
        circumstances(changes, self.in_force)
        for entry in changes:
            self.changed = entry.n
            if isinstance(entry.event, (*SETTING_UP, events.Voided)):
                self._reread(entry.topics(after.fetch), after)

    def _reread(self, touched: set[str], after: History) -> None:
        if topics.CAMPAIGN in touched:
            self.setup = state.rulebook(after).setup
        for topic in touched:
            who = topic.partition(":")[2]
            if topic.startswith(topics.CHARACTERS):
                self.cast.pop(int(who), None)
                self.cast |= characters(after.read(topic).live)
            elif topic.startswith(topics.CIRCUMSTANCES):
                fresh = after.read(topic)
                kept = {
                    n: circumstance
                    for n, circumstance in self.in_force.items()
                    if n not in fresh.entries
                }
                self.in_force = dict(sorted((kept | circumstances(fresh.live)).items()))
