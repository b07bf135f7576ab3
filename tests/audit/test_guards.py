"""Each check of the audit, against a forgery under a rebuilt chain that it must name."""

import re
import sqlite3
from contextlib import closing

import pytest

from tests.audit.forgery import Forgery

# The a5e table ends at #4. Each scene's comment lists its entries from #5 on.
CHECK = "check Tor str --dc 12 --dice 9"  # call, dice, resolution
HIDDEN = f"{CHECK} --hide-ruling"  # ruling, call, dice, resolution
CALLED = "check Tor str --dc 12 --call"  # nonce, call
JOINT = f"{CALLED}\nanswer last --word sevenherons"  # nonce, call, dice, resolution
AMENDED = f"{CHECK}\namend 5 --mod +2"  # call, dice, resolution, amendment, resolution
SEARCH = f"{CHECK}\ncheck Mira perception --against 5 --dice 9"  # two checks
POSING = "contest Mira:deception Tor:insight -t countess --dice 9,5"  # call, dice twice, resolution
POSED_AGAIN = f"{POSING}\namend 5 --as Tor --mod +1"
MISTYPED = f"{CHECK}\namend 5 --dice 19"  # call, dice, resolution, amendment, dice, resolution
HELPED = "inspiration grant Tor\ncheck Tor str -i --helper Mira"  # inspiration, a check
NOTE = "note --public Rain."
TERMS = "attempts.0.terms"
GONE = object()


def forge(table, scene, view="gm"):
    table.play(scene)
    return Forgery(table, view)


def change(forged, n, path, value):
    """`path` leads into the event, as in "dice.0.face"."""
    *way, last = (int(step) if step.isdigit() else step for step in path.split("."))
    event = place = forged.event(n)
    for step in way:
        place = place[step]
    if value is GONE:
        del place[last]
    else:
        place[last] = value
    forged.put(n, event)


def names(forged, pattern):
    found = forged.rechain().problems()
    assert re.search(pattern, found), found
    return True


@pytest.mark.parametrize(
    ("scene", "n", "path", "value", "found"),
    [
        (CHECK, 5, "attempts.0.dice", [], "#7 no dice fell"),
        (CHECK, 6, "dice.0.face", 0, "#6 it has a face that its die does not"),
        (CHECK, 6, "dice.0.face", 21, "#6 it has a face that its die does not"),
        (CHECK, 6, "dice.0.sides", 12, "#7 its dice do not fit its call"),
        (CHECK, 6, "origin", "imported", "#6 these dice cannot have the origin"),
        (CHECK, 6, "origin", "joint", "#6 its nonce is not one that an earlier call fixed"),
        (CHECK, 6, "character", 2, "#6 its character has no part"),
        (CHECK, 6, "call", 2, "#6 #2 is not a call"),
        ("check Tor str --total 9", 6, "origin", "drawn", "#6 these dice cannot have the origin"),
        (JOINT, 7, "nonce_entry", 4, "#7 its nonce is not one that an earlier call fixed"),
        (JOINT, 7, "extra", True, "#7 its nonce is not one that an earlier call fixed"),
        (JOINT, 7, "dice.0.sides", 100, "#7 these are not the dice that the call fixed"),
        (JOINT, 7, "word", "Seven Herons", "#7 its nonce or its word is not in due form"),
    ],
)
def test_dice_must_be_ones_that_could_have_fallen(a5e, scene, n, path, value, found):
    forged = forge(a5e, scene)
    change(forged, n, path, value)
    assert names(forged, found)


@pytest.mark.parametrize(
    ("scene", "n", "path", "value", "found"),
    [
        (SEARCH, 8, "target", 3, "#8 its target is not the total of #5"),
        (SEARCH, 8, "rival", 2, "#8 its target is not the total of #5"),
        (CHECK, 5, "defended", True, "#5 .* has no such roll"),
        (CHECK, 5, "attempts.0.character", 1, "#5 its character #1 has no sheet"),
        (CHECK, 5, f"{TERMS}.0.sources", [], "#5 .* names no source"),
        (HELPED, 6, f"{TERMS}.1.sources", [], "#6 .* names no source"),
        (HELPED, 6, f"{TERMS}.2.sources", [], "#6 .* names no source"),
        ("check Tor athletics", 5, f"{TERMS}.1.sources", [], "#5 .* names no source"),
        (HELPED, 6, f"{TERMS}.1.sources", [1], "#6 its helper is not a character"),
        (HELPED, 5, "character", 2, "#6 it spends inspiration that was not held"),
        ("save party dex --dc 9", 5, "attempts.1.character", 2, "#5 it has one character twice"),
        (AMENDED, 8, "attempts.0.character", 2, "#8 it changes who made the roll"),
        (AMENDED, 8, f"{TERMS}.0.value", 9, "#8 .* does not follow from its sources"),
        (CHECK, 5, "settings", {"criticals": "off"}, "#5 its settings are not those that were in"),
        (POSING, 5, "attempts.1.resists", GONE, "#5 it is wrong about who attempted the task"),
        (POSING, 5, "attempts.0.resists", True, "#5 it is wrong about who attempted the task"),
        (POSED_AGAIN, 9, "attempts.1.resists", GONE, "#9 it changes who attempted the task"),
        (CHECK, 5, "attempts.0.skill", "juggling", "#5 its command cannot be judged"),
        (CALLED, 5, "call", 2, "#6 #5 is not a nonce for this call"),
        (HIDDEN, 5, "call", 2, "#6 #5 is not a ruling for this call"),
        (HIDDEN, 6, "ruling", GONE, "#5 no call in its command names it"),
        ("check party dex --call", 7, "attempts.1.nonce_entry", 5, "#7 its nonce #5 was not"),
    ],
)
def test_a_call_must_rest_on_what_came_before_it(a5e, scene, n, path, value, found):
    forged = forge(a5e, scene)
    change(forged, n, path, value)
    assert names(forged, found)


@pytest.mark.parametrize(
    ("scene", "n", "path", "value", "found"),
    [
        (CHECK, 5, f"{TERMS}.0.value", 9, "#5 .* does not follow from its sources"),
        (CHECK, 5, f"{TERMS}.0", GONE, "#5 .* was due, from #3, and is missing"),
        (CHECK, 5, "attempts.0.character", 4, "#5 its character #4 has no sheet"),
        (HIDDEN, 6, f"{TERMS}.0.value", 9, "#6 .* does not follow from its sources"),
        (HIDDEN, 7, "origin", "drawn", "#8 its faces are not those that fell"),
        (HELPED, 5, "character", 2, "#6 it spends inspiration that was not held"),
    ],
)
def test_a_sealed_entry_elsewhere_excuses_nothing_public(a5e, scene, n, path, value, found):
    forged = forge(a5e, scene, "player")
    change(forged, n, path, value)
    assert names(forged, found)


@pytest.mark.parametrize(
    ("scene", "event", "found"),
    [
        (NOTE, {"type": "void", "targets": [1]}, "#6 #1 cannot be voided"),
        ("reveal 4", {"type": "void", "targets": [5]}, "#6 #5 cannot be voided"),
        (NOTE, {"type": "void", "targets": [6]}, "#6 it refers to an entry that does not come"),
        (NOTE, {"type": "void", "targets": [0]}, "#6 it refers to an entry that does not come"),
        (CALLED, {"type": "void", "targets": [5]}, "#7 it voids #5, which is only part"),
        (AMENDED, {"type": "void", "targets": [6, 8, 9]}, "#10 it voids #6, which is only part"),
    ],
)
def test_only_a_whole_earlier_act_can_be_voided(a5e, scene, event, found):
    forged = forge(a5e, scene)
    forged.add(event | {"why": "no reason"})
    assert names(forged, found)


@pytest.mark.parametrize(
    ("scene", "n", "found"),
    [
        (NOTE, 1, "#6 a campaign starts at entry 1"),
        (CHECK, 6, "#8 roll #5 was not waiting for these dice"),
        (CHECK, 6, "#8 dice fell for roll #5, but no resolution follows"),
        (CHECK, 5, "#8 it is unresolved, yet waits for nobody"),
        (f"{CHECK}\nvoid 5 -w slip", 7, "#9 #5 is not a call that still counts"),
        (f"{NOTE}\ndispute open 5 --by Tor -w no\ndispute settle 6 --uphold -w so", 7,
         "#8 dispute #6 was already settled"),
    ],
)  # fmt: skip
def test_an_entry_cannot_be_played_a_second_time(a5e, scene, n, found):
    forged = forge(a5e, scene)
    forged.add(forged.event(n))
    assert names(forged, found)


@pytest.mark.parametrize(
    ("scene", "n", "sealed", "found"),
    [
        ("session start", 5, True, "#5 it is sealed, but is of a kind that is always public"),
        (CALLED, 5, False, "#5 a ruling or a nonce must be sealed"),
    ],
)
def test_the_gm_does_not_choose_the_secrecy_of_every_kind(a5e, scene, n, sealed, found):
    forged = forge(a5e, scene)
    forged.put(n, forged.event(n), sealed)
    assert names(forged, found)


@pytest.mark.parametrize(
    ("envelope", "found"),
    [
        ('"at": "2031-01-01T00:00:00", "cmd": 5', "#5 it does not say when"),
        ('"at": "at dusk", "cmd": 5', "#5 it does not say when"),
        ('"at": "2031-01-01T00:00:00Z", "cmd": 2', "#5 it claims to be part of command 2"),
    ],
)
def test_an_entry_says_truly_when_and_in_which_command_it_was_written(a5e, envelope, found):
    forged = forge(a5e, NOTE)
    forged.lines[-1]["entry"] = f'{{"type": "note", "text": "Rain.", {envelope}}}'
    assert names(forged, found)


def test_one_command_cannot_slip_a_version_past_the_audit(a5e):
    forged = forge(a5e, AMENDED)
    amendment = [forged.event(8), forged.event(9)]
    forged.add(*amendment, *amendment)
    assert names(forged, "#13 one command gives #5 more than one version")


def test_a_call_cannot_borrow_another_games_rules(a5e, target21):
    theirs = forge(target21, "check Richard str")
    forged = forge(a5e, CHECK)
    change(forged, 5, "rules", theirs.event(theirs.find("call")[0])["rules"])
    assert names(forged, "#5 it is judged under target21/2, but the campaign plays a5e")


@pytest.mark.parametrize(
    ("contest", "view", "may"),
    [("Sam:str Richard", "player", False), ("Ilse:str Richard", "gm", True),
     ("Sam:str Dave", "gm", True)],
)  # fmt: skip
def test_a_player_defends_against_an_npc_and_nobody_else_does(target21, contest, view, may):
    forged = forge(target21, f"contest {contest} --dice 1", view)
    assert forged.problems() == ""
    n = forged.find("call")[0]
    change(forged, n, "attempts.1.may_defend", may)
    assert names(forged, f"#{n} it is wrong about whether the defender may roll")


def test_a_public_entry_has_no_opening(a5e):
    forged = forge(a5e, NOTE)
    forged.lines[4]["opening"] = forged.lines[3]["opening"]
    assert names(forged, "#5 it has an opening but is not sealed")


def test_a_revealed_roll_is_no_longer_corrected_in_secret(a5e, new_table):
    forged = forge(a5e, f"{CHECK} --secret\nreveal 5")
    forged.add({"type": "void", "targets": [5], "why": "quietly"}, sealed=True)
    assert names(forged, "#9 it is sealed, yet answers or corrects public #5")
    theirs = new_table()
    theirs("restore forged.jsonl")
    assert not theirs("explain 5")["voided"]


def test_a_sealed_reveal_opens_nothing(a5e, new_table):
    forged = Forgery(a5e)
    forged.add({"type": "reveal", "target": 4, "opens": [4]}, sealed=True)
    theirs = new_table()
    theirs(f"restore {forged.rechain().save()}")
    assert "Ogre" not in theirs.text("export --format jsonl --view player")


def test_a_reveal_cannot_open_what_is_yet_to_come(a5e):
    forged = Forgery(a5e)
    forged.add({"type": "reveal", "target": 4, "opens": [4, 6]})
    assert names(forged, "#5 it refers to an entry that does not come before it")


def test_an_unreadable_entry_is_named_and_hides_no_later_forgery(a5e):
    forged = forge(a5e, f"{NOTE}\n{CHECK}")
    change(forged, 5, "text", 5)
    change(forged, 7, "dice.0.face", 19)
    assert names(forged, "(?s)#5 it cannot be read.*#8 it does not follow")


def test_an_empty_archive_proves_nothing(a5e):
    forged = Forgery(a5e)
    forged.lines.clear()
    assert names(forged, "#1 there are no entries")


def test_only_dice_that_were_typed_can_have_been_mistyped(a5e):
    forged = forge(a5e, MISTYPED)
    change(forged, 6, "origin", "drawn")
    change(forged, 7, "results.0.faces.0.origin", "drawn")
    assert names(forged, "#8 it corrects a typing slip in dice that nobody typed")


@pytest.mark.parametrize(
    ("event", "found"),
    [
        ({"type": "session-start", "number": 1, "played_at": "dusk"}, "time of its session"),
        (
            {"type": "imported", "origin": "imported", "source": "csv", "key": "k"}
            | {"dice": [], "rolled_at": "dusk"},
            "the time of its roll cannot be read",
        ),
    ],
)
def test_what_was_imported_says_truly_when_it_was_played(a5e, event, found):
    forged = Forgery(a5e)
    forged.add(event)
    assert names(forged, found)


def test_an_index_that_hides_an_entry_is_named(a5e):
    a5e(CHECK)
    with closing(sqlite3.connect(a5e.db)) as database, database:
        database.execute("DELETE FROM topics WHERE n = 5")
    assert "#5: the topic index is wrong about it" in a5e.run("verify")[1]
