"""The types of the service's answers, for a front end that may import nothing from below it."""

from ledger.dice.damage import TYPES as DAMAGE_TYPES
from ledger.reports.items import Item, Participant, RollItem
from ledger.reports.overview import CharacterSheet, Standing
from ledger.reports.updates import Update

__all__ = [
    "DAMAGE_TYPES",
    "CharacterSheet",
    "Item",
    "Participant",
    "RollItem",
    "Standing",
    "Update",
]
