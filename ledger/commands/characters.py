"""Adding characters and changing their sheets."""

from collections.abc import Collection, Iterable, Sequence

from msgspec.structs import replace

from ledger import events, inputs
from ledger.commands import traits
from ledger.commands.draft import Draft, decide
from ledger.errors import Field, Give, Omit, Refused, uses
from ledger.events import Trait
from ledger.projections.characters import Character, Line
from ledger.reading import names, state
from ledger.requests import Sheet
from ledger.rules import powers
from ledger.rules.rulebook import Rulebook
from ledger.words import key, listed, phrase, resembling, within

MAX_BAND = 100
_LEVEL: Line = ("level", "")
_CR: Line = ("cr", "")


@decide.register
def add(command: inputs.AddCharacter, draft: Draft) -> int:
    book, npc = _rules_for(draft, command.sheet), command.npc or command.ally
    secret = npc if command.secret is None else command.secret
    typed = traits.of(command.sheet, book)
    _warn_of_new_skills(draft, book, typed)
    lines = tuple(with_defaults(typed, book).values())
    event = events.CharacterAdded(phrase(command.name, "name"), lines, npc, ally=command.ally)
    _warn_of_costs(
        draft, event.name, lines, [line.name for line in lines if line.kind == "counter"]
    )
    return add_some(draft, event, command.count, secret, command.note)[0]


def _rules_for(draft: Draft, sheet: Sheet) -> Rulebook:
    """A skill that another sheet has named keeps its spelling."""
    history = draft.history
    return state.rulebook_with_every_skill(history) if sheet.skills else state.rulebook(history)


def _warn_of_new_skills(draft: Draft, book: Rulebook, lines: Iterable[Line]) -> None:
    for kind, name in lines:
        if (
            kind == "rating"
            and name not in book.skills
            and (near := resembling(name, book.skills, 0.8))
        ):
            draft.warn(f"{name} is a new skill, and is not {listed(near, 'or')}.")


def add_some(
    draft: Draft, event: events.CharacterAdded, count: int, secret: bool, note: str
) -> list[int]:
    """One, or a numbered band."""
    added = [event]
    if within(count, 1, MAX_BAND, Field("count")) > 1:
        if not event.npc:
            raise Refused(
                "{count} makes a band of NPCs.", "Add {npc}.", count=Field("count"), npc=Give("npc")
            )
        members = _numbered(draft, event.name, count, secret)
        added = [replace(event, name=member, band=event.name) for member in members]
    check_free(draft, event.name)
    return [draft.add(each, secret=secret, note=note) for each in added]


@decide.register
def copy(command: inputs.CopyCharacter, draft: Draft) -> int:
    """What is secret of the sheet is as secret in the copy."""
    cast = names.several(draft.history, [command.name], absent_too=True)
    of_one_band = len({each.band or each.id for each in cast}) == 1
    who = cast[0] if of_one_band else names.only(cast, command.name)
    shown = who if who.secret else public_sheet(draft, who)
    npc = who.npc or command.count > 1 or bool(command.ally)
    ally = who.ally if command.ally is None else command.ally
    event = events.CharacterAdded(
        phrase(command.new, "name"), tuple(shown.traits.values()), npc, ally=ally
    )
    added = add_some(draft, event, command.count, who.secret, command.note)
    hidden = tuple(line for name, line in who.traits.items() if shown.traits.get(name) != line)
    struck = tuple(Trait(*name) for name in shown.traits if name not in who.traits)
    if hidden or struck:
        rules = state.rulebook(draft.history).system.id
        for n in added:
            draft.add(events.SheetChanged(n, hidden, struck, rules), secret=True)
    return added[0]


def _warn_of_costs(draft: Draft, name: str, lines: Iterable[Trait], held: Collection[str]) -> None:
    for line in lines:
        for cost in line.power.spends if line.power else ():
            if powers.cost(cost, held)[0] is None:
                draft.warn(f"{name} has no {cost} yet, and cannot use {line.name} without it.")


def _numbered(draft: Draft, name: str, count: int, secret: bool) -> list[str]:
    """An open band is numbered as if there were no secret one, which makes way for it."""
    everyone = {key(who.name): who for who in state.roster(draft.history).values()}
    numbered = [f"{name} {number}" for number in range(1, len(everyone) + count + 1)]
    taken = {named for named, who in everyone.items() if secret or who.known}
    members = [member for member in numbered if key(member) not in taken][:count]
    spare = (each for each in numbered if key(each) not in everyone and each not in members)
    for member in members:
        if who := everyone.get(key(member)):
            new = next(spare)
            draft.add(events.CharacterRenamed(who.id, new, who.name), secret=True)
            draft.warn(f"The secret {who.name} is now {new}, so that no number gives it away.")
    return members


def with_defaults(lines: dict[Line, Trait], book: Rulebook) -> dict[Line, Trait]:
    scores = book.system.scores
    if not scores.written:
        return lines
    defaults = [lines.get(_CR, Trait("level", value=1))]
    defaults += [Trait("score", ability, scores.default) for ability in book.system.abilities]
    return {(trait.kind, trait.name): trait for trait in defaults} | lines


def check_free(draft: Draft, name: str, holder: int | None = None) -> None:
    if key(name) == names.PARTY or ":" in name or "=" in name:
        raise Refused("A name cannot be 'party' or hold : or =.", "Choose another.")
    bearer = names.named(draft.history, name)
    if bearer and bearer.id != holder:
        raise Refused(
            "There is already a character called {name}.",
            "Choose another name, or use {change_character} or {rename_character}.",
            name=bearer.name, **uses("change_character", "rename_character"),
        )  # fmt: skip


@decide.register
def change(command: inputs.ChangeCharacter, draft: Draft) -> int:
    book = _rules_for(draft, command.sheet)
    for character in names.several(draft.history, [command.name]):
        # A public "+1" counts from what the players know.
        known = character if command.secret or character.secret else public_sheet(draft, character)
        held = [counter.name for counter in state.purse(draft.history, character.id).held]
        lines = traits.of(command.sheet, book, known, held)
        held += [name for kind, name in lines if kind == "counter"]
        _warn_of_costs(draft, character.name, lines.values(), held)
        _warn_of_new_skills(draft, book, lines)
        _take_side(draft, character, command)
        gone = [
            line for typed in command.remove for line in traits.to_remove(typed, character, book)
        ]
        own = _keeping_printed_bonuses(lines, character)
        write_changes(draft, character, own, gone, command.secret, command.note)
    if not draft.entries:
        raise Refused("That changes nothing on the sheet.", "See {character}.", **uses("character"))
    return draft.entries[0].n


def _keeping_printed_bonuses(lines: dict[Line, Trait], who: Character) -> dict[Line, Trait]:
    """Doubling a skill implies the skill, which must not replace the one that the sheet has."""
    doubled = {("skill", skill) for kind, skill in lines if kind == "double"}
    implied = [line for line, trait in lines.items() if line in doubled and trait.value is None]
    typed = {line: trait for line, trait in lines.items() if line not in implied}
    return typed | {line: lines[line] for line in implied if not who.has(*line)}


def _take_side(draft: Draft, who: Character, command: inputs.ChangeCharacter) -> None:
    if command.ally is not None and not who.npc:
        raise Refused(
            "{name} is in the party, and only an NPC is an ally.", "Leave out {ally}.",
            name=who.name, ally=Omit("ally"),
        )  # fmt: skip
    if command.ally not in (None, who.ally):
        event = events.SideTaken(who.id, bool(command.ally))
        draft.add(event, secret=command.secret or not who.known, note=command.note)


def write_changes(
    draft: Draft,
    character: Character,
    lines: dict[Line, Trait],
    remove: Collection[Line],
    secret: bool,
    note: str,
) -> None:
    """Record only what differs. Removing a line that was secret is as secret as the line."""
    secret = secret or character.secret
    shown = character if secret else public_sheet(draft, character)
    other_rank = [other for one, other in ((_LEVEL, _CR), (_CR, _LEVEL)) if one in lines]
    gone = [Trait(*line) for line in [*remove, *other_rank] if line not in lines]
    new = tuple(
        trait
        for line, trait in lines.items()
        if not trait == character.traits.get(line) == shown.traits.get(line)
    )
    removed = tuple(trait for trait in gone if shown.has(trait.kind, trait.name))
    unseen = tuple(
        trait for trait in gone if trait not in removed and character.has(trait.kind, trait.name)
    )
    for added, struck, sealed in ((new, removed, secret), ((), unseen, True)):
        if added or struck:
            resized = any(trait.kind == "hp" for trait in added)
            rules = state.rulebook(draft.history).system.id if resized else ""
            event = events.SheetChanged(character.id, added, struck, rules)
            draft.add(event, secret=sealed, note=note)


def public_sheet(draft: Draft, character: Character) -> Character:
    return state.sheets(draft.history.public(), [character.id])[character.id]


def as_known(draft: Draft, character: Character) -> Character:
    """The sheet that typed names are looked up on. A player must not find a secret by guessing."""
    return public_sheet(draft, character) if draft.seat else character


@decide.register
def rename(command: inputs.RenameCharacter, draft: Draft) -> int:
    character, new = names.one(draft.history, command.old), phrase(command.new, "name")
    check_free(draft, new, character.id)
    event = events.CharacterRenamed(character.id, new, character.name)
    return draft.add(event, secret=not character.known, note=command.note)


@decide.register
def retire(command: inputs.RetireCharacter, draft: Draft) -> int:
    cast = active(draft, [command.name], absent_too=True)
    return draft.add_all(
        ((events.CharacterRetired(character.id), not character.known) for character in cast),
        command.note,
    )


def one_active(draft: Draft, typed: str) -> Character:
    return names.only(active(draft, [typed]), typed)


def active(draft: Draft, typed: Sequence[str], absent_too: bool = False) -> list[Character]:
    cast = names.several(draft.history, typed, absent_too)
    for character in cast:
        if character.retired:
            raise Refused(
                "{name} has retired.",
                "To bring them back, find that entry in {log} with {search}, and use {void}.",
                name=character.name, search=Field("search", "retires"), **uses("log", "void"),
            )  # fmt: skip
    return cast
