"""Attacks one after another in one command: a multiattack, or each member of a band."""

import dataclasses
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from ledger import inputs
from ledger.commands.characters import active
from ledger.commands.draft import Draft, decide
from ledger.commands.fights import attacks, hits, turns
from ledger.commands.rolling import plans
from ledger.errors import Advice, Field, Omit, Refused
from ledger.projections.characters import Character
from ledger.reading import concentration, fights, names, state
from ledger.requests import Options
from ledger.rules.system import has
from ledger.words import counted, listed

Swing = tuple[Character, str | None]
"""Who attacks, and with what."""


@decide.register
def attack(command: inputs.Attack, draft: Draft) -> int:
    cast = _attackers(draft, command)
    if len(cast) == 1:
        command = replace(command, name=cast[0].name)
        n = attacks.make(command, draft)
        hits.after_the_dice(draft, n, attacks.called_out(command))
    elif command.powers:
        raise Refused("A power goes with one attack.", "Leave out {powers}.", powers=Omit("powers"))
    else:
        swings = [(who, command.attack) for who in cast]
        n = make_all(draft, command, swings, names.in_turn(draft.history, [command.target]))
    if command.then_next:
        turns.pass_the_turn(draft)
    return n


def _attackers(draft: Draft, command: inputs.Attack) -> list[Character]:
    """Of several, those who can."""
    if command.name is not None:
        cast = active(draft, [command.name])
    elif (now := fights.fight(draft.history)) and now.current:
        sheets = state.sheets(draft.history, now.sharing(now.current))
        cast = [who for who in sheets.values() if not who.retired]
    else:
        raise Refused("It is nobody's turn.", "Say who attacks.")
    if len(cast) > 1 and not all(who.npc for who in cast):
        names.only(cast, command.name or "")
    able = [
        who
        for who in cast
        if command.options.insist or not concentration.is_out(draft.history, who)
    ]
    return able or cast[:1] or active(draft, [])


def make_all(
    draft: Draft, pattern: inputs.Attack, swings: Sequence[Swing], targets: Sequence[Character],
    power: int = 0,
) -> int:  # fmt: skip
    """The targets take them in turn. Each attack sees what those before it did."""
    if not 0 < len(targets) <= len(swings):
        raise Refused(
            "That is {attacks} at {targets}.", "Name one target, or one for each.",
            attacks=counted(len(swings), "attack"), targets=counted(len(targets), "target"),
        )  # fmt: skip
    said, made = _Said.of(pattern, [who for who, _ in swings]), list[int]()
    standing = {
        who.id for who in targets if fights.health(draft.history, who).look not in fights.OUT
    }
    for place, (who, weapon) in enumerate(swings):
        target = targets[place % len(targets)]
        command = replace(pattern, name=who.name, target=target.name, attack=weapon)
        # Whether to go on with someone who has just fallen is not for a program to say.
        if target.id in standing and fights.health(draft.history, target).look in fights.OUT:
            draft.warn(
                f"{target.name} has fallen, so the attacks that were left for them are not made."
            )
            said.pass_over(who)
            continue
        command = said.given_to(draft, command, who)
        made.append(attacks.make(command, draft, power))
        hit = draft.roll(made[-1]).is_hit
        hits.after_the_dice(draft, made[-1], said.next_damage() if hit else None)
        draft.settle(draft)
    said.check_used(draft)
    return made[0]


@dataclass
class _Said:
    """What was typed for the whole series, as each attack takes its share."""

    numbers: dict[tuple[str, int], list[int]]
    """Faces, totals and naturals: each attacker's, or under 0 everyone's in order."""
    damage: list[int | str]
    each_hit: bool
    last: dict[str, int] = field(default_factory=dict)

    @classmethod
    def of(cls, command: inputs.Attack, cast: Sequence[Character]) -> "_Said":
        numbers, everyone = {}, list({who.id: who for who in cast}.values())
        advice = Advice("These attacks are by {cast}.", cast=listed(who.name for who in everyone))
        for name in ("dice", "total", "natural"):
            given = getattr(command.options, name)
            for typed, some in given.items() if isinstance(given, Mapping) else [("", given)]:
                who = names.only(names.among(typed, everyone, advice), typed).id if typed else 0
                if some is not None:
                    numbers[name, who] = list(some) if isinstance(some, Sequence) else [some]
        if re.fullmatch(r"[0-9 ]+(,[0-9 ]+)+", str(command.damage)):
            return cls(numbers, [*str(command.damage).split(",")], each_hit=False)
        said = attacks.called_out(command)
        return cls(numbers, [] if said is None else [said], each_hit=True)

    def _take(self, name: str, who: Character, count: int) -> list[int] | None:
        left = self.numbers.get((name, who.id), self.numbers.get((name, 0)))
        if left == [] and count:
            raise Refused(
                "Too few for {option}: there is none left for {name}'s attack.",
                "Give them for each attack, in order.", option=Field(name), name=who.name,
            )  # fmt: skip
        self.last[name] = count
        return None if left is None else [left.pop(0) for _ in range(min(count, len(left)))]

    def given_to(self, draft: Draft, command: inputs.Attack, who: Character) -> inputs.Attack:
        bare = dataclasses.replace(command.options, dice=None, total=None, natural=None)
        command = replace(
            command,
            damage=self.damage[0] if self.damage else command.damage if self.each_hit else None,
        )
        dice = None
        if any(name == "dice" for name, _ in self.numbers):
            planned, _ = attacks.plan(replace(command, options=bare), draft)
            (attempt,) = plans.with_dice(planned, planned.call).attempts
            dice = self._take("dice", who, len(attempt.dice))
            if dice and 1 in dice and has(attempt, "reroll"):
                dice += self._take("dice", who, 1) or ()
        total, natural = (self._take(name, who, 1) for name in ("total", "natural"))
        options: Options = dataclasses.replace(
            bare, dice=dice or None, total=total[0] if total else None,
            natural=natural[0] if natural else None,
        )  # fmt: skip
        return replace(command, options=options)

    def pass_over(self, who: Character) -> None:
        for name, count in self.last.items():
            del self.numbers.get((name, who.id), self.numbers.get((name, 0), []))[:count]

    def next_damage(self) -> int | str | None:
        if not self.damage:
            return None
        return self.damage[0] if self.each_hit else self.damage.pop(0)

    def check_used(self, draft: Draft) -> None:
        for (name, _), left in self.numbers.items():
            if left:
                raise Refused(
                    "Too many for {option}: {left} would be left over.", "Leave that out.",
                    option=Field(name), left=listed(map(str, left)),
                )  # fmt: skip
        if self.damage and not self.each_hit:
            draft.warn(
                f"There were fewer hits than that, so {listed(map(str, self.damage))} is unused."
            )
