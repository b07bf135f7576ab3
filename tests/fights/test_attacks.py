import pytest

from tests.audit.forgery import Forgery
from tests.table import holds


def test_one_line_gives_the_hit_the_damage_and_how_the_target_looks(brawl):
    text = brawl.text("attack Mira ogre -d 20 --damage 15")
    assert "sword at Ogre · d20 20 + 6 sword = 26 against AC 11 · critical hit" in text
    assert "Ogre takes 30 damage" in text and "Ogre: 29 of 59 hit points, bloodied" in text


@pytest.mark.parametrize(
    ("flags", "outcome"),
    [
        ("-d 5", "success"),
        ("-d 4", "failure"),
        ("-d 1 -m +20", "failure"),
        ("-d 20 --ac 40", "success"),
    ],
)
def test_a_tie_hits_and_naturals_decide(brawl, flags, outcome):
    assert brawl(f"attack Mira Ogre {flags}")["outcome"] == outcome


@pytest.mark.parametrize(
    ("who", "condition", "flag", "natural"),
    [
        ("Mira", "poisoned", "", 2), ("Mira", "prone", "", 2), ("Mira", "invisible", "", 18),
        ("Ogre", "prone", "", 18), ("Ogre", "prone", "--ranged", 2), ("Ogre", "invisible", "", 2),
        ("Ogre", "stunned", "--ranged", 18),
    ],
)  # fmt: skip
def test_conditions_give_either_side_an_edge(brawl, who, condition, flag, natural):
    brawl(f"condition add {who} {condition}")
    assert brawl(f"attack Mira Ogre -d 2,18 {flag}")["natural"] == natural


def test_the_helpless_take_criticals_the_slowed_lose_armour_and_stone_resists(brawl):
    brawl.play(
        "condition add Ogre paralyzed\ncondition add Ogre slowed\ncondition add Ogre petrified"
    )
    assert holds(
        brawl("attack Mira Ogre -d 3,2 --damage 7"), target=9, critical="success", damage=7
    )
    assert brawl("attack Mira Ogre --ranged -d 3,2 --damage 7")["damage"] == 3


def test_drawn_and_joint_dice_roll_the_damage_too(brawl):
    for _ in range(4):
        for made in (
            brawl("attack Tor Ogre"),
            brawl.play("attack Tor Ogre --call\nanswer last --word sevenherons"),
        ):
            assert (made["damage"] is None) == (made["outcome"] == "failure")
            assert all(
                it["origin"] == made["origin"] for it in made["others"] if it["kind"] == "damage"
            )
            brawl("health Ogre 59")


def test_a_critical_can_roll_the_dice_twice_instead(brawl):
    brawl.play("settings critical-damage=dice\nattack Mira Ogre -d 20")
    assert brawl("damage -d 2,5")["damage"] == 10


def test_each_type_is_adjusted_by_itself_and_one_total_will_not_do(brawl):
    brawl("attack Tor Ogre -d 15")
    assert "not take slashing and fire alike" in brawl.refuses("damage --total 12")
    assert brawl("damage -d 4,5")["damage"] == 9
    assert brawl("attack Tor Ogre -d 15 --damage '7 slashing + 5 fire'")["damage"] == 9


def test_damage_rests_on_its_attack(brawl):
    hit = brawl("attack Mira Ogre -d 5 --damage 7")["id"]
    steps = [
        ("amend --mod -1", 59), ("undo", 52), ("amend -d 20", 45), ("overrule last miss -w so", 59),
        ("undo", 45), (f"void {hit} -w no", 59), ("undo", 45),
    ]  # fmt: skip
    for line, hp in steps:
        brawl(line)
        assert brawl.hp("Ogre") == hp, line
    brawl("attack Mira Ogre -d 4")
    assert "owed" in brawl("amend --ac 10")["warnings"][0]
    assert brawl("damage --total 5")["damage"] == 5 and "already" in brawl.refuses("damage")


def test_a_blast_is_rolled_once_and_follows_its_save_and_its_corrections(brawl):
    save = brawl("save Tor,Ogre dex --dc 12 -d 15,3")["id"]
    blast = brawl(f"damage Tor Ogre Wight fireball --total 27 --half-for {save}")
    assert [brawl.hp(it) for it in ("Tor", "Ogre", "Wight")] == [27, 46, 18]
    assert "Wight" not in brawl.text("log --view player")
    brawl(f"overrule {save} success --as Ogre -w cover")
    brawl(f"void {blast['others'][0]['id']} -w 'Tor was outside'")
    brawl(f"overrule {blast['id']} 20 -w weaker")
    assert [brawl.hp(it) for it in ("Tor", "Ogre", "Wight")] == [40, 54, 25]


def test_the_players_see_their_own_numbers_and_none_of_a_secret_npcs(brawl):
    stab = brawl("attack Mira Wight -d 12 --damage 30")["id"]
    claw = brawl("attack Wight Mira -d 15 --damage 7")["id"]
    assert holds(brawl(f"explain {stab} --view player"), public_total=18, target=None, damage=None)
    assert holds(brawl(f"explain {claw} --view player"), public_total=15, total=None, damage=7)
    assert holds(brawl("character show Wight --view player"), hp=None, ac=None, health="bloodied")
    assert "1d6+2" not in brawl.text("export -f jsonl")
    brawl.play(f"reveal {stab}\nreveal {claw}")
    assert brawl("character show Wight --view player")["hp"] is None
    brawl("reveal 5")
    assert brawl("character show Wight --view player")["hp"] == 15


def test_odds_give_the_chance_to_hit(brawl):
    assert brawl("odds Mira --target Ogre")["success"] == "4/5"
    assert brawl("odds Mira sword --target Ogre --mod -30")["success"] == "1/20"


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("attack Mira Dragon", "no character"), ("attack Mira Ogre axe", "no attack"),
        ("damage Tor '2d6 frost'", "no damage type"), ("damage Tor -3", "less than nothing"),
        ("damage Tor d6 --total -1", "less than nothing"), ("death-save Tor", "only the dying"),
        ("attack Wight Mira", "Wight is dead"), ("heal Wight 3", "is dead"), ("damage", "No hit"),
        ("health Tor 41", "from 0 to 40"), ("turn next", "No fight"), ("damage Tor", "How much"),
    ],
)  # fmt: skip
def test_bad_input_is_refused_in_plain_words(brawl, line, why):
    brawl("health Wight dead")
    assert why in brawl.refuses(line)


@pytest.mark.parametrize(
    ("kind", "change", "found"),
    [
        ("health", lambda it: it.update(amount=1), "does not follow from"),
        ("health", lambda it: it.pop("cause"), "no roll behind it"),
        ("call", lambda it: it["attempts"][0]["terms"][1].update(value=5), "armour class"),
    ],
)
def test_a_forged_wound_is_caught(brawl, kind, change, found):
    brawl("attack Mira Ogre -d 15 --damage 7")
    forged = Forgery(brawl, "player")
    forged.edit(forged.find(kind)[0], change)
    assert found in forged.rechain().problems()


def test_target21_has_hit_points_and_refuses_the_rest_by_name(target21):
    target21.play("character set Richard --hp 9\ndamage Richard 5\nheal Richard 2")
    assert target21("character show Richard")["hp"] == 6 and target21("verify")["ok"]
    for line in ("attack Richard Sam", "death-save Richard", "character set Sam --ac 9"):
        assert "belongs to a5e" in target21.refuses(line)
