"""What a release offered keeps working, and what it stored keeps opening.

The ledgers, archives and answers here are as a release made them, and are never made again.
The answers leave out prose, which may be reworded.
"""

import json
import shutil
import typing
from pathlib import Path

import pytest
from freezegun import freeze_time

from ledger import events
from tests.released.offered import offered, released

HERE = Path(__file__).parent
LEDGERS = sorted(HERE.glob("*.db"))
each_ledger = pytest.mark.parametrize("stored", LEDGERS, ids=lambda path: path.stem)
NEW_IN_FORMAT_3 = {
    "side": "character add Hound --npc --open\ncharacter set Hound --ally",
    "count": "character set Hound --counter 'howls=2 per short-rest'\nspend Hound howls",
    "power": "character set Hound --power 'howl=+1 on saves'\nuse Hound howl",
    "concentration": "condition add Hound invisible --concentration Hound",
    "refill": "rest short Hound",
    "house-rule": "rules note 'Hounds howl first'",
    "own-condition": "rules condition hoarse '-1 on checks'",
    "rules": "rules adopt upright.toml",
}
# 2.0 left the unconscious on their feet. Mending that adds an entry, and moves every later number.
UPRIGHT = """
name = "a5e"
extends = "a5e"
conditions.unconscious = "cannot act; advantage on attacks against"
"""


def needed(words):
    return {word for word in words if word.endswith("!")}


def test_nothing_that_was_offered_is_gone_or_needs_more():
    now = offered()
    for subject, words in released().items():
        assert words - needed(words) <= now[subject], subject
        assert needed(now[subject]) <= needed(words), subject


def test_all_that_is_offered_is_on_the_list():
    promised = released()
    new = {subject: words - promised.get(subject, set()) for subject, words in offered().items()}
    assert not any(new.values()), "run `python -m tests.released.offered`"


def kinds_in(archives):
    lines = [json.loads(line) for path in archives for line in path.read_bytes().splitlines()]
    texts = [line["entry"] for line in lines]
    texts += [line["opening"]["event"] for line in lines if "opening" in line]
    return {json.loads(text)["type"] for text in texts}


def test_the_archives_hold_every_kind_of_event():
    kinds = {kind.__struct_config__.tag for kind in typing.get_args(events.AnyEvent)}
    assert kinds_in(HERE.glob("*.jsonl")) == kinds


@pytest.mark.parametrize("name", ["format1-a5e.db", "format2-fights.db"])
def test_an_older_ledger_takes_the_newer_events(new_table, name):
    table, restored = new_table(shutil.copy(HERE / name, ".")), new_table()
    Path("upright.toml").write_text(UPRIGHT)
    table.play("\n".join(NEW_IN_FORMAT_3.values()))
    table.text("export --view gm -o newer.jsonl")
    assert kinds_in([Path("newer.jsonl")]) >= NEW_IN_FORMAT_3.keys()
    restored("restore newer.jsonl")
    assert restored("log") == table("log")
    assert restored("verify")["ok"] and restored("verify --view player")["ok"]


def cut_to(answer, expected):
    """Without the keys that have been added since."""
    if isinstance(answer, dict) and isinstance(expected, dict):
        return {key: cut_to(it, expected[key]) for key, it in answer.items() if key in expected}
    if isinstance(answer, list) and isinstance(expected, list) and len(answer) == len(expected):
        return list(map(cut_to, answer, expected))
    return answer


def check_and_play_on(table, stored):
    answers = json.loads(stored.with_suffix(".json").read_bytes())
    for line, expected in answers.items():
        assert cut_to(table(line), expected) == expected, line
    table.text("export --view gm -o again.jsonl")
    archive = stored.with_suffix(".jsonl").read_bytes()
    assert Path("again.jsonl").read_bytes().splitlines() == archive.splitlines()

    assert "cannot try again" in table.refuses("check Mira str --task portcullis")
    assert table("answer last --word 'a later version'")["origin"] == "joint"
    table.play("amend --mod +1\ncircumstance add lever --reopens\ncheck Mira str --task portcullis")
    for view in ("gm", "player"):
        assert table(f"verify --view {view} --receipt {answers['receipt']['receipt']}")["ok"]


@each_ledger
def test_a_released_ledger_opens_verifies_and_goes_on(new_table, stored):
    check_and_play_on(new_table(shutil.copy(stored, ".")), stored)


@each_ledger
def test_a_released_archive_verifies_restores_and_goes_on(empty, stored):
    archive = shutil.copy(stored.with_suffix(".jsonl"), ".")
    assert empty(f"verify {archive}")["ok"]
    empty(f"restore {archive}")
    check_and_play_on(empty, stored)


def with_the_name(line, returned):
    """2.0 said "someone" of a character who had just been added, where 1.0 gave the name."""
    if line.startswith("character add") and returned["characters"] == ["someone"]:
        return returned | {"characters": [line.split()[2]]}
    return returned


@pytest.mark.parametrize("returned", sorted(HERE.glob("returned/*.json")), ids=lambda it: it.stem)
def test_commands_return_the_values_that_a_release_returned(new_table, returned):
    table = new_table()
    Path("upright.toml").write_text(UPRIGHT)
    rules = "upright.toml" if returned.stem == "2.0.0" else "a5e"
    with freeze_time("2026-12-28T19:00:00Z"):
        for line, expected in json.loads(returned.read_bytes()).items():
            answer = table(line.replace("--rules a5e", f"--rules {rules}"))
            assert cut_to(answer, expected) == with_the_name(line, expected), line
