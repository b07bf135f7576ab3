"""From what was typed to the characters that were meant."""

from collections.abc import Callable, Iterable

from ledger import topics
from ledger.errors import Advice, Refused, StoreFailed, uses
from ledger.events import CharacterAdded, Naming
from ledger.projections.characters import Character
from ledger.reading import fights, state
from ledger.reading.history import History
from ledger.words import key, limited, listed, pick, starting

PARTY = "party"
_UNKNOWN = Advice(
    "See {characters}, or use {add_character}.", **uses("characters", "add_character")
)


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
    typed: str, cast: Iterable[Character], advice: Advice, what: str = "character",
    present: Callable[[Character], bool] = bool,
) -> list[Character]:  # fmt: skip
    """A name or its start, a band, the party, or a list. A group is those who are `present`."""
    everyone = list(cast)
    if exact := [who for who in everyone if key(who.name) == key(typed)]:
        return exact
    active = [who for who in everyone if not who.retired]
    if key(typed) == PARTY:
        if party := [who for who in active if not who.npc and present(who)]:
            return party
        raise Refused("The party has no player characters.", advice.text, **advice.facts)
    if "," in typed:
        parts = filter(key, typed.split(","))
        return [who for part in parts for who in among(part, everyone, advice, what, present)]
    choices = _bands(active)
    # The start of a band's name means the band, not each of its members.
    bands = starting(typed, choices)
    choices |= {who.name: [who] for who in active if who.band not in bands}
    found = pick(typed, choices, what, advice)
    if found[0].band in bands and not (found := list(filter(present, found))):
        raise Refused("All of '{typed}' are dead.", "Name one of them.", typed=typed)
    return found


def _bands(cast: Iterable[Character]) -> dict[str, list[Character]]:
    bands: dict[str, list[Character]] = {}
    for who in cast:
        if who.band:
            bands.setdefault(who.band, []).append(who)
    for band, members in bands.items():
        # Rolling for an open band must not introduce a secret one of the same name.
        if not all(member.secret for member in members):
            bands[band] = [member for member in members if member.known]
    return bands


def several(history: History, names: Iterable[str], absent_too: bool = False) -> list[Character]:
    """A group leaves out its dead, and the party whoever the players have not heard of."""

    def present(who: Character) -> bool:
        return absent_too or ((who.npc or who.known) and fights.look(history, who) != "dead")

    found: dict[int, Character] = {}
    for typed in names:
        if character := named(history, typed):
            found[character.id] = character
            continue
        roster = state.roster(history).values()
        meant = [who.id for who in among(typed, roster, _UNKNOWN, present=present)]
        sheets = state.sheets(history, meant)
        if len(sheets) < len(set(meant)):
            raise StoreFailed(
                "The topic index has lost a sheet.", "Mend it with {rebuild}.", **uses("rebuild")
            )
        found |= {who: sheets[who] for who in meant}
    if not found:
        raise Refused("Name at least one character.")
    return list(found.values())


def in_turn(history: History, typed: Iterable[str]) -> list[Character]:
    """As they were named, where one may come twice."""
    parts = (
        part for text in typed for part in ([text] if named(history, text) else text.split(","))
    )
    return [who for part in parts if part.strip() for who in several(history, [part])]


def one(history: History, name: str) -> Character:
    return only(several(history, [name]), name)


def player(history: History, name: str) -> Character:
    who = one(history, name)
    if who.npc or who.secret:
        raise Refused(
            "{name} is not in the party.", "Only a player character has a seat.", name=who.name
        )
    return who


def only(found: list[Character], typed: str) -> Character:
    if len(found) != 1:
        raise Refused(
            "'{typed}' is {found}.",
            "Name just one here.",
            typed=typed,
            found=listed(who.name for who in found),
        )
    return found[0]
