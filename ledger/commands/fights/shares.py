"""What was typed for several attacks at once, as each attack takes its share."""

import dataclasses
import re
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from ledger import inputs
from ledger.commands.draft import Draft
from ledger.commands.fights import attacks
from ledger.commands.rolling import plans
from ledger.errors import Advice, Field, Refused
from ledger.events import NOBODY
from ledger.projections.characters import Character
from ledger.reading import names
from ledger.rules.system import has
from ledger.words import listed, when


class Numbers:
    """The faces, totals or naturals: each attacker's own, or else everyone's in order."""

    def __init__(self, option: str, command: inputs.Attack, cast: Sequence[Character]) -> None:
        self.option, self.shares = option, list[int]()
        self.left: dict[int, list[int]] = {}
        given = getattr(command.options, option)
        advice = Advice("These attacks are by {cast}.", cast=listed(who.name for who in cast))
        for typed, some in given.items() if isinstance(given, Mapping) else [("", given)]:
            who = names.only(names.among(typed, cast, advice), typed).id if typed else NOBODY
            if some is not None:
                self.left[who] = list(some) if isinstance(some, Sequence) else [some]

    def _of(self, who: Character) -> list[int] | None:
        return self.left.get(who.id, self.left.get(NOBODY))

    def take(self, who: Character, count: int) -> list[int]:
        left = self._of(who)
        if left == [] and count:
            raise Refused(
                "Too few for {option}: there is none left for {name}'s attack{each}.",
                "Give them for each attack, in order.{so_far}",
                option=Field(self.option), name=who.name,
                so_far=when(self.shares, f" Those before it took {listed(map(str, self.shares))}."),
                each=when(count > 1, f", which takes {count}"),
            )  # fmt: skip
        self.shares.append(count)
        return [left.pop(0) for _ in range(min(count, len(left)))] if left else []

    def one(self, who: Character) -> int | None:
        return next(iter(self.take(who, 1)), None)

    def pass_over(self, who: Character) -> None:
        del (self._of(who) or [])[: sum(self.shares[-1:])]

    def check_used(self) -> None:
        for left in filter(None, self.left.values()):
            raise Refused(
                "Too many for {option}: {left} would be left over.", "Leave that out.",
                option=Field(self.option), left=listed(map(str, left)),
            )  # fmt: skip


class Shares:
    """One amount of damage serves every hit. A list has one for each attack, or for each hit."""

    def __init__(self, command: inputs.Attack, cast: Sequence[Character], count: int) -> None:
        self.numbers = [Numbers(option, command, cast) for option in ("dice", "total", "natural")]
        self.dice, self.totals, self.naturals = self.numbers
        self.is_list = bool(re.fullmatch(r"[0-9 ]+(,[0-9 ]+)+", str(command.damage)))
        self.amounts = str(command.damage).split(",") if self.is_list else []
        self.per_attack = len(self.amounts) == count

    def given_to(self, draft: Draft, command: inputs.Attack, who: Character) -> inputs.Attack:
        bare = dataclasses.replace(command.options, dice=None, total=None, natural=None)
        if self.is_list:
            command = replace(command, damage=self.amounts[0] if self.amounts else None)
        faces: list[int] = []
        if self.dice.left:
            planned, _ = attacks.plan(replace(command, options=bare), draft)
            (attempt,) = plans.with_dice(planned, planned.call).attempts
            faces = self.dice.take(who, len(attempt.dice))
            if 1 in faces and has(attempt, "reroll"):
                faces += self.dice.take(who, 1)
        options = dataclasses.replace(
            bare, dice=faces or None, total=self.totals.one(who), natural=self.naturals.one(who)
        )
        return replace(command, options=options)

    def made(self, hit: bool) -> None:
        if hit or self.per_attack:
            del self.amounts[:1]

    def pass_over(self, who: Character) -> None:
        for numbers in self.numbers:
            numbers.pass_over(who)
        self.made(hit=False)

    def check_used(self, draft: Draft) -> None:
        for numbers in self.numbers:
            numbers.check_used()
        if self.amounts:
            draft.warn(f"There were fewer hits than that, so {listed(self.amounts)} is unused.")
