"""Asking the log: what a search means, and that its index never changes the answer."""

import random
import re
import sqlite3
from collections import defaultdict
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import text

from ledger import LogFilter
from ledger.reports import log, search, text_index
from tests import random_play
from tests.export import obsidian
from tests.fights import random_effects
from tests.table import seeds

CAMPAIGN = """
init Holdenshire --rules a5e
character add "Zoë O'Hara" --hp 20 --attack "bow +5 1d8" --power "volley=2 attacks with bow"
character add Tor --hp 20
character add Duke --npc --open --ac 10 --hp 90
session start "The crypt"
check Zoë athletics --dc 15 --task "crypt door" --dice 4 --note zoe-door
check Tor str --dc 20 --task "crypt door–traps" --dice 2 --note traps
contest Zoë:deception Duke:insight --dice 15,3 --note bluff
contest Tor:athletics Duke:athletics --dice 15,3 --note wrestle
note "The Café burns, and Bjørn's 1,200 casks with it" --public
note "the door of the crypt hides a spy"
session end
note "東京の龍 🎲" --public
session start
check Tor dex --dc 5 --dice 20 --no-critical --note leap
check Tor con --dc 5 --dice 18 --mod +2 --note twenty
use Zoë volley --for Duke --dice 2,3
"""
PADDING = "roll d4 --repeat 30"
"""Enough entries to call for the index."""


@pytest.fixture(params=["read", "sqlite", "postgres"])
def asked(request, new_table, table_after):
    if request.param == "postgres":
        table = new_table(request.getfixturevalue("postgres")())
        table.play(CAMPAIGN)
    else:
        table = table_after(CAMPAIGN)
    if request.param != "read":
        table(PADDING)

    def found(wanted):
        return [it["note"] or it["text"][:14].strip() for it in table(f"log {wanted}")]

    table.found = found
    return table


def test_a_note_concerns_whoever_it_names_by_any_name_that_they_have_had(a5e):
    a5e.play("""
        character add Ferryman --npc --open
        character add "Black Tom" --npc --open
        character add Rat --npc --open --count 2
        session start
        note "the ferryman lies" --public
        note "A black ship, and a rat" --public
        note "Tom waves" --public
        character rename Ferryman Garrick
        note "Garrick rows" --public
        character rename "Black Tom" Ferryman
        note "A new ferryman" --public
    """)
    wanted = {
        "Garrick": ["the ferryman lies", "Garrick rows"],
        "Ferryman": ["Tom waves", "A new ferryman"],
    }
    vault = obsidian.of(a5e)
    for name, notes in wanted.items():
        found = a5e(f"log --character {name} --kind note")
        assert [it["text"].removeprefix("Note: ") for it in found] == notes
        assert re.findall("(?m)^> (.*?) *$", vault[f"Characters/{name}.md"]) == notes
    assert len(a5e("log --character Rat --kind note")) == 1


def test_what_a_search_means(asked):
    cafe, spy = "Note: The Café", "Note: the door"
    door, part = (n := asked("log --kind check")[0]["id"]), n + 1
    expected = {
        "--search cafe": [cafe],
        "--search 'BJORN’S café?'": [cafe],
        "--search 1200": [cafe],
        "--search 200": [],
        "--search urns": [cafe],
        """--search '"urns"'""": [],
        "--search 'zoe o’hara door'": ["zoe-door"],
        "--search 'ohara door'": ["zoe-door"],
        "--search 'door crypt'": ["zoe-door", "traps", spy],
        "--search door --search traps": ["traps"],
        """--search '"crypt door"'""": ["zoe-door", "traps"],
        """--search '“door of the crypt'""": [spy],
        "--search 'door crypt' --view player": ["zoe-door", "traps"],
        "--search 'door crypt' --last 2": ["traps", spy],
        f"--search door --at {door}": ["zoe-door"],
        f"--search '#{door}'": ["zoe-door"],
        f"--search '#{part}'": ["zoe-door"],
        "--search '#99999'": [],
        "--search 'natural 20'": ["leap"],
        "--search 'natural 20s'": ["leap"],
        """--search "'crypt-door'" --character zoe --kind checks""": ["zoe-door"],
        "--search 'tor nat20'": ["leap"],
        "--search 'natural 2' --kind check": ["traps"],
        "--search volley --kind attack": ["Zoë O'Hara · b"] * 2,
        "--search 龍": ["Note: 東京の龍 🎲"],
        """--search '"東京"'""": ["Note: 東京の龍 🎲"],
        "--search 🎲": ["Note: 東京の龍 🎲"],
        """--search "door' OR * NEAR(a) & | ! :*" """: [],
        "--task 'Crypt Door'": ["zoe-door"],
        "--task cryptdoor": ["zoe-door"],
        "--task doortraps": ["traps"],
        "--task door": ["zoe-door", "traps"],
        "--task door --character Tor": ["traps"],
        "--character Zoë --character Duke --kind contest": ["bluff"],
        "--character party --character Duke --kind contest": ["bluff", "wrestle"],
        "--kind contest --kind note --session 1 --view player": ["bluff", "wrestle", cafe],
    }
    assert {wanted: asked.found(wanted) for wanted in expected} == expected
    asked("character rename Duke Earl")
    assert asked.found("--kind contest --character duke --search earl") == ["bluff", "wrestle"]
    assert "Did you mean contest" in asked.refuses("log --kind contst")
    assert "The task is empty" in asked.refuses("log --task ' '")


def test_each_hit_gives_its_session(a5e):
    a5e.play("note x0\nsession start\nnote x1\nsession end\nnote x0\nsession start\nnote x2")
    slip = a5e("session start")["id"]
    a5e.play(f"note x2\nvoid {slip} -w slip --whole-command\nsession end\nsession start\nnote x3")
    assert [it["session"] for it in a5e("log --kind note")] == [None, 1, None, 2, 2, 3]
    assert a5e("note x3")["session"] == 3
    assert "· session 1\n" in a5e.text("log --search x1")


@pytest.mark.parametrize("seed", seeds(2))
def test_every_entry_is_in_the_session_that_lists_it(new_table, seed):
    table = new_table()
    random_play.play(table, seed)
    listed = {
        it["id"]: session["number"]
        for session in table("session list")
        for it in table(f"log --session {session['number']}")
    }
    told = {it["id"]: it["session"] for it in table("log") if "results" not in it}
    assert told == {n: listed.get(n) for n in told}


def renaming(table, seed):
    random_play.play(table, seed, steps=40)
    rng, names = random.Random(seed), [who["name"] for who in table("character list")]
    for count, name in enumerate(rng.sample(names, 3)):
        table.run(f"character rename '{name}' Quill{count}")
        table.run(rng.choice(["undo", "note pause", f"character rename Quill{count} Vex{count}"]))
    for _ in range(12):
        n = rng.randint(2, table.campaign.updates().upto)
        table.run(rng.choice([f"reveal {n}", f"void {n} -w late"]))


def fighting(table, seed):
    table.play(random_effects.CAST)
    random_effects.played(table, 2 * seed + 1, steps=30)


def check_nothing_is_missed(history):
    holding = defaultdict(set)
    for page, item in log.paged(history, None):
        wording = search.Wording.of(page, item)
        for word in [*search.WORD.findall(wording.text), *wording.facts]:
            holding[word].add(item.id)
    index, latest = history.rows.texts, history.rows.head()[0]
    altered = text_index._altered(history.at(latest), min(index.upto(), history.upto))
    for word, numbers in holding.items():
        tokens, starts = text_index._looked_up([word])
        given = index.matching([*tokens, text_index._VIEWS[history.view]], starts, 1, latest)
        assert numbers <= given | altered, word


@pytest.mark.parametrize("seed", seeds(2))
@pytest.mark.parametrize("play", [renaming, fighting])
def test_the_index_misses_no_word_of_any_entry_in_any_view_at_any_moment(
    new_table, monkeypatch, play, seed
):
    table, rng = new_table(), random.Random(seed)
    monkeypatch.setattr(text_index, "LAG", 10**9)
    monkeypatch.setattr(text_index, "_BATCH", 40)
    play(table, seed)
    now = table.campaign._history()
    earlier = now.at(now.command_end(now.upto - rng.randint(5, 60)))
    for indexed, asked in ((earlier, now), (now, now), (now, earlier)):
        text_index.catch_up(indexed)
        assert now.rows.texts.upto() == indexed.upto
        for view in ("gm", "player"):
            check_nothing_is_missed(asked.seen_by(view))


def test_a_search_reads_only_its_hits_and_a_players_none_that_are_secret(either):
    secret = either("note 'the zzspy'")["id"]
    curse = either("circumstance add zzspy --for Mira --mod -1 --secret")["id"]
    check = either("check Mira dex --dc 9")["id"]
    either(PADDING)
    history = either.campaign._history()
    assert text_index.candidates(history, ["zzspy"], 1, history.upto) == [secret, curse, check]
    assert text_index.candidates(history.public(), ["zzspy"], 1, history.upto) == []
    for sought in ("zzspy", f"#{secret}"):
        asked = (f"log --view player --search '{it}'" for it in (sought, "nonesuch"))
        assert len(set(map(either.text, asked))) == 1
    either(f"reveal {secret}")
    assert secret in [it["id"] for it in either("log --view player --search zzspy")]


def test_rebuild_mends_the_text_index(either):
    either.play(f"note needle\n{PADDING}")
    assert len(either("log --search needle")) == 1
    either.campaign._store.database.query(text("UPDATE tellings SET n = 1"))
    assert either("log --search needle") == []
    either("rebuild")
    assert either.campaign._store.texts.upto() == either.campaign.updates().upto
    assert len(either("log --search needle")) == 1


def test_a_search_between_sessions_leaves_the_file_as_it_is(a5e):
    a5e.play(f"session start\nnote needle\n{PADDING}\nsession end\nnote needle")
    before = Path(a5e.db).read_bytes()
    assert len(a5e("log --search needle")) == 2
    assert Path(a5e.db).read_bytes() == before


def test_a_ledger_that_cannot_be_written_to_is_still_searched(a5e):
    a5e.play(f"note needle\n{PADDING}")
    a5e.campaign._store.database.query(text("PRAGMA query_only = ON"))
    assert len(list(a5e.campaign.log(LogFilter(search="needle")))) == 1
    with closing(sqlite3.connect(a5e.db)) as db:
        assert db.execute("SELECT * FROM tellings").fetchall() == []
