"""How much of an entry can be proved, and how much is somebody's word."""

from collections.abc import Iterator

from ledger.events import DiceFell, Entry
from ledger.reports.items import Participant
from ledger.reports.rolls import Telling

OF_DICE = {
    "drawn": "Drawn dice: a receipt proves that they have not changed since. That the GM's "
    "computer drew them fairly, and only once, is the GM's word.",
    "entered": "Entered dice: a receipt proves that they have not changed since. What the dice "
    "showed is the word of whoever read them out.",
    "imported": "Imported dice: a receipt proves that they have not changed since the import. "
    "Before that, they are the other tool's word.",
}


def of_a_roll(telling: Telling, people: list[Participant]) -> Iterator[str]:
    origins = {person.origin for person in people}
    origins |= {face.origin for person in people for face in person.faces}
    yield from (said for origin, said in OF_DICE.items() if origin in origins)
    for version in telling.roll.versions:
        for event in (part.event for part in version.parts):
            if isinstance(event, DiceFell) and event.word:
                name = telling.page.name(event.witness or event.character)
                yield (
                    f"Joint dice: they follow from the GM's nonce (#{event.nonce_entry}) and the "
                    f"word “{event.word}”, which the audit checks. If {name}'s player kept a "
                    "receipt and then gave that very word, the call came first "
                    "and nobody could choose or foresee the faces."
                )
    if telling.roll.results_secret and not telling.roll.secret:
        yield "It is blind: the players see its dice and its result only once it is revealed."
    yield from _what_is_the_gms_word(telling)


def _what_is_the_gms_word(telling: Telling) -> Iterator[str]:
    ruling = telling.call.ruling
    if len(telling.roll.versions) > 1:
        yield f"What stands was decided at #{telling.version.n}, after the first dice were seen."
    if telling.roll.overrulings:
        yield f"The outcome is the GM's word, given at #{telling.roll.overrulings[-1].n}."
    if not telling.version.open:
        fixed = (
            "It came with that amendment"
            if len(telling.roll.versions) > 1
            else "It was fixed before the dice"
        )
        yield (
            f"Ruling #{ruling} is still sealed. {fixed}, and until it is revealed the outcome is "
            "the GM's word."
        )
    elif ruling and telling.page.entries[ruling].secret:
        yield f"The players cannot see the total, the target or the sealed terms (#{ruling})."
    if telling.version.open:
        yield "The audit (campaign verify) redoes the sums and checks each term against its source."


def of_its_seal(entry: Entry) -> list[str]:
    if entry.secret:
        return ["It is sealed: until it is revealed, the players see only that an entry exists."]
    return ["It was sealed when it was written, and has been revealed."] if entry.sealed else []
