import pytest

from ledger import Options, inputs
from ledger_cli.commands.in_and_out import FORMATS
from tests.audit.forgery import Forgery
from tests.table import holds


@pytest.fixture
def table(new_table, register):
    table = new_table()
    table.play("init Pulp -r two-dice\ncharacter add Ann --str 16\ncharacter add Bo --npc")
    return table


def test_a_system_from_one_module_checks_contests_explains_audits_and_exports(table):
    check = table("check Ann str --task door --dice 2,3")
    assert "d6 2 3 + 2 str = 7 against 9 · failure · entered" in check["text"]
    assert "cannot try again" in table.refuses("check Ann str --task door")
    assert holds(table("amend --mod +2"), total=9, outcome="success")
    assert "must reach 9" in table.text("explain last") and "(5/6)" in table.text("explain last")
    table("contest Ann:str Bo --call --dice Bo=1,1")
    assert table("answer last --word sevenherons")["winner"] == "Ann"
    assert table("standings")[0] == {"character": "Ann", "wins": 1, "losses": 0, "ties": 0}
    nerve = table.campaign.give(inputs.Call("nerve", [("Ann", "cha")], Options(dice=[6, 3])))
    assert (nerve.kind, nerve.results[0].test, nerve.outcome) == (
        "nerve",
        "Charisma nerve",
        "success",
    )
    assert "belongs to a5e" in table.refuses("save Ann str --dc 9")
    assert "belongs to a5e" in table.refuses("check Ann str --adv")

    assert table("verify")["ok"] and table("verify --view player")["ok"]
    assert all("door" in table.text(f"export -f {it}") for it in FORMATS)
    forged = Forgery(table)
    forged.edit(check["id"] + 1, lambda event: event["dice"][0].update(face=6))
    assert "does not follow from the dice" in forged.rechain().problems()
