"""Work that once grew with the square of its size."""

from itertools import count

from tests.benchmarks.measuring import medians, ratio, report
from tests.conftest import A5E
from tests.table import Table


def voids_of_voids(table, size, _):
    def work():
        n = table("note Rain")["id"]
        for _ in range(size):
            n = table(f"void {n} -w again")["id"]

    return work


def undos(table, size, _):
    table.play("check Tor str\n" * size)
    return lambda: table.play("undo\n" * size)


def conditions(table, size, _):
    table.play("condition add Tor poisoned\ncondition end Tor poisoned\n" * size * 3)
    return lambda: table.text("replay")


def undone_import(line):
    def prepare(table, size, scratch):
        rows = "".join(f"Tor,{n},{n % 20 + 1}\n" for n in range(size * 200))
        (path := scratch / "undone.csv").write_text(f"name,total,natural\n{rows}")
        table.play(f"import {path.as_posix()}\nundo")
        return lambda: table.text(line)

    return prepare


def measure(scratch):
    numbers = count()

    def fresh():
        table = Table(scratch / f"corrections{next(numbers)}.db")
        table.play(A5E)
        return table

    for name, prepare in (
        ("voids of voids", voids_of_voids),
        ("consecutive undos", undos),
        ("`replay` with many conditions", conditions),
        ("`log` after an undone import", undone_import("log")),
        ("`stats` after an undone import", undone_import("stats")),
    ):
        runs = [
            medians(*(prepare(fresh(), size, scratch) for size in (200, 20)), runs=1)
            for _ in range(3)
        ]
        large, small = sorted(runs, key=lambda run: run[0] / run[1])[1]
        detail = f"{large:.3g} s / {small:.3g} s"
        target = "at most 12, aim 10" if prepare is voids_of_voids else "at most 12"
        report(f"{name}: ten times the size", f"{large / small:.1f}", target, detail)

    table, bonuses = fresh(), count(2)

    def explained(dice):
        # Other dice each time, since odds are remembered.
        mods = f"--mod Mira=+{dice}d100 --mod Tor=+{dice}d100 --mod Tor=+1d{next(bonuses)}"
        table.play(f"contest Mira:dex Tor {mods}\nexplain last")

    ratio(
        "a contest's odds: +10d100 over +1d100",
        "at most 12",
        lambda: explained(10),
        lambda: explained(1),
        5,
    )
