"""What GMs on Windows and macOS type, as far as any system can check it."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from ledger_cli.commands.shell import split
from tests.table import CAMPAIGN


@pytest.mark.parametrize("platform", ["darwin", "win32"])
@pytest.mark.parametrize(
    ("line", "words"),
    [
        (r"export -o logs\recap.html", ["export", "-o", r"logs\recap.html"]),
        (r'backup "C:\My Games\1.db"', ["backup", r"C:\My Games\1.db"]),
        (
            "note “Tor's #1 idea” --task=‘Mira’s door’",
            ["note", "Tor's #1 idea", "--task=Mira’s door"],
        ),
        ('note „so es“ ”så här” “half straight"', ["note", "so es", "så här", "half straight"]),
        ("note \"a “b” —so\" thieves’ 'c “d”'", ["note", "a “b” —so", "thieves’", "c “d”"]),
        ("check\u00a0Tor —dc 5 –mod –d4", ["check", "Tor", "--dc", "5", "--mod", "–d4"]),
    ],
)
def test_the_shell_splits_a_line_as_it_was_meant(monkeypatch, platform, line, words):
    monkeypatch.setattr(sys, "platform", platform)
    assert split(line) == words


def test_a_backslash_escapes_punctuation_except_on_windows(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    assert split(r'My\ Log\ \(1\).db "a \"b\""') == ["My Log (1).db", 'a "b"']
    monkeypatch.setattr(sys, "platform", "win32")
    assert split(r'\\nas\games\_a.db "..\b\"') == [r"\\nas\games\_a.db", "..\\b\\"]


def test_a_curly_quotation_must_be_closed():
    with pytest.raises(ValueError):
        split("note “the door")


def test_a_tilde_is_the_home_folder_wherever_a_file_is_named(a5e, new_table, monkeypatch):
    home = Path("home #1 é%20").resolve()
    home.mkdir()
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(home))
    (home / "kept.json").write_text(json.dumps({"receipts": [], "words": []}))
    (home / "party.csv").write_text("name,level,dex\nPip,1,12\n")

    a5e.play("character import ~/party.csv\nexport --view gm -o ~/all.jsonl\nbackup ~/copy.db")
    a5e("backup ~copy.db")

    assert a5e("verify ~/all.jsonl --receipt-file ~/kept.json")["ok"]
    assert new_table("~/new.db")("restore ~/all.jsonl") and (home / "new.db").exists()
    assert new_table("~/copy.db")("character show Pip") and Path("~copy.db").exists()
    assert "is a ledger" in a5e.refuses("export -o ~/copy.db")


def test_a_piped_shell_reads_the_utf_16_that_powershell_writes(a5e):
    script = "note “Café”\r\n".encode("utf-16")
    done = subprocess.run([*CAMPAIGN, "--db", a5e.db, "shell"], input=script, capture_output=True)
    assert done.returncode == 0 and "Café" in done.stdout.decode()
