import json
from pathlib import Path

import pytest

CALL = "check Mira stealth --dc 15 --no-critical --call\n"
JOINT = CALL + "answer last --word sevenherons\n"


def kinds(table, flags=""):
    found = table(f"verify {flags}")
    assert found["ok"]
    return [it["kind"] for it in found["interventions"]]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (JOINT, []),
        (JOINT + "amend --dc 30", ["amended"]),
        (JOINT + "amend --dc 30\nundo", []),
        (JOINT + "amend --reroll", ["rerolled"]),
        (JOINT + "amend --reroll --mod +1", ["amended", "rerolled"]),
        (JOINT + "amend --reroll\nundo", ["voided"]),
        (JOINT + "overrule last failure -w so", ["overruled"]),
        (JOINT + "undo", ["voided"]),
        (JOINT + "undo\nvoid 9 -w oops", []),
        (CALL, ["waiting"]),
        (CALL + "answer last --dice 3", ["other-dice"]),
        (CALL + "answer last --total 30", ["other-dice"]),
        (CALL + "answer last", ["other-dice"]),
        (CALL + "answer last --decline", ["other-dice"]),
        ("check Tor str --dc 15 --hide-ruling\namend --dc 3", ["amended"]),
    ],
)
def test_whatever_came_between_a_call_and_its_result_is_listed(a5e, lines, expected):
    a5e.play(lines)
    assert kinds(a5e) == kinds(a5e, "--view player") == expected
    if "--call" in lines:
        assert f"{int(not expected)} of 1 called roll stand" in a5e("verify")["text"]


def test_a_defence_that_an_amendment_called_for_cannot_be_undone_unseen(target21):
    target21.play("""
        contest Dave:str Richard --dice 2
        amend --mod Dave=+20
        answer last --word sevenherons
        undo""")
    assert kinds(target21, "--view player") == ["voided"]
    assert target21("verify")["unchecked"]["voided"] == 1


@pytest.mark.parametrize("says_whose", [False, True])
def test_a_joint_roll_whose_word_the_device_never_chose_is_listed(a5e, says_whose):
    own = a5e(CALL)
    a5e("answer last --word sevenherons")
    other = a5e.play(JOINT)
    a5e.play("check Tor str --call\nanswer last --word sevenherons")
    word = {"receipt": own["receipt"], "roll": 6, "nonce_entry": 5, "word": "sevenherons"}
    kept = {"receipts": [], "words": [word]} | ({"character": 2} if says_whose else {})
    Path("kept.json").write_text(json.dumps(kept))
    (found,) = a5e("verify --receipt-file kept.json")["interventions"]
    assert (found["entry"], found["kind"]) == (other["id"], "no-word-kept")


def test_the_text_stays_short_and_names_called_rolls_first(a5e):
    a5e.play(JOINT + "amend --dc 30\n" + "roll d6\nundo\n" * 30)
    text = a5e("verify")["text"]
    assert len(text.splitlines()) < 18 and "#6 (Mira's check) was amended" in text
    assert "And 21 more: 21 voided" in text
