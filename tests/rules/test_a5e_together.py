import pytest

from tests.table import holds


def record(table):
    return {it["character"]: (it["wins"], it["losses"], it["ties"]) for it in table("standings")}


def test_the_highest_total_wins_and_the_losers_are_locked_out(a5e):
    won = a5e("contest Mira:dex Tor Ogre --task ring -d Mira=12 -d Tor=14 -d Ogre=3")
    assert holds(won, status="decided", winner="Mira", totals={"Mira": 15, "Tor": 14, "Ogre": 2})
    assert record(a5e) == {"Mira": (1, 0, 0), "Ogre": (0, 1, 0), "Tor": (0, 1, 0)}
    assert [it["character"] for it in a5e("retries")] == ["Tor", "Ogre"]


def test_a_tie_for_first_has_no_winner_and_locks_nobody(a5e):
    tied = a5e("contest Tor:str Ogre Mira --task door -d Tor=12 -d Ogre=12 -d Mira=2")
    assert holds(tied, status="tied", winner=None)
    assert record(a5e) == {"Ogre": (0, 0, 1), "Tor": (0, 0, 1), "Mira": (0, 1, 0)}
    assert a5e("retries") == []


def test_one_who_insists_on_a_lost_contest_cannot_win_it(a5e):
    a5e("contest Tor:str Ogre --task door -d Tor=2 -d Ogre=12")
    assert a5e("contest Tor:str Ogre --task door --insist -d Tor=20 -d Ogre=1")["winner"] == "Ogre"


def test_a_total_stands_against_each_search(a5e):
    hiding = a5e("check Mira stealth --dice 9")["id"]
    outcomes = [a5e(f"check Tor perception --against {hiding} -d {n}") for n in (14, 15, 16)]
    assert [it["outcome"] for it in outcomes] == ["failure", None, "success"]
    assert outcomes[1]["status"] == "tied"
    assert record(a5e) == {"Mira": (1, 1, 1), "Tor": (1, 1, 1)}


def test_initiative_ties_roll_off_until_they_are_parted(a5e):
    offs = "--roll-off Mira=4 --roll-off Tor=4 --roll-off Mira=9 --roll-off Tor=2"
    order = a5e(f"initiative party Ogre -d Mira=9 -d Tor=12 -d Ogre=19 {offs}")["order"]
    assert order == ["Ogre", "Mira", "Tor"]
    assert a5e("initiative party --ability str -d Mira=9 -d Tor=9")["order"] == ["Tor", "Mira"]
    assert a5e("standings") == []


@pytest.mark.parametrize(
    ("faces", "outcome", "critical"),
    [((15, 15, 15, 15), "success", "success"), ((15, 15, 15, 2), "success", None),
     ((15, 15, 2, 2), "failure", None), ((2, 2, 2, 2), "failure", "failure")],
)  # fmt: skip
def test_a_group_needs_more_than_half(a5e, faces, outcome, critical):
    a5e("character add Pip")
    names = ("Mira", "Tor", "Pip", "Ogre")
    dice = " ".join(f"-d {name}={face}" for name, face in zip(names, faces, strict=True))
    rolled = a5e(f"group con party Ogre --dc 10 --task marsh {dice}")
    assert holds(rolled, outcome=outcome, critical=critical)
    assert len(a5e("retries")) == (4 if outcome == "failure" else 0)


def test_per_person_options_go_by_name_and_the_rest_is_drawn(a5e):
    rolled = a5e("save party,Ogre dex --dc 12 --adv-for Mira -d Mira=2,10 --total Tor=9 -m Tor=+3")
    assert [it["origin"] for it in rolled["results"]] == ["entered", "entered", "drawn"]
    assert [it["total"] for it in rolled["results"][:2]] == [16, 12]
    assert "whose" in a5e.refuses("save party dex --dc 12 --dice 10")
    assert "whose" in a5e.refuses("contest Tor:str Ogre --mod +2")
    assert "Mira and Tor" in a5e.refuses("save party dex --dc 12 --dice Ogre=10")
