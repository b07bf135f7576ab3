"""Other people's files, which are not part of the project. Tests that need them skip without."""

import os
from pathlib import Path

import pytest


def real_file(name):
    folder = os.environ.get("CAMPAIGN_TEST_DATA")
    if not folder or not Path(folder, name).exists():
        pytest.skip("set CAMPAIGN_TEST_DATA to a folder of real files")
    return Path(folder, name)
