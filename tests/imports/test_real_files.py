from collections import Counter
from pathlib import Path

import pytest

from ledger.imports import readers
from ledger.imports.source import Source
from tests.imports.test_fighting_sheets import lines
from tests.real_files import real_file


def rolls(table):
    return [it for it in table.campaign.log() if it.kind == "imported"]


@pytest.mark.parametrize(
    ("name", "counts", "total"),
    [
        ("foundry-v10-messages.db", (128, 58, 70), 4309),
        ("foundry-v9-messages.db", (978, 613, 11), 13208),
        ("roll20-archive.html", (21, 19, 17), None),
    ],
)
def test_a_real_chat_log_gives_its_known_counts(a5e, name, counts, total):
    done = a5e(f"import {real_file(name)}")
    assert (done["rolls"], done["d20_faces"], done["secret"], done["skipped"]) == (*counts, 0)
    assert total is None or sum(it.total for it in rolls(a5e)) == total


def test_a_real_spreadsheet_gives_its_known_naturals(a5e):
    done = a5e(f"import {real_file('critical-role-rolls.csv')}")
    naturals = Counter(it.natural for it in rolls(a5e) if it.natural)
    assert (done["rolls"] + done["skipped"], done["skipped"]) == (11_264, 6)
    assert (naturals.total(), naturals[20], naturals[1]) == (7582, 465, 388)


@pytest.mark.parametrize(
    ("name", "line", "total"),
    [
        ("foundry-v9-dnd5e-actor.json", "check Einhar athletics -d 10", 23),
        ("foundry-v10-dnd5e-actor.json", "check Chisana persuasion -d 10", 22),
        ("foundry-a5e-npc.json", "passive Spy perception", 17),
    ],
)
def test_a_real_actor_gives_its_known_bonus(a5e, name, line, total):
    a5e(f"character import {real_file(name)}")
    assert a5e(line)["total"] == total


@pytest.mark.parametrize(
    ("name", "ac", "hp", "attack"),
    [
        ("foundry-v9-dnd5e-actor.json", 15, 104, "my fists! +9 1d8+5 bludgeoning"),
        ("foundry-v10-dnd5e-actor.json", 12, 57, "rapier plus 2 +8 magical 1d8+4 piercing"),
        ("sample-stat-block.md", 13, 37, "bite +4 1d8+2 piercing + 1d6 cold"),
    ],
)
def test_a_real_sheet_is_ready_to_fight(name, ac, hp, attack):
    _, [sheet] = readers.read(Source(Path(real_file(name))), readers.SHEETS)
    assert (lines(sheet, "ac"), lines(sheet, "hp")) == ([ac], [hp])
    assert attack in lines(sheet, "attacks")
