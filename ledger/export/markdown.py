"""Markdown for GitHub and Obsidian."""

import re
from collections.abc import Iterator

from ledger.export.story import Story
from ledger.reports.items import Item, RollItem
from ledger.words import plain, when

# Besides Markdown's own marks: Obsidian's $maths$, %%comments%%, ==highlights==, ^ids and #tags,
# and GitHub's :emoji: and bare links.
_MARKUP = re.compile(r"[\\`*_\[\]<>|~$&^]|%(?=%)|(?<=%)%|=(?==)|(?<==)=|#(?!\s)|:(?=\S)|(?<=www)\.")
# What would open a block at the start of a list item.
_OPENING = re.compile(r"^(\d*)([-+.)#=])")


def escaped(text: str) -> str:
    """For the start of a line."""
    return _OPENING.sub(r"\1\\\2", inline(text).strip())


def inline(text: str) -> str:
    """GitHub makes a mention even of an escaped @, but not of one with a joiner behind it."""
    return _MARKUP.sub(r"\\\g<0>", plain(text)).replace("@", "@\u2060")


def render(story: Story) -> Iterator[bytes]:
    return (f"{line}\n".encode() for line in _lines(story))


def _lines(story: Story) -> Iterator[str]:
    yield from (f"# {escaped(story.title)}", "", f"*{escaped(story.subtitle)}*", "")
    yield from _recap(story) if story.brief else _log(story)
    yield from ("", "## Receipt", "", "Keep this. `campaign verify` checks an archive against it.")
    yield from ("", f"    {plain(story.receipt)}")


def _recap(story: Story) -> Iterator[str]:
    for n, (heading, beats) in enumerate(story.recap().items()):
        if n:
            yield ""
        yield f"## {heading}"
        for place, beat in enumerate(beats):
            if beat.prose or not place or beats[place - 1].prose:
                yield ""
            if beat.prose:
                yield "  \n".join(map(escaped, (beat.text, *beat.more)))
            else:
                yield f"- {escaped(beat.text)}" + when(beat.id, f" `#{beat.id}`")
                yield from (f"    - {escaped(line)}" for line in beat.more)


def _log(story: Story) -> Iterator[str]:
    for item in story.items():
        if item.kind == "session-start" and not story.session and not item.voided:
            yield from ("", f"## {escaped(item.text.replace(' begins', '', 1))}", "")
        yield from _item(item)
    if standings := story.standings():
        yield from ("", "## Contest standings", "")
        yield from ("| | Wins | Losses | Ties |", "|---|--:|--:|--:|")
        for row in standings:
            yield f"| {escaped(row.character)} | {row.wins} | {row.losses} | {row.ties} |"
    if locks := story.locks():
        yield from ("", "## Locked tasks", "")
        for lock in locks:
            yield f"- {escaped(lock.character)}: {escaped(lock.task)} (failed at `#{lock.failure}`)"


def _item(item: Item) -> Iterator[str]:
    first, *rest = item.text.split("\n")
    lines = [escaped(line.removeprefix("> ")) for line in (first, *rest)]
    if item.voided:
        lines = [f"~~{line}~~" if line else "" for line in lines]
    yield f"- `#{item.id}` {lines[0]}" + when(item.secret, " *(secret)*")
    mark = "-" if isinstance(item, RollItem) or item.kind == "amendment" else ">"
    yield from (f"    {mark} {line}" for line in lines[1:])
    yield from (f"    - *{escaped(remark)}*" for remark in item.remarks())
