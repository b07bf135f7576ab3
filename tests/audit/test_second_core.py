"""A long ledger's audit is shared with a second process, and finds just what one would."""

import pytest

from ledger.service import archives, second_core
from tests import random_play
from tests.audit.forgery import Forgery


@pytest.fixture
def shared(monkeypatch):
    """Gives a ledger's audit, and the entry from which each try at it judged rolls here."""
    audit, tries = archives.audit, []
    monkeypatch.setattr(archives, "audit", lambda *all: tries.append(all[-1]) or audit(*all))
    monkeypatch.setattr(second_core.os, "cpu_count", lambda: 2)

    def verify(table):
        alone = table.campaign.verify()
        monkeypatch.setattr(second_core, "WORTH_IT", 1)
        assert table.campaign.verify() == alone
        return alone, tries[1:]

    return verify


def test_an_honest_ledger_is_judged_once(empty, shared):
    random_play.play(empty, 0, steps=40)
    found, (judged_from,) = shared(empty)
    assert found.ok and judged_from > found.entries / 2


@pytest.mark.parametrize("which", [0, -1], ids=["in the helper's share", "in our own"])
def test_a_forged_roll_is_found_in_either_share(a5e, new_table, shared, which):
    a5e.play("check Tor str --dc 15 --dice 3\n" * 6)
    forged, table = Forgery(a5e), new_table()
    n = forged.find("resolution")[which]
    forged.edit(n, lambda event: event["results"][0].update(outcome="success"))
    table(f"restore {forged.rechain().save()}")
    found, tries = shared(table)
    assert [problem.entry for problem in found.problems] == [n] and tries[1:] == [1]


def test_it_is_all_judged_here_if_no_process_will_start(a5e, shared, monkeypatch):
    monkeypatch.setattr("sys.executable", "no such program")
    assert shared(a5e)[1] == [1]
