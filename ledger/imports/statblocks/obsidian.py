"""Stat blocks as Obsidian's Fantasy Statblocks keeps them: YAML, in front matter or a fence."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import yaml
from markdown_it import MarkdownIt

from ledger.imports import fighting
from ledger.imports.prose import text
from ledger.imports.source import Unusable
from ledger.imports.statblocks import printed
from ledger.imports.statblocks.printed import Block, Entry, is_said
from ledger.words import key, listed

Fields = dict[str, Any]

MAX_BLOCK = 100_000
_FRONT = re.compile(r"\s*---[ \t]*\n(.*?)^---", re.S | re.M)
_IS_BLOCK = re.compile(r"""^["']?(statblock["']?: *["']?true|stats["']?:)""", re.M | re.I)
_MARKDOWN = MarkdownIt().disable("inline")
_BASES = ("monster", "creature", "extends", "note")
_INITIATIVE = ("modifier", "initiative", "ini")
_READ = {
    "name", "stats", "cr", "level", "ac", "hp", "saves", "skillsaves", "senses", "languages",
    "condition_immunities", "legendary_description", "spells", *_INITIATIVE,
    *(f"damage_{name}" for name in fighting.DEFENCES),
}  # fmt: skip
_OF_NO_USE = {
    "statblock", "layout", "source", "image", "size", "type", "subtype", "alignment", "speed",
    "hit_dice", "ac_class", "tags", "aliases", "cssclass", "cssclasses", "columns", "columnwidth",
    "columnheight", "forcecolumns", "dice", "render", "bestiary", "export", "obsidianuimode",
    "environment", "xp", "gear", "description", *_BASES,
}  # fmt: skip


class _Loader(yaml.BaseLoader):
    """It makes only texts, lists and mappings, whatever the tags say."""

    def compose_node(self, parent: Any, index: Any) -> Any:
        if self.check_event(yaml.AliasEvent):
            raise Unusable("it has a YAML alias, or a text that starts with * and needs quotes")
        return super().compose_node(parent, index)

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        mapping = super().construct_mapping(node, deep)
        if len(mapping) < len(node.value):
            raise Unusable("it gives one key twice")
        return mapping


def blocks(note: str) -> Iterator[tuple[int, str]]:
    """Each with the number of the line that opens it."""
    if (front := _FRONT.match(note)) and _IS_BLOCK.search(front[1]):
        yield 1, front[1]
    for token in _MARKDOWN.parse(note) if "statblock" in note else ():
        if token.type == "fence" and token.info.strip() == "statblock" and token.map:
            yield from _fenced(token.map[0] + 1, token.markup, token.content)


def _fenced(line: int, fence: str, content: str) -> Iterator[tuple[int, str]]:
    """A fence that is not closed, or has words after its close, runs on over the next blocks."""
    parts = ["statblock", *re.split(rf"^{fence}+(.*)\n", content, flags=re.M)]
    for info, inside in zip(parts[::2], parts[1::2], strict=True):
        if info.strip() == "statblock":
            yield line, inside
        line += inside.count("\n") + 1


def load(block: str, line: int) -> Fields:
    if len(block) > MAX_BLOCK:
        raise Unusable(f"it has more than {MAX_BLOCK:,} characters")
    try:
        fields = yaml.load(block, _Loader)
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        mark = getattr(error, "problem_mark", None)
        why = f"line {line + mark.line + 1}: {vars(error)['problem']}" if mark else error
        raise Unusable(f"its YAML cannot be read ({why})") from None
    except RecursionError:
        raise Unusable("it is nested absurdly deep") from None
    if not isinstance(fields, dict):
        raise Unusable("it has no fields")
    named = ((name.lower().replace(" ", "_"), value) for name, value in fields.items())
    return {name: value for name, value in named if is_said(words(value))}


def name_in(block: str) -> str:
    """Even of a block that cannot be loaded."""
    found = re.search(r"""^["']?name["']?:(.*)""", block, re.M | re.I)
    return found[1].strip(" \t\"'") if found else ""


def words(value: object) -> str:
    if isinstance(value, dict):
        value = [f"{name} {words(inner)}" for name, inner in value.items()]
    if isinstance(value, list):
        return ", ".join(map(words, value))
    return text.line(str(value or ""))


def base_of(fields: Fields) -> str:
    """The monster that it takes after, if any."""
    return next((words(fields[name]) for name in _BASES if name in fields), "")


def only_shows(fields: Fields) -> bool:
    """Whether it does no more than put another block on the page."""
    renames = key(words(fields.get("name"))) not in ("", key(base_of(fields)))
    return not renames and fields.keys() <= _OF_NO_USE | {"name"}


def extended(fields: Fields, known: Mapping[str, Fields], met: tuple[str, ...] = ()) -> Fields:
    """With all that it takes from the `known` blocks. A trait replaces the one of its name."""
    name = key(base_of(fields))
    base = extended(known[name], known, (*met, name)) if name in known and name not in met else {}
    merged = {own: value for own, value in fields.items() if not base or own not in _BASES}
    # "actions+" only adds to those of the base, and "actions-" takes some away.
    for own in [own for own in merged if re.search("(actions|traits)[-+~]?$", own)]:
        section, changed = own.rstrip("-+~"), dict(_pairs(merged.pop(own)))
        before = list(_pairs(base.get(section)))
        kept = [pair for pair in before if own.endswith("+") or pair[0] not in changed]
        added = [] if own.endswith("-") else list(_pairs(fields[own]))
        base = base | {section: [list(pair) for pair in kept + added]}
    return base | merged


def block(place: str, fields: Fields, title: str) -> Block:
    said = {name: words(value) for name, value in fields.items()}
    found = Block(
        place, said.get("name", title), _scores(fields), cr=said.get("cr", ""),
        level=said.get("level", ""), ac=said.get("ac", ""), hp=said.get("hp", ""),
        initiative=next((said[name] for name in _INITIATIVE if name in said), ""),
        saves=_bonuses(fields.get("saves")), skills=_bonuses(fields.get("skillsaves")),
        defences={name: said.get(f"damage_{name}", "") for name in fighting.DEFENCES},
        condition_immunities=said.get("condition_immunities", ""),
        languages=said.get("languages", ""), senses=said.get("senses", ""),
        legendary=said.get("legendary_description", ""), spells=_spells(fields.get("spells")),
    )  # fmt: skip
    found.pathfinder = "abilitymods" in fields
    _check_usable(found, fields)
    sections = [name for name in fields if name.endswith(("actions", "traits"))]
    for name in sections:
        found.entries += [Entry(name.replace("_", " "), *pair) for pair in _pairs(fields[name])]
    if others := sorted(fields.keys() - _READ - _OF_NO_USE - set(sections)):
        found.left_out.append(f"what it has under {listed(others)}")
    return found


def _check_usable(found: Block, fields: Fields) -> None:
    if base := base_of(fields):
        if "stats" not in fields:
            raise Unusable(f"its scores are those of {base}, which is not among these notes")
        found.left_out.append(f"whatever it takes from {base}")
    if not fields.keys() & {"stats", "ac", "hp"}:
        raise Unusable("it has no stats, ac or hp")


def _scores(fields: Fields) -> dict[str, str]:
    if not (stats := words(fields.get("stats"))):
        return {}
    if not re.fullmatch(r"[0-9]{1,3}(, ?[0-9]{1,3}){5}", stats):
        raise Unusable(f"its stats, '{stats[:60]}', are not six scores")
    return dict(zip(printed.ABILITIES, map(str.strip, stats.split(",")), strict=True))


def _bonuses(value: object) -> list[tuple[str, str]]:
    found = []
    for name, written in _pairs(value):
        bonus = words(written)
        # With no bonus beside it, the name is a printed list: "Stealth +6, Perception +4".
        found += [(name, bonus)] if bonus else printed.bonuses(name)
    return found


def _spells(value: object) -> str:
    if isinstance(value, dict):
        return "\n".join(f"{words(level)}: {words(spells)}" for level, spells in value.items())
    return "\n".join(map(_spells, value)) if isinstance(value, list) else words(value)


def _pairs(value: object) -> Iterator[tuple[str, str]]:
    """The plugin takes `{name, desc}`, `[name, desc]` and `{name: desc}`. A list with a gap in it
    is written by some programs as a mapping from each place to its entry."""
    for pair in value if isinstance(value, list) else [value]:
        if isinstance(pair, dict) and pair.keys() & {"name", "desc"}:
            yield words(pair.get("name")), _text(pair.get("desc"))
        elif isinstance(pair, dict):
            for name, inner in pair.items():
                if isinstance(inner, dict) and inner.keys() & {"name", "desc"}:
                    yield from _pairs({"name": name} | inner)
                elif name.isdecimal():
                    yield from _pairs([inner])
                else:
                    yield words(name), _text(inner)
        elif isinstance(pair, list) and pair:
            yield words(pair[0]), _text(pair[1] if len(pair) == 2 else pair[1:])
        elif is_said(words(pair)):
            yield words(pair), ""


def _text(value: object) -> str:
    return value if isinstance(value, str) else words(value)
