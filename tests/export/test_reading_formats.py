import csv
import io
import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

NASTY = "<script>alert(1)</script> **b** [x](http://e.test) @everyone <@1> \x1b[31m $x$ %%y%% ~~z~~"
READING = ["md", "html", "discord", "csv"]


@pytest.fixture
def evening(a5e):
    a5e.play(f"""
        check Tor dex --task outside --dice 5
        session start Vault
        character add Zoë
        check Mira stealth --dc 15 --task 'past the guard' --adv --dice 7,17
        check Zoë dex --task '=cmd|calc' --mod '+1 a;@SUM(A1)' --dice 2 --note '{NASTY}'
        void last --why cocked
        note --public 'a slip of the tongue'
        undo
        note 'the butler is a vampire'
        check Mira insight --secret --task vampire
        save party dex --dc 12 -d Mira=3 --total Tor=14
        note --public '{NASTY}'
        session end
        check Tor dex --task afterwards --dice 5""")
    return a5e


@pytest.mark.parametrize("format", READING)
def test_a_session_has_what_the_players_may_read_and_no_trace_of_the_rest(evening, format):
    text = evening.text(f"export --format {format} --session 1")
    assert "past the guard" in text and "cocked" in text and "Zoë" in text
    for absent in ("vampire", "slip of the tongue", "outside", "afterwards", "sealed", "\x1b"):
        assert absent not in text
    assert "vampire" in evening.text(f"export --format {format} --view gm")


@pytest.mark.parametrize(
    ("format", "mark"),
    [("md", r"^- `#(\d+)`"), ("discord", r"^`#(\d+)`"), ("html", r'<li id="e(\d+)"')],
)
def test_every_visible_entry_appears_once_and_the_closing_receipt_after(evening, format, mark):
    text = evening.text(f"export --format {format} --session 1")
    log = evening("log --session 1 --view player")
    assert list(map(int, re.findall(mark, text, re.M))) == [it["id"] for it in log]
    assert evening(f"receipt --at {log[-1]['id']}")["receipt"] in text


def test_markdown_keeps_users_text_as_text(evening):
    evening("note --public 'Hm\n- `#99` Mira rolls\n# Title\n1. one\n===\n    code'")
    page = MarkdownIt().enable(["table", "strikethrough"]).render(evening.text("export -f md"))
    assert not re.search("<script|<strong|<a |<ol|<pre>[^0-9a-f]*code\n|<code>#99|@everyone", page)
    assert page.count("<h1>") == 1
    assert "&lt;script&gt;alert(1)&lt;/script&gt; **b** [x](http://e.test)" in page
    assert re.search("<s>Zoë · Dexterity.*</s>", page)


def test_discord_parts_fit_with_no_live_mention_and_the_receipt_last(evening):
    evening(f"note --public '{'_*@here 🎲' * 1000}'")
    evening("undo")
    evening(f"note --public '{'_*@🎲' * 2000}'")
    parts = evening.text("export --format discord").rstrip("\n").split("\n\n")
    assert len(parts) > 5
    assert max(len(part.encode("utf-16-le")) // 2 for part in parts) <= 2000
    assert not re.search(r"@(?!\u200b)|^\|", "\n".join(parts), re.M)
    assert "".join(parts).count("🎲") == 2000
    assert parts[-1].endswith(f"`{evening('receipt')['receipt']}`")


def test_csv_has_a_row_for_each_participant_and_no_formula(evening):
    evening("export --session 1 -o rolls.csv")
    raw = Path("rolls.csv").read_bytes()
    assert raw.startswith(b"\xef\xbb\xbfid,")
    mira, zoe, *saves = csv.DictReader(io.StringIO(raw.decode("utf-8-sig")))
    wanted = (
        "session character ability skill task faces kept_face total target outcome origin voided"
    )
    assert [mira[column] for column in wanted.split()] == [
        "1", "Mira", "dex", "stealth", "past the guard", "d20 [7] 17", "17", "23", "15", "success",
        "entered", "no",
    ]  # fmt: skip
    assert mira["terms"].startswith("dex +3; proficient +3")
    assert (zoe["task"], zoe["voided"], zoe["void_reason"]) == ("'=cmd|calc", "yes", "cocked")
    assert "a;'@SUM" in zoe["terms"]
    assert [(it["character"], it["total"]) for it in saves[:2]] == [("Mira", "9"), ("Tor", "14")]


def test_a_file_is_written_whole_or_not_at_all_and_never_over_a_ledger(evening):
    Path("recap.md").write_text("earlier")
    evening.refuses("export --session 9 -o recap.md")
    assert Path("recap.md").read_text() == "earlier"
    assert "is a ledger" in evening.refuses(f"export -o {evening.db}")
    assert "Cannot write" in evening.refuses("export -o nowhere/recap.md")
    evening("export -o recap.md")
    assert Path("recap.md").read_text("utf-8").startswith("# The Sunken Crown")
    assert sorted(path.suffix for path in Path().iterdir()) == [".db", ".md"]


@pytest.mark.parametrize("scripts", [True, False])
def test_the_page_reads_on_a_phone_and_asks_the_network_for_nothing(evening, browser, scripts):
    evening("export --session 1 -o recap.html")
    page = browser.new_page(viewport={"width": 360, "height": 740}, java_script_enabled=scripts)
    address, requests, errors = Path("recap.html").resolve().as_uri(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: errors.append(message.text))
    page.on("dialog", lambda dialog: errors.append(dialog.message))
    page.goto(address)
    roll = page.locator(".card", has_text="past the guard")

    assert roll.locator(".die.dropped").text_content() == "7"
    assert not roll.get_by_text("+3 dex, from #2").is_visible()
    roll.locator("summary").click()
    assert roll.get_by_text("+3 dex, from #2").is_visible()
    assert "<script>alert(1)</script>" in page.locator("blockquote").last.inner_text()
    assert page.locator("#filter").is_visible() == scripts
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert (requests, errors) == ([address], [])


def test_the_page_filters_searches_and_opens_a_linked_roll(evening, browser):
    evening("export --session 1 -o recap.html")
    page = browser.new_page(color_scheme="dark")
    page.goto(Path("recap.html").resolve().as_uri() + "#e10")
    assert page.locator("#e10 dl").is_visible()
    page.get_by_label("Character").select_option("Tor")
    assert page.locator(".entry:visible").count() == 1
    page.get_by_label("Search").fill("guard")
    assert page.get_by_text("Nothing matches").is_visible()

    def background():
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    assert background() == "rgb(22, 21, 27)"
    page.emulate_media(media="print")
    assert background() == "rgb(255, 255, 255)"


def test_the_pages_filter_finds_what_the_terminal_does(holdenshire, browser):
    holdenshire("export -o log.html")
    page = browser.new_page()
    page.goto(Path("log.html").resolve().as_uri())
    door = holdenshire("log --task door")[0]["id"]
    for sought in (
        "ZOE O’HARA shield",
        '"crypt door"',
        "door, crypt-door",
        f"#{door},",
        f"#{door + 1}",
        "nat 20",
        "900",
        "ohara",
        "rage",
    ):
        page.get_by_label("Search").fill(sought)
        shown = page.evaluate(
            "[...document.querySelectorAll('.entry:not([hidden])')].map(it => it.id)"
        )
        hits = holdenshire(f"log --view player --search '{sought}'")
        assert hits and shown == [f"e{it['id']}" for it in hits], sought
    page.close()
