"""What a player may do with powers and counters, and what stays the GM's."""

import pytest

from ledger import Effect, Options, Refused, Sheet
from tests.effects.conftest import FIGHT
from tests.serve.conftest import own_server  # noqa: F401

OWN = [
    lambda wren: wren.use("Wren", "bless", "Tor"),
    lambda wren: wren.spend("Wren", "slot 1"),
    lambda wren: wren.hand_over("Wren", "Tor", "gold", 2),
]
THE_GMS = [
    lambda wren: wren.use("Tor", "rage"),
    lambda wren: wren.use("Wren", "bless", "Wight"),
    lambda wren: wren.use("Wren", "bless", options=Options(secret=True)),
    lambda wren: wren.use("Wren", "bless", options=Options(insist=True)),
    lambda wren: wren.use("Wren", "bless", then_next=True),
    lambda wren: wren.use("Wren", "fireball", "Ogre", damage=48),
    lambda wren: wren.use("Wren", "fireball", "Ogre", Options(dice=[1])),
    lambda wren: wren.use("Wren", "fireball", "Ogre", Options(dis=True)),
    lambda wren: wren.spend("Tor", "rages"),
    lambda wren: wren.spend("party", "gold"),
    lambda wren: wren.spend("Wren", "gold", secret=True),
    lambda wren: wren.spend("Wren", "gold", -5),
    lambda wren: wren.hand_over("Tor", "Wren", "gold"),
    lambda wren: wren.hand_over("Wren", "Wight", "gold"),
    lambda wren: wren.gain("Wren", "gold"),
    lambda wren: wren.change_character("Wren", Sheet(powers=["win=succeed"])),
    lambda wren: wren.add_circumstance("ward", Effect(effect="+9 on ac")),
    lambda wren: wren.copy_character("Wren", "Twin"),
    lambda wren: wren.move_turn("Wren", "Tor"),
]


def accepted(seat, acts):
    for n, act in enumerate(acts):
        try:
            act(seat)
        except Refused:
            continue
        yield n


@pytest.fixture
def wren(table):
    table.play(f"gain party gold 5\n{FIGHT}")
    return table.campaign.seat("Wren")


def test_a_player_uses_spends_and_gives_their_own(table, wren):
    assert {act(wren).by for act in OWN} == {"Wren's player"}
    assert table.sheet("Wren").counters == {"slot 1": 0, "slot 3": 1, "gold": 3}
    assert (table.bears("Tor"), table.sheet("Tor").counters["gold"]) == (["bless"], 7)


def test_the_rest_is_the_gms(table, wren):
    before = table("receipt")
    assert list(accepted(wren, THE_GMS)) == []
    assert table("receipt") == before


def test_with_player_rolls_off_it_is_all_the_gms(table, wren):
    table("settings player-rolls=off")
    assert list(accepted(wren, OWN)) == []


def test_a_player_reacts_to_a_hit_and_it_is_listed_as_a_power(table, wren):
    wren.use("Wren", "shield", roll=table.id("attack Wight Wren --dice 8 --damage 7"))
    assert table.hp("Wren") == 30
    assert [act["kind"] for act in table("verify")["interventions"]] == ["power"]


def test_a_player_cannot_reach_a_secret_roll_or_one_long_past(table, wren):
    old = table.id("attack Ogre Wren --dice 8 --damage 7")
    table.play("roll d6\n" * 12)
    secret = table.id("attack Ogre Wren --dice 8 --damage 7 --secret")
    for roll, why in ((old, "moved on"), (secret, "no entry")):
        with pytest.raises(Refused, match=why):
            wren.use("Wren", "shield", roll=roll)


def test_a_player_cannot_spend_or_learn_of_what_they_hold_in_secret(table, wren):
    table.play("gain Wren hushgem --secret\ncharacter set Wren --secret --power hushgift=invisible")
    for act in (lambda: wren.spend("Wren", "hush"), lambda: wren.use("Wren", "hush")):
        with pytest.raises(Refused) as refusal:
            act()
        assert "hushg" not in str(refusal.value)


def test_a_bot_uses_powers_and_counters(table, own_server):  # noqa: F811
    table("gain Wren gold 5")
    hit = table.id("attack Ogre Wren --dice 8 --damage 7")
    with own_server(table).client("Wren") as bot:
        assert [offer["power"] for offer in bot.get("api/me").json()["reactions"]] == ["shield"]
        for route, body, status in (
            ("powers", {"power": "shield", "roll": hit}, 200), ("powers", {"power": "rage"}, 409),
            ("counters", {"thing": "gold", "count": 2, "to": "Tor"}, 200),
            ("counters", {"thing": "gold"}, 200), ("counters", {"thing": "gold", "count": 3}, 409),
        ):  # fmt: skip
            assert bot.post(f"api/{route}", json=body).status_code == status, body
    assert table.hp("Wren") == 30
    assert table.sheet("Wren").counters == {"slot 1": 1, "slot 3": 1, "gold": 2}


@pytest.mark.parametrize("counter", ["slot 3", "slot 1", "gold"])
def test_a_player_pays_for_other_dice_with_a_higher_slot_and_nothing_else(table, counter):
    table.play("gain Wren gold 5\ncharacter set Wren --counter 'slot 4=1'")
    wren = table.campaign.seat("Wren")
    with pytest.raises(Refused, match="higher slot"):
        wren.use("Wren", "fireball", "Ogre", spend=counter, damage="9d6")
    wren.use("Wren", "fireball", "Ogre", spend="slot 4", damage="9d6")
    assert "9d6 fire" in table.text("log")
