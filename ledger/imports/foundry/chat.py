"""The rolls in one Foundry VTT chat message."""

import json
from collections.abc import Iterator
from typing import Any

from ledger.imports import found, markup
from ledger.imports.found import Found, Keys, Thrown
from ledger.imports.source import MALFORMED, Source, Unusable

NAME = "Foundry"
# These have faces such as 0 and -1, and count in the total only.
_UNNUMBERED = ("FateDie", "Coin")


def found_in(source: Source, place: str, message: dict[str, Any], keys: Keys) -> Iterator[Found]:
    for index, roll in enumerate(rolls(message)):
        try:
            yield _roll(message, json.loads(roll) if isinstance(roll, str) else roll, keys, index)
        except MALFORMED as error:
            source.skip_malformed(place, error)


def rolls(message: dict[str, Any]) -> list[Any]:
    rolls = message.get("rolls") or message.get("roll") or []
    return rolls if isinstance(rolls, list) else [rolls]


def _roll(message: dict[str, Any], roll: dict[str, Any], keys: Keys, index: int) -> Found:
    dice, total = list(_dice(roll)), roll.get("total", roll.get("_total"))
    if total is None:
        raise Unusable("its roll has no total: it was never made")
    when, speaker = found.from_epoch(message.get("timestamp")), at(message, "speaker", "alias")
    identity = (message["_id"], index) if message.get("_id") else (when, speaker, dice, total)
    flags = at(message, "flags", "dnd5e", "roll")
    parts = [at(flags, key) for key in ("skillId", "abilityId", "type")]
    purpose = markup.stripped(message.get("flavor") or at(roll, "options", "flavor"))
    event = found.roll(
        NAME,
        keys.of(*identity),
        dice,
        total,
        speaker=speaker,
        purpose=purpose or " ".join(part for part in parts if isinstance(part, str)),
        formula=roll.get("formula"),
        rolled_at=when,
    )
    return Found(event, bool(message.get("whisper") or message.get("blind")))


def at(value: Any, *path: str) -> Any:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _dice(term: Any, dropped: bool = False) -> Iterator[Thrown]:
    """Every die in a roll of any version, through pools and brackets."""
    if isinstance(term, str) and term.startswith('{"'):
        term = json.loads(term)
    if not isinstance(term, dict) or term.get("class") in _UNNUMBERED:
        return
    results = term.get("results") or []
    if sides := term.get("faces", term.get("_faces")):
        sides = sides.get("total") if isinstance(sides, dict) else sides
        for it in results if results and isinstance(results[0], dict) else term.get("rolls", []):
            yield found.thrown(sides, it.get("result", it.get("roll")), dropped or _unused(it))
        return
    for place, inner in enumerate(term.get("rolls") or []):
        yield from _dice(inner, dropped or (place < len(results) and _unused(results[place])))
    inside = [*(term.get("terms") or []), term.get("roll")]
    dice = [die for inner in inside for die in _dice(inner, dropped)]
    # `dice` holds those of brackets that were worked out, or in the oldest shape all of them.
    listed = [it for it in term.get("dice") or [] if it not in inside]
    yield from (*dice, *(die for inner in listed for die in _dice(inner, dropped)))


def _unused(result: object) -> bool:
    flags = result if isinstance(result, dict) else {}
    return bool(flags.get("discarded") or flags.get("rerolled") or flags.get("active") is False)
