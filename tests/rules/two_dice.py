"""A whole rule system in one module: 2d6 and a score against 9, with a kind of roll of its own."""

from fractions import Fraction
from itertools import product

from ledger import kinds
from ledger.events import Term
from ledger.rules.system import Fell, RuleSystem, flat

TARGET = 9
THROWS = [a + b for a, b in product(range(1, 7), repeat=2)]
NERVE = kinds.Kind(name="nerve", title="Nerves", test="{} nerve", takes=kinds.ALWAYS | kinds.DICE)


def sheet_terms(character, approach):
    line = ("score", approach.ability)
    value = (character.number(*line) - 10) // 3
    return [Term("ability", approach.ability, value, sources=character.source(line))]


def throw(attempt, hand):
    return Fell(hand.roll("main", 6) + hand.roll("main", 6) + flat(attempt))


def odds(call):
    return {
        it.character: Fraction(sum(throw + flat(it) >= TARGET for throw in THROWS), 36)
        for it in call.attempts
        if call.kind != "contest"
    }


SYSTEM = RuleSystem(
    name="two-dice",
    version=1,
    abilities={"str": "Strength", "cha": "Charisma"},
    settings={"retry-lock": ("on", "off")},
    kinds=(kinds.CHECK, kinds.CONTEST, NERVE),
    sheet_terms=sheet_terms,
    dice=lambda attempt: (6, 6),
    throw=throw,
    target=lambda call: TARGET,
    odds=odds,
    rule=lambda call: "Two dice and the score must reach 9. In a contest, the highest wins.",
)
