"""A command takes in those whom it means, and says what came of it."""

from pathlib import Path

import pytest


def test_the_party_is_the_living_whom_the_players_know(a5e):
    a5e.play("character add Pip --hp 9\ncharacter add Spy --secret\nhealth Pip dead")
    assert a5e("check party perception")["characters"] == ["Mira", "Tor"]
    a5e.play("character set party --level +1\nrest long\ncondition add party poisoned")
    sheets = {who["name"]: (who["level"], who["conditions"]) for who in a5e("character list")}
    assert (sheets["Tor"], sheets["Pip"], sheets["Spy"]) == ((6, ["poisoned"]), (1, []), (1, []))
    assert "Spy" not in a5e.text("log --view player")


def test_adding_a_character_returns_their_name(a5e):
    assert a5e("character add Pip")["characters"] == ["Pip"]
    assert a5e.campaign.add_character("Hesk", npc=True).characters == ["Hesk"]


def test_a_dispute_is_settled_as_corrected_only_if_something_changed(a5e):
    a5e.play("check Mira stealth --dc 15 --dice 8\ndispute open last --by Mira -w dark")
    assert "changed" in a5e.refuses("dispute settle last --corrected -w so")
    a5e.play("amend --mod +2\nundo")
    assert "changed" in a5e.refuses("dispute settle last --corrected -w so")
    a5e("amend --mod '+2 darkness'")
    assert "it stands" not in a5e("dispute settle last --corrected -w so")["text"]
    assert a5e("dispute list")[0]["status"] == "corrected" and a5e("verify")["ok"]


@pytest.mark.parametrize(
    "line",
    ["log", "explain last", "dispute list", "replay"]
    + [f"export -f {it} {recap}" for it in ("md", "html", "discord") for recap in ("", "--recap")],
)
def test_nobody_reads_that_a_lost_dispute_was_upheld(a5e, line):
    a5e.play("""
        session start
        check Mira stealth --dc 15 --dice 8
        dispute open last --by Mira -w dark
        dispute settle last --uphold -w 'it was noon'""")
    told = a5e.text(line)
    assert "stands" in told and "upheld" not in told


def test_who_only_resists_did_not_attempt_the_task(a5e):
    a5e("contest Mira:deception Tor:insight -t 'pose as a countess' --dice 18,2")
    assert a5e("retries") == []
    a5e("contest Tor:deception Mira:insight -t 'pose as a countess' --dice 2,18")
    assert not a5e.may_retry("Tor", "pose as a countess")
    # He may not try it again, but he can still see through her.
    assert (
        a5e("contest Mira:deception Tor:insight -t 'pose as a countess' -d 2,18")["winner"] == "Tor"
    )
    a5e("contest Mira:athletics Tor:athletics -t 'win the race' --dice 20,1")
    assert not a5e.may_retry("Tor", "win the race") and a5e("verify")["ok"]


@pytest.mark.parametrize("name", ["log.pdf", "log.docx", "log.json", "log.XLSX"])
def test_an_export_is_not_given_an_ending_that_it_does_not_have(a5e, name):
    assert "md" in a5e.refuses(f"export -o {name}") and not Path(name).exists()


@pytest.mark.parametrize("later", ["reveal {note}", "dispute open {roll} --by Mira -w dark"])
@pytest.mark.parametrize("view", ["gm", "player"])
def test_a_recap_keeps_to_its_own_session(a5e, later, view):
    a5e.play("character set Mira,Tor --hp 38\nsession start\ndamage Mira 8")
    note, roll = a5e("note 'A spy.'")["id"], a5e("check Mira dex --dc 9 --dice 9")["id"]
    a5e.play("""
        session start
        character add Newcomer --hp 20
        damage Mira 13
        health Tor dead
        check Mira str --dc 25 --task 'dragon gate' --dice 2""")
    a5e(later.format(note=note, roll=roll))
    recap = a5e.text(f"export --recap --session 1 -f md --view {view}")
    assert "30 of 38" in recap
    assert [word for word in ("Newcomer", "dragon", "dead", "17 of") if word in recap] == []


@pytest.mark.parametrize(
    ("settling", "status"),
    [
        ("dispute settle last --void -w so", "voided"),
        ("dispute settle last --overrule success -w so", "overruled"),
        ("amend --mod +2\ndispute settle last --corrected -w so", "corrected"),
    ],
)
def test_a_dispute_is_open_again_while_what_settled_it_is_taken_back(a5e, settling, status):
    a5e.play(f"check Mira dex --dc 15 --dice 8\ndispute open last --by Mira -w dark\n{settling}")
    (correction,) = (it for it in a5e("log") if it["kind"] in ("void", "overruling", "amendment"))
    void = a5e(f"void {correction['id']} -w slip")["id"]
    assert a5e("dispute list")[0]["status"] == "open"
    a5e(f"void {void} -w back")
    assert a5e("dispute list")[0]["status"] == status and a5e("verify")["ok"]


def test_a_roll_off_that_was_drawn_says_so(a5e):
    assert "(drawn) · entered" in a5e("initiative Tor Mira --dice 13,10")["text"]
