"""The recap, and the table of stats that goes with it."""

import csv
import re
import time
from pathlib import Path

import pytest
from freezegun import freeze_time

from ledger.reports.recap.cast import Cast
from ledger.reports.recap.evening import Evening
from tests.fights import proof, random_effects
from tests.table import seeds

EVENING = """
character set Mira --hp 20 --ac 12 --attack "bow +5 1d8+3 piercing"
character set Tor --hp 20 --ac 12
character set Ogre --hp 30 --ac 11 --attack "club +6 2d8+4 bludgeoning"
session start Mud
note "The bridge is out. <b>@everyone</b>" --public
note "the ogre is the mayor"
check Mira stealth --dc 15 --task "cross unseen" --dice 8 --note "in borrowed boots"
amend last --mod "+2 fog"
check Tor str --dc 15 --task "lift the gate" --dice 2
dispute open last --by Tor --why "it was oiled"
check Tor str --dc 15 --task "never happened" --dice 3
undo
contest Tor:athletics Ogre:athletics --task "tug of war" --dice Tor=12 --dice Ogre=3
initiative Mira Tor Ogre --dice Mira=19 --dice Tor=10 --dice Ogre=2
attack Mira Ogre bow --dice 20 --damage 9
attack Mira Ogre bow --dice 2
attack Ogre Tor club --dice 15 --damage 20
turn end
session end
"""


@pytest.fixture
def evening(a5e):
    a5e.play(EVENING)
    return a5e


def test_a_recap_tells_each_thing_once_as_it_stands(evening):
    recap = evening.text("export --recap")
    lines = [line.partition(" `#")[0] for line in recap.splitlines() if line]
    assert lines[2:-2] == [
        "## What mattered",
        "- Tor fell to Ogre's club in round 1, and was left dying",
        "## The story",
        "The bridge is out. \\<b\\>@\u2060everyone\\</b\\>",
        "- Mira succeeded at “cross unseen” (Stealth, 16 against 15, amended; in borrowed boots)",
        "- Tor failed at “lift the gate” (Strength, 6 against 15)",
        "- Tor beat Ogre at “tug of war” (Tor 19, Ogre 3 on the die)",
        "- A fight of 1 round: Mira and Tor against Ogre",
        "    - Hits: Mira 1 of 2; Ogre 1 of 1 for 20 damage",
        "    - Critical hits: Mira on Ogre",
        "## Disputes",
        f"- Tor disputed \\#{evening('dispute list')[0]['entry']} (Tor's check, “lift the gate”): "
        "it was oiled",
        "    - Still open",
        "## Where everyone stands",
        "- Mira: 20 of 20 hit points",
        "- Tor: 0 of 20 hit points, dying, 0 successes, 0 failures, unconscious, prone",
        "## Still locked",
        "- Tor: “lift the gate”",
        "## Receipt",
    ]
    assert lines[-1].strip() == evening("receipt")["receipt"]


@pytest.mark.parametrize("format", ["md", "html", "discord"])
def test_only_the_gms_recap_has_secrets_and_text_stays_text(evening, format):
    ours, theirs = (
        evening.text(f"export --recap -f {format} --view {it}") for it in ("gm", "player")
    )
    for secret in ("the mayor", "Mira 1 of 2 for 18 damage"):
        assert secret in ours and secret not in theirs
    assert "cross unseen" in theirs and "<b>@" not in theirs


def test_a_recap_is_no_archive(evening):
    assert "md, html or discord" in evening.refuses("export --recap -f jsonl")


def test_ordinary_rolls_give_way_in_a_long_evening(a5e):
    a5e("check Tor str --dc 5 --dice 20")
    a5e("check Tor con --dc 5 --dice 9")
    assert "Constitution" in a5e.text("export --recap")
    a5e.play("check Tor con --dc 5 --dice 9\n" * 30)
    recap = a5e.text("export --recap")
    assert "natural 20" in recap and "Constitution" not in recap


def told(table, flags=""):
    """Each section's lines."""
    sections = table.text(f"export --recap {flags}").split("\n## ")[1:]
    split = (re.sub(r" `#\d+`|(?m:^ *- )", "", section).split("\n") for section in sections)
    return {heading: list(filter(None, lines)) for heading, *lines in split}


def test_an_evening_with_two_fights_leads_with_what_mattered(holdenshire):
    recap = told(holdenshire, "--session 2")
    assert recap["What mattered"] == [
        "Hesk died on a failed death save in round 4, after falling to Troll's claw "
        "(a critical hit) in round 3 and taking 1 more wound",
        "Mira fell to Troll's claw in round 2, and was woken by Hesk's healing word in round 2",
        "The last blow: Zoë O'Hara's fire bolt brought down Ghoul 4 in round 2",
        "The last blow: Mira's shortsword brought down Troll in round 5",
        "Zoë O'Hara's shield turned Ghoul 4's hit on Zoë O'Hara into a miss",
        "Mira got amulet from Troll",
        "Mira, Tor and Zoë O'Hara each gained 900 xp",
        "Before the session: House rule: Drinking a potion is a bonus action.",
    ]
    assert {
        "Zoë O'Hara's fireball: 27 damage at Ghoul ×3 (1 saved, Ghoul ×2 fell)",
        "Zoë O'Hara's fireball: 31 damage at Troll",
        "Foes down: Ghoul ×4",
        "A fight of 5 rounds: Mira, Zoë O'Hara, Tor, Hesk and Wolf against Troll",
        "Allies down: Wolf, by Troll's claw",
    } <= set(recap["The story"])
    for view in ("gm", "player"):
        story = str(told(holdenshire, f"--session 2 --view {view}"))
        assert not re.search("regeneration|from the shadows|roaring", story)


def test_it_fits_two_screens_and_charts_only_what_the_viewer_knows(holdenshire, browser):
    page, charts = browser.new_page(viewport={"width": 1366, "height": 650}), {}
    for view in ("gm", "player"):
        holdenshire(f"export --recap --session 2 --view {view} -o recap.html")
        page.goto(Path("recap.html").resolve().as_uri())
        assert page.evaluate("document.documentElement.scrollHeight") <= 2 * 650
        charts[view] = {it.get_attribute("aria-label") for it in page.locator("figure svg").all()}
    page.close()
    assert "Mira's hit points: 30, 14, 5, 5, 5, 5" in charts["player"]
    assert {it.partition("'s hit")[0] for it in charts["gm"] - charts["player"]} == {
        "Ghoul ×4",
        "Troll",
    }


def test_a_task_that_anyone_has_done_is_no_longer_locked(holdenshire):
    runes = "Zoë O'Hara: “read the warding runes”"
    assert told(holdenshire, "--session 1")["Still locked"] == ["Mira: “crypt door”", runes]
    assert told(holdenshire, "--session 3")["Still locked"] == [runes]
    holdenshire("settings retry-lock=on")
    locks = holdenshire.text("export").partition("## Locked tasks")[2]
    assert "runes" in locks and "crypt door" not in locks


def test_a_fall_that_is_overruled_weeks_later_leaves_the_recap(evening):
    hit = evening("log --kind attack")[-1]["id"]
    evening.play(f"session start\noverrule {hit} miss -w cover")
    for view in ("gm", "player"):
        for session in (1, 2):
            assert "fell" not in evening.text(f"export --recap --session {session} --view {view}")
    assert told(evening)["What mattered"] == [
        f"Overruled from before: \\#{hit} (Ogre's attack) on Tor as miss: cover"
    ]


def test_a_foe_who_is_won_over_later_is_still_a_foe_in_the_old_fight(evening):
    evening.play("session start\ncharacter set Ogre --ally")
    assert (
        "A fight of 1 round: Mira and Tor against Ogre" in told(evening, "--session 1")["The story"]
    )
    assert told(evening)["The story"] == ["Ogre became an ally"]


def test_a_fight_that_nobody_ended_is_told_only_if_it_goes_on(a5e):
    a5e.play(EVENING.replace("turn end\n", "") + "session start\nsave Mira dex --dc 5 --dice 9")
    assert told(a5e)["The story"] == ["Mira made their Dexterity save (15 against 5)"]
    a5e.play("attack Mira Ogre bow --dice 19 --damage 12\nturn end")
    assert "The fight from before, to its end in round 1" in told(a5e)["The story"][1]
    assert told(a5e)["What mattered"] == ["The last blow: Mira's bow brought down Ogre in round 1"]


BRAWL = """
init Brawl --rules 5e
character add Ann --ac 12 --hp 10 --attack "axe +5 1d12+3 slashing" --power "bless=+1d4 on attacks"
character add Bo --ac 12 --hp 20 --attack "bow +5 ranged 1d8+3 piercing" --counter sanity=9
character add Orc --npc --open --ac 12 --hp 10 --attack "club +5 2d8+3 bludgeoning"
character add Hag --npc --hp 90 --power "blast=dex save 14 for half; 4d6 fire damage"
character set Hag --power "hold=wis save 14 for none; paralyzed"
session start
"""
FIGHT = "initiative Ann Orc Bo --dice 18,10,5"
KILLED = f"{FIGHT};attack Orc Ann -d 15 --damage 12;death-save Ann -d 1;death-save Ann -d 2"
HEALED = "heal Ann 3 --as Bo;attack Orc Ann --dice 15,15 --damage 6;"
EVENINGS = {
    f"{FIGHT};attack Ann Orc -d 15 --damage 12;rest long;damage Bo 20 -n 'pit trap'": [
        "Bo fell to 20 damage (“pit trap”), and was left dying",
        "The last blow: Ann's axe brought down Orc in round 1, with 12 damage",
        "A fight of 1 round: Ann and Bo against Orc",
        "20 damage to Bo (pit trap)",
    ],
    f"{FIGHT};attack Ann Orc -d 15 --damage 12;check Bo str --dc 5 -d 9": [
        "Bo succeeded at Strength (9 against 5)"
    ],
    f"{FIGHT};attack Ann Orc -d 15 --damage 12;damage Bo 8 -n 'the roof falls'": [
        "A fight of 1 round: Ann and Bo against Orc", "8 damage to Bo (the roof falls)",
    ],
    f"{FIGHT};attack Ann Orc -d 15 --damage 12;save Bo dex --dc 15 -d 3;damage Bo 20": [
        "Bo failed their Dexterity save (3 against 15)", "Bo fell to 20 damage, and was left dying",
    ],
    f"{FIGHT};attack Orc Ann -d 15 --damage 12;damage Orc 10;death-save Ann -d 2": [
        "A fight of 1 round: Ann and Bo against Orc", "Death saves: Ann (failure)",
    ],
    f"{FIGHT};attack Ann Orc -d 15 --damage 12;heal Orc 5;attack Bo Orc -d 15 --damage 6": [
        "Went down and got up again: Orc", "Foes down: Orc, by Bo's bow",
    ],
    f"{FIGHT};damage Orc 12;check Bo str --dc 5 -d 9;heal Orc 5;attack Orc Bo -d 15 --damage 7;"
    "attack Bo Orc -d 15 --damage 6;turn end": [
        "The last blow: Bo's bow brought down Orc in round 1, with 6 damage",
        "Went down and got up again: Orc", "Hits: Bo 1 of 1 for 6 damage; Orc 1 of 1 for 7 damage",
    ],
    "gain Orc amulet;give Orc Hag amulet": ["Hag got amulet from Orc"],
    "session end;character add Cy;character retire Bo;session start": [
        "Before the session: Cy joined the party", "Before the session: Bo retired",
    ],
    f"{FIGHT};session start;damage Orc 12 --as Bo;turn end": [
        "The last blow: 12 damage from Bo brought down Orc in round 1"
    ],
    f"{FIGHT};attack Orc Ann -d 15 --damage 12;{HEALED * 3}"
    "damage Ann 1;damage Ann 1;damage Ann 1": [
        "Ann died by 1 damage in round 1, after falling to Orc's club in round 1 and taking 2 more "
        "wounds. Earlier, Ann fell 3 times, the last to Orc's club in round 1, and was woken by "
        "3 healing from Bo in round 1"
    ],
    "rules note Flanking;session start;void 8 -w repealed": [
        "No longer a house rule: Flanking (“repealed”)"
    ],
    "initiative Ann Orc Hag --dice 18,9,3;attack Ann Orc -d 15 --damage 12;session end": [
        "Orc was brought down by Ann's axe in round 1"
    ],
    "contest Ann:insight Orc:deception --dice 5,15": [
        "Orc beat Ann (Ann with Insight 5, Orc with Deception 15)"
    ],
    "note 'A spy.';session start;reveal 8": ["(Revealed) A spy."],
    "use Ann bless;attack Ann Orc -d 5,3 --damage 4": [
        "Ann's bless turned their own miss on Orc into a hit"
    ],
    f"{FIGHT};use Hag blast --for Ann,Bo -d 2,19 --damage 8;use Hag hold --for Bo -d 2": [
        "Hag's blast: 12 damage in all to Ann and Bo (1 saved)",
        "Also used: Hag (hold, which left Bo paralyzed)",
    ],
    f"character set Orc --hp 99;{FIGHT};damage Orc 1;damage Orc 2;"
    "damage Orc 3;damage Orc 80;damage Orc 4": [
        "3 damage at Orc; then 80 damage at Orc; then 4 damage at Orc; and 2 other rolls"
    ],
    "gain Ann gold 5;spend Ann gold -n 'a bribe';spend Bo sanity 6;character rename Bo Cy": [
        "Ann gained 5 gold; Ann spent 1 gold (“a bribe”)", "Cy spent 6 sanity",
        "Bo is now called Cy",
    ],
}  # fmt: skip


@pytest.mark.parametrize("script", EVENINGS)
def test_what_is_told_of(table_after, script):
    table = table_after(BRAWL)
    table.play(script.replace(";", "\n"))
    lines = [line for section in told(table).values() for line in section]
    assert [line for line in EVENINGS[script] if line not in lines] == [], lines


def test_a_die_that_turned_a_roll_at_a_sealed_foe_is_for_the_gm_to_know(table_after):
    table = table_after(BRAWL)
    table.play("character set Hag --ac 15\nuse Ann bless\nattack Ann Hag -d 8,4 --damage 4")
    assert "bless turned" in table.text("export --recap --view gm")
    assert "bless turned" not in table.text("export --recap")


def test_a_death_that_is_overruled_next_week_is_told_of_then(table_after):
    table = table_after(BRAWL)
    table.play(KILLED.replace(";", "\n") + "\nturn end\nsession start")
    assert "Ann died" in table.text("export --recap --session 1")
    table(f"overrule {table('log --kind attack')[0]['id']} miss -w cover")
    assert not re.search("died|Death saves", table.text("export --recap --session 1"))
    assert "Ann did not die after all" in told(table)["What mattered"]


def test_the_players_spreadsheet_has_what_a_sealed_blast_left(table_after):
    table = table_after(BRAWL)
    table("use Hag blast --for Ann,Bo -d 2,19 --damage 8")
    rows = csv.DictReader(table.text("export -f csv").splitlines())
    assert [(it["character"], it["hp_left"]) for it in rows] == [("Ann", "2"), ("Bo", "16")]


def test_many_tasks_share_a_line(a5e):
    a5e.play(
        "\n".join(f"check Tor str --dc 5 --task 'door {n}' --new-task -d 9" for n in range(30))
    )
    (line,) = told(a5e)["The story"][-1:]
    assert line.count("(Tor succeeded)") == 30


@pytest.fixture
def in_los_angeles(monkeypatch):
    monkeypatch.setenv("TZ", "America/Los_Angeles")
    time.tzset()
    yield
    monkeypatch.undo()
    time.tzset()


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="needs to set the time zone")
def test_every_date_is_local(a5e, in_los_angeles):
    with freeze_time("2031-03-02 03:00"):
        a5e("session start")
    a5e("export -f vault -o vault")
    texts = [a5e.text(f"export --recap -f {format}") for format in ("md", "html", "discord")]
    texts += [a5e.text("session list"), Path("vault/Sessions/Session 1.md").read_text("utf-8")]
    for text in texts:
        assert set(re.findall(r"2031-03-\d\d(?!T)", text)) == {"2031-03-01"}


def test_the_spreadsheet_has_the_round_and_the_hit_points_left(holdenshire):
    def rows(view, kind):
        lines = holdenshire.text(f"export -f csv --session 2 --view {view}").splitlines()
        return [(it["round"], it["hp_left"]) for it in csv.DictReader(lines) if it["kind"] == kind]

    assert rows("gm", "check") == [("", "")]
    assert rows("gm", "attack")[:3] == [("1", "14"), ("1", "0"), ("1", "26")]
    assert rows("player", "attack")[:3] == [("1", ""), ("1", ""), ("1", "26")]
    assert rows("gm", "damage")[1] == ("1", "Ghoul 1: 0, Ghoul 2: 9, Ghoul 3: 0")
    assert rows("player", "death-save") == [("3", "0"), ("4", "0")]


@pytest.mark.parametrize("seed", seeds(2))
def test_after_any_corrections_it_agrees_with_the_sheets(new_table, seed):
    table = new_table()
    table.play(random_effects.CAST)
    random_effects.played(table, seed, steps=40)
    for view in ("gm", "player"):
        campaign = table.campaign.seen(view)
        # All of it as one evening, since play may go on after a session has ended.
        evening = Evening(Cast(history := campaign._history()), range(1, history.upto + 1))
        lead = [beat.unmarked().text for beat in evening.what_mattered()]
        for who in (who for who in campaign.characters() if not who.npc):
            looks = {step.health for step in campaign.health(who.name)}
            fate = [line for line in lead if re.match(f"{who.name} (fell|died|became)", line)]
            assert len(fate) == (not looks.isdisjoint(["dying", "stable", "dead"]))
            assert any("died" in line for line in fate) == ("dead" in looks)
        under_way = [beat for beat in evening.story() if "as far as round" in beat.text]
        hp = {who.name: who.hp for who in campaign.characters()}
        for series in (each for beat in under_way if beat.chart for each in beat.chart.series):
            assert (
                series.bars[-1].hp == hp[series.name] if series.name in hp else "×" in series.name
            )


def test_stats_are_one_table_with_a_row_for_each_roller(evening):
    assert [line.split()[:8] for line in evening.text("stats").splitlines()[1:]] == [
        ["Mira", "5", "12.2", "1", "0", "67%", "18", "0"],
        ["Tor", "3", "8.0", "0", "0", "50%", "0", "20"],
        ["Ogre", "4", "6.7", "0", "0", "50%", "20", "18"],
        ["Everyone", "12", "9.3", "1", "0", "57%", "38", "38"],
    ]
    seen = evening("stats --view player")["characters"]
    assert (seen["Mira"]["damage_dealt"], seen["Ogre"]["damage_taken"]) == (18, 0)
    assert "█" in evening.text("stats Mira") and "█" in evening.text("stats --detail")
    assert '<th scope="row">Mira</th><td>5</td><td>12.2</td>' in evening.text("export -f html")


def test_a_secret_does_not_move_the_receipt_of_the_players_recap(table_after):
    table = table_after(BRAWL)
    table("circumstance add mark --for Ann --effect '+3 on damage' --once --secret")
    table.play("session end\nattack Ann Orc -d 15 --damage 4\nundo")
    damage = table("log --kind damage")[-1]["id"]
    table(f"reveal {damage}")
    proof.check_the_players_archive_agrees(table)
