"""How long an effect lasts, and concentration."""

import pytest

from tests.effects.conftest import FIGHT
from tests.table import holds

WARD = "circumstance add ward --for Mira --effect '+2 on ac'"
HELD = f"{WARD} --concentration Wren"


def turns_lasted(table, name, label):
    for turns in range(9):
        if label not in table.bears(name):
            return turns
        table("turn next")
    return None


@pytest.mark.parametrize(
    ("lasts", "turns"),
    [
        ("--until 'start of Wren'", 2),
        ("--until 'end of Wren'", 3),
        ("--until 'start of Tor'", 3),
        ("--until 'end of Tor'", 4),
        ("--rounds 2", 6),
    ],
)
def test_an_effect_that_begins_on_tors_turn_ends_on_time(table, lasts, turns):
    table.play(f"{FIGHT}\n{WARD} {lasts}")
    assert turns_lasted(table, "Mira", "ward") == turns


@pytest.mark.parametrize(("moment", "turns"), [("start", 2), ("end", 3)])
def test_a_powers_turn_is_its_users_and_not_its_targets(table, moment, turns):
    table(f"character set Wren --power 'trip=prone; until {moment} of next turn'")
    table.play(f"{FIGHT}\nuse Wren trip --for Ogre")
    assert turns_lasted(table, "Ogre", "prone") == turns


def test_rounds_that_begin_outside_a_fight_count_from_the_next(table):
    table.play(f"{WARD} --rounds 1\ncheck Tor str\n{FIGHT}")
    assert turns_lasted(table, "Mira", "ward") == 3


def test_each_effect_ends_with_the_rest_that_it_waits_for(table):
    for label, lasts in {"a": "--rounds 10", "b": "--until long-rest", "c": ""}.items():
        table(f"circumstance add {label} --for Mira --effect '+1 on ac' {lasts}")
    for rest, left in (("short", ["b", "c"]), ("long", ["c"])):
        table(f"rest {rest}")
        assert table.bears("Mira") == left


def test_an_effect_for_once_is_used_up_by_the_first_roll_that_it_bears_on(table):
    table("circumstance add hint --for Tor --effect '+3 on saves' --once")
    rolls = ("check Tor str", "save Tor str", "save Tor str")
    assert [table(f"{roll} --dc 5 --dice 9")["total"] for roll in rolls] == [9, 12, 9]


def test_taking_up_another_thing_ends_the_first_on_all_who_bear_it(table):
    table.play("use Wren bless --for Tor,Mira\ncondition add Ogre prone --concentration Wren")
    assert [table.bears(name) for name in ("Tor", "Mira", "Ogre")] == [[], [], ["prone"]]
    table("undo")
    assert [table.bears(name) for name in ("Tor", "Mira", "Ogre")] == [["bless"], ["bless"], []]


def test_each_wound_owes_a_save_and_the_oldest_is_made_first(table):
    table.play(f"{HELD}\nheal Wren 60 --temporary")
    table.play("damage Wren 25\ndamage Wren 1\ndamage Tor 9\ndamage Wren 21\ndamage Wren 22")
    dcs = [12, 10, 10, 11]
    assert [(it["kind"], it["dc"]) for it in table("owed")] == [("concentration", n) for n in dcs]
    for dc in dcs:
        assert holds(table(f"concentrate Wren --dice {dc}"), target=dc, outcome="success")
    assert (table.owed(), table.bears("Mira")) == ([], ["ward"])
    table.refuses("concentrate Wren --dice 9")


def test_the_dc_follows_the_damage_that_is_taken(table):
    table.play(f"{HELD}\ncharacter set Wren --resist fire --immune cold")
    table.play("damage Wren '9 cold'\ndamage Wren '48 fire'")
    assert [debt["dc"] for debt in table("owed")] == [12]


def test_it_is_a_con_save_with_the_flags_of_a_death_save(table):
    table.play(f"{HELD}\ncharacter set Wren --con 14 --save con\ndamage Wren 2\ndamage Wren 2")
    assert table("concentrate Wren --adv --mod +1 --dice 2,7")["total"] == 7 + 2 + 2 + 1
    assert table("concentrate Wren --total 9")["outcome"] == "failure"


@pytest.mark.parametrize(
    "lapse",
    [
        "damage Wren 2\ndamage Wren 2\nconcentrate Wren --dice 9",
        "damage Wren 2\ncondition add Wren stunned",
        "circumstance add daze --for Wren --effect 'cannot act'",
        "damage Wren 30",
    ],
)
def test_a_lapse_ends_it_with_its_debts_and_an_undo_brings_it_back(table, lapse):
    table.play(f"{HELD}\n{lapse}")
    assert table.bears("Mira") == []
    assert ("concentration", "Wren") not in table.owed()
    table("undo")
    assert table.bears("Mira") == ["ward"]


@pytest.mark.parametrize(
    ("rest", "borne"), [("rest long", []), ("rest short", ["ward"]), ("rest long Tor", ["ward"])]
)
@pytest.mark.parametrize("gone", ["void {held} -w slip", "circumstance end {held}"])
def test_no_correction_carries_it_through_a_nights_sleep(table, gone, rest, borne):
    table(HELD)
    held = table("log --kind concentration")[-1]["id"]
    slip = table.id(gone.format(held=held))
    table.play(f"{rest}\nvoid {slip} -w back")
    assert table.bears("Mira") == borne
    assert table("verify")["ok"]


def test_an_undone_fall_leaves_nobody_prone_whom_a_secret_kept_up(table):
    table("circumstance add aid --for Mira --effect '+8 on max hp' --secret")
    table.play("damage Mira 32\ndamage Mira 6\nundo")
    assert (table.hp("Mira"), table.bears("Mira")) == (6, ["aid"])


@pytest.mark.parametrize("save", ["", "\nconcentrate Wren --dice 2"])
def test_voided_damage_owes_nothing_and_costs_nothing(table, save):
    table(HELD)
    blow = table.id("damage Wren 5")
    table.play(f"note ouch{save}\nvoid {blow} -w slip")
    assert (table.owed(), table.bears("Mira")) == ([], ["ward"])


def test_the_effect_follows_each_correction_of_the_save(table):
    table.play(f"{HELD}\ndamage Wren 5\nconcentrate Wren --dice 9")
    for line, left in (
        ("amend --mod +1", ["ward"]), ("amend --mod -3", []),
        ("overrule last success -w so", ["ward"]),
    ):  # fmt: skip
        table(line)
        assert table.bears("Mira") == left, line


def test_a_fight_that_gave_way_to_another_does_not_come_back_with_its_initiative(table):
    first = table.id(FIGHT)
    table.play(f"use Tor rage\n{FIGHT}\nvoid last -w slip\nvoid {first} -w slip\nundo")
    assert (table("turn show")["round"], table.bears("Tor")) == (None, [])


@pytest.mark.parametrize("first", ["save", "rest"])
def test_a_spell_is_back_once_its_lost_save_and_a_rest_are_voided_in_either_order(table, first):
    table.play("use Wren bless --for Tor\ndamage Wren 4")
    slips = {"save": table.id("concentrate Wren --dice 2"), "rest": table.id("rest short")}

    table(f"void {slips.pop(first)} -w slip")
    assert table.bears("Tor") == []
    table(f"void {slips.popitem()[1]} -w slip")
    assert table.bears("Tor") == ["bless"]
