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
NOTHING = ("", "-", "--", "---", "⏤", "~", "none", "null", "n/a")

_DICE = r"\d+d\d+(?: ?[-+] ?\d+(?:d\d+)?)*"
PART = rf"(?:(?:\d+ ?)?\(({_DICE})\)|({_DICE}|\d+)) ({'|'.join(TYPES)}) damage"
"""As in "6 (1d8 + 2) piercing damage". Its groups are the dice in brackets or else the bare amount,
and the type."""
# In the name of a magic weapon: "rapier +2".
_PLUS = re.compile(r"(?<!\w)\+[1-3]\b")
_WEAPON_TYPES = rf"(?:(?:{'|'.join(PHYSICAL)})(?:,? and |, | ))*"
# As in "cold, piercing and slashing from nonmagical attacks that aren't silvered".
_NONMAGICAL = re.compile(
    rf"(?P<before>(?:(?:{'|'.join(TYPES)}),? (?:and )?)*?)(?P<types>{_WEAPON_TYPES})"
    r"(?:damage )?(?:from )?non-? ?magical(?P<metal>(?:,| and)? non-? ?(?:silver|adamant)\w*)? "
    r"(?:attacks?|weapons?(?: attacks| damage)?)"
    r"(?P<exception> (?:that (?:aren't|are not)|not made with) [\w -]+)?"
)
# In "10 + its level" or "5 times your level", the first number is not the whole.
_NUMBER = re.compile(
    r"'?([0-9]{1,3}(?:,[0-9]{3})+|[0-9]{1,9})(?:[.,]0+)?(?![\w/]|[.,][0-9])"
    r"(?! ?(?:[-+*×]|(?:x|plus|minus|times|per|for each|to)\b))(.*)"
)


def number(sheet: FoundSheet, field: str, text: str) -> None:
    """As in "15 (chain shirt)" or "37 (5d8 + 15)"."""
    if signs(text) in NOTHING:
        return
    if not (found := _NUMBER.fullmatch(signs(text).lower())):
        lacks(sheet, f"{NUMBERS[field]} '{text}' (not understood)")
        return
    digits, rest = found.groups()
    amount = int(digits.replace(",", ""))
    line: dict[str, Any] = {field: amount}
    sheet.lines[f"{NUMBERS[field]} {amount}"] = Sheet(**line)
    # Hit dice have no place on a sheet, but a second number is for some other time.
    besides = re.sub(r"\([^()]*d[0-9][^()]*\)", "", rest)
    if re.search(r"[0-9]|\bper\b|\beach\b|\bplus\b", besides):
        sheet.left_out.append(f"part of its {NUMBERS[field]}: {besides.strip(' ,;')}")


def initiative(sheet: FoundSheet, text: str, usual: int | None = None) -> None:
    """As in "+5 (15)". The `usual` bonus, which is Dexterity's, needs no line."""
    sheet.covers.add("initiative")
    found = re.fullmatch(r"([-+]?[0-9]{1,3})(?:\.0)?(?:\([0-9]+\))?", signs(text).replace(" ", ""))
    if found and int(found[1]) != usual:
        sheet.lines[f"initiative {int(found[1]):+}"] = Sheet(printed_initiative=found[1])
    elif not found and signs(text) not in NOTHING:
        sheet.left_out.append(f"initiative '{text}' (not understood)")


def lacks(sheet: FoundSheet, what: str) -> None:
    """Something that a fight needs is in the file, and is not on the sheet."""
    sheet.left_out.append(what)
    sheet.ready = False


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
    """What it holds against, and what is left over. None if it is not worded so."""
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
    parts = re.findall(PART, text)
    return [f"{(bracketed or bare).replace(' ', '')} {type}" for bracketed, bare, type in parts]


def attack(
    sheet: FoundSheet, name: str, bonus: int, reach: str, damage: Sequence[str], magical: bool
) -> None:
    magical = magical or bool(_PLUS.search(signs(name)))
    # In "rapier +2" the number would be taken for the bonus to hit.
    name = re.sub(r"(?<!\w)-(?=\d)", " minus ", signs(name).lower().replace("+", " plus "))
    weapon = Weapon(" ".join(name.split()), bonus, " + ".join(damage), reach == "ranged", magical)
    text = f"{weapon.name} {weapon.stored}"
    if f"the attack {text}" not in sheet.lines:
        sheet.weapons.append(weapon)
    sheet.lines[f"the attack {text}"] = Sheet(attacks=[text])


def is_physical(damage: Sequence[str]) -> bool:
    """A spell attack is magical, but that is worth a mark only on the damage that weapons deal."""
    return any(part.endswith(PHYSICAL) for part in damage)


def not_understood(sheet: FoundSheet, name: str, why: object) -> None:
    lacks(sheet, f"the attack {name} ({why})")
    # The GM will type it in, and the next import must not take it away.
    sheet.covers.discard("attack")
