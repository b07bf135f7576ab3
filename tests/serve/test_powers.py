"""Powers and counters, on the console and on a phone."""

from playwright.sync_api import expect

from tests.effects.conftest import CAST
from tests.serve.phones import LAPTOP, button, fill, press, roll, shot, tick
from tests.serve.test_console import give, latest


def choose(gm, row, **pieces):
    for part, value in pieces.items():
        piece = gm.locator(f".builder [name='clause.{row}.{part}']")
        piece.fill(value) if part == "much" and row != "lasting" else piece.select_option(value)


def test_a_gm_who_never_types_makes_a_power_and_uses_it_in_two_presses(table_after, serve, join):
    table = table_after(f"{CAST}initiative Wren Ogre --total 20,15")
    gm = join(serve(table).console(), **LAPTOP)
    press(gm, "New power…")
    expect(gm.locator("#aside > h2 + p")).to_contain_text("To paste a power as one line")
    choose(gm, "save", what="con", much="30", does="none")
    expect(gm.locator(".builder output")).to_contain_text("with Constitution, against DC 30")
    choose(gm, "bonus", much="-2", what="ac")
    choose(gm, "lasting", much="10 rounds")
    choose(gm, "cost", what="slot 1")
    expect(gm.locator(".builder output")).to_contain_text(
        "Whoever fails has -2 on armour class, for 10 rounds. It spends slot 1."
    )
    fill(gm, Its_name="frost")
    shot(gm, "34-builder")
    give(gm, "Give Wren the power frost, as it reads above")

    press(gm, "frost 2 left")
    expect(gm.locator(".meaning")).to_contain_text("DC 30")
    tick(gm, "Ogre")
    give(gm, "Wren uses frost on Ogre")
    expect(gm.locator(".member", has_text="Ogre")).to_contain_text("AC 9")
    expect(button(gm, "End Ogre's frost")).to_contain_text("10 rounds")
    expect(gm.locator(".member", has_text="Wren")).to_contain_text("slot 1 1/2")


def test_a_multiattack_is_one_action_and_a_phone_turns_its_hit_aside(table_after, serve, join):
    table = table_after(
        f"{CAST}character set Ogre --power 'multiattack=3 attacks with club'\n"
        "gain Wren gold 9\ninitiative Ogre Wren --total 20,15"
    )
    server = serve(table)
    gm, wren = join(server.console(), **LAPTOP), join(server.link("Wren"))
    tick(gm, "Tor")
    gm.locator("[name='then[0]']").select_option("Wren")
    fill(gm, Real_dice="15,2,9", Rolled_damage="8")
    gm.locator("#desk .go").click()
    latest(gm, "Ogre uses multiattack on Tor and Wren")
    give(gm, "Next turn")

    expect(wren.locator("#status")).to_contain_text("22 of 30")
    shot(wren, "15-offered")
    press(wren, "Use shield")
    expect(wren.locator("#status")).to_contain_text("30 of 30")
    expect(button(wren, "Use shield")).to_have_count(0)
    assert table("character show Tor")["hp"] == 42

    press(wren, "Sheet")
    press(wren, "bless 1 left")
    tick(wren, "Mira")
    roll(wren)
    expect(wren.locator("#status")).to_contain_text("concentrating: bless")
    press(wren, "gold 9")
    fill(wren, How_many_to_give="4")
    wren.locator("[name=to]").select_option("Tor")
    press(wren, "Give 4 to Tor")
    expect(button(wren, "gold 5")).to_be_visible()
    assert table("character show Tor")["counters"]["gold"] == 4


def test_a_second_life_drain_is_offered_a_label_of_its_own(table_after, serve, join):
    table = table_after(f"{CAST}circumstance add drain --for Tor --effect '-9 on max hp'")
    gm = join(serve(table).console(), **LAPTOP)
    press(gm, "Circumstance")
    gm.locator("#desk [name=label]").fill("drain")
    tick(gm, "Tor")
    gm.get_by_text("Other effects").click()
    gm.locator("[name='clause.bonus.much']").fill("-4")
    gm.locator("[name='clause.bonus.what']").select_option("max hp")
    gm.locator("#desk .go").click()
    give(gm, "Add it as “drain 2”, so that both count")
    assert table("character show Tor")["max_hp"] == 50 - 9 - 4


def test_a_hidden_band_is_shown_in_one_press_on_its_turn(table_after, serve, join):
    table = table_after(
        f"{CAST}character add Imp --npc --count 2 --hp 5\n"
        "initiative Imp Tor --together --hidden Imp --total 20,15"
    )
    give(join(serve(table).console(), **LAPTOP), "Show Imp 1, Imp 2 to the players")
    assert len(table("turn show --view player")["fighters"]) == 3
