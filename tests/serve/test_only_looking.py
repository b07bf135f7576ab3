"""A page in the players' view has no secret anywhere. Neither it nor the past can write."""

import io
import json
import re
import zipfile

import lxml.html
import pytest

from ledger.web.gm import routes, writing
from tests import random_play
from tests.serve import controls
from tests.serve.serving import client_of
from tests.test_random_campaigns import leaks


def text_of(html):
    return lxml.html.tostring(html, encoding="unicode")


def readable(response):
    """A zip's own bytes would hide a secret, and now and then look like one."""
    if not zipfile.is_zipfile(packed := io.BytesIO(response.content)):
        return response.text
    with zipfile.ZipFile(packed) as files:
        return "\n".join(f"{name}\n{files.read(name).decode()}" for name in files.namelist())


@pytest.fixture
def with_secrets(new_table, serve):
    def play(seed):
        table = new_table()
        random_play.play(table, seed, steps=45, reveals=False)
        marker = random_play.SECRET
        table(f"check {marker}lurker str --task {marker}task --mod -20 --secret --total 1")
        table("check party str --call --blind")
        server = serve(table)
        return table, server, server.console()

    return play


@pytest.mark.parametrize("seed", [0, 1])
def test_no_screen_or_route_of_the_players_view_or_of_a_phone_has_a_secret(with_secrets, seed):
    table, server, link = with_secrets(seed)
    gm, last = client_of(link), table.campaign.updates().upto
    assert leaks(gm.get("screen").text), "the GM's own view has them"

    shown = controls.screens(controls.fetcher(gm), view="player")
    texts = [*map(text_of, shown.values())]
    texts += map(text_of, controls.screens(controls.fetcher(server.client("Mira"))).values())
    # A page may be left pointing at what only the GM can see.
    secrets = [it["id"] for it in table("log") if it["secret"]]
    for n in secrets[:4] + secrets[-8:]:
        query = f"view=player&at={last - n % 2}&who={n}&target={n}&of={n}"
        texts += [gm.get(f"screen?{query}&{at}").text for at in (f"entry={n}", "panel=sheet")]
    for route in (*routes.router.routes, *writing.router.routes):
        path = route.path.partition("}")[2].replace("{key}", "k").lstrip("/")
        for format in ("md", "html", "csv", "discord", "jsonl") if path == "export" else [""]:
            if "GET" in route.methods and path != "events":
                url = f"{link}/{path}".rstrip("/")
                asked = gm.get(f"{url}?view=player&secrets=true&format={format}&line=check+")
                assert asked.status_code < 500, path
                texts.append(re.sub(r"(?s)<script>.*</script>", "", readable(asked)))
    with gm.stream("GET", "events?view=player") as stream:
        lines = stream.iter_lines()
        next(lines)
        table.play(f"note {random_play.SECRET}\nnote --public Rain.")
        while "Rain." not in texts[-1]:
            texts.append(next(lines))

    assert len(shown) > 10 and not controls.controls(shown)
    assert [found for text in texts if (found := leaks(text))] == []


def test_neither_the_players_view_nor_the_past_writes_or_shows_the_present(a5e, serve):
    n = a5e("check Tor str --dc 12 --dice 3")["id"]
    a5e.play(f"overrule {n} success --why afterwards\ncharacter add Latecomer")
    gm = client_of(serve(a5e).console())
    before = a5e("receipt")
    command = {"do": "Void", "id": n, "why": "so"}
    every = [it for it in (*routes.router.routes, *writing.router.routes) if "POST" in it.methods]
    for route in every:
        for lens in ("view=player", f"at={n}", "at=999"):
            body = {"key": route.path + lens, "fixed": command | {"line": "note x"}}
            refused = gm.post(f"{route.path.rpartition('/')[2]}?{lens}", json=body)
            assert (refused.status_code, "only looking" in refused.text) == (409, True), route.path
    assert a5e("receipt") == before and len(every) >= 5

    past = controls.screens(controls.fetcher(gm), at=n)
    assert not controls.controls(past) and any(f"entry={n}" in query for query in past)
    assert not re.search("afterwards|Latecomer", json.dumps([*map(text_of, past.values())]))
