import json

import pytest

from ledger.imports.foundry.formulas import amount
from ledger.imports.source import Unusable
from tests.imports.test_bestiaries import read, save
from tests.imports.test_fighting_sheets import MAIL, SHIELD, actor, item, lines

# Pip has str +1, dex +4 and con +2, and at level 5 a proficiency bonus of 3.
USUAL = ["unarmored", "armored"]
PLAIN = {"ac": {"calc": "default"}, "hp": {"max": 30}}


def weapon(name, sort, *properties, aim=None, **more):
    return item(
        name, "weapon", type={"value": sort}, properties=properties, proficient=1,
        damage={"base": {"number": 1, "denomination": 6, "types": ["piercing"]}},
        activities={"a": {"type": "attack", "attack": aim or {}, "damage": {"includeBase": True}}},
        **more,
    )  # fmt: skip


def effect(key, value, mode="add", core=14, **more):
    if core == 14:
        changes = {"system": {"changes": [{"key": f"system.{key}", "type": mode, "value": value}]}}
    else:
        number = {"add": 2, "upgrade": 4, "override": 5}[mode]
        changes = {"changes": [{"key": f"system.{key}", "mode": number, "value": str(value)}]}
    return {"name": "Charm", "transfer": True} | changes | more


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("1d6 + @mod + + 1", "1d6+3"), ("1d6 - @low", "1d6+1"), ("2[shield] + 1.0", "3"),
        ("max(1, @low) * 5", "5"), ("floor(7 / 2) + ceil(7 / 2)", "7"), ("2 * (3 + @low)", "4"),
        ("(floor(@mod / 2) + 1)d8", "2d8"), ("@scale.monk.martial-arts + (1d4 + 1)", "1d8+1d4+1"),
        ("1d6 + min(@mod, 1)", "1d6+1"), ("@mod-1", "1"),
        ("@nothing", None), ("1 / 0", None), ("2 * (1d6)", None), ("1 2", None), ("2 ** 9", None),
        ("5 - (1d4 + 1)", None), ("(1", None),
    ],
)  # fmt: skip
def test_a_formula_is_worked_out_or_refused(formula, expected):
    values = {"mod": 2, "low": -1, "scale.monk.martial-arts": "1d8"}
    if expected:
        assert amount(values, formula) == expected
    else:
        with pytest.raises(Unusable):
            amount(values, formula)


@pytest.mark.parametrize(
    ("ac", "worn", "expected"),
    [
        ({"calcs": USUAL}, [], 14),
        ({"calcs": USUAL}, [MAIL, SHIELD], 18),
        ({"calcs": ["natural"], "flat": 13}, [SHIELD], 15),
        ({"calcs": [*USUAL, "unarmoredBarb"]}, [SHIELD], 18),
        ({"calcs": [*USUAL, "mage"]}, [], 17),
        ({"calcs": [*USUAL, "mage"]}, [MAIL], 16),
        ({"calcs": USUAL, "formulas": [{"formula": "19", "shielded": True}]}, [], 14),
        ({"calcs": USUAL, "formulas": [{"formula": "15 + @abilities.con.mod"}]}, [MAIL], 17),
        ({"calcs": USUAL, "override": 11}, [MAIL, SHIELD], 11),
        ({"calcs": [], "flat": 12}, [SHIELD], 14),
        ({"selectedFormulas": [*USUAL, "draconic"]}, [], 17),
        ({"calcs": ["homemade"]}, [], None),
    ],
)
def test_dnd5e_6_takes_the_best_armour_class_that_applies(ac, worn, expected):
    sheet = actor(*worn, attributes=PLAIN | {"ac": {"override": None, "formulas": []} | ac})
    assert lines(sheet, "ac") == ([expected] if expected else []) and sheet.ready == bool(expected)


@pytest.mark.parametrize(
    "stored",
    [
        {"bonuses": {"rwak": {"attack": "+2", "damage": "1d4[fire]"}}},
        {"rolls": {"attack": {"rwak": {"bonus": "2"}}, "damage": {"rwak": {"bonus": "1d4[fire]"}}}},
        {"rolls": {
            "attack": {"ranged": {"bonus": "1"}, "weapon": {"ranged": {"bonus": "1"}}},
            "damage": {"attack": {"weapon": {"ranged": {"bonus": "1d4[fire]"}}}},
        }},
    ],
)  # fmt: skip
def test_a_bonus_to_ranged_attacks_counts_wherever_it_is_kept(stored):
    assert lines(actor(weapon("Spear", "simpleM", "thr"), **stored), "attacks") == [
        "spear +4 1d6+1 piercing",
        "spear (ranged) +6 ranged 1d6+1 piercing + 1d4 fire",
    ]


@pytest.mark.parametrize(
    ("held", "bonus"),
    [
        (weapon("X", "natural"), 7),
        (weapon("X", "natural", aim={"ability": "str"}), 4),
        (weapon("X", "natural", aim={"ability": "none"}), 3),
        (weapon("X", "natural", aim={"flat": True, "bonus": "2"}), 2),
        (weapon("X", "simpleM", aim={"type": {"value": "ranged"}}), 4),
        (weapon("X", "martialR"), 7),
        (item("X", "weapon", actionType="mwak", weaponType="natural"), 4),
    ],
)
def test_a_weapon_uses_the_ability_that_its_version_of_dnd5e_does(held, bonus):
    assert [it.bonus for it in actor(held).weapons] == [bonus]


def test_a_rule_on_damage_dice_is_named_and_does_not_lose_the_weapon():
    sword = item(
        "Sword", "weapon", actionType="mwak", damage={"parts": [["2d6r<=2 + @mod", "cold"]]}
    )
    sheet = actor(sword)
    assert lines(sheet, "attacks") == ["sword +1 2d6+1 cold"] and "r<=2" in str(sheet.left_out)


@pytest.mark.parametrize("core", [13, 14])
@pytest.mark.parametrize(
    ("change", "field", "expected"),
    [
        (("attributes.ac.bonus", 1), "ac", [15]),
        (("attributes.ac.bonus", "+@abilities.con.mod"), "ac", [16]),
        (("attributes.ac.calc", "unarmoredBarb", "override"), "ac", [16]),
        (("attributes.ac.min", 17, "upgrade"), "ac", [17]),
        (("attributes.hp.max", 5), "hp", [35]),
        (("abilities.dex.value", 20, "upgrade"), "ac", [15]),
        (("abilities.str.value", 19, "override"), "attacks", ["pike +7 1d6+4 piercing"]),
        (("bonuses.mwak.damage", "+2"), "attacks", ["pike +4 1d6+3 piercing"]),
        (("rolls.attack.mwak.bonus", 1), "attacks", ["pike +5 1d6+1 piercing"]),
        (("traits.dr.value", "fire"), "resistances", ["fire"]),
        (("bonuses.abilities.save", 1), "powers", ["foundry bonuses=+1 on saves; always"]),
    ],
)
def test_an_effect_that_always_holds_is_applied(core, change, field, expected):
    ring = item("Ring", "equipment", equipped=True) | {"effects": [effect(*change, core=core)]}
    sheet = actor(weapon("Pike", "martialM"), ring, attributes=PLAIN)
    assert lines(sheet, field) == expected and not sheet.left_out


PLUS_ONE = ("attributes.ac.bonus", 1)
CONDITIONAL = effect(*PLUS_ONE)
CONDITIONAL["system"]["changes"][0]["conditions"] = '{"k": "statuses.raging", "v": 1}'


@pytest.mark.parametrize(
    ("charm", "ring", "why"),
    [
        (effect(*PLUS_ONE, disabled=True), {}, "switched off"),
        (effect(*PLUS_ONE, duration={"seconds": 60}), {}, "for a while"),
        (effect(*PLUS_ONE, duration={"value": 1, "units": "rounds"}), {}, "for a while"),
        (effect(*PLUS_ONE, statuses=["hasted"]), {}, "for a while"),
        (effect(*PLUS_ONE, transfer=False), {}, "bestow"),
        (effect(*PLUS_ONE), {"equipped": False}, "not worn"),
        (effect(*PLUS_ONE), {"attunement": "required"}, "not worn or attuned"),
        (CONDITIONAL, {}, "only at times"),
        (effect("attributes.luck", 1), {}, "no place"),
    ],
)
def test_any_other_effect_is_named_and_the_armour_class_stands(charm, ring, why):
    ring = item("Ring", "equipment", **{"equipped": True} | ring) | {"effects": [charm]}
    sheet = actor(ring, attributes=PLAIN)
    [named] = sheet.left_out
    assert lines(sheet, "ac") == [14] and "Charm" in named and why in named


@pytest.mark.parametrize(("mode", "kept"), [("add", ["fire"]), ("override", [])])
def test_an_effect_that_was_left_blank_puts_nothing_on_a_list(mode, kept):
    blank = effect("traits.dr.value", "", mode)
    sheet = actor(effects=[blank], attributes=PLAIN, traits={"dr": {"value": ["fire"]}})
    assert (lines(sheet, "resistances"), sheet.left_out) == (kept, [])


def test_an_effect_that_was_copied_to_its_actor_counts_once():
    ring = item("Ring", "equipment", equipped=True) | {"_id": "r", "effects": [effect(*PLUS_ONE)]}
    copy = effect(*PLUS_ONE, origin="Actor.a.Item.r")
    assert lines(actor(ring, effects=[copy], attributes=PLAIN), "ac") == [15]
    ring["system"]["equipped"] = False
    assert lines(actor(ring, effects=[copy], attributes=PLAIN), "ac") == [14]


@pytest.mark.parametrize(("origin", "attack"), [
    ("Item.other", "pike plus 1 +5 magical 1d6+2 piercing"),
    ("Actor.a.Item.p", "pike +4 1d6+1 piercing"),
])  # fmt: skip
def test_an_enchantment_changes_the_item_that_it_was_put_on(origin, attack):
    changes = [
        ("name", 5, "{} +1"),
        ("system.magicalBonus", 4, "1"),
        ("system.properties", 2, "mgc"),
    ]
    changes = [dict(zip(("key", "mode", "value"), it, strict=True)) for it in changes]
    magic = {"name": "Plus", "type": "enchantment", "origin": origin, "changes": changes}
    pike = weapon("Pike", "martialM") | {"_id": "p", "effects": [magic]}
    assert lines(actor(pike), "attacks") == [attack]


def enchanted_pike(key, value):
    changes = [{"key": key, "type": "override", "value": value}]
    magic = {"name": "Pact", "type": "enchantment", "origin": "Item.other", "changes": changes}
    return actor(weapon("Pike", "martialM") | {"_id": "p", "effects": [magic]}, attributes=PLAIN)


@pytest.mark.parametrize(("key", "value", "attack"), [
    ("system.ability", "con", "pike +5 1d6+2 piercing"),
    ("system.attack.flat", "true", "pike +0 1d6+1 piercing"),
])  # fmt: skip
def test_an_enchantment_from_before_activities_reaches_the_items_attacks(key, value, attack):
    assert lines(enchanted_pike(key, value), "attacks") == [attack]


@pytest.mark.parametrize(
    "key",
    ["activities[attack].attack.ability", "system.activities.a.attack.ability", "system.ability"],
)
def test_an_enchantment_that_replaces_an_attacks_ability_is_named(key):
    sheet = enchanted_pike(key, "con")
    assert lines(sheet, "attacks") == ["pike +5 1d6+2 piercing"]
    assert sheet.left_out == ["part of Pike: its usual ability, which the effect Pact makes con"]


def test_an_enchantment_of_an_attack_that_is_not_there_replaces_nothing():
    assert not enchanted_pike("system.activities.gone.attack.ability", "con").left_out


def test_a_bonus_to_saves_is_rolled_until_its_cloak_comes_off(a5e):
    cloak = item("Cloak", "equipment", equipped=True)
    cloak["effects"] = [effect("rolls.ability.save.bonus", 1), effect("attributes.init.bonus", 2)]
    actor(cloak, attributes=PLAIN)
    a5e("character import file")
    assert a5e("save Pip dex --dc 10 -d 10")["total"] == 15
    assert a5e("initiative Pip -d 10")["totals"] == {"Pip": 16}
    cloak["system"]["equipped"] = False
    actor(cloak, attributes=PLAIN)
    assert len(a5e("character import file")["characters"][0]["changes"]) == 2
    assert a5e("save Pip dex --dc 10 -d 10")["total"] == 14


def spells(shape, name, level):
    """One that deals 1d10 cold, and as a cantrip grows."""
    part = {"number": 1, "denomination": 10, "types": ["cold"], "scaling": {"mode": "whole"}}
    aim = {"type": "attack", "attack": {"type": {"value": "ranged"}}, "damage": {"parts": [part]}}
    grows = {"mode": "level" if level else "cantrip", "formula": "1d10"}
    rolls = {
        "a": {"type": "attack", "attackType": "rangedSpellAttack", "ability": "default"},
        "b": {"type": "damage", "formula": "1d10", "damageType": "cold", "scaling": grows},
    }
    return item(name, "spell", level=level, **{
        "old": {"actionType": "rsak", "damage": {"parts": [["1d10", "cold"]]}, "scaling": grows},
        "activities": {"activities": {"a": aim}},
        "a5e": {"actions": {"a": {"rolls": rolls}}},
    }[shape])  # fmt: skip


@pytest.mark.parametrize("shape", ["old", "activities", "a5e"])
def test_a_spell_attack_grows_if_a_cantrip_and_else_spends_a_slot(shape):
    sheet = actor(
        spells(shape, "Chill", 0), spells(shape, "Shard", 1),
        attributes={"spellcasting": "con"}, spells={"spell2": {"override": 2}},
    )  # fmt: skip
    assert lines(sheet, "attacks") == ["chill +5 ranged 2d10 cold", "shard +5 ranged 1d10 cold"]
    assert lines(sheet, "powers") == ["shard=1 attack with shard; spends slot 2"]


A5E = {"ac": {"baseFormula": ""}, "hp": {"baseMax": 9}}


def action(kind, formula="1d6", **more):
    rolls = {
        "a": {"type": "attack", "attackType": f"{kind}WeaponAttack", "ability": "default"},
        "b": {"type": "damage", "formula": formula, "damageType": "cold"},
    }
    return item("X", "object", objectType="weapon", actions={"a": {"rolls": rolls}}, **more)


@pytest.mark.parametrize(
    ("held", "attack"),
    [
        (action("melee", "1d6 + @str.mod"), "x +4 1d6+1 cold"),
        (action("melee", "1d6 + @finesse.mod", weaponProperties=["finesse"]), "x +7 1d6+4 cold"),
        (action("ranged"), "x +7 ranged 1d6 cold"),
        (action("melee", rarity="common"), "x +4 1d6 cold"),
        (action("melee", rarity="rare"), "x +4 magical 1d6 cold"),
    ],
)
def test_an_a5e_attack_has_its_default_ability(held, attack):
    assert lines(actor(held, attributes=A5E), "attacks") == [attack]


def guard(kind, formula, mode, **more):
    ac = {"baseFormula": formula, "mode": mode} | more
    worn = {"objectType": kind, "equippedState": 2} if kind else {}
    return item("Guard", "object" if kind else "feature", ac=ac, **worn)


@pytest.mark.parametrize(
    ("worn", "expected"),
    [
        ([], 14),
        ([guard("armor", "13 + @dex.mod", 2, maxDex=2), guard("shield", "2", 1)], 17),
        ([guard("", "12 + @dex.mod + @con.mod", 2), guard("jewelry", "1", 1)], 19),
        ([guard("armor", "11", 2), guard("", "12 + @dex.mod", 2)], 11),
        ([guard("shield", "2", 1), guard("", "3", 1, requiresNoShield=True)], 16),
    ],
)
def test_an_a5e_armour_class_is_worked_out_from_what_is_worn(worn, expected):
    assert lines(actor(*worn, attributes=A5E), "ac") == [expected]


def test_an_a5e_character_has_its_classes_hit_points_and_its_own_bonuses():
    fighter = item("Fighter", "class", classLevels=2, hp={"levels": {"1": 10, "2": 6, "3": 6}})
    melee = {"attackTypes": ["meleeWeaponAttack"]}
    bonuses = {
        "hitPoint": {"a": {"formula": "1", "context": {"perLevel": True}}},
        "attacks": {"a": {"formula": "1", "context": melee}},
        "damage": {"a": {"formula": "9", "context": melee, "default": False, "label": "Fury"}},
        "skills": {"a": {"formula": "3", "context": {"skills": ["prc"], "passiveOnly": True}}},
    }
    sheet = actor(fighter, action("melee"), attributes=A5E, bonuses=bonuses, skills={"prc": {}})
    assert (lines(sheet, "hp"), lines(sheet, "attacks")) == ([22], ["x +4 1d6 cold"])
    assert lines(sheet, "powers") == ["foundry bonuses=+3 on passive perception; always"]
    assert sheet.left_out == ["the bonus Fury"]


def test_a_monster_whose_words_and_numbers_differ_is_told_so():
    words = {"value": "<em>Melee Weapon Attack:</em> +9 to hit. Hit: 1 cold damage."}
    system = {"abilities": {"str": {"value": 12}, "dex": {"value": 8}}, "details": {"cr": 1}}
    bite = weapon("Bite", "natural", description=words)
    save("file", {"name": "Deer", "type": "npc", "system": system, "items": [bite]})
    assert "the +9 in its description, where Foundry rolls +3" in str(read("file")[0]["Deer"])


def test_a_file_with_an_actor_on_each_line_is_read_as_foundry_does():
    def line(id, name, kind="npc"):
        system = {"abilities": {"str": {"value": 12}}}
        return {"_id": id, "name": name, "type": kind, "system": system}

    journal = [line("a", "Old"), line("b", "Gone"), line("a", "New"), line("c", "Cart", "vehicle")]
    save("actors.db", "\n".join(map(json.dumps, [*journal, {"_id": "b", "$$deleted": True}])))
    found, source = read("actors.db")
    assert list(found) == ["New"] and ["vehicle" in it.reason for it in source.skipped] == [True]


def flask(sort, **more):
    fire = {"custom": {"enabled": True, "formula": "5"}, "types": ["fire"]}
    throw = {"type": "attack", "attack": {"ability": "dex"}, "damage": {"parts": [fire]}}
    return item("Oil", sort, type={"value": "trinket"}, activities={"a": throw}, **more)


@pytest.mark.parametrize(
    ("held", "attacks"),
    [
        (flask("consumable", damage={"base": {"bonus": "5"}}), ["oil +4 5 fire"]),
        (flask("equipment"), ["oil +4 5 fire"]),
        (flask("equipment", proficient=1), ["oil +7 5 fire"]),
        (flask("feat"), ["oil +7 5 fire"]),
        (weapon("Spike", "natural", range={"reach": 5, "value": 60}),
         ["spike +7 1d6+4 piercing", "spike (ranged) +7 ranged 1d6+4 piercing"]),
        (weapon("Spike", "natural", range={"reach": 10, "value": 10}), ["spike +7 1d6+4 piercing"]),
        (weapon("Spike", "natural", aim={"bonus": "1d4"}), ["spike +7 1d6+4 piercing"]),
    ],
)  # fmt: skip
def test_each_sort_of_item_attacks_as_dnd5e_has_it(held, attacks):
    assert lines(actor(held, attributes=PLAIN), "attacks") == attacks


@pytest.mark.parametrize(("value", "ac"), [("+1", 15), ("10 + @abilities.dex.mod", 14)])
def test_a_modules_effect_on_armour_class_counts_only_if_it_is_a_plain_bonus(value, ac):
    ring = item("Ring", "feat") | {"effects": [effect("attributes.ac.bonus", value, "custom")]}
    sheet = actor(ring, attributes=PLAIN)
    assert lines(sheet, "ac") == [ac] and sheet.ready == (ac == 15)


@pytest.mark.parametrize(
    "stored",
    [
        {"bonuses": {"abilities": {"save": "2"}}, "rolls": {"ability": {"save": {"bonus": "2"}}}},
        {
            "skills": {"ste": {"proficient": 0, "expertiseDice": 0, "bonuses": {"check": "2"}}},
            "bonuses": {"skills": {"a": {"formula": "2", "context": {"skills": ["ste"]}}}},
        },
    ],
)
def test_a_bonus_that_a_migration_left_in_two_places_counts_once(stored):
    [power] = lines(actor(attributes=PLAIN, **stored), "powers")
    assert power.count("+2") == 1 and "+4" not in power


def test_a_feature_can_give_proficiency_in_every_save():
    soul = {"effects": [effect("rolls.ability.save.proficiency", 1, "upgrade")]}
    sheet = actor(item("Soul", "feat") | soul, attributes=PLAIN)
    assert lines(sheet, "saves") == ["str", "dex", "con"]


def test_half_proficiency_in_every_save_is_named_and_not_taken_for_the_whole():
    sheet = actor(attributes=PLAIN, rolls={"ability": {"save": {"proficiency": 0.5}}})
    assert (lines(sheet, "saves"), sheet.left_out) == ([], ["a share of proficiency on all saves"])
