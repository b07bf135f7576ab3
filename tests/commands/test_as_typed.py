"""What a GM types mid-scene is understood, or refused with the right spelling."""

import json
import re
from pathlib import Path

import pytest

from tests.table import holds


@pytest.mark.parametrize(
    ("flags", "warns"),
    [
        ("--total 19 --natural 13", False), ("--total 25 --natural 3", True), ("--total 26", False),
        ("--total 45", True), ("--total 6", True), ("--total 30 --specialty shadows", False),
        ("--total 28 --mod +2 --final", False), ("--total 28 --mod +2", True),
    ],
)  # fmt: skip
def test_a_total_that_the_sheet_cannot_give_is_recorded_with_a_warning(a5e, flags, warns):
    assert bool(a5e(f"check Mira stealth {flags}")["warnings"]) == warns


def test_answers_amendments_and_free_rolls_are_warned_of_too(a5e):
    assert (
        "gives 7 to 26"
        in a5e.play("check Mira stealth --call\nanswer last --total 45")["warnings"][0]
    )
    assert a5e("amend --total 44")["warnings"] and a5e("roll 2d6+3 --total 16")["warnings"]


def test_a_die_drawn_for_a_called_out_total_says_so_and_final_draws_none(a5e):
    a5e("circumstance add bless --mod +1d4")
    assert "bless (drawn)" in a5e("check Mira stealth --total 14")["text"]
    assert a5e("check Mira stealth --total 14 --final")["total"] == 14
    assert "--total" in a5e.refuses("amend --mod +2")
    assert a5e("amend --mod +2 --total 16 --final")["total"] == 16
    assert a5e("verify")["ok"]


def test_a_signed_number_changes_what_is_there(a5e):
    a5e.play("character set party --level +1 --dex -2\ncondition add Tor fatigue --level 2")
    a5e("condition add Tor fatigue --level +1")
    assert holds(a5e("character show Tor"), level=6, condition_levels={"fatigue": 3})
    assert a5e("character show Mira")["scores"]["dex"] == 14
    assert "no sign" in a5e.refuses("character add Pip --dex +3")


@pytest.mark.parametrize("flag", ["--dice 3", "--total 9", "--critical-die 2"])
def test_odds_refuse_dice(a5e, flag):
    assert "before the dice" in a5e.refuses(f"odds Mira dex --dc 9 {flag}")


def test_a_free_roll_takes_edges_totals_calls_rollers_repeats_and_amendments(a5e):
    assert a5e("roll -1+d20 --dis --dice 4,16")["total"] == 3
    assert a5e("roll 2d6 --as party --total 7,9")["totals"] == {"Mira": 7, "Tor": 9}
    assert len(a5e("roll 4d6kh3 --repeat 6")["others"]) == 5
    assert (
        a5e.play("roll 3d6! --as Tor --call\nanswer last --word sevenherons")["origin"] == "joint"
    )
    a5e("roll d20+d4 --dice 5,2")
    assert [a5e(f"amend {it}")["total"] for it in ("--mod +1", "--adv -d 9", "-d 5,3,2")] == [
        8,
        12,
        8,
    ]
    assert a5e("amend --reroll -d 1,1,1")["total"] == 3
    assert a5e.run("roll d6 --secert")[0] == 2 and "--secret" in a5e.said
    assert a5e("verify")["ok"]


def test_any_unambiguous_word_of_a_name_will_do(a5e):
    a5e.play("character rename Tor 'Brother Tor'\ncharacter add 'Sister Ann'")
    assert a5e("check Tor handling")["results"][0]["skill"] == "animal handling"
    a5e("character add Torvald")
    assert "Brother Tor or Torvald" in a5e.refuses("check Tor str")


def test_a_tool_can_be_checked_and_doubled(a5e):
    assert "--ability dex" in a5e.refuses("check Mira thieves")
    assert a5e("check Mira thieves --ability dex -d 10")["total"] == 16
    a5e("character set Mira --double thieves")
    assert a5e("check Mira sleight --tool thieves -d 10")["total"] == 19
    assert a5e("verify")["ok"]


@pytest.mark.parametrize(
    ("name", "another"),
    [("vault door traps", True), ("the vault door again", False), ("valt door", False)],
)
def test_a_further_word_makes_another_task(a5e, name, another):
    a5e("check Tor str --dc 30 --task 'vault door'")
    assert (a5e.run(f"check Tor str --dc 30 --task '{name}'")[0] == 0) == another


def test_a_repeatable_task_locks_nobody(a5e):
    a5e("check Tor str --dc 30 --task rope")
    assert re.search("--repeatable.*retry-lock=off", a5e.refuses("check Tor str --task rope"))
    a5e.play(
        "check Mira str --dc 30 -t rope --repeatable\n" + "check party str --dc 30 -t rope\n" * 2
    )
    assert a5e.may_retry("Tor", "rope") and a5e("verify")["ok"]


def test_an_npc_can_be_made_up_on_the_spot(a5e):
    for _ in range(2):
        assert a5e("contest Mira:stealth 'Halla +4' -d Mira=10 -d Halla=13")["winner"] == "Halla"
    assert "has a sheet" in a5e.refuses("contest Mira:str 'Tor +4'")
    assert a5e("amend --mod Mira=+2")["winner"] == "Mira" and a5e("verify --view player")["ok"]


def test_a_groups_numbers_go_in_turn(a5e):
    assert a5e("group str party --dc 12 --total 10,14")["totals"] == {"Mira": 10, "Tor": 14}
    assert a5e("group str Tor Mira --dc 12 --dice 10,14")["totals"] == {"Tor": 14, "Mira": 14}
    assert "Mira and Tor" in a5e.refuses("group str party --dc 12 --total 10,14,17")


def test_all_conditions_can_be_ended_at_once(a5e):
    a5e.play("condition add party poisoned\ncondition add Tor fatigue\ncondition end party all")
    assert [it["conditions"] for it in a5e("character list")] == [[], [], []]


def test_an_amendment_takes_what_a_check_takes(a5e):
    a5e.play("inspiration grant Mira\ncheck Mira dex --dc 30 -d 5")
    assert a5e("amend --tool thieves")["total"] == 11
    assert a5e("amend -e -d 2")["total"] == 13
    assert a5e("amend -i -d 9")["total"] == 17 and not a5e("character show Mira")["inspiration"]
    assert a5e("amend --reroll --only lower -d 7")["natural"] == 9
    assert a5e("amend --reroll --only higher -d 3")["natural"] == 7
    n = a5e("amend --task lock")["corrections"][-1]["id"]
    assert "cannot try again" in a5e.refuses("check Mira dex --task lock")
    a5e("amend --setback 'a pick snaps'")
    assert a5e.may_retry("Mira", "lock") and a5e("verify")["ok"]
    a5e(f"void {n} -w no")
    assert a5e("retries") == []
    a5e("void last -w no")
    assert a5e("character show Mira")["inspiration"]


def test_a_mistyped_face_is_no_reroll(a5e):
    a5e("check Tor str --dc 15 -d 1")
    assert holds(a5e("amend -d 11"), natural=11, critical=None, outcome="success")
    assert a5e("stats")["d20"]["count"] == 1
    assert [it["kind"] for it in a5e("verify")["interventions"]] == ["amended"]
    a5e("check Tor str --dc 15")
    assert "--reroll" in a5e.refuses("amend -d 20")


def test_feats_are_circumstances(a5e):
    a5e.play("""
        circumstance add observant --for Mira --on 'passive perception' --mod +5
        circumstance add alert --for Mira --on initiative --mod +5
        circumstance add talent --for Mira --on stealth --minimum 10
        circumstance add luck --for Tor --reroll-ones""")
    assert (
        a5e("passive Mira perception")["total"]
        == a5e("character show Mira")["passives"]["perception"]
        == 20
    )
    assert [a5e(f"check Mira {it} -d 10")["total"] for it in ("perception", "dex")] == [15, 13]
    assert a5e("initiative Mira --skill perception -d 10")["total"] == 20
    assert holds(a5e("check Mira stealth --dc 16 -d 1"), natural=1, total=16, critical=None)
    assert a5e("odds Mira stealth --dc 16")["success"] == "1/1"
    assert a5e("odds Tor dex --dc 2")["success"] == "399/400"
    assert a5e("check Tor dex -d 1,14")["natural"] == a5e("amend --mod +1")["natural"] == 14
    assert a5e("stats Tor")["d20"]["faces"][0] == 1 and a5e("verify")["ok"]


def test_an_actors_feats_and_tool_expertise_come_in_once(a5e):
    data = {
        "abilities": {"dex": {"value": 16}}, "skills": {"ste": {"value": 1}},
        "tools": {"thief": {"value": 2}}, "details": {"level": 1},
    }  # fmt: skip
    items = [{"type": "feat", "name": it} for it in ("Reliable Talent", "Alert")]
    flags = {"dnd5e": {"remarkableAthlete": True}}
    Path("pip.json").write_text(
        json.dumps({"name": "Pip", "system": data, "items": items, "flags": flags})
    )
    assert (
        "remarkable athlete"
        in a5e("character import pip.json")["characters"][0]["not_carried_over"]
    )
    assert a5e("character import pip.json")["characters"][0]["status"] == "unchanged"
    lines = ("check Pip stealth", "check Pip thieves --ability dex", "initiative Pip")
    assert [a5e(f"{line} -d 3")["total"] for line in lines] == [15, 10, 11]


def test_inspiration_can_be_spent_by_itself(a5e):
    a5e.play("inspiration grant Tor\ninspiration spend Tor")
    assert "no inspiration" in a5e.refuses("inspiration spend Tor")


def test_a_whisper_is_sealed_and_a_note_belongs_to_whom_it_names(a5e):
    a5e.play("note --to Mira 'a glint'\nnote 'The ogre hates tor.'\nnote 'A storm'")
    assert "glint" not in a5e.text("log --view player") and "glint" in a5e.text(
        "log --character Mira"
    )
    assert [it["id"] for it in a5e("log --character Tor")] == [3, 6]


def test_a_sheet_can_be_shown_as_a_session_left_it(a5e):
    a5e.play("session start\nsession end\ncharacter set Mira --level 9")
    assert [
        a5e(f"character show Mira {it}")["bonuses"]["stealth"] for it in ("--session 1", "")
    ] == [6, 7]


def test_dcs_can_be_hidden_by_default(a5e):
    a5e("settings hide-dcs=on")
    shown = [
        a5e(f"--view player check Tor str --dc 15 {it}")["target"] for it in ("", "--show-ruling")
    ]
    assert shown == [None, 15] and a5e("verify")["ok"]


def test_a_critical_with_no_skill_has_an_effect(a5e):
    assert "knocked prone" in a5e("check Tor str -d 1 --critical-die 4")["text"]


def test_target21_has_impossible_contests_and_innate_skills_that_can_be_corrected(target21):
    assert target21("contest Richard:cha Sam --impossible")["winner"] == "Sam"
    target21("skill add swimming --ability str --modifier +1 --innate")
    assert target21("check Richard swimming -d 10")["total"] == 17 and target21("verify")["ok"]


def test_spaces_before_a_hits_damage_do_not_cut_it_short(a5e):
    a5e("attack Mira Tor --bonus 5 --ac 10 --dice 15")

    assert a5e("damage '        12'")["total"] == 12
