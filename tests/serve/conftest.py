import os
from copy import copy
from dataclasses import dataclass
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.serve import controls
from tests.serve.phones import LAPTOP, PHONE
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
    assert (server.process.returncode, server.output[-3000:]) == (0, ""), "it logs nothing"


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
        page.add_init_script(_AS_ON_IOS_15)
        if before:
            before(page)
        page.goto(link)
        expect(page.locator("#link")).to_have_text(status)
        return page

    yield open_link
    for context in contexts:
        context.close()
    assert errors == []


@dataclass
class Explored:
    """A page in one scene, with all its screens and controls."""

    link: str
    size: dict
    screens: dict
    controls: list
    moment: controls.Moment


@pytest.fixture
def explore(new_table, shared_server):
    """Gives the console and the phone of each scene. A control is listed where it is first seen."""

    def pages(which):
        table, seen = new_table(shared_server.table.db), set()
        for name, (script, player) in controls.SCENES.items():
            scene = new_table()
            scene.play(script)
            if name == "fight":
                own = scene.campaign.seat("Tor")
                own.answer(own.check("Tor", "str").id, controls.REAL_DICE)
            paths = {
                "console": scene("invite --gm")["path"],
                "phone": scene.campaign.invite(player),
            }
            scene.desk.close()
            controls.put_in_place(scene.db, table.db)
            link = shared_server.address + paths[which]
            found = controls.screens(controls.fetcher(client_of(link)))
            new = [it for it in controls.controls(found) if it.name not in seen]
            seen.update(it.name for it in new)
            size = LAPTOP if which == "console" else PHONE
            yield Explored(link, size, found, new, controls.Moment(table))

    return pages
