"""The side doors by which a secret could reach the players."""

from tests.audit.forgery import Forgery


def test_every_seal_has_a_fresh_salt_so_that_a_secret_cannot_be_guessed(a5e):
    a5e.play("note 'The butler.'\nnote 'The butler.'")
    salts = [bytes.fromhex(line["opening"]["salt"]) for line in Forgery(a5e).lines[3:]]
    assert len(set(salts)) == 3
    assert all(len(set(salt)) > 16 for salt in salts)


def test_a_secret_roll_is_overruled_in_secret(a5e):
    n = a5e("check Mira insight --dc 19 --secret --dice 3")["id"]
    assert a5e(f"overrule {n} success --why 'the double blinks'")["secret"]
    assert a5e(f"explain {n}")["outcome"] == "success"
    assert "blinks" not in a5e.text("export --format jsonl --view player")


def test_a_warning_is_for_the_gm_alone(a5e):
    a5e("condition add Mira poisoned --secret")
    assert a5e("check Mira dex")["warnings"]
    assert a5e("check Mira dex --view player")["warnings"] == []
    assert a5e.said == ""


def test_a_dispute_does_not_confirm_a_sealed_name(a5e):
    a5e("dispute open 2 --by ogre --why 'a guess'")
    assert "Ogre" not in a5e.text("export --format jsonl --view player")


def test_a_refusal_about_someone_who_was_secret_at_the_time_is_still_told(a5e):
    roll = a5e("roll d20 --as Ogre --secret")["id"]
    a5e(f"reveal {roll}")
    assert "no meaning" in a5e.refuses(f"amend {roll} --task wall --view player")
