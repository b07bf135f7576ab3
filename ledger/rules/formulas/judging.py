"""Judging one attempt by a roll's formulas."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from ledger.dice.hand import Hand, sole_d20
from ledger.errors import Field, Refused
from ledger.events import Attempt, Called, Result, Term
from ledger.projections.characters import Character, Line
from ledger.projections.setup import Skill
from ledger.rules.formulas.rolls import RollRules, Worked
from ledger.rules.formulas.sums import addends, times_added
from ledger.rules.system import ADVANTAGES, Approach, bonus_dice, forced, roll_bonus

_READ_AS = {
    "mods": ("mod",), "dc": ("dc",), "ability": ("score", "rating"),
    **dict.fromkeys(("adv", "dis", "adv_for", "dis_for", "helpers", "solo"), ("edge",)),
}  # fmt: skip


class Given(NamedTuple):
    """What formulas are told of an attempt."""

    score: int
    skill: int
    rating: int
    level: int
    mod: int
    edge: int
    dc: int | None

    def values(self) -> dict[str, int]:
        values = self._asdict()
        if self.dc is None:
            del values["dc"]
        return values


@dataclass(frozen=True, eq=False)
class Judge:
    rules: RollRules
    usual_score: int

    def why_not(self, option: str) -> str:
        """What keeps an option from having any meaning, if anything does."""
        names = _READ_AS.get(option, ())
        if names and self.rules.reads.isdisjoint(names):
            return f"none of its formulas reads {' or '.join(names)}"
        if option in ("total", "final") and not self.rules.takes_a_total:
            return "it is judged by the faces, and not only by their total"
        return ""

    def feels(self, term: Term) -> bool:
        """Whether the term of a condition or a circumstance bears on this kind of roll."""
        if term.kind == "dice":
            return self.rules.takes_bonus_dice
        if term.kind in (*ADVANTAGES, "disadvantage"):
            return "edge" in self.rules.reads
        return term.kind != "modifier" or "mod" in self.rules.reads

    def sheet_terms(self, who: Character, approach: Approach) -> list[Term]:
        """Only those that are read. What a sheet leaves at its default comes from the sheet too."""

        def sources(*lines: Line) -> tuple[int, ...]:
            return who.source(*lines) or (who.id,)

        reads, skill = self.rules.reads, approach.skill
        terms: list[Term] = []
        is_rated = False
        if skill and ("skill" in reads or "rating" in reads):
            terms.append(_of_a_skill(who, skill, sources(("rating", skill.name))))
            is_rated = terms[0].kind == "skill"
        if approach.ability and ("score" in reads or ("rating" in reads and not is_rated)):
            line: Line = ("score", approach.ability)
            score = self.usual_score if (own := who.number(*line)) is None else own
            # Standing in for a skill's number, it is as secret as the loss of that number.
            lost = who.source(("rating", skill.name)) if skill and "score" not in reads else ()
            because = tuple(sorted({*sources(line), *lost}))
            terms.append(Term("score", approach.ability, score, sources=because))
        if "level" in reads:
            level = 1 if (own := who.number("level")) is None else own
            terms.append(Term("level", "level", level, sources=sources(("level", ""))))
        return terms

    def given(self, call: Called, attempt: Attempt) -> Given:
        """Bonus dice are not yet in `mod`."""
        numbers: dict[str, int] = {}
        for term in attempt.terms:
            numbers[term.kind] = numbers.get(term.kind, 0) + term.value
        score, skill = numbers.get("score", 0), numbers.get("skill")
        edge = (not numbers.keys().isdisjoint(ADVANTAGES)) - ("disadvantage" in numbers)
        return Given(
            score=score,
            skill=skill or 0,
            rating=score if skill is None else skill,
            level=numbers.get("level", 1),
            mod=numbers.get("modifier", 0),
            edge=edge,
            dc=self.rules.dc if call.target is None else call.target,
        )

    def dice(self, call: Called, attempt: Attempt) -> tuple[tuple[str, int], ...]:
        """The name and the sides of each die that is thrown, whatever the others show."""
        return _first_dice(self.rules, self.given(call, attempt))

    def for_later_dice(self, call: Called, attempt: Attempt) -> dict[str, int]:
        """What is given to the dice that wait for others to fall."""
        rules = self.rules
        reads = rules.rests_on(*rules.waits_for_dice.intersection(rules.dice))
        return {name: n for name, n in self.given(call, attempt).values().items() if name in reads}

    def notations(self, call: Called, attempt: Attempt) -> dict[str, str]:
        """By name, such as 3d6kh2. Without those that wait for others, or have no dice."""
        rules = self.rules
        worked = rules.before_the_dice(self.given(call, attempt).values())
        thrown = dict(self.dice(call, attempt))
        return {name: dice.notation(worked) for name, dice in rules.dice.items() if name in thrown}

    def added(self, call: Called, attempt: Attempt) -> dict[str, int]:
        """The lets that are known before the dice, and will be added to them."""
        known = self.rules.before_the_dice(self.given(call, attempt).values())
        return {
            node: sign * known[node]
            for sign, node in addends(self.rules)
            if isinstance(node, str) and node in self.rules.steps and known.get(node)
        }

    def lacks_a_dc(self, given: Given, name: str) -> bool:
        return given.dc is None and "dc" in self.rules.needs.get(name, ())

    def result(self, call: Called, attempt: Attempt, hand: Hand, competes: bool) -> Result:
        """Its outcome is its degree's. Whoever `competes` has a rank instead."""
        given, rules = self.given(call, attempt), self.rules
        worked = self._worked(given, attempt, hand)
        bound = forced(attempt)
        judged = rules.degrees.each and not (bound or self.lacks_a_dc(given, "degree"))
        degree = rules.degrees.at(worked["degree"]) if judged else None
        aimed = "target" in rules.steps and not self.lacks_a_dc(given, "target")
        natural = sole_d20([face for face in hand.faces if face.role == "main"])
        return Result(
            attempt.character, hand.shown(), natural, hand.called_out, total=worked["total"],
            outcome=bound or (degree.outcome if degree and not competes else None),
            final=hand.final, degree=degree.name if degree else "",
            target=worked["target"] if aimed else None,
            rank=worked["contest"] if competes and "contest" in rules.steps else None,
        )  # fmt: skip

    def worked(self, call: Called, attempt: Attempt, hand: Hand) -> Worked:
        """What every name came to."""
        return self._worked(self.given(call, attempt), attempt, hand)

    def _worked(self, given: Given, attempt: Attempt, hand: Hand) -> Worked:
        rules = self.rules
        if hand.called_out is None:
            first = len(hand.faces)
            worked, dropped = rules.thrown(given.values(), _from(hand))
            hand.drop([first + place for place in dropped])
            worked["mod"] += roll_bonus(attempt, hand)
        elif rules.takes_a_total:
            worked = Worked(given.values() | dict.fromkeys(rules.dice, ()))
            if not self.covers_modifiers(hand.final):
                worked["mod"] += roll_bonus(attempt, hand)
            added = 0 if hand.final else times_added(rules, "mod") or 0
            worked["total"] = hand.called_out + added * worked["mod"]
        else:
            raise Refused(
                "One total will not do, since {why}.", "Give {dice}.",
                why=self.why_not("total"), dice=Field("dice"),
            )  # fmt: skip
        return rules.work_out(worked, rules.steps)

    def covers_modifiers(self, final: bool) -> bool:
        """Whether a total that is called out stands for them too."""
        return "mod" in self.rules.needs["total"] and (final or not times_added(self.rules, "mod"))

    def check_bonus_dice(self, attempt: Attempt) -> None:
        if bonus_dice(attempt) and not self.rules.takes_bonus_dice:
            raise Refused(
                "This roll takes no bonus dice, since its modifiers say how many dice it has.",
                "Give {mods} a number.", mods=Field("mods"),
            )  # fmt: skip


def _of_a_skill(who: Character, skill: Skill, sources: tuple[int, ...]) -> Term:
    """Their own number for it, or else its base, or else that they have none."""
    if (number := who.number("rating", skill.name)) is not None:
        return Term("skill", skill.name, number, sources=sources)
    if skill.base is not None:
        return Term.coded("skill", "base", skill.name, value=skill.base, sources=sources)
    return Term.coded("removed", "unskilled", skill.name, sources=sources)


def _from(hand: Hand) -> Callable[[str, int], int]:
    return lambda pool, sides: hand.roll("main", sides, pool)


@lru_cache(maxsize=512)
def _first_dice(rules: RollRules, given: Given) -> tuple[tuple[str, int], ...]:
    return tuple(rules.first_dice(given.values()))
