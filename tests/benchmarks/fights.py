"""What an attack costs, and what a long campaign of fights does to it."""

from functools import partial

from ledger import Effect, Options
from ledger.store.tables import entries
from tests.benchmarks.campaigns import Unhurried
from tests.benchmarks.measuring import ratio
from tests.fights.conftest import FIGHTERS
from tests.table import Table

CHECK, ATTACK = "check Mira stealth --dc 15", "attack Mira Ogre --mod +20"


def campaign(path, fights):
    table = Table(path)
    table.play(f"{FIGHTERS}character set Ogre --hp 100000")
    with Unhurried.open(path) as world, world._store.database.transaction(entries):
        for _ in range(fights):
            world.initiative(["party", "Ogre"])
            for _ in range(5):
                world.add_circumstance(
                    "smoke", Effect(mods=["-1"], on=["checks", "attacks"], rounds=1)
                )
            world.attack("Mira", "Ogre")
            world.attack("Ogre", "Mira", options=Options(no_critical=True))
            world.next_turn()
            world.end_fight()
            world.rest("long", ["party", "Ogre"])
    return table


def measure(scratch):
    new, old = campaign(scratch / "new.db", 0), campaign(scratch / "old.db", 1_000)
    ratio(
        "an attack with its damage, over a check",
        "at most 2",
        partial(new.text, ATTACK),
        partial(new.text, CHECK),
        300,
    )
    for name, line in (("a check", CHECK), ("an attack", ATTACK)):
        measured = f"{name} after 1,000 fights and 5,000 ended circumstances, over a new campaign's"
        ratio(
            f"{measured}: in `shell`",
            "at most 1.3",
            partial(old.text, line),
            partial(new.text, line),
            300,
        )
        ratio(
            "the same, as a process",
            "at most 1.3",
            *(partial(it.process, *line.split()) for it in (old, new)),
            9,
        )
