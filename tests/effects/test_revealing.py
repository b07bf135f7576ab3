"""A power that was used in secret, and is then revealed."""

import pytest

from tests.fights import proof


@pytest.mark.parametrize("part", ["power", "save", "damage"])
@pytest.mark.parametrize("power", ["fireball", "hold"])
@pytest.mark.parametrize("victims", ["Tor", "Ogre,Wight"])
def test_the_players_can_check_it_whichever_part_is_revealed(table, victims, power, part):
    dice = " ".join(f"--dice {name}=2" for name in victims.split(","))
    table(f"use Wren {power} --for {victims} {dice} --damage 9 --secret")
    table(f"reveal {table(f'log --kind {part}')[0]['id']}")
    proof.check_both_views_verify(table)
    proof.check_the_players_archive_agrees(table)
    assert table("log --kind void") == []
