"""One message may hold a roll in several forms: stored, drawn as a card, and inline."""

from collections import defaultdict
from collections.abc import Iterator

from ledger.imports.foundry.terms import Roll

Identity = tuple[object, ...]
"""Where in its message a roll was first met. Its key is made of this."""

# One card may add up this many rolls, one for each type of damage.
_MOST_SUMMED = 8
_TENS_AND_UNITS = "percentile"


class Forms:
    """A message's rolls by identity. Of one roll in several forms, the first counts."""

    def __init__(self) -> None:
        self.held: dict[Identity, Roll] = {}
        self.shows_a_bonus = False
        self._earlier: dict[object, list[list[Roll]]] = {}
        """By each sign that a later form may show, the runs of rolls that it could stand for."""
        self._matched: dict[int, Roll] = {}
        """By the `id` of an earlier form, the roll that was taken for it."""

    def next_form(self) -> None:
        """From here on, a roll may repeat any that is held now."""
        self._earlier, self._matched = defaultdict(list), {}
        rolls = list(self.held.values())
        for size in range(1, _MOST_SUMMED + 1):
            for run in (rolls[start : start + size] for start in range(len(rolls) - size + 1)):
                total, faces = sum(roll.total or 0 for roll in run), _faces(run)
                formula = "+".join(roll.formula for roll in run).replace(" ", "")
                for sign in ((faces, total), (faces, None), (formula, total), ((), total)):
                    self._earlier[sign].append(run)
        for roll in rolls:
            if roll.percentile:
                self._earlier[_TENS_AND_UNITS, _units(roll)].append([roll])
            for part in roll.parts:
                self._earlier[_faces([part]), part.total].append([part])

    def repeats(self, roll: Roll) -> bool:
        """If so, the earlier form takes what only this one says."""
        for sign in _signs(roll):
            for run in self._earlier.get(sign, []):
                if self._matched.keys().isdisjoint(map(id, run)):
                    self._matched |= dict.fromkeys(map(id, run), roll)
                    for earlier in run:
                        _take(earlier, roll)
                    return True
        return False

    def add(self, identity: Identity, roll: Roll) -> None:
        if not self.repeats(roll):
            self.held[identity] = self._displaced_by(roll) or roll

    def _displaced_by(self, roll: Roll) -> Roll | None:
        """A card with no dice, such as fixed damage, that was taken for this roll by its total."""
        for first, *rest in self._earlier.get((_faces([roll]), roll.total), []):
            taken = self._matched.get(id(first))
            if roll.dice and not rest and taken and not taken.dice and taken.formula.isdecimal():
                self._matched[id(first)] = roll
                _take(first, roll)
                return taken
        return None

    def has_dice_of(self, roll: Roll) -> bool:
        return bool(roll.dice) and any(
            _faces([held]) == _faces([roll]) for held in self.held.values()
        )

    def settled(self) -> dict[Identity, Roll]:
        """Each roll once, when all forms have been met."""
        for roll in self.held.values():
            for part in roll.parts:
                roll.secret = roll.secret or part.secret
        if len(self.held) > 1:
            self._join_halves()
        if len(self.held) > 1:
            self._keep_the_roll_with_its_bonus()
        return self.held

    def _join_halves(self) -> None:
        """The d20 that did not count becomes a dropped die of the roll that did."""
        halves = {identity: roll for identity, roll in self.held.items() if roll.unused}
        for identity, unused in halves.items():
            for roll in self.held.values():
                if roll.formula == unused.formula and not roll.unused:
                    roll.dice = roll.dice + [die._replace(dropped=True) for die in unused.dice]
                    roll.secret = roll.secret or unused.secret
                    del self.held[identity]
                    break

    def _keep_the_roll_with_its_bonus(self) -> None:
        """midi-qol draws a roll before and after a bonus is added, and may store it twice."""
        for identity, before in self.held.items():
            others = {other: roll for other, roll in self.held.items() if other != identity}
            if identity[0] == "card" and all(_extends(roll, before) for roll in others.values()):
                kept, after = next(iter(others.items()))
                after.secret = any(roll.secret for roll in self.held.values())
                self.held, self.shows_a_bonus = {kept: after}, True
                return


def _extends(after: Roll, before: Roll) -> bool:
    return (
        before.has_d20
        and after.formula.startswith(f"{before.formula} + ")
        and after.dice[: len(before.dice)] == before.dice
    )


def _signs(roll: Roll) -> Iterator[object]:
    """What an earlier form of it would be known by, the surest first."""
    faces = _faces([roll])
    if faces or roll.total is not None:
        yield faces, roll.total
    # A total that had to be pieced together may differ from the stored one.
    if faces and roll.first_total is None:
        yield faces, None
    # A penetrating die is drawn as it is stored, and not as it fell.
    if "p" in roll.formula and roll.total is not None:
        yield roll.formula.replace(" ", ""), roll.total
    if roll.percentile and len(roll.dice) > 1:
        yield _TENS_AND_UNITS, _units(roll)


def _take(earlier: Roll, roll: Roll) -> None:
    earlier.secret = earlier.secret or roll.secret
    earlier.heals = earlier.heals or roll.heals
    earlier.unused = earlier.unused or roll.unused
    earlier.kind = roll.kind if earlier.kind is None else earlier.kind
    earlier.label = earlier.label or roll.label
    earlier.speaker = earlier.speaker or roll.speaker
    # What is stored is the plain sum of the dice: both tens of a bonus roll, and 10 for a 0.
    if earlier.percentile and roll.percentile and roll.total is not None:
        earlier.total = roll.total


def _units(roll: Roll) -> int | None:
    return roll.dice[-1].face % 10 if roll.dice else None


def _faces(rolls: list[Roll]) -> tuple[tuple[int, int], ...]:
    dice = [(die.sides, die.face) for roll in rolls for die in roll.dice]
    return tuple(sorted(dice + [(0, face) for roll in rolls for face in roll.fate]))
