import pytest

CAST = """
init Holdenshire --rules a5e
character add Tor --ac 14 --hp 50 --attack "axe +5 1d12+4 slashing" --counter "rages=2 per long-rest"
character add Mira --ac 15 --hp 30 --attack "bow +5 ranged 1d6+3 piercing"
character add Wren --ac 12 --hp 30 --counter "slot 1=2 per long-rest" --counter "slot 3=1 per long-rest"
character add Ogre --npc --open --ac 11 --hp 90 --attack "club +5 2d8+4 bludgeoning"
character add Wight --npc --ac 14 --hp 45 --attack "claw +5 magical 1d6+2 slashing"
character set Tor --power "rage=resist bludgeoning; +2 on melee damage; 10 rounds; spends rages"
character set Mira --counter "ki=3 per short-rest" --power "sneak attack=+3d6 on damage; spends ki"
character set Mira --power "dodge=halve damage" --power "luck=reroll" --power "grit=succeed"
character set Mira --power "fortune=reroll and keep best" --power "portent=replace the d20"
character set Wren --power "shield=+5 on ac; until start of next turn; spends slot 1"
character set Wren --power "bless=+1d4 on attacks; +1d4 on saves; 10 rounds; concentration; spends slot 1"
character set Wren --power "fireball=dex save 15 for half; 8d6 fire damage; spends slot 3"
character set Wren --power "hold=wis save 15 for none; restrained; -1 on ac; 2d6 cold damage; concentration"
character set Wren --power "cure=2d8+3 healing; spends slot 1"
session start
"""  # noqa: E501
FIGHT = "initiative Tor Ogre Wren --total 20,15,10"


@pytest.fixture
def table(table_after):
    """Every score is 10, so a check or a save is its face. Every attack is at +5."""
    table = table_after(CAST)
    table.id = lambda line: table(line)["id"]
    table.sheet = lambda name: table.campaign.character(name)
    table.hp = lambda name: table.sheet(name).hp
    table.bears = lambda name: [each.label for each in table.sheet(name).effects]
    table.owed = lambda: [(debt.kind, debt.character) for debt in table.campaign.owed()]
    yield table
    assert table.campaign.verify().problems == []
