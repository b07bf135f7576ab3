"""Which reactions a phone is offered, and what a power is said to mean."""

import pytest

from ledger.service.host import Host
from tests.effects.conftest import FIGHT

SECOND_CHANCES = {("luck",), ("fortune",), ("portent",)}


def offers(table, name):
    token = table(f"invite {name}")["path"].rpartition("/")[2]
    return Host(table.campaign._store, table.campaign._actor).seat(token).me().reactions


def offered(table, name):
    return {(it.power, *it.targets) for it in offers(table, name)}


@pytest.mark.parametrize(
    ("line", "name", "expected"),
    [
        ("attack Ogre Wren --dice 9 --damage 8", "Wren", {("shield",), ("quip", "Ogre")}),
        ("attack Ogre Wren --dice 2", "Wren", set()),
        ("attack Ogre Tor --dice 15 --damage 8", "Wren", {("quip", "Ogre")}),
        ("attack Tor Ogre --dice 15 --damage 8", "Wren", set()),
        ("attack Ogre Wren --dice 9 --damage 8 --secret", "Wren", set()),
        ("attack Ogre Mira --dice 15 --damage 8", "Mira", {("dodge",), ("portent", "Ogre")}),
        ("attack Mira Ogre --dice 15 --damage 8", "Mira", {("sneak attack",)}),
        ("attack Mira Ogre --dice 2", "Mira", SECOND_CHANCES),
        ("save Mira dex --dc 15 --dice 2", "Mira", SECOND_CHANCES | {("grit",)}),
        ("save Mira dex --dc 15 --dice 19", "Mira", set()),
    ],
)
def test_a_player_is_offered_what_could_help(table, line, name, expected):
    table.play(f"character set Wren --power 'quip=-1d6 on attacks'\n{line}")
    assert offered(table, name) == expected


@pytest.mark.parametrize(
    "then",
    [
        "spend Wren 'slot 1' 2", "turn next\nturn next", "settings player-rolls=off", "undo",
        "turn end", "rest short", "session end", "use Wren shield",
    ],
)  # fmt: skip
def test_an_offer_goes_when_it_cannot_be_taken_or_play_has_moved_on(table, then):
    table.play(f"{FIGHT}\nattack Ogre Wren --dice 9 --damage 8")
    assert offered(table, "Wren") == {("shield",)}
    table.play(then)
    assert offered(table, "Wren") == set()


def test_a_shield_is_offered_once_for_the_earliest_of_several_hits(table):
    first, _ = (table.id("attack Ogre Wren --dice 9 --damage 8") for _ in range(2))
    assert [it.roll for it in offers(table, "Wren")] == [first]


def test_extra_damage_asks_for_its_dice_only_once_the_damage_is_rolled(table):
    table("attack Mira Ogre --dice 15")
    assert [it.takes_dice for it in offers(table, "Mira")] == [False]
    table("damage --dice 4")
    assert [it.takes_dice for it in offers(table, "Mira")] == [True]


def test_a_change_of_order_is_no_turn_and_leaves_the_offer(table):
    table.play(f"{FIGHT}\nattack Ogre Wren --dice 9 --damage 8\nturn move Ogre --after Wren")
    table.play("initiative Mira --join --total 1\ninitiative Wight --join --total 2 --hidden Wight")
    assert offered(table, "Wren") == {("shield",)}


@pytest.mark.parametrize(
    "line",
    ["use Wren fireball --for Mira --call --damage 20", "attack Ogre Mira --dice 15 --damage 0"],
)
def test_nobody_is_offered_to_halve_damage_that_they_have_not_taken(table, line):
    table(line)
    assert ("dodge",) not in offered(table, "Mira")


def test_a_power_is_told_in_whole_sentences(table):
    meanings = {power.name: power.meaning for power in table.sheet("Wren").powers}
    assert meanings["shield"] == (
        "Whoever it is used on has +5 on armour class, until the start of its user's next turn. "
        "It spends slot 1."
    )
    assert meanings["hold"] == (
        "Each target makes a save with Wisdom, against DC 15. Each takes 2d6 cold damage, or none "
        "if they make it. Whoever fails has -1 on armour class and is restrained, for as long as "
        "it is kept up. It takes concentration."
    )
