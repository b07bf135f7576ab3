"""Saves to keep concentration, and ending or bringing back what depends on it."""

import dataclasses

from msgspec.structs import replace

from ledger import inputs, topics
from ledger.commands import striking
from ledger.commands.characters import one_active
from ledger.commands.deeds import is_automatic
from ledger.commands.draft import Draft, decide
from ledger.commands.effects import lasting
from ledger.commands.rolling import attempts, plans
from ledger.commands.rolling.attempts import Way
from ledger.commands.rolling.calls import place
from ledger.errors import Omit, Refused, uses
from ledger.events import (
    NOBODY,
    Called,
    Concentrated,
    Ended,
    Entry,
    Lasting,
    Voided,
    bearer,
    of_kinds,
)
from ledger.projections.characters import Character
from ledger.reading import concentration, durations, state
from ledger.reading.concentration import ABILITY, Concentration, Shake
from ledger.reading.linked import Linked


@decide.register
def save(command: inputs.Concentrate, draft: Draft) -> int:
    options = command.options
    who = one_active(draft, command.name)
    if options.dc is not None or options.task is not None:
        option = Omit("task" if options.dc is None else "dc")
        raise Refused("{option} has no meaning here.", "Leave it out.", option=option)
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
            for shake in held.owed():
                if entry in (None, shake.wound.n):
                    return held, shake
            raise Refused(
                "{name} owes no such save for {label}.", "See {owed}.",
                name=who.name, label=held.event.label, **uses("owed"),
            )  # fmt: skip
    raise Refused("{name} is not concentrating on anything.", name=who.name)


def reconcile(draft: Draft, linked: Linked | None) -> None:
    """End the oldest that is lost, or bring it back if it turns out not to have been.

    One at a time, since what it kept up may be all that keeps another caster from acting.
    """
    numbers = sorted(_in_question(draft) | _hanging_on(draft, linked))
    in_question = filter(None, (Concentration.at(draft.history, n) for n in numbers))
    for held in sorted(in_question, key=lambda held: not _struck_too_late(draft, held)):
        _reconcile(draft, held)
        if draft.pending:
            return


def _struck_too_late(draft: Draft, held: Concentration) -> bool:
    """Such an effect must be ended first, or it would break its victim's own concentration."""
    return any(n >= draft.cmd and held.was_over_before(n) for n in held.effects)


def _hanging_on(draft: Draft, linked: Linked | None) -> set[int]:
    """A power has nothing to keep up once its save is made by all, or is voided."""
    calls = of_kinds(linked.seen.entries.values(), Called) if linked else ()
    powers = {call.event.part_of() for call in calls} - {0}
    parts = draft.history.about(powers).live if powers else ()
    return {entry.n for entry in of_kinds(parts, Concentrated)}


def _in_question(draft: Draft) -> set[int]:
    history, touched = draft.history, draft.touched
    found = topics.numbers(topics.CONCENTRATIONS, touched)
    prefixes = (topics.HEALTH, topics.CHARACTERS, topics.CIRCUMSTANCES)
    cast = {who for prefix in prefixes for who in topics.numbers(prefix, touched)}
    if NOBODY in cast:  # A circumstance for everyone.
        cast |= {held.event.character for held in concentration.in_force(history)}
    # A pause may be all that has kept someone's spell from coming back.
    if draft.corrects and lasting.pauses_struck(history, draft.entries):
        cast |= state.roster(history).keys()
    sheets = state.sheets(history, cast - {NOBODY})
    if voided := cast - {NOBODY} - sheets.keys():
        sheets |= state.sheets(draft.before, voided)
    for who in sheets.values():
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
    lost = over or who is None or _is_lost(draft, held, who)
    if not over:
        _keep_in_step(draft, held, held.n, held.event, lost)
    for n, effect in held.effects.items():
        if not held.endings(n, follow=False):
            _keep_in_step(draft, held, n, effect, lost)
    if draft.corrects:
        for shake in held.shakes():
            if shake.wound.n >= draft.cmd:
                _warn_of_another_dc(draft, held, shake)


def _is_lost(draft: Draft, held: Concentration, who: Character) -> bool:
    more_to_come = 0 < draft.unfinished == held.event.power
    if held.is_broken(who) or (not more_to_come and held.has_nothing_left()):
        return True
    # Only a correction can have changed the past, which takes long to read.
    if held.endings(held.n, follow=True):
        return held.was_ever_out(who) or held.was_never_held(who) or held.is_past()
    return draft.corrects and held.was_ever_out(who)


def _keep_in_step(draft: Draft, held: Concentration, n: int, effect: Lasting, lost: bool) -> None:
    endings = held.endings(n, follow=True)
    if lost and not endings and (voids := _undone_voids(draft, held, n)):
        striking.follow(draft, voids, "the concentration was lost after all")
    elif lost and not endings:
        ending = Ended(n, bearer(effect), follows=True)
        draft.add(ending, secret=held.seen.entries[n].secret)
    elif endings and not lost and not durations.is_past(draft.history, n, effect):
        striking.follow(draft, endings, "the concentration holds after all")


def _undone_voids(draft: Draft, held: Concentration, n: int) -> list[Entry]:
    """After an undo it has ended when it first did, which matters if it kept up hit points."""
    if not isinstance(undo := draft.entries[0].event, Voided):
        return []
    endings = of_kinds(held.seen.entries.values(), Ended)
    voids = (held.seen.voids.get(ending.n) for ending in endings if n in ending.event.corrects())
    return [void for void in voids if void and void.event.cmd == undo.undone and is_automatic(void)]


def _warn_of_another_dc(draft: Draft, held: Concentration, shake: Shake) -> None:
    made = [save.n for save in held.saves() if save.called.wound == shake.place]
    for n in made:
        # Its DC may be in a ruling, which is not read with the concentration.
        if (dc := state.roll(draft.history, n).call().target) != shake.dc:
            draft.warn(
                f"#{n} was against DC {dc}, but the wound as it now stands calls for {shake.dc}.",
                f"To judge it again, `amend {n}` with that DC.",
            )
