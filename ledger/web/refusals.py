"""A refusal as a page shows it: its reason, and a button for each way out."""

from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from ledger import inputs
from ledger.errors import Doubtful, Field, Give, Omit, Refused, Use
from ledger.inputs import Command
from ledger.pages import piece
from ledger.service.viewer import Viewer
from ledger.web import forms
from ledger.web.presses import NOTICE, Press, Reply
from ledger.web.wording import for_a_player, for_the_console, label


class Way(NamedTuple):
    """The refused command, changed so that it can be given."""

    label: str
    fixed: object
    sure: bool = False


def to_the_gm(refusal: Refused, command: Command | None, press: Press, viewer: Viewer) -> Reply:
    ways = list(_ways(refusal, command)) if command else []
    # Where the refusal says all that would reopen a task, that is one press too.
    given = {fact.name: fact.value for fact in refusal.facts.values() if isinstance(fact, Field)}
    lock = given if "reopens" in given and given.get("task") else None
    on = dict.fromkeys(fact.on for fact in refusal.facts.values() if isinstance(fact, Use))
    entries = [n for n in on if isinstance(n, int)]
    sheets = [viewer.character(name) for name in on if isinstance(name, str)]
    detail = for_the_console(refusal, advice=not (lock or isinstance(refusal, Doubtful)))
    return Reply(detail, piece(NOTICE, "refused", detail, ways, press.upto, lock, entries, sheets))


def to_a_player(refusal: Refused, command: Command | None) -> Reply:
    detail = for_a_player(refusal)
    ways = [_anyway(command)] if command and isinstance(refusal, Doubtful) else []
    return Reply(detail, piece(NOTICE, "refused", detail, ways))


def _anyway(command: Command) -> Way:
    return Way("I mean it: record it as it is", msgspec.to_builtins(command), sure=True)


def _ways(refusal: Refused, command: Command) -> Iterator[Way]:
    for way in refusal.ways_out:
        if (retry := _with(command, way)) and retry != command:
            yield Way(_words(way), msgspec.to_builtins(retry))
    if isinstance(refusal, Doubtful):
        yield _anyway(command)


def _words(way: Field) -> str:
    if isinstance(way, Omit):
        return f"Do it without “{label(way)}”"
    if isinstance(way, Give) and way.button:
        return way.button
    if way.value is True or way.name == "hit":
        return label(way)
    return f"Do it with {label(way)} {way.value}"


def _with(command: Command, way: Field) -> Command | None:
    """The field may be the command's own, or one of its options."""
    own, given = msgspec.structs.asdict(command), msgspec.to_builtins(command)
    places = [given] if way.name in own else []
    places += [given[name] for name, part in own.items() if way.name in inputs.field_names(part)]
    if not places:
        return None
    place = places[0]
    place.pop(way.name, None)
    if not isinstance(way, Omit):
        place[way.name] = way.value
    if isinstance(way, Give) and way.note:
        place["note"] = "; ".join(filter(None, (place.get("note"), way.note)))
    try:
        return forms.command_of(given)
    except Refused:
        return None
