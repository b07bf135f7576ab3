"""Everything that a ledger can record.

These are the stored format: tags, field names and defaults never change, since a field at its
default is left out. A character is known by the number of the entry that added it.
"""

from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec import Meta, Struct

from ledger.labels import LABELS

FORMAT = 2
NOBODY = 0

Number = Annotated[int, Meta(ge=0, le=2**53)]
Sides = Annotated[int, Meta(ge=1, le=1_000_000)]
Outcome = Literal["success", "failure"]
Status = Literal["decided", "tied", "waiting"]
Origin = Literal["drawn", "entered", "imported", "joint"]
Keep = Literal["new", "best"]

Redo = Literal["new", "best", "lower", "higher", "mistyped"]
"""Which dice an amendment takes again: all, all to keep the best, one d20 of two, or those typed.
"""
Role = Literal[
    "d20",
    "main",
    "expertise",
    "bonus",
    "standing",
    "critical",
    "roll-off",
    "replaced",
    "free",
    "mistyped",
]
TraitKind = Literal[
    "level", "cr", "score", "skill", "save", "tool", "language", "specialty",
    "expertise-die", "expertise-cap", "double", "jack-of-all-trades",
    "ac", "hp", "attack", "resist", "immune", "vulnerable", "roll",
]  # fmt: skip
TermKind = Literal[
    "ability", "proficiency", "modifier", "dice",
    "advantage", "disadvantage", "help", "inspiration",
    "expertise", "specialty", "cap", "cr", "rattled",
    "tool", "innate", "removed", "reopening",
    "trivial", "impossible", "lock", "untrained", "unable", "failure",
    "minimum", "reroll",
]  # fmt: skip


class Value(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    pass


class Trait(Value, frozen=True):
    """One line of a character sheet."""

    kind: TraitKind
    name: str = ""
    value: int | str | None = None


class Term(Value, frozen=True):
    """One thing that bears on an attempt. Without sources it is the GM's word.

    `label` is a name from the table, such as "rope". What the program would word has a `code`
    and `facts` instead; format 1 stored those words as the label.
    """

    kind: TermKind
    label: str
    value: int = 0
    sides: int = 0
    sources: tuple[Number, ...] = ()
    code: str = ""
    facts: tuple[str, ...] = ()

    @classmethod
    def coded(
        cls, kind: TermKind, code: str, *facts: str,
        value: int = 0, sides: int = 0, sources: tuple[int, ...] = (),
    ) -> "Term":  # fmt: skip
        return cls(kind, "", value, sides, sources, code, facts)

    @property
    def words(self) -> str:
        return LABELS[self.code].format(*self.facts, "", "") if self.code in LABELS else self.label


class Attempt(Value, frozen=True):
    """One character's part in a call."""

    character: Number
    ability: str = ""
    skill: str = ""
    terms: tuple[Term, ...] = ()
    dice: tuple[Sides, ...] = ()
    critical_table: str = ""
    inspired_by: Number = NOBODY
    may_defend: bool = False
    nonce_entry: Number | None = None


class Die(Value, frozen=True):
    sides: Sides
    face: int


class Face(Value, frozen=True):
    """A die, and what the rules made of it."""

    sides: Sides
    face: int
    role: Role
    origin: Origin
    dropped: bool = False


class Result(Value, frozen=True):
    character: Number
    faces: tuple[Face, ...] = ()
    natural: int | None = None
    called_out: int | None = None
    total: int | None = None
    outcome: Outcome | None = None
    critical: Outcome | None = None
    effect: str = ""  # Only in format 1. It follows from the critical's table and die.
    declined: bool = False
    final: bool = False


class Event(Value, frozen=True, kw_only=True, tag_field="type"):
    at: str = ""
    cmd: Number = 0
    by: str = ""
    note: str = ""


class CampaignStarted(Event, frozen=True, tag="campaign"):
    id: str
    format: int
    name: str
    rules: str
    settings: dict[str, str] = {}


class SettingsChanged(Event, frozen=True, tag="settings"):
    settings: dict[str, str]


class SkillAdded(Event, frozen=True, tag="skill"):
    name: str
    ability: str
    modifier: int = 0
    category: str = ""
    innate: bool = False


class CharacterAdded(Event, frozen=True, tag="character"):
    name: str
    traits: tuple[Trait, ...]
    npc: bool = False
    band: str = ""


class CharacterIntroduced(Event, frozen=True, tag="introduction"):
    character: Number
    name: str


class CharacterRenamed(Event, frozen=True, tag="rename"):
    character: Number
    name: str
    was: str


class CharacterRetired(Event, frozen=True, tag="retirement"):
    character: Number


class SheetChanged(Event, frozen=True, tag="sheet"):
    character: Number
    traits: tuple[Trait, ...] = ()
    removed: tuple[Trait, ...] = ()


class ConditionAdded(Event, frozen=True, tag="condition"):
    character: Number
    name: str
    level: int = 0


class InspirationGranted(Event, frozen=True, tag="inspiration"):
    character: Number


class CircumstanceAdded(Event, frozen=True, tag="circumstance"):
    label: str
    characters: tuple[Number, ...] = ()
    task: str = ""
    on: tuple[str, ...] = ()
    terms: tuple[Term, ...] = ()
    reopens: bool = False


class Ended(Event, frozen=True, tag="ending"):
    """A condition, a circumstance or an inspiration is over. `cause` is the roll that spent it."""

    target: Number
    character: Number = NOBODY
    cause: Number = 0


class SessionStarted(Event, frozen=True, tag="session-start"):
    number: int
    title: str = ""


class SessionEnded(Event, frozen=True, tag="session-end"):
    number: int


class Noted(Event, frozen=True, tag="note"):
    """A sealed one may be whispered `to` one character's player."""

    text: str
    to: Number = NOBODY


class RulingFixed(Event, frozen=True, tag="ruling"):
    """What the players may not see of a public call."""

    call: Number
    terms: dict[int, tuple[Term, ...]] = {}
    target: int | None = None
    against: Number | None = None
    rival: Number = NOBODY


class NonceDrawn(Event, frozen=True, tag="nonce"):
    call: Number
    nonce: Annotated[str, Meta(pattern="^[0-9a-f]{64}$")]


class Called(Event, frozen=True, tag="call"):
    kind: str
    rules: str
    attempts: Annotated[tuple[Attempt, ...], Meta(min_length=1)]
    session: int | None = None
    task: str = ""
    target: int | None = None
    defended: bool = False
    opposed: bool = False
    against: Number | None = None
    rival: Number = NOBODY
    setback: str = ""
    expression: str = ""
    settings: dict[str, str] = {}
    no_critical: bool = False
    ruling: Number | None = None
    repeatable: bool = False

    @property
    def actors(self) -> tuple[Attempt, ...]:
        """Where one side only defends, the task is the actor's alone."""
        return self.attempts[:1] if self.defended else self.attempts

    def defends(self, character: int) -> bool:
        return self.defended and character != self.attempts[0].character

    def attempt(self, character: int) -> Attempt:
        return next(attempt for attempt in self.attempts if attempt.character == character)


class DiceFell(Event, frozen=True, tag="dice"):
    """A character's one throw, or `extra` dice that the rules asked for besides."""

    call: Number
    character: Number
    origin: Origin
    dice: tuple[Die, ...]
    called_out: int | None = None
    extra: bool = False
    word: str = ""
    nonce_entry: Number | None = None
    final: bool = False  # Nothing is added to what was called out.


class Declined(Event, frozen=True, tag="declined"):
    call: Number
    character: Number


class Resolved(Event, frozen=True, tag="resolution"):
    """All the results so far. Only one that is still waiting may be followed by another."""

    call: Number
    status: Status
    results: tuple[Result, ...]
    target: int | None = None
    outcome: Outcome | None = None
    critical: Outcome | None = None
    winner: Number | None = None
    order: tuple[Number, ...] = ()


class Amended(Event, frozen=True, tag="amendment"):
    call: Number
    attempts: tuple[Attempt, ...]
    target: int | None = None
    ruling: Number | None = None
    rerolls: dict[int, Redo] = {}
    task: str | None = None  # With None, these two are as first called.
    setback: str | None = None


class Overruled(Event, frozen=True, tag="overruling"):
    """With neither an outcome nor a winner, it declares a tie."""

    call: Number
    why: str
    character: Number = NOBODY
    outcome: Outcome | None = None
    winner: Number | None = None


class Voided(Event, frozen=True, tag="void"):
    """A great void is several entries: the first counts the `rest`, which are `continued`."""

    targets: tuple[Number, ...]
    why: str
    undo: bool = False
    undone: Number = 0  # The command that an undo took back.
    rest: Number = 0
    continued: bool = False


class Revealed(Event, frozen=True, tag="reveal"):
    target: Number
    opens: tuple[Number, ...]


class DisputeOpened(Event, frozen=True, tag="dispute"):
    target: Number
    raised_by: str
    why: str


class DisputeSettled(Event, frozen=True, tag="settlement"):
    dispute: Number
    target: Number
    decision: Literal["upheld", "voided", "overruled"]
    why: str


class RollImported(Event, frozen=True, tag="imported"):
    """History from another tool. `total` is text because it can be a fraction."""

    origin: Literal["imported"]
    source: str
    key: str
    dice: tuple[Die, ...]
    dropped: tuple[int, ...] = ()
    total: Annotated[str, Meta(pattern=r"^(-?[0-9]{1,16}(\.[0-9]+)?)?$")] = ""
    speaker: str = ""
    character: Number = NOBODY
    purpose: str = ""
    formula: str = ""
    rolled_at: str = ""
    occasion: str = ""


class Sealed(Event, frozen=True, tag="sealed"):
    seal: str


AnyEvent = (
    CampaignStarted | SettingsChanged | SkillAdded
    | CharacterAdded | CharacterIntroduced | CharacterRenamed | CharacterRetired | SheetChanged
    | ConditionAdded | InspirationGranted | CircumstanceAdded | Ended
    | SessionStarted | SessionEnded | Noted
    | RulingFixed | NonceDrawn | Called | DiceFell | Declined | Resolved
    | Amended | Overruled | Voided | Revealed | DisputeOpened | DisputeSettled
    | RollImported | Sealed
)  # fmt: skip
RollPart = RulingFixed | NonceDrawn | DiceFell | Declined | Resolved
Naming = CharacterIntroduced | CharacterRenamed | CharacterRetired


class Entry(Struct, frozen=True, gc=False):
    """An event in its place. A sealed one is `secret` until it has been revealed."""

    n: int
    event: AnyEvent
    sealed: bool = False
    secret: bool = False


def of_kinds(entries: Iterable[Entry], *kinds: type[Event]) -> list[Entry]:
    """Most entries are none of a fold's business, and this passes them far faster than `match`."""
    wanted = set(kinds)
    return [entry for entry in entries if type(entry.event) in wanted]


def corrected(event: AnyEvent) -> tuple[int, ...]:
    """The entries that an event answers, ends, corrects or disputes. It shares their secrecy."""
    match event:
        case DiceFell() | Declined() | Resolved() | Amended() | Overruled():
            return (event.call,)
        case Ended() | DisputeOpened() | DisputeSettled():
            return (event.target,)
        case Voided():
            return event.targets
    return ()


def opened_by(event: AnyEvent) -> tuple[int, ...]:
    """The sealed entries that a public event hands to the players."""
    if isinstance(event, DiceFell) and event.nonce_entry:
        return (event.nonce_entry,)
    return event.opens if isinstance(event, Revealed) else ()


def involved(event: AnyEvent) -> list[int]:
    """The characters that an event names."""
    match event:
        case Called():
            found = [*(attempt.character for attempt in event.attempts), event.rival]
        case CircumstanceAdded():
            found = list(event.characters)
        case RulingFixed():
            found = [event.rival]
        case Noted():
            found = [event.to]
        case _:
            found = [getattr(event, "character", NOBODY)]
    return [who for who in found if who != NOBODY]


def type_of(event: AnyEvent) -> str:
    """Its `type` in the stored text."""
    return str(event.__struct_config__.tag)
