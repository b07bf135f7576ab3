"""What a table does: read, decide, and draft the events to append.

Importing a module registers its commands with `decide`.
"""

from ledger.commands import characters, circumstances, disputes, reveals, setup, voids
from ledger.commands.draft import decide
from ledger.commands.rolling import amendments, answers, calls

__all__ = [
    "amendments", "answers", "calls", "characters", "circumstances", "decide", "disputes",
    "reveals", "setup", "voids",
]  # fmt: skip
