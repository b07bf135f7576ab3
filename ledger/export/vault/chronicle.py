"""The whole campaign, read once and sorted by what each part of it is about."""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ledger.export.story import Story
from ledger.export.vault.links import Subject
from ledger.projections.characters import Character
from ledger.projections.disputes import Dispute
from ledger.projections.sessions import Session
from ledger.reading import holdings, state
from ledger.reports import overview
from ledger.reports.naming import Naming
from ledger.reports.recap import beats, outline
from ledger.reports.recap.beats import Beat
from ledger.reports.recap.cast import Cast
from ledger.reports.recap.evening import Evening
from ledger.words import key, when


@dataclass
class Chapter:
    """A session, or else the time before one, or since the last."""

    session: Session | None
    before: Session | None
    """The session that it leads up to, if it is not one itself."""
    mattered: list[Beat]
    story: list[Beat]
    disputes: list[Beat]
    met: list[int]


class _Stretch(NamedTuple):
    """The entries of one chapter."""

    first: int
    last: int
    session: Session | None = None
    before: Session | None = None


class Line(NamedTuple):
    chapter: Chapter
    beat: Beat


def _lists() -> defaultdict[str, list[Line]]:
    return defaultdict(list)


@dataclass
class Chronicle:
    story: Story
    cast: Cast
    roster: dict[int, Character]
    chapters: list[Chapter] = field(default_factory=list)
    of_characters: defaultdict[str, list[Line]] = field(default_factory=_lists)
    of_tasks: defaultdict[str, list[Line]] = field(default_factory=_lists)
    of_things: defaultdict[str, list[Line]] = field(default_factory=_lists)
    tasks: dict[str, str] = field(default_factory=dict)
    """By its key, each one's name."""
    things: dict[str, str] = field(default_factory=dict)
    rules: list[Line] = field(default_factory=list)

    @classmethod
    def of(cls, story: Story) -> "Chronicle":
        history = story.history
        made = cls(story, Cast(history), state.roster(history))
        made.things = {key(name): name for name in holdings.things(history)}
        raised, naming = deque(overview.disputes(history)), Naming(history)
        for first, last, session, before in _stretches(overview.sessions(history), history.upto):
            disputes: list[Dispute] = []
            while raised and raised[0].id <= last:
                disputes.append(raised.popleft())
            evening = Evening(made.cast, range(first, last + 1))
            told = list(outline.disputes(history, disputes, first, last))
            chapter = Chapter(
                session, before, evening.what_mattered(), evening.story(), told, evening.met()
            )
            if first == 1 and before:  # It is only the making of characters.
                chapter.story = [beat for beat in chapter.story if not beat.is_a_joining]
            made._file(chapter, evening, naming)
            story.report(last)
        return made

    def _file(self, chapter: Chapter, evening: Evening, naming: Naming) -> None:
        self.chapters.append(chapter)
        self.rules += (Line(chapter, beat) for beat in evening.rules)
        theirs: dict[int, list[Beat]] = {who: [] for who in chapter.met} if chapter.session else {}
        every = [*chapter.story, *chapter.mattered, *evening.stocks()]
        for beat in sorted(every, key=lambda beat: beat.id or 0):
            for who, told in _concerning(beat, naming).items():
                theirs.setdefault(who, []).append(told)
        for who, told_of in theirs.items():
            self.of_characters[str(who)] += (
                Line(chapter, beat) for beat in told_of or [Beat("Was there")]
            )
        for task, tries in evening.tries.items():
            self.tasks.setdefault(task, tries[0][0].task or "")
            self.of_tasks[task] += (Line(chapter, beat) for _, beat in tries)
        for move in evening.moves:
            thing = key(move.event.thing)
            self.things.setdefault(thing, move.event.thing)
            self.of_things[thing].append(Line(chapter, Beat(move.text(self.cast), move.n)))

    @property
    def sessions(self) -> list[Session]:
        return [chapter.session for chapter in self.chapters if chapter.session]

    def subjects(self) -> Iterator[Subject]:
        """Of two with one name, the earlier keeps it."""
        yield Subject("index", "0", "Index")
        for session in self.sessions:
            title = f"Session {session.number}" + when(session.title, f" - {session.title}")
            yield Subject("session", str(session.number), title)
        yield from (Subject("character", str(who.id), who.name) for who in self.roster.values())
        yield from (Subject("thing", *thing) for thing in self.things.items())
        yield from (Subject("task", *task) for task in self.tasks.items())


def _stretches(sessions: list[Session], upto: int) -> Iterator[_Stretch]:
    first = 1
    for session in sessions:
        if first < session.first:
            yield _Stretch(first, session.first - 1, before=session)
        last = session.last or upto
        yield _Stretch(session.first, last, session)
        first = last + 1
    if first <= upto:
        yield _Stretch(first, upto)


def _concerning(beat: Beat, naming: Naming) -> dict[int, Beat]:
    """Each whom it tells of, and what it tells of them."""
    if beat.parts:
        return {
            who: Beat(beat.text, beat.id, [part] if part else [])
            for who, part in beat.parts.items()
        }
    cast = [who for mention in beats.mentions(beat.text) for who in mention.characters]
    if beat.prose:
        named = naming.in_note(beats.unmarked(" ".join([beat.text, *beat.more])), beat.id or 0)
        cast += (who for meant in named if len(meant) == 1 for who in meant)
    return dict.fromkeys(cast, beat)
