"""A spreadsheet with a row for each character."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ledger import rules
from ledger.errors import Refused
from ledger.events import TraitKind
from ledger.imports import fighting
from ledger.imports.prose import attacks, features
from ledger.imports.prose.features import Feature
from ledger.imports.prose.limits import Limit
from ledger.imports.sheets import FoundSheet
from ledger.imports.source import Source, Unusable
from ledger.imports.spreadsheet import grid
from ledger.imports.spreadsheet.grid import Row
from ledger.requests import Sheet
from ledger.rules.arms import Weapon
from ledger.words import signs

NAME = "spreadsheet"
_ABILITIES = {
    short: (short, long, f"{short} score", f"{long} score")
    for system in rules.SYSTEMS.values()
    for short, long in system.abilities.items()
}
_LISTS: dict[str, TraitKind] = {
    "skills": "skill", "saves": "save", "tools": "tool", "languages": "language",
    "specialties": "specialty", "doubled": "double", "expertise dice": "expertise-die",
}  # fmt: skip
HEADINGS = {
    "name": ("character", "character name", "name", "pc"),
    "level": ("level", "lvl"),
    "cr": ("cr", "challenge rating", "challenge"),
    "npc": ("npc",),
    **_ABILITIES,
    "skills": ("skills", "proficiencies", "skill proficiencies", "skill"),
    "saves": ("saves", "saving throws", "save"),
    "tools": ("tools", "tool proficiencies", "tool"),
    "languages": ("languages", "language"),
    "specialties": ("specialties", "specialities", "specialty"),
    "doubled": ("doubled", "double"),
    "expertise dice": ("expertise dice",),
    "jack": ("jack of all trades",),
    "ac": ("ac", "armour class", "armor class"),
    "hp": (
        "max hp",
        "hp max",
        "maximum hp",
        "max hit points",
        "hit point maximum",
        "hp",
        "hit points",
    ),
    "initiative": ("initiative bonus", "initiative modifier", "init bonus", "init mod"),
    "attacks": ("attacks", "attack"),
    "resistances": ("resistances", "damage resistances", "resistance", "resist"),
    "immunities": ("immunities", "damage immunities", "immunity", "immune"),
    "vulnerabilities": ("vulnerabilities", "damage vulnerabilities", "vulnerability", "vulnerable"),
    "counters": ("counters", "counter", "resources", "uses"),
    "slots": ("spell slots", "slots"),
    "powers": ("powers", "power"),
}


def recognises(source: Source) -> bool:
    """Whatever is nothing else."""
    return True


def read(source: Source) -> Iterator[FoundSheet]:
    def enough(fields: set[str]) -> bool:
        return "name" in fields and len(fields) > 1

    sheet = grid.read(source, HEADINGS, enough, "a name, and a level, a score or skills")
    if sheet.other_columns:
        source.warnings.append(f"Columns left out: {', '.join(sheet.other_columns)}.")
    for row in sheet.rows:
        try:
            yield _sheet(row)
        except Unusable as error:
            source.skip(row.place, error, row["name"])


def _whole(row: Row, field: str) -> int:
    """A score may come with its modifier, as in "16 (+3)"."""
    number = grid.number(row[field].partition("(")[0].strip())
    if number is None or not number.is_integer():
        raise Unusable(f"its {field}, '{row[field][:40]}', is not a whole number")
    if signs(row[field])[0] in "+-":
        raise Unusable(f"its {field}, {row[field]}, is a modifier where a score is needed")
    return int(number)


def _sheet(row: Row) -> FoundSheet:
    if sum(map(bool, row.cells.values())) == 1 and row["name"]:
        raise Unusable("it has nothing but a name")
    if row["name"].lower() in ("total", "totals"):
        raise Unusable("it is a row of totals")
    npc = grid.is_yes(row["npc"]) if row["npc"] else bool(row["cr"] and not row["level"])
    sheet = FoundSheet(row.place, row["name"], npc)
    if row["level"]:
        sheet.vital.append(Sheet(level=_whole(row, "level")))
    elif row["cr"]:
        cr = grid.number(row["cr"])
        sheet.lines[f"CR {row['cr']}"] = Sheet(cr=row["cr"] if cr is None else f"{cr:g}")
    sheet.vital += [
        Sheet(scores={ability: _whole(row, ability)}) for ability in _ABILITIES if row[ability]
    ]
    _training(sheet, row)
    _for_fights(sheet, row)
    _slots(sheet, row["slots"])
    _counters(sheet, row["counters"])
    _powers(sheet, row["powers"])
    return sheet


def _training(sheet: FoundSheet, row: Row) -> None:
    for field, kind in _LISTS.items():
        if field in row.cells:
            sheet.covers.add(kind)
        for cell in filter(None, map(str.strip, re.split(r"[,;|\n]", row[field]))):
            # From "Stealth (+6)" comes "Stealth=+6".
            typed = re.sub(r"(?<=\w)\s+\(?([-+]\d+)\)?$", r"=\1", cell)
            line: dict[str, Any] = {field.replace(" ", "_"): [typed]}
            sheet.lines[f"{cell} ({field})"] = Sheet(**line)
    if "jack" in row.cells:
        sheet.covers.add("jack-of-all-trades")
    if grid.is_yes(row["jack"]):
        sheet.lines["jack of all trades"] = Sheet(jack_of_all_trades=True)


def _for_fights(sheet: FoundSheet, row: Row) -> None:
    for field in fighting.NUMBERS:
        fighting.number(sheet, field, row[field])
    for field in (defence for defence in fighting.DEFENCES if defence in row.cells):
        fighting.defences(sheet, field, row[field])
    if "initiative" in row.cells:
        fighting.initiative(sheet, row["initiative"])
    if "attacks" in row.cells:
        _attacks(sheet, row["attacks"])


def _attacks(sheet: FoundSheet, cell: str) -> None:
    """As a GM types them, or one to a line as a stat block prints them."""
    sheet.covers.add("attack")
    for line in cell.splitlines():
        if attacks.is_attack(line):
            attacks.read(sheet, *_titled(line))
            continue
        # A comma parts two attacks only if a name and a bonus follow it.
        for attack in map(str.strip, re.split(r"[;|]|,(?= *[^\W\d][^,;|]* [-+]\d)", signs(line))):
            if attack.lower() not in fighting.NOTHING:
                sheet.lines[f"the attack {' '.join(attack.split())}"] = Sheet(attacks=[attack])
                with suppress(Refused):  # It is listed when the sheet is added.
                    sheet.weapons.append(Weapon.typed(attack))


def _titled(line: str) -> tuple[str, str]:
    title, text = re.split(r"[.:]|$", line, maxsplit=1)
    return title, text


def _slots(sheet: FoundSheet, cell: str) -> None:
    """From the first level up, as in "4, 3, 2"."""
    if re.fullmatch(r"[0-9](?:(?: ?[,;/] ?| )[0-9]){0,8}", cell):
        for level, most in enumerate(map(int, re.findall("[0-9]", cell)), 1):
            if most:
                features.add_counter(sheet, f"slot {level}", Limit(most, "long-rest"))
    elif signs(cell).lower() not in fighting.NOTHING:
        sheet.left_out.append(f"spell slots '{cell}' (not understood)")


def _counters(sheet: FoundSheet, cell: str) -> None:
    # The comma in "gold=1,200" parts nothing.
    for typed in map(str.strip, re.split(r"[;|\n]|,(?![0-9])", cell)):
        if signs(typed).lower() not in fighting.NOTHING:
            sheet.lines[f"the counter {typed}"] = Sheet(counters=[typed])


def _powers(sheet: FoundSheet, cell: str) -> None:
    """As a GM types them, or one to a line as a stat block prints them."""
    printed = []
    # Semicolons part a power's clauses too, so there only a name and = start another.
    for line in map(str.strip, re.split(r"[|\n]|;(?=[^;|=\n]*=)", cell)):
        if "=" in line:
            sheet.lines[f"the power {' '.join(line.split())}"] = Sheet(powers=[line])
        elif signs(line).lower() not in fighting.NOTHING:
            title, text = _titled(line)
            printed.append(Feature(title, text, f"the power {title} (not understood)"))
    features.read(sheet, printed)
