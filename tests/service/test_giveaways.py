"""The GM is told where the players believe otherwise, and asked before a roll gives that away."""

import pytest

from ledger import Options, inputs
from ledger.service.host import Host
from tests.fights.conftest import FIGHTERS

SEEN = ("hp", "max_hp", "temporary_hp", "health", "death_saves")


@pytest.fixture
def brawl(table_after):
    return table_after(FIGHTERS)


def viewer_of(table, view="gm"):
    return Host(table.campaign._store, table.campaign._actor).viewer(view)


@pytest.mark.parametrize("secretly", ["--secret", ""])
@pytest.mark.parametrize(
    "script",
    [
        "attack Wight Mira --dice 15 --damage 8 {}",
        "damage Mira,Ogre,Wight 50 {}",
        "damage Mira 9 {}\nheal Mira 4",
        "damage Mira 9\nheal Mira 4 {}",
        "damage Mira 9 {}\nrest long",
        "heal Tor 5 --temporary {}",
        "character set Tor --hp 50 {}",
        "damage Mira 30\ndeath-save Mira --dice 12 {}",
        "save Mira dex --dc 9 --dice 15 {}\ndamage Mira 10 --half-for last",
    ],
)
def test_the_scene_marks_exactly_those_whose_health_the_players_have_wrong(brawl, script, secretly):
    brawl.play(script.format(secretly))
    scene = viewer_of(brawl).scene()
    for who in (who for who in scene.party + scene.npcs if not who.secret):
        told, true = (brawl(f"character show {who.name} --view {it}") for it in ("player", "gm"))
        differs = any(told[key] != true[key] for key in SEEN)
        assert (who.id in scene.believed) == differs
        if differs:
            assert scene.believed[who.id].health.hp == told["hp"]
            assert all(brawl(f"explain {n}")["secret"] for n in scene.believed[who.id].secrets)
    assert bool(scene.believed) == (bool(secretly) and "rest" not in script)
    assert viewer_of(brawl, "player").scene().believed == {}


@pytest.mark.parametrize("who", ["Mira", "Tor"])
@pytest.mark.parametrize("first", ["--secret", "--call --blind\nanswer last", ""])
def test_an_open_try_at_a_task_that_the_players_never_heard_of_is_doubted(brawl, first, who):
    brawl.play(f"check Mira int --dc 40 --task trapdoor --repeatable {first}")

    def doubt(**options):
        again = inputs.Call("check", [(who, "int")], Options(dc=9, **options))
        return viewer_of(brawl).rehearse(again).doubt

    assert bool(doubt(task="Trapdoor")) == (first == "--secret")
    assert not doubt(task="trapdoor", secret=True) and not doubt(task="window") and not doubt()


@pytest.mark.parametrize("secretly", ["--secret", ""])
def test_an_open_death_save_after_a_secret_fall_is_doubted(brawl, secretly):
    wound = brawl(f"damage Mira 30 {secretly}")
    assert ("still see Mira's hit points" in str(wound["warnings"])) == bool(secretly)
    rehearse = viewer_of(brawl).rehearse
    assert bool(rehearse(inputs.DeathSave("Mira")).doubt) == bool(secretly)
    assert not rehearse(inputs.DeathSave("Mira", Options(secret=True))).doubt


def test_every_doubt_is_told_at_once(brawl):
    brawl("check Mira int --dc 40 --task trapdoor --secret")
    slip = inputs.Call("check", [("Tor", "int")], Options(dc=9, task="trapdoor", total=181))
    doubt = viewer_of(brawl).rehearse(slip).doubt
    assert "cannot give 181" in str(doubt) and "only been tried in secret" in str(doubt)
    assert [way.name for way in doubt.ways_out] == ["secret"]
