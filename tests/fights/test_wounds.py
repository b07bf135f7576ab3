"""A roll wounds whom it names, once, and by what it came to. `brawl` verifies both views after."""

import pytest

from ledger import Refused
from tests.table import holds


def wound_of(item):
    (wound,) = (other for other in item["others"] if other["kind"] == "health")
    return wound


def test_the_void_that_a_correction_brings_cannot_be_voided_by_itself(brawl):
    roll = brawl("damage Tor 10")["id"]
    overruling = brawl(f"overrule {roll} 4 -w so")
    (void,) = (other["id"] for other in overruling["others"] if other["kind"] == "void")
    assert "only follows from" in brawl.refuses(f"void {void} -w meddling")
    brawl(f"overrule {roll} 5 -w so")
    assert brawl.hp("Tor") == 35


def test_voiding_the_first_of_two_overrulings_leaves_the_second(brawl):
    roll = brawl("damage Tor 10")["id"]
    first = brawl(f"overrule {roll} 4 -w so")["id"]
    brawl(f"overrule {roll} 5 -w so")
    brawl(f"void {first} -w slip --whole-command")
    assert brawl.hp("Tor") == 35


def test_a_hit_cannot_come_to_have_two_rolls_of_damage(brawl):
    damage = brawl("attack Mira Tor --dice 15 --damage 7")["others"][0]["id"]
    void = brawl(f"void {damage} -w slip")["id"]
    second = brawl("damage --total 5")["id"]
    assert "has its damage at" in brawl.refuses(f"void {void} -w back")
    assert brawl.hp("Tor") == 35
    brawl.play(f"void {second} -w slip\nvoid {void} -w back")
    assert brawl.hp("Tor") == 33


def test_two_blasts_that_share_a_save_keep_their_own_victims(brawl):
    save = brawl("save Mira dex --dc 14 --dice 2")["id"]
    brawl(f"damage Mira '10 fire' --half-for {save}")
    brawl(f"damage Mira,Wight '3 cold' --half-for {save}")
    assert (brawl.hp("Mira"), brawl.hp("Wight")) == (17, 42)
    brawl(f"overrule {save} success -w so")
    assert (brawl.hp("Mira"), brawl.hp("Wight")) == (24, 42)


@pytest.mark.parametrize(("parry", "taken"), [(3, 7), (8, 2), (10, 0), (15, 0)])
def test_a_penalty_that_one_type_cannot_bear_comes_off_the_next(brawl, parry, taken):
    brawl(f"damage Tor '1d6 slashing + 1d6 fire' --dice 4,6 --mod '-{parry} parry'")
    assert brawl.hp("Tor") == 40 - taken


@pytest.mark.parametrize(("maximum", "left"), [(10, 8), (8, 8), (5, 5), (50, 18)])
def test_a_lower_maximum_only_caps(brawl, maximum, left):
    brawl.play(f"damage Tor 32\ncharacter set Tor --hp {maximum}")
    assert holds(brawl("character show Tor"), hp=left, max_hp=maximum, conditions=[])


def test_the_gms_total_for_a_critical_is_not_doubled_again(brawl):
    damage = brawl("attack Mira Tor --dice 20 --damage 7")["others"][0]["id"]
    assert brawl.hp("Tor") == 26
    brawl(f"overrule {damage} 5 -w so")
    assert brawl.hp("Tor") == 35


def test_the_gms_total_is_taken_whole_by_one_who_resists_part_of_it(brawl):
    roll = brawl("damage Ogre '1d6 slashing + 1d6 fire' --dice 4,6")["id"]
    assert brawl.hp("Ogre") == 52
    assert "taken whole" in wound_of(brawl(f"overrule {roll} 5 -w so"))["text"]
    assert brawl.hp("Ogre") == 54


def test_a_hit_on_someone_who_never_fell_is_flagged_and_no_longer_doubled(brawl):
    fall = brawl("damage Mira 30")["id"]
    hit = brawl("attack Ogre Mira --dice 12,12 --damage 8 --insist")
    assert hit["critical"] == "success"
    void = brawl(f"void {fall} -w slip")["id"]
    assert brawl.hp("Mira") == 22 and brawl(f"explain {hit['id']}")["rests_on_voided"]
    brawl(f"void {void} -w back")
    assert holds(brawl("character show Mira"), hp=0, conditions=["unconscious", "prone"])


def test_a_fight_comes_back_with_its_initiative(brawl):
    initiative = brawl("initiative Mira Ogre --dice 15,5")["id"]
    brawl.play("condition add Mira poisoned --rounds 3\nturn next")
    before = brawl("turn show")
    void = brawl(f"void {initiative} -w slip")["id"]
    assert not brawl("turn show")["round"]
    brawl(f"void {void} -w back")
    assert brawl("turn show") == before
    assert brawl("character show Mira")["conditions"] == ["poisoned"]


def test_healing_says_what_it_gave(brawl):
    brawl("damage Mira 8")
    assert "Mira heals 8, by" in (told := brawl.text("heal Mira 100")) and "of 100 rolled" in told


@pytest.mark.parametrize(
    ("amount", "limit"),
    [("600d6 fire + 600d6 cold", "1,000 dice"), (" + ".join(["1 fire"] * 1000), "500 characters")],
    ids=["dice", "characters"],
)
@pytest.mark.parametrize(
    "line",
    [
        "damage Tor '{}'",
        "attack Mira Tor --dice 19 --damage '{}'",
        "character set Mira --attack 'flail +3 {}'",
        "character set Mira --roll 'storm={}'",
    ],
)
def test_the_limits_of_dice_hold_for_a_whole_amount(brawl, line, amount, limit):
    assert limit in brawl.refuses(line.format(amount))


def test_leading_zeros_change_no_amount(brawl):
    brawl("attack Mira Tor --dice 15 --damage 0000000007")
    brawl("damage Tor 0000000003")
    assert brawl.hp("Tor") == 30


def told(table):
    return table.text("export --recap -f md --view gm")


@pytest.mark.parametrize(
    "correction",
    [
        "overrule {hit} miss -w so",
        "void {hit} -w so",
        "amend {damage} --total 4",
        "amend {hit} --ac 30",
    ],
)
@pytest.mark.parametrize(
    ("by", "victim", "look"), [("Ogre", "Mira", "fell"), ("Mira", "Wight", "went down")]
)
def test_a_fall_that_was_corrected_away_is_struck_out(brawl, correction, by, victim, look):
    brawl.play(f"session start\nhealth {victim} 8")
    hit = brawl(f"attack {by} {victim} --dice 15 --damage 9")
    assert f"{victim} {look}" in told(brawl)
    brawl(correction.format(hit=hit["id"], damage=hit["others"][0]["id"]))
    assert f"{victim} {look}" not in told(brawl)
    brawl("undo")
    assert told(brawl).count(f"{victim} {look}") == 1


def test_a_look_that_only_a_secret_made_true_is_struck_out_when_that_is_revealed(brawl):
    hidden = brawl("damage Mira 20 --secret")["id"]
    look = next(it for it in brawl("damage Mira 15")["others"] if it["kind"] == "look")
    assert look["text"] == "Mira is bloodied"
    brawl(f"reveal {hidden}")
    assert brawl(f"explain {look['id']}")["voided"]
    assert brawl("character show Mira --view player")["health"] == "dying"


@pytest.mark.parametrize(
    "correction", ["void {fall} -w so", "overrule {fall} 3 -w so", "amend {first} --dice 20"]
)
def test_a_death_save_that_was_never_needed_brings_no_fatigue(brawl, correction):
    def levels():
        return brawl("character show Mira")["condition_levels"]

    fall, first = brawl("damage Mira 30")["id"], brawl("death-save Mira --dice 12")["id"]
    brawl("death-save Mira --dice 1")
    assert levels() == {"fatigue": 1, "strife": 1}
    brawl(correction.format(fall=fall, first=first))
    assert levels() == {}
    brawl("undo")
    assert levels() == {"fatigue": 1, "strife": 1}


def test_what_comes_with_a_fall_cannot_be_voided_by_itself(brawl):
    written = [brawl(line) for line in ("damage Mira 30", "death-save Mira -d 1", "heal Mira 4")]
    others = [other for item in written for other in item["others"] if other["kind"] != "health"]
    assert {other["kind"] for other in others} == {"look", "condition", "ending"}
    for other in others:
        assert "only follows from" in brawl.refuses(f"void {other['id']} -w so")


def test_damage_that_went_with_its_hit_can_come_back_once_the_hit_has(brawl):
    hit = brawl("attack Ogre Mira --dice 15 --damage 6")["id"]
    overruling = brawl(f"overrule {hit} miss -w so")
    assert "as miss" in overruling["text"]
    void = overruling["others"][0]["id"]
    assert "no longer a hit" in brawl.refuses(f"void {void} -w back")
    assert (
        f"`void {void}` to bring back" in brawl(f"void {overruling['id']} -w slip")["warnings"][0]
    )
    brawl(f"void {void} -w back")
    assert (brawl.hp("Mira"), brawl("owed")) == (24, [])


@pytest.mark.parametrize("how", ["--damage 7", "--call\nanswer last --damage 7"])
def test_a_drawn_hit_is_never_thrown_away_for_its_damage(brawl, how):
    for _ in range(12):
        attack = brawl.play(f"attack Tor Ogre --mod +30 {how}")
        owed = attack["id"] in [debt["entry"] for debt in brawl("owed")]
        assert owed == (attack["outcome"] == "success") == ("alike" in str(attack["warnings"]))
    brawl("damage '5 slashing + 4 fire'")
    assert brawl.hp("Ogre") in (52, 45)


def test_damage_beside_a_hit_that_is_owed_draws_a_warning(brawl):
    hit = brawl("attack Mira Tor --dice 15")["id"]
    assert f"#{hit} still owes Tor" in brawl("damage Tor 5")["warnings"][0]
    assert "hit someone else" in brawl.refuses(f"damage Ogre 5 --from {hit}")
    brawl.play(f"undo\ndamage Tor 5 --from {hit}")
    assert (brawl.hp("Tor"), brawl("owed")) == (35, [])


def test_a_disputed_wound_leads_to_its_roll(brawl):
    damage, wound = (it["id"] for it in brawl("attack Wight Mira -d 15 --damage 6")["others"][-2:])
    brawl(f"dispute open {wound} --by Mira -w 'too much'")
    assert f"`amend {damage}`" in brawl.refuses("dispute settle last --corrected -w so")
    assert f"That roll is #{damage}" in brawl.refuses(f"overrule {wound} 4 -w so")
    brawl.play(f"overrule {damage} 4 -w so\nundo")
    assert "has changed" in brawl.refuses("dispute settle last --corrected -w so")
    brawl.play(f"overrule {damage} 4 -w so\ndispute settle last --corrected -w so")
    assert brawl("dispute list")[0]["status"] == "corrected"


@pytest.mark.parametrize(
    ("waking", "correction", "left"),
    [
        ("heal Mira 0", "overrule {n} 15 -w so", 11),
        ("heal Mira 15\nundo", "void {n} -w back", 11),
        ("death-save Mira --dice 2", "amend {n} --dice 20", 0),
    ],
)
def test_a_hit_on_someone_who_had_come_round_is_no_longer_doubled(brawl, waking, correction, left):
    n = brawl.play(f"damage Mira 30\n{waking}")["id"]
    hit = brawl("attack Ogre Mira --dice 12,12 --damage 4")["id"]
    before = brawl("character show Mira")
    assert "critical only through" in brawl(correction.format(n=n))["warnings"][0]
    assert holds(brawl(f"explain {hit}"), rests_on_voided=True, damage=4)
    assert brawl.hp("Mira") == left
    brawl("undo")
    assert holds(brawl(f"explain {hit}"), rests_on_voided=False, damage=8)
    after = brawl("character show Mira")
    for sheet in (before, after):  # Each fall leaves her prone by an entry of its own.
        del sheet["effects"][-1]["id"]
    assert after == before


def test_undo_brings_back_a_criticals_own_dice(brawl):
    fall = brawl.play("settings critical-damage=dice\ndamage Mira 30")["id"]
    brawl("attack Ogre Mira --dice 12,12 --damage 8")
    before = brawl("character show Mira")
    brawl(f"void {fall} -w slip")
    assert [debt["kind"] for debt in brawl("owed")] == ["damage"]
    brawl("undo")
    assert (brawl("character show Mira"), brawl("owed")) == (before, [])


def test_undo_takes_back_the_last_command_though_part_of_it_came_to_nothing(brawl):
    hit = brawl("attack Wight Mira --dice 15 --damage 8")["id"]
    first = brawl(f"overrule {hit} miss -w so")["id"]
    brawl.play(f"overrule {hit} miss -w so\ndamage Mira 5\nvoid {first} -w x --whole-command\nundo")
    assert brawl.hp("Mira") == 25 and not brawl(f"explain {first}")["voided"]


def test_a_wound_that_a_voided_resistance_halved_is_flagged(brawl):
    change = brawl("character set Mira --resist fire")["id"]
    wound = wound_of(brawl("damage Mira '10 fire'"))
    assert not wound["rests_on_voided"]
    brawl(f"void {change} -w slip")
    assert brawl(f"explain {wound['id']}")["rests_on_voided"] and brawl.hp("Mira") == 25


def test_a_level_that_was_built_on_a_voided_one_draws_a_warning(brawl):
    first = brawl.play("damage Mira 30\ndeath-save Mira --dice 1")["id"]
    brawl("death-save Mira --dice 1")
    assert "stays at 2" in brawl(f"void {first} -w slip")["warnings"][0]


def test_a_fight_comes_back_past_another_that_was_voided(brawl):
    first = brawl("initiative Mira Ogre --dice 15,5")["id"]
    brawl.play("condition add Mira poisoned --rounds 3\nturn next")
    before, void = brawl("turn show"), brawl(f"void {first} -w slip")["id"]
    brawl.play(f"initiative Mira Ogre --dice 5,15\nvoid last -w slip\nvoid {void} -w back")
    assert brawl("turn show") == before


def test_voiding_a_disputed_wound_voids_the_one_that_replaced_it(brawl):
    roll = brawl("damage Mira 10")
    brawl(f"dispute open {wound_of(roll)['id']} --by Mira -w 'not there'")
    brawl.play(f"overrule {roll['id']} 6 -w so\ndispute settle last --void -w so")
    assert (brawl.hp("Mira"), brawl("dispute list")[0]["status"]) == (30, "voided")


def test_a_number_too_long_to_print_is_refused(brawl):
    with pytest.raises(Refused, match="100 digits"):
        brawl.campaign.damage("Mira", 10**5000)


def test_an_amendment_comes_back_under_a_later_overruling(brawl):
    roll = brawl.play("damage Tor d10 --dice 4\namend --mod +2")
    brawl.play(f"overrule last 9 -w so\nvoid {roll['corrections'][0]['id']} -w slip\nundo")
    assert [it["kind"] for it in brawl("explain last")["corrections"]] == [
        "amendment",
        "overruling",
    ]


def test_an_amendment_of_a_voided_roll_takes_those_built_on_it(brawl):
    roll = brawl.play("damage Tor d10 --dice 4\namend --dice 5\namend --mod +2")
    void = brawl("void last -w slip")["id"]
    brawl.play(f"void {roll['corrections'][0]['id']} -w slip\nvoid {void} -w back")
    assert brawl.hp("Tor") == 36
