import json
import re
from datetime import datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pytest

from tests.imports.test_chat_logs import faces, imported
from tests.table import holds

CLEAN = """Date,Character,Type of Roll,Total Value,Natural Value
2024-03-14,Zoë,Stealth,17,11
2024-03-14,Zoë,Stealth,17,11
2024-04-02,Tor,Athletics,Nat20,
2024-04-02,Tor,Insight,Unknown,Unknown
"""


def write(text, encoding="utf-8"):
    Path("file").write_bytes(text.encode(encoding))


def summary(table):
    def day(item):
        return str(datetime.fromisoformat(item["rolled_at"]).astimezone().date())

    return [(day(it), *it["characters"], it["total"], it["natural"]) for it in imported(table)]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8"),
        (CLEAN.replace(",", ";").replace("\n", "\r\n"), "cp1252"),
        (CLEAN.replace(",", "\t"), "utf-16"),
        ("Our rolls,,,,\n\n" + CLEAN.replace("\n", "\n,,,,\n"), "utf-8-sig"),
        (CLEAN.replace("Total Value", " TOTAL_ROLL ").replace("17", "17.0"), "utf-8"),
        (CLEAN.replace("2024-03-14", "14/03/2024").replace("2024-04-02", "02/04/2024"), "utf-8"),
        (CLEAN.replace("2024-03-14", "3/14/24").replace("2024-04-02", "4/2/24"), "utf-8"),
        (CLEAN.replace("2024-03-14", '"March 14, 2024"').replace("2024-04-02", "45384"), "utf-8"),
    ],
)
def test_a_file_as_people_save_it_is_the_same_file(a5e, text, encoding):
    write(text, encoding)
    assert holds(a5e("import file"), rolls=4, d20_faces=3, skipped=0)
    assert summary(a5e) == [
        ("2024-03-14", "Zoë", 17, 11),
        ("2024-03-14", "Zoë", 17, 11),
        ("2024-04-02", "Tor", None, 20),
        ("2024-04-02", "Tor", None, None),
    ]
    write(CLEAN + "2024-03-14,Zoë,Stealth,17,11\n")
    assert holds(a5e("import file"), rolls=1, duplicates=4)


def test_every_sheet_of_a_workbook_is_read(a5e):
    book = openpyxl.Workbook()
    book.active.append(["About this file"])
    for title, natural in (("One", 11), ("Two", 21)):
        sheet = book.create_sheet(title)
        sheet.append(["Who", "When", "Total", "d20"])
        sheet.append(["Tor", datetime(2024, 3, 14, 12), 17, natural])
    book.save("file")
    assert a5e("import file")["skipped_rows"] == [
        {"place": "Two, row 2", "reason": "a d20 cannot show 21"}
    ]
    assert summary(a5e) == [("2024-03-14", "Tor", 17, 11)]


def test_an_ambiguous_date_stops_the_import_until_the_order_is_given(a5e):
    write("Date,Who,Total\n01/02/2024,Tor,9\n")
    assert "01/02/2024 (row 2)" in a5e.refuses("import file")
    a5e("import file --day-first")
    assert summary(a5e) == [("2024-02-01", "Tor", 9, None)]


def test_columns_that_cannot_be_guessed_can_be_named(a5e):
    write("Held,Summe,Time\nTor,9,00:35:40\nTor,lots,\n")
    assert "--column" in a5e.refuses("import file")
    done = a5e("import file --column character=held --column total=Summe")
    assert done["skipped_rows"] == [
        {"place": "row 3", "reason": "its total, 'lots', is not a number"}
    ]
    assert holds(imported(a5e)[0], total=9, rolled_at=None, characters=["Tor"])


@pytest.mark.parametrize("command", ["import", "character import"])
@pytest.mark.parametrize(
    "rest", ["\nTor,10,\nTor,11,\n", "\nTor,10,\nTor,11,", '\nTor,10,\nTor,11,"fine"\n', ""]
)
def test_a_quotation_that_is_not_closed_cannot_swallow_rows(a5e, command, rest):
    write(f'Name,Total,Level\nTor,9,"oops{rest}')
    assert "row 2" in a5e.refuses(f"{command} file")


def test_a_row_of_totals_is_no_roll(a5e):
    write("Who,Total,Natural\nTor,9,4\nTor,12,7\nTotal,21,11\n")
    assert holds(a5e("import file"), rolls=2, skipped=1)


def test_quotes_that_lose_nothing_are_read(a5e):
    write('Who;Total;Notes\n"Big" Tor;9;\nTor;10;"two\nlines,"\n')
    assert holds(a5e("import file"), rolls=2, skipped=0)
    assert [it["characters"] for it in imported(a5e)] == [["Big Tor"], ["Tor"]]


@pytest.mark.parametrize(
    ("rows", "limit"),
    [
        ('<row r="999999999"><c r="A999999999"><v>1</v></c></row>', "1,048,576 rows"),
        ('<row><c r="XFD1"/></row>' * 3000, "5,000,000 cells"),
        (f"<row>{'<c/>' * 10**6}</row>", "100 times its size"),
    ],
    ids=["far row", "far columns", "packed"],
)
def test_a_small_workbook_that_would_fill_the_memory_is_refused(a5e, rows, limit):
    openpyxl.Workbook().save("empty")
    with ZipFile("empty") as empty, ZipFile("file", "w", ZIP_DEFLATED) as book:
        for name in empty.namelist():
            filled = f"<sheetData>{rows}</sheetData>"
            text = re.sub("<sheetData ?(/>|></sheetData>)", filled, empty.read(name).decode())
            book.writestr(name, text)
    assert limit in a5e.refuses("import file")


def test_a_blank_level_is_reported(a5e):
    write("Name,Level,CR,Dex\nPip,,,12\nWolf,,1,12\nMira,,,16\n")
    pip, wolf, mira = (it["not_carried_over"] for it in a5e("character import file")["characters"])
    assert "no level in the file, so it is 1" in pip
    assert "level" not in str(wolf + mira) and a5e("character show Mira")["level"] == 5


def test_our_own_export_comes_back_with_faces_times_and_secrecy(a5e, new_table):
    a5e.play("""
        check Mira stealth --task =guard --adv -e -d 7,17,2
        check Tor str --secret -d 3
        check Tor str -d 4
        undo
        export -o rolls.csv --view gm""")
    other = new_table()
    other("init Other --rules target21")
    assert holds(other("import rolls.csv"), rolls=2, d20_faces=3, secret=1, skipped=1)
    mira = imported(other)[0]
    assert faces(mira) == [(20, 7, True), (20, 17, False), (4, 2, False)]
    assert holds(mira, total=25, rolled_at=a5e("explain 5")["at"])
    assert "stealth · =guard" in mira["text"]


PARTY = """Name,Level,CR,STR,Dexterity,Wisdom,Willpower,Skills,Saves,Class
Pip,3,,8,16 (+3),12,14,"Stealth; swimming",dex,Rogue
Wolf,,1/4,12,15,12,,Perception +3,,
Titan,1,,45,10,10,10,,,
"""


def test_a_party_sheet_says_what_it_could_not_carry_over(a5e):
    write(PARTY)
    done = a5e("character import file")
    assert holds(a5e("character show Pip"), level=3, skills=["stealth"], saves=["dex"], npc=False)
    assert holds(a5e("character show Wolf"), cr="1/4", skills=["perception +3"], secret=True)
    left_out = " ".join(done["characters"][0]["not_carried_over"])
    assert "swimming" in left_out and "wil" in left_out and "Class" in done["warnings"][0]
    assert [it["place"] for it in done["skipped_rows"]] == ["row 4"]


def test_the_same_party_sheet_serves_target21(target21):
    write(PARTY)
    target21("character import file")
    pip = target21("character show Pip")
    assert (pip["scores"]["wil"], pip["skills"]) == (14, ["swimming"])


def test_importing_again_records_only_what_changed_and_leaves_secrets_alone(a5e):
    write(PARTY)
    a5e.play("character import file\ncharacter set Pip --str 3 --secret")
    assert a5e("character import file")["id"] is None
    write(PARTY.replace("Pip,3", "Pip,4").replace("Stealth;", "Arcana;"))
    a5e("character import file")
    assert a5e("log --last 1")[0]["text"] == "Pip's sheet: level 4, arcana, no longer stealth"
    assert a5e("character show Pip")["scores"]["str"] == 3


def test_a_foundry_actor_of_either_system_gives_the_same_bonuses(a5e):
    dnd5e = {
        "name": "Bard",
        "type": "character",
        "data": {
            "abilities": {"cha": {"value": 18, "proficient": 1}},
            "skills": {"per": {"value": 2}, "prc": {"value": 0.5}},
        },
        "items": [{"type": "class", "data": {"levels": n}} for n in (6, 4)],
        "effects": [{"label": "Rage"}],
        "flags": {"dnd5e": {"jackOfAllTrades": True}},
    }
    skills = {"prc": {"proficient": 1, "expertiseDice": 2, "specialties": ["farSight"]}}
    system = {"abilities": {"wis": {"value": 14}}, "skills": skills, "details": {"cr": 0.5}}
    write(json.dumps([{"actor": dnd5e}, {"name": "Spy", "type": "npc", "system": system}]))

    assert "the effect Rage" in a5e("character import file")["characters"][0]["not_carried_over"]
    assert a5e("check Bard persuasion -d 10")["total"] == 22
    assert a5e("check Bard perception -d 10")["total"] == 12
    assert a5e("passive Spy perception")["total"] == 17
    assert a5e("passive Spy perception --specialty farsight")["total"] == 18
