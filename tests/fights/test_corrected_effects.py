"""What becomes of effects, concentration and powers when what they rest on is corrected."""

import pytest

from tests.fights.conftest import FIGHTERS
from tests.fights.random_effects import rolls_in

POWERS = """
character set Mira,Wight --counter 'ki=3 per short-rest' --power 'dodge=halve damage'
character set Mira --power 'hold=wis save 15 for none; restrained; concentration'
character set Mira --power 'luck=reroll; spends ki' --power 'smite=+5 on damage'
character set Mira --power 'blast=dex save 15 for half; 4d6 cold damage'
"""
MARK = "circumstance add mark --for Mira --effect '+3 on damage' --once"
AID = "circumstance add aid --for Tor --effect '+5 on max hp' --concentration Mira"


@pytest.fixture
def table(table_after):
    table = table_after(FIGHTERS.rstrip() + POWERS)
    table.id = lambda line: table(line)["id"]
    table.bears = lambda name: [each.label for each in table.campaign.character(name).effects]
    yield table
    assert table("verify")["ok"] and table("verify --view player")["ok"]


def test_a_hit_uses_up_its_extra_damage_though_an_earlier_one_was_undone(table):
    table.play(f"{MARK}\nattack Mira Ogre --dice 2\namend --mod +20\nundo")
    assert table.bears("Mira") == ["mark"]
    table("amend --mod +20")
    assert table.bears("Mira") == []


def test_nothing_is_kept_up_for_a_save_that_is_voided_while_it_waits(table):
    table.play("use Mira hold --for Tor --call\nvoid last -w slip")
    assert table.bears("Mira") == []


def test_concentration_goes_and_comes_back_with_its_caster(table):
    table(AID)
    void = table.id("void 2 -w 'never here'")
    assert table.bears("Tor") == []
    table(f"void {void} -w back")
    assert table.bears("Tor") == ["aid"]


def test_concentration_that_could_never_have_begun_does_not_come_back(table):
    stun = table.id("condition add Mira stunned")
    void = table.id(f"void {stun} -w slip")
    table.play(f"{AID}\nvoid {void} -w back\ncondition end Mira stunned\ndamage Mira 1\nundo")
    assert table.bears("Tor") == []


def test_an_undo_leaves_concentration_lost_when_it_was(table):
    table(AID)
    fall = table.id("damage Mira 30")
    table.play(f"damage Tor 3\nvoid {fall} -w slip\nundo")
    assert table("character show Tor")["hp"] == 37


@pytest.mark.parametrize(
    ("lasts", "meanwhile"),
    [
        ("--rounds 1", "turn next\nturn next"),
        ("--until 'end of Tor'", "turn end"),
        ("--until short-rest", "rest short"),
    ],
)
def test_an_effect_that_is_brought_back_after_its_time_is_over(table, lasts, meanwhile):
    table("initiative Mira Tor --total 9,8")
    ward = table.id(f"circumstance add ward --for Tor --effect '+2 on ac' {lasts}")
    void = table.id(f"void {ward} -w slip")
    table.play(f"{meanwhile}\nvoid {void} -w back")
    assert table.bears("Tor") == []


def test_a_rest_that_is_brought_back_ends_what_came_back_without_it(table):
    ward = table.id("circumstance add ward --for Tor --effect '+2 on ac' --until short-rest")
    voids = [table.id(f"void {ward} -w slip"), table.id(f"void {table.id('rest short')} -w slip")]
    table.play("\n".join(f"void {void} -w back" for void in voids))
    assert table.bears("Tor") == []


def test_to_void_an_ending_is_to_say_that_the_effect_lasts(table):
    table("circumstance add ward --for Tor --effect '+2 on ac' --until short-rest")
    ending = table("rest short")["others"][0]["id"]
    table(f"void {ending} -w 'it lasts'")
    assert table.bears("Tor") == ["ward"]


def test_extra_damage_for_one_hit_is_used_up_only_while_that_is_a_hit(table):
    table.play(f"{MARK}\nattack Mira Ogre --dice 15")
    for line, left in (
        ("overrule last miss -w so", ["mark"]), ("undo", []), ("amend --mod -20", ["mark"]),
        ("amend --mod +20", []),
    ):  # fmt: skip
        table(line)
        assert table.bears("Mira") == left, line


def test_voiding_an_amendment_gives_back_nothing_that_the_hit_used_up(table):
    table.play(f"{MARK}\nattack Mira Ogre --dice 2\namend --mod +9")
    amendment = table("amend --mod +1")["corrections"][-1]["id"]
    table.play(f"damage --dice 4\nvoid {amendment} -w slip")
    assert table.bears("Mira") == []


def test_a_void_that_changes_both_a_critical_and_the_extra_damage_verifies(table):
    table("attack Mira Ogre --dice 15")
    luck = table.id("use Mira luck --roll last --dice 20")
    table.play(f"use Mira smite --roll last\ndamage --dice 4\nvoid {luck} -w slip")
    assert [debt["kind"] for debt in table("owed")] == ["damage"]


def test_part_of_a_power_cannot_come_back_without_its_use(table):
    use = table("use Mira blast --for Tor --dice 3 --damage 9")
    void = table.id(f"void {use['others'][1]['id']} -w slip")
    table(f"void {use['id']} -w slip")
    assert "the power that it is part of" in table.refuses(f"void {void} -w back")


def test_a_failed_save_that_is_brought_back_counts_beside_a_second(table):
    table.play(f"{AID}\ndamage Mira 3\nconcentrate Mira --dice 2")
    void = table.id("void last -w slip")
    table.play(f"concentrate Mira --dice 19\nvoid {void} -w back")
    assert table.bears("Tor") == []


def test_a_victim_whom_the_roll_does_not_name_can_still_react(table):
    table.play("damage Tor,Wight 10\nuse Wight dodge --roll last")
    assert table("character show Wight")["hp"] == 40


def test_a_reaction_is_not_used_twice_by_naming_oneself(table):
    table.play("damage Mira 10\nuse Mira dodge --roll last")
    assert "already used" in table.refuses("use Mira dodge --roll last --for Mira")


@pytest.mark.parametrize(("faces", "held"), [("2,15", ["leech"]), ("2,2", [])])
def test_concentration_waits_for_the_last_of_its_attacks(table, faces, held):
    table("character set Mira --power 'leech=2 attacks with sword; -1 on ac; concentration'")
    used = table(f"use Mira leech --for Ogre --dice {faces}")
    assert table.bears("Mira") == held
    assert "void" not in [item["kind"] for item in used["others"]]


def test_a_victims_reaction_lends_nothing_to_the_attackers_damage(table):
    table("character set Mira --power 'absorb=resist all; +2 on damage; 1 round'")
    used = table.play("attack Ogre Mira --dice 15 --damage 9\nuse Mira absorb --roll last")
    assert [item["kind"] for item in used["others"]].count("circumstance") == 2


def test_an_effect_that_was_ended_by_mistake_has_still_run_out_since(table):
    table("circumstance add ward --for Tor --effect '+2 on ac' --until short-rest")
    ending = table.id("circumstance end ward")
    table.play(f"rest short\nvoid {ending} -w slip")
    assert table.bears("Tor") == []


def test_concentration_does_not_come_back_for_effects_that_have_run_out(table):
    table(f"{AID} --rounds 2")
    fall = table.id("damage Mira 30")
    table.play(f"rest short Tor\nvoid {fall} -w slip")
    assert table.bears("Mira") == []


def test_a_daze_that_is_long_over_breaks_no_later_concentration(table):
    daze = table.id("circumstance add daze --for Mira --effect 'cannot act' --concentration Tor")
    void = table.id(f"void {daze} -w slip")
    table.play(f"damage Tor 40\n{AID.replace('Tor', 'Ogre')}\nvoid {void} -w back")
    assert table.bears("Ogre") == ["aid"]


def test_a_miss_that_becomes_a_hit_uses_up_what_is_voided_meanwhile(table):
    mark = table.id(MARK)
    attack = table.id("attack Mira Ogre --dice 2")
    void = table.id(f"void {mark} -w slip")
    table.play(f"amend {attack} --mod +9\nvoid {void} -w back")
    assert table.bears("Mira") == []


@pytest.mark.parametrize("ending", ["Tor all", "party unconscious", "party all --levels 1"])
def test_an_undo_brings_back_every_fall_that_was_ended_by_hand(table, ending):
    table.play("condition add Tor poisoned\ncondition add Tor fatigue --level 2\ndamage party 40")
    table.play(f"condition end {ending}\nundo")
    assert "unconscious" in table.bears("Mira") and "unconscious" in table.bears("Tor")


@pytest.mark.parametrize("slip", ["void {fall} -w slip", "damage Mira 1", "heal Mira 1"])
def test_an_undo_does_not_knock_out_whoever_the_gm_has_kept_awake(table, slip):
    fall = table.id("damage Mira 30")
    table.play(f"condition end Mira all\n{slip.format(fall=fall)}\nundo")
    assert table.bears("Mira") == []


def test_whoever_has_been_healed_stays_awake_when_the_gms_waking_is_voided(table):
    table("damage Mira 30")
    waking = table.id("condition end Mira unconscious")
    table.play(f"heal Mira 1\nvoid {waking} -w slip")
    assert "unconscious" not in table.bears("Mira")


@pytest.mark.parametrize("aid_first", [True, False])
def test_a_save_that_is_failed_after_its_spell_is_over_breaks_no_concentration(table, aid_first):
    table("character set Wight --power 'daze=wis save 15 for none; stunned; concentration'")
    table(AID if aid_first else "note Rain")
    (save,) = rolls_in(table("use Wight daze --for Mira,Ogre --dice 20,2"))
    table("health Wight 0")
    table("note Rain" if aid_first else AID)
    table.play(f"amend {save} --as Mira --dice 2\ndamage Mira 1\nundo")
    assert table.bears("Tor") == ["aid"]
    table.play("damage Mira 30\nundo")
    assert table.bears("Tor") == ["aid"]


def test_undo_takes_back_a_void_that_changed_nothing_and_not_the_deed_before_it(table):
    hit = table.id("attack Mira Ogre --dice 15 --damage 5")
    wound = table.campaign.updates().upto
    undo = table.play(f"overrule {hit} miss -w so\nundo")["id"]
    spared = table.id(f"void {wound} -w slip")
    table.play(f"void {undo} -w slip\ncondition add Tor prone\nvoid {spared} -w slip\nundo")
    assert table.bears("Tor") == ["prone"]


def test_undo_takes_back_the_second_void_of_a_roll_that_was_changed_twice(table):
    table("character set Mira --power 'jab=attack with sword'")
    use = table("use Mira jab --for Ogre --dice 2")
    (attack,) = rolls_in(use)
    table.play(f"use Mira luck --roll {attack} --dice 3\namend {attack} --mod +1")
    undo = table.play(f"void {use['id']} -w slip\nundo")["id"]
    table.play(f"void {attack} -w slip\nvoid {undo} -w slip\nundo")
    assert not table(f"explain {use['id']}")["voided"]


def test_whoever_was_kept_awake_is_knocked_out_by_their_next_fall(table):
    table.play("damage Mira 30\ncondition end Mira all\nheal Mira 1\ndamage Mira 1")
    assert "unconscious" in table.bears("Mira")


@pytest.mark.parametrize(("first", "meanwhile"), [(18, ""), (3, "amend {save} --mod +15\n")])
@pytest.mark.parametrize(
    ("lasts", "pause"),
    [
        ("until short-rest", "rest short"),
        ("until long-rest; concentration", "rest long"),
        ("until session-end", "session end"),
        ("1 round", "turn end"),
    ],
)
def test_an_effect_that_came_too_late_comes_when_its_time_is_given_back(
    table, first, meanwhile, lasts, pause
):
    table(f"character set Mira --power 'hex=wis save 15 for none; -5 on max hp; {lasts}'")
    table.play("session start\ninitiative Mira Tor --total 9,8")
    save = rolls_in(table(f"use Mira hex --for Tor --dice {first}"))[0]
    paused = table.play(meanwhile.format(save=save) + pause)["id"]
    table(f"overrule {save} failure -w so")
    void = f"void {paused} -w slip --whole-command"
    for line, borne in ((void, ["hex"]), ("undo", []), (void, ["hex"])):
        last = table.id(line)
        assert table.bears("Tor") == borne, line
        assert table("character show Tor")["hp"] == 40 - 5 * len(borne), line
    table(f"void {last} -w back")
    assert table.bears("Tor") == table.bears("Mira") == []


def test_an_effect_that_came_too_late_waits_for_every_rest_to_be_voided(table):
    table("character set Mira --power 'hex=wis save 15 for none; -2 on ac; until short-rest'")
    save = rolls_in(table("use Mira hex --for Tor --call"))[0]
    first = table.id("rest short")
    second = table.play(f"answer {save} --dice 3\nrest short")["id"]
    table(f"void {first} -w slip")
    assert table.bears("Tor") == []
    table(f"void {second} -w slip")
    assert table.bears("Tor") == ["hex"]


def test_concentration_that_came_back_without_a_rest_goes_when_that_is_undone(table):
    table(f"{AID} --until short-rest")
    fall = table.id("damage Mira 30")
    rest = table.play("heal Mira 5\nrest short")["id"]
    table.play(f"void {fall} -w slip\nvoid {rest} -w slip")
    assert table.bears("Tor") == ["aid"]
    table("undo")
    assert table.bears("Tor") == table.bears("Mira") == []


def drained(table):
    """The roll of damage that has taken 5 from Tor's maximum."""
    table("character set Wight --power 'sap=attack with claw; drains necrotic; until long-rest'")
    return rolls_in(table("use Wight sap --for Tor --dice 18 --damage 5"))[1]


def test_a_drain_that_was_corrected_after_a_rest_is_right_without_the_rest(table):
    damage, rest = drained(table), table.id("rest long")
    for line, most in ((f"amend {damage} --total 7", 40), (f"void {rest} -w x", 33), ("undo", 40)):
        table(line)
        assert table("character show Tor")["max_hp"] == most, line


def test_a_correction_that_was_once_undone_drains_nothing_after_a_rest(table):
    amend = f"amend {drained(table)} --total 7"
    table.play(f"{amend}\nundo\nrest long\n{amend}")
    assert table("character show Tor")["max_hp"] == 40


@pytest.mark.parametrize("correction", ["amend {hit} --mod +1", "void {hit} -w slip\nundo"])
def test_a_hit_that_is_still_a_hit_does_not_trip_whoever_has_got_up_since(table, correction):
    table("character set Mira --power 'trip=attack with sword; prone'")
    table("condition add Ogre prone")
    hit = rolls_in(table("use Mira trip --for Ogre --dice 15,15 --damage 5"))[0]
    table.play(f"condition end Ogre prone\n{correction.format(hit=hit)}")
    assert table.bears("Ogre") == []
