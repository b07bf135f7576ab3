import pytest

from tests.table import holds

WALL = "check Richard str --task 'castle wall'"
ROPE = "circumstance add rope --for Richard --task 'castle wall' --mod +4 --reopens"


@pytest.fixture
def fallen(target21):
    target21(f"{WALL} --dice 2")
    return target21


def test_a_failure_locks_that_character_out_across_sessions(fallen):
    fallen("session start")
    refusal = fallen.refuses("check richard str --task 'Castle  WALL' --dice 20")
    assert "#8" in refusal and "circumstance" in refusal
    assert fallen("check Ilse str --task 'castle wall' --dice 20")["outcome"] == "success"


def test_insisting_fails_even_on_a_natural_20(fallen):
    assert holds(fallen(f"{WALL} --insist --dice 20 --setback ouch"), outcome="failure", natural=20)
    assert not fallen.may_retry("Richard", "castle wall")


def test_a_rope_reopens_the_wall_for_one_attempt(fallen):
    fallen(ROPE)
    assert fallen.may_retry("Richard", "castle wall")
    assert fallen(f"{WALL} --dice 3")["total"] == 20
    assert not fallen.may_retry("Richard", "castle wall")
    assert fallen(f"{WALL} --insist --dice 3")["total"] == 20


def test_success_takes_the_task_off_the_list(fallen):
    fallen.play(f"{ROPE}\n{WALL} --dice 4")
    assert fallen("retries") == []
    assert fallen("retries --at 8")[0]["eligible"] is False


@pytest.mark.parametrize(
    "change",
    [
        "circumstance add rope --for Richard --mod +4",
        "circumstance add rope --for Ilse --reopens",
        "circumstance add rope --task moat --reopens",
        f"{ROPE}\ncircumstance end rope",
    ],
)
def test_only_a_standing_meaningful_change_for_them_reopens(fallen, change):
    fallen.play(change)
    assert not fallen.may_retry("Richard", "castle wall")


def test_a_change_does_not_reopen_a_later_failure(target21):
    target21.play(f"{ROPE}\n{WALL} --dice 1")
    assert not target21.may_retry("Richard", "castle wall")


@pytest.mark.parametrize("name", ["castle wal", "the castle walls", "climb the castle wall"])
def test_a_name_close_to_a_locked_task_needs_new_task(fallen, name):
    assert "--new-task" in fallen.refuses(f"check Richard str --task '{name}'")
    assert fallen(f"check Richard str --task '{name}' --new-task --dice 9")["outcome"] == "success"


def test_repeating_an_unnamed_failure_draws_a_warning(target21):
    target21.play("check Richard str --dice 2\ncheck Ilse str --dice 2\ncheck Richard str --dice 9")
    assert "failed this check when they last rolled" in target21.said
    target21("check Richard str --dice 9")
    assert target21.said == ""


def test_that_warning_outlasts_a_session_as_a_lock_does(target21):
    target21.play("session start\ncheck Richard str --dice 2\nsession end\nsession start")
    target21("check Richard str --dice 9")
    assert "failed this check when they last rolled" in target21.said


def test_a_setback_is_progress_and_locks_nothing(target21):
    assert "loses a boot" in target21(f"{WALL} --setback 'loses a boot' --dice 2")["text"]
    assert target21.may_retry("Richard", "castle wall")


def test_failures_while_the_lock_is_off_never_lock(fallen):
    fallen.play("settings retry-lock=off\ncheck Richard str --task moat --dice 2")
    assert fallen.may_retry("Richard", "castle wall")
    fallen("settings retry-lock=on")
    assert fallen.may_retry("Richard", "moat")
    assert not fallen.may_retry("Richard", "castle wall")


def test_saves_and_passive_checks_neither_lock_nor_are_locked(a5e):
    a5e.play("save Tor dex --dc 20 --task trap --dice 2\npassive Tor dex --dc 20 --task trap")
    assert a5e("retries") == []
    a5e("check Tor dex --dc 20 --task trap --dice 2")
    assert a5e("save Tor dex --dc 5 --task trap --dice 9")["outcome"] == "success"
    assert a5e("passive Tor dex --dc 5 --task trap")["outcome"] == "success"


def test_a_trivial_task_succeeds_unless_the_player_rolls_and_fails(target21):
    assert holds(target21("check Ilse swimming --trivial"), outcome="success", natural=None)
    assert target21("check Ilse str --trivial --task stairs --dice 2")["outcome"] == "failure"
    assert not target21.may_retry("Ilse", "stairs")


def test_an_impossible_task_fails_whatever_is_rolled_for_colour(target21):
    assert holds(target21("check Richard cha --impossible"), outcome="failure", total=None)
    assert holds(target21("check Richard cha --impossible --dice 20"), outcome="failure", total=30)


def test_a_waiting_attempt_holds_the_lock(target21):
    target21(f"{WALL} --call")
    assert "waiting" in target21.refuses(f"{WALL} --insist")
    target21("answer last --decline")
    assert target21(f"{WALL} --dice 9")["outcome"] == "success"
