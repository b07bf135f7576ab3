"""What a search costs as a ledger grows, and a vault as a campaign does."""

import shutil
import statistics
from functools import partial
from pathlib import Path

from ledger.store.tables import entries
from tests.benchmarks.measuring import command, ratio, report, seconds
from tests.table import Table

NEEDLE = """
session start
note "The amulet of Zoë lies behind the seventh door" --public
check Mira0 stealth --dc 15 --task "the hierophant's reliquary" --dice 9
session end
"""
SEARCHES = (
    "log --search amulet",
    "log --search 'stealth reliquary'",
    "log --search '\"seventh door\"' --view player",
    "log --task reliquary",
)
EVENING = """
session start "Evening {n}"
rest long
note "The party reaches the {n}th hall, and Tor is hungry." --public
character add "Warden of hall {n}" --npc --ac 10 --hp 20 --attack "claws +9 2d6+4 slashing"
check Mira athletics --dc 15 --task "door {n}" --new-task --dice 2
check Tor athletics --dc 15 --task "door {n}" --new-task --dice 19
contest Mira:stealth Tor:perception
initiative Mira Tor "Warden of hall {n}" --dice 19,15,3
attack Mira "Warden of hall {n}" --dice 15 --damage 6 --next
attack Tor "Warden of hall {n}" --dice 15 --damage 6 --next
attack "Warden of hall {n}" Mira --dice 15 --damage 9 --next
heal Mira 4
attack Mira "Warden of hall {n}" --dice 15 --damage 9
turn end
gain Tor "relic of hall {n}" --new
gain party gold 10
session end
"""
PARTY = """
init Halls --rules a5e
character add Mira --ac 12 --hp 30 --attack "sword +6 1d6+3 piercing"
character add Tor --ac 12 --hp 40 --attack "maul +6 2d6+3 bludgeoning"
"""


def searches(small, large, name="a million entries over ten thousand"):
    """Each ledger has the same few hits, at its end."""
    for table in (small, large):
        table.play(NEEDLE)
    first = seconds(partial(large.text, SEARCHES[0]))
    report(
        f"the first search, which makes the index: {name.partition(' over')[0]}",
        f"{first:.0f} s",
        "",
    )
    for line in SEARCHES:
        assert len(small(line)) == len(large(line)) == 1, line
        both = (partial(table.text, line) for table in (large, small))
        ratio(f"`{line}`: {name}", "at most 3", *both, 50)


def measure(small, large, scratch):
    searches(*(Table(shutil.copy(path, scratch / f"search{path.name}")) for path in (small, large)))


def vault(scratch):
    """The long run stands amid four short ones."""
    table = Table(scratch / "halls.db")
    table.play(PARTY)
    for first, last in ((0, 50), (50, 500)):
        with table.campaign._store.database.transaction(entries):
            for n in range(first, last):
                table.play(EVENING.format(n=n))
        shutil.copy(table.db, scratch / f"halls{last}.db")
    runs = [
        command(
            "--db",
            scratch / f"halls{size}.db",
            "export",
            "-f",
            "vault",
            "-o",
            scratch / f"vault{run}",
        )
        for run, size in enumerate([50, 50, 500, 50, 50])
    ]
    notes = len(list(Path(scratch / "vault2").rglob("*.md")))
    long, peak = runs.pop(2)
    short, least = map(statistics.mean, zip(*runs, strict=True))
    report(
        "a vault: 500 sessions over 50", f"time {long / short:.1f}, memory {peak / least:.1f}",
        "at most 10", f"{long:.1f} s and {peak:.0f} MB for the larger, of {notes:,} notes",
    )  # fmt: skip
