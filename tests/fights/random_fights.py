"""Seeded fights with secrets, amendments, overrulings, voids of voids and reveals.

`python -m tests.fights.random_fights 500` plays so many with fresh seeds, as many with effects
and powers, and as many campaigns.
"""

import json
import random
import re
import sys
import tempfile
from contextlib import chdir
from copy import deepcopy
from pathlib import Path

from tests import random_play
from tests.fights import model, proof, random_effects
from tests.fights.model import PARTY, Attack, Change, Damage, Deed, Overruling, Save
from tests.table import Table

CAST = """
init Random --rules a5e
character add Ann --ac 12 --hp 20 --attack 'torch +3 d10 fire'
character add Bo --ac 14 --hp 26 --resist fire --attack 'brand +3 d10 cold + d10 fire'
character add Ogre --npc --open --ac 11 --hp 60 --immune cold --attack 'club +3 d10 cold'
character add Imp --npc --ac 13 --hp 853 --vulnerable fire --attack 'bite +3 d10 fire'
character add Shade --npc --ac 13 --hp 877
"""
WEAPONS = {"Ann": ["fire"], "Bo": ["cold", "fire"], "Ogre": ["cold"], "Imp": ["fire"]}
# What the rules may say to a correction picked at random. The model then stays as it was.
FAIR = re.compile(
    "has its damage at|no longer a hit|is already voided|has been overruled|amends nothing"
    "|was voided by|nothing to reveal|is as secret as|changes nothing|only follows from"
    "|not an attack that counts|has changed since|no line on|No fight|Nobody is left"
    "|copy of the order"
)


class Fight:
    def __init__(self, table, seed):
        self.table, self.rng, self.lines = table, random.Random(seed), []
        table.play(CAST)
        self.deeds, self.secrets, self.sheets = [], [5, 6], []
        self.unmodelled, self.undoable = set(), None

    def one(self, *choices):
        return self.rng.choice(choices)

    def maybe(self, text, chance=0.2):
        return text if self.rng.random() < chance else ""

    def some(self, *kinds):
        found = [deed for deed in self.deeds if isinstance(deed, kinds)][-6:]
        return self.rng.choice(found) if found else None

    def give(self, line):
        """The result, or None if it was fairly refused."""
        self.lines.append(line)
        before = deepcopy((self.deeds, self.sheets))
        status, output = self.table.run(f"--json {line}")
        if status:
            assert status == 1 and FAIR.search(self.table.said), self.table.said
            return None
        item = json.loads(output)
        self.undoable = before
        self.secrets += [each["id"] for each in (item, *item["others"]) if each["secret"]]
        return item

    def play(self, steps):
        moves = [self.attack] * 4 + [self.blast, self.pay, self.other, self.void, self.overrule] * 3
        moves += [self.amend, self.undo] * 2 + [self.save, self.sheet, self.reveal, self.spare]
        for _ in range(steps):
            self.one(*moves, self.turns, self.void_a_consequence)()
            for attack in (deed for deed in self.deeds if isinstance(deed, Attack)):
                for roll in attack.damage if not attack.hits else ():
                    roll.lapsed |= roll.counts
            self.compare()

    def compare(self):
        bodies = model.bodies(self.deeds)
        for sheet in self.table.campaign.characters():
            if sheet.name not in self.unmodelled:
                body = bodies[sheet.name]
                found = sheet.hp, sheet.temporary_hp, sheet.health == "dead"
                assert found == (body.hp, body.temporary, body.dead), sheet.name
                assert ("unconscious" in sheet.conditions) == (sheet.health in ("dying", "stable"))
        owed = [debt.entry for debt in self.table.campaign.owed() if debt.kind == "damage"]
        assert owed == [attack.id for attack in self.unpaid()]

    def compare_looks(self):
        """Nobody is said to have fallen whose hit points never ran out."""
        looks = (item for item in self.table("log") if item["kind"] == "look")
        falls = (look for look in looks if re.search("is (down|dying|dead)", look["text"]))
        fallen = {fall["characters"][0] for fall in falls if not fall["voided"]}
        for who in fallen & {sheet.name for sheet in self.table.campaign.characters()}:
            views = self.table.campaign, self.table.campaign.seen("player")
            assert any(step.hp == 0 for view in views for step in view.health(who)), who

    def unpaid(self):
        hits = (deed for deed in self.deeds if isinstance(deed, Attack) and deed.counts)
        return [hit for hit in hits if hit.hits and not any(roll.counts for roll in hit.damage)]

    def factors(self, who):
        held = {("Bo", "resist", "fire"): 1, ("Ogre", "immune", "cold"): 1}
        held |= {("Imp", "vulnerable", "fire"): 1} | dict(self.sheets)
        return {
            kind: (
                0
                if held.get((who, "immune", kind))
                else 0.5
                if held.get((who, "resist", kind))
                else 1,
                2 if held.get((who, "vulnerable", kind)) else 1,
            )
            for kind in ("fire", "cold")
        }

    def faces(self, kinds):
        parts = {kind: self.rng.randint(1, 10) for kind in kinds}
        return parts, ",".join(map(str, parts.values()))

    # Deeds

    def attack(self):
        by, victim = self.rng.sample(list(WEAPONS), 2)
        natural, helpless = self.one(2, 19, 19, 20), victim in PARTY
        helpless &= "unconscious" in self.table.campaign.character(victim).conditions
        # The model leaves out what falls with a fall. The audit still judges those.
        ranged = self.maybe("--ranged", 0.85) if helpless else ""
        self.unmodelled |= {victim} if helpless and not ranged else set()
        line = f"attack {by} {victim} --total {natural + 3} --natural {natural} --insist {ranged}"
        made = self.give(f"{line} {self.maybe(self.one('--secret', '--hide-ruling'))}")
        self.secrets.append(made["id"])
        self.deeds.append(Attack(made["id"], victim=victim, natural=natural))
        self.deeds[-1].kinds = WEAPONS[by]
        if self.rng.random() < 0.7:
            self.pay()

    def pay(self):
        for attack in self.unpaid()[-2:][:1] if self.maybe("older") else self.unpaid()[-1:]:
            parts, faces = self.faces(attack.kinds)
            made = self.give(f"damage --from {attack.id} --dice {faces}")
            factors = {attack.victim: self.factors(attack.victim)}
            attack.damage.append(Damage(made["id"], parts=parts, factors=factors, attack=attack))
            self.deeds.append(attack.damage[-1])

    def blast(self):
        victims = self.rng.sample(list(model.MAXIMUM), self.rng.randint(1, 3))
        parts, faces = self.faces(self.one(["fire"], ["cold"], ["cold", "fire"]))
        amount, save = " + ".join(f"d10 {kind}" for kind in parts), self.some(Save)
        save = save if save and save.counts and self.maybe("halved", 0.6) else None
        flags = self.maybe("--secret") + (f" --half-for {save.id}" if save else "")
        made = self.give(f"damage {','.join(victims)} '{amount}' --dice {faces} {flags}")
        factors = {who: self.factors(who) for who in victims}
        self.deeds.append(Damage(made["id"], parts=parts, factors=factors, save=save))

    def save(self):
        made = {who: self.one(True, False) for who in self.rng.sample([*PARTY, "Ogre", "Imp"], 2)}
        standing = model.bodies(self.deeds)
        if any(who in PARTY and (who in self.unmodelled or not standing[who].hp) for who in made):
            return
        totals = {who: 15 if passed else 5 for who, passed in made.items()}
        blind = self.maybe("blind", 0.4) and next((who for who in made if who in PARTY), None)
        flags = " ".join(f"--total {who}={n}" for who, n in totals.items() if who != blind)
        flags += " --call --blind" if blind else self.maybe(" --secret")
        n = self.give(f"save {','.join(made)} wis --dc 10 {flags}")["id"]
        if blind:
            self.give(f"answer {n} --total {totals[blind]}")
            self.secrets.append(n)
            self.undoable = None
        self.deeds.append(Save(n, made=made))

    def other(self):
        who, amount = self.one(*PARTY, *model.MAXIMUM), self.rng.randint(1, 10)
        body, sheet = model.bodies(self.deeds)[who], self.table.campaign.character(who)
        if sheet.health == "dying":
            face = self.one(1, 5, 12, 12, 20)
            what, line, amount = "death_save", f"death-save {who} --dice {face}", face
        elif sheet.health == "dead":
            what, line = "set", f"health {who} {min(amount, body.most, sheet.max_hp)}"
        else:
            most = self.rng.randint(10, 30) + (700 if body.most > 100 else 0)
            what, line, amount = self.one(
                *[("heal", f"heal {who} d10 --dice {amount} {self.maybe('--secret')}", amount)] * 3,
                ("shield", f"heal {who} d10 --dice {amount} --temporary", amount),
                ("resize", f"character set {who} --hp {most} {self.maybe('--secret')}", most),
                ("rest", f"rest long {who}", 0),
            )
        if made := self.give(line):
            self.deeds.append(Change(made["id"], who=who, what=what, amount=amount))

    def sheet(self):
        who, kind = self.one(*model.MAXIMUM), self.one("fire", "cold")
        defence, held = self.one("resist", "resist", "immune", "vulnerable"), self.one(0, 1)
        change = f"--{defence} {kind}" if held else f"--remove '{defence} {kind}'"
        has = f"{defence.replace('resist', 'resistant')} to {kind}"
        if not held and has not in self.table.campaign.character(who).defences:
            return
        if self.give(f"character set {who} {change} {self.maybe('--secret', 0.6)}"):
            self.sheets.append(((who, defence, kind), held))

    def turns(self):
        fighting = self.table.campaign.fight().round
        if made := self.give("turn next" if fighting else "initiative Ann Bo Ogre Imp"):
            self.deeds += [] if fighting else [Deed(made["id"])]

    # Corrections

    def amend(self):
        deed = self.some(Attack, Damage)
        if isinstance(deed, Attack):
            natural = self.one(2, 19, 20)
            if self.give(f"amend {deed.id} --total {natural + 3} --natural {natural}"):
                deed.natural = natural
        elif deed and self.maybe("parried", 0.5):
            deed.penalty += 4 * bool(self.give(f"amend {deed.id} --mod '-4 parry'"))
        elif deed:
            parts, faces = self.faces(deed.parts)
            deed.parts = parts if self.give(f"amend {deed.id} --dice {faces}") else deed.parts

    def overrule(self):
        deed, who, yes = self.some(Attack, Damage, Save), None, self.one(True, False)
        if isinstance(deed, Save):
            who = self.one(*deed.made)
        value = self.rng.randint(0, 15) if isinstance(deed, Damage) else yes
        said = value if isinstance(deed, Damage) else "success" if yes else "failure"
        if deed and (
            made := self.give(f"overrule {deed.id} {said} -w so {f'--as {who}' * bool(who)}")
        ):
            deed.overrulings.append(Overruling(made["id"], value=value, who=who))
            self.deeds.append(deed.overrulings[-1])
            self.deeds[-1].of = deed

    def void(self):
        """Strike a deed out, or void the void that last did so or that last brought it back."""
        if not (deed := self.some(Deed)):
            return
        again = deed.last_void and (deed.voided or self.maybe("again", 0.5))
        target = deed.last_void if again else deed.id
        of_damage = isinstance(deed, Overruling) and not isinstance(deed.of, Attack)
        whole = self.maybe("--whole-command", 0.5) if of_damage and not again else ""
        self.toggle(deed, f"void {target} -w slip {whole}")

    def toggle(self, deed, line):
        if made := self.give(line):
            deed.voided, deed.last_void = not deed.voided, made["id"]

    def spare(self):
        deed = self.some(Damage)
        if not deed or not deed.counts:
            return
        who = self.one(*deed.factors)
        if (share := deed.shares.get(who)) and share.voided:
            self.toggle(share, f"void {share.last_void} -w back")
            return
        source = f"by #{deed.attack.id if deed.attack else deed.id}"
        steps = self.table.campaign.health(who)
        (wound,) = (step.id for step in steps if re.search(rf"{source}\b", step.text))
        self.toggle(deed.shares.setdefault(who, Deed(wound)), f"void {wound} -w outside")

    def void_a_consequence(self):
        for item in self.table(f"log --last 8 --search '{self.one('worked out', 'after all')}'"):
            if item["kind"] == "void":
                assert not self.give(f"void {item['id']} -w meddling")

    def undo(self):
        if before := self.undoable:
            made, after = self.give("undo"), self.everything()
            self.deeds, self.sheets = before
            for deed, was in zip(self.everything(), after, strict=False):
                if deed.id == was.id and deed.voided != was.voided:
                    deed.last_void = made["id"]
        self.undoable = None

    def everything(self):
        shares = (deed.shares for deed in self.deeds if isinstance(deed, Damage))
        found = [*self.deeds, *(share for each in shares for share in each.values())]
        return sorted(found, key=lambda deed: deed.id)

    def reveal(self):
        if self.give(f"reveal {self.one(*self.secrets[:2], *self.secrets[-6:])}"):
            self.undoable = None

    def meddle(self, steps):
        """Corrections of any entry at all. The model cannot follow those, but the audit must."""
        for _ in range(steps):
            last = self.table.campaign.updates().upto
            n = self.rng.randint(max(2, last - self.one(10, 40, 400)), last)
            self.lines.append(self.one(
                f"void {n} -w so", f"void {n} -w so", f"void {n} -w so --whole-command", "undo",
                f"reveal {n}", f"overrule {n} {self.one(3, 'miss', 'hit')} -w so", "damage",
            ))  # fmt: skip
            before, (status, _) = self.standing(), self.table.run(self.lines[-1])
            assert status in (0, 1), self.table.said
            if not status and self.lines[-1][:4] in ("void", "over") and self.maybe("undone", 0.4):
                self.lines.append("undo")
                self.table.text("undo")
                assert self.standing() == before

    def standing(self):
        """What `undo` must put back."""
        campaign = self.table.campaign
        sheets = {
            who.name: (who.hp, who.health, {*who.conditions}) for who in campaign.characters()
        }
        return sheets, [debt.entry for debt in campaign.owed() if debt.kind == "damage"]


def fight(table, seed, steps=60):
    played = Fight(table, seed)
    try:
        played.play(steps)
        played.meddle(steps // 2)
        played.compare_looks()
        proof.check_both_views_verify(table)
    except BaseException as fault:
        fault.add_note(f"Seed {seed}, after:{CAST}" + "\n".join(played.lines))
        raise


def with_effects(table, seed):
    table.play(random_effects.CAST)
    random_effects.fight(table, seed)


def campaign(table, seed):
    random_play.play(table, seed, steps=120)
    proof.check_both_views_verify(table)


if __name__ == "__main__":
    for count in range(1, int(sys.argv[1]) + 1):
        for play in (fight, with_effects, campaign):
            seed = random.SystemRandom().randrange(10**9)
            print(f"\r{count}: {play.__name__} {seed}".ljust(40), end="", flush=True)
            # A whole campaign saves its rulebook where it is played.
            with tempfile.TemporaryDirectory() as folder, chdir(folder):
                table = Table(Path(folder, "random.db"))
                play(table, seed)
                table.desk.close()
    print("\nNo fault.")
