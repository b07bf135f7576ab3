"""Where the three d20 books differ, and what they share. Each row has a value for each book."""

from pathlib import Path

import pytest

from tests.imports.test_fighting_sheets import NEWT
from tests.table import holds

BOOKS = ("a5e", "5e", "5e-2024")
CAST = """
character add Mira --level 5 --dex 16 --skill stealth --ac 15 --hp 20
character set Mira --attack "sword +6 1d6+3 piercing" --attack "bow +6 ranged 1d8 piercing"
character add Tor --ac 10 --hp 100
character add Ogre --npc --open --ac 11 --hp 59 --attack "club +6 2d8+4 bludgeoning"
"""
DOWN = "damage Mira 20\n"


@pytest.fixture(params=BOOKS)
def table(request, table_after):
    table = table_after(f"init Trial --rules {request.param}{CAST}")
    table.book = request.param
    table.sheet = lambda name="Mira": table(f"character show {name}")
    yield table
    assert table("verify")["problems"] == table("verify --view player")["problems"] == []


def roll(key):
    return lambda table, last: last[key]


def dice(table, last):
    return len(last["results"][0]["faces"])


def sheet(name, *keys):
    return lambda table, last: tuple(table.sheet(name)[key] for key in keys)


def failures(table, last):
    return table.sheet()["death_saves"]["failures"]


def owed_dc(table, last):
    return table("owed")[0]["dc"]


ROWS = {
    "a 1 on a check": ("check Mira stealth -c 5 -d 1", roll("critical"), "failure", None, None),
    "a 20 on a save": ("save Mira con -c 25 -d 20", roll("outcome"), "success", *["failure"] * 2),
    "half of a group": (
        "group str party -c 10 -d 12,3", roll("outcome"), "failure", "success", "success"
    ),
    "a critical's damage": (
        "attack Mira Ogre sword -d 20\ndamage --total 7", roll("damage"), 14, 7, 7
    ),
    "a critical's dice": ("attack Mira Ogre sword -d 20\ndamage", dice, 1, 2, 2),
    "a 1 on a death save": (f"{DOWN}death-save Mira -d 1", failures, 1, 2, 2),
    "a critical at 0": (f"{DOWN}attack Ogre Mira -d 12,12 --damage 6", failures, 1, 2, 2),
    "a critical at 0, undone": (
        f"{DOWN}attack Ogre Mira -d 12,12 --damage 6\nundo", failures, 0, 0, 0
    ),
    "a plain wound at 0": (f"{DOWN}damage Mira 6", failures, 1, 1, 1),
    "massive damage": ("damage Mira 40", sheet("Mira", "health"), ("dying",), *[("dead",)] * 2),
    "one short of it": ("damage Mira 39", sheet("Mira", "health"), *[("dying",)] * 3),
    "massive damage at 0": (
        f"{DOWN}damage Mira 20", sheet("Mira", "health"), ("dying",), *[("dead",)] * 2
    ),
    "massive damage, overruled": (
        "damage Mira 40\noverrule last 25 -w so", sheet("Mira", "health"), *[("dying",)] * 3
    ),
    "a prone archer": ("condition add Mira prone\nattack Mira Ogre bow", dice, 1, 2, 2),
    "concentration's DC": (
        "circumstance add ward --concentration Tor\ndamage Tor 80", owed_dc, 40, 40, 30
    ),
    "poison on the petrified": (
        "condition add Tor petrified\ndamage Tor '10 poison'", roll("damage"), 0, 0, 5
    ),
    "a long rest for the dying": (
        f"{DOWN}rest long", sheet("Mira", "hp", "health"), *[(0, "dying")] * 3
    ),
    "a shot at the unconscious": (
        "damage Tor 100\nattack Mira Tor bow -d 12", roll("critical"), None, None, None
    ),
    "waking after a rest": (
        "condition add Mira unconscious\nrest long\ncondition end Mira unconscious",
        sheet("Mira", "conditions"), *[(["prone"],)] * 3,
    ),
    "a rest after waking": (
        f"{DOWN}heal Mira 3\nrest short", sheet("Mira", "conditions"), *[([],)] * 3
    ),
    "waking": (f"{DOWN}heal Mira 3", sheet("Mira", "conditions"), *[(["prone"],)] * 3),
    "a fall in error": (f"{DOWN}void last -w slip", sheet("Mira", "conditions"), *[([],)] * 3),
}  # fmt: skip


@pytest.mark.parametrize("row", ROWS)
def test_each_book_has_its_own_rule(table, row):
    script, asked, *values = ROWS[row]
    assert asked(table, table.play(script)) == values[BOOKS.index(table.book)]


def test_the_skills(table):
    names = {skill["name"] for skill in table("skill list")}
    assert (len(names), "culture" in names) == ((20, True) if table.book == "a5e" else (18, False))
    table("character set Mira --double stealth")
    assert table("check Mira stealth --dice 10")["total"] == 19
    if table.book != "a5e":
        assert "no meaning" in table.refuses("check Mira stealth --expertise")
        table.refuses("character set Mira --specialty stealth:shadows")


def test_the_incapacitated_cannot_act(table):
    for condition in ("incapacitated", "paralyzed", "stunned", "unconscious", "petrified"):
        table(f"condition add Mira {condition}")
        assert condition in table.refuses("attack Mira Ogre sword")
        if table.book != "a5e":
            assert condition in table.refuses("check Mira str")
        table("undo")
    assert table.sheet()["conditions"] == []


def test_massive_damage_that_does_not_kill_is_put_to_the_gm(table):
    warnings = table("damage Mira 40")["warnings"]
    assert any("massive" in warning.lower() for warning in warnings) == (table.book == "a5e")


def test_a_failure_locks_the_task_or_only_that_approach(table):
    table("check Mira stealth --dc 30 --task door --dice 2")
    table.refuses("check Mira stealth --dc 30 --task door")
    if table.book == "a5e":
        table.refuses("check Mira str --dc 30 --task door")
    else:
        table("check Mira str --dc 30 --task door --dice 2")
        table.refuses("check Mira stealth --dc 30 --task door")
        table.refuses("check Mira str --dc 30 --task door")
        table("circumstance add crowbar --reopens")
        table("check Mira stealth --dc 30 --task door")


@pytest.mark.parametrize("line", ["check Mira dex", "death-save Mira"])
def test_inspiration_is_advantage_or_a_reroll_that_stands(table, line):
    table.play(f"{DOWN * ('death' in line)}inspiration grant Mira")
    if table.book == "5e-2024":
        assert "amend" in table.refuses(f"{line} --inspiration")
        made = table.play(f"{line} --dice 9\namend --inspiration --dice 4")
    else:
        made = table(f"{line} --inspiration --dice 9,4")
    assert made["natural"] == (4 if table.book == "5e-2024" else 9)
    assert not table.sheet()["inspiration"]
    table("undo")
    assert table.sheet()["inspiration"]


@pytest.mark.parametrize("table", ["5e"], indirect=True)
def test_exhaustion_in_2014(table):
    found = []
    for _ in range(5):
        table("condition add Mira exhaustion")
        rolls = ("check Mira dex", "save Mira dex --dc 9")
        found.append((*(dice(table, table(line)) for line in rolls), table.sheet()["max_hp"]))
    assert found == [(2, 1, 20), (2, 1, 20), (2, 2, 20), (2, 2, 10), (2, 2, 10)]
    table("condition add Mira exhaustion")
    assert table.sheet()["health"] == "dead"
    table.play("undo\nrest long")
    assert holds(table.sheet(), hp=10, condition_levels={"exhaustion": 4})
    table("rest long")
    assert holds(table.sheet(), hp=20, max_hp=20, condition_levels={"exhaustion": 3})


@pytest.mark.parametrize("table", ["5e-2024"], indirect=True)
def test_exhaustion_in_2024(table):
    table("condition add Mira exhaustion --level 2")
    rolls = ("check Mira dex", "save Mira dex --dc 9", "attack Mira Ogre sword", "initiative Mira")
    assert [table(f"{line} -d 3")["results"][0]["total"] for line in rolls] == [2, 2, 5, 2]
    assert table.play(f"{DOWN}death-save Mira -d 13")["outcome"] == "failure"
    table("condition add Mira exhaustion --level 6")
    assert table.sheet()["health"] == "dead"


@pytest.mark.parametrize("table", ["a5e"], indirect=True)
def test_the_seventh_level_of_fatigue_dooms(table):
    table("condition add Mira fatigue --level 7")
    assert "doomed" in table.sheet()["conditions"]


def test_a_stat_block_keeps_its_printed_bonuses(table):
    Path("newt.md").write_text(f"```statblock\n{NEWT}```")
    table("character import newt.md")
    rolls = ("check Newt stealth", "save Newt dex --dc 9", "attack Newt Tor")
    assert [table(f"{line} --dice 3")["total"] for line in rolls] == [9, 8, 7]
