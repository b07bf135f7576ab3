"""What a table does: read, decide, and draft the events to append."""

# Importing a module registers its commands with `decide`.
# ruff: noqa: F401
from ledger.commands import characters, circumstances, disputes, reveals, setup, voids
from ledger.commands.draft import decide as decide
from ledger.commands.fights import attacks, health, rests, turns
from ledger.commands.rolling import amendments, answers, calls
