import pytest
from playwright.sync_api import expect

from tests.serve.serving import Server


@pytest.fixture
def serve():
    servers = []

    def start(table, *words):
        servers.append(Server(table, *words))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()
        assert (server.process.returncode, server.output) == (0, ""), (
            "it logs no token and no error"
        )


@pytest.fixture
def join(browser):
    """Opens a link, on a phone unless told otherwise. No page may throw or break its policy."""
    errors, contexts = [], []

    def open_link(link, before=None, **how):
        contexts.append(browser.new_context(**{"viewport": {"width": 360, "height": 720}} | how))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda it: "Content Security" in it.text and errors.append(it.text))
        if before:
            before(page)
        page.goto(link)
        expect(page.locator("#link")).to_have_text("Live")
        return page

    yield open_link
    for context in contexts:
        context.close()
    assert errors == []
