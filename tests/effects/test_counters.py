"""Slots, uses, coins and treasure, and who held them when."""

from tests.effects.conftest import FIGHT

PERIODS = ("turn", "short-rest", "long-rest", "session")


def held(table, question=""):
    return {(it["character"], it["thing"]): it["count"] for it in table(f"holdings {question}")}


def test_a_counter_begins_full_and_refills_at_its_own_time(table):
    lines = "".join(f" --counter 'each {period}=2 per {period}'" for period in PERIODS)
    table.play(f"character set Wren{lines}\n{FIGHT}")
    for line, refilled in (
        ("note begun", PERIODS), ("turn next", ()), ("turn next", ("turn",)), ("turn next", ()),
        ("turn end", ("turn",)), ("rest short", PERIODS[:2]), ("rest long", PERIODS[:3]),
        ("session end\nsession start", ("session",)),
    ):  # fmt: skip
        table.play(line)
        counters = table.sheet("Wren").counters
        assert tuple(it for it in PERIODS if counters[f"each {it}"] == 2) == refilled, line
        for period in refilled:
            table(f"spend Wren 'each {period}'")


def test_a_rest_refills_only_those_who_take_it(table):
    table.play("spend Tor rages\nspend Mira ki\nrest long Tor")
    assert (held(table)["Tor", "rages"], held(table)["Mira", "ki"]) == (2, 2)


def test_what_is_not_there_cannot_be_spent_or_given(table):
    table("gain Tor,Mira gold 5")
    for line in (
        "spend Mira ki 4", "spend Mira rubies", "spend party gold", "give Tor Mira gold 6",
        "give Wren Tor gold", "give Tor Tor gold", "spend Tor gold 0", "spend Tor gold -1",
        "gain Tor gold -1", "give Tor Mira gold -1", "gain Tor gold 1.5", "spend Wren slot",
    ):  # fmt: skip
        assert table.refuses(line), line


def test_whoever_has_run_out_is_told_how_it_comes_back(table):
    table("character set Ogre --counter 'breath=1 per short-rest'")
    table("character set Ogre --power 'breath=2d6 fire damage; spends breath'")
    table.play("use Ogre breath --for Tor\ngain Tor torch\nspend Tor torch")

    said = table.refuses("use Ogre breath --for Tor")
    assert "has no breath left. It comes back each short rest." in said
    assert "recharged" in said and "`gain Ogre`" in said
    assert table.refuses("spend Tor torch").strip().endswith("Tor has no torch left.")
    table.play("gain Ogre breath\nuse Ogre breath --for Tor")


def test_a_gain_stops_at_the_maximum_with_a_warning(table):
    assert table.play("spend Mira ki\ngain Mira ki 5")["warnings"]
    assert table.sheet("Mira").counters == {"ki": 3}


def test_holdings_leave_out_only_what_has_run_out_and_has_no_maximum(table):
    table.play("gain Tor torch\nspend Tor torch\nspend Tor rages 2\ngain party xp 300\nrest short")
    assert table("holdings Tor") == [
        {"character": "Tor", "thing": "rages", "count": 0, "most": 2},
        {"character": "Tor", "thing": "xp", "count": 300, "most": None},
    ]


def test_a_gift_is_one_entry_and_a_void_takes_back_both_ends(table):
    gain = table.id("gain Tor gold 20")
    gift = table("give Tor Mira gold 8")
    assert (gift["id"], gift["others"]) == (gain + 1, [])
    assert held(table, "--thing gold") == {("Tor", "gold"): 12, ("Mira", "gold"): 8}
    assert held(table, f"--thing gold --at {gain}") == {("Tor", "gold"): 20}
    table(f"void {gift['id']} -w slip")
    assert held(table, "--thing gold") == {("Tor", "gold"): 20}


def test_a_gift_past_the_takers_maximum_is_refused_and_not_lost(table):
    table("gain Tor ki 2")
    assert "Mira" in table.refuses("give Tor Mira ki 2")


def test_a_gain_that_was_passed_on_cannot_be_voided_first(table):
    gain = table.id("gain Tor gold 5")
    gift = table.id("give Tor Mira gold 5")
    assert f"void {gift}" in table.refuses(f"void {gain} -w slip")


def test_a_thing_is_found_by_a_start_or_a_word_and_its_hands_are_told(table):
    table.play("gain Mira 'silver amulet'\ngive Mira Tor amulet\ngive Tor Wren SIL")
    assert held(table, "--thing amulet") == {("Wren", "silver amulet"): 1}
    told = table.text("holdings --thing amulet")
    hands = ("Mira gains", "Mira gives silver amulet to Tor", "Tor gives silver amulet to Wren")
    assert sorted(hands, key=told.index) == list(hands)
    table("gain Wren 'silver key'")
    assert "silver key" in table.refuses("spend Wren silver")


def test_secret_counts_leave_the_players_holdings_as_they_were(table):
    before = table("holdings --view player")
    table.play("gain Tor gold 9 --secret\nspend Mira ki --secret\ngive Tor Wren gold --secret")
    table("gain Wight crown")
    assert table("holdings --view player") == before
    assert table("verify --view player")["ok"]
    assert held(table).items() >= {(("Mira", "ki"), 2), (("Wren", "gold"), 1)}
