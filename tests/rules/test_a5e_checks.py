import pytest

from tests.table import holds


@pytest.mark.parametrize(("score", "modifier"), [(1, -5), (9, -1), (10, 0), (11, 0), (30, 10)])
def test_the_modifier_rounds_down(a5e, score, modifier):
    a5e(f"character add Pip --con {score}")
    assert a5e("check Pip constitution --dice 10")["total"] == 10 + modifier


def test_meeting_the_dc_succeeds_and_no_dc_gives_no_outcome(a5e):
    assert a5e("check Mira stealth --dc 15 --dice 9")["outcome"] == "success"
    assert a5e("check Mira stealth --dc 15 --dice 8")["outcome"] == "failure"
    assert holds(a5e("check Mira stealth --dice 8"), outcome=None, total=14, target=None)


def test_difficulties_have_names(a5e):
    words = ["'very easy'", "easy", "MEDIUM", "hard", "very-hard", "nearly"]
    assert [a5e(f"check Tor str --dc {word}")["target"] for word in words] == [
        5,
        10,
        15,
        20,
        25,
        30,
    ]


@pytest.mark.parametrize(
    ("rank", "bonus"),
    [("--level 4", 2), ("--level 5", 3), ("--level 20", 6), ("--cr 0", 2), ("--cr 1/8", 2),
     ("--cr 9", 4), ("--cr 30", 9)],
)  # fmt: skip
def test_the_proficiency_bonus_follows_level_or_cr(a5e, rank, bonus):
    a5e(f"character add Pip {rank}")
    assert a5e("character show Pip")["proficiency_bonus"] == bonus


def test_any_skill_goes_with_any_ability_and_its_effects_go_too(a5e):
    a5e("circumstance add cloak --on stealth --mod +5")
    assert a5e("check Mira stealth --ability int --dice 10")["total"] == 10 + 1 + 3 + 5


def test_proficiency_is_added_once_and_doubled_once(a5e):
    assert a5e("check Mira stealth --tool thieves --dice 10")["total"] == 16
    assert a5e("check Mira dex --tool thieves --dice 10")["total"] == 16
    a5e("character set Mira --double stealth --double stealth")
    assert a5e("check Mira stealth --tool thieves --dice 10")["total"] == 19


def test_a_tool_that_is_not_on_the_sheet_adds_nothing_and_says_so(a5e):
    assert a5e("check Tor dex --tool lute --dice 10")["total"] == 10
    assert "not proficient with lute" in a5e.said


def test_jack_of_all_trades_is_half_where_no_bonus_applies_and_not_on_saves(a5e):
    a5e("character set Tor --jack-of-all-trades")
    assert a5e("check Tor stealth --dice 10")["total"] == 11
    assert a5e("check Tor athletics --dice 10")["total"] == 17
    assert a5e("save Tor dex --dc 11 --dice 10")["total"] == 10


def test_a_printed_bonus_replaces_modifier_and_proficiency(a5e):
    a5e("character add Goblin --npc --dex 14 --int 8 --skill stealth=+6 --save wis=-1")
    assert a5e("check Goblin stealth --dice 10")["total"] == 16
    assert a5e("check Goblin stealth --ability int --dice 10")["total"] == 13
    assert a5e("save Goblin wis --dc 10 --dice 10")["total"] == 9


def test_advantage_keeps_the_higher_and_any_disadvantage_cancels_it(a5e):
    assert a5e("check Mira dex --adv --dice 7,17")["natural"] == 17
    assert a5e("check Mira dex --dis --dice 7,17")["natural"] == 7
    cancelled = a5e("check Mira dex --adv --helper Tor --dis --dice 8")
    assert "GM's call and Tor helps" in cancelled["text"]


@pytest.mark.parametrize(
    ("sheet", "sources", "sides"),
    [
        ("", "-e", 4),
        ("", "-e --specialty shadows", 6),
        ("", "-eeeee", 8),
        ("--expertise-cap stealth=d12", "-eeee", 10),
        ("--expertise-cap stealth=d10", "-eeeee", 10),
        ("--expertise-die stealth=d6", "", 6),
        ("--expertise-die stealth=d6", "-ee", 8),
        ("--expertise-die stealth=d12", "-e", 12),
    ],
)
def test_expertise_is_one_die_that_grows_to_its_cap(a5e, sheet, sources, sides):
    a5e(f"character set Mira --cha 11 {sheet}")
    assert a5e(f"check Mira stealth {sources} --dice 10,{sides}")["total"] == 16 + sides
    assert f"d{sides} cannot" in a5e.refuses(f"check Mira stealth {sources} --dice 10,{sides + 1}")


def test_a_specialty_goes_only_with_its_own_skill(a5e):
    assert "stealth:shadows" in a5e.refuses("check Mira perception --specialty shadows")


def test_faces_come_as_d20s_then_expertise_then_bonus_dice(a5e):
    a5e("circumstance add bane --mod -1d8")
    rolled = a5e("check Mira stealth --adv -e --mod '+2d6 song' --dice 3,12,4,5,6,8")
    assert rolled["total"] == 12 + 6 + 4 + 5 + 6 - 8


def test_a_called_out_total_covers_dice_and_sheet_but_not_modifiers(a5e):
    a5e("circumstance add fog --mod -1")
    rolled = a5e("check Mira stealth --adv -e --mod +2 --total 26 --natural 20 --dc 27")
    assert holds(rolled, total=27, natural=20, critical="success", origin="entered")
    assert holds(a5e("check Mira stealth --total 12"), total=11, natural=None)


@pytest.mark.parametrize(
    ("how", "total"),
    [("", 15), ("--adv", 20), ("--dis", 10), ("--adv --dis", 15), ("-eee", 18), ("-m +1d4", 15)],
)
def test_a_passive_check_is_ten_and_the_flat_terms(a5e, how, total):
    assert holds(a5e(f"passive Mira perception {how}"), total=total, natural=None, origin=None)


@pytest.mark.parametrize(("die", "total"), [("d4", 12), ("d6", 13), ("d8", 14)])
def test_a_creature_with_a_cr_adds_half_its_expertise_die_passively(a5e, die, total):
    a5e(f"character set Ogre --expertise-die perception={die}")
    assert a5e("passive Ogre perception")["total"] == total


def test_help_is_refused_from_one_who_could_not_try_alone(a5e):
    assert "draconic" in a5e.refuses("check Mira history --requires draconic --helper Tor")
    assert "draconic" in a5e.refuses("check Tor history --requires draconic")
    assert "no use" in a5e.refuses("check Mira dex --solo --helper Tor")
    assert "cannot also help" in a5e.refuses("check Mira dex --helper Mira")
    a5e("check Tor str --task gate --dc 20 --dice 2")
    assert "failed 'gate'" in a5e.refuses("check Mira str --task gate --helper Tor")


def test_a_critical_adds_an_effect_and_the_total_still_decides(a5e):
    assert holds(a5e("check Mira stealth --dc 30 --dice 20"), outcome="failure", critical="success")
    fumble = a5e("check Mira stealth --dc 5 --dice 1 --critical-die 4")
    assert holds(fumble, outcome="success", critical="failure")
    assert "prone" in fumble["text"]
    assert a5e("check Mira stealth --dis --dice 20,5")["critical"] is None
    assert "heals twice" in a5e("check Mira dex -d 20 --critical-die 5")["results"][0]["effect"]
    assert a5e("check Mira stealth --dice 20 --no-critical")["critical"] is None
    assert a5e("check Mira stealth --dice 20 --impossible")["critical"] is None


@pytest.mark.parametrize(
    ("using", "effect"),
    [("perception", "spell slot"), ("insight", "onlookers"), ("medicine", "poisoned"),
     ("arcana --critical-table arcane", "item breaks"), ("sailing", "melee")],
)  # fmt: skip
def test_each_skill_has_its_table_of_effects(a5e, using, effect):
    a5e("skill add sailing --ability wis --category physical")
    assert effect in a5e(f"check Mira {using} --dice 1 --critical-die 2")["text"]


def test_a_criticals_drawn_d6_is_marked_apart_from_an_entered_d20(a5e):
    faces = a5e("check Mira stealth --dice 20")["results"][0]["faces"]
    assert [(it["sides"], it["origin"]) for it in faces] == [(20, "entered"), (6, "drawn")]


def test_the_criticals_setting_affects_later_checks_only(a5e):
    earlier = a5e("check Mira stealth --dc 30 --dice 20")["id"]
    a5e("settings criticals=matching")
    assert a5e("check Mira stealth --dc 30 --dice 20")["critical"] is None
    assert a5e("check Mira stealth --dc 15 --dice 20")["critical"] == "success"
    contest = a5e("contest Mira:stealth Tor:athletics --dice Mira=20 --dice Tor=20")
    assert [it["critical"] for it in contest["results"]] == [None, "success"]
    a5e("settings criticals=off")
    assert a5e("check Mira stealth --dc 15 --dice 20")["critical"] is None
    assert a5e(f"explain {earlier}")["critical"] == "success"


def test_naturals_decide_a_save_and_one_may_choose_to_fail(a5e):
    assert holds(a5e("save Mira dex --dc 30 --dice 20"), outcome="success", total=26, critical=None)
    assert a5e("save Mira dex --dc 2 --dice 1")["outcome"] == "failure"
    assert holds(a5e("save Mira dex --fail"), outcome="failure", natural=None)


def test_inspiration_is_held_once_and_spent_by_oneself_or_an_ally(a5e):
    assert "no inspiration" in a5e.refuses("check Mira dex --inspiration")
    a5e("inspiration grant Mira")
    assert "already" in a5e.refuses("inspiration grant Mira")
    assert a5e("check Tor dex --inspiration-from Mira --dice 3,14")["natural"] == 14
    assert not a5e("character show Mira")["inspiration"]
    a5e("undo")
    assert a5e("character show Mira")["inspiration"]


@pytest.mark.parametrize(
    ("condition", "hampered", "spared"),
    [
        ("poisoned", "check Tor int", "save Tor con"),
        ("frightened", "check Tor str", "save Tor wis"),
        ("fatigue --level 2", "check Tor con", "check Tor int"),
        ("fatigue --level 3", "check Tor dex", "save Tor dex"),
        ("fatigue --level 4", "save Tor str", "save Tor wis"),
        ("strife", "check Tor cha", "save Tor cha"),
        ("strife --level 4", "save Tor int", "check Tor str"),
        ("restrained", "save Tor dex", "check Tor dex"),
    ],
)
def test_conditions_give_disadvantage_by_themselves(a5e, condition, hampered, spared):
    a5e(f"condition add Tor {condition}")
    assert a5e(f"{hampered} --dc 10 --dice 15,4")["natural"] == 4
    assert a5e(f"{spared} --dc 10 --dice 15")["natural"] == 15


def test_fatigue_comes_and_goes_a_level_at_a_time(a5e):
    a5e("condition add Tor fatigue")
    assert a5e("check Tor str --dice 15")["natural"] == 15
    a5e.play("condition add Tor fatigue\ncondition add Tor fatigue")
    a5e("condition end Tor fatigue --levels 1")
    assert a5e("character show Tor")["condition_levels"] == {"fatigue": 2}
    assert "1 to 7" in a5e.refuses("condition add Tor fatigue --level 8")


def test_rattled_takes_away_expertise_and_slowed_two_from_dex_saves(a5e):
    a5e.play("condition add Mira rattled\ncondition add Mira slowed")
    assert a5e("check Mira stealth -e --dice 10")["total"] == 16
    assert a5e("passive Mira perception -e")["total"] == 15
    assert a5e("save Mira dex --dc 15 --dice 10")["total"] == 14


@pytest.mark.parametrize("condition", ["paralyzed", "petrified", "stunned", "unconscious"])
def test_the_helpless_fail_str_and_dex_saves_outright(a5e, condition):
    a5e(f"condition add Tor {condition}")
    assert holds(a5e("save Tor str --dc 1"), outcome="failure", natural=None)
    assert a5e("save Tor dex --dc 1 --dice 20")["outcome"] == "failure"
    assert a5e("save Tor con --dc 1 --dice 10")["outcome"] == "success"


def test_a_circumstance_bears_on_saves_only_if_it_says_so(a5e):
    a5e.play("""
        circumstance add fog --mod -1
        circumstance add ward --for Tor --on saves --mod +10
        circumstance add oil --on "dex saves" --on con --mod +100""")
    assert a5e("check Tor dex --dice 10")["total"] == 9
    assert a5e("check Tor con --dice 10")["total"] == 109
    assert a5e("save Tor con --dc 5 --dice 10")["total"] == 20
    assert a5e("save party dex --dc 5 -d Tor=10 -d Mira=10")["totals"] == {"Mira": 116, "Tor": 120}
