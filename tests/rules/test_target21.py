import pytest

from tests.table import holds


def test_the_whole_score_and_the_modifiers_must_reach_21(target21):
    assert holds(target21("check Ilse int --mod +6 --dice 1"), outcome="success", target=21)
    assert holds(target21("check Ilse str --dice 19"), outcome="failure", total=20)


def test_naturals_mean_nothing(target21):
    assert holds(target21("check Ilse str --mod -1 --dice 20"), outcome="failure", critical=None)


def test_a_proficiency_adds_its_table_modifier(target21):
    assert target21("check Ilse ancient history --dice 8")["total"] == 8 + 14 - 2


def test_the_scroll_stays_unread_on_an_18(target21):
    refusal = target21.refuses("check Richard 'ancient history' --dice 18")
    assert "--innate" in refusal and "--insist" in refusal
    insisted = target21("check Richard 'ancient history' --insist --dice 18 --note 'knows a name'")
    assert holds(insisted, outcome="failure", total=32, note="knows a name")


def test_an_innate_skill_halves_the_score_but_not_the_modifiers(target21):
    assert target21("check Richard swimming --innate --mod +5 --dice 10")["total"] == 10 + 6 + 5
    assert target21("check Ilse swimming --innate --dice 10")["total"] == 11
    assert target21("check Ilse 'ancient history' --innate --dice 10")["total"] == 22


def test_sam_sets_22_or_18_under_a_dry_spell_and_cologne_helps_the_suitor(target21):
    assert holds(target21("contest Richard:cha Sam --dice 11"), winner="Sam", target=22)
    won = target21("contest Richard:cha Sam -m 'Sam=-4 dry spell' -m '+1 cologne' --dice 7")
    assert holds(won, winner="Richard", target=18, totals={"Richard": 18, "Sam": None})


def test_an_equal_or_weaker_defender_sets_21_unless_the_setting_says_otherwise(target21):
    assert target21("contest Richard:str Dave")["target"] == 21
    assert target21("contest Richard:cha Ilse --mod Ilse=+2")["target"] == 23
    assert target21("contest Ilse:str Dave")["target"] == 19
    assert target21("contest Richard:str Ilse:int")["target"] == 24
    target21("settings contest-target=always")
    assert target21("contest Richard:str Dave")["target"] == 19


def test_dave_needs_14_and_richards_own_12_stops_him(target21):
    assert holds(target21("contest Dave:str Richard --dice 13"), winner="Richard", target=23)
    assert holds(target21("contest Dave:str Richard --dice 14"), status="waiting", winner=None)
    assert target21("standings")[0]["wins"] == 1
    stopped = target21("answer last --dice 12")
    assert holds(stopped, winner="Richard", totals={"Dave": 23, "Richard": 25})
    assert "not waiting" in target21.refuses("answer last --dice 20")


@pytest.mark.parametrize(("answer", "total"), [("-d 10", 23), ("-d 2", 23), ("--decline", None)])
def test_a_defence_must_exceed_the_npcs_total_and_never_locks(target21, answer, total):
    target21("contest Dave:str Richard --task wrestle --dice 14")
    assert holds(
        target21(f"answer last {answer}"), winner="Dave", totals={"Dave": 23, "Richard": total}
    )
    assert target21("retries") == []


def test_only_a_player_beaten_by_an_npc_defends(target21):
    assert target21("contest Richard:str Ilse --dice 20")["status"] == "decided"
    assert target21("contest Sam:str Dave --dice 20")["status"] == "decided"
    assert "Only the actor" in target21.refuses("contest Richard:str Ilse --dice Ilse=3")
    assert target21("contest Dave:str Richard -d Dave=14 -d Richard=12")["winner"] == "Richard"
    assert target21("contest Dave:str Richard -d Dave=2 -d Richard=12")["winner"] == "Richard"
    assert "unused" in target21.said
    assert target21("contest Dave:str Richard -d Dave=14 --secret")["status"] == "decided"


@pytest.mark.parametrize(
    "line",
    ["check Richard str --adv", "check Richard str -e", "check Richard str --helper Ilse",
     "check Richard str --dc 15", "passive Richard per", "group str party --dc 9",
     "save Richard con --dc 9", "initiative party", "inspiration grant Richard",
     "circumstance add fog --dis", "character set Richard --save con"],
)  # fmt: skip
def test_what_belongs_to_a5e_says_so(target21, line):
    assert "belongs to a5e" in target21.refuses(line)
