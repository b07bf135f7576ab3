import json
import random
from pathlib import Path

import pytest

from ledger.errors import Refused
from ledger.imports import readers
from ledger.imports.source import Source
from tests.imports import monsters
from tests.imports.monsters import FORMATS, Monster
from tests.imports.test_fighting_sheets import lines
from tests.real_files import real_file

NEWTS = [Monster.drawn(seed) for seed in range(12)]
each_format = pytest.mark.parametrize("written", FORMATS, ids=lambda written: written.__name__)


def save(name, content):
    (path := Path(name)).parent.mkdir(parents=True, exist_ok=True)
    content = content if isinstance(content, str | bytes) else json.dumps(content)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())


def read(name):
    source = Source(Path(name))
    return {sheet.name: sheet for sheet in readers.sheets(source)[1]}, source


@each_format
def test_a_monster_is_the_same_from_every_format(a5e, written):
    save("file", written(NEWTS))
    done = a5e("character import file")
    assert (done["format"], done["skipped"], done["warnings"]) == (FORMATS[written], 0, [])
    for newt, sheet in zip(NEWTS, done["characters"], strict=True):
        assert (sheet["name"], set(sheet["changes"])) == (newt.name, newt.changes)
        assert all("recharge" in it or "so it is 3" in it for it in sheet["not_carried_over"])
    assert a5e("character import file")["id"] is None


@each_format
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_bestiary_saved_on_windows_is_the_same(written, encoding):
    save("clean", written(NEWTS[:2]))
    save("saved", written(NEWTS[:2]).replace("\n", "\r\n").encode(encoding))
    clean, saved = ([it.lines for it in read(name)[0].values()] for name in ("clean", "saved"))
    assert saved == clean and len(clean) == 2


@pytest.mark.parametrize("written", [it for it in FORMATS if "Markdown" not in FORMATS[it]])
def test_whole_numbers_with_a_point_are_the_same(written):
    save("clean", written(NEWTS[:2]))
    save("saved", json.loads(written(NEWTS[:2]), parse_int=float))
    clean, saved = ([it.lines for it in read(name)[0].values()] for name in ("clean", "saved"))
    assert saved == clean and len(clean) == 2


def spoiled(value, draw):
    if isinstance(value, dict | list) and value and draw.random() < 0.85:
        where = draw.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[where] = spoiled(value[where], draw)
        return value
    return draw.choice([None, 7, -1.5, "", "1/0", "x", [], [None], {}, {"x": 1}, True, 1e999])


@pytest.mark.parametrize("written", [it for it in FORMATS if "Markdown" not in FORMATS[it]])
def test_a_spoiled_monster_never_takes_the_others_with_it(written):
    draw = random.Random(1)
    for _ in range(60):
        whole = json.loads(written(NEWTS[:2]))
        listed = whole if isinstance(whole, list) else whole.get("results") or whole["monster"]
        listed[0] = spoiled(listed[0], draw)
        save("file", whole)
        found, source = read("file")
        assert NEWTS[1].name in found and len(found) + len(source.skipped) == 2


def test_a_folder_gives_every_format_in_it(a5e):
    save("all/a.md", monsters.homebrewery(NEWTS[:1]))
    save("all/deep/b.json", monsters.fivetools(NEWTS[1:2]))
    save("all/c.json", monsters.srd(NEWTS[2:3]))
    save("all/index.json", {"newts": "b.json"})
    save("all/cut.json", monsters.srd(NEWTS[3:4])[:-9])
    done = a5e("character import all")
    assert sorted(it["name"] for it in done["characters"]) == [it.name for it in NEWTS[:3]]
    assert done["skipped_rows"] == [{"place": "cut.json", "reason": "it is not whole JSON"}]
    band = a5e("character import all --only 'newt 1' --dry-run")["characters"]
    assert [it["name"] for it in band] == ["Newt 1"]


def test_those_that_cannot_fight_are_named_together(a5e):
    text = monsters.plain_markdown(NEWTS[:3]).replace(f"{NEWTS[1].bonus:+} to hit", "PB to hit")
    save("file", text.replace(f"**Armor Class:** {NEWTS[2].ac} ", "**Armor Class:** 9 + PB "))
    [warning] = a5e("character import file")["warnings"]
    assert "2 of 3: Newt 1; Newt 2." in warning


def test_a_score_that_no_sheet_can_hold_does_not_lose_the_monster(a5e):
    hand = Monster.drawn(1)
    hand.scores[:2] = 0, 36
    save("file", monsters.open5e([hand]))
    [sheet] = a5e("character import file")["characters"]
    assert {"str 1", "dex 30"} <= set(sheet["changes"])
    assert "dex 36 (a score is from 1 to 30, so it is 30)" in sheet["not_carried_over"]


def test_one_page_of_an_api_says_that_there_are_more():
    save("file", json.loads(monsters.open5e(NEWTS[:1])) | {"count": 90, "next": "?page=2"})
    assert "one page of 90" in read("file")[1].warnings[0]


def test_open5e_keeps_a_creatures_actions_in_a_file_beside_it():
    scores = {f"ability_score_{name}": 12 for name in monsters.LONG}
    fields = scores | {"name": "Newt", "armor_class": 9, "hit_points": 4, "skill_bonus_arcana": 3}
    save("Creature.json", [{"pk": "newt", "fields": fields}])
    with pytest.raises(Refused, match=r"CreatureAction\.json"):
        read("Creature.json")
    bite = {"name": "Bite", "desc": NEWTS[0].bite, "action_type": "ACTION"}
    save("CreatureAction.json", [{"fields": bite | {"parent": it}} for it in ("newt", "toad")])
    save("CreatureTrait.json", [])
    newt = read("Creature.json")[0]["Newt"]
    assert [it.name for it in newt.weapons] == ["bite"] and lines(newt, "skills") == ["arcana=3"]


def copy_of(base, source="NEWTS", **copy):
    return {"name": "Ulla", "source": "OWN", "_copy": {"name": base, "source": source} | copy}


def test_a_5etools_copy_has_its_base_with_its_own_changes():
    spear = {"name": "Spear", "entries": ["{@atkr m} {@hit 3}. {@h}1 Cold damage."]}
    changes = {
        "*": {"mode": "replaceTxt", "replace": "two bite", "with": "two spear", "flags": "i"},
        "action": {"mode": "replaceArr", "replace": "Bite", "items": spear},
        "legendary": "remove",
        "_": {"mode": "addSkills", "skills": {"arcana": 1}},
    }
    dwarf = {"name": "Dwarf", "source": "X"}
    ulla = copy_of("Newt 0", _mod=changes, _templates=[dwarf]) | {"hp": {"average": 3}}
    save("own.json", {"monster": [ulla]})
    assert "bestiary-newts.json" in read("own.json")[1].skipped[0].reason
    save("bestiary-newts.json", monsters.fivetools(NEWTS[:1]))
    poison = {"resist": {"mode": "appendIfNotExistsArr", "items": "poison"}}
    save("template.json", {"monsterTemplate": [dwarf | {"apply": {"_mod": poison}}]})
    sheet = read("own.json")[0]["Ulla"]
    assert (lines(sheet, "ac"), lines(sheet, "hp")) == ([NEWTS[0].ac], [3])
    assert lines(sheet, "attacks") == ["spear +3 1 cold"] and "poison" in lines(
        sheet, "resistances"
    )
    assert lines(sheet, "powers")[0] == "multiattack=2 attacks with spear"
    assert "snap" not in str(sheet.lines) and "addSkills" in str(sheet.left_out)


def test_a_copy_reaches_no_other_folder_and_never_runs_a_pattern():
    save("bestiary-x/newts.json", monsters.fivetools(NEWTS[:1]).replace("NEWTS", "x/newts"))
    slow = {"*": {"mode": "replaceTxt", "replace": "(.*)*x$", "with": ""}}
    copies = [copy_of("Newt 0", "x/newts"), copy_of("Ulla", "OWN"), copy_of("Newt 1", _mod=slow)]
    copies = [it | {"name": name} for it, name in zip(copies, ("A", "Ulla", "B"), strict=True)]
    save("own.json", {"monster": [*copies, monsters.in_5etools(NEWTS[1])]})
    found, source = read("own.json")
    assert list(source.unusable) == ["A", "Ulla"] and "replaceTxt" in str(found["B"].left_out)


def test_a_2024_monster_of_5etools_has_its_initiative_spells_and_saves():
    blast = (
        "{@actSave wis} {@dc 15}, one creature. {@actSaveFail} 7 ({@damage 2d6}) Psychic damage."
    )
    casting = {
        "daily": {"2e": ["{@spell fly|XPHB}", "{@spell fear}"]},
        "spells": {"2": {"slots": 3}},
    }
    more = {
        "dex": 14, "cr": {"cr": "9", "xpLair": 1}, "initiative": {"proficiency": 2},
        "spellcasting": [casting], "bonus": [{"name": "Glare", "entries": [blast]}],
    }  # fmt: skip
    save("file", monsters.in_5etools(NEWTS[0]) | more)
    [sheet] = read("file")[0].values()
    assert [it.printed_initiative for it in sheet.lines.values() if it.printed_initiative] == ["10"]
    assert {"fly=2 per long-rest", "slot 2=3 per long-rest"} <= set(lines(sheet, "counters"))
    assert "glare=wis save 15 for none; 2d6 psychic damage" in lines(sheet, "powers")


def test_a_brews_monster_goes_on_in_the_next_box_and_one_in_another_tongue_is_named():
    text = monsters.homebrewery(NEWTS[:1])
    text = text.replace("### Actions", "}}\n\\page\nSome lore.\n{{monster,frame\n### Actions")
    save("file", text + "{{monster\n## Tritone\n**CA** :: 13\n}}\n## Mail\n**Armor Class** 16")
    found, source = read("file")
    assert [(name, len(it.weapons)) for name, it in found.items()] == [("Newt 0", 1)]
    assert ["Armor Class" in it.reason for it in source.skipped] == [True]


FRONT = "---\nstatblock: true\nname: Hag\nac: 15\nhp: 40\nstats: [16, 10, 14, 6, 10, 8]\n{}\n---\n"
CLAW = '"Melee Weapon Attack: +5 to hit, reach 5 ft. Hit: 6 (1d6 \x96 3) slashing damage."'


@pytest.mark.parametrize(
    "actions",
    [
        f"[{{name: Claw, desc: {CLAW}}}]",
        f"{{0: {{name: Claw, desc: {CLAW}}}}}",
        f"{{Claw: {CLAW}}}",
        f"{{Claw: {{desc: {CLAW}}}}}",
        f"{{0: [Claw, {CLAW}]}}",
        f'[{{name: "Cl\xadaw\x07", desc: {CLAW}}}]',
    ],
)
def test_a_notes_actions_may_be_in_any_shape_and_hold_stray_characters(actions):
    save("Hag.md", FRONT.format(f"actions: {actions}") + "```statblock\nmonster: Hag\n```")
    found, source = read("Hag.md")
    assert lines(found["Hag"], "attacks") == ["claw +5 1d6-3 slashing"] and not source.skipped


def test_a_note_takes_after_another_and_names_what_is_not_read():
    save("vault/Hag.md", FRONT.format(f"actions: {{Claw: {CLAW}, Kick: {CLAW}}}\nmorale: 9"))
    boss = (
        f"extends: Hag\nname: Boss\nhp: 80\nactions-: [{{name: Kick}}]\nactions+: {{Rake: {CLAW}}}"
    )
    save("vault/A fight.md", f"```statblock\n{boss}\n```\n```statblock\ncreature: Hag\n```")
    found, source = read("vault")
    assert list(found) == ["Hag", "Boss"] and not source.skipped
    assert [it.name for it in found["Boss"].weapons] == ["claw", "rake"]
    assert (lines(found["Boss"], "ac"), lines(found["Boss"], "hp")) == ([15], [80])
    assert found["Hag"].left_out == ["what it has under morale"]


def test_a_printed_initiative_is_rolled_and_a_later_import_can_take_it_away(a5e):
    save("Hag.md", FRONT.format("modifier: 5"))
    a5e("character import Hag.md")
    assert a5e("initiative Hag --dice 10")["totals"] == {"Hag": 15}
    save("Hag.md", FRONT.format("modifier: 0"))
    [hag] = a5e("character import Hag.md")["characters"]
    assert hag["changes"] == ["no longer initiative +5"]


@pytest.mark.parametrize(
    ("name", "carried"),
    [
        ("a5e-default-attack.json", ["claw +4 1d6+2 slashing"]),
        ("stray-control-character.md", ["breath (1 per short rest)"]),
        ("actions-as-mapping.md", ["claw +5 1d6+3 slashing"]),
        ("stat-block-2024.md", [
            "pike +6 2d6+4 piercing", "sabre +4 1d6+2 slashing", "mace +6 1d8+4 bludgeoning",
            "initiative +5",
        ]),
    ],
)  # fmt: skip
def test_a_small_file_gives_its_known_sheet(a5e, name, carried):
    done = a5e(f"character import {real_file(f'small/{name}')}")
    assert set(carried) <= set(done["characters"][0]["changes"]) and not done["skipped"]


@pytest.mark.parametrize("close", ["``` ### Next room\n", ""])
def test_a_fence_that_is_badly_closed_takes_no_other_monster_with_it(close):
    save("note.md", monsters.obsidian(NEWTS[:3]).replace("```\n", close, 2))
    found, source = read("note.md")
    assert (list(found), source.skipped) == ([newt.name for newt in NEWTS[:3]], [])


def test_a_note_with_both_sorts_of_block_gives_each_monster_once():
    save("note.md", monsters.obsidian(NEWTS[:1]) + monsters.homebrewery(NEWTS[:2]))
    assert sorted(sheet.name for sheet in readers.sheets(Source(Path("note.md")))[1]) == [
        newt.name for newt in NEWTS[:2]
    ]


def test_a_variant_beside_a_block_is_named():
    variant = "> ##### Variant: Cave Newt\n> ***Spit.*** Ranged Weapon Attack: +1 to hit.\n"
    save("brew.md", monsters.legacy_homebrewery(NEWTS[:1]) + variant)
    [skipped] = read("brew.md")[1].skipped
    assert "Variant: Cave Newt" in skipped.reason


@pytest.mark.parametrize(
    ("usual", "other"),
    [
        (".*** ", ".*** :: "),
        ("Dexterity save", "DEX save"),
        (" *Hit:* ", "\n***Hit.*** :: "),
        (f"### Legendary Actions\n{monsters.LEGENDARY}",
         f"{monsters.LEGENDARY[:-1]}, choosing from these.\n### Legendary Actions"),
    ],
)  # fmt: skip
def test_another_authors_habits_give_the_same_monster(usual, other):
    save("usual", brew := monsters.homebrewery(NEWTS[:1]))
    save("other", brew.replace(usual, other))
    [one], [two] = (read(name)[0].values() for name in ("usual", "other"))
    assert usual in brew and (one.lines, one.left_out) == (two.lines, two.left_out)


@pytest.mark.parametrize(
    ("usual", "other", "said"),
    [
        ("(natural armor)", "; **Fort** +5", "Pathfinder"),
        ("Melee Weapon Attack: ", "Ataque cuerpo a cuerpo: ", "the attack Bite"),
    ],
)
def test_a_block_of_another_game_or_language_is_not_ready(usual, other, said):
    brew = monsters.homebrewery(NEWTS[1:2]).replace("to hit", "al golpe").replace("Hit:", "Golpe:")
    save("brew", brew.replace(usual, other))
    [sheet] = read("brew")[0].values()
    assert not sheet.ready and any(said in it for it in sheet.left_out)
