import sqlite3
import threading
import time
from contextlib import closing

import pytest

import ledger
from ledger import Answer, Campaign, Refused
from ledger.errors import Forbidden
from ledger.service.actors import PERMISSIONS
from tests.service.test_values import commands, variants


@pytest.mark.parametrize("role", ["player", "onlooker"])
def test_a_players_handle_gives_no_command_that_the_table_does_not_list(a5e, role):
    before = a5e.play("check Mira dex --dc 10\nreceipt")
    handle = a5e.campaign.seat("Mira") if role == "player" else a5e.campaign.seen("player")
    for kind in set(commands()) - set(PERMISSIONS[role].own):
        sound = next(it for it in variants(kind, "Mira") if is_valid(it))
        with pytest.raises(Forbidden):
            handle.give(sound)
    for do in (
        lambda: handle.seen("gm"), handle.screened, lambda: handle.seat("Tor"), handle.rebuild,
        lambda: handle.invite("Mira"), lambda: handle.revoke_invite("Mira"), handle.serve,
        lambda: handle.import_rolls("rolls.csv"), lambda: handle.import_characters("party.csv"),
        lambda: handle.backup("copy.db"), lambda: handle.seen("player").undo(),
    ):  # fmt: skip
        with pytest.raises(Refused):
            do()
    assert a5e("receipt") == before


def is_valid(command):
    try:
        return ledger.inputs.validated(command)
    except Refused:
        return False


def test_a_player_answers_and_disputes_as_themselves_alone(a5e):
    n, secret = a5e("check party dex --dc 10 --call")["id"], a5e("note hush")["id"]
    mira = a5e.campaign.seat("Mira")
    for wrong in (Answer(character="Tor", dice=[9]), Answer(), Answer(decline=True)):
        with pytest.raises(Refused):
            mira.answer(n, wrong)
    assert [it.total for it in mira.answer(n, Answer(dice=[9])).results] == [12, None]
    with pytest.raises(Refused, match="not waiting for Mira"):
        mira.answer(n, Answer(dice=[9]))
    assert mira.open_dispute(n, "Tor", "hm").by == "Mira's player"
    assert a5e("dispute list")[0]["raised_by"] == "Mira"
    with pytest.raises(Refused, match="already disputed"):
        mira.open_dispute(n, "Tor", "hm")
    assert a5e.campaign.seat("Tor").open_dispute(n, "Tor", "me too").by == "Tor's player"
    with pytest.raises(Refused, match="can see no entry"):
        mira.answer(secret, Answer(dice=[9]))
    with pytest.raises(Refused, match="can see no entry"):
        mira.open_dispute(secret, "Mira", "hm")


def test_a_screened_gm_gives_any_command_and_hears_what_the_players_would(a5e):
    assert a5e.campaign.screened().note("hush").text == "Sealed"
    assert a5e.campaign.screened().seen("gm").explain(5).text == "Note: hush"


def test_updates_tell_apart_two_writers_of_one_name(a5e):
    with Campaign.open(a5e.db) as one, Campaign.open(a5e.db) as other:
        after = one.updates().upto
        mine, theirs = one.note("mine").id, other.note("theirs").id
        assert [it.id for it in one.updates(after).added] == [theirs]
        assert [it.id for it in other.seen("gm").updates(after).added] == [mine]


def test_reads_go_on_while_a_write_waits_for_the_lock(a5e):
    campaign = a5e.campaign
    with closing(sqlite3.connect(a5e.db, isolation_level=None)) as rival:
        rival.execute("BEGIN IMMEDIATE")
        writer = threading.Thread(target=campaign.note, args=["later"])
        writer.start()
        while campaign._store.database._writer is None:
            time.sleep(0.01)
        assert len(list(campaign.log())) == 4 and writer.is_alive()
        rival.execute("ROLLBACK")
    writer.join()
    assert len(list(campaign.log())) == 5


def test_every_public_method_has_a_docstring():
    members = {name: getattr(Campaign, name) for name in dir(Campaign) if name[0] != "_"}
    assert [name for name, it in members.items() if not it.__doc__] == []
