from unittest import mock

import pytest

from ledger import kinds, rules
from tests.rules import two_dice


@pytest.fixture
def register():
    """Registers systems for one test. `two-dice` is there already."""
    with (
        mock.patch.dict(rules.SYSTEMS),
        mock.patch.dict(rules.VERSIONS),
        mock.patch.dict(kinds.BY_RULES),
    ):
        rules.register(two_dice.SYSTEM)
        yield rules.register
