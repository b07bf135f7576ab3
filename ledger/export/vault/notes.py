"""What each note says."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, takewhile

from ledger import topics
from ledger.export.markdown import escaped, inline
from ledger.export.vault.chronicle import Chapter, Chronicle, Line
from ledger.export.vault.links import Links, id_of
from ledger.export.vault.merging import Note
from ledger.projections import standings
from ledger.projections.counters import Counter
from ledger.projections.rolls import rolls
from ledger.projections.sessions import Session
from ledger.reading import holdings, state
from ledger.reports import overview, sheets, stats
from ledger.reports.effects import Durations
from ledger.reports.recap.beats import Beat, Chart
from ledger.reports.sheets import CharacterSheet
from ledger.words import counted, key, listed, local_date, plain, when


def every(chronicle: Chronicle, links: Links) -> Iterator[Note]:
    writer = _Writer(chronicle, links)
    yield from writer.sessions()
    yield from writer.characters()
    yield from writer.things()
    yield from writer.tasks()
    yield writer.index()


def _section(heading: str, lines: Iterable[str]) -> list[str]:
    return ["", f"## {heading}", "", *told] if (told := list(lines)) else []


def _bullets(lines: Iterable[str]) -> Iterator[str]:
    return (f"- {line}" for line in lines)


@dataclass
class _Writer:
    chronicle: Chronicle
    links: Links

    def __post_init__(self) -> None:
        self.history, self.cast = self.chronicle.story.history, self.chronicle.cast
        self.holders: defaultdict[str, list[tuple[int, Counter]]] = defaultdict(list)
        for who, purse in holdings.purses(self.history).items():
            for counter in purse.held:
                self.holders[key(counter.name)].append((who, counter))
        self.locks: defaultdict[str, list[str]] = defaultdict(list)
        for lock in overview.still_locked(self.history):
            self.locks[key(lock.task)].append(lock.character)

    def _note(
        self, sort: str, which: object, name: str, properties: dict[str, object], body: list[str]
    ) -> Note:
        id = id_of(sort, str(which))
        known = {name: value for name, value in properties.items() if value not in (None, [])}
        own = {"type": sort, "name": _inert(name), **known}
        if sort != "index":
            own["campaign"] = self.links.to("index", 0, "Index")
        return Note(id, self.links.path(id), own, [f"# {inline(name).strip()}", *body])

    def _who(self, who: int) -> str:
        return self.links.line(self.cast.name(who))

    def _beats(self, told: Iterable[Beat]) -> Iterator[str]:
        after_a_block = False
        for place, beat in enumerate(told):
            if place and (after_a_block or beat.prose):
                yield ""
            if beat.prose:
                yield from (f"> {self.links.line(line)}  " for line in (beat.text, *beat.more))
            else:
                yield f"- {self.links.line(beat.text)}" + when(beat.id, f" `#{beat.id}`")
                yield from (f"    - {self.links.line(line)}" for line in beat.more)
            if beat.chart:
                yield from ("", *_table(beat.chart))
            after_a_block = beat.prose or bool(beat.chart)

    def _when(self, chapter: Chapter) -> str:
        if chapter.session:
            return f"{self._session(chapter.session)}, {local_date(chapter.session.started)}"
        if chapter.before:
            return f"Before {self._session(chapter.before)}"
        return "Since the last session" if self.chronicle.sessions else "So far"

    def _session(self, session: Session) -> str:
        return self.links.to("session", session.number)

    def _by_session(self, lines: list[Line]) -> Iterator[str]:
        for place, (_, together) in enumerate(groupby(lines, lambda line: id(line.chapter))):
            some = list(together)
            if place:
                yield ""
            yield from (f"### {self._when(some[0].chapter)}", "")
            yield from self._beats(line.beat for line in some)

    def sessions(self) -> Iterator[Note]:
        chapters, played = self.chronicle.chapters, self.chronicle.sessions
        gaps = {chapter.before.number: chapter for chapter in chapters if chapter.before}
        for place, chapter in enumerate(chapter for chapter in chapters if chapter.session):
            session, gap = played[place], gaps.get(played[place].number)
            steps = []
            if place > 0:
                steps.append(f"Before: {self._session(played[place - 1])}")
            if place + 1 < len(played):
                steps.append(f"After: {self._session(played[place + 1])}")
            present = list(map(self._who, chapter.met))
            body = [
                "", " · ".join([str(local_date(session.started)), *steps]),
                *_section("What mattered", self._beats(chapter.mattered)),
                *_section("Before the session", self._beats(_whole(gap) if gap else ())),
                *_section("The story", self._beats(chapter.story)),
                *_section("Disputes", self._beats(chapter.disputes)),
                *_section("Who was there", [", ".join(present)] if present else ()),
            ]  # fmt: skip
            title = f"Session {session.number}" + when(session.title, f": {session.title}")
            properties = {"number": session.number, "date": local_date(session.started)}
            yield self._note("session", session.number, title, properties, body)

    def characters(self) -> Iterator[Note]:
        history, luck = self.history, stats.stats(self.history, None, None).characters
        contests = standings.against_each(rolls(history.read(topics.CONTESTS).live).values())
        durations = Durations(history)
        for who in state.sheets(history, self.chronicle.roster).values():
            sheet = sheets.whole_sheet(history, who, durations=durations)
            rivals = (
                f"Against {self._who(rival)}: won {bouts['success']}, lost {bouts['failure']}, "
                f"tied {bouts[None]}"
                for rival, bouts in contests.get(who.id, {}).items()
            )
            body = [
                "", escaped(" · ".join(sheet.heading())),
                *_section("Sheet", _bullets(self._sheet(sheet))),
                *_section("Story", self._by_session(self.chronicle.of_characters[str(who.id)])),
                *_section("Standings", _bullets(rivals)),
                *_section("Luck", _bullets(_luck(luck[who.name]) if who.name in luck else ())),
            ]  # fmt: skip
            properties = {
                "side": "npc" if who.foe else "ally" if who.npc else "party",
                "level": sheet.level, "hp": sheet.hp, "max_hp": sheet.max_hp,
                "health": sheet.health, "retired": who.retired or None,
            }  # fmt: skip
            yield self._note("character", who.id, who.name, dict(properties), body)

    def _sheet(self, sheet: CharacterSheet) -> Iterator[str]:
        for name, held in sheet.lines().items():
            if name not in ("counters", "untrained"):
                yield f"**{name.capitalize()}:** {inline(', '.join(held))}"
        if counters := state.purse(self.history, sheet.id).held:
            held = [self.links.to("thing", key(each.name)) + _how_many(each) for each in counters]
            yield f"**Holds:** {', '.join(held)}"
        for power in sheet.powers or ():
            yield f"**Power:** {inline(power.name)}: {inline(power.text)}"

    def _held_by(self, thing: str) -> str:
        holders = (self._who(who) + _how_many(counter) for who, counter in self.holders[thing])
        return listed(holders) or "nobody"

    def things(self) -> Iterator[Note]:
        for thing, name in self.chronicle.things.items():
            hands = self._by_session(self.chronicle.of_things[thing])
            body = ["", f"Held by {self._held_by(thing)}.", *_section("Its story", hands)]
            holders = [self._who(who) for who, _ in self.holders[thing]]
            yield self._note("thing", thing, name, {"holders": holders}, body)

    def _status(self, task: str) -> str:
        if task in self.locks:
            return "locked"
        return "done" if self.chronicle.of_tasks[task][-1].beat.achieved else "tried"

    def tasks(self) -> Iterator[Note]:
        numbers = {who.name: who.id for who in self.chronicle.roster.values()}
        for task, name in self.chronicle.tasks.items():
            lines, status = self.chronicle.of_tasks[task], self._status(task)
            locked = listed(self._who(numbers[name]) for name in self.locks.get(task, ()))
            # It was done by the first of the successes that nobody has failed after.
            done = list(takewhile(lambda line: line.beat.achieved, reversed(lines)))
            last = f"{'Done' if done else 'Last tried'}: {self._when((done or lines)[-1].chapter)}."
            body = [
                "", last + when(locked, f" Still locked for {locked}."),
                *_section("Tries", self._by_session(lines)),
            ]  # fmt: skip
            yield self._note("task", task, name, {"status": status}, body)

    def index(self) -> Note:
        chronicle, story = self.chronicle, self.chronicle.story
        played = (chapter for chapter in chronicle.chapters if chapter.session)
        lately = chronicle.chapters[-1]
        party = (who.id for who in chronicle.roster.values() if not who.npc)
        others = self.cast.groups(who.id for who in chronicle.roster.values() if who.npc)
        bands = (", ".join(self._who(who.id) for who in members) for members in others)
        tasks = (f"{self.links.to('task', task)}: {self._status(task)}" for task in chronicle.tasks)
        body = [
            "", f"*{escaped(story.terms)}*",
            *_section("Sessions", _bullets(map(self._when, played))),
            *_section(self._when(lately), () if lately.session else self._beats(_whole(lately))),
            *_section("The party", _bullets(self._who(who) + self._fate(who) for who in party)),
            *_section("Others", _bullets(bands)),
            *_section("Who has what", _bullets(self._who_has_what())),
            *_section("Tasks", _bullets(tasks)),
            *_section("House rules", self._by_session(chronicle.rules)),
            *_section("Receipt", [f"    {plain(story.receipt)}"]),
        ]  # fmt: skip
        return self._note("index", 0, story.campaign, {"view": self.history.view}, body)

    def _who_has_what(self) -> Iterator[str]:
        refilled = []
        for thing in self.chronicle.things:
            if any(counter.per for _, counter in self.holders[thing]):
                refilled.append(self.links.to("thing", thing))
            else:
                yield f"{self.links.to('thing', thing)}: {self._held_by(thing)}"
        if refilled:
            yield f"Counters that refill: {', '.join(refilled)}"

    def _fate(self, who: int) -> str:
        now = self.cast.vitals.at(who, self.history.upto)
        if now and now.look == "dead":
            return " (dead)"
        return when(self.chronicle.roster[who].retired, " (retired)")


def _whole(chapter: Chapter) -> list[Beat]:
    in_order = sorted(chapter.mattered + chapter.story, key=lambda beat: beat.id or 0)
    return in_order + chapter.disputes


def _how_many(counter: Counter) -> str:
    most = "" if counter.most is None else f" of {counter.most:,}"
    return when(counter.count != 1 or most, f" ({counter.count:,}{most})")


def _table(chart: Chart) -> Iterator[str]:
    """It has no links, since in a table the bar of one would have to be escaped."""
    yield f"| Hit points | Start | {' | '.join(f'Round {round}' for round in chart.rounds)} |"
    yield "|---|" + "--:|" * (len(chart.rounds) + 1)
    for series in chart.series:
        cells = (str(bar.hp) if bar else "" for bar in series.bars)
        yield f"| {escaped(series.name)} | {' | '.join(cells)} |"


def _luck(luck: stats.Luck) -> Iterator[str]:
    if luck.success_rate is not None:
        yield f"{luck.success_rate:.0%} success, in {counted(luck.judged, 'roll')}"
    for dice in (dice for dice in (luck.d20, *luck.dice.values()) if dice.count):
        verdict = (
            ", too few to judge the dice by" if dice.p_value is None else f". {escaped(dice.text)}"
        )
        yield f"{counted(dice.count, f'd{dice.sides}')} averaged {dice.mean:.1f}{verdict}"
    if luck.d20.count:
        yield f"Natural 20s: {luck.natural_20s:,}. Natural 1s: {luck.natural_1s:,}"
    # The players know only part of what a sealed NPC dealt and took.
    if (luck.damage_dealt or luck.damage_taken) and not luck.taken_in_secret:
        yield f"Damage dealt: {luck.damage_dealt:,}. Taken: {luck.damage_taken:,}"


def _inert(name: str) -> str:
    """A property has no escapes, and Obsidian makes a link of one that looks like a link."""
    return (
        plain(name)
        .replace("[[", "[\u2060[\u2060")
        .replace("](", "]\u2060(")
        .replace(":/", ":\u2060/")
    )
