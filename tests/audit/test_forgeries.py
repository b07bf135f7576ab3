import json
from pathlib import Path

import pytest

from tests.audit.forgery import Forgery

CALL, DICE, RESOLUTION = 6, 7, 8


@pytest.fixture
def played(a5e):
    a5e.play("""
        circumstance add fog --mod -1
        check Mira stealth --dc 15 --task guard --dice 9
        check Tor str --dc 17 --hide-ruling --dice 10
        reveal last
        check Tor dex --dc 3 --hide-ruling --dice 10
        check Mira dex --dc 12 --call
        answer last --word sevenherons
        check Mira dex --dc 12 --call
        answer last --word sevenherons
        note --public 'The end.'""")
    return a5e


@pytest.fixture
def forged(played):
    return Forgery(played)


@pytest.fixture
def receipt(played):
    return played("receipt")["receipt"]


def test_without_a_receipt_verify_claims_only_consistency(played, forged, receipt):
    assert forged.rechain().problems(receipt) == ""
    assert "internally consistent" in played("verify")["text"]
    assert played("verify")["proved_up_to"] is None
    assert played(f"verify --receipt {receipt}")["proved_up_to"] == len(forged.lines)


def test_an_edit_breaks_the_chain(forged):
    forged.edit(DICE, lambda event: event["dice"][0].update(face=19))
    assert f"#{DICE} its hash does not match" in forged.problems()


def test_a_deletion_and_a_reordering_are_named(forged):
    forged.lines[2], forged.lines[3] = forged.lines[3], forged.lines[2]
    del forged.lines[-3]
    found = forged.problems()
    assert "#3 line 4: it is repeated or out of order" in found
    assert f"entry {len(forged.lines) - 1} should come here" in found


def test_cutting_it_short_takes_a_receipt_to_catch(forged, receipt):
    forged.lines.pop()
    assert forged.problems() == ""
    assert "shorter than the receipt" in forged.problems(receipt)


def test_a_consistent_rewrite_takes_a_receipt_to_catch(forged, receipt):
    forged.edit(len(forged.lines), lambda event: event.update(text="Another end."))
    assert forged.rechain().problems() == ""
    assert "differs from the receipt" in forged.problems(receipt)
    assert "is for another campaign" in forged.problems("abc" + receipt)


@pytest.mark.parametrize(
    ("n", "change", "found"),
    [
        (DICE, lambda e: e["dice"][0].update(face=19), "does not follow from the dice"),
        (DICE, lambda e: e["dice"].append({"sides": 20, "face": 2}), "more dice fell"),
        (RESOLUTION, lambda e: e["results"][0].update(outcome="success"), "give 14 (failure)"),
        (CALL, lambda e: e["attempts"][0]["terms"][0].update(value=4), "'+4 dex' does not follow"),
        (CALL, lambda e: e["attempts"][0]["terms"].pop(), "'-1 fog' was due, from #5"),
        (CALL, lambda e: e["attempts"][0].update(dice=[20, 20]), "not those that its terms"),
        (CALL, lambda e: e.update(settings={"criticals": "off"}), "settings"),
        (CALL, lambda e: e.update(kind="duel"), "cannot be read"),
    ],
)
def test_every_call_is_judged_again_even_under_a_rebuilt_chain(forged, n, change, found):
    forged.edit(n, change)
    assert found in forged.rechain().problems()


def test_ignoring_a_lock_is_caught(forged):
    n = len(forged.lines) + 1
    again = [forged.event(CALL), *(forged.event(it) | {"call": n} for it in (DICE, RESOLUTION))]
    forged.add(*again)
    assert f"#{n} the term 'already failed' was due" in forged.rechain().problems()


def test_a_swapped_ruling_is_caught(forged, receipt):
    first, second = forged.find("ruling")
    honest = [dict(line) for line in forged.lines]
    forged.lines[first - 1]["opening"] = forged.lines[second - 1]["opening"]
    assert f"#{first} its opening does not match its seal" in forged.problems()

    forged.lines = [dict(line) for line in honest]
    forged.edit(second + 1, lambda call: call.update(ruling=first))
    assert f"ruling #{first} was not sealed for it" in forged.rechain().problems()

    forged.lines = honest
    forged.edit(first, lambda ruling: ruling.update(target=16))
    assert "differs from the receipt" in forged.rechain().problems(receipt)


def test_a_salt_of_another_length_is_refused(forged):
    opening = forged.lines[3]["opening"]
    opening.update(salt=opening["salt"] + b"{".hex(), event=opening["event"][1:])
    assert "#4 its salt is not 32 bytes" in forged.problems()


def test_a_reused_nonce_is_caught(played, forged):
    first, second = forged.find("nonce")
    forged.edit(second + 1, lambda call: call["attempts"][0].update(nonce_entry=first))
    assert f"nonce #{first} was not sealed for it" in forged.rechain().problems()

    copied = Forgery(played)
    copied.edit(second, lambda nonce: nonce.update(nonce=copied.event(first)["nonce"]))
    assert f"#{second} its nonce has been used before" in copied.rechain().problems()


def test_joint_faces_must_follow_from_nonce_and_word(forged):
    n = forged.find("dice")[-1]
    forged.edit(n, lambda event: event["dice"][0].update(face=event["dice"][0]["face"] % 20 + 1))
    assert f"#{n} its faces do not follow" in forged.rechain().problems()


def test_resolving_twice_is_caught_and_changes_nothing(forged, new_table):
    second = forged.event(RESOLUTION)
    second["results"][0]["outcome"] = "success"
    forged.add(forged.event(DICE), second)
    found = forged.rechain().problems()
    assert f"already resolved by #{RESOLUTION}" in found and "already has this character" in found
    theirs = new_table()
    theirs("restore forged.jsonl")
    assert theirs(f"explain {CALL}")["outcome"] == "failure"


def test_a_sealed_void_of_a_public_roll_has_no_effect_and_fails_once_opened(forged, new_table):
    forged.add({"type": "void", "targets": [CALL], "why": "quietly"}, sealed=True)
    assert f"sealed, yet answers or corrects public #{CALL}" in forged.rechain().problems()
    theirs = new_table()
    theirs("restore forged.jsonl")
    assert not theirs(f"explain {CALL}")["voided"]
    assert not theirs.may_retry("Mira", "guard")
    del forged.lines[-1]["opening"]
    assert forged.problems() == ""


def test_voiding_only_the_dice_is_caught(forged):
    forged.add({"type": "void", "targets": [DICE, RESOLUTION], "why": "again"})
    assert "only part of a roll" in forged.rechain().problems()


@pytest.mark.parametrize("kind", ["ruling", "nonce"])
def test_a_withheld_opening_is_caught(played, receipt, kind):
    theirs = Forgery(played, "player")
    n = theirs.find(kind)[0]
    del theirs.lines[n - 1]["opening"]
    assert f"it opens #{n}, whose opening is withheld" in theirs.problems(receipt)


def test_under_a_sealed_ruling_the_faces_are_still_checked(played):
    theirs = Forgery(played, "player")
    n = theirs.find("resolution")[2]
    theirs.edit(n, lambda event: event["results"][0].update(natural=19))
    assert f"#{n} its faces are not those that fell" in theirs.rechain().problems()


def test_what_could_not_be_checked_is_counted(played):
    played.play("check Tor dex --call\ncheck Mira dex --call\nanswer last --decline\nvoid 6 -w x")
    report = played("verify --view player")
    assert report["unchecked"] == {
        "rolls": 1,
        "waiting": 1,
        "declined": 1,
        "voided": 1,
        "wounds": 0,
    }
    assert (report["ok"], report["sealed"]) == (True, 4)


@pytest.mark.parametrize(("word", "status"), [("Seven Herons!", 0), ("eight herons", 1)])
def test_a_kept_word_is_compared_as_it_is_recorded(a5e, word, status):
    call = a5e("check Mira dex --call")
    a5e("answer last --word 'seven herons'")
    kept = {"receipt": call["receipt"], "roll": call["id"], "nonce_entry": call["id"] - 1}
    Path("kept.json").write_text(json.dumps({"receipts": [], "words": [kept | {"word": word}]}))
    assert a5e.run("verify --receipt-file kept.json")[0] == status


def test_a_word_that_was_sent_must_have_been_used(a5e):
    call = a5e("check Mira dex --call")
    kept = {"receipt": call["receipt"], "roll": call["id"], "nonce_entry": call["id"] - 1}
    Path("kept.json").write_text(json.dumps({"receipts": [], "words": [kept | {"word": "herons"}]}))
    assert "the player sent a word for it" in a5e.run("verify --receipt-file kept.json")[1]


@pytest.mark.parametrize(
    ("event", "found"),
    [
        ({"type": "overruling", "call": 2, "why": "so"}, "which is not a roll"),
        (
            {"type": "settlement", "dispute": 2, "target": 6, "decision": "upheld", "why": "so"},
            "not a dispute",
        ),
    ],
)
def test_a_correction_of_the_wrong_kind_of_entry_is_caught(forged, event, found):
    forged.add(event)
    assert found in forged.rechain().problems()


def test_contesting_what_is_no_roll_is_caught(forged):
    forged.edit(CALL, lambda call: call.update(against=2, rival=3, opposed=True))
    assert "which is not a roll that counts" in forged.rechain().problems()
