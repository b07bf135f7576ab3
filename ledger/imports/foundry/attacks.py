"""A Foundry actor's attacks, with the bonus and the damage that Foundry would roll."""

import re
from collections import Counter, defaultdict
from typing import Any

from ledger.dice.damage import TYPES
from ledger.imports import fighting
from ledger.imports.foundry import a5e_attacks, dnd5e_attacks, items
from ledger.imports.foundry.formulas import Values, amount, data_of, summed
from ledger.imports.foundry.items import Attack, Part
from ledger.imports.jsons import at
from ledger.imports.prose import attacks, features
from ledger.imports.sheets import FoundSheet
from ledger.imports.source import MALFORMED, reason
from ledger.requests import Sheet

# Signs that a description adds something to the attack: a save, a proviso or a condition.
_RIDER = re.compile(r"saving throw|\bDC\b|\bif\b|/save\b|&Reference", re.I)
# As in "+1d6[fire]".
_LABELLED = re.compile(rf"\+?([^][+]*)\[({'|'.join(TYPES)})\]")
_RULE = re.compile(r"(?:(?<=d[0-9])|(?<=d[0-9]{2}))(?:min|rr?|xo?)(?:[<>=0-9]|@mod)*(?![a-z])")
"""Such as the reroll in "2d6r<=2"."""
_HEALING = {"healing", "temphp"}
_WITH_SLOTS = (None, "", "spell", "prepared", "always", "pact")


def read(sheet: FoundSheet, actor: Any, values: Values) -> None:
    sheet.covers.add("attack")
    traits = (items.prose(data_of(item)) for item in items.of(actor, "feat", "feature"))
    magical = sheet.npc and features.has_magic_weapons(traits)
    others = (item for item in items.of(actor) if item.get("type") != "spell")
    # A legendary action may have the name of the weapon that it uses.
    for item in sorted(others, key=lambda item: not items.is_weapon(item)):
        if not _add_all(sheet, actor, item, values, magical) and items.is_weapon(item):
            # It may yet be a power. If not, it is listed with those.
            sheet.covers.discard("attack")


def read_spells(sheet: FoundSheet, actor: Any, values: Values) -> None:
    """After the powers, since a monster's "two ranged attacks" are no spells."""
    for spell in items.of(actor, "spell"):
        known = len(sheet.weapons)
        _add_all(sheet, actor, spell, values, magical=False)
        name = features.name_of(str(spell.get("name")))
        if len(sheet.weapons) > known and (cost := _cost(sheet, name, data_of(spell))):
            power = f"{name}=1 attack with {sheet.weapons[known].name}; spends {cost}"
            sheet.lines.setdefault(f"the power {name}", Sheet(powers=[power]))


def _cost(sheet: FoundSheet, name: str, spell: Any) -> str:
    """Its own uses, or the lowest slot that will do."""
    level = int(spell.get("level") or 0)
    method = spell.get("method") or at(spell, "preparation", "mode")
    levels = range(level, 10) if level and method in _WITH_SLOTS else ()
    counters = (name, *(f"{pact}slot {n}" for n in levels for pact in ("", "pact ")))
    return next((counter for counter in counters if features.has_counter(sheet, counter)), "")


def _add_all(sheet: FoundSheet, actor: Any, item: Any, values: Values, magical: bool) -> bool:
    """Whether it has any."""
    data, found = data_of(item) or {}, []
    try:
        attacks_of = a5e_attacks.of if "actions" in data else dnd5e_attacks.of
        found = list(attacks_of(actor, item, values))
    except MALFORMED as error:
        _not_understood(sheet, str(item.get("name")), error)
    for attack in found:
        try:
            _add(sheet, attack, item, values, magical)
        except MALFORMED as error:
            _not_understood(sheet, attack.name, error)
    return bool(found)


def _not_understood(sheet: FoundSheet, name: str, error: Exception) -> None:
    fighting.not_understood(sheet, name, reason(error, "it is not understood"))


def _add(sheet: FoundSheet, attack: Attack, item: Any, values: Values, magical: bool) -> None:
    data, others, spell = data_of(item), dict(attack.others), item.get("type") == "spell"
    modifier = max((values[f"{ability}.mod"] for ability in attack.abilities), default=0)
    values = {**values, "mod": modifier, "item.level": data.get("level") or 0, "scaling": 1}
    dice, bonus = summed(values, *attack.bonuses, not attack.flat and modifier)
    others[f"the {dice} on its roll to hit"] = dice
    damage = _damage(attack.damage, values, others)
    if spell or attack.by_spell:
        magical = fighting.is_physical(damage)
    else:
        magical = magical or items.is_magic(data)
    reach = "ranged" if attack.ranged else "melee"
    fighting.attack(sheet, attack.name, bonus, reach, damage, magical)
    words = items.prose(data)
    printed = attacks.bonus_in(words) if sheet.npc and not spell else None
    if printed is not None and printed != bonus:
        others[f"the {printed:+} in its description, where Foundry rolls {bonus:+}"] = True
    others["what its description adds"] = spell or _RIDER.search(words)
    name = attack.name.removesuffix(" (ranged)")
    sheet.left_out += [f"part of {name}: {what}" for what, there in others.items() if there]


def _damage(parts: list[Part], values: Values, others: dict[str, object]) -> list[str]:
    """By type. A formula may give a type of its own, as a label: "1d6[fire]"."""
    by_type: dict[str, list[str]] = defaultdict(list)
    for formulas, types in parts:
        # Of a choice, the weapon's own type is the one that needs nothing more.
        known = sorted(set(types) - {None, "", "none"}, key=types.index)
        usual, *choices = sorted(known, key=lambda type: type not in fighting.PHYSICAL) or [""]
        others[f"its choice of {' or '.join(choices)} in place of {usual}"] = choices
        if usual in _HEALING:
            others["its healing"] = True
            continue
        for formula in map(str, filter(None, formulas)):
            others |= {f"the rule {rule} on its dice": True for rule in _RULE.findall(formula)}
            formula = _RULE.sub("", formula)
            by_type[usual].append(_LABELLED.sub("", formula))
            for labelled, type in _LABELLED.findall(formula):
                by_type[type].append(labelled)
    dealt = {type: _gathered(amount(values, *formulas)) for type, formulas in by_type.items()}
    kept = [type for type, dice in dealt.items() if dice != "0"] or list(dealt)[:1]
    return [f"{dealt[type]} {type}".strip() for type in kept]


def _gathered(dice: str) -> str:
    """A cantrip's "1d10+1d10" is printed as "2d10"."""
    counts = Counter[str]()
    added = r"(?:^|\+)([0-9]+)(d[0-9]+)"
    for count, die in re.findall(added, dice):
        counts[die] += int(count)
    return "+".join(f"{count}{die}" for die, count in counts.items()) + re.sub(added, "", dice)
