"""Telling a roll by formulas as it was judged, and never as a sum that nobody made."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from ledger.events import Attempt, Result
from ledger.reports import sums
from ledger.rules.formulas.judging import Judge
from ledger.rules.formulas.language import Applied, Node, names_in
from ledger.rules.formulas.meaning import working
from ledger.rules.formulas.rolls import GIVEN, Dice, Formula, RollRules, Worked
from ledger.rules.formulas.sums import addends, times_added
from ledger.words import when

_EXTREMES = {"max": "highest", "min": "lowest"}


def dice_text(result: Result) -> str:
    """With their names, if there is more than one set."""
    own = [face for face in result.faces if face.role in ("replaced", "main")]
    pools = list(dict.fromkeys(face.pool for face in own))
    own.sort(key=lambda face: (pools.index(face.pool), face.role == "main"))
    sets = groupby(own, lambda face: face.pool)
    told = (when(pools[1:], f"{pool} ") + sums.dice_text(faces) for pool, faces in sets)
    return ", ".join(told) or "no dice"


def asides(attempt: Attempt, result: Result, added: bool = False, own: Iterable[str] = ()) -> str:
    """What bore on it without being added to it, after the sheet's `own` numbers."""
    modifiers = [] if added else [*sums.flats(attempt), *sums.bonuses(attempt, result)]
    parts = [*own, *(part.replace(" ", "", 1) if part[0] in "+-" else part for part in modifiers)]
    parts += [edge[1:-1] for edge in sums.edges(attempt)]
    return when(parts, f" ({'; '.join(parts)})")


@dataclass(frozen=True)
class Sum:
    judge: Judge
    attempt: Attempt
    result: Result
    worked: Worked

    @property
    def rules(self) -> RollRules:
        return self.judge.rules

    def text(self) -> str:
        attempt, result = self.attempt, self.result
        if result.called_out is not None:
            return self._called_out()
        every = addends(self.rules, self.worked)
        parts = [(sign, node) for sign, node in every if not self._is_nothing(node)]
        thrown: list[tuple[int, Node]] = [
            (1, Applied("sum", (name,))) for name in self.rules.dice if self.worked[name]
        ]
        aside = asides(attempt, result, (1, "mod") in parts, self._unseen(parts))
        if thrown and all(parts.count(dice) == 1 for dice in thrown):
            return self._added_to_the_dice([part for part in parts if part not in thrown], aside)
        return self._after_the_dice(parts, aside)

    def _added_to_the_dice(self, others: list[tuple[int, Node]], aside: str) -> str:
        """The usual sum, in which each die counts once."""
        rest = [word for part in others for word in self._words(*part)]
        text = " ".join([dice_text(self.result), *rest]) + aside
        lone = not rest and len(self.result.faces) == 1
        return text if lone else f"{text} = {self.result.total}"

    def _after_the_dice(self, parts: list[tuple[int, Node]], aside: str) -> str:
        """The faces, and then the sum that the book makes of them."""
        result = self.result
        words = [word for part in parts for word in self._words(*part)]
        told = " ".join(words).removeprefix("+ ")
        if (len(words) < 2 and told.lstrip("- ").isdecimal()) or not words:
            told = f"total {result.total}"
        of_the_dice = not self.rules.rests_on(*self.rules.dice).isdisjoint(("mod", "edge"))
        text = f"{dice_text(result)}{when(of_the_dice, aside)} · {told}"
        return text + when(not of_the_dice, aside) + when(words[1:], f" = {result.total}")

    def _unseen(self, parts: list[tuple[int, Node]]) -> list[str]:
        """The sheet's numbers that went into a part of the total, and are not named by it."""
        read: set[str] = set()
        left = [name for _, node in parts if node not in GIVEN for name in names_in(node)]
        while left:
            name = left.pop()
            step = self.rules.steps.get(name)
            if name not in read and isinstance(step, Formula):
                left += step.reads
            read.add(name)
        if "rating" in read:
            read |= {"skill", "score"}
        terms = (term for term in self.attempt.terms if term.kind in read)
        return [f"{term.value} {term.words}" for term in terms]

    def _called_out(self) -> str:
        attempt, result = self.attempt, self.result
        added = not result.final and times_added(self.rules, "mod") == 1
        rest = self._words(1, "mod") if added else []
        text = " ".join([f"called out {result.called_out}{when(result.final, ' as final')}", *rest])
        moved = rest or result.total != result.called_out
        return text + asides(attempt, result, added) + when(moved, f" = {result.total}")

    def _is_nothing(self, node: Node) -> bool:
        if not isinstance(node, Applied) or node.function not in ("sum", "count"):
            return node == 0
        lists = node.operands if node.function == "sum" else node.operands[:1]
        return all(isinstance(each, str) and self.worked.get(each) == () for each in lists)

    def _words(self, sign: int, node: Node) -> list[str]:
        if (sign, node) == (1, "mod"):
            return [*sums.flats(self.attempt), *sums.bonuses(self.attempt, self.result)]
        value = working(node)(self.worked)
        if isinstance(node, Applied) and node.function in _EXTREMES and self._is_of_dice(node):
            return [f"{'+' if sign > 0 else '-'} {_EXTREMES[node.function]} {value}"]
        label = self._label(node)
        if not value and isinstance(node, str) and label == node:
            return []
        return [f"{sums.signed(sign * value)} {label}".strip()]

    def _is_of_dice(self, node: Applied) -> bool:
        """Unlike max(0, total), which only sets a floor."""
        fallen = self.rules.waits_for_dice.union(self.rules.dice)
        return all(names_in(operand) & fallen for operand in node.operands)

    def _label(self, node: Node) -> str:
        if isinstance(node, str):
            kinds = ("skill", "score") if node == "rating" else (node,)
            terms = (term for kind in kinds for term in self.attempt.terms if term.kind == kind)
            return next((term.words for term in terms), node.replace("_", " "))
        if isinstance(node, Applied) and node.function == "count":
            faces = dict.fromkeys(str(working(end)(self.worked)) for end in node.operands[1:])
            dice = node.operands[0]
            which = when(len(self.rules.dice) > 1 and isinstance(dice, str), f"{dice} ")
            return f"{which}showing {' to '.join(faces)}"
        summed = node.operands if isinstance(node, Applied) and node.function == "sum" else ()
        return " and ".join(each for each in summed if isinstance(each, str))


def rule(judge: Judge) -> Iterator[str]:
    """As the book has it."""
    for name, step in judge.rules.steps.items():
        if isinstance(step, Formula | Dice):
            yield f"{name} = {step.text}"
    for degree in judge.rules.degrees.each:
        test = degree.when.text if degree.when else "otherwise"
        yield f"{degree.name} ({degree.outcome}): {test}"


def workings(judge: Judge, worked: Worked, result: Result) -> Iterator[str]:
    """What each name came to, and why it is that degree."""
    rules = judge.rules
    names = [*sorted(rules.reads), *(name for name in rules.steps if name != "degree")]
    if result.called_out is not None:
        after = {name for name, needs in rules.needs.items() if "total" in needs} | {"total"}
        unknown = {*rules.dice, *rules.waits_for_dice} - after
        names = [name for name in names if name not in unknown]
    yield ", ".join(f"{name} {_shown(worked[name])}" for name in names if name in worked)
    if "degree" in worked and result.degree:
        degree = rules.degrees.at(worked["degree"])
        why = (
            f"the first whose test holds: {degree.when.text}" if degree.when else "all that is left"
        )
        yield f"The dice gave {degree.name}, {why}"


def _shown(value: int | tuple[int, ...]) -> str:
    return f"[{' '.join(map(str, value))}]" if isinstance(value, tuple) else str(value)
