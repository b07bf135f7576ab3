import os
from pathlib import Path

import pytest

EVENING = "session start\ncheck Tor str\nsession end"


def kept():
    """Every file among the backups, oldest first."""
    return sorted(it for it in Path(os.environ["CAMPAIGN_BACKUPS"]).rglob("*") if it.is_file())


def evenings(table, count):
    return [Path(table.play(EVENING)["backup"]) for _ in range(count)]


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A user who has set nothing."""
    (home := tmp_path / "home").mkdir()
    monkeypatch.delenv("CAMPAIGN_BACKUPS")
    for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME"):
        monkeypatch.delenv(name, raising=False)
    for name in ("HOME", "USERPROFILE", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(home))
    return home
