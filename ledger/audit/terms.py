"""Checking a call's terms against the entries that they claim to come from."""

from collections.abc import Iterator, Set
from dataclasses import dataclass, field
from itertools import product
from typing import get_args

from ledger import events, rules
from ledger.events import Attempt, Called, Entry, Term, involved
from ledger.kinds import kind_of
from ledger.projections.characters import Character, characters
from ledger.projections.circumstances import Circumstances, circumstances
from ledger.projections.rolls import Roll, rolls
from ledger.projections.setup import Setup
from ledger.reading import state, topics
from ledger.reading.history import History
from ledger.rules.arms import weapons
from ledger.rules.judgement import with_totals
from ledger.rules.rulebook import Rulebook
from ledger.rules.system import RETRYING, Strike, approach_of, derived
from ledger.words import key

_SETUP = (events.CampaignStarted, events.SettingsChanged, events.SkillAdded)
_ROLLING = {
    Called,
    events.Amended,
    events.HealthChanged,
    events.Looked,
    events.Turned,
    *get_args(events.RollPart),
}


@dataclass
class Known:
    """The state so far, kept up as the audit goes, so that a call costs no rereading."""

    setup: Setup = field(default_factory=Setup)
    cast: dict[int, Character] = field(default_factory=dict)
    in_force: Circumstances = field(default_factory=dict)
    changed: int = 0
    """The last entry that may have changed what terms a roll is due."""
    named: dict[str, int] = field(default_factory=dict)
    """The first entry that names each task. Before it, there are no attempts to look up."""

    def notice(self, command: list[Entry]) -> None:
        for entry in command:
            if (
                type(event := entry.event) is Called or type(event) is events.Amended
            ) and event.task:
                self.named.setdefault(key(event.task), entry.n)

    def before(self, roll: Roll, history: History) -> "Known":
        then, cast = history.at(roll.n - 1), involved(roll.called)
        setup, sheets = state.rulebook(then).setup, state.sheets(then, cast)
        return Known(setup, sheets, state.in_force(then, cast), named=self.named)

    def sheet(self, who: int) -> Character:
        return self.cast.get(who) or Character(who, "")

    def advance(self, command: list[Entry], after: History) -> None:
        characters(command, self.cast)
        if not (changes := [it for it in command if type(it.event) not in _ROLLING]):
            return
        circumstances(changes, self.in_force)
        for entry in changes:
            self.changed = entry.n
            if isinstance(entry.event, (*_SETUP, events.Voided)):
                self._reread(topics.of(entry, after.fetch), after)

    def _reread(self, touched: set[str], after: History) -> None:
        if topics.CAMPAIGN in touched:
            self.setup = state.rulebook(after).setup
        for topic in touched:
            who = topic.partition(":")[2]
            if topic.startswith(topics.CHARACTERS):
                self.cast.pop(int(who), None)
                self.cast |= characters(after.read(topic).live)
            elif topic.startswith(topics.CIRCUMSTANCES):
                fresh = after.read(topic)
                kept = {n: it for n, it in self.in_force.items() if n not in fresh.entries}
                self.in_force = dict(sorted((kept | circumstances(fresh.live)).items()))


def faults(roll: Roll, known: Known, before: History, unopened: Set[int]) -> Iterator[str]:
    call, version = roll.call(), roll.versions[-1]
    book = Rulebook(known.setup, rules.system(call.rules))
    if book.system.name != known.setup.rules:
        yield f"it is judged under {call.rules}, but the campaign plays {known.setup.rules}"
    if len({attempt.character for attempt in call.attempts}) < len(call.attempts):
        yield "it has one character twice"
    if [a.character for a in call.attempts] != [a.character for a in roll.called.attempts]:
        yield "it changes who made the roll"
    kind = kind_of(call)
    if isinstance(version.event, events.Amended):
        yield from _slips(roll, version.event)
    if kind.dice == "expression":
        return
    defended = kind.against == "rivals" and book.system.defended
    if kind not in book.system.kinds or call.defended != defended:
        yield f"{call.rules} has no such roll"
    if call.settings != book.house_rules:
        yield "its settings are not those that were in force"
    if call.against:
        yield from _against(call, before, unopened)
    # Had anything sealed borne on a public call, that call would have a ruling.
    nothing_sealed = call.ruling is None and roll.called.ruling is None and not roll.sealed
    for attempt in call.attempts:
        # A line or a condition that was revealed does not give the rest of a sealed sheet.
        sealed = attempt.character in unopened
        who = Character(attempt.character, "") if sealed else known.sheet(attempt.character)
        if not who.traits and not (sealed and not nothing_sealed):
            yield f"its character #{attempt.character} has no sheet"
        expected = _expected(book, call, attempt, who, known, before)
        weapon = weapons(who).get(call.weapon)
        if weapon and version.open and call.ranged < weapon.ranged:
            yield "it makes a ranged attack in melee"
        recorded = [t for t in attempt.terms if derived(t) or t.kind in RETRYING]
        unfounded, missing = _unmatched(recorded, expected)
        for term in unfounded:
            of_sealed_sheet = sealed or not unopened.isdisjoint(call.victims)
            of_sealed_sheet = (
                of_sealed_sheet and derived(term) and term.sources[0] not in known.in_force
            )
            if unopened.isdisjoint(term.sources) and not of_sealed_sheet:
                yield f"the term '{_said(term)}' does not follow from its sources"
        for term in missing:
            if version.open and (not unopened or (nothing_sealed and _public(term, before))):
                yield f"the term '{_said(term)}' was due, from #{term.sources[0]}, and is missing"
        if version.open and attempt.dice and attempt.dice != book.system.dice(call, attempt):
            yield "its dice are not those that its terms call for"
        yield from _claims(call, attempt, known if version.n == roll.n else None, unopened)


def _slips(roll: Roll, event: events.Amended) -> Iterator[str]:
    for who, redo in event.rerolls.items():
        before = roll.versions[-2].result(who)
        typed = before and (
            before.called_out is not None or any(f.origin == "entered" for f in before.faces)
        )
        if redo == "mistyped" and not typed:
            yield "it corrects a typing slip in dice that nobody typed"


def _unmatched(recorded: list[Term], due: list[Term]) -> tuple[list[Term], list[Term]]:
    """Those not due, and those not recorded. Words never count, and format 1 has no codes."""
    if recorded == due:
        return [], []
    extra, left = [], list(due)
    for term in recorded:
        for place, other in enumerate(left):
            if _gist(term) == _gist(other) and term.code in ("", other.code):
                del left[place]
                break
        else:
            extra.append(term)
    return extra, left


def _gist(term: Term) -> tuple[object, ...]:
    return term.kind, term.value, term.sides, term.sources


def _expected(
    book: Rulebook,
    call: Called,
    attempt: Attempt,
    who: Character,
    known: Known,
    before: History,
) -> list[Term]:
    skill = book.skills[attempt.skill] if attempt.skill else None
    strike = (
        Strike(call.weapon, call.ranged, known.sheet(call.victims[0])) if call.victims else None
    )
    approach = approach_of(kind_of(call), attempt, skill, strike)
    terms = book.terms(who, approach, call.task, known.in_force)
    if call.task and kind_of(call).locks and not call.defends(who.id):
        tried = known.named.get(key(call.task), 0) <= before.upto
        task = state.task(before, who.id, call.task) if tried else None
        terms += book.retry_terms(task, known.in_force, call.repeatable)
    return terms


def _claims(
    call: Called, attempt: Attempt, known: Known | None, unopened: Set[int]
) -> Iterator[str]:
    """Terms that the GM chose to use, which must have been there to use."""
    for term in attempt.terms:
        said = term.kind == "proficiency" and call.weapon  # An attack that is on no sheet.
        if (
            not term.sources
            and not said
            and term.kind in ("ability", "proficiency", "help", "inspiration", "armour", "critical")
        ):
            yield f"the term '{_said(term)}' names no source"
        if known is None or not term.sources or not unopened.isdisjoint(term.sources):
            continue
        spent = term.kind == "inspiration" and attempt.inspired_by not in unopened
        if spent and not _was_held(term, attempt, call, known, unopened):
            yield "it spends inspiration that was not held"
        if term.kind == "help" and term.sources[0] not in known.cast:
            yield "its helper is not a character"
    if call.defended and known and attempt.character == call.attempts[1].character:
        actor, defender = (known.cast.get(each.character) for each in call.attempts)
        if not (actor and defender):
            return
        # A sealed character may or may not be an NPC.
        npcs = [{True, False} if it.id in unopened else {it.npc} for it in (actor, defender)]
        if attempt.may_defend not in {one and not other for one, other in product(*npcs)}:
            yield "it is wrong about whether the defender may roll"


def _was_held(term: Term, attempt: Attempt, call: Called, known: Known, unopened: Set[int]) -> bool:
    """A call does not name a secret holder, whose sheet may not be at hand."""
    if call.ruling and not attempt.inspired_by:
        return bool(unopened) or any(
            term.sources == (it.inspiration,) for it in known.cast.values()
        )
    holder = known.cast.get(attempt.inspired_by)
    return holder is not None and term.sources == (holder.inspiration,)


def _public(term: Term, before: History) -> bool:
    return not any(entry.sealed for entry in before.fetch(term.sources))


def _against(call: Called, before: History, unopened: Set[int]) -> Iterator[str]:
    earlier = rolls(before.about([call.against or 0]).live).get(call.against or 0)
    if not earlier and call.against not in unopened:
        yield f"it contests #{call.against}, which is not a roll that counts"
    if earlier and earlier.versions[-1].open and call.target is not None:
        verdict = with_totals(earlier)
        stood = [(it.character, it.total) for it in verdict.results] if verdict else []
        if stood != [(call.rival, call.target)]:
            yield f"its target is not the total of #{call.against}"


def _said(term: Term) -> str:
    return f"{term.value:+} {term.words}" if term.value else term.words
