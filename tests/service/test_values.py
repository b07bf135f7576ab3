"""A wrongly typed value is converted without loss, or refused by name. It is never stored."""

import ast
import dataclasses
import re
from contextlib import suppress
from pathlib import Path

import msgspec
import pytest
from hypothesis import HealthCheck, given, settings, strategies as st

import ledger
from ledger import Amendment, Answer, Effect, Options, Refused, Sheet, inputs
from ledger.errors import Field, Give
from ledger_cli.wording import flag
from tests.cli.test_command_line import every_command

SOURCES = sorted(Path(ledger.__file__).parent.rglob("*.py"))
SOUND = {
    "name": "Mira", "rules": "a5e", "settings": {"retry-lock": "off"}, "ability": "dex",
    "old": "Tor", "new": "Thor", "text": "Rain", "condition": "poisoned", "label": "fog",
    "id_or_label": "fog", "kind": "check", "parties": [("Mira", "dex")], "expression": "d6",
    "id": "last", "amendment": Amendment(mods=["+1"]), "why": "so", "outcome": "success",
    "raised_by": "Mira", "path": "none.csv", "length": "long", "to": 3, "target": "Tor",
    "names": ["Mira"], "amount": 3, "thing": "gold", "power": "rage", "after": "Tor",
}  # fmt: skip
ODD = st.sampled_from(
    [
        7.0,
        7.5,
        1,
        0,
        -1,
        True,
        None,
        "7",
        "worst",
        "",
        b"7",
        2**70,
        float("nan"),
        object(),
        "\ud800",
    ]
)
VALUES = ODD | st.lists(ODD, max_size=2) | st.dictionaries(st.sampled_from(["Mira", "dex", 3]), ODD)


def commands(parent=inputs.Command):
    for child in parent.__subclasses__():
        yield from commands(child) if child.__name__[0] == "_" else [child]


def variants(kind, value):
    """The command with the value in each of its fields, and in each field of its parts."""
    needed = (it.name for it in msgspec.structs.fields(kind) if it.required)
    sound = kind(**{name: SOUND[name] for name in needed})
    for name, held in msgspec.structs.asdict(sound).items():
        yield msgspec.structs.replace(sound, **{name: value})
        for part in dataclasses.fields(held) if dataclasses.is_dataclass(held) else ():
            changed = dataclasses.replace(held, **{part.name: value})
            yield msgspec.structs.replace(sound, **{name: changed})


def test_no_value_in_any_field_of_any_command_harms_the_ledger(a5e):
    a5e("check Mira dex --dc 10")

    @settings(
        max_examples=25, deadline=None, derandomize=True, database=None,
        suppress_health_check=list(HealthCheck),
    )  # fmt: skip
    @given(VALUES)
    def give_everywhere(value):
        for command in (it for kind in commands() for it in variants(kind, value)):
            with suppress(Refused):
                a5e.campaign.give(command)

    give_everywhere()
    assert len(a5e("log")) > 50 and a5e("verify")["ok"]


def test_what_can_be_converted_without_loss_is(a5e):
    campaign = a5e.campaign
    assert campaign.check("Tor", "dex", Options(dice=[7.0], no_critical=1, dc=7.0)).total == 7
    assert campaign.check("Tor", "dex", Options(total=12.0, expertise=True)).total == 12
    campaign.add_character("Pip", Sheet(cr=0.25), npc=1)
    campaign.change_character("Tor", Sheet(level=6.0))
    campaign.add_circumstance("rope", Effect(reopens=1))
    assert (campaign.character("Pip").cr, campaign.character("Tor").level) == ("1/4", 6)
    assert campaign.verify().ok


@pytest.mark.parametrize(
    ("field", "do"),
    [
        ("keep", lambda it: it.amend("last", Amendment(reroll=True, keep="worst"))),
        ("dice", lambda it: it.check("Tor", "dex", Options(dice=[7.5]))),
        ("level", lambda it: it.change_character("Tor", Sheet(level="high"))),
        ("npc", lambda it: it.add_character("Pip", npc=2)),
        ("word", lambda it: it.answer("last", Answer(word=b"sevenherons"))),
    ],
)
def test_what_cannot_is_refused_by_name(a5e, field, do):
    before = a5e.play("check Tor dex\nreceipt")
    with pytest.raises(Refused, match=f"`{field}` has the wrong"):
        do(a5e.campaign)
    assert a5e("receipt") == before


def test_a_refusal_has_its_facts_and_ways_out_and_each_front_end_words_them(a5e):
    a5e("check Tor str --dc 30 --task '{insist}' --dice 2")
    with pytest.raises(Refused, match="With `insist=True` the") as caught:
        a5e.campaign.check("Tor", "str", Options(task="{insist}"))
    assert (caught.value.facts["n"], caught.value.ways_out) == (
        5,
        [Give("insist"), Give("repeatable")],
    )
    assert re.search("'{insist}'.*With --insist the", a5e.refuses("check Tor str -t '{insist}'"))


def calls(*names):
    for path in SOURCES:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in names:
                yield path.name, node


def test_the_library_spells_no_flag_and_names_only_fields_that_have_one():
    assert [it.name for it in SOURCES if re.search(r"(?<![\w-])--[a-z{]", it.read_text())] == []
    flags = {it for _, command in every_command() for param in command.params for it in param.opts}
    for path, node in calls("Field", "Give", "Omit"):
        # Their Field is pydantic's.
        foreign = path in (
            "tables.py",
            "api.py",
            "presses.py",
            "logs.py",
        )
        if not foreign and isinstance(node.args[0], ast.Constant):
            assert flag(Field(node.args[0].value, True)) in {*flags, "--db"}


def test_users_text_is_never_part_of_a_template():
    for path, node in calls("Refused", "StoreFailed"):
        assert not (node.keywords and ast.JoinedStr in map(type, node.args)), (path, node.lineno)
