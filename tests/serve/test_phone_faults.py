"""The ordinary moments at which a page can fail a player."""

import json
import shutil
from pathlib import Path

import pytest
from freezegun import freeze_time
from playwright.sync_api import expect

from tests.serve.phones import button, download, downloads, shot

CALL = "check Mira dex --dc 15 --call"


@pytest.fixture
def server(a5e, serve):
    return serve(a5e)


@pytest.fixture
def mira(server, join):
    return join(server.link("Mira"))


def origins(table):
    return [it["results"][0]["origin"] for it in table("log") if "results" in it]


def test_waiting_calls_are_told_apart_kept_fresh_and_answered_one_at_a_time(a5e, mira):
    a5e.play("initiative party --call\ngroup dex party --dc 9 --call\ncontest Mira:dex Tor --call")
    a5e.play("check Tor str --call\n" * 22 + "character rename Tor Thor")
    a5e(f"answer {a5e('log --search contest')[0]['id']} --as Thor -d 7")
    expect(mira.locator(".call")).to_contain_text(["Initiative", "Group check", "against Thor (7)"])
    shot(mira, "20-three-calls")
    last = button(mira, "Roll").last
    last.scroll_into_view_if_needed()
    box = last.bounding_box()
    for _ in range(2):
        mira.mouse.click(box["x"] + 20, box["y"] + 20)
        mira.wait_for_timeout(150)
    expect(mira.locator("#result")).to_be_in_viewport()
    assert origins(a5e)[:3] == [None, None, "joint"]
    a5e("character retire Mira")
    expect(button(mira, "Roll")).to_have_count(0)


def test_typed_dice_are_named_and_never_discarded(a5e, mira):
    a5e.play(f"{CALL} --mod '-1d4 bane'\n{CALL}")
    for place, fields in enumerate(({"d20": "9", "−d4 bane": "2"}, {"or the total": "17"})):
        expect(mira.locator(".call")).to_have_count(2 - place)
        card = mira.locator(".call").first
        card.get_by_text("Use my own dice").click()
        for label, value in fields.items():
            card.get_by_label(label, exact=True).fill(value)
        shot(mira, "21-typed")
        button(card, "Roll").click()
    expect(mira.locator(".call")).to_have_count(0)
    assert [it["total"] for it in a5e("log")[-2:]] == [10, 17]


def test_a_word_that_never_arrived_accuses_nobody_and_none_is_used_twice(a5e, mira):
    a5e(CALL)
    mira.route("**/answer", lambda route: route.fulfill(status=502, body="<h1>Bad Gateway</h1>"))
    button(mira, "Roll").click()
    expect(mira.locator("#trouble")).to_contain_text("not answering (502)")
    mira.unroute("**/answer")
    a5e.play(f"answer last --dice 9\n{CALL}\nbackup before.db")
    expect(mira.locator(".call")).to_contain_text("#10")
    button(mira, "Roll").click()
    expect(mira.locator("#result")).to_contain_text("joint")
    expect(mira.locator("#alarms p")).to_have_count(0)
    assert a5e(downloads(mira))["ok"]

    first = a5e("explain last")["results"][0]["word"]
    Path(shutil.copy("before.db", "back.db")).replace(a5e.db)
    expect(mira.locator("#alarms")).to_contain_text("not what it was")
    button(mira, "Roll").click()
    expect(mira.locator(".call")).to_have_count(0)
    assert a5e("explain last")["results"][0]["word"] not in (first, None)


def test_silence_a_hung_request_and_blocked_storage_are_each_said_plainly(a5e, server, join):
    def troubled(page):
        page.clock.install()
        page.add_init_script(
            "Object.defineProperty(window, 'localStorage', {get() { throw new Error('no') }})"
        )
        page.add_init_script(
            "const t = AbortSignal.timeout; AbortSignal.timeout = (ms) => "
            "t.call(AbortSignal, ms / 4)"
        )

    a5e(CALL)
    mira = join(server.link("Mira"), troubled)
    expect(mira.locator("#alarms")).to_contain_text("will not store")
    hung = []
    mira.route("**/answer", lambda route: hung.append(route), times=1)
    button(mira, "Roll").click()
    expect(mira.locator("#trouble")).to_contain_text("cannot be reached")
    button(mira, "Roll").click()
    expect(mira.locator("#result")).to_contain_text("joint")
    mira.route("**/events", lambda route: hung.append(route))
    mira.clock.fast_forward(13_000)
    expect(mira.locator("#link")).to_have_text("Reconnecting…")
    for route in hung:
        route.abort()


def test_many_tabs_all_stay_live(a5e, mira):
    tabs = [mira.context.new_page() for _ in range(7)]
    for tab in tabs:
        tab.goto(mira.url)
        expect(tab.locator("#link")).to_have_text("Live")
    tabs.pop().close()
    a5e(CALL)
    for tab in (mira, *tabs):
        expect(tab.locator(".call")).to_have_count(1)


def test_a_slash_is_forgiven_and_an_ended_link_says_what_to_do(a5e, server, mira):
    link = mira.url
    mira.goto(f"{link}/")
    expect(mira.locator(".hint")).to_contain_text("When the GM calls for a roll")
    a5e(CALL)
    expect(button(mira, "Roll")).to_have_count(1)
    a5e("invite Mira --revoke")
    expect(button(mira, "Roll")).to_have_count(0)
    for address in (link, server.address):
        assert mira.goto(address).status == 404
        expect(mira.locator("main")).to_contain_text("Ask the GM for yours")


def test_reading_is_not_disturbed_and_the_live_log_is_the_reloaded_one(a5e, mira):
    a5e.play(
        "session start One\ncondition add Mira poisoned\n" + "check Mira str --no-critical\n" * 12
    )
    mira.locator("#e6 summary").click()
    why = mira.get_by_label("What looks wrong?")
    why.fill("I never")
    top = mira.locator("#e6").bounding_box()["y"]
    a5e.play(f"{CALL}\ndispute open 6 --by Tor -w hm\ncharacter rename Mira Zed\nvoid 6 -w no")
    expect(mira.locator("#e6")).to_contain_text("Voided: no")
    expect(mira.locator(".call")).to_have_count(1)
    expect(why).to_be_focused()
    expect(why).to_have_value("I never")
    assert abs(mira.locator("#e6").bounding_box()["y"] - top) < 3
    mira.locator("#e6 summary").click()
    live = mira.locator("#log").inner_text()
    mira.reload()
    expect(mira.locator("#log")).to_have_text(live, use_inner_text=True)


def test_the_log_is_searched_narrowed_and_linked_into(a5e, mira):
    a5e.play("session start One\ncheck Mira stealth\nsession start Two\n" + "roll d6\n" * 45)
    mira.goto(f"{mira.url}#e6")
    mira.reload()
    expect(mira.locator("#e6 .story")).to_be_in_viewport()
    button(mira, "Back to the latest").click()
    mira.get_by_label("Search the log").fill("stealth mira")
    expect(mira.locator("#log > li")).to_have_count(2)
    mira.get_by_label("Session").select_option("1")
    expect(mira.locator("#log > li")).to_have_count(1)
    expect(mira.locator("#log > li[data-day]")).to_have_count(1)


def test_receipts_may_be_newer_than_the_archive_and_are_missed_when_gone(a5e, mira):
    button(mira, "Proof").click()
    download(mira, "#archive")
    a5e(CALL)
    button(mira, "Roll").click()
    button(mira, "Done").click()
    download(mira, "#receipts")
    found = a5e("verify players.jsonl --receipt-file receipts.json")
    assert found["ok"] and "came after this archive" in found["text"]
    Path("cut.json").write_text(
        json.dumps(json.loads(Path("receipts.json").read_text()) | {"archives": []})
    )
    assert a5e.run("verify players.jsonl --receipt-file cut.json")[0] == 1

    mira.evaluate("localStorage.clear()")
    mira.reload()
    expect(mira.locator("#alarms")).to_contain_text("none of your earlier receipts")
    mira.locator("#reload").set_input_files("receipts.json")
    expect(mira.locator("#alarms p")).to_have_count(0)


def test_the_export_searches_what_is_shown_and_reads_right_anywhere(a5e, browser):
    with freeze_time("2031-03-01 23:30"):
        a5e.play("character add שרה\nsession start\ncheck Mira stealth\ncheck Tor str -t lock")
        a5e.play(
            "check Tor str --helper שרה -d 3,9\ncheck שרה str -m '+2 שרה' -m '+1 x' -d "
            "4\nsession end"
        )
    a5e("export --session 1 -o log.html")
    page = browser.new_page(timezone_id="Asia/Tokyo", locale="en-GB")
    page.goto(Path("log.html").resolve().as_uri())
    expect(page.locator("header")).to_contain_text("2 March 2031")
    for sought in ("lock", "mira stealth"):
        page.get_by_label("Search").fill(sought)
        expect(page.locator("#log > li:visible")).to_have_count(1)
    page.get_by_label("Search").fill("")
    lefts = page.locator(".working").last.evaluate("""it => [
        ...it.firstChild.data.matchAll(/[0-9=]/g)
    ].map(({index}) => {
        const range = new Range();
        range.setStart(it.firstChild, index);
        range.setEnd(it.firstChild, index + 1);
        return range.getBoundingClientRect().left;
    })""")
    assert lefts == sorted(lefts)
    page.close()
