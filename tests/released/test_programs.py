"""Lines that a program could give to 1.0 or 2.0, which must give the values that they gave."""

import pytest


@pytest.mark.parametrize(
    ("rules", "check", "total"),
    [("a5e", "check Tor str --dice 10", 11), ("target21", "check Richard str --dice 10", 20)],
)
def test_modifiers_add_up_though_their_circumstances_have_one_label(request, rules, check, total):
    table = request.getfixturevalue(rules)
    table.play("circumstance add fog --mod -1\ncircumstance add fog --mod -2")
    assert table(check)["total"] == total
    assert table("verify")["ok"]


@pytest.mark.parametrize("condition", ["stunned", "paralyzed", "petrified", "unconscious"])
def test_a_condition_that_stops_someone_acting_only_warns_of_an_attack(a5e, condition):
    a5e(f"condition add Tor {condition}")
    attack = a5e("attack Tor Ogre club --bonus 4 --ac 11 --total 9")
    assert attack["outcome"] == "failure"
    assert f"Tor is {condition}, and so cannot act." in attack["warnings"]
    assert a5e("verify")["ok"]


def test_an_attacks_terms_keep_their_order(a5e):
    a5e.play("""
        character set Tor --attack 'club +4 d8'
        character set Mira --ac 12
        circumstance add luck --on attacks --mod +2
        condition add Tor poisoned
        condition add Mira prone""")
    terms = a5e("attack Tor Mira --total 3")["results"][0]["terms"]
    kinds = ["proficiency", "disadvantage", "armour", "advantage", "modifier"]
    assert [term["kind"] for term in terms] == kinds
