"""Each check of a fight, against a forgery under a rebuilt chain that it must name."""

import pytest

import ledger
from tests.audit.forgery import Forgery
from tests.audit.test_guards import GONE, change, names
from tests.fights.conftest import FIGHTERS
from tests.released.test_promises import HERE

MIRA, TOR, OGRE = 2, 3, 4
# The fighters end at #5. Each scene's comment lists its entries from #6 on.
BLAST = "damage Tor '2d6 fire' --dice 3,4"  # call, dice, resolution, wound
HIT = "attack Mira Tor --dice 15 --damage 7"  # call, dice, resolution; then those of a blast
MISS_THEN_HIT = f"attack Mira Tor --dice 2\n{HIT}"  # three more before them
OVERRULED = f"{BLAST}\noverrule 6 5 -w so"  # overruling, void, wound
SHOT = "character set Mira --attack 'bow +6 ranged 1d8 piercing'\nattack Mira Tor bow --dice 2"
DOUBLED = "settings critical-damage=dice\nattack Mira Tor --dice 20 --damage 9"
DYING = "health Mira 0\ndeath-save Mira --dice 5"


@pytest.fixture
def forge(new_table):
    def forged(scene, view="gm"):
        table = new_table()
        table.play(FIGHTERS + scene)
        archive = Forgery(table, view)
        assert archive.problems() == ""
        return archive

    return forged


@pytest.mark.parametrize("view", ["gm", "player"])
@pytest.mark.parametrize(
    ("scene", "n", "path", "value", "found"),
    [
        (BLAST, 9, "amount", 6, "#9 it does not follow from #6, which gives 7"),
        (BLAST, 9, "change", "healing", "#9 it does not follow from #6"),
        (BLAST, 9, "cause", GONE, "#9 it changes hit points with no roll behind it"),
        (BLAST, 9, "cause", 2, "#9 its cause, #2, is not a roll that counts"),
        (BLAST, 9, "character", MIRA, "#9 #6 does not name its victim"),
        (BLAST, 9, "character", MIRA, "#6 what it does to hit points is not recorded"),
        (BLAST, 9, "rules", "a5e/1", "#9 it names another hit or other rules than #6"),
        (BLAST, 9, "place", 2, "#9 it does not count when the roll first did"),
        (OVERRULED, 12, "place", GONE, "#12 it does not count when the roll first did"),
        (OVERRULED, 12, "amount", 7, "#12 it does not follow from #6, which gives 5"),
        (HIT, 12, "hit", GONE, "#12 it names another hit"),
        (HIT, 9, "victims", [OGRE], "#9 it is not dealt by the attacker of #6 to its target"),
        (MISS_THEN_HIT, 12, "cause", 6, "#12 it is the damage of #6, which is no hit"),
        (HIT, 9, "cause", 2, "#9 it is the damage of #2, which is not an attack that counts"),
        (DOUBLED, 10, "critical", GONE, "#10 its dice are not those that #7 calls for"),
        (SHOT, 7, "ranged", GONE, "#7 it makes a ranged attack in melee"),
    ],
)
def test_a_wound_must_follow_from_its_roll(forge, view, scene, n, path, value, found):
    forged = forge(scene, view)
    change(forged, n, path, value)
    assert names(forged, found)


def test_a_death_save_has_the_toll_that_its_dice_give(forge):
    forged = forge(DYING)
    change(forged, n := forged.find("health")[-1], "change", "saved")
    assert names(forged, f"#{n} it does not follow from")


def test_a_wound_cannot_be_counted_twice_or_left_out(forge):
    forged = forge(BLAST)
    forged.add(forged.event(9))
    assert names(forged, "#6 it counts twice for one victim")
    del forged.lines[-2:]
    assert names(forged, "#6 what it does to hit points is not recorded")


def test_voiding_the_void_of_a_corrected_wound_counts_it_twice(forge):
    forged = forge(OVERRULED)
    forged.add({"type": "void", "targets": [11], "why": "meddling"})
    assert names(forged, "#6 it counts twice for one victim")


def test_a_hit_cannot_get_its_first_damage_back_beside_its_second(forge):
    forged = forge(f"{HIT}\nvoid 9 -w slip\ndamage --total 5")
    forged.add({"type": "void", "targets": [13], "why": "back"})
    assert names(forged, "it is the damage of #6, which has its damage at #14 too")


def test_a_wound_cannot_plead_a_secret_that_there_is_not(forge):
    forged = forge(BLAST)
    forged.edit(9, lambda wound: wound.update(amount=1, ruled=True))
    assert names(forged, "#9 it does not follow from #6")


def test_a_wound_that_pleads_a_secret_is_counted_as_not_checked(forge, new_table):
    forged = forge(BLAST, "player")
    forged.edit(9, lambda wound: wound.update(amount=1, ruled=True))
    assert new_table()(f"verify {forged.rechain().save()}")["unchecked"]["wounds"] == 1


def test_an_honest_archive_of_2_0_that_it_called_forged_verifies_but_cannot_be_edited():
    """Its wounds do not say that a secret bore on them."""
    archive = HERE / "players/format2-sealed-wounds.jsonl"
    found = ledger.verify_archive(archive)
    assert (found.problems, found.unchecked.wounds) == ([], 2)

    forged = Forgery.of(archive.read_text("utf-8"))
    change(forged, 16, "amount", 1)
    assert names(forged, "#16 it does not follow from #14")
