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
ImportedKind = Literal["", "attack", "damage", "death-save"]

Redo = Literal["new", "best", "lower", "higher", "mistyped"]
"""Which dice an amendment takes again: all, all to keep the best, one d20 of two, or those typed.
"""

Until = Literal["", "short-rest", "long-rest", "session-end"]
Word = Literal["up", "bloodied", "dying", "down", "stable", "dead"]
Change = Literal[
    "damage", "healing", "temporary", "saved", "failed", "revived", "rest", "set", "stable", "dead"
]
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
    "minimum", "reroll", "armour", "said-armour", "guard", "critical", "dying",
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
    witnessed: bool = False  # An NPC's, whose word any player's page may give.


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
    parts: tuple[int, ...] = ()  # Of damage, the amount of each of its types.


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
    rounds: Number = 0
    until: Until = ""
    cause: Number = 0  # The roll that brought it on.
    at_zero: bool = False  # It lasts for as long as they have no hit points.


class InspirationGranted(Event, frozen=True, tag="inspiration"):
    character: Number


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


class Ended(Event, frozen=True, tag="ending"):
    """A condition, a circumstance or an inspiration is over. `cause` is the roll that spent it."""

    target: Number
    character: Number = NOBODY
    cause: Number = 0


class SessionStarted(Event, frozen=True, tag="session-start"):
    """`played_at` is set on a session that was imported."""

    number: int
    title: str = ""
    played_at: str = ""


class SessionEnded(Event, frozen=True, tag="session-end"):
    number: int
    played_at: str = ""


class Noted(Event, frozen=True, tag="note"):
    """A sealed one may be whispered `to` one character's player."""

    text: str
    to: Number = NOBODY
    about: Number = 0
    """An imported roll that has since been changed or deleted at its source."""


class RulingFixed(Event, frozen=True, tag="ruling"):
    """What the players may not see of a public call."""

    call: Number
    terms: dict[int, tuple[Term, ...]] = {}
    target: int | None = None
    against: Number | None = None
    rival: Number = NOBODY
    expression: str = ""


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
    fight: Literal["", "start", "join"] = ""
    victims: tuple[Number, ...] = ()
    weapon: str = ""
    ranged: bool = False
    cause: Number = 0  # The attack whose damage this is.
    half_for: Number = 0
    critical: bool = False
    temporary: bool = False
    blind: bool = False  # Its dice and results are sealed until it is revealed.
    own: Number = 0  # A player started it: this is the how-manieth such roll of theirs lately.
    veiled: bool = False  # Sealed only for its roller's sake. What it does to others is public.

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
    witness: Number = NOBODY  # The character whose player gave an NPC's word.
    follows: bool = False  # A hit's damage, from the nonce and the word of its attack.


class WordGiven(Event, frozen=True, tag="word"):
    """All that is public of the answer to a blind call. With other dice it has no word."""

    call: Number
    character: Number
    nonce_entry: Number
    word: str = ""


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
    """With no outcome, winner or total, it declares a tie."""

    call: Number
    why: str
    character: Number = NOBODY
    outcome: Outcome | None = None
    winner: Number | None = None
    total: Number | None = None


class Voided(Event, frozen=True, tag="void"):
    """A great void is several entries: the first counts the `rest`, which are `continued`."""

    targets: tuple[Number, ...]
    why: str
    undo: bool = False
    undone: Number = 0  # The command that an undo took back.
    rest: Number = 0
    continued: bool = False
    follows: bool = False  # Nobody asked for it: a correction left its targets without a cause.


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


class HealthChanged(Event, frozen=True, tag="health"):
    """Without a `cause`, it is the GM's word. One that replaces another takes its `place`."""

    character: Number
    change: Change
    amount: Number = 0
    cause: Number = 0
    hit: Number = 0
    steps: tuple[str, ...] = ()
    ruled: bool = False  # Something secret bore on the amount, and is not among the steps.
    place: Number = 0


class Looked(Event, frozen=True, tag="look"):
    """How someone looks now, which is public even when their hit points are not."""

    character: Number
    health: Word


class Turned(Event, frozen=True, tag="turn"):
    """The whole state of a fight, as far as this entry's readers may know it."""

    rolls: tuple[Number, ...]
    order: tuple[Number, ...] = ()
    round: Number = 1
    current: Number = NOBODY
    over: bool = False


class Rested(Event, frozen=True, tag="rest"):
    characters: tuple[Number, ...]
    long: bool = False
    haven: bool = False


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
    kind: ImportedKind = ""
    session: Number = 0
    fate: tuple[Annotated[int, Meta(ge=-1, le=1)], ...] = ()


class Sealed(Event, frozen=True, tag="sealed"):
    seal: str


AnyEvent = (
    CampaignStarted | SettingsChanged | SkillAdded
    | CharacterAdded | CharacterIntroduced | CharacterRenamed | CharacterRetired | SheetChanged
    | ConditionAdded | InspirationGranted | CircumstanceAdded | Ended
    | SessionStarted | SessionEnded | Noted
    | RulingFixed | NonceDrawn | Called | DiceFell | Declined | Resolved
    | Amended | Overruled | Voided | Revealed | DisputeOpened | DisputeSettled
    | WordGiven | HealthChanged | Looked | Turned | Rested | RollImported | Sealed
)  # fmt: skip
RollPart = RulingFixed | NonceDrawn | WordGiven | DiceFell | Declined | Resolved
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
        case DiceFell() | WordGiven() | Declined() | Resolved() | Amended() | Overruled():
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


def may_be_blind(event: AnyEvent, target: AnyEvent) -> bool:
    """The one way in which something sealed may answer or correct something public."""
    results = (DiceFell, Declined, Resolved, Amended, Overruled)
    return isinstance(target, Called) and target.blind and isinstance(event, results)


def involved(event: AnyEvent) -> list[int]:
    """The characters that an event names."""
    match event:
        case Called():
            found = [
                *(attempt.character for attempt in event.attempts),
                event.rival,
                *event.victims,
            ]
        case Turned():
            found = list(event.order)
        case CircumstanceAdded() | Rested():
            found = list(event.characters)
        case RulingFixed():
            found = [event.rival]
        case Noted():
            found = [event.to]
        case DiceFell():
            found = [event.character, event.witness]
        case _:
            found = [getattr(event, "character", NOBODY)]
    return [who for who in found if who != NOBODY]


def type_of(event: AnyEvent) -> str:
    """Its `type` in the stored text."""
    return str(event.__struct_config__.tag)
