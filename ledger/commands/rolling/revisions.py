"""The terms of an attempt, as an amendment has them."""

import dataclasses
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from ledger.commands.rolling import attempts
from ledger.commands.rolling.attempts import Occasion
from ledger.errors import Omit, Refused, fields
from ledger.events import NOBODY, Attempt, Called, Term
from ledger.projections.characters import Character
from ledger.projections.circumstances import Circumstances
from ledger.projections.setup import Skill
from ledger.reading import state
from ledger.reading.history import History
from ledger.requests import Amendment
from ledger.rules.judgement import with_its_dice
from ledger.rules.system import RETRYING, approach_of, derived, has, is_unrolled


class Reaction(NamedTuple):
    """What a power brings to a roll: effects, and terms for whoever's roll it changes."""

    lent: Circumstances
    terms: Sequence[Term] = ()


def revised(
    occasion: Occasion, then: History, call: Called, attempt: Attempt, change: Amendment,
    reaction: Reaction | None, *, own: bool,
) -> Attempt:  # fmt: skip
    """`own` is whether the change is this character's, and not only the whole roll's."""
    who = next(who for who in occasion.cast if who.id == attempt.character)
    insisted, unrolled = has(attempt, "untrained"), is_unrolled(attempt)
    retrained = own and (change.skill or change.tool or change.specialty)
    if change.task is not None or retrained or (reaction and reaction.lent):
        attempt = _derived_again(occasion, then, who, call, attempt, change if own else Amendment())
    added = occasion.mods(who, change.mods, change.character)
    if own:
        added += reaction.terms if reaction else ()
        edges = ((attempts.ADVANTAGE, change.adv), (attempts.DISADVANTAGE, change.dis))
        added += [term for term, given in edges if given]
        added += [Term.coded("expertise", "gm") for _ in range(change.expertise)]
        added += attempts.help_of(occasion)
        # An amendment spends inspiration by an entry of its own.
        added += attempts.inspired(occasion, who, Attempt(NOBODY), afterwards=True).terms
    if change.ac is not None:
        if occasion.kind.uses != "attack":
            raise Refused("Only an attack has {ac}.", ac=Omit("ac"))
        added.append(attempts.said_armour(change.ac))
    attempt = replace(attempt, terms=(*attempt.terms, *added))
    attempts.check_allowed(who, attempt, insisted)
    return attempt if unrolled else with_its_dice(call, attempt)


def _new_skill(occasion: Occasion, who: Character, typed: str) -> Skill:
    if occasion.kind.uses != "skill":
        raise Refused(
            "No skill applies to this {kind}.", "Use {mods}.",
            kind=occasion.kind.name, **fields("mods"),
        )  # fmt: skip
    skill = occasion.book.with_skills_of([who]).skill(typed)
    if not (who.has("skill", skill.name) or who.has("rating", skill.name)):
        occasion.draft.warn(f"{who.name}'s sheet did not have {skill.name} at the time.")
    return skill


def _derived_again(
    occasion: Occasion,
    then: History,
    who: Character,
    call: Called,
    attempt: Attempt,
    change: Amendment,
) -> Attempt:
    victim = next(iter(state.sheets(then, call.victims).values()), None)
    book, was = occasion.book, approach_of(call, attempt, None, victim)
    skill, ability = book.skill_called(attempt.skill), attempt.ability
    if change.skill:
        skill = _new_skill(occasion, who, change.skill)
        # A skill that turns out to apply leaves the ability as it was called.
        ability = skill.ability if attempt.skill else ability
        attempt = replace(attempt, critical_table=attempts.critical_table(occasion, ability, skill))
    tool = attempts.tool_of(occasion, who) if change.tool else was.tool
    specialty = attempts.specialty_of(who, skill, change.specialty or was.specialty)
    if change.specialty and not specialty:
        raise Refused(
            "No specialty '{specialty}' of {name}'s goes with this skill.",
            specialty=change.specialty,
            name=who.name,
        )
    approach = replace(was, ability=ability, skill=skill, tool=tool, specialty=specialty)
    fresh = book.terms(who, approach, call.task, occasion.in_force)
    now = replace(attempt, ability=ability, skill=skill.name if skill else "")
    another_approach = call.task and change.skill and book.lock(call.kind) == "approach"
    if occasion.options.task is None and not another_approach:
        fresh += [term for term in attempt.terms if term.kind in RETRYING]
    elif occasion.kind.locks and call.attempts_task(attempt):
        options = dataclasses.replace(occasion.options, task=call.task, repeatable=call.repeatable)
        fresh += attempts.retry_terms(
            dataclasses.replace(occasion, options=options), then, who, now
        )
    terms = [
        term
        for term in attempt.terms
        if term in fresh or not (derived(term) or term.kind in RETRYING)
    ]
    terms += [term for term in fresh if term not in terms]
    return replace(now, terms=tuple(terms))
