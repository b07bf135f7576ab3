"""An evening from the players' phones."""

import json
from pathlib import Path

from playwright.sync_api import expect

from tests.fights.conftest import FIGHTERS
from tests.serve.phones import button, download, downloads, shot


def test_two_players_roll_a_contest_dispute_it_reconnect_and_verify(a5e, serve, join):
    server = serve(a5e)
    mira, tor = join(server.link("Mira")), join(server.link("Tor"), color_scheme="dark")
    a5e.play("session start\ncircumstance add fog --mod -1\ncondition add Mira poisoned")
    n = a5e("contest Mira:stealth Tor:perception --task 'slip past Tor' --call")["id"]
    expect(mira.locator(".call")).to_contain_text("slip past Tor")
    shot(mira, "01-called")

    button(mira, "Roll").evaluate("it => { it.click(); it.click() }")
    expect(tor.locator(f"#e{n}")).to_contain_text("waiting for Tor")
    shot(tor, "02-other-has-rolled")
    button(tor, "Roll").click()
    for page in (mira, tor):
        expect(page.locator(f"#e{n} .origin.joint")).to_have_count(2)
        expect(page.locator(".call, #alarms p, #trouble:visible")).to_have_count(0)
    shot(mira, "03-rolled")

    tor.locator(f"#e{n} summary").click()
    tor.get_by_label("What looks wrong?").fill("<b>I had a torch</b>")
    shot(tor, "04-disputing")
    button(tor, "Dispute").click()
    expect(mira.locator(".is-dispute")).to_contain_text("<b>I had a torch</b>")

    server.stop()
    expect(mira.locator("#link")).to_have_text("Reconnecting…")
    shot(mira, "05-reconnecting")
    a5e(f"dispute settle {n} --overrule Tor --why 'so he did'")
    a5e.play("note 'the torch is cursed'\nnote --public 'The fog lifts.'")
    server.start()
    expected = [f"e{it['id']}" for it in reversed(a5e("log --view player"))]
    for page in (mira, tor):
        expect(page.locator("blockquote")).to_have_text("The fog lifts.")
        expect(page.locator(f"#e{n} .headline")).to_contain_text("Tor wins")
        assert page.locator("#log > li").evaluate_all("all => all.map(it => it.id)") == expected
    shot(mira, "06-settled")

    button(mira, "Sheet").click()
    for text in ("poisoned", "fog", "locked", "Contest standings"):
        expect(mira.locator("#sheet")).to_contain_text(text)
    shot(mira, "07-sheet")
    for page in (mira, tor):
        report = a5e(downloads(page))
        assert report["ok"] and "1 joint roll had the very word" in report["text"]
    shot(tor, "08-proof")

    a5e("invite Tor --revoke")
    expect(tor.locator("#link")).to_contain_text("has ended")
    shot(tor, "09-revoked")


def test_a_defence_can_be_typed_in_or_declined_and_the_log_goes_back(target21, serve, join):
    for _ in range(45):
        target21("roll d6")
    richard = join(serve(target21).link("Richard"))
    button(richard, "Earlier").click()
    expect(richard.locator("#log > li")).to_have_count(len(target21("log --view player")))

    first = target21("contest Dave:str Richard --dice 14")["id"]
    richard.get_by_text("Use my own dice").click()
    richard.get_by_label("d20", exact=True).fill("12")
    shot(richard, "10-defence")
    button(richard, "Enter").click()
    expect(richard.locator(f"#e{first}")).to_contain_text("Richard wins")
    second = target21("contest Dave:str Richard --dice 14")["id"]
    button(richard, "Decline to defend").click()
    expect(richard.locator(f"#e{second}")).to_contain_text("Dave wins")


def test_a_swapped_word_raises_the_alarm_and_fails_verify(a5e, serve, join):
    mira = join(serve(a5e).link("Mira"))
    a5e("check Mira dex --dc 15 --call")
    mira.route("**/answer", lambda route: route.abort())
    button(mira, "Roll").click()
    expect(mira.locator("#trouble")).to_contain_text("cannot be reached")
    shot(mira, "11-trouble")

    mira.route("**/answer", lambda route: route.continue_(post_data='{"word": "thegmschoice"}'))
    button(mira, "Roll").click()
    expect(mira.locator("#alarms")).to_contain_text("NOT made with the word")
    shot(mira, "12-alarm")

    status, output = a5e.run(downloads(mira))
    assert status == 1 and "'thegmschoice', not the player's" in output
    assert len(json.loads(Path("receipts.json").read_text())["words"]) == 1


def test_a_player_fights_from_the_sheet_witnesses_the_gm_and_checks_it_all(new_table, serve, join):
    table = new_table()
    table.play(
        f"{FIGHTERS}session start\ninitiative Mira Wight Tor -d 18,12,5\nsettings witness=on"
    )
    mira = join(serve(table).link("Mira"))
    expect(mira.locator("#status")).to_contain_text("Round 1: your turn")
    button(mira, "Sheet").click()
    shot(mira, "13-fighting")
    button(mira, "sword +6").dblclick()
    expect(mira.locator("#result")).to_contain_text("sword at Wight")
    expect(mira.locator("#result")).to_be_in_viewport()
    shot(mira, "14-attacked")
    assert [it["origin"] for it in table("log") if it["kind"] == "attack"] == ["joint"]

    assert table("check Ogre str --dc 9")["origin"] == "joint"
    table.play(
        "damage Mira 30\nnote --to Mira 'Hold on.'\ncheck Mira insight --dc 9 --call --blind"
    )
    expect(mira.locator("#status")).to_contain_text("0 of 30 hit points")
    expect(mira.locator("#status")).to_contain_text("Hold on.")
    button(mira, "Roll").click()
    expect(mira.locator("#result")).to_contain_text("rolled blind")
    mira.get_by_label("I roll my own dice").check()
    expect(mira.locator("#calls")).not_to_have_attribute("inert", "")
    button(mira, "Make a death save").click()
    mira.get_by_label("d20", exact=True).fill("12")
    button(mira, "Roll").click()
    expect(mira.locator("#status")).to_contain_text("saves made: 1")

    button(mira, "Done").click()
    button(mira, "Dice").click()
    expect(mira.locator("#luck tbody")).to_contain_text("Mira")
    shot(mira, "16-dice")
    button(mira, "Proof").click()
    button(mira, "Check the record").click()
    expect(mira.locator("#verdict")).to_contain_text("is blind")
    expect(mira.locator("#alarms p")).to_have_count(0)
    shot(mira, "15-verified")
    download(mira, "#verifier")
    assert "<script" in Path("verifier.html").read_text("utf-8")
    assert "no-word-kept" not in [it["kind"] for it in table(downloads(mira))["interventions"]]
