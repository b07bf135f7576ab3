"""The circumstances in force, and what each bears on."""

from collections.abc import Iterable

from ledger.events import Attempt, CircumstanceAdded, Ended, Entry, of_kinds
from ledger.kinds import Kind
from ledger.words import key

Circumstances = dict[int, CircumstanceAdded]


def circumstances(entries: Iterable[Entry], so_far: Circumstances | None = None) -> Circumstances:
    in_force = {} if so_far is None else so_far
    for entry in of_kinds(entries, Ended, CircumstanceAdded):
        match event := entry.event:
            case Ended():
                in_force.pop(event.target, None)
            case CircumstanceAdded():
                in_force[entry.n] = event
    return in_force


def bears_on(circumstance: CircumstanceAdded, kind: Kind, task: str, attempt: Attempt) -> bool:
    if circumstance.characters and attempt.character not in circumstance.characters:
        return False
    if circumstance.task and key(circumstance.task) != key(task):
        return False
    if kind.uses in ("attack", "life"):
        return ("attacks" if kind.uses == "attack" else "saves") in circumstance.on
    if kind.uses == "save":
        return not {"saves", f"{attempt.ability} saves"}.isdisjoint(circumstance.on)
    used = {attempt.ability, attempt.skill}
    # Such as "initiative", or "passive perception".
    named = {"checks", *used, kind.name, *(f"{kind.name} {name}" for name in used)}
    return not named.isdisjoint(circumstance.on or ["checks"])
