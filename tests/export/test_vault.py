"""The wiki: what it tells, that it is safe to open, and that it loses nothing of the GM's."""

import json
import random
import re
import shutil
import zipfile
from pathlib import Path

import pytest
import yaml

from ledger import Options, Refused, Sheet, inputs
from tests import random_play
from tests.export import obsidian
from tests.table import seeds
from tests.test_random_campaigns import leaks

MIRA, DOOR = "Characters/Mira.md", "Tasks/crypt door.md"


def unlinked(note):
    return re.sub(r"\[\[[^|\]]*\|([^\]]*)\]\]", r"\1", obsidian.shown(note))


def test_it_says_when_the_door_was_tried_and_who_has_the_amulet(holdenshire):
    vault = obsidian.of(holdenshire)
    obsidian.check(vault)
    door = unlinked(vault[DOOR])
    assert re.search(r"Session 1 .*\n+Mira failed .*\n+Session 2 .*\n+Tor succeeded", door)
    holdenshire.play("session start\ncheck Tor str --dc 5 --task 'crypt door' --dice 9")
    assert "Done: Session 2" in unlinked(obsidian.of(holdenshire)[DOOR])
    assert obsidian.parts(vault[DOOR])[0]["status"] == "done"
    assert "Held by Mira." in unlinked(vault["Things/amulet.md"])
    assert "Held by Pip." in unlinked(obsidian.of(holdenshire, "gm", "gm")["Things/amulet.md"])


def test_a_characters_note_has_their_sheet_story_standings_and_luck(holdenshire):
    vault = obsidian.of(holdenshire)
    tor = unlinked(vault["Characters/Tor.md"])
    for told in ("str 18", "gold (25)", "Session 2", "hit 2 of 4; used rage", "Natural 20s: 1"):
        assert told in tor
    assert "Against Duke: won 1, lost 1, tied 0" in tor
    assert "They carry Hesk out" in vault["Characters/Hesk.md"]
    assert "| Mira | 30 | 14 | 5 | 5 | 5 | 5 |" in vault["Sessions/Session 2 - Under the hill.md"]


def test_what_a_foe_comes_by_is_in_their_story_and_not_the_sessions(holdenshire):
    holdenshire.play("session start\ngain Countess lantern")
    vault = obsidian.of(holdenshire, "gm")
    telling = {path for path, note in vault.items() if "Countess gained lantern" in unlinked(note)}
    assert telling == {"Characters/Countess.md", "Things/lantern.md"}


def test_the_players_vault_replaces_every_secret_of_the_gms(holdenshire):
    ours = obsidian.of(holdenshire, "gm")
    assert {"Characters/Countess.md", "Tasks/bribe the cook.md"} <= ours.keys()
    theirs = obsidian.of(holdenshire)
    assert theirs == obsidian.of(holdenshire, folder="fresh")
    everything = "".join(f"{path}{path.read_text('utf-8')}" for path in Path("vault").rglob("*.*"))
    assert not re.search("Countess|bribe|cook|84 hit", everything)


@pytest.mark.parametrize("seed", seeds(2))
def test_the_players_vault_is_what_their_own_archive_gives(new_table, seed):
    table, theirs = new_table(), new_table()
    random_play.play(table, seed, reveals=False)
    table("export -o players.jsonl")
    theirs("restore players.jsonl")
    obsidian.check(obsidian.of(table, "gm"))
    obsidian.check(vault := obsidian.of(table))
    assert vault == obsidian.of(theirs, folder="theirs")
    assert not leaks(re.sub("campaign-ledger.*|ledger: .*", "", "".join([*vault, *vault.values()])))


NASTY = [
    "Zoë [the] Bold?", "../Tor", "CON", "nul.txt", "tor!", "Index", "[[Mira]]", "![[map.png]]",
    "#tag and ^block", "a|b\\", "%%hush%% ==loud== $x$", "[x](http://example.org)", "<b>.</b>",
    "...", "C #", "長" * 60, "`code` *em* _em_", "- 1. > [!note]", "www.example.org!", "ｔｏｒ?",
]  # fmt: skip


def test_any_name_makes_a_portable_file_and_any_text_stays_text(a5e):
    campaign = a5e.campaign
    for text in NASTY:
        campaign.start_session(text)
        name = re.sub("[:=]", "", text)
        campaign.add_character(name, Sheet(hp=9, languages=[text], attacks=["bow +1 1d4"]))
        campaign.note(f"{text}\n---\n===\n    {text}\n```", public=True)
        how = Options(task=text.upper(), new_task=True, note=text)
        campaign.give(inputs.Call("contest", [(name, "str"), ("Tor", "str")], how))
        campaign.gain(name, text, new=True)
        campaign.open_dispute("last", text, text)
    vault = obsidian.of(a5e)
    obsidian.check(vault)
    assert sorted(path.name for path in Path().iterdir() if path.suffix != ".db") == ["vault"]
    headings = {obsidian.shown(note).strip().split("\n")[0] for note in vault.values()}
    assert {re.sub("[:=]", "", text) for text in NASTY} <= headings


def edit(path, old, new):
    file = Path("vault", path)
    text = file.read_text("utf-8")
    assert old in text
    file.write_text(text.replace(old, new, 1), "utf-8")


def test_exporting_again_changes_only_what_has_changed(holdenshire):
    before = obsidian.of(holdenshire)
    stamps = {path: Path("vault", path).stat().st_ino for path in before}
    holdenshire.play("give Pip Tor amulet\ncharacter rename Duke Earl")
    holdenshire(f"void {holdenshire('log --task pocket')[0]['id']} -w slip")
    after = obsidian.of(holdenshire)
    assert holdenshire.said == "" and after == obsidian.of(holdenshire, folder="fresh")
    assert before.keys() - after.keys() == {"Characters/Duke.md", "Tasks/pick Mira's pocket.md"}
    assert Path("vault", DOOR).stat().st_ino == stamps[DOOR]


@pytest.mark.parametrize("seed", seeds(3))
def test_whatever_the_gm_writes_wherever_is_kept_once(holdenshire, seed):
    rng, written = random.Random(seed), []
    changes = ["damage Mira 3", "character rename Mira Zed", "character rename Zed MIRA", "undo"]
    obsidian.of(holdenshire, "gm")
    for change in changes:
        for path, note in rng.sample(sorted(obsidian.notes("vault").items()), 12):
            lines, word = note.split("\n"), f"mine{len(written)}x"
            body = lines.index("---", 1) + 1 if lines[0] == "---" else 0
            place, how = rng.randrange(body, len(lines)), rng.choice(["line", "word", "property"])
            if how == "property" and body:
                lines.insert(rng.choice([1, body - 1]), f"{word}: yes")
            elif how == "word" and not lines[place].startswith("<!--"):
                lines[place] += f" {word}"
            else:
                lines.insert(place, word)
            written.append(word)
            encoding, newline = rng.choice([("utf-8", "\n"), ("utf-8-sig", "\r\n")])
            Path("vault", path).write_text("\n".join(lines), encoding, newline=newline)
        holdenshire(change)
        everything = "".join(obsidian.of(holdenshire, rng.choice(["gm", "player"])).values())
        assert [word for word in written if everything.count(word) != 1] == []


def test_a_changed_line_or_property_is_kept_and_the_rest_is_brought_up_to_date(holdenshire):
    obsidian.of(holdenshire)
    properties, body = obsidian.parts(Path("vault", MIRA).read_text("utf-8"))
    # As Obsidian writes them all again, when one is changed.
    front = yaml.dump(properties | {"side": "turncoat", "tags": ["pc"]}, sort_keys=False)
    Path("vault", MIRA).write_text(f"---\n{front.replace(chr(39), chr(34))}---\n{body}", "utf-8")
    edit(MIRA, "## Luck\n", "## Luck\nShe is cursed.\n")
    holdenshire("damage Mira 7")
    note = obsidian.of(holdenshire)[MIRA]
    assert "at the foot of Characters/Mira.md" in holdenshire.said
    assert note.endswith("## Kept from your edits\n\nShe is cursed.\n")
    assert obsidian.parts(note)[0] == properties | {"side": "turncoat", "tags": ["pc"], "hp": 23}
    assert obsidian.of(holdenshire)[MIRA] == note and holdenshire.said == ""


def test_an_unedited_note_is_known_without_the_manifest(holdenshire):
    obsidian.of(holdenshire, "gm")
    next(Path("vault").glob(".campaign-ledger-*")).unlink()
    holdenshire("damage Mira 7")
    assert obsidian.of(holdenshire) == obsidian.of(holdenshire, folder="fresh")


def test_writing_in_a_secret_note_is_kept_under_a_name_that_tells_nothing(holdenshire):
    obsidian.of(holdenshire, "gm")
    edit("Characters/Countess.md", "goes below. -->\n", "goes below. -->\nTall, and lisps.\n")
    vault = obsidian.of(holdenshire)
    assert obsidian.shown(vault["Your writing 1.md"]).strip() == "Tall, and lisps."
    assert (
        "Countess" not in str(vault) and "Countess.md (now Your writing 1.md)" in holdenshire.said
    )
    assert obsidian.of(holdenshire) == vault and holdenshire.said == ""
    again = obsidian.of(holdenshire, "gm")
    assert "lisps" in again["Characters/Countess.md"] and "Your writing 1.md" not in again


def test_a_look_at_the_past_keeps_the_writing_and_hides_the_name(holdenshire):
    obsidian.of(holdenshire, "gm")
    edit("Characters/Countess.md", "---\n", "Plots.\n---\n")
    holdenshire("export -f vault -o vault --view gm --at 3")
    assert "cha 18" not in (stub := obsidian.notes("vault")["Characters/Countess.md"])
    assert "Plots." in stub and "type:" not in stub
    assert "Countess" not in str(obsidian.of(holdenshire))


def test_the_gm_is_told_when_their_edit_keeps_a_secret(holdenshire):
    obsidian.of(holdenshire, "gm")
    edit("Sessions/Session 1 - The duke's errand.md", "spy on him.", "spy on him. ^a1b2c3")
    Path("vault/Mine").mkdir()
    shutil.copy("vault/Characters/Troll.md", "vault/Mine/Boss.md")
    for _ in range(2):
        obsidian.of(holdenshire)
        assert "Session 1 - The duke's errand.md may hold secrets" in holdenshire.said
        assert "Secrets may be left in Mine/Boss.md" in holdenshire.said


@pytest.mark.parametrize("manifest", ["kept", "lost"])
def test_a_note_that_is_copied_or_renamed_is_the_gms(holdenshire, manifest):
    obsidian.of(holdenshire, "gm")
    shutil.copy("vault/Characters/Countess.md", "vault/C.md")
    shutil.copy(Path("vault", MIRA), "vault/M.md")
    Path("vault/Characters/Pip.md").rename("vault/Characters/Pipkin.md")
    for path in Path("vault").rglob("*.md"):  # As Obsidian does.
        path.write_text(path.read_text("utf-8").replace("[[Characters/Pip|", "[[Pipkin|"), "utf-8")
    if manifest == "lost":
        next(Path("vault").glob(".campaign-ledger-*")).unlink()
    theirs = {
        path: obsidian.notes("vault")[path] for path in ("C.md", "M.md", "Characters/Pipkin.md")
    }
    obsidian.of(holdenshire)
    assert obsidian.of(holdenshire) == obsidian.of(holdenshire, folder="fresh") | theirs


def test_two_who_swap_names_keep_their_writing(holdenshire):
    obsidian.of(holdenshire)
    pasted = obsidian.parts(obsidian.notes("vault")["Things/rages.md"])[1]
    edit(MIRA, "<!-- campaign-ledger ", f"{pasted}\n<!-- campaign-ledger ")
    holdenshire.play("character rename Mira X\ncharacter rename Tor Mira\ncharacter rename X Tor")
    vault = obsidian.of(holdenshire)
    assert vault.keys() == obsidian.of(holdenshire, folder="fresh").keys()
    assert pasted in vault["Characters/Tor.md"] and vault["Characters/Tor.md"].count("dex 16") == 1


def test_properties_as_json_and_names_like_numbers(holdenshire):
    holdenshire("character add 1e3")
    properties, body = obsidian.parts(obsidian.of(holdenshire)[MIRA])
    front = json.dumps(properties | {"tags": ["pc"]}, indent=2)
    Path("vault", MIRA).write_text(f"---\n{front}\n---\n{body}", "utf-8")
    vault = obsidian.of(holdenshire)
    assert obsidian.parts(vault[MIRA])[0] == properties | {"tags": ["pc"]}
    assert "name: '1e3'" in vault["Characters/1e3.md"]


def test_a_file_that_is_not_ours_is_never_touched(holdenshire, a5e):
    Path("vault/Characters").mkdir(parents=True)
    Path("outside.md").write_text("outside")
    Path("vault/Characters/Tor.md").symlink_to(Path("outside.md").resolve())
    Path("vault/Characters/mira.md").write_text("My own Mira")
    Path("vault/Index.md").write_bytes(b"caf\xe9")
    a5e("export -f vault -o vault")
    shutil.copy("vault/Characters/Tor (2).md", "vault/Characters/Tor (2) 1.md")
    before = {path: path.read_bytes() for path in Path().rglob("*.md")}
    for table in (holdenshire, a5e, holdenshire):
        table("export -f vault -o vault")
    assert {path: path.read_bytes() for path in before} == before
    assert "[[Characters/Mira (3)|Mira]]" in Path("vault/Index (3).md").read_text("utf-8")


def test_a_zip_unpacks_to_the_same_folder(holdenshire):
    holdenshire("export -o wiki.zip")
    with zipfile.ZipFile("wiki.zip") as archive:
        archive.extractall("unpacked")
    assert obsidian.notes("unpacked") == obsidian.of(holdenshire)
    assert list(Path("unpacked").glob(".campaign-ledger-*.json"))


def test_what_cannot_be_a_vault_is_refused_and_nothing_is_written(a5e):
    Path("file").write_text("mine")
    Path("linked").mkdir()
    Path("linked/Tasks").symlink_to(Path().resolve())
    refusals = {
        "": "--output", "-o file": "not a plain folder", "-o linked": "not a plain folder",
        "-o no/such": "Cannot write", "-o v --session 1": "whole campaign", "-o v --recap": "recap",
    }  # fmt: skip
    before = sorted(Path().iterdir())
    for flags, why in refusals.items():
        assert why in a5e.refuses(f"export -f vault {flags}")
    assert sorted(Path().iterdir()) == before and len(list(Path("linked").iterdir())) == 1
    a5e("export -f vault -o v")
    Path("v/Index.md").write_bytes(Path("v/Index.md").read_bytes() + b"caf\xe9")
    assert "Index.md is no longer in UTF-8" in a5e.refuses("export -f vault -o v")
    next(Path("v").glob(".campaign-ledger-*")).write_text("{")
    with pytest.raises(Refused, match="is damaged"):
        a5e.campaign.export("vault", "v")
