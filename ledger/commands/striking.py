"""Writing a void, with all that goes with the entries that it strikes."""

from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from ledger import events, topics
from ledger.commands.deeds import heads_of, is_automatic
from ledger.commands.draft import Draft
from ledger.errors import Refused, Use, uses
from ledger.events import Amended, Entry, RollPart, Voided
from ledger.projections.characters import characters
from ledger.projections.rolls import rolls
from ledger.reading.history import PAGE, History
from ledger.reading.powers import made_with
from ledger.reading.seen import Seen, seen
from ledger.words import key


def follow(draft: Draft, heads: Sequence[Entry], why: str) -> None:
    """Void what a correction has left without a cause."""
    if heads:
        strike(draft, heads, Voided((), why, follows=True), "")


def follow_suit(draft: Draft, seen: Seen, entries: Sequence[Entry], due: bool, why: str) -> None:
    """Void consequences that are not `due`, or bring back those that `follow` took and are."""
    if not due:
        follow(draft, [entry for entry in entries if entry.n not in seen.voids], why)
        return
    taken = {void.n: void for entry in entries if (void := seen.voids.get(entry.n))}
    follow(draft, [void for void in taken.values() if is_automatic(void)], why)


def strike(draft: Draft, heads: Iterable[Entry], blank: Voided, note: str) -> int:
    history, first = draft.history, draft.next
    struck = (entry for head in heads for entry in restored_by(history, head) or [head])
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
    if events.of_kinds(targets.values(), Voided, events.CharacterRenamed):
        _check_no_doubles(draft, targets.values())
    if any(not note.secret for note in events.of_kinds(targets.values(), events.Noted)):
        draft.warn(
            "The note's text is now kept out of the players' log and exports. It stays in the "
            "chain, where anyone with an archive can still read it."
        )
    return first


def restored_by(history: History, head: Entry) -> list[Entry]:
    """What a void of voids brought back. Voiding that afresh keeps chains of voids short."""
    if not isinstance(head.event, Voided):
        return []
    voids = [entry.event for entry in history.fetch(head.event.targets)]
    if not all(isinstance(void, Voided) for void in voids):
        return []
    numbers = {n for void in voids for n in void.corrects()}
    seen = history.about(numbers)
    return [
        successor(history, entry) if n in seen.voids else entry
        for n, entry in seen.entries.items()
        if n in numbers and not isinstance(entry.event, RollPart | events.CharacterIntroduced)
    ]


def successor(history: History, voided: Entry) -> Entry:
    """The wound that has taken a wound's place, if there is one."""
    wound = voided.event
    if isinstance(wound, events.HealthChanged) and wound.cause:
        for entry in history.about([wound.cause]).live:
            later = entry.event
            if isinstance(later, events.HealthChanged) and later.place == (wound.place or voided.n):
                return entry
    return voided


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
        case Amended() if not event.power:
            return _from_version(history, head, event.call)
        case Amended() | events.PowerUsed():
            return _whole_use(history, event.part_of() or head.n)
        case events.Called():
            live = history.about([head.n]).live
            caused = (entry for entry in live if entry.event.caused_by() == head.n)
            used = (part for n in made_with(history, head) for part in _whole_use(history, n))
            return [
                head,
                *used,
                *(part for entry in caused for part in _with_parts(history, entry)),
            ]
        case events.SessionStarted():
            return [head, *events.of_kinds(heads_of(history, event.cmd), events.Refilled)]
        case (
            events.Rested() | events.SessionEnded() | events.ConditionAdded(at_zero=False, cause=0)
        ):
            return [head, *_came_with(history, head)]
        case events.CharacterAdded():
            live = history.about([head.n]).live
            return [head, *events.of_kinds(live, events.CharacterIntroduced)]
        case Voided():
            _check_corrections_fit(history, event)
    return [head]


def _whole_use(history: History, n: int) -> list[Entry]:
    """A power, with all that it paid, rolled and brought about."""
    about = history.about([n])
    found = [about.entries[n]]
    for entry in (entry for entry in about.live if entry.event.part_of() == n):
        if isinstance(entry.event, Amended):
            found += _from_version(history, entry, entry.event.call)
        else:
            found += _with_parts(history, entry)
    return found


def _from_version(history: History, amendment: Entry, call: int) -> list[Entry]:
    """An amendment, those that were built on it, and what they spent."""
    about = history.about([call])
    # The roll itself may be voided for now, and come back later.
    counting = [entry for n, entry in about.entries.items() if n == call or n not in about.voids]
    roll = rolls(counting).get(call)
    later = [version for version in roll.versions if version.n >= amendment.n] if roll else []
    parts = (entry for version in later for entry in (about.entries[version.n], *version.parts))
    # Such as inspiration. A circumstance that the roll used up names nobody, and stays used.
    spent = (
        entry
        for entry in about.live
        if entry.n > amendment.n
        and isinstance(ended := entry.event, events.Ended)
        and ended.cause == call
        and ended.character
    )
    # The first later reaction takes those after it.
    reactions = [version.event.power for version in later[1:] if version.event.power]
    paid = _whole_use(history, reactions[0]) if reactions else []
    return [amendment, *parts, *spent, *paid]


def _came_with(history: History, head: Entry) -> list[Entry]:
    """What a rest or a session's end brought about, or the level that a condition replaced."""
    others = [entry for entry in heads_of(history, head.event.cmd) if entry.n != head.n]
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
        voids = events.of_kinds(history.about([correction.call]).live, Voided)
        if any(other.event != void and target.n in other.event.corrects() for other in voids):
            continue  # It does not come back yet.
        now = _corrections(history, correction.call)
        if isinstance(correction, Amended):
            then = _corrections(history.at(target.n - 1), correction.call)
            # A later overruling comes after it, as it would have.
            under = {n for n, other in now.items() if n < target.n or isinstance(other, Amended)}
            fits = under == then.keys() - set(void.targets)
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
