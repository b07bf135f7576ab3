"""Commands as a page sends them, and refusals as a page shows them."""

import dataclasses
from collections.abc import Iterator
from functools import reduce
from operator import or_
from typing import Any

import msgspec

from ledger import inputs
from ledger.errors import Field, Omit, Refused
from ledger.inputs import Command

# These name a path on the server, or make a ledger.
_NOT_OVER_THE_WEB = (inputs.ImportRolls, inputs.ImportSheets, inputs.Start)
_LABELS = {
    "ac": "AC", "adv": "advantage", "call": "to the phones", "character": "who",
    "characters": "for", "dc": "DC", "dis": "disadvantage", "helpers": "helper",
    "hp": "hit points", "mods": "modifier",
}  # fmt: skip


def _kinds(parent: type[Command]) -> Iterator[type[Command]]:
    for child in parent.__subclasses__():
        yield from _kinds(child) if child.__name__.startswith("_") else [child]


KINDS = [kind for kind in _kinds(Command) if kind not in _NOT_OVER_THE_WEB]
_ANY: Any = reduce(or_, KINDS)


def decoded(sent: object) -> Command:
    try:
        command: Command = msgspec.convert(sent, _ANY, strict=False)
    except msgspec.ValidationError as error:
        raise Refused(f"That form is not filled in rightly: {error}.") from None
    return command


def label(field: Field) -> str:
    name = _LABELS.get(field.name, field.name.replace("_", " "))
    return name if field.value is None or field.value is True else f"{name} {field.value}"


def refusal_for_a_page(refusal: Refused, command: Command | None) -> dict[str, object]:
    """Each way out comes with the whole command that takes it."""
    changed = ((way, command and _with(command, way)) for way in refusal.ways_out)
    ways = [
        {
            "label": f"Without {label(way)}" if isinstance(way, Omit) else label(way).capitalize(),
            "command": msgspec.to_builtins(it),
        }
        for way, it in changed
        if it and it != command
    ]
    return {"detail": refusal.worded(lambda field: f"“{label(field)}”"), "ways": ways}


def _with(command: Command, way: Field) -> Command | None:
    for it in msgspec.structs.fields(command):
        held = getattr(command, it.name)
        if it.name == way.name:
            return msgspec.structs.replace(
                command, **{it.name: it.default if isinstance(way, Omit) else way.value}
            )
        if (
            dataclasses.is_dataclass(held)
            and not isinstance(held, type)
            and hasattr(held, way.name)
        ):
            value = getattr(type(held)(), way.name) if isinstance(way, Omit) else way.value
            return msgspec.structs.replace(
                command, **{it.name: dataclasses.replace(held, **{way.name: value})}
            )
    return None
