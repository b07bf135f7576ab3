"""The GM's console in a real browser."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.fights.conftest import FIGHTERS
from tests.imports import monsters
from tests.serve.phones import (
    LAPTOP,
    button,
    download,
    downloads,
    fill,
    press,
    roll,
    says,
    shot,
    tick,
)

STAT_BLOCK = """```statblock
name: Lurker
ac: 5
hp: 9
stats: [10, 10, 10, 10, 10, 10]
actions:
  - {name: Bite, desc: "Melee Weapon Attack: +4 to hit. Hit: 6 (1d8 + 2) piercing damage."}
```"""


def give(gm, sentence):
    """Press the button that says so, and wait for what comes of it."""
    press(gm, sentence)
    expect(gm.locator("[aria-busy]")).to_have_count(0)


def latest(gm, text):
    expect(gm.locator("#latest")).to_contain_text(text)


@pytest.fixture
def brawl(new_table):
    table = new_table()
    table.play(f"{FIGHTERS}character add Lurker --npc --hp 5")
    return table


@pytest.fixture
def gm(brawl, serve, join):
    return join(serve(brawl).console(), **LAPTOP)


def test_a_whole_evening_is_played_from_the_console_and_two_phones(new_table, own_server, join):
    table = new_table()
    table("init 'The Sunken Crown' --rules a5e")
    gm = join(own_server(table, "play", "--no-browser").said["link"], **LAPTOP)
    assert gm.locator("#screen > header").bounding_box()["height"] < 50  # One row.
    press(gm, "Add a character")
    tick(gm, "A player's character")
    for name in ("Mira", "Tor"):
        fill(gm, Name=name, dex="16", Hit_points="20", AC="12", Attacks="axe +25 2d6+9 slashing")
        gm.keyboard.press("Enter")
        latest(gm, f"{name} joins the party")
        expect(gm.locator("[aria-busy]")).to_have_count(0)
    press(gm, "Tor's sheet")
    expect(gm.locator("#aside > p.quiet")).to_have_text("axe +25 2d6+9 slashing")
    Path("lurker.md").write_text(STAT_BLOCK)
    gm.locator("#upload").set_input_files("lurker.md")
    says(gm, "Lurker, added")
    press(gm, "Players")
    give(gm, "Make a link for each player who has none")
    expect(gm.locator("#aside")).to_contain_text("on this computer only")
    assert "Lurker" not in gm.locator("body").inner_text()
    shot(gm, "30-links")
    mira, tor = (
        join(gm.get_by_text(f"Open {it}'s page").get_attribute("href")) for it in ("Mira", "Tor")
    )
    give(gm, "Start the session")
    expect(gm.locator("#left").get_by_text("● phone")).to_have_count(2)

    press(gm, "Mira")
    tick(gm, "stealth")
    expect(gm.get_by_label("DC", exact=True)).to_be_focused()
    fill(gm, DC="24", Task="slip past")
    expect(gm.locator("output")).to_contain_text(
        "The players see all of it.Mira · d20 + 3 dex · 0%"
    )
    give(gm, "Ask for it on the phones")
    roll(mira)
    expect(gm.locator("#log")).to_contain_text("phone dice")
    tick(gm, "stealth")
    fill(gm, DC="5", Task="slip past", Real_dice="9")
    expect(gm.locator("output")).to_contain_text("cannot try again")
    give(gm, "Mira: stealth check · DC 5 · at “slip past” · real dice 9")
    shot(gm, "35-locked")
    give(gm, "It may simply be tried again")
    latest(gm, "= 12 against DC 5 · success")
    n = table("explain last")["id"]

    tor.locator(f"#e{n} .stamp a").click()
    fill(tor, **{"What looks wrong?": "<img src=x> she failed"})
    press(tor, f"Dispute #{n}")
    expect(gm.locator("#owed")).to_contain_text("<img src=x> she failed")
    press(gm, "Settle it…")
    gm.get_by_text("Amend…").click()
    fill(gm, DC="13")
    give(gm, f"Amend #{n} · DC 13")
    tick(gm, "I have corrected it")
    fill(gm, Why="it was dark")
    shot(gm, "36-dispute")
    give(gm, "Settle: corrected · because “it was dark”")
    expect(tor.locator("#aside")).to_contain_text("Amended by")

    press(gm, "Initiative")
    tick(gm, "Hidden Lurker")
    fill(gm, **{"Mira: Real dice": "2", "Tor: Real dice": "1", "Lurker: Real dice": "19"})
    expect(gm.locator("output")).to_contain_text("Lurker · d20")
    expect(gm.locator("output")).not_to_contain_text("They will learn")
    gm.keyboard.press("Enter")
    expect(gm.locator("#fight h2")).to_have_text("Round 1: Lurker's turn hidden")
    expect(mira.locator(".turn")).to_have_text("Round 1")
    expect(mira.locator("#screen")).not_to_contain_text("Lurker")
    tick(gm, "Tor")
    fill(gm, Real_dice="15")
    give(gm, "Lurker, unseen until now, attacks Tor with bite · real dice 15")
    says(gm, "still hidden in the order")
    expect(gm.locator("#notice")).to_have_class("warning")
    press(gm.locator("#notice"), "Show Lurker to the players")
    expect(mira.locator(".turn")).to_have_text("Round 1: Lurker's turn")
    expect(gm.locator("#log").get_by_text("The players now see Lurker")).to_have_count(1)
    fill(gm.locator("#owed"), Real_dice="4")
    give(gm, "Roll for Lurker · real dice 4")
    expect(tor.locator("#status")).to_contain_text("14 of 20")
    gm.keyboard.press("/")
    gm.keyboard.type("damage Lu")
    gm.keyboard.press("Tab")
    expect(gm.get_by_label("Command")).to_have_value("damage Lurker ")
    gm.keyboard.type("9\n")
    expect(gm.locator(".member.down")).to_contain_text("Lurker")

    gm.get_by_text("As players see it").click()
    expect(gm.locator(".member.down")).not_to_contain_text("AC")
    expect(gm.locator("#link")).to_have_text("Live")
    shot(gm, "37-players-view")
    gm.get_by_text("Back to the table, with its secrets").click()
    expect(gm.locator(".member.down")).to_contain_text("AC")
    expect(gm.locator("#link")).to_have_text("Live")
    gm.get_by_label("Move back through the session").fill(str(n))
    expect(gm.locator("#fight")).to_have_count(0)
    press(gm, "Back to the table")
    give(gm, "End the fight")
    give(gm, "End the session")
    receipt = gm.locator("#aside .receipt").inner_text()
    gm.context.grant_permissions(["clipboard-read", "clipboard-write"])
    press(gm, "Copy the receipt")
    says(gm, "Copied.")
    assert gm.evaluate("navigator.clipboard.readText()") == receipt
    shot(gm, "34-records")
    gm.keyboard.press("Escape")

    tick(gm, "Only the recap")
    assert "A fight of 1 round" in download(gm, "Download").read_text("utf-8")
    tick(gm, "Only the recap")
    gm.get_by_label("Format").select_option("jsonl")
    gm.get_by_label("How much").select_option("")
    assert table(f"verify {download(gm, 'Download')} --receipt {receipt}")["proved_up_to"]
    assert new_table(download(gm, "Download a backup"))("receipt")["receipt"] == receipt
    press(gm, "Check the record")
    says(gm, "internally consistent")
    assert table(downloads(mira))["ok"]


def test_what_a_gm_does_most_takes_few_presses(brawl, gm):
    def takes(most, *steps, leaves):
        """A text is a button or a chip to press. A list is typed where the focus is."""
        for step in steps:
            if isinstance(step, list):
                expect(gm.locator("[data-next]:focus")).to_have_count(1)
                gm.keyboard.type(step[0])
            elif step.startswith("+"):
                tick(gm, step[1:])
            else:
                expect(button(gm, step)).to_be_in_viewport()
                give(gm, step)
        expect(gm.locator("#log")).to_contain_text(leaves)
        assert sum(isinstance(step, str) for step in steps) <= most

    takes(3, "Tor", "+athletics", ["14"], "Tor: athletics check · DC 14", leaves="DC 14")
    takes(3, "Mira", "Attack Ogre", "Mira attacks Ogre with sword", leaves="sword at Ogre")
    brawl.play("damage Mira 9\ninitiative Tor Wight Mira Lurker --hidden Lurker -d 19,15,9,3")
    takes(3, "Heal", "+Mira", ["7"], "Heal Mira 7", leaves="Mira heals 7")
    takes(3, "+Wight", "Tor attacks Wight with brand", leaves="brand at Wight")
    takes(3, "Mira", "+stealth", ["17"], "Mira: stealth check · DC 17", leaves="DC 17")
    takes(1, "Next turn", leaves="Wight's turn, then Mira's")
    brawl("attack Wight Tor --dice 19")
    takes(1, "Roll for Wight", leaves="Tor takes")
    takes(2, "Lurker", "Show Lurker to the players", leaves="Lurker appears")
    takes(2, "Lurker", "Hide Lurker from the players", leaves="hidden: Lurker")
    assert brawl("turn show --view player")["order"] == ["Tor", "Wight", "Mira"]

    brawl("check Wight str --dc 30 --task door")
    press(gm, "Check")
    tick(gm, "str")
    fill(gm, DC="9", Task="door")
    again = "Wight: str check · DC 9 · at “door”"
    give(gm, again)
    takes(2, "Let Wight try “door” again", again, leaves="against DC 9")
    assert brawl("circumstance list") == []


def test_what_is_recorded_is_what_was_set_up_for_that_very_thing(brawl, gm):
    brawl("initiative Mira Ogre Tor --dice 19,9,3")
    press(gm, "Damage")
    fill(gm, Amount="5")
    gm.keyboard.press("Enter")
    says(gm, "Pick who it is for")  # Not whoever's turn it is.

    press(gm, "Check")
    tick(gm, "stealth")
    fill(gm, DC="12", Real_dice="17", Modifier="+2 rope")
    press(gm, "Tor")
    expect(gm.locator("#desk .go")).to_have_text("Tor: stealth check · DC 12")
    for sentence in ("Tor, Mira: stealth check · DC 12", "Tor: stealth check · DC 12"):
        press(gm, "Also Mira")
        expect(gm.locator("#desk .go")).to_have_text(sentence)
    fill(gm, Modifier="+2 rope", Final_total="181")
    gm.keyboard.press("Enter")
    says(gm, "cannot give 181")
    fill(gm, Final_total="14")
    gm.keyboard.press("Enter")
    latest(gm, "= 14 against DC 12")

    hit = brawl("attack Mira Ogre --dice 15")["id"]
    expect(gm.locator("#owed")).to_be_visible()
    press(gm, "Damage")
    fill(gm, Amount="6")
    tick(gm, "Ogre")
    give(gm, "Damage Ogre 6")
    give(gm, "It is the damage of that hit")
    expect(gm.locator("#owed")).to_have_count(0)
    brawl(f"overrule {hit} miss --why cover")
    assert brawl("character show Ogre")["hp"] == 59

    press(gm, "Lurker")
    expect(gm.locator("#desk .go")).to_contain_text("in secret")
    tick(gm, "stealth")
    tick(gm, "Secret")  # From habit.
    expect(gm.locator("#desk .go")).to_have_text("Lurker: stealth check · in secret")

    save = brawl("save Tor,Ogre dex --dc 10 --dice 19,2")["id"]
    press(gm, "Damage")
    press(gm, f"All who rolled save #{save}")
    tick(gm, "Half")
    fill(gm, Amount="10")
    give(gm, f"Damage Tor, Ogre 10 · half on save #{save}")
    assert [brawl(f"character show {it}")["hp"] for it in ("Tor", "Ogre")] == [35, 49]


@pytest.mark.parametrize("action", ["Damage", "Heal", "Condition"])
def test_the_boxes_on_the_left_change_whom_it_befalls(gm, action):
    press(gm, action)
    expect(button(gm, action)).to_have_attribute("aria-pressed", "true")
    for control, picked in (("Mira", "Mira"), ("Also Tor", "Mira, Tor"), ("Also Mira", "Tor")):
        press(gm.locator("#left"), control)
        expect(gm.locator("#desk .go [data-of^=name]").first).to_have_text(picked)


def test_a_fireball_from_a_phone_is_dealt_as_it_was_rolled(brawl, gm):
    rolled = brawl("roll fireball --as Mira --dice 1,2,3,4,5,6,1,4")["id"]
    press(gm, "Damage")
    fill(gm, Amount="fireball")
    tick(gm, "Ogre")
    give(gm, "Damage Ogre fireball")
    says(gm, "Those dice came to 26")
    give(gm, "Use that 26")
    assert brawl("explain last")["note"] == f"as rolled at #{rolled}"
    assert brawl("character show Ogre")["hp"] == 59 - 13
    assert brawl("stats")["characters"]["Mira"]["damage_dealt"] == 13


def test_the_console_says_what_a_secret_keeps_from_the_players(brawl, gm):
    brawl.play("damage Mira 22\ninitiative Wight Mira --dice 19,3")
    tick(gm, "Mira")
    tick(gm, "Secret")
    expect(gm.locator("output")).to_contain_text("not even what Mira loses")
    fill(gm, Real_dice="15", Rolled_damage="8")
    gm.keyboard.press("Enter")
    says(gm, "The players still see Mira's hit points")
    expect(gm.locator(".believed")).to_contain_text("players see 8/30")
    brawl("turn next")
    give(gm, "Roll for Mira")
    says(gm, "have not seen the wound")
    shot(gm, "38-secret-wound")
    gm.keyboard.press("Escape")
    wound = gm.locator(".believed a").text_content()
    gm.locator(".believed a").click()
    give(gm, f"Reveal {wound} to the players, for good")
    expect(gm.locator(".believed")).to_have_count(0)
    assert brawl("character show Mira --view player")["hp"] == 0

    brawl("check Tor int --dc 40 --task trapdoor --secret")
    press(gm, "Tor")
    tick(gm, "int")
    fill(gm, DC="9", Task="trapdoor")
    again = "Tor: int check · DC 9 · at “trapdoor”"
    give(gm, again)
    says(gm, "Record it as a failure, whatever the dice")
    for sentence in ("Let Tor try “trapdoor” again", again, "Do it in secret"):
        give(gm, sentence)
    latest(gm, "against DC 9")
    assert "trapdoor" not in brawl.text("export -f jsonl")


def test_a_press_is_not_for_what_has_just_changed_under_it(brawl, gm):
    brawl("initiative Mira Ogre Tor --dice 19,9,3")
    end = button(gm, "End the fight")
    expect(end).to_be_enabled()
    # The record moves on while the page is not yet told.
    gm.route("**/screen?*", lambda route: None)
    note = brawl("note --public 'A player wrote this.'")["id"]
    gm.locator("footer button", has_text="Undo").click()
    says(gm, "Something has just been added")
    assert not brawl(f"explain {note}")["voided"]
    gm.unroute_all(behavior="ignoreErrors")
    gm.reload()

    expect(end).to_be_enabled()
    pressed_at_once = """() => new Promise((done) => new MutationObserver(() => {
        const owed = document.querySelector("#owed .go");
        if (owed) done([owed.click(), owed.hasAttribute("aria-busy")][1]);
    }).observe(document.body, { childList: true, subtree: true }))"""
    gm.evaluate(f"() => {{ window.taken = ({pressed_at_once})() }}")
    brawl("check Tor str --call")
    assert gm.evaluate("window.taken") is False


def test_a_lost_answer_is_found_and_a_restart_loses_and_doubles_nothing(brawl, own_server, join):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    server = own_server(brawl, "play", "--no-browser")
    gm = join(server.said["link"], **LAPTOP)
    gm.route("**/do?*", lose_the_answer, times=1)
    press(gm, "Note")
    fill(gm, Note="The first.")
    gm.keyboard.press("Enter")
    expect(button(gm, "Check")).to_have_attribute("aria-pressed", "true")
    expect(gm.locator("#notice")).to_be_hidden()

    gm.route("**/given/**", lambda route: route.abort())
    gm.route("**/do?*", lose_the_answer, times=1)
    press(gm, "Note")
    fill(gm, Command="half typed", Note="The second.")
    give(gm, "Keep secret: “The second.”")
    says(gm, "No answer came")
    server.stop()
    server.start()
    gm.unroute("**/given/**")
    expect(gm.locator("#link")).to_have_text("Live")
    says(gm, "restarted")
    give(gm, "Keep secret: “The second.”")
    says(gm, "may already be on the record")
    expect(gm.get_by_label("Command")).to_have_value("half typed")
    assert [it["text"] for it in brawl("log --search note")] == [
        "Note: The first.",
        "Note: The second.",
    ]

    brawl("invite Mira --address localhost")
    press(gm, "Players")
    expect(gm.locator(".codes")).to_contain_text("Their link still works")


def test_the_demo_ends_in_a_fight_that_fits_a_laptop_and_a_tablet(new_table, own_server, join):
    gm = join(own_server(new_table(), "demo", "--play", "--no-browser").said["link"], **LAPTOP)
    expect(gm.locator(".member")).to_have_count(18)
    tick(gm, "Hesk")
    fill(gm, Real_dice="19,18,2", Rolled_damage="12")
    give(
        gm, "Ferryman uses multiattack on Hesk · real dice 19,18,2 · damage 12 before any doubling"
    )
    press(gm, "Tor")
    press(gm, "Attack")
    tick(gm, "Ferryman")
    expect(gm.locator("output")).to_contain_text("%")
    for part in ("#desk .go", "output", "#offers", "#owed", "#fight", "footer"):
        expect(gm.locator(part)).to_be_in_viewport(ratio=1)
    shot(gm, "31-console-light")
    gm.emulate_media(color_scheme="dark")
    shot(gm, "32-console-dark")
    gm.set_viewport_size({"width": 820, "height": 1100})
    shot(gm, "33-console-tablet")


def test_a_whole_bestiary_is_summed_up_and_its_details_are_folded(new_table, own_server, join):
    table = new_table()
    table("init Evening --rules a5e")
    gm = join(own_server(table, "play", "--no-browser").said["link"], **LAPTOP)
    newts = [monsters.Monster.drawn(seed) for seed in range(30)]
    Path("newts.md").write_text(monsters.obsidian(newts) + STAT_BLOCK.replace("ac: 5\n", ""))
    gm.locator("#upload").set_input_files("newts.md")
    says(gm, "Sheets: 31 added.")
    expect(gm.locator("#notice > div > .caution")).to_contain_text("1 of 31: Lurker")
    detail = gm.get_by_text("Newt 29: not carried over").first
    expect(detail).to_be_hidden()
    gm.locator("#notice summary").click()
    expect(detail).to_be_visible()
    says(gm, "Sheets: 31 added.")
