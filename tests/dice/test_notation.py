import itertools
import sys
import unicodedata
from contextlib import suppress

import pytest
from hypothesis import given, settings, strategies as st

from ledger.commands import modifiers
from ledger.dice import faces, notation
from ledger.errors import Refused
from ledger.words import signs
from tests.table import FUZZ_RUNS


def rolled(expression, *given_faces, edge=0):
    left = list(given_faces)
    result = notation.roll(expression, lambda sides: left.pop(0), edge)
    assert left == []
    return result


@pytest.mark.parametrize(
    ("expression", "dice", "total", "dropped"),
    [
        ("1D20 − 2 perception", [10], 8, []),
        (" 2 d 6 + d% ", [3, 4, 100], 107, []),
        ("4d6dl1 + 3[str]", [6, 1, 4, 3], 16, [1]),
        ("4d6k3", [6, 1, 4, 3], 13, [1]),
        ("4d6 DH", [6, 1, 4, 3], 8, [0]),
        ("2d20kh", [7, 17], 17, [0]),
        ("2d20kl1", [7, 17], 7, [1]),
        ("2d6ro<=2", [1, 5, 2], 7, [0]),
        ("d6rr=1", [1, 1, 4], 4, [0, 1]),
        ("d6ro>=6", [6, 6], 6, [0]),
        ("2d6!", [6, 2, 6, 1], 15, []),
        ("2d6min3 + d4mi2", [1, 5, 1], 10, []),
        ("(d8 + 1) * 3 / 2", [4], 7, []),
        ("-7 / 2", [], -4, []),
        ("2 + 3 * 4 - -1", [], 15, []),
        ("-1+d20", [10], 9, []),
        ("max(0,1d4-2)", [1], 0, []),
        ("2 * MIN (d6, 5, d8) + 1", [6, 3], 7, []),
        ("d20 kick the door", [9], 9, []),
        ("d20 dexterity", [9], 9, []),
        ("d20[adv] + 1 [d6]", [9], 10, []),
        ("(" * 20 + "1" + ")" * 20, [], 1, []),
    ],
)
def test_an_expression_gives_its_total_and_its_dropped_dice(expression, dice, total, dropped):
    assert rolled(expression, *dice) == (total, dropped)


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("", "at the end"),
        ("1d20 +", "at the end"),
        ("2d6r1", "ro=1"),
        ("2d6ro<2", "ro<=2"),
        ("d20>15", "disagree"),
        ("d6!>4", "disagree"),
        ("4d6d1", "dl1"),
        ("d20+5 adv", "2d20kh"),
        ("d20 fire + 1d6", "only be a label"),
        ("d20 5", "not dice notation"),
        ("1.5", "not dice notation"),
        ("2d6x2", "not dice notation"),
        ("max(2d6)", "several"),
        ("(d6, 2)", "not closed"),
        ("(d6", "not closed"),
        ("d6 [fire", "not dice notation"),
        ("0d6", "number of dice"),
        ("99999999d6", "number of dice"),
        ("600d6 + 600d6", "1,000 dice"),
        ("d1!", "1,000 dice"),
        ("d6rr<=6", "for ever"),
        ("d1000001", "sides"),
        ("1/0", "zero"),
        ("9" * 20, "too large"),
        ("1+" * 250 + "1", "500 characters"),
        ("(" * 21 + "1" + ")" * 21, "20 deep"),
    ],
)
def test_whatever_would_be_ignored_or_guessed_is_refused(expression, cause):
    with pytest.raises(Refused, match=cause):
        notation.roll(expression, faces.drawn)


@pytest.mark.parametrize(
    ("text", "stored"),
    [
        ("2d20 keep highest", "2d20kh"),
        ("4d6, drop the lowest + 1", "4d6dl + 1"),
        ("4d6 keep best 3 strength", "4d6kh3 strength"),
        ("5d6 drop 2 highest", "5d6dh2"),
        ("d20 + 5 with advantage", "2d20kh + 5"),
        ("d4 + 1d20 DIS", "d4 + 2d20kl"),
        ("d20 plus 5 minus d4", "d20 + 5 - d4"),
        ("1d20–2", "1d20-2"),
        ("２ｄ６＋３", "2d6+3"),
        ("(2d6\u00a0× 3) ÷  2", "(2d6 * 3) / 2"),
    ],
)
def test_what_is_understood_is_stored_as_notation(text, stored):
    assert notation.typed(text) == stored == notation.typed(stored)


@pytest.mark.parametrize(
    "text",
    [
        *("2d6 fire", "d20 half-orc's axe", "d20 vs poison", "d6! fire", "2d6 fire/cold"),
        *("d20 [goblin 2 — plus 1, crit]", "d20 min 10", "(2d6min3)", "d6!kh", "d20 Dex save!"),
    ],
)
def test_a_plain_label_stays_one(text):
    assert notation.typed(text) == text


@pytest.mark.parametrize(
    ("text", "spelling"),
    [
        ("1d20+5 t6", "a check with a DC"),
        ("d20 vs 15", "a check with a DC"),
        ("d20 >= 15", "a check with a DC"),
        ("5d10 f1", "a check with a DC"),
        ("5d10cs", "a check with a DC"),
        ("d20 stealth – 2", "before any label"),
        ("d20 stealth + dex", "before any label"),
        ("d20 plus five", "before any label"),
        ("d20 with bless", "before any label"),
        ("8d6 fire ½", "before any label"),
        ("d20 without advantage", "2d20kh"),
        ("2d6 with advantage", "2d20kh"),
        ("4d6 keep 3", "4d6dl1"),
        ("8d6 fire, half", "(2d6 + 3) / 2"),
        ("2d6 crit", "4d6 + 3"),
        ("2d6x2", "(2d6 + 3) * 2"),
        ("2d6 reroll 1s", "ro=1"),
        ("d6 exploding", "d6!"),
        ("d4-2 minimum 1", "max(1, d4 - 2)"),
        ("2d6 min 3", "max(3, 2d6)"),
        ("1d20 ! Dex save", "1d20! with no space"),
        ("1d6!!", "1d6! with one"),
        ("(3d6kh2dl1)", "3d6kh2."),
        ("d20kh", "2d20kh"),
        ("2d6dl2", "all the dice or none"),
    ],
)
def test_what_was_meant_to_count_is_refused_with_its_spelling(text, spelling):
    with pytest.raises(Refused) as refusal:
        notation.typed(text)
    assert spelling in str(refusal.value)


@pytest.mark.parametrize(
    ("expression", "dice", "total", "dropped"),
    [
        ("2d20 keep highest", [3, 4], 7, []),
        ("d20 stealth – 2", [10], 10, []),
        ("1d20 ! Dex save", [20, 1], 21, []),
        ("3d6kh2dl1", [4, 2, 2], 4, [1, 2]),
        ("1d6!!", [6, 2, 3], 11, []),
        ("d6min9ro>=7", [1, 2], 2, [0]),
    ],
)
def test_what_an_old_entry_holds_keeps_its_total(expression, dice, total, dropped):
    assert rolled(expression, *dice) == (total, dropped)


def test_every_dash_is_a_minus():
    every = map(chr, range(min(sys.maxunicode, 0x10000)))
    for dash in ["−", *(it for it in every if unicodedata.category(it) == "Pd")]:
        assert signs(f"{dash}２") == "-2"
    assert modifiers.whose("Ana–Lu＝–2") == ("Ana–Lu", "–2")
    term = modifiers.term("–２ rope—frayed")
    assert term == modifiers.term("-2", "rope—frayed")


def test_an_edge_throws_the_one_d20_twice():
    assert rolled("d4 + d20 + d6", 1, 4, 16, 2, edge=1) == (19, [1])
    assert rolled("d4 + d20 + d6", 1, 4, 16, 2, edge=-1) == (7, [2])
    assert notation.first_dice("d4! + d20 + 2d6ro=1", 1) == (4, 20, 20, 6, 6)


@pytest.mark.parametrize("expression", ["2d6", "2d20", "d20 + d20", "d20!", "2d20kh"])
def test_an_edge_needs_one_plain_d20(expression):
    with pytest.raises(Refused, match="one plain d20"):
        notation.roll(expression, faces.drawn, 1)


@pytest.mark.parametrize(
    "expression",
    [
        *("2d4 + 3", "-d4 * (d3 - 2)", "7 / (d4 - 2)", "max(0, d4 - 2) - min(d3, 2)", "3d3dl1"),
        *("2d4kh3", "d4rr<=2", "d4rr=4", "d4rr=2", "d4ro=1", "2d4min3", "d4min3ro=3", "d4min6"),
    ],
)
def test_the_bounds_are_those_found_by_trying_every_face(expression):
    totals = set()
    for thrown in itertools.product(range(4), repeat=3):
        left = itertools.chain(thrown, itertools.cycle(range(4)))
        with suppress(Refused):
            totals.add(notation.roll(expression, lambda n, left=left: next(left) % n + 1)[0])
    assert notation.bounds(expression) == (min(totals), max(totals))


def test_exploding_dice_have_no_bounds():
    assert notation.bounds("2 + d6!") is None


PIECES = [
    *"d%+-*/()[]!=<> 0169",
    "d6",
    "2d20",
    "kh",
    "kl",
    "dl",
    "ro",
    "rr",
    "min",
    "max(",
    ",",
    " adv",
    " keep highest",
    "−",
    "٣",
    "\0",
    "İ",
]


@settings(max_examples=10 * FUZZ_RUNS, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join) | st.text(max_size=12))
def test_any_text_is_rolled_or_refused(expression):
    try:
        total, _ = notation.roll(expression, lambda sides: (sides + 1) // 2)
    except Refused as refusal:
        assert str(refusal).endswith(".")
    else:
        assert abs(total) <= 2**53


@settings(max_examples=10 * FUZZ_RUNS, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=6).map("".join))
def test_any_typed_text_is_refused_or_rolls_within_its_bounds(text):
    with suppress(Refused):
        stored = notation.typed(f"d20{text}")
        total, _ = notation.roll(stored, lambda sides: (sides + 1) // 2)
        low, high = notation.bounds(stored) or (total, total)
        assert low <= total <= high


def test_drawn_dice_show_every_face_and_no_other():
    assert {faces.drawn(6) for _ in range(500)} == {1, 2, 3, 4, 5, 6}


def test_joint_faces_match_the_known_answer():
    face = faces.joint(bytes(range(32)), faces.reduced("Seven  purple HERONS!"))
    assert [face(sides) for sides in (20, 20, 4, 6)] == [9, 3, 3, 3]
