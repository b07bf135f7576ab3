"""From what was typed to the characters that were meant."""

from collections.abc import Iterable

from ledger.errors import Refused, StoreFailed
from ledger.events import CharacterAdded, Naming
from ledger.projections.characters import Character
from ledger.reading import state, topics
from ledger.reading.history import History
from ledger.words import key, limited, listed, pick, starting

PARTY = "party"


def named(history: History, name: str) -> Character | None:
    """The bearer of exactly this name, found without reading the whole roster."""
    topic = topics.name(limited(name, "name"))

    def ever_so_called() -> set[int]:
        return {
            entry.event.character if isinstance(entry.event, Naming) else entry.n
            for entry in history.read(topic).live
            if isinstance(entry.event, CharacterAdded | Naming)
        }

    bearers = history.recall(topic, ever_so_called)
    found = state.sheets(history, bearers).values() if bearers else ()
    return next((character for character in found if key(character.name) == key(name)), None)


def among(
    typed: str, cast: Iterable[Character], way_out: str, what: str = "character"
) -> list[Character]:
    """A name or its start, a band, the party, or a list of these."""
    everyone = list(cast)
    active = [character for character in everyone if not character.retired]
    choices: dict[str, list[Character]] = {}
    for character in active:
        if character.band:
            choices.setdefault(character.band, []).append(character)
    for band, members in choices.items():
        # Rolling for an open band must not introduce a secret one of the same name.
        if not all(member.secret for member in members):
            choices[band] = [member for member in members if member.known]
    if exact := [character for character in everyone if key(character.name) == key(typed)]:
        return exact
    if key(typed) == PARTY:
        if party := [character for character in active if not character.npc]:
            return party
        raise Refused(f"The party has no player characters. {way_out}")
    if "," in typed:
        parts = filter(key, typed.split(","))
        return [found for part in parts for found in among(part, everyone, way_out, what)]
    # The start of a band's name means the band, not each of its members.
    bands = starting(typed, choices)
    choices |= {character.name: [character] for character in active if character.band not in bands}
    return pick(typed, choices, what, way_out)


def several(history: History, names: Iterable[str]) -> list[Character]:
    found: dict[int, Character] = {}
    for typed in names:
        if character := named(history, typed):
            found[character.id] = character
            continue
        way_out = "See `character list`, or add one with `character add`."
        meant = [who.id for who in among(typed, state.roster(history).values(), way_out)]
        sheets = state.sheets(history, meant)
        if len(sheets) < len(set(meant)):
            raise StoreFailed("The topic index has lost a sheet.", "`rebuild` mends the index.")
        found |= {who: sheets[who] for who in meant}
    if not found:
        raise Refused("Name at least one character.")
    return list(found.values())


def one(history: History, name: str) -> Character:
    return only(several(history, [name]), name)


def player(history: History, name: str) -> Character:
    who = one(history, name)
    if who.npc or who.secret:
        raise Refused(f"{who.name} is not in the party. Only a player character has a seat.")
    return who


def only(found: list[Character], typed: str) -> Character:
    if len(found) != 1:
        raise Refused(f"'{typed}' is {listed(who.name for who in found)}. Name just one here.")
    return found[0]
