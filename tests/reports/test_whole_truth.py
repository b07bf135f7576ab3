"""No view or format says less, or other, than what happened."""

import csv
import re
from pathlib import Path

import pytest

from tests.table import holds

READABLE = ["log", *(f"export -f {it}" for it in ("md", "html", "csv", "discord"))]


@pytest.mark.parametrize("line", READABLE)
def test_what_was_rolled_what_stands_and_why_are_all_shown(a5e, line):
    a5e.play("""
        check Mira stealth --dc 15 --dice 2
        overrule last success --why 'the guard is asleep'
        check Tor str --dc 15 --dice 5
        amend --mod '+9 crowbar'""")
    text = re.sub(r"\\|</?a\b[^>]*>", "", a5e.text(line))
    assert "Overruled by #8, from 8 (failure) against 15: the guard is asleep" in text
    assert "Amended by #12, from 9 (failure) against 15" in text


def test_a_spreadsheet_has_the_first_result_beside_the_one_that_stands(a5e):
    a5e("check Tor str --dc 15 --dice 5")
    assert "Amended by #8" in a5e.text("amend --mod +9")
    (row,) = csv.DictReader(a5e.text("export -f csv").splitlines())
    assert holds(row, rolled_total="9", rolled_outcome="failure", total="18", outcome="success")


def test_a_ruling_that_came_after_the_dice_is_not_said_to_have_come_before(a5e):
    a5e("check Tor str --dc 15 --hide-ruling")
    assert "fixed before the dice" in a5e.text("explain last --view player")
    a5e("amend --dc 20")
    text = a5e.text("explain last --view player")
    assert "fixed before" not in text and "after the first dice were seen" in text


@pytest.mark.parametrize("format", ["md", "html", "discord"])
@pytest.mark.parametrize(
    "later", ["character rename Mira Zed", "overrule 6 success -w so", "void 6 -w so", "roll d6"]
)
def test_a_sessions_receipt_covers_all_that_its_export_shows(a5e, format, later):
    def export(at=""):
        text = a5e.text(f"export --session 1 -f {format} {at}")
        return text, re.search(r"[0-9a-f]{16}:(\d+):", text)[1]

    a5e.play("session start\ncheck Mira dex --dc 15 -t lock --dice 2\nsession end")
    first = export()
    a5e.play(f"session start\n{later}\nnote --public Later")
    text, covered = export()
    assert (text, covered) == export(f"--at {covered}")
    assert (covered == first[1]) == (text == first[0]) == (later == "roll d6")
    assert ("Zed (then Mira)" in text) == ("Zed" in later)


def test_a_session_that_is_ended_by_the_next_has_its_receipt(a5e):
    a5e("session start")
    assert a5e(f"verify --receipt {a5e('session start')['receipt']}")["proved_up_to"] == 7


def test_a_secret_reopening_does_not_deny_the_failure_that_the_players_saw(a5e):
    a5e.play("""
        check Tor str --dc 30 --task wall
        circumstance add ladder --reopens --secret
        check Tor str --dc 30 --task wall""")
    assert "Tor had failed this at #5. Whatever" in a5e.text("explain last --view player")


def test_what_is_revealed_is_shown_in_the_session_that_reveals_it(a5e):
    a5e.play("note 'the butler did it'\nroll d6+700 -s\nsession start\nreveal 5\nreveal 6")
    text = a5e.text("log --session 1 --view player")
    assert "the butler did it" in text and "d6+700" in text


def test_a_withdrawn_note_is_out_of_the_players_sight_even_in_the_past(a5e):
    a5e.play("note --public 'the butler'\nroll d6 --note 'the butler'\nundo")
    assert "stays in the chain" in a5e("undo")["warnings"][0]
    for line in [
        *READABLE,
        "replay",
        "explain 5",
        "explain 6",
        "log --at 6",
        "log --search butler",
    ]:
        assert "butler" not in a5e.text(f"{line} --view player"), line
    assert "butler" in a5e.text("log") and "butler" in a5e.text("export -f jsonl")


def test_an_open_band_is_numbered_as_if_there_were_no_secret_one(a5e):
    a5e("character add Assassin --npc --count 7")
    assert (
        "Assassin 1 is now Assassin 8"
        in a5e("character add Assassin --npc --open --count 2")["warnings"][0]
    )
    assert a5e("check Assassin dex")["characters"] == ["Assassin 1", "Assassin 2"]
    assert len(a5e("character list --view player")) == 4
    assert len({it["name"] for it in a5e("character list")}) == 12


def test_a_secret_npcs_inspiration_is_spent_without_naming_it(a5e):
    a5e.play("inspiration grant Ogre\ncheck Tor str --inspiration-from Ogre")
    assert "inspired_by" not in a5e.text("export -f jsonl")
    assert not a5e("character show Ogre")["inspiration"]
    assert a5e("verify")["ok"] and a5e("verify --view player")["ok"]
    a5e("void last -w slip")
    assert a5e("character show Ogre")["inspiration"]


@pytest.mark.parametrize("line", ["answer 6 -d 9", "amend 7 --mod +1", "overrule 7 success -w so"])
def test_a_roll_whose_character_was_voided_is_refused_in_plain_words(a5e, line):
    a5e.play("check Tor str --dc 9 --call\ncheck Tor dex --dc 9\nvoid 3 -w never")
    assert "has been voided" in a5e.refuses(line)


def test_a_long_chain_of_voids_still_swings_its_entry(a5e):
    n = note = a5e("note Rain")["id"]
    for turn in range(9):
        n = a5e(f"void {n} -w again")["id"]
        assert a5e(f"explain {note}")["voided"] == (turn % 2 == 0)
    assert a5e("verify")["ok"]


def test_a_great_void_is_told_once_and_comes_back_whole(a5e):
    Path("rolls.csv").write_text("name,total\n" + "".join(f"Tor,{n}\n" for n in range(1100)))
    a5e("import rolls.csv")
    undo = a5e("undo")
    assert "and 1,099 more entries" in undo["text"] and undo["others"] == []
    a5e(f"void {undo['id']} -w back")
    assert not any(it["voided"] for it in a5e("log") if it["kind"] == "imported")
