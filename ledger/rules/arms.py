"""The attacks on a sheet."""

import re
from dataclasses import dataclass

from ledger.dice import damage
from ledger.errors import Refused
from ledger.projections.characters import Character
from ledger.words import MAX_BONUS, phrase, signs, when, within

_ATTACK = re.compile(r"(?P<name>.*?\S)\s+(?P<bonus>[-+][0-9]{1,9})(?:\s+(?P<rest>.*))?")
# Of two bonuses in a row, as in "sword +1 +6", the first belongs to the name.
_BONUS_IN_A_NAME = re.compile(r" ([-+]\d+)(?= [-+]\d+( |$))")
_MARK = re.compile(r"\b(?:melee|ranged|magical)\b", re.I)


@dataclass(frozen=True)
class Weapon:
    name: str
    bonus: int
    damage: str | None
    ranged: bool
    magical: bool = False

    @classmethod
    def typed(cls, text: str) -> "Weapon":
        found = _ATTACK.fullmatch(_BONUS_IN_A_NAME.sub(r"\1", signs(phrase(text, "attack"))))
        if not found:
            raise Refused(
                "'{text}' is not an attack.",
                'Write it like "shortsword +6 1d6+3 piercing", or "sling +4 ranged 1d4+2".',
                text=text,
            )
        bonus = within(int(found["bonus"]), -MAX_BONUS, MAX_BONUS, "A bonus")
        rest = found["rest"] or ""
        marks = [mark.lower() for mark in _MARK.findall(rest)]
        dice = " ".join(_MARK.sub("", rest).split())
        amount = damage.typed(dice) if dice else None
        return cls(found["name"].lower(), bonus, amount, "ranged" in marks, "magical" in marks)

    @property
    def stored(self) -> str:
        """The value of its line on a sheet."""
        marks = when(self.ranged, " ranged") + when(self.magical, " magical")
        return f"{self.bonus:+}{marks} {self.damage or ''}".strip()


def weapons(who: Character) -> dict[str, Weapon]:
    found = {}
    for name in who.names("attack"):
        bonus, _, rest = str(who.traits["attack", name].value).partition(" ")
        amount = rest.removeprefix("ranged").strip().removeprefix("magical").strip() or None
        found[name] = Weapon(name, int(bonus), amount, rest.startswith("ranged"), "magical" in rest)
    return found
