"""What a sheet needs in a fight, from the words that stat blocks and spreadsheets use."""

import re
from collections.abc import Sequence
from typing import Any

from ledger.dice.damage import TYPES
from ledger.events import TraitKind
from ledger.imports.sheets import FoundSheet
from ledger.requests import Sheet
from ledger.rules.arms import Weapon
from ledger.words import signs, when

NUMBERS = {"ac": "armour class", "hp": "hit points"}
DEFENCES: dict[str, TraitKind] = {
    "resistances": "resist", "immunities": "immune", "vulnerabilities": "vulnerable",
}  # fmt: skip
PHYSICAL = ("bludgeoning", "piercing", "slashing")
NOTHING = ("", "-", "--", "~", "none", "null", "n/a")
ATTACK = re.compile(r"\b(melee or ranged|melee|ranged)(?: weapon| spell)? attack(?: roll)? ?:")

_DICE = r"\d+d\d+(?: ?[-+] ?\d+(?:d\d+)?)*"
PART = rf"(?:(?:\d+ ?)?\(({_DICE})\)|({_DICE}|\d+)) ({'|'.join(TYPES)}) damage"
# Damage that runs on into "if the target is..." is not dealt by every hit.
_DAMAGE = re.compile(rf"{PART}(?:,? (?:plus|and) {PART})*(?=$|[.;]|,? (?:and|or|plus)\b)")
_TWO_HANDS = re.compile(rf",? or {PART} (?:if|when) \w+ with two hands[^,.]*")
_AIM = re.compile(r" ?\(?([-+] ?\d{1,3})\b(?! ?[-+]| plus)(.{0,300}?)\bhit ?: ?(.*)")
_PLUS = re.compile(r"(?<!\w)\+[1-3]\b")
_WEAPON_TYPES = rf"(?:(?:{'|'.join(PHYSICAL)})(?:,? and |, | ))*"
_NONMAGICAL = re.compile(
    rf"(?P<before>(?:(?:{'|'.join(TYPES)}),? (?:and )?)*?)(?P<types>{_WEAPON_TYPES})"
    r"(?:damage )?(?:from )?non-? ?magical(?P<metal>(?:,| and)? non-? ?(?:silver|adamant)\w*)? "
    r"(?:attacks?|weapons?(?: attacks| damage)?)"
    r"(?P<exception> (?:that (?:aren't|are not)|not made with) [\w -]+)?"
)
_USUAL = re.compile(
    r"\b(to hit|reach|ranged?|ft|feet|or|and|one|target|creature)\b|(?<![-+\d])\d+|[ .,/()]"
)


def number(sheet: FoundSheet, field: str, text: str) -> None:
    """As in "15 (chain shirt)" or "37 (5d8 + 15)"."""
    if signs(text) in NOTHING:
        return
    found = re.fullmatch(r"'?([0-9]{1,9})(?:[.,]0+)? ?(\(.*\))?", text)
    if found:
        line: dict[str, Any] = {field: int(found[1])}
        sheet.lines[f"{NUMBERS[field]} {found[1]}"] = Sheet(**line)
    if not found or (field == "ac" and re.search(r"\d", found[2] or "")):
        sheet.left_out.append(f"{NUMBERS[field]} '{found[2] if found else text}' (not understood)")


def defences(sheet: FoundSheet, field: str, text: str) -> None:
    """Those that hold against all damage of a type, or all that is not magical."""
    sheet.covers.add(DEFENCES[field])
    for group in re.split(r"[;|\n]", signs(text).lower().replace("’", "'")):
        held, rest = _nonmagical(" ".join(group.split()).strip(".")) or _plain(group)
        for damage_type in held:
            line: dict[str, Any] = {field: [damage_type]}
            sheet.lines[f"{damage_type} ({field})"] = Sheet(**line)
        if rest:
            sheet.left_out.append(f"{field}: {rest}")
            sheet.covers.discard(DEFENCES[field])


def _listed(text: str) -> list[str]:
    parts = (part.strip(" .").removesuffix(" damage") for part in re.split(r",|\band\b", text))
    return [part for part in parts if part not in NOTHING]


def _nonmagical(group: str) -> tuple[list[str], str] | None:
    """As in "cold, piercing and slashing from nonmagical attacks that aren't silvered"."""
    if typed := re.fullmatch(rf"non-? ?magical ({_WEAPON_TYPES})(?:damage |all )?", f"{group} "):
        return [f"nonmagical {name}" for name in _listed(typed[1]) or ["all"]], ""
    if len(group) > 300 or not (found := _NONMAGICAL.fullmatch(group)):
        return None
    before, types = _listed(found["before"]), _listed(found["types"])
    if before and not types and not re.search("(,|and) (damage|non)", group):
        return None
    # a5e says "damage from nonmagical weapons", which is of these three types.
    held = [*before, *(f"nonmagical {name}" for name in types or PHYSICAL)]
    exception = (found["metal"] or "").removeprefix(" and").strip(", ") + (found["exception"] or "")
    return held, when(exception, f"the exception '{exception.strip()}'")


def _plain(group: str) -> tuple[list[str], str]:
    parts = _listed(group)
    plain = [part for part in parts if part in TYPES or parts == ["all"]]
    if any(" " in part for part in parts):
        # A condition may bear on the whole list, but "nonmagical" is said only of weapons.
        plain = [part for part in plain if part not in PHYSICAL and re.search("non-?magic", group)]
    return plain, ", ".join(part for part in parts if part not in plain)


def damage_in(text: str) -> list[str]:
    """From "6 (1d8 + 2) piercing damage" comes "1d8+2 piercing"."""
    return [f"{(a or b).replace(' ', '')} {type}" for a, b, type in re.findall(PART, text)]


def attack(
    sheet: FoundSheet, name: str, bonus: int, reach: str, damage: Sequence[str], magical: bool
) -> None:
    """`reach` is "melee", "ranged" or "melee or ranged", which makes two attacks."""
    magical = magical or bool(_PLUS.search(signs(name)))
    # In "rapier +2" the number would be taken for the bonus to hit.
    name = re.sub(r"(?<!\w)-(?=\d)", " minus ", signs(name).lower().replace("+", " plus "))
    name = " ".join(name.split())
    for way in reach.split(" or "):
        called = name + when(way == "ranged" != reach, " (ranged)")
        weapon = Weapon(called, bonus, " + ".join(damage), way == "ranged", magical)
        text = f"{called} {weapon.stored}"
        if f"the attack {text}" not in sheet.lines:
            sheet.weapons.append(weapon)
        sheet.lines[f"the attack {text}"] = Sheet(attacks=[text])


def is_physical(damage: Sequence[str]) -> bool:
    """A spell attack is magical, but that is worth a mark only on the damage that weapons deal."""
    return any(part.endswith(PHYSICAL) for part in damage)


def not_understood(sheet: FoundSheet, name: str, why: object) -> None:
    sheet.left_out.append(f"the attack {name} ({why})")
    # The GM will type it in, and the next import must not take it away.
    sheet.covers.discard("attack")


def printed_attack(sheet: FoundSheet, name: str, text: str, magical: bool = False) -> None:
    """As in "Melee Weapon Attack: +4 to hit, reach 5 ft. Hit: 6 (1d8 + 2) piercing damage"."""
    text = " ".join(signs(text).lower().split())
    kind = ATTACK.search(text)
    aim = kind and _AIM.match(text, kind.end())
    if not kind or not aim:
        return not_understood(sheet, name, "its text is not understood")
    # What follows the two-handed damage is dealt either way.
    hit = _TWO_HANDS.sub("", aim[3])
    if hit != aim[3]:
        sheet.left_out.append(f"part of {name}: its damage with two hands")
    damage = _DAMAGE.match(hit)
    if not damage and re.search(r"damage|\dd\d|^\d", hit.partition(". ")[0]):
        return not_understood(sheet, name, "its damage is not understood")
    dealt = damage[0] if damage else ""
    parts = damage_in(dealt)
    magical = is_physical(parts) if "spell" in kind[0] else magical
    attack(sheet, name, int(aim[1].replace(" ", "")), kind[1], parts, magical)
    others = (text[: kind.start()], when(_USUAL.sub("", aim[2]), aim[2]), hit[len(dealt) :])
    sheet.left_out += [f"part of {name}: {rest}" for said in others if (rest := said.strip(" .,;"))]
    return None
