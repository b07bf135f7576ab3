"""Messages to paste into Discord, with an empty line between one and the next."""

import re
import textwrap
from collections.abc import Iterable, Iterator

from ledger.export.story import Story
from ledger.reports.items import Item
from ledger.words import plain, when

LIMIT = 2_000
# Discord's Markdown, and the colon that would start an :emoji: or make a link.
_MARKUP = re.compile(r"[\\`*_~|<>\[\]]|:(?=\S)")
# Escaping at most doubles a piece, which must still fit in a message with its marks.
_PIECE = 900


def render(story: Story) -> Iterator[bytes]:
    return (f"{message}\n".encode() for message in packed(blocks_of(story)))


def _escaped(text: str) -> str:
    """A backslash does not stop a mention, but a zero-width space does."""
    return _MARKUP.sub(r"\\\g<0>", text).replace("@", "@\u200b")


def _lines(first: str, text: str, mark: str = "") -> Iterator[str]:
    """No line starts with users' text, so none of it can become a heading or a list."""
    for piece in textwrap.wrap(plain(text), _PIECE):
        yield f"{first} {mark}{_escaped(piece)}{mark}"
        first = "> ·"


def told(item: Item) -> Iterator[str]:
    first, *rest = item.text.split("\n")
    mark = when(item.voided, "~~")
    yield from _lines(f"`#{item.id}`", first + when(item.secret, " (secret)"), mark)
    for line in rest:
        yield from _lines("> │" if item.kind == "note" else "> ·", line.removeprefix("> "), mark)
    for remark in item.remarks():
        yield from _lines("> ·", remark, "*")


def blocks_of(story: Story) -> Iterator[list[str]]:
    yield [*_lines("##", story.title), *_lines("-#", story.subtitle)]
    yield from _recap(story) if story.brief else _log(story)
    yield receipt(story.receipt)


def _recap(story: Story) -> Iterator[list[str]]:
    for heading, beats in story.recap().items():
        lines = [f"### {heading}"]
        for beat in beats:
            first, rest = ("> │", "> │") if beat.prose else ("•", "> ·")
            lines += _lines(f"`#{beat.id}`" if beat.id and not beat.prose else first, beat.text)
            yield [*lines, *(line for text in beat.more for line in _lines(rest, text))]
            lines = []


def _log(story: Story) -> Iterator[list[str]]:
    yield from (list(told(item)) for item in story.items())
    scores = (
        f"{standing.character}: won {standing.wins}, lost {standing.losses}, tied {standing.ties}"
        for standing in story.standings()
    )
    locks = (f"{lock.character}: {lock.task}" for lock in story.locks())
    for heading, texts in (("Contest standings", scores), ("Locked tasks", locks)):
        if lines := [line for text in texts for line in _lines("•", text)]:
            yield [f"### {heading}", *lines]


def receipt(token: str) -> list[str]:
    return ["### Receipt", f"`{plain(token)}`"]


def _length(lines: list[str]) -> int:
    """As Discord counts, in UTF-16 units."""
    return len("\n".join(lines).encode("utf-16-le")) // 2


def packed(blocks: Iterable[list[str]]) -> Iterator[str]:
    """A block stays in one message if it fits in one."""
    message: list[str] = []
    for block in blocks:
        pieces = [block] if _length(block) < LIMIT else [[line] for line in block]
        for lines in pieces:
            if _length(message + lines) >= LIMIT:
                yield "\n".join(message) + "\n"
                message = []
            message += lines
    if message:
        yield "\n".join(message)
