"""Who is in the order that the players see."""

import pytest

from tests.table import holds


@pytest.fixture
def ambush(brawl):
    """The Wight, whom the players have not met, goes first."""
    brawl("initiative Wight Mira Ogre Tor --hidden Wight --dice 19,15,9,3")
    brawl.seen = lambda: brawl("turn show --view player")
    return brawl


def test_one_who_is_hidden_from_the_start_is_in_no_order_that_the_players_see(ambush):
    assert holds(ambush("turn show"), current="Wight", order=["Wight", "Mira", "Ogre", "Tor"])
    assert [it["hidden"] for it in ambush("turn show")["fighters"]] == [True, False, False, False]
    assert holds(ambush.seen(), round=1, current=None, order=["Mira", "Ogre", "Tor"])
    assert "Wight" not in ambush.text("export -f jsonl")
    ambush("turn next")
    assert ambush.seen()["current"] == "Mira"


def test_whoever_an_ambusher_drops_owes_one_death_save_in_both_views(ambush):
    ambush("damage Mira 30")
    assert ambush("owed --view player") == []
    ambush("turn next")
    for view in ("gm", "player"):
        assert [it["kind"] for it in ambush(f"owed --view {view}")] == ["death-save"]
    ambush("death-save Mira --dice 12")
    assert ambush("owed") == ambush("owed --view player") == []


def test_showing_and_hiding_last_from_turn_to_turn_and_can_be_undone(ambush):
    ambush.play("turn unhide Wight\nturn next\nturn hide Ogre\nturn next")
    assert holds(ambush.seen(), current="Mira", order=["Wight", "Mira", "Tor"])
    ambush.play("undo\nundo")
    assert ambush.seen()["order"] == ["Wight", "Mira", "Ogre", "Tor"]


def test_showing_is_told_as_that_and_not_as_another_turn(ambush):
    ambush.play("turn unhide Wight\nturn next")
    turns = [it["text"] for it in ambush("log --view player") if it["kind"] == "turn"]
    assert turns[-2:] == [
        "The players now see Wight in the order",
        "Round 1: Mira's turn, then Ogre's",
    ]


@pytest.mark.parametrize(
    ("attack", "known"),
    [
        ("attack Wight Mira", ["15 armour class, from #2 (replaced)", "17 armour class"]),
        ("attack Wight Mira --hide-ruling", []),
        ("attack Mira Wight", []),
    ],
)
def test_an_amended_armour_class_is_as_secret_as_the_first(brawl, attack, known):
    n = brawl(f"{attack} --dice 12")["id"]
    brawl(f"amend {n} --ac 17")
    lines = brawl.text(f"explain {n} --view player").splitlines()
    armour = [it.strip() for it in lines if "armour class," in it]
    assert [it.removesuffix(", on the GM's word") for it in armour] == known


def test_a_turn_that_the_players_saw_begin_stays_in_their_sight(ambush):
    ambush.play("turn next\nturn next\nturn hide Ogre")
    assert "see them until" in ambush.said and ambush.seen()["current"] == "Ogre"
    ambush("turn next")
    assert holds(ambush.seen(), current="Tor", order=["Mira", "Tor"])


def test_what_cannot_be_hidden_or_shown_is_refused(ambush):
    ambush("character add Pip")
    twin = next(it["id"] for it in ambush("log") if it["kind"] == "turn" and it["secret"])
    for line, why in {
        "turn hide Wight": "hidden already",
        "turn unhide Ogre": "order already",
        "turn hide Pip": "not in the order",
        "turn hide Mira,Ogre,Tor": "leave nobody",
        "initiative Pip --join --hidden Tor": "This roll is for Pip",
        f"reveal {twin}": "turn unhide",
    }.items():
        assert why in ambush.refuses(line)


@pytest.mark.parametrize("then", ["turn unhide Wight", "turn end\ninitiative Wight Tor"])
@pytest.mark.parametrize(
    "blow", ["damage Wight 25", "damage Wight 25 --secret", "damage Mira,Wight 25"]
)
def test_what_befalls_a_hidden_npc_is_not_told_until_it_is_seen_again(brawl, blow, then):
    brawl.play("initiative Mira Wight --dice 19,9\nturn hide Wight")
    before = brawl.text("log --view player").count("Wight")
    brawl(blow)
    assert brawl.text("log --view player").count("Wight") == before
    assert brawl("character show Mira --view player")["hp"] == brawl.hp("Mira")
    assert brawl.hp("Wight") == 20
    brawl.play(then)
    assert brawl("character show Wight --view player")["health"] == "bloodied"
