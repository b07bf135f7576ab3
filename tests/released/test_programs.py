"""Lines that a program could give to 1.0 or 2.0, with the values that those releases returned."""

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
