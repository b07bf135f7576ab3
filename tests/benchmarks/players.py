"""Fifty players on loopback, each listening to the stream and answering their own calls."""

import statistics
import threading
import time

from tests.benchmarks.measuring import report
from tests.serve.serving import Server, events
from tests.table import Table

PLAYERS, CALLS = 50, 500


def measure(scratch):
    table = Table(scratch / "players.db")
    table("init Crowd --rules a5e")
    names = [f"Player{n:02}" for n in range(PLAYERS)]
    for name in names:
        table(f"character add {name}")
    server, called, delays, heard = Server(table), {}, [], {}
    listening, answered = threading.Barrier(PLAYERS + 1), threading.Semaphore(0)

    def play(name, client):
        added, decided = [], set()
        with client.stream("GET", "api/events") as response:
            listening.wait(60)
            for update in (data for _, data in events(response) if data):
                for it in update["added"]:
                    added.append(it["id"])
                    delays.append((it["id"], time.perf_counter()))
                    if it["characters"] == [name]:
                        word = {"word": f"{name}{it['id']}"}
                        client.post(f"api/entries/{it['id']}/answer", json=word).raise_for_status()
                        answered.release()
                items = update["added"] + update["changed"]
                decided |= {it["id"] for it in items if it["origin"] == "joint"}
                if len(decided) == CALLS:
                    break
        heard[name] = added, sorted(decided)

    threads = [
        threading.Thread(target=play, args=[it, server.client(it)], daemon=True) for it in names
    ]
    try:
        for thread in threads:
            thread.start()
        listening.wait(60)
        for turn in range(CALLS):
            start = time.perf_counter()
            called[table(f"check {names[turn % PLAYERS]} dex --dc 12 --call")["id"]] = start
            assert answered.acquire(timeout=30)
        for thread in threads:
            thread.join(30)
    finally:
        server.stop()
    assert heard == dict.fromkeys(names, (list(called), list(called)))
    assert table("verify --view player")["ok"]
    waits = [moment - called[n] for n, moment in delays]
    detail = (
        f"a call arrived in {statistics.median(waits):.2f} s (median), {max(waits):.2f} s at worst"
    )
    report(f"{PLAYERS} players through {CALLS} calls: missed or doubled", 0, "none", detail)
