import pytest

FIGHTERS = """
init Brawl --rules a5e
character add Mira --ac 15 --hp 30 --attack "sword +6 1d6+3 piercing" --roll "fireball=8d6 fire"
character add Tor --ac 18 --hp 40 --attack "brand +5 1d8+3 slashing + 1d6 fire"
character add Ogre --npc --open --ac 11 --hp 59 --attack "club +6 2d8+4 bludgeoning" --resist fire
character add Wight --npc --ac 14 --hp 45 --attack "claw +4 1d6+2 necrotic" --immune poison
"""


@pytest.fixture
def brawl(table_after):
    table = table_after(FIGHTERS)
    table.hp = lambda name: table(f"character show {name}")["hp"]
    yield table
    assert table("verify")["ok"] and table("verify --view player")["ok"]
