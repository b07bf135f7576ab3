"""What an attack costs, and what a long campaign of fights does to it."""

from functools import partial

from ledger import Effect, Options, inputs
from ledger.store.tables import entries
from tests.benchmarks.campaigns import Unhurried
from tests.benchmarks.measuring import medians, report
from tests.fights.conftest import FIGHTERS
from tests.table import Table

CHECK, ATTACK = "check Mira stealth --dc 15", "attack Mira Ogre --mod +20"

POWERS = """
character set Mira,Tor,Ogre,Wight --hp 100000
character set party,Ogre --counter "slots=9 per long-rest" --counter "ki=2 per turn"
character set party,Ogre --power "bless=+1d4 on attacks; 10 rounds; concentration; spends slots"
character set party,Ogre --power "rage=resist fire; +2 on damage; 10 rounds; spends slots"
character set party,Ogre --power "aid=+5 on max hp; until long-rest; spends slots"
character set party,Ogre --power "shield=+5 on ac; until start of next turn; spends slots"
character set party,Ogre --power "sneak=+2d6 on damage; spends ki"
character set party,Ogre --power "blast=dex save 13 for half; 3d6 fire damage; spends slots"
"""
BORNE = {
    "ward": "+1 on ac",
    "fury": "+2 on melee damage; critical on 19",
    "hide": "resist piercing",
    "vigour": "+5 on max hp",
}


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


def campaign_of_powers(path, fights):
    table = Table(path)
    table.play(FIGHTERS.rstrip() + POWERS)
    with Unhurried.open(path) as world, world._store.database.transaction(entries):
        for _ in range(fights):
            world.initiative(["party", "Ogre"])
            world.give(inputs.UsePower("Mira", "bless", ["party"]))
            world.give(inputs.UsePower("Ogre", "rage"))
            world.give(inputs.UsePower("Ogre", "aid"))
            world.give(inputs.Attack("Mira", "Ogre", powers=["sneak"]))
            claw = world.attack("Ogre", "Mira", options=Options(mods=["+30"], dice=[10]), damage=9)
            world.give(inputs.UsePower("Mira", "shield", roll=claw))
            world.give(inputs.Concentrate("Mira"))
            world.give(inputs.UsePower("Tor", "blast", ["Ogre"]))
            world.next_turn()
            world.end_fight()
            world.rest("long", ["party", "Ogre"])
    return table


def join_a_crowd(table):
    """Twenty in a fight, who bear five effects each. Each keeps one of them up for another."""
    table.play("character copy Wight Thrall --count 16\ninitiative party Ogre Wight Thrall")
    cast = ["Tor", "Ogre", "Mira", "Wight", *(f"Thrall {n}" for n in range(1, 17))]
    for who, caster in zip(cast, [*cast[1:], cast[0]], strict=True):
        for label, effect in BORNE.items():
            table(f"circumstance add {label} --for '{who}' --effect '{effect}' --rounds 10")
        table(bless(who, caster))


def bless(who, caster):
    effect = "--effect '+1d4 on attacks; +1d4 on saves'"
    return f"circumstance add bless --for '{who}' {effect} --concentration '{caster}'"


def measure(scratch):
    measure_plain_fights(scratch)
    measure_effects(scratch)


def measure_plain_fights(scratch):
    new, old = campaign(scratch / "new.db", 0), campaign(scratch / "old.db", 1_000)
    over_a_check("an attack with its damage", new, new)
    for name, line in (("a check", CHECK), ("an attack", ATTACK)):
        over_a_new_campaign(
            f"{name} after 1,000 fights and 5,000 ended circumstances", line, old, new
        )


def measure_effects(scratch):
    plain, new, old = (
        campaign_of_powers(scratch / f"powers-{name}.db", fights)
        for name, fights in (("plain", 0), ("new", 0), ("old", 1_000))
    )
    for table in (new, old):
        join_a_crowd(table)
    # The Ogre takes it up afresh after each wound, or hundreds of saves would come to be owed.
    afresh = {table: partial(table.text, bless("Tor", "Ogre")) for table in (old, new)}
    over_a_check(
        "an attack with its damage among 20 who bear five effects each", new, plain,
        between=[afresh[new]],
    )  # fmt: skip
    over_a_new_campaign(
        "an attack among those 20 after 1,000 fights with powers", ATTACK, old, new,
        between=afresh.values(),
    )  # fmt: skip


def ratio(name, target, one, other, runs, between=()):
    """What is done `between` the runs is not timed."""
    first, second, *_ = medians(one, other, *between, runs=runs)
    report(name, f"{first / second:.2f}", target, f"{first * 1000:.3g} ms / {second * 1000:.3g} ms")


def over_a_check(name, table, plain, between=()):
    works = partial(table.text, ATTACK), partial(plain.text, CHECK)
    ratio(f"{name}, over a check", "at most 2", *works, 300, between)


def over_a_new_campaign(name, line, *tables, between=()):
    in_shell = (partial(table.text, line) for table in tables)
    ratio(f"{name}, over a new campaign's: in `shell`", "at most 1.3", *in_shell, 300, between)
    processes = (partial(table.process, *line.split()) for table in tables)
    ratio("the same, as a process", "at most 1.3", *processes, 9)
