"""However a control is pressed, it makes one command. A refusal of it is seen beside it."""

import pytest

from ledger.web import forms
from tests.serve.controls import SAMPLES
from tests.table import FUZZ_RUNS

BY_PHONES_ALONE = {"Witness"}
# One script words a refusal or a lost answer for all controls. A longer run tries it on each.
EVERY = max(1, 120 // FUZZ_RUNS)


def pressed_five_times(page, explored, control):
    """At once, and 50, 150, 300 and 450 ms later, on the first screen where it is not refused."""
    for query, place in sorted(control.found, key=lambda it: -len(it[0])):
        explored.moment.restore()
        found = page.evaluate("it => oracle.burst(...it)", where := [query, place, SAMPLES])
        if found["taken"]:
            return where, found
    pytest.fail(f"{control.name} is always refused: {found}")


@pytest.mark.parametrize(("which", "share"), [("console", 0), ("console", 1), ("phone", None)])
def test_each_control_writes_once_however_it_is_pressed(explore, which, share):
    given = set()
    for explored in explore(which):
        page = None
        given.update(word for control in explored.controls for word in control.name.split())
        for n, control in enumerate(explored.controls[share :: 1 if share is None else 2]):
            if page and which == "phone":
                page.close()
            page = page if page and which == "console" else explored.open()
            writes = int(not control.name.startswith(("/links", "/backups")))
            where, found = pressed_five_times(page, explored, control)
            assert found["working"], "something shows while it is under way"
            assert (found["taken"], explored.moment.intents()) == (1, writes), control.name
            if n % EVERY and not any(route in control.name for route in ("/line", "/links")):
                continue

            explored.moment.restore()
            found = page.evaluate("it => oracle.refusedThenLost(...it)", where)
            assert "not a whole number" in found["refusal"], control.name
            assert found["onScreen"] and 0 <= found["gap"] < 12, control.name
            assert "No answer came" in found["loss"], control.name
            assert (found["taken"], explored.moment.intents()) == (1, writes), control.name
    if which == "console":
        every = {kind.__name__ for kind in forms.KINDS}
        assert every - given == BY_PHONES_ALONE, "each command has a control"
