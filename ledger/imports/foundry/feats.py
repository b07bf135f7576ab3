"""The feats and features of a Foundry actor that bear on rolls."""

from typing import Any

from ledger.imports.foundry import items
from ledger.imports.foundry.formulas import data_of
from ledger.imports.jsons import at
from ledger.imports.sheets import FoundSheet
from ledger.requests import Effect

# Each with dnd5e's flag for it. A feat of the same name will do as well.
_FEATS = {
    "observant": (
        "observantFeat",
        Effect(on=["passive perception", "passive investigation"], mods=["+5"]),
    ),
    "alert": ("initiativeAlert", Effect(on=["initiative"], mods=["+5"])),
    "advantage on initiative": ("initiativeAdv", Effect(on=["initiative"], adv=True)),
    "halfling luck": ("halflingLucky", Effect(on=["checks", "saves"], reroll_ones=True)),
    "reliable talent": ("reliableTalent", Effect(minimum=10)),
}
_FLAGS_NOT_APPLIED = {"remarkableAthlete": "remarkable athlete"}


def read(sheet: FoundSheet, actor: Any) -> None:
    """The 2024 rules and a5e have other feats under these names, so there a name is not enough."""
    flags = at(actor, "flags", "dnd5e") or {}
    for item in items.of(actor, "feat", "feature"):
        name = str(item.get("name")).lower()
        if name not in _FEATS:
            continue
        flag, _ = _FEATS[name]
        if item["type"] == "feature" or at(data_of(item), "source", "rules") == "2024":
            # The 2024 Alert is part of the initiative bonus, where Foundry has its flag.
            if name != "alert" or not flags.get("initiativeAlert"):
                sheet.left_out.append(f"the feat {name}, which differs from the 2014 one")
            flags = flags | {flag: False}
        else:
            flags = {flag: True} | flags
    sheet.feats = {name: effect for name, (flag, effect) in _FEATS.items() if flags.get(flag)}
    if "reliable talent" in sheet.feats:
        skills = [name for line in sheet.lines.values() for name in line.skills]
        sheet.feats["reliable talent"] = Effect(on=skills, minimum=10)
        if not skills:
            del sheet.feats["reliable talent"]
    sheet.left_out += [name for flag, name in _FLAGS_NOT_APPLIED.items() if flags.get(flag)]
