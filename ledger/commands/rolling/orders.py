"""What is particular to a call for initiative: joining, rolling again, and bands."""

import dataclasses
from collections.abc import Sequence

from msgspec.structs import replace

from ledger.commands.draft import Draft
from ledger.commands.rolling.attempts import Occasion, Way
from ledger.errors import Omit, Refused, Use
from ledger.inputs import Call
from ledger.kinds import Kind
from ledger.projections.characters import Character
from ledger.reading import fights, names, state

Bands = dict[str, tuple[int, ...]]


def in_full(draft: Draft, command: Call) -> Call:
    """To roll again with nobody named is to roll for everyone. The hidden stay so."""
    history = draft.history
    if not command.again or not (now := fights.fight(history)):
        return command
    if not command.parties:
        usually = state.rulebook(history).kind(command.kind).usually
        cast = (who for who in state.sheets(history, now.order).values() if not who.retired)
        living = (who for who in cast if fights.look(history, who) != "dead")
        command = replace(command, parties=[(who.name, usually) for who in living])
    rolling = names.several(history, [name for name, _ in command.parties])
    unseen = [
        who.band if now.band_of(who.id) else who.name
        for who in rolling
        if who.id in fights.hidden(history)
    ]
    return replace(command, hidden=[*command.hidden, *unseen])


def banded(draft: Draft, command: Call, kind: Kind, ways: list[Way]) -> tuple[list[Way], Bands]:
    """Who rolls: of a band that goes together, only its first member."""
    if kind.against != "order":
        options = {"join": command.join, "together": command.together, "again": command.again}
        for name, given in options.items():
            if given:
                raise Refused("Only initiative has {option}.", option=Omit(name))
        return ways, {}
    _check_the_fight(draft, command, ways)
    now, bands = fights.fight(draft.history), Bands()
    for way in ways:
        who = way.who
        if now and command.again and (band := now.band_of(who.id)):
            bands.setdefault(band, tuple(dict.fromkeys((who.id, *now.bands[band]))))
        elif command.together and who.band:
            bands[who.band] = (*bands.get(who.band, ()), who.id)
    followers = {who for members in bands.values() for who in members[1:]}
    return [way for way in ways if way.who.id not in followers], bands


def everyone(occasion: Occasion, bands: Bands) -> list[Character]:
    """Those who roll, and those whom they roll for."""
    followers = [who for members in bands.values() for who in members[1:]]
    return [*occasion.cast, *state.sheets(occasion.draft.history, followers).values()]


def hidden(occasion: Occasion, bands: Bands, typed: Sequence[str]) -> set[int]:
    """A band that shares a roll is hidden as one, whichever of its members are named."""
    whole = dataclasses.replace(occasion, cast=everyone(occasion, bands))
    named = {who for name in typed for who in whole.meant(name, "hidden")}
    return named.union(*(members for members in bands.values() if named.intersection(members)))


def _check_the_fight(draft: Draft, command: Call, ways: list[Way]) -> None:
    now = fights.fight(draft.history)
    if command.join and command.again:
        raise Refused(
            "{join} and {again} cannot go together.", "Choose one.",
            join=Omit("join"), again=Omit("again"),
        )  # fmt: skip
    if (command.join or command.again) and now is None:
        raise Refused(
            "There is no fight to {do}.", "Leave out {option} to start one.",
            do="join" if command.join else "roll again for",
            option=Omit("join" if command.join else "again"),
        )  # fmt: skip
    for way in ways:
        if command.join and now and way.who.id in now.order:
            raise Refused(
                "{name} is in the fight already.", "To give them another place, use {move}.",
                name=way.who.name, move=Use("move_turn"),
            )  # fmt: skip
