import json

import pytest

from tests.imports.test_fighting_sheets import actor, item, lines
from tests.imports.test_spreadsheets import write

WYRM = """```statblock
name: Bog Wyrm
ac: 15
hp: 90
damage_resistances: bludgeoning, piercing, and slashing from nonmagical attacks
traits:
  - [Legendary Resistance (2/Day), "If the wyrm fails a saving throw, it can choose to succeed
      instead."]
  - [Magic Weapons, The wyrm's weapon attacks are magical.]
actions:
  - [Multiattack, The wyrm makes two bite attacks.]
  - [Bite, "Melee Weapon Attack: +6 to hit, reach 5 ft., one target. Hit: 4 piercing damage."]
  - [Web (1/Day), "Ranged Weapon Attack: +5 to hit, range 30 ft., one target. Hit: It is stuck."]
  - [Mire Breath (Recharge 5-6), "*Constitution Saving Throw:* DC 14, each creature in a 30-foot
      [Cone](cone.md). *Failure:* 14 (4d6) Acid damage. *Success:* Half damage."]
legendary_description: "Legendary Action Uses: 3 (4 in Lair)."
legendary_actions:
  - [Snap (Costs 2 Actions), The wyrm makes one Bite attack.]
  - [Sink, The wyrm hides.]
spells:
  - 1st level (3 slots): fog cloud
```
"""
BESTIARY = "".join(
    f"```statblock\nname: {name}\n{rest}\n```\n"
    for name, rest in (
        ("Marsh Ghoul", "hp: 22"),
        ("Imp", "hp: [1"),
        ("Imp Lord", "hp: 40"),
        ("Rat", "hp: 1"),
    )
)


def counters(table, name):
    return table(f"character show '{name}'")["counters"]


def test_a_stat_block_comes_in_with_powers_that_can_be_used(a5e):
    write(WYRM)
    [wyrm] = a5e("character import file")["characters"]
    assert "bite +6 magical 4 piercing" in wyrm["changes"]
    assert all(said in str(wyrm["not_carried_over"]) for said in ("5-6", "4 in lair", "Sink"))
    a5e.play("""character add Tam --hp 50 --ac 10
        use Bog multiattack --for Tam -d 15,15 --damage 4
        use Bog snap --for Tam -d 15 --damage 4
        use Bog web --for Tam -d 15
        use Bog mire --for Tam --damage 10 -d 20
        save Bog wis --dc 20 -d 2
        use Bog legendary --roll last""")
    assert a5e("character show Tam")["hp"] == 50 - 3 * 4 - 5
    assert counters(a5e, "Bog") == {
        "legendary resistance": 1, "legendary actions": 1, "web": 0, "mire breath": 0, "slot 1": 3,
    }  # fmt: skip


def test_importing_again_refills_nothing_and_keeps_what_was_typed(a5e):
    write(WYRM)
    a5e.play("""character import file
        spend Bog 'slot 1' 2
        character set Bog --counter eggs=3 --attack 'tail +1' --power 'lash=2 attacks with tail'""")
    before = a5e("character show Bog")
    assert a5e("character import file")["characters"][0]["status"] == "unchanged"
    assert a5e("character show Bog") == before
    write(WYRM.replace("3 slots", "4 slots"))
    assert a5e("character import file")["characters"][0]["status"] == "changed"
    assert counters(a5e, "Bog") == before["counters"] | {"slot 1": 2}


def test_legendary_actions_that_are_not_counted_wait_for_the_gm(a5e):
    write(WYRM.replace("legendary_description", "lore"))
    [wyrm] = a5e("character import file")["characters"]
    assert "the number of legendary actions" in str(wyrm["not_carried_over"])
    a5e("character set Bog --counter 'legendary actions=2 per turn'")
    a5e("character add Tam --hp 9 --ac 10")
    a5e("use Bog snap --for Tam -d 1")
    assert counters(a5e, "Bog")["legendary actions"] == 0
    assert a5e("character import file")["id"] is None


def test_target21_takes_the_counters_and_names_the_powers(target21):
    write(WYRM)
    [wyrm] = target21("character import file")["characters"]
    for lacking in ("multiattack", "mire breath", "snap"):
        assert f"the power {lacking}" in str(wyrm["not_carried_over"])
    assert "the counter legendary actions" in str(wyrm["not_carried_over"])
    assert counters(target21, "Bog")["slot 1"] == 3


def test_a_spreadsheet_gives_counters_and_powers_as_they_are_typed(a5e):
    write(
        "Name,Attacks,Spell slots,Counters,Powers\n"
        'Pip,knife +5 1d4,"4, 0, 2","ki=3 per short-rest, gold=1,200; luck",'
        '"flurry=2 attacks with knife; spends ki; ward=+2 on ac; 1 round\nhex=+2 on wibble\n'
        'Multiattack. Pip makes three knife attacks."\n'
    )
    [pip] = a5e("character import file")["characters"]
    assert counters(a5e, "Pip") == {"slot 1": 4, "slot 3": 2, "ki": 3, "gold": 1200}
    for power in ("flurry (2 attacks with knife; spends ki)", "ward (", "multiattack (3"):
        assert power in str(pip["changes"])
    assert all(said in str(pip["not_carried_over"]) for said in ("luck", "hex"))
    assert a5e("character import file")["id"] is None


def feat(name, text, kind="feat", **system):
    return item(name, kind, description={"value": f"<p>{text}</p>"}, **system)


def breath(dc, damage):
    return (
        f"Each creature in the cone makes a {dc} saving throw, taking {damage} damage "
        "on a failed save, or half as much damage on a successful one."
    )


PRINTED = breath("<b>DC 13 Dexterity</b>", "7 (2d6) fire")
OLD = {
    "save": {"ability": "dex", "scaling": "con"}, "damage": {"parts": [["2d6", "fire"]]},
    "recharge": {"value": 5},
}  # fmt: skip
ACTIVITY = {
    "type": "save", "save": {"ability": ["dex"], "dc": {"calculation": "con", "formula": "99"}},
    "damage": {"onSave": "half", "parts": [{"number": 2, "denomination": 6, "types": ["fire"]}]},
}  # fmt: skip
NEW = {
    "activities": {"a": ACTIVITY},
    "uses": {"max": "1", "recovery": [{"period": "recharge", "formula": "5"}]},
}
PROMPT = {"type": "savingThrow", "ability": "dex", "saveDC": {"type": "custom", "bonus": "13"}}
A5E = {
    "actions": {"a": {"prompts": {"p": PROMPT}}},
    "uses": {"per": "recharge", "recharge": {"threshold": 5}},
}


@pytest.mark.parametrize(
    "held",
    [
        feat("Breath", PRINTED, **OLD),
        feat("Breath", breath("Dexterity", "the"), **OLD),
        feat("Breath", breath("[[/save]]", "[[/damage average]]"), **NEW),
        feat("Breath", "", **NEW),
        item("Breath", "feature", description=PRINTED, **A5E),
    ],
)
def test_a_breath_is_the_same_in_each_of_foundrys_shapes(held):
    sheet = actor(held)
    assert lines(sheet, "counters") == ["breath=1 per short-rest"]
    assert lines(sheet, "powers") == ["breath=dex save 13 for half; 2d6 fire damage; spends breath"]
    assert "recharge on 5-6" in str(sheet.left_out)


@pytest.mark.parametrize("text", [PRINTED.replace("13", "14"), PRINTED.replace("2d6", "3d6"), ""])
def test_a_save_whose_words_and_numbers_do_not_settle_it_is_named(text):
    sheet = actor(feat("Breath", text, **OLD))
    assert not lines(sheet, "powers") and "what it does" in str(sheet.left_out)


def test_the_words_outweigh_foundrys_default_of_half_damage():
    text = "Those within 5 feet must make a [[/save]] saving throw or take [[/damage]] damage."
    assert "for none" in lines(actor(feat("Gust", text, **NEW)), "powers")[0]


def test_a_foundry_monster_is_legendary():
    bite = item("Bite", "weapon", actionType="mwak", properties=["mgc"]) | {"_id": "b1"}
    cost = {"activation": {"type": "legendary", "cost": 2}}
    sheet = actor(
        bite,
        feat("Multiattack", "The [[lookup @name]]{monster} makes two [[/item .b1]] attacks."),
        feat("Snap", "It makes a bite attack.", "weapon", **cost),
        feat("Legendary Resistance", ""),
        resources={"legact": {"value": 0, "max": 3}, "legres": {"max": 2}, "lair": {"value": True}},
    )
    assert lines(sheet, "attacks") == ["bite +1 magical"]
    assert lines(sheet, "counters") == [
        "legendary actions=3 per turn", "legendary resistance=2 per long-rest",
    ]  # fmt: skip
    assert lines(sheet, "powers") == [
        "multiattack=2 attacks with bite",
        "snap=1 attacks with bite; spends legendary actions 2",
        "legendary resistance=succeed; spends legendary resistance",
    ]
    assert "Snap" not in str(sheet.left_out)


@pytest.mark.parametrize(
    ("classes", "slots"),
    [
        ({"full": 5}, [4, 3, 2]),
        ({"full": 20}, [4, 3, 3, 3, 3, 2, 2, 1, 1]),
        ({"half": 1}, []),
        ({"half": 5}, [4, 2]),
        ({"half": 5, "third": 4}, [4, 2]),
        ({"artificer": 1}, [2]),
    ],
)
def test_slots_follow_from_classes(classes, slots):
    held = (
        item(kind, "class", levels=levels, spellcasting={"progression": kind})
        for kind, levels in classes.items()
    )
    expected = [f"slot {n}={most} per long-rest" for n, most in enumerate(slots, 1)]
    assert lines(actor(*held), "counters") == expected


def test_pact_slots_stay_apart_from_others_of_their_level():
    warlock = item("Warlock", "class", levels=3, spellcasting={"progression": "pact"})
    assert lines(actor(warlock), "counters") == ["slot 2=2 per short-rest"]
    assert lines(actor(warlock, spells={"spell2": {"override": 1}}), "counters") == [
        "slot 2=1 per long-rest", "pact slot 2=2 per short-rest",
    ]  # fmt: skip


def test_a_characters_uses_are_worked_out_or_named():
    scale = {"scale": {"1": {"value": 2}, "3": {"value": 3}, "12": {"value": 5}}}
    table = [{"title": "Rages", "configuration": scale}]
    sheet = actor(
        item("Barbarian", "class", levels=5, advancement=table),
        feat("Rage", "", uses={"max": "@scale.barbarian.rages", "per": "lr"}),
        feat("Dash", "", uses={"max": "max(1, @abilities.dex.mod)", "per": "sr"}),
        feat("Odd", "", uses={"max": "@what", "per": "sr"}),
        item("Wand", "equipment", uses={"max": 7, "per": "dawn", "recovery": "1d6"}),
        resources={"primary": {"label": "Ki", "max": 2, "sr": True}},
        spellResources={"slots": {"1": {"current": 0, "max": 2}}},
    )
    assert lines(sheet, "counters") == [
        "slot 1=2 per long-rest", "ki=2 per short-rest", "rage=3 per long-rest",
        "dash=4 per short-rest",
    ]  # fmt: skip
    assert all(f"the uses of {name}" in str(sheet.left_out) for name in ("Odd", "Wand"))


@pytest.mark.parametrize(("properties", "bonus"), [([], "+4"), (["finesse"], "+7")])
def test_an_a5e_attack_with_no_ability_of_its_own_takes_the_usual(properties, bonus):
    rolls = {"a": {"type": "attack", "attackType": "meleeWeaponAttack", "ability": "default"}}
    knife = item("Knife", "object", weaponProperties=properties, actions={"x": {"rolls": rolls}})
    assert lines(actor(knife), "attacks") == [f"knife {bonus}"]


def names(done):
    return [(sheet["name"], sheet["status"]) for sheet in done["characters"]]


def test_one_monster_is_taken_from_a_bestiary(a5e):
    write(BESTIARY)
    done = a5e("character import file --only ghoul")
    assert (names(done), done["skipped"]) == ([("Marsh Ghoul", "added")], 0)
    assert "Did you mean Rat" in a5e.refuses("character import file --only ratt")
    assert "Imp or Imp Lord" in a5e.refuses("character import file --only im")
    assert "YAML" in a5e.refuses("character import file --only imp")


def test_a_band_is_brought_up_to_its_number_and_no_further(a5e):
    write(BESTIARY)
    assert names(a5e("character import file --only rat --count 2 --dry-run"))[1][0] == "Rat 2"
    a5e("character import file --only rat --count 2")
    assert a5e("character import file --only rat --count 2")["id"] is None
    assert a5e("character import file --only rat")["id"] is None
    assert names(a5e("character import file --only rat --count 3")) == [
        ("Rat 1", "unchanged"), ("Rat 2", "unchanged"), ("Rat 3", "added"),
    ]  # fmt: skip
    a5e("character set Rat --hp 2")
    assert a5e("character show 'Rat 3'")["max_hp"] == 2
    assert "Rat" not in a5e.text("character list --view player")


def test_a_band_is_of_one_npc(a5e):
    write(BESTIARY)
    assert "--only" in a5e.refuses("character import file --count 2")
    assert "--count" in a5e.refuses("character import file --only rat --count 0")
    a5e("character import file --only rat")
    assert "already" in a5e.refuses("character import file --only rat --count 2")
    write(json.dumps({"name": "Pip", "system": {"abilities": {"str": {"value": 9}}}}))
    assert "Pip is not one" in a5e.refuses("character import file --count 2")
    write(WYRM)
    assert len(a5e.campaign.import_characters("file", count=2).characters) == 2
