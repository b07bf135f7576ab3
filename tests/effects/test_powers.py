"""A power is one command, and a reaction judges an earlier roll again."""

import pytest

from tests.table import holds


def state(table):
    return table.campaign.characters(), table.campaign.owed(), table.campaign.circumstances()


def listed(table):
    audit = table("verify --view player")
    assert audit["ok"]
    return [act["kind"] for act in audit["interventions"]]


def test_one_undo_takes_back_all_that_a_power_did(table):
    table.play("use Wren bless --for Wren\ndamage Tor 45\ndamage Wren 1")
    hit = table.id("attack Ogre Wren --dice 8 --damage 7")
    for line in (
        "use Tor rage", "use Wren cure --for Tor,Wren", "use Wren fireball --for party,Ogre,Wight",
        "use Wren hold --for Tor,Ogre --dice 2,19", "use Wren fireball --for Tor,Ogre --call",
        f"use Wren shield --roll {hit}", "attack Mira Ogre --with sneak --dice 15 --damage 12",
    ):  # fmt: skip
        before = state(table)
        table(line)
        assert state(table) != before, line
        table("undo")
        assert state(table) == before, line


def test_a_power_that_cannot_be_paid_for_or_fails_for_one_target_writes_nothing(table):
    table.play("spend Tor rages 2\nspend Mira ki 3")
    for line, why in {
        "use Tor rage": "rages", "attack Mira Ogre --with sneak": "ki",
        "use Wren fireball --for Ogre,Nobody": "Nobody", "use Wren firebal1": "fireball",
        "use Wren fireball --for Ogre,Tor --dice Ogre=5 --dice Tor=21": "21",
        "use Wren bless --spend 'slot 9'": "slot 9", "use Tor fireball": "fireball",
        "use Wren shield --roll 999": "999",
    }.items():  # fmt: skip
        assert why in table.refuses(line), line


def test_effects_go_to_those_named_or_else_to_the_user(table):
    table.play("use Tor rage\nuse Wren shield --for Mira")
    assert [table.bears(name) for name in ("Tor", "Mira", "Wren")] == [["rage"], ["shield"], []]


def test_always_holds_for_as_long_as_the_power_is_on_the_sheet(table):
    table.play("character set Tor --power 'ring=+1 on ac; +1 on saves; always'\nrest long")
    assert (table.sheet("Tor").ac, table("save Tor wis -c 9 --dice 9")["total"]) == (15, 10)
    table("character set Tor --remove ring")
    assert (table.sheet("Tor").ac, table("save Tor wis -c 9 --dice 9")["total"]) == (14, 9)


def test_a_power_spends_its_price_or_what_is_offered_instead(table):
    table.play("character set Mira --power 'step=+1 on ac; spends ki 2'\nuse Mira step")
    table.play("damage Tor 20\nuse Wren cure --for Tor --spend 'slot 3' --dice 4,5")
    assert table.sheet("Mira").counters == {"ki": 1}
    assert table.sheet("Wren").counters == {"slot 1": 2, "slot 3": 0}
    assert table.hp("Tor") == 30 + 4 + 5 + 3


def test_a_counter_that_is_not_there_yet_only_warns_until_it_is_spent(table):
    assert table("character set Tor --power 'quaff=2d4 healing; spends potions'")["warnings"]
    assert "potions" in table.refuses("use Tor quaff")
    table.play("gain Tor potions 2\nuse Tor quaff")
    assert table.sheet("Tor").counters["potions"] == 1


def test_who_makes_the_save_is_spared_effects_and_conditions_too(table):
    save = table("use Wren hold --for Tor,Ogre --dice Tor=15 --dice Ogre=14 --damage 7")["others"]
    assert (table.hp("Tor"), table.bears("Tor")) == (50, [])
    assert holds(table("character show Ogre"), hp=83, ac=10, conditions=["restrained"])
    assert [item["kind"] for item in save].count("save") == 1


def test_a_called_save_waits_and_its_consequences_follow_each_answer(table):
    table("use Wren fireball --for Tor,Mira --call --damage 21")
    assert (table.hp("Tor"), table.hp("Mira")) == (50, 30)
    assert table.owed() == [("answer", "Tor"), ("answer", "Mira")]
    save = table("owed")[0]["entry"]
    table.play(f"answer {save} --as Tor --dice 15\nanswer {save} --as Mira --dice 14")
    assert (table.hp("Tor"), table.hp("Mira"), table.owed()) == (40, 9, [])


def test_a_power_with_an_attack_is_for_that_attack_alone_and_is_paid_on_a_miss(table):
    table("attack Mira Ogre --with sneak --dice 2")
    table.play("attack Mira Ogre --dice 15\ndamage --dice 4")
    assert (table.hp("Ogre"), table.sheet("Mira").counters) == (83, {"ki": 2})
    hit = table.id("attack Mira Ogre --with sneak --dice 20")
    table("damage --dice 4,1,2,3")
    assert (table.hp("Ogre"), table.bears("Mira")) == (83 - 2 * 13, [])
    table(f"overrule {hit} miss -w cover")
    assert table.hp("Ogre") == 83


HIT = "attack Ogre Mira --dice 12 --damage 9"
BURNT = "use Wren fireball --for Mira --damage 20 --dice"
# What happens, Mira's answer, and her hit points after each.
REACTIONS = [
    (HIT, "dodge", 21, 26),
    (HIT, "luck --dice 3", 21, 30),
    (HIT, "portent --for Ogre --dice 3", 21, 30),
    (f"{BURNT} 3", "dodge", 10, 20),
    (f"{BURNT} 3", "grit", 10, 20),
    (f"{BURNT} 3", "luck --dice 15", 10, 20),
    (f"{BURNT} 15", "luck --dice 3", 20, 10),
    (f"{BURNT} 3", "fortune --dice 15", 10, 20),
    (f"{BURNT} 15", "fortune --dice 3", 20, 20),
    (f"{BURNT} 15", "portent --dice 14", 20, 10),
]


@pytest.mark.parametrize(("scene", "answer", "before", "after"), REACTIONS)
def test_a_reaction_has_its_consequences_and_is_no_fudge(table, scene, answer, before, after):
    table(scene)
    assert table.hp("Mira") == before
    table(f"use Mira {answer} --roll last")
    assert (table.hp("Mira"), listed(table)) == (after, ["power"])
    table("undo")
    assert table.hp("Mira") == before


def test_a_reaction_needs_a_roll(table):
    for power in ("dodge", "luck", "fortune", "portent --dice 3", "grit"):
        assert "--roll" in table.refuses(f"use Mira {power}")


def test_a_shield_takes_back_the_wound_and_all_that_followed_from_it(table):
    table("use Wren bless --for Tor")
    hit = table.id("attack Ogre Wren --dice 11 --damage 30")
    assert (table.hp("Wren"), table.bears("Tor")) == (0, [])
    table(f"use Wren shield --roll {hit}")
    assert (table.hp("Wren"), table.bears("Tor"), table.owed()) == (30, ["bless"], [])
    assert holds(table(f"explain {hit}"), target=17, outcome="failure")


def test_a_shield_does_not_stop_a_critical_or_reach_other_earlier_hits(table):
    table.play("attack Ogre Wren --dice 8 --damage 6\nattack Ogre Wren --dice 20 --damage 6")
    hurt = table.hp("Wren")
    table("use Wren shield --roll last")
    assert table.hp("Wren") == hurt < 24


def test_a_miss_that_is_rerolled_into_a_hit_owes_its_damage(table):
    table.play("attack Mira Ogre --dice 2\nuse Mira luck --roll last --dice 15")
    assert table.owed() == [("damage", "Mira")]


def test_a_save_that_is_made_to_succeed_lifts_what_its_failure_brought(table):
    table.play("use Wren hold --for Mira --dice 2 --damage 7\nuse Mira grit --roll last")
    assert (table.hp("Mira"), table.bears("Mira")) == (30, [])


def test_a_rerolled_concentration_save_keeps_the_effect(table):
    table.play("condition add Ogre prone --concentration Mira\ndamage Mira 3")
    table.play("concentrate Mira --dice 2\nuse Mira luck --roll last --dice 15")
    assert table.bears("Ogre") == ["prone"]


def test_a_power_is_listed_apart_from_the_gms_own_corrections(table):
    table.play("save Mira dex --dc 15 --dice 3\nuse Mira grit --roll last")
    table.play("save Mira dex --dc 15 --dice 3\namend --mod +20")
    assert listed(table) == ["power", "amended"]


def test_a_power_that_came_after_the_roll_does_not_pass_for_one(table):
    table.play("save Tor dex --dc 15 --dice 3\ncharacter set Tor --power 'grit=succeed'")
    assert table("use Tor grit --roll last")["warnings"]
    (kind,) = listed(table)
    assert kind != "power"


def test_a_wound_that_comes_back_after_a_rest_counts_before_it(table):
    made = table("use Wren fireball --for Tor --call --damage 20")["others"]
    save, damage = (item["id"] for item in made if item["kind"] in ("save", "damage"))
    table(f"void {table.id(f'void {save} -w slip')} -w back")
    void = table.id(f"void {damage} -w slip")
    table.play(f"answer {save} --dice 2\nrest long\nvoid {void} -w back")
    assert [step.hp for step in table.campaign.health("Tor")] == [50, 30, 50]
    assert table.hp("Tor") == 50
