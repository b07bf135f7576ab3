"""A vault as Obsidian's help says that it is read, by a CommonMark parser and not by our code."""

import re
from pathlib import Path

import yaml
from markdown_it import MarkdownIt

_LINK = re.compile(r"(!?)\[\[([^\]]*?)\]\]")
_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("text_join")
_OURS = {"text", "text_special", "code_inline", "softbreak", "hardbreak", "strong", "em"}


def notes(folder):
    found = (path for path in Path(folder).rglob("*.md"))
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in found}


def of(table, view="player", folder="vault"):
    table.text(f"export -f vault -o {folder} --view {view}")
    return notes(folder)


def parts(note):
    _, front, body = note.split("---\n", 2)
    return yaml.safe_load(front), body


def _runs(body):
    """Each run of text in which markup would count: not code, and nothing that is escaped."""
    for block in _PARSER.parse(body):
        assert block.type != "fence"
        assert block.type != "html_block" or block.content.startswith("<!-- campaign-ledger")
        pieces = block.children or ()
        assert {re.sub("_(open|close)", "", piece.type) for piece in pieces} <= _OURS, block.content
        yield "".join(piece.content if piece.type == "text" else "\0" for piece in pieces)


def shown(note):
    blocks = (block.children or () for block in _PARSER.parse(parts(note)[1]))
    return "\n".join("".join(piece.content for piece in block) for block in blocks)


def links(note):
    """Their targets. It fails on any tag, embed, comment, highlight or formula."""
    properties, body = parts(note)
    values = [
        it for value in properties.values() for it in (value if type(value) is list else [value])
    ]
    texts = [*_runs(body), *(value for value in values if type(value) is str)]
    for run in _runs(body):
        assert not re.search(r"(^|\s)#[^\s\0]|%%|==|\$|\^\w|\w://|\[!", run), run
    found = [link for text in texts for link in _LINK.finditer(text)]
    assert not any(link[1] for link in found)
    assert not any(re.search(r"[#^:\[\0]|%%", link[2]) for link in found)
    return {link[2].partition("|")[0] + ".md" for link in found}


def check(vault):
    """Every link leads somewhere, every note is led to, and every name is portable."""
    linked = set().union(*map(links, vault.values()))
    assert linked == vault.keys()
    names = [Path(path).stem for path in vault]
    assert len({name.upper().casefold() for name in names}) == len(names)
    for name in names:
        assert (
            not re.search(r'[<>:"/\\|?*\x00-\x1f]|^[. ]|[. ]$', name) and len(name.encode()) < 120
        )
        assert not re.fullmatch(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?", name)
