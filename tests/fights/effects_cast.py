"""Who fights in `random_effects`, and each of their powers as it is typed and as it is modelled."""

from collections.abc import Callable
from dataclasses import dataclass

from tests.fights.effects_model import Attack, Effect
from tests.random_play import SECRET

BANDS = {who: (who,) for who in ("Ann", "Bo", "Ogre", "Imp")} | {"Rat": ("Rat 1", "Rat 2")}
WEAPONS = dict.fromkeys(("Ann", "Imp", "Rat 1", "Rat 2"), "fire") | {"Bo": "cold", "Ogre": "cold"}


@dataclass(frozen=True)
class Power:
    text: str
    spends: str = ""
    does: tuple = ()
    condition: str = ""
    span: tuple = ()
    held: bool = False
    save: str = ""
    for_none: bool = False
    damage: str = ""
    heals: bool = False
    attacks: bool = False
    # Of a reaction
    change: str = ""
    value: object = None
    answers: Callable | None = None
    """From a test and its damage, those for whom it would change something."""

    @property
    def typed(self):
        return (
            self.text
            + "; concentration" * self.held
            + f"; spends {self.spends}" * bool(self.spends)
        )

    def span_for(self, who):
        return (*self.span, who) if self.span in (("start",), ("end",)) else self.span

    def effect(self, name, who, cast, use, **how):
        return Effect(
            label=self.condition or name, bearers=tuple(cast), does=self.does, since=use,
            span=self.span_for(who), part_of=use, **how,
        )  # fmt: skip

    def shares(self, who, cast, secret, is_sealed):
        """Those who bear one effect together. What is sealed is apart from what is not."""
        if self.span == ("once",):
            return [[each] for each in cast]
        apart = not secret and is_sealed(who)
        sealed = [each for each in cast if apart and is_sealed(each)]
        return [some for some in ([each for each in cast if each not in sealed], sealed) if some]


def attacker(test, _):
    return [test.by] if isinstance(test, Attack) else []


def target(test, _):
    return [test.victim] if isinstance(test, Attack) else []


def rollers(test, _):
    return list(test.faces) if test else []


def victims(_, damage):
    return list(damage.defences) if damage else []


POWERS = {
    "aegis": Power("+2 on ac; 2 rounds", "slots", ("ac", 2), span=("rounds", 2), held=True),
    "vigour": Power("+6 on max hp", "ki", ("max hp", 6), held=True),
    "rage": Power("resist fire; until short-rest", "", ("defence", "resist fire"), span=("short",)),
    "mark": Power("+3 cold on damage; once", "wits", ("damage", 3, "cold"), span=("once",)),
    "cure": Power("4d6 healing", "luck", heals=True),
    "blast": Power("dex save 12 for half; 4d6 fire damage", "slots", save="dex", damage="fire"),
    "wither": Power(
        "con save 12 for none; 4d6 cold damage; -5 on max hp; until long-rest", "ki",
        ("max hp", -5), span=("long",), save="con", for_none=True, damage="cold",
    ),
    "hold": Power(
        "wis save 12 for none; incapacitated; 1 round", "", ("unable",), "incapacitated",
        ("rounds", 1), held=True, save="wis",
    ),
    "flurry": Power("2 attacks with blade", attacks=True),
    "rend": Power(
        "2 attacks with blade; -2 on ac; until end of next turn", "wits", ("ac", -2),
        span=("end",), attacks=True,
    ),
    "leech": Power("2 attacks with blade; -1 on ac", "", ("ac", -1), held=True, attacks=True),
}  # fmt: skip
REACTIONS = {
    "shield": Power(
        "+5 on ac; until start of next turn", "slots", ("ac", 5), span=("start",),
        change="ac", value=-5, answers=target,
    ),
    "absorb": Power(
        "resist all; 1 round", "ki", ("defence", "resist all"), span=("rounds", 1),
        change="guard", value="resist all", answers=victims,
    ),
    "dodge": Power("halve damage", "wits", change="guard", value="halve", answers=victims),
    "aim": Power("+4 on attacks", change="bonus", value=4, answers=attacker),
    "smite": Power("+5 fire on damage", "ki", change="extra", value=(5, "fire"), answers=attacker),
    "lucky": Power("reroll", "luck", change="face", answers=rollers),
    "charm": Power("reroll and keep best", change="best", answers=rollers),
    "portent": Power("replace the d20", "luck", change="face", answers=rollers),
    "legend": Power("succeed", "luck", change="succeed", value=1, answers=rollers),
}  # fmt: skip
WITH_AN_ATTACK = {
    "sneak": Power("+6 on damage", "wits", value=(6, "")),
    "frost": Power("+2 cold on damage", value=(2, "cold")),
}

_OF_ALL = " ".join([
    "--counter 'slots=6 per long-rest' --counter 'ki=3 per short-rest'",
    "--counter 'wits=2 per turn' --counter 'luck=3 per session'",
    *(
        f"--power '{name}={power.typed}'"
        for name, power in (POWERS | REACTIONS | WITH_AN_ATTACK).items()
    ),
])  # fmt: skip
_FIRE, _COLD = (f"--attack 'blade +3 d20 {kind}' {_OF_ALL}" for kind in ("fire", "cold"))
CAST = f"""
init Random --rules a5e
character add Ann --ac 12 --hp 34 {_FIRE}
character add Bo --ac 14 --hp 40 --resist fire --power 'nimble=evasion; always' {_COLD}
character add Ogre --npc --open --ac 11 --hp 45 --resist 'nonmagical cold' {_COLD}
character set Ogre --power 'thick=+1 on ac; always'
character add Imp --npc --ac 13 --hp 853 --vulnerable fire --language {SECRET} {_FIRE}
character add Rat --npc --count 2 --ac 11 --hp 14 {_FIRE}
character add {SECRET}lurker --npc --ac 13 --hp 877 {_FIRE}
session start
"""
