"""Seeded fights with effects, counters and powers, compared with `effects_model` at each step."""

import json
import random
import re
import secrets
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import replace
from unittest import mock

from tests.fights import effects_model as model, meddling, proof
from tests.fights.effects_cast import BANDS, CAST, POWERS, REACTIONS, WEAPONS, WITH_AN_ATTACK
from tests.fights.effects_model import (
    SHEETS,
    Amendment,
    Attack,
    ConcentrationSave,
    Count,
    Damage,
    Deed,
    Effect,
    Ending,
    Guard,
    Healing,
    Overruling,
    Pause,
    Refill,
    Test,
    Turn,
    Use,
)
from tests.fights.model import PARTY
from tests.random_play import SECRET

# What the rules may say to a step that is picked at random. The model then stays as it was.
FAIR = re.compile(
    "has its damage at|no longer a hit|has been overruled|amends nothing|has changed since"
    "|nothing to reveal|is as secret as|has already used|one total will not do|still waiting"
    "|the players would not see where|already\\.$|leave nobody in|go right after them"
    "|not an attack that counts|the power that it is part of"
    "|copy of the order|had (shield|absorb) against",
    re.M,
)
CIRCUMSTANCES = {
    "ward": [("ac", 1), ("ac", 3), ("ac", -2)],
    "fury": [("damage", 2, ""), ("damage", 3, ""), ("damage", 4, "cold")],
    "keen": [("threat", 18)],
    "aid": [("max hp", 3), ("max hp", 8)],
    "drain": [("max hp", -4), ("max hp", -9)],
    "daze": [("unable",)],
    "hide": [
        ("defence", name)
        for name in ("resist all", "immune cold", "vulnerable cold", "resist nonmagical fire")
    ],
}


def phrase(does):
    match does:
        case ("damage", amount, kind):
            return f"{amount:+} {kind} on damage"
        case ("threat", face):
            return f"critical on {face}"
        case ("defence", name):
            return name
        case (on, amount):
            return f"{amount:+} on {on}"
    return "cannot act"


def quoted(cast):
    return f"'{','.join(cast)}'"


class Fight:
    def __init__(self, table, seed, reveals):
        self.table, self.rng, self.lines, self.reveals = table, random.Random(seed), [], reveals
        self.world, self.undoable = model.World([Deed()]), None
        self.secrets = [sheet.id for sheet in table.campaign.characters() if sheet.secret][:1]

    def one(self, *choices):
        return self.rng.choice(choices)

    def maybe(self, text, chance=0.2):
        return text if self.rng.random() < chance else ""

    def face(self):
        return self.one(1, 3, 7, 9, 11, 12, 15, 17, 18, 20)

    def some(self, found, last=6):
        return self.rng.choice(found[-last:]) if found else None

    def able(self, cast=SHEETS):
        return [who for who in cast if self.world.can_act(who)]

    def standing(self, but=None):
        """The fallen are left to `random_fights`, since they change how many dice there are."""
        return [who for who in SHEETS if who != but and self.world.body(who).hp]

    def several(self, cast):
        return tuple(self.rng.sample(cast, min(len(cast), self.rng.randint(1, 3))))

    def give(self, line, refused=False):
        """The result, or None if it was fairly refused. With `refused`, it has to be."""
        self.lines.append(line)
        status, output = self.table.run(f"--json {line}")
        if status or refused:
            assert status == 1 and (refused or FAIR.search(self.table.said)), self.table.said
            return None
        item = json.loads(output)
        self.undoable = deepcopy(self.world), line
        self.secrets += [each["id"] for each in (item, *item["others"]) if each["secret"]]
        return item

    def play(self, steps):
        moves = [self.use, self.react, self.turn, self.void] * 5
        moves += [self.attack, self.circumstance, self.pay, self.amend] * 3
        moves += [self.bring_back, self.undo, self.overrule, self.count, self.series] * 2
        moves += [self.hurt, self.heal, self.pause, self.end, self.reveal, self.hide]
        for _ in range(steps):
            given = len(self.lines)
            self.one(*moves, *[self.pay] * 4 * len(self.world.owed()))()
            if len(self.lines) > given:
                self.world.settle()
                self.compare()

    def compare(self):
        world, counters = self.world, self.world.counters()
        for sheet in (each for each in self.table.campaign.characters() if each.name in SHEETS):
            who, body = sheet.name, world.body(sheet.name)
            borne = [each.label for each in sheet.effects if each.label not in model.ALWAYS]
            found = sheet.hp, sheet.max_hp, sheet.temporary_hp, sheet.health == "dead"
            in_force = world.in_force(who)
            # A condition that two spells give is listed once.
            twice = [each for each in in_force if each.label == "incapacitated"][1:]
            due = sorted(each.label for each in in_force if each not in twice)
            assert sorted(borne) == due, (who, borne, due)
            assert found == (body.hp, body.most, body.temporary, body.dead), (who, found, body)
            assert sheet.ac == world.armour_class(who), (who, sheet.ac)
            assert sheet.counters == counters[who], (who, sheet.counters, counters[who])
        owed = [
            (debt.kind, debt.character, debt.dc if debt.kind == "concentration" else None)
            for debt in self.table.campaign.owed()
            if debt.kind != "death-save"
        ]
        assert sorted(owed, key=str) == world.owed(), (owed, world.owed())

    # Effects

    def circumstance(self):
        label, cast = self.one(*CIRCUMSTANCES, "aid", "ward"), self.several(list(SHEETS))
        does, whose = self.one(*CIRCUMSTANCES[label]), self.one(*SHEETS)
        span, flag = self.one(
            ((), ""), (("rounds", 1), "--rounds 1"), (("rounds", 2), "--rounds 2"),
            (("start", whose), f"--until 'start of {whose}'"),
            (("end", whose), f"--until 'end of {whose}'"), (("short",), "--until short-rest"),
            (("long",), "--until long-rest"), (("session",), "--until session-end"),
            *[(("once",), "--once")] * 2 * (does[0] in ("ac", "damage")),
        )  # fmt: skip
        caster = self.maybe(self.some(self.able()), 0.4)
        flag += self.maybe(f" --concentration '{caster}'", bool(caster))
        if secret := self.maybe("--secret"):
            label = SECRET + label
        line = f"circumstance add {label} --for {quoted(cast)} --effect '{phrase(does)}'"
        if made := self.give(f"{line} {flag} {secret}"):
            holding = (caster and self.take_up(made, caster, label, span)) or None
            self.world.add(
                Effect(
                    id=made["id"], label=label, bearers=cast, does=does, span=span, holding=holding
                )
            )

    def take_up(self, made, who, label, span, use=None):
        (n,) = (each["id"] for each in made["others"] if each["kind"] == "concentration")
        span = () if span == ("once",) else span
        return self.world.add(
            Effect(id=n, label=label, bearers=(who,), kind="concentration", span=span, part_of=use)
        )

    def end(self):
        effect = self.some([each for each in self.world.in_force() if each.id], 20)
        if effect and (made := self.give(f"circumstance end {effect.id}")):
            self.world.add(Ending(id=made["id"], effect=effect))

    # Powers

    def can_pay(self, who, power):
        return not power.spends or self.world.counters()[who][power.spends] > 0

    def begin(self, n, who, power, **how):
        use = self.world.add(Use(id=n, **how))
        if power.spends:
            self.world.add(Count(thing=power.spends, giver=who, part_of=use))
        return use

    def use(self):
        who, name = self.some(self.able()), self.one(*POWERS)
        if not who:
            return
        power, cast = POWERS[name], self.several(self.standing())
        if power.attacks:
            self.series(who, name)
            return
        called = set(cast) & set(PARTY) if power.save and self.maybe("called", 0.4) else set()
        faces = {each: None if each in called else self.face() for each in cast}
        flags = "--call" if called else self.maybe("--secret", 0.15)
        if power.save:
            flags += "".join(f" --dice '{each}={n}'" for each, n in faces.items() if n)
        amount = self.rng.randint(4, 24)
        flags += f" --damage {amount}" * bool(power.damage or power.heals)
        line = f"use '{who}' {name} --for {quoted(cast)} {flags}"
        if made := self.give(line, refused=not self.can_pay(who, power)):
            self.carry_out(made, who, name, faces, amount)

    def carry_out(self, made, who, name, faces, amount):
        world, power, save = self.world, POWERS[name], None
        use, ids = self.begin(made["id"], who, power), rolls_in(made)
        if power.save:
            save = world.add(Test(id=ids.pop(0), faces=faces, target=12, part_of=use))
        if power.damage:
            world.add(Damage(
                id=ids[0], amount=amount, type=power.damage, magical=True, test=save, part_of=use,
                defences={each: world.defences(each) for each in faces},
                for_none=power.for_none, dodged=power.save == "dex",
            ))  # fmt: skip
        for each in faces if power.heals else ():
            world.add(Healing(who=each, what="heal", amount=amount, part_of=use))
        holding = self.holding_of(made, who, name, use)
        if power.does and save:
            world.threats += [
                power.effect(name, who, [each], use, holding=holding, test=save) for each in faces
            ]
        elif power.does:
            for cast in power.shares(who, faces, made["secret"], self.is_sealed):
                world.add(power.effect(name, who, cast, use, holding=holding))

    def is_sealed(self, who):
        return self.table.campaign.character(who).secret

    def holding_of(self, made, who, name, use):
        power = POWERS[name]
        return self.take_up(made, who, name, power.span_for(who), use) if power.held else None

    def react(self):
        rolls = [each for each in self.world.all(Test, Damage) if not is_a_consequence(each)]
        if not (roll := self.some(rolls, 3)):
            return
        test, damage = (
            (roll, self.world.damage_of(roll)) if isinstance(roll, Test) else (None, roll)
        )
        name = self.one(*(name for name, power in REACTIONS.items() if power.answers(test, damage)))
        power, face = REACTIONS[name], self.face()
        bearer = self.one(*power.answers(test, damage))
        # The model does not go back to ask who could act then.
        who = self.one(bearer, bearer, self.one(*SHEETS))
        if test and any(map(test.waits_for, test.faces)):
            return
        if power.change == "succeed" and test.as_rolled(bearer):
            return
        if any(each.counts and (each.name, each.bearer) == (name, bearer) for each in roll.answers):
            return
        line = f"use '{who}' {name} --for '{bearer}' --roll {roll.id} --insist"
        line += f" --dice {face}" * (power.change in ("face", "best"))
        if not (made := self.give(line, refused=not self.can_pay(who, power))):
            return
        use = self.begin(made["id"], who, power, part_of=roll, name=name, bearer=bearer)
        roll.answers.append(use)
        if power.change == "guard":
            self.world.add(Guard(roll=roll, who=bearer, defence=power.value, part_of=use))
        else:
            changed = damage if power.change == "extra" and damage else test
            whose = test.by if isinstance(test, Attack) else bearer
            self.revise(changed, whose, power.change, power.value or face, use=use, part_of=use)
        if power.does:
            effect = replace(power.effect(name, who, [bearer], use), since=roll)
            if not made["secret"]:
                self.defend_meanwhile(effect, power, roll, use, self.is_sealed(who))
            if not self.world.has_run_out(effect):
                self.world.add(effect)

    def defend_meanwhile(self, effect, power, answered, use, sealed):
        """Against the public rolls between the one that a reaction answers and its use."""
        world, (bearer,) = self.world, effect.bearers
        for roll in world.all(Attack if power.change == "ac" else Damage, after=answered):
            told = self.table(f"explain {roll.id}")
            if not world.lasts_until(effect, roll) or told["secret"]:
                continue
            if isinstance(roll, Damage):
                # An open power would give away a victim whom the roll does not name.
                discreet = sealed or bearer in told["victims"]
                if bearer in roll.defences and roll.test is not answered and discreet:
                    world.add(Guard(roll=roll, who=bearer, defence=power.value, part_of=use))
                continue
            had = effect.label in roll.guarded_by or roll.changes("ac")
            overruled = any(each.counts for each in roll.overrulings)
            if roll.victim == bearer and roll.hits and not (had or overruled):
                self.revise(roll, roll.by, "ac", power.value, use=use, part_of=use)

    def revise(self, roll, who, change, value, **how):
        amendment = Amendment(roll=roll, who=who, change=change, value=value, **how)
        roll.amendments.append(self.world.add(amendment))

    # Attacks

    def swing(self, n, by, victim, face, lent=(), **how):
        world = self.world
        guards, furies = world.doing(victim, "ac"), world.doing(by, "damage")
        attack = world.add(Attack(
            id=n, by=by, victim=victim, faces={by: face}, bonus=model.BONUS,
            target=world.armour_class(victim), extras=[*(each.does[1:] for each in furies), *lent],
            threat=18 if world.doing(by, "threat") else 20,
            guarded_by=tuple(each.label for each in guards), **how,
        ))  # fmt: skip
        for effect in guards + furies:
            effect.used_by.append(attack)
        return attack

    def deal(self, n, attack, amount, called_out=False):
        self.world.add(Damage(
            id=n, amount=amount, type=WEAPONS[attack.by], test=attack, part_of=attack,
            defences={attack.victim: self.world.defences(attack.victim)}, magical=attack.magical,
            extras=attack.all_extras, covers_extras=called_out,
        ))  # fmt: skip

    def get_up(self, *cast):
        """Whoever has come round is still prone, which would change how many dice there are."""
        for who in dict.fromkeys(cast):
            if who in PARTY and "prone" in self.table.campaign.character(who).conditions:
                assert self.give(f"condition end '{who}' prone")

    def attack(self):
        by = self.some(self.able())
        if not by or not (victim := self.some(self.standing(but=by))):
            return
        self.get_up(by, victim)
        face, name = self.face(), self.maybe(self.one(*WITH_AN_ATTACK), 0.4)
        power, magical = WITH_AN_ATTACK.get(name), self.maybe("--magical")
        flags = f"{f'--with {name}' * bool(name)} {magical} {self.maybe('--secret', 0.15)}"
        refused = bool(power) and not self.can_pay(by, power)
        if made := self.give(f"attack '{by}' '{victim}' --dice {face} {flags}", refused):
            lent = [power.value] if power else []
            attack = self.swing(made["id"], by, victim, face, lent, magical=bool(magical))
            if power:
                self.begin(0, by, power, part_of=attack)

    def series(self, who=None, name=None):
        """A power's attacks, or those of a band."""
        cast = [who] * 2 if who else self.able(BANDS["Rat"])
        targets = [each for each in self.several(self.standing()) if each not in cast][: len(cast)]
        if len(cast) < 2 or not targets:
            return
        self.get_up(*cast, *targets)
        power, faces, amount = POWERS.get(name), [self.face(), self.face()], self.rng.randint(2, 20)
        line = f"use '{who}' {name} --for" if who else "attack Rat"
        line += f" {quoted(targets)} --dice {faces[0]},{faces[1]} --damage {amount}"
        refused = bool(power) and not self.can_pay(who, power)
        if not (made := self.give(f"{line} {self.maybe('--secret', 0.15)}", refused)):
            return
        use, ids = power and self.begin(made["id"], who, power), rolls_in(made)
        holding = power and self.holding_of(made, who, name, use)
        if holding:  # What they held before is over by the first attack.
            self.world.settle(unfinished=holding)
        for by, victim, face in zip(cast, targets * 2, faces, strict=False):
            if not self.world.body(victim).hp:
                continue
            attack = self.swing(ids.pop(0), by, victim, face, part_of=use)
            if power and power.does:
                effect = power.effect(name, who, [victim], use, holding=holding, test=attack)
                self.world.threats.append(effect)
            if attack.hits:
                self.deal(ids.pop(0), attack, amount, called_out=True)
            self.world.settle(unfinished=holding)
        assert not ids

    # Debts

    def pay(self):
        world, face = self.world, self.face()
        awaited = [(test, who) for test in world.all(Test) for who in test.faces]
        debts = [(self.answer, *each) for each in awaited if each[0].waits_for(each[1])]
        debts += [(self.pay_damage, hit) for hit in world.unpaid()]
        oldest = dict(reversed(world.owed_saves()))
        debts += [(self.concentrate, *each) for each in oldest.items()]
        if debts:
            way, *debt = self.one(*debts)
            way(*debt, face)

    def answer(self, test, who, face):
        if self.give(f"answer {test.id} --as '{who}' --dice {face}"):
            test.faces[who], self.undoable = face, None

    def pay_damage(self, hit, face):
        if made := self.give(f"damage --from {hit.id} --dice {face}"):
            self.deal(made["id"], hit, face)

    def concentrate(self, holding, wound, face):
        (who,) = holding.bearers
        called = who in PARTY and self.maybe("--call")
        if made := self.give(f"concentrate '{who}' {called or f'--dice {face}'}"):
            self.world.add(ConcentrationSave(
                id=made["id"], faces={who: None if called else face}, holding=holding, wound=wound,
                target=self.world.dc_of(wound),
            ))  # fmt: skip

    # Hit points, counters and time

    def hurt(self):
        cast, kind, face = self.several(list(SHEETS)), self.one("fire", "cold"), self.face()
        line = f"damage {quoted(cast)} 'd20 {kind}' --dice {face} {self.maybe('--secret')}"
        if made := self.give(line):
            defences = {who: self.world.defences(who) for who in cast}
            self.world.add(Damage(id=made["id"], amount=face, type=kind, defences=defences))

    def heal(self):
        who = min(SHEETS, key=lambda who: self.world.body(who).hp + self.rng.randint(0, 15))
        body, amount = self.world.body(who), self.face()
        what, line = self.one(
            ("heal", f"heal '{who}' d20 --dice {amount}"),
            ("shield", f"heal '{who}' d20 --dice {amount} --temporary"),
        )
        if body.dead:
            what, line = "set", f"health '{who}' {(amount := min(amount, body.most))}"
        if made := self.give(line):
            self.world.add(Healing(id=made["id"], who=who, what=what, amount=amount))

    def count(self):
        (giver, taker), held = self.rng.sample(list(SHEETS), 2), self.world.counters()
        thing, count = self.one("gold", "gold", *model.COUNTERS), self.rng.randint(1, 3)
        room = model.COUNTERS[thing][0] - held[taker][thing] if thing != "gold" else count
        short = held[giver].get(thing, 0) < count
        line, deed, refused = self.one(
            (f"spend '{giver}'", Count(thing=thing, count=count, giver=giver), short),
            (f"gain '{taker}'", Count(thing=thing, count=min(count, room), taker=taker), not room),
            (
                f"give '{giver}' '{taker}'",
                Count(thing=thing, count=count, giver=giver, taker=taker),
                short or room < count,
            ),
        )
        if made := self.give(f"{line} {thing} {count} {self.maybe('--secret')}", refused):
            self.world.add(deed).id = made["id"]

    def pause(self):
        world, length = self.world, self.one("short", "long", "session")
        cast = self.one(tuple(self.standing()), self.several(self.standing() or list(SHEETS)))
        length = length if self.standing() else "session"
        if length != "session":
            made = self.give(f"rest {length} {' '.join(map(repr, cast))}")
        elif self.table.campaign.sessions()[-1].ended:
            self.give("session start")
            world.add(Refill(cast=tuple(SHEETS), per=length))
            return
        else:
            made = self.give("session end")
        living = tuple(who for who in cast if not world.body(who).dead)
        pause = world.add(Pause(id=made["id"] * (length != "session"), length=length, cast=cast))
        world.end_what_has_run_out(pause)
        if length != "session":
            world.add(Refill(cast=living, per=length, part_of=pause))
        for who in living if length == "long" else ():
            world.add(Healing(who=who, what="rest", amount=0, part_of=pause))

    def turn(self):
        now = self.world.turn()
        ways = [*[self.next_turn] * 9, self.move, self.end_fight] if now.order else []
        self.one(self.initiative, *ways)(now)

    def takes_turns(self, band):
        bodies = map(self.world.body, band)
        return any(not body.dead and (body.hp or body.player) for body in bodies)

    def begin_turn(self, turn, cast):
        if turn.order and self.world.began_this_round(turn):
            cast = ()
        self.world.add(turn)
        # Nothing is written down for one who has spent nothing.
        held = self.world.counters()
        spent = tuple(who for who in cast if held[who]["wits"] < model.COUNTERS["wits"][0])
        self.world.add(Refill(cast=spent, per="turn"))

    def initiative(self, now):
        bands = self.rng.sample(list(BANDS), len(BANDS))
        order = tuple(BANDS[name] for name in bands)
        if not (current := next(filter(self.takes_turns, order), None)):
            return
        totals = " ".join(f"--total {name}={20 - place}" for place, name in enumerate(bands))
        flags = "--again" if now.order else self.maybe("--hidden Imp")
        self.give(f"initiative {' '.join(BANDS)} --together {totals} {flags}")
        begun = () if current == now.current else current
        turn = Turn(order=order, current=current, round=now.round, begun=begun, rolled=True)
        turn.ends_last = order == now.order
        self.begin_turn(turn, begun)

    def next_turn(self, now):
        place = now.order.index(now.current) + 1
        queue = now.order[place:] + now.order[:place]
        if current := next(filter(self.takes_turns, queue), None):
            self.give("turn next")
            begun = sum(queue[: queue.index(current) + 1], ())
            number = now.round + (now.order.index(current) < place)
            self.begin_turn(
                Turn(order=now.order, current=current, round=number, begun=begun), current
            )

    def move(self, now):
        one, other = self.rng.sample(list(BANDS), 2)
        order = [band for band in now.order if band != BANDS[one]]
        order.insert(order.index(BANDS[other]) + 1, BANDS[one])
        current, number = now.current, now.round
        if current == BANDS[one]:
            waiting = list(filter(self.takes_turns, now.order[now.order.index(current) + 1 :]))
            current = next(filter(self.takes_turns, waiting or order), current)
            number += not waiting
        if self.give(f"turn move {one} --after {other}"):
            begun = () if (current, number) == (now.current, now.round) else current
            turn = Turn(order=tuple(order), current=current, round=number, begun=begun)
            turn.ends_last = False
            self.begin_turn(turn, begun)

    def end_fight(self, _):
        self.give("turn end")
        self.begin_turn(Turn(), SHEETS)

    def hide(self):
        if self.world.turn().order:
            self.give(f"turn {self.one('hide', 'unhide')} {self.one('Imp', 'Ogre', repr('Rat 1'))}")

    # Corrections

    def amend(self):
        roll, face = self.some(self.world.all(Test, Damage)), self.face()
        if isinstance(roll, Damage):
            way = "--total" if roll.covers_extras or isinstance(roll.part_of, Use) else "--dice"
            who, change, value, flags = "", "face", face, f"{way} {face}"
        elif roll:
            who = self.one(*roll.faces)
            change, value, flags = self.one(
                ("face", face, f"--dice {face} --reroll"), ("bonus", 5, "--mod +5"),
                ("bonus", -5, "--mod -5"),
            )  # fmt: skip
            flags += f" --as '{who}'"
        if roll and (made := self.give(f"amend {roll.id} {flags}")):
            self.revise(roll, who, change, value, id=made["corrections"][-1]["id"])

    def overrule(self):
        if test := self.some(self.world.all(Test)):
            who, succeeds = self.one(*test.faces), self.one(True, False)
            said = "success" if succeeds else "failure"
            if made := self.give(f"overrule {test.id} {said} -w so --as '{who}'"):
                overruling = Overruling(id=made["id"], who=who, succeeds=succeeds)
                test.overrulings.append(self.world.add(overruling))

    def void(self):
        if deed := self.some([each for each in self.world.all(Deed) if each.id], 12):
            self.toggle(f"void {deed.id} -w slip", self.world.going_with(deed), None)

    def bring_back(self):
        voids = {void for deed in self.world.deeds for void in deed.voids} - {"lapsed"}
        if void := self.some(sorted(voids), 4):
            struck = [deed for deed in self.world.deeds if void in deed.voids]
            self.toggle(f"void {void} -w back", struck, void)

    def toggle(self, line, deeds, void):
        def flip(n):
            for deed in deeds:
                deed.voids ^= {n}

        flip(void)
        overdrawn = self.world.counters() is None
        flip(void)
        if made := self.give(line, refused=overdrawn):
            flip(void or made["id"])

    def undo(self):
        if self.undoable:
            (before, undone), made = self.undoable, self.give("undo")
            assert made
            self.world, self.undoable = before, None
            # To undo the void of a void is to strike the same out afresh.
            if found := re.fullmatch(r"void (\d+) -w back", undone):
                for deed in (each for each in before.deeds if int(found[1]) in each.voids):
                    deed.voids ^= {int(found[1]), made["id"]}

    def reveal(self):
        if self.reveals and self.give(f"reveal {self.one(self.secrets[0], *self.secrets[-6:])}"):
            self.undoable = None


def rolls_in(made):
    items = sorted((made, *made["others"]), key=lambda item: item["id"])
    return [item["id"] for item in items if "results" in item]


def is_a_consequence(roll):
    """A reaction to damage is one to the attack or the save before it, if that counts."""
    return isinstance(roll, Damage) and roll.test is not None


@contextmanager
def told_of(seed, lines):
    try:
        yield
    except BaseException as fault:
        fault.add_note(f"Seed {seed}, after:{CAST}" + "\n".join(lines))
        raise


def played(table, seed, steps=70):
    """The table has played `CAST`. Odd seeds reveal secrets, and even ones must keep them all."""
    game, dice = Fight(table, seed, reveals=seed % 2 == 1), random.Random(seed)
    with told_of(seed, game.lines), mock.patch.object(secrets, "randbelow", dice.randrange):
        game.play(steps)
        proof.check_a_fresh_process_agrees(table)
        meddling.meddle(table, game.rng, game.lines, steps // 2, game.reveals)
    return game


def fight(table, seed):
    game = played(table, seed)
    with told_of(seed, game.lines):
        proof.check_both_views_verify(table)
        proof.check_a_fresh_process_agrees(table)
        proof.check_the_players_archive_agrees(table)
        if not game.reveals:
            proof.check_nothing_leaks(table)
