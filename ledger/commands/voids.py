"""Taking entries back without erasing them."""

from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from ledger import events, inputs, topics
from ledger.commands.draft import Draft, decide
from ledger.errors import Refused, Use, uses
from ledger.events import Amended, Entry, RollPart, Voided
from ledger.projections.characters import characters
from ledger.projections.rolls import rolls
from ledger.reading import state
from ledger.reading.history import PAGE, History
from ledger.reading.seen import Seen, seen
from ledger.words import key, phrase

_UNDONE = "entered by mistake"


@decide.register
def void(command: inputs.Void, draft: Draft) -> int:
    history = draft.history
    entry, about = state.lead(history, command.id)
    if command.whole_command:
        heads = _heads(history, entry.event.cmd)
    else:
        _check_voidable(history, entry, about)
        # One void of public and of sealed entries is written as two.
        heads = _voids_with(history, entry) if isinstance(entry.event, Voided) else [entry]
    if not heads or _voided_again(history, heads):
        raise Refused(
            "All that came with #{n} is already voided.", "See {log}.", n=entry.n, **uses("log")
        )
    return _strike(draft, heads, Voided((), phrase(command.why, "reason")), command.note)


def _check_voidable(history: History, entry: Entry, about: Seen) -> None:
    n, void = entry.n, about.voids.get(entry.n)
    if void and _follows(void) and not _took_owed_damage(history, void):
        raise Refused(
            "#{n} is already voided, because of #{cause}.", "To bring it back, use {void}.",
            n=n, cause=_cause(history, void), void=Use("void", _cause(history, void)),
        )  # fmt: skip
    if void:
        raise Refused(
            "#{n} is already voided.",
            "To bring it back, use {void}.",
            n=n,
            void=Use("void", void.n),
        )
    if _only_follows(history, entry):
        raise Refused(
            "#{n} only follows from other entries.", "Void its cause, or use {undo}.",
            n=n, **uses("undo"),
        )  # fmt: skip


def _only_follows(history: History, entry: Entry) -> bool:
    """A wound does too, but voiding it is how one victim is spared."""
    match event := entry.event:
        case events.Looked() | events.Turned():
            return True
        case events.ConditionAdded() if event.cause:
            return True
    return not isinstance(event, events.HealthChanged) and _is_reconciled(history, entry)


def _follows(entry: Entry) -> bool:
    return isinstance(entry.event, Voided) and entry.event.follows


def _cause(history: History, consequence: Entry) -> int:
    """What its command set out to do."""
    deeds = (entry for entry in history.command(consequence.event.cmd) if _is_a_deed(entry))
    return next(deeds, consequence).n


def _is_a_deed(entry: Entry) -> bool:
    return not isinstance(
        entry.event, RollPart | events.CharacterIntroduced | events.DisputeSettled
    )


def _voids_with(history: History, void: Entry) -> list[Entry]:
    heads = _heads(history, void.event.cmd)
    alike = (head for head in heads if _follows(head) == _follows(void))
    voids = [head for head in alike if isinstance(head.event, Voided)]
    back = {n for head in voids for n in head.event.corrects()}
    for roll in history.fetch(back):
        hit = roll.event.cause if isinstance(roll.event, events.Called) else 0
        if (
            hit
            and hit not in back
            and not any(a.is_hit for a in state.standing_rolls(history, [hit]))
        ):
            raise Refused(
                "#{n} is the damage of #{hit}, which is no longer a hit.", n=roll.n, hit=hit
            )
    return voids


@decide.register
def undo(command: inputs.Undo, draft: Draft) -> int:
    history, n = draft.history, draft.history.upto
    while n > 1:
        first = next(history.command(n)).event.cmd
        heads = _heads(history, first)
        undos = [head.event for head in heads if isinstance(head.event, Voided) and head.event.undo]
        if heads and not undos and not _voided_again(history, heads):
            return _undo(draft, command, heads, first)
        # Nothing between an undo and what it took back still counts.
        n = min(first, n, *(undo.undone for undo in undos if undo.undone)) - 1
    raise Refused("There is nothing left to undo: the campaign's first entry stays.")


def _undo(draft: Draft, command: inputs.Undo, heads: Sequence[Entry], first: int) -> int:
    reason = _UNDONE if command.why is None else phrase(command.why, "reason")
    n = _strike(draft, heads, Voided((), reason, True, first), command.note)
    if heads[0].n < first:
        draft.warnings.append(
            f"An answer cannot be taken back alone, so all of #{heads[0].n} is voided. To "
            f"correct only a face, `void {n}`, then `amend` it with the right dice."
        )
    return n


def follow(draft: Draft, heads: Sequence[Entry], why: str) -> None:
    """Void what a correction has left without a cause."""
    if heads:
        _strike(draft, heads, Voided((), why, follows=True), "")


def follow_suit(draft: Draft, seen: Seen, entries: Sequence[Entry], due: bool, why: str) -> None:
    """Void consequences that are not `due`, or bring back those that `follow` took and are."""
    if not due:
        follow(draft, [entry for entry in entries if entry.n not in seen.voids], why)
        return
    taken = {void.n: void for entry in entries if (void := seen.voids.get(entry.n))}
    follow(draft, [void for void in taken.values() if _follows(void)], why)


def _heads(history: History, cmd: int) -> list[Entry]:
    """What a command did that still counts. An answer stands for the roll that it answered."""
    written = [entry.n for entry in history.command(cmd)]
    heads: dict[int, Entry] = {}
    for entry in history.about(written).live:
        if not written[0] <= entry.n <= written[-1] or _is_reconciled(history, entry):
            continue
        if isinstance(entry.event, events.Resolved):
            heads |= _answered(history, entry.n, entry.event.call)
        elif not isinstance(entry.event, RollPart | events.CharacterIntroduced):
            heads[entry.n] = entry
    only_looks = all(isinstance(entry.event, events.Looked) for entry in heads.values())
    return [] if only_looks else list(heads.values())


def _answered(history: History, resolution: int, call: int) -> dict[int, Entry]:
    about = history.about([call])
    roll = rolls(about.live).get(call)
    return {
        version.n: about.entries[version.n]
        for version in (roll.versions if roll else ())
        if resolution in (part.n for part in version.parts)
    }


def _is_reconciled(history: History, entry: Entry) -> bool:
    """Whether it follows from other entries, and is worked out again when they are voided."""
    match event := entry.event:
        case events.HealthChanged():
            return bool(event.cause)
        case events.ConditionAdded():
            return event.at_zero
        case events.Ended() if event.character and entry.n != event.cmd:
            ended = (target.event for target in history.fetch([event.target]))
            return any(
                isinstance(event, events.ConditionAdded) and event.at_zero for event in ended
            )
        case Voided(follows=True):
            return not _took_owed_damage(history, entry)
    return False


def _took_owed_damage(history: History, void: Entry) -> bool:
    """A hit's damage has dice, so it cannot be worked out again, and must be brought back."""
    command = (entry.event for entry in history.command(void.event.cmd))
    why = void.event.why if isinstance(void.event, Voided) else None
    # What is sealed of it has a void of its own, for the same reason.
    struck = [
        n
        for other in command
        if isinstance(other, Voided) and other.why == why
        for n in other.targets
    ]
    hits = {
        entry.event.cause
        for entry in history.fetch(struck)
        if isinstance(entry.event, events.Called)
    }
    live = (entry.event for entry in history.about(hits).live)
    return bool(hits - {event.cause for event in live if isinstance(event, events.Called)})


def _strike(draft: Draft, heads: Iterable[Entry], blank: Voided, note: str) -> int:
    history, first = draft.history, draft.next
    struck = (entry for head in heads for entry in _restored_by(history, head) or [head])
    targets = {entry.n: entry for head in struck for entry in _with_parts(history, head)}
    for secret in (False, True):
        numbers = tuple(sorted(n for n, entry in targets.items() if entry.secret == secret))
        # Whoever reads a voided entry reads its void, so none is larger than a page.
        for start in range(0, len(numbers), PAGE):
            rest = 0 if start else max(0, len(numbers) - PAGE)
            some = replace(
                blank, targets=numbers[start : start + PAGE], rest=rest, continued=start > 0
            )
            draft.add(some, secret=secret, note=note)
    if any(isinstance(e.event, Voided | events.CharacterRenamed) for e in targets.values()):
        _check_no_doubles(draft, targets.values())
    if any(isinstance(e.event, events.Noted) and not e.secret for e in targets.values()):
        draft.warnings.append(
            "The note's text is now kept out of the players' log and exports. It stays in the "
            "chain, where anyone with an archive can still read it."
        )
    return first


def _restored_by(history: History, head: Entry) -> list[Entry]:
    """What a void of voids brought back. Voiding that afresh keeps chains of voids short."""
    if not isinstance(head.event, Voided):
        return []
    voids = [entry.event for entry in history.fetch(head.event.targets)]
    if not all(isinstance(void, Voided) for void in voids):
        return []
    numbers = {n for void in voids for n in void.corrects()}
    seen = history.about(numbers)
    return [
        _successor(history, entry) if n in seen.voids else entry
        for n, entry in seen.entries.items()
        if n in numbers and not isinstance(entry.event, RollPart)
    ]


def _successor(history: History, voided: Entry) -> Entry:
    """The wound that has taken a wound's place, if there is one."""
    wound = voided.event
    if isinstance(wound, events.HealthChanged) and wound.cause:
        for entry in history.about([wound.cause]).live:
            later = entry.event
            if isinstance(later, events.HealthChanged) and later.place == (wound.place or voided.n):
                return entry
    return voided


def _voided_again(history: History, heads: Iterable[Entry]) -> bool:
    back = {entry.n for head in heads for entry in _restored_by(history, head)}
    return bool(back) and back <= history.about(back).voids.keys()


def _with_parts(history: History, head: Entry) -> list[Entry]:
    """Voiding a call voids its whole roll, so only the call is listed."""
    match event := head.event:
        case events.CampaignStarted():
            raise Refused(
                "The first entry cannot be voided.",
                "To start again, make a new ledger with {create}.", **uses("create"),
            )  # fmt: skip
        case events.Revealed() | events.CharacterIntroduced():
            raise Refused(
                "#{n} showed the players something, which cannot be taken back.",
                "For an earlier entry, use {void}.", n=head.n, **uses("void"),
            )  # fmt: skip
        case Amended():
            return _from_version(history, head, event.call)
        case events.Called():
            live = history.about([head.n]).live
            caused = (entry for entry in live if entry.event.caused_by() == head.n)
            return [head, *(part for entry in caused for part in _with_parts(history, entry))]
        case (
            events.Rested() | events.SessionEnded() | events.ConditionAdded(at_zero=False, cause=0)
        ):
            return [head, *_came_with(history, head)]
        case events.CharacterAdded():
            live = history.about([head.n]).live
            return [head, *(e for e in live if isinstance(e.event, events.CharacterIntroduced))]
        case Voided():
            _check_corrections_fit(history, event)
    return [head]


def _from_version(history: History, amendment: Entry, call: int) -> list[Entry]:
    """An amendment, those that were built on it, and what they spent."""
    about = history.about([call])
    roll = rolls(about.live).get(call)
    later = [version for version in roll.versions if version.n >= amendment.n] if roll else []
    parts = (entry for version in later for entry in (about.entries[version.n], *version.parts))
    spent = (
        entry
        for entry in about.live
        if entry.n > amendment.n
        and isinstance(entry.event, events.Ended)
        and entry.event.cause == call
    )
    return [amendment, *parts, *spent]


def _came_with(history: History, head: Entry) -> list[Entry]:
    """What a rest or a session's end brought about, or the level that a condition replaced."""
    others = [entry for entry in _heads(history, head.event.cmd) if entry.n != head.n]
    if isinstance(head.event, events.Rested):
        return others
    endings = [
        entry for entry in others if isinstance(entry.event, events.Ended) and entry.n < head.n
    ]
    if not isinstance(condition := head.event, events.ConditionAdded):
        return endings
    ended = history.fetch([n for ending in endings for n in ending.event.corrects()])
    replaced = {
        entry.n
        for entry in ended
        if isinstance(entry.event, events.ConditionAdded) and entry.secret == head.secret
        if (entry.event.character, entry.event.name) == (condition.character, condition.name)
    }
    return [ending for ending in endings if ending.event.corrects()[0] in replaced]


def _check_corrections_fit(history: History, void: Voided) -> None:
    """An amendment or an overruling can only come back onto the version that it corrected."""
    for target in history.fetch(void.targets):
        if not isinstance(correction := target.event, Amended | events.Overruled):
            continue
        now = _corrections(history, correction.call)
        if isinstance(correction, Amended):
            then = _corrections(history.at(target.n - 1), correction.call)
            fits = now.keys() == then.keys() - set(void.targets)
        else:
            fits = not any(n > target.n and isinstance(later, Amended) for n, later in now.items())
        if not fits:
            again = Use("amend" if isinstance(correction, Amended) else "overrule", correction.call)
            raise Refused(
                "Roll #{n} has changed since.",
                "Use {again} afresh.",
                n=correction.call,
                again=again,
            )


def _corrections(history: History, call: int) -> dict[int, events.Event]:
    live = history.about([call]).live
    return {entry.n: entry.event for entry in events.of_kinds(live, Amended, events.Overruled)}


def _check_no_doubles(draft: Draft, struck: Iterable[Entry]) -> None:
    touched = {topic for topic, _ in events.index(list(struck), draft.history.fetch)}
    imports = (topic for topic in touched if topic.startswith(topics.IMPORTS))
    read = draft.history.read(topics.ROSTER, topics.SESSIONS, *imports)
    after = seen([*read.entries.values(), *draft.entries], "gm").live
    held = Counter(f"characters called '{key(who.name)}'" for who in characters(after).values())
    starts = (entry.event for entry in after if isinstance(entry.event, events.SessionStarted))
    held.update(f"sessions numbered {start.number}" for start in starts)
    keys = [entry.event.key for entry in after if isinstance(entry.event, events.RollImported)]
    if len(set(keys)) < len(keys):
        raise Refused("That would bring back rolls that have been imported again.", "They are in.")
    for what, count in held.items():
        if count > 1:
            raise Refused(
                "That would leave two {what}.", "Rename or void the newer one first.", what=what
            )
