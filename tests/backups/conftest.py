import os
from pathlib import Path

EVENING = "session start\ncheck Tor str\nsession end"


def kept():
    """Every file among the backups, oldest first."""
    return sorted(it for it in Path(os.environ["CAMPAIGN_BACKUPS"]).rglob("*") if it.is_file())


def evenings(table, count):
    return [Path(table.play(EVENING)["backup"]) for _ in range(count)]
