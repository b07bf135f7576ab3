"""The manual's examples run, and it leaves out nothing that is offered."""

import re
import typing
from pathlib import Path

import click
import pytest

import ledger
from ledger import events
from tests.cli.test_command_line import every_command
from tests.released.offered import routes

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text("utf-8")


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.M | re.S)


def having(language):
    found = [path for path in PAGES if blocks(path.read_text("utf-8"), language)]
    return pytest.mark.parametrize("path", found, ids=lambda path: path.name)


@having("console")
def test_commands_print_what_the_manual_shows(new_table, path):
    """An ellipsis stands for whatever differs from run to run."""
    text = path.read_text("utf-8")
    for name, rows in re.findall(
        r"`(\w+\.(?:csv|toml))`[^`]*```(?:csv|toml)\n(.*?)```", text, re.S
    ):
        Path(name).write_text(rows, "utf-8")
    table = new_table("campaign.db")
    unrun, *examples = "".join(blocks(text, "console")).split("$ campaign ")
    assert unrun == ""
    for example in examples:
        line, _, shown = example.partition("\n")
        printed = table.run(line)[1] + table.said
        assert re.fullmatch(".*".join(map(re.escape, shown.split("…"))), printed), (line, printed)


@having("python")
def test_python_examples_run(path):
    for code in blocks(path.read_text("utf-8"), "python"):
        assert "assert " in code
        exec(code, {})


def test_the_party_sheet_in_the_manual_imports_whole(a5e):
    Path("party.csv").write_text(*blocks(page("importing-sheets"), "csv"))
    done = a5e("character import party.csv")
    assert (len(done["characters"]), done["skipped"], done["warnings"]) == (2, 0, [])


def test_every_power_in_the_manual_goes_on_a_sheet_as_it_is(a5e):
    lines = "".join(blocks(page("powers"), "powers")).splitlines()
    spent = {it for line in lines for it in re.findall(r"spends (slot \d|[a-z ]*[a-z])", line)}
    sheet = [f'--attack "{it} +5 1d8 slashing"' for it in ("sword", "bite", "claw")]
    sheet += [f'--counter "{it}=3"' for it in spent] + [f'--power "{it}"' for it in lines]
    a5e.text(f"character add Quill {' '.join(sheet)}")
    assert a5e.said == ""
    assert len(a5e("character show Quill")["powers"]) == len(lines) > 30


def test_every_command_and_flag_is_documented():
    text = page("commands")
    for name, command in every_command():
        assert isinstance(command, click.Group) or re.search(f"`{name}[ `]", text), name
        for flag in (flag for it in command.params for flag in it.opts if flag.startswith("--")):
            assert re.search(f"`{flag}[ `]", text), (name, flag)


def test_every_python_name_and_route_is_documented():
    names = [*ledger.__all__, *(it for it in dir(ledger.Campaign) if not it.startswith("_"))]
    assert [name for name in names if f"`{name}`" not in page("python-api")] == []
    assert [route for route in routes() if f"`{route}`" not in page("http-api")] == []


def test_every_event_and_field_is_documented():
    rows = dict(re.findall(r"^\| `([a-z-]+)` \| (.*)", page("archive-format"), re.M))
    for kind in typing.get_args(events.AnyEvent):
        own = set(kind.__struct_fields__) - set(events.Event.__struct_fields__)
        assert own <= set(re.findall(r"`(\w+)`", rows[kind.__struct_config__.tag]))


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for link in re.findall(r'(?:\]\(|src=")(?!https:)([^)"]+)', path.read_text("utf-8")):
        name, _, anchor = link.partition("#")
        target = path.parent / name if name else path
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", it).replace(" ", "-") for it in headings], link
    assert path.name == "README.md" or f"(docs/{path.name})" in PAGES[0].read_text("utf-8")
