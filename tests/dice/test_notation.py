import pytest
from hypothesis import given, settings, strategies as st

from ledger.dice import faces, notation
from ledger.errors import Refused
from tests.table import FUZZ_RUNS


def rolled(expression, *given_faces):
    left = list(given_faces)
    result = notation.roll(expression, lambda sides: left.pop(0))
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


def test_drawn_dice_show_every_face_and_no_other():
    assert {faces.drawn(6) for _ in range(500)} == {1, 2, 3, 4, 5, 6}


def test_joint_faces_match_the_known_answer():
    face = faces.joint(bytes(range(32)), faces.reduced("Seven  purple HERONS!"))
    assert [face(sides) for sides in (20, 20, 4, 6)] == [9, 3, 3, 3]
