import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest

from ledger_cli.completion import completions
from ledger_cli.root import campaign
from tests.table import CAMPAIGN, holds


def every_command(group=campaign, path=()):
    for name, command in group.commands.items():
        yield " ".join((*path, name)), command
        if isinstance(command, click.Group):
            yield from every_command(command, (*path, name))


@pytest.mark.parametrize("name", [name for name, _ in every_command()])
def test_every_help_has_an_example_that_parses(a5e, name):
    examples = re.findall(
        r"^ +campaign (.*)", a5e.text(f"{name} --help").split("Example:")[1], re.M
    )
    assert examples
    for example in examples:
        words, command = shlex.split(example.partition("<")[0]), campaign
        words = words[2:] if words[0] == "--db" else words
        while isinstance(command, click.Group):
            command = command.commands[words.pop(0)]
        command.make_context(name, words)


def test_help_loads_no_database_code():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *CAMPAIGN[1:], "check", "--help"],
        capture_output=True, text=True, check=True,
    )  # fmt: skip
    assert "click" in done.stderr
    assert not re.search("sqlmodel|sqlalchemy|sqlite3|alembic", done.stderr)


def test_a_check_loads_nothing_that_only_other_commands_need(a5e):
    done = a5e.process("check", "Mira", "dex", env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"})
    assert done.returncode == 0 and "sqlmodel" in done.stderr
    assert not re.search(
        r"\| +(alembic|icepool|jinja2|fastapi|lxml|openpyxl|psycopg|rich|prompt_toolkit)\n",
        done.stderr,
    )


def test_exit_codes_tell_done_from_refused_from_wrong_usage(a5e):
    lines = ["check Tor dex --dc 30 -d 2", "check Nobody dex", "check --dc", "chekc"]
    assert [a5e.run(line)[0] for line in lines] == [0, 1, 2, 2]
    assert "Did you mean check" in a5e.said


def test_a_piped_shell_prints_a_line_of_json_each_and_stops_at_a_refusal(a5e):
    script = (
        "\ufeff# Tonight\r\n\r\ncampaign check Tor dex -d 4\r\nretries\r\ncheck Nobody dex\nroll d6"
    )
    done = a5e.process("--json", "shell", input=script)
    first, second = map(json.loads, done.stdout.splitlines())
    assert (first["total"], second, done.returncode) == (4, [], 1)
    assert "line 5" in done.stderr
    assert a5e("log")[-1]["id"] == first["id"]


def test_hurried_typing_is_understood_or_set_right(a5e):
    assert "--dc" in a5e.refuses("check Mira stealth 15")
    assert "before the command" in a5e.refuses("log --json")
    assert "Intelligence" not in a5e.refuses("check Mira in")
    a5e("character add Pip --skill 'arcana, history' --language common,elvish")
    assert holds(
        a5e("character show Pip"), skills=["arcana", "history"], languages=["common", "elvish"]
    )
    posted = a5e.text("check Mira dex --call").splitlines()[-1]
    assert a5e(f"verify --receipt '{posted}'")["proved_up_to"]


def test_the_shell_completes_commands_flags_and_names(a5e):
    assert completions("cir", a5e.desk) == ["circumstance "]
    assert completions("dispute s", a5e.desk) == ["settle "]
    assert completions("check Mira --hid", a5e.desk) == ["--hide-ruling "]
    assert completions("check mi", a5e.desk) == ["Mira "]
    assert completions("check Mira sle", a5e.desk) == ["sleightofhand "]


def test_escapes_and_line_breaks_in_users_text_stay_text(a5e):
    name = "Ev\x1b[2Jil\u202e"
    a5e.play(
        f"character add '{name}'\ncheck '{name}' dex --dc 30 --task '\x1b]0;x\x07' -n '\x9b1m'"
    )
    a5e("note --public 'Hm\n#9 Mira · Dexterity · d20 20 = 23 · success'")
    a5e("dispute open 6 --by '\x1b[1m' --why '\x1b[1m'")
    for line in (
        "log",
        "explain 6",
        "retries",
        "character list",
        "stats",
        "replay",
        "dispute list",
    ):
        done = a5e.text(line)
        assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", done)
        assert not re.search("^ *#9 Mira", done, re.M)
    assert "\x1b" not in a5e.refuses("check '\x1b[31mX' dex")


def test_the_demo_leaves_verified_ledgers_and_logs_in_a_new_folder(new_table):
    Path("campaign-demo").mkdir()
    output = new_table().text("demo")
    for system in ("a5e", "target21"):
        assert new_table(f"campaign-demo-2/{system}.db")("verify")["ok"]
        assert "Receipt" in Path(f"campaign-demo-2/{system}.md").read_text("utf-8")
    assert "target 23 · Richard wins" in output and "Try these next" in output


def test_no_option_carries_over_from_one_line_to_the_next(a5e):
    lines = ["--dc 15 --adv --secret --mod +2 --dice 3,9", "--dice 4", "--dc=5 -s -d 4", "-sd 4"]
    told = [a5e(f"check Tor athletics {line}") for line in lines * 2]
    said = [(it["secret"], it["results"][0]["total"]) for it in told]
    assert said == [(True, 18), (False, 11), (True, 11), (True, 11)] * 2
    # The oldest click names the short flag.
    assert re.search("Try 'campaign check (--help|-h)'", a5e.refuses("check"))
    assert "Say which skill or ability Tor uses" in a5e.refuses("check Tor")
