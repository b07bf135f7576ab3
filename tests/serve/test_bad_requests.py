"""Whatever a page sends, the server refuses it in words or takes it. It never fails."""

import json
from itertools import count, product

import msgspec

from ledger.web import forms
from ledger.web.gm import routes
from tests.serve.serving import client_of

LOOKING = ("view=player", "at=2", "view=player&at=3", "at=999")
LONE = "\ud800"


def poster(client):
    keys = count()

    def post(route, **body):
        body = body if route == "odds" else {"key": str(next(keys))} | body
        as_json = {"content-type": "application/json"}
        return client.post(route, content=json.dumps(body), headers=as_json)

    return post


def test_what_cannot_be_stored_or_is_not_known_is_refused_on_every_route(a5e, serve):
    server, before = serve(a5e), a5e("receipt")
    post = poster(client_of(server.console()))
    for kind in forms.KINDS:
        for field in msgspec.structs.fields(kind):
            for value in (LONE, [LONE], {LONE: 1}, {"note": LONE}):
                answer = post("do", fixed={"do": kind.__name__, field.name: value})
                assert answer.status_code == 409, (kind, field.name)

    call = {"do": "Call", "kind": "check", "parties": [["Tor", "str"]]}
    for bad in (LONE, "\0"):
        for route, body in [
            ("do", {"key": bad, "fixed": {"do": bad}}),
            ("do", {"fixed": {"do": "AddNote", "text": "Rain."}, bad: bad}),
            ("do", {"fixed": bad}),
            ("do", {"fixed": {"do": "Call", "kind": "check", "uses": {bad: bad}}}),
            ("line", {"fields": [["line", f"check {bad} str"]]}),
            ("line", {"fixed": {"line": bad}}),
            ("upload", {"fixed": {"file": f"{bad}.{bad}", "data": "AAAA"}}),
            ("upload", {"fixed": {"file": "a.csv", "data": bad}}),
        ]:
            answer = post(route, **body)
            assert answer.status_code in (409, 422) and answer.json()["detail"], (route, body)
        assert post("odds", fixed=call | {"kind": bad}).json()["refused"]
        assert post("links", fixed={"name": bad}).status_code < 500

    answer = post("do", fixed=call, fields=[["options.dcc", "15"]])
    assert answer.json()["detail"] == "There is no field 'dcc'. Did you mean “DC”?"
    for route in ("do", "line", "upload", "links", "odds"):
        assert post(route, fixed=call, dcc=15).status_code == 422
    for either in (post, poster(server.client("Tor"))):
        for name in ("with", "kind.x", "kind[x]", "parties[]", "", "options.dice[Tor", LONE):
            assert either("do", fixed=call, fields=[[name, "1"]]).status_code in (409, 422), name
        for twice in ("options.dc", LONE):
            assert either("do", fixed=call, fields=[[twice, "1"]] * 2).status_code in (409, 422)
    assert a5e("receipt") == before


def test_every_question_is_answered_or_refused_in_any_view_at_any_moment(a5e, serve):
    a5e.play("check Ogre str\ncharacter add Lurker --npc")
    gm = client_of(serve(a5e).console())
    asked = [route.path.partition("}")[2] for route in routes.router.routes]
    lurker = a5e("character show Lurker")["id"]
    for path in (path for path in asked if path != "/events"):
        for looking, n in product(LOOKING, (4, lurker)):
            answer = gm.get(f"{path}?{looking}&panel=sheet&of={n}&who={n}&session=9&format=md")
            assert answer.status_code < 500, path
            assert "Lurker" not in answer.text or looking == "at=999", path
