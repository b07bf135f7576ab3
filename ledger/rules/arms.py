"""The attacks on a sheet."""

import re
from dataclasses import dataclass

from ledger.dice import damage
from ledger.errors import Refused
from ledger.projections.characters import Character
from ledger.words import MAX_BONUS, phrase, signs, when, within

_ATTACK = re.compile(r"(.*?\S)\s+([-+][0-9]{1,9})(?:\s+(.*))?")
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
        # The last such bonus, since a "+1 sword" has one in its name.
        found = _ATTACK.fullmatch(
            re.sub(r" ([-+]\d+)(?= [-+]\d+( |$))", r"\1", signs(phrase(text, "attack")))
        )
        if not found:
            raise Refused(
                "'{text}' is not an attack.",
                'Write it like "shortsword +6 1d6+3 piercing", or "sling +4 ranged 1d4+2".',
                text=text,
            )
        bonus = within(int(found[2]), -MAX_BONUS, MAX_BONUS, "A bonus")
        marks = [mark.lower() for mark in _MARK.findall(found[3] or "")]
        dice = " ".join(_MARK.sub("", found[3] or "").split())
        amount = damage.typed(dice) if dice else None
        return cls(found[1].lower(), bonus, amount, "ranged" in marks, "magical" in marks)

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
