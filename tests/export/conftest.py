from pathlib import Path

import pytest

FOUR_EVENINGS = Path(__file__).with_name("four_evenings.txt").read_text("utf-8")


@pytest.fixture
def holdenshire(table_after):
    return table_after(FOUR_EVENINGS)
