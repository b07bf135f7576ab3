"""Taking entries back, opening them, and quarrelling about them."""

from typing import Literal

from ledger import topics
from ledger.events.base import Event, Fetch, Teller, inherited
from ledger.events.rolls import Amended
from ledger.events.values import Number
from ledger.words import counted

Decision = Literal["upheld", "voided", "overruled", "corrected"]

DECISIONS: dict[str, str] = {
    "upheld": "it stands",  # A player would read "upheld" as having won.
    "voided": "it is voided",
    "overruled": "its outcome is overruled",
    "corrected": "it has been corrected",
}


class Voided(Event, frozen=True, tag="void"):
    """A great void is several entries: the first counts the `rest`, which are `continued`."""

    targets: tuple[Number, ...]
    why: str
    undo: bool = False
    undone: Number = 0  # The command that an undo took back.
    rest: Number = 0
    continued: bool = False
    follows: bool = False  # Nobody asked for it: it follows from a correction.

    secrecy = "shared"

    def topics(self, n: int, fetch: Fetch) -> set[str]:
        return inherited(n, self.targets, fetch) - {topics.UNOPENED}

    def line(self, n: int, teller: Teller) -> str:
        what = teller.mention(self.targets[0]) if self.targets else "nothing"
        # An amendment's own dice and resolution are not worth a mention.
        if len(self.targets) > 1 and not isinstance(teller.event(self.targets[0]), Amended):
            others = len(self.targets) + self.rest - 1
            what += f" and {counted(others, 'more entry', 'more entries')}"
        return f"{'Undoes' if self.undo else 'Voids'} {what}: {self.why}"

    def corrects(self) -> tuple[int, ...]:
        return self.targets


class Revealed(Event, frozen=True, tag="reveal"):
    target: Number
    opens: tuple[Number, ...]

    secrecy = "public"

    def topics(self, n: int, fetch: Fetch) -> set[str]:
        return inherited(n, self.opens, fetch) - {topics.UNOPENED} | {topics.OPENINGS}

    def line(self, n: int, teller: Teller) -> str:
        return f"Reveals {teller.mention(self.target)}"

    def opened(self) -> tuple[int, ...]:
        return self.opens


class DisputeOpened(Event, frozen=True, tag="dispute"):
    target: Number
    raised_by: str
    why: str

    secrecy = "shared"

    def topics(self, n: int, fetch: Fetch) -> set[str]:
        return {topics.DISPUTES, topics.about(self.target)}

    def line(self, n: int, teller: Teller) -> str:
        return f"{self.raised_by} disputes {teller.mention(self.target)}: {self.why}"

    def corrects(self) -> tuple[int, ...]:
        return (self.target,)


class DisputeSettled(Event, frozen=True, tag="settlement"):
    dispute: Number
    target: Number
    decision: Decision
    why: str

    secrecy = "shared"

    def topics(self, n: int, fetch: Fetch) -> set[str]:
        return {topics.DISPUTES, topics.about(self.target)}

    def line(self, n: int, teller: Teller) -> str:
        decided = DECISIONS[self.decision]
        return f"Dispute #{self.dispute} about #{self.target} is settled, {decided}: {self.why}"

    def corrects(self) -> tuple[int, ...]:
        return (self.target,)
