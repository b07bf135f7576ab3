import pytest

from ledger.pages import verifier


@pytest.fixture(scope="session")
def modules(browser):
    """The modules as the players' page imports them, on plain HTTP."""
    page = browser.new_page()
    page.route("**/*", lambda it: it.fulfill(content_type="text/html", body=""))

    def script(route):
        text = verifier.source(f"pages/static/{route.request.url.split('/', 3)[3]}")
        route.fulfill(content_type="text/javascript", body=text)

    page.route("**/*.js", script)
    page.goto("http://127.0.0.1/")
    return page
