"""Commands as a page sends them, and refusals as a page shows them."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import msgspec

from ledger import inputs
from ledger.errors import Field, Omit, Refused
from ledger.inputs import Command
from ledger.web.wording import for_the_console, label

# These name a path on the server, or make a ledger.
_NOT_OVER_THE_WEB = (inputs.ImportRolls, inputs.ImportSheets, inputs.Start)


def _kinds(parent: type[Command]) -> Iterator[type[Command]]:
    for child in parent.__subclasses__():
        yield from _kinds(child) if child.__name__.startswith("_") else [child]


KINDS = [kind for kind in _kinds(Command) if kind not in _NOT_OVER_THE_WEB]
_BY_NAME = {kind.__name__: kind for kind in KINDS}


def decoded(sent: dict[str, Any]) -> Command:
    if (kind := _BY_NAME.get(str(sent.get("do")))) is None:
        raise Refused("That form names no command that can be given here.")
    return inputs.converted(sent, kind)


def refusal_for_a_page(refusal: Refused, command: Command | None) -> dict[str, object]:
    """Each way out comes with the whole command that takes it."""
    changed = ((way, command and _with(command, way)) for way in refusal.ways_out)
    ways = [
        {
            "label": f"Without {label(way)}" if isinstance(way, Omit) else label(way).capitalize(),
            "command": msgspec.to_builtins(retry),
        }
        for way, retry in changed
        if retry and retry != command
    ]
    return {"detail": for_the_console(refusal), "ways": ways}


def _with(command: Command, way: Field) -> Command | None:
    """The field may be the command's own, or one of its options."""
    own, given = msgspec.structs.asdict(command), msgspec.to_builtins(command)
    places = [given] if way.name in own else []
    places += [given[name] for name, part in own.items() if way.name in inputs.field_names(part)]
    for place in places[:1]:
        place.pop(way.name, None)
        place.update({} if isinstance(way, Omit) else {way.name: way.value})
        with suppress(Refused):
            return decoded(given)
    return None
