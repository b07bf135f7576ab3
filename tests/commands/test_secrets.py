import pytest

from tests.table import holds


def test_a_secret_roll_locks_for_the_gm_and_does_not_exist_for_the_players(a5e):
    n = a5e("check Mira insight --dc 19 --task 'spot the double' --secret --dice 3")["id"]
    assert not a5e.may_retry("Mira", "spot the double")
    assert a5e("retries --view player") == []
    assert "sealed" in a5e.refuses(f"explain {n} --view player")
    refusal = a5e.refuses("check Mira insight --task 'spot the doubles' --view player")
    assert "players cannot see" in refusal and "double" not in refusal
    a5e(f"reveal {n}")
    assert a5e("retries --view player")[0]["task"] == "spot the double"
    assert a5e(f"retries --view player --at {n}") == []


def test_a_secret_term_takes_total_and_target_into_the_ruling(a5e):
    a5e("circumstance add curse --for Mira --mod -2 --secret")
    n = a5e("check Mira dex --dc 14 --dice 12")["id"]
    assert holds(
        a5e(f"explain {n} --view player"), outcome="failure", natural=12, total=None, target=None
    )
    a5e(f"reveal {n}")
    assert holds(a5e(f"explain {n} --view player"), total=13, target=14)
    assert a5e("circumstance list --view player") == []


def test_the_gm_is_warned_when_a_secret_changes_the_dice(a5e):
    a5e.play("condition add Mira poisoned --secret\ncheck Mira dex")
    assert "count them" in a5e.said


def test_an_npc_is_unknown_until_it_rolls_and_then_only_by_name(a5e):
    assert "Ogre" not in a5e.text("character list --view player") + a5e.refuses(
        "character show Ogr3 --view player"
    )
    a5e.play("check Ogre str --dc 10\ncondition add Ogre poisoned")
    assert holds(a5e("character show Ogre --view player"), scores=None, cr=None, conditions=None)
    a5e("reveal 4")
    assert a5e("character show Ogre --view player")["cr"] == "2"


def test_a_secret_sheet_change_survives_a_public_one(a5e):
    a5e.play("character set Tor --str 3 --secret\ncharacter set Tor --level 6")
    assert a5e("character show Tor")["scores"]["str"] == 3
    assert holds(shown := a5e("character show Tor --view player"), level=6)
    assert shown["scores"]["str"] == 18


def test_a_hidden_mark_is_hidden_with_the_ruling(a5e):
    a5e("check Mira dex --impossible --hide-ruling --dice 15")
    assert "impossible" not in a5e.text("explain last --view player")


def test_a_search_against_a_secret_total_does_not_say_whose(a5e):
    hiding = a5e("check Ogre stealth --secret --dice 9")["id"]
    assert a5e(f"check Mira perception --against {hiding} --dice 9")["outcome"] == "success"
    assert "Ogre" not in a5e.text("log --view player") + a5e.text("standings --view player")
    assert len(a5e("standings")) == 2


def test_a_reveal_opens_endings_and_corrections_too(a5e):
    curse = a5e("circumstance add curse --mod -2 --secret")["id"]
    ended = a5e("circumstance end curse")
    assert ended["secret"]
    assert f"reveal {curse}" in a5e.refuses(f"reveal {ended['id']}")
    a5e(f"reveal {curse}")
    assert [it["kind"] for it in a5e("log --view player --last 3")] == [
        "circumstance",
        "ending",
        "reveal",
    ]


def test_a_reveal_never_opens_a_waiting_nonce(a5e):
    a5e.play("check Mira dex --dc 12 --hide-ruling --call\nreveal last")
    assert a5e("verify --view player")["sealed"] == 2  # The nonce, and the Ogre.


@pytest.mark.parametrize(
    "line",
    ["check party dex --dc 12", "save party,Ogre dex --dc 12", "group stealth party --dc 12",
     "contest Mira:dex Tor Ogre", "initiative party Ogre"],
)  # fmt: skip
def test_any_roll_can_wait_for_each_players_word(a5e, line):
    called = a5e(f"{line} --call")
    assert called["status"] == "waiting"
    assert "--as" in a5e.refuses("answer last --word sevenherons")
    assert "6 letters" in a5e.refuses("answer last --as Mira --word 'é é é abc'")
    assert a5e("answer last --as Mira --word 'Seven herons!'")["status"] == "waiting"
    assert "waiting for Tor" in a5e.refuses("answer last --as Mira --word secondtry")
    done = a5e("answer last --word otherwords")
    assert done["status"] != "waiting"
    words = {it["character"]: (it["origin"], it["word"]) for it in done["results"]}
    assert words["Mira"] == ("joint", "sevenherons")
    assert a5e(f"verify --view player --receipt {called['receipt']}")["ok"]


def test_a_defence_can_be_a_joint_roll(target21):
    assert target21("contest Dave:str Richard --dice 20")["receipt"]
    assert target21("answer last --word sevenherons")["results"][1]["origin"] == "joint"
    assert target21("verify")["ok"]


@pytest.mark.parametrize("change", ["condition add Ogre poisoned", "character set Ogre --dex 14"])
@pytest.mark.parametrize("first", ["check Ogre str", "note unseen"])
def test_revealing_one_line_of_a_sealed_sheet_leaves_an_honest_ledger(a5e, first, change):
    a5e(first)
    a5e(f"reveal {a5e(change)['id']}")
    assert a5e("check Ogre dex --dc 10 --view player")["total"] is None
    assert a5e("verify --view player")["problems"] == []
    a5e("reveal last")
    assert a5e("verify --view player")["problems"] == []


def test_a_public_level_of_fatigue_adds_to_a_secret_one(a5e):
    a5e.play("condition add Tor fatigue --secret\ncondition add Tor fatigue")
    assert a5e("character show Tor")["condition_levels"] == {"fatigue": 2}
    assert a5e("character show Tor --view player")["condition_levels"] == {"fatigue": 1}


def test_what_befalls_a_sealed_npc_alone_is_sealed_and_unknown_values_are_null(a5e):
    a5e("check Ogre str")
    assert a5e("circumstance add aura --for Ogre --mod +2")["secret"]
    assert not a5e("circumstance add fog --for Ogre,Mira --mod -2")["secret"]
    assert holds(a5e("character show Ogre --view player"), skills=None, conditions=None)


def test_a_secret_player_character_may_defend_and_the_ledger_verifies(target21):
    target21("character add Masked --secret")
    assert target21("contest Dave:str Masked --dice 19")["status"] == "waiting"
    assert target21("verify --view player")["problems"] == []


@pytest.mark.parametrize("whose", ["--for Mira", ""])
@pytest.mark.parametrize("unseen", ["--secret", "--call --blind\nanswer last", ""])
def test_reopening_a_task_is_as_secret_as_its_failure(a5e, unseen, whose):
    a5e.play(f"check Mira int --dc 40 --task trapdoor {unseen}")
    change = a5e(f"circumstance add lantern {whose} --task trapdoor --reopens --once")
    assert change["secret"] == bool(unseen) == ("not told" in str(change["warnings"]))
    assert a5e("check Mira int --dc 40 --task trapdoor --secret")["outcome"] == "failure"
    assert ("lantern" in a5e.text("export -f jsonl")) == (not unseen)
