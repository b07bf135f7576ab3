"""Whatever a page sends, the console refuses it in words or takes it. It never fails."""

import json
from itertools import count, product

import httpx
import msgspec
import pytest

from ledger.web.gm import commands, routes

LOOKING = ("view=player", "at=2", "view=player&at=3", "at=999")
LONE = "\ud800"


@pytest.fixture
def console(a5e, serve):
    link = serve(a5e).address + a5e("invite --gm")["path"]
    client, keys = httpx.Client(base_url=link, trust_env=False, timeout=20), count()

    def post(route, **body):
        body = body if route in ("odds", "links") else {"key": str(next(keys))} | body
        as_json = {"content-type": "application/json"}
        return client.post(route, content=json.dumps(body), headers=as_json)

    client.send_json = post
    return client


def test_half_a_character_is_refused_in_every_field_of_every_command(a5e, console):
    before = a5e("receipt")
    for kind in commands.KINDS:
        for field in msgspec.structs.fields(kind):
            for value in (LONE, [LONE], {LONE: 1}, {"note": LONE}):
                answer = console.send_json("do", command={"do": kind.__name__, field.name: value})
                assert answer.status_code == 409, (kind, field.name)
    assert a5e("receipt") == before


@pytest.mark.parametrize("bad", [LONE, "\0"])
def test_no_route_fails_on_text_that_cannot_be_stored(a5e, console, bad):
    for route, body in [
        ("do", {"key": bad, "command": {"do": bad}}),
        ("do", {"command": {"do": "AddNote", "text": "Rain."}, bad: bad}),
        ("do", {"command": bad}),
        ("odds", {"do": "Call", "kind": bad, "parties": [[bad, bad]]}),
        ("line", {"line": f"check {bad} str"}),
        ("line", {"line": bad}),
        ("upload", {"name": f"{bad}.{bad}", "data": "AAAA"}),
        ("upload", {"name": "a.csv", "data": bad}),
    ]:
        answer = console.send_json(route, **body)
        assert answer.status_code < 500 and answer.json()["detail"], (route, body)
    assert console.send_json("links", afresh=bad).status_code < 500


def test_a_field_that_is_not_known_is_refused_on_every_route(a5e, console):
    before, call = a5e("receipt"), {"do": "Call", "kind": "check", "parties": [["Tor", "str"]]}
    answer = console.send_json("do", command=call | {"options": {"dcc": 15}})
    assert answer.json()["detail"] == "There is no field 'dcc'. Did you mean “DC”?"
    assert console.send_json("do", command=call, dcc=15).status_code == 422
    assert console.send_json("line", line="note Rain.", dcc=15).status_code == 422
    assert console.send_json("upload", name="a.csv", data="", dcc=15).status_code == 422
    assert console.send_json("links", dcc=15).status_code == 422
    assert a5e("receipt") == before


def test_every_question_is_answered_or_refused_in_any_view_at_any_moment(a5e, console):
    a5e.play("check Ogre str\ncharacter add Lurker --npc")
    asked = [route.path for route in routes.router.routes if "GET" in route.methods]
    for path in (path.partition("}")[2] for path in asked if not path.endswith("/events")):
        for looking, name in product(LOOKING, ("Ogre", "Lurker")):
            query = f"{looking}&name={name}&format=md&line=x"
            answer = console.get(f"{path.format(id=4)}?{query}")
            assert answer.status_code < 500, path
            assert "Lurker" not in answer.text or name == "Lurker" or looking == "at=999", path
