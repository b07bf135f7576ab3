"""Bringing in the sheets that an importer found, and only what differs."""

import itertools
import re

from msgspec.structs import replace

from ledger.commands import characters, traits
from ledger.commands.draft import Draft
from ledger.commands.effects import circumstances
from ledger.errors import Omit, Refused, Use
from ledger.events import NOBODY, CharacterAdded, Trait
from ledger.imports.results import ImportedSheet
from ledger.imports.sheets import FoundSheet
from ledger.projections.characters import Character, Line, characters as characters_in
from ledger.reading import names, state
from ledger.requests import Sheet
from ledger.rules.rulebook import Rulebook
from ledger.words import key, phrase


def name_of(found: FoundSheet) -> str:
    """Commands use : and = after a name. A comma can stay: a whole name is tried before a list."""
    return phrase(re.sub("[:=]+", " - ", found.name), "name")


def check_band(draft: Draft, found: FoundSheet) -> None:
    if not found.npc:
        raise Refused(
            "{count} makes a band of NPCs, and {name} is not one.", "Leave it out.",
            count=Omit("count"), name=found.name,
        )  # fmt: skip
    if who := names.named(draft.history, name_of(found)):
        raise Refused(
            "There is already a character called {name}.", "Free the name with {rename}.",
            name=who.name, rename=Use("rename_character", who.name),
        )  # fmt: skip


def add_sheet(draft: Draft, found: FoundSheet, count: int, note: str) -> list[ImportedSheet]:
    """Refuses before it drafts anything, so that the other sheets can go on."""
    book, name = state.rulebook(draft.history), name_of(found)
    if key(name) != key(found.name):
        found.left_out.append(f"the name '{found.name}', since a name cannot hold : or =")
    if character := names.named(draft.history, name):
        there = [character]
    else:
        there = _band(draft, name) if found.npc else []
    done = [_update(draft, book, found, who, note) for who in there]
    if count > len(there):
        done += _add(draft, book, found, there, count - len(there), note)
    return done


def _band(draft: Draft, name: str) -> list[Character]:
    everyone = state.roster(draft.history).values()
    members = [who.id for who in everyone if key(who.band) == key(name) and not who.retired]
    return list(state.sheets(draft.history, members).values()) if members else []


def _add(
    draft: Draft, book: Rulebook, found: FoundSheet, band: list[Character], count: int, note: str
) -> list[ImportedSheet]:
    name = band[0].band if band else name_of(found)
    lines, left_out = _lines(found, book, Character(NOBODY, name))
    whole = characters.with_defaults(lines, book)
    left_out += [
        f"no {trait.name or trait.kind} in the file, so it is {trait.value}"
        for line, trait in whole.items()
        if line not in lines
    ]
    event = CharacterAdded(name, tuple(whole.values()), found.npc)
    if band and count == 1:  # One by itself would get no number.
        numbered = (f"{name} {number}" for number in itertools.count(1))
        free = next(each for each in numbered if not names.named(draft.history, each))
        event = replace(event, name=free, band=name)
    added = characters.add_some(draft, event, count, found.npc, note)
    done = []
    for who in characters_in(draft.entries[-len(added) :]).values():
        changes = [trait.words for trait in lines.values()]
        changes += _feats(draft, book, who, found, left_out)
        done.append(ImportedSheet(who.name, "added", changes, sorted(set(left_out))))
    return done


def _update(
    draft: Draft, book: Rulebook, found: FoundSheet, character: Character, note: str
) -> ImportedSheet:
    # What the GM has changed in secret is no business of the file's.
    shown = character if character.secret else characters.public_sheet(draft, character)
    lines, left_out = _lines(found, book, shown)
    lost = _lost(found, shown, lines)
    changes = [trait.words for line, trait in lines.items() if shown.traits.get(line) != trait]
    changes += [f"no longer {shown.traits[line].words}" for line in lost]
    characters.write_changes(draft, shown, lines, lost, False, note)
    changes += _feats(draft, book, shown, found, left_out)
    status = "changed" if changes else "unchanged"
    return ImportedSheet(shown.name, status, changes, sorted(set(left_out)))


def _feats(
    draft: Draft, book: Rulebook, who: Character, found: FoundSheet, left_out: list[str]
) -> list[str]:
    """Adds those that are new, and returns their labels."""
    in_force = state.in_force(draft.history, [who.id]).values() if found.feats else ()
    held = {key(circumstance.label) for circumstance in in_force if circumstance.characters}
    added = []
    for label, effect in found.feats.items():
        if key(label) in held:
            continue
        try:
            draft.add(circumstances.event_of(book, label, effect, [who]), secret=who.secret)
        except Refused as refusal:
            left_out.append(_refused(label, refusal))
        else:
            added.append(label)
    return added


def _refused(what: str, refusal: Refused) -> str:
    return f"{what} ({refusal.worded(advice=False).removesuffix('.')})"


def _lines(
    found: FoundSheet, book: Rulebook, who: Character
) -> tuple[dict[Line, Trait], list[str]]:
    lines: dict[Line, Trait] = {}
    left_out = list(found.left_out)
    for sheet in found.vital:
        if foreign := sheet.scores.keys() - book.system.abilities.keys():
            left_out += [f"{name} (not an ability in {book.system.name})" for name in foreign]
        else:
            lines |= traits.of(_in_range(sheet, book, left_out) if found.npc else sheet, book)
    # Powers come last, since they name attacks and counters.
    for name, sheet in sorted(found.lines.items(), key=lambda line: bool(line[1].powers)):
        try:
            if any(re.search(r"\battacks? with ", power) for power in sheet.powers):
                book.allow("attack", "An attack")
            named = sheet.counters or sheet.powers
            so_far = Character(who.id, who.name, traits=who.traits | lines) if named else None
            for line, trait in traits.of(sheet, book, so_far).items():
                if trait.per == "turn":
                    book.allow("initiative", "Counting turns")
                if lines.setdefault(line, trait) != trait and (sheet.attacks or named):
                    raise Refused("another {kind} has its name", kind=trait.kind)
        except Refused as refusal:
            if sheet.attacks:
                found.covers.discard("attack")
            if sheet.attacks or sheet.ac is not None or sheet.hp is not None:
                found.ready = found.ready and not book.system.has("attacks")
            left_out.append(_refused(name, refusal))
    return lines, left_out


def _in_range(sheet: Sheet, book: Rulebook, left_out: list[str]) -> Sheet:
    """Bestiaries give a spell's hand a score of 0, and a great dragon one of 36."""
    least, most, *_ = book.system.scores
    scores = {name: min(max(least, int(score)), most) for name, score in sheet.scores.items()}
    left_out += [
        f"{name} {sheet.scores[name]} (a score is from {least} to {most}, so it is {score})"
        for name, score in scores.items()
        if score != sheet.scores[name]
    ]
    return Sheet(level=sheet.level, scores=scores)


def _lost(found: FoundSheet, character: Character, lines: dict[Line, Trait]) -> list[Line]:
    """The character's lines that the file would have had, if they still held."""

    def is_covered(line: Line) -> bool:
        kind, name = line
        # No file covers counters or powers as a whole, since any may be the GM's own.
        if kind not in found.covers and not (kind == "power" and name in found.owns):
            return False
        of_a_skill = kind in ("skill", "double", "specialty", "expertise-die")
        return not of_a_skill or found.knows is None or name.partition(":")[0] in found.knows

    # A power needs its attacks.
    powers = (trait.power for trait in (character.traits | lines).values() if trait.power)
    kept = lines.keys() | {("attack", name) for power in powers for name in power.attacks}
    return [line for line in character.traits if line not in kept and is_covered(line)]
