"""Bringing in the sheets that an importer found, and only what differs."""

import re

from ledger.commands import characters, traits
from ledger.commands.draft import Draft
from ledger.commands.effects import circumstances
from ledger.errors import Refused
from ledger.events import CharacterAdded, Trait
from ledger.imports.results import ImportedSheet
from ledger.imports.sheets import FoundSheet
from ledger.projections.characters import Character, Line
from ledger.reading import names, state
from ledger.rules.rulebook import Rulebook
from ledger.words import key, phrase


def name_of(found: FoundSheet) -> str:
    """Commands use : and = after a name. A comma can stay: a whole name is tried before a list."""
    return phrase(re.sub("[:=]+", " - ", found.name), "name")


def add_sheet(draft: Draft, found: FoundSheet, note: str) -> ImportedSheet:
    """Refuses before it drafts anything, so that the other sheets can go on."""
    book, name = state.rulebook(draft.history), name_of(found)
    lines, left_out = _lines(found, book)
    if key(name) != key(found.name):
        left_out.append(f"the name '{found.name}', since a name cannot hold : or =")
    character = names.named(draft.history, name)
    if character is None:
        characters.check_free(draft, name)
        whole = characters.with_defaults(lines, book)
        left_out += [
            f"no {trait.name or trait.kind} in the file, so it is {trait.value}"
            for line, trait in whole.items()
            if line not in lines
        ]
        event = CharacterAdded(name, tuple(whole.values()), found.npc)
        who = Character(draft.add(event, secret=found.npc, note=note), name, secret=found.npc)
        changes = [
            *(trait.words for trait in lines.values()),
            *_feats(draft, book, who, found, left_out),
        ]
        return ImportedSheet(name, "added", changes, sorted(left_out))
    # What the GM has changed in secret is no business of the file's.
    shown = character if character.secret else characters.public_sheet(draft, character)
    lost = _lost(found, shown, lines)
    changes = [trait.words for line, trait in lines.items() if shown.traits.get(line) != trait]
    changes += [f"no longer {shown.traits[line].words}" for line in lost]
    characters.write_changes(draft, shown, lines, lost, False, note)
    changes += _feats(draft, book, shown, found, left_out)
    return ImportedSheet(
        shown.name, "changed" if changes else "unchanged", changes, sorted(left_out)
    )


def _feats(
    draft: Draft, book: Rulebook, who: Character, found: FoundSheet, left_out: list[str]
) -> list[str]:
    """Those that are new."""
    held = state.in_force(draft.history, [who.id]).values() if found.feats else ()
    new = [
        feat
        for feat in found.feats
        if key(feat) not in (key(c.label) for c in held if c.characters)
    ]
    for label in list(new):
        try:
            draft.add(
                circumstances.event_of(book, label, found.feats[label], [who]), secret=who.secret
            )
        except Refused as refusal:
            new.remove(label)
            left_out.append(f"{label} ({refusal.worded(advice=False).removesuffix('.')})")
    return new


def _lines(found: FoundSheet, book: Rulebook) -> tuple[dict[Line, Trait], list[str]]:
    lines: dict[Line, Trait] = {}
    left_out = list(found.left_out)
    for sheet in found.vital:
        if foreign := sheet.scores.keys() - book.system.abilities.keys():
            left_out += [f"{name} (not an ability in {book.system.name})" for name in foreign]
        else:
            lines |= traits.of(sheet, book)
    for name, sheet in found.lines.items():
        try:
            for line, trait in traits.of(sheet, book).items():
                if lines.setdefault(line, trait) != trait and sheet.attacks:
                    raise Refused("another attack has its name")
        except Refused as refusal:
            if sheet.attacks:
                found.covers.discard("attack")
            left_out.append(f"{name} ({refusal.worded(advice=False).removesuffix('.')})")
    return lines, left_out


def _lost(found: FoundSheet, character: Character, lines: dict[Line, Trait]) -> list[Line]:
    def known_to_file(line: Line) -> bool:
        of_a_skill = line[0] in ("skill", "double", "specialty", "expertise-die")
        return not of_a_skill or found.knows is None or line[1].partition(":")[0] in found.knows

    covered = (line for line in character.traits if line[0] in found.covers)
    return [line for line in covered if line not in lines and known_to_file(line)]
