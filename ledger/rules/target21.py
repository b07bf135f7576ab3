"""Whole scores against 21."""

from fractions import Fraction

from msgspec.structs import replace

from ledger import kinds
from ledger.dice import odds
from ledger.events import Attempt, Called, Resolved, Result, Term
from ledger.projections.characters import Character, Line
from ledger.rules.system import (
    Approach,
    Hands,
    RuleSystem,
    added,
    bonus_dice,
    d20_ways,
    flat,
    forced,
    outcome,
    roll_bonus,
    thrown,
)
from ledger.words import when

TARGET = 21


def sheet_terms(character: Character, approach: Approach) -> list[Term]:
    ability, skill = approach.ability, approach.skill
    score = character.number("score", ability) or 0
    if skill is None:
        return [Term("ability", ability, score, sources=character.source(("score", ability)))]
    line: Line = ("skill", skill.name)
    sources = character.source(("score", ability), line)
    terms = [Term("ability", ability, score, sources=sources)]
    if not character.has(*line) and (approach.innate or skill.innate):
        terms = [
            Term.coded("ability", "half", ability, value=max(1, score // 2), sources=sources),
            Term.coded("innate", "innate", skill.name, sources=sources),
        ]
    elif not character.has(*line):
        terms.append(Term.coded("untrained", "untrained", skill.name, sources=sources))
    if skill.modifier and skill.id:
        terms.append(Term("proficiency", skill.name, skill.modifier, sources=(skill.id,)))
    return terms


def dice(call: Called, attempt: Attempt) -> tuple[int, ...]:
    if call.defends(attempt.character):
        return (20,) if attempt.may_defend else ()
    return (20, *map(abs, bonus_dice(attempt)))


def contest_target(call: Called) -> int:
    """A stronger defender stands as if they had rolled a 10."""
    actor, defender = call.attempts
    score = added(defender, "ability")
    stands = score > added(actor, "ability") or call.settings.get("contest-target") == "always"
    return (10 + score if stands else TARGET) + added(defender, "proficiency", "modifier")


def judge(call: Called, hands: Hands) -> Resolved:
    if call.defended:
        return _contest(call, hands)
    results = []
    for attempt in call.attempts:
        if hands[attempt.character].ready or not attempt.dice:
            result = thrown(attempt, hands[attempt.character])
            met = None if result.total is None else outcome(result.total >= TARGET)
            met = None if result.declined else forced(attempt) or met
            results.append(replace(result, outcome=met))
    decided = len(results) == len(call.attempts)
    return Resolved(0, "decided" if decided else "waiting", tuple(results), TARGET)


def _contest(call: Called, hands: Hands) -> Resolved:
    actor, defender = call.attempts
    guard = hands[defender.character]
    if actor.dice and not hands[actor.character].ready:
        return Resolved(0, "waiting", (), None if bonus_dice(defender) else contest_target(call))
    act = thrown(actor, hands[actor.character])
    bonus = roll_bonus(defender, guard, "standing")
    target, total = contest_target(call) + bonus, act.total
    defence = Result(defender.character, guard.shown())
    if total is None or forced(actor):
        wins = False
    elif forced(defender):
        wins = True
    elif (wins := total >= target) and defender.may_defend:
        if not guard.ready:
            return Resolved(0, "waiting", (act,), target)
        defence = thrown(defender, guard, bonus=bonus)
        if defence.total is not None:
            wins = defence.total <= total
            defence = replace(defence, total=max(defence.total, target))
    results = replace(act, outcome=outcome(wins)), replace(defence, outcome=outcome(not wins))
    return Resolved(0, "decided", results, target, winner=(actor if wins else defender).character)


def _totals(attempt: Attempt) -> odds.Spread:
    return odds.shifted(odds.spread(d20_ways(attempt), bonus_dice(attempt)), flat(attempt))


def chances(call: Called) -> dict[int, Fraction]:
    if not call.defended:
        return {
            attempt.character: Fraction(forced(attempt) == "success")
            if forced(attempt)
            else odds.at_least(_totals(attempt), TARGET)
            for attempt in call.attempts
        }
    actor, defender = call.attempts
    wins, target = Fraction(), contest_target(call)
    # The defender's bonus dice count for the target and the defence alike.
    dice = (*bonus_dice(actor), *(-sides for sides in bonus_dice(defender)))
    for lead, chance in odds.shifted(odds.spread(d20_ways(actor), dice), flat(actor)).items():
        if lead >= target:
            stops = odds.at_least(odds.spread(d20_ways(defender), ()), lead + 1 - flat(defender))
            wins += chance * (1 - stops) if defender.may_defend else chance
    if forced(actor) or forced(defender):
        wins = Fraction(not forced(actor))
    return {actor.character: wins, defender.character: 1 - wins}


def rule(call: Called) -> str:
    if not call.defended:
        return "A d20, the whole score and the modifiers must reach 21."
    target = (
        "10 + the defender's score"
        if call.settings.get("contest-target") == "always"
        else "10 + the defender's score if that score is the higher, and otherwise 21"
    )
    defence = " A player who is beaten may roll once, and must exceed the NPC's total."
    rule = f"The actor must meet {target}, moved by the defender's modifiers."
    return rule + when(call.attempts[1].may_defend, defence)


SYSTEM = RuleSystem(
    name="target21",
    version=1,
    abilities={
        "str": "Strength", "dex": "Dexterity", "con": "Constitution", "int": "Intelligence",
        "wil": "Willpower", "cha": "Charisma", "per": "Perception",
    },
    settings={"retry-lock": ("on", "off"), "contest-target": ("if-higher", "always")},
    kinds=(kinds.CHECK, kinds.CONTEST),
    features=frozenset({"innate", "modifier"}),
    sheet_terms=sheet_terms,
    dice=dice,
    judge=judge,
    odds=chances,
    rule=rule,
    defended=True,
)  # fmt: skip
