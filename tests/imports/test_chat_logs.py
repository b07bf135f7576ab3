import base64
import html
import json
from pathlib import Path

import pytest

from tests.table import holds

MARCH = 1_710_444_600_000  # 2024-03-14 19:30 UTC


def die(sides, *faces, dropped=()):
    results = [{"result": it, "active": it not in dropped} for it in faces]
    return {"class": "Die", "faces": sides, "results": results}


def message(id, total, *terms, key="rolls", **more):
    roll = json.dumps({"formula": "1d20 +  + 3 +", "terms": terms, "total": total})
    base = {
        "_id": id,
        "timestamp": MARCH,
        "speaker": {"alias": "mira"},
        "content": "",
        "whisper": [],
    }
    return base | {key: [roll] if key == "rolls" else roll} | more


def save(*lines, name="chat"):
    text = "\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines)
    Path(name).write_text(text, "utf-8")


def imported(table, view="gm"):
    return [
        it for it in table(f"log --view {view}") if it["kind"] == "imported" and not it["voided"]
    ]


def faces(item):
    return [(it["sides"], it["face"], it["dropped"]) for it in item["results"][0]["faces"]]


def test_all_three_shapes_of_a_foundry_roll_keep_their_faces(a5e):
    pool = {
        "class": "PoolTerm",
        "rolls": [{"terms": [die(6, 2)]}, {"terms": [{"roll": {"terms": [die(8, 7)]}}]}],
        "results": [{"result": 2, "discarded": True}, {"result": 7}],
    }
    oldest = {
        "dice": [{"faces": 20, "rolls": [{"roll": 4, "discarded": True}, {"roll": 9}]}],
        "total": 9,
    }
    save(
        message("a", 14.15, die(20, 3, 14, dropped=[3]), flavor="<b>Initiative</b> &amp; luck"),
        message("b", 7, pool, key="roll", flags={"dnd5e": {"roll": {"type": "damage"}}}),
        {"_id": "c", "roll": oldest, "timestamp": MARCH - 60_000, "blind": True},
        {"_id": "d", "content": "only talk"},
    )
    assert holds(a5e("import chat"), rolls=3, d20_faces=4, secret=1, skipped=0)

    old, first, second = imported(a5e)
    assert faces(old) == [(20, 4, True), (20, 9, False)]
    assert holds(
        first, natural=14, total=14.15, rolled_at="2024-03-14T19:30:00Z", characters=["Mira"]
    )
    assert "Initiative & luck" in first["text"] and "damage" in second["text"]
    assert faces(second) == [(6, 2, True), (8, 7, False)]
    assert len(imported(a5e, "player")) == 2


def test_lines_are_replayed_by_id_and_one_bad_message_loses_no_other(a5e):
    save(
        message("a", 5, die(20, 5)),
        message("b", 6, die(20, 6)),
        '{"_id": "c", "rolls": ["{',
        message("d", 30, die(20, 30)),
        message("e", 1, rolls=["nonsense"]),
        message("a", 15, die(20, 15)),
        {"_id": "b", "$$deleted": True},
    )
    done = a5e("import chat")
    assert [it["total"] for it in imported(a5e)] == [15]
    assert sorted((it["place"], it["reason"]) for it in done["skipped_rows"]) == [
        ("line 3", "it is not whole JSON"),
        ("line 4", "a d20 cannot show 30"),
        ("line 5", "its roll is malformed"),
        ("line 7", "its roll was deleted in Foundry"),
    ]


def test_a_later_copy_adds_only_what_is_new_and_one_undo_takes_an_import_back(a5e):
    messages = [message(id, 9, die(20, 9), whisper=["gm"] * (id == "b")) for id in "abc"]
    save(*messages[:2])
    assert holds(a5e("import chat --dry-run"), rolls=2, id=None)
    assert imported(a5e) == []
    first = a5e("import chat")["id"]
    save(json.dumps(messages, indent=2))
    assert holds(a5e("import chat"), rolls=1, duplicates=2)
    a5e(f"void {first} --whole-command --why 'wrong world'")
    assert len(imported(a5e)) == 1
    assert holds(a5e("import chat"), rolls=2, duplicates=1)
    a5e("undo")
    assert len(imported(a5e)) == 1
    assert a5e("verify --view player")["ok"]


def test_imported_rolls_are_history_and_join_no_session(a5e):
    save(*(message(name, 2, die(20, 2), speaker={"alias": name}) for name in ("T.", "Bob", "Ogre")))
    a5e("session start")
    assert a5e("import chat --map t.=Tor")["speakers_without_sheet"] == {"Bob": 1}
    assert [it["characters"] for it in imported(a5e)] == [["Tor"], ["Bob"], ["Ogre"]]
    assert '"character":4' not in a5e.text("export -f jsonl").replace("\\", "")
    assert len(a5e("log --session 1")) == 1
    assert [it["kind"] for it in a5e("log --since 2024-03-16")].count("imported") == 0
    assert a5e("stats bob")["origins"]["imported"]["count"] == 1
    assert "imported" in a5e.refuses(f"amend {imported(a5e)[0]['id']} --mod +1")
    assert all("Bob" in a5e.text(f"export -f {it}") for it in ("md", "html", "csv", "discord"))


def inline(formula, working, total, attribute="title"):
    title = html.escape(f"Rolling {formula} = {working}")
    return f'<span class="inlinerollresult" {attribute}="{title}">{total}</span>'


def span(face, more=""):
    return f'<span class="basicdiceroll {more}">{face}</span>'


IDS = [f"-NsxyQW-00000000000{n}" for n in range(3)]
TEMPLATE = (
    f'<div class="message general" data-messageid="{IDS[0]}"><span class="by">Zoë (GM):</span>'
    + inline("2d20kh1 + 1d4[2d6 bless]", f"({span(3, 'dropped')}+{span(17)})+({span(2)})", 19)
    + inline("2+2", "2+2", 4, "original-title")
    + '<div class="sheet-label">STEALTH</div></div>'
)
BLOCK = (
    f'<div class="message rollresult private" data-messageid="{IDS[1]}">'
    '<div class="formula">(To GM)rolling d20</div>'
    '<div class="diceroll d20"><div class="didroll">9</div></div></div>'
)


def test_a_rendered_roll20_page_gives_block_and_inline_rolls_once_each(a5e):
    save(f"<html><body>{TEMPLATE}{TEMPLATE}{BLOCK}</body></html>")
    assert holds(a5e("import chat"), rolls=2, d20_faces=3, secret=1, duplicates=1)
    stealth, whispered = imported(a5e)
    assert faces(stealth) == [(20, 3, True), (20, 17, False), (4, 2, False)]
    assert stealth["text"].startswith("Zoë · STEALTH") and stealth["rolled_at"].startswith(
        "2024-03"
    )
    assert holds(whispered, characters=["Zoë"], total=None, natural=9, secret=True)


def test_msgdata_is_read_instead_of_the_page_and_is_the_same_rolls(a5e):
    def result(total, *groups):
        rolls = [{"type": "R", "sides": sides, "results": results} for sides, results in groups]
        return {"rolls": [{"type": "G", "rolls": [rolls]}, {"type": "M"}], "total": total}

    advantage = result(19, (20, [{"v": 3, "d": True}, {"v": 17}]), (4, [{"v": 2}]))
    page = {
        IDS[0]: {
            "type": "general",
            "inlinerolls": [{"results": advantage}, {"results": result(4)}],
        },
        IDS[1]: {"type": "gmrollresult", "content": json.dumps(result(9, (20, [{"v": 9}])))},
        IDS[2]: {"type": "rollresult", "content": "{"},
    }
    packed = base64.b64encode(json.dumps([page]).encode()).decode()
    save(f'<script>var msgdata = "{packed}";</script>{TEMPLATE}{BLOCK}')
    assert holds(a5e("import chat"), rolls=2, d20_faces=3, secret=1, duplicates=0, skipped=1)
    save(TEMPLATE + BLOCK)
    assert holds(a5e("import chat"), rolls=0, duplicates=2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ('[{"_id": "a"', "not whole JSON"),
        ('{"name": "Pip", "system": {}}', "character import"),
        ('{"_id": "a", "name": "Journal", "content": "Dear diary"}', "no Foundry chat"),
        ('{"messages": [{"id": 1, "timestamp": 2, "content": "hi"}]}', "no Foundry chat"),
        ('[{"rolls": [3, 4]}]', "no Foundry chat"),
        ("[]", "no Foundry chat"),
        ("<html>Log in</html>", "no Roll20 messages"),
        ("SQLite format 3\0", "not text"),
        ("PK\x03\x04", "not a workbook"),
        pytest.param("[" * 100_000, "absurdly deep", id="deep JSON"),
        pytest.param("<div>" * 100_000, "absurdly deep", id="deep HTML"),
    ],
)
def test_a_file_that_is_none_of_the_formats_is_refused_with_the_cause(a5e, text, cause):
    save(text)
    assert cause in a5e.refuses("import chat")


@pytest.mark.parametrize(
    "lines",
    [
        [{"_id": "a", "timestamp": MARCH, "content": "Hello"}],
        [{"_id": "a", "speaker": {"alias": "Tor"}}],
        [{"_id": "a", "timestamp": MARCH, "content": "Hello"}, {"_id": "a", "$$deleted": True}],
    ],
)
def test_a_foundry_log_with_no_rolls_imports_none(a5e, lines):
    save(*lines)
    assert holds(a5e("import chat"), format="Foundry", rolls=0, skipped=0)


def test_a_file_past_200_mb_is_refused_unread(a5e):
    with Path("huge").open("wb") as file:
        file.truncate(200_000_001)
    assert "200 MB" in a5e.refuses("import huge")
    assert "Cannot read" in a5e.refuses("import missing")
