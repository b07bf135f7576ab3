"""Whatever came between a call and the result that now stands. None of it is a problem."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from ledger.audit.claims import Answered
from ledger.events import Amended, Called, DiceFell, Entry, Overruled, PowerUsed, Voided
from ledger.projections.rolls import Roll, Version, rolls
from ledger.reading.history import PAGE, History
from ledger.reports.page import Page, page
from ledger.words import counted, plain, when

NAMED = 10
"""How many the text names. The rest are counted, so that it stays short."""

Sort = Literal[
    "amended", "rerolled", "overruled", "voided", "waiting", "other-dice", "no-word-kept", "power"
]


@dataclass(frozen=True)
class Intervention:
    entry: int
    kind: Sort
    text: str


@dataclass
class Noticed:
    """The rolls that are worth a second look, gathered as the audit goes."""

    called: set[int] = field(default_factory=set)
    changed: set[int] = field(default_factory=set)


def interventions(
    history: History, numbers: Collection[int], kept: Mapping[int, Answered]
) -> Iterator[Intervention]:
    """`kept` has, for a character whose player gave their file, the nonces that they answered."""
    wanted = sorted(numbers)
    for start in range(0, len(wanted), PAGE):
        some = wanted[start : start + PAGE]
        told = page(history, history.about(some), 0, 0)
        for roll in (told.rolls[n] for n in some if n in told.rolls):
            for kind, text in _of(told.at(roll.n), roll, kept):
                yield Intervention(roll.n, kind, plain(f"{told.at(roll.n).mention(roll.n)} {text}"))


def _of(told: Page, roll: Roll, kept: Mapping[int, Answered]) -> Iterator[tuple[Sort, str]]:
    if (void := told.voids.get(roll.n)) and isinstance(void.event, Voided):
        if not _went_with_its_hit(told, roll, void.event):
            yield "voided", f"was voided by #{void.n}: {void.event.why}"
        return
    for index, version in enumerate(roll.versions):
        if isinstance(event := version.event, Amended) and not _is_a_reaction(told, event):
            before, after = roll.call(index - 1), roll.call(index)
            if "mistyped" in event.rerolls.values():
                yield "amended", f"had what was typed of its dice corrected, by #{version.n}"
                continue
            if not event.rerolls or _judged_by(before) != _judged_by(after):
                yield "amended", f"was amended after the dice, by #{version.n}"
            if event.rerolls:
                yield "rerolled", f"was rerolled by #{version.n}"
        yield from _answers(told, version, kept)
    yield from _reactions(told, roll)
    yield from _outlasted(told, roll)
    for entry in _voided_throws(told, roll):
        yield "voided", f"had further dice at #{entry.n}, voided by #{told.voids[entry.n].n}"
    for entry in roll.overrulings:
        assert isinstance(entry.event, Overruled)
        yield "overruled", f"was overruled by #{entry.n}: {entry.event.why}"
    if roll.status == "waiting":
        yield "waiting", "is still waiting for dice"
    elif roll.status == "blind" or (roll.results_secret and not roll.secret):
        yield "waiting", "is blind, and has not been revealed"


def _went_with_its_hit(told: Page, damage: Roll, void: Voided) -> bool:
    """Whether a reaction made its attack a miss. That is listed, and is no doing of the GM's."""
    hit = damage.called.cause
    attack = rolls(told.history.about([hit]).live).get(hit) if hit else None
    for version in attack.versions if attack else ():
        if isinstance(event := version.event, Amended) and event.cmd == void.cmd:
            result = version.result(damage.roller)
            return (
                _is_a_reaction(told, event) and result is not None and result.outcome == "failure"
            )
    return False


def _is_a_reaction(told: Page, event: Amended) -> bool:
    """Then it is listed under the roll that the power answered."""
    live = told.history.about([event.power]).live if event.power else ()
    return any(isinstance(entry.event, PowerUsed) and entry.event.roll for entry in live)


def _reactions(told: Page, roll: Roll) -> Iterator[tuple[Sort, str]]:
    for entry in told.follow_ups.get(roll.n, ()):
        if isinstance(used := entry.event, PowerUsed) and entry.n not in told.voids:
            text = f"was answered by {told.name(used.character)}'s {used.name}, at #{entry.n}"
            if used.written < roll.n:
                unread = used.written not in told.history.about([used.written]).entries
                yield "power", text + when(unread, ", from a sheet that is sealed")
            else:
                yield "amended", f"{text}, which was put on the sheet after the roll"


def _outlasted(told: Page, roll: Roll) -> Iterator[tuple[Sort, str]]:
    """By a reaction to an earlier roll."""
    for version in roll.versions[1:]:
        used = next((entry.event for entry in told.history.fetch([version.event.power])), None)
        if isinstance(used, PowerUsed) and used.roll not in (0, roll.n, roll.called.cause):
            text = f"was judged again for {told.name(used.character)}'s {used.name}"
            yield "power" if used.written < used.roll else "amended", f"{text}, at #{version.n}"


def _judged_by(call: Called) -> object:
    return (
        call.target,
        call.task,
        call.setback,
        [(attempt.ability, attempt.terms) for attempt in call.attempts],
    )


def _answers(
    told: Page, version: Version, kept: Mapping[int, Answered]
) -> Iterator[tuple[Sort, str]]:
    for attempt in (attempt for attempt in version.event.attempts if attempt.nonce_entry):
        name = told.name(attempt.character)
        for event in version.dice(attempt.character):
            if attempt.witnessed and not (isinstance(event, DiceFell) and event.word):
                continue  # These are counted apart.
            if not isinstance(event, DiceFell):
                yield "other-dice", f"called for {name}'s joint dice, and was declined"
                continue
            words = kept.get(event.witness or attempt.character)
            if event.origin != "joint" and not event.extra:
                yield "other-dice", f"called for {name}'s joint dice, and got {event.origin} ones"
            elif event.word and words and words.lacks(attempt.nonce_entry or 0, event.cmd):
                yield (
                    "no-word-kept",
                    f"has a word for {name} that their device did not keep",
                )


def _voided_throws(told: Page, roll: Roll) -> list[Entry]:
    """Voided amendments that had, or called for, dice of their own."""
    later = told.follow_ups.get(roll.n, [])
    whole = rolls([told.entries[roll.n], *later])[roll.n]
    return [
        told.entries[version.n]
        for version in whole.versions[1:]
        if version.n in told.voids
        and any(
            attempt.nonce_entry or version.dice(attempt.character)
            for attempt in version.event.attempts
        )
    ]


def summary(found: Iterable[Intervention], called: Collection[int]) -> Iterator[str]:
    """The called rolls come first, since they are the ones that prove something."""
    listed = sorted(found, key=lambda act: act.entry in called)
    changed = {act.entry for act in listed}
    if called:
        clean = len(called) - len(changed.intersection(called))
        yield f"{clean:,} of {counted(len(called), 'called roll')} stand exactly as they fell."
    if others := len({act.entry for act in listed if act.kind != "power"}.difference(called)):
        yield f"{counted(others, 'other roll')} had a correction."
    # They are the rules at work, and would crowd the GM's own corrections out of the list.
    if answered := len({act.entry for act in listed if act.kind == "power"}):
        yield f"{counted(answered, 'roll')} had a reaction by a power that was on the sheet before."
    listed = [act for act in listed if act.kind != "power"]
    yield from (f"  {act.text[:200]}" for act in sorted(listed[-NAMED:], key=lambda act: act.entry))
    if rest := Counter(act.kind for act in listed[:-NAMED]):
        kinds = ", ".join(f"{count:,} {kind}" for kind, count in rest.items())
        yield f"  And {rest.total():,} more: {kinds}. The JSON lists them all."
