import os
from pathlib import Path

import pytest

from tests.serve.serving import client_of, events, until


@pytest.mark.skipif(os.name != "posix", reason="an open file cannot be replaced")
def test_the_server_goes_on_with_a_backup_that_is_put_back(a5e, own_server):
    with own_server(a5e).client("Mira") as mira:
        a5e.play("backup old.db\nnote --public lost\nnote --public lost")
        with mira.stream("GET", "/api/events") as response:
            stream = events(response)
            until(stream, 6)
            Path("old.db").replace(a5e.db)
            assert list(stream) == []
        assert mira.get("/api/events?after=6").status_code == 409
        with mira.stream("GET", "/api/events?after=4") as response:
            a5e("note --public kept")
            assert "kept" in str(until(events(response), 5))
        assert "lost" not in mira.get("/api/log").text


@pytest.mark.skipif(os.name != "posix", reason="an open file cannot be deleted")
def test_both_pages_say_how_to_go_on_when_the_file_has_gone(a5e, own_server):
    server = own_server(a5e)
    link, miras = server.console(), server.link("Mira")
    with client_of(link, headers={"accept": "text/html"}) as gm:
        assert gm.get(link).status_code == 200
        Path(a5e.db).unlink()
        page, phone = gm.get(link), gm.get(miras)
    assert phone.text == "The ledger cannot be used just now. Tell the GM."
    assert page.text.startswith(f"{a5e.db} cannot be opened.") and "campaign verify" in page.text
