"""From a form to the command that it means.

A field is named for its place in the command: `options.dc`, `names[]` for one of a list, or
`options.dice[Mira]` for one person's. A field named `with` holds more of the command, as JSON.
"""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from ledger import inputs
from ledger.errors import Field, Refused
from ledger.inputs import Command
from ledger.web import building
from ledger.web.fields import FIELDS
from ledger.words import checked_text, signs

Filled = dict[str, Any]

_NAME = re.compile(r"((?:\w+\.)*)(\w+)(?:\[(.*)\])?", re.S)
# These name a path on the server, or make a ledger.
_NOT_OVER_THE_WEB = (inputs.ImportRolls, inputs.ImportSheets, inputs.Start)


def _kinds(parent: type[Command]) -> Iterator[type[Command]]:
    for child in parent.__subclasses__():
        yield from _kinds(child) if child.__name__.startswith("_") else [child]


KINDS = [kind for kind in _kinds(Command) if kind not in _NOT_OVER_THE_WEB]
_BY_NAME = {kind.__name__: kind for kind in KINDS}


def filled(fixed: Filled, fields: Sequence[tuple[str, str]]) -> Filled:
    """What the form was made with, and all that was typed or ticked in it."""
    try:
        sent: Filled = json.loads(json.dumps(fixed))
        _check_once_each(name for name, _ in fields)
        for name, typed in fields:
            if name == "with":
                sent |= json.loads(typed)
            else:
                _put(sent, name, checked_text(typed))
    except (AttributeError, TypeError, ValueError, RecursionError):
        raise building.not_understood() from None
    return sent


def _check_once_each(names: Iterable[str]) -> None:
    for name, times in Counter(names).items():
        if times > 1 and not name.endswith("[]"):
            raise Refused("{field} is given in two ways.", "Clear one.", field=Field(name[:40]))


def _put(sent: Filled, name: str, typed: str) -> None:
    if not (found := _NAME.fullmatch(name)):
        raise ValueError(name)
    steps, field, brackets = found.groups()
    part = sent
    for step in steps.split(".")[:-1]:
        part = part.setdefault(step, {})
    value = _value(field, typed)
    if field == "final_total":
        field, part["final"] = "total", True
    if field == "blind":
        part["call"] = True
    part[field] = value if brackets is None else _added(part.get(field), field, brackets, value)


def _added(so_far: Any, field: str, whose: str, value: object) -> object:
    values = value if isinstance(value, list) else [value]
    if not whose:
        return [*(so_far or ()), *values]
    if field == "mods":  # A modifier says by itself whose it is.
        return [*(so_far or ()), *(f"{whose}={modifier}" for modifier in values)]
    return (so_far or {}) | {whose: value}


def _value(field: str, typed: str) -> object:
    if (control := FIELDS.get(field)) is None:
        return typed
    pieces = re.split(control.parted_by, typed) if control.parted_by else [typed]
    parts = [piece.strip() for piece in pieces if piece.strip()]
    values = [_number(field, part) if control.shape == "number" else part for part in parts]
    return values if control.parted_by else next(iter(values), "")


def _number(field: str, typed: str) -> int:
    if not re.fullmatch("[-+]?[0-9]{1,9}", signs(typed)):
        raise Refused(
            "'{typed}' is not a whole number.", "Correct {field}.",
            typed=typed[:40], field=Field(field),
        )  # fmt: skip
    return int(signs(typed))


def command_of(sent: Filled) -> Command:
    if (kind := _BY_NAME.get(str(sent.get("do")))) is None:
        raise Refused("That form names no command that can be given here.")
    try:
        shaped = _SHAPES.get(kind, _with_one_name)(sent)
    except (AttributeError, KeyError, TypeError):
        raise building.not_understood() from None
    return inputs.converted(shaped, kind)


def _with_parties(sent: Filled) -> Filled:
    """A form has those who roll, what they all use, and what any uses instead."""
    if "parties" in sent:
        return sent
    rest = {name: part for name, part in sent.items() if name not in ("names", "using", "uses")}
    names = dict.fromkeys([*sent.get("names", ()), *sent.get("hidden", ())])
    uses = sent.get("uses", {})
    for name in uses.keys() - names.keys():
        raise Refused("{name} is not in this roll.", "Tick them, or clear their row.", name=name)
    return rest | {"parties": [[name, uses.get(name, sent.get("using"))] for name in names]}


def _with_one_name(sent: Filled) -> Filled:
    """Where a command takes one name, that may be a list with commas."""
    lists = {field: sent.get(field) for field in ("name", "target")}
    return sent | {
        field: ",".join(names) for field, names in lists.items() if isinstance(names, list)
    }


def _with_each_target(sent: Filled) -> Filled:
    """A later attack that is given no target has that of the one before it."""
    rest = dict(_with_one_name(sent))
    for name in rest.pop("then", {}).values():
        target = [name] if name else rest["targets"][-1:]
        rest["targets"] = [*rest.get("targets", ()), *target]
    return rest


def _with_its_effect(sent: Filled) -> Filled:
    """With the rows of the form as the phrases that would be typed."""
    rest = dict(sent)
    if phrases := building.typed(rest.pop("clause", {})):
        effect = rest.get("effect", {})
        rest["effect"] = effect | {"effect": f"{effect.get('effect', '')}; {phrases}"}
    return rest


def _with_its_phrases(sent: Filled) -> Filled:
    """With the rows of the form after whatever was typed."""
    rest = dict(sent)
    rows = building.typed(rest.pop("clause", {}))
    return rest | {"effect": "; ".join(filter(None, [rest.get("effect"), rows]))}


def _with_its_line(sent: Filled) -> Filled:
    """With a new counter, or the rows of a new power, as the line that would be typed."""
    rest = dict(sent)
    if counter := rest.pop("counter", None):
        line = f"{counter.get('called', '')}={counter.get('most', '')} {counter.get('per', '')}"
        rest["sheet"] = {"counters": [line]}
    elif name := rest.pop("power", ""):
        if not (clauses := building.typed(rest.pop("clause", {}))):
            raise Refused("It does nothing yet.", "Fill in a row.")
        rest["sheet"] = {"powers": [f"{name}={clauses}"]}
    return rest


_SHAPES: dict[type[Command], Callable[[Filled], Filled]] = {
    inputs.Call: _with_parties,
    inputs.UsePower: _with_each_target,
    inputs.AddCircumstance: _with_its_effect,
    inputs.DefineCondition: _with_its_phrases,
    inputs.ChangeCharacter: _with_its_line,
}
