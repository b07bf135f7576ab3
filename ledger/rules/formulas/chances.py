"""The exact odds of a roll by formulas.

Throws that no formula could tell apart are counted as one, so thirty dice are no trouble.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from ledger.dice import notation, odds
from ledger.dice.grammar import AtLeast, Keep, Pool, Reroll
from ledger.errors import Refused
from ledger.rules.formulas import language, meaning
from ledger.rules.formulas.judging import Given
from ledger.rules.formulas.language import Applied
from ledger.rules.formulas.reading import formulas_in
from ledger.rules.formulas.rolls import RollRules, Worked

MOST_WORK = 1_500_000
"""Steps of about a third of a microsecond each."""

Faces = tuple[int, ...]
Look = Callable[[Faces], Hashable]


class Unknown(NamedTuple):
    """Why there are no exact odds."""

    why: Refused


Spread = dict[int, Fraction]


@lru_cache(maxsize=256)
def spread(rules: RollRules, given: Given, bonus: tuple[int, ...], name: str) -> Spread | Unknown:
    """The chance of each value of one step, such as the degree."""
    found: Spread = defaultdict(Fraction)
    try:
        for chance, worked in _Counting(rules, given, bonus).outcomes():
            found[worked[name]] += chance
    except Refused as refusal:
        return Unknown(refusal)
    return dict(found)


class _Counting:
    def __init__(self, rules: RollRules, given: Given, bonus: tuple[int, ...]) -> None:
        self.rules, self.given, self.bonus, self.work = rules, given, bonus, 0
        formulas = (formula for step in rules.steps.values() for formula in formulas_in(step))
        self.parts = [part for formula in formulas for part in language.parts(formula.node)]
        self.early = rules.before_the_dice(given.values())

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > MOST_WORK:
            raise Refused("The exact odds of so many dice would take too long to work out.")

    def outcomes(self) -> Iterator[tuple[Fraction, Worked]]:
        rules = self.rules
        throws: list[tuple[Fraction, dict[str, Any]]] = [(Fraction(1), self.given.values())]
        for name, dice in rules.dice.items():
            before = rules.for_the_dice[: rules.for_the_dice.index(name)]
            look, known, after = self._look(name), dict[str, dict[Faces, Fraction]](), []
            for chance, values in throws:
                self.spend(len(self.parts))
                text = dice.notation(rules.work_out(Worked(values), before))
                if text not in known:
                    known[text] = self._throws(notation.one_term(text), look)
                self.spend(len(known[text]) * (len(self.parts) + 20))
                after += [
                    (chance * how, values | {name: faces}) for faces, how in known[text].items()
                ]
            throws = after
        bonuses = odds.spread(odds.exactly(0), self.bonus)
        longest = max(sum(len(values[name]) for name in rules.dice) for _, values in throws)
        self.spend(len(throws) * len(bonuses) * (len(self.parts) + 20) * (1 + longest // 50))
        for chance, values in throws:
            for bonus, how in bonuses.items():
                worked = Worked(values | {"mod": self.given.mod + bonus})
                yield chance * how, rules.work_out(worked, rules.steps)

    def _look(self, dice: str) -> Look:
        """All that the formulas can see of some dice."""
        looks: dict[Hashable, Look] = {}
        for part in self.parts:
            if not isinstance(part, Applied) or not self._may_be(part, dice):
                continue
            if part.function in meaning.OF_SEVERAL:
                looks[part.function] = meaning.OF_SEVERAL[part.function]
            elif part.function == "count":
                ends = part.operands[1:]
                if not all(language.names_in(end) <= self._fixed() for end in ends):
                    return tuple
                try:
                    faces = [meaning.working(end)(self.early) for end in ends]
                except ArithmeticError:
                    return tuple
                looks[faces[0], faces[-1]] = _counting(faces[0], faces[-1])
        return lambda faces: tuple([look(faces) for look in looks.values()])

    def _fixed(self) -> set[str]:
        """The names whose values no die changes."""
        moved = {name for name in self.early if "mod" in (name, *self.rules.needs.get(name, ()))}
        return self.early.keys() - (moved if self.bonus else set())

    def _may_be(self, applied: Applied, dice: str) -> bool:
        names = language.names_in(applied)
        return dice in names or dice in self.rules.rests_on(*names - {"total"})

    def _throws(self, pool: Pool | None, look: Look) -> dict[Faces, Fraction]:
        """One for each way that the dice can look."""
        if pool is None:
            return {(): Fraction(1)}
        self.spend(pool.sides * (1 + len(pool.rules)))
        die, kept = _one_die(pool)
        ways: dict[Hashable, tuple[Faces, int]] = {(): ((), 1)}
        for thrown in range(pool.count):
            self.spend(len(ways) * len(die) * (4 + thrown // 8) * (1 + len(self.parts) // 100))
            before, ways = ways, {}
            for faces, so_far in before.values():
                for face, weight in die.items():
                    now = tuple(sorted((*faces, face)))[kept]
                    seen = look(now) if kept == _ALL else now
                    ways[seen] = now, so_far * weight + ways.get(seen, ((), 0))[1]
        whole = sum(count for _, count in ways.values())
        return {faces: Fraction(count, whole) for faces, count in ways.values()}


_ALL = slice(None)


def _counting(low: int, high: int) -> Look:
    return lambda faces: len([face for face in faces if low <= face <= high])


def _one_die(pool: Pool) -> tuple[Counter[int], slice]:
    """In how many ways a die counts as each number, and which of the sorted dice are kept."""
    faces = range(1, pool.sides + 1)
    die, kept = Counter(faces), _ALL
    for rule in pool.rules:
        if isinstance(rule, AtLeast):
            raised = Counter[int]()
            for face, ways in die.items():
                raised[max(face, rule.floor)] += ways
            die = raised
        elif isinstance(rule, Reroll) and kept == _ALL:
            fresh = [face for face in faces if rule.once or face not in rule.faces]
            again = sum(ways for face, ways in die.items() if face in rule.faces)
            stays = {
                face: ways * len(fresh) for face, ways in die.items() if face not in rule.faces
            }
            die = Counter(stays) + Counter(dict.fromkeys(fresh, again))
        elif isinstance(rule, Keep) and kept == _ALL:
            left = rule.left_of(pool.count)
            kept = slice(-left, None) if left and rule.rule in ("kh", "dl") else slice(left)
        else:
            raise Refused(
                "The exact odds of dice that explode, or that are changed once kept, would take "
                "too long to work out."
            )
    return die, kept
