"""What this version offers to programs, and what it stores: the words of each command, function,
result, route and event.

A word that ends in ! must be given. A number after @ is an argument's place.
`python -m tests.released.offered` adds what is new to offered.txt, and takes nothing away.
"""

import inspect
import typing
from pathlib import Path

import click
import msgspec

import ledger
from ledger import events, inputs
from ledger.table.server import routed
from ledger_cli.root import campaign
from tests.cli.test_command_line import every_command

PROMISES = Path(__file__).with_name("offered.txt")


def released():
    lines = (line.partition(":") for line in PROMISES.read_text("utf-8").splitlines())
    return {subject: set(words.split()) for subject, _, words in lines}


def offered():
    subjects = (*_commands(), *_python(), *_http(), *_stored())
    return {subject: set(words) for subject, words in subjects}


def _commands():
    for name, command in [("", campaign), *every_command()]:
        words = []
        for place, it in enumerate(command.params, 1):
            spellings = it.opts if isinstance(it, click.Option) else [f"@{place}"]
            words += [*spellings, *[f"{spellings[0]}!"] * it.required]
            words += [f"{spellings[0]}={choice}" for choice in getattr(it.type, "choices", ())]
        yield f"campaign {name}".strip(), words


def _arguments(function):
    arguments = [it for it in inspect.signature(function).parameters.values() if it.name != "self"]
    for place, it in enumerate(arguments, 1):
        yield it.name
        yield from [f"{it.name}@{place}"] * (it.kind is not it.KEYWORD_ONLY)
        yield from [f"{it.name}!"] * (it.default is it.empty)


def _results(hint, seen):
    """Their attributes are also the keys of the JSON."""
    for inner in typing.get_args(hint):
        yield from _results(inner, seen)
    if isinstance(hint, type) and hint.__module__.startswith("ledger.") and hint not in seen:
        seen.add(hint)
        yield hint.__name__, typing.get_type_hints(hint)
        for inner in typing.get_type_hints(hint).values():
            yield from _results(inner, seen)


def _python():
    names = {name: getattr(ledger, name) for name in ledger.__all__}
    members = {name: it for name, it in inspect.getmembers(ledger.Campaign) if name[0] != "_"}
    yield from (("ledger", names), ("Campaign", members))
    seen = set()
    for name, it in (names | {f"Campaign.{name}": it for name, it in members.items()}).items():
        if inspect.isroutine(it):
            yield from _results(typing.get_type_hints(it)["return"], seen)
        if inspect.isroutine(it) or getattr(it, "__module__", "") == "ledger.requests":
            yield f"{name}()", _arguments(it)
    for name, it in inspect.getmembers(inputs, inspect.isclass):
        if issubclass(it, inputs.Command) and name[0] != "_":
            yield f"inputs.{name}()", _arguments(it)


def routes():
    paths = routed().openapi()["paths"].items()
    return {f"{verb.upper()} {path}": it for path, verbs in paths for verb, it in verbs.items()}


def _http():
    for route, operation in routes().items():
        given = operation["parameters"]
        yield route, [it["name"] + mark for it in given for mark in ("", "!" * it["required"])]
    for name, schema in routed().openapi()["components"]["schemas"].items():
        needed = schema.get("required", ()) if name.endswith("Body") else ()
        yield f"JSON {name}", [*schema["properties"], *(f"{key}!" for key in needed)]


def _stored():
    """No archive here has every field and every choice, and each must still be read."""
    _, schemas = msgspec.json.schema_components([events.AnyEvent])
    for name, schema in schemas.items():
        fields = schema["properties"]
        words = [*fields, *(f"{key}!" for key in schema["required"])]
        words += [f"{key}={choice}" for key in fields for choice in _choices(fields[key])]
        yield f"stored {name}", [word.replace(" ", "_") for word in words]


def _choices(schema):
    if isinstance(schema, dict):
        yield from schema.get("enum", ())
        schema = list(schema.values())
    for inner in schema if isinstance(schema, list) else ():
        yield from _choices(inner)


if __name__ == "__main__":
    promised = released()
    for subject, words in offered().items():
        # What a released subject needs can only shrink.
        promised[subject] = promised.get(subject, words) | {it for it in words if it[-1] != "!"}
    lines = (" ".join([f"{it}:", *sorted(promised[it])]) + "\n" for it in sorted(promised))
    PROMISES.write_text("".join(lines), "utf-8")
