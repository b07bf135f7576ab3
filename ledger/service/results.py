"""The types of the service's answers, for a front end that may import nothing from below it."""

from ledger.dice.damage import TYPES as DAMAGE_TYPES
from ledger.kinds import Kind
from ledger.reports.effects import SheetPower
from ledger.reports.items import Item, RollItem
from ledger.reports.overview import Standing
from ledger.reports.scene import Scene
from ledger.reports.sheets import CharacterSheet
from ledger.reports.updates import Update
from ledger.rules.rulebook import Rulebook

__all__ = [
    "DAMAGE_TYPES",
    "CharacterSheet",
    "Item",
    "Kind",
    "RollItem",
    "Rulebook",
    "Scene",
    "SheetPower",
    "Standing",
    "Update",
]
