"""Rolls that players start, blind rolls, and the GM's dice before a witness."""

import threading
import time

import pytest

from ledger import Answer, Campaign, Options, Refused, inputs
from tests.audit.forgery import Forgery
from tests.table import holds

WORD = Answer(word="sevenherons")


def test_a_players_own_roll_waits_shows_its_tries_and_takes_a_dc_afterwards(a5e):
    mira = a5e.campaign.seat("Mira")
    for _ in range(3):
        roll = mira.answer(mira.check("Mira", "stealth").id, WORD)
    assert "the player's own, try 3 at this lately" in roll.text and roll.outcome is None
    assert a5e("amend --dc 1 --task sneak")["outcome"] == "success"
    assert [it["kind"] for it in a5e("verify")["interventions"]] == ["amended"]
    assert mira.save("Mira", "dex").status == mira.roll("d6", character="Mira").status == "waiting"
    a5e("settings player-rolls=off")
    with pytest.raises(Refused, match="the GM calls"):
        mira.check("Mira", "stealth")


@pytest.mark.parametrize(
    "do",
    [
        lambda it: it.check("Tor", "str"), lambda it: it.check("party", "str"),
        lambda it: it.check("Mira", "str", Options(dc=1)), lambda it: it.roll("d6"),
        lambda it: it.check("Mira", "str", Options(mods=["+9"])), lambda it: it.damage("Tor", 9),
        lambda it: it.check("Mira", "str", Options(dice=[20])), lambda it: it.initiative("Mira"),
        lambda it: it.check("Mira +9", "str"), lambda it: it.attack("Mira", "Tor", bonus=9, ac=1),
        lambda it: it.attack("Mira", "Ogre"), lambda it: it.roll("d6", character="Mira", repeat=9),
    ],
)  # fmt: skip
def test_a_player_sets_nothing_and_rolls_for_their_own_seat_alone(a5e, do):
    before = a5e.play("character set party,Ogre --ac 9 --attack 'club +1 d4'\nreceipt")
    with pytest.raises(Refused):
        do(a5e.campaign.seat("Mira"))
    assert a5e("receipt") == before


def test_a_blind_roll_is_the_gms_alone_until_it_is_revealed_and_then_verifies(a5e):
    n, mira = (
        a5e("check Mira insight --dc 40 --task liar --call --blind")["id"],
        a5e.campaign.seat("Mira"),
    )
    with pytest.raises(Refused, match="blind"):
        mira.answer(n, Answer(dice=[20]))
    assert "waiting" in a5e.refuses(f"reveal {n}")
    seen = mira.answer(n, WORD)
    assert (seen.status, seen.natural, seen.results[0].word) == ("blind", None, "sevenherons")
    total = a5e("amend --mod +1")["total"]
    assert a5e("retries --view player") == [] and '"face' not in a5e.text(
        "export -f jsonl"
    ).replace("\\", "")
    assert a5e("verify")["ok"] and holds(
        a5e("verify --view player")["unchecked"], rolls=1, waiting=0
    )
    a5e.play(f"reveal {n}\noverrule {n} success -w so")
    assert holds(a5e(f"explain {n} --view player"), total=total, outcome="success", origin="joint")
    assert holds(a5e("verify --view player"), ok=True, sealed=1)

    forged = Forgery(a5e)
    forged.add({"type": "overruling", "call": n, "why": "x", "character": 2}, sealed=True)
    forged.edit(forged.find("word")[0], lambda it: it.update(word="anotherword"))
    found = forged.rechain().problems()
    assert "sealed, yet answers or corrects public" in found and "given in public" in found


def test_an_npcs_roll_takes_a_witnesss_word_or_says_that_it_had_none(a5e):
    a5e("settings witness=on")
    assert "drawn · no witness answered" in a5e("check Ogre str --dc 9")["text"]
    after = a5e.play("invite Mira --address localhost\nverify")["entries"]

    def page():
        with Campaign.open(a5e.db) as campaign:
            while not (news := campaign.seat("Mira").updates(after).added):
                time.sleep(0.01)
            campaign.seat("Mira").give(inputs.Witness(news[0].id, "sevenherons"))

    witness = threading.Thread(target=page)
    witness.start()
    assert holds(a5e("check Ogre str --dc 9"), origin="joint", status="decided", receipt=None)
    witness.join()
    assert a5e("check Ogre str --dice 3")["origin"] == "entered"
    assert holds(
        a5e("verify --view player"), ok=True, witnessed={"joint": 1, "drawn": 1}, interventions=[]
    )


@pytest.mark.parametrize(
    "do",
    [
        lambda it: it.attack("Mira", "Tor", "w"),
        lambda it: it.attack("Mira", "Tor"),
        lambda it: it.roll("curse", character="Mira"),
        lambda it: it.check("Mira", "poi", Options(ability="dex")),
        lambda it: it.attack("Mi", "Tor", "club"),
    ],
)
def test_a_player_cannot_find_a_secret_by_guessing_its_name(a5e, do):
    def told():
        try:
            return do(a5e.campaign.seat("Mira")).text
        except Refused as refusal:
            return str(refusal)

    a5e("character set party --ac 9 --attack 'club +1 d4'")
    before = told()
    a5e("character set Mira -s --attack 'wolf fangs +7 2d6' --roll curse=3d6 --tool poisons")
    a5e("character add Mi --npc --attack 'club +1 d4'")

    assert told() == before
