import asyncio
from concurrent.futures import ThreadPoolExecutor

import httpx
import ifaddr
import pytest

from ledger import Campaign
from ledger.web import server
from ledger.web.feed import Feed
from ledger.web.gm.console import Console
from ledger.web.presses import Presses


@pytest.fixture
def adapters(monkeypatch):
    """A laptop's, so that no test depends on a real network."""
    addresses = {
        "lo": "127.0.0.1",
        "VirtualBox Host-Only Ethernet Adapter": "192.168.56.1",
        "Bluetooth": "169.254.3.4",
        "en1": ("fe80::1", 0, 0),
        "Wi-Fi": "10.0.0.7",
    }
    found = [ifaddr.Adapter(it, it, [ifaddr.IP(ip, 24, it)]) for it, ip in addresses.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
    monkeypatch.delenv("CAMPAIGN_ADDRESS", raising=False)
    return found


def test_a_link_has_this_computers_address_on_the_network(a5e, adapters):
    assert a5e("invite Mira")["link"].startswith("http://10.0.0.7:8420/t/")
    assert "serve --host 0.0.0.0" in a5e.said and "192.168.56.1" in a5e.said


def test_with_no_network_a_link_is_for_this_computer(a5e, adapters):
    del adapters[1:]
    assert a5e("invite Mira")["link"].startswith("http://127.0.0.1:8420/t/")
    assert "this computer only" in a5e.said


def test_a_server_for_every_network_gives_the_same_address(a5e, adapters, monkeypatch):
    monkeypatch.setattr(Campaign, "_serve", lambda _, it: it.ready(it.host, it.port))
    assert a5e("serve --host 0.0.0.0 --port 81")["address"] == "http://10.0.0.7:81"


@pytest.mark.parametrize("offline", [True, False])
def test_the_terminal_and_players_say_when_no_phone_can_come_in(
    a5e, adapters, monkeypatch, offline
):
    apps = []

    def without_listening(host, launch, _):
        feed, bound = Feed(host), (launch.host, launch.port)
        apps.append(server.application(Console(host, feed, Presses(feed), launch, bound)))
        launch.ready(*bound)

    async def players(link):
        async with httpx.AsyncClient(transport=httpx.ASGITransport(*apps)) as client:
            return (await client.get(f"{link}/screen?panel=players")).raise_for_status().text

    if offline:
        del adapters[1:]
    monkeypatch.setattr(server, "serve", without_listening)
    link = a5e("play --phones --no-browser")["link"]
    assert ("no phone can open" in a5e.said) == offline
    with ThreadPoolExecutor(1) as apart:  # Playwright may have a loop running in this thread.
        panel = apart.submit(asyncio.run, players(link)).result()
    assert ("no phone can open" in panel) == offline


@pytest.mark.parametrize("names", ["party", "mi,tor", "Mira Tor party"])
def test_several_players_get_a_link_each(a5e, adapters, names):
    links = a5e(f"invite {names}")
    assert [it["character"] for it in links] == ["Mira", "Tor"]
    assert links[0]["path"] != links[1]["path"]


def test_a_list_with_an_npc_changes_no_link(a5e, adapters):
    assert "not in the party" in a5e.refuses("invite Mira,Ogre")
    assert "has no link" in a5e.refuses("invite Mira --revoke")


def test_revoking_the_party_ends_the_links_that_there_are(a5e, adapters):
    a5e("invite Tor")
    assert a5e("invite party --revoke") == [{"character": "Tor", "path": None, "link": None}]
    assert "no link" in a5e.refuses("invite party --revoke")
