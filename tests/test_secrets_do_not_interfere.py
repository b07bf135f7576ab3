"""Two campaigns that differ only in their secrets look alike to the players.

Sealed stubs shift the entries' numbers, so those are compared by rank. Public outcomes may differ
with a secret, so the dice here are chosen to settle each roll whatever the secrets are.
"""

import random
import re

import pytest
from freezegun import freeze_time

QUESTIONS = [
    "log", "replay", "retries", "standings", "stats", "character list", "circumstance list",
    "character show Mira", "character show Ogre", "dispute list", "odds Mira stealth --dc 12",
    "export -f md", "export -f csv", "export -f discord", "export --recap",
]  # fmt: skip


def public(rng):
    return rng.choice([
        "check Mira stealth --dc 12 --dice 11", "check Tor str --dc 25 --task wall --insist -d 2",
        "character add Assassin --npc --open --count 2", "check Assassin dex --dc 1 --trivial",
        "condition add Tor fatigue", "condition end Tor fatigue", "note --public Rain",
        "session start", "check Ogre str --dc 30 --dice 2", "dispute open last --by Tor -w hm",
        (
        "save Mira wis --dc HIDDEN --hide-ruling "
        "--dice 20"
        ), "contest Tor:dex Ogre -d Tor=19 -d Ogre=2",
    ])  # fmt: skip


def secret(rng):
    word = rng.choice(["asp", "wolf", "imp"])
    return rng.choice([
        f"note {word}", (
        "character add "
        f"{word}{rng.randrange(99)} --npc"
        ), f"roll {rng.randint(1, 9)}d6 -s",
        f"character add Assassin --npc --count {rng.randint(2, 7)}", "inspiration grant Ogre",
        f"character set Ogre --str {rng.randint(3, 20)}", f"check Mira dex -t {word} --dc 9 -s",
        (
        f"circumstance add {word} --for Mira --on arcana "
        "--mod -3 -s"
        ), f"condition add Mira {word} -s",
    ])  # fmt: skip


def shown(table, seed, secrets_seed):
    rng, secrets = random.Random(seed), random.Random(secrets_seed)
    table.play("init Same --rules a5e\ncharacter add Mira --dex 16\ncharacter add Tor")
    table.play("character add Ogre --npc\ncharacter add Assassin --npc --open --count 2")
    for _ in range(30):
        for _ in range(secrets.randrange(3)):
            table.run(secret(secrets))
        line = public(rng).replace("HIDDEN", str(secrets.randint(5, 25)))
        table.run(line.replace("last", str(max(it["id"] for it in table("log --view player")))))
    ranks = {str(it["id"]): str(rank) for rank, it in enumerate(table("log --view player"))}
    text = "".join(table.text(f"{line} --view player") for line in QUESTIONS)
    text = re.sub(r"[0-9a-f]{16}:\d+:[0-9a-f]{64}", "", text)
    text = re.sub(r"(?m)(?<=#)\d+|^\d+(?=,)", lambda n: ranks.get(n[0], "?"), text)
    return text.split()


@pytest.mark.parametrize("seed", range(4))
def test_the_players_cannot_tell_two_sets_of_secrets_apart(new_table, seed):
    with freeze_time("2031-01-01"):
        assert shown(new_table(), seed, "one") == shown(new_table(), seed, "other")
