"""Both pages search as the terminal does, show the recap, and keep to their view."""

import io
import zipfile
from urllib.parse import urlencode

import lxml.html
import pytest

from tests.export.conftest import FOUR_EVENINGS
from tests.serve.controls import fetcher
from tests.serve.serving import client_of


@pytest.fixture
def a5e(table_after):
    return table_after(FOUR_EVENINGS)


@pytest.fixture
def server(a5e, serve):
    return serve(a5e)


@pytest.fixture
def pages(server):
    """Each page with its view, as what fetches a screen of it."""
    console, phone = (fetcher(client_of(link)) for link in (server.console(), server.link("Mira")))

    def of(get, **fixed):
        return lambda **place: lxml.html.fromstring(get(urlencode(fixed | place)))

    return [
        ("gm", of(console, panel="recap")),
        ("player", of(console, panel="recap", view="player")),
        ("player", of(phone)),
    ]


def test_a_search_has_the_terminals_hits_each_with_its_session(a5e, pages):
    door = a5e("log --task door")[0]["id"]
    for sought in ("amulet", "ZOE O’HARA fireball", '"crypt door"', f"#{door}", "natural 20"):
        for view, screen in pages:
            hits = a5e(f"log --view {view} --search '{sought}'")[::-1]
            shown = screen(search=sought).xpath("//*[@id='log']/li")
            assert hits and [it.get("id") for it in shown] == [f"e{it['id']}" for it in hits]
            assert [it.find_class("of-session")[0].text for it in shown] == [
                f"Session {it['session']}" if it["session"] else "Outside any session"
                for it in hits
            ]
    for _, screen in pages:
        assert len(screen(show="kind:contest").xpath("//*[@id='log']/li")) == 4


def test_the_recap_and_its_charts_keep_to_the_view(pages):
    for view, screen in pages:
        recap = screen(tab="recap", of=2).find_class("recap")[0]
        assert "Hesk died" in recap.text_content() and len(recap.xpath(".//figure")) == 2
        charted = {name.text for name in recap.xpath(".//figure//span")}
        assert "Mira" in charted and ("Troll" in charted) == (view == "gm")
        assert "see them in the morning" in screen(tab="recap", of=99).text_content()


@pytest.mark.parametrize(
    ("query", "secrets"), [("", False), ("secrets=true", True), ("secrets=true&view=player", False)]
)
def test_the_consoles_wiki_has_secrets_only_when_the_gm_asks(server, query, secrets):
    answer = client_of(server.console()).get(f"vault?{query}")
    names = zipfile.ZipFile(io.BytesIO(answer.content)).namelist()
    assert "Index.md" in names and ("Characters/Countess.md" in names) == secrets
