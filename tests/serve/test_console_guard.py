"""Who gets into the console, and what it can reach."""

import base64
import re
from pathlib import Path

import httpx

from ledger.service.actors import PERMISSIONS
from ledger.web import forms
from ledger.web.gm import routes, writing

UPLOAD = {"file": "a.csv", "data": base64.b64encode(b"name,level\nPip,1\n").decode()}
BODY = {"key": "k", "fixed": UPLOAD | {"do": "AddNote", "text": "x", "line": "note x"}}


def test_only_the_gm_on_this_computer_finds_any_route(a5e, serve):
    server, old = serve(a5e), a5e("invite --gm")["path"]
    gm, player = (
        a5e(f"invite {it} --address localhost")["path"].rpartition("/")[2]
        for it in ("--gm", "Mira")
    )
    client, before = httpx.Client(base_url=server.address, trust_env=False), a5e("receipt")
    # A role that the table limits at all has no business here.
    assert [role for role, it in PERMISSIONS.items() if it.own is None and it.view == "gm"] == [
        "gm"
    ]
    strangers = [
        (player, {}), (old.rpartition("/")[2], {}), (gm, {"X-Forwarded-For": "127.0.0.1"}),
        (gm, {"Host": "table.test"}),
    ]  # fmt: skip
    nowhere = client.get("/nowhere")
    for route in (*routes.router.routes, *writing.router.routes):
        (method,) = route.methods
        for token, headers in strangers:
            url = route.path.format(token=token, key="k")
            found = client.request(
                method, url, headers=headers, json=BODY if method == "POST" else None
            )
            assert (found.status_code, found.text) == (404, nowhere.text), (url, headers)
        if method == "POST":
            url = route.path.format(token=gm)
            assert (
                client.post(url, json=BODY, headers={"Origin": "http://evil.test"}).status_code
                == 403
            )
    assert client.get(f"/t/{gm}/api/me").status_code == 404
    assert client.get(f"/gm/{gm}").headers["referrer-policy"] == "no-referrer"
    assert a5e("receipt") == before and gm.encode() not in Path(a5e.db).read_bytes()


def test_the_console_stays_inside_the_ledger(a5e, own_server):
    link = own_server(a5e, "serve", "--remote-gm").address + a5e("invite --gm")["path"]
    gm = httpx.Client(base_url=link, trust_env=False, headers={"X-Forwarded-For": "127.0.0.2"})
    Path("party.csv").write_text("name,level\nPip,1\n")
    files, before = sorted(Path().iterdir()), a5e("receipt")
    for line in (
        "export -o out.md", "backup copy.db", "character import party.csv", "import party.csv",
        "verify party.csv", "verify --receipt-file party.csv", "--db new.db init X -r a5e", "demo",
        "shell", "serve", "play", "verifier -o v.html", "invite --gm", "restore party.csv",
    ):  # fmt: skip
        refusal = gm.post("line", json={"key": line, "fixed": {"line": line}}).json()["detail"]
        assert re.search("only for the terminal|one ledger", refusal), line
    sent = {"do": "ImportSheets", "path": "party.csv"}
    assert gm.post("do", json={"key": "k", "fixed": sent}).status_code == 409
    assert not any("path" in kind.__struct_fields__ for kind in forms.KINDS)
    assert gm.post("upload", json={"fixed": {"data": "A" * 14 * 10**6}}).status_code == 413
    assert (sorted(Path().iterdir()), a5e("receipt")) == (files, before)

    upload = {"key": "u", "fixed": UPLOAD | {"file": "../../x.csv"}}
    assert "Pip, added" in gm.post("upload", json=upload).json()["notice"]
    nameless = base64.b64encode(b"```statblock\nac: 5\nhp: 9\nstats: [9,9,9,9,9,9]\n```").decode()
    for name, monster in (("Bog Hag.md", "Bog Hag"), ("nul.md", "nul"), ("..\\a/b.md", "ab")):
        upload = {"key": name, "fixed": {"file": name, "data": nameless}}
        assert f"{monster}, added" in gm.post("upload", json=upload).json()["notice"]
    a5e("check Tor str --dc 30 --task wall")
    typed = {"key": "w", "fields": [["line", "check Tor str -t wall"]]}
    assert "check Tor str -t wall --insist" in gm.post("line", json=typed).json()["notice"]
