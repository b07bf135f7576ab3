"""Saves to keep concentration, and ending or bringing back what depends on it."""

import dataclasses

from msgspec.structs import replace

from ledger import inputs, topics
from ledger.commands import striking
from ledger.commands.characters import active
from ledger.commands.draft import Draft, decide
from ledger.commands.rolling import attempts, plans
from ledger.commands.rolling.attempts import Way
from ledger.commands.rolling.calls import place
from ledger.errors import Omit, Refused, uses
from ledger.events import NOBODY, Concentrated, Ended, Lasting, bearer, of_kinds
from ledger.projections.characters import Character
from ledger.reading import concentration, durations, names, state
from ledger.reading.concentration import Concentration, Shake
from ledger.reading.linked import Linked

ABILITY = "con"


@decide.register
def save(command: inputs.Concentrate, draft: Draft) -> int:
    options = command.options
    who = names.only(active(draft, [command.name]), command.name)
    for name in (name for name in ("dc", "task") if getattr(options, name) is not None):
        raise Refused("{option} has no meaning here.", "Leave it out.", option=Omit(name))
    held, shake = _owed(draft, who, command.entry)
    # A save in the open would tell of a secret wound. For a secret sheet, only the DC would.
    unseen = held.seen.entries[held.n].secret or (shake.wound.secret and not who.secret)
    if unseen and not options.call:
        options = dataclasses.replace(options, secret=True)
    occasion = plans.occasion_of(draft, "save", [who], options)
    call = plans.call_of(
        occasion, [attempts.attempt(occasion, Way(who, ABILITY, concentrates=True))]
    )
    call = replace(call, target=shake.dc, concentration=held.n, wound=shake.place)
    hide = shake.wound.secret or options.hide_ruling
    return place(plans.Plan(occasion, call, plans.throws_of(occasion), hide))


def _owed(draft: Draft, who: Character, entry: int | None) -> tuple[Concentration, Shake]:
    """A player pays only what they can see that they owe."""
    history = draft.history.public() if draft.seat else draft.history
    for n in who.concentrating:
        if held := Concentration.at(history, n):
            for shake in (shake for shake in held.owed() if entry in (None, shake.wound.n)):
                return held, shake
            raise Refused(
                "{name} owes no such save for {label}.", "See {owed}.",
                name=who.name, label=held.event.label, **uses("owed"),
            )  # fmt: skip
    raise Refused("{name} is not concentrating on anything.", name=who.name)


def reconcile(draft: Draft, linked: Linked | None) -> None:
    """End each concentration that is lost, and bring back one that turns out not to have been."""
    # A power whose save is made by all has nothing to keep up.
    powers = {roll.called.power for roll in linked.rolls.values()} - {0} if linked else ()
    taken_up = of_kinds(draft.history.about(powers).live, Concentrated) if powers else ()
    for n in sorted(_in_question(draft) | {entry.n for entry in taken_up}):
        if held := Concentration.at(draft.history, n):
            _reconcile(draft, held)


def _in_question(draft: Draft) -> set[int]:
    history, touched = draft.history, draft.touched
    found = topics.numbers(topics.CONCENTRATIONS, touched)
    prefixes = (topics.HEALTH, topics.CHARACTERS, topics.CIRCUMSTANCES)
    cast = {who for prefix in prefixes for who in topics.numbers(prefix, touched)}
    if NOBODY in cast:  # A circumstance for everyone.
        cast |= {held.event.character for held in concentration.in_force(history)}
    for who in state.sheets(history, cast - {NOBODY}).values():
        if draft.corrects:
            found.update(filter(None, (*who.concentrating, who.last_concentration)))
        elif len(who.concentrating) > 1 or (who.concentrating and _is_out(draft, who)):
            found.update(who.concentrating)
    return found


def _is_out(draft: Draft, who: Character) -> bool:
    return who.retired or concentration.is_out(draft.history, who)


def _reconcile(draft: Draft, held: Concentration) -> None:
    who = state.sheets(draft.history, [held.event.character]).get(held.event.character)
    over = who is None or held.n in held.seen.voids or bool(held.endings(held.n, follow=False))
    lost = over or (who is not None and held.is_broken(who)) or held.has_nothing_left()
    if not lost and held.endings(held.n, follow=True):
        lost = held.is_past()
    if not over:
        _keep_in_step(draft, held, held.n, held.event, lost)
    for n, effect in held.effects.items():
        if not held.endings(n, follow=False):
            _keep_in_step(draft, held, n, effect, lost)
    for shake in held.shakes() if draft.corrects else ():
        _warn_of_another_dc(draft, held, shake)


def _keep_in_step(draft: Draft, held: Concentration, n: int, effect: Lasting, lost: bool) -> None:
    endings = held.endings(n, follow=True)
    if lost and not endings:
        ending = Ended(n, bearer(effect), follows=True)
        draft.add(ending, secret=held.seen.entries[n].secret)
    elif endings and not lost and not durations.is_past(draft.history, n, effect):
        striking.follow(draft, endings, "the concentration holds after all")


def _warn_of_another_dc(draft: Draft, held: Concentration, shake: Shake) -> None:
    made = held.saves().get(shake.place)
    if (
        made
        and shake.wound.n >= draft.cmd
        and (dc := state.roll(draft.history, made.n).call().target) != shake.dc
    ):
        draft.warn(
            f"#{made.n} was against DC {dc}, but the wound as it now stands calls for {shake.dc}.",
            f"To judge it again, `amend {made.n} --dc {shake.dc}`.",
        )
