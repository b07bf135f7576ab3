"""The GM's console in a real browser."""

from pathlib import Path

from playwright.sync_api import expect

from tests.serve.phones import button, downloads, shot

LAPTOP = {"viewport": {"width": 1280, "height": 800}}
STAT_BLOCK = """```statblock
name: Lurker
ac: 5
hp: 9
stats: [10, 10, 10, 10, 10, 10]
actions:
  - {name: Bite, desc: "Melee Weapon Attack: +4 to hit. Hit: 6 (1d8 + 2) piercing damage."}
```"""


def fill(within, **fields):
    for label, value in fields.items():
        within.get_by_label(label.replace("_", " "), exact=True).fill(value)


def pick(gm, name, using=None):
    button(gm, name).click()
    if using:
        gm.locator(f"[value='{using}']").click()


def says(gm, text):
    expect(gm.locator("#said")).to_contain_text(text)


def test_a_whole_evening_is_played_from_the_console_and_two_phones(new_table, serve, join):
    table = new_table()
    table("init Evening --rules a5e")
    gm = join(serve(table, "play", "--no-browser").said["link"], **LAPTOP)
    editor = gm.locator("#editor")
    for name in ("Mira", "Tor"):
        button(gm, "Add").click()
        fill(
            editor,
            Name=name,
            dex="16",
            Hit_points="20",
            AC="12",
            Add_attacks="axe +25 2d6+9 slashing",
        )
        button(editor, "Add").click()
        says(gm, f"{name} joins the party")
    Path("lurker.md").write_text(STAT_BLOCK)
    gm.locator("#upload").set_input_files("lurker.md")
    says(gm, "Lurker, added")
    button(gm, "Players").click()
    expect(gm.locator("#players")).to_contain_text("on this computer only")
    shot(gm, "30-links")
    mira, tor = (
        join(gm.get_by_text(f"Open {it}'s page").get_attribute("href")) for it in ("Mira", "Tor")
    )
    gm.keyboard.press("Escape")
    button(gm, "Start session").click()
    expect(gm.get_by_text("connected")).to_have_count(2)

    pick(gm, "Mira", "check:stealth")
    expect(gm.get_by_label("DC", exact=True)).to_be_focused()
    fill(gm, DC="24", Task="slip past")
    expect(gm.locator("#odds")).to_contain_text(
        "Public: the players see all of it.Mira · d20 + 3 dex · 0%"
    )
    button(gm, "Call to phones").click()
    button(mira, "Roll").click()
    expect(gm.locator("#log")).to_contain_text("joint")
    fill(gm, DC="5", Task="slip past", Physical_faces="9")
    expect(gm.locator("#odds")).to_contain_text("cannot try again")
    button(gm, "Roll").click()
    button(gm, "Repeatable").click()
    says(gm, "= 12 against DC 5 · success")

    tor.locator("#log summary").first.click()
    fill(tor, **{"What looks wrong?": "<img src=x> she failed"})
    button(tor, "Dispute").click()
    expect(gm.locator("#attention")).to_contain_text("<img src=x> she failed")
    gm.get_by_placeholder("Your reason").fill("it may be tried again")
    button(gm, "It stands").click()
    newest = gm.locator("#log > .card").first
    newest.locator("summary").click()
    fill(newest, New_DC="13")
    button(newest, "Amend").click()
    expect(tor.locator("#log")).to_contain_text("Amended by")

    button(gm, "Roll initiative").click()
    expect(mira.locator("#status")).to_contain_text("Round 1")
    expect(gm.locator("#who")).to_have_text(table("turn show")["current"])
    pick(gm, "Lurker")
    gm.get_by_label("Against Tor").click()
    expect(gm.locator("#odds")).to_contain_text("secret terms are sealed")
    fill(gm, Physical_faces="15")
    button(gm, "Attack").click()
    fill(gm, Damage_of_the_hit="6")
    button(gm, "Deal its damage").click()
    expect(tor.locator("#status")).to_contain_text("14 of 20")
    fill(gm, Amount="2")
    button(gm, "Damage").click()
    expect(tor.locator("#status")).to_contain_text("12 of 20")
    pick(gm, "Tor")
    fill(gm, Amount="6")
    button(gm, "Heal").click()
    expect(tor.locator("#status")).to_contain_text("18 of 20")
    gm.keyboard.press("/")
    gm.keyboard.type("damage Lu")
    gm.keyboard.press("Tab")
    expect(gm.get_by_label("Command")).to_have_value("damage Lurker ")
    gm.keyboard.type("9\n")
    expect(gm.locator(".member.down")).to_contain_text("Lurker")

    gm.get_by_label("As players see it").click()
    expect(gm.locator(".member.down")).not_to_contain_text("AC")
    button(gm, "Back to the table").click()
    gm.locator("#e1 summary").click()
    button(gm.locator("#e1"), "The table then").click()
    expect(gm.locator(".member")).to_have_count(0)
    button(gm, "Back to the table").click()
    button(gm, "End fight").click()
    says(gm, "The fight is over")
    button(gm, "End session").click()
    says(gm, "Receipt")
    receipt = gm.locator("#said pre").inner_text().split()[-1]

    button(gm, "Records").click()
    expect(gm.locator("#tallies")).to_contain_text("Mean d20")
    shot(gm, "34-records")
    gm.get_by_label("Recap").check()
    with gm.expect_download() as download:
        button(gm, "Download").click()
    assert "A fight of 1 round" in download.value.path().read_text("utf-8")
    gm.get_by_label("Recap").uncheck()
    button(gm, "Verify the record").click()
    says(gm, "internally consistent")
    gm.get_by_label("Format").select_option("jsonl")
    for name in ("Download", "Download a backup"):
        with gm.expect_download() as download:
            button(gm, name).click()
        download.value.save_as(download.value.suggested_filename)
    assert table(f"verify campaign-player.jsonl --receipt {receipt}")["proved_up_to"]
    assert new_table("campaign-backup.db")("receipt")["receipt"] == receipt
    assert table(downloads(mira))["ok"]


def test_a_command_is_written_once_and_nothing_is_lost_in_a_restart(a5e, serve, join):
    a5e("invite Mira --address localhost")
    server = serve(a5e, "play", "--no-browser")
    one, other = (join(server.said["link"], **LAPTOP) for _ in range(2))
    pick(one, "Tor", "check:athletics")
    button(one, "Roll").dblclick()
    says(one, "Tor · Strength")

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    for restart in (False, True):
        one.route("**/do", lose_the_answer, times=1)
        fill(one, Note=f"restart: {restart}")
        button(one, "Keep secret").click()
        says(one, "cannot be reached")
        if restart:
            fill(one, Command="half typed")
            server.stop()
            server.start()
            expect(one.locator("#log")).to_contain_text("restart: True")
            expect(one.locator("#link")).to_have_text("Live")
        button(one, "Keep secret").click()
        says(one, "may already be on the record" if restart else "Note: restart")
    expect(one.get_by_label("Command")).to_have_value("half typed")
    a5e("condition add Tor prone")
    assert [it["kind"] for it in a5e("log")[4:]] == ["check", "note", "note", "condition"]
    for gm in (one, other):
        expect(gm.locator("#cast")).to_contain_text("prone")
        expect(gm.locator("#log > li")).to_have_count(8)


def test_the_demo_ends_in_a_fight_that_fits_a_laptop_and_a_tablet(new_table, serve, join):
    gm = join(serve(new_table(), "demo", "--play", "--no-browser").said["link"], **LAPTOP)
    button(gm.locator("#players"), "Close").click()
    expect(gm.locator(".member")).to_have_count(18)
    pick(gm, "Tor")
    gm.get_by_label("Against Ferryman").click()
    expect(gm.locator("#odds")).to_contain_text("%")
    expect(button(gm, "Attack")).to_be_in_viewport()
    gm.locator("#left").evaluate("it => it.scrollTo(0, 0)")
    shot(gm, "31-console-light")
    gm.emulate_media(color_scheme="dark")
    shot(gm, "32-console-dark")
    gm.set_viewport_size({"width": 820, "height": 1100})
    shot(gm, "33-console-tablet")
