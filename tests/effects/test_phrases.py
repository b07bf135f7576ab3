"""What each phrase does, how it may be spelled, and how much of it there may be."""

from itertools import pairwise

import pytest

from ledger import Sheet
from tests.table import holds

# A phrase on Tor; then each thing that is played, with what its roll has to show.
ON_ROLLS = {
    "+5 on ac": {"attack Ogre Tor --dice 13": {"target": 19, "outcome": "failure"}},
    "+1d4 on attacks": {
        "attack Tor Ogre --dice 2,3": {"total": 10}, "check Tor str --dice 2": {"total": 2},
    },
    "+2 on ranged attacks": {"attack Tor Ogre --dice 2": {"total": 7}},
    "+2 on melee attacks": {"attack Tor Ogre --dice 2": {"total": 9}},
    "-2 on dex saves": {
        "save Tor dex -c 9 --dice 9": {"total": 7},
        "save Tor con -c 9 --dice 9": {"total": 9},
        "check Tor dex --dice 9": {"total": 9},
    },
    "+3 on stealth": {
        "check Tor stealth --dice 9": {"total": 12}, "check Tor dex --dice 9": {"total": 9},
    },
    "+3 on death saves": {
        "save Tor con -c 9 --dice 8": {"total": 8},
        "damage Tor 50\ndeath-save Tor --dice 8": {"total": 11, "outcome": "success"},
    },
    "advantage on str checks": {
        "check Tor athletics --dice 3,17": {"total": 17},
        "save Tor str -c 9 --dice 3": {"total": 3},
    },
    "disadvantage on saves": {"save Tor wis -c 9 --dice 3,17": {"total": 3}},
    "advantage on attacks against": {
        "attack Ogre Tor --dice 2,7": {"total": 12}, "attack Tor Ogre --dice 2": {"total": 7},
        "attack Ogre Mira --dice 2": {"total": 7},
    },
    "disadvantage on ranged attacks against": {
        "attack Mira Tor --dice 2,7": {"total": 7}, "attack Ogre Tor --dice 7": {"total": 12},
    },
    "fail on dex saves": {"save Tor dex --dc 2": {"outcome": "failure"}},
}  # fmt: skip

AXE = "attack Tor Ogre --dice 15\ndamage --dice"
BLAST = "use Wren fireball --for Tor --damage 21 --dice"
# A phrase on Tor, what is played, and the hit points that Tor and the Ogre lose between them.
ON_HARM = [
    ("+2 on melee damage", f"{AXE} 5", 11),
    ("+2 on ranged damage", f"{AXE} 5", 9),
    ("+1d6 necrotic on damage", f"{AXE} 5,3", 12),
    ("+1d6 on damage", "attack Tor Ogre --dice 20\ndamage --dice 5,3", 24),
    ("+1d6 on damage; +2 on damage", "attack Tor Ogre --dice 15 --damage 10", 10),
    ("+1d6 on damage", f"character set Ogre --immune slashing\n{AXE} 5,3", 0),
    ("+1d6 necrotic on damage", f"character set Ogre --immune slashing\n{AXE} 5,3", 3),
    ("critical on 19", "attack Tor Ogre --dice 19\ndamage --dice 5", 18),
    ("critical on 19", "attack Tor Ogre --dice 18\ndamage --dice 5", 9),
    ("resist all", "damage Tor '9 fire'\ndamage Tor '9 cold'", 8),
    ("immune fire", "damage Tor '9 fire'\ndamage Tor '5 cold'", 5),
    ("vulnerable fire", "damage Tor '9 fire'", 18),
    ("resist nonmagical bludgeoning", "attack Ogre Tor --dice 15 --damage 9", 4),
    ("resist nonmagical slashing", "attack Wight Tor --dice 15 --damage 8", 8),
    ("resist nonmagical fire", f"{BLAST} 2", 21),
    ("evasion", f"{BLAST} 15", 0),
    ("evasion", f"{BLAST} 14", 10),
    ("evasion", "save Tor con --dc 5 --dice 9\ndamage Tor 20 --half-for last", 10),
]


def on_tor(phrases, label="charm"):
    return f"circumstance add {label} --for Tor --effect '{phrases}'"


@pytest.mark.parametrize("phrase", ON_ROLLS)
def test_a_phrase_bears_on_the_rolls_that_it_names_and_no_others(table, phrase):
    table(on_tor(phrase))
    for lines, expected in ON_ROLLS[phrase].items():
        assert holds(table.play(lines), **expected)


@pytest.mark.parametrize(("phrase", "lines", "lost"), ON_HARM)
def test_a_phrase_changes_the_harm_that_is_done(table, phrase, lines, lost):
    table.play(f"{on_tor(phrase)}\n{lines}")
    assert 140 - table.hp("Tor") - table.hp("Ogre") == lost


def test_a_magical_attack_passes_a_sheets_resistance_too(table):
    table("character set Mira --resist 'nonmagical slashing'")
    table.play("attack Tor Mira --dice 15 --damage 8\nattack Wight Mira --dice 15 --damage 7")
    assert table.hp("Mira") == 30 - 4 - 7


def test_one_who_cannot_act_is_refused_unless_the_gm_insists(table):
    table(on_tor("cannot act"))
    for line in ("attack Tor Ogre --dice 2", "check Tor str --dice 2", "use Tor rage"):
        assert "--insist" in table.refuses(line)
        table(f"{line} --insist")
    assert table("save Tor con -c 9 --dice 9")["total"] == 9


def test_a_condition_that_stops_someone_acting_only_warns_of_a_check(table):
    table("condition add Tor stunned")
    for line in ("attack Tor Ogre --dice 2", "use Tor rage"):
        assert "--insist" in table.refuses(line)
    assert table("check Tor int --dice 9")["warnings"]


def test_raising_the_maximum_heals_as_much_and_lowering_it_only_caps(table):
    for line, expected in (
        ("damage Tor 10", (40, 50)), (on_tor("+5 on max hp", "aid"), (45, 55)),
        ("circumstance end aid", (45, 50)), (on_tor("-3 on max hp", "chill"), (45, 47)),
        (on_tor("-7 on max hp", "drain"), (40, 40)), ("circumstance end drain", (40, 47)),
    ):  # fmt: skip
        table(line)
        assert (table.hp("Tor"), table.sheet("Tor").max_hp) == expected, line


def test_of_two_effects_with_one_label_only_the_stronger_counts(table):
    for bonus, label, ac in ((2, "ward", 16), (3, "ward", 17), (1, "ward", 17), (1, "cover", 18)):
        table(on_tor(f"+{bonus} on ac", label))
        assert table.sheet("Tor").ac == ac


def test_an_effect_shows_on_the_sheet_and_leaves_it_as_it_was(table):
    before = table("character show Tor")
    table(on_tor("+2 on ac; +5 on max hp; resist fire"))
    assert holds(table("character show Tor"), ac=16, max_hp=55, defences=["resistant to fire"])
    table("circumstance end charm")
    assert table("character show Tor") == before


@pytest.mark.parametrize("how", ["--on ac --mod +2", "--effect '+2 on ac'"])
def test_ac_is_not_acrobatics(table, how):
    table(f"circumstance add ward --for Tor {how}")
    assert [each.does for each in table.sheet("Tor").effects] == ["+2 on ac"]
    assert table("attack Ogre Tor --dice 2")["target"] == 16
    assert table("check Tor acrobatics --dice 9")["total"] == 9


def read(table, *texts):
    """The powers that these texts make, as Wren's sheet shows them."""
    names = [f"trial {n}" for n in range(len(texts))]
    table.campaign.change_character("Wren", Sheet(powers=list(map("{}={}".format, names, texts))))
    found = {each.name: each for each in table.sheet("Wren").powers}
    return [found[name] for name in names]


CLAUSES = [
    *ON_ROLLS, *dict.fromkeys(phrase for phrase, *_ in ON_HARM), "+5 on max hp", "cannot act",
    "+1 on ac; always", "+1 on saves; once", "prone; until end of next turn", "2d8+3 healing",
    "invisible; until long-rest; concentration", "poisoned; 3 rounds; spends slot 1 2",
    "dex save 15 for half; 8d6 fire damage; spends slot 3", "wis save 15 for none; stunned",
    "reroll", "reroll and keep best", "replace the d20", "succeed", "halve damage",
]  # fmt: skip


def hyphened(text):
    words = text.split(" ")
    joints = ("-" if a[-1].isalpha() and b[0].isalpha() else " " for a, b in pairwise(words))
    return "".join(word + joint for word, joint in zip(words, [*joints, ""], strict=True))


@pytest.mark.parametrize(
    "respell",
    [str.upper, str.title, hyphened, lambda it: f" {it.replace(' ', '   ').replace(';', ' ; ')} "],
    ids=["upper", "title", "hyphens", "spaces"],
)
def test_case_spacing_and_hyphens_do_not_matter(table, respell):
    plain = [each.power for each in read(table, *CLAUSES)]
    table("undo")
    assert [each.power for each in read(table, *map(respell, CLAUSES))] == plain


def test_a_powers_shown_text_typed_again_is_the_same_power(table):
    first = read(table, *CLAUSES)
    table("undo")
    assert read(table, *(each.text for each in first)) == first


def test_a_slip_is_refused_with_the_nearest_spelling_when_it_is_put_on_the_sheet(table):
    for slip, nearest in {
        "+2 on atacks": "attacks", "advantge on saves": "advantage", "resist fier": "fire",
        "+2 on melee damge": "melee damage", "evasoin": "evasion", "critcal on 19": "critical",
        "+5 on max hpp": "max hp", "concentraton": "concentration", "stuned": "stunned",
        "+1 on ac; 10 ronds": "rounds", "2d8 heeling": "healing", "rerol": "reroll",
        "8d6 fyre damage": "fire", "spends slto 1": "slot", "+1 on stelth": "stealth",
        "dex save 15 for hlaf; 1d6 fire damage": "half",
    }.items():  # fmt: skip
        assert nearest in table.refuses(f"character set Wren --power 'trial={slip}'"), slip
    assert "resist" in table.refuses(on_tor("+1 on ac; resits fire"))


LIMITS = {
    "characters": (2_000, lambda n: on_tor("+1 on" + "ac".rjust(n - 5))),
    "a power's characters": (
        2_000, lambda n: f"character set Tor --power 'x=+1 on{'ac'.rjust(n - 5)}'"
    ),
    "phrases": (50, lambda n: on_tor("; ".join(["+1 on saves"] * n))),
    "clauses": (50, lambda n: f"character set Tor --power 'x={'+1 on saves;' * n}'"),
    "dice": (40, lambda n: on_tor(f"+{n}d6 on damage")),
    "attacks": (20, "character set Tor --power 'x={} attacks with axe'".format),
    "a power's rounds": (1_000, "character set Tor --power 'x=prone; {} rounds'".format),
    "rounds": (1_000, lambda n: f"{on_tor('+1 on ac')} --rounds {n}"),
    "powers": (
        500, lambda n: "character set Ogre" + "".join(f" --power p{i}=prone" for i in range(n))
    ),
    "counters": (
        1_000, lambda n: "character set Ogre" + "".join(f" --counter c{i}=1" for i in range(n))
    ),
    "a maximum": (10**9, "character set Tor --counter 'grit={} per turn'".format),
    "a gain": (10**9, "gain Tor gold {}".format),
}  # fmt: skip


@pytest.mark.parametrize("name", LIMITS)
def test_a_limit_can_be_reached_and_is_stated_when_it_is_passed(table, name):
    most, line = LIMITS[name]
    assert str(most) in table.refuses(line(most + 1)).replace(",", "")
    table(line(most))


@pytest.mark.parametrize(
    "text", ["+21d4 on attacks", "+40d6 on damage;" * 6, "+d4+1 on saves;" * 26]
)
def test_what_no_roll_could_take_is_refused_before_the_fight(table, text):
    for way in (
        f"character set Tor --power 'big={text}'",
        f"circumstance add big --effect '{text}'",
    ):
        assert "The number of" in table.refuses(way)


def test_the_sum_of_a_hits_damage_shows_all_that_is_added(table):
    table.play("use Tor rage\nattack Tor Ogre --dice 15")
    assert "d12 3 + 4 + 2 rage = 9" in table.text("damage --dice 3")
    assert "d6 3 = 8" in table.text("damage Ogre '(1d6+1)*2' --dice 3")
