"""Whatever has happened while a page was open, it shows what a fresh load shows."""

import random

import pytest
from playwright.sync_api import expect

from tests.random_play import Game
from tests.serve.phones import LAPTOP, PHONE, press

TEXT = "() => document.body.innerText"


@pytest.mark.parametrize("seed", [2])
def test_an_open_page_equals_a_fresh_load(new_table, own_server, join, seed):
    table = new_table()
    game = Game(table, random.Random(seed), a5e=True, reveals=True)
    table("initiative party Ogre")
    n = table("contest Mira:str Tor --call --blind")["id"]
    server = own_server(table)
    gm, mira = server.console(), server.link("Mira")
    pages = [
        join(gm, **LAPTOP),
        join(f"{gm}?view=player&entry={n}", **LAPTOP),
        join(mira, **PHONE),
    ]
    # Each shares its page's storage, as a reload would.
    fresh = [page.context.new_page() for page in pages]

    def compare():
        for page, other in zip(pages, fresh, strict=True):
            other.goto(page.url)
            expect(other.locator("#link")).to_have_text("Live")
            for _ in range(100):
                if (shown := page.evaluate(TEXT)) == (loaded := other.evaluate(TEXT)):
                    break
                page.wait_for_timeout(100)
            assert shown == loaded
            other.goto("about:blank")
        return shown

    table(f"answer {n} --as Mira --word sevenherons")
    texts = [compare()]
    table.play(f"answer {n} --as Tor --dice 4\nreveal {n}")
    for restart in (False, True):
        if restart:
            press(pages[-1], "Dice")
            expect(pages[-1].locator("#dice")).to_be_visible()
            server.stop()
            expect(pages[0].locator("#link")).to_contain_text("Reconnecting")
            table(f"void {n} --why 'as agreed'")
        for _ in range(14):
            game.step()
        if restart:
            server.start()
        texts.append(compare())
    assert len(set(texts)) == 3
