"""Taking entries back without erasing them."""

from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from ledger import events, inputs
from ledger.commands.draft import Draft, decide
from ledger.errors import Refused
from ledger.events import Amended, Entry, RollPart, Voided, corrected
from ledger.projections.characters import characters
from ledger.projections.rolls import rolls
from ledger.reading import state, topics
from ledger.reading.history import PAGE, History
from ledger.reading.seen import seen
from ledger.words import key, phrase

_UNDONE = "entered by mistake"


@decide.register
def void(command: inputs.Void, draft: Draft) -> int:
    (entry, about), whole_command = state.lead(draft.history, command.id), command.whole_command
    if entry.n in about.voids and not whole_command:
        void_n = about.voids[entry.n].n
        raise Refused(f"#{entry.n} is already voided. To bring it back, `void {void_n}`.")
    if isinstance(entry.event, events.Looked | events.Turned) and not whole_command:
        raise Refused(f"#{entry.n} only follows from other entries. Void its cause, or use `undo`.")
    heads = _heads(draft.history, entry.event.cmd) if whole_command else [entry]
    if isinstance(entry.event, Voided) and not whole_command:
        # One void of public and of sealed entries is written as two.
        heads = [e for e in _heads(draft.history, entry.event.cmd) if isinstance(e.event, Voided)]
        heads = [e for e in heads if getattr(e.event, "follows", None) == entry.event.follows]
    if not heads or _voided_again(draft.history, heads):
        raise Refused(f"All that came with #{entry.n} is already voided. See `log`.")
    return _strike(draft, heads, Voided((), phrase(command.why, "reason")), command.note)


@decide.register
def undo(command: inputs.Undo, draft: Draft) -> int:
    history, n = draft.history, draft.history.upto
    while n > 1:
        first = next(history.command(n)).event.cmd
        heads = _heads(history, first)
        undos = [e.event for e in heads if isinstance(e.event, Voided) and e.event.undo]
        if heads and not undos and _voided_again(history, heads):
            heads = []
        if heads and not undos:
            reason = _UNDONE if command.why is None else phrase(command.why, "reason")
            void_n = _strike(draft, heads, Voided((), reason, True, first), command.note)
            if heads[0].n < first:
                draft.warnings.append(
                    f"An answer cannot be taken back alone, so all of #{heads[0].n} is voided. To "
                    f"correct only a face, `void {void_n}`, then `amend` it with the right dice."
                )
            return void_n
        # Nothing between an undo and what it took back still counts.
        n = min(first, n, *(it.undone for it in undos if it.undone)) - 1
    raise Refused("There is nothing left to undo: the campaign's first entry stays.")


def follow(draft: Draft, heads: Sequence[Entry], why: str) -> None:
    """Void what a correction has left without a cause."""
    if heads:
        _strike(draft, heads, Voided((), why, follows=True), "")


def _heads(history: History, cmd: int) -> list[Entry]:
    """What a command did that still counts. An answer stands for the roll that it answered."""
    written = [entry.n for entry in history.command(cmd)]
    heads = {}
    for entry in history.about(written).live:
        if not written[0] <= entry.n <= written[-1]:
            continue
        if isinstance(entry.event, events.Resolved):
            about = history.about([entry.event.call])
            roll = rolls(about.live).get(entry.event.call)
            for version in roll.versions if roll else ():
                if entry.n in (part.n for part in version.parts):
                    heads[version.n] = about.entries[version.n]
        elif not isinstance(entry.event, RollPart | events.CharacterIntroduced):
            heads[entry.n] = entry
    return list(heads.values())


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
    numbers = {n for void in voids for n in corrected(void)}
    return [
        it
        for n, it in history.about(numbers).entries.items()
        if n in numbers and not isinstance(it.event, RollPart)
    ]


def _voided_again(history: History, heads: Iterable[Entry]) -> bool:
    back = {entry.n for head in heads for entry in _restored_by(history, head)}
    return bool(back) and back <= history.about(back).voids.keys()


def _with_parts(history: History, head: Entry) -> list[Entry]:
    """Voiding a call voids its whole roll, so only the call is listed."""
    match event := head.event:
        case events.CampaignStarted():
            raise Refused("The first entry cannot be voided. To start again, `init` a new ledger.")
        case events.Revealed() | events.CharacterIntroduced():
            raise Refused(
                f"#{head.n} showed the players something, which cannot be taken back. "
                "To void an earlier entry, use `void ID`."
            )
        case Amended():
            about = history.about([event.call])
            roll = rolls(about.live).get(event.call)
            later = [v for v in roll.versions if v.n >= head.n] if roll else []
            spent = (
                e
                for e in about.live
                if e.n > head.n
                and isinstance(e.event, events.Ended)
                and e.event.cause == event.call
            )
            return [head, *(e for v in later for e in (about.entries[v.n], *v.parts)), *spent]
        case events.Called():
            caused = (
                e for e in history.about([head.n]).live if getattr(e.event, "cause", 0) == head.n
            )
            return [head, *(part for entry in caused for part in _with_parts(history, entry))]
        case events.CharacterAdded():
            live = history.about([head.n]).live
            return [head, *(e for e in live if isinstance(e.event, events.CharacterIntroduced))]
        case Voided():
            _check_amendments_fit(history, head.n, event)
    return [head]


def _check_amendments_fit(history: History, n: int, event: Voided) -> None:
    """An amendment can only come back onto the version that it amended."""
    for target in history.about(event.targets).entries.values():
        if target.n in event.targets and isinstance(target.event, Voided):
            _check_amendments_fit(history, n, target.event)
        if target.n in event.targets and isinstance(target.event, Amended):
            since = history.about([target.event.call]).entries
            if max(since) > n:
                raise Refused(f"Roll #{target.event.call} has changed since. `amend` it afresh.")


def _check_no_doubles(draft: Draft, struck: Iterable[Entry]) -> None:
    stirred = {topic for topic, _ in topics.index(list(struck), draft.history.fetch)}
    imports = (topic for topic in stirred if topic.startswith(topics.IMPORTS))
    read = draft.history.read(topics.ROSTER, topics.SESSIONS, *imports)
    after = seen([*read.entries.values(), *draft.entries], "gm").live
    held = Counter(f"characters called '{key(who.name)}'" for who in characters(after).values())
    starts = (entry.event for entry in after if isinstance(entry.event, events.SessionStarted))
    held.update(f"sessions numbered {start.number}" for start in starts)
    keys = [entry.event.key for entry in after if isinstance(entry.event, events.RollImported)]
    if len(set(keys)) < len(keys):
        raise Refused("That would bring back rolls that have been imported again. They are in.")
    for what, count in held.items():
        if count > 1:
            raise Refused(f"That would leave two {what}. Rename or void the newer one first.")
