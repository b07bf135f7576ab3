"""What a table does: read, decide, and draft the events to append."""

# Importing a module registers its commands with `decide`.
# ruff: noqa: F401
from ledger.commands import characters, counters, disputes, inspiration, reveals, setup, voids
from ledger.commands.draft import decide as decide
from ledger.commands.effects import circumstances, concentration, conditions
from ledger.commands.fights import death_saves, health, rests, series, turns
from ledger.commands.powers import using
from ledger.commands.rolling import amendments, answers, calls
