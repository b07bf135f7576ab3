"""Rolls that are saved on a sheet, and taken by name."""

from typing import NamedTuple

from ledger import topics
from ledger.errors import Field, Refused
from ledger.events import CharacterAdded, SheetChanged
from ledger.projections.characters import Character
from ledger.reading import state
from ledger.reading.history import History
from ledger.words import key, listed


class Saved(NamedTuple):
    """Dice, and whose they are."""

    owner: Character
    expression: str
    secret: bool
    name: str = ""


def find(history: History, typed: str, roller: Character) -> Saved | None:
    """The roller's own; or with nobody named, that of the one sheet that has it."""
    if not typed.strip()[:1].isalpha():
        return None
    owners = [roller]
    if not roller.id:
        written = (entry for entry in history.read(topics.saved_roll(typed)).live)
        ids = {
            entry.event.character if isinstance(entry.event, SheetChanged) else entry.n
            for entry in written
            if isinstance(entry.event, CharacterAdded | SheetChanged)
        }
        owners = [who for who in state.sheets(history, ids).values() if not who.retired]
    found = [
        Saved(
            who,
            str(who.traits["roll", name].value),
            who.secret or who.sources["roll", name] in history.secrets,
            name,
        )
        for who in owners
        for name in who.names("roll")
        if key(name) == key(typed)
    ]
    if len(found) > 1:
        raise Refused(
            "{owners} each have that roll.", "Say whose with {who}.",
            owners=listed(saved.owner.name for saved in found), who=Field("character", "NAME"),
        )  # fmt: skip
    return found[0] if found else None
