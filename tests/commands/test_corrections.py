from pathlib import Path

from tests.table import holds


def test_an_amendment_judges_the_same_dice_again_and_both_versions_stay(a5e):
    n = a5e("check Mira int --task runes --dc 15 --dice 9")["id"]
    assert holds(a5e("amend --skill stealth"), id=n, total=13, outcome="failure")
    assert holds(a5e("amend --mod '+1d4 guidance' --dice 2"), total=15, outcome="success")
    assert a5e("retries") == []
    assert holds(a5e(f"amend {n} --dc hard"), total=15, outcome="failure")
    assert "= 10 against DC 15 · failure" in a5e.text(f"explain {n}")
    assert a5e(f"explain {n} --at {n}")["total"] == 10


def test_a_reroll_keeps_the_new_or_the_best_and_every_face_counts_in_stats(a5e):
    a5e("check Mira stealth --dc 15 -e --dice 12,3")
    assert holds(a5e("amend --reroll --keep best --dice 5"), natural=12, total=21)
    assert holds(a5e("amend --mod +1"), natural=12, total=22)
    assert holds(a5e("amend --reroll --dice 2"), natural=2, total=12)
    assert a5e("stats")["d20"]["count"] == 3
    assert a5e("verify")["ok"]


def test_a_rerolled_fumble_takes_its_effect_with_it(a5e):
    a5e("check Mira stealth --dice 1 --critical-die 4")
    assert holds(a5e("amend --reroll --dice 11"), critical=None, total=17)
    assert "prone" not in a5e("log --last 1")[0]["text"]


def test_an_amendment_can_turn_a_contest_and_open_a_defence(target21):
    target21("contest Dave:str Richard --dice 13")
    assert target21("amend --mod +1")["status"] == "waiting"
    assert target21("answer last --dice 3")["winner"] == "Dave"
    assert target21("standings")[0]["character"] == "Dave"
    target21("undo")
    assert target21("explain last")["winner"] == "Richard"


def test_each_undo_goes_one_whole_command_further_back(a5e):
    a5e.play("""
        character add Goblin --npc --count 3
        check Tor str --dc 20 --task gate --dice 2
        amend --mod +20
        undo""")
    assert not a5e.may_retry("Tor", "gate")
    a5e("undo")
    assert a5e("retries") == []
    a5e("undo")
    assert [it["name"] for it in a5e("character list")] == ["Mira", "Tor", "Ogre"]
    a5e.play("undo\nundo\nundo")
    assert "nothing left" in a5e.refuses("undo")


def test_undoing_an_answer_voids_the_roll_so_that_a_known_nonce_is_never_reused(a5e):
    n = a5e("check Mira dex --call")["id"]
    a5e.play("answer last --word sevenherons\nundo")
    assert "voided" in a5e.refuses(f"answer {n} --word othertry")


def test_voiding_any_part_voids_the_roll_and_a_void_can_be_voided(a5e):
    n = a5e("check Tor str --dc 20 --task gate --dice 2")["id"]
    void = a5e(f"void {n + 1} --why 'cocked die'")["id"]
    assert holds(a5e(f"explain {n + 2}"), id=n, voided=True, void_reason="cocked die", total=6)
    assert a5e("retries") == []
    a5e(f"void {void} --why 'it was flat'")
    assert not a5e.may_retry("Tor", "gate")


def test_what_rested_on_a_voided_entry_keeps_its_outcome_and_is_flagged(a5e):
    rope = a5e("circumstance add rope --mod +4")["id"]
    climb = a5e("check Tor str --dc 15 --dice 8")["id"]
    a5e(f"void {rope} --why sold")
    assert holds(a5e(f"explain {climb}"), outcome="success", rests_on_voided=True)
    assert a5e("check Tor str --dice 8")["total"] == 12


def test_some_things_cannot_be_voided(a5e):
    assert "first entry" in a5e.refuses("void 1 --why no")
    revealed = a5e("reveal 4")["id"]
    assert "taken back" in a5e.refuses(f"void {revealed} --why no")
    assert "taken back" in a5e.refuses("undo")
    renamed = a5e("character rename Tor Torvald")["id"]
    a5e("character add Tor")
    assert "two characters" in a5e.refuses(f"void {renamed} --why no")


def test_an_overruling_moves_locks_and_standings_but_no_number(a5e):
    a5e("contest Tor:str Ogre --task door -d Tor=15 -d Ogre=3")
    a5e("overrule last Ogre --why 'it had a wedge'")
    assert holds(a5e("explain last"), winner="Ogre", totals={"Tor": 19, "Ogre": 7})
    assert not a5e.may_retry("Tor", "door")
    a5e("overrule last tie --why 'the wedge broke'")
    assert [it["ties"] for it in a5e("standings")] == [1, 1]
    assert a5e("retries") == []
    assert "overruled" in a5e.refuses("amend --mod Tor=+1")


def test_one_of_several_outcomes_is_overruled_by_name(a5e):
    a5e("save party dex --dc 30 -d Mira=5 -d Tor=5")
    assert "--as" in a5e.refuses("overrule last success --why cover")
    a5e("overrule last success --as Tor --why cover")
    assert [it["outcome"] for it in a5e("explain last")["results"]] == ["failure", "success"]


def test_a_dispute_is_settled_once(a5e):
    n = a5e("check Tor str --dc 20 --task gate --dice 2")["id"]
    quarrel = a5e(f"dispute open {n} --by 'a bystander' --why 'he had a crowbar'")["id"]
    assert holds(a5e("dispute list")[0], id=quarrel, entry=n, status="open")
    a5e(f"dispute settle {quarrel} --overrule success --why 'so he did'")
    assert a5e("retries") == []
    assert holds(a5e(f"explain {n}")["disputes"][0], status="overruled", settlement="so he did")
    assert "already settled" in a5e.refuses(f"dispute settle {quarrel} --uphold --why no")
    assert "dispute list" in a5e.refuses("dispute settle 2 --uphold --why no")


def test_last_settles_the_newest_open_dispute(a5e):
    a5e.play("dispute open 2 --by Tor --why 'too nimble'\ncheck Tor str")
    a5e("dispute settle last --uphold --why 'she rolled it'")
    assert holds(a5e("dispute list")[0], entry=2, status="upheld")


def test_advantage_remembered_late_adds_a_second_d20(a5e):
    a5e("check Mira stealth --dc 15 --dice 4")
    assert holds(a5e("amend --adv --dice 12"), natural=12, outcome="success")
    assert holds(a5e("amend --dis"), natural=4, outcome="failure")
    assert a5e("verify")["ok"]
    a5e("check Mira stealth --total 9")
    assert "--reroll" in a5e.refuses("amend --adv")


def test_a_late_die_that_is_kept_gives_the_roll_its_origin(a5e):
    a5e.play("check Mira dex --call\nanswer last --word sevenherons")
    face = 1 if a5e("explain last")["natural"] > 1 else 20
    assert a5e(f"amend {'--dis' if face == 1 else '--adv'} --dice {face}")["origin"] == "entered"


def test_amending_a_total_that_was_contested_warns(a5e):
    n = a5e("check Mira stealth --dice 10")["id"]
    later = a5e(f"check Tor perception --against {n} --dice 15")["id"]
    assert f"overrule {later}" in a5e(f"amend {n} --mod -5")["warnings"][0]


def test_undoing_one_answer_says_that_the_whole_roll_goes(a5e):
    n = a5e("save party dex --dc 9 --call")["id"]
    a5e.play("answer last --as Mira\nanswer last --as Tor --dice 3")
    assert f"all of #{n}" in a5e("undo")["warnings"][0]


def test_undoing_a_session_start_goes_back_to_the_session_before(a5e):
    a5e.play("session start A\nsession start B\nundo")
    assert a5e("check Tor str")["session"] == 1
    assert a5e("session end")["text"] == "Session 1 ends"


def test_an_import_that_was_made_again_cannot_come_back_twice(a5e):
    Path("rolls.csv").write_text("Character,Total,Natural\nMira,12,9\nTor,8,4\n")
    void = a5e.play("import rolls.csv\nundo")["id"]
    a5e("import rolls.csv")
    assert "imported again" in a5e.refuses(f"void {void} --why back")
    a5e.play(f"undo\nvoid {void} --why back")
    assert a5e("stats")["d20"]["count"] == 2


def test_inspiration_is_not_spent_where_no_die_falls(a5e):
    a5e.play("inspiration grant Mira\ncheck Mira dex --trivial --inspiration")
    assert a5e("character show Mira")["inspiration"]
