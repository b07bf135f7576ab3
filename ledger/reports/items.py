"""An entry as it is told. The terminal, JSON, exports and the players' page only render these."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from ledger.events import Face, Origin, Outcome, Status, TermKind
from ledger.projections.disputes import Dispute
from ledger.words import when


class ShownFace(Face, frozen=True, omit_defaults=False):
    """Stored text leaves defaults out. JSON for a script has every key."""


class ShownTerm(Struct, frozen=True):
    """A term, with its label in words."""

    kind: TermKind
    label: str
    value: int = 0
    sides: int = 0
    sources: tuple[int, ...] = ()
    type: str = ""


class Section(Struct, frozen=True):
    heading: str
    lines: list[str]


class Correction(Struct, frozen=True):
    """An amendment, a power or an overruling, or word of a change at an import's source."""

    id: int
    kind: str
    text: str


class Item(Struct, kw_only=True):
    """One thing that happened. `text` has no control characters but its own line breaks."""

    id: int
    at: str
    kind: str
    text: str
    by: str
    session: int | None = None
    note: str | None = None
    characters: list[str] = []
    secret: bool = False
    voided: bool = False
    void_reason: str | None = None
    rests_on_voided: bool = False
    disputes: list[Dispute] = []
    explanation: list[Section] | None = None
    receipt: str | None = None
    warnings: list[str] = []
    others: list["Item"] = []
    """What else the command that wrote this wrote."""
    now: list[str] = []
    """How that command left things, such as the hit points of those it hurt."""
    backup: str | None = None
    """The file in which ending a session left a backup, or for a long ledger soon will."""

    def remarks(self) -> Iterator[str]:
        """What is said under it, wherever it is shown."""
        if self.note:
            yield f"Note: {' '.join(self.note.split())}"
        if self.voided:
            yield f"Voided: {self.void_reason}"
        if self.rests_on_voided:
            yield "Rests on an entry that was later voided or corrected."
        for dispute in self.disputes:
            ruling = dispute.standing + when(dispute.settlement, f": {dispute.settlement}")
            yield f"Disputed by {dispute.raised_by} ({dispute.why}); {ruling}"


class Participant(Struct, kw_only=True):
    """One person's part in a roll. What the viewer cannot know is None.

    `text` is the whole line. `name`, `test`, `working` and `verdict` are its pieces, for a page to
    lay out. `rolled_total` and `rolled_outcome` are as first judged, before any correction.
    """

    id: int
    character: str | None
    text: str
    name: str = ""
    test: str = ""
    working: str = ""
    verdict: list[str] = []
    status: Status | Literal["blind"] = "decided"
    ability: str | None = None
    skill: str | None = None
    faces: tuple[ShownFace, ...] = ()
    terms: tuple[ShownTerm, ...] = ()
    natural: int | None = None
    called_out: int | None = None
    total: int | float | None = None
    target: int | None = None
    outcome: Outcome | None = None
    critical: Outcome | None = None
    effect: str | None = None
    origin: Origin | None = None
    word: str | None = None
    public_total: int | float | None = None
    rolled_total: int | float | None = None
    rolled_outcome: Outcome | None = None
    awaited_dice: tuple[int, ...] = ()
    formula: str | None = None
    """An imported roll's, as its source wrote it."""
    degree: str | None = None
    """Under a book of formulas, such as "partial success"."""


class RollItem(Item, kw_only=True):
    """A whole roll. For one person, the fields from `natural` to `origin` repeat `results[0]`."""

    results: list[Participant]
    status: Status | Literal["blind"] = "decided"
    task: str | None = None
    rolled_at: str | None = None
    natural: int | None = None
    total: int | float | None = None
    target: int | None = None
    outcome: Outcome | None = None
    critical: Outcome | None = None
    origin: Origin | None = None
    winner: str | None = None
    order: list[str] | None = None
    totals: dict[str, int | float | None] = {}
    corrections: list[Correction] = []
    public_total: int | float | None = None
    victims: list[str] = []
    damage: int | None = None
    imported_kind: str | None = None
    """For an imported roll: attack, damage or death-save, if it is one."""
    rules: str | None = None
    """The version that judged it, such as "a5e/2"."""
    label: str | None = None
    """The name of its power, or of the saved roll that it is."""
    degree: str | None = None

    def remarks(self) -> Iterator[str]:
        yield from (correction.text for correction in self.corrections)
        yield from super().remarks()


class TurnItem(Item, kw_only=True):
    """A turn of a fight. Once the fight is over it has no round."""

    round: int | None = None
    current: str | None = None
    order: list[str] = []
