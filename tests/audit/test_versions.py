"""An archive from another version is judged by its facts, and never called forged for being new."""

import re

import pytest

import ledger
from ledger.labels import LABELS
from tests.audit.forgery import Forgery

CALL = 5
NOVELTIES = {
    "type": lambda it: it.add({"type": "weather", "sky": "grey"}),
    "sealed type": lambda it: it.add({"type": "weather"}, sealed=True),
    "field": lambda it: it.edit(CALL + 1, lambda dice: dice.update(colour="red")),
    "inner field": lambda it: it.edit(CALL, lambda call: call["attempts"][0].update(luck=1)),
    "choice": lambda it: it.edit(CALL + 1, lambda dice: dice.update(origin="dreamt")),
    "rules": lambda it: it.edit(CALL, lambda call: call.update(rules="a5e/99")),
    "setting": lambda it: it.add({"type": "settings", "settings": {"flanking": "on"}}),
    "format": lambda it: it.edit(1, lambda start: start.update(format=99)),
}


@pytest.fixture
def archive(a5e):
    a5e("check Mira stealth --dc 15 --dice 20 --critical-die 2")
    return Forgery(a5e)


@pytest.mark.parametrize("novelty", NOVELTIES)
def test_an_honest_newer_archive_asks_for_an_upgrade(archive, new_table, novelty):
    NOVELTIES[novelty](archive)
    last = archive.rechain().lines[-1]
    receipt = f"{archive.event(1)['id']}:{last['n']}:{last['hash']}"
    found = ledger.verify_archive(archive.save(), [receipt])
    assert (found.ok, found.problems, found.proved_up_to) == (False, [], last["n"])
    assert "upgrade" in found.text and not re.search("damage|forge|problem", found.text)
    table = new_table()
    assert table.run("restore forged.jsonl")[0] == 1 and "Upgrade" in table.said

    archive.edit(2, lambda character: character.update(name="Myra"))
    assert "#2 its hash does not match" in archive.problems()
    assert "differs from the receipt" in archive.rechain().problems(receipt)


@pytest.mark.parametrize(
    ("novelty", "said"),
    [("rules", "it names the rules a5e/99"), ("setting", "it has the setting flanking=on")],
)
def test_it_says_what_is_new(archive, novelty, said):
    NOVELTIES[novelty](archive)
    assert said in ledger.verify_archive(archive.rechain().save()).text


def test_rewording_a_label_or_an_effect_makes_no_honest_ledger_look_forged(
    a5e, archive, monkeypatch
):
    monkeypatch.setitem(LABELS, "proficient", "trained")
    assert "+ 3 trained" in a5e.text("log") and a5e("verify")["ok"]
    archive.edit(CALL, lambda call: [it.update(label="?") for it in call["attempts"][0]["terms"]])
    archive.edit(CALL + 2, lambda verdict: verdict["results"][0].update(effect="something"))
    assert archive.rechain().problems() == ""


def test_a_terms_code_is_checked(archive):
    archive.edit(CALL, lambda call: call["attempts"][0]["terms"][1].update(code="doubled"))
    assert "does not follow from its sources" in archive.rechain().problems()
