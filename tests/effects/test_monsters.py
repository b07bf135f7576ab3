"""Bands, the order of turns, copies and allies."""

import pytest

from tests.effects.conftest import FIGHT
from tests.table import holds

BAND = "character copy Ogre Brute --count 3\ninitiative Tor Brute --together --dice 5,15"


def test_a_band_has_one_roll_and_one_turn(table):
    assert len(table.play(BAND)["results"]) == 2
    assert holds(table("turn show"), order=["Brute", "Tor"], current="Brute")
    table.play("damage 'Brute 1' 90\nturn next\nturn next")
    assert holds(table("turn show"), round=2, current="Brute")
    assert [table.hp(f"Brute {n}") for n in (1, 2, 3)] == [0, 90, 90]


def test_a_new_order_keeps_the_round_and_all_effects(table):
    table.play(f"{FIGHT}\nuse Tor rage\nuse Wren bless --for Mira" + "\nturn next" * 3)
    ends = table("turn show")["running_out"]
    table("initiative --again --total Tor=1 --total Ogre=2 --total Wren=3")
    assert holds(table("turn show"), round=2, order=["Wren", "Ogre", "Tor"], running_out=ends)
    assert (table.bears("Tor"), table.bears("Mira"), len(ends)) == (["rage"], ["bless"], 2)


def test_moving_in_the_order_keeps_whose_turn_it_is(table):
    table.play(f"{FIGHT}\nturn move Ogre --after Wren")
    assert holds(table("turn show"), round=1, current="Tor", order=["Tor", "Wren", "Ogre"])
    for line in ("turn move Tor --after Tor", "turn move Mira --after Tor"):
        table.refuses(line)
    table("undo")
    assert table("turn show")["order"] == ["Tor", "Ogre", "Wren"]


def test_one_who_delays_gives_way_and_acts_later_in_the_same_round(table):
    table.play(f"{FIGHT}\nturn move Tor --after Ogre")
    turns = []
    for _ in range(4):
        turns.append((table.campaign.fight().round, table.campaign.fight().current))
        table("turn next")
    assert turns == [(1, "Ogre"), (1, "Tor"), (1, "Wren"), (2, "Ogre")]


def test_a_copy_is_the_sheet_unhurt_and_goes_its_own_way(table):
    fresh = table("character show Tor")
    table.play("use Tor rage\ndamage Tor 9\ncondition add Tor prone\ncharacter copy Tor Echo")
    assert table("character show Echo") | {"id": fresh["id"], "name": "Tor"} == fresh
    table("use Echo rage")
    assert table.sheet("Tor").counters == table.sheet("Echo").counters == {"rages": 1}
    table.refuses("character copy Tor Echo")


def test_a_copy_of_a_sealed_monster_is_sealed(table):
    table("character copy Wight Shade --count 2")
    assert "Shade" not in table.text("export --format jsonl")


def test_the_recap_counts_an_ally_on_the_partys_side(table):
    table.play("character copy Ogre Bear\ncharacter set Bear --ally")
    table.play("initiative Tor Bear Ogre --total 9,8,7\nturn end")
    assert "Tor and Bear against Ogre" in table.text("export --recap")


@pytest.mark.parametrize("hidden", ["Imp", "'Imp 2'", "'Imp 1,Imp 2'", "'Imp 1' --hidden 'Imp 2'"])
def test_a_band_that_shares_a_turn_is_hidden_as_one(table, hidden):
    table("character add Imp --npc --count 2 --hp 5")
    table(f"initiative Tor Imp --together --hidden {hidden}")
    assert table("turn show --view player")["order"] == ["Tor"]


def test_the_players_count_what_a_sealed_monster_took_by_its_save(table):
    table.play("character copy Wight Shade\nuse Wren hold --for Wight --dice 19 --damage 7")
    table("use Wren fireball --for Wight,Shade,Ogre --dice 19,2,2 --damage 21")
    for view in ("gm", "player"):
        assert table(f"stats --view {view}")["characters"]["Wren"]["damage_dealt"] == 10 + 21 + 21


def test_the_gm_is_reminded_of_a_summoned_ally_when_its_spell_ends(table):
    table.play("character add Owl --ally --open --hp 5")
    table("character set Wren --power 'call=concentration'")
    table("use Wren call --for Owl")
    assert "Owl came with call, which has ended." in table("use Wren bless")["now"]
