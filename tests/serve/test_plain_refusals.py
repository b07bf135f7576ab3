"""Whatever is typed into any box, a refusal has the page's words and none of a program's."""

import json
import re
import time
from itertools import count

import lxml.html
import pytest

from ledger.web.fields import FIELDS
from tests.serve.controls import SAMPLES, buttons, form_of
from tests.serve.serving import client_of
from tests.test_refusals import calls, texts

WRONG = ("twelve 15", "-100000")
OF_A_PROGRAM = re.compile(
    r"(?<![\w-])--[a-z]|`|\$\.|\w_\w|\w=(True|False|None)|\b(int|str)'|Input s"
)
OF_THE_TERMINAL = {
    "at", "columns", "day_first", "db", "dry_run", "format", "host", "into_sessions", "last",
    "output", "port", "recap", "receipts", "replace", "rules", "search", "session", "speakers",
    "view", "word",
}  # fmt: skip


def sensible(form):
    """What a user would have filled in."""
    filled = {}
    for box in form.xpath(".//input[@name] | .//select[@name]"):
        name = re.search(r"(\w+)(\[.*)?$", box.name)[1]
        if box.get("type") == "radio" or (box.get("type") and box.get("data-needs")):
            filled.setdefault(box.name, box.get("value"))
        elif box.get("data-needs") or name == "dc":
            filled[box.name] = (
                SAMPLES.get(name) or "".join(box.xpath("option[2]/@value")) or "Al +1"
            )
    return {name: value for name, value in filled.items() if value}


@pytest.mark.parametrize("which", ["console", "phone"])
def test_no_refusal_of_anything_typed_has_a_flag_or_a_python_name(explore, which):
    said, tried, keys = set(), set(), count()
    for explored in explore(which):
        client = client_of(explored.moment.new_link())
        for form in {form_of(it) for html in explored.screens.values() for it in buttons(html)}:
            fixed = json.loads(form.get("data-with", "{}"))
            for box in form.xpath(".//input[@name][not(@type)]") if "do" in fixed else ():
                case = fixed["do"], re.sub(r"\[.+", "[]", box.name)
                for wrong in WRONG if case not in tried else ():
                    fields = [*(sensible(form) | {box.name: wrong}).items()]
                    body = {"key": str(next(keys)), "fixed": fixed, "fields": fields}
                    while (reply := client.post("do", json=body)).status_code == 429:
                        time.sleep(0.1)
                    assert reply.status_code in (200, 409), (case, reply.text)
                    if notice := reply.json()["notice"]:
                        said.add(lxml.html.fromstring(notice).text_content())
                tried.add(case)
    assert len(said) > (60 if which == "console" else 2)
    assert [text for text in said if OF_A_PROGRAM.search(text)] == []


def test_every_field_that_a_refusal_names_has_a_label():
    named = {name for _, call in calls("fields") for name in texts(*call.args)}
    ways = (call.args[:1] for _, call in calls("Field", "Give", "Omit"))
    named |= {name for first in ways for name in texts(*first)}
    assert named - FIELDS.keys() - OF_THE_TERMINAL == set()
