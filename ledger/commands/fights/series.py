"""Attacks one after another in one command: a multiattack, or each member of a band."""

from collections.abc import Sequence
from itertools import cycle, islice

from msgspec.structs import replace

from ledger import inputs
from ledger.commands.characters import active
from ledger.commands.draft import Draft, decide
from ledger.commands.fights import attacks, hits, turns
from ledger.commands.fights.shares import Shares
from ledger.errors import Omit, Refused
from ledger.projections.characters import Character
from ledger.reading import concentration, fights, names, state
from ledger.words import counted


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
        targets = shared_out(names.in_turn(draft.history, [command.target]), len(cast))
        series = Series(draft, command, cast, len(cast))
        made = [
            series.attack(who, command.attack, target)
            for who, target in zip(cast, targets, strict=True)
        ]
        series.finish()
        n = made[0]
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
        names.only(cast, command.name or "")  # It refuses: only NPCs attack as a band.
    if not cast:
        raise Refused("Name at least one character.")
    return those_able(draft, cast, command.options.insist)


def those_able(draft: Draft, cast: Sequence[Character], insist: bool) -> list[Character]:
    """If none is, the first, who is then refused with the reason."""
    able = [who for who in cast if insist or not concentration.is_out(draft.history, who)]
    return able or list(cast[:1])


class Series:
    """Each attack sees what those before it did."""

    def __init__(
        self, draft: Draft, pattern: inputs.Attack, cast: Sequence[Character], count: int
    ) -> None:
        self.draft, self.pattern = draft, pattern
        self.shares = Shares(pattern, cast, count)
        self.was_out: dict[int, bool] = {}

    def spares(self, target: Character) -> bool:
        """Whether to go on with someone who has just fallen is not for a program to say."""
        is_out = fights.health(self.draft.history, target).look in fights.OUT
        return not self.was_out.setdefault(target.id, is_out) and is_out

    def attack(self, who: Character, weapon: str | None, target: Character, power: int = 0) -> int:
        draft = self.draft
        if self.spares(target):
            draft.warn(
                f"{target.name} has fallen, so the attacks that were left for them are not made."
            )
            self.shares.pass_over(who)
            return 0
        command = replace(self.pattern, name=who.name, target=target.name, attack=weapon)
        command = self.shares.given_to(draft, command, who)
        n = attacks.make(command, draft, power)
        hit = draft.roll(n).is_hit
        hits.after_the_dice(draft, n, attacks.called_out(command) if hit else None)
        self.shares.made(hit)
        draft.settle(draft)
        return n

    def finish(self) -> None:
        self.shares.check_used(self.draft)


def shared_out(targets: Sequence[Character], count: int) -> list[Character]:
    """The target of each of so many attacks, or attackers. They take them in turn."""
    if not 0 < len(targets) <= count:
        raise Refused(
            "That is {attacks} at {targets}.", "Name one target, or one for each.",
            attacks=counted(count, "attack"), targets=counted(len(targets), "target"),
        )  # fmt: skip
    return list(islice(cycle(targets), count))
