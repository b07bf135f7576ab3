"""The rolls of a world that is being played: whose they are, and which session they join."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from datetime import datetime, timedelta
from functools import partial

from ledger import topics
from ledger.commands import imported_rolls
from ledger.commands.draft import Draft
from ledger.events import CharacterRenamed, Entry, RollImported, Voided
from ledger.imports.found import Found
from ledger.inputs import ImportRolls
from ledger.projections.characters import Character
from ledger.projections.sessions import sessions
from ledger.reading import names, state
from ledger.reading.history import History
from ledger.words import counted, key, limited

_SKEW = timedelta(days=1)
"""Foundry's times come from the players' clocks, which may be wrong, but not by this much."""


class Following:
    """What one reading of a world must remember for the next."""

    def __init__(self, history: History, command: ImportRolls) -> None:
        limited(command.note, "note")  # Now, and not at the evening's first roll.
        self._command = command
        self._live = False
        """Whether it has caught up, so that what turns up now is being played."""
        self._newest = ""
        """The time of the latest roll that has been read."""
        called = _ever_called(history)
        # By number, since a name may change hands.
        self._mapped = {
            key(speaker): (called.get(key(name)) or names.one(history, name)).id
            for speaker, name in command.speakers.items()
        }

    def add(self, draft: Draft, found: Sequence[Found], gone: Collection[str]) -> Counter[str]:
        """`gone` are keys. Returns how many rolls each speaker without a sheet brought."""
        new, changed = imported_rolls.sorted_out(draft.history, found)
        number = state.current_session(draft.history)
        heard = "" if self._live else _last_heard(draft.history, found, new, number)
        new = self._not_struck(draft.history, new)
        if heard:  # It was stopped in this session, and goes on as if it had not been.
            self._live, self._newest = True, heard
        cast, note = self._cast(draft, new), self._command.note
        strangers = imported_rolls.strangers(new, cast)
        joining, earlier = list[Found](), new
        if number:
            started = state.session(draft.history, number).started
            joining, earlier = _parted(new, partial(self._made_since, started))
        if earlier:
            self._catch_up(draft, earlier, cast)
        imported_rolls.add_rolls(draft, joining, cast, note, number or 0)
        imported_rolls.note_changes(draft, changed)
        imported_rolls.note_deletions(draft, gone)
        self._live = True
        self._newest = max([self._newest, *(roll.event.rolled_at for roll in found)])
        return strangers

    def _made_since(self, started: str, when: str) -> bool:
        """What was there before following began is placed by its time alone. What turns up
        later was made just now, unless an old chat has been put back."""
        if not self._live:
            return when >= started
        if not (when and self._newest):
            return True
        latest = min(self._newest, started)
        return datetime.fromisoformat(latest) - datetime.fromisoformat(when) < _SKEW

    def _catch_up(self, draft: Draft, rolls: list[Found], cast: dict[str, Character]) -> None:
        """A session that has ended has had its receipt, and takes nothing more."""
        late, others = _parted(rolls, _in_an_ended_session(draft.history))
        if late:
            draft.warn(
                f"{counted(len(late), 'roll')} came from a session that has already ended, "
                "and joined no session."
            )
        unplaced = rolls
        if self._command.into_sessions and not self._live:
            imported_rolls.add_sessions(draft, others, cast, self._command.note)
            unplaced = late
        imported_rolls.add_rolls(draft, unplaced, cast, self._command.note, 0)

    def _not_struck(self, history: History, new: list[Found]) -> list[Found]:
        """What the GM has struck out must not come back each time that its message is read."""
        struck = history.read(*(topics.imported(roll.event.key) for roll in new))
        barred = {
            entry.event.key
            for n, entry in struck.entries.items()
            if isinstance(entry.event, RollImported) and n in struck.voids
            if self._live or not _is_undo(struck.voids[n])
        }
        return [roll for roll in new if roll.event.key not in barred]

    def _cast(self, draft: Draft, new: list[Found]) -> dict[str, Character]:
        cast, roster = _ever_called(draft.history), state.roster(draft.history)
        cast |= {speaker: roster[id] for speaker, id in self._mapped.items() if id in roster}
        for speaker in imported_rolls.strangers(new, cast):
            if key(speaker) in self._mapped:
                draft.warn(f"The character for {speaker} was voided, so the roll has no sheet.")
        return cast


def _ever_called(history: History) -> dict[str, Character]:
    """Foundry does not hear of a rename. A name that the players never knew must not tell on
    its bearer, so only those of their view count."""
    roster = state.roster(history)
    events = (entry.event for entry in history.public().read(topics.ROSTER).live)
    former = {
        key(event.was): roster[event.character]
        for event in events
        if isinstance(event, CharacterRenamed) and event.character in roster
    }
    return former | imported_rolls.named_speakers(history)


def _last_heard(
    history: History, found: Sequence[Found], new: list[Found], session: int | None
) -> str:
    """The time of this world's latest roll on the record, if that roll is in this session."""
    unheard = {roll.event.key for roll in new}
    heard = [roll.event for roll in found if roll.event.key not in unheard]
    if not (session and heard):
        return ""
    last = max(heard, key=lambda event: event.rolled_at)
    events = (entry.event for entry in history.read(topics.imported(last.key)).live)
    joined = any(isinstance(event, RollImported) and event.session == session for event in events)
    return last.rolled_at if joined else ""


def _parted(rolls: list[Found], holds: Callable[[str], bool]) -> tuple[list[Found], list[Found]]:
    """Those of whose time it holds, and the others."""
    these, others = list[Found](), list[Found]()
    for roll in rolls:
        (these if holds(roll.event.rolled_at) else others).append(roll)
    return these, others


def _in_an_ended_session(history: History) -> Callable[[str], bool]:
    held = sessions(history.read(topics.SESSIONS).live).values()
    spans = sorted((session.started, session.ended) for session in held if session.ended)
    starts, ends = [start for start, _ in spans], [end for _, end in spans]

    def holds(when: str) -> bool:
        begun = bisect_right(starts, when)
        return begun > 0 and when <= ends[begun - 1]

    return holds


def _is_undo(void: Entry) -> bool:
    return isinstance(void.event, Voided) and void.event.undo
