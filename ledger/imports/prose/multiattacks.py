"""Which attacks a sentence makes: "The bear makes two attacks: one with its bite and one..."."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ledger.imports.prose.limits import NUMBER, bare, number
from ledger.rules.arms import Weapon
from ledger.words import key

_ITS = r"(?:(?:its|it's|his|her|their|the|an?) )?"
_REACH = r"(?:(?P<reach>melee|ranged) )?(?:weapon |spell )?"
_TIMES = rf"(?P<count>once|twice|{NUMBER} times)"
# The subject of a sentence: up to six words, none of which makes it a proviso or a choice.
_WHO = r"(?:(?!(?:if|when|while|in|as|or|unless|once|each|can't|uses?|and)\b)[\w'-]+ ){1,6}?"
_DEED = re.compile(rf"{_WHO}(?:then )?(?:can )?(?:then )?(?P<deed>(?:makes?|attacks|uses) .+)")
# What comes before the attacks, as in "the lion moves up to half its speed and".
_MOVE = re.compile(rf"({_WHO})((?:moves|flies|swims) up to [^,]{{1,80}}?),? (?:and|then) (?:it )?")
# What comes after them, as in "and uses its frightful presence".
_BESIDES = re.compile(r",? (?:and|then) (?:then )?(?:it )?((?:can )?(?:uses?|casts?) .+)")
# As in "makes two attacks: one with its bite and one with its claws".
_TOTAL = re.compile(rf"makes? (?P<count>{NUMBER}) {_REACH}attacks ?[:,-] ?(?P<parts>.+)")
# In turn: "two with its claws", "two claw attacks", "attacks twice with its claws" and "uses its
# claws twice".
_PARTS = [
    re.compile(rf"(?:makes? )?(?P<count>{NUMBER}) {_REACH}(?:attacks? )?with {_ITS}(?P<name>.+)"),
    re.compile(rf"(?:makes? )?(?P<count>{NUMBER}) {_REACH}(?:(?P<name>.+) )??attacks?"),
    re.compile(rf"(?:attacks )?{_TIMES}(?: with {_ITS}(?P<name>.+))?"),
    re.compile(rf"(?:attacks with|uses) {_ITS}(?P<name>.+?)(?: {_TIMES})?"),
]
_MORE = re.compile(rf"(?:with )?{_ITS}(?P<name>.+)")


class Routine(NamedTuple):
    attacks: list[str]
    others: list[str]
    """What the text says besides."""

    @property
    def clauses(self) -> list[str]:
        names = dict.fromkeys(self.attacks)
        return [f"{self.attacks.count(name)} attacks with {name}" for name in names]


def read(text: str, weapons: Sequence[Weapon], complete: bool) -> Routine | None:
    """None if it leaves a choice. Unless `weapons` is `complete`, each must be called by name."""
    attacks: list[str] = []
    others: list[str] = []
    for sentence in filter(None, (said.strip(" .") for said in re.split(r"\.\s|\n", text))):
        if re.match(r"(or|alternatively|alternately|otherwise)\b", sentence):
            return None
        if not attacks and (found := _sentence(sentence, weapons, complete)):
            attacks, others = found.attacks, others + found.others
        elif not attacks and (re.search(r"\battacks?\b", sentence) or _names(sentence, weapons)):
            return None
        else:
            others.append(sentence)
    return Routine(attacks, others) if attacks else None


def _sentence(sentence: str, weapons: Sequence[Weapon], complete: bool) -> Routine | None:
    others = []
    if moving := _MOVE.match(sentence):
        others, sentence = [moving[2]], moving[1] + sentence[moving.end() :]
    if not (found := _DEED.fullmatch(sentence)):
        return None
    deed = found["deed"]
    if (besides := _BESIDES.search(deed)) and not _names(besides[1], weapons):
        if re.search(r"attack|, or\b|\bor (it|uses?|makes?|casts?)\b", besides[1]):
            return None
        others, deed = [*others, besides[1]], deed[: besides.start()]
    total = _TOTAL.fullmatch(deed)
    if total and total["reach"]:
        weapons = [each for each in weapons if each.ranged == (total["reach"] == "ranged")]
    attacks = _parts(total["parts"] if total else deed, weapons, complete)
    if not attacks or (total and len(attacks) != number(total["count"])):
        return None
    return Routine(attacks, others)


def _parts(deed: str, weapons: Sequence[Weapon], complete: bool) -> list[str]:
    # In "attacks with its beak and claws" each is made once. After "twice" that is not so plain.
    shapes = [*_PARTS, _MORE] if deed.startswith("attacks with") else _PARTS
    attacks: list[str] = []
    for part in re.split(r",? and (?:then )?|, (?:then )?", deed):
        said = next((found.groupdict() for shape in shapes if (found := shape.fullmatch(part))), {})
        if not (said.get("name") or (said and complete)):
            return []
        if not (weapon := meant(said["name"] or "", weapons, said.get("reach"))):
            return []
        count = (said.get("count") or "once").removesuffix(" times")
        attacks += [weapon] * ({"once": 1, "twice": 2}.get(count) or number(count))
    return attacks


def meant(name: str, weapons: Sequence[Weapon], reach: str | None = None) -> str | None:
    """The one attack that goes by this name, or with no name the only one."""
    found = [each for each in weapons if not reach or each.ranged == (reach == "ranged")]
    if name:
        exact = [each for each in found if key(each.name) == key(name)]
        found = exact or [each for each in found if _stem(each.name) == _stem(name)]
    if name and len(found) == 2 and found[1].name == f"{found[0].name} (ranged)":
        return found[0].name
    return found[0].name if len(found) == 1 else None


def _stem(name: str) -> str:
    """One claw is an attack with claws, and one hoof with hooves."""
    return re.sub("(ves|fe?)$", "f", key(bare(name).removesuffix(" attack"))).rstrip("se")


def _names(text: str, weapons: Sequence[Weapon]) -> bool:
    return any(bare(weapon.name) in text for weapon in weapons)
