"""The types of the service's answers, for a front end that may import nothing from below it."""

from ledger.kinds import Kind
from ledger.reports.items import Item, RollItem
from ledger.reports.overview import CharacterSheet, Standing
from ledger.reports.scene import Scene
from ledger.reports.updates import Update
from ledger.rules.rulebook import Rulebook

__all__ = [
    "CharacterSheet",
    "Item",
    "Kind",
    "RollItem",
    "Rulebook",
    "Scene",
    "Standing",
    "Update",
]
