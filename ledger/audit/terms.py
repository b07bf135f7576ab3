"""Checking a call's terms against the entries that they claim to come from."""

import dataclasses
from collections.abc import Iterator, Set
from itertools import product
from typing import NamedTuple

from ledger import events
from ledger.audit.known import Known
from ledger.events import Attempt, Called, Term
from ledger.kinds import kind_of
from ledger.projections.characters import Character
from ledger.projections.circumstances import Circumstances
from ledger.projections.rolls import Roll, rolls
from ledger.reading import powers, state
from ledger.reading.history import History
from ledger.rules.arms import weapons
from ledger.rules.judgement import with_its_dice, with_totals
from ledger.rules.rulebook import Rulebook
from ledger.rules.system import OF_A_REACTION, RETRYING, RuleSystem, approach_of, derived, extras
from ledger.words import key

_NEVER_THE_GMS_WORD = (
    "ability", "proficiency", "help", "inspiration", "armour", "critical", "threat", "extra",
    "guard", "score", "skill", "level", "second-try",
)  # fmt: skip


def faults(roll: Roll, known: Known, before: History, unopened: Set[int]) -> Iterator[str]:
    call, version = roll.call(), roll.versions[-1]
    book = known.book(call.rules)
    yield from _of_any_call(roll, call, book.system, known)
    kind = kind_of(call)
    lent = {n: each for n, each in powers.lent_to(before, roll).items() if n < version.n}
    if lent:
        known = dataclasses.replace(known, in_force=known.in_force | lent)
    if kind.dice == "expression":
        yield from _of_an_amount(call, lent, before, unopened)
        if kind.moves == "damage" and call.settings != _due_of_damage(call, book, before):
            yield "its settings are not those that were in force"
        return
    yield from _of_reactions(roll, call)
    if call.defended != (kind.against == "rivals" and book.system.defended):
        yield f"{call.rules} has no such roll"
    if call.settings != book.judged_by(call.kind):
        yield "its settings are not those that were in force"
    if call.against:
        yield from _against(call, before, unopened)
    derivation = _Derivation(roll, call, book, known, before, unopened)
    for attempt in call.attempts:
        yield from derivation.faults(attempt)
        yield from _claims(call, attempt, known if version.n == roll.n else None, unopened)


def of_the_version(roll: Roll, known: Known) -> Iterator[str]:
    """Or a GM could choose, roll by roll, between a rule and its mending."""
    named = roll.called.rules
    if not (system := known.book(named).system).book:
        newest = max(system.version, known.versions.get(system.name, 0))
        known.versions[system.name] = newest
        if system.version < newest:
            yield f"it is judged under {named}, which is older than an earlier roll's rules"


def _of_any_call(roll: Roll, call: Called, system: RuleSystem, known: Known) -> Iterator[str]:
    cast, event = [attempt.character for attempt in call.attempts], roll.versions[-1].event
    if system.name != known.setup.rules or system.book != known.setup.book:
        yield f"it is judged under {call.rules}, but the campaign plays {known.setup.rules}"
    if len(set(cast)) < len(cast):
        yield "it has one character twice"
    if isinstance(event, events.Amended):
        if cast != [attempt.character for attempt in roll.called.attempts]:
            yield "it changes who made the roll"
        if _resisting(call) != _resisting(roll.called):
            yield "it changes who attempted the task"
        yield from _slips(roll, event)
        return
    first = call.attempts[0]
    contested = len(cast) > 1 and kind_of(call).against == "rivals" and not call.defended
    for attempt in call.attempts:
        if attempt.resists != (
            contested and attempt is not first and system.resists(first, attempt)
        ):
            yield "it is wrong about who attempted the task"


def _of_an_amount(
    call: Called, lent: Circumstances, before: History, unopened: Set[int]
) -> Iterator[str]:
    """What a hit's damage takes over from its attack is an invariant of fights."""
    for term in (term for attempt in call.attempts for term in extras(attempt)):
        attacks = (entry.event for entry in before.fetch([call.cause]))
        attack = next((event for event in attacks if isinstance(event, Called)), None)
        if call.cause in unopened or not unopened.isdisjoint(term.sources):
            continue
        if not attack or (term.late and term not in powers.added_to_damage(lent, attack)):
            yield f"the term '{_said(term)}' does not follow from its sources"


def _due_of_damage(call: Called, book: Rulebook, before: History) -> dict[str, str]:
    """Its settings. Those of a sealed attack are not known, and older rules did not record all."""
    fights = book.system.fights
    hits = [entry.event for entry in before.fetch([call.cause])] if call.cause else []
    if not fights.audited_whole or not all(isinstance(hit, Called) for hit in hits):
        return call.settings
    settings = (hit.settings for hit in hits if isinstance(hit, Called))
    return fights.of_damage(next(settings, book.judged_by()))


def _of_reactions(roll: Roll, call: Called) -> Iterator[str]:
    used = {version.event.power for version in roll.versions[1:]} - {0}
    for term in (term for attempt in call.attempts for term in attempt.terms):
        if term.kind in OF_A_REACTION and not used.intersection(term.sources):
            yield f"the term '{_said(term)}' comes from no power that answered this roll"


def _resisting(call: Called) -> list[bool]:
    return [attempt.resists for attempt in call.attempts]


class _Derivation(NamedTuple):
    """Working a call's terms out again, from all that was known before it."""

    roll: Roll
    call: Called
    book: Rulebook
    known: Known
    before: History
    unopened: Set[int]

    @property
    def nothing_sealed(self) -> bool:
        """Had anything sealed borne on a public call, that call would have a ruling."""
        return self.call.ruling is None and self.roll.called.ruling is None and not self.roll.sealed

    def faults(self, attempt: Attempt) -> Iterator[str]:
        call, all_known = self.call, self.roll.versions[-1].open
        # A line or a condition that was revealed does not give the rest of a sealed sheet.
        sealed = attempt.character in self.unopened
        who = Character(attempt.character, "") if sealed else self.known.sheet(attempt.character)
        uses_one = not self.book.system.formulas and _uses_a_sheet(call, attempt)
        if not (who.traits or who.whole) and (not sealed or (self.nothing_sealed and uses_one)):
            yield f"its character #{attempt.character} has no sheet"
        weapon = weapons(who).get(call.weapon) if call.weapon else None
        if weapon and all_known and call.ranged < weapon.ranged:
            yield "it makes a ranged attack in melee"
        recorded = [term for term in attempt.terms if derived(term) or term.kind in RETRYING]
        unfounded, missing = _unmatched(recorded, self._expected(attempt, who))
        for term in unfounded:
            if not self._may_be_sealed(term, sealed):
                yield f"the term '{_said(term)}' does not follow from its sources"
        for term in missing:
            if all_known and self._is_surely_due(term):
                yield f"the term '{_said(term)}' was due, from #{term.sources[0]}, and is missing"
        if weapon and all_known and call.magical < weapon.magical:
            yield "it takes a magical attack for one that is not"
        if all_known and attempt.dice and attempt != with_its_dice(call, attempt):
            yield "its dice are not those that its terms call for"

    def _expected(self, attempt: Attempt, who: Character) -> list[Term]:
        call, book, known = self.call, self.book, self.known
        kind, skill = kind_of(call), book.skill_called(attempt.skill)
        approach = approach_of(call, attempt, skill, next(map(known.sheet, call.victims), None))
        terms = book.terms(who, approach, call.task, known.in_force)
        if call.task and kind.locks and call.attempts_task(attempt):
            tried = known.named.get(key(call.task), 0) <= self.before.upto
            task = state.task(self.before, who.id, call.task) if tried else None
            terms += book.retry_terms(task, call.kind, attempt, known.in_force, call.repeatable)
        return terms

    def _may_be_sealed(self, term: Term, sheet_sealed: bool) -> bool:
        if not self.unopened.isdisjoint(term.sources):
            return True
        of_a_sheet = derived(term) and term.sources[0] not in self.known.in_force
        return of_a_sheet and (sheet_sealed or not self.unopened.isdisjoint(self.call.victims))

    def _is_surely_due(self, term: Term) -> bool:
        if not self.unopened:
            return True
        sources = self.before.fetch(term.sources)
        return self.nothing_sealed and not any(entry.sealed for entry in sources)


def _uses_a_sheet(call: Called, attempt: Attempt) -> bool:
    """A death save does not, nor does an attack whose bonus is the GM's word."""
    uses = kind_of(call).uses
    said = any(term.kind == "proficiency" and not term.sources for term in attempt.terms)
    return uses != "life" and not (uses == "attack" and said)


def _slips(roll: Roll, event: events.Amended) -> Iterator[str]:
    for who, redo in event.rerolls.items():
        before = roll.versions[-2].result(who)
        typed = before and (
            before.called_out is not None or any(face.origin == "entered" for face in before.faces)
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
    return term.kind, term.value, term.sides, term.sources, term.type, term.late


def _claims(
    call: Called, attempt: Attempt, known: Known | None, unopened: Set[int]
) -> Iterator[str]:
    """Terms that the GM chose to use, which must have been there to use."""
    for term in attempt.terms:
        on_no_sheet = term.kind == "proficiency" and call.weapon
        if not term.sources and term.kind in _NEVER_THE_GMS_WORD and not on_no_sheet:
            yield f"the term '{_said(term)}' names no source"
        if known is None or not term.sources or not unopened.isdisjoint(term.sources):
            continue
        spent = term.kind == "inspiration" and attempt.inspired_by not in unopened
        if spent and not _was_held(term, attempt, call, known, unopened):
            yield "it spends inspiration that was not held"
        if term.kind == "help" and term.sources[0] not in known.cast:
            yield "its helper is not a character"
    if known and call.defends(attempt.character) and not _may_defend_as_said(call, known, unopened):
        yield "it is wrong about whether the defender may roll"


def _may_defend_as_said(call: Called, known: Known, unopened: Set[int]) -> bool:
    actor, defender = (known.cast.get(attempt.character) for attempt in call.attempts)
    if not (actor and defender):
        return True
    # A sealed character may or may not be an NPC.
    npcs = [{True, False} if who.id in unopened else {who.npc} for who in (actor, defender)]
    return call.attempts[1].may_defend in {one and not other for one, other in product(*npcs)}


def _was_held(term: Term, attempt: Attempt, call: Called, known: Known, unopened: Set[int]) -> bool:
    """A call does not name a secret holder, whose sheet may not be at hand."""
    if call.ruling and not attempt.inspired_by:
        return bool(unopened) or any(
            term.sources == (character.inspiration,) for character in known.cast.values()
        )
    holder = known.cast.get(attempt.inspired_by)
    return holder is not None and term.sources == (holder.inspiration,)


def _against(call: Called, before: History, unopened: Set[int]) -> Iterator[str]:
    earlier = rolls(before.about([call.against or 0]).live).get(call.against or 0)
    if not earlier and call.against not in unopened:
        yield f"it contests #{call.against}, which is not a roll that counts"
    if earlier and earlier.versions[-1].open and call.target is not None:
        verdict = with_totals(earlier)
        stood = [(result.character, result.total) for result in verdict.results] if verdict else []
        if stood != [(call.rival, call.target)]:
            yield f"its target is not the total of #{call.against}"


def _said(term: Term) -> str:
    return f"{term.value:+} {term.words}" if term.value else term.words
