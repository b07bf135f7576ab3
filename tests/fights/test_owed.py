"""Answers, each hit's damage and this turn's death save."""

import pytest

from ledger import Answer, Options, Refused


def owed(table, flags=""):
    return [tuple(debt.values()) for debt in table(f"owed {flags}")]


def test_all_that_is_owed_is_listed_oldest_first_until_it_is_paid(brawl):
    first = brawl("attack Mira Ogre --dice 12")["id"]
    call = brawl("save Mira,Tor dex --dc 13 --call")["id"]
    second = brawl("attack Tor Ogre --dice 12")["id"]
    free = brawl("check Tor str --call")["id"]
    assert brawl("owed") == [
        {"kind": "damage", "character": "Mira", "entry": first},
        {"kind": "answer", "character": "Mira", "entry": call, "dc": 13},
        {"kind": "answer", "character": "Tor", "entry": call, "dc": 13},
        {"kind": "damage", "character": "Tor", "entry": second},
        {"kind": "answer", "character": "Tor", "entry": free},
    ]
    brawl.play(f"answer {call} --as Tor\ndamage --from {first} --total 5\nvoid {free} -w slip")
    assert owed(brawl) == [("answer", "Mira", call, 13), ("damage", "Tor", second)]
    assert len(owed(brawl, f"--at {free}")) == 5


def test_debts_follow_corrections(brawl):
    attack = brawl("attack Mira Ogre --dice 2")["id"]
    assert owed(brawl) == [] and "Nothing is owed" in brawl.text("owed")
    overruling = brawl(f"overrule {attack} hit -w so")["id"]
    assert owed(brawl) == [("damage", "Mira", attack)]
    damage = brawl("damage --total 5")["id"]
    assert owed(brawl) == []
    brawl(f"void {damage} -w slip")
    assert owed(brawl) == [("damage", "Mira", attack)]
    brawl(f"void {overruling} -w slip")
    assert owed(brawl) == []


def test_the_players_are_owed_no_secret(brawl):
    brawl("attack Mira Wight --dice 19 --secret")
    call = brawl("save Tor wis --dc 17 --hide-ruling --call")["id"]
    assert owed(brawl)[1] == ("answer", "Tor", call, 17)
    assert owed(brawl, "--view player") == [("answer", "Tor", call)]


@pytest.fixture
def dying(brawl):
    brawl.play("initiative Ogre Mira Tor --dice 18,12,3\ndamage Mira 30")
    return brawl


def test_one_death_save_is_owed_each_turn(dying):
    assert owed(dying) == []
    for _ in range(2):
        turn = dying("turn next")["id"]
        assert owed(dying) == [("death-save", "Mira", turn, 10)]
        assert dying("death-save Mira --dice 12")["warnings"] == [] == owed(dying)
        dying.play("turn next\nturn next")


def test_a_second_death_save_in_a_turn_warns_the_gm_and_is_refused_to_a_player(dying):
    dying("turn next")
    mira = dying.campaign.seat("Mira")
    mira.answer(mira.death_save("Mira", Options(call=True)).id, Answer(dice=[12]))
    with pytest.raises(Refused, match="this turn"):
        mira.death_save("Mira", Options(call=True))
    assert "this turn" in dying("death-save Mira --dice 12")["warnings"][0]


def test_the_next_in_line_is_one_who_can_take_a_turn(dying):
    dying("damage Ogre 59")
    assert dying("turn next")["text"].endswith("Mira's turn, then Tor's")
    assert dying("turn next")["text"].endswith("Tor's turn, then Mira's")
