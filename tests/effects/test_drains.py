"""A life drain lowers the maximum by what its wound came to, however that is corrected."""

import pytest

BITE = "use Wight drain --for {} --dice 15 --damage '4 piercing + {} necrotic'"


@pytest.fixture
def table(table):
    table("character set Wight --attack 'bite +5 1d6 piercing + 2d6 necrotic'")
    table("character set Wight --power 'drain=attack with bite; drains necrotic; until long-rest'")
    table.body = lambda name: (table.hp(name), table.sheet(name).max_hp)
    yield table
    assert table("verify --view player")["ok"]


def test_drains_add_up_by_their_own_type_until_a_long_rest(table):
    table.play(f"{BITE.format('Tor', 9)}\n{BITE.format('Tor', 7)}\nheal Tor 50")
    assert table.body("Tor") == (34, 34)
    assert table("character show Tor --view player")["max_hp"] == 34
    table("rest long")
    assert table.body("Tor") == (50, 50)


@pytest.mark.parametrize(
    ("correction", "body"),
    [
        ("use Mira dodge --roll last", (30 - 7, 30 - 5)),
        ("use Wren shield --for Mira --roll last\nuse Mira portent --roll last --dice 2", (30, 30)),
        ("overrule last miss -w so", (30, 30)),
        ("amend last --dice 20", (30 - 28, 30 - 20)),
        ("void last -w slip", (30, 30)),
    ],
)
def test_a_drain_follows_its_wound_and_comes_back_with_it(table, correction, body):
    table.play(f"{BITE.format('Mira', 10)}\n{correction}")
    assert table.body("Mira") == body
    table("undo")
    assert table.body("Mira") == (30 - 14, 30 - 10)


@pytest.mark.parametrize("mending", ["circumstance end drain", "rest long"])
def test_a_correction_brings_back_no_drain_that_was_mended(table, mending):
    table.play(f"{BITE.format('Mira', 10)}\n{mending}\nuse Mira dodge --roll last")
    assert table.sheet("Mira").max_hp == 30


def test_a_blast_drains_each_by_what_they_took(table):
    table("character set Wren --power 'blight=con save 12 for half; 4d6 cold damage; drains all'")
    table("use Wren blight --for Tor,Ogre,Wight --dice 2,19,2 --damage 10")
    assert [table.sheet(name).max_hp for name in ("Tor", "Ogre", "Wight")] == [40, 85, 35]
    assert "max hp" not in table.text("log --character Wight --view player")


def test_each_attack_of_a_multiattack_takes_its_own_amount(table):
    power = "all=attack with bite; 2 attacks with claw; drains necrotic"
    table(f"character set Wight --power '{power}'")
    line = "use Wight all --for Tor --dice 15,15,15 --damage"
    assert "with commas between" in table.refuses(f"{line} '4 piercing + 9 necrotic'")
    assert "with commas between" in table.refuses(f"{line} 5 --damage 6 --damage 7")

    table(f"{line} '4 piercing + 9 necrotic, 6 slashing,7'")
    assert table.body("Tor") == (50 - 13 - 6 - 7, 50 - 9)


def test_a_reveal_opens_a_drain_only_with_its_wound(table):
    table("character set Wren --power 'blight=4d6 cold damage; drains all'")
    use = table.id("use Wren blight --for Tor,Wight --damage 10 --secret")
    table(f"reveal {use}")
    log = table.text("log --view player")
    assert "for Tor: -10 on max hp" in log and "for Wight: -10" not in log


def test_a_secret_that_lets_one_total_do_is_owned_up_to(table):
    table("circumstance add frail --for Tor --effect 'vulnerable necrotic'")
    table("circumstance add ward --for Tor --effect 'resist necrotic' --secret")
    assert "something sealed bears on it" in table.text("attack Wight Tor bite -d 15 --damage 9")


def test_one_total_for_two_types_is_reported_and_not_guessed_at(table):
    made = table("use Wight drain --for Tor --dice 15 --damage 11")
    assert "nobody can say how much is necrotic" in made["warnings"][0]
    assert table.body("Tor") == (39, 50)


def test_the_gm_is_told_when_no_maximum_is_left(table):
    drained = table("circumstance add curse --for Mira --effect '-30 on max hp'")
    assert "Mira's maximum is all gone" in drained["now"][1]


@pytest.mark.parametrize(
    ("power", "why"),
    [
        ("drains all", "Only damage or an attack"),
        ("1d6 cold damage; drains colf", "cold"),
        ("1d6 cold damage; drians cold", "drains cold"),
        ("8d6 fire", "8d6 fire damage"),
        ("+1 on ac; 1 minute", "ten to a minute"),
    ],
)
def test_what_is_not_understood_says_how_to_write_it(table, power, why):
    assert why in table.refuses(f"character set Wren --power 'x={power}'")
