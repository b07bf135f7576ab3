"""Adding characters and changing their sheets."""

from collections.abc import Collection, Sequence

from ledger import events
from ledger.commands import traits
from ledger.commands.draft import Draft
from ledger.errors import Refused
from ledger.events import Trait
from ledger.projections.characters import Character, Line
from ledger.reading import names, state
from ledger.requests import Sheet
from ledger.rules.rulebook import Rulebook
from ledger.words import key, phrase, within

MAX_BAND = 100
_LEVEL: Line = ("level", "")
_CR: Line = ("cr", "")


def add(
    draft: Draft, name: str, sheet: Sheet, npc: bool, secret: bool, count: int, note: str
) -> list[int]:
    book, name = state.rulebook(draft.history), phrase(name, "name")
    lines = tuple(with_defaults(traits.of(sheet, book), book).values())
    band, members = "", [name]
    if within(count, 1, MAX_BAND, "--count") > 1:
        if not npc:
            raise Refused("--count makes a band of NPCs. Add --npc.")
        taken = {key(character.name) for character in state.roster(draft.history).values()}
        numbered = (f"{name} {number}" for number in range(1, len(taken) + count + 1))
        band, members = name, [member for member in numbered if key(member) not in taken][:count]
    for new in {name, *members}:
        check_free(draft, new)
    return [
        draft.add(events.CharacterAdded(member, lines, npc, band), secret=secret, note=note)
        for member in members
    ]


def with_defaults(lines: dict[Line, Trait], book: Rulebook) -> dict[Line, Trait]:
    defaults = [lines.get(_CR, Trait("level", value=1))]
    defaults += [Trait("score", ability, 10) for ability in book.system.abilities]
    return {(trait.kind, trait.name): trait for trait in defaults} | lines


def check_free(draft: Draft, name: str, holder: int | None = None) -> None:
    if key(name) == names.PARTY or ":" in name or "=" in name:
        raise Refused("A name cannot be 'party' or hold : or =. Choose another.")
    bearer = names.named(draft.history, name)
    if bearer and bearer.id != holder:
        raise Refused(
            f"There is already a character called {bearer.name}. Choose another name, "
            "or use `character set` or `character rename`."
        )


def change(
    draft: Draft, name: str, sheet: Sheet, remove: Sequence[str], secret: bool, note: str
) -> list[int]:
    lines = traits.of(sheet, state.rulebook(draft.history))
    written = []
    for character in names.several(draft.history, [name]):
        gone = [line for typed in remove for line in traits.to_remove(typed, character)]
        # Doubling a skill implies it, but must not wipe out a printed bonus.
        implied = {("skill", skill) for kind, skill in lines if kind == "double"}
        own = {k: v for k, v in lines.items() if v.value is not None or k not in implied}
        own |= {k: v for k, v in lines.items() if not character.has(*k)}
        written += write_changes(draft, character, own, gone, secret, note)
    if not written:
        raise Refused("That changes nothing on the sheet. See `character set --help`.")
    return written


def write_changes(
    draft: Draft,
    character: Character,
    lines: dict[Line, Trait],
    remove: Collection[Line],
    secret: bool,
    note: str,
) -> list[int]:
    """Record only what differs. Removing a line that was secret is as secret as the line."""
    secret = secret or character.sealed
    shown = character if secret else public_sheet(draft, character)
    other_rank = [_CR] * (_LEVEL in lines) + [_LEVEL] * (_CR in lines)
    gone = [Trait(*line) for line in [*remove, *other_rank] if line not in lines]
    new = tuple(
        trait
        for line, trait in lines.items()
        if not trait == character.traits.get(line) == shown.traits.get(line)
    )
    removed = tuple(trait for trait in gone if shown.has(trait.kind, trait.name))
    unseen = tuple(t for t in gone if t not in removed and character.has(t.kind, t.name))
    changes = [(new, removed, secret), ((), unseen, True)]
    return [
        draft.add(events.SheetChanged(character.id, added, struck), secret=sealed, note=note)
        for added, struck, sealed in changes
        if added or struck
    ]


def public_sheet(draft: Draft, character: Character) -> Character:
    return state.sheets(draft.history.public(), [character.id])[character.id]


def rename(draft: Draft, old: str, new: str, note: str) -> int:
    character, new = names.one(draft.history, old), phrase(new, "name")
    check_free(draft, new, character.id)
    event = events.CharacterRenamed(character.id, new, character.name)
    return draft.add(event, secret=not character.known, note=note)


def retire(draft: Draft, name: str, note: str) -> list[int]:
    return [
        draft.add(events.CharacterRetired(character.id), secret=not character.known, note=note)
        for character in active(draft, [name])
    ]


def active(draft: Draft, typed: Sequence[str]) -> list[Character]:
    cast = names.several(draft.history, typed)
    for character in cast:
        if character.retired:
            raise Refused(
                f"{character.name} has retired. To bring them back, find that entry with "
                "`log --search retires`, and `void` it."
            )
    return cast
