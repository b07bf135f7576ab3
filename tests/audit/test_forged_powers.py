"""Fudges that a GM might want to pass for powers, each with the problem that it must draw."""

import shutil
from collections.abc import Callable
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest

import ledger
from tests.audit.forgery import Forgery
from tests.audit.test_guards import GONE, change, names
from tests.table import Table

POWERS = {
    "shield": "+5 on ac; until start of next turn; spends slots",
    "aim": "+4 on attacks",
    "dodge": "halve damage",
    "luck": "reroll; spends slots",
    "charm": "reroll and keep best",
    "portent": "replace the d20",
    "legend": "succeed",
    "smite": "+5 on damage",
    "blast": "dex save 15 for half; 2d6 fire damage",
    "hold": "wis save 15 for none; restrained; 2 rounds; concentration",
    "bless": "+1 on saves; concentration",
    "cure": "2d6 healing",
    "flurry": "2 attacks with sword",
    "leech": "attack with sword; drains all; until long-rest",
    "thick": "+1 on checks; always",
}
_SHEET = "--ac 15 --hp 90 --attack 'sword +6 1d6 piercing' --counter 'slots=2 per long-rest' "
_SHEET += " ".join(f"--power '{name}={does}'" for name, does in POWERS.items())
CAST = f"""
init Fudge --rules a5e
character add Mira {_SHEET}
character add Tor {_SHEET}
character add Lich --npc {_SHEET}
"""
MIRA, TOR, LICH = 2, 3, 4

HIT = "attack Tor Mira --dice 10 --damage 6"
SHIELD = f"{HIT}\nuse Mira shield --roll last"
DODGE = f"{HIT}\nuse Mira dodge --roll last"
VOLLEY = "use Tor flurry --for Mira --dice 10,11 --damage 6\nuse Mira shield --roll 6"
SMITE = f"{HIT}\nuse Tor smite --roll last"
AIM = "attack Tor Mira --dice 2 --mod -1\nuse Tor aim --roll last"
LUCK = "check Mira dex --dc 15 --dice 3\nuse Mira luck --roll last --dice 4"
LEGEND = "save Mira wis --dc 15 --dice 3\nuse Mira legend --roll last"
CURSED = "check Mira dex --dc 15 --dice 3\nuse Lich luck --roll last --dice 4"
BLAST = "use Mira blast --for Tor --dice 3 --damage 8"
HOLD = "use Mira hold --for Tor --dice 3"
LEECH = "use Mira leech --for Tor --dice 15 --damage 6"
BLESS = "use Mira bless --for Tor"
SHAKEN = f"{BLESS}\ndamage Mira 30\nconcentrate Mira --dice 12"
KEPT = f"{BLESS}\ndamage Mira 3\nconcentrate Mira --dice 12"
OUT_OF_PLACE = "is not a use of a power that it can be part of"
UNWRITTEN = "was not on the sheet to be used"
OTHERWISE = "it is not what"


class Fudge(NamedTuple):
    scene: str
    forge: Callable
    found: str
    in_a_browser: bool = True
    view: str = "player"


def last(forged, kind):
    return forged.find(kind)[-1]


def put(kind, path, value, place=-1):
    """Change one entry of a kind. A `value` may be worked out from the archive."""

    def forge(forged):
        change(forged, forged.find(kind)[place], path, value(forged) if callable(value) else value)

    return forge


def with_term(**term):
    def forge(forged):
        n = last(forged, "amendment")
        terms = forged.event(n)["attempts"][0]["terms"]
        change(forged, n, "attempts.0.terms", [*terms, {"label": "luck"} | term])

    return forge


def without_the_penalty(forged):
    def strike(amendment):
        (attempt,) = amendment["attempts"]
        attempt["terms"] = [term for term in attempt["terms"] if term.get("value") != -1]

    forged.edit(last(forged, "amendment"), strike)


def twice_over(forged):
    forged.edit(
        last(forged, "circumstance"), lambda lent: lent["effects"].extend(lent["effects"][:])
    )


def void(kind, place=-1):
    return lambda forged: forged.add(
        {"type": "void", "targets": [forged.find(kind)[place]], "why": "so"}
    )


def again(kind):
    return lambda forged: forged.add(forged.event(last(forged, kind)))


def in_place_of(kind, event):
    return lambda forged: forged.put(last(forged, kind), event)


def sealing_the_use(forged):
    forged.put(n := last(forged, "power"), forged.event(n), sealed=True)


def a_second_save(forged):
    call = last(forged, "call")
    parts = (forged.event(n) | {"call": len(forged.lines) + 1} for n in (call + 1, call + 2))
    forged.add(forged.event(call), *parts)


def a_third_attack(forged):
    call, cmd = last(forged, "call"), last(forged, "power")
    parts = [forged.event(n) | {"call": len(forged.lines) + 1} for n in (call + 1, call + 2)]
    for event in (forged.event(call), *parts):
        forged.put(len(forged.lines) + 1, event, cmd=cmd)


def the_damage_too(forged):
    struck = [last(forged, "call"), last(forged, "health")]
    event = {"type": "void", "targets": struck, "why": "no longer that hit", "follows": True}
    forged.put(len(forged.lines) + 1, event, cmd=last(forged, "power"))


def a_wound_of_no_roll_put_by(forged):
    """Voided at once, to be brought back later."""
    forged.edit(n := last(forged, "health"), lambda wound: wound.update(cause=MIRA))
    void = {"type": "void", "targets": [n], "why": "so"}
    forged.put(len(forged.lines) + 1, void, cmd=forged.event(n)["cmd"])


NOTE = {"type": "note", "text": "Nothing to see."}
FUDGES = {
    # The use
    "a power that nobody has": Fudge(LUCK, put("power", "name", "wish"), f"wish {UNWRITTEN}"),
    "another's power": Fudge(LUCK, put("power", "written", TOR), UNWRITTEN),
    "a power that needs no using": Fudge(BLESS, put("power", "name", "thick"), UNWRITTEN),
    "a power that was struck out": Fudge(
        f"character set Mira --power 'aim=+1 on attacks'\n{HIT}\nuse Mira aim",
        put("power", "written", MIRA), UNWRITTEN, in_a_browser=False,
    ),
    "a sheet still to come": Fudge(LUCK, put("power", "written", 99), "does not come before it"),
    "an answer to no roll": Fudge(DODGE, put("power", "roll", MIRA), "where no roll stands"),
    "a reaction in the dark": Fudge(DODGE, sealing_the_use, "that it answers is not", view="gm"),
    "for nothing": Fudge(LUCK, in_place_of("count", NOTE), "luck was not paid for"),
    "for none of it": Fudge(LUCK, put("count", "count", 0), "luck was not paid for"),
    "at another's cost": Fudge(LUCK, put("count", "giver", TOR), "luck was not paid for"),
    "with a sealed ruling for payment": Fudge(
        LUCK.replace("--dc", "--hide-ruling --dc"), in_place_of("count", NOTE), "was not paid for"
    ),
    # A correction dressed up as a reaction
    "a bonus besides": Fudge(LUCK, with_term(kind="modifier", value=9), OTHERWISE),
    "a success besides": Fudge(LUCK, with_term(kind="success", sources=[8]), OTHERWISE),
    "a bonus from any sealed entry": Fudge(
        LUCK, with_term(kind="modifier", value=9, sources=[LICH]), OTHERWISE
    ),
    "a penalty forgotten": Fudge(AIM, without_the_penalty, OTHERWISE),
    "a lower DC": Fudge(LUCK, put("amendment", "target", 2), OTHERWISE),
    "another task": Fudge(LUCK, put("amendment", "task", "an easier one"), OTHERWISE),
    "another ability": Fudge(LUCK, put("amendment", "attempts.0.ability", "str"), OTHERWISE),
    "the better of the two": Fudge(LUCK, put("amendment", "rerolls", {"2": "best"}), OTHERWISE),
    "a foretold die, or else the old one": Fudge(
        LUCK.replace("luck", "portent"), put("amendment", "rerolls", {"2": "best"}), OTHERWISE
    ),
    "a die taken as foretold": Fudge(
        LUCK.replace("luck", "charm"), with_term(kind="foretold", sources=[8]), OTHERWISE
    ),
    "a reroll besides": Fudge(AIM, put("amendment", "rerolls", {"3": "new"}), OTHERWISE),
    "a reroll of the next hit too": Fudge(
        VOLLEY, put("amendment", "rerolls", {"3": "new"}), OTHERWISE
    ),
    "a bonus on the next hit too": Fudge(VOLLEY, with_term(kind="modifier", value=-9), OTHERWISE),
    "a shield against an earlier hit": Fudge(VOLLEY, put("power", "roll", 13), OTHERWISE),
    "a drain past its wound": Fudge(
        LEECH, put("circumstance", "effects.0.value", -7), OTHERWISE, False
    ),
    "a drain of armour": Fudge(LEECH, put("circumstance", "effects.0.on", ["ac"]), OTHERWISE),
    "a drain for ever": Fudge(LEECH, put("circumstance", "until", GONE), OTHERWISE, False),
    "a drain by a power with none": Fudge(LEECH, put("power", "name", "flurry"), OTHERWISE),
    "a wound put by": Fudge(HIT, a_wound_of_no_roll_put_by, "is not a roll that counts", False),
    "in answer to nothing": Fudge(LUCK, put("power", "roll", GONE), OTHERWISE),
    "a sealed power's lower DC": Fudge(CURSED, put("amendment", "target", 2), OTHERWISE),
    "a sealed power's bonus": Fudge(CURSED, with_term(kind="modifier", value=9), OTHERWISE),
    "a sealed power's typing slip": Fudge(
        CURSED, put("amendment", "rerolls", {"2": "mistyped"}), OTHERWISE
    ),
    "a sheet for a use": Fudge(LUCK, put("amendment", "power", MIRA), OUT_OF_PLACE),
    "one use for two rerolls": Fudge(LUCK, again("amendment"), OUT_OF_PLACE),
    "a success with no power": Fudge(
        LEGEND, put("amendment", "power", GONE), "comes from no power that answered", False
    ),
    "more than it adds": Fudge(
        SMITE, put("amendment", "attempts.0.terms.0.value", 9), "does not follow from its", False
    ),
    "the use struck, and its work left": Fudge(
        DODGE, void("power"), "the power that it is part of", False
    ),
    # Its effects
    "a stronger effect": Fudge(SHIELD, put("circumstance", "effects.0.value", 9), OTHERWISE),
    "its phrase twice": Fudge(SHIELD, twice_over, OTHERWISE),
    "under another label": Fudge(SHIELD, put("circumstance", "label", "ward"), OTHERWISE),
    "on someone else": Fudge(BLESS, put("circumstance", "characters", [MIRA]), OTHERWISE),
    "on everyone": Fudge(BLESS, put("circumstance", "characters", GONE), OTHERWISE),
    "a halving with no power": Fudge(
        DODGE, put("circumstance", "power", GONE), "brought to bear on one roll"
    ),
    "one use for two halvings": Fudge(DODGE, again("circumstance"), OUT_OF_PLACE),
    "on another roll": Fudge(f"{HIT}\n{DODGE}", put("circumstance", "roll", 5), OTHERWISE, False),
    "for ever": Fudge(SHIELD, put("circumstance", "until", GONE), OTHERWISE, False),
    "until another's turn": Fudge(SHIELD, put("circumstance", "whose", TOR), OTHERWISE, False),
    "with no concentration": Fudge(
        BLESS, put("circumstance", "concentration", GONE), OTHERWISE, False
    ),
    "on another's concentration": Fudge(
        BLESS, put("concentration", "character", TOR), OTHERWISE, False
    ),
    "another condition": Fudge(HOLD, put("condition", "name", "stunned"), OTHERWISE, False),
    "with no save": Fudge(HOLD, put("condition", "cause", GONE), OTHERWISE, False),
    "in spite of the save": Fudge(
        f"{HOLD}\noverrule last success -w so", again("condition"), OTHERWISE, False
    ),
    # Its rolls
    "a harder save": Fudge(BLAST, put("call", "target", 25, 0), OTHERWISE, False),
    "a weaker save": Fudge(BLAST, put("call", "attempts.0.ability", "int", 0), OTHERWISE, False),
    "no half for the save": Fudge(BLAST, put("call", "half_for", GONE), OTHERWISE, False),
    "at someone else": Fudge(BLAST, put("power", "targets", [MIRA]), OTHERWISE, False),
    "healing that hurts": Fudge(BLAST, put("power", "name", "cure"), OTHERWISE, False),
    "an attack too many": Fudge(
        "use Mira flurry --for Tor --dice 2,2", a_third_attack, OTHERWISE, False
    ),
    "extra damage from nowhere": Fudge(
        "attack Tor Mira --with smite --dice 10\ndamage --dice 3",
        put("call", "attempts.0.terms.0.value", 9), "not what the effects on", False,
    ),
    "a magical sword that is not": Fudge(
        f"character set Tor --attack 'sword +6 magical 1d6 piercing'\n{HIT}",
        put("call", "magical", GONE, 0), "takes a magical attack", False,
    ),
    # Concentration and counters
    "an easier save": Fudge(SHAKEN, put("call", "target", 10), "calls for DC 15", False),
    "a save by the wrong one": Fudge(
        SHAKEN, put("call", "attempts.0.character", TOR), "is no concentration of", False
    ),
    "a save for no wound": Fudge(SHAKEN, put("call", "wound", MIRA), "is no wound of", False),
    "a save with a better ability": Fudge(
        KEPT, put("call", "attempts.0.ability", "str"), "with another ability than", False
    ),
    "a second try": Fudge(KEPT, a_second_save, "has had its save", False),
    "a failure ignored": Fudge(SHAKEN, void("ending", 0), "yet the concentration of", False),
    "an effect that lingers": Fudge(SHAKEN, void("ending"), "it outlasts the", False),
    "a slot too many": Fudge(
        "spend Mira slots 2", again("count"), "takes more than there was", False
    ),
    "a gift to oneself": Fudge(
        "gain Mira gold\ngive Mira Tor gold", put("count", "taker", MIRA), "giver is its taker"
    ),
}  # fmt: skip


@pytest.fixture(scope="session")
def fudged(ledger_after, tmp_path_factory):
    @cache
    def honest(scene, view):
        table = Table(shutil.copy(ledger_after(CAST), tmp_path_factory.mktemp("scene")))
        table.play(scene)
        assert table.campaign.seen(view).verify().problems == []
        archive = table.text(f"export --format jsonl --view {view}")
        table.desk.close()
        return archive

    def forge(fudge):
        fudge.forge(forged := Forgery.of(honest(fudge.scene, fudge.view)))
        return forged.rechain()

    return forge


@pytest.mark.parametrize("name", FUDGES)
def test_a_fudge_does_not_pass_for_a_power(fudged, name):
    assert names(fudged(FUDGES[name]), FUDGES[name].found)


def test_the_browser_finds_what_needs_no_rules(fudged, modules):
    for name, fudge in FUDGES.items():
        if fudge.in_a_browser:
            assert fudge.found in str(in_a_browser(modules, fudged(fudge))["problems"]), name


def test_the_browser_finds_nothing_in_the_scenes_as_they_were_played(fudged, modules):
    for scene in {fudge.scene for fudge in FUDGES.values()}:
        honest = fudged(Fudge(scene, lambda _: None, ""))
        assert in_a_browser(modules, honest)["problems"] == [], scene


def test_a_reaction_whose_use_is_struck_is_listed_as_the_gms(fudged, modules):
    forged = fudged(Fudge(LUCK, void("power"), ""))
    for found in (in_python(forged), in_a_browser(modules, forged)):
        assert [act["kind"] for act in found["interventions"]] == ["rerolled"]


def test_a_reaction_says_if_its_power_cannot_be_read(fudged, modules):
    for view, sealed in (("player", True), ("gm", False)):
        archive = fudged(Fudge(CURSED, lambda _: None, "", view=view))
        for found in (in_python(archive), in_a_browser(modules, archive)):
            (act,) = found["interventions"]
            assert (act["kind"], "sealed" in act["text"]) == ("power", sealed)


@pytest.mark.parametrize(
    ("scene", "forge", "listed"),
    [
        (SHIELD, lambda _: None, ["power"]),
        (VOLLEY, lambda _: None, ["power", "power"]),
        (SHIELD.replace("10", "19"), the_damage_too, ["power", "voided"]),
    ],
)
def test_damage_goes_unlisted_only_if_a_reaction_made_it_a_miss(
    fudged, modules, scene, forge, listed
):
    archive = fudged(Fudge(scene, forge, ""))
    for found in (in_python(archive), in_a_browser(modules, archive)):
        assert [act["kind"] for act in found["interventions"]] == listed


def in_python(archive):
    return asdict(ledger.verify_archive(archive.save()))


def in_a_browser(modules, archive):
    verify = "async (text) => (await import('/verify/index.js')).verify(text, null)"
    return modules.evaluate(verify, Path(archive.save()).read_text("utf-8"))
