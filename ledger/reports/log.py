"""The log: one item for each thing that happened."""

from collections.abc import Iterator

from ledger import events, topics
from ledger.errors import Refused
from ledger.events import Entry
from ledger.projections.disputes import disputes
from ledger.reading import names, state
from ledger.reading.history import History
from ledger.reports import happenings, imported
from ledger.reports.corrections import as_rolled, corrections
from ledger.reports.explanation import explain
from ledger.reports.items import Item, RollItem, TurnItem
from ledger.reports.page import Page, forwards, page, subjects
from ledger.reports.rolls import Telling
from ledger.requests import Id
from ledger.words import folded, key, pick, pick_word, plain, starting


def item(part: Page, entry: Entry, explained: bool = False) -> Item:
    event, part = entry.event, part.at(entry.n)
    if roll := part.rolls.get(entry.n):
        made: Item = _roll(Telling.of(part, roll))
    elif isinstance(event, events.RollImported):
        made = imported.item(part, entry.n, event)
    else:
        made = _happening(part, entry)
    made.characters = made.characters or _concerned(part, entry)
    made.note = event.note if event.note and not part.withdrawn(entry) else None
    made.secret = entry.secret
    if not isinstance(made, RollItem):
        made.session = part.sessions.at(entry.n)
    if (void := part.voids.get(entry.n)) and isinstance(void.event, events.Voided):
        made.voided, made.void_reason = True, void.event.why
    later = (later for later in part.follow_ups.get(entry.n, ()) if later.n not in part.voids)
    made.disputes = list(disputes(later).values())
    made.explanation = explain(part, entry) if explained else None
    return made


def _happening(part: Page, entry: Entry) -> Item:
    event, text = entry.event, "\n".join(map(plain, happenings.lines(part, entry)))
    shape = TurnItem if isinstance(event, events.Turned) else Item
    made = shape(id=entry.n, at=event.at, kind=event.tag(), text=text, by=event.by)
    if isinstance(event, events.HealthChanged):
        made.rests_on_voided = any(n in part.voids for n in event.sources)
    if isinstance(made, TurnItem) and isinstance(event, events.Turned) and not event.over:
        made.round = event.round
        made.order = list(dict.fromkeys(event.called(who, part.name_now) for who in event.order))
        made.current = event.called(event.current, part.name_now) if event.current else None
        made.characters = [part.name_now(who) for who in event.sharing(event.current) if who]
    return made


def _concerned(part: Page, entry: Entry) -> list[str]:
    """Those whom it names, and those of the entry that it follows up."""
    both = [entry, *(part.entries[n] for n in subjects(entry)[:1] if n in part.entries)]
    cast = [who for each in both for who in each.event.involves() if who]
    cast += [each.n for each in both if isinstance(each.event, events.CharacterAdded)]
    return list(dict.fromkeys(map(part.name_now, cast)))


def _roll(telling: Telling) -> RollItem:
    call, verdict, name = telling.call, telling.verdict, telling.name_now
    people, victims = telling.participants(), list(map(name, call.victims))
    made = RollItem(
        id=telling.roll.n,
        at=call.at,
        kind=call.kind,
        text="\n".join(map(plain, telling.lines(people))),
        by=call.by,
        characters=[person.character for person in people if person.character] + victims,
        victims=victims,
        rests_on_voided=bool(telling.page.voided_sources(telling.roll)),
        results=people,
        status=telling.roll.status,
        session=call.session,
        task=call.task or None,
        label=call.label or None,
        rolled_at=call.at,
        rules=call.rules,
        target=verdict.target,
        outcome=verdict.outcome,
        critical=verdict.critical,
        winner=name(verdict.winner) if verdict.winner else None,
        order=list(map(name, verdict.order)) or None,
        totals={person.character: person.total for person in people if person.character},
    )
    if len(telling.roll.versions) > 1 or telling.roll.overrulings:
        made.corrections = corrections(telling.page, telling.roll)
        first = {
            person.character: person
            for person in Telling.of(telling.page, as_rolled(telling.roll)).participants()
        }
        for person in people:
            was = first[person.character]
            person.rolled_total, person.rolled_outcome = was.total, was.outcome
    made.characters += [telling.page.name_now(who) for band in call.bands.values() for who in band]
    if victims:
        made.damage = telling.page.dealt.get(made.id)
    if len(people) == 1:
        (only,) = people
        made.public_total = only.public_total
        made.natural, made.total, made.origin = only.natural, only.total, only.origin
        made.outcome, made.critical = only.outcome, only.critical
        made.target, made.degree = only.target, only.degree
    return made


def one(history: History, which: Id, explained: bool = False) -> Item:
    entry, seen = state.lead(history, which)
    return item(page(history, seen, entry.n, entry.n), entry, explained)


def bounds(history: History, session: Id | None) -> tuple[int, int]:
    if session is None:
        return 1, history.upto
    found = state.session(history, session)
    return found.first, found.last or history.upto


def heads(part: Page, session: Id | None) -> list[Entry]:
    """A roll that was imported during a session need not have been made in it."""
    if session is None:
        return part.heads
    return [
        entry
        for entry in part.heads
        if not isinstance(entry.event, events.RollImported) or entry.event.session
    ]


def paged(
    history: History, session: Id | None, explained: bool = False
) -> Iterator[tuple[Page, Item]]:
    for part in forwards(history, *bounds(history, session)):
        yield from ((part, item(part, entry, explained)) for entry in heads(part, session))


def name_keys(history: History, typed: str) -> set[str]:
    """Those of characters, or of an imported speaker who has no sheet."""
    try:
        return {key(who.name) for who in names.several(history, [typed], absent_too=True)}
    except Refused:
        imports = (entry.event for entry in history.under(topics.IMPORTS).live)
        speakers = {event.speaker for event in imports if isinstance(event, events.RollImported)}
        if starting(typed, speakers):
            return {key(pick_word(typed, sorted(speakers), "speaker"))}
        others = _other_names(history)
        if not starting(folded(typed), others):
            raise
        return {key(pick(folded(typed), others, "character"))}


def _other_names(history: History) -> dict[str, str]:
    """Each name without its accents, and each that was borne before, with its bearer's now."""
    roster = state.roster(history)
    renames = (entry.event for entry in history.read(topics.ROSTER).live)
    former = {
        folded(event.was): roster[event.character].name
        for event in renames
        if isinstance(event, events.CharacterRenamed) and event.character in roster
    }
    return former | {folded(who.name): who.name for who in roster.values()}
