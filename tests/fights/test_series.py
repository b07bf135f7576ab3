"""Several attacks in one command, and how what was typed is shared among them."""

import pytest

TROLLS = """\
character add Ann --ac 15 --hp 40
character add Bo --ac 15 --hp 9
character add Troll --npc --count 2 --hp 30 --ac 10 --attack "claw +0 2d6 slashing"
character set Troll1 --power "flurry=3 attacks with claw"
character set Troll2 --power "flurry=3 attacks with claw\""""


@pytest.fixture
def trolls(new_table):
    table = new_table()
    table.play(f"init Bridge --rules a5e\n{TROLLS}")
    return table


def lost(table, name):
    sheet = table(f"character show {name}")
    return sheet["max_hp"] - sheet["hp"]


@pytest.mark.parametrize(("amounts", "taken"), [("5", 10), ("3,4", 7), ("3,4,8", 12)])
def test_damage_is_for_every_hit_for_each_hit_or_for_each_attack(trolls, amounts, taken):
    trolls(f"use Troll1 flurry --for Ann --dice 2,16,17 --damage {amounts}")
    assert lost(trolls, "Ann") == taken


def test_each_of_a_band_makes_its_multiattack_at_one_target_and_one_undo_takes_all_back(trolls):
    trolls("use Troll flurry --for Ann,Bo --dice 16,16,2,2,2,16 --damage 4")
    assert (lost(trolls, "Ann"), lost(trolls, "Bo")) == (8, 4)
    verified = trolls("verify")
    assert (verified["ok"], verified["interventions"]) == (True, [])
    trolls("undo")
    assert (lost(trolls, "Ann"), lost(trolls, "Bo")) == (0, 0)


def test_nobody_of_a_band_goes_on_with_someone_who_has_just_fallen(trolls):
    trolls.text("use Troll flurry --for Bo --dice 16,16,16,16,16,16 --damage 9")
    assert "Bo has fallen" in trolls.said
    kinds = [it["kind"] for it in trolls("log")]
    assert (kinds.count("attack"), kinds.count("power")) == (1, 1)


def test_too_few_faces_say_how_many_an_attack_takes(trolls):
    said = trolls.refuses("use Troll1 flurry --for Ann --adv --dice 4,5,6,7")
    assert "none left for Troll 1's attack, which takes 2" in said


def test_the_players_do_not_wait_for_damage_that_they_could_never_see(trolls):
    trolls("attack Troll1 Troll2 --dice 15 --damage 4")
    trolls("attack Troll1 Ann --dice 16")
    assert [len(trolls(f"owed --view {view}")) for view in ("gm", "player")] == [1, 1]
