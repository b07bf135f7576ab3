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
from ledger.words import listed, when, whole_number

Given = int | Sequence[int] | Mapping[str, int | Sequence[int]] | None


class Numbers:
    """The faces, totals or naturals: each attacker's own, or else everyone's in order."""

    def __init__(self, option: str, given: Given, cast: Sequence[Character]) -> None:
        self.option = option
        self.shares: list[int] = []
        """How many each attack so far has taken."""
        self.left: dict[int, list[int]] = {}
        """By attacker. Those under NOBODY are everyone's."""
        by_name = given if isinstance(given, Mapping) else {"": given}
        advice = Advice("These attacks are by {cast}.", cast=listed(who.name for who in cast))
        for typed, some in by_name.items():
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
        """An attack that is not made is taken to have had as many as the one before it."""
        if self.shares and (left := self._of(who)):
            del left[: self.shares[-1]]

    def check_used(self) -> None:
        if left := next(filter(None, self.left.values()), None):
            raise Refused(
                "Too many for {option}: {left} would be left over.", "Leave that out.",
                option=Field(self.option), left=listed(map(str, left)),
            )  # fmt: skip


class Shares:
    """One amount of damage serves every hit. A list has one for each attack, or for each hit."""

    def __init__(self, command: inputs.Attack, cast: Sequence[Character], count: int) -> None:
        self.dice = Numbers("dice", command.options.dice, cast)
        self.totals = Numbers("total", command.options.total, cast)
        self.naturals = Numbers("natural", command.options.natural, cast)
        self.numbers = (self.dice, self.totals, self.naturals)
        # A comma within brackets belongs to the dice.
        parted = re.split(r",(?![^{(]*[})])", str(command.damage))
        self.is_list = len(parted) > 1
        self.amounts = [amount.strip() for amount in parted] if self.is_list else []
        self.weapons: set[str | None] = set()
        self.per_attack = len(self.amounts) == count

    def given_to(self, draft: Draft, command: inputs.Attack, who: Character) -> inputs.Attack:
        bare = dataclasses.replace(command.options, dice=None, total=None, natural=None)
        if self.is_list:
            command = replace(command, damage=self.amounts[0] if self.amounts else None)
        elif command.damage is not None and whole_number(command.damage) is None:
            self._check_one_weapon(command.attack)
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

    def _check_one_weapon(self, weapon: str | None) -> None:
        """A claw must not be given the dice or the types of a bite."""
        self.weapons.add(weapon)
        if len(self.weapons) > 1:
            raise Refused(
                "These attacks differ, so one amount with dice or types cannot serve them all.",
                "Give {damage} for each, with commas between.",
                damage=Field("damage", "6 piercing + 10 necrotic, 9"),
            )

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
