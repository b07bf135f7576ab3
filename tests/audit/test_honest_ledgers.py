"""Awkward but honest play, of which the audit must accuse nobody."""

import pytest

from tests.audit.forgery import Forgery

# The a5e table ends at #4.
SCENES = {
    "rolls without a d20": """
        passive Tor wis --dc 10
        check Tor str --trivial
        check Tor str --dc 9 --total 14
        roll 2d6 --as Tor
        roll 7""",
    "searches against a total": """
        check Mira stealth --dice 9
        check Tor perception --against 5 --dice 9
        check Ogre stealth --dice 9
        check Tor perception --against last --dice 9""",
    "an amendment is judged by the sheet and the circumstances of its day": """
        inspiration grant Tor
        circumstance add fog --mod -1
        check Tor str --dc 12 --inspiration --task wall --dice 2,3
        character set Tor --str 3
        circumstance end fog
        amend 7 --mod +2
        amend 7 --reroll
        undo""",
    "a void takes one circumstance or one change away and leaves the rest": """
        circumstance add fog --mod -1
        circumstance add rain --mod -2
        circumstance add rope --for Tor --task wall --mod +2
        character set Tor --str 3
        void 5 --why slip
        void 8 --why slip
        check Tor str --task wall
        void 2 --why left""",
    "secrets are corrected in secret": """
        check Tor str --dc 12 --secret
        amend last --mod +1
        void 5 --why slip""",
    "a dispute is settled once": """
        check Tor str --dc 12
        dispute open 5 --by Tor --why unfair
        dispute settle last --uphold --why fair""",
    "a locked task binds no save": """
        check Tor str --dc 30 --task wall --dice 2
        save Tor str --dc 12 --task wall
        passive Tor str --dc 12 --task wall""",
}


@pytest.mark.parametrize("scene", SCENES)
def test_honest_play_verifies_in_both_views(a5e, scene):
    a5e.play(SCENES[scene])
    assert a5e("verify")["problems"] == []
    assert a5e("verify --view player")["problems"] == []


def test_a_defender_is_not_bound_by_their_own_failure_at_the_task(target21):
    target21.play("check Ilse str --task door -d 1\ncontest Richard:str Ilse --task door")
    assert target21("verify")["problems"] == []


def test_a_long_ledger_is_read_to_the_last_entry_and_the_first_reveal(a5e, new_table):
    long = Forgery(a5e)
    for n in range(5, 1011, 2):
        long.add({"type": "note", "text": "A secret."}, sealed=True)
        long.add({"type": "reveal", "target": n, "opens": [n]})
    copy = new_table()
    copy(f"restore {long.rechain().save()}")
    report = copy("verify --view player")
    assert (report["entries"], report["sealed"], report["problems"]) == (1010, 1, [])
