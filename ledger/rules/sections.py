"""A part of a rulebook's TOML. Whatever is wrong with it is refused with its key."""

import re
import tomllib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from ledger.errors import Refused
from ledger.words import key, listed, plain, resembling, when, within

T = TypeVar("T")

MAX_BYTES = 64 * 1024
MAX_NAME = 100
# tomllib's time and memory grow with the square of a dotted key's length.
_MAX_DOTS = 500
_KINDS: dict[type, str] = {
    str: "text in quotes", int: "a whole number", bool: "true or false", dict: "a table",
    list: "a list",
}  # fmt: skip
_EXAMPLES = {
    "dice": 'dice.roll = "2d6"', "let": 'let.size = "score + mod"',
    "skills": 'sailing = { ability = "wis" }',
}  # fmt: skip


def parsed(text: str) -> dict[str, Any]:
    if len(text.encode()) > MAX_BYTES:
        raise Refused("A rulebook has at most {most} KB.", "Shorten it.", most=MAX_BYTES // 1024)
    if any(line.count(".") > _MAX_DOTS for line in text.split("\n")):
        raise Refused("A line of a rulebook has at most {most} full stops.", most=_MAX_DOTS)
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise Refused("The rulebook's brackets nest too deep.") from None
    except ValueError as error:
        if not isinstance(error, tomllib.TOMLDecodeError):
            raise Refused("A number in the rulebook has far too many digits.") from None
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1].strip()[:100] if place else ""
        advice = "That line is: {line}" if line else ""
        if re.search("[“”‘’]", line):
            advice = 'Its quotation marks must be straight ones ("), and that line is: {line}'
        raise Refused("The rulebook is not TOML: {why}.", advice, why=error, line=line) from None


def unknown(what: str, typed: str, known: Collection[str]) -> Refused:
    near = resembling(typed[:MAX_NAME], known)
    advice = "Did you mean {some}?" if near else "Use {some}." if known else "There are none."
    return Refused(
        "There is no {what} '{typed}'.", advice,
        what=what, typed=typed[:MAX_NAME], some=listed(near or list(known)[:25], "or"),
    )  # fmt: skip


def checked_name(name: str, typed: bool = True) -> str:
    """One that is `typed` stands in commands beside other names and numbers."""
    within(len(name), 1, MAX_NAME, "The number of characters in a name")
    if not key(name) or plain(name) != name:
        raise Refused("A name is one line, with something in it.")
    if typed and re.search("[:=,;]", name):
        raise Refused("That name cannot hold a colon, an =, a comma or a semicolon.")
    return " ".join(name.split())


@dataclass(frozen=True)
class Section:
    values: Mapping[str, Any]
    path: str = ""

    def key_of(self, name: str) -> str:
        return f"{self.path}.{name[:MAX_NAME]}".strip(".")

    @contextmanager
    def at(self, name: str = "") -> Iterator[None]:
        try:
            yield
        except Refused as refusal:
            if "key" in refusal.facts:
                raise
            raise Refused("In {key}: {why}", key=self.key_of(name), why=refusal) from None

    def only(self, *known: str) -> "Section":
        for name in self.values:
            if name not in known:
                with self.at(name):
                    raise unknown("key", name, known)
        return self

    def get(self, name: str, kind: type[T], default: T | None = None) -> T:
        """Without a default, it is needed."""
        value = self.values.get(name, default)
        if type(value) is not kind:
            with self.at(name):
                problem = "It is missing." if value is None else "It has the wrong kind of value."
                example = _EXAMPLES.get(name, _EXAMPLES.get(self.path)) if kind is dict else ""
                advice = "Give {kind}" + when(example, ", such as {example}") + "."
                raise Refused(problem, advice, kind=_KINDS[kind], example=example)
        return value

    def number(self, name: str, low: int, high: int, default: int | None = None) -> int:
        with self.at(name):
            return within(self.get(name, int, default), low, high, "It")

    def word(self, name: str, known: Collection[str], what: str, default: str | None = None) -> str:
        """In the spelling that is known."""
        if default is None and name not in self.values:
            with self.at(name):
                raise Refused("It is missing.", "Use {some}.", some=listed(list(known)[:25], "or"))
        typed = self.get(name, str, default)
        if name not in self.values:
            return typed
        for word in known:
            if key(word) == key(typed):
                return word
        with self.at(name):
            raise unknown(what, typed, known)

    def section(self, name: str) -> "Section":
        return Section(self.get(name, dict, {}), self.key_of(name))

    def sections(self, name: str) -> list["Section"]:
        """Of a list of tables, each keyed by its place."""
        places = {str(place): each for place, each in enumerate(self.get(name, list), 1)}
        return list(map(Section(places, self.key_of(name)).section, places))

    def names(self, most: int) -> dict[str, str]:
        """For each key that the book has made up, the name that it gives."""
        found: dict[str, str] = {}
        with self.at():
            within(len(self.values), 0, most, "The number of entries")
        taken: set[str] = set()
        for name in self.values:
            with self.at(name):
                found[name] = checked_name(name)
                if key(name) in taken:
                    raise Refused("Another there has that name, but for its case or spacing.")
            taken.add(key(name))
        return found
