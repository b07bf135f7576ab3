"""Play does not wait for a reaction, so other rolls and turns may have come before it."""

import pytest

from tests.effects.conftest import FIGHT

FLURRY = "character set Ogre --power 'flurry=3 attacks with club'"
ABSORB = "character set Wren --power 'absorb=resist fire; until start of next turn'"


def listed(table):
    audit = table("verify --view player")
    assert audit["ok"]
    return [act["kind"] for act in audit["interventions"]]


def test_a_shield_holds_against_the_hits_since_for_one_slot_and_one_undo(table):
    table.play(f"{FIGHT}\nattack Ogre Wren --dice 8 --damage 1")
    first = table.id("attack Ogre Wren --dice 8 --damage 2")
    table.play("attack Wight Wren --dice 9 --damage 4\nattack Ogre Wren --dice 15 --damage 8")
    table("attack Ogre Tor --dice 10 --damage 16")

    table(f"use Wren shield --roll {first}")
    assert (table.hp("Wren"), table.hp("Tor")) == (30 - 1 - 8, 50 - 16)
    assert table.sheet("Wren").counters["slot 1"] == 1
    assert listed(table) == ["power"] * 3
    table("undo")
    assert table.hp("Wren") == 30 - 1 - 2 - 4 - 8


def test_a_resistance_holds_against_the_damage_since(table):
    first = table.play(f"{ABSORB}\ndamage Wren '8 fire'")["id"]
    table.play(f"damage Wren,Tor '6 fire'\ndamage Wren '2 cold'\nuse Wren absorb --roll {first}")
    assert (table.hp("Wren"), table.hp("Tor")) == (30 - 4 - 3 - 2, 50 - 6)


def test_a_resistance_holds_against_later_damage_that_did_not_name_its_victim(table):
    table("character set Wight --power 'skin=resist all; 1 round'")
    first = table.id("damage Tor,Wight 8")
    table.play(f"damage Tor,Wight 6\nuse Wight skin --roll {first}")
    assert (table.hp("Wight"), table.hp("Tor")) == (45 - 4 - 3, 50 - 8 - 6)
    assert table("verify --view player")["ok"]


def test_an_open_power_does_not_tell_of_a_victim_whom_later_damage_did_not_name(table):
    first = table.play(f"{ABSORB}\ndamage Tor,Wight '8 fire'")["id"]
    later = table.id("damage Tor,Wight '6 fire'")
    warnings = table(f"use Wren absorb --for Wight --roll {first}")["warnings"]
    assert f"#{later} too" in " ".join(warnings)
    assert table.hp("Wight") == 45 - 4 - 6


def test_a_resistance_holds_against_the_rest_of_a_multiattack(table):
    table.play(f"{FLURRY}\ncharacter set Wren --power 'skin=resist all; 1 round'")
    used = table("use Ogre flurry --for Wren --dice 15,15,15 --damage 6")
    table(f"use Wren skin --roll {used['id'] + 1}")
    assert table.hp("Wren") == 30 - 3 * 3


def test_a_rest_ends_it_even_for_one_whom_the_players_have_not_met(table):
    table("character set Wight --power 'skin=resist all; 1 round'")
    table.play("damage Wight 8\nrest short Tor Wight\nuse Wight skin --roll last")
    assert (table.hp("Wight"), table.bears("Wight")) == (45 - 4, [])


def test_a_shield_ends_with_the_turn_that_came_after_the_hit(table):
    first = table.play(f"{FIGHT}\nturn next\nattack Ogre Wren --dice 8 --damage 2 --next")["id"]
    table("attack Wight Wren --dice 8 --damage 4")

    assert "has run out" in table(f"use Wren shield --roll {first}")["warnings"][0]
    assert (table.hp("Wren"), table.bears("Wren")) == (30 - 4, [])


def test_the_rounds_of_a_reaction_count_from_its_roll(table):
    table("character set Wren --power 'ward=+5 on ac; 1 round'")
    table.play(f"{FIGHT}\nattack Ogre Wren --dice 8 --damage 2 --next\nuse Wren ward --roll last")
    table("turn next")
    assert table.bears("Wren") == ["ward"]
    table("turn next")
    assert table.bears("Wren") == []


def test_a_later_hit_that_is_secret_or_overruled_is_left_to_the_gm(table):
    first = table.id("attack Ogre Wren --dice 8 --damage 2")
    secret = table.id("attack Ogre Wren --dice 8 --damage 4 --secret")
    overruled = table.id("attack Ogre Wren --dice 2")
    table.play(f"overrule {overruled} hit -w so\ndamage --from {overruled} --total 8")

    warnings = " ".join(table(f"use Wren shield --roll {first}")["warnings"])
    assert f"#{secret} too" in warnings and f"#{overruled} too" in warnings
    assert table.hp("Wren") == 30 - 4 - 8


def test_a_shield_that_was_up_is_not_paid_for_again(table):
    first = table.id("attack Ogre Wren --dice 8 --damage 2")
    second = table.id("attack Ogre Wren --dice 18 --damage 4")
    table(f"use Wren shield --roll {first}")
    third = table.id("attack Ogre Wren --dice 18 --damage 4")
    for n in (second, third):
        assert "had shield against" in table.refuses(f"use Wren shield --roll {n}")


def test_of_several_attacks_the_last_is_the_last_to_hit_whoever_reacts(table):
    table.play(f"{FLURRY}\nuse Ogre flurry --for Wren,Wren,Tor --dice 8,2,15 --damage 5")
    table("use Wren shield --roll last")
    assert (table.hp("Wren"), table.hp("Tor")) == (30, 45)


def test_one_shield_answers_a_whole_multiattack_and_is_not_paid_for_twice(table):
    used = table.play(f"{FLURRY}\nuse Ogre flurry --for Wren --dice 8,9,2 --damage 5")
    first, second, _ = (each["id"] for each in used["others"] if each["kind"] == "attack")
    table("use Wren shield --roll last")
    assert table.hp("Wren") == 30

    table.play(f"undo\nuse Wren shield --roll {second}")
    assert "is up already" in table.refuses(f"use Wren shield --roll {first}")


def test_a_save_for_concentration_has_no_damage_to_halve(table):
    table.play("character set Wren --power 'dodge=halve damage'\nuse Wren bless")
    save = table.play("attack Ogre Wren --dice 15 --damage 8\nconcentrate Wren --dice 15,1")["id"]
    assert "changes nothing" in table.refuses(f"use Wren dodge --roll {save}")
    table("use Wren dodge --roll last")
    assert table.hp("Wren") == 26


def test_the_gm_hears_of_the_attacks_that_a_fall_cut_short(table):
    table.play(f"{FLURRY}\nhealth Wren 5\nuse Ogre flurry --for Wren --dice 8,15,15 --damage 8")
    assert "left 2 attacks unmade" in table("use Wren shield --roll last")["warnings"][0]


def test_the_gm_hears_of_rolls_that_had_what_is_gone_or_lacked_what_is_back(table):
    table.play("character set Ogre --power 'trip=attack with club; prone'")
    table("use Wren bless --for Tor")
    trip = table.id("use Ogre trip --for Wren --dice 8 --damage 4")
    table("concentrate Wren --dice 2")
    had, lacked = table.id("attack Wight Wren --dice 2,3"), table.id("attack Tor Ogre --dice 5")
    table("check Mira str --dc 10")

    gone, back = sorted(table(f"use Wren shield --roll {trip}")["warnings"])
    assert gone.startswith(f"#{had} had prone") and back.startswith(f"#{lacked} went without bless")


def went_without(result):
    return [warning.partition(",")[0] for warning in result["warnings"] if "without" in warning]


@pytest.mark.parametrize(
    ("effect", "line", "bears"),
    [
        ("+1d4 on attacks; +1d4 on saves", "save Tor wis --dc 10", True),
        ("+1d4 on attacks; +1d4 on saves", "check Tor str --dc 10", False),
        ("+1d4 on attacks; +1d4 on saves", "roll d6 --as Tor", False),
        ("+1d4 on attacks; +1d4 on saves", "attack Ogre Tor --dice 2", False),
        ("+1d4 on attacks; +1d4 on saves", "damage Tor 3", False),
        ("+2 on ac", "attack Ogre Tor --dice 2", True),
        ("+2 on ac", "attack Tor Ogre --dice 2", False),
        ("resist fire", "damage Tor '3 fire'", True),
        ("resist fire", "damage Tor '3 cold'", False),
        ("resist fire", "heal Tor 3", False),
        ("cannot act", "check Tor str --dc 10", True),
    ],
)
def test_a_roll_went_without_only_what_would_have_borne_on_it(table, effect, line, bears):
    table(f"circumstance add charm --for Tor --effect '{effect}' --concentration Wren")
    table("damage Wren 4")
    save, roll = table.id("concentrate Wren --dice 2"), table.id(line)

    warned = went_without(table(f"overrule {save} success -w so"))
    assert warned == ([f"#{roll} went without charm"] if bears else [])


def test_a_roll_did_not_go_without_what_it_had_from_another_caster(table):
    table.play("use Wren bless --for Tor\ndamage Wren 4")
    save = table.id("concentrate Wren --dice 2")
    table("circumstance add bless --for Tor --effect '+1d4 on saves'")
    table("save Tor wis --dc 10")

    assert went_without(table(f"overrule {save} success -w so")) == []


@pytest.mark.parametrize("doubling", ["dice", "total"])
@pytest.mark.parametrize(
    ("power", "face"),
    [("-1d8 on attacks", 8), ("-1d8 on attacks", 1), ("reroll", 20), ("reroll", 1), ("reroll", 12)],
)
def test_a_reaction_to_both_an_attack_and_its_damage_leaves_a_sound_record(
    table, doubling, power, face
):
    table(f"settings critical-damage={doubling}")
    table(f"character set Wren --power 'quip={power}; -2 on damage'")
    table("attack Ogre Wren --dice 9 --damage 8")
    table(f"use Wren quip --for Ogre --roll last --dice {face}")
    assert "power" in listed(table)


@pytest.mark.parametrize("doubling", ["dice", "total"])
def test_a_sealed_defence_that_cancels_a_new_critical_leaves_a_sound_record(table, doubling):
    table(f"settings critical-damage={doubling}")
    table("character set Wight --power 'twist=reroll; resist all'")
    table("attack Tor Ogre --dice 15 --damage 6")
    table("use Wight twist --for Wight,Ogre --roll last --dice 20")
    assert "power" in listed(table)


def test_a_turn_that_is_put_off_refills_once(table):
    table.play(f"character set Tor --counter 'swings=2 per turn'\n{FIGHT}\nspend Tor swings")
    assert "Tor moves to after Ogre" in table.text("turn move Tor --after Ogre")
    table("turn next")
    assert table.sheet("Tor").counters["swings"] == 1
    table.play("turn next\nturn next\nturn next")
    assert table.sheet("Tor").counters["swings"] == 2
