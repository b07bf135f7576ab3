"""Characters, and what befalls them: sheets, conditions, circumstances and inspiration."""

from collections.abc import Iterable

from ledger import topics
from ledger.events.base import Event, Fetch, Teller, inherited
from ledger.events.values import NOBODY, Number, Term, Trait, Until
from ledger.words import counted, listed, when

_UNTIL = {
    "": "",
    "short-rest": ", until a short rest",
    "long-rest": ", until a long rest",
    "session-end": ", until the session ends",
}


def _lasting(rounds: int, until: Until) -> str:
    return when(rounds, f", for {counted(rounds, 'round')}") + _UNTIL[until]


def _timed(rounds: int, until: Until) -> set[str]:
    return {topics.TIMED} if rounds or until else set()


def _of_lines(who: int, lines: Iterable[Trait]) -> set[str]:
    return {
        topics.health(who) if line.kind == "hp" else topics.saved_roll(line.name)
        for line in lines
        if line.kind in ("hp", "roll")
    }


def _of_naming(who: int) -> set[str]:
    return {topics.ROSTER, topics.character(who), topics.about(who)}


class CharacterAdded(Event, frozen=True, tag="character"):
    name: str
    traits: tuple[Trait, ...]
    npc: bool = False
    band: str = ""

    secrecy = "chosen"

    def topics(self, n: int, fetch: Fetch) -> set[str]:
        own = {topics.ROSTER, topics.character(n), topics.name(self.name)}
        return own | _of_lines(n, self.traits)

    def line(self, n: int, teller: Teller) -> str:
        # Scores of 10 are the default, and would bury the rest.
        notable = (
            trait.words for trait in self.traits if (trait.kind, trait.value) != ("score", 10)
        )
        joins = "is added as an NPC" if self.npc else "joins the party"
        return f"{teller.name(n)} {joins}: {', '.join(notable)}"

    def gist(self, n: int, teller: Teller) -> str:
        return self.name


class CharacterIntroduced(Event, frozen=True, tag="introduction"):
    character: Number
    name: str

    secrecy = "public"

    def topics(self, n: int, fetch: Fetch) -> set[str]:
        return _of_naming(self.character) | {topics.name(self.name)}

    def line(self, n: int, teller: Teller) -> str:
        return f"{teller.name(self.character)} appears"

    def involves(self) -> tuple[int, ...]:
        return (self.character,)


class CharacterRenamed(Event, frozen=True, tag="rename"):
    character: Number
    name: str
    was: str

    secrecy = "chosen"

    def topics(self, n: int, fetch: Fetch) -> set[str]:
        return _of_naming(self.character) | {topics.name(self.name)}

    def line(self, n: int, teller: Teller) -> str:
        return f"{self.was} is now called {self.name}"

    def involves(self) -> tuple[int, ...]:
        return (self.character,)


class CharacterRetired(Event, frozen=True, tag="retirement"):
    character: Number

    secrecy = "chosen"

    def topics(self, n: int, fetch: Fetch) -> set[str]:
        return _of_naming(self.character)

    def line(self, n: int, teller: Teller) -> str:
        return f"{teller.name(self.character)} retires"

    def involves(self) -> tuple[int, ...]:
        return (self.character,)


class SheetChanged(Event, frozen=True, tag="sheet"):
    character: Number
    traits: tuple[Trait, ...] = ()
    removed: tuple[Trait, ...] = ()
    rules: str = ""  # With a new maximum, those that say what becomes of the hit points.

    secrecy = "chosen"

    def topics(self, n: int, fetch: Fetch) -> set[str]:
        lines = _of_lines(self.character, self.traits + self.removed)
        return {topics.character(self.character), *lines}

    def line(self, n: int, teller: Teller) -> str:
        changes = [trait.words for trait in self.traits]
        changes += [f"no longer {trait.words}" for trait in self.removed]
        return f"{teller.name(self.character)}'s sheet: {', '.join(changes)}"

    def gist(self, n: int, teller: Teller) -> str:
        return self.line(n, teller)

    def involves(self) -> tuple[int, ...]:
        return (self.character,)


class ConditionAdded(Event, frozen=True, tag="condition"):
    character: Number
    name: str
    level: int = 0
    rounds: Number = 0
    until: Until = ""
    cause: Number = 0  # The roll that brought it on.
    at_zero: bool = False  # It lasts for as long as they have no hit points.

    secrecy = "chosen"

    @property
    def words(self) -> str:
        return f"{self.name} {self.level}" if self.level else self.name

    def topics(self, n: int, fetch: Fetch) -> set[str]:
        cause = {topics.about(self.cause)} if self.cause else set()
        return {topics.character(self.character), *cause, *_timed(self.rounds, self.until)}

    def line(self, n: int, teller: Teller) -> str:
        lasting = _lasting(self.rounds, self.until)
        return f"{teller.name(self.character)}'s condition: {self.words}{lasting}"

    def gist(self, n: int, teller: Teller) -> str:
        return self.line(n, teller)

    def involves(self) -> tuple[int, ...]:
        return (self.character,)

    def caused_by(self) -> int:
        return self.cause


class InspirationGranted(Event, frozen=True, tag="inspiration"):
    character: Number

    secrecy = "chosen"

    def topics(self, n: int, fetch: Fetch) -> set[str]:
        return {topics.character(self.character)}

    def line(self, n: int, teller: Teller) -> str:
        return f"{teller.name(self.character)} gains inspiration"

    def gist(self, n: int, teller: Teller) -> str:
        return f"{teller.name(self.character)}'s inspiration"

    def involves(self) -> tuple[int, ...]:
        return (self.character,)


class CircumstanceAdded(Event, frozen=True, tag="circumstance"):
    label: str
    characters: tuple[Number, ...] = ()
    task: str = ""
    on: tuple[str, ...] = ()
    terms: tuple[Term, ...] = ()
    reopens: bool = False
    rounds: Number = 0
    until: Until = ""
    once: bool = False

    secrecy = "chosen"

    def words(self, names: Iterable[str]) -> str:
        text = f"“{self.label}” for {listed(names) or 'everyone'}"
        text += when(self.task, f" at “{self.task}”") + when(self.on, f" on {listed(self.on)}")
        effects = [
            (term.amount or term.kind.replace("reroll", "1s rerolled"))
            + when(term.label != self.label, f" {term.label}")
            for term in self.terms
        ]
        if self.reopens:
            effects.append("a meaningful change")
        text += when(effects, f": {', '.join(effects)}")
        return text + _lasting(self.rounds, self.until) + when(self.once, ", once")

    def topics(self, n: int, fetch: Fetch) -> set[str]:
        whose = map(topics.circumstances, self.characters or [NOBODY])
        return {*whose, *_timed(self.rounds, self.until)}

    def line(self, n: int, teller: Teller) -> str:
        return f"Circumstance {self.words(map(teller.name, self.characters))}"

    def gist(self, n: int, teller: Teller) -> str:
        return f"“{self.label}”"

    def involves(self) -> tuple[int, ...]:
        return self.characters


class Ended(Event, frozen=True, tag="ending"):
    """A condition, a circumstance or an inspiration is over. `cause` is the roll that spent it."""

    target: Number
    character: Number = NOBODY
    cause: Number = 0
    place: Number = 0  # When it ended, where a correction has shown that to be earlier.

    secrecy = "shared"

    def topics(self, n: int, fetch: Fetch) -> set[str]:
        cause = {topics.about(self.cause)} if self.cause else set()
        return inherited(n, [self.target], fetch) | cause

    def line(self, n: int, teller: Teller) -> str:
        how = when(self.cause, f", by #{self.cause}") + when(self.place, f", as of #{self.place}")
        return f"Ends {teller.mention(self.target)}{how}"

    def involves(self) -> tuple[int, ...]:
        return (self.character,)

    def corrects(self) -> tuple[int, ...]:
        return (self.target,)

    def caused_by(self) -> int:
        return self.cause


Naming = CharacterIntroduced | CharacterRenamed | CharacterRetired
