"""A check's chance, from the very call that `check` would make."""

from dataclasses import dataclass
from fractions import Fraction

from ledger.commands.draft import Draft
from ledger.commands.fights import attacks
from ledger.commands.rolling import plans
from ledger.errors import Field, Omit, Refused
from ledger.inputs import Attack, Call
from ledger.reading.history import History
from ledger.reports import sums
from ledger.reports.explanation import percent


@dataclass(frozen=True)
class Odds:
    success: Fraction
    text: str


def odds(history: History, command: Call | Attack) -> Odds:
    for name in ("dice", "total", "natural", "final", "critical_die"):
        if getattr(command.options, name) not in (None, False):
            raise Refused("Odds come before the dice.", "Leave out {it}.", it=Omit(name))
    draft = Draft(history)
    plan = (
        plans.plan(draft, command) if isinstance(command, Call) else attacks.plan(command, draft)[0]
    )
    call, (who, *others) = plans.with_dice(plan, plan.call), plan.scene.cast
    if others:
        raise Refused("Odds are for one character. Name just one.")
    if not who.traits:
        raise Refused(f"{who.name}'s sheet is sealed, so the odds are the GM's to know.")
    chance = plan.scene.book.system.odds(call).get(who.id)
    if chance is None:
        raise Refused(
            "Without a difficulty there is nothing to succeed at.", "Add {dc}.", dc=Field("dc")
        )
    attempt = call.attempts[0]
    dice = sums.awaited(attempt) if attempt.dice else "no roll"
    return Odds(
        chance,
        f"{who.name} · {dice} · {percent(chance)} to "
        f"{'succeed' if isinstance(command, Call) else 'hit'} ({chance})",
    )
