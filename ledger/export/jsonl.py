"""The archive, always from entry 1."""

from collections.abc import Iterator

from ledger.export.story import Story
from ledger.progress import counter
from ledger.proof import archive, chain

_STEP = 1_000


def render(story: Story) -> Iterator[bytes]:
    history = story.history.at(story.last)
    opened = history.opened() if history.view == "player" else None
    advance = counter(story.progress, history.upto)
    for row in chain.checked(history.scan()):
        n = row.n
        yield archive.line(row, opened is None or n in opened)
        if n % _STEP == 0:
            advance(_STEP)
