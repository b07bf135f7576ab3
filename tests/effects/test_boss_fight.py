"""The demo's boss fight goes on the record at a table's pace, and leaves no mark on a sheet."""

from collections import Counter
from importlib.resources import files

PARTY = ("Mira", "Tor", "Odile", "Hesk", "Yarrow")


def commands(*names):
    for name in names:
        text = (files("ledger_cli") / "adventures" / f"{name}.txt").read_text("utf-8")
        yield from (line for line in text.splitlines() if line and not line.startswith("#"))


def test_the_boss_fight(new_table):
    table, rounds, reactions, now = new_table(), Counter(), [], None

    def sheets():
        return {name: table(f"character show {name}") for name in PARTY}

    for line in commands("a5e"):
        table.refuses(line[2:]) if line.startswith("! ") else table(line)
    earlier = table("verify")["interventions"]
    for line in commands("boss", "finale"):
        if line.startswith("session start"):
            before = sheets()
        done = table.refuses(line[2:]) if line.startswith("! ") else table(line)
        if "--roll" in line and not line.startswith("! "):
            reactions.append(done["id"])
        if now:
            rounds[now] += 1
            assert not line.startswith("character set")
        now = table.campaign.fight().round

    assert sorted(rounds) == [1, 2, 3, 4] and max(rounds.values()) <= 20
    audit = table("verify")
    acts = [act for act in audit["interventions"] if act not in earlier]
    assert audit["ok"] and table("verify --view player")["ok"]
    assert {act["kind"] for act in acts} == {"power"} and len(acts) == len(reactions) >= 5
    assert all(f"#{use}" in str(acts) for use in reactions)
    after = sheets()
    assert {sheet["counters"].pop("xp") for sheet in after.values()} == {1200}
    assert after["Odile"]["counters"].pop("sunken crown") == 1
    assert after == before
