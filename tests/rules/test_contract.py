"""What holds under every rulebook. A system that is registered is tried with no new test."""

from fractions import Fraction
from itertools import product

import pytest

from ledger import rules
from ledger.events import Attempt
from tests.audit.forgery import Forgery
from tests.rules import two_dice
from tests.table import holds


@pytest.fixture(params=[*rules.SYSTEMS, two_dice.SYSTEM.name])
def table(request, register, new_table):
    """`test` is a check that Ann passes with the `best` faces and fails with the `worst`."""
    system, table = rules.system(request.param), new_table()
    table.play(f"init Trial -r {system.name}\ncharacter add Ann --str 14\ncharacter add Bo")
    table.test = "check Ann str" + (" --dc 12" if system.has("dc") else "")
    table.sides = system.dice(Attempt(2))
    table.best = ",".join(map(str, table.sides))
    table.worst = ",".join("1" for _ in table.sides)
    yield table
    assert table("verify")["problems"] == table("verify --view player")["problems"] == []


def test_the_odds_are_the_share_of_the_faces_that_succeed(table):
    throws = list(product(*(range(1, sides + 1) for sides in table.sides)))
    rolled = [table(f"{table.test} --dice {','.join(map(str, faces))}") for faces in throws]
    share = Fraction(sum(roll["outcome"] == "success" for roll in rolled), len(throws))
    assert 0 < share < 1
    assert Fraction(table(table.test.replace("check", "odds"))["success"]) == share


def test_a_total_that_is_called_out_is_the_total(table):
    for faces in (table.best, table.worst):
        rolled = table(f"{table.test} --dice {faces}")
        total, outcome = rolled["total"], rolled["outcome"]
        assert holds(table(f"{table.test} --total {total}"), total=total, outcome=outcome)
        assert table(f"{table.test} --total {total} --mod +2")["total"] == total + 2
        assert table(f"{table.test} --total {total} --mod +2 --final")["total"] == total


def test_bonus_dice_are_added_and_subtracted(table):
    plain = table(f"{table.test} --dice {table.worst}")["total"]
    rolled = table(f"{table.test} --mod +1d4 --mod -1d8 --dice {table.worst},4,1")
    assert rolled["total"] == plain + 3


def test_a_locked_task_fails_whatever_the_dice_until_something_changes(table):
    assert table(f"{table.test} -t door --dice {table.worst}")["outcome"] == "failure"
    assert "cannot try again" in table.refuses(f"{table.test} -t door")
    assert table(f"{table.test} -t door --insist --dice {table.best}")["outcome"] == "failure"
    assert table(f"{table.test} -t door --insist --total 30")["outcome"] == "failure"
    table("circumstance add crowbar --reopens")
    assert table(f"{table.test} -t door --dice {table.best}")["outcome"] == "success"


def test_the_trivial_and_the_impossible_need_no_dice(table):
    assert holds(table("check Ann str --trivial"), outcome="success", total=None)
    assert holds(table("check Ann str --impossible"), outcome="failure", total=None)
    assert table(f"check Ann str --impossible --dice {table.best}")["outcome"] == "failure"
    assert Fraction(table("odds Ann str --impossible")["success"]) == 0


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("--dice {best}", {"outcome": "success", "origin": "entered"}),
        ("--total 30", {"outcome": "success", "total": 30}),
        ("--word sevenherons", {"origin": "joint"}),
        ("", {"origin": "drawn"}),
        ("--decline", {"outcome": None, "total": None}),
    ],
)
def test_a_call_waits_for_one_answer(table, answer, expected):
    call = table(f"{table.test} --call")
    assert holds(call, status="waiting", outcome=None)
    assert [debt["entry"] for debt in table("owed")] == [call["id"]]
    assert holds(
        table(f"answer last {answer.format(best=table.best)}"), status="decided", **expected
    )
    assert table("owed") == [] and table.refuses(f"answer {call['id']}")


def test_corrections_judge_the_same_dice_again(table):
    roll = table(f"{table.test} -t door --dice {table.worst}")
    assert holds(table("amend --mod +30"), total=roll["total"] + 30, outcome="success")
    assert table("retries") == []
    table.play("undo\noverrule last success -w so")
    assert holds(table("explain last"), total=roll["total"], outcome="success")


def test_a_sealed_ruling_hides_the_total_and_not_the_outcome(table):
    table.play(f"circumstance add curse --mod -30 --secret\n{table.test} --dice {table.best}")
    assert holds(table("explain last --view player"), total=None, outcome="failure")


def test_a_contest_has_a_winner_in_the_standings(table):
    winner = table("contest Ann:str Bo --mod Ann=+40")["winner"]
    assert winner == "Ann" == table("standings")[0]["character"]


def test_hit_points_follow_their_rolls(table):
    table("character set Ann --hp 20")
    roll = table("damage Ann 2d6 --dice 3,4")["id"]
    table.play(f"heal Ann 2\noverrule {roll} 20 -w so")
    assert table("character show Ann")["hp"] == 2


def test_the_audit_judges_it_again(table):
    table(f"{table.test} --dice {table.worst}")
    forged = Forgery(table)
    forged.edit(
        *forged.find("resolution"), lambda verdict: verdict["results"][0].update(outcome="success")
    )
    assert "does not follow from the dice" in forged.rechain().problems()
