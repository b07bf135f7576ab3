"""Telling a roll so that it reads at a glance."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from msgspec.structs import astuple

from ledger import rules
from ledger.errors import Refused
from ledger.events import Attempt, Called, PowerUsed, Resolved, Result
from ledger.kinds import Kind, kind_of
from ledger.projections.rolls import Roll, Version
from ledger.reading.consequences import highest_dice, is_doubled
from ledger.reading.state import standing_rolls
from ledger.reports import sums
from ledger.reports.items import Participant, ShownFace, ShownTerm
from ledger.reports.page import Page
from ledger.rules.judgement import formulas_of, hands_of, with_totals
from ledger.rules.system import FAILING, RuleSystem, is_unrolled
from ledger.words import listed, plain, when

if TYPE_CHECKING:
    from ledger.rules.formulas.judging import Judge
    from ledger.rules.formulas.rolls import Worked

DOT = " · "


def test_of(call: Called, attempt: Attempt, name_of: Callable[[int], str]) -> str:
    """As the GM would ask for it: Dexterity (Stealth)."""
    kind, victims = kind_of(call), listed(map(name_of, call.victims))
    if kind.moves:
        what = f"{when(call.temporary, 'temporary ')}{kind.moves}"
        share = "none" if call.spares else "half"
        saving = when(call.half_for, f", {share} for those who made #{call.half_for}")
        return f"{call.expression} {what} to {victims}{saving}"
    if kind.uses == "attack":
        return f"{call.weapon} at {victims}"
    if kind.dice == "expression":
        return call.expression
    name = rules.system(call.rules).abilities.get(attempt.ability, attempt.ability)
    if attempt.skill:
        skill = attempt.skill[0].upper() + attempt.skill[1:]
        name = f"{name} ({skill})" if name else skill
    if kind.uses == "skill" and not name:
        return kind.name
    return kind.test.format(name) + when(call.concentration, " to keep concentrating")


@dataclass(frozen=True)
class Telling:
    """One version of a roll, as far as the viewer knows it."""

    page: Page
    roll: Roll
    version: Version
    call: Called
    verdict: Resolved

    @classmethod
    def of(cls, page: Page, roll: Roll, index: int = -1) -> "Telling":
        verdict = with_totals(roll, index) or Resolved(roll.n, "waiting", (), roll.call().target)
        return cls(page, roll, roll.versions[index], roll.call(index), verdict)

    @property
    def kind(self) -> Kind:
        return kind_of(self.call)

    @property
    def system(self) -> RuleSystem:
        return rules.system(self.call.rules)

    @property
    def alone(self) -> bool:
        return len(self.call.attempts) == 1 and self.kind.against != "order"

    def _band(self, who: int) -> str:
        return next((band for band, members in self.call.bands.items() if who in members), "")

    def _name(self, who: int) -> str:
        return self._band(who) or self.page.name(who)

    def name_now(self, who: int) -> str:
        """One who rolls for a whole band goes by its name."""
        return self._band(who) or self.page.name_now(who)

    def participants(self) -> list[Participant]:
        attempts = self.call.attempts
        if order := self.verdict.order:
            attempts = tuple(sorted(attempts, key=lambda attempt: order.index(attempt.character)))
        return [self._participant(attempt) for attempt in attempts]

    def whole(self) -> list[str]:
        return self.lines(self.participants())

    def lines(self, participants: list[Participant]) -> list[str]:
        if self.alone:
            return [participants[0].text]
        return [self._headline(), *(participant.text for participant in participants)]

    def _participant(self, attempt: Attempt) -> Participant:
        who = attempt.character
        result = next((result for result in self.verdict.results if result.character == who), None)
        person = Participant(
            id=self.roll.n,
            character=self.name_now(who) if who else None,
            name=self._name(who),
            text="",
            test=test_of(self.call, attempt, self.page.name),
            status="waiting",
            ability=attempt.ability or None,
            skill=attempt.skill or None,
            terms=tuple(
                ShownTerm(term.kind, term.words, term.value, term.sides, term.sources, term.type)
                for term in attempt.terms
            ),
            target=self.verdict.target,
        )
        if result is None:
            self._without_result(person, attempt)
        else:
            self._with_result(person, attempt, result)
        task, marks = (self._task(), self._marks()) if self.alone else ([], [])
        parts = [person.name, person.test, *task, person.working, *person.verdict, person.origin]
        person.text = plain(DOT.join(filter(None, parts + marks)))
        person.verdict = person.verdict + marks
        return person

    def _without_result(self, person: Participant, attempt: Attempt) -> None:
        who = attempt.character
        if self.call.blind and who not in self.roll.waiting() and not self.roll.verdict:
            words = (given.word for given in self.version.words if given.character == who)
            person.status, person.working = "blind", "rolled blind"
            person.word = next(words, "") or None
        elif attempt.nonce_entry:
            person.awaited_dice = attempt.dice
            person.working = f"waiting for {sums.awaited(self.call, attempt)}{self._against()}"
        else:
            person.working = self._stands(attempt, Result(who))

    def _with_result(self, person: Participant, attempt: Attempt, result: Result) -> None:
        tied = (self.call.opposed or self.verdict.status == "tied") and result.outcome is None
        person.status = "tied" if tied else "decided"
        person.faces = tuple(ShownFace(*astuple(face)) for face in result.faces)
        person.natural, person.total = result.natural, result.total
        person.outcome, person.critical = result.outcome, result.critical
        person.called_out, person.degree = result.called_out, result.degree or None
        person.target = person.target if result.target is None else result.target
        person.rolled_total, person.rolled_outcome = result.total, result.outcome
        person.public_total = self._public_total(result)
        person.effect, person.origin = self.system.effect(attempt, result), sums.origin(result)
        person.word = self.version.word(attempt.character) or None
        person.working = self._sum(attempt, result)
        person.verdict = list(self._verdict(attempt, result, tied))

    def _public_total(self, result: Result) -> int | None:
        if self.version.event.ruling is None:
            return result.total
        if self.system.formulas:
            return None
        attempt = next(
            attempt
            for attempt in self.version.event.attempts
            if attempt.character == result.character
        )
        return sums.public_total(attempt, result, self.system, self.kind)

    def _verdict(self, attempt: Attempt, result: Result, tied: bool) -> Iterator[str]:
        if roll_offs := [face for face in result.faces if face.role == "roll-off"]:
            yield f"roll-off {sums.dice_text(roll_offs)}{sums.other_origin(roll_offs, result)}"
        outcome = "tie" if tied and not result.declined else result.outcome or ""
        why = self._why(attempt, result)
        if self.kind.uses in ("attack", "life"):
            critical = self.kind.uses == "attack" and result.critical == outcome == "success"
            yield from filter(None, [when(critical, "critical ") + self.kind.word(outcome) + why])
            return
        if result.degree:
            said = outcome in result.degree.lower() or self.kind.against in ("rivals", "order")
            yield result.degree + when(not said, f" ({outcome})") + why
        elif outcome and (why or self.kind.against != "rivals"):
            yield outcome + why
        if result.critical and (attempt.critical_table or not why):
            yield f"critical {result.critical}{self._effect(attempt, result)}"

    def _why(self, attempt: Attempt, result: Result) -> str:
        """Whatever decided it, other than the total."""
        if made := [term.words for term in attempt.terms if term.kind == "success"]:
            return when(not self.roll.overrulings, f" ({listed(made)})")
        why = [term.words for term in attempt.terms if term.kind in (*FAILING, "trivial")]
        if result.natural in (1, 20) and self.system.naturals_decide(self.call):
            why = why or [f"natural {result.natural}"]
        if result.outcome == "failure" and self.call.setback:
            why.append(f"progress with a setback: {self.call.setback}")
        if result.critical:
            why += [term.words for term in attempt.terms if term.kind == "critical"]
            threats = (term for term in attempt.terms if term.kind == "threat")
            why += [term.words for term in threats if term.value <= (result.natural or 0) < 20]
        return when(why and not self.roll.overrulings, f" ({'; '.join(why)})")

    def _effect(self, attempt: Attempt, result: Result) -> str:
        for face in result.faces:
            if face.role == "critical" and not face.dropped:
                return f" (d6 {face.face}): {self.system.effect(attempt, result)}"
        return ""

    def _sum(self, attempt: Attempt, result: Result) -> str:
        defends = self.call.defends(attempt.character)
        has_dice = any(face.role in ("d20", "main") for face in result.faces)
        rolled = has_dice or result.called_out is not None
        if self.kind.dice == "expression":
            return "declined" if result.declined else self._free_sum(attempt, result)
        if (judge := formulas_of(self.call)) and not (result.declined or is_unrolled(attempt)):
            return self._by_formulas(judge, attempt, result)
        if defends and not rolled:
            return self._stands(attempt, result) + when(result.declined, ", and declines to roll")
        if self.kind.dice == "none":
            text = sums.unrolled(attempt, self.system, self.version.open)
        elif rolled:
            text = sums.rolled(attempt, result)
        else:
            return "declined" if result.declined else "no roll"
        if result.total is None:
            own = self._public_total(result)
            is_a_sum = own is not None and (sums.flats(attempt) or result.called_out)
            return text + when(is_a_sum, f" = {own} in the open")
        if defends and result.total == self.verdict.target:
            return f"{text}, no better than the standing {result.total}"
        return f"{text} = {result.total}{self._against()}"

    def _free_sum(self, attempt: Attempt, result: Result) -> str:
        """Nothing for a flat amount of damage or healing, which its test has said already."""
        text = f"{sums.free(self.call, attempt, result)} = {result.total}".removeprefix(" = ")
        flat = self.kind.moves and self.call.expression.partition(" ")[0] == text
        return "" if flat else text

    def worked(self, attempt: Attempt) -> "Worked | None":
        """What its formulas came to, if it has any and the viewer knows every term."""
        formulas = formulas_of(self.call)
        if formulas is None or not self.version.open:
            return None
        index = [version.n for version in self.roll.versions].index(self.version.n)
        try:
            return formulas.worked(
                self.call, attempt, hands_of(self.roll, index)[attempt.character]
            )
        except Refused:  # Only a forgery, which the audit names.
            return None

    def _by_formulas(self, judge: "Judge", attempt: Attempt, result: Result) -> str:
        from ledger.reports import formulas  # So that other games do not wait for it.

        if (worked := self.worked(attempt)) is None or "total" not in worked:
            called_out = when(result.called_out is not None, f"called out {result.called_out}")
            return (called_out or formulas.dice_text(result)) + formulas.asides(attempt, result)
        against = self._against() if result.target is None else f" against {result.target}"
        return formulas.Sum(judge, attempt, result, worked).text() + against

    def _stands(self, attempt: Attempt, result: Result) -> str:
        terms = " ".join(sums.flats(attempt) + sums.bonuses(attempt, result)).removeprefix("+ ")
        return f"defends with {terms}" if terms else "defends"

    def _against(self) -> str:
        call, target = self.call, self.verdict.target
        if target is None or not self.alone:
            return ""
        if call.against:
            return f" against {self.page.name(call.rival)}'s {target} (#{call.against})"
        named = call.target is not None or self.kind.uses == "attack"
        return f" against {when(named, f'{self.kind.target} ')}{target}"

    def _task(self) -> list[str]:
        return [f"“{name}”" for name in (self.call.task, self.call.label) if name]

    def _marks(self) -> list[str]:
        roll, first, own = self.roll, self.roll.versions[0], self.call.own
        npcs = (attempt.character for attempt in roll.called.attempts if attempt.witnessed)
        unwitnessed = any(first.dice(who) and not first.word(who) for who in npcs)
        marks = [
            when(not self.version.open, "ruling sealed"),
            when(roll.results_secret and not roll.secret and roll.status != "blind", "blind"),
            when(own, "the player's own") + when(own > 1, f", try {own} at this lately"),
            self._doubled(),
            when(unwitnessed, "no witness answered"),
        ]
        if self.version is roll.versions[-1]:
            marks += self._marks_of_corrections()
        return list(filter(None, marks))

    def _marks_of_corrections(self) -> Iterator[str]:
        causes = [self.page.event(version.event.power) for version in self.roll.versions[1:]]
        reactions = [used.name for used in causes if isinstance(used, PowerUsed)]
        if len(reactions) < len(causes):
            yield "amended"
        if reactions:
            yield f"after {listed(dict.fromkeys(reactions))}"
        if self.roll.overrulings:
            yield "overruled"

    def _doubled(self) -> str:
        """The total of a critical's damage is not what it deals."""
        page, hit = self.page, self.call.cause
        if not hit or not self.verdict.results or self.version is not self.roll.versions[-1]:
            return ""
        total = self.verdict.results[0].total
        attacks = [page.rolls[hit]] if hit in page.rolls else standing_rolls(page.history, [hit])
        if total and any(is_doubled(page.history, self.roll, attack) for attack in attacks):
            return f"doubled to {2 * total} for the critical"
        for attack in attacks:
            if more := sum(highest_dice(page.history, self.roll, attack).values()):
                return f"raised to {(total or 0) + more} for the critical"
        return ""

    def _headline(self) -> str:
        call, verdict, name = self.call, self.verdict, self._name
        parts = [self.kind.title, *self._task()]
        if verdict.target is not None:
            kind = "DC" if call.target is not None and not call.opposed else "target"
            parts.append(f"{kind} {verdict.target}" + when(call.against, f" (#{call.against})"))
        if self.roll.status == "blind":
            parts.append("rolled blind")
        elif verdict.status == "waiting":
            parts.append(f"waiting for {listed(map(name, self.roll.waiting()))}")
        elif verdict.status == "tied":
            parts.append("a tie: nothing changes")
        elif self.kind.against == "rivals":
            parts.append(f"{name(verdict.winner)} wins" if verdict.winner else "nobody wins")
        elif self.kind.against == "majority":
            passes = sum(result.outcome == "success" for result in verdict.results)
            parts += [f"{passes} of {len(verdict.results)} pass", verdict.outcome or ""]
            if verdict.critical:
                parts.append(f"group critical {verdict.critical}")
        elif verdict.order:
            parts.append(", ".join(map(name, verdict.order)))
        return DOT.join(parts + self._marks())
