"""The YAML in Obsidian's notes."""

import re
from collections.abc import Iterator
from typing import Any

import yaml
from markdown_it import MarkdownIt

from ledger.imports import markup
from ledger.imports.source import Unusable

MAX_BLOCK = 100_000
_FRONT = re.compile(r"\s*---[ \t]*\n(.*?)^---", re.S | re.M)
_IS_BLOCK = re.compile(r"""^["']?(statblock["']?: *["']?true|stats["']?:)""", re.M | re.I)
_MARKDOWN = MarkdownIt().disable("inline")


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
    note = re.sub(r"\r\n?", "\n", note).replace("\N{NO-BREAK SPACE}", " ")
    if (front := _FRONT.match(note)) and _IS_BLOCK.search(front[1]):
        yield 1, front[1]
    for token in _MARKDOWN.parse(note) if "statblock" in note else ():
        if token.type == "fence" and token.info.strip() == "statblock" and token.map:
            yield token.map[0] + 1, token.content


def load(block: str, line: int) -> dict[str, Any]:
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
    return {name.lower().replace(" ", "_"): value for name, value in fields.items()}


def name_in(block: str) -> str:
    """Even of a block that cannot be loaded."""
    found = re.search(r"""^["']?name["']?:(.*)""", block, re.M | re.I)
    return found[1].strip(" \t\"'") if found else ""


def words(value: object) -> str:
    """As Obsidian shows it: no link targets, emphasis or commands to the Dice Roller plugin."""
    if isinstance(value, dict):
        value = [f"{name} {words(inner)}" for name, inner in value.items()]
    if isinstance(value, list):
        return ", ".join(map(words, value))
    text = re.sub(r"\[\[(?:[^][|]*\|)?([^][]*)\]\]", r"\1", str(value or ""))
    text = re.sub(r"\[([^][]*)\]\([^()]*\)", r"\1", text)
    text = re.sub(r"`dice:[^`]*`(?=\s*\()|[*_]", "", text).replace("`", "")
    return " ".join(markup.stripped(text).split())
