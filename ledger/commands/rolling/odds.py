"""A check's chance, from the very call that `check` would make."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from ledger.commands.draft import Draft
from ledger.commands.fights import attacks
from ledger.commands.rolling import orders, plans, recording
from ledger.errors import Field, Omit, Refused
from ledger.events import NOBODY, Attempt, Called
from ledger.inputs import Attack, Call
from ledger.kinds import kind_of
from ledger.reading import state
from ledger.reading.history import History
from ledger.reports import sums
from ledger.reports.explanation import by_degree, percent
from ledger.rules import judgement
from ledger.words import listed, plain, when

_OF_THE_DICE = ("dice", "total", "natural", "final", "critical_die")


@dataclass(frozen=True)
class Odds:
    success: Fraction
    text: str
    degrees: dict[str, Fraction] | None = None
    """Under a book of formulas, best first."""


def odds(history: History, command: Call | Attack) -> Odds:
    for name, value in vars(command.options).items():
        if name in _OF_THE_DICE and value is not None and value is not False:
            raise Refused("Odds come before the dice.", "Leave out {option}.", option=Omit(name))
    plan = _planned(history, command)
    call, (who, *others) = plans.with_dice(plan, plan.call), plan.occasion.cast
    if others:
        raise Refused("Odds are for one character.", "Name just one.")
    if not (who.traits or who.whole):
        raise Refused("{name}'s sheet is sealed, so the odds are the GM's to know.", name=who.name)
    chance, degrees = judgement.chances(call).get(who.id), _degrees(call, call.attempts[0])
    if isinstance(degrees, Refused):
        raise degrees
    if (judge := judgement.formulas_of(call)) and not judge.rules.degrees.each:
        raise Refused("That roll has no degrees, so there is nothing to succeed at.")
    if chance is None:
        raise Refused(
            "Without a difficulty there is nothing to succeed at.", "Add {dc}.", dc=Field("dc")
        )
    aim = "succeed" if isinstance(command, Call) else "hit"
    exact = when(chance.denominator < 10**20, f" ({chance})")
    text = f"{who.name} · {_dice(call, call.attempts[0])} · {percent(chance)} to {aim}{exact}"
    return Odds(chance, plain(text + when(degrees, f" · {by_degree(degrees)}")), degrees or None)


def _dice(call: Called, attempt: Attempt) -> str:
    return sums.awaited(call, attempt) if judgement.is_rolled(call, attempt) else "no roll"


def _degrees(call: Called, attempt: Attempt) -> dict[str, Fraction] | Refused:
    """Or why they cannot be told."""
    judge = judgement.formulas_of(call)
    if judge is None or kind_of(call).against not in ("target", "majority"):
        return {}
    from ledger.rules.formulas import prospects  # So that other games do not wait for it.

    found = prospects.degrees(judge, call, attempt)
    return found if isinstance(found, dict) else Refused("{why}", why=found.why)


def preview(history: History, command: Call | Attack) -> list[str]:
    """Before a roll: what the players will see of it, and each roller's chance."""
    plan = _planned(history, command)
    call, cast = plans.with_dice(plan, plan.call), plan.occasion.cast
    seen = _what_is_seen(history, plan, call, command.hidden if isinstance(command, Call) else ())
    chances = judgement.chances(call)
    lines = [f"The group · {percent(chances[NOBODY])}"] if NOBODY in chances else []
    for who, attempt in zip(cast, call.attempts, strict=True):
        chance = f" · {percent(chances[who.id])}" if who.id in chances else ""
        lines.append(f"{who.name} · {_dice(call, attempt)}{chance}")
    if len(call.attempts) == 1 and (degrees := _degrees(call, call.attempts[0])):
        lines.append(
            by_degree(degrees) if isinstance(degrees, dict) else degrees.worded(advice=False)
        )
    return [seen, *lines, *plan.occasion.draft.warnings]


def _what_is_seen(history: History, plan: plans.Plan, call: Called, hidden: Sequence[str]) -> str:
    options, victims = plan.occasion.options, state.sheets(history, call.victims).values()
    unseen = orders.hidden(plan.occasion, call.bands, hidden)
    if options.secret:
        wounded = listed(who.name for who in victims if not who.secret)
        even = when(wounded, f", not even what {wounded} loses")
        return f"Secret: the players see nothing of it{even}."
    from_secret = recording.secrecy(history, plan.occasion.cast)
    public, ruling = recording.split(call, from_secret, hide_target=False, hide_rival=False)
    if options.blind:
        seen = "Blind: the players see the call, and not how it falls."
    elif plan.hide_target or ruling:
        seen = "The players see the dice and the outcome, but no secret number."
    else:
        seen = "The players see all of it."
    if recording.shows_in_the_dice(call, public):
        seen += " A secret changes the dice, and they can count them."
    rollers = [who for who in orders.everyone(plan.occasion, call.bands) if who.id not in unseen]
    if strangers := [who.name for who in (*rollers, *victims) if not who.known]:
        seen += f" They will learn of {listed(strangers)}."
    return seen


def _planned(history: History, command: Call | Attack) -> plans.Plan:
    if isinstance(command, Call):
        return plans.plan(Draft(history), command)
    return attacks.plan(command, Draft(history))[0]
