"""An evening from the players' phones."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.fights.conftest import FIGHTERS
from tests.serve.phones import button, download, downloads, fill, press, roll, says, shot


@pytest.fixture
def brawl(new_table):
    table = new_table()
    table.play(f"{FIGHTERS}session start\ninitiative Mira Wight Tor Ogre -d 18,12,5,2")
    return table


def test_two_players_roll_a_contest_dispute_it_reconnect_and_verify(a5e, own_server, join):
    server = own_server(a5e)
    mira, tor = join(server.link("Mira")), join(server.link("Tor"), color_scheme="dark")
    a5e.play("session start\ncircumstance add fog --mod -1\ncondition add Mira poisoned")
    n = a5e("contest Mira:stealth Tor:perception --task 'slip past Tor' --call")["id"]
    expect(mira.locator(".call")).to_contain_text("slip past Tor")
    shot(mira, "01-called")

    roll(mira)
    expect(mira.locator("#result")).to_contain_text("waiting for Tor")
    shot(tor, "02-other-has-rolled")
    roll(tor)
    for page in (mira, tor):
        expect(page.locator("#result .origin.joint")).to_have_count(2)
        expect(page.locator(".call, #alarms p, #notice:visible")).to_have_count(0)
    shot(mira, "03-rolled")

    tor.locator("#result .stamp a").click()
    tor.get_by_label("What looks wrong?").fill("<b>I had a torch</b>")
    shot(tor, "04-disputing")
    press(tor, f"Dispute #{n}")
    expect(mira.locator(".is-dispute")).to_contain_text("<b>I had a torch</b>")
    press(tor, "Back")

    server.stop()
    mira.locator("#log > li").last.scroll_into_view_if_needed()
    expect(mira.locator("#link")).to_contain_text("Reconnecting…")
    expect(mira.locator("#link")).to_be_in_viewport()
    shot(mira, "05-reconnecting")
    assert len(json.loads(download(mira, "Save my receipts").read_text())["words"]) == 1
    a5e(f"dispute settle {n} --overrule Tor --why 'so he did'")
    a5e.play("note 'the torch is cursed'\nnote --public 'The fog lifts.'")
    server.start()
    expected = [f"e{it['id']}" for it in reversed(a5e("log --view player"))]
    for page in (mira, tor):
        expect(page.locator("#result .headline")).to_contain_text("Tor wins")
        expect(page.locator("#log > li")).to_have_count(len(expected))
        assert page.locator("#log > li").evaluate_all("all => all.map(it => it.id)") == expected
    shot(mira, "06-settled")

    press(mira, "Sheet")
    for text in ("poisoned", "fog", "locked", "Contest standings"):
        expect(mira.locator("#sheet")).to_contain_text(text)
    shot(mira, "07-sheet")
    report = a5e(downloads(tor))
    assert report["ok"] and "1 joint roll had the very word" in report["text"]
    shot(tor, "08-proof")

    a5e("invite Tor --revoke")
    expect(tor.locator("#link")).to_contain_text("has ended")
    expect(tor.locator("button:visible")).to_have_text(["Save my receipts"])
    shot(tor, "09-revoked")
    for address in (tor.url, server.address):
        assert tor.goto(address).status == 404
        expect(tor.locator("main")).to_contain_text("Ask the GM for yours")


def test_real_dice_are_recorded_as_they_were_typed(brawl, serve, join):
    mira = join(f"{serve(brawl).link('Mira')}/")
    brawl("circumstance add bless --for Mira --mod +1d4")
    brawl("check Mira dex --dc 12 --mod '+2 rope' --call")
    expect(mira.locator(".call")).to_contain_text("d20 + 0 dex + 2 rope + d4 bless")
    fill(mira, d20="9")
    roll(mira)
    says(mira, "Give the face of every die")
    fill(mira, d20="", **{"or the total, bonus and all": "181"})
    press(mira, "Record a total of 181")
    says(mira, "cannot give 181: it gives 4 to 26")
    shot(mira, "21-typed")
    fill(mira, **{"or the total, bonus and all": "14"})
    roll(mira)
    expect(mira.locator("#result summary")).to_contain_text("14, success")
    assert brawl("explain last")["results"][0]["faces"] == []

    # A roll of their own is not on the record until it is made, nor if its faces are refused.
    before = brawl("receipt")
    press(mira, "Sheet")
    press(mira, "sword +6")
    press(mira, "Ogre")
    fill(mira, d20="21")
    roll(mira)
    says(mira, "A d20 cannot show 21")
    assert brawl("receipt") == before
    brawl("health Ogre 0")
    expect(mira.locator(".call")).to_have_count(0)  # No other target is put in its place.
    press(mira, "Wight")
    fill(mira, d20="20")
    press(mira, "Record d20: 20")
    expect(mira.locator(".call")).to_contain_text("will be doubled")
    fill(mira, d6="2")
    roll(mira)
    expect(mira.locator("#result")).to_contain_text("doubled to 10 for the critical")
    assert brawl("character show Wight")["hp"] == 35

    brawl.play("circumstance end bless\ncircumstance add luck --reroll-ones\ncheck Mira str --call")
    fill(mira, d20="1", reroll_of_a_1="17")
    roll(mira)
    expect(mira.locator("#result summary")).to_contain_text("17")
    brawl("roll 2d6! --as Mira --call")
    mira.get_by_label("Each face").fill("6 3, 4")
    roll(mira)
    expect(mira.locator("#result summary")).to_contain_text("13")


@pytest.mark.parametrize("typed", [{"d20": "14"}, {"or the total, bonus and all": "20"}])
def test_real_dice_that_a_secret_has_changed_are_asked_for_again(brawl, serve, join, typed):
    brawl.play("initiative Mira Wight --dice 19,9\ncondition add Wight prone")
    mira = join(serve(brawl).link("Mira") + "?start=attack&using=sword&target=Wight")
    fill(mira, **typed)
    roll(mira)
    says(mira, "what you typed was not used")
    assert brawl("explain last")["status"] == "waiting"
    for box, face in zip(mira.get_by_label("d20", exact=True).all(), ("3", "14"), strict=True):
        box.fill(face)
    roll(mira)
    expect(mira.locator("#result summary")).to_contain_text("20, hit")


def test_a_swapped_word_raises_the_alarm_until_it_is_heeded_and_fails_verify(a5e, serve, join):
    def swap(route):
        swapped = route.request.post_data_json | {"fields": [["answer.word", "thegmschoice"]]}
        route.continue_(post_data=json.dumps(swapped))

    mira = join(serve(a5e).link("Mira"))
    a5e("check Mira dex --dc 15 --call")
    mira.route("**/do?*", swap)
    roll(mira)
    expect(mira.locator("#alarms")).to_contain_text("NOT made with the word")
    shot(mira, "12-alarm")
    mira.reload()
    press(mira, "I have told them")
    mira.reload()

    status, output = a5e.run(downloads(mira))
    assert status == 1 and "'thegmschoice', not the player's" in output
    assert len(json.loads(Path("receipts.json").read_text())["words"]) == 1
    expect(mira.locator("#alarms p")).to_have_count(0)


def test_a_player_fights_from_the_sheet_witnesses_the_gm_and_checks_it_all(brawl, serve, join):
    brawl("settings witness=on")
    mira = join(serve(brawl).link("Mira"))
    expect(mira.locator("#status")).to_contain_text("Round 1: your turn")
    press(mira, "Sheet")
    press(mira, "sword +6")
    press(mira, "Wight")
    shot(mira, "13-fighting")
    mira.route("**/do?*", lambda route: (route.fetch(), route.abort()), times=1)
    button(mira, "Roll sword at Wight").dblclick()
    expect(mira.locator("#result")).to_contain_text("sword at Wight")
    expect(mira.locator("#result")).to_be_in_viewport()
    shot(mira, "14-attacked")
    assert [it["origin"] for it in brawl("log") if it["kind"] == "attack"] == ["joint"]

    assert brawl("check Ogre str --dc 9")["origin"] == "joint"
    brawl.play(
        "damage Mira 30\nnote --to Mira 'Hold on.'\ncheck Mira insight --dc 9 --call --blind"
    )
    expect(mira.locator("#status")).to_contain_text("0 of 30 hit points")
    expect(mira.locator(".whisper")).to_contain_text("Hold on.")
    roll(mira)
    expect(mira.locator("#result")).to_contain_text("rolled blind")
    brawl.play("health Wight 0\nturn next\nturn next\nturn next")
    expect(mira.locator(".turn")).to_have_text("Round 2: your turn")
    fill(mira, d20="12")
    roll(mira)
    expect(mira.locator("#status")).to_contain_text("saves made: 1")

    press(mira, "Dice")
    expect(mira.locator("#dice tbody")).to_contain_text("Mira")
    shot(mira, "16-dice")
    press(mira, "Proof")
    press(mira, "Check the record")
    expect(mira.locator("#verdict")).to_contain_text("is blind")
    expect(mira.locator("#alarms p")).to_have_count(0)
    shot(mira, "15-verified")
    brawl("note --public 'Later.'")
    expect(mira.locator("#verdict")).to_contain_text("The record has grown since")
    assert "<script" in download(mira, "The verifier").read_text("utf-8")
    assert "no-word-kept" not in [it["kind"] for it in brawl(downloads(mira))["interventions"]]


def test_a_die_that_shows_100_is_no_wider_than_any_other(a5e, serve, join):
    a5e("roll 2d100 --dice 100,99")
    dice = join(serve(a5e).link("Mira")).locator("#log .die")

    assert dice.first.bounding_box()["width"] == dice.last.bounding_box()["width"]
