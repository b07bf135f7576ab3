"""The GM is told where the players believe otherwise, and asked before a likely slip."""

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


@pytest.mark.parametrize("amount", ["fireball", "8d6 fire", "8d6"])
@pytest.mark.parametrize("rolled", ["fireball", "8d6"])
def test_damage_whose_dice_were_just_rolled_offers_that_total_once_for_each(brawl, rolled, amount):
    def doubt(amount, victim="Ogre", **options):
        blast = inputs.Damage([victim], amount, options=Options(**options))
        return viewer_of(brawl).rehearse(blast).doubt

    assert not doubt(amount)
    brawl.play(f"roll {rolled} --as Mira --dice 1,2,3,4,5,6,1,4\nsave Ogre dex --dc 12")
    assert [(way.name, way.value) for way in doubt(amount).ways_out] == [("total", 26)]
    assert not doubt(amount, total=26) and not doubt("7d6") and not doubt("26")
    brawl(f"damage Ogre '{amount}' --total 26")
    assert not doubt(amount)
    assert "came to 26" in str(doubt(amount, "Tor"))


@pytest.mark.parametrize("then", ["", "answer last --decline", "answer last\nundo"])
def test_a_roll_with_no_total_is_not_offered(brawl, then):
    brawl.play(f"roll fireball --as Mira --call\n{then}")
    assert viewer_of(brawl).rehearse(inputs.Damage(["Ogre"], "fireball")).doubt is None


def test_the_players_are_not_told_that_a_sealed_npc_took_nothing(brawl):
    brawl.play("attack Wight Mira --dice 15 --damage 5\ndamage Wight 9")
    for view, right in (("gm", ["9", "5", "14"]), ("player", ["?", "5", "5+"])):
        stats = viewer_of(brawl, view).stats()
        taken = {row[0]: row[stats.HEADINGS.index("Taken")] for row in stats.rows()}
        assert [taken[name] for name in ("Wight", "Mira", "Everyone")] == right


@pytest.mark.parametrize(("script", "doubted"), [("turn hide Ogre", True), ("", False)])
def test_open_damage_that_would_name_someone_hidden_is_doubted(brawl, script, doubted):
    brawl.play(f"initiative Mira Ogre Wight --hidden Wight --dice 19,9,3\n{script}")
    doubt = viewer_of(brawl).rehearse(inputs.Damage(["Ogre", "Wight"], 5)).doubt
    assert ("Ogre is hidden" in str(doubt)) == doubted and "Wight" not in str(doubt)
