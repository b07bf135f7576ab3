"""Every refusal in the source is data, and every front end can word its way out."""

import ast
import re
from functools import cache
from pathlib import Path

import pytest

from ledger import Campaign, Options, Refused, errors, inputs
from ledger.errors import Field, Give, Use
from ledger.web.wording import CONTROLS, for_a_player, for_the_console
from ledger_cli.wording import command_of, typed
from tests.cli.test_command_line import every_command

SOURCE = Path(errors.__file__).parent
REFUSALS = ("Refused", "Forbidden", "Unseen", "StoreFailed", "Rejected", "Unwanted", "Advice")
REFUSALS += ("Doubtful",)


@cache
def every_call():
    return [
        (f"{path.relative_to(SOURCE)}:{node.lineno}", node)
        for path in sorted(SOURCE.rglob("*.py"))
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
    ]


def calls(*names):
    return [(place, call) for place, call in every_call() if call.func.id in names]


def texts(*nodes):
    parts = (part for node in nodes for part in ast.walk(node))
    return [part.value for part in parts if isinstance(getattr(part, "value", None), str)]


def test_no_value_is_put_into_a_refusal_but_as_a_fact():
    formatted = [
        place
        for place, call in calls(*REFUSALS)
        if any(isinstance(part, ast.JoinedStr) for text in call.args for part in ast.walk(text))
    ]
    assert formatted == []


def test_no_refusal_names_a_flag_or_a_command_of_the_terminal():
    terminal = re.compile(r"`|(?<![\w-])--[a-z]")
    named = [
        place for place, call in calls(*REFUSALS) if any(map(terminal.search, texts(*call.args)))
    ]
    assert named == []


def test_every_gap_in_a_refusal_has_its_fact():
    for place, call in calls(*REFUSALS):
        given = {keyword.arg for keyword in call.keywords}
        for spread in (keyword.value for keyword in call.keywords if keyword.arg is None):
            if not isinstance(spread, ast.Call):
                break  # Its facts come from elsewhere.
            given.update(texts(spread))
        else:
            assert set(re.findall(r"\{(\w+)", " ".join(texts(*call.args)))) <= given, place


def test_every_way_out_is_one_that_each_front_end_has():
    ways = {name for _, call in calls("uses") for name in texts(*call.args)}
    ways |= {name for _, call in calls("Use") for name in texts(call.args[0])}
    assert ways == CONTROLS.keys()
    commands = dict(every_command())
    for way in ways:
        assert hasattr(Campaign, way) and command_of(Use(way)) in commands, way


def test_one_refusal_in_each_front_ends_words():
    refusal = Refused(
        "{name} is locked out.", "Give {insist}, or use {amend}.",
        name="{Mira}", insist=Give("insist"), amend=Use("amend", 7),
    )  # fmt: skip
    assert str(refusal) == "{Mira} is locked out. Give `insist=True`, or use `amend(7)`."
    assert refusal.worded(typed) == "{Mira} is locked out. Give --insist, or use `amend 7`."
    assert for_the_console(refusal) == (
        "{Mira} is locked out. Give “Insist, and record it anyway”, or use “Amend” (#7)."
    )
    assert for_a_player(refusal) == "{Mira} is locked out. Ask the GM."
    own = Refused("Too few.", "Give {dice}.", dice=Field("dice"))
    assert for_a_player(own) == "Too few. Give “Real dice”."


@pytest.mark.parametrize(
    ("kind", "given"),
    [
        (inputs.Call, {"kind": "check", "parties": [], "dcc": 15}),
        (inputs.Call, {"kind": "check", "parties": [], "options": {"dcc": 15}}),
        (inputs.AddCharacter, {"name": "Pip", "sheet": {"dcc": 15}}),
        (inputs.AddCircumstance, {"label": "fog", "effect": {"dcc": 15}}),
        (inputs.AnswerCall, {"id": 5, "answer": {"dcc": 15}}),
        (inputs.Amend, {"id": 5, "amendment": {"dcc": 15}}),
    ],
)
def test_a_field_that_is_not_known_is_refused_at_any_depth(kind, given):
    with pytest.raises(Refused, match="There is no field 'dcc'"):
        inputs.converted(given, kind)


def test_any_command_can_be_given_with_no_builder(a5e):
    roll = a5e.campaign.give(inputs.Call("check", [("Tor", "str")], Options(dc=12, dice=[8])))
    assert roll.outcome == "success"
