"""Effects, concentration, counters and powers by the rule book alone.

A world is a list of deeds, gone through again from the top for every question. A roll keeps what
was in force when it was made. What ought to follow from the deeds is added by `World.settle`.
"""

from dataclasses import dataclass, field

from tests.fights import model

SHEETS = {
    "Ann": (12, 34), "Bo": (14, 40), "Ogre": (12, 45), "Imp": (13, 853),
    "Rat 1": (11, 14), "Rat 2": (11, 14),
}  # fmt: skip
"""Armour class and hit points, with what always holds."""
DEFENCES = {"Bo": {"resist fire"}, "Ogre": {"resist nonmagical cold"}, "Imp": {"vulnerable fire"}}
EVADERS = ("Bo",)
ALWAYS = ("nimble", "thick", "unconscious", "prone")
"""What a sheet shows as in force that is no deed here."""
COUNTERS = {"slots": (6, "long"), "ki": (3, "short"), "wits": (2, "turn"), "luck": (3, "session")}
REFILLS = {"turn": ["turn"], "short": ["turn", "short"], "long": ["turn", "short", "long"]}
BONUS = 3


@dataclass(eq=False, kw_only=True)
class Deed:
    id: int = 0
    voids: set = field(default_factory=set)
    """The voids that strike it out."""
    part_of: "Deed | None" = None
    """What it is voided with."""

    @property
    def counts(self):
        return not self.voids


@dataclass(eq=False, kw_only=True)
class Use(Deed):
    name: str = ""
    bearer: str = ""


# Rolls


@dataclass(eq=False, kw_only=True)
class Amendment(Deed):
    """The GM's, or a reaction's. Its `change` says what it does to the roll of `who`."""

    roll: "Test"
    who: str
    change: str
    value: object = 0
    use: Use | None = None


@dataclass(eq=False, kw_only=True)
class Overruling(Deed):
    who: str
    succeeds: bool


@dataclass(eq=False, kw_only=True)
class Test(Deed):
    """An attack or a save. A face is None while it is awaited."""

    faces: dict
    target: int
    bonus: int = 0
    threat: int = 20
    """The least face that succeeds whatever the total. A 1 always fails."""
    amendments: list = field(default_factory=list)
    overrulings: list = field(default_factory=list)
    answers: list = field(default_factory=list)

    def changes(self, *kinds):
        return [each for each in self.amendments if each.counts and each.change in kinds]

    def face(self, who):
        face = self.faces[who]
        for each in (each for each in self.changes("face", "best") if each.who == who):
            face = each.value if each.change == "face" else max(face, each.value)
        return face

    def added(self, who, *kinds):
        return sum(each.value for each in self.changes(*kinds) if each.who == who)

    def by_the_dice(self, who):
        face = self.face(who)
        total = face + self.bonus + self.added(who, "bonus", "ac")
        return face >= self.threat or (face > 1 and total >= self.target)

    def as_rolled(self, who):
        return bool(self.added(who, "succeed")) or self.by_the_dice(who)

    def succeeds(self, who):
        said = [each.succeeds for each in self.overrulings if each.counts and each.who == who]
        return said[-1] if said else self.as_rolled(who)

    def waits_for(self, who):
        return self.counts and who in self.faces and self.faces[who] is None

    def is_made_by(self, who):
        return self.counts and self.faces.get(who) is not None and self.succeeds(who)

    def afflicts(self, who):
        return self.counts and not self.waits_for(who) and not self.succeeds(who)


@dataclass(eq=False, kw_only=True)
class Attack(Test):
    by: str
    victim: str
    extras: list
    """Each is an amount and its type, which may be empty."""
    magical: bool = False
    guarded_by: tuple = ()
    """The labels of the effects on its victim's armour class."""

    @property
    def hits(self):
        return self.counts and self.succeeds(self.by)

    @property
    def critical(self):
        return self.face(self.by) >= self.threat

    @property
    def all_extras(self):
        return [*self.extras, *(each.value for each in self.changes("extra"))]

    def afflicts(self, who):
        return self.hits


@dataclass(eq=False, kw_only=True)
class ConcentrationSave(Test):
    holding: "Effect"
    wound: "Wound"


@dataclass(eq=False, kw_only=True)
class Damage(Deed):
    amount: int
    type: str
    defences: dict
    """Of each victim, at the time."""
    extras: list = field(default_factory=list)
    covers_extras: bool = False
    magical: bool = False
    test: Test | None = None
    for_none: bool = False
    dodged: bool = False
    amendments: list = field(default_factory=list)
    answers: list = field(default_factory=list)

    changes = Test.changes

    def rolled(self):
        said = [self.amount, *(each.value for each in self.changes("face"))]
        amounts = {self.type: said[-1]}
        late = [each.value for each in self.changes("extra")]
        for amount, kind in late if self.covers_extras else self.extras + late:
            amounts[kind or self.type] = amounts.get(kind or self.type, 0) + amount
        return amounts

    def taken(self, who, guards):
        amounts, defences = self.rolled(), self.defences[who] | guards
        if isinstance(self.test, Attack):
            amounts = {kind: n * (1 + self.test.critical) for kind, n in amounts.items()}
        elif self.test:
            saved = self.test.is_made_by(who)
            evades = self.dodged and self.test.counts and who in EVADERS and not self.for_none
            if saved and (evades or self.for_none):
                return 0
            amounts = halved(amounts) if saved or evades else amounts
        amounts = halved(amounts) if "halve" in defences else amounts
        return sum(self._through(defences, kind, n) for kind, n in amounts.items())

    def _through(self, defences, kind, amount):
        def has(defence):
            mundane = () if self.magical else (f"nonmagical {kind}",)
            return any(f"{defence} {against}" in defences for against in (kind, "all", *mundane))

        return 0 if has("immune") else amount // (1 + has("resist")) * (1 + has("vulnerable"))


def halved(amounts):
    halves = {kind: amount // 2 for kind, amount in amounts.items()}
    halves[next(iter(halves))] += sum(amounts.values()) // 2 - sum(halves.values())
    return halves


@dataclass(eq=False, kw_only=True)
class Guard(Deed):
    """A defence that a reaction brings to an earlier roll."""

    roll: Deed
    who: str
    defence: str


@dataclass(eq=False, kw_only=True)
class Wound(Deed):
    """It stands where the damage first reached its victim."""

    damage: Damage
    who: str

    @property
    def counts(self):
        test = self.damage.test
        return not self.voids and self.damage.counts and not (test and test.waits_for(self.who))


@dataclass(eq=False, kw_only=True)
class Healing(Deed):
    who: str
    what: str
    amount: int


# What lasts


@dataclass(eq=False, kw_only=True)
class Effect(Deed):
    """A circumstance, a condition, or with the kind "concentration" the holding of those."""

    label: str
    bearers: tuple
    does: tuple = ()
    """Such as ("ac", 2)."""
    kind: str = "circumstance"
    span: tuple = ()
    """Such as ("rounds", 2), ("start", "Ann") or ("long",)."""
    holding: "Effect | None" = None
    test: Test | None = None
    since: Deed | None = None
    """The use that it dates from."""
    used_by: list = field(default_factory=list)
    averted: bool = False
    """A correction spared its bearer. Another brings it back only if its time is not past."""

    @property
    def counts(self):
        return self.is_due and not self.averted

    @property
    def is_due(self):
        return not self.voids and (not self.test or self.test.afflicts(self.bearers[0]))

    @property
    def is_used_up(self):
        for_hits = self.does[:1] == ("damage",)
        used = (roll.hits if for_hits else roll.counts for roll in self.used_by)
        return self.span == ("once",) and any(used)


@dataclass(eq=False, kw_only=True)
class Ending(Deed):
    effect: Effect
    follows: bool = False
    """It holds only for as long as its effect is used up, or its concentration is lost."""


@dataclass(eq=False, kw_only=True)
class Turn(Deed):
    """With no order, the fight is over. The order is of bands, most of which have one member."""

    order: tuple = ()
    current: tuple = ()
    round: int = 1
    begun: tuple = ()
    """Whose turn has come round in this step, even if it passed them by."""
    ends_last: bool = True
    """Whether the turn before is over, and not only put off."""
    rolled: bool = False
    """Whether the order is new."""


@dataclass(eq=False, kw_only=True)
class Pause(Deed):
    """A short or a long rest, or the end of a session."""

    length: str
    cast: tuple


@dataclass(eq=False, kw_only=True)
class Count(Deed):
    thing: str
    count: int = 1
    giver: str = ""
    taker: str = ""


@dataclass(eq=False, kw_only=True)
class Refill(Deed):
    cast: tuple
    per: str


@dataclass
class Body(model.Body):
    written: int = 0
    boosts: list = field(default_factory=list)

    def bear(self, effect, begins):
        self.boosts = [each for each in self.boosts if each is not effect] + [effect] * begins
        amounts = sorted(((each.does[1], each.label) for each in self.boosts), key=strength)
        most = max(1, self.written + sum({label: n for n, label in amounts}.values()))
        more, self.most = most - self.most, most
        if begins and effect.does[1] > 0 and more > 0 and not self.dead:
            self.set(self.hp + more)
        self.hp = min(self.hp, most)


def strength(pair):
    return abs(pair[0])


@dataclass
class World:
    deeds: list = field(default_factory=list)
    threats: list = field(default_factory=list)
    """The effects of powers that no failed save or hit has brought about yet."""

    def add(self, deed):
        self.deeds.append(deed)
        return deed

    def all(self, *kinds, after=None):
        start = self.deeds.index(after) + 1 if after else 0
        return [deed for deed in self.deeds[start:] if isinstance(deed, kinds) and deed.counts]

    # Voids

    def going_with(self, head):
        """All that a void of it strikes out."""
        found = [head]
        for deed in found:
            more = [each for each in self.deeds if each.part_of is deed and not each.voids]
            if isinstance(deed, Amendment):
                later = deed.roll.amendments[deed.roll.amendments.index(deed) :]
                more += [part for each in later if each.counts for part in (each, each.use) if part]
            found += [each for each in dict.fromkeys(more) if each not in found]
        return found

    # Hit points

    def amount_of(self, wound):
        rolls = (wound.damage, wound.damage.test)
        guards = (each for each in self.all(Guard) if each.roll in rolls and each.who == wound.who)
        return wound.damage.taken(wound.who, {guard.defence for guard in guards})

    def course(self, who):
        """Their body after each deed."""
        most = SHEETS[who][1]
        body = Body(who in model.PARTY, most, most, written=most)
        for deed in self.all(Deed):
            effect = deed.effect if isinstance(deed, Ending) else deed
            if isinstance(deed, Wound) and deed.who == who:
                body.hurt(self.amount_of(deed))
            elif isinstance(deed, Healing) and deed.who == who:
                getattr(body, deed.what)(deed.amount)
            elif isinstance(effect, Effect) and who in effect.bearers and "max hp" in effect.does:
                body.bear(effect, effect is deed)
            yield deed, body

    def body(self, who):
        return [body for _, body in self.course(who)][-1]

    # What is in force

    def in_force(self, who=None):
        ended = {ending.effect for ending in self.all(Ending)}
        return [
            effect
            for effect in self.all(Effect)
            if effect not in ended and (who is None or who in effect.bearers)
        ]

    def doing(self, who, what):
        """Of those with one label the strongest, and of equals the older."""
        found = {}
        for effect in (each for each in self.in_force(who) if each.does[:1] == (what,)):
            best = found.setdefault(effect.label, effect)
            if what in ("ac", "damage") and abs(effect.does[1]) > abs(best.does[1]):
                found[effect.label] = effect
        return list(found.values())

    def armour_class(self, who):
        return SHEETS[who][0] + sum(effect.does[1] for effect in self.doing(who, "ac"))

    def defences(self, who):
        borne = (each.does[1] for each in self.in_force(who) if each.does[:1] == ("defence",))
        return {*DEFENCES.get(who, ()), *borne}

    def can_act(self, who):
        return self.body(who).hp > 0 and not self.doing(who, "unable")

    def turn(self, before=None):
        deeds = self.deeds[: self.deeds.index(before)] if before else self.deeds
        return next((deed for deed in reversed(deeds) if isinstance(deed, Turn)), Turn())

    def has_run_out(self, effect):
        start, (kind, *value) = effect.since or effect, effect.span or ("",)
        by_turns = kind in ("rounds", "start", "end")
        for pause in self.all(Pause, after=start):
            rested = pause.length != "session" and set(effect.bearers) <= set(pause.cast)
            sleeps = pause.length == "long" and effect.kind == "concentration"
            if rested and (by_turns or sleeps or kind in ("short", pause.length)):
                return True
            if kind == pause.length == "session":
                return True
        if not by_turns:
            return False
        began, under_way = self.turn(before=start), False
        for turn in self.all(Turn, after=start):
            if not turn.order or (kind == "rounds" and is_due(began, value[0], turn)):
                return True
            if kind != "rounds" and turn.begun:
                if under_way and turn.ends_last:
                    return True
                under_way = value[0] in turn.current
                if value[0] in turn.begun and (kind == "start" or not under_way):
                    return True
        return False

    def lasts_until(self, effect, roll):
        return not World(self.deeds[: self.deeds.index(roll)]).has_run_out(effect)

    def began_this_round(self, turn):
        """Whether those whose turn it is have had one begin already."""
        for earlier in reversed(self.all(Turn)):
            if turn.rolled or earlier.round != turn.round:
                return False
            if earlier.current == turn.current:
                return True
            if earlier.rolled:
                return False
        return False

    # Concentration

    def shakes(self, holding):
        later = self.all(Damage, after=holding)
        return [
            wound
            for wound in self.all(Wound, after=holding)
            if wound.who in holding.bearers and wound.damage in later and self.amount_of(wound)
        ]

    def saves(self, holding):
        return [each for each in self.all(ConcentrationSave) if each.holding is holding]

    def is_lost(self, holding):
        (who,), start, shakes = holding.bearers, self.deeds.index(holding), self.shakes(holding)
        in_force = self.in_force()
        for effect in (each for each in self.all(Effect) if who in each.bearers):
            since = self.deeds.index(effect) > start
            if effect.kind == "concentration" and since:
                return True
            if effect.holding and self.had_ended(effect.holding, self.deeds.index(effect)):
                continue  # Its save was failed when the spell was over.
            if effect.does == ("unable",) and (since or effect in in_force):
                return True
            stays_lost = holding not in in_force and not self.had_ended(effect, start)
            if effect.does == ("unable",) and stays_lost:
                return True
        if any(not body.hp for deed, body in self.course(who) if self.deeds.index(deed) >= start):
            return True
        if any(each.afflicts(who) and each.wound in shakes for each in self.saves(holding)):
            return True
        kept = (each for each in self.all(Effect) if each.holding is holding)
        awaited = (each for each in self.threats if each.holding is holding)
        return all(map(self.is_over_by_itself, kept)) and not any(
            each.test.waits_for(each.bearers[0]) for each in awaited
        )

    def had_ended(self, effect, place):
        endings = (each for each in self.all(Ending) if each.effect is effect)
        return any(self.deeds.index(ending) < place for ending in endings)

    def is_over_by_itself(self, effect):
        ended = any(each.effect is effect and not each.follows for each in self.all(Ending))
        return ended or self.has_run_out(effect) or effect.is_used_up

    def is_over(self, effect):
        if self.is_over_by_itself(effect):
            return True
        if effect.kind == "concentration":
            return self.is_lost(effect)
        return bool(effect.holding) and (not effect.holding.counts or self.is_over(effect.holding))

    # Counters

    def counters(self):
        """None if anyone has spent what they did not have."""
        held = {who: {name: most for name, (most, _) in COUNTERS.items()} for who in SHEETS}
        for deed in self.all(Count, Refill):
            if isinstance(deed, Refill):
                for who, name in ((who, name) for who in deed.cast for name in COUNTERS):
                    if COUNTERS[name][1] in REFILLS.get(deed.per, [deed.per]):
                        held[who][name] = COUNTERS[name][0]
                continue
            for who, sign in ((deed.giver, -1), (deed.taker, 1)):
                if who:
                    count = held[who].get(deed.thing, 0) + sign * deed.count
                    if count < 0:
                        return None
                    held[who][deed.thing] = min(count, COUNTERS.get(deed.thing, [count])[0])
        return {
            who: {name: count for name, count in some.items() if count or name in COUNTERS}
            for who, some in held.items()
        }

    # What is owed

    def damage_of(self, test):
        return next((each for each in self.all(Damage) if each.test is test), None)

    def unpaid(self):
        return [hit for hit in self.all(Attack) if hit.hits and not self.damage_of(hit)]

    def owed(self):
        """Each debt's kind, who owes it, and for concentration its DC."""
        found = [("damage", hit.by, None) for hit in self.unpaid()]
        for test in self.all(Test):
            found += [("answer", who, None) for who in test.faces if test.waits_for(who)]
        for holding, wound in self.owed_saves():
            found.append(("concentration", holding.bearers[0], self.dc_of(wound)))
        return sorted(found, key=str)

    def owed_saves(self):
        holdings = (each for each in self.in_force() if each.kind == "concentration")
        return [
            (holding, wound)
            for holding in holdings
            for wound in self.shakes(holding)
            if wound not in [save.wound for save in self.saves(holding)]
        ]

    def dc_of(self, wound):
        return max(10, self.amount_of(wound) // 2)

    # What follows

    def settle(self, unfinished=None):
        """A concentration that is `unfinished` has attacks still to come."""
        for damage in self.all(Damage):
            hit = damage.test
            if isinstance(hit, Attack) and not (hit.hits and hit.all_extras == damage.extras):
                for deed in self.going_with(damage):
                    deed.voids.add("lapsed")
        wounded = {(each.damage, each.who) for each in self.deeds if isinstance(each, Wound)}
        for damage in self.all(Damage):
            wounds = (Wound(damage=damage, who=who) for who in damage.defences)
            self.deeds += [
                each for each in wounds if each.counts and (damage, each.who) not in wounded
            ]
        for effect in (each for each in self.deeds if isinstance(each, Effect) and not each.voids):
            if effect.test and effect.test.counts:
                too_late = effect.averted and self.has_run_out(effect)
                effect.averted = too_late or not effect.is_due
        for effect in [each for each in self.threats if each.counts]:
            if not self.has_run_out(effect):
                self.threats.remove(effect)
                self.add(effect)
        self.end_what_has_run_out()
        while self._end_or_restore(unfinished):
            pass

    def end_what_has_run_out(self, pause=None):
        over = filter(self.has_run_out, self.in_force())
        self.deeds += [Ending(effect=effect, part_of=pause) for effect in over]

    def _end_or_restore(self, unfinished):
        ended = {each.effect: each for each in self.all(Ending) if each.follows}
        for effect in (each for each in self.all(Effect) if each is not unfinished):
            if (over := self.is_over(effect)) and effect in self.in_force():
                return self.add(Ending(effect=effect, follows=True))
            if not over and effect in ended:
                self.deeds.remove(ended[effect])
                return True
        return False


def is_due(began, rounds, turn):
    """Whether the turn in which something began has come round so many times."""
    last = began.round + rounds
    if turn.round != last or not began.order:
        return turn.round >= last
    return turn.order.index(turn.current) >= turn.order.index(began.current)
