"""Bringing in the rolls that an importer found, and only those that are new."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import datetime, timedelta

from msgspec.structs import replace

from ledger import topics
from ledger.commands.draft import Draft
from ledger.errors import Advice, Omit, Refused
from ledger.events import Entry, Noted, RollImported, SessionEnded, SessionStarted
from ledger.imports import streams
from ledger.imports.found import Found
from ledger.imports.foundry import chat
from ledger.inputs import ImportRolls
from ledger.projections.characters import Character
from ledger.reading import names, state
from ledger.reading.history import History
from ledger.reports import imported, sums
from ledger.words import key, pick_word

GAP = timedelta(hours=4)
"""Longer than a break for supper, and shorter than a night."""
_AT_ONCE = 5_000
"""Looking up all of a long log at once would fill the memory."""


def add(draft: Draft, found: list[Found], command: ImportRolls) -> Counter[str]:
    """Uses up `found`. Returns how many rolls each speaker without a sheet brought."""
    heard = sorted({roll.event.speaker for roll in found})
    speakers = {
        pick_word(speaker, heard, "speaker", Advice("A dry run lists them.")): name
        for speaker, name in command.speakers.items()
    }
    new, changed = sorted_out(draft.history, found)
    cast = named_speakers(draft.history) | {
        key(speaker): names.one(draft.history, name) for speaker, name in speakers.items()
    }
    found.clear()
    without_sheet = strangers(new, cast)
    if command.into_sessions:
        add_sessions(draft, new, cast, command.note)
    else:
        add_rolls(draft, new, cast, command.note, 0)
    note_changes(draft, changed)
    return without_sheet


def named_speakers(history: History) -> dict[str, Character]:
    return {key(who.name): who for who in state.roster(history).values()}


def strangers(new: list[Found], cast: Mapping[str, Character]) -> Counter[str]:
    speakers = (roll.event.speaker for roll in new)
    return Counter(speaker for speaker in speakers if speaker and key(speaker) not in cast)


def _known(history: History, keys: Collection[str]) -> dict[str, Entry]:
    earlier = history.read(*map(topics.imported, keys)).live
    return {entry.event.key: entry for entry in earlier if isinstance(entry.event, RollImported)}


def sorted_out(
    history: History, found: Sequence[Found]
) -> tuple[list[Found], list[tuple[Entry, Found]]]:
    """The new rolls in the order they were made, and known ones that now read otherwise."""
    new: dict[str, Found] = {}
    changed = []
    if all(roll.event.rolled_at for roll in found):
        found = sorted(found, key=lambda roll: roll.event.rolled_at)
    for first in range(0, len(found), _AT_ONCE):
        some = found[first : first + _AT_ONCE]
        known = _known(history, [each for roll in some for each in roll.keys])
        for roll in some:
            if known.keys().isdisjoint(roll.keys):
                new.setdefault(roll.event.key, roll)
            elif roll.event.source == chat.NAME and _differs(known[roll.event.key], roll):
                changed.append((known[roll.event.key], roll))
    return list(new.values()), changed


def _differs(entry: Entry, roll: Found) -> bool:
    """A better reading is no change. More dice are those that an earlier version could not read."""
    was, now = entry.event, roll.event
    assert isinstance(was, RollImported)
    other_faces = len(was.dice) == len(now.dice) and was.dice != now.dice
    return other_faces or was.total not in (now.total, roll.former_total)


def add_rolls(
    draft: Draft, new: list[Found], cast: Mapping[str, Character], note: str, session: int
) -> None:
    """Uses up `new`: a long log would not fit in memory both as found and as entries."""
    for roll in streams.drained(new):
        event, secret = roll.event, roll.secret
        who = cast.get(key(event.speaker))
        # A public roll must not show that its speaker is one of the sealed NPCs.
        whose = who.id if who and (who.known or secret) else event.character
        placed = replace(event, character=whose, session=session)
        draft.add(placed, secret=secret, note=event.note or note)


def add_sessions(draft: Draft, new: list[Found], cast: Mapping[str, Character], note: str) -> None:
    if new and (running := state.current_session(draft.history)):
        raise Refused(
            "Session {running} is open.", "End it before importing others.", running=running
        )
    if undated := sum(not roll.event.rolled_at for roll in new):
        raise Refused(
            "{undated:,} of these rolls have no date, so their sessions cannot be told.",
            "Leave out {option}.",
            undated=undated,
            option=Omit("into_sessions"),
        )
    for number, evening in enumerate(_evenings(new), state.last_session(draft.history) + 1):
        # A session's times are public, so they are not those of a secret roll.
        times = [roll.event.rolled_at for roll in evening if not roll.secret] or [""]
        draft.add(SessionStarted(number, played_at=times[0]))
        add_rolls(draft, evening, cast, note, number)
        draft.add(SessionEnded(number, played_at=times[-1]))


def _evenings(new: list[Found]) -> Iterator[list[Found]]:
    new.sort(key=lambda roll: roll.event.rolled_at)
    evening: list[Found] = []
    last = None
    for roll in streams.drained(new):
        time = datetime.fromisoformat(roll.event.rolled_at)
        if last and time - last >= GAP:
            yield evening
            evening = []
        evening.append(roll)
        last = time
    if evening:
        yield evening


def note_changes(draft: Draft, changed: list[tuple[Entry, Found]]) -> None:
    for entry, roll in changed:
        now = roll.event
        reads = ", ".join(filter(None, [sums.dice_text(imported.faces(now)), f"total {now.total}"]))
        what = f"was changed in {now.source} to {reads}. It stays on the record as first rolled."
        _note(draft, entry, what, roll.secret or entry.secret)


def note_deletions(draft: Draft, keys: Collection[str]) -> None:
    for entry in _known(draft.history, keys).values():
        _note(draft, entry, "was deleted in Foundry. It stays on the record.", entry.secret)


def _note(draft: Draft, roll: Entry, what: str, secret: bool) -> None:
    text = f"#{roll.n} {what}"
    said = (entry.event for entry in draft.history.about([roll.n]).entries.values())
    if not any(isinstance(event, Noted) and event.text == text for event in said):
        draft.add(Noted(text, about=roll.n), secret=secret)
