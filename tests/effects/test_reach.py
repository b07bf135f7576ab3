"""Effects, counters and powers reach every reader, and secret ones only the GM."""

import csv
import io
from fractions import Fraction

import pytest

from ledger import Effect, Options, Refused, Sheet
from ledger.discord import news
from tests.table import holds

EVENING = """
use Wren bless --for Tor
attack Tor Ogre --dice 12,3 --damage 9
attack Ogre Wren --dice 8 --damage 7
use Wren shield --roll last
use Wren fireball --for Ogre --dice 3 --damage 27
damage Wren 3
concentrate Wren --dice 2
gain Mira amulet
give Mira Tor amulet
"""
SECRETS = """
character set Wight --counter "hushpoints=3 per turn" --power "hushward=+2 on ac; spends hushpoints"
character set Tor --secret --power "hushgift=+1 on checks; always" --counter "hushuses=2 per session"
use Wight hushward --secret
circumstance add hushcurse --for Tor --effect "-7 on ac; -7 on attacks; vulnerable cold" --secret
circumstance add hushveil --for Ogre --effect "resist fire" --concentration Wight --secret
gain Tor hushgem --secret
give Tor Mira hushgem --secret
spend Tor hushuses --secret
check Tor str --dc 10 --dice 9
attack Ogre Tor --dice 3 --damage 6
attack Tor Ogre --dice 9
use Wren fireball --for Ogre,Wight --dice 3,3 --damage 20
concentrate Wight --dice 2
rest long
"""  # noqa: E501
TELLERS = ["log", "replay", *(f"export --format {it}" for it in ("md", "html", "discord"))]


def posted(table):
    history, n, messages = table.campaign._history(), 0, []
    while n < history.upto:
        n, told = news.after(history, n)
        messages += told
    return "\n".join(messages)


def test_every_telling_names_powers_counters_and_concentration(table):
    table.play(EVENING)
    tellings = {line: table.text(line) for line in TELLERS} | {"Discord": posted(table)}
    for teller, text in tellings.items():
        for words in (
            "Wren uses bless", "Wren uses shield", "Wren uses fireball", "Wren spends slot 3",
            "concentrates on bless", "Mira gives amulet to Tor",
        ):  # fmt: skip
            assert words in text, teller


def test_the_recap_search_and_the_spreadsheet_know_a_power_by_its_name(table):
    table.play(EVENING)
    assert "fireball" in table.text("export --recap")
    assert {"power", "save", "damage"} <= {it["kind"] for it in table("log --search fireball")}
    rows = list(csv.DictReader(io.StringIO(table.text("export --format csv"))))
    blessed, shielded = (row for row in rows if row["kind"] == "attack")
    assert "bless" in blessed["terms"] and "shield" in shielded["corrections"]
    assert holds(shielded, target="17", outcome="failure", rolled_outcome="success")
    assert [row["outcome"] for row in rows if row["ability"] == "con"] == ["failure"]


def test_explain_gives_each_effect_with_its_source(table):
    ward = table.id("circumstance add ward --for Ogre --effect '+2 on ac'")
    fury = table.id("circumstance add fury --for Tor --effect '+1 on attacks; +2 on damage'")
    hit, damage = table.id("attack Tor Ogre --dice 15"), table.id("damage --dice 5")
    for roll, label, source in ((hit, "ward", ward), (hit, "fury", fury), (damage, "fury", fury)):
        told = table.text(f"explain {roll}")
        assert label in told and f"#{source}" in told, told


def test_the_odds_count_effects_and_spend_nothing(table):
    def chance(flags=""):
        return Fraction(table(f"odds Mira bow --target Ogre {flags}")["success"])

    assert chance() == Fraction(30, 40)
    table("circumstance add ward --for Ogre --effect '+5 on ac'")
    assert chance() == Fraction(20, 40)
    table("use Wren bless --for Mira")
    assert chance() == Fraction(25, 40)
    table("character set Mira --power 'aim=+2 on attacks; spends ki'")
    table("circumstance add curse --for Mira --effect '-4 on attacks' --secret")
    assert chance("--with aim") == Fraction(21, 40)
    assert chance("--view player") == Fraction(25, 40)
    assert table.sheet("Mira").counters == {"ki": 3}


def test_the_past_and_the_replay_show_effects_and_counters_as_they_stood(table):
    use = table.id("use Wren shield")
    table("rest long")
    assert holds(table(f"character show Wren --at {use}"), ac=17)
    assert table(f"character show Wren --at {use}")["counters"]["slot 1"] == 1
    (step,) = (step for step in table("replay") if step["id"] == use)
    assert "slot 1" in str(step["changes"]) and "AC 17" in str(step["changes"])


def test_no_secret_is_in_the_players_view(table):
    table.play(SECRETS)
    assert "hush" in table.text("log")
    for line in (
        *TELLERS, "export --format csv", "export --format jsonl", "export --recap", "holdings",
        "--json character list", "--json character show Tor", "--json circumstance list", "owed",
        "--json log", "verify",
        *(f"explain {it['id']}" for it in table("log --view player") if "results" in it),
    ):  # fmt: skip
        assert "hush" not in table.text(f"{line} --view player"), line
    assert "hush" not in posted(table)
    assert holds(table("character show Tor --view player"), ac=14, defences=[])


def test_a_secret_effect_goes_to_the_ruling(table):
    table("circumstance add curse --for Tor --effect '-7 on attacks' --secret")
    roll = table("attack Tor Ogre --dice 9")
    assert holds(roll, total=7, outcome="failure")
    (seen,) = table(f"explain {roll['id']} --view player")["results"]
    assert -7 not in [term["value"] for term in seen["terms"]]
    assert seen["outcome"] == "failure" and table("verify --view player")["ok"]


def test_python_does_it_all_too(table):
    game = table.campaign
    game.change_character("Ogre", Sheet(counters=["roars=1 per turn"], powers=["tough=succeed"]))
    game.copy_character("Ogre", "Brute", count=2, ally=True)
    game.initiative(["Tor", "Brute"], Options(total=[9, 8]), together=True)
    game.move_turn("Tor", after="Brute")
    game.add_circumstance(
        "ward", Effect(characters=["Tor"], effect="+2 on ac", concentration="Ogre")
    )
    game.use("Wren", "fireball", "Ogre", Options(dice=[3]), damage=24)
    assert [(debt.kind, debt.dc) for debt in game.owed()] == [("concentration", 12)]
    lapse = game.concentrate("Ogre", Options(dice=[2]))
    assert game.character("Tor").ac == 14
    game.use("Ogre", "tough", roll=lapse.id)
    game.gain("Tor", "gold", 9)
    game.hand_over("Tor", "Mira", "gold", 4)
    game.spend("Mira", "gold")
    assert (game.character("Tor").ac, game.fight().order) == (16, ["Brute", "Tor"])
    assert {it.character: it.count for it in game.holdings(thing="gold")} == {"Tor": 5, "Mira": 3}
    with pytest.raises(Refused, match="slot 3"):
        game.use("Wren", "fireball", "Ogre")
