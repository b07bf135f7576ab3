"""Corrections of any entry at all. No model can follow those, but the audit and `undo` must."""

from tests.fights.effects_cast import POWERS, REACTIONS
from tests.fights.effects_model import SHEETS


def standing(table):
    """What `undo` must put back."""
    campaign = table.campaign
    sheets = {
        who.name: (
            who.hp, who.max_hp, who.ac, who.health, {*who.conditions}, who.counters,
            sorted(effect.label for effect in who.effects),
        )
        for who in campaign.characters()
    }  # fmt: skip
    debts = sorted((debt.kind, debt.character, debt.dc or 0) for debt in campaign.owed())
    fight = campaign.fight()
    return sheets | {"owed": debts, "fight": (fight.round, fight.current, fight.order)}


def anything(rng, last, reveals):
    n = rng.randint(max(2, last - rng.choice([10, 40, 400])), last)
    who, other = (repr(name) for name in rng.sample(list(SHEETS), 2))
    how = rng.choice(["", "", "", "--secret", "--next", "--call", "--insist"])
    thing, power = rng.choice(["gold", "ki", "slots"]), rng.choice(list(POWERS))
    elsewhere = rng.choice([
        f"gain {who} {thing} 2", f"spend {who} {thing} --secret", f"give {who} {other} {thing}",
        f"character set {who} --counter 'ki={rng.randint(1, 4)} per turn'",
        f"character set {who} --power 'stout=+4 on max hp; always'",
        f"character set {who} --power 'stout=advantage on attacks; always' --secret",
        f"character set {who} --remove {rng.choice([power, 'ki', 'stout'])}",
        f"circumstance end {n}", f"circumstance end {power}", f"condition end {who} all",
        f"condition add {who} {rng.choice(['paralyzed', 'prone'])} --concentration {other}",
        f"circumstance add omen --for {who} --effect 'resist all; +d4 on saves' --once",
        f"rest {rng.choice(['short', 'long'])} {who}", f"health {who} {rng.choice([0, 5, 'dead'])}",
        f"turn move {who} --after {other}", "turn end", "initiative --again",
        "initiative party Ogre Imp Rat --together", f"initiative {who} --join",
        f"turn {rng.choice(['hide', 'unhide'])} {who}", f"death-save {who}",
        "settings critical-damage=dice", "session end", "session start",
    ])  # fmt: skip
    return rng.choice([
        *[elsewhere] * 6,
        *[f"void {n} -w so"] * 4, f"void {n} -w so --whole-command", "undo",
        f"reveal {n}" if reveals else "undo",
        f"overrule {n} {rng.choice([3, 'miss', 'hit'])} -w so",
        f"amend {n} {rng.choice(['--reroll', '--mod +6', '--mod -6', '--adv', '--dc 3'])}",
        *[f"use {who} {rng.choice(list(REACTIONS))} --roll {rng.choice([n, 'last'])}"] * 2,
        f"use {who} {rng.choice(list(REACTIONS))} --roll last --for {other}",
        *[f"use {who} {rng.choice(list(POWERS))} --for {other} {how}"] * 2,
        f"attack {who} {other} --with sneak {how}", f"attack Rat {other} {how}",
        f"concentrate {who}", "damage", "turn next", "answer last --word sevenherons",
    ])  # fmt: skip


def meddle(table, rng, lines, steps, reveals):
    for _ in range(steps):
        lines.append(line := anything(rng, table.campaign.updates().upto, reveals))
        undoable = not line.startswith(("undo", "reveal", "answer")) and rng.random() < 0.4
        before = undoable and standing(table)
        status, _ = table.run(f"--view {rng.choice(['gm', 'gm', 'player'])} {line}")
        assert status in (0, 1), table.said
        if undoable and not status:
            lines.append("undo")
            table.text("undo")
            after = standing(table)
            for key in before | after:
                assert after.get(key) == before.get(key), (key, before.get(key), after.get(key))
