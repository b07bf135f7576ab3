import os
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.serve import controls
from tests.serve.phones import LAPTOP, PHONE, WATCH_PRESSES
from tests.serve.serving import Server, client_of
from tests.table import Table

# Safari 15.0 has none of these.
_AS_ON_IOS_15 = """
delete AbortSignal.timeout; delete window.BroadcastChannel; delete window.structuredClone;
delete Array.prototype.at; delete Array.prototype.findLast; delete Object.hasOwn;
delete SubmitEvent.prototype.submitter; delete HTMLFormElement.prototype.requestSubmit;
delete HTMLElement.prototype.inert; delete HTMLDialogElement.prototype.showModal;
delete Crypto.prototype.randomUUID;
"""


def _stop(server):
    server.stop()
    assert (server.process.returncode, server.output) == (0, ""), (
        f"it logged {server.output[-3000:]}"
    )


@pytest.fixture
def own_server():
    """For a test that stops its server, gives it other flags, or replaces its file."""
    servers = []

    def start(table, *words):
        servers.append(Server(table, *words))
        return servers[-1]

    yield start
    for server in servers:
        _stop(server)


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    table = Table(tmp_path_factory.mktemp("served") / "served.db")
    table("init Nothing --rules a5e")
    table.desk.close()
    server = Server(table)
    yield server
    _stop(server)


@pytest.fixture
def serve(shared_server):
    """A server follows whichever file has its ledger's name, so one does for most tests."""

    def start(table):
        os.link(table.db, "served.db")
        Path("served.db").replace(shared_server.table.db)
        server = copy(shared_server)
        server.table = table
        return server

    return start


@pytest.fixture
def join(browser):
    """Opens a link, on an old phone by default. No page may throw or break its policy."""
    errors, contexts = [], []

    def open_link(link, before=None, status="Live", **how):
        contexts.append(browser.new_context(**PHONE | how))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda it: "Content Security" in it.text and errors.append(it.text))
        page.add_init_script(_AS_ON_IOS_15 + WATCH_PRESSES)
        if before:
            before(page)
        page.goto(link)
        if status:
            expect(page.locator("#link")).to_have_text(status)
        return page

    yield open_link
    for context in contexts:
        context.close()
    assert errors == []


@dataclass
class Explored:
    """A page in one scene, with all its screens, and the controls that no earlier scene had."""

    size: dict
    screens: dict
    controls: list
    moment: controls.Moment
    join: Callable

    def open(self):
        def with_the_oracle(page):
            page.add_init_script(controls.IN_THE_PAGE)

        return self.join(self.moment.new_link(), with_the_oracle, status=None, **self.size)


@pytest.fixture(scope="session")
def scenes(tmp_path_factory):
    """Each scene's ledger, whose phone to try, and each page's screens once they are found."""
    made = []
    for script, player in controls.SCENES:
        scene = Table(tmp_path_factory.mktemp("scene") / "scene.db")
        scene.play(script)
        if not made:
            own = scene.campaign.seat("Tor")
            own.answer(own.check("Tor", "str").id, controls.REAL_DICE)
        scene.desk.close()
        made.append((scene.db, player, {}))
    return made


@pytest.fixture
def explore(scenes, new_table, shared_server, join):
    """Gives the console, or the phone, of each scene in turn."""

    def pages(which):
        table, seen = new_table(shared_server.table.db), set()
        size = LAPTOP if which == "console" else PHONE
        for ledger, player, screens in scenes:
            holder = "--gm" if which == "console" else player
            moment = controls.Moment(table, ledger, f"{holder} --address {shared_server.address}")
            if which not in screens:
                # What a later scene adds is all near its first screen.
                presses = 1 if seen and which == "console" else 9
                get = controls.fetcher(client_of(moment.new_link()))
                screens[which] = controls.screens(get, presses)
            new = [it for it in controls.controls(screens[which]) if it.name not in seen]
            seen.update(it.name for it in new)
            yield Explored(size, screens[which], new, moment, join)

    return pages
