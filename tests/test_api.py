from fractions import Fraction

import pytest

import ledger
from ledger import Campaign, Options, Refused, Sheet


def test_a_program_can_create_play_reopen_and_ask():
    with Campaign.create("api.db", "From Python", "a5e") as campaign:
        campaign.add_character("Mira", Sheet(level=5, scores={"dex": 16}, skills=["stealth"]))
        roll = campaign.check("Mira", "stealth", Options(dc=15, task="guard", dice=[8]))
    with Campaign.open("api.db") as campaign:
        assert (roll.total, roll.outcome) == (14, "failure")
        assert campaign.odds("Mira", "stealth", Options(dc=15)).success == Fraction(3, 5)
        assert [it.task for it in campaign.retries()] == ["guard"]
        assert campaign.seen(at=2).retries() == []
        with pytest.raises(Refused, match="past"):
            campaign.seen(at=2).note("too late")
        with pytest.raises(Refused, match="no meaning"):
            campaign.passive("Mira", "stealth", Options(dice=[3]))


def test_the_players_view_stays_theirs_in_the_past(a5e):
    assert [it.name for it in a5e.campaign.seen("player").seen(at=4).characters()] == [
        "Mira",
        "Tor",
    ]


def test_a_lone_text_is_a_list_of_one(a5e):
    a5e.campaign.change_character("Mira", Sheet(tools="lute"), remove="thieves")
    assert a5e.campaign.character("Mira").tools == ["lute"]
    assert a5e.campaign.check("Tor", "dex", Options(mods="+2 rope", dice=[5])).total == 7
    assert a5e.campaign.verify(a5e.campaign.receipt()).proved_up_to


def test_every_offered_name_loads_and_no_other():
    assert [getattr(ledger, name).__name__ for name in ledger.__all__] == ledger.__all__
    assert not hasattr(ledger, "Store")
