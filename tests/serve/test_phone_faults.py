"""The ordinary moments at which a page can fail a player."""

import json
import re
import shutil
from pathlib import Path
from urllib.parse import urlencode

import lxml.html
import pytest
from freezegun import freeze_time
from playwright.sync_api import expect

from tests.serve.controls import fetcher
from tests.serve.phones import download, downloads, press, roll, says, shot
from tests.serve.serving import client_of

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
    a5e.play("check Tor str --call\ncharacter rename Tor Thor")
    a5e(f"answer {a5e('log --search contest')[0]['id']} --as Thor -d 7")
    expect(mira.locator(".call")).to_contain_text(["Initiative", "Group check", "against Thor (7)"])
    expect(mira.locator("#tray")).to_contain_text("Waiting for Thor's")
    shot(mira, "20-three-calls")
    first = mira.locator("button.roll").first
    expect(first).to_be_enabled()
    box = first.bounding_box()
    mira.mouse.dblclick(box["x"] + 20, box["y"] + 20, delay=75)
    expect(mira.locator(".call")).to_have_count(2)
    assert origins(a5e)[:3] == ["joint", None, None]
    a5e("character retire Mira")
    expect(mira.locator(".call")).to_have_count(0)


def test_a_word_that_never_arrived_accuses_nobody_and_none_is_used_twice(a5e, own_server, join):
    mira = join(own_server(a5e).link("Mira"))
    a5e(CALL)
    mira.route("**/do?*", lambda route: route.fulfill(status=502, body="Bad Gateway"), times=1)
    roll(mira)
    says(mira, "That was not recorded")
    a5e.play(f"answer last --dice 9\n{CALL}\nbackup before.db")
    expect(mira.locator(".call")).to_contain_text("#10")
    expect(mira.locator("#notice")).to_be_hidden()
    roll(mira)
    expect(mira.locator("#result")).to_contain_text("phone dice")
    expect(mira.locator("#alarms p")).to_have_count(0)
    assert a5e(downloads(mira))["ok"]

    first = a5e("explain last")["results"][0]["word"]
    Path(shutil.copy("before.db", "back.db")).replace(a5e.db)
    expect(mira.locator("#alarms")).to_contain_text("not what it was")
    roll(mira)
    expect(mira.locator(".call")).to_have_count(0)
    assert a5e("explain last")["results"][0]["word"] not in (first, None)


def test_silence_a_hung_request_and_blocked_storage_are_each_said_plainly(a5e, server, join):
    def troubled(page):
        page.clock.install()
        page.add_init_script(
            "Object.defineProperty(window, 'localStorage', {get() { throw new Error('no') }})"
        )

    a5e(CALL)
    mira = join(server.link("Mira"), troubled)
    expect(mira.locator("#alarms")).to_contain_text("will not store")
    hung = []
    mira.route(re.compile("/(do|pulse|events|given)"), lambda route: hung.append(route))
    roll(mira)
    expect(mira.locator("[aria-busy]")).to_have_count(1)
    for _ in range(2):
        mira.clock.fast_forward(16_000)
    says(mira, "No answer came")
    expect(mira.locator("#link")).to_contain_text("Reconnecting…")
    mira.unroute_all(behavior="ignoreErrors")
    roll(mira)
    expect(mira.locator("#result")).to_contain_text("phone dice")


def test_more_tabs_than_a_browser_has_connections_all_keep_up(a5e, mira):
    tabs = [mira.context.new_page() for _ in range(6)]
    for tab in tabs:
        tab.goto(mira.url)
    a5e(CALL)
    for tab in (mira, *tabs):
        expect(tab.locator(".call")).to_have_count(1)
    expect(tabs[-1].locator("#link")).to_have_text("Updating each second")


def test_reading_and_typing_are_not_disturbed(a5e, mira):
    a5e.play("session start One\ncondition add Mira poisoned\n" + "check Mira str -d 9,9\n" * 12)
    expect(mira.locator("#log > li.card")).to_have_count(12)
    mira.locator("#e6").scroll_into_view_if_needed()
    top = mira.locator("#e6").bounding_box()["y"]
    a5e("note --public 'Rain.'")
    expect(mira.locator("blockquote")).to_have_count(1)
    assert abs(mira.locator("#e6").bounding_box()["y"] - top) < 3

    mira.locator("#e6 .stamp a").click()
    why = mira.get_by_label("What looks wrong?")
    why.fill("I never")
    a5e.play(f"{CALL}\ndispute open 6 --by Tor -w hm\nvoid 6 -w no")
    expect(mira.locator("#aside")).to_contain_text("Voided: no")
    expect(mira.locator(".call")).to_have_count(1)
    expect(why).to_be_focused()
    expect(why).to_have_value("I never")


def test_the_log_is_searched_narrowed_linked_into_and_turned_back_to_its_start(a5e, server, mira):
    a5e.play("session start One\ncheck Mira stealth\nsession start Two")
    mira.goto("about:blank")
    a5e.play("roll d6 --repeat 100\n" * 5)
    mira.goto(f"{(link := server.link('Mira'))}#e6")
    expect(mira.locator("#aside dl")).to_contain_text("It belongs to session 1")
    press(mira, "Back")
    press(mira, "Earlier")
    press(mira, "Later")
    mira.get_by_label("Search the log").fill("stealth mira")
    expect(mira.locator("#log > li")).to_have_count(2)
    mira.get_by_label("Session").select_option("1")
    expect(mira.locator("#log > li[data-day]")).to_have_count(1)
    expect(mira.locator("#log > li")).to_have_count(1)

    shown, turn, get = [], [{"before": []}], fetcher(client_of(link))
    while turn:
        html = lxml.html.fromstring(get(urlencode(turn[0], doseq=True)))
        shown += html.xpath("//*[@id='log']/li/@id")
        turn = [*map(json.loads, html.xpath("//button[.='Earlier']/@data-go"))]
    assert shown == [f"e{it['id']}" for it in reversed(a5e("log --view player"))]


def test_every_session_of_a_long_campaign_can_be_picked(a5e, server):
    get = fetcher(client_of(server.link("Mira")))

    def listed(query=""):
        options = lxml.html.fromstring(get(query)).xpath("//select[@name='session']/option")
        return {int(it.get("value")): it.text for it in options[1:]}

    assert listed() == {}
    a5e.play("session start\n" * 20)
    assert listed() == {n: f"Session {n}" for n in range(1, 21)}
    a5e.play("session start\n" * 3)
    assert listed() == {3: "Earlier sessions…"} | {n: f"Session {n}" for n in range(4, 24)}
    assert listed("session=3") == {n: f"Session {n}" for n in range(1, 24)}


def test_proof_says_only_what_this_phone_knows_and_its_receipts_can_be_carried(a5e, mira):
    press(mira, "Proof")
    download(mira, "The players' archive")
    a5e(CALL)
    roll(mira)
    expect(mira.locator("#holding")).to_contain_text("for 1 roll")
    download(mira, "Save my receipts")
    found = a5e("verify players.jsonl --receipt-file receipts.json")
    assert found["ok"] and "came after this archive" in found["text"]
    saved = json.loads(Path("receipts.json").read_text())
    Path("cut.json").write_text(json.dumps(saved | {"archives": []}))
    assert a5e.run("verify players.jsonl --receipt-file cut.json")[0] == 1

    mira.goto(mira.url.replace("127.0.0.1", "localhost"))  # As when a tunnel changes its name.
    expect(mira.locator("#alarms")).to_contain_text("none of your earlier receipts")
    expect(mira.locator("#holding")).to_contain_text("no words")
    press(mira, "Check the record")
    verdict = mira.locator("#verdict")
    for said in ("1 of 1 called roll", "no words for 1 earlier phone roll", "prove nothing yet"):
        expect(verdict).to_contain_text(said)
    expect(verdict).not_to_contain_text(re.compile("did not keep|as the receipt shows"))

    Path("old.json").write_text(json.dumps(saved | {"times": {}}))
    mira.locator("#alarms [data-load]").set_input_files("old.json")
    says(mira, "receipts and 1 word")
    expect(mira.locator("#alarms p")).to_have_count(0)
    press(mira, "Check the record")
    expect(verdict).to_contain_text("as the receipt shows")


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
