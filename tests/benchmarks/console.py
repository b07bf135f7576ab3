"""From the GM's click to the last phone, and how long the console takes to open."""

import asyncio
import json
import shutil
import statistics
import time
from functools import partial

import httpx
from playwright.sync_api import sync_playwright

from tests.benchmarks.measuring import ratio, report
from tests.conftest import chromium
from tests.serve.serving import Server
from tests.table import Table

PLAYERS, CLICKS = 50, 100


async def clicks(server, links):
    heard = asyncio.Queue()

    async def page(client, link):
        """As the page does: hear the news, and then fetch its screen."""
        async with client.stream("GET", f"{link}/events") as response:
            heard.put_nowait(None)
            async for line in response.aiter_lines():
                if line.startswith("data: ") and json.loads(line[6:])["entries"]:
                    heard.put_nowait(time.perf_counter())
                    await client.get(f"{link}/screen")
                    fetched.put_nowait(time.perf_counter())

    fetched, waits, screens, bare = asyncio.Queue(), [], [], []
    clients = [
        httpx.AsyncClient(trust_env=False, timeout=60, verify=False) for _ in range(len(links) + 1)
    ]
    gm = clients.pop()
    pages = [asyncio.create_task(page(*it)) for it in zip(clients, links, strict=True)]
    for _ in links:
        await heard.get()
    for click in range(CLICKS):
        command = {
            "do": "Call",
            "kind": "check",
            "parties": [[f"Player{click % PLAYERS:02}", "dex"]],
            "options": {"dc": 12},
        }
        start = time.perf_counter()
        await gm.post(f"{server.said['link']}/do", json={"key": str(click), "fixed": command})
        waits.append(max([await heard.get() for _ in links]) - start)
        screens.append(max([await fetched.get() for _ in links]) - start)
        start = time.perf_counter()
        await gm.get(f"{server.address}/static/shared/ask.js")
        bare.append(time.perf_counter() - start)
    for task in pages:
        task.cancel()
    return [statistics.quantiles(it, n=20)[-1] * 1000 for it in (waits, screens, bare)]


def measure(small, large, scratch):
    table = Table(scratch / "crowd.db")
    table("init Crowd --rules a5e")
    table.play("".join(f"character add Player{n:02}\n" for n in range(PLAYERS)))
    server = Server(table, "play", "--no-browser")
    links = [it["link"] for it in table(f"invite party --address {server.address}")]
    last, whole, bare = asyncio.run(clicks(server, links))
    server.stop()
    detail = f"a bare request takes {bare:.1f} ms"
    report(
        f"from the GM's click to the last of {PLAYERS} pages, 95th percentile",
        f"{last:.0f} ms",
        "100 ms",
        detail,
    )
    report("the same, until the last has its own whole screen too", f"{whole:.0f} ms", "", "")

    servers = [
        Server(Table(shutil.copy(it, scratch / f"console-{it.name}")), "play", "--no-browser")
        for it in (large, small)
    ]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium()).new_page()

        def opens(server):
            server.table("note --public 'So that nothing is remembered.'")
            page.goto(server.said["link"])
            page.wait_for_selector("[data-link=live] .member", state="attached")
            page.wait_for_selector("#log > li", state="attached")

        ratio(
            "the console opens: 100,000 entries over 1,000",
            "at most 1.5",
            *(partial(opens, it) for it in servers),
            11,
        )
    for server in servers:
        server.stop()
