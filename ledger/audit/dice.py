"""Checking a roll's dice, and judging it again."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from ledger.audit.findings import Fault
from ledger.dice import damage, faces
from ledger.dice.hand import sole_d20
from ledger.errors import Refused
from ledger.events import Attempt, Called, Declined, DiceFell, NonceDrawn, Resolved, Sealed
from ledger.kinds import kind_of
from ledger.projections.rolls import Roll, rolls
from ledger.reading.history import History
from ledger.rules.judgement import dice_of, hands_of, judge, without_totals
from ledger.rules.system import forced

_THROWS = (DiceFell, Declined)


def faults(roll: Roll, cmd: int, history: History) -> Iterator[Fault]:
    """Of the latest version, as far as the command `cmd` took it."""
    version = roll.versions[-1]
    yield from _parts(roll, cmd, history)
    for given in version.words:
        thrown = [event for event in version.dice(given.character) if _is_a_throw(event)]
        words = [event.word if isinstance(event, DiceFell) else "" for event in thrown]
        if not roll.called.blind or words not in ([], [given.word]):
            yield roll.n, "its dice were not rolled with the word that was given in public"
    resolutions = [part.n for part in version.parts if type(part.event) is Resolved]
    if version.parts and version.parts[-1].n not in resolutions:
        yield version.parts[-1].n, f"dice fell for roll #{roll.n}, but no resolution follows"
    if roll.status == "waiting" and not roll.waiting():
        yield version.n, "it is unresolved, yet waits for nobody"
    if version.resolution and resolutions[-1] >= cmd:
        check = _judged_again if version.open else _without_ruling
        yield from ((resolutions[-1], fault) for fault in check(roll, version.resolution))


def _is_a_throw(event: DiceFell | Declined) -> bool:
    return not (isinstance(event, DiceFell) and event.extra)


def _parts(roll: Roll, cmd: int, history: History) -> Iterator[Fault]:
    """Each character throws once, and nothing follows the final resolution."""
    version, free = roll.versions[-1], kind_of(roll.called).dice == "expression"
    attempts = {attempt.character: attempt for attempt in version.event.attempts}
    thrown, resolved = set[int](), 0
    for part in version.parts:
        event = part.event
        if resolved:
            yield part.n, f"roll #{roll.n} was already resolved by #{resolved}"
        if not isinstance(event, _THROWS):
            resolved = 0 if isinstance(event, Resolved) and event.status == "waiting" else part.n
            continue
        if (attempt := attempts.get(event.character)) is None:
            yield part.n, f"its character has no part in roll #{roll.n}"
            continue
        at_once = event.cmd == version.event.cmd
        if _is_a_throw(event):
            if attempt.character in thrown:
                yield part.n, f"roll #{roll.n} already has this character's dice"
            thrown.add(attempt.character)
            if not at_once and not attempt.nonce_entry:
                yield part.n, f"roll #{roll.n} was not waiting for these dice"
        if isinstance(event, DiceFell) and part.n >= cmd:
            yield from (
                (part.n, fault) for fault in _origin(event, attempt, at_once, free, history)
            )


def _origin(
    event: DiceFell, attempt: Attempt, at_once: bool, free: bool, history: History
) -> Iterator[str]:
    if any(not 1 <= die.face <= die.sides for die in event.dice):
        yield "it has a face that its die does not"
    if event.origin == "imported" or (event.called_out is not None and event.origin != "entered"):
        yield f"these dice cannot have the origin '{event.origin}'"
    if event.origin == "joint":
        yield from _joint(event, attempt, at_once, free, history)


def _joint(
    event: DiceFell, attempt: Attempt, at_once: bool, free: bool, history: History
) -> Iterator[str]:
    fixed = not at_once and attempt.nonce_entry and event.nonce_entry == attempt.nonce_entry
    if (
        event.extra
        or not event.nonce_entry
        or not (_of_its_attack(event, history) if event.follows else fixed)
    ):
        yield "its nonce is not one that an earlier call fixed for this roll"
        return
    if not free and not _as_fixed(event, attempt):
        yield "these are not the dice that the call fixed"
    for held in (entry.event for entry in history.fetch([event.nonce_entry])):
        if isinstance(held, Sealed):
            return  # Reported as a withheld opening.
        if not isinstance(held, NonceDrawn) or event.word != faces.reduced(event.word):
            yield "its nonce or its word is not in due form"
            return
        face = faces.joint(bytes.fromhex(held.nonce), event.word, event.follows)
        if any(face(die.sides) != die.face for die in event.dice):
            yield "its faces do not follow from the nonce and the word"


def _of_its_attack(event: DiceFell, history: History) -> bool:
    """Whether damage has the nonce and the word that its attack was just given, and its dice."""
    (call,) = (called.event for called in history.fetch([event.call]))
    if not isinstance(call, Called) or not (
        attack := rolls(history.about([call.cause]).live).get(call.cause)
    ):
        return False
    fixed, given = attack.call(0).expression, (event.word, event.nonce_entry, event.cmd)
    thrown = (
        throw for throw in attack.versions[0].dice(event.character) if isinstance(throw, DiceFell)
    )
    return call.expression == (damage.twice_the_dice(fixed) if call.critical else fixed) and any(
        (throw.word, throw.nonce_entry, throw.cmd) == given for throw in thrown
    )


def _as_fixed(event: DiceFell, attempt: Attempt) -> bool:
    """A 1 may be rerolled, and a critical's d6 may follow. An expression's are judged with it."""
    sides = tuple(die.sides for die in event.dice)
    if attempt.open_ended:  # Which others were due is judged with its formulas.
        thrown = iter(sides)
        return all(fixed in thrown for fixed in attempt.dice)
    d20s = [die.face for die in event.dice[: attempt.dice.count(20)]]
    fixed = [attempt.dice, (20, *attempt.dice)] if 1 in d20s else [attempt.dice]
    return any(sides in (faces, (*faces, 6)) for faces in fixed)


def _judged_again(roll: Roll, recorded: Resolved) -> Iterator[str]:
    call, hands = roll.call(), hands_of(roll)
    try:
        again = judge(call, hands)
    except Refused as refusal:
        yield f"its dice do not fit its call: {refusal}"
        return
    if any(hand.supply.unused for hand in hands.values()):
        yield "more dice fell than the roll takes"
    for attempt in call.actors:
        if (
            not attempt.dice
            and not forced(attempt)
            and kind_of(call).dice == "rules"
            and dice_of(call, attempt)
        ):
            yield "no dice fell, though the outcome was open"
    again = without_totals(again) if call.ruling else again
    results = tuple(
        [replace(result, effect="") if result.effect else result for result in recorded.results]
    )
    if again != replace(recorded, results=results, call=0, at="", cmd=0, by="", note=""):
        due = ", ".join(
            f"{result.total} ({result.outcome or 'no outcome'})" for result in again.results
        )
        due = ", ".join(str(result.outcome) for result in again.results) if call.ruling else due
        yield f"it does not follow from the dice and the terms, which give {due}"


def _without_ruling(roll: Roll, recorded: Resolved) -> Iterator[str]:
    """With the ruling sealed, only the faces can be checked."""
    for result in recorded.results:
        fallen = Counter(
            (die.sides, die.face, event.origin)
            for version in roll.versions
            for event in version.dice(result.character)
            if isinstance(event, DiceFell)
            for die in event.dice
        )
        shown = Counter((face.sides, face.face, face.origin) for face in result.faces)
        kept = [face.face for face in result.faces if face.role == "d20" and not face.dropped]
        own = sole_d20(face for face in result.faces if face.role == "main")
        if shown != fallen or [*kept, own][0] != result.natural or kept[1:]:
            yield "its faces are not those that fell"
