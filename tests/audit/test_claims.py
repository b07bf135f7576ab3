"""What a player's receipts and words prove, and what they do not."""

import json
from pathlib import Path

import pytest

import ledger
from tests.audit.forgery import Forgery

NONCE, CALL, DICE = 5, 6, 7


def receipt_at(forged, n):
    return f"{forged.event(1)['id']}:{n}:{forged.lines[n - 1]['hash']}"


def verify(forged, receipts=(), words=()):
    Path("kept.json").write_text(json.dumps({"receipts": receipts, "words": words}))
    return ledger.verify_archive(forged.save(), receipt_files=["kept.json"])


def problems(forged, pinned):
    word = {"roll": CALL, "nonce_entry": NONCE, "word": "sevenherons"}
    found = verify(forged, words=[word | {"receipt": receipt_at(forged, pinned)}]).problems
    return [(problem.entry, problem.message) for problem in found]


def test_a_word_counts_only_with_a_receipt_from_between_the_call_and_the_dice(a5e):
    a5e.play("check Mira dex --call\nanswer last --word sevenherons")
    theirs = Forgery(a5e, "player")
    assert problems(theirs, CALL) == []
    for pinned in (NONCE - 1, NONCE, DICE):
        assert problems(theirs, pinned) == [(CALL, "the player's receipt does not cover the call")]


@pytest.mark.parametrize("instead", ["note stalling", "answer last --dice 3"])
def test_a_word_that_the_gm_ignored_is_caught(a5e, instead):
    a5e.play(f"check Mira dex --call\n{instead}")
    assert [n for n, _ in problems(Forgery(a5e, "player"), CALL)] == [CALL]


def test_the_latest_receipt_says_how_far_the_history_is_proved(a5e):
    theirs = Forgery(a5e, "player")
    report = verify(theirs, [receipt_at(theirs, n) for n in (2, 3, 1)])
    assert (report.ok, report.proved_up_to) == (True, 3)
    assert "No receipt covers" in report.text
    assert "No receipt covers" not in verify(theirs, [receipt_at(theirs, 4)]).text


def test_a_history_with_a_problem_is_proved_up_to_nowhere(a5e):
    forged = Forgery(a5e)
    forged.add({"type": "void", "targets": [1], "why": "no reason"})
    report = verify(forged.rechain(), [receipt_at(forged, 4)])
    assert (report.ok, report.proved_up_to) == (False, None)


def test_a_receipt_survives_a_chat(a5e):
    receipt = a5e("receipt")["receipt"].upper()
    pasted = f"Receipt: `{receipt[:40]}\n{receipt[40:]}`"
    assert verify(Forgery(a5e), [pasted]).proved_up_to == 4


def test_a_receipt_file_saved_again_by_an_editor_is_still_read(a5e):
    kept = {"receipts": [a5e("receipt")["receipt"]], "words": []}
    Path("kept.json").write_text(json.dumps(kept), "utf-8-sig")
    assert a5e("verify --receipt-file kept.json")["proved_up_to"] == 4
